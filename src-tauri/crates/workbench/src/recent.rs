//! The mods that were opened lately.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

const FILE: &str = "recent.json";
const VERSION: u32 = 1;
const KEPT: usize = 12;

#[derive(Serialize, Deserialize)]
struct Recent {
    version: u32,
    folders: Vec<PathBuf>,
}

/// Newest first, and only those that still exist.
pub(crate) fn folders(state: &Path) -> Vec<PathBuf> {
    load(state).folders.into_iter().filter(|folder| folder.is_dir()).collect()
}

pub(crate) fn remember(state: &Path, root: &Path) {
    let mut recent = load(state);
    if recent.version != VERSION {
        return;
    }
    recent.folders.retain(|folder| folder != root);
    recent.folders.insert(0, root.into());
    recent.folders.truncate(KEPT);
    let saved = serde_json::to_vec(&recent)
        .map_err(Into::into)
        .and_then(|json| std::fs::write(state.join(FILE), json));
    if let Err(error) = saved {
        tracing::warn!("the list of recent mods was not saved: {error}");
    }
}

fn load(state: &Path) -> Recent {
    let saved = std::fs::read(state.join(FILE)).ok().and_then(|json| serde_json::from_slice(&json).ok());
    saved.unwrap_or(Recent { version: VERSION, folders: Vec::new() })
}
