use std::path::PathBuf;

use crate::Error;

/// Where Sandtable keeps its own files.
#[derive(Debug, Clone)]
pub struct Home {
    pub config: PathBuf,
    pub state: PathBuf,
    /// Where hoi4-agent-tools keeps its configuration.
    pub older_config: Option<PathBuf>,
}

impl Home {
    pub const VARIABLE: &str = "SANDTABLE_HOME";

    /// Under `SANDTABLE_HOME`, or else in the platform's folders. Creates nothing.
    pub fn locate() -> Result<Self, Error> {
        let missing =
            || Error::new("CONFIG_READ_FAILED", "No home folder was found. Set SANDTABLE_HOME to a folder.");
        match Self::named() {
            Some(home) => Ok(Self::under(home)),
            None => {
                let folders = directories::ProjectDirs::from("", "", "sandtable").ok_or_else(missing)?;
                let by_variable = ["APPDATA", "XDG_CONFIG_HOME"]
                    .into_iter()
                    .filter_map(std::env::var_os)
                    .map(PathBuf::from);
                let older = by_variable.chain(Self::of_user().map(|user| user.join(".config")));
                Ok(Self {
                    config: folders.config_dir().into(),
                    state: folders.data_local_dir().into(),
                    older_config: older
                        .map(|folder| folder.join("hoi4-agent-tools/config.json"))
                        .find(|file| file.is_file()),
                })
            }
        }
    }

    /// The folder that [`Self::VARIABLE`] names.
    pub fn named() -> Option<PathBuf> {
        std::path::absolute(std::env::var_os(Self::VARIABLE)?).ok()
    }

    pub fn under(folder: PathBuf) -> Self {
        Self { state: folder.join("state"), config: folder, older_config: None }
    }

    pub fn config_file(&self) -> PathBuf {
        self.config.join("config.json")
    }

    /// The person's own folder.
    pub fn of_user() -> Option<PathBuf> {
        directories::BaseDirs::new().map(|folders| folders.home_dir().into())
    }
}
