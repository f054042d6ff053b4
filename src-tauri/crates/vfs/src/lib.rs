//! Read-only shell commands, emulated over a tree of files. Nothing here starts a process or opens a file.
//!
//! Ordinary failures go to stderr with the exit code of the GNU tool. What is not supported, or is past a
//! limit, ends the whole command line, so that neither `2>/dev/null` nor a pipe makes it look like "no results".

mod commands;
mod expand;
mod folders;
mod options;
mod pattern;
mod shell;
mod syntax;

use std::time::Duration;

use sandtable_pattern::OutOfTime;

pub const MAX_COMMAND_BYTES: usize = 16 << 10;
/// How many words the braces of one word may give.
pub const MAX_BRACE_WORDS: usize = 256;
/// How many arguments one command may have, once globs are expanded.
pub const MAX_ARGUMENTS: usize = 100_000;
/// Of parentheses and negations in `find`, and of blocks in `sed`.
pub const MAX_NESTING: usize = 32;
/// Each can take megabytes once it is compiled.
pub const MAX_PATTERNS: usize = 64;
pub const MAX_PIPE_BYTES: usize = 64 << 20;
pub const MAX_SORTED_LINES: usize = 2_000_000;
pub const MAX_OUTPUT_CHARS: usize = 25_000;
pub const MAX_ERROR_CHARS: usize = 4_000;
pub const MAX_DURATION: Duration = Duration::from_secs(10);

pub trait Files {
    /// All file paths, relative to the root, `/`-separated, sorted bytewise. Folders are implied.
    fn paths(&self) -> Vec<&str>;
    fn read(&self, path: &str) -> Option<&[u8]>;
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: i32,
}

/// Runs one command line, starting in the root.
pub fn run(command: &str, files: &dyn Files) -> Output {
    let mut shell = shell::Shell::new(files);
    let result = syntax::parse(command).and_then(|pipelines| shell.run_line(&pipelines));
    let mut stdout = String::from_utf8_lossy(&shell.printed).into_owned();
    let mut stderr = String::from_utf8_lossy(&shell.stderr).into_owned();
    if cut(&mut stderr, MAX_ERROR_CHARS) {
        stderr += "More errors are left out.\n";
    }
    let all_lines = stdout.lines().count();
    if !shell.printed_one_whole_file && cut(&mut stdout, MAX_OUTPUT_CHARS) {
        let shown = stdout.lines().count();
        stderr += &format!(
            "Output was cut near {MAX_OUTPUT_CHARS} characters, at line {shown} of {all_lines}. Narrow it with a \
             folder, grep -l or -m, or head; `| tail -n +{}` gives the rest. `cat FILE` is never cut.\n",
            shown + 1
        );
    }
    let exit_code = result.unwrap_or_else(|refusal| {
        stderr += &refusal.message;
        stderr.push('\n');
        refusal.exit_code
    });
    Output { stdout, stderr, exit_code }
}

/// Why the command line was given up.
struct Refusal {
    message: String,
    exit_code: i32,
}

impl From<OutOfTime> for Refusal {
    fn from(_: OutOfTime) -> Self {
        let seconds = MAX_DURATION.as_secs();
        let message =
            format!("The command took over {seconds} seconds. Give it fewer files, or a simpler pattern.");
        Self { message, exit_code: 2 }
    }
}

type Result<T, E = Refusal> = std::result::Result<T, E>;

fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Refusal { message: message.into(), exit_code: 2 })
}

fn cut(text: &mut String, max_chars: usize) -> bool {
    let Some((limit, _)) = text.char_indices().nth(max_chars) else { return false };
    // A long line is cut in its middle rather than losing most of what could be shown.
    text.truncate(text[..limit].rfind('\n').filter(|&end| end > limit / 2).unwrap_or(limit));
    text.push('\n');
    true
}
