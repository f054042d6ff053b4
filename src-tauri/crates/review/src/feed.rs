//! What has happened lately: the activity feed, and signals from one process to the others.

use rusqlite::{TransactionBehavior, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::store::to_json;
use crate::{Activity, ActivityKind, Author, Result, Store, now};

/// Calls are counted apart, so that a busy agent does not push out an unreviewed edit.
const KEPT_OF_EACH: u32 = 200;
const KEPT_SIGNALS: u32 = 32;
const MAX_SAVED_BYTES: i64 = 128 << 20;

#[derive(Debug, Clone)]
pub struct NewActivity {
    pub kind: ActivityKind,
    pub author: Option<Author>,
    pub text: String,
    pub proposal: Option<String>,
    pub entry: Option<String>,
    /// Kept for its diff, while there is room.
    pub files: Vec<SavedFile>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SavedFile {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl NewActivity {
    pub fn new(kind: ActivityKind, author: &Author, text: impl Into<String>) -> Self {
        Self {
            kind,
            author: Some(author.clone()),
            text: text.into(),
            proposal: None,
            entry: None,
            files: Vec::new(),
        }
    }

    pub fn about(self, proposal: &str) -> Self {
        Self { proposal: Some(proposal.into()), ..self }
    }
}

impl Store {
    pub fn record(&self, new: NewActivity) -> Result<()> {
        let NewActivity { kind, author, text, proposal, entry, files } = new;
        let activity = Activity { id: 0, kind, author, text, proposal, entry, at: now() };
        let is_call = matches!(kind, ActivityKind::Call | ActivityKind::Refused);
        self.with(|db| {
            let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            db.prepare_cached("INSERT INTO activity (is_call, json) VALUES (?1, ?2)")?.execute(params![is_call, to_json(&activity)?])?;
            let id = db.last_insert_rowid();
            for file in &files {
                db.prepare_cached("INSERT INTO saved_files VALUES (?1, ?2, ?3, ?4)")?.execute(params![id, file.path, file.before, file.after])?;
            }
            db.prepare_cached(
                "DELETE FROM activity WHERE is_call = ?1
                 AND id <= (SELECT id FROM activity WHERE is_call = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)",
            )?
            .execute(params![is_call, KEPT_OF_EACH])?;
            if !files.is_empty() {
                db.execute(
                    "DELETE FROM saved_files WHERE activity IN (SELECT activity FROM (SELECT activity,
                         sum(ifnull(length(before), 0) + ifnull(length(after), 0)) OVER (ORDER BY activity DESC) AS total
                     FROM saved_files) WHERE total > ?1)",
                    [MAX_SAVED_BYTES],
                )?;
            }
            db.commit()
        })?;
        if !is_call {
            self.ring();
        }
        Ok(())
    }

    /// Newest first.
    pub fn activity(&self) -> Result<Vec<Activity>> {
        self.records("SELECT json_set(json, '$.id', id) FROM activity ORDER BY id DESC", [])
    }

    /// Empty once newer edits have taken their room.
    pub fn saved_files(&self, activity: u32) -> Result<Vec<SavedFile>> {
        self.with(|db| {
            let mut query =
                db.prepare_cached("SELECT path, before, after FROM saved_files WHERE activity = ?1")?;
            query
                .query_map([activity], |row| {
                    Ok(SavedFile { path: row.get(0)?, before: row.get(1)?, after: row.get(2)? })
                })?
                .collect()
        })
    }

    pub fn signal(&self, signal: &impl Serialize) -> Result<()> {
        self.with(|db| {
            db.execute("INSERT INTO signals (json) VALUES (?1)", [to_json(signal)?])?;
            db.execute("DELETE FROM signals WHERE id <= last_insert_rowid() - ?1", [KEPT_SIGNALS])
        })?;
        self.ring();
        Ok(())
    }

    /// The signals after the one numbered `after`, with their numbers.
    pub fn signals<T: DeserializeOwned>(&self, after: i64) -> Result<Vec<(i64, T)>> {
        self.records("SELECT json_array(id, json(json)) FROM signals WHERE id > ?1 ORDER BY id", [after])
    }
}
