//! What the two programs share: their options, and the workbench with its areas and renderer wired in.
//! Nothing here may use tauri, or the console program would load a webview at every start.

mod app;
pub mod embedded;
mod options;
pub mod process;
mod renderer;

pub use app::{App, Audience};
pub use options::{Options, WindowOptions};

/// Calls run on whichever thread is free, and glibc would keep for each thread all that it ever freed.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
