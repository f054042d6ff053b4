//! Runs pipelines, and gives each command its files, its input and somewhere to write.

use std::fmt::Display;
use std::rc::Rc;
use std::time::Instant;

use sandtable_pattern::OutOfTime;

use crate::folders::{Entry, Folders, IS_A_FOLDER};
use crate::syntax::{Command, Condition, Pipeline, Target};
use crate::{Files, MAX_DURATION, MAX_PIPE_BYTES, Result, commands, expand, refuse};

pub struct Shell<'a> {
    pub folders: Folders<'a>,
    pub working_folder: String,
    pub stdin: Option<Rc<[u8]>>,
    /// What has left the end of a pipeline.
    pub printed: Vec<u8>,
    pub printed_one_whole_file: bool,
    pub stderr: Vec<u8>,
    /// What the running command has written.
    pipe: Vec<u8>,
    stdout_target: Target,
    stderr_target: Target,
    pub deadline: Instant,
}

/// The content of an operand.
pub enum Input<'a> {
    File(&'a [u8]),
    Piped(Rc<[u8]>),
}

impl std::ops::Deref for Input<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::File(bytes) => bytes,
            Self::Piped(bytes) => bytes,
        }
    }
}

impl<'a> Shell<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self {
            folders: Folders::new(files),
            working_folder: String::new(),
            stdin: None,
            printed: Vec::new(),
            printed_one_whole_file: false,
            stderr: Vec::new(),
            pipe: Vec::new(),
            stdout_target: Target::Stdout,
            stderr_target: Target::Stderr,
            deadline: Instant::now() + MAX_DURATION,
        }
    }

    pub fn run_line(&mut self, pipelines: &[Pipeline]) -> Result<i32> {
        let mut exit_code = 0;
        for pipeline in pipelines {
            let skipped = if exit_code == 0 { Condition::AfterFailure } else { Condition::AfterSuccess };
            if pipeline.condition != skipped {
                exit_code = self.run_pipeline(&pipeline.commands)?;
            }
        }
        Ok(exit_code)
    }

    pub fn find(&self, typed: &str) -> Result<Entry, &'static str> {
        self.folders.find(&self.working_folder, typed)
    }

    /// The inner error is an ordinary failure, for the command to report in its own words.
    pub fn read(&mut self, operand: &str) -> Result<Result<Input<'a>, &'static str>> {
        self.check_time()?;
        Ok(match operand {
            "-" => match self.stdin.replace(Rc::default()) {
                Some(bytes) => Ok(Input::Piped(bytes)),
                None => {
                    return refuse("There is nothing to read. Name a file, or pipe a command into this one.");
                }
            },
            "/dev/null" => Ok(Input::File(&[])),
            _ => self.find(operand).and_then(|entry| {
                if entry.is_folder { Err(IS_A_FOLDER) } else { Ok(Input::File(self.folders.bytes(&entry))) }
            }),
        })
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.write_to(self.stdout_target, bytes.as_ref())
    }

    pub fn write_line(&mut self, line: impl AsRef<[u8]>) -> Result<()> {
        self.write(line)?;
        self.write("\n")
    }

    pub fn complain(&mut self, message: impl Display) -> Result<()> {
        self.write_to(self.stderr_target, format!("{message}\n").as_bytes())
    }

    pub fn check_time(&self) -> Result<()> {
        if Instant::now() > self.deadline { Err(OutOfTime.into()) } else { Ok(()) }
    }

    fn run_pipeline(&mut self, commands: &[Command]) -> Result<i32> {
        let (mut exit_code, mut is_one_whole_file) = (0, false);
        for (index, command) in commands.iter().enumerate() {
            self.stdin = (index > 0).then(|| std::mem::take(&mut self.pipe).into());
            let words = expand::arguments(self, &command.words)?;
            let operands = words.iter().filter(|word| !word.starts_with('-'));
            is_one_whole_file = index == 0 && words[0] == "cat" && operands.count() == 2;
            exit_code = self.run_command(command, &words)?;
        }
        if !self.pipe.is_empty() {
            self.printed_one_whole_file = is_one_whole_file && self.printed.is_empty();
        }
        self.printed.append(&mut self.pipe);
        Ok(exit_code)
    }

    fn run_command(&mut self, command: &Command, words: &[String]) -> Result<i32> {
        (self.stdout_target, self.stderr_target) = (command.stdout, command.stderr);
        if let Some(file) = command.input_file.as_deref().map(expand::unquote) {
            match self.read(&file)? {
                Ok(input) => self.stdin = Some((*input).into()),
                Err(cause) => return self.complain(format!("{file}: {cause}")).map(|()| 1),
            }
        }
        commands::run(self, &words[0], &words[1..])
    }

    fn write_to(&mut self, target: Target, bytes: &[u8]) -> Result<()> {
        if self.printed.len() + self.pipe.len() + self.stderr.len() + bytes.len() > MAX_PIPE_BYTES {
            let limit = MAX_PIPE_BYTES >> 20;
            return refuse(format!("The command writes over {limit} MiB. Give it fewer files, or use grep."));
        }
        match target {
            Target::Stdout => self.pipe.extend_from_slice(bytes),
            Target::Stderr => self.stderr.extend_from_slice(bytes),
            Target::Nowhere => {}
        }
        Ok(())
    }
}
