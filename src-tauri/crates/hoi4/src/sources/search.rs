use std::time::{Duration, Instant};

use sandtable_pattern::{OutOfTime, Pattern};
use sandtable_script::{split_lines, text_start};
use sandtable_workbench::{Failure, Page, Reply, words};
use sandtable_workspace::{File, Snapshot, is_text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::checked_path;
use super::edit::with_lf;
use crate::Source;

const MAX_DURATION: Duration = Duration::from_secs(40);
const SHOWN_BEFORE: usize = 80;
const SHOWN_AFTER: usize = 160;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Search {
    query: String,
    /// The query is a regular expression.
    regex: Option<bool>,
    case_sensitive: Option<bool>,
    /// A folder or a file to search in.
    path: Option<String>,
    /// Also search parent mods and the game.
    all_layers: Option<bool>,
    cursor: Option<String>,
}

pub(super) fn search(request: Search, snapshot: &Snapshot) -> Result<Reply, Failure> {
    if request.query.is_empty() {
        return Err(Failure::invalid("The query is empty. Give the text to find."));
    }
    let pattern = match request.regex {
        Some(true) => request.query.clone(),
        _ => regex::escape(&with_lf(&request.query)).replace('\n', r"(?:\r\n?|\n)"),
    };
    let regex = Pattern::new(&pattern, request.case_sensitive != Some(true))
        .map_err(|error| Failure::invalid(format!("query: {error}. Correct it, or leave regex out.")))?;

    let (label, path) = checked_path(snapshot, request.path.as_deref().unwrap_or_default())?;
    let label = label.or((request.all_layers != Some(true)).then_some("mod"));
    let mut files = match snapshot.find(&path) {
        Some(file) => vec![file],
        None if path.is_empty() && label == Some("mod") => snapshot.own_files(),
        None => snapshot.walk(&path),
    };
    let mut unread = snapshot.unlisted(&path);
    if files.is_empty() && unread.is_empty() && !path.is_empty() {
        let message = format!("There is no file in {path}. Read the folder above it to list what is there.");
        return Err(Failure::new("PATH_NOT_FOUND_IN_ROOTS", message));
    }
    let is_wanted = |file: &File| is_text(&file.path) || file.path.eq_ignore_ascii_case(&path);
    files.retain(|file| is_wanted(file) && label.is_none_or(|label| file.layer.label == label));
    let searched = files.len();
    let deadline = Instant::now() + MAX_DURATION;
    let with_hits = |source: Source| match first_hit_of_each_line(&regex, source.bytes(), deadline) {
        Ok(hits) => (!hits.is_empty() && !source.file.leads_out()).then_some(Ok((hits, source))),
        Err(OutOfTime) => Some(Err(Failure::invalid(format!(
            "The search took over {} s, and was stopped at {}. Give a path, or a simpler query.",
            MAX_DURATION.as_secs(),
            source.file.rooted()
        )))),
    };
    let found: Vec<(Vec<u32>, Source)> = Source::map_all(snapshot, files.clone(), with_hits)
        .into_iter()
        .flatten()
        .collect::<Result<_, _>>()?;
    unread.extend(files.iter().filter_map(|file| snapshot.read(file).err()));

    let count: usize = found.iter().map(|(hits, _)| hits.len()).sum();
    let hits = found.iter().flat_map(|(hits, source)| {
        hits.iter().map(move |&at| json!({ "path": source.file.rooted(), "line": source.line(at), "text": around(source.bytes(), at as usize) }))
    });
    let mut data = json!({ "count": count, "fileCount": found.len(), "unreadCount": unread.len() });
    Page::of(hits, request.cursor.as_deref(), usize::MAX, Page::ROOM)?.put(&mut data, "matches");
    let summary = format!(
        "{:?} is on {} in {} of {}.{}",
        words::shorten(&request.query, 80),
        words::count(count, "line"),
        found.len(),
        words::count(searched, "file"),
        unread.first().map_or_else(String::new, |error| format!(" {}", error.message))
    );
    Ok(Reply::new("SOURCE_SEARCHED", summary, data))
}

fn first_hit_of_each_line(regex: &Pattern, bytes: &[u8], deadline: Instant) -> Result<Vec<u32>, OutOfTime> {
    let skipped = text_start(bytes);
    let (bytes, mut hits, mut from) = (&bytes[skipped..], Vec::new(), 0);
    while from < bytes.len()
        && let Some(hit) = regex.find_at(bytes, from, deadline)?
    {
        hits.push((skipped + hit.start) as u32);
        let last = hit.end.saturating_sub(1).max(hit.start);
        from = last + split_lines(&bytes[last..]).next().map_or(1, <[u8]>::len);
    }
    Ok(hits)
}

/// The line that holds `at`, or the part of it nearby.
fn around(bytes: &[u8], at: usize) -> String {
    let is_break = |byte: &u8| matches!(byte, b'\r' | b'\n');
    let before = bytes[at.saturating_sub(SHOWN_BEFORE)..at].rsplit(is_break).next().unwrap_or_default();
    let after = bytes[at..bytes.len().min(at + SHOWN_AFTER)].split(is_break).next().unwrap_or_default();
    let is_noise = |c: char| c.is_whitespace() || c == '\u{FEFF}' || c == char::REPLACEMENT_CHARACTER;
    String::from_utf8_lossy(&bytes[at - before.len()..at + after.len()]).trim_matches(is_noise).to_owned()
}
