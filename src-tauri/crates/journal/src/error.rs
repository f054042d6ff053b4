use std::{fmt::Display, io, path::Path};

/// Why a call was refused or undone. Callers match `code`; people read `message`, which names the
/// file, the cause and the remedy.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// `TRANSACTION_*`, `PATH_*`, `ARTIFACT_*` or `CANCELLED`.
    pub code: &'static str,
    pub message: String,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The code of every failed file operation, until a caller that knows more renames it.
pub(crate) const IO_FAILED: &str = "TRANSACTION_IO_FAILED";

/// A path as people write it, without the `\\?\` of Windows.
pub(crate) fn shown(path: &Path) -> impl Display {
    dunce::simplified(path).display()
}

impl Error {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub(crate) fn io(action: impl Display, path: &Path, cause: &io::Error) -> Self {
        use io::ErrorKind::*;
        let remedy = match cause.kind() {
            StorageFull | QuotaExceeded => "Free some space on that disk",
            ReadOnlyFilesystem => "Make that disk writable",
            FileTooLarge => "Raise the limit on the size of files",
            NotFound => "Check that the file and its disk are still there",
            _ => "Close any program that is using it, check its permissions",
        };
        Self::new(
            IO_FAILED,
            format!("Could not {action} {}: {cause}. {remedy}, then try again.", shown(path)),
        )
    }

    /// Gives a failed file operation the code of the call that it ended.
    pub(crate) fn during(self, code: &'static str) -> Self {
        if self.code == IO_FAILED { Self { code, ..self } } else { self }
    }

    pub(crate) fn newer_format(code: &'static str, path: &Path, found: u32, known: u32) -> Self {
        let path = shown(path);
        Self::new(
            code,
            format!(
                "{path} has format version {found}, and this build reads version {known}. Update Sandtable."
            ),
        )
    }
}
