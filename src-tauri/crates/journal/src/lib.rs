//! All-or-nothing writes to a folder, with recovery, undo and redo. Knows only paths and bytes.
#![allow(dead_code, unused_variables)]

mod artifacts;
mod error;
mod hash;
mod manifest;
mod paths;
mod plan;

use std::path::Path;

pub use artifacts::{Artifact, Artifacts, MAX_READ_BYTES, NewArtifact};
pub use error::{Error, Result};
pub use hash::Hash;
pub use manifest::{Blob, FileRecord, Listing, Manifest, State, Trouble};
pub use paths::{check_path, is_staging_name};
pub use plan::{Claim, FileChange, Hooks, Limits, MAX_FILES, Plan};

/// The history of one root. Any number of threads and processes may hold one for the same root.
pub struct Journal {
    artifacts: Artifacts,
}

impl Journal {
    /// Takes back any interrupted write first. `storage` is this workspace's private folder, and
    /// `key_folder` is private and shared by workspaces. None of the three may lie inside another.
    pub fn open(root: &Path, storage: &Path, key_folder: &Path, limits: Limits) -> Result<Self> {
        unimplemented!()
    }
    /// Takes back a write whose process died. Every write does this by itself.
    pub fn recover(&self) -> Result<()> {
        unimplemented!()
    }
    /// [`check_path`], and also refuses links and junctions that lead out of the root.
    pub fn check_target(&self, relative: &str) -> Result<()> {
        unimplemented!()
    }
    /// Saves a plan for a later [`Self::apply`]. The root is not touched.
    pub fn plan(&self, plan: Plan) -> Result<Manifest> {
        unimplemented!()
    }
    pub fn apply(&self, id: &str, claim: Claim, hooks: &Hooks) -> Result<Manifest> {
        unimplemented!()
    }
    /// Plans and applies under one lock.
    pub fn commit(&self, plan: Plan, hooks: &Hooks) -> Result<Manifest> {
        unimplemented!()
    }
    /// Undoes an applied change, unless one of its files has changed since. The person needs no claim.
    pub fn rollback(&self, id: &str, claim: Option<Claim>) -> Result<Manifest> {
        unimplemented!()
    }
    /// Applies an undone change again, unless one of its files has changed since.
    pub fn redo(&self, id: &str) -> Result<Manifest> {
        unimplemented!()
    }
    /// The person's answer about files that a restore found edited: put the journal's version back,
    /// or keep the edit. Both versions stay saved.
    pub fn settle(&self, id: &str, restore: bool) -> Result<()> {
        unimplemented!()
    }
    pub fn manifest(&self, id: &str) -> Result<Manifest> {
        unimplemented!()
    }
    /// One side of one of the journal's files.
    pub fn bytes(&self, id: &str, hash: &Hash) -> Result<Vec<u8>> {
        unimplemented!()
    }
    pub fn list(&self) -> Result<Listing> {
        unimplemented!()
    }
    pub fn artifacts(&self) -> &Artifacts {
        &self.artifacts
    }
}
