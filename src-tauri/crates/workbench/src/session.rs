//! One open workspace in one process. Other processes may have it open too, and share its folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use hashlink::LruCache;
use parking_lot::Mutex;
use sandtable_journal::{Journal, Limits};
use sandtable_review::{ActivityKind, NewActivity, Store};
use sandtable_workspace::{Config, LayerSpec, Scope, Snapshot, Workspace};
use serde_json::Value;

use crate::Failure;
use crate::agent::digest;
use crate::draft::Replayed;
use crate::handles::Handles;
use crate::locks::Lock;
use crate::wire::Policy;

/// Held by each process that shows the workspace to a person.
pub(crate) const SHOWN_LOCK: &str = "shown.lock";
/// Held by each that does so in a window.
pub(crate) const WINDOW_LOCK: &str = "window.lock";
pub(crate) const STORE_FILE: &str = "review.sqlite";
const LATEST_WRITE: &str = "latestWrite";
const CEILING: &str = "ceiling";
const RECOVERY_RETRY: Duration = Duration::from_secs(15);

pub(crate) struct Session {
    pub id: String,
    pub name: String,
    pub folder: PathBuf,
    pub files: Arc<Workspace>,
    pub store: Store,
    pub journal: Journal,
    pub snapshots: Handles<Snapshot>,
    pub drafts: Mutex<LruCache<u64, Replayed>>,
    /// By client name: the key of each stdio agent of this process, and its hold on that key.
    pub seats: Mutex<HashMap<String, (String, Lock)>>,
    is_read_only: bool,
    /// The same mod on the layers that other processes' proposals were made on.
    other_layers: Mutex<HashMap<LayerSpec, Arc<Workspace>>>,
    seen_write: Mutex<Option<String>>,
    blocked_recovery: Mutex<Option<Instant>>,
    announcements: Mutex<Vec<Lock>>,
}

pub(crate) struct Identity {
    pub id: String,
    pub name: String,
    pub is_read_only: bool,
}

/// Proof that no other thread or process is changing proposals or writing to the mod.
pub(crate) struct ReviewLock {
    _lock: Lock,
}

/// Where the state of the workspace at this canonical root is kept.
pub(crate) fn state_folder(state: &Path, root: &Path) -> PathBuf {
    state.join("workspaces").join(digest(root.as_os_str().as_encoded_bytes()))
}

impl Session {
    pub fn open(
        identity: Identity,
        root: &Path,
        spec: LayerSpec,
        state: &Path,
        config: &Config,
    ) -> Result<Self, Failure> {
        let folder = state_folder(state, root);
        let limits = Limits {
            max_journals: config.transaction_max_journals,
            max_journal_bytes: config.transaction_max_journal_bytes,
            artifact_max_bytes: config.artifact_max_bytes,
            artifact_max_entries: config.artifact_max_entries,
            artifact_max_single_bytes: config.artifact_max_single_bytes,
        };
        // First, since it takes back an interrupted write, and refuses a state folder inside the mod.
        let journal = Journal::open(root, &folder.join("journal"), &state.join("keys"), limits)?;
        let files = Arc::new(Workspace::open(root, spec)?);
        create_private_folder(&folder).map_err(|error| Failure::state(&folder, error))?;
        let store = {
            let _one_creator = Lock::exclusive(&folder.join("open.lock"))?;
            Store::open(&folder.join(STORE_FILE))?
        };
        Ok(Self {
            id: identity.id,
            name: identity.name,
            is_read_only: identity.is_read_only,
            seen_write: Mutex::new(store.setting(LATEST_WRITE)?),
            folder,
            files,
            store,
            journal,
            snapshots: Handles::new(32),
            drafts: Mutex::new(LruCache::new(48)),
            seats: Mutex::default(),
            other_layers: Mutex::default(),
            blocked_recovery: Mutex::default(),
            announcements: Mutex::default(),
        })
    }

    pub fn lock(&self) -> Result<ReviewLock, Failure> {
        let lock = ReviewLock { _lock: Lock::exclusive(&self.folder.join("review.lock"))? };
        if self.has_unfinished_write() {
            self.take_back_interrupted_write();
        }
        Ok(lock)
    }

    /// Waits for another process's write, or takes it back if that process died, so that no half is read.
    pub fn await_whole_files(&self) -> Result<(), Failure> {
        if self.has_unfinished_write() { self.lock().map(drop) } else { Ok(()) }
    }

    fn has_unfinished_write(&self) -> bool {
        let is_due = self.blocked_recovery.lock().is_none_or(|at| at.elapsed() > RECOVERY_RETRY);
        is_due && self.journal.has_unfinished_write() == Ok(true)
    }

    /// The journal's listing tells of one that is blocked.
    fn take_back_interrupted_write(&self) {
        if self.journal.recover().is_err() || self.journal.has_unfinished_write() != Ok(false) {
            *self.blocked_recovery.lock() = Some(Instant::now());
            return;
        }
        self.refresh(Scope::Bytes);
        self.note_write([]);
        self.record(NewActivity {
            kind: ActivityKind::Written,
            author: None,
            text: "A write was interrupted, and has been taken back".into(),
            proposal: None,
            entry: None,
            files: Vec::new(),
        });
    }

    /// Holds one of the locks that tell other processes of this one.
    pub fn announce(&self, lock: &str) -> Result<(), Failure> {
        self.announcements.lock().push(Lock::shared(&self.folder.join(lock))?);
        Ok(())
    }

    pub fn is_shown(&self) -> bool {
        Lock::is_held(&self.folder.join(SHOWN_LOCK))
    }

    /// The files on disk.
    pub fn disk(&self) -> Result<Snapshot, Failure> {
        self.catch_up()?;
        Ok(self.files.snapshot())
    }

    /// Another process's write may be ahead of our watcher.
    pub fn catch_up(&self) -> Result<(), Failure> {
        let mut seen = self.seen_write.lock();
        let latest = self.store.setting(LATEST_WRITE)?;
        if *seen != latest {
            self.refresh(Scope::Metadata);
            *seen = latest;
        }
        Ok(())
    }

    pub fn refresh(&self, scope: Scope) {
        for files in self.other_layers.lock().values().chain([&self.files]) {
            files.refresh(scope.clone());
        }
    }

    /// Call after the journal may have touched these files.
    pub fn note_write<'a>(&self, paths: impl IntoIterator<Item = &'a str>) {
        self.refresh(Scope::Paths(paths.into_iter().map(|path| self.files.root().join(path)).collect()));
        let mark = uuid::Uuid::new_v4().to_string();
        let mut seen = self.seen_write.lock();
        if self.store.set(LATEST_WRITE, Some(&mark)).is_ok() {
            *seen = Some(mark);
        }
    }

    pub fn layers(&self) -> Value {
        serde_json::to_value(self.files.spec()).unwrap_or_default()
    }

    /// The mod on a proposal's layers, or on ours if those are gone.
    pub fn files_on(&self, layers: &Value) -> Arc<Workspace> {
        let other =
            serde_json::from_value::<LayerSpec>(layers.clone()).ok().filter(|spec| spec != self.files.spec());
        let Some(spec) = other else { return self.files.clone() };
        let open = |spec: &LayerSpec| {
            Workspace::open(self.files.root(), spec.clone()).map_or_else(|_| self.files.clone(), Arc::new)
        };
        self.other_layers.lock().entry(spec).or_insert_with_key(open).clone()
    }

    /// The most that any agent may do here.
    pub fn ceiling(&self) -> Result<Option<Policy>, Failure> {
        Ok(if self.is_read_only { Some(Policy::ReadOnly) } else { self.store.setting(CEILING)? })
    }

    pub fn set_ceiling(&self, ceiling: Option<Policy>) -> Result<(), Failure> {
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

    /// The feed is a convenience: its failure must not turn work that was done into an error.
    pub fn record(&self, activity: NewActivity) {
        if let Err(error) = self.store.record(activity) {
            tracing::warn!("{error}");
        }
    }
}

fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
