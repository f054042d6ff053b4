use std::io::{self, ErrorKind};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::TokenError;
use crate::secret::Secret;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    token: String,
}

pub fn read(path: &Path) -> Result<Option<Secret>, TokenError> {
    match std::fs::read(path) {
        Ok(bytes) => parse(&bytes).map(Some).ok_or_else(|| TokenError::Damaged { path: path.to_owned() }),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(TokenError::Inaccessible { path: path.to_owned(), cause }),
    }
}

/// Of two processes that race to create it, both get the winner's token.
pub fn create(path: &Path) -> Result<Secret, TokenError> {
    write_new(path)
        .or_else(|cause| read(path)?.ok_or(TokenError::Inaccessible { path: path.to_owned(), cause }))
}

fn parse(bytes: &[u8]) -> Option<Secret> {
    let stored: Stored = serde_json::from_slice(bytes).ok()?;
    Secret::parse(&stored.token).filter(|_| stored.version == VERSION)
}

fn write_new(path: &Path) -> io::Result<Secret> {
    let folder = path.parent().ok_or(ErrorKind::InvalidInput)?;
    std::fs::create_dir_all(folder)?;
    let token = Secret::random()?;
    // On Unix a temporary file is its owner's alone. On Windows it inherits that from the user's profile.
    let staged = tempfile::NamedTempFile::new_in(folder)?;
    serde_json::to_writer(&staged, &Stored { version: VERSION, token: token.reveal().to_owned() })?;
    staged.as_file().sync_all()?;
    staged.persist_noclobber(path)?;
    Ok(token)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loser_of_a_race_gets_the_winners_token() {
        let state = tempfile::tempdir().unwrap();
        let path = state.path().join("new/token.json");
        let winner = create(&path).unwrap();
        assert!(create(&path).unwrap().matches(winner.reveal()));
        assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    }

    #[test]
    fn only_a_long_token_of_this_version_is_read() {
        let stored = |version: u32, token: &str| format!(r#"{{"version":{version},"token":"{token}"}}"#);
        let long = "a".repeat(32);
        assert!(parse(stored(1, &long).as_bytes()).is_some());
        for bytes in [stored(2, &long), stored(1, &long[1..]), String::new()] {
            assert!(parse(bytes.as_bytes()).is_none(), "{bytes}");
        }
    }
}
