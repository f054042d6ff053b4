//! What a caller hands to the journal.

use std::{path::PathBuf, sync::Arc, time::Duration};

use crate::{Error, Hash, NewArtifact, Result};

/// The most files that one change may touch.
pub const MAX_FILES: usize = 10_000;

/// The quotas of one workspace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub max_journals: usize,
    /// For all journals together.
    pub max_journal_bytes: u64,
    pub artifact_max_bytes: u64,
    pub artifact_max_entries: usize,
    pub artifact_max_single_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_journals: 128,
            max_journal_bytes: 512 << 20,
            artifact_max_bytes: 512 << 20,
            artifact_max_entries: 5000,
            artifact_max_single_bytes: 128 << 20,
        }
    }
}

/// One file's exact bytes on both sides of a change. `None` means that the file is absent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    /// Relative to the root, with `/` between its parts.
    pub path: String,
    pub before: Option<Arc<[u8]>>,
    pub after: Option<Arc<[u8]>>,
}

#[derive(Debug, Clone, Default)]
pub struct Plan {
    /// Those with equal sides are left out. If none remains, the answer is `TRANSACTION_NO_CHANGES`.
    pub changes: Vec<FileChange>,
    /// Files of any layer, by absolute path, that must still have these hashes when the plan is applied.
    pub reads: Vec<(PathBuf, Hash)>,
    pub principal: String,
    /// Opaque to the journal, and authenticated with the rest.
    pub note: serde_json::Value,
    /// Stored with the journal or not at all, and kept for as long as it is.
    pub evidence: Vec<NewArtifact>,
    /// How long the plan can wait to be applied.
    pub lifetime: Option<Duration>,
}

/// Who asks, and which plan they believe they are acting on.
#[derive(Debug, Clone, Copy)]
pub struct Claim<'a> {
    pub principal: &'a str,
    pub plan_hash: &'a str,
}

/// Both run on the calling thread. They may read the journal and store artifacts, but not start a write.
#[derive(Clone, Copy)]
pub struct Hooks<'a> {
    /// Asked between files, and while waiting for the lock.
    pub cancelled: &'a dyn Fn() -> bool,
    /// Runs after the files are replaced, under the lock. An error restores them.
    pub verify: &'a dyn Fn() -> Result<(), String>,
}

impl Default for Hooks<'_> {
    fn default() -> Self {
        Self { cancelled: &|| false, verify: &|| Ok(()) }
    }
}

impl Hooks<'_> {
    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if (self.cancelled)() { Err(Error::new("CANCELLED", "The write was cancelled.")) } else { Ok(()) }
    }
}
