use std::{cell::Cell, io};

use super::{
    faults::{Fault, observing, suffering},
    *,
};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Call {
    Commit,
    Apply,
    Undo,
    Redo,
}

/// Strikes each step of the call in turn. The mod must end wholly as the journal says.
fn sweep(call: Call, fault: fn(usize) -> Fault) {
    let reference = Site::new();
    let old = reference.tree();
    commit(&reference.open(), mixed()).unwrap();
    let new = reference.tree();
    let (start, end) = if call == Call::Undo { (&new, &old) } else { (&old, &new) };
    let plan = || Plan { evidence: vec![artifact("checks.json", "{}")], ..mixed() };

    for turn in 0.. {
        let (site, fault) = (Site::new(), fault(turn));
        let journal = site.open();
        let earlier = match call {
            Call::Commit => None,
            Call::Apply => journal.plan(plan()).ok(),
            Call::Undo => commit(&journal, plan()).ok(),
            Call::Redo => journal.rollback(&commit(&journal, plan()).unwrap().id, None).ok(),
        };
        let run = || match (call, &earlier) {
            (Call::Apply, Some(planned)) => apply(&journal, planned),
            (Call::Undo, Some(applied)) => journal.rollback(&applied.id, None),
            (Call::Redo, Some(undone)) => journal.redo(&undone.id),
            _ => commit(&journal, plan()),
        };
        let Some(outcome) = suffering(fault, run) else {
            assert!(turn > 15, "only {turn} steps were struck");
            return assert_eq!(&site.tree(), end);
        };
        let expected = if outcome.is_ok() { end } else { start };
        if let Fault::Once(_) = fault {
            assert_eq!(&site.tree(), expected, "{fault:?} before the call returned {outcome:?}");
            assert!(
                outcome.as_ref().err().is_none_or(|error| error.message.contains("Free some space")),
                "{outcome:?}"
            );
        }
        let journal = site.open();
        let Listing { manifests, troubles } = journal.list().unwrap();
        assert_eq!((&site.tree(), troubles), (expected, vec![]), "{fault:?} {outcome:?}");
        assert_eq!(journal.artifacts().list().unwrap().len(), manifests.len());
        assert!(manifests.iter().all(|manifest| !manifest.state.is_under_way()));
        assert_eq!(manifests.iter().any(|manifest| manifest.state == State::Applied), *expected == new);
        commit(&journal, create("next.txt")).unwrap();
        assert_eq!(fs::read_dir(site.at("storage/journals")).unwrap().count(), manifests.len() + 1);
    }
}

macro_rules! sweeps {
    ($($name:ident: $call:ident, $fault:ident;)*) => {
        $(#[test] fn $name() { sweep(Call::$call, Fault::$fault) })*
    };
}

sweeps! {
    each_operation_of_a_commit_fails: Commit, Once;
    each_operation_of_an_apply_fails: Apply, Once;
    each_operation_of_an_undo_fails: Undo, Once;
    each_operation_of_a_redo_fails: Redo, Once;
    a_commit_dies_at_each_step: Commit, Crash;
    an_apply_dies_at_each_step: Apply, Crash;
    an_undo_dies_at_each_step: Undo, Crash;
    a_redo_dies_at_each_step: Redo, Crash;
}

fn sweep_recovery(undoing: bool, fault: fn(usize) -> Fault) {
    for turn in 0.. {
        let site = Site::new();
        let (mut expected, mut state) = (site.tree(), State::Failed);
        let id = if undoing {
            let journal = site.open();
            let id = commit(&journal, mixed()).unwrap().id;
            (expected, state) = (site.tree(), State::Applied);
            faults::dying_at("z.txt", || journal.rollback(&id, None)).unwrap_err();
            id
        } else {
            site.crash()
        };
        assert_ne!(site.tree(), expected);
        let struck = suffering(fault(turn), || site.try_open().is_ok());
        if struck != Some(false) {
            assert_eq!(site.tree(), expected, "{:?} went unreported", fault(turn));
        }
        let manifest = site.open().manifest(&id).unwrap();
        assert_eq!((site.tree(), manifest.state), (expected, state), "{:?}", fault(turn));
        assert!(manifest.failure.unwrap().contains("interrupted") && manifest.conflicts.is_empty());
        if struck.is_none() {
            return assert!(turn > 15, "only {turn} steps were struck");
        }
    }
}

#[test]
fn each_operation_of_a_recovery_fails() {
    sweep_recovery(false, Fault::Once);
    sweep_recovery(true, Fault::Once);
}

#[test]
fn a_recovery_dies_at_each_step() {
    sweep_recovery(false, Fault::Crash);
    sweep_recovery(true, Fault::Crash);
}

#[test]
fn cancelling_at_any_point_changes_nothing() {
    for turn in 0.. {
        let site = Site::new();
        let (old, asked) = (site.tree(), Cell::new(0));
        let cancelled = || asked.replace(asked.get() + 1) >= turn;
        let outcome = site.open().commit(mixed(), &Hooks { cancelled: &cancelled, ..Hooks::default() });
        if outcome.is_ok() {
            return assert!(turn > 12);
        }
        refused(outcome, "CANCELLED", "cancelled");
        assert_eq!(site.tree(), old);
    }
}

#[test]
fn a_failed_check_restores_the_files() {
    let site = Site::new();
    let (journal, old) = (site.open(), site.tree());
    let verify = || {
        assert_eq!(journal.list().unwrap().manifests[0].state, State::Applying);
        journal.artifacts().put(artifact("findings", "1")).unwrap();
        Err(format!("{} is wrong", site.read("a.txt")))
    };
    let outcome = journal.commit(mixed(), &Hooks { verify: &verify, ..Hooks::default() });
    refused(outcome, "TRANSACTION_POST_VALIDATION_FAILED", "new a is wrong. No file was changed.");
    assert_eq!((site.tree(), journal.list().unwrap().manifests[0].state), (old, State::Failed));
}

#[test]
fn an_edit_during_the_check_is_kept() {
    let site = Site::new();
    let verify = || {
        site.write("a.txt", "mine");
        Ok(())
    };
    let outcome = site.open().commit(mixed(), &Hooks { verify: &verify, ..Hooks::default() });
    refused(outcome, "TRANSACTION_STALE", "except a.txt");
    assert_eq!([site.read("a.txt"), site.read("z.txt")], ["mine", "old z"]);
}

#[test]
fn a_read_only_file_is_left_alone() {
    let site = Site::new();
    let mut permissions = fs::metadata(site.file("z.txt")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(site.file("z.txt"), permissions).unwrap();
    let old = site.tree();
    refused(commit(&site.open(), mixed()), "TRANSACTION_APPLY_FAILED", "z.txt is read-only");
    assert_eq!(site.tree(), old);
}

/// Another program holds `z.txt` for so many tries, and does something to it meanwhile.
fn commit_past_lock(site: &Site, mut tries: usize, meanwhile: fn(&Path)) -> Result<Manifest> {
    let observer = move |action: &str, path: &Path| {
        if action == "replace" && path.ends_with("z.txt") && tries > 0 {
            tries -= 1;
            meanwhile(path);
            return Err(io::ErrorKind::ResourceBusy.into());
        }
        Ok(())
    };
    observing(observer, || commit(&site.open(), mixed()))
}

#[test]
fn a_brief_lock_is_waited_out_and_a_lasting_one_reported() {
    let site = Site::new();
    let old = site.tree();
    refused(
        commit_past_lock(&site, usize::MAX, |_| ()),
        "TRANSACTION_APPLY_FAILED",
        "z.txt: resource busy. Close",
    );
    assert_eq!(site.tree(), old);
    assert_eq!(commit_past_lock(&site, 3, |_| ()).unwrap().state, State::Applied);
}

#[test]
fn a_save_by_the_locks_holder_is_kept() {
    let site = Site::new();
    let outcome = commit_past_lock(&site, 1, |path| fs::write(path, "saved").unwrap());
    refused(outcome, "TRANSACTION_STALE", "z.txt");
    assert_eq!([site.read("a.txt"), site.read("z.txt")], ["\u{feff}old a\r\n", "saved"]);
    assert_eq!(site.open().list().unwrap().troubles, []);
}

#[test]
fn a_restore_that_is_blocked_is_reported_and_resumed() {
    let site = Site::new();
    let (journal, old) = (site.open(), site.tree());
    site.crash();
    let blocked = |action: &str, path: &Path| {
        if action == "replace" && path.ends_with("b.txt") { Err(io::ErrorKind::Other.into()) } else { Ok(()) }
    };
    refused(observing(blocked, || commit(&journal, create("x.txt"))), "TRANSACTION_RECOVERY_FAILED", "b.txt");
    assert_eq!(site.read("a.txt"), "\u{feff}old a\r\n");
    assert!(journal.list().unwrap().troubles[0].message.contains("b.txt"));
    journal.recover().unwrap();
    assert_eq!((site.tree(), journal.list().unwrap().troubles), (old, vec![]));
}

fn is_saved(site: &Site, id: &str, text: &str) -> bool {
    tree(&site.stored(id, "")).values().any(|(_, bytes)| bytes.as_deref() == Some(text.as_bytes()))
}

#[test]
fn a_file_edited_since_a_crash_is_kept_and_asked_about() {
    for restore in [false, true] {
        let site = Site::new();
        let (old, id) = (site.tree(), site.crash());
        site.write("a.txt", "mine");
        let journal = site.open();
        assert_eq!([site.read("a.txt"), site.read("gone/b.txt")], ["mine", "old b\0"]);
        let Listing { manifests, troubles } = journal.list().unwrap();
        assert_eq!(manifests[0].conflicts, ["a.txt"]);
        assert!(troubles[0].asks && troubles[0].message.contains("a.txt") && troubles[0].saved_at.is_dir());

        journal.settle(&id, restore).unwrap();
        assert_eq!((site.tree() == old, site.read("a.txt") == "mine"), (restore, !restore));
        assert!(is_saved(&site, &id, "mine") && journal.bytes(&id, &sha256("\u{feff}old a\r\n")).is_ok());
        assert_eq!(journal.list().unwrap().troubles, []);
        refused(journal.settle(&id, true), "TRANSACTION_STATE_INVALID", "no edited files");
    }
}

#[test]
fn settling_dies_at_each_step_and_loses_no_edit() {
    for turn in 0.. {
        let site = Site::new();
        let (old, id) = (site.tree(), site.crash());
        site.write("a.txt", "mine");
        site.write("new/deep/ç.txt", "mine too");
        let journal = site.open();
        let struck = suffering(Fault::Crash(turn), || journal.settle(&id, true));
        let journal = site.open();
        assert!(
            !site.tree().keys().any(|path| is_staging_name(&path.file_name().unwrap().to_string_lossy()))
        );
        if !journal.list().unwrap().troubles.is_empty() {
            journal.settle(&id, true).unwrap();
        }
        assert!(is_saved(&site, &id, "mine") && is_saved(&site, &id, "mine too"));
        assert_eq!(site.tree(), old);
        if struck.is_none() {
            return assert!(turn > 10);
        }
    }
}

#[test]
fn a_folder_in_a_files_place_is_asked_about() {
    let site = Site::new();
    let id = site.crash();
    fs::remove_file(site.file("z.txt")).unwrap();
    site.write("z.txt/mine", "mine");
    let journal = site.open();
    assert_eq!(journal.manifest(&id).unwrap().conflicts, ["z.txt"]);
    assert_eq!(site.tree().len(), 5);
    refused(journal.settle(&id, true), "PATH_INVALID", "z.txt");
    journal.settle(&id, false).unwrap();
}

#[test]
fn the_journal_is_durable_before_the_first_replacement() {
    let site = Site::new();
    let journal = site.open();
    commit(&journal, create("first.txt")).unwrap();
    let (sender, steps) = std::sync::mpsc::channel();
    let observer = move |action: &str, path: &Path| {
        if matches!(action, "flush" | "replace") && path.is_file() {
            sender
                .send(format!("{action} {}", path.extension().or(path.file_name()).unwrap().display()))
                .unwrap();
        }
        Ok(())
    };
    observing(observer, || commit(&journal, plan_of([change("z.txt", Some("old z"), Some("z"))]))).unwrap();
    assert_eq!(
        steps.iter().collect::<Vec<_>>().join(", "),
        "flush zip, flush manifest, flush new, replace ledger, flush tmp, replace txt, flush new, replace ledger"
    );
}
