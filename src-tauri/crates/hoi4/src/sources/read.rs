use std::collections::BTreeSet;

use sandtable_script::{BOM, Style};
use sandtable_workbench::{Failure, Page, Reply, words};
use sandtable_workspace::{File, Snapshot};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{checked_path, open_text};

/// Well within the largest message that clients take.
const MAX_BYTES: usize = 4 << 20;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Read {
    /// Relative to the mod, such as `events/oil.txt`. `game:events/oil.txt` reads beneath the mod.
    #[serde(alias = "relativePath")]
    path: String,
    /// Counted from 1.
    start_line: Option<usize>,
    /// The last line to read.
    end_line: Option<usize>,
    /// For a folder's next page.
    cursor: Option<String>,
}

pub(super) fn read(request: Read, snapshot: &Snapshot) -> Result<Reply, Failure> {
    let (label, path) = checked_path(snapshot, &request.path)?;
    if snapshot.find(&path).is_none() {
        let mut beneath = snapshot.walk(&path);
        beneath.retain(|file| label.is_none_or(|label| file.layer.label == label));
        if !beneath.is_empty() || path.is_empty() {
            return list(&path, &beneath, request.cursor.as_deref());
        }
    }
    let source = open_text(snapshot, label, &path)?;
    let body = source.bytes().strip_prefix(BOM).unwrap_or(source.bytes());
    let lines: Vec<&[u8]> = sandtable_script::split_lines(body).collect();
    let (first, last) =
        (request.start_line.unwrap_or(1), request.end_line.unwrap_or(usize::MAX).min(lines.len()));
    let Some(wanted) = first.checked_sub(1).and_then(|skipped| lines.get(skipped..last)).map(<[_]>::concat)
    else {
        return Err(Failure::invalid(format!(
            "{path} has {}. Give a range within it.",
            words::count(lines.len(), "line")
        )));
    };
    if wanted.len() > MAX_BYTES {
        let message = format!(
            "That is over 4 MiB of {path}, which has {} lines. Give startLine and endLine.",
            lines.len()
        );
        return Err(Failure::new("SOURCE_SIZE_LIMIT", message));
    }
    let data = json!({
        "path": source.file.rooted(),
        "startLine": first,
        "endLine": last,
        "lineCount": lines.len(),
        "lineEnds": if Style::of(body).newline == "\n" { "lf" } else { "crlf" },
        "bom": body.len() < source.bytes().len(),
        "validUtf8": str::from_utf8(body).is_ok(),
        "text": String::from_utf8_lossy(&wanted).replace("\r\n", "\n"),
    });
    let reply = Reply::new(
        "SOURCE_READ",
        format!("{}, lines {first} to {last} of {}.", source.file.path, lines.len()),
        data,
    );
    Ok(reply.with_findings(source.syntax_findings()).having_read(vec![source.file.rooted()]))
}

fn list(folder: &str, beneath: &[File], cursor: Option<&str>) -> Result<Reply, Failure> {
    let depth = folder.split('/').filter(|part| !part.is_empty()).count();
    let name = |file: &File| match file.path.match_indices('/').nth(depth) {
        Some((end, _)) => file.path[..=end].to_owned(),
        None => file.rooted(),
    };
    let names: BTreeSet<String> = beneath.iter().map(name).collect();
    let mut data = json!({ "path": folder, "count": names.len() });
    let summary = format!("{folder}/ holds {} files and folders.", names.len());
    Page::of(names.into_iter().map(Value::from), cursor, usize::MAX, Page::ROOM)?.put(&mut data, "entries");
    Ok(Reply::new("SOURCE_LISTED", summary, data))
}
