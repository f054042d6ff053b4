//! Handing over to the window's program.

use std::env;
use std::process::{Command, ExitCode};

use anyhow::{Result, anyhow};
use sandtable_app::process;

pub fn has_display() -> bool {
    let is_set = |name: &str| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// Runs it with this program's arguments, until it ends.
pub fn window() -> Result<ExitCode> {
    let program = process::sibling("sandtable-window")?;
    let mut command = Command::new(&program);
    command.args(env::args_os().skip(1)).env(process::HAS_CONSOLE, "1");
    run(command).map_err(|error| {
        anyhow!(
            "cannot start {}: {error}; keep the two programs in one folder, or use `sandtable serve` and a browser",
            program.display()
        )
    })
}

/// The window takes this process's place, so signals reach it.
#[cfg(unix)]
fn run(mut command: Command) -> std::io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

/// A windowed program cannot write to the console, so its messages are passed on.
#[cfg(not(unix))]
fn run(mut command: Command) -> std::io::Result<ExitCode> {
    let mut window = command.stderr(std::process::Stdio::piped()).spawn()?;
    if let Some(mut messages) = window.stderr.take() {
        let _ = std::io::copy(&mut messages, &mut std::io::stderr());
    }
    Ok(if window.wait()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
