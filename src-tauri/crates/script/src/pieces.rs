//! The tree as a flat run of pieces that covers every byte: for printing, and for syntax colour.

use crate::lexer::{Kind, line_end, token_at};
use crate::tree::Value;
use crate::{Script, Span, text_start};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Piece {
    pub kind: PieceKind,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PieceKind {
    Key,
    Value,
    Punctuation,
    Comment,
    Blank,
    /// A word that no entry holds: a colour's tag, or the text of a file that was refused.
    Other,
}

impl Script {
    pub fn pieces(&self) -> Vec<Piece> {
        let mut run = Run { source: self.source(), pieces: Vec::new(), at: 0 };
        run.push(PieceKind::Blank, text_start(self.source()));
        for node in &self.nodes {
            run.fill(node.key.start as usize);
            run.push(PieceKind::Key, node.key.end as usize);
            if node.kind == Value::Scalar {
                run.fill(node.value.start as usize);
                run.push(PieceKind::Value, node.value.end as usize);
            }
        }
        run.fill(self.source().len());
        run.pieces
    }

    pub fn print(&self) -> Vec<u8> {
        self.pieces().iter().flat_map(|piece| piece.span.of(self.source())).copied().collect()
    }
}

struct Run<'a> {
    source: &'a [u8],
    pieces: Vec<Piece>,
    at: usize,
}

impl Run<'_> {
    fn push(&mut self, kind: PieceKind, end: usize) {
        if end > self.at {
            self.pieces.push(Piece { kind, span: Span::new(self.at, end) });
            self.at = end;
        }
    }

    /// Adds what lies between the tree's scalars.
    fn fill(&mut self, end: usize) {
        let source = &self.source[..end];
        while let Some(&byte) = source.get(self.at) {
            let blanks = source[self.at..].iter().take_while(|&&byte| byte <= b' ').count();
            if blanks > 0 {
                self.push(PieceKind::Blank, self.at + blanks);
            } else if byte == b'#' {
                self.push(PieceKind::Comment, line_end(source, self.at));
            } else {
                let token = token_at(source, self.at);
                let is_word = matches!(token.kind, Kind::Word | Kind::Quoted | Kind::Unclosed);
                self.push(
                    if is_word { PieceKind::Other } else { PieceKind::Punctuation },
                    token.span.end as usize,
                );
            }
        }
    }
}
