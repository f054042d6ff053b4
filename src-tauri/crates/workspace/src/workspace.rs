use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::discovery::{self, DESCRIPTOR};
use crate::layer::{LayerState, Suspects};
use crate::watch::Watch;
use crate::{Content, Error, LayerKind, LayerSpec, Overlay, Snapshot, normalise, split_path};

/// A mod on disk, and the latest snapshot of it.
pub struct Workspace {
    root: PathBuf,
    spec: LayerSpec,
    state: Mutex<State>,
}

struct State {
    snapshot: Snapshot,
    descriptor: Option<Arc<Content>>,
    notices: Vec<String>,
    watch: Watch,
}

/// How closely a refresh looks at what has been read so far.
#[derive(Debug, Clone)]
pub enum Scope {
    /// The bytes of these absolute paths, and the metadata of all beneath them.
    Paths(Vec<PathBuf>),
    /// Every folder, and every file's size and time.
    Metadata,
    /// Every folder, and every file's bytes.
    Bytes,
}

impl Workspace {
    pub fn canonical_root(path: &Path) -> Result<PathBuf, Error> {
        let shown = path.display();
        let root = dunce::canonicalize(path).map_err(|error| {
            Error::new(
                "WORKSPACE_ROOT_MISSING",
                format!("Could not open {shown}: {error}. Choose the folder of a mod or a wiki."),
            )
        })?;
        std::fs::read_dir(&root).map(|_| root).map_err(|error| {
            let message =
                format!("Could not list {shown}: {error}. Choose the folder that holds descriptor.mod.");
            Error::new("WORKSPACE_INACCESSIBLE", message)
        })
    }

    pub fn open(root: &Path, spec: LayerSpec) -> Result<Self, Error> {
        let root = Self::canonical_root(root)?;
        let state = Mutex::new(State::discover(&root, &spec)?);
        Ok(Self { root, spec, state })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn spec(&self) -> &LayerSpec {
        &self.spec
    }

    pub fn notices(&self) -> Vec<String> {
        self.state.lock().notices.clone()
    }

    /// The files now, with every change that the watcher has reported. While nothing changes, it is the
    /// same snapshot.
    pub fn snapshot(&self) -> Snapshot {
        self.refresh(None)
    }

    /// Like [`Self::snapshot`], but leaves a save that is still under way for later.
    pub fn settled_snapshot(&self) -> Snapshot {
        let state = self.state.lock();
        if state.watch.settles_at().is_none_or(|at| at > Instant::now()) {
            return state.snapshot.clone();
        }
        drop(state);
        self.snapshot()
    }

    /// Parks this thread until [`Self::settled_snapshot`] may have news, and at most for `longest`.
    pub fn park_until_news(&self, longest: Duration) {
        let settles_at = {
            let watch = &self.state.lock().watch;
            watch.unpark_on_news();
            watch.settles_at()
        };
        let left = settles_at.map(|at| at.saturating_duration_since(Instant::now()));
        std::thread::park_timeout(left.unwrap_or(longest).min(longest));
    }

    /// Looks at `scope` too.
    pub fn refresh(&self, scope: impl Into<Option<Scope>>) -> Snapshot {
        let mut state = self.state.lock();
        for scope in state.watch.take().into_iter().chain(scope.into()) {
            let old = state.snapshot.states();
            let new: Vec<_> = old
                .iter()
                .map(|layer| refreshed(layer, &scope).map_or_else(|| layer.clone(), Arc::new))
                .collect();
            if old.iter().zip(&new).all(|(old, new)| Arc::ptr_eq(old, new)) {
                continue;
            }
            state.snapshot = Snapshot::new(new, Overlay::new(), None);
            if descriptor(&state.snapshot) != state.descriptor {
                match State::discover(&self.root, &self.spec) {
                    Ok(discovered) => *state = discovered,
                    Err(error) => state.notices = vec![error.message],
                }
            }
        }
        state.snapshot.clone()
    }
}

impl State {
    fn discover(root: &Path, spec: &LayerSpec) -> Result<Self, Error> {
        let (layers, notices) = discovery::layers(root, spec)?;
        let edited = layers.iter().filter(|layer| matches!(layer.kind, LayerKind::Parent | LayerKind::Mod));
        let watch = Watch::start(edited.map(|layer| layer.root.clone()).collect());
        let states = layers.into_iter().map(|layer| Arc::new(LayerState::new(layer))).collect();
        let snapshot = Snapshot::new(states, Overlay::new(), None);
        Ok(Self { descriptor: descriptor(&snapshot), snapshot, notices, watch })
    }
}

fn descriptor(snapshot: &Snapshot) -> Option<Arc<Content>> {
    snapshot.read(&snapshot.find_rooted(&format!("mod:{DESCRIPTOR}"))?).ok()
}

fn refreshed(state: &LayerState, scope: &Scope) -> Option<LayerState> {
    let (all, none) = (&|_: &str| true, &|_: &str| false);
    let paths = match scope {
        Scope::Metadata => return state.refreshed(&Suspects { folder: all, stamp: all, bytes: none }),
        Scope::Bytes => return state.refreshed(&Suspects { folder: all, stamp: all, bytes: all }),
        Scope::Paths(paths) => paths,
    };
    let inside = paths.iter().filter_map(|path| path.strip_prefix(&state.layer.root).ok());
    let named: HashSet<String> =
        inside.map(|path| normalise(&path.to_string_lossy()).to_lowercase()).collect();
    if named.is_empty() {
        return None;
    }
    let above: HashSet<&str> = named.iter().flat_map(|path| and_above(path)).collect();
    let is_beneath = |path: &str| and_above(path).any(|folder| named.contains(folder));
    // Windows reports a folder whenever a file in it changes, so a named folder's files are only stat'ed.
    state.refreshed(&Suspects {
        folder: &|folder| above.contains(folder) || is_beneath(folder),
        stamp: &is_beneath,
        bytes: &|path| named.contains(path),
    })
}

fn and_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| split_path(path).0))
}
