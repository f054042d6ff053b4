//! Which journals make room for a new one.

use crate::{
    Error, Limits, Result, State, error::IO_FAILED, ledger::Entry, manifest::now, record::Record,
    store::NOT_FOUND, writer::Writer,
};

/// Earlier kinds go first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Expendable {
    ExpiredPlan,
    FailedWrite,
    History,
    HoldsEdits,
}

impl Writer<'_> {
    /// The ids to evict so that one more journal of `size` bytes fits. A mere plan evicts no applied change.
    pub fn make_room(&self, size: u64, is_plan: bool) -> Result<Vec<String>> {
        let Limits { max_journals, max_journal_bytes, .. } = self.store.limits;
        let entries = &self.ledger.entries;
        let mut count = entries.len() + 1;
        let mut bytes = entries.iter().map(|entry| entry.size).sum::<u64>() + size;
        let fits = |count, bytes| count <= max_journals && bytes <= max_journal_bytes;
        let (mut victims, mut candidates) = (Vec::new(), Vec::new());
        if fits(count, bytes) {
            return Ok(victims);
        }
        for entry in entries {
            match self.store.find(Some(&self.ledger), &entry.id) {
                Ok(_) if is_plan && entry.state == State::Applied => {}
                Ok((_, record)) => candidates.extend(expendable(entry, &record).map(|kind| (kind, entry))),
                Err(error) if error.code == IO_FAILED => return Err(error),
                // One that cannot be trusted is kept, and must not block all later writes.
                Err(error) => {
                    victims.extend((error.code == NOT_FOUND).then(|| entry.id.clone()));
                    (count, bytes) = (count - 1, bytes - entry.size);
                }
            }
        }
        candidates.sort_by(|(one, _), (other, _)| one.cmp(other));
        let mut candidates = candidates.into_iter();
        while !fits(count, bytes) {
            let (_, entry) = candidates.next().ok_or_else(|| full(&self.store.limits, size))?;
            victims.push(entry.id.clone());
            (count, bytes) = (count - 1, bytes - entry.size);
        }
        Ok(victims)
    }
}

fn expendable(entry: &Entry, record: &Record) -> Option<Expendable> {
    match entry.state {
        _ if entry.needs_recovery() || !entry.conflicts.is_empty() => None,
        State::Planned => record.has_expired(now()).then_some(Expendable::ExpiredPlan),
        _ if entry.holds_edits => Some(Expendable::HoldsEdits),
        State::Failed => Some(Expendable::FailedWrite),
        _ => Some(Expendable::History),
    }
}

fn full(limits: &Limits, size: u64) -> Error {
    let Limits { max_journals, max_journal_bytes, .. } = limits;
    let message = if size > *max_journal_bytes {
        format!(
            "The change needs a journal of {size} bytes, and transactionMaxJournalBytes is {max_journal_bytes}. \
             Split the change, or raise the limit."
        )
    } else {
        format!(
            "The journals that must stay fill the quota of {max_journals} journals and {max_journal_bytes} \
             bytes. Raise transactionMaxJournals or transactionMaxJournalBytes, or let waiting plans expire."
        )
    };
    Error::new("TRANSACTION_JOURNAL_LIMIT", message)
}
