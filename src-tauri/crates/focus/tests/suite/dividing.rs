//! What goes along when part of a proposal, or an earlier one, is refused.

use sandtable_workbench::wire::Policy;
use serde_json::{Value, json};

use crate::table::*;

fn propose_event(table: &Table) -> String {
    let create =
        json!({ "op": "create", "path": "events/new.txt", "text": "country_event = { id = new.1 }" });
    let data = table.ok("hoi4_source_edit", json!({ "edits": [create], "reason": "An event" }));
    data["proposalId"].as_str().unwrap().into()
}

fn fire_event() -> Value {
    json!([{ "op": "set", "id": "root", "key": "completion_reward", "value": "country_event = new.1" }])
}

fn cost(id: &str, value: u32) -> Value {
    json!({ "op": "set", "id": id, "key": "cost", "value": value })
}

#[test]
fn a_reward_is_left_out_with_the_event_that_it_fires() {
    let table = Table::oak(Policy::Review);
    let id = propose_event(&table);
    table.edit(fire_event());
    table.edit(json!([cost("leaf", 1)]));
    assert_eq!(
        table.compare(&id, &["file:events/new.txt"]).left_out,
        ["field:root:completion_reward", "file:events/new.txt"]
    );
    assert_eq!(table.compare(&id, &["field:root:completion_reward"]).left_out.len(), 1);
}

#[test]
fn a_reward_waits_for_the_proposal_of_its_event() {
    for is_approved in [true, false] {
        let table = Table::oak(Policy::Review);
        let (event, reward) = (propose_event(&table), table.propose(fire_event()));
        assert!(table.compare(&reward, &[]).approval.is_none());
        if is_approved {
            table.approve(&event, &[]);
            table.approve(&reward, &[]);
        } else {
            table.workbench.reject(WORKSPACE.into(), event, None).unwrap();
            assert_eq!(table.verdict(&reward)["problem"], "It builds on “An event”, which was rejected.");
        }
    }
}

#[test]
fn replacements_in_one_file_can_be_divided() {
    let table = Table::oak(Policy::Review);
    let replace =
        |find: &str, new: &str| json!({ "op": "replace", "path": TREE, "find": find, "replace": new });
    let data = table.ok(
        "hoi4_source_edit",
        json!({ "edits": [replace("10 #", "3 #"), replace("cost = 5", "cost = 1")] }),
    );
    table.approve(data["proposalId"].as_str().unwrap(), &["field:leaf:cost"]);
    assert_eq!(table.read(TREE), OAK.replace("10 #", "3 #"));
}

#[test]
fn revising_a_stale_proposal_drops_what_no_longer_fits() {
    let table = Table::oak(Policy::Review);
    let id = table.propose(json!([cost("root", 3), cost("leaf", 1)]));
    table.save(TREE, &OAK.replace("cost = 5", "cost = 7"));
    assert_eq!(table.verdict(&id)["status"], "stale");
    let data = table.ok("hoi4_focus_rewrite", json!({ "proposalId": id, "edits": [cost("leaf", 6)] }));
    assert!(data["notes"][0].as_str().unwrap().contains("the cost of leaf has changed"));
    table.approve(&id, &[]);
    assert_eq!(table.read(TREE), OAK.replace("10 #", "3 #").replace("cost = 5", "cost = 6"));
}

#[test]
fn the_agent_hears_of_an_undo_and_a_reverted_trial_is_not_redone() {
    let table = Table::oak(Policy::Review);
    let (workbench, id) = (&table.workbench, table.propose(json!([cost("root", 3)])));
    let trial =
        workbench.approve(WORKSPACE.into(), table.compare(&id, &[]).approval.unwrap(), true).unwrap().id;
    workbench.undo(WORKSPACE.into(), trial.clone()).unwrap();
    assert_eq!(workbench.redo(WORKSPACE.into(), trial).unwrap_err().code, "TRIAL_REVERTED");

    let entry = table.approve(&id, &[]);
    assert_eq!(table.verdict(&id)["undone"], false);
    workbench.undo(WORKSPACE.into(), entry.clone()).unwrap();
    assert_eq!(table.call("hoi4_project_status", json!({}))["reviewUpdates"][0]["undone"], true);
    workbench.redo(WORKSPACE.into(), entry).unwrap();
    assert_eq!(table.verdict(&id)["undone"], false);
}
