//! The one way to the disk: check, journal, replace, check again.

use std::sync::Arc;

use sandtable_journal::{FileChange, Hooks, Manifest, NewArtifact, Plan, State};
use sandtable_review::{ActivityKind, Author, NewActivity};
use sandtable_workspace::{Content, Difference, Scope, Snapshot, Workspace, is_text};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::agent::digest;
use crate::changes::{self, ChangeList, Judgement};
use crate::desk::ReviewLock;
use crate::draft::{Batch, Draft};
use crate::session::Session;
use crate::wire::{ChangeKind, HistoryEntry};
use crate::{Failure, FindingsDelta, Workbench, text};

const NOTE_VERSION: u32 = 1;

/// Batches worked out on a base, and checked.
pub(crate) struct Prepared {
    pub base: Snapshot,
    pub draft: Draft,
    pub judgement: Arc<Judgement>,
    pub list: Arc<ChangeList>,
}

/// What the workbench keeps with each journal entry.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Note {
    pub version: u32,
    pub area: String,
    pub author: Author,
    pub reason: Option<String>,
    pub summary: String,
    /// Only of a plan.
    pub changes: Vec<NotedChange>,
    pub change_count: usize,
    pub finding_count: usize,
    pub renames: Vec<(String, String)>,
    /// With a planned rename: which text files the mod had, since a new one may use the old name.
    pub listing: Option<String>,
    pub proposal: Option<String>,
    /// The [`sandtable_review::Writing`] that it answers.
    pub token: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct NotedChange {
    pub id: String,
    pub kind: ChangeKind,
    pub summary: String,
    pub path: String,
}

impl Note {
    pub fn of(manifest: &Manifest) -> Result<Self, Failure> {
        let known = Self::deserialize(&manifest.note).ok().filter(|note| note.version == NOTE_VERSION);
        known.ok_or_else(|| {
            Failure::new(
                "TRANSACTION_MANIFEST_INVALID",
                format!("{} was made by a newer build. Update Sandtable.", manifest.id),
            )
        })
    }
}

pub(crate) fn history_entry(manifest: &Manifest) -> Result<HistoryEntry, Failure> {
    let Note { author, reason, summary, .. } = Note::of(manifest)?;
    Ok(HistoryEntry {
        id: manifest.id.clone(),
        author,
        approved_by: None,
        reason,
        summary,
        file_count: manifest.files.len() as u32,
        undone: manifest.state == State::RolledBack,
        written_at: manifest.created_at as i64,
    })
}

pub(crate) fn text_listing(snapshot: &Snapshot) -> String {
    let files = snapshot.own_files();
    let paths: Vec<&str> = files.iter().map(|file| &*file.path).filter(|path| is_text(path)).collect();
    digest(paths.join("\n").as_bytes())
}

impl Prepared {
    pub fn note(&self, area: &str, author: Author, reason: Option<String>) -> Note {
        Note {
            version: NOTE_VERSION,
            area: area.into(),
            author,
            reason,
            summary: changes::summary(&self.list.changes),
            changes: Vec::new(),
            change_count: self.list.changes.len(),
            finding_count: self.judgement.findings.added.len(),
            renames: self.draft.renames.clone(),
            listing: None,
            proposal: None,
            token: None,
        }
    }

    pub fn note_of_plan(&self, area: &str, author: Author, reason: Option<String>) -> Note {
        let noted = self.list.changes.iter().map(|change| NotedChange {
            id: change.id.clone(),
            kind: change.kind,
            summary: change.in_words(),
            path: change.path.clone(),
        });
        let listing = (!self.draft.renames.is_empty()).then(|| text_listing(&self.base));
        Note { changes: noted.collect(), listing, ..self.note(area, author, reason) }
    }

    /// The base must be a recording snapshot, so that the plan names all that was read.
    pub fn plan(&self, note: &Note, principal: String) -> Result<Plan, Failure> {
        if let Some(objection) = self.judgement.objection() {
            return Err(Failure::new(
                "TRANSACTION_VALIDATION_BLOCKED",
                format!("Nothing was written. {objection}"),
            ));
        }
        let bytes = |side: &Option<Arc<Content>>| side.as_ref().map(|content| content.bytes().clone());
        let change = |Difference { path, before, after }: &Difference| FileChange {
            path: path.clone(),
            before: bytes(before),
            after: bytes(after),
        };
        Ok(Plan {
            changes: self.judgement.differences.iter().map(change).collect(),
            reads: self.base.reads().into_iter().map(|(path, content)| (path, content.sha256())).collect(),
            evidence: self.evidence(note, &principal)?,
            principal,
            note: serde_json::to_value(note)?,
            lifetime: None,
        })
    }

    fn evidence(&self, note: &Note, principal: &str) -> Result<Vec<NewArtifact>, Failure> {
        let Judgement { differences, findings } = &*self.judgement;
        let hash = |side: &Option<Arc<Content>>| side.as_ref().map(|content| content.sha256_hex());
        let file = |Difference { path, before, after }: &Difference| json!({ "relativePath": path, "beforeSha256": hash(before), "afterSha256": hash(after) });
        let validation = json!({
            "version": 1,
            "passed": true,
            "checks": [{ "id": "no_added_errors", "passed": true, "message": "The change adds no error." }],
            "addedFindings": findings.added,
            "fixedFindings": findings.fixed,
            "changes": self.list.changes.iter().map(|change| change.in_words()).collect::<Vec<_>>(),
            "notes": self.draft.notes,
            "files": differences.iter().map(file).collect::<Vec<_>>(),
        });
        let patch = |difference: &Difference| {
            text::unified(
                &difference.path,
                changes::bytes(&difference.before),
                changes::bytes(&difference.after),
            )
        };
        let diff =
            differences.iter().filter(|difference| !changes::is_binary(difference)).flat_map(patch).collect();
        let artifact = |name: &str, mime_type: &str, description: &str, bytes: Vec<u8>| NewArtifact {
            name: name.into(),
            mime_type: mime_type.into(),
            description: format!("{description} ({})", note.summary),
            provenance: json!({
                "area": note.area, "author": note.author.name, "principal": principal,
                "changeHash": changes::hash_of(differences),
            }),
            bytes,
        };
        Ok(vec![
            artifact(
                "validation.json",
                "application/json",
                "The checks, findings and hashes of a change",
                serde_json::to_vec_pretty(&validation)?,
            ),
            artifact("changes.diff", "text/x-diff", "The exact diff of a change", diff),
        ])
    }
}

impl Workbench {
    pub(crate) fn prepare(
        &self,
        session: &Session,
        base: Snapshot,
        batches: &[Batch],
    ) -> Result<Prepared, Failure> {
        let mut draft = Draft::empty(&base);
        for batch in batches {
            draft = self.extend(session, &draft, batch).map_err(|stop| match batch.operations.len() {
                1 => stop.failure,
                _ => Failure::new(
                    stop.failure.code,
                    format!(
                        "{}[{}]: {}",
                        self.area(&batch.area).map_or("edits", |area| area.operations_name()),
                        stop.operation,
                        stop.failure.message
                    ),
                ),
            })?;
        }
        let judgement = self.judge(&base, &draft.snapshot, &draft.renames)?;
        let list = self.change_list(&base, &draft.snapshot, &draft.renames)?;
        Ok(Prepared { base, draft, judgement, list })
    }

    /// Runs `write`, a call of the journal, with a hook that checks the files once they are in place.
    pub(crate) fn write_checked(
        &self,
        target: Target,
        paths: &[&str],
        note: &Note,
        write: impl FnOnce(&Hooks) -> sandtable_journal::Result<Manifest>,
    ) -> Result<Manifest, Failure> {
        let Target { session, files, cancelled, lock: _ } = target;
        session.check_writable()?;
        let before = self.findings_for(&files.snapshot(), paths);
        let verify = || {
            let written =
                files.refresh(Scope::Paths(paths.iter().map(|path| files.root().join(path)).collect()));
            let findings =
                FindingsDelta::between(&before, &self.findings_for(&written, paths), &note.renames);
            Judgement { differences: Vec::new(), findings }.objection().map_or(Ok(()), Err)
        };
        let result = write(&Hooks { cancelled: &|| cancelled() || self.is_closing(), verify: &verify });
        session.note_write(paths.iter().copied());
        let manifest = result?;
        let text = note
            .reason
            .as_ref()
            .map_or_else(|| note.summary.clone(), |reason| format!("{}: {reason}", note.summary));
        let activity =
            NewActivity::new(ActivityKind::Written, &note.author, crate::words::shorten(&text, 300));
        session.record(NewActivity {
            entry: Some(manifest.id.clone()),
            proposal: note.proposal.clone(),
            ..activity
        });
        Ok(manifest)
    }

    pub(crate) fn commit(
        &self,
        target: Target,
        prepared: &Prepared,
        note: &Note,
        principal: String,
    ) -> Result<Manifest, Failure> {
        let plan = prepared.plan(note, principal)?;
        self.write_checked(target, &prepared.judgement.paths(), note, |hooks| {
            target.session.journal.commit(plan, hooks)
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Target<'a> {
    pub session: &'a Session,
    /// The mod on the layers that the change is checked against.
    pub files: &'a Workspace,
    pub cancelled: &'a dyn Fn() -> bool,
    #[expect(dead_code, reason = "a proof that the lock is held")]
    pub lock: &'a ReviewLock,
}

impl Session {
    /// A write can find that a file changed without the watcher having told. Then everything is read
    /// again, and `attempt` gets one more try.
    pub(crate) fn with_fresh_files<T>(
        &self,
        mut attempt: impl FnMut() -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        match attempt() {
            Err(failure) if matches!(failure.code, "TRANSACTION_STALE" | "TRANSACTION_SOURCE_STALE") => {
                self.refresh(Scope::Bytes);
                attempt()
            }
            result => result,
        }
    }

    /// Runs `turn`, an undo or a redo of the journal, and tells everyone.
    pub(crate) fn turn_entry(
        &self,
        _lock: &ReviewLock,
        entry: &str,
        author: &Author,
        turn: impl FnOnce() -> sandtable_journal::Result<Manifest>,
    ) -> Result<Manifest, Failure> {
        self.check_writable()?;
        let files = self.journal.manifest(entry)?.files;
        let result = turn();
        self.note_write(files.iter().map(|file| file.path.as_str()));
        let manifest = result?;
        let verb = if manifest.state == State::RolledBack { "Undid" } else { "Redid" };
        let activity = NewActivity::new(
            ActivityKind::Written,
            author,
            format!("{verb}: {}", Note::of(&manifest)?.summary),
        );
        self.record(NewActivity { entry: Some(entry.into()), ..activity });
        Ok(manifest)
    }
}
