//! A mod and the layers beneath it, seen through immutable snapshots. Nothing here writes to a mod.

mod config;
mod content;
mod discovery;
mod error;
mod game_log;
pub mod git;
mod home;
mod installed;
mod layer;
mod memo;
mod snapshot;
mod user_folder;
mod watch;
mod workspace;

pub use config::*;
pub use content::Content;
pub use discovery::{LayerSpec, check_is_game, check_is_mod, find_game, find_mod_root, is_mod, mod_name};
pub use error::Error;
pub use game_log::{GameLog, Log, LogEntry};
pub use home::Home;
pub use installed::{InstalledMod, Source, installed_mods, mods_in};
pub use layer::{Layer, LayerKind, MAX_FILE_BYTES, Stamp, stamp};
pub use snapshot::{Difference, File, Overlay, Snapshot};
pub use user_folder::find_user_folder;
pub use watch::Alarm;
pub use workspace::{Scope, Workspace};

/// `gfx//ui\a.dds` as `gfx/ui/a.dds`.
pub fn normalise(path: &str) -> String {
    path.trim().split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
}

/// The folder and the name. The root folder is empty.
pub fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Whether `path` ends in one of these extensions, in any letter case.
pub fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|one| one.eq_ignore_ascii_case(own)))
}

/// Whether `path` lies in `folder` or beneath it, in any letter case.
pub fn is_within(path: &str, folder: &str) -> bool {
    path.split_at_checked(folder.len())
        .is_some_and(|(start, rest)| start.eq_ignore_ascii_case(folder) && rest.starts_with('/'))
}

/// Whether a file of this name holds text that people edit.
pub fn is_text(path: &str) -> bool {
    const TEXT: &[&str] = &[
        "txt", "yml", "yaml", "gui", "gfx", "asset", "mod", "dlc", "map", "csv", "lua", "json", "md", "fnt",
        "shader", "fxh", "sfx", "settings",
    ];
    has_extension(path, TEXT)
}

/// `path` is relative to the mod.
pub fn is_descriptor(path: &str) -> bool {
    path.eq_ignore_ascii_case(discovery::DESCRIPTOR)
}
