//! Takes back an unfinished write. It goes by hashes, so it can itself be interrupted and run again.

use std::path::PathBuf;

use crate::{
    Error, Hash, Hooks, MAX_FILES, Result, disk,
    error::{IO_FAILED, shown},
    ledger::Entry,
    manifest::Side,
    pack::{self, Pack},
    paths::folder_of,
    record::Record,
    root::Target,
    store::{NOT_FOUND, some_of},
    writer::Writer,
};

const RECOVERY_FAILED: &str = "TRANSACTION_RECOVERY_FAILED";
const INTERRUPTED: &str = "The write was interrupted.";

impl Writer<'_> {
    pub fn recover(&mut self) -> Result<()> {
        let unfinished: Vec<_> =
            self.ledger.entries.iter().filter(|entry| entry.needs_recovery()).cloned().collect();
        for Entry { id, failure, .. } in unfinished.iter().rev() {
            match self.take_back(id, MAX_FILES, failure.as_deref().unwrap_or(INTERRUPTED)) {
                Ok(_) => {}
                Err(error) if error.code == IO_FAILED => return Err(self.stuck(id, INTERRUPTED, &error)),
                Err(error) if error.code == pack::DAMAGED => drop(self.stuck(id, INTERRUPTED, &error)),
                // The person has deleted it.
                Err(error) if error.code == NOT_FOUND => {
                    let mut ledger = self.ledger.clone();
                    ledger.entries.retain(|entry| entry.id != *id);
                    self.save(ledger).map_err(|error| error.during(RECOVERY_FAILED))?;
                }
                // It cannot be trusted, which the listing reports.
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// Takes back this writer's own attempt, which reached so many files, and says what became of them.
    pub fn abandon(&mut self, id: &str, reached: usize, error: Error) -> Error {
        if !self.ledger.entry(id).is_some_and(Entry::needs_recovery) {
            return error;
        }
        let outcome = match self.take_back(id, reached, &error.message) {
            Ok(conflicts) if conflicts.is_empty() => "No file was changed.".into(),
            Ok(conflicts) => format!("All was restored except {}, edited meanwhile.", some_of(&conflicts)),
            Err(failure) => return self.stuck(id, &error.message, &failure),
        };
        Error::new(error.code, format!("{error} {outcome}"))
    }

    /// Returns the files that were edited since, and left alone.
    fn take_back(&mut self, id: &str, reached: usize, reason: &str) -> Result<Vec<String>> {
        let (mut entry, record) = self.find(id)?;
        let targets = self.remove_staged(&record)?;
        if entry.state.is_under_way() {
            entry.conflicts =
                self.restore_files(&record, &targets[..reached.min(targets.len())], entry.resting_side())?;
            entry.failure = Some(reason.into());
        }
        if let Some(attempt) = entry.attempt.take() {
            self.store.root.remove_folders(&attempt.new_folders)?;
            if entry.state.is_under_way() && !entry.conflicts.is_empty() {
                entry.conflict_folders = attempt.new_folders;
            }
            entry.state = attempt.fallback;
        }
        self.store.root.flush_folders(targets.iter().flatten(), true)?;
        self.update(&mut entry)?;
        Ok(entry.conflicts)
    }

    /// Comes first, to free space. A target is `None` if a link or folder has taken its place.
    fn remove_staged(&self, record: &Record) -> Result<Vec<Option<Target>>> {
        let mut targets = Vec::new();
        for (index, file) in record.files.iter().enumerate() {
            targets.push(self.confined(&file.path)?);
            if let Some(staged) = self.staged_path(record, index, targets[index].as_ref())? {
                disk::remove_file(&staged)?;
            }
        }
        Ok(targets)
    }

    fn staged_path(&self, record: &Record, index: usize, target: Option<&Target>) -> Result<Option<PathBuf>> {
        if let Some(target) = target {
            return Ok(Some(target.staged_path(&record.id, index)));
        }
        // Its folder may still be sound, which any name that is not there shows.
        let sibling = self.confined(&format!("{}{}", folder_of(&record.files[index].path), record.id))?;
        Ok(sibling.map(|sibling| sibling.staged_path(&record.id, index)))
    }

    fn confined(&self, relative: &str) -> Result<Option<Target>> {
        match self.store.root.resolve(relative) {
            Err(error) if error.code == IO_FAILED => Err(error),
            resolved => Ok(resolved.ok()),
        }
    }

    /// In reverse order. One locked file does not keep the others from being restored.
    fn restore_files(&self, record: &Record, targets: &[Option<Target>], to: Side) -> Result<Vec<String>> {
        let pack = Pack::open(&self.store.folder(&record.id), &record.spans)?;
        pack.verify(&Hooks::default())?;
        let (mut conflicts, mut failure) = (Vec::new(), None);
        for (index, target) in targets.iter().enumerate().rev() {
            let file = &record.files[index];
            let restore = |target: &Target| match target.hash()? {
                hash if hash == file.hash(to) => Ok(true),
                hash if hash == file.hash(to.other()) => {
                    self.put_back(record, &pack, index, target, to, hash)
                }
                _ => Ok(false),
            };
            match target.as_ref().map_or(Ok(false), restore) {
                Ok(true) => {}
                Err(error) if error.code == IO_FAILED => failure = failure.or(Some(error)),
                Ok(false) | Err(_) => conflicts.push(file.path.clone()),
            }
        }
        conflicts.reverse();
        failure.map_or(Ok(conflicts), Err)
    }

    /// False if the file no longer has the hash `expected`.
    pub fn put_back(
        &self,
        record: &Record,
        pack: &Pack,
        index: usize,
        target: &Target,
        to: Side,
        expected: Option<Hash>,
    ) -> Result<bool> {
        let file = &record.files[index];
        let Some(hash) = file.hash(to) else {
            return if expected.is_some() {
                self.store.root.replace(target, None, expected)
            } else {
                Ok(true)
            };
        };
        let staged = target.staged_path(&record.id, index);
        let replaced = target
            .stage(&staged, &pack.read(&hash)?, record.modes.get(&file.path).copied())
            .and_then(|open| disk::flush(&staged, &open))
            .and_then(|()| self.store.root.replace(target, Some(&staged), expected));
        if replaced != Ok(true) {
            disk::remove_file(&staged)?;
        }
        replaced
    }

    /// Notes, if it can, why the mark has to stay.
    fn stuck(&mut self, id: &str, reason: &str, failure: &Error) -> Error {
        let folder = self.store.folder(id);
        let message = format!(
            "{reason} Taking it back is unfinished: {failure} The next write or start tries again. \
             The earlier files are saved in {}.",
            shown(&folder)
        );
        if let Some(mut entry) = self.ledger.entry(id).cloned()
            && let Some(attempt) = &mut entry.attempt
            && attempt.stuck.replace(message.clone()).as_ref() != Some(&message)
        {
            entry.failure.get_or_insert_with(|| reason.into());
            disk::tidy(self.update(&mut entry));
        }
        Error::new(RECOVERY_FAILED, message)
    }
}
