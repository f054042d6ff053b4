//! Files that change behind the workbench's back.

use std::time::{Duration, Instant};

use sandtable_workbench::wire::{Activity, ActivityKind, Policy, Subject};
use serde_json::json;

use crate::table::*;

#[test]
fn a_proposal_is_rebased_or_stale_until_its_base_returns() {
    let table = Table::oak(Policy::Review);
    let id = table.propose(json!([{ "op": "move", "id": "left", "x": 0, "y": 1 }]));
    let seen = table.compare(&id, &[]).approval.unwrap();

    table.save(TREE, &OAK.replace("x = -2", "x = -12"));
    let verdict = table.verdict(&id);
    assert_eq!(
        (&verdict["status"], &verdict["problem"]),
        (&json!("stale"), &json!("Since this was proposed, the position of left has changed."))
    );
    assert!(table.workbench.approve(WORKSPACE.into(), seen.clone(), false).is_err());

    let commented = format!("# mine\n{OAK}");
    table.save(TREE, &commented);
    assert_eq!(table.verdict(&id)["status"], "pending");
    assert_eq!(table.workbench.approve(WORKSPACE.into(), seen, false).unwrap_err().code, "APPROVAL_OUTDATED");
    table.approve(&id, &[]);
    assert_eq!(table.read(TREE), commented.replace("x = -2", "x = -4"));
}

#[test]
fn only_other_programs_edits_are_unreviewed() {
    let agent = Table::oak(Policy::Autonomous);
    let window = agent.beside(Policy::Review, true);
    agent.edit(json!([{ "op": "setText", "id": "leaf", "title": "Needle" }]));
    window.save(TREE, &OAK.replace("cost = 5", "cost = 15"));

    let started = Instant::now();
    let outside = loop {
        let activity = window.workbench.activity(WORKSPACE.into()).unwrap();
        let outside: Vec<Activity> =
            activity.into_iter().filter(|one| one.kind == ActivityKind::Outside).collect();
        if !outside.is_empty() || started.elapsed() > Duration::from_secs(20) {
            break outside;
        }
        std::thread::sleep(Duration::from_millis(20));
    };
    assert_eq!(
        outside.iter().map(|one| &*one.text).collect::<Vec<_>>(),
        ["oak.txt changed outside Sandtable"]
    );
    let comparison =
        window.workbench.compare(WORKSPACE.into(), Subject::Outside { id: outside[0].id }).unwrap();
    assert_eq!(in_words(&comparison), ["Needle: 35 → 105 days"]);
}

#[test]
fn a_commit_is_compared_in_the_same_words() {
    let table = Table::oak(Policy::Review);
    let repository = git2::Repository::init(table.root().parent().unwrap()).unwrap();
    let mut index = repository.index().unwrap();
    index.add_all(["oak"], git2::IndexAddOption::DEFAULT, None).unwrap();
    index.write().unwrap();
    let (tree, author) = (
        repository.find_tree(index.write_tree().unwrap()).unwrap(),
        git2::Signature::now("Test", "test@example.com").unwrap(),
    );
    repository.commit(Some("HEAD"), &author, &author, "Plant", &tree, &[]).unwrap();
    table.save(TREE, &OAK.replace("x = 2\n", "x = 4\n").replace('\n', "\r\n"));
    table.save("events/new.txt", "a = 1\n");

    let commit = table.workbench.commits(WORKSPACE.into()).unwrap().remove(0);
    let comparison = table.workbench.compare(WORKSPACE.into(), Subject::Commit { id: commit.id }).unwrap();
    assert_eq!(in_words(&comparison), ["Right: 2 right", "new.txt: New file, 1 line"]);
    assert_eq!(comparison.files[0].added_lines, 1);
}

#[test]
fn undo_refuses_to_overwrite_later_work() {
    let table = Table::oak(Policy::Review);
    let entry = table.approve(&table.propose(json!([{ "op": "remove", "id": "leaf" }])), &[]);
    let written = table.read(TREE);
    table.save(TREE, &format!("{written}# later\n"));
    assert!(table.workbench.undo(WORKSPACE.into(), entry.clone()).unwrap_err().message.contains(TREE));
    table.save(TREE, &written);
    let restarted = table.beside(Policy::Review, false);
    restarted.workbench.undo(WORKSPACE.into(), entry.clone()).unwrap();
    assert_eq!(table.read(TREE), OAK);
    restarted.workbench.redo(WORKSPACE.into(), entry).unwrap();
    assert_eq!(table.read(TREE), written);
}
