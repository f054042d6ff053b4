//! A wiki's folder and its repository. Reads go to git's objects, so they cost the same however long
//! the history is, and never see a write that is half done.

mod changes;
mod checkout;
mod commit;
mod create;
mod history;
mod merge;
mod remote;
mod snapshot;
mod state;
mod worktree;

pub use changes::{Change, Entry, lineage};
pub use commit::{Message, Signer, trailer};
pub use create::{Created, Origin};
pub use history::Publication;
pub use merge::{Carried, Merged};
pub use remote::{Credentials, Pulled, Remote};
pub use snapshot::{File, Snapshot};
pub use worktree::Worktree;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use git2::{ConfigLevel, Oid, Repository};
use hashlink::LruCache;
use parking_lot::{Mutex, ReentrantMutex, ReentrantMutexGuard};
use sandtable_workbench::Lock;

use crate::{Error, Result};
use snapshot::Blobs;

pub const STABLE_BRANCH: &str = "wiki/stable";
const KEPT_SNAPSHOTS: usize = 12;
/// Read by Sandtable alone, since the git program warns of the key in it.
const OWN_GIT_CONFIG: &str = "state/gitconfig";

pub struct Wiki {
    pub root: PathBuf,
    repository: ReentrantMutex<Repository>,
    blobs: Arc<Blobs>,
    /// By tree.
    snapshots: Mutex<LruCache<Oid, Arc<Snapshot>>>,
}

/// Proof that no other thread or process of ours is writing to the wiki.
pub struct WriteLock {
    _lock: Lock,
}

impl Wiki {
    pub fn is_root(folder: &Path) -> bool {
        folder.join("worktrees").is_dir()
            && ["repo/HEAD", "repo/.git"].iter().any(|mark| folder.join(mark).exists())
    }

    /// Finishes what a process that was killed left undone.
    pub fn open(folder: &Path) -> Result<Self> {
        let root = dunce::canonicalize(folder).ok().filter(|root| Self::is_root(root)).ok_or_else(|| {
            let folder = folder.display();
            Error::new(
                "workspace_not_found",
                format!("{folder} is not a wiki. Make one with: sandtable init --workspace \"{folder}\""),
            )
        })?;
        state::check_version(&root)?;
        let repository = Repository::open(root.join("repo"))?;
        if root.join(OWN_GIT_CONFIG).is_file() {
            repository.config()?.add_file(&root.join(OWN_GIT_CONFIG), ConfigLevel::App, false)?;
        }
        let wiki = Self {
            blobs: Arc::new(Blobs::of(&repository)?),
            repository: ReentrantMutex::new(repository),
            snapshots: Mutex::new(LruCache::new(KEPT_SNAPSHOTS)),
            root,
        };
        wiki.stable_commit()?;
        // A wiki that cannot be written to can still be read.
        if (wiki.has_unfinished_checkouts() || !wiki.is_linked(&wiki.stable_worktree()))
            && let Err(Error(failure)) =
                wiki.lock().and_then(|lock| wiki.ensure(&lock, &wiki.stable_worktree()))
        {
            tracing::warn!("{failure}");
        }
        Ok(wiki)
    }

    pub fn lock(&self) -> Result<WriteLock> {
        let scratch = self.state(state::SCRATCH);
        std::fs::create_dir_all(&scratch).map_err(Error::at(&scratch))?;
        let lock = WriteLock { _lock: Lock::exclusive(&self.state("lock"))? };
        self.finish_checkouts(&lock);
        Ok(lock)
    }

    pub fn stable_commit(&self) -> Result<Oid> {
        self.tip(STABLE_BRANCH)
    }

    pub fn stable(&self) -> Result<Arc<Snapshot>> {
        self.snapshot(self.stable_commit()?)
    }

    pub fn tip(&self, branch: &str) -> Result<Oid> {
        self.git().refname_to_id(&format!("refs/heads/{branch}")).map_err(|error| {
            let message = format!(
                "The branch {branch} cannot be read: {}. Restore it with git, in repo.",
                error.message()
            );
            Error::new("git_failed", message)
        })
    }

    pub fn snapshot(&self, commit: Oid) -> Result<Arc<Snapshot>> {
        let git = self.git();
        let tree = git.find_commit(commit)?.tree_id();
        if let Some(known) = self.snapshots.lock().get(&tree) {
            return Ok(known.clone());
        }
        let snapshot = Arc::new(Snapshot::of_tree(&git, &self.blobs, tree)?);
        self.snapshots.lock().insert(tree, snapshot.clone());
        Ok(snapshot)
    }

    pub fn new_file(&self, bytes: Vec<u8>) -> Result<File> {
        self.blobs.file_of(bytes)
    }

    /// A commit's id, whole or shortened.
    pub fn commit_named(&self, name: &str) -> Result<Oid> {
        let found = self.git().find_commit_by_prefix(name.trim()).map(|commit| commit.id());
        found.map_err(|_| Error::no_commit(name))
    }

    /// Whether `commit` is `tip`, or comes before it.
    pub fn contains(&self, tip: Oid, commit: Oid) -> Result<bool> {
        Ok(tip == commit || self.git().graph_descendant_of(tip, commit)?)
    }

    /// The latest commit that `one` shares with any of `others`.
    pub fn merge_base(&self, one: Oid, others: &[Oid]) -> Result<Oid> {
        self.git().merge_base_many(&[&[one], others].concat()).map_err(|_| {
            let message =
                "The two branches share no history, so they cannot be merged. Start again from stable.";
            Error::new("unrelated_history", message)
        })
    }

    pub fn set_reference(&self, _lock: &WriteLock, name: &str, commit: Oid) -> Result<()> {
        Ok(self.git().reference(name, commit, true, "sandtable").map(drop)?)
    }

    fn git(&self) -> ReentrantMutexGuard<'_, Repository> {
        self.repository.lock()
    }
}
