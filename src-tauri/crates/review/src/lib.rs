//! Proposals, comments and activity, in one SQLite file for each workspace, which all its processes
//! share. What a proposal's operations mean is not known here.

mod feed;
mod proposal;
mod records;
mod store;

pub use feed::{NewActivity, SavedFile};
pub use proposal::{Foundation, Guard, Operation, Proposal, Revision, Writing};
pub use records::*;
pub use store::{Error, Result, Store};

/// Milliseconds since 1970.
pub fn now() -> i64 {
    std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as i64)
}
