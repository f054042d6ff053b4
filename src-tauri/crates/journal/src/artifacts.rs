use serde::{Deserialize, Serialize};

use crate::Result;

/// The longest range that one read returns.
pub const MAX_READ_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, Default)]
pub struct NewArtifact {
    pub name: String,
    pub mime_type: String,
    pub description: String,
    pub provenance: serde_json::Value,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Artifact {
    /// Of the bytes, in hex.
    pub sha256: String,
    /// Of the name, type, description and provenance, in hex.
    pub provenance_hash: String,
    pub name: String,
    pub mime_type: String,
    pub size: u64,
    pub description: String,
    pub provenance: serde_json::Value,
    /// When it was last stored, in milliseconds since 1970.
    pub created_at: u64,
}

pub struct Artifacts {}

#[allow(unused_variables)]
impl Artifacts {
    pub fn put(&self, new: NewArtifact) -> Result<Artifact> {
        unimplemented!()
    }
    /// Newest first.
    pub fn list(&self) -> Result<Vec<Artifact>> {
        unimplemented!()
    }
    pub fn describe(&self, sha256: &str, provenance_hash: &str) -> Result<Artifact> {
        unimplemented!()
    }
    /// Up to `length` bytes; fewer at the end.
    pub fn read(&self, sha256: &str, provenance_hash: &str, offset: u64, length: u64) -> Result<Vec<u8>> {
        unimplemented!()
    }
}
