use sandtable_review::{Author, Proposal, Revision};

use crate::proposals::feedback_text;
use crate::session::Session;
use crate::wire::{Activity, Anchor, Comment, ProposalDetail, ProposalSummary, RevisionSummary};
use crate::{Failure, Workbench};

const SHOWN_DECIDED: u32 = 20;

impl Workbench {
    pub fn inbox(&self, workspace: String) -> Result<Vec<ProposalSummary>, Failure> {
        let session = self.session(&workspace)?;
        let lock = session.lock()?;
        let open = self.standings(&session, &lock)?.into_iter().rev().map(|standing| standing.proposal);
        let decided = session.store.decided_proposals(None, SHOWN_DECIDED)?;
        open.chain(decided).map(|proposal| summarise(&session, &proposal)).collect()
    }

    pub fn proposal(&self, workspace: String, proposal: String) -> Result<ProposalDetail, Failure> {
        let session = self.session(&workspace)?;
        let standings = self.standings(&session, &session.lock()?)?;
        let standing = standings.iter().find(|standing| standing.proposal.id == proposal);
        let proposal = session.proposal(&proposal)?;
        let numbered = |(number, revision): (u32, &Revision)| RevisionSummary {
            number,
            reason: revision.reason.clone(),
            summary: revision.summary.clone(),
            written: revision.is_written,
            created_at: revision.created_at,
        };
        Ok(ProposalDetail {
            summary: summarise(&session, &proposal)?,
            revisions: (1..).zip(&proposal.revisions).map(numbered).collect(),
            comments: session.store.comments(&proposal.id)?,
            stacked_on: standing.map(|standing| standing.stacked_on.clone()).unwrap_or_default(),
            collisions: standing.map(|own| self.collisions(&session, &standings, own)).unwrap_or_default(),
            entry: proposal.entry,
        })
    }

    pub fn mark_seen(&self, workspace: String, proposal: String, revision: u32) -> Result<(), Failure> {
        let session = self.session(&workspace)?;
        let _lock = session.lock()?;
        let mut proposal = session.proposal(&proposal)?;
        if (proposal.seen_revision + 1..=proposal.latest_revision()).contains(&revision) {
            proposal.seen_revision = revision;
            session.store.save(&proposal)?;
        }
        Ok(())
    }

    pub fn add_comment(
        &self,
        workspace: String,
        proposal: String,
        text: String,
        anchor: Option<Anchor>,
        reply_to: Option<u32>,
    ) -> Result<Comment, Failure> {
        let session = self.session(&workspace)?;
        session.comment(&session.proposal(&proposal)?, Author::person(), text, anchor, reply_to)
    }

    pub fn feedback(&self, workspace: String, proposal: String) -> Result<String, Failure> {
        let session = self.session(&workspace)?;
        Ok(feedback_text(&session.proposal(&proposal)?, &session.store.comments(&proposal)?))
    }

    pub fn activity(&self, workspace: String) -> Result<Vec<Activity>, Failure> {
        Ok(self.session(&workspace)?.store.activity()?)
    }
}

fn summarise(session: &Session, proposal: &Proposal) -> Result<ProposalSummary, Failure> {
    Ok(ProposalSummary {
        id: proposal.id.clone(),
        author: proposal.author.clone(),
        title: proposal.title(),
        summary: proposal.summary(),
        status: proposal.shown_status(),
        problem: proposal.problem().map(Into::into),
        on_trial: proposal.trial.is_some(),
        undone: !proposal.undone.is_empty(),
        revision: proposal.latest_revision(),
        seen_revision: proposal.seen_revision,
        comment_count: session.store.comments(&proposal.id)?.len() as u32,
        updated_at: proposal.updated_at,
    })
}
