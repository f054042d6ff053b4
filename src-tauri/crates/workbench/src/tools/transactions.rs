//! Plans that the agent applies and rolls back itself.

use std::collections::HashMap;

use sandtable_journal::{Claim, FileRecord, Manifest, State};
use sandtable_workspace::{Scope, is_text};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::listing::{Effect, Handler};
use super::resources::artifact_link;
use super::{Arguments, Call, Page, Reply, Tool, parse};
use crate::session::Session;
use crate::wire::Policy;
use crate::write::{Note, text_listing};
use crate::{Agent, Failure, words};

const MAX_PAGE: usize = 20;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Which {
    transaction_id: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct WhichPage {
    transaction_id: String,
    #[schemars(range(min = 1, max = 20))]
    limit: Option<usize>,
    cursor: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct WhichPlan {
    transaction_id: String,
    /// The planHash that came with the plan.
    expected_plan_hash: String,
}

pub(super) fn tools() -> Vec<(Tool, Handler)> {
    let tools: [(Tool, Handler); 4] = [
        (Tool::read::<Which>("hoi4_transaction_status", "Transaction status", "The state and expiry of a planned or applied change."), status),
        (
            Tool::read::<WhichPage>("hoi4_transaction_diff", "Transaction diff", "A plan's files, hashes and changes, with a link to its exact diff."),
            diff,
        ),
        (
            Tool::read::<WhichPlan>("hoi4_transaction_apply", "Apply a transaction", "Writes a plan, all or nothing. Refused if it has expired, or if a file that it read has changed.")
                .with(Effect::Apply),
            apply,
        ),
        (
            Tool::read::<WhichPlan>("hoi4_transaction_rollback", "Roll back a transaction", "Restores the exact bytes. Refused if one of its files has changed since.")
                .with(Effect::Apply),
            rollback,
        ),
    ];
    tools.into_iter().map(|(tool, run)| (tool.only_under(Policy::Transactions), run)).collect()
}

fn status(call: &Call, arguments: Arguments) -> Result<Reply, Failure> {
    let manifest = own_manifest(call.session, call.agent, &parse::<Which>(arguments)?.transaction_id)?;
    let data = json!({ "manifest": describe(&manifest)? });
    let has_expired = manifest.expires_at.is_some_and(|at| at as i64 <= sandtable_review::now());
    let summary = match manifest.state {
        State::Planned if has_expired => format!("{} has expired. Plan the change again.", manifest.id),
        state => format!("{} is {state}.", manifest.id),
    };
    Ok(call.with_transaction(Reply::new("TRANSACTION_STATUS", summary, data), &manifest))
}

fn diff(call: &Call, arguments: Arguments) -> Result<Reply, Failure> {
    let WhichPage { transaction_id, limit, cursor } = parse(arguments)?;
    let limit = limit.unwrap_or(MAX_PAGE);
    if !(1..=MAX_PAGE).contains(&limit) {
        return Err(Failure::invalid(format!("limit must be from 1 to {MAX_PAGE}.")));
    }
    let manifest = own_manifest(call.session, call.agent, &transaction_id)?;
    let note = Note::of(&manifest)?;
    let patch = manifest
        .evidence
        .iter()
        .find(|artifact| artifact.name.ends_with(".diff"))
        .map(|artifact| artifact_link(call.session, artifact));
    let mut ids_by_path: HashMap<&String, Vec<&String>> = HashMap::new();
    note.changes.iter().for_each(|change| ids_by_path.entry(&change.path).or_default().push(&change.id));
    // Files and operations page side by side, so that one cursor serves both.
    let row = |index: usize| {
        let file = manifest.files.get(index).map(|file| {
            let ids = ids_by_path.get(&file.path).map_or(&[][..], Vec::as_slice);
            let mut described = describe_file(file);
            described["operationIdCount"] = json!(ids.len());
            described["operationIds"] = json!(ids[..ids.len().min(MAX_PAGE)]);
            described["diffArtifact"] = json!(patch);
            described
        });
        let operation = note
            .changes
            .get(index)
            .map(|change| json!({ "id": change.id, "kind": change.kind, "summary": change.summary }));
        json!([file, operation])
    };
    let page = Page::of(
        (0..manifest.files.len().max(note.changes.len())).map(row),
        cursor.as_deref(),
        limit,
        Page::ROOM,
    )?;
    let column = |index: usize| -> Vec<Value> {
        page.items.iter().map(|row| row[index].clone()).filter(|cell| !cell.is_null()).collect()
    };
    let (files, operations) = (column(0), column(1));
    let mut data = json!({
        "fileCount": manifest.files.len(),
        "operationCount": note.change_count,
        "returnedFiles": files.len(),
        "returnedOperations": operations.len(),
        "returnedArtifacts": manifest.evidence.len(),
        "expiresAt": manifest.expires_at.map(timestamp),
        "operations": operations,
    });
    Page { items: files, next_cursor: page.next_cursor }.put(&mut data, "files");
    let summary = format!("{}, in {}.", note.summary, words::count(manifest.files.len(), "file"));
    Ok(call.with_transaction(Reply::new("TRANSACTION_DIFF", summary, data), &manifest))
}

fn apply(call: &Call, arguments: Arguments) -> Result<Reply, Failure> {
    call.require_transactions()?;
    let WhichPlan { transaction_id: id, expected_plan_hash } = parse(arguments)?;
    let lock = call.session.lock()?;
    call.session.catch_up()?;
    let planned = own_manifest(call.session, call.agent, &id)?;
    let paths: Vec<&str> = planned.files.iter().map(|file| file.path.as_str()).collect();
    let claim = Claim { principal: &call.agent.principal(), plan_hash: &expected_plan_hash };
    let note = Note::of(&planned)?;
    if let Some(listing) = note.listing.as_ref().filter(|_| planned.state == State::Planned)
        && *listing != text_listing(&call.session.files.refresh(Scope::Metadata))
    {
        let message = "Files were added to the mod or removed since this rename was planned. Plan it again.";
        return Err(Failure::new("TRANSACTION_SOURCE_STALE", message));
    }
    let manifest = call.workbench.write_checked(call.target(&lock), &paths, &note, |hooks| {
        call.session.journal.apply(&id, claim, hooks)
    })?;
    Ok(call.written("TRANSACTION_APPLIED", "Written", &manifest))
}

fn rollback(call: &Call, arguments: Arguments) -> Result<Reply, Failure> {
    call.require_transactions()?;
    let WhichPlan { transaction_id: id, expected_plan_hash } = parse(arguments)?;
    let claim = Claim { principal: &call.agent.principal(), plan_hash: &expected_plan_hash };
    let session = call.session;
    let manifest = session.turn_entry(&session.lock()?, &id, &call.agent.author(), || {
        session.journal.rollback(&id, Some(claim))
    })?;
    Ok(call.written("TRANSACTION_ROLLED_BACK", "Restored", &manifest))
}

impl Call<'_> {
    pub(super) fn with_transaction(&self, mut reply: Reply, manifest: &Manifest) -> Reply {
        reply.beside.insert("transactionId".into(), json!(manifest.id));
        reply.beside.insert("planHash".into(), json!(manifest.plan_hash));
        reply.beside.insert("rollbackStatus".into(), json!(rollback_status(manifest)));
        reply.links =
            manifest.evidence.iter().map(|artifact| artifact_link(self.session, artifact)).collect();
        reply.data["artifactCount"] = json!(reply.links.len());
        reply
    }

    fn written(&self, code: &str, verb: &str, manifest: &Manifest) -> Reply {
        let data = json!({ "state": manifest.state, "fileCount": manifest.files.len(), "appliedFileCount": applied_files(manifest) });
        let reply =
            Reply::new(code, format!("{verb}: {}.", words::count(manifest.files.len(), "file")), data);
        let changed_files = manifest.files.iter().map(|file| format!("mod:{}", file.path)).collect();
        self.with_transaction(Reply { changed_files, is_in_feed: true, ..reply }, manifest)
    }
}

pub(super) fn own_manifest(session: &Session, agent: &Agent, id: &str) -> Result<Manifest, Failure> {
    let manifest = session.journal.manifest(id)?;
    if manifest.principal != agent.principal() {
        return Err(Failure::new(
            "TRANSACTION_PRINCIPAL_MISMATCH",
            format!("{id} was made by someone else. Make a plan of your own."),
        ));
    }
    Ok(manifest)
}

pub(super) fn describe(manifest: &Manifest) -> Result<Value, Failure> {
    let note = Note::of(manifest)?;
    Ok(json!({
        "version": manifest.version,
        "transactionId": manifest.id,
        "createdAt": timestamp(manifest.created_at),
        "expiresAt": manifest.expires_at.map(timestamp),
        "state": manifest.state,
        "operationKind": note.area,
        "operationCount": note.change_count,
        "readDependencyCount": manifest.read_count,
        "fileCount": manifest.files.len(),
        "diagnosticCount": note.finding_count,
        "artifactCount": manifest.evidence.len(),
        "appliedFileCount": applied_files(manifest),
        "rollbackStatus": rollback_status(manifest),
        "failure": manifest.failure,
    }))
}

pub(super) fn describe_file(file: &FileRecord) -> Value {
    json!({
        "relativePath": file.path,
        "beforeSha256": file.before.map(|blob| hex::encode(blob.sha256)),
        "afterSha256": file.after.map(|blob| hex::encode(blob.sha256)),
        "beforeSize": file.before.map(|blob| blob.size),
        "afterSize": file.after.map(|blob| blob.size),
        "mediaType": if is_text(&file.path) { "text/plain" } else { "application/octet-stream" },
    })
}

pub(super) fn timestamp(milliseconds: u64) -> String {
    let time = chrono::DateTime::from_timestamp_millis(milliseconds as i64).unwrap_or_default();
    time.to_rfc3339_opts(chrono::SecondsFormat::Millis, true)
}

fn applied_files(manifest: &Manifest) -> usize {
    if manifest.state == State::Applied { manifest.files.len() } else { 0 }
}

fn rollback_status(manifest: &Manifest) -> &'static str {
    match manifest.state {
        _ if !manifest.conflicts.is_empty() => "failed",
        State::Planned | State::Applying => "not-required",
        State::Applied | State::RollingBack => "available",
        State::RolledBack | State::Failed => "applied",
    }
}
