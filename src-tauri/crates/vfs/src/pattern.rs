//! POSIX regular expressions and shell wildcards, translated for the `regex` crate.

use std::str::Chars;

use regex::bytes::{Regex, RegexBuilder};
use sandtable_pattern::Pattern;

use crate::{MAX_PATTERNS, Result, refuse};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Basic,
    Extended,
    Fixed,
    Perl,
}

pub fn translate(pattern: &str, dialect: Dialect) -> Result<String> {
    match dialect {
        Dialect::Fixed => Ok(regex::escape(pattern)),
        Dialect::Perl => Ok(pattern.into()),
        Dialect::Basic | Dialect::Extended => translate_posix(pattern, dialect == Dialect::Basic)
            .or_else(|cause| refuse(format!("The pattern '{pattern}' {cause}."))),
    }
}

pub fn compile(translated: &str, ignore_case: bool) -> Result<Pattern> {
    Pattern::new(translated, ignore_case).or_else(unusable)
}

fn unusable<T>(error: regex::Error) -> Result<T> {
    let error = error.to_string();
    let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
    refuse(format!("The pattern cannot be used: {cause}. To find text as it is, use grep -F."))
}

pub fn check_count(patterns: usize) -> Result<()> {
    if patterns > MAX_PATTERNS {
        return refuse(format!(
            "The command has over {MAX_PATTERNS} patterns. Join them into fewer, or split it."
        ));
    }
    Ok(())
}

pub struct Wildcard(Regex);

impl Wildcard {
    pub fn new(pattern: &str, ignore_case: bool) -> Result<Self> {
        let mut translated = String::from(r"(?s)\A");
        let mut chars = pattern.chars();
        while let Some(next) = chars.next() {
            translated += &match next {
                '*' => ".*".into(),
                '?' => ".".into(),
                '[' => bracket(&mut chars, true).unwrap_or_else(|| literal('[')),
                '\\' => literal(chars.next().unwrap_or('\\')),
                _ => literal(next),
            };
        }
        RegexBuilder::new(&(translated + r"\z"))
            .case_insensitive(ignore_case)
            .build()
            .map(Self)
            .or_else(unusable)
    }

    pub fn all<'a>(patterns: impl Iterator<Item = &'a str>) -> Result<Vec<Self>> {
        patterns
            .zip(1..)
            .map(|(pattern, count)| check_count(count).and_then(|()| Self::new(pattern, false)))
            .collect()
    }

    pub fn matches(&self, text: &str) -> bool {
        self.0.is_match(text.as_bytes())
    }
}

fn literal(character: char) -> String {
    regex::escape(character.encode_utf8(&mut [0; 4]))
}

fn translate_posix(pattern: &str, basic: bool) -> Result<String, &'static str> {
    let mut translated = String::new();
    // Where the piece that a repetition would apply to starts, and whether it is repeated already.
    let mut piece: Option<(usize, bool)> = None;
    let mut open_groups = Vec::new();
    let mut chars = pattern.chars();
    while let Some(next) = chars.next() {
        let escaped = next == '\\';
        let next =
            if escaped { chars.next().ok_or("ends in a backslash; write \\\\ for one")? } else { next };
        // These are operators when escaped in the basic dialect, and when bare in the extended one.
        let is_operator = if "(){|+?".contains(next) { escaped == basic } else { !escaped };
        let start = translated.len();
        let repetition = match next {
            '*' | '+' | '?' if is_operator && piece.is_some() => Some(next.to_string()),
            '{' if is_operator && piece.is_some() => match interval(&mut chars, basic) {
                None if basic => return Err("has a \\{ that is not a count such as \\{2,3\\}"),
                interval => interval,
            },
            _ => None,
        };
        if let (Some(repetition), Some((piece_start, repeated))) = (repetition, piece) {
            // Otherwise `a+?` would be read as lazy.
            if repeated {
                translated.insert_str(piece_start, "(?:");
                translated.push(')');
            }
            translated += &repetition;
            piece = Some((piece_start, true));
            continue;
        }
        let follows_piece = piece.replace((start, false)).is_some();
        let rest = chars.as_str();
        match (next, is_operator) {
            ('*' | '+' | '?', true) if !basic => piece = None,
            ('(' | '|' | '^', true) if next != '^' || !basic || !follows_piece => {
                open_groups.extend((next == '(').then_some(start));
                translated.push(next);
                piece = None;
            }
            (')', true) if basic || !open_groups.is_empty() => {
                piece = Some((open_groups.pop().ok_or("has an unmatched \\)")?, false));
                translated.push(')');
            }
            ('$', true)
                if !basic || rest.is_empty() || rest.starts_with("\\)") || rest.starts_with("\\|") =>
            {
                translated.push('$');
            }
            ('.', true) => translated.push('.'),
            ('[', true) => {
                translated += &bracket(&mut chars, false).ok_or("has an unmatched [; write \\[ for one")?;
            }
            ('1'..='9', false) => return Err("has a back-reference, which is not supported"),
            ('w' | 'W' | 's' | 'S' | 'b' | 'B' | 'd' | 'D' | 't' | '<' | '>', false) => {
                translated.extend(['\\', next]);
            }
            _ => translated += &literal(next),
        }
    }
    if open_groups.is_empty() { Ok(translated) } else { Err("opens a group that it does not close") }
}

/// Reads on from a `{`, if a count follows.
fn interval(chars: &mut Chars, basic: bool) -> Option<String> {
    let (counts, rest) = chars.as_str().split_once(if basic { "\\}" } else { "}" })?;
    if counts.is_empty() || !counts.chars().all(|next| next.is_ascii_digit() || next == ',') {
        return None;
    }
    *chars = rest.chars();
    Some(format!("{{{}{counts}}}", if counts.starts_with(',') { "0" } else { "" }))
}

/// Reads on from a `[`, if it is closed.
fn bracket(chars: &mut Chars, in_wildcard: bool) -> Option<String> {
    let text = chars.as_str();
    let negated = text.starts_with('^') || in_wildcard && text.starts_with('!');
    let mut rest = text[usize::from(negated)..].chars();
    let mut members = String::new();
    let mut can_start_range = false;
    loop {
        let next = rest.next()?;
        let after = rest.as_str();
        match next {
            ']' if !members.is_empty() => break,
            '[' if let Some((name, after)) =
                after.strip_prefix(':').and_then(|name| name.split_once(":]")) =>
            {
                members += named_class(name)?;
                rest = after.chars();
                can_start_range = false;
            }
            '-' if can_start_range && !after.starts_with(']') => {
                members += &format!("-{}", literal(rest.next()?));
                can_start_range = false;
            }
            _ => {
                members += &literal(if next == '\\' && in_wildcard { rest.next()? } else { next });
                can_start_range = true;
            }
        }
    }
    *chars = rest;
    Some(format!("[{}{members}]", if negated { "^" } else { "" }))
}

/// As in a UTF-8 locale, where letters of every script count.
fn named_class(name: &str) -> Option<&'static str> {
    Some(match name {
        "alpha" => r"\p{Alphabetic}",
        "alnum" => r"\p{Alphabetic}0-9",
        "upper" => r"\p{Uppercase}",
        "lower" => r"\p{Lowercase}",
        "digit" => "0-9",
        "xdigit" => "0-9a-fA-F",
        "space" => r"\s",
        "blank" => r"\t\p{Zs}",
        "punct" => r"\p{P}\p{S}",
        "cntrl" => r"\p{Cc}",
        "print" => r"\P{Cc}",
        "graph" => r"[^\s\p{Cc}]",
        _ => return None,
    })
}
