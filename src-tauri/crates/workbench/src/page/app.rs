use std::path::{Path, PathBuf};

use sandtable_workspace::{Home, Scope, Workspace, is_mod, mod_name};

use crate::wire::{Adapter, AppState, Connection, Event, Folder, Folders, Policy};
use crate::{Failure, Workbench, recent};

const MAX_BROWSED: usize = 2000;

impl Workbench {
    pub fn app_state(&self) -> Result<AppState, Failure> {
        let named = |root: PathBuf| Folder { name: mod_name(&root), ..folder(&root) };
        Ok(AppState {
            version: env!("CARGO_PKG_VERSION").into(),
            workspaces: self
                .sessions()
                .iter()
                .map(|session| self.describe(session))
                .collect::<Result<_, _>>()?,
            recent: recent::folders(self.state_root()).into_iter().map(named).collect(),
            adapter: self.adapter.get().cloned().unwrap_or(Adapter::Starting),
            policy: self.own_policy(),
            notices: self.notices.lock().clone(),
        })
    }

    pub fn connection(&self) -> Result<Connection, Failure> {
        Ok(self.connection.lock().clone())
    }

    pub fn browse_folders(&self, path: Option<String>) -> Result<Folders, Failure> {
        let start = path.map(PathBuf::from).or_else(Home::of_user).unwrap_or_else(|| ".".into());
        let current = Workspace::canonical_root(&start)?;
        let entries = std::fs::read_dir(&current).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut children: Vec<Folder> =
            entries.filter(|path| path.is_dir()).take(MAX_BROWSED).map(|path| folder(&path)).collect();
        children.sort_by_cached_key(|child| (child.name.starts_with('.'), child.name.to_lowercase()));
        Ok(Folders {
            current: folder(&current),
            parent: current.parent().map(|parent| parent.display().to_string()),
            children,
        })
    }

    pub fn rescan(&self) -> Result<(), Failure> {
        self.sessions().iter().for_each(|session| session.refresh(Scope::Metadata));
        Ok(())
    }

    pub fn set_ceiling(&self, workspace: String, ceiling: Option<Policy>) -> Result<(), Failure> {
        self.session(&workspace)?.set_ceiling(ceiling)?;
        self.emit(&Event::App);
        Ok(())
    }
}

fn folder(path: &Path) -> Folder {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into();
    Folder { name, path: path.display().to_string(), is_mod: is_mod(path) }
}
