//! The person's answer about files that a restore found edited.

use crate::{
    Error, Hash, Result, disk, error::IO_FAILED, hash::sha256, ledger::Attempt, pack::Pack, paths::folder_of,
    root::Target, writer::Writer,
};

impl Writer<'_> {
    pub fn settle(mut self, id: &str, restore: bool) -> Result<()> {
        let (mut entry, record) = self.find(id)?;
        if entry.conflicts.is_empty() || entry.needs_recovery() {
            return Err(Error::new(
                "TRANSACTION_STATE_INVALID",
                format!("{id} has no edited files to decide on."),
            ));
        }
        let mut edits = Vec::new();
        for (index, file) in record.files.iter().enumerate() {
            if entry.conflicts.binary_search(&file.path).is_ok() {
                match self.store.root.resolve(&file.path) {
                    Ok(target) => edits.push((index, self.save_edit(id, &target)?, target)),
                    Err(error) if restore || error.code == IO_FAILED => return Err(error),
                    Err(_) => {}
                }
            }
        }
        entry.holds_edits = true;
        if restore {
            // The mark lets recovery find a staged file. The state stays, so it restores nothing.
            entry.attempt = Some(Attempt { fallback: entry.state, new_folders: Vec::new(), stuck: None });
            let restored = self.update(&mut entry).and_then(|()| {
                let pack = Pack::open(&self.store.folder(id), &record.spans)?;
                for (index, edit, target) in &edits {
                    if !self.put_back(&record, &pack, *index, target, entry.resting_side(), *edit)? {
                        let message =
                            format!("{} has just changed again. Look at it, then decide.", target.relative);
                        return Err(Error::new("TRANSACTION_STALE", message));
                    }
                }
                self.store.root.remove_folders(&entry.conflict_folders)?;
                self.store.root.flush_folders(edits.iter().map(|(_, _, target)| target), true)
            });
            restored.inspect_err(|_| disk::tidy(self.recover()))?;
            entry.attempt = None;
        }
        entry.clear_conflicts();
        self.update(&mut entry)
    }

    /// Copies the file into the journal's folder, and returns the hash of what it copied.
    fn save_edit(&self, id: &str, target: &Target) -> Result<Option<Hash>> {
        let Some(bytes) = disk::read(&target.path)? else { return Ok(None) };
        let mut folder = self.store.folder(id).join(format!("edited-{}", self.ledger.revision));
        let parent = folder_of(&target.relative);
        folder.extend(parent.split_terminator('/'));
        disk::create_private_folder(&folder)?;
        let copy = folder.join(&target.relative[parent.len()..]);
        disk::flush(&copy, &disk::write_new(&copy, &bytes)?)?;
        disk::flush_folder(&folder)?;
        Ok(Some(sha256(bytes)))
    }
}
