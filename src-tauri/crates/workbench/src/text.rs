//! Source text for the page: coloured lines, and diffs with word-level marks.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices_deadline, group_diff_ops};

use crate::wire::{DiffLine, Syntax, Token};

/// After this, the rest is shown as replaced whole: still exact, but no longer the shortest diff.
const PATIENCE: Duration = Duration::from_secs(2);
/// Marks within a larger replacement would be noise.
const MAX_MARKED_LINES: usize = 40;
const MAX_MARKED_BYTES: usize = 16 << 10;
/// Equal lines further than this from the first and the last change are not looked at.
const MARGIN_LINES: usize = 1000;

/// The offset at which each stretch of one colour starts, ascending.
#[derive(Debug, Default)]
pub struct Highlight(pub Vec<(u32, Syntax)>);

/// Part of a file.
#[derive(Clone)]
pub struct Passage<'a> {
    pub source: &'a [u8],
    pub highlight: &'a Highlight,
    pub range: Range<usize>,
    pub first_line: u32,
    /// How many leading blanks to leave out of each line.
    pub outdent: usize,
}

impl<'a> Passage<'a> {
    pub fn whole(source: &'a [u8], highlight: &'a Highlight) -> Self {
        Self { source, highlight, range: 0..source.len(), first_line: 1, outdent: 0 }
    }

    pub fn lines(&self) -> Vec<Vec<Token>> {
        self.line_ranges().into_iter().map(|line| self.tokens(line, &[])).collect()
    }

    fn without(&self, (head, tail): (usize, usize)) -> Self {
        let range = self.range.start + head..self.range.end - tail;
        let skipped = lines_of(&self.source[self.range.start..range.start]).count();
        Self { range, first_line: self.first_line + skipped as u32, ..*self }
    }

    fn line_ranges(&self) -> Vec<Range<usize>> {
        let mut start = self.range.start;
        let next = |line: &[u8]| {
            let blanks =
                line.iter().take(self.outdent).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            start += line.len();
            start - line.len() + blanks..start
        };
        lines_of(&self.source[self.range.clone()]).map(next).collect()
    }

    fn slices(&self, ranges: &[Range<usize>]) -> Vec<&'a [u8]> {
        ranges.iter().map(|range| &self.source[range.clone()]).collect()
    }

    /// `marks` are ascending.
    fn tokens(&self, line: Range<usize>, marks: &[Range<usize>]) -> Vec<Token> {
        let line_end =
            self.source[line.clone()].iter().rev().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        let (mut at, end) = (line.start, line.end - line_end);
        let mut tokens: Vec<Token> = Vec::new();
        while at < end {
            let stretches = &self.highlight.0;
            let next = stretches.partition_point(|&(start, _)| start as usize <= at);
            let syntax = next.checked_sub(1).map_or(Syntax::Plain, |index| stretches[index].1);
            let mark = marks.get(marks.partition_point(|mark| mark.end <= at));
            let marked = mark.is_some_and(|mark| mark.start <= at);
            let mark_edge = mark.map_or(end, |mark| if marked { mark.end } else { mark.start });
            let stop = stretches.get(next).map_or(end, |&(start, _)| start as usize).min(mark_edge).min(end);
            let text = String::from_utf8_lossy(&self.source[at..stop]);
            match tokens.last_mut() {
                Some(last) if (last.syntax, last.marked) == (syntax, marked) => last.text += &text,
                _ => tokens.push(Token { text: text.into(), syntax, marked }),
            }
            at = stop;
        }
        tokens
    }

    /// Words, runs of blanks and single signs.
    fn words(&self, lines: &[Range<usize>]) -> Vec<Range<usize>> {
        let is_wordy = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_.".contains(byte);
        let joins = |a: &u8, b: &u8| {
            (is_wordy(a) && is_wordy(b)) || (a.is_ascii_whitespace() && b.is_ascii_whitespace())
        };
        let mut words = Vec::new();
        for line in lines {
            let mut start = line.start;
            for word in self.source[line.clone()].chunk_by(joins) {
                words.push(start..start + word.len());
                start += word.len();
            }
        }
        words
    }
}

/// Hunks with `context` lines around each change. `None` if they would exceed `max_lines`.
pub fn diff(old: &Passage, new: &Passage, context: usize, max_lines: usize) -> Option<Vec<Vec<DiffLine>>> {
    let ends = equal_ends(&old.source[old.range.clone()], &new.source[new.range.clone()]);
    let ends = if context <= MARGIN_LINES && old.outdent == new.outdent { ends } else { (0, 0) };
    let (old, new) = (&old.without(ends), &new.without(ends));
    let (old_lines, new_lines) = (old.line_ranges(), new.line_ranges());
    let groups = group_diff_ops(operations(&old.slices(&old_lines), &new.slices(&new_lines)), context);
    if groups.iter().flatten().map(|op| op.old_range().len() + op.new_range().len()).sum::<usize>()
        > max_lines
    {
        return None;
    }
    let lines_of_op = |op: &DiffOp| -> Vec<DiffLine> {
        let (tag, old_range, new_range) = op.as_tag_tuple();
        let (old_number, new_number) =
            (|at: usize| Some(old.first_line + at as u32), |at: usize| Some(new.first_line + at as u32));
        if tag == DiffTag::Equal {
            let line = |(o, n): (usize, usize)| DiffLine {
                old: old_number(o),
                new: new_number(n),
                tokens: new.tokens(new_lines[n].clone(), &[]),
            };
            return old_range.zip(new_range).map(line).collect();
        }
        let (old_marks, new_marks) =
            word_marks(old, &old_lines[old_range.clone()], new, &new_lines[new_range.clone()]);
        let went = old_range.map(|at| DiffLine {
            old: old_number(at),
            new: None,
            tokens: old.tokens(old_lines[at].clone(), &old_marks),
        });
        let came = new_range.map(|at| DiffLine {
            old: None,
            new: new_number(at),
            tokens: new.tokens(new_lines[at].clone(), &new_marks),
        });
        went.chain(came).collect()
    };
    Some(groups.iter().map(|group| group.iter().flat_map(lines_of_op).collect()).collect())
}

/// Added and removed.
pub fn count_changed_lines(old: &[u8], new: &[u8]) -> (u32, u32) {
    let (head, tail) = equal_ends(old, new);
    let [old, new] = [old, new].map(|side| Vec::from_iter(lines_of(&side[head..side.len() - tail])));
    let changed = operations(&old, &new).into_iter().filter(|op| op.tag() != DiffTag::Equal);
    changed.fold((0, 0), |(added, removed), op| {
        (added + op.new_range().len() as u32, removed + op.old_range().len() as u32)
    })
}

/// In the unified format, with each line's bytes as they are.
pub fn unified(path: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let (head, tail) = equal_ends(old, new);
    // The format knows no line end but LF.
    let [old_lines, new_lines] = [old, new]
        .map(|side| side[head..side.len() - tail].split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let skipped = old[..head].iter().filter(|&&byte| byte == b'\n').count();
    let in_file = |op: DiffOp| {
        let (_, old, new) = op.as_tag_tuple();
        let (old_index, new_index) = (old.start + skipped, new.start + skipped);
        DiffOp::Replace { old_index, old_len: old.len(), new_index, new_len: new.len() }
    };
    let mut patch = format!("--- a/{path}\n+++ b/{path}\n").into_bytes();
    for group in group_diff_ops(operations(&old_lines, &new_lines), 3) {
        let bounds = [group[0], group[group.len() - 1]].map(in_file);
        patch.extend(format!("{}\n", similar::udiff::UnifiedHunkHeader::new(&bounds)).bytes());
        for (tag, old_range, new_range) in group.iter().map(DiffOp::as_tag_tuple) {
            let (sign, came) =
                if tag == DiffTag::Equal { (b' ', &[][..]) } else { (b'-', &new_lines[new_range]) };
            for (sign, line) in old_lines[old_range]
                .iter()
                .map(|line| (sign, line))
                .chain(came.iter().map(|line| (b'+', line)))
            {
                patch.push(sign);
                patch.extend_from_slice(line);
                if !line.ends_with(b"\n") {
                    patch.extend_from_slice(b"\n\\ No newline at end of file\n");
                }
            }
        }
    }
    patch
}

/// As an editor counts them: a lone CR ends a line too.
fn lines_of(source: &[u8]) -> impl Iterator<Item = &[u8]> {
    source.chunk_by(|&byte, &next| byte != b'\n' && (byte != b'\r' || next == b'\n'))
}

/// How many bytes of whole lines a diff can skip at the start and at the end, so that a small change to a
/// large file costs little.
fn equal_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    let is_feed = |&at: &usize| old[at] == b'\n';
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    (
        (0..head).rev().filter(is_feed).nth(MARGIN_LINES).map_or(0, |feed| feed + 1),
        (old.len() - tail..old.len())
            .filter(is_feed)
            .nth(MARGIN_LINES)
            .map_or(0, |feed| old.len() - feed - 1),
    )
}

fn operations(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    capture_diff_slices_deadline(Algorithm::Patience, old, new, Some(Instant::now() + PATIENCE))
}

type Marks = Vec<Range<usize>>;

fn word_marks(
    old: &Passage,
    old_lines: &[Range<usize>],
    new: &Passage,
    new_lines: &[Range<usize>],
) -> (Marks, Marks) {
    let is_markable = |lines: &[Range<usize>]| {
        (1..=MAX_MARKED_LINES).contains(&lines.len())
            && lines.iter().map(Range::len).sum::<usize>() <= MAX_MARKED_BYTES
    };
    let (mut old_marks, mut new_marks) = (Marks::new(), Marks::new());
    if is_markable(old_lines) && is_markable(new_lines) {
        let (old_words, new_words) = (old.words(old_lines), new.words(new_lines));
        for op in operations(&old.slices(&old_words), &new.slices(&new_words))
            .iter()
            .filter(|op| op.tag() != DiffTag::Equal)
        {
            old_marks.extend_from_slice(&old_words[op.old_range()]);
            new_marks.extend_from_slice(&new_words[op.new_range()]);
        }
    }
    (old_marks, new_marks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_deep_in_a_file_keeps_its_line_numbers() {
        let old = format!("a\rb\n{}", String::from_iter((3..9000).map(|line| format!("{line}\n"))));
        let new = old.replace("\n5000\n", "\nx\ny\n");
        let (old, new, plain) = (old.as_bytes(), new.as_bytes(), Highlight::default());
        let hunks = diff(&Passage::whole(old, &plain), &Passage::whole(new, &plain), 1, 9).unwrap();
        let numbers = hunks[0].iter().map(|line| (line.old.unwrap_or(0), line.new.unwrap_or(0)));
        assert_eq!(Vec::from_iter(numbers), [(4999, 4999), (5000, 0), (0, 5000), (0, 5001), (5001, 5002)]);
        assert_eq!(count_changed_lines(old, new), (2, 1));
        assert!(unified("f", old, new).starts_with(b"--- a/f\n+++ b/f\n@@ -4996,7 +4996,8 @@\n 4997\n"));
    }

    #[test]
    fn only_the_changed_word_is_marked() {
        let plain = Highlight::default();
        let (old, new) =
            (Passage::whole(b"a\r\ncost = 10\r\n", &plain), Passage::whole(b"a\r\ncost = 5\r\n", &plain));
        let shown = |line: &DiffLine| {
            let text = line
                .tokens
                .iter()
                .map(|token| if token.marked { format!("[{}]", token.text) } else { token.text.clone() });
            (line.old, line.new, text.collect::<String>())
        };
        let lines: Vec<_> = diff(&old, &new, 3, 100).unwrap().concat().iter().map(shown).collect();
        assert_eq!(
            lines,
            [
                (Some(1), Some(1), "a".into()),
                (Some(2), None, "cost = [10]".into()),
                (None, Some(2), "cost = [5]".into())
            ]
        );
        assert_eq!(diff(&old, &new, 3, 2), None);
    }

    #[test]
    fn a_patch_keeps_bytes_and_notes_a_missing_line_end() {
        let expected = b"--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n \xE9\r\n-b\n\\ No newline at end of file\n+c\n";
        assert_eq!(unified("f", b"\xE9\r\nb", b"\xE9\r\nc\n"), expected);
    }
}
