//! All-or-nothing writes to a folder, with recovery, undo and redo. Knows only paths and bytes.
//!
//! A journal is a manifest and a pack of bytes, written once and never changed. Its state lives in
//! the root's ledger, beside the key. A write marks itself in the ledger, replaces its files and
//! clears the mark; whoever next holds the lock and finds a mark takes that write back.

mod admit;
mod artifact_quota;
mod artifacts;
mod disk;
mod error;
mod hash;
mod ledger;
mod lock;
mod manifest;
mod pack;
mod paths;
mod plan;
mod quota;
mod record;
mod restore;
mod root;
mod seal;
mod settle;
mod store;
#[cfg(test)]
mod tests;
mod write;
mod writer;

use std::{path::Path, sync::Arc};

pub use artifacts::{Artifact, Artifacts, MAX_READ_BYTES, NewArtifact};
pub use error::{Error, Result};
pub use hash::Hash;
pub use manifest::{Blob, FileRecord, Listing, Manifest, State, Trouble};
pub use paths::{check_path, is_staging_name};
pub use plan::{Claim, FileChange, Hooks, Limits, MAX_FILES, Plan};

use crate::{admit::Draft, pack::Pack, store::Store, writer::Writer};

/// The history of one root. Any number of threads and processes may hold one for the same root.
pub struct Journal {
    store: Arc<Store>,
    artifacts: Artifacts,
}

impl Journal {
    /// Takes back any interrupted write first. `storage` is this workspace's private folder, and
    /// `key_folder` is private and shared by workspaces. None of the three may lie inside another.
    pub fn open(root: &Path, storage: &Path, key_folder: &Path, limits: Limits) -> Result<Self> {
        let store = Arc::new(Store::new(root, storage, key_folder, limits)?);
        let journal = Self { artifacts: Artifacts::new(store.clone()), store };
        journal.recover()?;
        Ok(journal)
    }

    /// Takes back a write whose process died. Every write does this by itself.
    pub fn recover(&self) -> Result<()> {
        if !self.has_unfinished_write()? {
            return Ok(());
        }
        match Writer::begin(&self.store, &Hooks::default()) {
            // The holder is alive, and recovered when it took the lock.
            Err(error) if error.code == lock::LOCKED => Ok(()),
            begun => begun.map(drop),
        }
    }

    /// One that is under way, or that was interrupted.
    pub fn has_unfinished_write(&self) -> Result<bool> {
        Ok(self
            .store
            .ledger()?
            .is_some_and(|ledger| ledger.entries.iter().any(|entry| entry.needs_recovery())))
    }

    /// [`check_path`], and also refuses links and junctions that lead out of the root.
    pub fn check_target(&self, relative: &str) -> Result<()> {
        self.store.root.resolve(relative).map(drop)
    }

    /// Saves a plan for a later [`Self::apply`]. The root is not touched.
    pub fn plan(&self, plan: Plan) -> Result<Manifest> {
        let hooks = Hooks::default();
        let draft = Draft::new(plan, &self.store, &hooks)?;
        Writer::begin(&self.store, &hooks)?.plan(draft)
    }

    pub fn apply(&self, id: &str, claim: Claim, hooks: &Hooks) -> Result<Manifest> {
        Writer::begin(&self.store, hooks).and_then(|writer| writer.apply(id, claim, hooks)).map_err(applying)
    }

    /// Plans and applies under one lock.
    pub fn commit(&self, plan: Plan, hooks: &Hooks) -> Result<Manifest> {
        Draft::new(plan, &self.store, hooks)
            .and_then(|draft| Writer::begin(&self.store, hooks)?.commit(draft, hooks))
            .map_err(applying)
    }

    /// Undoes an applied change, unless one of its files has changed since. The person needs no claim.
    pub fn rollback(&self, id: &str, claim: Option<Claim>) -> Result<Manifest> {
        Writer::begin(&self.store, &Hooks::default())
            .and_then(|writer| writer.rollback(id, claim))
            .map_err(|error| error.during("TRANSACTION_ROLLBACK_FAILED"))
    }

    /// Applies an undone change again, unless one of its files has changed since.
    pub fn redo(&self, id: &str) -> Result<Manifest> {
        Writer::begin(&self.store, &Hooks::default()).and_then(|writer| writer.redo(id)).map_err(applying)
    }

    /// The person's answer about files that a restore found edited: put the journal's version back,
    /// or keep the edit. Both versions stay saved.
    pub fn settle(&self, id: &str, restore: bool) -> Result<()> {
        Writer::begin(&self.store, &Hooks::default())?.settle(id, restore)
    }

    pub fn manifest(&self, id: &str) -> Result<Manifest> {
        let (entry, record) = self.store.find(self.store.ledger()?.as_ref(), id)?;
        Ok(record.manifest(&entry))
    }

    /// One side of one of the journal's files.
    pub fn bytes(&self, id: &str, hash: &Hash) -> Result<Vec<u8>> {
        let record = self.store.record(id)?;
        Pack::open(&self.store.folder(id), &record.spans)?.read(hash)
    }

    pub fn list(&self) -> Result<Listing> {
        self.store.list()
    }

    pub fn artifacts(&self) -> &Artifacts {
        &self.artifacts
    }
}

fn applying(error: Error) -> Error {
    error.during("TRANSACTION_APPLY_FAILED")
}
