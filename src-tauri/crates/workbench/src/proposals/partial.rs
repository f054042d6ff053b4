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

/// Each costs a replay. More operations on one file are left out together.
const MAX_PROBES: usize = 64;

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
            let Some(causes) = self.causes(session, base, &part, &unwanted) else { break };
            part = self.replay_what_applies(session, base, part.dropping(causes));
        }
        Ok(part)
    }

    /// For each operation, whether it is to blame. `None` if none is.
    fn causes(
        &self,
        session: &Session,
        base: &Snapshot,
        part: &Part,
        changes: &[&Change],
    ) -> Option<Vec<bool>> {
        let keys: HashSet<String> = changes.iter().flat_map(|change| change.keys.clone()).collect();
        let file_keys: HashSet<String> = changes.iter().map(|change| file_key(&change.path)).collect();
        let blame = |is_cause: &dyn Fn(&Trace) -> bool| {
            Some(part.draft.all_traces().map(is_cause).collect::<Vec<bool>>())
                .filter(|causes| causes.contains(&true))
        };
        if let Some(causes) = blame(&|trace| trace.touches.iter().any(|key| keys.contains(key))) {
            return Some(causes);
        }
        let suspects = blame(&|trace| trace.touches.iter().any(|key| file_keys.contains(key)))
            .or_else(|| blame(&|trace| trace.files.iter().any(|path| file_keys.contains(&file_key(path)))))?;
        if !(2..=MAX_PROBES).contains(&suspects.iter().filter(|is| **is).count()) {
            return Some(suspects);
        }
        // These say only which file they wrote, so each is left out in turn to see what goes with it.
        let matters = |index: usize| {
            let alone = (0..suspects.len()).map(|other| other == index).collect();
            let rest = self.replay_what_applies(session, base, part.dropping(alone)).draft;
            self.change_list(base, &rest.snapshot, &rest.renames).is_ok_and(|list| {
                let left: HashSet<&String> = list.changes.iter().map(|change| &change.id).collect();
                changes.iter().any(|change| !left.contains(&change.id))
            })
        };
        let proven: Vec<bool> = (0..suspects.len()).map(|index| suspects[index] && matters(index)).collect();
        Some(if proven.contains(&true) { proven } else { suspects })
    }
}

impl Part {
    /// Without the operations that are marked, and those that need them.
    fn dropping(&self, mut dropped: Vec<bool>) -> Vec<Batch> {
        let traces: Vec<&Trace> = self.draft.all_traces().collect();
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
        batches
    }
}
