use crate::Span;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Quoted,
    /// A string that a line break or the end of the file cut short.
    Unclosed,
    Operator,
    Open,
    Close,
    Semicolon,
    End,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
}

const ENDS_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] =
            byte <= 32 || matches!(byte as u8, b'{' | b'}' | b'=' | b'<' | b'>' | b'#' | b'"' | b';');
        byte += 1;
    }
    table
};

pub(crate) fn ends_word(byte: u8) -> bool {
    ENDS_WORD[usize::from(byte)]
}

pub(crate) fn line_end(source: &[u8], from: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &source[from..]).map_or(source.len(), |length| from + length)
}

/// The first token at or after `at`, past blanks and comments.
#[inline(always)]
pub(crate) fn token_at(source: &[u8], mut at: usize) -> Token {
    let first = loop {
        match source.get(at) {
            None => return Token { kind: Kind::End, span: Span::empty_at(source.len()) },
            Some(&byte) if byte <= b' ' => at += 1,
            Some(b'#') => at = line_end(source, at),
            Some(&byte) => break byte,
        }
    };
    let equals_at = |offset: usize| source.get(offset) == Some(&b'=');
    let (kind, end) = match first {
        b'{' => (Kind::Open, at + 1),
        b'}' => (Kind::Close, at + 1),
        b';' => (Kind::Semicolon, at + 1),
        b'=' | b'<' | b'>' => (Kind::Operator, at + 1 + usize::from(equals_at(at + 1))),
        b'!' | b'?' if equals_at(at + 1) => (Kind::Operator, at + 2),
        b'"' => string_end(source, at + 1),
        _ => {
            let rest = &source[at + 1..];
            let end = at + 1 + rest.iter().position(|&byte| ends_word(byte)).unwrap_or(rest.len());
            let starts_operator = matches!(source[end - 1], b'!' | b'?') && equals_at(end);
            (Kind::Word, end - usize::from(starts_operator))
        }
    };
    Token { kind, span: Span::new(at, end) }
}

fn string_end(source: &[u8], mut at: usize) -> (Kind, usize) {
    loop {
        match source.get(at) {
            None | Some(b'\n' | b'\r') => return (Kind::Unclosed, at),
            Some(b'"') => return (Kind::Quoted, at + 1),
            Some(b'\\') if matches!(source.get(at + 1), Some(b'"' | b'\\')) => at += 2,
            Some(_) => at += 1,
        }
    }
}
