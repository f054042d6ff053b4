use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use parking_lot::{Mutex, RwLock};
use sandtable_review::Store;
use sandtable_scene::{Filter, Pixels, Scene, Viewport};
use sandtable_workspace::{
    Config, DependencyEntry, Home, LayerKind, LayerSpec, Workspace, WorkspaceEntry, check_is_mod, find_game,
    mod_name,
};

use crate::handles::Handles;
use crate::locks::Lock;
use crate::session::{Identity, SHOWN_LOCK, STORE_FILE, Session, WINDOW_LOCK, state_folder};
use crate::wire::{Adapter, Connection, Event, Policy, WorkspaceInfo};
use crate::{Area, Demo, Failure, Viewer, monitor, recent, words};

pub struct Settings {
    pub home: Home,
    pub config: Config,
    pub game: Option<PathBuf>,
    /// For the agents that connect to this process.
    pub policy: Option<Policy>,
    /// Whether this process serves the page.
    pub shows_ui: bool,
}

pub struct Parts {
    pub areas: Vec<Box<dyn Area>>,
    pub renderer: Box<dyn Renderer>,
    pub demo: Demo,
}

pub trait Renderer: Send + Sync {
    /// May wait until it is known.
    fn adapter(&self) -> Adapter;

    fn render(&self, scene: &Scene, viewport: &Viewport, filter: &Filter) -> Result<Pixels, String>;
}

type Subscriber = Box<dyn Fn(&Event) -> bool + Send + Sync>;

pub struct Workbench {
    pub(crate) settings: Settings,
    pub(crate) parts: Parts,
    pub(crate) adapter: OnceLock<Adapter>,
    pub(crate) connection: Mutex<Connection>,
    pub(crate) notices: Mutex<Vec<String>>,
    pub(crate) scenes: Handles<Arc<Scene>>,
    sessions: RwLock<Vec<Arc<Session>>>,
    subscribers: Mutex<Vec<Subscriber>>,
    is_window: AtomicBool,
    is_closing: AtomicBool,
    this: Weak<Self>,
}

impl Workbench {
    pub fn new(settings: Settings, parts: Parts) -> Arc<Self> {
        let workbench = Arc::new_cyclic(|this| Self {
            settings,
            parts,
            adapter: OnceLock::new(),
            connection: Mutex::default(),
            notices: Mutex::default(),
            scenes: Handles::new(16),
            sessions: RwLock::default(),
            subscribers: Mutex::default(),
            is_window: AtomicBool::new(false),
            is_closing: AtomicBool::new(false),
            this: this.clone(),
        });
        if workbench.settings.shows_ui {
            let workbench = workbench.clone();
            std::thread::spawn(move || {
                workbench.adapter.get_or_init(|| workbench.parts.renderer.adapter());
                workbench.emit(&Event::App);
            });
        }
        workbench
    }

    /// Opens all workspaces of the configuration file that can be, and tells of the first that cannot.
    pub fn open_configured(&self) -> Result<(), Failure> {
        let opened: Vec<_> =
            self.settings.config.workspaces.iter().map(|entry| self.open(&entry.root)).collect();
        opened.into_iter().try_for_each(|result| result.map(drop))
    }

    pub fn open_workspace(&self, path: String) -> Result<WorkspaceInfo, Failure> {
        let session = self.open(Path::new(&path))?;
        if self.settings.shows_ui {
            recent::remember(self.state_root(), session.files.root());
        }
        self.describe(&session)
    }

    pub fn close_workspace(&self, workspace: String) -> Result<(), Failure> {
        self.sessions.write().retain(|session| session.id != workspace);
        self.emit(&Event::App);
        Ok(())
    }

    /// Asks a window that has this mod open to come forward. False if there is none.
    pub fn raise_window(&self, path: &Path) -> bool {
        let Ok(root) = Workspace::canonical_root(path) else { return false };
        let folder = state_folder(self.state_root(), &root);
        let raise = Event::Raise { workspace: String::new() };
        Lock::is_held(&folder.join(WINDOW_LOCK))
            && Store::open(&folder.join(STORE_FILE)).and_then(|store| store.signal(&raise)).is_ok()
    }

    /// From now on, a second launch on one of this process's mods raises it instead.
    pub fn mark_as_window(&self) {
        self.is_window.store(true, Ordering::SeqCst);
        for error in self.sessions().iter().filter_map(|session| session.announce(WINDOW_LOCK).err()) {
            self.add_notice(error.message);
        }
    }

    pub fn set_connection(&self, connection: Connection) {
        *self.connection.lock() = connection;
    }

    pub fn add_notice(&self, notice: String) {
        self.notices.lock().push(notice);
        self.emit(&Event::App);
    }

    /// The subscriber is dropped once it returns false.
    pub fn subscribe(&self, subscriber: Subscriber) {
        self.subscribers.lock().push(subscriber);
    }

    /// Cancels calls, and waits for a write that is under way to finish or be taken back.
    pub fn shut_down(&self) {
        self.is_closing.store(true, Ordering::SeqCst);
        let sessions = std::mem::take(&mut *self.sessions.write());
        sessions.iter().for_each(|session| drop(session.lock()));
    }

    pub(crate) fn is_closing(&self) -> bool {
        self.is_closing.load(Ordering::SeqCst)
    }

    pub(crate) fn emit(&self, event: &Event) {
        self.subscribers.lock().retain(|subscriber| subscriber(event));
    }

    pub(crate) fn state_root(&self) -> &Path {
        self.settings.config.server_state_root.as_deref().unwrap_or(&self.settings.home.state)
    }

    /// What this process's flags allow.
    pub(crate) fn own_policy(&self) -> Policy {
        let configured = self.settings.config.write_policy.as_deref();
        let named = || Policy::ALL.into_iter().find(|policy| Some(policy.name()) == configured);
        self.settings.policy.or_else(named).unwrap_or_default()
    }

    pub(crate) fn policy_in(&self, session: &Session) -> Result<Policy, Failure> {
        Ok(self.own_policy().min(session.ceiling()?.unwrap_or(Policy::Autonomous)))
    }

    pub(crate) fn sessions(&self) -> Vec<Arc<Session>> {
        self.sessions.read().clone()
    }

    /// `name`, `auto_name` and `mod_name` all mean the same workspace.
    pub(crate) fn session(&self, id: &str) -> Result<Arc<Session>, Failure> {
        fn stem(id: &str) -> &str {
            id.strip_prefix("auto_").or(id.strip_prefix("mod_")).unwrap_or(id)
        }
        let sessions = self.sessions();
        let exact = sessions.iter().find(|session| session.id == id);
        exact.or_else(|| sessions.iter().find(|session| stem(&session.id) == stem(id))).cloned().ok_or_else(
            || {
                let open = words::some_of(sessions.iter().map(|session| &session.id));
                let remedy =
                    if open.is_empty() { "Open a mod first".into() } else { format!("Use one of: {open}") };
                Failure::new(
                    "WORKSPACE_NOT_REGISTERED",
                    format!("No workspace {:?} is open. {remedy}.", words::shorten(id, 80)),
                )
            },
        )
    }

    pub(crate) fn area(&self, name: &str) -> Result<&dyn Area, Failure> {
        let area = self.areas().find(|area| area.name() == name);
        area.ok_or_else(|| {
            Failure::new("AREA_UNKNOWN", format!("This build cannot work on {name:?}. Update Sandtable."))
        })
    }

    pub(crate) fn areas(&self) -> impl Iterator<Item = &dyn Area> {
        self.parts.areas.iter().map(|area| &**area)
    }

    pub(crate) fn viewer(&self, view: &str) -> Result<(&dyn Area, &dyn Viewer), Failure> {
        let area = self.area(view.split(':').next().unwrap_or_default()).ok();
        let unknown =
            || Failure::new("VIEW_NOT_FOUND", format!("There is no view {view:?}. Choose another."));
        area.and_then(|area| Some((area, area.viewer()?))).ok_or_else(unknown)
    }

    pub(crate) fn describe(&self, session: &Session) -> Result<WorkspaceInfo, Failure> {
        let disk = session.files.settled_snapshot();
        Ok(WorkspaceInfo {
            id: session.id.clone(),
            name: session.name.clone(),
            root: session.files.root().display().to_string(),
            game: disk
                .layers()
                .find(|layer| layer.kind == LayerKind::Game)
                .map(|layer| layer.root.display().to_string()),
            layers: disk.layers().map(|layer| layer.name.clone()).collect(),
            ceiling: session.ceiling()?,
            agents: session.present_agents()?,
            notices: session.files.notices(),
        })
    }

    pub(crate) fn open(&self, path: &Path) -> Result<Arc<Session>, Failure> {
        let root = Workspace::canonical_root(path)?;
        let mut sessions = self.sessions.write();
        if let Some(open) = sessions.iter().find(|session| session.files.root() == root) {
            return Ok(open.clone());
        }
        let config = &self.settings.config;
        let is_this =
            |entry: &&WorkspaceEntry| Workspace::canonical_root(&entry.root).is_ok_and(|other| other == root);
        let entry = config.workspaces.iter().find(is_this).cloned().unwrap_or_default();
        check_is_mod(&root)?;
        let is_game = entry.kind.as_deref() == Some("game") || root.join("launcher-settings.json").is_file();
        let identity = Identity {
            id: entry.id.clone().unwrap_or_else(|| unused_id(&root, &sessions)),
            name: entry.name.clone().unwrap_or_else(|| mod_name(&root)),
            is_read_only: is_game
                || config.workspaces.iter().filter(is_this).any(WorkspaceEntry::is_read_only),
        };
        let named_game = self.settings.game.clone().or(entry.game_root).or(config.game_root.clone());
        let game =
            named_game.or_else(|| std::env::var_os("HOI4_GAME_ROOT").map(PathBuf::from)).or_else(find_game);
        let plain_parents = entry
            .dependency_roots
            .into_iter()
            .map(|root| DependencyEntry { root, replace_paths: Vec::new() });
        let spec = LayerSpec {
            game: game.filter(|_| !is_game).map(|game| std::path::absolute(&game).unwrap_or(game)),
            parents: plain_parents.chain(entry.dependencies).collect(),
            replace_paths: entry.replace_paths,
            mod_roots: config.mod_roots.clone(),
        };
        let session = Arc::new(Session::open(identity, &root, spec, self.state_root(), config)?);
        if self.settings.shows_ui {
            session.announce(SHOWN_LOCK)?;
            monitor::start(self.this.clone(), &session);
        }
        if self.is_window.load(Ordering::SeqCst) {
            session.announce(WINDOW_LOCK)?;
        }
        sessions.push(session.clone());
        drop(sessions);
        self.emit(&Event::App);
        Ok(session)
    }
}

fn unused_id(root: &Path, open: &[Arc<Session>]) -> String {
    let name = root.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let parts: Vec<&str> =
        name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty()).collect();
    let mut id = format!("auto_{}", if parts.is_empty() { "mod".into() } else { parts.join("_") });
    id.truncate(58);
    let numbered = (1..).map(|number| if number == 1 { id.clone() } else { format!("{id}_{number}") });
    numbered
        .into_iter()
        .find(|id| open.iter().all(|session| session.id != *id))
        .expect("numbers do not run out")
}
