//! A fresh copy of the fixture mod, with a proposal waiting.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::locks::Lock;
use crate::session::{SHOWN_LOCK, state_folder};
use crate::wire::WorkspaceInfo;
use crate::{Agent, Failure, Workbench};

const MOD_FOLDER: &str = "demo";
const KEPT_COPIES: usize = 8;

pub struct Demo {
    /// Relative paths, and their bytes.
    pub files: Vec<(String, &'static [u8])>,
    /// The rewrite that makes the waiting proposal.
    pub tool: &'static str,
    pub arguments: Value,
}

impl Workbench {
    pub fn open_demo(&self) -> Result<WorkspaceInfo, Failure> {
        let Demo { files, tool, arguments } = &self.parts.demo;
        let copies = self.state_root().join("demos");
        self.remove_old_copies(&copies);
        let root =
            copies.join(format!("{}-{}", sandtable_review::now(), std::process::id())).join(MOD_FOLDER);
        for (path, bytes) in files {
            let file = root.join(path);
            let written = std::fs::create_dir_all(file.parent().unwrap_or(&root))
                .and_then(|()| std::fs::write(&file, bytes));
            written.map_err(|error| Failure::state(&file, error))?;
        }
        let session = self.open(&root)?;
        if let Some(arguments) = arguments.as_object() {
            self.propose_as(&Agent::with_token("demo", "Demo agent"), &session, tool, arguments.clone())?;
        }
        self.describe(&session)
    }

    fn remove_old_copies(&self, copies: &Path) {
        let mut folders: Vec<PathBuf> =
            std::fs::read_dir(copies).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        folders.sort();
        for copy in folders.iter().rev().skip(KEPT_COPIES) {
            let Ok(root) = sandtable_workspace::Workspace::canonical_root(&copy.join(MOD_FOLDER)) else {
                continue;
            };
            let state = state_folder(self.state_root(), &root);
            if !Lock::is_held(&state.join(SHOWN_LOCK))
                && let Err(error) =
                    std::fs::remove_dir_all(copy).and_then(|()| std::fs::remove_dir_all(&state))
            {
                tracing::warn!("an old copy of the demo was not removed from {}: {error}", copy.display());
            }
        }
    }
}
