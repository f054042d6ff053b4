//! Keeps the loose artifacts within their quota. A tally says when to look at the folder, and a look
//! frees a tenth, so that few writes pay for one.

use std::{collections::HashMap, path::Path};

use serde::{Deserialize, Serialize};

use crate::{Error, Hooks, Limits, Result, disk, lock::Lock, seal::to_json};

const VERSION: u32 = 1;

/// Never less than the folder holds. One that cannot be read is counted afresh.
#[derive(Serialize, Deserialize)]
struct Tally {
    version: u32,
    entries: usize,
    bytes: u64,
}

/// Makes room for one artifact of `size` bytes in these two files, to be written under the returned lock.
pub fn reserve(folder: &Path, limits: &Limits, size: u64, files: [&str; 2]) -> Result<Lock> {
    let room = limits.artifact_max_entries.checked_sub(1).zip(limits.artifact_max_bytes.checked_sub(size));
    let (entries, bytes) = room.ok_or_else(|| {
        let remedy = "Ask for less, or raise artifactMaxBytes or artifactMaxEntries";
        let message = format!("The artifact needs {size} bytes, more than the whole store. {remedy}.");
        Error::new("ARTIFACT_STORAGE_LIMIT", message)
    })?;
    disk::create_private_folder(folder)?;
    let lock = Lock::acquire(&folder.with_extension("lock"), &Hooks::default())?;
    let path = folder.with_extension("tally");
    let mut tally = match disk::read(&path)?.and_then(|json| serde_json::from_slice::<Tally>(&json).ok()) {
        Some(tally) if tally.version == VERSION && tally.entries <= entries && tally.bytes <= bytes => tally,
        _ => evict(folder, files, entries - entries / 10, bytes - bytes / 10)?,
    };
    tally.entries += 1;
    tally.bytes += size;
    disk::write_new(&path, &to_json(&tally)?)?;
    Ok(lock)
}

/// Keeps the newest that fit these limits, besides `spared`. Also removes what a crash left.
fn evict(folder: &Path, spared: [&str; 2], max_entries: usize, max_bytes: u64) -> Result<Tally> {
    let (mut descriptions, mut unclaimed) = (Vec::new(), HashMap::new());
    for name in disk::names(folder)?.into_iter().filter(|name| !spared.contains(&name.as_str())) {
        match disk::metadata(&folder.join(&name))?.filter(|metadata| metadata.is_file()) {
            Some(file) if name.ends_with(".json") => {
                descriptions.push((file.modified().ok(), name, file.len()))
            }
            Some(file) => drop(unclaimed.insert(name, file.len())),
            None => {}
        }
    }
    descriptions.sort();
    let mut kept = Tally { version: VERSION, entries: 0, bytes: 0 };
    for (_, name, size) in descriptions.iter().rev().take(max_entries) {
        let hash = name.split('-').next().unwrap_or_default();
        let bytes = kept.bytes + size + unclaimed.get(hash).unwrap_or(&0);
        if bytes > max_bytes {
            break;
        }
        unclaimed.remove(hash);
        (kept.entries, kept.bytes) = (kept.entries + 1, bytes);
    }
    let evicted = descriptions[..descriptions.len() - kept.entries].iter().map(|(_, name, _)| name);
    evicted.chain(unclaimed.keys()).try_for_each(|name| disk::remove_file(&folder.join(name)))?;
    Ok(kept)
}
