//! The part of a journal that never changes: its `manifest` file.

use std::{collections::BTreeMap, path::PathBuf};

use serde::{Deserialize, Serialize};

use crate::{
    Artifact, Claim, Error, FileRecord, Hash, Manifest, Result, State, hash::as_hex, ledger::Entry,
    pack::Spans, seal::Sealed,
};

pub const MANIFEST_FILE: &str = "manifest";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record {
    pub id: String,
    pub root: String,
    pub principal: String,
    pub plan_hash: String,
    pub created_at: u64,
    pub expires_at: Option<u64>,
    pub files: Vec<FileRecord>,
    /// The Unix permissions of the files that the change deletes.
    pub modes: BTreeMap<String, u32>,
    /// Kept only for a plan that waits.
    pub reads: Vec<Read>,
    pub read_count: usize,
    pub note: serde_json::Value,
    pub evidence: Vec<Artifact>,
    pub spans: Spans,
}

#[derive(Serialize, Deserialize)]
pub struct Read(pub PathBuf, #[serde(with = "as_hex")] pub Hash);

impl Sealed for Record {
    const KIND: &str = "manifest";
    const VERSION: u32 = 1;
}

impl Record {
    pub fn manifest(&self, entry: &Entry) -> Manifest {
        Manifest {
            version: Self::VERSION,
            id: self.id.clone(),
            state: entry.state,
            principal: self.principal.clone(),
            plan_hash: self.plan_hash.clone(),
            created_at: self.created_at,
            updated_at: entry.updated_at,
            expires_at: self.expires_at.filter(|_| entry.state == State::Planned),
            files: self.files.clone(),
            read_count: self.read_count,
            note: self.note.clone(),
            evidence: self.evidence.clone(),
            failure: entry.failure.clone(),
            conflicts: entry.conflicts.clone(),
        }
    }

    pub fn has_expired(&self, now: u64) -> bool {
        self.expires_at.is_some_and(|expires_at| expires_at <= now)
    }

    pub fn check_claim(&self, claim: Claim) -> Result<()> {
        let id = &self.id;
        if claim.principal != self.principal {
            let message = format!("{id} was planned by another caller. Plan the change yourself.");
            Err(Error::new("TRANSACTION_PRINCIPAL_MISMATCH", message))
        } else if claim.plan_hash != self.plan_hash {
            let message = format!("{id} has another plan hash. Pass the one that planning returned.");
            Err(Error::new("TRANSACTION_PLAN_HASH_MISMATCH", message))
        } else {
            Ok(())
        }
    }
}
