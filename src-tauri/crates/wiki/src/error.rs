use std::path::Path;

use sandtable_markdown::EditError;
use sandtable_workbench::Failure;

pub type Result<T> = std::result::Result<T, Error>;

/// A [`Failure`] that the libraries' errors turn into.
#[derive(Debug, Clone)]
pub struct Error(pub Failure);

impl Error {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self(Failure::new(code, message))
    }

    pub fn of_edit(path: &str, error: EditError) -> Self {
        let code = match error {
            EditError::NoSection { .. } => "section_not_found",
            EditError::SeveralSections { .. } => "section_ambiguous",
            EditError::NoPassage => "passage_not_found",
            EditError::SeveralPassages { .. } => "passage_ambiguous",
        };
        Self::new(code, format!("{path}: {error}"))
    }

    pub fn no_commit(name: &str) -> Self {
        let name = sandtable_workbench::words::shorten(name, 80);
        Self::new(
            "commit_not_found",
            format!("There is no published commit {name:?}. Take one from the history."),
        )
    }

    /// For `map_err`.
    pub fn at(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |error| {
            let remedy = "Check that its disk has room, and that no other program holds it";
            Self::new("io_failed", format!("Could not use {}: {error}. {remedy}.", path.display()))
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self(failure)
    }
}

impl From<git2::Error> for Error {
    fn from(error: git2::Error) -> Self {
        let remedy = match error.code() {
            git2::ErrorCode::Locked | git2::ErrorCode::Modified => {
                "Another git program is at work. Try again, and if none is running, delete the .lock file in repo"
            }
            _ => "Check that the disk has room, and run `git fsck` in repo",
        };
        Self::new(
            "git_failed",
            format!("Git failed: {}. {remedy}.", error.message().trim_end_matches(['.', ' ', ':'])),
        )
    }
}

impl From<sandtable_ingest::Error> for Error {
    fn from(error: sandtable_ingest::Error) -> Self {
        Self::new(error.code, error.message)
    }
}

impl From<sandtable_review::Error> for Error {
    fn from(error: sandtable_review::Error) -> Self {
        Self(error.into())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self(error.into())
    }
}
