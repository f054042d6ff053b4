//! What approving a request, or the ticked part of it, would make of stable as it is now.

use std::collections::BTreeSet;
use std::sync::Arc;

use git2::Oid;
use sandtable_markdown::{Files, is_page};
use sandtable_review::Proposal;
use sandtable_workbench::{file_key, words};
use sha2::{Digest, Sha256};

use super::{Basis, commit_of, session_of};
use crate::Result;
use crate::git::{Carried, Change, Merged, Snapshot, Wiki};
use crate::sources::source_of;
use crate::validate::Validation;

pub struct Part {
    pub stable_commit: Oid,
    pub base_commit: Oid,
    pub commit: Oid,
    /// The remote's commit that the request merges, if stable lacks it.
    pub pulled: Option<Oid>,
    pub stable: Arc<Snapshot>,
    /// Stable with all of the request, and with what is ticked.
    pub whole: Arc<Snapshot>,
    pub after: Arc<Snapshot>,
    /// From stable to those two.
    pub all: Vec<Change>,
    pub ticked: Vec<Change>,
    /// What is ticked, as the session made it on its base.
    pub as_made: Vec<Change>,
    /// The ids of the rows that are unticked, or go with one that is.
    pub left_out: BTreeSet<String>,
    /// Of what is ticked: paths and causes.
    pub conflicts: Vec<(String, &'static str)>,
    pub validation: Validation,
}

impl Part {
    pub fn of(wiki: &Wiki, proposal: &Proposal, revision: u32, unticked: &[String]) -> Result<Self> {
        let (stable_commit, commit) = (wiki.stable_commit()?, commit_of(proposal, revision)?);
        let parts = Basis::of(proposal).parts.into_iter().filter_map(|part| part.parse().ok());
        let base_commit =
            wiki.merge_base(stable_commit, &[commit].into_iter().chain(parts).collect::<Vec<_>>())?;
        let (stable, base) = (wiki.snapshot(stable_commit)?, wiki.snapshot(base_commit)?);
        let made = base.changes(&*wiki.snapshot(commit)?);
        let merged = wiki.merge_to_show(&base, &made, &stable)?;
        let all = merged.changes();
        let whole = Arc::new(stable.with(&all));
        let left_out = with_dependents(&whole, &all, unticked);

        let is_ticked = |change: &Change| !left_out.contains(&row_id(change.path()));
        let goes_in = |carried: &Carried| carried.change.as_ref().is_none_or(is_ticked);
        let as_made = made.into_iter().zip(&merged.carried).filter(|(_, carried)| goes_in(carried));
        let as_made = as_made.map(|(change, _)| change).collect();
        let merged = Merged { carried: merged.carried.into_iter().filter(goes_in).collect() };
        let ticked = merged.changes();
        let after = if left_out.is_empty() { whole.clone() } else { Arc::new(stable.with(&ticked)) };
        let origin = wiki.session(&session_of(proposal)).ok().and_then(|session| session.origin.parse().ok());
        let origin = origin.unwrap_or(base_commit);
        let pulled = (!wiki.contains(base_commit, origin)?).then_some(origin);
        Ok(Self {
            validation: Validation::of(&stable, &ticked, &after)
                .excusing(&*wiki.snapshot(origin)?, |path| pulled.is_some() || stable.entry(path).is_none()),
            pulled,
            conflicts: merged.conflicts().into_iter().map(|(path, cause)| (path.to_owned(), cause)).collect(),
            stable_commit,
            base_commit,
            commit,
            stable,
            whole,
            after,
            all,
            ticked,
            as_made,
            left_out,
        })
    }

    /// Why it does not fit stable.
    pub fn misfit(&self) -> Option<String> {
        let conflicts = self.conflicts.iter().map(|(path, cause)| format!("{path} ({cause})"));
        match self.conflicts.is_empty() {
            true => self.validation.objection(),
            false => Some(format!("Stable has moved on, and it conflicts in {}.", words::some_of(conflicts))),
        }
    }

    /// Why it cannot be approved, with the remedy.
    pub fn obstacle(&self) -> Option<String> {
        match self.misfit() {
            Some(misfit) if !self.conflicts.is_empty() => {
                Some(format!("{misfit} Untick that, or request changes."))
            }
            Some(misfit) if self.left_out.is_empty() => {
                Some(format!("{misfit} Request changes, so that the agent can mend it."))
            }
            Some(misfit) => Some(format!("What is ticked cannot stand alone. {misfit}")),
            None if self.all.is_empty() => {
                self.pulled.is_none().then(|| "It changes nothing. Reject it to close it.".into())
            }
            None if self.ticked.is_empty() => {
                Some("Nothing is ticked. Tick a page, or reject the request.".into())
            }
            None => None,
        }
    }

    /// Names the exact bytes on both sides.
    pub fn hash(&self) -> String {
        let mut hasher = Sha256::new();
        for side in self.ticked.iter().flat_map(|change| [&change.old, &change.new]) {
            hasher.update(
                side.as_ref().map_or("\0".into(), |entry| format!("{}\0{}\0", entry.path, entry.file.id())),
            );
        }
        hex::encode(hasher.finalize())
    }
}

/// The two files of a source are one row.
pub fn row_id(path: &str) -> String {
    source_of(path).map_or_else(|| file_key(path), |id| format!("source:{id}"))
}

/// A page goes with a rename whose new name it links to, and a source with the last page that cites it.
fn with_dependents(whole: &Snapshot, changes: &[Change], unticked: &[String]) -> BTreeSet<String> {
    let rows = changes.iter().map(|change| row_id(change.path()));
    let mut left_out: BTreeSet<String> = rows.filter(|id| unticked.contains(id)).collect();
    let pages = || {
        changes
            .iter()
            .filter(|change| is_page(change.path()))
            .filter_map(|change| Some((change.path(), whole.page(change.path())?)))
    };
    let mut settled = 0;
    while left_out.len() > settled {
        settled = left_out.len();
        let unmoved: BTreeSet<&str> = changes
            .iter()
            .filter(|change| change.moved_from().is_some())
            .map(Change::path)
            .filter(|path| left_out.contains(&row_id(path)))
            .collect();
        let linking = pages().filter(|(path, page)| {
            page.links
                .iter()
                .any(|link| whole.site().file_of(path, link).is_some_and(|target| unmoved.contains(target)))
        });
        left_out.extend(linking.map(|(path, _)| row_id(path)));
    }
    let new_sources = changes
        .iter()
        .filter(|change| change.old.is_none())
        .filter_map(|change| Some((change.path(), source_of(change.path())?)));
    for (path, id) in new_sources {
        let citers: Vec<&str> = pages()
            .filter(|(_, page)| page.list("sources").iter().any(|own| own == id))
            .map(|(path, _)| path)
            .collect();
        if !citers.is_empty() && citers.iter().all(|citer| left_out.contains(&row_id(citer))) {
            left_out.insert(row_id(path));
        }
    }
    left_out
}
