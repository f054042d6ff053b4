//! Moves a journal's files from one side to the other: apply, undo and redo.

use std::mem;

use crate::{
    Claim, Error, Hooks, Manifest, Result, State,
    admit::Draft,
    disk,
    error::shown,
    ledger::{Attempt, Entry},
    manifest::{Side, now},
    pack::Pack,
    record::{Read, Record},
    root::Target,
    writer::Writer,
};

/// Staged files stay open until they are flushed, and macOS allows 256 open files.
const FLUSH_BATCH: usize = 64;

struct Course {
    to: Side,
    under_way: State,
    done: State,
    fallback: State,
    stale_code: &'static str,
    /// Follows a file's name.
    stale_message: &'static str,
}

const APPLY: Course = Course {
    to: Side::After,
    under_way: State::Applying,
    done: State::Applied,
    fallback: State::Failed,
    stale_code: "TRANSACTION_STALE",
    stale_message: "has changed since this change was prepared. Read it again and prepare the change anew",
};
const UNDO: Course = Course {
    to: Side::Before,
    under_way: State::RollingBack,
    done: State::RolledBack,
    fallback: State::Applied,
    stale_code: "TRANSACTION_ROLLBACK_STALE",
    stale_message: "has changed since, and undoing would overwrite that work. Take the later change back first, in History or in the program that made it",
};
const REDO: Course = Course {
    fallback: State::RolledBack,
    stale_message: "has changed since the undo, and redoing would overwrite that work. Take the later change back first, in History or in the program that made it",
    ..APPLY
};

impl Course {
    fn stale(&self, path: &str) -> Error {
        Error::new(self.stale_code, format!("{path} {}.", self.stale_message))
    }
}

impl Writer<'_> {
    pub fn commit(mut self, mut draft: Draft, hooks: &Hooks) -> Result<Manifest> {
        let (targets, attempt) = self.check_files(&draft.record, &APPLY, hooks)?;
        check_reads(&mem::take(&mut draft.record.reads), hooks)?;
        let id = self.ledger.next_id.clone();
        match self.admit(draft, &targets, Some(attempt), hooks) {
            Ok((entry, record)) => self.carry_out(entry, &record, &targets, &APPLY, hooks),
            Err(error) => Err(self.abandon(&id, 0, error)),
        }
    }

    pub fn apply(self, id: &str, claim: Claim, hooks: &Hooks) -> Result<Manifest> {
        let (entry, record) = self.find(id)?;
        record.check_claim(claim)?;
        check_state(&entry, State::Planned, "TRANSACTION_STATE_INVALID", "applied. Plan the change again")?;
        if record.has_expired(now()) {
            return Err(Error::new(
                "TRANSACTION_EXPIRED",
                format!("{id} has expired. Plan the change again."),
            ));
        }
        self.resume(entry, &record, &record.reads, &APPLY, hooks)
    }

    pub fn rollback(self, id: &str, claim: Option<Claim>) -> Result<Manifest> {
        let (entry, record) = self.find(id)?;
        claim.map_or(Ok(()), |claim| record.check_claim(claim))?;
        check_state(&entry, State::Applied, "TRANSACTION_NOT_APPLIED", "undone. Choose an applied change")?;
        self.resume(entry, &record, &[], &UNDO, &Hooks::default())
    }

    pub fn redo(self, id: &str) -> Result<Manifest> {
        let (entry, record) = self.find(id)?;
        check_state(
            &entry,
            State::RolledBack,
            "TRANSACTION_STATE_INVALID",
            "redone. Choose an undone change",
        )?;
        self.resume(entry, &record, &[], &REDO, &Hooks::default())
    }

    fn resume(
        mut self,
        mut entry: Entry,
        record: &Record,
        reads: &[Read],
        course: &Course,
        hooks: &Hooks,
    ) -> Result<Manifest> {
        let (targets, attempt) = self.check_files(record, course, hooks)?;
        check_reads(reads, hooks)?;
        // The way back must be whole before the first step.
        Pack::open(&self.store.folder(&entry.id), &record.spans)?.verify(hooks)?;
        (entry.state, entry.attempt, entry.failure) = (course.under_way, Some(attempt), None);
        entry.clear_conflicts();
        match self.update(&mut entry) {
            Ok(()) => self.carry_out(entry, record, &targets, course, hooks),
            Err(error) => Err(self.abandon(&entry.id, 0, error)),
        }
    }

    fn check_files(&self, record: &Record, course: &Course, hooks: &Hooks) -> Result<(Vec<Target>, Attempt)> {
        let targets = self.store.root.resolve_all(&record.files, hooks)?;
        for (file, target) in record.files.iter().zip(&targets) {
            hooks.check_cancelled()?;
            if target.hash()? != file.hash(course.to.other()) {
                return Err(course.stale(&file.path));
            }
            target.check_writable()?;
        }
        let new_folders = self.store.root.missing_folders(&targets);
        Ok((targets, Attempt { fallback: course.fallback, new_folders, stuck: None }))
    }

    /// The ledger already shows the attempt.
    fn carry_out(
        mut self,
        mut entry: Entry,
        record: &Record,
        targets: &[Target],
        course: &Course,
        hooks: &Hooks,
    ) -> Result<Manifest> {
        let mut reached = 0;
        let written = self
            .stage_all(record, targets, course.to, hooks)
            .and_then(|()| self.replace_all(record, targets, course, hooks, &mut reached))
            .and_then(|()| self.finish(&mut entry, targets, course));
        match written {
            Ok(()) => Ok(record.manifest(&entry)),
            Err(error) => Err(self.abandon(&entry.id, reached, error)),
        }
    }

    /// All that needs space comes before the first replacement, so a full disk finds nothing to restore.
    fn stage_all(&self, record: &Record, targets: &[Target], to: Side, hooks: &Hooks) -> Result<()> {
        let pack = Pack::open(&self.store.folder(&record.id), &record.spans)?;
        let mut unflushed = Vec::new();
        for (index, (file, target)) in record.files.iter().zip(targets).enumerate() {
            hooks.check_cancelled()?;
            let Some(hash) = file.hash(to) else { continue };
            let staged = target.staged_path(&record.id, index);
            let open = target.stage(&staged, &pack.read(&hash)?, record.modes.get(&file.path).copied())?;
            unflushed.push((staged, open));
            if unflushed.len() == FLUSH_BATCH {
                disk::flush_all(&mem::take(&mut unflushed))?;
            }
        }
        disk::flush_all(&unflushed)
    }

    /// `reached` counts the files that may have been replaced.
    fn replace_all(
        &self,
        record: &Record,
        targets: &[Target],
        course: &Course,
        hooks: &Hooks,
        reached: &mut usize,
    ) -> Result<()> {
        for (index, (file, target)) in record.files.iter().zip(targets).enumerate() {
            hooks.check_cancelled()?;
            let staged = file.hash(course.to).map(|_| target.staged_path(&record.id, index));
            *reached = index + 1;
            if !self.store.root.replace(target, staged.as_deref(), file.hash(course.to.other()))? {
                *reached = index;
                return Err(course.stale(&file.path));
            }
        }
        (hooks.verify)().map_err(|reason| {
            let reason = reason.trim_end_matches('.');
            Error::new(
                "TRANSACTION_POST_VALIDATION_FAILED",
                format!("The check after writing failed: {reason}."),
            )
        })?;
        for (file, target) in record.files.iter().zip(targets) {
            hooks.check_cancelled()?;
            if target.hash()? != file.hash(course.to) {
                return Err(course.stale(&file.path));
            }
        }
        Ok(())
    }

    fn finish(&mut self, entry: &mut Entry, targets: &[Target], course: &Course) -> Result<()> {
        let new_folders = entry.attempt.take().map(|attempt| attempt.new_folders).unwrap_or_default();
        let old_folders = mem::replace(&mut entry.made_folders, new_folders);
        self.store.root.remove_folders(&old_folders)?;
        self.store.root.flush_folders(targets, old_folders.len() + entry.made_folders.len() > 0)?;
        entry.state = course.done;
        match self.update(entry) {
            // Every reader already sees it done. At worst a power cut takes it back, whole.
            Err(error) if self.has_saved(entry) => disk::tidy(Err(error)),
            saved => saved?,
        }
        Ok(())
    }
}

fn check_state(entry: &Entry, wanted: State, code: &'static str, ending: &str) -> Result<()> {
    let Entry { id, state, .. } = entry;
    if *state == wanted {
        Ok(())
    } else {
        Err(Error::new(code, format!("{id} is {state}, so it cannot be {ending}.")))
    }
}

fn check_reads(reads: &[Read], hooks: &Hooks) -> Result<()> {
    for Read(path, hash) in reads {
        hooks.check_cancelled()?;
        if disk::hash(path)?.as_ref() != Some(hash) {
            let message = format!("{}, which this change relies on, {}.", shown(path), APPLY.stale_message);
            return Err(Error::new("TRANSACTION_SOURCE_STALE", message));
        }
    }
    Ok(())
}
