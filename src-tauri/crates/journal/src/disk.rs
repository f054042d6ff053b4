//! Every file operation goes through [`attempt`], which waits out brief locks and names what failed.

use std::{
    fs::{self, File, Metadata},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use crate::{Error, Hash, Result, hash::sha256_of_stream};

/// The pauses double from 1 ms, and so add up to two seconds.
const RETRIES: u32 = 11;
/// A file system commits flushes that arrive together as one.
const FLUSH_THREADS: usize = 16;

/// An [`Error`] that `operation` wraps in an [`io::Error`] comes back as it was.
pub fn attempt<T>(action: &str, path: &Path, mut operation: impl FnMut() -> io::Result<T>) -> Result<T> {
    let mut retries = 0;
    loop {
        #[cfg(test)]
        let outcome = crate::tests::faults::step(action, path).and_then(|()| operation());
        #[cfg(not(test))]
        let outcome = operation();
        match outcome {
            Ok(value) => return Ok(value),
            Err(cause) if retries < RETRIES && is_brief_lock(&cause) => {
                thread::sleep(Duration::from_millis(1 << retries));
                retries += 1;
            }
            Err(cause) => {
                return Err(cause.downcast().unwrap_or_else(|cause| Error::io(action, path, &cause)));
            }
        }
    }
}

/// [`attempt`], with `None` for a file that does not exist.
pub fn if_present<T>(
    action: &str,
    path: &Path,
    mut operation: impl FnMut() -> io::Result<T>,
) -> Result<Option<T>> {
    attempt(action, path, || match operation() {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        outcome => outcome.map(Some),
    })
}

pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    if_present("read", path, || fs::read(path))
}

pub fn hash(path: &Path) -> Result<Option<Hash>> {
    if_present("read", path, || sha256_of_stream(File::open(path)?))
}

/// Of a link itself, not of what it leads to.
pub fn metadata(path: &Path) -> Result<Option<Metadata>> {
    if_present("inspect", path, || fs::symlink_metadata(path))
}

pub fn canonical(path: &Path) -> Result<Option<PathBuf>> {
    if_present("inspect", path, || fs::canonicalize(path))
}

pub fn names(folder: &Path) -> Result<Vec<String>> {
    let list =
        || fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect();
    Ok(if_present("list", folder, list)?.unwrap_or_default())
}

/// Never writes through a link that has the name.
pub fn create(path: &Path) -> Result<File> {
    remove_file(path)?;
    attempt("create", path, || File::options().read(true).write(true).create_new(true).open(path))
}

/// The caller flushes the file.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<File> {
    let mut file = create(path)?;
    // Not retried, since part of it may be written.
    attempt("write", path, || Ok(file.write_all(bytes)))?
        .map_err(|cause| Error::io("write", path, &cause))?;
    Ok(file)
}

pub fn flush(path: &Path, file: &File) -> Result<()> {
    attempt("flush", path, || file.sync_all())
}

pub fn flush_all(files: &[(PathBuf, File)]) -> Result<()> {
    let flush_each = |files: &[(PathBuf, File)]| files.iter().try_for_each(|(path, file)| flush(path, file));
    if files.len() < FLUSH_THREADS {
        return flush_each(files);
    }
    thread::scope(|scope| {
        let chunks = files.chunks(files.len().div_ceil(FLUSH_THREADS));
        let threads: Vec<_> = chunks.map(|chunk| scope.spawn(move || flush_each(chunk))).collect();
        threads
            .into_iter()
            .try_for_each(|thread| thread.join().unwrap_or_else(|p| std::panic::resume_unwind(p)))
    })
}

/// Makes the names in a folder durable. Windows has no such call, nor have some network file systems.
pub fn flush_folder(folder: &Path) -> Result<()> {
    if cfg!(unix) {
        if_present("flush", folder, || match File::open(folder)?.sync_all() {
            Err(cause) if matches!(cause.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
            outcome => outcome,
        })?;
    }
    Ok(())
}

/// Replaces one of our own files whole. The caller holds the lock that guards it, and flushes the folder.
pub fn publish(path: &Path, bytes: &[u8]) -> Result<()> {
    let staged = path.with_added_extension("new");
    write_new(&staged, bytes)
        .and_then(|file| flush(&staged, &file))
        .and_then(|()| attempt("replace", path, || fs::rename(&staged, path)))
        .inspect_err(|_| tidy(remove_file(&staged)))
}

/// Durably, and for this account alone.
pub fn create_private_folder(folder: &Path) -> Result<()> {
    let Some(parent) = folder.parent().filter(|_| !folder.is_dir()) else { return Ok(()) };
    create_private_folder(parent)?;
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true);
    attempt("create", folder, || builder.create(folder))?;
    flush_folder(parent)
}

pub fn remove_file(path: &Path) -> Result<()> {
    // Asking first, because a read-only disk refuses to remove even a file that it does not have.
    if_present("remove", path, || fs::symlink_metadata(path).and_then(|_| fs::remove_file(path))).map(drop)
}

pub fn remove_tree(folder: &Path) -> Result<()> {
    if_present("remove", folder, || fs::remove_dir_all(folder)).map(drop)
}

/// For cleaning up, where a failure must not hide the outcome of the call.
pub fn tidy(outcome: Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!("{error}");
    }
}

fn is_brief_lock(cause: &io::Error) -> bool {
    // Access denied, sharing violation, lock violation, mapped file: what scanners and editors cause.
    cause.kind() == ErrorKind::ResourceBusy
        || cfg!(windows) && matches!(cause.raw_os_error(), Some(5 | 32 | 33 | 1224))
}
