mod failure;
mod finding;
pub mod wire;
pub use failure::Failure;
pub use finding::*;
