//! The one API behind every door. `tools` answers agents and `page` answers the person; both work on a
//! [`session::Session`] for each open workspace. What a file means is left to the [`Area`]s.

mod agent;
mod area;
mod changes;
mod demo;
mod draft;
mod failure;
mod finding;
mod handles;
mod locks;
mod monitor;
mod page;
mod proposals;
mod recent;
mod session;
pub mod text;
mod tools;
pub mod wire;
pub mod words;
mod workbench;
mod write;

pub use agent::Agent;
pub use area::*;
pub use demo::Demo;
pub use failure::Failure;
pub use finding::*;
pub use sandtable_journal::check_path;
pub use sandtable_review::Guard;
pub use tools::{
    Arguments, Link, Page, Reply, Resource, ResourceBody, ResourceTemplate, Tool, ToolListing, ToolResult,
    parse,
};
pub use workbench::{Parts, Renderer, Settings, Workbench};
