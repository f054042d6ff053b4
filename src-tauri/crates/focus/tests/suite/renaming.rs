use sandtable_workbench::wire::Policy;
use serde_json::json;

use crate::table::*;

const USES: [(&str, &str); 7] = [
    ("music/a.txt", "music = { chance = { modifier = { has_completed_focus = NAME } } }"),
    (
        "events/a.txt",
        "country_event = { id = a.1 trigger = { HAS_COMPLETED_FOCUS = \"NAME\" } # left\n option = { complete_national_focus = { focus = NAME } leftover = left_over } }",
    ),
    (
        "common/decisions/a.txt",
        "c = { d = { complete_effect = { reduce_focus_completion_cost = { focus = { root NAME } cost = 7 } } } }",
    ),
    (
        "common/ai_strategy_plans/a.txt",
        "p = { ai_national_focuses = { root NAME } focus_factors = { NAME = 2 } }",
    ),
    ("common/bookmarks/a.txt", "bookmarks = { bookmark = { OAK = { focuses = { NAME } } } }"),
    ("history/countries/a.txt", "unlock_national_focus = NAME"),
    (
        "localisation/french/a_l_french.yml",
        "\u{FEFF}l_french:\n NAME:0 \"Gauche\"\n NAME_desc:0 \"§Y$NAME$§!, $left_over$\"\n",
    ),
];

fn table_with(more: &[(&str, &str)]) -> Table {
    let uses = USES.map(|(path, text)| (path, text.replace("NAME", "left")));
    let others = [(TREE, OAK), (TEXTS, OAK_TEXTS)]
        .into_iter()
        .chain(more.iter().copied())
        .map(|(path, text)| (path, text.to_owned()));
    Table::new(Policy::Review, &uses.into_iter().chain(others).collect::<Vec<_>>())
}

#[test]
fn a_rename_follows_every_use_and_is_undone_exactly() {
    let table = table_with(&[]);
    let before = table.files();
    let id = table.propose(json!([{ "op": "rename", "id": "left", "to": "port" }]));
    assert_eq!(in_words(&table.compare(&id, &[]))[0], "Left: left → port");
    let entry = table.approve(&id, &[]);
    USES.iter().for_each(|(path, text)| assert_eq!(table.read(path), text.replace("NAME", "port")));
    assert_eq!(
        (table.read(TREE), table.read(TEXTS)),
        (OAK.replace("left", "port"), OAK_TEXTS.replace("left", "port"))
    );
    table.workbench.undo(WORKSPACE.into(), entry).unwrap();
    assert_eq!(table.files(), before);
}

#[test]
fn a_rename_is_left_out_whole_or_not_at_all() {
    let table = table_with(&[]);
    let id = table.propose(json!([{ "op": "set", "id": "left", "key": "cost", "value": 1 }, { "op": "rename", "id": "left", "to": "port" }]));
    assert_eq!(table.compare(&id, &["file:events/a.txt"]).files.len(), 1);
    assert_eq!(table.compare(&id, &["field:port:cost"]).left_out, ["field:port:cost"]);
}

#[test]
fn what_may_mean_something_else_is_listed_and_keeps_its_text() {
    let table = table_with(&[("common/ideas/a.txt", "ideas = { country = {\nleft = { } } }")]);
    let data = table.edit(json!([{ "op": "rename", "id": "left", "to": "port" }]));
    assert!(data["notes"][0].as_str().unwrap().contains("mod:common/ideas/a.txt:2"));
    table.approve(data["proposalId"].as_str().unwrap(), &[]);
    assert!(
        table.read(TEXTS).contains(" left:0 \"Left\"\n port:0 \"Left\"\n")
            && table.read("common/ideas/a.txt").contains("left")
    );
}

#[test]
fn a_rename_mends_an_id_that_two_trees_share() {
    let elm = "focus_tree = { id = elm focus = { id = left } focus = { id = twig y = 1 prerequisite = { focus = left } } }";
    let table = table_with(&[("common/national_focus/elm.txt", elm)]);
    let rename = json!([{ "op": "rename", "id": "left", "to": "port" }]);
    assert_eq!(table.refused("hoi4_focus_rewrite", json!({ "edits": rename })).0, "FOCUS_DUPLICATE_ID");
    let data = table.ok("hoi4_focus_rewrite", json!({ "treeId": "elm", "edits": rename }));
    table.approve(data["proposalId"].as_str().unwrap(), &[]);
    assert_eq!(
        (table.read("common/national_focus/elm.txt"), &*table.read(TREE)),
        (elm.replace("left", "port"), OAK)
    );
}

#[test]
fn the_index_follows_the_files() {
    let table = table_with(&[]);
    let usages = table.workbench.usages(WORKSPACE.into(), None, "focus:oak".into(), "left".into()).unwrap();
    let in_event = usages.iter().find(|usage| usage.role == "has_completed_focus").unwrap();
    assert_eq!((usages.len(), in_event.within.as_deref()), (11, Some("a.1")));
    let scan = || table.ok("hoi4_project_scan", json!({}));
    assert_eq!(scan()["symbolCounts"], json!({ "focus": 4, "focus_tree": 1, "event": 1, "decision": 1 }));
    table.save("events/a.txt", "");
    assert_eq!(scan()["symbols"], 6);
    assert_eq!(
        table.call("hoi4_project_scan", json!({ "maxFiles": 2 }))["code"],
        "WORKSPACE_SCANNED_PARTIAL"
    );
}

#[test]
fn a_texture_or_a_log_message_does_not_keep_the_old_text() {
    let table = table_with(&[
        ("interface/a.gfx", "a = { texturefile = \"gfx/left.dds\" }"),
        ("events/b.txt", "log = \"Focus left\""),
    ]);
    let logged = &table.ok("hoi4_project_scan", json!({ "symbol": "left" }))["mentions"];
    assert_eq!(logged.as_array().unwrap().last().unwrap()["path"], "mod:events/b.txt");
    let data = table.edit(json!([{ "op": "rename", "id": "left", "to": "port" }]));
    assert_eq!(data["notes"], json!(["Log messages still say left: mod:events/b.txt:1."]));
    table.approve(data["proposalId"].as_str().unwrap(), &[]);
    assert_eq!(table.read(TEXTS), OAK_TEXTS.replace("left", "port"));
}

#[test]
fn a_planned_rename_is_stale_once_there_is_a_new_file() {
    let table = Table::oak(Policy::Transactions);
    let plan = table.call(
        "hoi4_focus_plan_changes",
        json!({ "edits": [{ "op": "rename", "id": "left", "to": "port" }] }),
    );
    let claim = json!({ "transactionId": plan["transactionId"], "expectedPlanHash": plan["planHash"] });
    table.save("events/new.txt", "a = { has_completed_focus = left }");
    assert_eq!(table.refused("hoi4_transaction_apply", claim.clone()).0, "TRANSACTION_SOURCE_STALE");
    std::fs::remove_file(table.root().join("events/new.txt")).unwrap();
    table.ok("hoi4_transaction_apply", claim);
}

#[cfg(target_os = "linux")]
#[test]
fn a_rename_is_refused_while_a_file_of_the_mod_cannot_be_read() {
    for path in ["events/locked.txt", "localisation/locked_l_english.yml"] {
        let table = table_with(&[]);
        // Permissions would not stop root. Reading the start of this fails for everyone.
        std::os::unix::fs::symlink("/proc/self/mem", table.root().join(path)).unwrap();
        table.workbench.rescan().unwrap();
        let reply = table
            .call("hoi4_focus_rewrite", json!({ "edits": [{ "op": "rename", "id": "left", "to": "port" }] }));
        assert_eq!(reply["blockers"][0]["code"], "SOURCE_UNREADABLE");
        assert!(reply["summary"].as_str().unwrap().contains(path));
    }
}
