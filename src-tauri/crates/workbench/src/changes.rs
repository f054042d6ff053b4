//! What lies between two snapshots: files, findings, and the change list.

use std::collections::HashSet;
use std::sync::Arc;

use sandtable_workspace::{Content, Difference, Snapshot, split_path};
use sha2::{Digest, Sha256};

use crate::text::{self, Highlight, Passage};
use crate::wire::{Change, ChangeKind, ChangedFile, DiffLine, FileDiff};
use crate::{Between, Failure, Finding, FindingsDelta, Workbench, file_key, words};

const MAX_PREVIEW_LINES: usize = 12;
const MAX_DIFF_LINES: usize = 100_000;

pub(crate) struct Judgement {
    pub differences: Vec<Difference>,
    pub findings: FindingsDelta,
}

pub(crate) struct ChangeList {
    pub changes: Vec<Change>,
    pub files: Vec<ChangedFile>,
}

impl Judgement {
    pub fn paths(&self) -> Vec<&str> {
        self.differences.iter().map(|difference| difference.path.as_str()).collect()
    }

    /// Why it cannot be written.
    pub fn objection(&self) -> Option<String> {
        let errors: Vec<&Finding> = self.findings.added_errors().collect();
        let first = errors.first()?;
        let place = format!("{}:{}", first.location.path, first.location.start.line);
        Some(format!("It would add {}. At {place}: {}", words::count(errors.len(), "error"), first.message))
    }
}

impl Workbench {
    pub(crate) fn findings_for(&self, snapshot: &Snapshot, paths: &[&str]) -> Vec<Finding> {
        self.areas().flat_map(|area| area.check(snapshot, paths)).collect()
    }

    pub(crate) fn judge(
        &self,
        before: &Snapshot,
        after: &Snapshot,
        renames: &[(String, String)],
    ) -> Result<Arc<Judgement>, Failure> {
        let judge = || -> Result<Arc<Judgement>, Failure> {
            let mut judgement =
                Judgement { differences: before.differences(after)?, findings: FindingsDelta::default() };
            let paths = judgement.paths();
            judgement.findings = FindingsDelta::between(
                &self.findings_for(before, &paths),
                &self.findings_for(after, &paths),
                renames,
            );
            Ok(Arc::new(judgement))
        };
        (*after.memo(&before.id().to_string(), judge)).clone()
    }

    pub(crate) fn change_list(
        &self,
        before: &Snapshot,
        after: &Snapshot,
        renames: &[(String, String)],
    ) -> Result<Arc<ChangeList>, Failure> {
        let differences = before.differences(after)?;
        Ok(after.memo(&before.id().to_string(), || {
            let between = Between { before, after, differences: &differences, renames };
            let (mut changes, mut explained) = (Vec::new(), HashSet::new());
            for compared in self.areas().map(|area| area.compare(&between)) {
                changes.extend(compared.changes);
                explained.extend(compared.explained);
            }
            let files: Vec<ChangedFile> = differences.iter().map(changed_file).collect();
            let unexplained =
                differences.iter().zip(&files).filter(|(_, file)| !explained.contains(&file.path));
            changes.extend(unexplained.map(|(difference, file)| self.file_change(difference, file)));
            ChangeList { changes, files }
        }))
    }

    pub(crate) fn diff(&self, difference: &Difference) -> Result<FileDiff, Failure> {
        let Difference { path, before, after } = difference;
        let binary = is_binary(difference);
        let highlight = |content: &Option<Arc<Content>>| -> Arc<Highlight> {
            let known = content
                .as_ref()
                .filter(|_| !binary)
                .and_then(|content| self.areas().find_map(|area| area.highlight(path, content)));
            known.unwrap_or_default()
        };
        let (old_colours, new_colours) = (highlight(before), highlight(after));
        FileDiff::of(
            path,
            &Passage::whole(bytes(before), &old_colours),
            &Passage::whole(bytes(after), &new_colours),
        )
    }

    fn file_change(&self, difference: &Difference, file: &ChangedFile) -> Change {
        let is_changed = |line: &DiffLine| line.old.is_none() || line.new.is_none();
        let hunks = self.diff(difference).map(|diff| diff.hunks).unwrap_or_default();
        let lines: Vec<DiffLine> =
            hunks.into_iter().flatten().filter(is_changed).take(MAX_PREVIEW_LINES).collect();
        let count = |lines: u32| words::count(lines as usize, "line");
        let detail = match file.kind {
            _ if is_binary(difference) => "Not text".into(),
            ChangeKind::Added => format!("New file, {}", count(file.added_lines)),
            ChangeKind::Removed => format!("Deleted, {}", count(file.removed_lines)),
            _ => format!("{} added, {} removed", count(file.added_lines), file.removed_lines),
        };
        Change {
            id: file_key(&file.path),
            kind: file.kind,
            group: "Files".into(),
            label: split_path(&file.path).1.into(),
            detail,
            line: lines.iter().find_map(|line| line.new).or_else(|| lines.first()?.old).unwrap_or(1),
            lines,
            marks: Vec::new(),
            path: file.path.clone(),
            keys: vec![file_key(&file.path)],
        }
    }
}

/// Such as "moved 3, added 1".
pub(crate) fn summary<'a>(changes: impl IntoIterator<Item = &'a Change>) -> String {
    summary_of(changes.into_iter().map(|change| change.kind))
}

pub fn summary_of(kinds: impl IntoIterator<Item = ChangeKind>) -> String {
    let mut counts = [("added", 0), ("moved", 0), ("changed", 0), ("removed", 0)];
    kinds.into_iter().for_each(|kind| counts[kind as usize].1 += 1);
    let parts: Vec<String> = counts
        .iter()
        .filter(|(_, count)| *count > 0)
        .map(|(verb, count)| format!("{verb} {count}"))
        .collect();
    if parts.is_empty() { "no change".into() } else { parts.join(", ") }
}

impl FileDiff {
    pub fn of(path: &str, old: &Passage, new: &Passage) -> Result<Self, Failure> {
        let binary = old.source.contains(&0) || new.source.contains(&0);
        let hunks = if binary { Some(Vec::new()) } else { text::diff(old, new, 3, MAX_DIFF_LINES) };
        let too_large = || {
            let message =
                format!("The diff of {path} is over {MAX_DIFF_LINES} lines. Compare it in another program.");
            Failure::new("DIFF_COMPLEXITY_LIMIT", message)
        };
        Ok(Self { path: path.into(), binary, hunks: hunks.ok_or_else(too_large)? })
    }
}

impl Change {
    /// Such as "Oil Boom: 70 → 35 days".
    pub fn in_words(&self) -> String {
        words::shorten(&format!("{}: {}", self.label, self.detail), 240)
    }
}

/// Names the exact bytes on both sides.
pub(crate) fn hash_of(differences: &[Difference]) -> String {
    let mut hasher = Sha256::new();
    for Difference { path, before, after } in differences {
        hasher.update(Sha256::digest(path));
        [before, after].iter().for_each(|side| {
            hasher.update(side.as_ref().map(|content| content.sha256()).unwrap_or_default())
        });
    }
    hex::encode(hasher.finalize())
}

pub(crate) fn bytes(content: &Option<Arc<Content>>) -> &[u8] {
    content.as_ref().map_or(&[], |content| content.bytes())
}

pub(crate) fn is_binary(difference: &Difference) -> bool {
    bytes(&difference.before).contains(&0) || bytes(&difference.after).contains(&0)
}

fn changed_file(difference: &Difference) -> ChangedFile {
    let kind = match (&difference.before, &difference.after) {
        (None, _) => ChangeKind::Added,
        (_, None) => ChangeKind::Removed,
        _ => ChangeKind::Changed,
    };
    let (added_lines, removed_lines) = if is_binary(difference) {
        (0, 0)
    } else {
        text::count_changed_lines(bytes(&difference.before), bytes(&difference.after))
    };
    ChangedFile { path: difference.path.clone(), kind, added_lines, removed_lines }
}
