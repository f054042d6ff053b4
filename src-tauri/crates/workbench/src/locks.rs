//! File locks, which the system lets go of when their process dies.

use std::fs::{File, TryLockError};
use std::path::Path;

use crate::Failure;

pub(crate) struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for it. Threads of one process exclude each other too.
    pub fn exclusive(path: &Path) -> Result<Self, Failure> {
        Self::take(path, File::lock)
    }

    /// Says "I am here" to [`Self::is_held`], along with any number of others.
    pub fn shared(path: &Path) -> Result<Self, Failure> {
        Self::take(path, File::lock_shared)
    }

    pub fn try_exclusive(path: &Path) -> Result<Option<Self>, Failure> {
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(Failure::state(path, error)),
        }
    }

    pub fn is_held(path: &Path) -> bool {
        File::open(path).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
    }

    fn take(path: &Path, lock: fn(&File) -> std::io::Result<()>) -> Result<Self, Failure> {
        let file = open(path)?;
        lock(&file).map_err(|error| Failure::state(path, error))?;
        Ok(Self { _file: file })
    }
}

fn open(path: &Path) -> Result<File, Failure> {
    File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .map_err(|error| Failure::state(path, error))
}
