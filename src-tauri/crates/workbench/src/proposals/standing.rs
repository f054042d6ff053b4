//! Re-bases the open proposals on the files as they are now.

use std::collections::HashMap;
use std::sync::Arc;

use sandtable_review::{ActivityKind, Author, NewActivity, Proposal, now};
use sandtable_workspace::{Snapshot, Workspace};

use crate::draft::Batch;
use crate::session::{ReviewLock, Session};
use crate::wire::Collision;
use crate::{Failure, Workbench};

pub(crate) struct Standing {
    pub proposal: Proposal,
    pub files: Arc<Workspace>,
    /// The files on disk, with `stacked_on` on top.
    pub base: Snapshot,
    /// The agent's earlier proposals, if it does not apply without them.
    pub stacked_on: Vec<String>,
    /// What its agent sees: its earlier proposals and this one. `None` if it does not apply there.
    pub agent_view: Option<Snapshot>,
}

impl Workbench {
    /// Oldest first. Stores any change in which of them are stale.
    pub(crate) fn standings(&self, session: &Session, lock: &ReviewLock) -> Result<Vec<Standing>, Failure> {
        session.catch_up()?;
        let mut stacks: HashMap<(String, String), (Snapshot, Vec<String>)> = HashMap::new();
        let mut standings = Vec::new();
        for proposal in session.store.open_proposals()? {
            let mut proposal = session.mend_after_crash(lock, proposal)?;
            if !proposal.status.is_open() {
                continue;
            }
            let files = session.files_on(&proposal.layers);
            let disk = files.snapshot();
            let owner = (proposal.agent.clone(), proposal.layers.to_string());
            let (stack, earlier) = stacks.entry(owner).or_insert_with(|| (disk.clone(), Vec::new()));
            let on_stack = self.fit(session, stack, &proposal);
            let (base, stacked_on, stale) = match (self.fit(session, &disk, &proposal), &on_stack) {
                (Ok(_), _) => (disk, Vec::new(), None),
                (Err(_), Ok(_)) => (stack.clone(), earlier.clone(), None),
                (Err(_), Err(reason)) => (disk, Vec::new(), Some(reason.clone())),
            };
            if let Ok(result) = &on_stack {
                *stack = result.clone();
                earlier.push(proposal.id.clone());
            }
            if proposal.stale != stale {
                let text = stale
                    .as_ref()
                    .map_or("It applies again".into(), |reason| format!("It is stale. {reason}"));
                if proposal.stale.is_some() != stale.is_some() {
                    session.record(
                        NewActivity::new(ActivityKind::Verdict, &proposal.author, text).about(&proposal.id),
                    );
                    (proposal.is_unread, proposal.updated_at) = (true, now());
                }
                proposal.stale = stale;
                session.store.save(&proposal)?;
            }
            standings.push(Standing { proposal, files, base, stacked_on, agent_view: on_stack.ok() });
        }
        Ok(standings)
    }

    /// The files as an agent sees them: with its own pending work on top, up to the proposal `through`.
    pub(crate) fn agent_view(
        &self,
        session: &Session,
        standings: &[Standing],
        agent: &str,
        through: Option<&str>,
    ) -> Snapshot {
        let mut view = None;
        for standing in standings.iter().filter(|standing| standing.is_of(agent, session)) {
            view = standing.agent_view.clone().or(view);
            if Some(standing.proposal.id.as_str()) == through {
                break;
            }
        }
        view.unwrap_or_else(|| session.files.snapshot())
    }

    /// Other agents' proposals after which this one would be stale.
    pub(crate) fn collisions(
        &self,
        session: &Session,
        standings: &[Standing],
        own: &Standing,
    ) -> Vec<Collision> {
        let is_live =
            |standing: &&Standing| standing.proposal.stale.is_none() && standing.stacked_on.is_empty();
        let rivals = standings
            .iter()
            .filter(is_live)
            .filter(|other| is_live(&own) && other.proposal.agent != own.proposal.agent);
        let collision = |other: &Standing| {
            let theirs = self.fit(session, &own.base, &other.proposal).ok()?;
            let reason = self.fit(session, &theirs, &own.proposal).err()?;
            let author: Author = other.proposal.author.clone();
            let message = format!("Approving that one first would make this one stale. {reason}");
            Some(Collision { proposal: other.proposal.id.clone(), author, message })
        };
        rivals.filter_map(collision).collect()
    }

    /// The result of a proposal on `base`, or why it does not apply there.
    fn fit(&self, session: &Session, base: &Snapshot, proposal: &Proposal) -> Result<Snapshot, String> {
        let batches = Batch::of(proposal.unwritten(proposal.latest_revision()));
        let draft = self.replay(session, base, &batches).map_err(|stop| stop.failure.message)?;
        let judgement =
            self.judge(base, &draft.snapshot, &draft.renames).map_err(|failure| failure.message)?;
        judgement.objection().map_or_else(|| Ok(draft.snapshot.clone()), Err)
    }
}

impl Standing {
    /// Whether it is part of this agent's draft in this process.
    pub fn is_of(&self, agent: &str, session: &Session) -> bool {
        self.proposal.agent == agent && Arc::ptr_eq(&self.files, &session.files)
    }
}
