use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Author, ProposalStatus, now};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Proposal {
    pub id: String,
    /// Whose draft it is part of.
    pub agent: String,
    pub author: Author,
    /// What lay beneath the mod when it was made.
    pub layers: Value,
    /// Never `Stale`, which comes and goes with the files: see [`Self::shown_status`].
    pub status: ProposalStatus,
    /// Why it does not apply to the files as they are.
    pub stale: Option<String>,
    /// Why the latest approval could not be written.
    pub failure: Option<String>,
    pub revisions: Vec<Revision>,
    pub seen_revision: u32,
    /// The journal entry of its latest write.
    pub entry: Option<String>,
    /// The entries of its writes that the person has undone.
    #[serde(default)]
    pub undone: Vec<String>,
    /// The entries of its trials that were taken back.
    #[serde(default)]
    pub reverted: Vec<String>,
    /// The agent's earlier proposals that it was last found to build on.
    #[serde(default)]
    pub foundations: Vec<Foundation>,
    /// The changes that approvals left out, in words.
    pub left_out: Vec<String>,
    /// Set before a write and cleared after it, so that a crash between the two is noticed.
    pub writing: Option<Writing>,
    /// A write that waits for Keep or Revert.
    pub trial: Option<Writing>,
    /// The agent has not heard of the latest verdict.
    pub is_unread: bool,
    /// The latest comment that the agent was given.
    pub read_comment: u32,
    pub updated_at: i64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Foundation {
    pub proposal: String,
    /// It uses a name which that one defines, and so would be wrong without it even where it applies.
    pub is_needed: bool,
}

/// One rewrite. Its operations are applied as one batch.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Revision {
    pub area: String,
    pub reason: Option<String>,
    pub summary: String,
    pub operations: Vec<Operation>,
    /// What the proposal does up to here, such as "moved 3, added 1".
    pub total_summary: String,
    pub is_written: bool,
    pub created_at: i64,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize)]
pub struct Operation {
    pub body: Value,
    pub guard: Option<Guard>,
}

/// What an operation overwrites, as it was when the operation was made.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Guard {
    /// Such as "the position of oil_boom".
    pub what: String,
    pub fingerprint: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Writing {
    /// Also in the journal entry's note.
    pub token: String,
    /// The revisions written, counted from 1.
    pub first_revision: u32,
    pub last_revision: u32,
    pub left_out: Vec<String>,
    pub is_trial: bool,
}

impl Proposal {
    pub fn new(agent: String, author: Author, layers: Value) -> Self {
        Self {
            id: format!("prop_{}", &uuid::Uuid::new_v4().simple().to_string()[..12]),
            agent,
            author,
            layers,
            status: ProposalStatus::Pending,
            stale: None,
            failure: None,
            revisions: Vec::new(),
            seen_revision: 0,
            entry: None,
            undone: Vec::new(),
            reverted: Vec::new(),
            foundations: Vec::new(),
            left_out: Vec::new(),
            writing: None,
            trial: None,
            is_unread: false,
            read_comment: 0,
            updated_at: now(),
        }
    }

    pub fn shown_status(&self) -> ProposalStatus {
        if self.status.is_open() && self.stale.is_some() { ProposalStatus::Stale } else { self.status }
    }

    /// Why it is stale, or failed.
    pub fn problem(&self) -> Option<&str> {
        match self.shown_status() {
            ProposalStatus::Stale => self.stale.as_deref(),
            ProposalStatus::Failed => self.failure.as_deref(),
            _ => None,
        }
    }

    /// Counted from 1.
    pub fn latest_revision(&self) -> u32 {
        self.revisions.len() as u32
    }

    /// How many revisions are on disk. They are always the first ones.
    pub fn written_revisions(&self) -> u32 {
        self.revisions.iter().take_while(|revision| revision.is_written).count() as u32
    }

    /// The revisions up to `last` that are not on disk.
    pub fn unwritten(&self, last: u32) -> &[Revision] {
        self.revisions.get(self.written_revisions() as usize..last as usize).unwrap_or_default()
    }

    /// Its first reason, or what it does where none was given.
    pub fn title(&self) -> String {
        self.revisions.iter().find_map(|revision| revision.reason.clone()).unwrap_or_else(|| self.summary())
    }

    pub fn summary(&self) -> String {
        self.revisions.last().map(|revision| revision.total_summary.clone()).unwrap_or_default()
    }

    /// Records a verdict, for the agent to hear of.
    pub fn decide(&mut self, status: ProposalStatus) {
        (self.status, self.is_unread, self.updated_at) = (status, true, now());
    }

    /// Ends it with its pending revisions unwritten. If earlier ones were written, it is partly approved.
    pub fn close(&mut self, status: ProposalStatus) {
        let written = self.written_revisions();
        if written > 0 {
            self.left_out.push(format!("All after revision {written}, which was {}", status.in_words()));
        }
        self.decide(if written > 0 { ProposalStatus::PartlyApproved } else { status });
    }

    /// Records that `writing` reached the disk as `entry`.
    pub fn finish_write(&mut self, writing: Writing, entry: String) {
        self.set_written(&writing, true);
        (self.entry, self.failure, self.updated_at) = (Some(entry), None, now());
        if writing.is_trial {
            (self.trial, self.status) = (Some(writing), ProposalStatus::Pending);
        } else {
            self.keep(writing);
        }
    }

    /// Makes a write final. Later revisions stay pending.
    pub fn keep(&mut self, writing: Writing) {
        self.left_out.extend(writing.left_out);
        self.decide(match () {
            () if writing.last_revision < self.latest_revision() => ProposalStatus::Pending,
            () if self.left_out.is_empty() => ProposalStatus::Approved,
            () => ProposalStatus::PartlyApproved,
        });
    }

    /// Records that its trial was taken back.
    pub fn revert_trial(&mut self) {
        if let Some(trial) = self.trial.take() {
            self.set_written(&trial, false);
            self.reverted.extend(self.entry.take());
            self.updated_at = now();
        }
    }

    /// Records that the person undid one of its writes, or redid it.
    pub fn set_undone(&mut self, entry: &str, is_undone: bool) {
        self.undone.retain(|undone| undone != entry);
        self.undone.extend(is_undone.then(|| entry.to_owned()));
        self.decide(self.status);
    }

    fn set_written(&mut self, writing: &Writing, is_written: bool) {
        let numbered = (1..).zip(&mut self.revisions);
        for (_, revision) in
            numbered.filter(|(number, _)| (writing.first_revision..=writing.last_revision).contains(number))
        {
            revision.is_written = is_written;
        }
    }
}
