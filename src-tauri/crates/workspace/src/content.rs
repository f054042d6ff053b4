use std::any::Any;
use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock, OnceLock, Weak};

use foldhash::HashMap;
use foldhash::quality::FixedState;
use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use crate::memo::Memo;

static LIVE: LazyLock<Mutex<HashMap<u64, Weak<Content>>>> = LazyLock::new(Mutex::default);

/// A file's bytes, and all that was derived from them alone. Equal bytes share one `Content`, so a
/// draft that is written, or a file that is saved unchanged, is not parsed again.
pub struct Content {
    fingerprint: u64,
    bytes: Arc<[u8]>,
    sha256: OnceLock<[u8; 32]>,
    derived: Memo,
}

impl Content {
    pub fn new(bytes: impl Into<Arc<[u8]>>) -> Arc<Self> {
        let bytes = bytes.into();
        let fingerprint = FixedState::default().hash_one(&bytes);
        let known = LIVE.lock().get(&fingerprint).and_then(Weak::upgrade);
        known.filter(|known| known.bytes == bytes).unwrap_or_else(|| {
            let content =
                Arc::new(Self { fingerprint, bytes, sha256: OnceLock::new(), derived: Memo::default() });
            LIVE.lock().insert(fingerprint, Arc::downgrade(&content));
            content
        })
    }

    pub fn bytes(&self) -> &Arc<[u8]> {
        &self.bytes
    }

    /// Quick, and good for telling versions apart within one process.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub fn sha256(&self) -> [u8; 32] {
        *self.sha256.get_or_init(|| Sha256::digest(&self.bytes).into())
    }

    pub fn sha256_hex(&self) -> String {
        hex::encode(self.sha256())
    }

    /// The one value of type `T` for these bytes. It must not hold this `Content`.
    pub fn derived<T: Any + Send + Sync>(&self, derive: impl FnOnce() -> T) -> Arc<T> {
        self.derived_as("", derive)
    }

    /// For a value that also depends on `key`, such as the kind of folder that the file is in.
    pub fn derived_as<T: Any + Send + Sync>(&self, key: &str, derive: impl FnOnce() -> T) -> Arc<T> {
        self.derived.get(key, derive)
    }
}

impl PartialEq for Content {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.fingerprint == other.fingerprint && self.bytes == other.bytes)
    }
}

impl std::fmt::Debug for Content {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Content({} bytes)", self.bytes.len())
    }
}

impl Drop for Content {
    fn drop(&mut self) {
        let mut live = LIVE.lock();
        if live.get(&self.fingerprint).is_some_and(|known| std::ptr::eq(known.as_ptr(), self)) {
            live.remove(&self.fingerprint);
        }
    }
}
