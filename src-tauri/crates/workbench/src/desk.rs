//! What every open workspace has, whatever its kind: proposals, comments, activity and agents.
//! Other processes may have it open too, and share its folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::{FairMutex, Mutex};
use sandtable_review::{ActivityKind, Anchor, Author, Comment, NewActivity, Presence, Proposal, Store, now};

use crate::agent::digest;
use crate::proposals::{checked_text, not_found};
use crate::wire::Policy;
use crate::{Failure, Lock, words};

/// Held by each process that can show the workspace to a person.
pub(crate) const OFFERED_LOCK: &str = "offered.lock";
/// Held by each that does so now.
const SHOWN_LOCK: &str = "shown.lock";
/// Held by each that does so in a window.
pub(crate) const WINDOW_LOCK: &str = "window.lock";
pub(crate) const STORE_FILE: &str = "review.sqlite";
const CEILING: &str = "ceiling";

pub struct Desk {
    pub id: String,
    pub name: String,
    /// Canonical.
    pub root: PathBuf,
    pub store: Store,
    /// Its part of Sandtable's state.
    pub folder: PathBuf,
    /// By client name: the key of each stdio agent of this process, and its hold on that key.
    pub(crate) seats: Mutex<HashMap<String, (String, Lock)>>,
    /// By key: what this process last stored of each agent.
    pub(crate) presences: Mutex<HashMap<String, Presence>>,
    /// The principal that registered it, and alone reaches it.
    pub(crate) owner: Option<String>,
    is_read_only: bool,
    announcements: Mutex<Vec<Lock>>,
    shown: Mutex<Option<Lock>>,
    /// This process serves it to browsers.
    is_served: AtomicBool,
    review_queue: FairMutex<()>,
}

pub(crate) struct Identity {
    pub id: String,
    pub name: String,
    pub is_read_only: bool,
    pub owner: Option<String>,
}

/// Proof that no other thread or process is changing proposals, or writing what they propose.
pub struct ReviewLock {
    _lock: Lock,
}

/// Where the state of the workspace at this canonical root is kept.
pub(crate) fn state_folder(state: &Path, root: &Path) -> PathBuf {
    state.join("workspaces").join(digest(root.as_os_str().as_encoded_bytes()))
}

impl Desk {
    pub(crate) fn open(identity: Identity, root: &Path, state: &Path) -> Result<Self, Failure> {
        let folder = state_folder(state, root);
        create_private_folder(&folder).map_err(|error| Failure::state(&folder, error))?;
        let _one_creator = Lock::exclusive(&folder.join("open.lock"))?;
        Ok(Self {
            id: identity.id,
            name: identity.name,
            is_read_only: identity.is_read_only,
            owner: identity.owner,
            root: root.into(),
            store: Store::open(&folder.join(STORE_FILE))?,
            folder,
            seats: Mutex::default(),
            presences: Mutex::default(),
            announcements: Mutex::default(),
            shown: Mutex::default(),
            is_served: AtomicBool::new(false),
            review_queue: FairMutex::default(),
        })
    }

    pub fn lock(&self) -> Result<ReviewLock, Failure> {
        Ok(ReviewLock { _lock: Lock::in_turn(&self.folder.join("review.lock"), &self.review_queue)? })
    }

    /// Holds one of the locks that tell other processes of this one.
    pub(crate) fn announce(&self, lock: &str) -> Result<(), Failure> {
        self.announcements.lock().push(Lock::shared(&self.folder.join(lock))?);
        Ok(())
    }

    /// `None` where this process shows it in a window.
    pub(crate) fn set_visits(&self, visits: Option<usize>) -> Result<(), Failure> {
        self.is_served.store(visits.is_some(), Ordering::Relaxed);
        *self.shown.lock() =
            (visits != Some(0)).then(|| Lock::shared(&self.folder.join(SHOWN_LOCK))).transpose()?;
        Ok(())
    }

    pub fn is_shown(&self) -> bool {
        Lock::is_held(&self.folder.join(SHOWN_LOCK))
    }

    pub fn how_to_open(&self) -> String {
        if self.is_served.load(Ordering::Relaxed) {
            return "Ask the person to open this server's page in their browser.".into();
        }
        format!("Ask the person to run: sandtable \"{}\"", self.root.display())
    }

    /// The most that any agent may do here.
    pub(crate) fn ceiling(&self) -> Result<Option<Policy>, Failure> {
        Ok(if self.is_read_only { Some(Policy::ReadOnly) } else { self.store.setting(CEILING)? })
    }

    pub(crate) fn set_ceiling(&self, ceiling: Option<Policy>) -> Result<(), Failure> {
        self.check_writable()?;
        Ok(self.store.set(CEILING, ceiling.as_ref())?)
    }

    pub fn check_writable(&self) -> Result<(), Failure> {
        if self.is_read_only {
            let message = format!(
                "{} is read-only. Change its entry in the configuration file to write to it.",
                self.name
            );
            return Err(Failure::new("WRITE_POLICY_DISABLED", message));
        }
        Ok(())
    }

    pub fn proposal(&self, id: &str) -> Result<Proposal, Failure> {
        self.store.proposal(id)?.ok_or_else(|| not_found(id))
    }

    pub fn comment(
        &self,
        proposal: &Proposal,
        author: Author,
        text: String,
        anchor: Option<Anchor>,
        reply_to: Option<u32>,
    ) -> Result<Comment, Failure> {
        let text = checked_text("comment", Some(text))?
            .ok_or_else(|| Failure::invalid("The comment is empty. Write something."))?;
        if let Some(id) = reply_to
            && !self.store.comments(&proposal.id)?.iter().any(|comment| comment.id == id)
        {
            return Err(Failure::new(
                "COMMENT_NOT_FOUND",
                format!("{} has no comment {id}. Answer one of its comments, or none.", proposal.id),
            ));
        }
        let comment = Comment {
            id: 0,
            author,
            text,
            anchor,
            reply_to,
            revision: proposal.latest_revision(),
            created_at: now(),
        };
        Ok(self.store.add_comment(&proposal.id, comment)?)
    }

    /// Saves why a proposal does not apply, or that it does, and tells its agent of the turn.
    pub fn set_stale(&self, proposal: &mut Proposal, stale: Option<String>) -> Result<(), Failure> {
        if proposal.stale == stale {
            return Ok(());
        }
        if proposal.stale.is_some() != stale.is_some() {
            let text =
                stale.as_ref().map_or("It applies again".into(), |reason| format!("It is stale. {reason}"));
            self.record(NewActivity::new(ActivityKind::Verdict, &proposal.author, text).about(&proposal.id));
            (proposal.is_unread, proposal.updated_at) = (true, now());
        }
        proposal.stale = stale;
        Ok(self.store.save(proposal)?)
    }

    /// The feed is a convenience: its failure must not turn work that was done into an error.
    pub fn record(&self, activity: NewActivity) {
        if let Err(error) = self.store.record(activity) {
            tracing::warn!("{error}");
        }
    }

    pub fn record_verdict(&self, proposal: &Proposal, verb: &str) {
        let text = format!("{verb} “{}”", words::shorten(&proposal.title(), 120));
        self.record(NewActivity::new(ActivityKind::Verdict, &Author::person(), text).about(&proposal.id));
    }
}

pub(crate) fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
