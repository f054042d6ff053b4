//! Leaves out unticked changes, and whatever depends on them.
//!
//! Changes are found by comparing snapshots, while what is stored is operations. So the operations that
//! caused an unticked change are dropped, the rest is replayed, and the result is compared again, until
//! no unticked change is left.

use std::collections::HashSet;
use std::sync::Arc;

use sandtable_workspace::Snapshot;

use crate::draft::{Batch, Draft};
use crate::session::Session;
use crate::wire::{Change, ChangeKind};
use crate::{Category, Failure, Trace, Workbench, file_key};

/// Batches, and what they give.
#[derive(Clone)]
pub(crate) struct Part {
    pub batches: Vec<Batch>,
    pub draft: Arc<Draft>,
}

impl Workbench {
    /// Replays all that still applies, whatever it overwrites.
    pub(crate) fn replay_what_applies(
        &self,
        session: &Session,
        base: &Snapshot,
        mut batches: Vec<Batch>,
    ) -> Part {
        loop {
            match self.replay(session, base, &batches) {
                Ok(draft) => return Part { batches, draft },
                Err(stop) if stop.failure.code == "PROPOSAL_STALE" => {
                    batches
                        .iter_mut()
                        .flat_map(|batch| &mut batch.operations)
                        .for_each(|operation| operation.guard = None);
                }
                Err(stop) => drop(batches[stop.batch].operations.remove(stop.operation)),
            }
        }
    }

    pub(crate) fn without(
        &self,
        session: &Session,
        base: &Snapshot,
        whole: Part,
        unticked: &[String],
    ) -> Result<Part, Failure> {
        let unticked: HashSet<&String> = unticked.iter().collect();
        let mut part = whole;
        while !unticked.is_empty() {
            let Draft { snapshot, renames, .. } = &*part.draft;
            let list = self.change_list(base, snapshot, renames)?;
            let mut unwanted: Vec<&Change> =
                list.changes.iter().filter(|change| unticked.contains(&change.id)).collect();
            if unwanted.is_empty() {
                // A thing cannot take the place of one that now stays, as in half a swap.
                let judgement = self.judge(base, snapshot, renames)?;
                let in_the_way =
                    judgement.findings.added_errors().filter(|error| error.category == Category::Layout);
                let things: HashSet<&String> = in_the_way.flat_map(|error| &error.subject).collect();
                let places = |change: &&Change| matches!(change.kind, ChangeKind::Added | ChangeKind::Moved);
                unwanted = list
                    .changes
                    .iter()
                    .filter(places)
                    .filter(|change| change.marks.iter().any(|mark| things.contains(&mark.thing)))
                    .collect();
            }
            match part.dropping_causes(&unwanted) {
                Some(rest) => part = self.replay_what_applies(session, base, rest),
                None => break,
            }
        }
        Ok(part)
    }
}

impl Part {
    /// `None` if no operation is to blame.
    fn dropping_causes(&self, changes: &[&Change]) -> Option<Vec<Batch>> {
        let traces: Vec<&Trace> = self.draft.traces.iter().flat_map(|traces| traces.iter()).collect();
        let keys: HashSet<String> = changes.iter().flat_map(|change| change.keys.clone()).collect();
        let file_keys: HashSet<String> = changes.iter().map(|change| file_key(&change.path)).collect();
        let suspects: [&dyn Fn(&Trace) -> bool; 3] = [
            &|trace| trace.touches.iter().any(|key| keys.contains(key)),
            &|trace| trace.touches.iter().any(|key| file_keys.contains(key)),
            &|trace| trace.files.iter().any(|path| file_keys.contains(&file_key(path))),
        ];
        let is_cause = suspects.into_iter().find(|is_cause| traces.iter().any(|trace| is_cause(trace)))?;
        let mut dropped: Vec<bool> = traces.iter().map(|trace| is_cause(trace)).collect();
        loop {
            let gone: HashSet<&String> = traces
                .iter()
                .zip(&dropped)
                .filter(|(_, is)| **is)
                .flat_map(|(trace, _)| &trace.touches)
                .collect();
            let next: Vec<bool> = traces
                .iter()
                .zip(&dropped)
                .map(|(trace, &is)| is || trace.needs.iter().any(|key| gone.contains(key)))
                .collect();
            if std::mem::replace(&mut dropped, next) == dropped {
                break;
            }
        }
        let (mut batches, mut dropped) = (self.batches.clone(), dropped.into_iter());
        batches.iter_mut().for_each(|batch| batch.operations.retain(|_| dropped.next() != Some(true)));
        Some(batches)
    }
}
