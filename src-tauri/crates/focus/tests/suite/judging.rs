//! Findings beyond broken references, their fixes, and silencing them.

use sandtable_workbench::wire::Policy;
use sandtable_workbench::{Category, Finding};
use serde_json::json;

use crate::table::*;

fn findings(table: &Table) -> Vec<Finding> {
    table.workbench.findings(WORKSPACE.into(), None, "focus:oak".into()).unwrap()
}

fn has(table: &Table, code: &str) -> bool {
    findings(table).iter().any(|own| own.code == format!("FOCUS_{code}"))
}

fn table(focuses: &[&str]) -> Table {
    Table::new(Policy::Autonomous, &[(TREE, oak_of(focuses))])
}

const UNDER_A: &str = "prerequisite = { focus = a }";

#[test]
fn each_fault_is_found_and_is_absent_from_a_sound_tree() {
    let under = |rest: &str| format!("{rest} {UNDER_A}");
    let reward = "completion_reward = { add_stability = 0.1 }";
    let cases: [(&str, Vec<String>); 19] = [
        ("INVALID_CONTINUOUS_MARKER", vec!["b x = 2 continuous = yes".into()]),
        ("INVALID_VISIBILITY_MARKER", vec!["b x = 2 hidden = yes".into()]),
        (
            "ROUTE_LOCK_REFERENCE_MISSING",
            vec!["b x = 2 available = { has_completed_focus = nowhere }".into()],
        ),
        ("ROUTE_LOCK_IMPOSSIBLE", vec![under("b y = 1 available = { NOT = { has_completed_focus = a } }")]),
        ("MUTUAL_EXCLUSION_ONE_SIDED", vec!["b x = 2 mutually_exclusive = { focus = a }".into()]),
        ("ISOLATED", vec!["b x = 2".into()]),
        ("WEAK_DANGLING_BRANCH", vec![under("b y = 1")]),
        ("TERMINAL_WITHOUT_PAYOFF", vec![]),
        ("FILTER_MISSING", vec![]),
        (
            "REPEATED_GENERIC_REWARD",
            ["b x = 2", "c x = 4", "d x = 6"].map(|own| format!("{own} {reward}")).into(),
        ),
        (
            "AVOIDABLE_CONNECTOR_CROSSING",
            vec!["b x = 2".into(), under("c x = 2 y = 1"), "d y = 1 prerequisite = { focus = b }".into()],
        ),
        ("LAYOUT_CONNECTOR_THROUGH_NODE", vec![under("b y = 2"), "c y = 1".into()]),
        ("LAYOUT_LONG_CONNECTOR", vec![under("b y = 5")]),
        ("LAYOUT_LINEAR_DETOUR", vec![under("b x = 1 y = 1")]),
        (
            "LAYOUT_STAIRCASE_CHAIN",
            vec![under("b x = 1 y = 1"), "c x = 2 y = 2 prerequisite = { focus = b }".into()],
        ),
        (
            "LAYOUT_ZIGZAG_CHAIN",
            vec![under("b x = 1 y = 1"), "c x = 0 y = 2 prerequisite = { focus = b }".into()],
        ),
        ("LAYOUT_SIBLING_ASYMMETRY", ["b x = -4 y = 1", "c x = -2 y = 1", "d x = 4 y = 1"].map(under).into()),
        ("LAYOUT_SIBLING_ANCHOR_DEVIATION", ["b x = 0 y = 1", "c x = 2 y = 1"].map(under).into()),
        (
            "LAYOUT_MUTUAL_EXCLUSION_SPACING_UNSATISFIED",
            vec![
                "b x = 4 mutually_exclusive = { focus = c }".into(),
                "c x = 6 y = 1 mutually_exclusive = { focus = b }".into(),
            ],
        ),
    ];
    let whole = |own: &str, stability: u32| {
        format!("{own} search_filters = {{ A }} completion_reward = {{ add_stability = {stability} }}")
    };
    let sound =
        table(&[&whole("a", 1), &whole(&under("b x = -1 y = 1"), 2), &whole(&under("c x = 1 y = 1"), 3)]);
    for (code, others) in cases {
        let focuses: Vec<&str> = ["a"].into_iter().chain(others.iter().map(String::as_str)).collect();
        assert_eq!([has(&table(&focuses), code), has(&sound, code)], [true, false], "{code}");
    }
}

#[test]
fn events_and_ideas_are_looked_up_in_the_game() {
    let script = oak_of(&["a completion_reward = { country_event = real.1 add_ideas = { adviser unreal } }"]);
    let game = [
        ("game:events/a.txt", "country_event = { id = real.1 }"),
        ("game:common/characters/a.txt", "characters = { A = { advisor = { idea_token = adviser } } }"),
    ];
    let table = Table::new(Policy::Review, &[&[(TREE, &*script)][..], &game].concat());
    let missing: Vec<_> = findings(&table)
        .into_iter()
        .filter(|own| own.code == "FOCUS_GAMEPLAY_REFERENCE_MISSING")
        .map(|own| own.subject)
        .collect();
    assert_eq!(missing, [["a", "unreal"]]);
}

#[test]
fn a_tree_is_checked_against_its_sidecar() {
    let sound = json!({ "schemaVersion": 1, "treeId": "oak", "sourcePath": TREE, "entryFocusIds": ["a", "b"], "focuses": [{ "id": "a" }, { "id": "b" }] });
    let cases = [
        ("PLANNING_SIDECAR_INVALID", "schemaVersion", json!(2)),
        ("PLANNING_SIDECAR_TREE_MISMATCH", "treeId", json!("ash")),
        ("PLANNING_SIDECAR_SOURCE_MISMATCH", "sourcePath", json!("a.txt")),
        ("BRANCH_MEMBER_MISSING", "branchGroups", json!([{ "id": "one", "focusIds": ["gone"] }])),
        ("UNREACHABLE", "entryFocusIds", json!(["a"])),
        ("RUNTIME_REPLACEMENT_UNSAFE", "runtimeAssignment", json!({ "replacesExistingCountryTree": true })),
        ("HIDDEN_WITHOUT_REVEAL", "focuses", json!([{ "id": "b", "visibility": "hidden" }])),
        ("MAJOR_ROUTE_AI_MISSING", "focuses", json!([{ "id": "a", "aiMajorRoute": true }])),
    ];
    let with = |sidecar: &serde_json::Value| {
        let script = oak_of(&["a", "b x = 2 allow_branch = { always = no }"]);
        Table::new(
            Policy::Review,
            &[(TREE, script), ("common/national_focus/oak.focus-plan.json", sidecar.to_string())],
        )
    };
    for (code, key, value) in cases {
        let mut faulty = sound.clone();
        faulty[key] = value;
        assert_eq!([has(&with(&faulty), code), has(&with(&sound), code)], [true, false], "{code}");
    }
}

#[test]
fn matters_of_taste_are_quiet_until_asked_for() {
    let table = table(&["a", "b x = 2"]);
    let count = |taste: bool| {
        let all = table.all_pages("findings", json!({ "treeId": "oak", "findings": true, "taste": taste }));
        all.iter().filter(|own| own["category"] == "taste").count()
    };
    assert_eq!(
        [count(false), count(true)],
        [0, findings(&table).iter().filter(|own| own.category == Category::Taste).count()]
    );
    assert!(count(true) > 0);
}

#[test]
fn a_fix_removes_its_finding() {
    let cases = [
        ("PREREQUISITE_MISSING", "b y = 1 prerequisite = { focus = A }"),
        ("PREREQUISITE_GROUP_DUPLICATE", "b y = 1 prerequisite = { focus = a focus = a }"),
        ("MUTUAL_EXCLUSION_ONE_SIDED", "b x = 2 mutually_exclusive = { focus = a }"),
        ("MUTUAL_EXCLUSION_CONTRADICTS_PATH", "b x = 2 mutually_exclusive = { focus = b }"),
        ("LAYOUT_LINEAR_DETOUR", "b x = 3 y = 1 prerequisite = { focus = a }"),
        ("SHARED_FOCUS_NOT_IMPORTED", "b x = 8 y = 1 prerequisite = { focus = s }"),
    ];
    for (code, focus) in cases {
        let table =
            Table::new(Policy::Review, &[(TREE, oak_of(&["a", focus]) + "shared_focus = { id = s x = 8 }")]);
        let fix = findings(&table)
            .into_iter()
            .find(|own| own.code.ends_with(code))
            .and_then(|own| own.fix)
            .expect(code);
        table.workbench.edit_by_hand(WORKSPACE.into(), "focus:oak".into(), fix.edits).unwrap();
        assert!(!has(&table, code), "{code}");
    }
}

#[test]
fn a_mod_can_silence_a_finding_but_not_past_the_gate() {
    let script = oak_of(&["a", "b x = 2", "c x = 4"]);
    let isolated = |files: &[(&str, &str)]| {
        let all = findings(&Table::new(Policy::Review, files))
            .into_iter()
            .filter(|own| own.code == "FOCUS_ISOLATED");
        all.filter_map(|own| own.location.symbol).collect::<String>()
    };
    assert_eq!(isolated(&[(TREE, &script)]), "abc");
    assert_eq!(
        isolated(&[(
            TREE,
            &script.replace("\tfocus = { id = b", "# sandtable: allow FOCUS_ISOLATED\n\tfocus = { id = b")
        )]),
        "ac"
    );
    assert_eq!(
        isolated(&[(TREE, &script.replace("id = a }", "id = a } #sandtable: allow X, focus_isolated"))]),
        "bc"
    );
    assert_eq!(isolated(&[(TREE, &format!("{script}# sandtable: allow-file FOCUS_ISOLATED"))]), "");
    assert_eq!(
        isolated(&[(TREE, &script), ("sandtable-allow.txt", "\u{FEFF}FOCUS_ISOLATED # meant\r\n")]),
        ""
    );
    let table = Table::new(
        Policy::Autonomous,
        &[(TREE, &*script), ("sandtable-allow.txt", "FOCUS_DUPLICATE_COORDINATE")],
    );
    let edits = json!({ "edits": [{ "op": "move", "id": "b", "x": 0, "y": 0 }] });
    assert_eq!(table.refused("hoi4_focus_rewrite", edits).0, "FOCUS_DUPLICATE_COORDINATE");
}

#[test]
fn a_change_to_texts_is_judged_in_every_focus_file_and_one_to_a_tree_in_its_own() {
    let elm = "focus_tree = { id = elm focus = { id = elm_root } }";
    let table = Table::new(
        Policy::Review,
        &[(TREE, OAK), (TEXTS, OAK_TEXTS), ("common/national_focus/elm.txt", elm)],
    );
    let without_texts = |paths: &[&str]| {
        let files = sandtable_workspace::Workspace::open(&table.root(), Default::default()).unwrap();
        let findings = sandtable_workbench::Area::check(&sandtable_focus::Focuses, &files.snapshot(), paths);
        let missing = findings.into_iter().filter(|own| own.code == "FOCUS_LOCALISATION_REFERENCE_MISSING");
        Vec::from_iter(
            missing.map(|own| own.subject[0].clone()).filter(|id| id == "left" || id == "elm_root"),
        )
    };
    assert_eq!(without_texts(&[TREE]), ["left"]);
    assert_eq!(without_texts(&[TEXTS]), ["elm_root", "left"]);
    assert_eq!(without_texts(&[TREE, "descriptor.mod"]), ["elm_root", "left"]);
}
