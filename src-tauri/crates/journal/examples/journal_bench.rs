//! Times the journal on a generated mod in the system's temporary folder.

use std::{error::Error, fs, time::Instant};

use sandtable_journal::{FileChange, Hooks, Journal, Limits, NewArtifact, Plan};

fn main() -> Result<(), Box<dyn Error>> {
    let home = tempfile::tempdir()?;
    let [root, storage, keys] = ["mod", "storage", "keys"].map(|name| home.path().join(name));
    fs::create_dir(&root)?;
    let limits = Limits::default();
    let open = || Journal::open(&root, &storage, &keys, limits);
    let (journal, hooks) = (open()?, Hooks::default());

    for round in 0..limits.max_journals {
        journal.commit(plan(1, round), &hooks)?;
    }
    time("commit 1 file, full history", 31, |round| {
        journal.commit(plan(1, limits.max_journals + round), &hooks)
    })?;
    time("open", 31, |_| open())?;
    time("open and first list", 31, |_| open()?.list())?;
    time("list", 31, |_| journal.list())?;
    let artifact = |index: usize| NewArtifact { bytes: index.to_string().into(), ..NewArtifact::default() };
    let full = limits.artifact_max_entries;
    for index in 0..full {
        journal.artifacts().put(artifact(index))?;
    }
    time("store an artifact, full store", 31, |round| journal.artifacts().put(artifact(full + round)))?;
    time("list artifacts, full store", 5, |_| journal.artifacts().list())?;
    for files in [100, 1000, 10_000] {
        journal.commit(plan(files, 0), &hooks)?;
        let applied = time(&format!("commit {files} files"), 1, |_| journal.commit(plan(files, 1), &hooks))?;
        time(&format!("undo {files} files"), 1, |_| journal.rollback(&applied.id, None))?;
    }
    Ok(())
}

/// Round 0 creates files of 4 KB, and each later round replaces them.
fn plan(files: usize, round: usize) -> Plan {
    let change = |index: usize| {
        let bytes = |round: usize| format!("{index:05} {round:03}\n").repeat(400).into_bytes().into();
        let path = format!("{files}/{}/{index}.txt", index / 500);
        FileChange { path, before: round.checked_sub(1).map(bytes), after: Some(bytes(round)) }
    };
    Plan { changes: (0..files).map(change).collect(), ..Plan::default() }
}

/// Prints the median, and returns the last outcome.
fn time<T, E>(label: &str, rounds: usize, mut run: impl FnMut(usize) -> Result<T, E>) -> Result<T, E> {
    let mut times = Vec::new();
    loop {
        let start = Instant::now();
        let outcome = run(times.len())?;
        times.push(start.elapsed());
        if times.len() == rounds {
            times.sort();
            println!("{label:<30}{:>10.2} ms", times[rounds / 2].as_secs_f64() * 1000.0);
            return Ok(outcome);
        }
    }
}
