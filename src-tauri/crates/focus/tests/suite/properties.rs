use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sandtable_workbench::wire::Policy;
use serde_json::{Value, json};

use crate::table::*;

fn edit() -> impl Strategy<Value = Value> {
    let id = || prop::sample::select(vec!["root", "left", "right", "leaf", "bud", "twig"]);
    let text = || "[a-z{}=\"#\\\\\r\n é$§]{0,12}";
    let cell = || (-4..12, 0..5).prop_map(|(x, y): (i32, i32)| (x * 2, y));
    prop_oneof![
        3 => (id(), cell()).prop_map(|(id, (x, y))| json!({ "op": "move", "id": id, "x": x, "y": y })),
        2 => (id(), id(), cell(), text()).prop_map(|(id, parent, (x, y), title)| json!({ "op": "add", "id": id, "x": x, "y": y, "relativeTo": parent, "prerequisites": [[parent]], "title": title })),
        2 => (id(), text()).prop_map(|(id, value)| json!({ "op": "set", "id": id, "key": "bypass", "value": value })),
        1 => (id(), text()).prop_map(|(id, title)| json!({ "op": "setText", "id": id, "title": title })),
        1 => (id(), id()).prop_map(|(id, other)| json!({ "op": "link", "id": id, "exclusive": other })),
        1 => (id(), id()).prop_map(|(id, other)| json!({ "op": "unlink", "id": id, "prerequisite": other })),
        1 => (id(), id()).prop_map(|(id, to)| json!({ "op": "rename", "id": id, "to": to })),
        1 => id().prop_map(|id| json!({ "op": "remove", "id": id })),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    /// Whatever is asked and unticked, the files stay sound, and approval writes what was shown.
    #[test]
    fn any_part_of_any_proposal_leaves_a_sound_tree(
        batches in prop::collection::vec(prop::collection::vec(edit(), 1..3), 10),
        unticked in any::<prop::sample::Index>(),
        is_on_one_line: bool,
    ) {
        let script = if is_on_one_line { OAK.replace(" # weeks", "").replace(['\n', '\t'], " ") } else { OAK.into() };
        let table = Table::new(Policy::Review, &[(TREE, &*script), (TEXTS, OAK_TEXTS)]);
        let replies: Vec<Value> = batches.iter().map(|edits| table.call("hoi4_focus_rewrite", json!({ "edits": edits }))).collect();
        let Some(id) = replies.iter().find_map(|reply| reply["data"]["proposalId"].as_str()) else { return Ok(()) };
        let whole = table.compare(id, &[]);
        prop_assume!(!whole.changes.is_empty());
        prop_assert!(whole.approval.is_some(), "{:?}", whole.obstacle);

        let unticked = &*unticked.get(&whole.changes).id;
        let part = table.compare(id, &[unticked]);
        prop_assert!(part.left_out.iter().any(|id| id == unticked));
        let shown = |snapshot| table.workbench.scene(WORKSPACE.into(), snapshot, "focus:oak".into(), Default::default(), None).unwrap().things;
        let expected = shown(Some(if part.approval.is_some() { part.after } else { whole.after }));
        table.approve(id, Vec::from_iter(part.approval.map(|_| unticked)).as_slice());
        prop_assert_eq!(shown(None), expected);
        prop_assert_eq!(table.faults("oak").into_iter().find(|code| code != "FOCUS_LAYOUT_PARENT_NOT_ABOVE"), None);
        prop_assert_eq!(&table.call("hoi4_source_read", json!({ "path": TEXTS }))["diagnostics"], &json!([]));
    }
}
