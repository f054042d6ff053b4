use std::{io::Read, time::Duration};

use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

#[test]
fn opening_and_reading_create_nothing() {
    let site = Site::new();
    let before = tree(site.home.path());
    let journal = site.open();
    assert_eq!(journal.list().unwrap(), Listing::default());
    assert_eq!(journal.artifacts().list().unwrap(), []);
    refused(journal.manifest("../keys"), "TRANSACTION_NOT_FOUND", "../keys");
    assert_eq!(tree(site.home.path()), before);
}

#[test]
fn undo_and_redo_are_exact_across_restarts() {
    let site = Site::new();
    let old = site.tree();
    let note = serde_json::json!({ "reason": "why" });
    let applied = commit(&site.open(), Plan { note: note.clone(), ..mixed() }).unwrap();
    let new = site.tree();
    let paths: Vec<_> = applied.files.iter().map(|file| file.path.as_str()).collect();
    assert_eq!(paths, ["a.txt", "gone/b.txt", "new/deep/ç.txt", "z.txt"]);
    assert_eq!([site.read("a.txt"), site.read("new/deep/ç.txt"), site.read("z.txt")], ["new a", "new c", ""]);
    assert_eq!((new.len(), &new[Path::new("a.txt")].0), (6, &old[Path::new("a.txt")].0));
    assert_eq!((applied.state, &applied.note), (State::Applied, &note));
    assert_eq!(site.open().manifest(&applied.id).unwrap(), applied);
    assert_eq!(site.open().bytes(&applied.id, &sha256("old b\0")).unwrap(), b"old b\0");

    for _ in 0..2 {
        refused(site.open().redo(&applied.id), "TRANSACTION_STATE_INVALID", "is applied");
        assert_eq!(site.open().rollback(&applied.id, None).unwrap().state, State::RolledBack);
        assert_eq!(site.tree(), old);
        refused(site.open().rollback(&applied.id, None), "TRANSACTION_NOT_APPLIED", "is rolled_back");
        assert_eq!(site.open().redo(&applied.id).unwrap().state, State::Applied);
        assert_eq!(site.tree(), new);
    }
}

#[test]
fn the_saved_files_open_as_a_zip() {
    let site = Site::new();
    let id = commit(&site.open(), mixed()).unwrap().id;
    let mut zip = zip::ZipArchive::new(fs::File::open(site.stored(&id, "files.zip")).unwrap()).unwrap();
    let mut text = String::new();
    zip.by_name("before/gone/b.txt").unwrap().read_to_string(&mut text).unwrap();
    assert_eq!(text, "old b\0");
}

#[test]
fn undo_and_redo_refuse_to_overwrite_later_work() {
    let site = Site::new();
    let journal = site.open();
    let id = commit(&journal, mixed()).unwrap().id;
    let later = commit(&journal, plan_of([change("z.txt", Some(""), Some("later"))])).unwrap().id;
    let before = site.tree();
    refused(journal.rollback(&id, None), "TRANSACTION_ROLLBACK_STALE", "z.txt");
    assert_eq!((site.tree(), journal.manifest(&id).unwrap().state), (before, State::Applied));

    journal.rollback(&later, None).unwrap();
    journal.rollback(&id, None).unwrap();
    site.write("new/deep/ç.txt", "mine");
    let before = site.tree();
    refused(journal.redo(&id), "TRANSACTION_STALE", "new/deep/ç.txt");
    assert_eq!(site.tree(), before);
}

#[test]
fn undo_keeps_a_folder_that_holds_other_work_or_was_there_before() {
    let site = Site::new();
    fs::create_dir(site.file("empty")).unwrap();
    let plan = plan_of(["empty/a.txt", "made/a.txt"].map(|path| change(path, None, Some("a"))));
    let id = commit(&site.open(), plan).unwrap().id;
    site.write("made/mine.txt", "mine");
    site.open().rollback(&id, None).unwrap();
    assert!(site.file("empty").is_dir() && !site.file("made/a.txt").exists());
    assert_eq!(site.read("made/mine.txt"), "mine");
}

#[test]
fn a_plan_is_applied_once_by_its_owner_in_time() {
    let site = Site::new();
    let (journal, old) = (site.open(), site.tree());
    let planned = journal.plan(Plan { lifetime: Some(Duration::MAX), ..mixed() }).unwrap();
    let expired = journal.plan(Plan { lifetime: Some(Duration::ZERO), ..create("x.txt") }).unwrap();
    assert_ne!(planned.plan_hash, expired.plan_hash);
    let (stranger, mistaken) = (Claim { principal: "other", ..claim(&planned) }, claim(&expired));
    let hooks = Hooks::default();
    refused(journal.apply(&planned.id, stranger, &hooks), "TRANSACTION_PRINCIPAL_MISMATCH", &planned.id);
    refused(journal.apply(&planned.id, mistaken, &hooks), "TRANSACTION_PLAN_HASH_MISMATCH", &planned.id);
    refused(apply(&journal, &expired), "TRANSACTION_EXPIRED", "Plan the change again");
    assert_eq!(site.tree(), old);

    assert_eq!(apply(&site.open(), &planned).unwrap().expires_at, None);
    refused(apply(&journal, &planned), "TRANSACTION_STATE_INVALID", "is applied");
    refused(journal.rollback(&planned.id, Some(stranger)), "TRANSACTION_PRINCIPAL_MISMATCH", &planned.id);
    journal.rollback(&planned.id, Some(claim(&planned))).unwrap();
    assert_eq!(site.tree(), old);
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let site = Site::new();
    let journal = site.open();
    let planned = journal.plan(mixed()).unwrap();
    edit_unseen(&site.file("z.txt"), "old", "own");
    let edited = site.tree();
    refused(apply(&journal, &planned), "TRANSACTION_STALE", "z.txt");
    refused(commit(&journal, mixed()), "TRANSACTION_STALE", "z.txt");
    assert_eq!((site.tree(), journal.list().unwrap().manifests), (edited, vec![planned]));
}

#[test]
fn a_changed_read_stops_the_write() {
    let site = Site::new();
    let (journal, old, read) = (site.open(), site.tree(), site.at("game.txt"));
    fs::write(&read, "game 1").unwrap();
    let plan = Plan { reads: vec![(read.clone(), sha256("game 1"))], ..mixed() };
    let planned = journal.plan(plan.clone()).unwrap();
    edit_unseen(&read, "1", "2");
    refused(apply(&journal, &planned), "TRANSACTION_SOURCE_STALE", "game.txt");
    fs::remove_file(&read).unwrap();
    refused(commit(&journal, plan), "TRANSACTION_SOURCE_STALE", "game.txt");
    assert_eq!(site.tree(), old);
    fs::write(&read, "game 1").unwrap();
    assert_eq!(apply(&journal, &planned).unwrap().read_count, 1);
}

#[test]
fn equal_bytes_are_no_change() {
    let site = Site::new();
    let plan = plan_of([change("z.txt", Some("old z"), Some("old z")), change("x", None, None)]);
    refused(commit(&site.open(), plan), "TRANSACTION_NO_CHANGES", "already");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_history_unwinds_to_each_earlier_tree(
        steps in prop::collection::vec(prop::collection::btree_map("([pq]/){0,2}[ab]\\.txt", prop::option::of(".{0,4}"), 1..5), 1..5),
    ) {
        let site = Site::new();
        let (journal, mut history) = (site.open(), Vec::new());
        for step in steps {
            let before = site.tree();
            let now = |path: &str| fs::read_to_string(site.file(path)).ok();
            let plan = plan_of(step.iter().map(|(path, after)| change(path, now(path).as_deref(), after.as_deref())));
            match commit(&journal, plan) {
                Ok(applied) => history.push((applied.id, before)),
                Err(error) => prop_assert_eq!(error.code, "TRANSACTION_NO_CHANGES"),
            }
            prop_assert!(step.iter().all(|(path, after)| now(path) == *after));
        }
        for (id, before) in history.into_iter().rev() {
            journal.rollback(&id, None).unwrap();
            prop_assert_eq!(site.tree(), before);
        }
    }
}
