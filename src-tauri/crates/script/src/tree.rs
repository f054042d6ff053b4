use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use crate::lexer::{Kind, token_at};
use crate::{Problem, Span, parser};

/// A parsed file. Keys repeat and order matters, so it is a list and never a map.
pub struct Script {
    source: Arc<[u8]>,
    pub(crate) nodes: Vec<Node>,
    problems: Vec<Problem>,
    constants: OnceLock<HashMap<Vec<u8>, Span>>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Node {
    /// Empty, at the value's start, for a bare value.
    pub key: Span,
    pub value: Span,
    /// The index of the first node that is not inside this one.
    pub after: u32,
    pub kind: Value,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Value {
    Scalar,
    Block,
    UnclosedBlock,
    Missing,
}

impl Script {
    pub fn parse(source: impl Into<Arc<[u8]>>) -> Self {
        let source = source.into();
        let (nodes, problems) = parser::parse(&source);
        Self { source, nodes, problems, constants: OnceLock::new() }
    }

    pub fn source(&self) -> &[u8] {
        &self.source
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    pub fn root(&self) -> Block<'_> {
        Block { script: self, first: 0, end: self.nodes.len() as u32 }
    }

    /// The entry with this [`Entry::index`].
    pub fn entry(&self, index: u32) -> Option<Entry<'_>> {
        ((index as usize) < self.nodes.len()).then_some(Entry { script: self, index })
    }

    /// The value of `@name = value`, wherever in the file that stands.
    pub fn constant(&self, name: &[u8]) -> Option<Scalar<'_>> {
        let constants = self.constants.get_or_init(|| {
            let defines =
                |node: &&Node| node.kind == Value::Scalar && node.key.of(&self.source).starts_with(b"@");
            self.nodes
                .iter()
                .filter(defines)
                .map(|node| (node.key.of(&self.source).to_vec(), node.value))
                .collect()
        });
        constants.get(name).map(|&span| Scalar { script: self, span })
    }
}

/// The entries between two braces, or of the whole file.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    script: &'a Script,
    first: u32,
    end: u32,
}

impl<'a> Block<'a> {
    pub fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        let within = move |index: u32| (index < self.end).then_some(Entry { script: self.script, index });
        std::iter::successors(within(self.first), move |entry| within(entry.node().after))
    }

    /// Every entry at any depth, in source order.
    pub fn descendants(self) -> impl Iterator<Item = Entry<'a>> {
        (self.first..self.end).map(move |index| Entry { script: self.script, index })
    }

    pub fn all(self, key: &str) -> impl Iterator<Item = Entry<'a>> {
        self.entries().filter(move |entry| entry.is(key))
    }

    pub fn blocks(self, key: &str) -> impl Iterator<Item = Block<'a>> {
        self.all(key).filter_map(Entry::block)
    }

    /// Of a repeated key, the game keeps the last.
    pub fn scalar(self, key: &str) -> Option<Scalar<'a>> {
        self.all(key).filter_map(Entry::scalar).last()
    }

    pub fn text(self, key: &str) -> Option<String> {
        self.scalar(key).map(|scalar| scalar.text().into_owned())
    }

    pub fn number(self, key: &str) -> Option<f64> {
        self.scalar(key)?.number()
    }

    pub fn is_yes(self, key: &str) -> bool {
        self.scalar(key).is_some_and(|scalar| scalar.is("yes"))
    }

    /// The values that have no key, as in `{ a b c }`.
    pub fn bare_values(self) -> impl Iterator<Item = Scalar<'a>> {
        self.entries().filter(|entry| entry.key().is_none()).filter_map(Entry::scalar)
    }
}

/// `key = value`, or a bare value.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub(crate) script: &'a Script,
    index: u32,
}

impl<'a> Entry<'a> {
    pub(crate) fn node(self) -> &'a Node {
        &self.script.nodes[self.index as usize]
    }

    pub fn index(self) -> u32 {
        self.index
    }

    pub fn key(self) -> Option<Scalar<'a>> {
        let span = self.node().key;
        (!span.is_empty()).then_some(Scalar { script: self.script, span })
    }

    /// Whether it has this key, in any letter case.
    pub fn is(self, key: &str) -> bool {
        self.key().is_some_and(|own| own.is(key))
    }

    pub fn operator(self) -> Option<&'a [u8]> {
        let source = self.script.source();
        let token = token_at(source, self.key()?.span.end as usize);
        (token.kind == Kind::Operator).then(|| token.span.of(source))
    }

    pub fn scalar(self) -> Option<Scalar<'a>> {
        let node = self.node();
        (node.kind == Value::Scalar).then_some(Scalar { script: self.script, span: node.value })
    }

    pub fn block(self) -> Option<Block<'a>> {
        let node = self.node();
        let is_block = matches!(node.kind, Value::Block | Value::UnclosedBlock);
        is_block.then_some(Block { script: self.script, first: self.index + 1, end: node.after })
    }

    pub fn is_unclosed(self) -> bool {
        self.node().kind == Value::UnclosedBlock
    }

    pub fn span(self) -> Span {
        Span { start: self.node().key.start, end: self.node().value.end }
    }

    pub fn value_span(self) -> Span {
        self.node().value
    }

    /// The value's tokens, one space apart: equal for values that differ only in layout and comments.
    pub fn compact_value(self) -> String {
        let source = &self.script.source()[..self.value_span().end as usize];
        let first = token_at(source, self.value_span().start as usize);
        let tokens =
            std::iter::successors(Some(first), |token| Some(token_at(source, token.span.end as usize)));
        let words: Vec<&[u8]> =
            tokens.take_while(|token| token.kind != Kind::End).map(|token| token.span.of(source)).collect();
        String::from_utf8_lossy(&words.join(&b' ')).into_owned()
    }
}

/// A word or a quoted string.
#[derive(Clone, Copy)]
pub struct Scalar<'a> {
    script: &'a Script,
    span: Span,
}

impl<'a> Scalar<'a> {
    /// With its quotes.
    pub fn span(self) -> Span {
        self.span
    }

    /// Without its quotes.
    pub fn inner_span(self) -> Span {
        let Span { start, end } = self.span;
        match self.span.of(self.script.source()) {
            [b'"', .., b'"'] => Span { start: start + 1, end: end - 1 },
            [b'"', ..] => Span { start: start + 1, end },
            _ => self.span,
        }
    }

    pub fn bytes(self) -> &'a [u8] {
        self.inner_span().of(self.script.source())
    }

    pub fn text(self) -> Cow<'a, str> {
        let text = String::from_utf8_lossy(self.bytes());
        if text.contains('\\') { text.replace("\\\"", "\"").replace("\\\\", "\\").into() } else { text }
    }

    /// Whether it is this word, in any letter case.
    pub fn is(self, word: &str) -> bool {
        self.bytes().eq_ignore_ascii_case(word.as_bytes())
    }

    /// Follows an `@constant`.
    pub fn number(self) -> Option<f64> {
        let literal = if self.bytes().starts_with(b"@") { self.script.constant(self.bytes())? } else { self };
        let text = str::from_utf8(literal.bytes()).ok()?;
        let is_plain = text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+'));
        text.parse().ok().filter(|number: &f64| is_plain && number.is_finite())
    }
}
