//! Where a root's journals are kept, and reading them. Reading takes no lock and changes nothing.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

use crate::{
    Error, Hash, Limits, Listing, Result, Trouble, disk,
    error::shown,
    hash::sha256,
    ledger::{Entry, Ledger, is_id},
    pack::PACK_FILE,
    record::{MANIFEST_FILE, Record},
    root::Root,
    seal::Key,
};

pub const NOT_FOUND: &str = "TRANSACTION_NOT_FOUND";

pub struct Store {
    pub root: Root,
    pub storage: PathBuf,
    pub key_folder: PathBuf,
    pub limits: Limits,
    records: Mutex<HashMap<String, Known>>,
}

/// A manifest that was found authentic, and how its file looked then.
#[derive(Clone)]
struct Known {
    stamp: (u64, Option<SystemTime>),
    digest: Hash,
    record: Arc<Record>,
}

impl Store {
    pub fn new(root: &Path, storage: &Path, key_folder: &Path, limits: Limits) -> Result<Self> {
        let (root, storage, key_folder) = (Root::new(root)?, foreseen(storage)?, foreseen(key_folder)?);
        for (one, other) in [(root.path(), &storage), (root.path(), &key_folder), (&storage, &key_folder)] {
            if one.starts_with(other) || other.starts_with(one) {
                let (one, other) = (shown(one), shown(other));
                let remedy = "Keep the mod, its storage and the key in separate folders";
                return Err(Error::new(
                    "PATH_STORAGE_OVERLAP",
                    format!("{one} and {other} overlap. {remedy}."),
                ));
            }
        }
        Ok(Self { root, storage, key_folder, limits, records: Mutex::default() })
    }

    pub fn journals(&self) -> PathBuf {
        self.storage.join("journals")
    }

    pub fn folder(&self, id: &str) -> PathBuf {
        self.journals().join(id)
    }

    pub fn lock_path(&self) -> PathBuf {
        self.key_folder.join(format!("{}.lock", hex::encode(&sha256(self.root.name())[..16])))
    }

    /// The name depends on the key, so a lost key that comes back finds its ledgers untouched.
    pub fn ledger_path(&self, key: &Key) -> PathBuf {
        let name = key.sign("ledger name", self.root.name().as_bytes());
        self.key_folder.join(format!("{}.ledger", hex::encode(&name[..16])))
    }

    /// `None` if there is none that can be trusted.
    pub fn ledger(&self) -> Result<Option<Ledger>> {
        Key::load(&self.key_folder)?.map_or(Ok(None), |key| self.ledger_under(&key))
    }

    pub fn ledger_under(&self, key: &Key) -> Result<Option<Ledger>> {
        let path = self.ledger_path(key);
        disk::read(&path)?.map_or(Ok(None), |bytes| key.unseal(&bytes, &path))
    }

    /// A journal that is authentic, of this root, and the one that the ledger names.
    pub fn find(&self, ledger: Option<&Ledger>, id: &str) -> Result<(Entry, Arc<Record>)> {
        if ledger.is_some_and(|ledger| ledger.is_leftover(id)) {
            return Err(not_found(id));
        }
        let Known { digest, record, .. } = self.authenticate(id)?;
        match ledger.and_then(|ledger| ledger.entry(id)) {
            _ if record.root != self.root.name() => Err(self.untrusted(
                "TRANSACTION_ROOT_CHANGED",
                id,
                &format!("was written for the folder {}", record.root),
            )),
            Some(entry) if entry.digest == digest => Ok((entry.clone(), record)),
            Some(_) => {
                Err(self.untrusted("TRANSACTION_MANIFEST_REPLAY", id, "has the manifest of another journal"))
            }
            None => Err(self.untrusted(
                "TRANSACTION_HEAD_MISSING",
                id,
                "is not in the protected list of journals",
            )),
        }
    }

    /// Authentic, whatever the ledger says of it. Enough to read bytes by their hash.
    pub fn record(&self, id: &str) -> Result<Arc<Record>> {
        Ok(self.authenticate(id)?.record)
    }

    /// Makes the next [`Self::find`] read the manifest, whatever its size and time say.
    pub fn forget(&self, id: &str) {
        self.records().remove(id);
    }

    pub fn list(&self) -> Result<Listing> {
        // Folders first: a ledger read after them knows every one that a writer has begun.
        let mut strangers = disk::names(&self.journals())?;
        let ledger = self.ledger()?;
        let entries = ledger.as_ref().map_or(&[][..], |ledger| &ledger.entries);
        let is_listed = |id: &String| entries.iter().any(|entry| entry.id == *id);
        self.records().retain(|id, _| is_listed(id) || strangers.contains(id));
        strangers.retain(|id| !is_listed(id));
        strangers.sort();

        let mut listing = Listing::default();
        for id in entries.iter().rev().map(|entry| &entry.id).chain(&strangers) {
            let trouble =
                |message, asks| Trouble { id: id.clone(), message, saved_at: self.saved_at(id), asks };
            match self.find(ledger.as_ref(), id) {
                Ok((entry, record)) => {
                    if let Some(reason) = entry.attempt.as_ref().and_then(|attempt| attempt.stuck.clone()) {
                        listing.troubles.push(trouble(reason, false));
                    } else if !entry.conflicts.is_empty() {
                        listing.troubles.push(trouble(question(&entry.conflicts), true));
                    }
                    listing.manifests.push(record.manifest(&entry));
                }
                Err(error) if error.code == NOT_FOUND => {}
                // A writer may have evicted it since the ledger was read.
                Err(_) if ledger.is_some() && self.ledger()?.is_some_and(|newest| newest.is_leftover(id)) => {
                }
                Err(error) => listing.troubles.push(trouble(error.message, false)),
            }
        }
        Ok(listing)
    }

    pub fn saved_at(&self, id: &str) -> PathBuf {
        dunce::simplified(&self.folder(id)).into()
    }

    fn authenticate(&self, id: &str) -> Result<Known> {
        if !is_id(id) {
            return Err(not_found(id));
        }
        let path = self.folder(id).join(MANIFEST_FILE);
        let missing = || match disk::metadata(&self.folder(id)) {
            Ok(Some(_)) => self.untrusted("TRANSACTION_MANIFEST_INVALID", id, "has no manifest"),
            Ok(None) => not_found(id),
            Err(error) => error,
        };
        let metadata = disk::metadata(&path)?.ok_or_else(missing)?;
        let stamp = (metadata.len(), metadata.modified().ok());
        let known = self.records().get(id).filter(|known| known.stamp == stamp).cloned();
        if let Some(known) = known {
            return Ok(known);
        }
        let key = Key::load(&self.key_folder)?.ok_or_else(|| {
            self.untrusted("TRANSACTION_KEY_MISSING", id, "was signed with a key that is lost")
        })?;
        let bytes = disk::read(&path)?.ok_or_else(missing)?;
        let record = key.unseal(&bytes, &path)?.ok_or_else(|| {
            let fault = "was altered or damaged, or signed with a key that is lost";
            self.untrusted("TRANSACTION_MANIFEST_AUTHENTICATION_FAILED", id, fault)
        })?;
        let known = Known { stamp, digest: sha256(bytes), record: Arc::new(record) };
        self.records().insert(id.into(), known.clone());
        Ok(known)
    }

    fn untrusted(&self, code: &'static str, id: &str, fault: &str) -> Error {
        let pack = self.folder(id).join(PACK_FILE);
        let pack = shown(&pack);
        let remedy = format!(
            "Its files, before and after, are in {pack}. Copy out what you need, then delete that folder"
        );
        Error::new(code, format!("The journal {id} {fault}, so it is never acted on. {remedy}."))
    }

    fn records(&self) -> MutexGuard<'_, HashMap<String, Known>> {
        self.records.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The first few of many paths.
pub fn some_of(paths: &[String]) -> String {
    match paths.split_at_checked(5) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => paths.join(", "),
    }
}

fn question(conflicts: &[String]) -> String {
    let files = some_of(conflicts);
    format!(
        "An unfinished write was taken back, except in {files}, edited since. \
         Keep the edit, or restore the earlier version; both stay saved."
    )
}

fn not_found(id: &str) -> Error {
    let id = &id[..id.floor_char_boundary(80)];
    Error::new(
        NOT_FOUND,
        format!("There is no journal {id:?}. It may have made room for newer ones. Check the id."),
    )
}

/// The canonical path that a folder will have once it is created.
fn foreseen(folder: &Path) -> Result<PathBuf> {
    let folder = std::path::absolute(folder).map_err(|cause| Error::io("find", folder, &cause))?;
    for existing in folder.ancestors() {
        if let Some(mut path) = disk::canonical(existing)? {
            for part in folder.iter().skip(existing.iter().count()) {
                if part == ".." {
                    path.pop();
                } else {
                    path.push(part);
                }
            }
            return Ok(path);
        }
    }
    Ok(folder)
}
