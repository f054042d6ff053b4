//! The ways in which stable moves without a review: a publisher's publish, a rollback, a pull.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use git2::Oid;
use sandtable_workbench::words;
use serde::Serialize;

use crate::git::{Change, Message, Pulled, STABLE_BRANCH, Signer, Snapshot, Wiki, WriteLock, trailer};
use crate::sessions::Work;
use crate::sources::source_of;
use crate::validate::Validation;
use crate::{Error, Result, paths};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub workspace_root: PathBuf,
    pub repo_path: PathBuf,
    pub branch: &'static str,
    pub commit: String,
    pub worktree: PathBuf,
    pub dirty: bool,
    pub session_count: usize,
}

/// One step of stable.
pub struct Published {
    pub previous: Oid,
    pub commit: Oid,
    pub changes: Vec<Change>,
}

impl Wiki {
    pub fn status(&self) -> Result<Status> {
        Ok(Status {
            workspace_root: self.root.clone(),
            repo_path: self.root.join("repo"),
            branch: STABLE_BRANCH,
            commit: self.stable_commit()?.to_string(),
            worktree: self.stable_worktree().folder,
            dirty: !self.uncommitted()?.is_empty(),
            session_count: self.sessions().len(),
        })
    }

    /// Edits by hand in the stable worktree. Readers do not see them.
    pub fn uncommitted(&self) -> Result<Vec<Change>> {
        // A wiki that cannot be written to has no write to wait for.
        let (_no_half_publish, stable) = (self.lock().ok(), self.stable()?);
        Ok(stable.differences(&*self.working(&self.stable_worktree(), &stable)?))
    }

    /// Only ever a fast-forward.
    pub fn publish_session(&self, lock: &WriteLock, work: &Work) -> Result<Published> {
        work.check_is_committed()?;
        let previous = self.stable_commit()?;
        if work.is_spent() && !work.is_conflicted {
            return Ok(Published { previous, commit: previous, changes: Vec::new() });
        }
        if work.base_commit != previous {
            let message =
                "Stable has moved on since this session began. Call wiki_session_update, then publish again.";
            return Err(Error::new("not_fast_forward", message));
        }
        work.check_is_ready()?;
        self.publish(lock, previous, work.head_commit)?;
        Ok(Published { previous, commit: work.head_commit, changes: work.changes() })
    }

    /// One commit on top of stable.
    pub fn publish_changes(
        &self,
        lock: &WriteLock,
        previous: Oid,
        changes: Vec<Change>,
        message: &Message,
    ) -> Result<Published> {
        if changes.is_empty() {
            return Err(Error::new(
                "nothing_to_publish",
                "The wiki is that way already, so nothing was published.",
            ));
        }
        let commit = self.commit(lock, &[previous], &self.snapshot(previous)?.with(&changes), message)?;
        self.publish(lock, previous, commit)?;
        Ok(Published { previous, commit, changes })
    }

    /// Takes one publication back, and keeps all that came after it.
    pub fn revert(
        &self,
        lock: &WriteLock,
        commit: Oid,
        author: &Signer,
        reason: Option<&str>,
    ) -> Result<Published> {
        let (previous, publication) = (self.stable_commit()?, self.publication(commit)?);
        if publication.previous.is_none() {
            return Err(Error::new(
                "nothing_to_publish",
                "That commit began the wiki, so there is nothing to go back to.",
            ));
        }
        let ([before, after], stable) = (self.sides(&publication)?, self.snapshot(previous)?);
        let merged = self.merge(&after, &after.changes(&before), &stable)?;
        if !merged.conflicts().is_empty() {
            let paths = words::some_of(merged.conflicts().iter().map(|(path, _)| path));
            let message = format!(
                "Later changes to {paths} build on it. Take those back first, or restore the page from its history."
            );
            return Err(Error::new("merge_conflict", message));
        }
        let subject = match publication.subject.strip_prefix("Roll back: ") {
            Some(original) => original.to_owned(),
            None => format!("Roll back: {}", publication.subject),
        };
        let message = Message::new(author, &format!("{subject}\n\n{}", reason.unwrap_or_default()))
            .with(trailer::REVERTS, commit);
        self.publish_changes(lock, previous, sparing_cited_sources(&stable, merged.changes()), &message)
    }

    /// Makes the whole wiki, or one page, as it was at `commit`.
    pub fn restore(
        &self,
        lock: &WriteLock,
        commit: Oid,
        page: Option<&str>,
        author: &Signer,
        reason: Option<&str>,
    ) -> Result<Published> {
        let previous = self.stable_commit()?;
        let (then, stable) = (self.snapshot(commit)?, self.snapshot(previous)?);
        let mut changes = stable.changes(&then);
        if let Some(path) = page {
            // It keeps the name that it has now.
            let change = changes.iter().find(|change| change.paths().any(|own| own == path));
            let entry = change.map_or_else(|| then.entry(path), |change| change.new.clone());
            let entry = entry.ok_or_else(|| paths::not_found(&then, path))?;
            let old = change.map_or_else(|| stable.entry(path), |change| change.old.clone());
            let cited = entry.file.page()?.list("sources");
            let new = Some(crate::git::Entry {
                path: old.as_ref().map_or(entry.path, |old| old.path.clone()),
                file: entry.file,
            });
            changes.retain(|change| {
                change.old.is_none()
                    && source_of(change.path()).is_some_and(|id| cited.iter().any(|own| own == id))
            });
            changes.extend((old != new).then_some(Change { old, new }));
        }
        let text = format!(
            "Restore {} to {commit:.8}\n\n{}",
            page.unwrap_or("the wiki"),
            reason.unwrap_or_default()
        );
        self.publish_changes(lock, previous, changes, &Message::new(author, &text))
    }

    /// What a step that was not validated beforehand did to the wiki's faults.
    pub fn validation_of(&self, published: &Published) -> Result<Validation> {
        Ok(Validation::of(
            &*self.snapshot(published.previous)?,
            &published.changes,
            &*self.snapshot(published.commit)?,
        ))
    }

    pub fn pull(&self, author: &Signer, patience: Duration) -> Result<Pulled> {
        let Some(theirs) = self.fetch(patience)? else { return Ok(Pulled::UpToDate) };
        let (lock, ours) = (self.lock()?, self.stable_commit()?);
        let base = self.merge_base(ours, &[theirs]).map_err(|_| {
            let message = "The remote shares no history with this wiki. Make a wiki from it with `sandtable init --remote URL`.";
            Error::new("unrelated_history", message)
        })?;
        if base == theirs {
            return Ok(Pulled::UpToDate);
        }
        if base == ours {
            return self.publish(&lock, ours, theirs).map(|()| Pulled::FastForwarded);
        }
        let [base, stable, remote]: [Arc<Snapshot>; 3] =
            [self.snapshot(base)?, self.snapshot(ours)?, self.snapshot(theirs)?];
        let merged = self.merge(&base, &base.changes(&remote), &stable)?;
        if merged.conflicts().is_empty() {
            let message = Message::new(author, "Merge the remote's changes");
            let commit = self.commit(&lock, &[ours, theirs], &stable.with(&merged.changes()), &message)?;
            return self.publish(&lock, ours, commit).map(|()| Pulled::Merged);
        }
        let purpose = format!("Merge the remote's changes up to {theirs:.8}");
        let session = match self.sessions().into_iter().find(|session| session.purpose == purpose) {
            Some(begun) => begun,
            None => self.start_session(&lock, &purpose, &author.name, None, theirs)?,
        };
        self.update_session(&lock, &self.work(&lock, &session.id)?, author)?;
        Ok(Pulled::Conflicts {
            session_id: session.id,
            paths: merged.conflicts().iter().map(|&(path, _)| path.into()).collect(),
        })
    }

    /// A commit that stable holds. Any other is some session's private work, so it is refused as if it
    /// did not exist.
    pub fn published_named(&self, name: &str) -> Result<Oid> {
        let commit = self.commit_named(name)?;
        self.contains(self.stable_commit()?, commit)?.then_some(commit).ok_or_else(|| Error::no_commit(name))
    }
}

/// A later page may have come to cite a source that is being taken back.
fn sparing_cited_sources(stable: &Snapshot, mut changes: Vec<Change>) -> Vec<Change> {
    let after = stable.with(&changes);
    changes.retain(|change| {
        change.new.is_some() || source_of(change.path()).is_none_or(|id| after.citers(id).is_empty())
    });
    changes
}
