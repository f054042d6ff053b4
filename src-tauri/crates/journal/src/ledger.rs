//! The protected latest state of every journal of one root. One rename moves it to its next revision.

use serde::{Deserialize, Serialize};

use crate::{Hash, State, hash::as_hex, manifest::Side, seal::Sealed};

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ledger {
    pub revision: u64,
    /// The next journal's id. A folder of this name is an admission that is unfinished, not a forgery.
    pub next_id: String,
    /// Oldest first.
    pub entries: Vec<Entry>,
    /// Journals whose folders may not have been removed yet.
    pub evicted: Vec<String>,
}

impl Sealed for Ledger {
    const KIND: &str = "ledger";
    const VERSION: u32 = 1;
}

impl Ledger {
    pub fn new() -> Self {
        Self { revision: 0, next_id: new_id(), entries: Vec::new(), evicted: Vec::new() }
    }

    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.id == id)
    }

    pub fn is_leftover(&self, id: &str) -> bool {
        id == self.next_id || self.evicted.iter().any(|evicted| evicted == id)
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub id: String,
    /// Of the manifest file. No other manifest is accepted under this id, however well it is signed.
    #[serde(with = "as_hex")]
    pub digest: Hash,
    pub size: u64,
    pub state: State,
    pub updated_at: u64,
    /// The folders that the last finished write made, which its opposite removes if they are empty.
    pub made_folders: Vec<String>,
    pub attempt: Option<Attempt>,
    pub failure: Option<String>,
    pub conflicts: Vec<String>,
    /// The new folders of the attempt that left these conflicts, which may have kept them from going.
    pub conflict_folders: Vec<String>,
    /// Whether the journal's folder holds edits that may exist nowhere else.
    pub holds_edits: bool,
}

/// Marks a journal that may have staged or replaced files.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attempt {
    /// The state once it is taken back.
    pub fallback: State,
    /// Parents first.
    pub new_folders: Vec<String>,
    /// Why it could not be taken back yet.
    pub stuck: Option<String>,
}

impl Entry {
    pub fn needs_recovery(&self) -> bool {
        self.attempt.is_some()
    }

    pub fn clear_conflicts(&mut self) {
        self.conflicts.clear();
        self.conflict_folders.clear();
    }

    /// The side that the files have, or are restored to.
    pub fn resting_side(&self) -> Side {
        let state = self.attempt.as_ref().map_or(self.state, |attempt| attempt.fallback);
        if state == State::Applied { Side::After } else { Side::Before }
    }
}

pub fn new_id() -> String {
    format!("txn_{}", uuid::Uuid::new_v4())
}

/// An id becomes a folder's name, so nothing else may pass for one.
pub fn is_id(id: &str) -> bool {
    id.strip_prefix("txn_").is_some_and(|uuid| uuid.len() == 36 && uuid::Uuid::try_parse(uuid).is_ok())
}
