//! Localisation files. They look like YAML and are not: each line is `key:0 "text"`, and the text runs
//! to the line's last quote. One bad line costs only itself.

use std::borrow::Cow;
use std::sync::Arc;

use crate::lines::line_breaks;
use crate::problem::{Problems, refusal};
use crate::{BOM, Edit, Piece, PieceKind, Problem, ProblemKind, Span, Style, text_start};

pub struct Localisation {
    source: Arc<[u8]>,
    header: Option<Span>,
    texts: Vec<Text>,
    problems: Vec<Problem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Text {
    pub key: Span,
    /// Between the quotes.
    pub value: Span,
}

impl Localisation {
    pub fn parse(source: impl Into<Arc<[u8]>>) -> Self {
        let source: Arc<[u8]> = source.into();
        if let Some(problem) = refusal(&source) {
            return Self { source, header: None, texts: Vec::new(), problems: vec![problem] };
        }
        let (mut header, mut texts, mut problems) = (None, Vec::new(), Problems::default());
        let mut start = text_start(&source);
        for end in line_breaks(&source).chain([source.len()]) {
            let line = trimmed(&source, start, end);
            start = end + 1;
            match read_line(&source, line) {
                Line::Empty => {}
                Line::Header(name) => header = header.or(Some(name)),
                Line::Text(text) => {
                    if text.value.end == line.end {
                        problems.report(ProblemKind::UnclosedText, text.key);
                    }
                    texts.push(text);
                }
                Line::Malformed => problems.report(ProblemKind::MalformedLine, line),
            }
        }
        if let Some(first) = texts.first() {
            if !source.starts_with(BOM) {
                problems.report(ProblemKind::MissingBom, Span::default());
            }
            if header.is_none_or(|header: Span| header.start > first.key.start) {
                problems.report(ProblemKind::MissingHeader, Span::default());
            }
        }
        Self { source, header, texts, problems: problems.0 }
    }

    /// The bytes of a file with no texts yet.
    pub fn empty_file(language: &str, newline: &str) -> Vec<u8> {
        [BOM, format!("l_{language}:{newline}").as_bytes()].concat()
    }

    pub fn source(&self) -> &[u8] {
        &self.source
    }

    /// What the header says, such as `english`.
    pub fn language(&self) -> Option<Cow<'_, str>> {
        self.header.map(|header| String::from_utf8_lossy(&header.of(&self.source)[2..]))
    }

    pub fn texts(&self) -> &[Text] {
        &self.texts
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn key(&self, text: Text) -> Cow<'_, str> {
        String::from_utf8_lossy(text.key.of(&self.source))
    }

    /// With its escapes resolved, and its markup as it stands.
    pub fn value(&self, text: Text) -> String {
        unescape(&String::from_utf8_lossy(text.value.of(&self.source)))
    }

    pub fn set(&self, text: Text, value: &str) -> Edit {
        let is_closed = self.source.get(text.value.end as usize) == Some(&b'"');
        Edit::replace(text.value, escape(value) + if is_closed { "" } else { "\"" })
    }

    /// Adds a line below `neighbour`, or below the last text, in the manner of that line.
    pub fn insert(&self, neighbour: Option<Text>, key: &str, value: &str, style: &Style) -> Edit {
        let neighbour = neighbour.or(self.texts.last().copied());
        let (mut indent, mut version) = (Cow::from(" "), "0");
        if let Some(neighbour) = neighbour {
            let before = &self.source[..neighbour.key.start as usize];
            let blanks = before.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
            indent = String::from_utf8_lossy(&before[before.len() - blanks..]);
            let between = Span { start: neighbour.key.end, end: neighbour.value.start };
            if !between.of(&self.source).iter().any(u8::is_ascii_digit) {
                version = "";
            }
        }
        let above = neighbour
            .map(|text| text.value)
            .or(self.header)
            .map_or(self.source.len(), |span| span.end as usize);
        let line = format!("{}{indent}{key}:{version} \"{}\"", style.newline, escape(value));
        Edit::insert(crate::lexer::line_end(&self.source, above), line)
    }

    /// A flat run that covers every byte.
    pub fn pieces(&self) -> Vec<Piece> {
        let mut pieces = Vec::new();
        let mut at = 0;
        let mut push = |kind: PieceKind, end: u32| {
            if end > at {
                pieces.push(Piece { kind, span: Span { start: at, end } });
                at = end;
            }
        };
        let mut texts = self.texts.iter().peekable();
        let mut start = text_start(&self.source);
        for end in line_breaks(&self.source).chain([self.source.len()]) {
            let line = trimmed(&self.source, start, end);
            start = end + 1;
            push(PieceKind::Blank, line.start);
            if let Some(text) = texts.next_if(|text| text.key.start == line.start) {
                push(PieceKind::Key, text.key.end);
                push(PieceKind::Punctuation, text.value.start - 1);
                push(PieceKind::Value, line.end.min(text.value.end + 1));
                push(PieceKind::Comment, line.end);
            }
            let is_comment = line.of(&self.source).starts_with(b"#");
            push(if is_comment { PieceKind::Comment } else { PieceKind::Other }, line.end);
        }
        push(PieceKind::Blank, self.source.len() as u32);
        pieces
    }
}

/// Whether the game accepts `key` as a localisation key.
pub fn is_key(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte))
}

enum Line {
    Empty,
    Header(Span),
    Text(Text),
    Malformed,
}

fn read_line(source: &[u8], line: Span) -> Line {
    let (bytes, start) = (line.of(source), line.start as usize);
    if matches!(bytes.first(), None | Some(b'#')) {
        return Line::Empty;
    }
    let Some(colon) = memchr::memchr(b':', bytes) else { return Line::Malformed };
    let key = bytes[..colon].trim_ascii_end();
    if key.is_empty() || key.iter().any(|&byte| byte <= b' ' || byte == b'"') {
        return Line::Malformed;
    }
    let key_span = Span::new(start, start + key.len());
    let skipped =
        bytes[colon + 1..].iter().take_while(|&&byte| byte.is_ascii_digit() || byte <= b' ').count();
    let opening = colon + 1 + skipped;
    match bytes.get(opening) {
        Some(b'"') => {
            let inside = opening + 1;
            let end = memchr::memrchr(b'"', &bytes[inside..]).map_or(bytes.len(), |length| inside + length);
            Line::Text(Text { key: key_span, value: Span::new(start + inside, start + end) })
        }
        None | Some(b'#') if key.starts_with(b"l_") => Line::Header(key_span),
        _ => Line::Malformed,
    }
}

fn trimmed(source: &[u8], start: usize, end: usize) -> Span {
    let line = source[start..end].trim_ascii_start();
    let start = end - line.len();
    Span::new(start, start + line.trim_ascii_end().len())
}

fn escape(value: &str) -> String {
    let mut escaped = String::with_capacity(value.len());
    let mut characters = value.chars().peekable();
    while let Some(character) = characters.next() {
        match (character, characters.peek()) {
            ('\r', Some('\n')) => {}
            ('\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}', _) => escaped += "\\n",
            ('"', _) => escaped += "\\\"",
            // `\n` is the game's own markup, which people write as such.
            ('\\', Some('n')) => escaped.push('\\'),
            ('\\', _) => escaped += "\\\\",
            (control, _) if control.is_control() => escaped.push(' '),
            (other, _) => escaped.push(other),
        }
    }
    escaped
}

fn unescape(raw: &str) -> String {
    let mut value = String::with_capacity(raw.len());
    let mut characters = raw.chars().peekable();
    while let Some(character) = characters.next() {
        value.push(match characters.next_if(|next| character == '\\' && matches!(next, 'n' | '"' | '\\')) {
            Some('n') => '\n',
            Some(escaped) => escaped,
            None => character,
        });
    }
    value
}
