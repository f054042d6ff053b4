//! Finds the game's user directory, which holds its logs.

use std::path::{Path, PathBuf};

use sandtable_script::BOM;

use crate::{Config, Home};

const USUAL: &str = "Paradox Interactive/Hearts of Iron IV";

/// As configured, or as the game's launcher has it, or the system's usual one. It need not exist.
pub fn find_user_folder(config: &Config, game: Option<&Path>) -> PathBuf {
    let variable = || std::env::var_os("HOI4_USER_ROOT").filter(|path| !path.is_empty()).map(PathBuf::from);
    let named = config.game_user_root.clone().or_else(variable).or_else(|| of_launcher(game?));
    named.unwrap_or_else(|| usual(game))
}

fn of_launcher(game: &Path) -> Option<PathBuf> {
    let bytes = std::fs::read(game.join("launcher-settings.json")).ok()?;
    let settings: serde_json::Value =
        serde_json::from_slice(bytes.strip_prefix(BOM).unwrap_or(&bytes)).ok()?;
    let path = settings["gameDataPath"].as_str().filter(|path| !path.is_empty())?.replace('\\', "/");
    let (first, rest) = path.split_once('/').unwrap_or((&path, ""));
    let start = match first {
        "%USER_DOCUMENTS%" => documents(Some(game))?,
        "$LINUX_DATA_HOME" => directories::BaseDirs::new()?.data_dir().into(),
        "~" => Home::of_user()?,
        _ if first.starts_with(['%', '$']) => std::env::var_os(first.trim_matches(['%', '$']))?.into(),
        _ => return Some(game.join(&path)),
    };
    Some(start.join(rest))
}

fn usual(game: Option<&Path>) -> PathBuf {
    let data = || Some(directories::BaseDirs::new()?.data_dir().to_owned());
    let above = if cfg!(target_os = "linux") { data() } else { documents(game) };
    above.unwrap_or_default().join(USUAL)
}

/// On Linux, only a Windows build under Proton has documents, in its prefix.
fn documents(game: Option<&Path>) -> Option<PathBuf> {
    let steam_apps = game.and_then(|game| game.ancestors().nth(2)).filter(|_| cfg!(target_os = "linux"));
    let in_proton = steam_apps.map(|folder| {
        folder
            .join(format!("compatdata/{}/pfx/drive_c/users/steamuser/Documents", crate::discovery::STEAM_APP))
    });
    in_proton.filter(|folder| folder.is_dir()).or_else(|| {
        let folders = directories::UserDirs::new()?;
        Some(folders.document_dir().map_or_else(|| folders.home_dir().join("Documents"), Path::to_owned))
    })
}
