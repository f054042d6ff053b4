//! Authenticated files: a line of JSON with the format's version and an HMAC-SHA-256, then the body.

use std::{
    io::{self, Write},
    path::Path,
};

use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::Sha256;

use crate::{Error, Hash, Result, disk, error::shown, hash::as_hex};

pub const NEWER_FORMAT: &str = "TRANSACTION_FORMAT_NEWER";
const KEY_FILE: &str = "journal-key.json";
const KEY_VERSION: u32 = 1;

pub trait Sealed: Serialize + DeserializeOwned {
    /// Keeps one kind of file from passing for another.
    const KIND: &str;
    const VERSION: u32;
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    #[serde(with = "as_hex")]
    hmac: Hash,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Key {
    version: u32,
    #[serde(with = "as_hex")]
    secret: Hash,
}

impl Key {
    /// `None` if it is missing or damaged.
    pub fn load(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(KEY_FILE);
        let Some(bytes) = disk::read(&path)? else { return Ok(None) };
        check_version(&bytes, KEY_VERSION, NEWER_FORMAT, &path)?;
        Ok(serde_json::from_slice(&bytes).ok())
    }

    pub fn load_or_create(folder: &Path) -> Result<Self> {
        if let Some(key) = Self::load(folder)? {
            return Ok(key);
        }
        let path = folder.join(KEY_FILE);
        disk::attempt("create", &path, || {
            let mut key = Self { version: KEY_VERSION, secret: [0; 32] };
            getrandom::fill(&mut key.secret).map_err(|cause| io::Error::other(cause.to_string()))?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&serde_json::to_vec(&key)?)?;
            file.as_file().sync_all()?;
            match file.persist_noclobber(&path) {
                // Another workspace may have been quicker.
                Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
                _ => Ok(()),
            }
        })?;
        disk::flush_folder(folder)?;
        Self::load(folder)?.ok_or_else(|| {
            let remedy = "Restore it from a backup, or delete it to start a new history";
            Error::new("TRANSACTION_KEY_INVALID", format!("The key {} is damaged. {remedy}.", shown(&path)))
        })
    }

    pub fn sign(&self, kind: &str, body: &[u8]) -> Hash {
        self.mac(kind, body).finalize().into_bytes().into()
    }

    pub fn seal<T: Sealed>(&self, value: &T) -> Result<Vec<u8>> {
        let body = to_json(value)?;
        let header = to_json(&Header { version: T::VERSION, hmac: self.sign(T::KIND, &body) })?;
        Ok([header, body].join(&b'\n'))
    }

    /// `None` if the file was not sealed with this key, or has changed since.
    pub fn unseal<T: Sealed>(&self, bytes: &[u8], path: &Path) -> Result<Option<T>> {
        let mut parts = bytes.splitn(2, |&byte| byte == b'\n');
        let (header, body) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        check_version(header, T::VERSION, NEWER_FORMAT, path)?;
        let authentic = serde_json::from_slice::<Header>(header).is_ok_and(|header| {
            header.version == T::VERSION && self.mac(T::KIND, body).verify_slice(&header.hmac).is_ok()
        });
        Ok(authentic.then(|| serde_json::from_slice(body).ok()).flatten())
    }

    fn mac(&self, kind: &str, body: &[u8]) -> Hmac<Sha256> {
        let mac = Hmac::<Sha256>::new_from_slice(&self.secret).expect("HMAC takes a key of any length");
        mac.chain_update(kind).chain_update([0]).chain_update(body)
    }
}

pub fn to_json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(|cause| {
        Error::new(
            "TRANSACTION_STRUCTURE_LIMIT",
            format!("The change cannot be saved: {cause}. Rename that file."),
        )
    })
}

/// Looks at nothing but `version`, since a newer format may have changed all else.
pub fn check_version(json: &[u8], known: u32, code: &'static str, path: &Path) -> Result<()> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match serde_json::from_slice(json) {
        Ok(Versioned { version }) if version > known => Err(Error::newer_format(code, path, version, known)),
        _ => Ok(()),
    }
}
