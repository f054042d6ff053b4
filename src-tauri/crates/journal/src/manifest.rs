//! What the journal tells its callers. Times are milliseconds since 1970.

use std::{fmt, path::PathBuf, time::SystemTime};

use serde::{Deserialize, Serialize};

use crate::{Artifact, Hash};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub version: u32,
    /// `txn_<uuid>`.
    pub id: String,
    pub state: State,
    pub principal: String,
    /// Hex. Covers the root, principal, files, reads, note and evidence.
    pub plan_hash: String,
    pub created_at: u64,
    pub updated_at: u64,
    /// When a plan that still waits can no longer be applied.
    pub expires_at: Option<u64>,
    /// Sorted by path, which is the order of replacement.
    pub files: Vec<FileRecord>,
    pub read_count: usize,
    pub note: serde_json::Value,
    pub evidence: Vec<Artifact>,
    /// Why the latest apply, undo or redo was taken back, if it was.
    pub failure: Option<String>,
    /// Files that a restore found edited and left alone, until [`crate::Journal::settle`].
    pub conflicts: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Planned,
    Applying,
    Applied,
    RollingBack,
    RolledBack,
    /// The first apply was taken back. A failed undo stays `Applied`, and a failed redo `RolledBack`.
    Failed,
}

impl State {
    /// Whether the root may be half written.
    pub(crate) fn is_under_way(self) -> bool {
        matches!(self, Self::Applying | Self::RollingBack)
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileRecord {
    pub path: String,
    pub before: Option<Blob>,
    pub after: Option<Blob>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Before,
    After,
}

impl Side {
    pub fn other(self) -> Self {
        if self == Self::Before { Self::After } else { Self::Before }
    }
}

impl FileRecord {
    pub(crate) fn hash(&self, side: Side) -> Option<Hash> {
        if side == Side::Before { self.before } else { self.after }.map(|blob| blob.sha256)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blob {
    #[serde(with = "crate::hash::as_hex")]
    pub sha256: Hash,
    pub size: u64,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Listing {
    /// Newest first.
    pub manifests: Vec<Manifest>,
    pub troubles: Vec<Trouble>,
}

/// A journal that cannot be trusted, or one that waits for the person.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Trouble {
    pub id: String,
    pub message: String,
    /// The folder that holds the saved bytes.
    pub saved_at: PathBuf,
    /// Whether [`crate::Journal::settle`] answers it.
    pub asks: bool,
}

pub(crate) fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
}
