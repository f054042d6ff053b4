//! The operating system's file lock, which ends with its process however that dies.

use std::{
    fs::{File, TryLockError},
    path::Path,
    thread,
    time::{Duration, Instant},
};

use crate::{Error, Hooks, Result, disk};

pub const LOCKED: &str = "TRANSACTION_LOCKED";
const PATIENCE: Duration = Duration::from_secs(30);

/// Each has its own handle, so threads exclude each other as processes do.
pub struct Lock(File);

impl Lock {
    pub fn acquire(path: &Path, hooks: &Hooks) -> Result<Self> {
        let file = disk::attempt("open", path, || {
            File::options().write(true).create(true).truncate(false).open(path)
        })?;
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::Error(cause)) => return Err(Error::io("lock", path, &cause)),
                Err(TryLockError::WouldBlock) if start.elapsed() > PATIENCE => {
                    let message = "Another write to this workspace is still running. Try again when it ends.";
                    return Err(Error::new(LOCKED, message));
                }
                Err(TryLockError::WouldBlock) => hooks.check_cancelled()?,
            }
            thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing would do, but not at once on Windows, nor while a starting child shares the handle.
        let _ = self.0.unlock();
    }
}
