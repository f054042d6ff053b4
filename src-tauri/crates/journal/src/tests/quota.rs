use std::time::Duration;

use super::*;

const FULL: &str = "TRANSACTION_JOURNAL_LIMIT";

fn holding(max_journals: usize) -> Site {
    Site::limited(Limits { max_journals, ..Limits::default() })
}

#[test]
fn expired_plans_go_first_then_failures_then_the_oldest() {
    let site = holding(4);
    let journal = site.open();
    let waiting = journal.plan(create("waiting.txt")).unwrap().id;
    let oldest = commit(&journal, create("oldest.txt")).unwrap().id;
    journal.commit(mixed(), &Hooks { verify: &|| Err("no".into()), ..Hooks::default() }).unwrap_err();
    let failed = ids(&journal).remove(0);
    let expired = journal.plan(Plan { lifetime: Some(Duration::ZERO), ..mixed() }).unwrap().id;
    for (index, victim) in [expired, failed, oldest].iter().enumerate() {
        assert!(ids(&journal).contains(victim));
        commit(&journal, create(&format!("{index}.txt"))).unwrap();
        refused(journal.manifest(victim), "TRANSACTION_NOT_FOUND", "made room");
        assert!(!site.stored(victim, "").exists());
    }
    assert_eq!(ids(&journal)[3..], [waiting]);
}

#[test]
fn a_full_quota_refuses_the_plan_and_its_evidence() {
    let site = holding(1);
    let journal = site.open();
    let applied = commit(&journal, create("1.txt")).unwrap().id;
    let before = tree(site.home.path());
    let plan = Plan { evidence: vec![artifact("checks", "{}")], ..mixed() };
    refused(journal.plan(plan.clone()), FULL, "transactionMaxJournals");
    assert_eq!(tree(site.home.path()), before);
    journal.rollback(&applied, None).unwrap();
    journal.plan(plan.clone()).unwrap();
    refused(commit(&journal, plan), FULL, "transactionMaxJournals");
}

#[test]
fn bytes_make_room_and_too_large_is_refused_whole() {
    let site = Site::limited(Limits { max_journal_bytes: 10_000, ..Limits::default() });
    let journal = site.open();
    let sized = |path: &str, size| commit(&journal, plan_of([change(path, None, Some(&"x".repeat(size)))]));
    let [_, second, third] = ["1", "2", "3"].map(|path| sized(path, 3500).unwrap().id);
    assert_eq!(ids(&journal), [third, second]);
    let before = tree(site.home.path());
    for size in [9_900, 10_001] {
        refused(sized("4", size), FULL, "Split the change");
        assert_eq!(tree(site.home.path()), before);
    }
}

#[test]
fn a_journal_that_waits_for_the_person_stays() {
    let site = holding(1);
    let id = site.crash();
    site.write("a.txt", "mine");
    let journal = site.open();
    refused(commit(&journal, create("x.txt")), FULL, "quota");
    journal.settle(&id, false).unwrap();
    commit(&journal, create("x.txt")).unwrap();
}

#[test]
fn too_many_files_or_too_deep_a_note_are_refused() {
    let site = Site::new();
    let (journal, old) = (site.open(), site.tree());
    let many = plan_of((0..=MAX_FILES).map(|index| change(&index.to_string(), None, Some(""))));
    refused(commit(&journal, many), "TRANSACTION_STRUCTURE_LIMIT", "10001 files");
    let note = (0..200).fold(serde_json::Value::Null, |inner, _| vec![inner].into());
    refused(commit(&journal, Plan { note, ..mixed() }), "TRANSACTION_STRUCTURE_LIMIT", "too deeply");
    assert_eq!((site.tree(), journal.list().unwrap()), (old, Listing::default()));
}
