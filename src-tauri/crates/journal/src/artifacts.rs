//! Content-addressed artifacts. A journal's evidence stays in its pack; the rest lie loose, as
//! `<sha256>` for the bytes and `<sha256>-<provenance hash>.json` for each description of them.

use std::{
    cmp::Reverse,
    collections::HashSet,
    fs::File,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use serde::{Deserialize, Serialize};

use crate::{
    Error, Limits, Result, artifact_quota, disk,
    hash::sha256,
    manifest::now,
    pack::{self, Pack},
    record::Record,
    seal::{check_version, to_json},
    store::Store,
};

const VERSION: u32 = 1;
const NEWER_FORMAT: &str = "ARTIFACT_FORMAT_NEWER";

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

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    artifact: Artifact,
}

impl NewArtifact {
    pub(crate) fn describe(&self, limits: &Limits) -> Result<Artifact> {
        let Self { name, mime_type, description, provenance, bytes } = self;
        let (size, limit) = (bytes.len() as u64, limits.artifact_max_single_bytes);
        if size > limit {
            let message = format!(
                "{name} has {size} bytes, and artifactMaxSingleBytes is {limit}. Ask for less, or raise it."
            );
            return Err(Error::new("ARTIFACT_SINGLE_LIMIT", message));
        }
        Ok(Artifact {
            sha256: hex::encode(sha256(bytes)),
            provenance_hash: hex::encode(sha256(to_json(&(name, mime_type, description, provenance))?)),
            name: name.clone(),
            mime_type: mime_type.clone(),
            size,
            description: description.clone(),
            provenance: provenance.clone(),
            created_at: now(),
        })
    }
}

pub struct Artifacts {
    store: Arc<Store>,
    folder: PathBuf,
}

impl Artifacts {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self { folder: store.storage.join("artifacts"), store }
    }

    /// The artifacts that were stored longest ago make room.
    pub fn put(&self, new: NewArtifact) -> Result<Artifact> {
        let json = to_json(&Stored { version: VERSION, artifact: new.describe(&self.store.limits)? })?;
        let Stored { artifact, .. } = serde_json::from_slice(&json).map_err(|_| {
            Error::new(
                "ARTIFACT_INVALID",
                format!("The provenance of {} nests too deeply. Flatten it.", new.name),
            )
        })?;
        self.save(&artifact, &json, &new.bytes).map_err(|error| error.during("ARTIFACT_WRITE_FAILED"))?;
        Ok(artifact)
    }

    /// Newest first.
    pub fn list(&self) -> Result<Vec<Artifact>> {
        let mut artifacts: Vec<_> =
            self.records()?.iter().flat_map(|record| record.evidence.clone()).collect();
        for name in disk::names(&self.folder)?.iter().filter(|name| name.ends_with(".json")) {
            match read_description(&self.folder.join(name)) {
                Err(error) if error.code == NEWER_FORMAT => {}
                read => artifacts.extend(read?),
            }
        }
        let address = |artifact: &Artifact| description_name(&artifact.sha256, &artifact.provenance_hash);
        artifacts.sort_by_cached_key(|artifact| (Reverse(artifact.created_at), address(artifact)));
        let mut seen = HashSet::new();
        artifacts.retain(|artifact| seen.insert(address(artifact)));
        Ok(artifacts)
    }

    pub fn describe(&self, sha256: &str, provenance_hash: &str) -> Result<Artifact> {
        Ok(self.find(sha256, provenance_hash)?.0)
    }

    /// Up to `length` bytes; fewer at the end. A read of the whole is checked against its hash.
    pub fn read(&self, hash: &str, provenance_hash: &str, offset: u64, length: u64) -> Result<Vec<u8>> {
        let (Artifact { name, size, .. }, journal) = self.find(hash, provenance_hash)?;
        if offset > size || !(1..=MAX_READ_BYTES).contains(&length) {
            let message = format!(
                "Give an offset of 0 to {size} and a length of 1 to {MAX_READ_BYTES} to read {name}."
            );
            return Err(Error::new("ARTIFACT_RANGE_INVALID", message));
        }
        let length = length.min(size - offset);
        let bytes = if let Some(record) = journal {
            Pack::open(&self.store.folder(&record.id), &record.spans)?.read_range(hash, offset, length)?
        } else {
            let path = self.folder.join(hash);
            let file = disk::if_present("read", &path, || File::open(&path))?.ok_or_else(not_found)?;
            pack::read_range(&path, &file, offset, length)?
        };
        if bytes.len() as u64 != length || length == size && hex::encode(sha256(&bytes)) != hash {
            return Err(Error::new(
                "ARTIFACT_DAMAGED",
                format!("{name} is damaged. Repeat the call that made it."),
            ));
        }
        Ok(bytes)
    }

    fn find(&self, sha256: &str, provenance_hash: &str) -> Result<(Artifact, Option<Arc<Record>>)> {
        let is_hash = |text: &str| {
            text.len() == 64 && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
        };
        if !is_hash(sha256) || !is_hash(provenance_hash) {
            return Err(not_found());
        }
        if let Some(artifact) =
            read_description(&self.folder.join(description_name(sha256, provenance_hash)))?
        {
            return Ok((artifact, None));
        }
        let is_it =
            |artifact: &&Artifact| artifact.sha256 == sha256 && artifact.provenance_hash == provenance_hash;
        let evidence =
            |record: Arc<Record>| Some((record.evidence.iter().find(is_it)?.clone(), Some(record)));
        self.records()?.into_iter().rev().find_map(evidence).ok_or_else(not_found)
    }

    /// The journals that can be trusted.
    fn records(&self) -> Result<Vec<Arc<Record>>> {
        let Some(ledger) = self.store.ledger()? else { return Ok(Vec::new()) };
        let found = ledger.entries.iter().filter_map(|entry| self.store.find(Some(&ledger), &entry.id).ok());
        Ok(found.map(|(_, record)| record).collect())
    }

    fn save(&self, artifact: &Artifact, json: &[u8], bytes: &[u8]) -> Result<()> {
        let name = description_name(&artifact.sha256, &artifact.provenance_hash);
        let size = (json.len() + bytes.len()) as u64;
        let _lock =
            artifact_quota::reserve(&self.folder, &self.store.limits, size, [&artifact.sha256, &name])?;
        let path = self.folder.join(&artifact.sha256);
        if disk::hash(&path)?.map(hex::encode).as_ref() != Some(&artifact.sha256) {
            disk::publish(&path, bytes)?;
        }
        let path = self.folder.join(name);
        disk::publish(&path, json)?;
        // The time that a file system gives is too coarse to order quick writes by.
        disk::attempt("date", &path, || {
            File::options().write(true).open(&path)?.set_modified(SystemTime::now())
        })
    }
}

fn description_name(sha256: &str, provenance_hash: &str) -> String {
    format!("{sha256}-{provenance_hash}.json")
}

/// `None` if it is missing or damaged.
fn read_description(path: &Path) -> Result<Option<Artifact>> {
    let Some(json) = disk::read(path)? else { return Ok(None) };
    match serde_json::from_slice(&json) {
        Ok(Stored { version: VERSION, artifact }) => Ok(Some(artifact)),
        _ => check_version(&json, VERSION, NEWER_FORMAT, path).map(|()| None),
    }
}

fn not_found() -> Error {
    let remedy = "Check the address, or repeat the call that made it";
    Error::new(
        "ARTIFACT_NOT_FOUND",
        format!("There is no such artifact. It may have made room for newer ones. {remedy}."),
    )
}
