//! Edits that look as if the file's author had made them. New script is given with `\n` and tabs, and
//! takes on the file's line ends and indentation.

use crate::lexer::{Kind, ends_word, line_end, token_at};
use crate::tree::Value;
use crate::{Edit, Entry, Span, text_start};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Style {
    pub newline: &'static str,
    /// One level of indentation.
    pub step: String,
}

impl Style {
    pub fn of(source: &[u8]) -> Self {
        let sample = || crate::split_lines(source).take(400);
        let ending_in = |end: &str| sample().filter(|line| line.ends_with(end.as_bytes())).count();
        let newline = match (ending_in("\n"), ending_in("\r\n"), ending_in("\r")) {
            (0, _, 1..) => "\r",
            (all, crlf, _) if crlf * 2 > all => "\r\n",
            _ => "\n",
        };
        let indents = || sample().filter(|line| !line.trim_ascii().is_empty()).map(leading_blanks);
        let tabbed = indents().filter(|indent| indent.starts_with(b"\t")).count();
        let spaced = || indents().filter(|indent| indent.starts_with(b"  ") && !indent.contains(&b'\t'));
        let step = match spaced().map(<[u8]>::len).min() {
            Some(width) if spaced().count() > tabbed => " ".repeat(width),
            _ => "\t".into(),
        };
        Self { newline, step }
    }

    /// Lays out `text` for a line that is indented by `indent`. Its first line is not indented.
    pub fn lay_out(&self, text: &str, indent: &str) -> String {
        let mut lines = text.lines();
        let mut result = lines.next().unwrap_or_default().to_owned();
        for line in lines {
            result += self.newline;
            let content = line.trim_start_matches('\t');
            if !content.is_empty() {
                result += &format!("{indent}{}{content}", self.step.repeat(line.len() - content.len()));
            }
        }
        result
    }

    /// Re-indents script that is laid out in any way: a tab for each open brace.
    pub fn tidy(text: &str) -> String {
        let mut depth = 0usize;
        let lines = text.trim().lines().map(str::trim).map(|line| {
            let indent = "\t".repeat(depth.saturating_sub(usize::from(line.starts_with('}'))));
            let mut token = token_at(line.as_bytes(), 0);
            while token.kind != Kind::End {
                depth = (depth + usize::from(token.kind == Kind::Open))
                    .saturating_sub(usize::from(token.kind == Kind::Close));
                token = token_at(line.as_bytes(), token.span.end as usize);
            }
            if line.is_empty() { String::new() } else { indent + line }
        });
        lines.collect::<Vec<_>>().join("\n")
    }
}

impl Entry<'_> {
    /// The blanks that its line starts with.
    pub fn indent(self) -> String {
        let source = self.script.source();
        let start = line_start(source, self.span().start as usize);
        String::from_utf8_lossy(leading_blanks(&source[start..])).into_owned()
    }

    pub fn set_value(self, text: &str, style: &Style) -> Edit {
        let text = if text.contains('\n') { style.lay_out(text, &self.indent()) } else { text.to_owned() };
        let Span { start, end } = self.value_span();
        let source = self.script.source();
        let joins = |offset: Option<u32>| {
            offset.and_then(|at| source.get(at as usize)).is_some_and(|&b| !ends_word(b))
        };
        let lacks_operator = self.key().is_some() && self.operator().is_none();
        let before = match self.node().kind {
            _ if lacks_operator => {
                if joins(start.checked_sub(1)) {
                    " = "
                } else {
                    "= "
                }
            }
            Value::Missing => " ",
            _ => "",
        };
        let after = if joins(Some(end)) { " " } else { "" };
        Edit::replace(self.value_span(), format!("{before}{text}{after}"))
    }

    /// Takes its lines with it when nothing else is on them. A comment beside it stays.
    pub fn remove(self) -> Edit {
        let source = self.script.source();
        let (start, end) = (self.span().start as usize, self.span().end as usize);
        let rest = end + leading_blanks(&source[end..]).len();
        let newline =
            [&b"\r\n"[..], b"\n", b"\r"].into_iter().find(|newline| source[rest..].starts_with(newline));
        let blanks_before = trailing_blanks(&source[..start]);
        let span = match newline {
            Some(newline) if self.starts_line() => Span::new(start - blanks_before, rest + newline.len()),
            _ if self.starts_line() => Span::new(start, rest),
            _ if source.get(end).is_some_and(|&byte| !ends_word(byte)) => {
                return Edit::replace(self.span(), " ");
            }
            _ => Span::new(start - blanks_before, end),
        };
        Edit::replace(span, "")
    }

    /// Like [`Self::remove`], and also takes the empty line that set it off from what is above.
    pub fn remove_paragraph(self) -> Edit {
        let (source, mut edit) = (self.script.source(), self.remove());
        let start = edit.span.start as usize;
        let ends_line = |bytes: &[u8]| matches!(bytes.last(), Some(b'\r' | b'\n'));
        if ends_line(&source[..start]) && ends_line(edit.span.of(source)) {
            let above = line_start(source, start - 1 - usize::from(source[..start].ends_with(b"\r\n")));
            if source[above..start].trim_ascii().is_empty() {
                edit.span.start = above as u32;
            }
        }
        edit
    }

    /// Where a sibling can follow it: the offset, and what must stand before the sibling.
    pub fn place_after(self, style: &Style) -> (usize, String) {
        let source = self.script.source();
        let end = self.span().end as usize;
        let rest = end + leading_blanks(&source[end..]).len();
        match source.get(rest) {
            None | Some(b'\r' | b'\n' | b'#') => {
                (line_end(source, rest), format!("{}{}", style.newline, self.indent()))
            }
            Some(_) => (end, " ".into()),
        }
    }

    pub fn insert_after(self, text: &str, style: &Style) -> Edit {
        let (offset, gap) = self.place_after(style);
        let mut bytes = gap + &style.lay_out(text, &self.indent());
        if self.script.source().get(offset).is_some_and(|&byte| byte != b'\r' && byte != b'\n') {
            // More script follows on this line, which a trailing comment or word must not swallow.
            let has_gap = matches!(self.script.source()[offset], b' ' | b'\t');
            bytes += if text.contains('#') {
                style.newline
            } else if has_gap {
                ""
            } else {
                " "
            };
        }
        Edit::insert(offset, bytes)
    }

    /// Adds an entry at the end of its block. `None` if its value is no block.
    pub fn append(self, text: &str, style: &Style) -> Option<Edit> {
        if let Some(last) = self.block()?.entries().last() {
            return Some(last.insert_after(text, style));
        }
        let source = self.script.source();
        let mut brace = token_at(source, self.value_span().start as usize);
        if brace.kind != Kind::Open {
            brace = token_at(source, brace.span.end as usize);
        }
        let inside = brace.span.end as usize;
        let indent = self.indent() + &style.step;
        let line = format!("{}{indent}{}", style.newline, style.lay_out(text, &indent));
        let rest = inside + leading_blanks(&source[inside..]).len();
        Some(match source.get(rest) {
            None | Some(b'\r' | b'\n' | b'#') => Edit::insert(line_end(source, rest), line),
            Some(_) => {
                Edit::replace(Span::new(inside, rest), format!("{line}{}{}", style.newline, self.indent()))
            }
        })
    }

    fn starts_line(self) -> bool {
        let (source, start) = (self.script.source(), self.span().start as usize);
        let before = start - trailing_blanks(&source[..start]);
        before == text_start(source) || matches!(source[..before].last(), Some(b'\r' | b'\n'))
    }
}

/// Whether `text` reads back as one bare word.
pub fn is_word(text: &str) -> bool {
    let token = token_at(text.as_bytes(), 0);
    let is_damaged =
        text.contains(|c: char| c == char::REPLACEMENT_CHARACTER || c == '\u{FEFF}' || c.is_whitespace());
    token.kind == Kind::Word
        && token.span.range() == (0..text.len())
        && !text.ends_with(['!', '?'])
        && !is_damaged
}

/// One script string. The format cannot hold a line break, so each becomes a space.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(['\r', '\n'], " "))
}

fn line_start(source: &[u8], offset: usize) -> usize {
    memchr::memrchr2(b'\n', b'\r', &source[..offset])
        .map_or(text_start(source).min(offset), |newline| newline + 1)
}

fn leading_blanks(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()]
}

fn trailing_blanks(bytes: &[u8]) -> usize {
    bytes.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}
