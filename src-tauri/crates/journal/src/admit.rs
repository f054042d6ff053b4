//! Turns a plan into a durable journal, whole or not at all.

use std::{collections::BTreeMap, mem, sync::Arc};

use crate::{
    Blob, Error, FileChange, FileRecord, Hooks, MAX_FILES, Manifest, Plan, Result, State, check_path, disk,
    hash::sha256,
    ledger::{Attempt, Entry, new_id},
    manifest::{Side, now},
    pack::{self, Item},
    record::{MANIFEST_FILE, Read, Record},
    root::Target,
    seal::to_json,
    store::Store,
    writer::Writer,
};

/// A plan that has passed the checks that need no lock. Its record has no id or spans yet.
pub struct Draft {
    pub record: Record,
    changes: Vec<FileChange>,
    evidence: Vec<Vec<u8>>,
}

impl Draft {
    pub fn new(plan: Plan, store: &Store, hooks: &Hooks) -> Result<Self> {
        let Plan { mut changes, mut reads, principal, note, evidence, lifetime } = plan;
        changes.retain(|change| change.before != change.after);
        if changes.is_empty() {
            return Err(Error::new("TRANSACTION_NO_CHANGES", "The files already have these bytes."));
        }
        if changes.len() > MAX_FILES {
            let message = format!(
                "The change touches {} files, and the limit is {MAX_FILES}. Split it.",
                changes.len()
            );
            return Err(Error::new("TRANSACTION_STRUCTURE_LIMIT", message));
        }
        changes.sort_by(|one, other| one.path.cmp(&other.path));
        let blob = |bytes: &Option<Arc<[u8]>>| {
            bytes.as_ref().map(|bytes| Blob { sha256: sha256(bytes), size: bytes.len() as u64 })
        };
        let file = |change: &FileChange| {
            hooks.check_cancelled()?;
            check_path(&change.path)?;
            Ok(FileRecord {
                path: change.path.clone(),
                before: blob(&change.before),
                after: blob(&change.after),
            })
        };
        let files = changes.iter().map(file).collect::<Result<Vec<_>>>()?;

        reads.sort();
        reads.dedup();
        let reads: Vec<_> = reads.into_iter().map(|(path, hash)| Read(path, hash)).collect();
        let artifacts = evidence.iter().map(|new| new.describe(&store.limits)).collect::<Result<Vec<_>>>()?;
        let addresses: Vec<_> = artifacts.iter().map(|it| (&it.sha256, &it.provenance_hash)).collect();
        let root = store.root.name();
        let plan_hash = hex::encode(sha256(to_json(&(&root, &principal, &files, &reads, &note, addresses))?));
        let created_at = now();
        let lifetime = lifetime.map(|lifetime| u64::try_from(lifetime.as_millis()).unwrap_or(u64::MAX));
        let record = Record {
            id: String::new(),
            root,
            principal,
            plan_hash,
            created_at,
            expires_at: lifetime.map(|lifetime| created_at.saturating_add(lifetime)),
            files,
            modes: BTreeMap::new(),
            read_count: reads.len(),
            reads,
            note,
            evidence: artifacts,
            spans: BTreeMap::new(),
        };
        Ok(Self { record, changes, evidence: evidence.into_iter().map(|new| new.bytes).collect() })
    }

    fn items(&self) -> Vec<Item<'_>> {
        let mut items = Vec::new();
        for (change, file) in self.changes.iter().zip(&self.record.files) {
            for (folder, side, bytes) in
                [("before", Side::Before, &change.before), ("after", Side::After, &change.after)]
            {
                if let (Some(hash), Some(bytes)) = (file.hash(side), bytes) {
                    items.push(Item { name: format!("{folder}/{}", file.path), hash, bytes });
                }
            }
        }
        let evidence = self.evidence.iter().enumerate();
        items.extend(evidence.map(|(index, bytes)| Item {
            name: format!("evidence/{index}"),
            hash: sha256(bytes),
            bytes,
        }));
        items
    }
}

impl Writer<'_> {
    pub fn plan(mut self, draft: Draft) -> Result<Manifest> {
        let hooks = Hooks::default();
        let targets = self.store.root.resolve_all(&draft.record.files, &hooks)?;
        let (entry, record) = self.admit(draft, &targets, None, &hooks)?;
        Ok(record.manifest(&entry))
    }

    /// With an attempt, the journal is born `applying`, which saves a revision of the ledger.
    pub fn admit(
        &mut self,
        mut draft: Draft,
        targets: &[Target],
        attempt: Option<Attempt>,
        hooks: &Hooks,
    ) -> Result<(Entry, Record)> {
        for (file, target) in draft.record.files.iter().zip(targets).filter(|(file, _)| file.after.is_none())
        {
            draft.record.modes.extend(target.mode()?.map(|mode| (file.path.clone(), mode)));
        }
        draft.record.id = self.ledger.next_id.clone();
        let admitted = self.save_journal(draft, attempt, hooks);
        self.remove_leftovers();
        admitted
    }

    fn save_journal(
        &mut self,
        mut draft: Draft,
        attempt: Option<Attempt>,
        hooks: &Hooks,
    ) -> Result<(Entry, Record)> {
        let (items, is_plan) = (draft.items(), attempt.is_none());
        self.make_room(items.iter().map(|item| item.bytes.len() as u64).sum(), is_plan)?;
        let folder = self.store.folder(&draft.record.id);
        disk::remove_tree(&folder)?;
        disk::create_private_folder(&folder)?;
        let (spans, pack_size) = pack::write(&folder, &items, hooks)?;
        draft.record.spans = spans;

        let path = folder.join(MANIFEST_FILE);
        let sealed = self.key.seal(&draft.record)?;
        // What cannot be read back could not be recovered.
        let record: Record = self.key.unseal(&sealed, &path)?.ok_or_else(|| {
            Error::new(
                "TRANSACTION_STRUCTURE_LIMIT",
                "The change's note or evidence nests too deeply. Flatten it.",
            )
        })?;
        let size = pack_size + sealed.len() as u64;
        let victims = self.make_room(size, is_plan)?;
        disk::flush(&path, &disk::write_new(&path, &sealed)?)?;
        disk::flush_folder(&folder)?;
        hooks.check_cancelled()?;

        let mut ledger = self.ledger.clone();
        let entry = Entry {
            id: mem::replace(&mut ledger.next_id, new_id()),
            digest: sha256(&sealed),
            size,
            state: if attempt.is_some() { State::Applying } else { State::Planned },
            updated_at: record.created_at,
            made_folders: Vec::new(),
            attempt,
            failure: None,
            conflicts: Vec::new(),
            conflict_folders: Vec::new(),
            holds_edits: false,
        };
        ledger.entries.retain(|entry| !victims.contains(&entry.id));
        ledger.entries.push(entry.clone());
        ledger.evicted.retain(|id| self.store.folder(id).try_exists().unwrap_or(true));
        ledger.evicted.extend(victims);
        self.save(ledger)?;
        Ok((entry, record))
    }

    fn remove_leftovers(&self) {
        for id in self.ledger.evicted.iter().chain([&self.ledger.next_id]) {
            self.store.forget(id);
            disk::tidy(disk::remove_tree(&self.store.folder(id)));
        }
    }
}
