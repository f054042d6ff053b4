use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use rusqlite::{Connection, Params, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Comment, Proposal};

const VERSION: i64 = 1;
const KEPT_DECIDED: u32 = 200;
const SCHEMA: &str = "
    CREATE TABLE proposals (number INTEGER PRIMARY KEY, id TEXT UNIQUE, is_open INTEGER, is_unread INTEGER,
        agent TEXT, updated_at INTEGER, json TEXT);
    CREATE TABLE comments (id INTEGER PRIMARY KEY AUTOINCREMENT,
        proposal TEXT REFERENCES proposals(id) ON DELETE CASCADE, json TEXT);
    CREATE INDEX comments_by_proposal ON comments(proposal);
    CREATE TABLE activity (id INTEGER PRIMARY KEY AUTOINCREMENT, is_call INTEGER, json TEXT);
    CREATE TABLE saved_files (activity INTEGER REFERENCES activity(id) ON DELETE CASCADE, path TEXT,
        before BLOB, after BLOB);
    CREATE INDEX saved_files_by_activity ON saved_files(activity);
    CREATE TABLE signals (id INTEGER PRIMARY KEY AUTOINCREMENT, json TEXT);
    CREATE TABLE settings (key TEXT PRIMARY KEY, json TEXT);
";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} has format version {found}, and this build reads version {VERSION}. Update Sandtable.", path.display())]
    Newer { path: PathBuf, found: i64 },
    #[error("Could not use {}: {cause}. Check that its disk has room and that it can be written.", path.display())]
    Failed { path: PathBuf, cause: rusqlite::Error },
}

pub type Result<T> = std::result::Result<T, Error>;

pub struct Store {
    path: PathBuf,
    connection: Mutex<Connection>,
}

impl Store {
    /// Two processes must not create one store at the same moment: SQLite does not wait to change modes.
    pub fn open(path: &Path) -> Result<Self> {
        let connection =
            Connection::open(path).map_err(|cause| Error::Failed { path: path.into(), cause })?;
        let store = Self { path: path.into(), connection: Mutex::new(connection) };
        let found: i64 = store.with(|db| {
            db.busy_timeout(Duration::from_secs(20))?;
            db.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL;")?;
            db.pragma_query_value(None, "user_version", |row| row.get(0))
        })?;
        match found {
            0 => store.with(|db| {
                db.execute_batch(&format!(
                    "PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {SCHEMA} PRAGMA user_version = {VERSION}; COMMIT;"
                ))
            })?,
            VERSION => {}
            found => return Err(Error::Newer { path: path.into(), found }),
        }
        Ok(store)
    }

    /// Differs after any change by any process.
    pub fn stamp(&self) -> Result<(i64, u64)> {
        self.with(|db| {
            Ok((
                db.prepare_cached("PRAGMA data_version")?.query_row([], |row| row.get(0))?,
                db.total_changes(),
            ))
        })
    }

    /// A file in this folder is written after each change that a person may be waiting for, so that other
    /// processes can watch it. SQLite's own files change before a commit can be read.
    pub fn bell_folder(&self) -> PathBuf {
        self.path.with_file_name("bell")
    }

    pub fn save(&self, proposal: &Proposal) -> Result<()> {
        self.durably(|db| {
            db.execute(
                "INSERT INTO proposals (id, is_open, is_unread, agent, updated_at, json) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
                 ON CONFLICT (id) DO UPDATE SET is_open = ?2, is_unread = ?3, updated_at = ?5, json = ?6",
                params![proposal.id, proposal.status.is_open(), proposal.is_unread, proposal.agent, proposal.updated_at, to_json(proposal)?],
            )?;
            db.execute(
                "DELETE FROM proposals WHERE number IN
                 (SELECT number FROM proposals WHERE NOT is_open ORDER BY updated_at DESC LIMIT -1 OFFSET ?1)",
                [KEPT_DECIDED],
            )
            .map(drop)
        })
    }

    pub fn proposal(&self, id: &str) -> Result<Option<Proposal>> {
        Ok(self.records("SELECT json FROM proposals WHERE id = ?1", [id])?.pop())
    }

    /// Oldest first.
    pub fn open_proposals(&self) -> Result<Vec<Proposal>> {
        self.records("SELECT json FROM proposals WHERE is_open ORDER BY number", [])
    }

    /// Oldest first.
    pub fn open_proposals_of(&self, agent: &str) -> Result<Vec<Proposal>> {
        self.records("SELECT json FROM proposals WHERE is_open AND agent = ?1 ORDER BY number", [agent])
    }

    pub fn open_count(&self) -> Result<u32> {
        self.with(|db| {
            db.prepare_cached("SELECT count(*) FROM proposals WHERE is_open")?.query_row([], |row| row.get(0))
        })
    }

    /// Of one agent or of all, latest first.
    pub fn decided_proposals(&self, agent: Option<&str>, limit: u32) -> Result<Vec<Proposal>> {
        self.records(
            "SELECT json FROM proposals WHERE NOT is_open AND agent = coalesce(?1, agent) ORDER BY updated_at DESC LIMIT ?2",
            params![agent, limit],
        )
    }

    pub fn unread_proposals(&self, agent: &str) -> Result<Vec<Proposal>> {
        self.records("SELECT json FROM proposals WHERE is_unread AND agent = ?1 ORDER BY number", [agent])
    }

    /// Gives the comment its id.
    pub fn add_comment(&self, proposal: &str, comment: Comment) -> Result<Comment> {
        self.durably(|db| {
            db.execute(
                "INSERT INTO comments (proposal, json) VALUES (?1, ?2)",
                params![proposal, to_json(&comment)?],
            )?;
            Ok(Comment { id: db.last_insert_rowid() as u32, ..comment })
        })
    }

    /// Oldest first.
    pub fn comments(&self, proposal: &str) -> Result<Vec<Comment>> {
        self.records(
            "SELECT json_set(json, '$.id', id) FROM comments WHERE proposal = ?1 ORDER BY id",
            [proposal],
        )
    }

    pub fn setting<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        Ok(self.records("SELECT json FROM settings WHERE key = ?1", [key])?.pop())
    }

    /// The values of all keys that start with `prefix`.
    pub fn settings<T: DeserializeOwned>(&self, prefix: &str) -> Result<Vec<T>> {
        self.records("SELECT json FROM settings WHERE substr(key, 1, length(?1)) = ?1 ORDER BY key", [prefix])
    }

    pub fn set<T: Serialize>(&self, key: &str, value: Option<&T>) -> Result<()> {
        self.with(|db| match value {
            Some(value) => db
                .prepare_cached("REPLACE INTO settings VALUES (?1, ?2)")?
                .execute(params![key, to_json(value)?]),
            None => db.execute("DELETE FROM settings WHERE key = ?1", [key]),
        })
        .map(drop)
    }

    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&mut self.connection.lock()).map_err(|cause| Error::Failed { path: self.path.clone(), cause })
    }

    /// Reads rows of one JSON column.
    pub(crate) fn records<T: DeserializeOwned>(
        &self,
        query: &str,
        parameters: impl Params,
    ) -> Result<Vec<T>> {
        let parse = |row: &rusqlite::Row| {
            serde_json::from_str(row.get_ref(0)?.as_str()?).map_err(|error| {
                rusqlite::Error::FromSqlConversionFailure(0, rusqlite::types::Type::Text, error.into())
            })
        };
        self.with(|db| db.prepare_cached(query)?.query_map(parameters, parse)?.collect())
    }

    /// One transaction that also outlasts a power cut. Activity is not worth that wait.
    fn durably<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.with(|db| {
            db.pragma_update(None, "synchronous", "FULL")?;
            let transaction = db.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate);
            let result = transaction.and_then(|db| work(&db).and_then(|value| db.commit().map(|()| value)));
            db.pragma_update(None, "synchronous", "NORMAL")?;
            result
        })
        .inspect(|_| self.ring())
    }

    /// It fails until someone who listens has made the folder.
    pub(crate) fn ring(&self) {
        drop(std::fs::write(self.bell_folder().join("rung"), "!"));
    }
}

pub(crate) fn to_json(value: &impl Serialize) -> rusqlite::Result<String> {
    serde_json::to_string(value).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ActivityKind, Author, NewActivity, ProposalStatus};

    #[test]
    fn a_proposal_of_version_1_opens() {
        let json = r#"{"id":"prop_1","agent":"a","author":{"name":"A","isAgent":true},"layers":{},
            "status":"changes_requested","stale":null,"failure":null,"revisions":[{"area":"focus","reason":"Why",
            "summary":"moved 1","operations":[{"body":{"op":"move"},"guard":{"what":"w","fingerprint":"f"}}],
            "totalSummary":"moved 1","isWritten":false,"createdAt":1}],"seenRevision":1,"entry":null,"leftOut":[],
            "writing":null,"trial":null,"isUnread":true,"readComment":0,"updatedAt":2}"#;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("store");
        let insert = "INSERT INTO proposals (id, is_open, json) VALUES ('prop_1', 1, ?1)";
        Store::open(&path).unwrap().with(|db| db.execute(insert, [json])).unwrap();
        let proposal = Store::open(&path).unwrap().open_proposals().unwrap().remove(0);
        assert_eq!((proposal.status, proposal.title()), (ProposalStatus::ChangesRequested, "Why".into()));
    }

    #[test]
    fn the_latest_calls_are_kept_beside_other_activity_which_alone_rings() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&folder.path().join("store")).unwrap();
        std::fs::create_dir(store.bell_folder()).unwrap();
        let has_rung = || store.bell_folder().read_dir().unwrap().count() > 0;
        let record =
            |kind, text: String| store.record(NewActivity::new(kind, &Author::person(), text)).unwrap();
        (0..205).for_each(|call| record(ActivityKind::Call, call.to_string()));
        assert!(!has_rung());
        record(ActivityKind::Written, "written".into());
        assert!(has_rung());
        (205..410).for_each(|call| record(ActivityKind::Call, call.to_string()));
        let texts = Vec::from_iter(store.activity().unwrap().into_iter().map(|activity| activity.text));
        assert_eq!((texts.len(), &*texts[0], &*texts[199], &*texts[200]), (201, "409", "210", "written"));
    }

    #[test]
    fn a_newer_store_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("store");
        Store::open(&path).unwrap().with(|db| db.pragma_update(None, "user_version", VERSION + 1)).unwrap();
        assert!(matches!(Store::open(&path), Err(Error::Newer { .. })));
    }
}
