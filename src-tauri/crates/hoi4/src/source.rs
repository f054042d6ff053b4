//! A file with its bytes, and the ways to read them. Each is worked out once for equal bytes.

use std::sync::Arc;

use rayon::prelude::*;
use sandtable_script::localisation::Localisation;
use sandtable_script::{Lines, Piece, PieceKind, Problem, Script, Span};
use sandtable_workbench::text::{Highlight, Passage};
use sandtable_workbench::wire::Syntax;
use sandtable_workbench::{Category, Finding, Location, Position, Severity};
use sandtable_workspace::{Content, Error, File, Snapshot, has_extension, is_within};

#[derive(Clone)]
pub struct Source {
    pub file: File,
    pub content: Arc<Content>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Script,
    Localisation,
    Other,
}

impl Format {
    /// A `.txt` elsewhere, such as a changelog or a map's table, is not script.
    pub fn of(path: &str) -> Self {
        const SCRIPT_FOLDERS: [&str; 8] = [
            "common",
            "events",
            "history",
            "music",
            "portraits",
            "gfx",
            "map/strategicregions",
            "map/supplyareas",
        ];
        let is_in = |folders: &[&str]| folders.iter().any(|folder| is_within(path, folder));
        match () {
            () if has_extension(path, &["gui", "gfx", "asset", "mod", "dlc", "map"]) => Self::Script,
            () if has_extension(path, &["txt"]) && is_in(&SCRIPT_FOLDERS) => Self::Script,
            () if has_extension(path, &["yml"]) && is_in(&["localisation", "localisation_synced"]) => {
                Self::Localisation
            }
            () => Self::Other,
        }
    }
}

impl Source {
    pub fn read(snapshot: &Snapshot, file: File) -> Result<Self, Error> {
        Ok(Self { content: snapshot.read(&file)?, file })
    }

    /// Reads the files and works on each, on all cores and in order. Unreadable ones are left out.
    pub fn map_all<T: Send>(
        snapshot: &Snapshot,
        files: Vec<File>,
        work: impl Fn(Self) -> T + Sync,
    ) -> Vec<T> {
        files.into_par_iter().filter_map(|file| Self::read(snapshot, file).ok().map(&work)).collect()
    }

    pub fn bytes(&self) -> &[u8] {
        self.content.bytes()
    }

    pub fn script(&self) -> Arc<Script> {
        script(&self.content)
    }

    pub fn localisation(&self) -> Arc<Localisation> {
        localisation(&self.content)
    }

    pub fn line(&self, offset: u32) -> u32 {
        self.lines().line(offset)
    }

    /// A line without its indentation and its end.
    pub(crate) fn line_span(&self, line: u32) -> Option<Span> {
        let rest = &self.bytes()[self.lines().start(line)? as usize..];
        let text = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
        let start = self.bytes().len() - rest.len() + text.len() - text.trim_ascii_start().len();
        Some(Span { start: start as u32, end: (start + text.trim_ascii().len()) as u32 })
    }

    pub fn location(&self, span: Span, symbol: Option<&str>) -> Location {
        let lines = self.lines();
        let position = |offset: u32| {
            let place = lines.locate(self.bytes(), offset);
            Position { line: place.line, column: place.column, offset }
        };
        Location {
            path: self.file.rooted(),
            start: position(span.start),
            end: position(span.end),
            symbol: symbol.map(Into::into),
            pixel: None,
        }
    }

    pub fn highlight(&self) -> Arc<Highlight> {
        highlight(&self.file.path, &self.content).unwrap_or_default()
    }

    /// The text of `span`, without the indentation of its first line.
    pub fn passage<'a>(&'a self, span: Span, highlight: &'a Highlight) -> Passage<'a> {
        let before = &self.bytes()[..span.start as usize];
        let outdent = before.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        Passage {
            source: self.bytes(),
            highlight,
            range: span.range(),
            first_line: self.line(span.start),
            outdent,
        }
    }

    pub fn syntax_findings(&self) -> Vec<Finding> {
        let finding = |problem: Problem| Finding {
            code: problem.kind.code(),
            severity: if problem.kind.is_error() { Severity::Error } else { Severity::Warning },
            category: Category::Syntax,
            message: problem.kind.to_string(),
            location: self.location(problem.span, None),
            subject: vec![self.file.path.to_string()],
            fix: None,
        };
        problems(&self.file.path, &self.content).into_iter().map(finding).collect()
    }

    /// For a file that could not be read at all.
    pub fn unreadable_finding(file: &File, error: Error) -> Finding {
        let start = Position { line: 1, column: 1, offset: 0 };
        Finding {
            code: error.code,
            severity: Severity::Error,
            category: Category::Syntax,
            message: error.message,
            location: Location { path: file.rooted(), start, end: start, symbol: None, pixel: None },
            subject: vec![file.path.to_string()],
            fix: None,
        }
    }

    fn lines(&self) -> Arc<Lines> {
        self.content.derived(|| Lines::new(self.bytes()))
    }
}

/// What to tell of an edit to a lower layer's file.
pub fn copied_note(file: &File) -> Option<String> {
    (!file.is_own()).then(|| {
        format!("{} is copied into the mod from {}, and then replaces it whole.", file.path, file.layer.name)
    })
}

pub(crate) fn problems(path: &str, content: &Content) -> Vec<Problem> {
    match Format::of(path) {
        Format::Script => script(content).problems().to_vec(),
        Format::Localisation => localisation(content).problems().to_vec(),
        Format::Other => Vec::new(),
    }
}

pub(crate) fn highlight(path: &str, content: &Content) -> Option<Arc<Highlight>> {
    // Colours take several times the room of their text.
    const MAX_COLOURED_BYTES: usize = 8 << 20;
    if content.bytes().len() > MAX_COLOURED_BYTES {
        return None;
    }
    let coloured = |pieces: Vec<Piece>| {
        let shown = pieces
            .into_iter()
            .map(|piece| (piece.span.start, syntax(piece.kind, piece.span.of(content.bytes()))));
        Highlight(shown.collect())
    };
    match Format::of(path) {
        Format::Script => Some(content.derived_as("script", || coloured(script(content).pieces()))),
        Format::Localisation => {
            Some(content.derived_as("localisation", || coloured(localisation(content).pieces())))
        }
        Format::Other => None,
    }
}

fn script(content: &Content) -> Arc<Script> {
    content.derived(|| Script::parse(content.bytes().clone()))
}

fn localisation(content: &Content) -> Arc<Localisation> {
    content.derived(|| Localisation::parse(content.bytes().clone()))
}

fn syntax(kind: PieceKind, text: &[u8]) -> Syntax {
    const KEYWORDS: [&str; 13] =
        ["yes", "no", "if", "else", "else_if", "limit", "and", "or", "not", "root", "from", "prev", "this"];
    match kind {
        PieceKind::Key | PieceKind::Value
            if KEYWORDS.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes())) =>
        {
            Syntax::Keyword
        }
        PieceKind::Key => Syntax::Key,
        PieceKind::Value if text.starts_with(b"\"") => Syntax::String,
        PieceKind::Value if text.iter().all(|byte| byte.is_ascii_digit() || b"+-.".contains(byte)) => {
            Syntax::Number
        }
        PieceKind::Punctuation => Syntax::Punctuation,
        PieceKind::Comment => Syntax::Comment,
        PieceKind::Value | PieceKind::Blank | PieceKind::Other => Syntax::Plain,
    }
}
