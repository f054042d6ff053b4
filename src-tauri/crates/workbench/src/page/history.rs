use sandtable_journal::State;
use sandtable_review::Author;
use sandtable_workspace::{Scope, git};

use crate::wire::{Commit, Event, History, HistoryEntry, Trouble};
use crate::write::history_entry;
use crate::{Failure, Workbench};

const SHOWN_COMMITS: usize = 100;

impl Workbench {
    pub fn history(&self, workspace: String) -> Result<History, Failure> {
        let listing = self.session(&workspace)?.journal.list()?;
        let written = listing
            .manifests
            .iter()
            .filter(|manifest| matches!(manifest.state, State::Applied | State::RolledBack));
        let trouble = |trouble: sandtable_journal::Trouble| Trouble {
            entry: trouble.id,
            message: trouble.message,
            saved_at: trouble.saved_at.display().to_string(),
            asks: trouble.asks,
        };
        Ok(History {
            entries: written.filter_map(|manifest| history_entry(manifest).ok()).collect(),
            troubles: listing.troubles.into_iter().map(trouble).collect(),
        })
    }

    pub fn undo(&self, workspace: String, entry: String) -> Result<HistoryEntry, Failure> {
        let session = self.session(&workspace)?;
        history_entry(&session.turn_entry(&session.lock()?, &entry, &Author::person(), || {
            session.journal.rollback(&entry, None)
        })?)
    }

    pub fn redo(&self, workspace: String, entry: String) -> Result<HistoryEntry, Failure> {
        let session = self.session(&workspace)?;
        history_entry(
            &session
                .turn_entry(&session.lock()?, &entry, &Author::person(), || session.journal.redo(&entry))?,
        )
    }

    pub fn settle_trouble(&self, workspace: String, entry: String, restore: bool) -> Result<(), Failure> {
        let session = self.session(&workspace)?;
        let _lock = session.lock()?;
        session.journal.settle(&entry, restore)?;
        session.refresh(Scope::Bytes);
        self.emit(&Event::Files { workspace });
        Ok(())
    }

    pub fn commits(&self, workspace: String) -> Result<Vec<Commit>, Failure> {
        let shown = |commit: git::Commit| Commit {
            id: commit.id,
            subject: commit.subject,
            author: commit.author,
            committed_at: commit.seconds_since_1970.saturating_mul(1000),
        };
        Ok(git::commits(self.session(&workspace)?.files.root(), SHOWN_COMMITS)
            .into_iter()
            .map(shown)
            .collect())
    }
}
