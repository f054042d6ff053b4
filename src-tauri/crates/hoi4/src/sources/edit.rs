//! Exact replacements. All bytes outside a match stay as they are, whatever their encoding.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use memchr::memmem;
use sandtable_script::{BOM, Edit, Lines, MAX_BYTES, Problem, ProblemKind, Span, Style};
use sandtable_workbench::{Applied, Failure, Refusal, Trace, file_key, guard, parse, words};
use sandtable_workspace::{Content, Snapshot, is_text, split_path};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{checked_path, open, open_text};
use crate::source::{Format, problems};
use crate::symbols::{defined_keys, trace_keys_in};
use crate::{Source, copied_note};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Edits {
    pub edits: Vec<Operation>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "camelCase", deny_unknown_fields)]
pub(super) enum Operation {
    /// `find` must occur exactly once, unless `all` is set.
    Replace {
        path: String,
        find: String,
        replace: String,
        all: Option<bool>,
    },
    /// Refused if the mod has the file, unless `overwrite` is set. Localisation gets its byte order mark.
    Create {
        path: String,
        text: String,
        overwrite: Option<bool>,
    },
    Delete {
        path: String,
    },
}

pub(super) fn apply(snapshot: &Snapshot, operations: &[&Value]) -> Result<Applied, Refusal> {
    let mut applied = Applied::default();
    // By lower-case path, since two spellings are one file on Windows.
    let mut spellings = HashMap::<String, String>::default();
    for (index, &operation) in operations.iter().enumerate() {
        let refusal = |failure| Refusal { operation: index, failure };
        let operation: Operation = parse(operation.clone()).map_err(refusal)?;
        let (Operation::Replace { path, .. } | Operation::Create { path, .. } | Operation::Delete { path }) =
            &operation;
        let path = writable_path(snapshot, path).map_err(refusal)?;
        let path = spellings.entry(path.to_lowercase()).or_insert(path).clone();
        let current = snapshot.with(applied.files.get(&path).map(|content| (path.clone(), content.clone())));
        let (content, trace) = edit(&current, &path, &operation, &mut applied.notes).map_err(refusal)?;
        let needs = match &operation {
            Operation::Replace { replace: text, .. } | Operation::Create { text, .. } => {
                trace_keys_in(text).collect()
            }
            Operation::Delete { .. } => HashSet::default(),
        };
        let (touches, files) = (vec![file_key(&path)], vec![path.clone()]);
        applied.traces.push(Trace { touches, files, needs: Vec::from_iter(needs), ..trace });
        applied.files.insert(path, content);
    }
    trace_definitions(snapshot, &mut applied);
    for (path, content) in &applied.files {
        let last = || applied.traces.iter().rposition(|trace| trace.files.contains(path)).unwrap_or(0);
        content
            .iter()
            .try_for_each(|new| check_is_closed(snapshot, path, new))
            .map_err(|failure| Refusal { operation: last(), failure })?;
    }
    Ok(applied)
}

/// A name that is new in a file was defined by an operation that wrote it there.
fn trace_definitions(before: &Snapshot, applied: &mut Applied) {
    let after = before.with(applied.files.clone());
    let new_in = |path: &String| (path.clone(), &defined_keys(&after, path) - &defined_keys(before, path));
    let new: HashMap<String, HashSet<String>> = applied.files.keys().map(new_in).collect();
    for trace in &mut applied.traces {
        let defined = &new[&trace.files[0]];
        trace.touches.extend(trace.needs.iter().filter(|key| defined.contains(*key)).cloned());
    }
}

/// The line end of a new file: that of its neighbours, or else of the mod's descriptor.
pub fn usual_newline(snapshot: &Snapshot, path: &str) -> &'static str {
    let neighbours =
        snapshot.list(split_path(path).0).into_iter().filter(|file| file.is_own() && is_text(&file.path));
    let sample =
        neighbours.take(1).chain(snapshot.find("descriptor.mod")).find_map(|file| snapshot.read(&file).ok());
    sample.map_or("\n", |content| Style::of(content.bytes()).newline)
}

fn writable_path(snapshot: &Snapshot, given: &str) -> Result<String, Failure> {
    let (label, path) = checked_path(snapshot, given)?;
    if label.is_some_and(|label| label != "mod") {
        let message = format!(
            "{given} is not in the mod, and only the mod is written. Give {path} to edit a copy of it there."
        );
        return Err(Failure::new("PATH_WRITE_OUTSIDE_ROOTS", message));
    }
    if given.ends_with(['/', '\\']) {
        return Err(Failure::new("PATH_INVALID", format!("{given} names a folder. Give a file in it.")));
    }
    if path.is_empty() || path.split('/').any(|part| part.starts_with('.')) {
        return Err(Failure::new(
            "PATH_INVALID",
            format!("{given:?} is empty or hidden, and the game reads no such file. Choose another."),
        ));
    }
    // A copy must be spelled as the original, or the game loads both.
    Ok(snapshot.find(&path).map_or_else(|| snapshot.own_path(&path), |file| file.path.to_string()))
}

fn edit(
    snapshot: &Snapshot,
    path: &str,
    operation: &Operation,
    notes: &mut Vec<String>,
) -> Result<(Option<Arc<Content>>, Trace), Failure> {
    if sandtable_workspace::is_descriptor(path) {
        notes.push("A new replace_path or dependency counts only once it is written, so these findings and pictures leave it out.".into());
    }
    let own = || snapshot.own(path)?.map(|_| open(snapshot, None, path)).transpose();
    let guarded = |old: &Option<Source>| Trace {
        guard: guard(path.into(), old.as_ref().map_or(&[][..], Source::bytes)),
        ..Trace::default()
    };
    let (bytes, trace) = match operation {
        Operation::Replace { find, replace, all, .. } => {
            let source = open_text(snapshot, None, path)?;
            notes.extend(copied_note(&source.file));
            if !replace.is_ascii() && str::from_utf8(source.bytes()).is_err() {
                notes.push(format!("{path} holds bytes that are not UTF-8. They are kept, and the new text is UTF-8, as the game expects."));
            }
            (replaced(&source, find, replace, *all == Some(true))?, Trace::default())
        }
        Operation::Create { text, overwrite, .. } => {
            let old = own()?;
            if old.is_some() && *overwrite != Some(true) {
                return Err(Failure::new(
                    "SOURCE_EXISTS",
                    format!("{path} exists. Use replace, or pass overwrite: true."),
                ));
            }
            let hidden = snapshot.find(path).filter(|file| !file.is_own());
            notes
                .extend(hidden.map(|file| format!("{path} replaces the file of {} whole.", file.layer.name)));
            let newline = old
                .as_ref()
                .map_or_else(|| usual_newline(snapshot, path), |old| Style::of(old.bytes()).newline);
            let has_bom = Format::of(path) == Format::Localisation
                || old.as_ref().is_some_and(|old| old.bytes().starts_with(BOM));
            let text = with_line_ends(text.trim_start_matches('\u{FEFF}'), newline, path)?;
            ([if has_bom { BOM } else { b"" }, text.as_bytes()].concat(), guarded(&old))
        }
        Operation::Delete { .. } => {
            let old = own()?;
            if old.is_none() {
                let inherited = open(snapshot, None, path)?.file.layer.name.clone();
                let message = format!(
                    "{path} belongs to {inherited}, and cannot be deleted. Create an empty one in the mod to hide it."
                );
                return Err(Failure::new("PATH_WRITE_OUTSIDE_ROOTS", message));
            }
            return Ok((None, guarded(&old)));
        }
    };
    if bytes.len() > MAX_BYTES {
        return Err(too_large(path));
    }
    Ok((Some(Content::new(bytes)), trace))
}

fn replaced(source: &Source, find: &str, replace: &str, replaces_all: bool) -> Result<Vec<u8>, Failure> {
    let (path, bytes) = (&source.file.path, source.bytes());
    if find.is_empty() {
        return Err(Failure::invalid("find is empty. Give some text next to where the new text goes."));
    }
    // `\n` matches any line end, so the search runs on a copy that has no other.
    let (mut plain, mut returns, mut copied) = (Vec::with_capacity(bytes.len()), Vec::new(), 0);
    for at in memchr::memchr_iter(b'\r', bytes) {
        plain.extend_from_slice(&bytes[copied..at]);
        copied = at + 1;
        match bytes.get(copied) {
            Some(b'\n') => returns.push(plain.len()),
            _ => plain.push(b'\n'),
        }
    }
    plain.extend_from_slice(&bytes[copied..]);
    let original = |at: usize| at + returns.partition_point(|&newline| newline < at);
    let find = with_lf(find);
    // What both texts share at their ends is left alone, and so keeps its own line ends.
    let replace = with_lf(replace);
    let (head, tail) = shared_ends(&find, &replace);
    let spans: Vec<Span> = memmem::find_iter(&plain, &find)
        .map(|at| Span::new(original(at + head), original(at + find.len() - tail)))
        .collect();

    let shown = words::shorten(&find, 80);
    if spans.is_empty() {
        let remedy = match find.contains(char::REPLACEMENT_CHARACTER) {
            true => {
                "It holds \u{FFFD}, which stands for a byte that is not UTF-8. Match only text beside that"
            }
            false => "Read the file again, and copy the text with its tabs and spaces",
        };
        return Err(Failure::new(
            "SOURCE_TEXT_NOT_FOUND",
            format!("{path} does not hold {shown:?}. {remedy}."),
        ));
    }
    if spans.len() > 1 && !replaces_all {
        let lines = words::some_of(spans.iter().map(|span| source.line(span.start).to_string()));
        let message = format!(
            "{path} holds {shown:?} on lines {lines}. Give more of the text around it, or pass all: true."
        );
        return Err(Failure::new("SOURCE_TEXT_AMBIGUOUS", message));
    }
    let replace = with_line_ends(&replace[head..replace.len() - tail], Style::of(bytes).newline, path)?;
    if spans.len().saturating_mul(replace.len()) > MAX_BYTES {
        return Err(too_large(path));
    }
    let edits = spans.into_iter().map(|span| Edit::replace(span, replace.as_str())).collect();
    sandtable_script::apply(bytes, edits)
        .map_err(|overlap| Failure::new("SOURCE_UNSAFE_REWRITE", format!("In {path}, {overlap}.")))
}

/// How many bytes two texts share at the start, and then at the end.
fn shared_ends(a: &str, b: &str) -> (usize, usize) {
    let length = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
    let head = a.chars().zip(b.chars()).map_while(length).sum();
    (head, a[head..].chars().rev().zip(b[head..].chars().rev()).map_while(length).sum())
}

fn with_line_ends(text: &str, newline: &str, path: &str) -> Result<String, Failure> {
    if text.contains(['\0', char::REPLACEMENT_CHARACTER]) {
        let message = format!(
            "The new text for {path} holds a NUL or \u{FFFD}, which stands for a byte that was lost. Write the real character."
        );
        return Err(Failure::new("SOURCE_ENCODING_UNREPRESENTABLE", message));
    }
    Ok(with_lf(text).replace('\n', newline))
}

pub(super) fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The game copes with an old missing brace or quote, so it is only a warning. A new one is a slip.
fn check_is_closed(snapshot: &Snapshot, path: &str, new: &Content) -> Result<(), Failure> {
    let unclosed = |content: &Content| -> Vec<Problem> {
        let is_unclosed = |problem: &Problem| {
            matches!(problem.kind, ProblemKind::UnclosedBlock | ProblemKind::UnclosedString)
        };
        problems(path, content).into_iter().filter(is_unclosed).collect()
    };
    let old =
        snapshot.find(path).and_then(|file| snapshot.read(&file).ok()).map_or(0, |old| unclosed(&old).len());
    match &unclosed(new)[..] {
        all @ [first, ..] if all.len() > old => {
            let line = Lines::new(new.bytes()).line(first.span.start);
            Err(Failure::new(first.kind.code(), format!("{path}:{line}, after the edit: {}", first.kind)))
        }
        _ => Ok(()),
    }
}

fn too_large(path: &str) -> Failure {
    Failure::new("SOURCE_SIZE_LIMIT", format!("{path} would be over 64 MiB. Split it into smaller files."))
}
