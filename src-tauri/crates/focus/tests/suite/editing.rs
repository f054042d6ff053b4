use sandtable_workbench::wire::Policy;
use serde_json::{Value, json};

use crate::table::*;

/// The file after `edits` must be the oak with exactly these replacements, whichever line end it has.
#[track_caller]
fn check(edits: Value, replacements: &[(&str, &str)]) {
    let expected = replacements.iter().fold(OAK.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    });
    for newline in ["\n", "\r\n", "\r"] {
        let table =
            Table::new(Policy::Autonomous, &[(TREE, OAK.replace('\n', newline)), (TEXTS, OAK_TEXTS.into())]);
        table.edit(edits.clone());
        assert_eq!(table.read(TREE), expected.replace('\n', newline));
    }
}

#[track_caller]
fn check_refused(edit: Value, code: &str, part_of_message: &str) {
    let refusal = Table::oak(Policy::Autonomous).refused("hoi4_focus_rewrite", json!({ "edits": [edit] }));
    assert_eq!((&*refusal.0, refusal.1.contains(part_of_message)), (code, true), "{}", refusal.1);
}

#[test]
fn a_move_changes_one_value_and_keeps_the_anchor() {
    check(json!([{ "op": "move", "id": "left", "x": 0, "y": 1 }]), &[("x = -2", "x = -4")]);
}

#[test]
fn a_batch_is_judged_as_a_whole() {
    let swap = json!([{ "op": "move", "id": "left", "x": 6, "y": 1 }, { "op": "move", "id": "right", "x": 2, "y": 1 }]);
    check(swap, &[("x = 2", "x = MINUS"), ("x = -2", "x = 2"), ("MINUS", "-2")]);
    let child_first = json!([{ "op": "move", "id": "leaf", "x": 2, "y": 2 }, { "op": "move", "id": "left", "x": 0, "y": 1 }]);
    check(child_first, &[("x = -2", "x = -4"), ("x = 0", "x = 2")]);
}

#[test]
fn set_keeps_comments_and_lays_script_out() {
    let set = |key: &str, value: Value| json!([{ "op": "set", "id": "root", "key": key, "value": value }]);
    check(set("COST", json!(5)), &[("10 # weeks", "5 # weeks")]);
    check(set("icon", json!([])), &[("\t\ticon = GFX_a\n", "")]);
    check(set("dynamic", json!(true)), &[("# weeks\n", "# weeks\n\t\tdynamic = yes\n")]);
    check(
        set("search_filters", json!(["A", "B"])),
        &[("# weeks\n", "# weeks\n\t\tsearch_filters = { A B }\n")],
    );
    for script in
        ["{ a = 1 b = { c = 2 } }", "a = 1 b = { c = 2 }", "{\n    a = 1\n    b = { c = 2 }\n} # gone"]
    {
        check(
            set("available", json!(script)),
            &[("# weeks\n", "# weeks\n\t\tavailable = {\n\t\t\ta = 1\n\t\t\tb = { c = 2 }\n\t\t}\n")],
        );
    }
    let both = json!([{ "op": "set", "id": "leaf", "key": "prerequisite", "value": ["{ focus = left }", ["root", "right"]] }]);
    check(
        both,
        &[(
            "{ focus = left focus = right }",
            "{ focus = left }\n\t\tprerequisite = { focus = root focus = right }",
        )],
    );
}

#[test]
fn links_are_made_and_dropped_on_both_sides() {
    check(
        json!([{ "op": "unlink", "id": "leaf", "prerequisite": "right" }]),
        &[("left focus = right }", "left }")],
    );
    let exclusions = [
        ("\t\tmutually_exclusive = { focus = right }\n", ""),
        ("\t\tmutually_exclusive = { focus = left }\n", ""),
    ];
    check(json!([{ "op": "unlink", "id": "left", "exclusive": "right" }]), &exclusions);
    check(
        json!([{ "op": "link", "id": "leaf", "prerequisite": "root", "alternativeTo": "left" }]),
        &[("left focus = right }", "left focus = right focus = root }")],
    );
    let relink = json!([{ "op": "unlink", "id": "left", "exclusive": "right" }, { "op": "link", "id": "right", "exclusive": "left" }]);
    check(relink, &[]);
}

#[test]
fn an_added_focus_follows_its_anchor_and_gets_its_texts() {
    let add = json!([{
        "op": "add", "id": "bud", "x": 8, "y": 2, "relativeTo": "root", "prerequisites": [["root"]], "icon": "GFX_b",
        "title": "Say \"hi\"\r\n leaf:0 \"no\"", "description": "Green", "script": "completion_reward = { a = 1 }",
    }]);
    let bud = "\n\tfocus = {\n\t\tid = bud\n\t\ticon = GFX_b\n\t\tprerequisite = { focus = root }\n\t\tx = 4\n\t\ty = 2\n\t\t\
        relative_position_id = root\n\t\tcost = 10\n\t\tcompletion_reward = {\n\t\t\ta = 1\n\t\t}\n\t}\n";
    check(add.clone(), &[("# weeks\n\t}\n", &format!("# weeks\n\t}}\n{bud}"))]);
    let table = Table::oak(Policy::Autonomous);
    table.edit(add);
    let lines = "\"Deep\"\n bud:0 \"Say \\\"hi\\\"\\n leaf:0 \\\"no\\\"\"\n bud_desc:0 \"Green\"\n";
    assert_eq!(table.read(TEXTS), OAK_TEXTS.replace("\"Deep\"\n", lines));
}

#[test]
fn a_removal_mends_links_and_leaves_the_others_in_place() {
    let table = Table::oak(Policy::Autonomous);
    table.edit(json!([{ "op": "remove", "id": "left" }]));
    assert_eq!(table.positions("oak"), ["root 4,0", "right 6,1", "leaf 2,2"]);
    assert!(!table.read(TREE).contains("left"));
    let data = table.edit(json!([{ "op": "remove", "id": "root" }]));
    assert_eq!(table.positions("oak"), ["right 6,1", "leaf 2,2"]);
    assert_eq!(data["notes"], json!(["right required only root, and now has no prerequisite."]));
}

#[test]
fn removing_a_shared_root_keeps_its_children_in_the_trees() {
    let script = "shared_focus = { id = a x = 8 }\nshared_focus = { id = b y = 1 relative_position_id = a prerequisite = { focus = a } }
focus_tree = {\n\tid = oak\n\tshared_focus = a\n\tinitial_show_position = { focus = a }\n\tfocus = { id = c }\n}";
    let table = Table::new(
        Policy::Autonomous,
        &[(TREE, script), ("events/a.txt", "e = { has_completed_focus = a }")],
    );
    let notes = table.edit(json!([{ "op": "remove", "id": "a" }]))["notes"].to_string();
    assert_eq!(table.positions("oak"), ["c 0,0", "b 8,1"]);
    assert!(table.read(TREE).contains("\tshared_focus = b\n\tinitial_show_position = { x = 8 y = 0 }\n"));
    assert!(notes.contains("still named at mod:events/a.txt:1"), "{notes}");
}

#[test]
fn texts_go_to_the_right_file() {
    let game_texts = "\u{FEFF}l_english:\n leaf:0 \"Theirs\"\n";
    let table = Table::new(
        Policy::Autonomous,
        &[(TREE, OAK), ("game:localisation/english/a_l_english.yml", game_texts)],
    );
    table.edit(json!([
        { "op": "setText", "id": "leaf", "title": "First" },
        { "op": "setText", "id": "leaf", "title": "Ours" },
        { "op": "setText", "id": "root", "title": "Корень", "language": "l_russian" },
    ]));
    assert_eq!(
        table.read("localisation/english/replace/oak_l_english.yml"),
        "\u{FEFF}l_english:\n leaf:0 \"Ours\"\n"
    );
    assert_eq!(
        table.read("localisation/russian/oak_l_russian.yml"),
        "\u{FEFF}l_russian:\n root:0 \"Корень\"\n"
    );
}

#[test]
fn odd_bytes_and_a_missing_brace_stay_as_they_are() {
    let script = |x: &str| {
        [b"\xEF\xBB\xBF# caf\xE9\r\n@y = 1 focus_tree = { id = oak focus = { id = a y = @y x=", x.as_bytes()]
            .concat()
    };
    let table = Table::new(Policy::Autonomous, &[(TREE, script("1"))]);
    table.edit(json!([{ "op": "move", "id": "a", "x": 12, "y": 1 }]));
    assert_eq!(std::fs::read(table.root().join(TREE)).unwrap(), script("12"));
    table.edit(json!([{ "op": "add", "id": "b", "x": 0, "y": 0 }]));
    assert_eq!(table.positions("oak"), ["b 0,0", "a 12,1"]);
}

#[test]
fn a_lower_layer_is_copied_and_never_written() {
    let table = Table::new(Policy::Autonomous, &[(&*format!("game:{TREE}"), OAK)]);
    let data = table.edit(json!([{ "op": "move", "id": "left", "x": 0, "y": 1 }]));
    assert!(data["notes"][0].as_str().unwrap().contains("copied into the mod"));
    assert_eq!(table.read(TREE), OAK.replace("x = -2", "x = -4"));
    table.edit(json!([{ "op": "add", "id": "bud", "x": 20, "y": 0 }]));
    assert_eq!(table.read(&format!("../game/{TREE}")), OAK);
}

#[test]
fn old_errors_block_nothing() {
    let table = Table::new(
        Policy::Autonomous,
        &[(TREE, OAK.replace("x = 2\n", "x = -2\n").replace("{ focus = root }", "{ focus = gone }"))],
    );
    let data = table.edit(json!([{ "op": "move", "id": "root", "x": 9, "y": 0 }, { "op": "rename", "id": "left", "to": "port" }]));
    assert_eq!((&data["execution"], &data["addedFindingCount"]), (&json!("applied"), &json!(0)));
}

#[test]
fn bad_edits_are_refused_with_their_cause() {
    check_refused(
        json!({ "op": "move", "id": "lefty", "x": 0, "y": 1 }),
        "FOCUS_NOT_FOUND",
        "Did you mean left?",
    );
    check_refused(
        json!({ "op": "move", "id": "left", "x": 6, "y": 1 }),
        "FOCUS_DUPLICATE_COORDINATE",
        "right and left",
    );
    check_refused(
        json!({ "op": "move", "id": "left", "x": 1e300, "y": 1 }),
        "INVALID_ARGUMENTS",
        "grid cells",
    );
    check_refused(json!({ "op": "move", "id": "left", "x": 1 }), "INVALID_ARGUMENTS", "missing field `y`");
    check_refused(
        json!({ "op": "link", "id": "root", "prerequisite": "leaf" }),
        "FOCUS_PREREQUISITE_CYCLE",
        "loop",
    );
    check_refused(
        json!({ "op": "unlink", "id": "root", "prerequisite": "leaf" }),
        "FOCUS_LINK_NOT_FOUND",
        "does not require",
    );
    check_refused(json!({ "op": "add", "id": "leaf", "x": 20, "y": 0 }), "FOCUS_DUPLICATE_ID", "already");
    check_refused(json!({ "op": "add", "id": "a } b", "x": 20, "y": 0 }), "FOCUS_ID_INVALID", "ASCII");
    check_refused(
        json!({ "op": "add", "id": "a", "x": 20, "y": 0, "prerequisites": [["b"]] }),
        "FOCUS_NOT_FOUND",
        "\"b\"",
    );
    check_refused(
        json!({ "op": "add", "id": "a", "x": 20, "y": 0, "script": "} focus = {" }),
        "SOURCE_UNEXPECTED_RIGHT_BRACE",
        "script",
    );
    check_refused(
        json!({ "op": "set", "id": "root", "key": "cost", "value": "soon" }),
        "FOCUS_COST_INVALID",
        "number",
    );
    check_refused(
        json!({ "op": "set", "id": "root", "key": "bypass", "value": "{ } x = 9" }),
        "SOURCE_UNSAFE_REWRITE",
        "more than one",
    );
    check_refused(
        json!({ "op": "set", "id": "root", "key": "bypass", "value": "{ a = {" }),
        "SOURCE_UNCLOSED_BLOCK",
        "never closed",
    );
    check_refused(
        json!({ "op": "set", "id": "root", "key": "id", "value": "b" }),
        "FOCUS_INVALID_NATIONAL_FIELD",
        "rename",
    );
    let outside = json!({ "relativePath": "../oak.txt", "edits": [{ "op": "remove", "id": "leaf" }] });
    assert_eq!(Table::oak(Policy::Autonomous).refused("hoi4.focus_rewrite", outside).0, "PATH_TRAVERSAL");
}

#[test]
fn a_dry_run_and_a_no_op_write_nothing() {
    let table = Table::oak(Policy::Autonomous);
    let data = table.ok(
        "hoi4_focus_rewrite",
        json!({ "dryRun": true, "edits": [{ "op": "set", "id": "leaf", "key": "cost", "value": 10 }] }),
    );
    assert_eq!((&data["execution"], &data["changes"]), (&json!("dry_run"), &json!(["Leaf: 35 → 70 days"])));
    assert_eq!(table.edit(json!([{ "op": "move", "id": "leaf", "x": 2, "y": 2 }]))["execution"], "unchanged");
    assert_eq!(table.read(TREE), OAK);
}

#[test]
fn a_drag_is_written_at_once_and_can_be_undone() {
    let table = Table::oak(Policy::Review);
    let by = sandtable_scene::Point::new(190.0, 135.0);
    let entry = table.workbench.drop_thing(WORKSPACE.into(), "focus:oak".into(), "leaf".into(), by).unwrap();
    assert_eq!(table.positions("oak")[3], "leaf 4,3");
    table.workbench.undo(WORKSPACE.into(), entry.id).unwrap();
    assert_eq!(table.read(TREE), OAK);
}

#[test]
fn a_removal_hands_on_its_offsets_and_keeps_comments() {
    let script = "focus_tree = { id = oak
focus = { id = a x = 40 offset = { x = 10 trigger = { tag = AAA } } }
focus = {
\tid = b
\tprerequisite = { # why
\t\tfocus = a
\t}
\trelative_position_id = a
\tx = 0
}
}";
    let table = Table::new(Policy::Autonomous, &[(TREE, script)]);
    table.edit(json!([{ "op": "remove", "id": "a" }]));
    assert_eq!(
        table.read(TREE),
        "focus_tree = { id = oak\nfocus = {\n\tid = b\n\t# why\n\tx = 40\n\toffset = { x = 10 trigger = { tag = AAA } }\n}\n}"
    );
}

#[test]
fn a_value_that_the_game_could_not_read_is_refused() {
    let set = |key: &str, value: Value| json!({ "op": "set", "id": "leaf", "key": key, "value": value });
    check_refused(set("prerequisite", json!("{ left }")), "FOCUS_PREREQUISITE_GROUP_MALFORMED", "focus = ID");
    check_refused(set("available", json!(true)), "SOURCE_INVALID_VALUE", "takes script");
    check_refused(set("text", json!("caf\u{FFFD}")), "SOURCE_ENCODING_UNREPRESENTABLE", "UTF-8");
}

#[test]
fn an_edit_stays_within_the_file_that_was_named() {
    let two = "focus_tree = { id = elm focus = { id = a } } focus_tree = { id = ash focus = { id = b } }";
    for (script, code) in [(two, "FOCUS_TREE_ID_REQUIRED"), ("", "FOCUS_TREE_NOT_FOUND")] {
        let path = "common/national_focus/other.txt";
        let table = Table::new(Policy::Autonomous, &[(TREE, OAK), (path, script)]);
        let arguments = json!({ "relativePath": path, "edits": [{ "op": "remove", "id": "leaf" }] });
        assert_eq!(table.refused("hoi4_focus_rewrite", arguments).0, code);
    }
}

#[test]
fn an_addition_follows_its_anchor_and_tells_of_a_text_that_it_replaces() {
    let table = Table::oak(Policy::Autonomous);
    let data = table.edit(json!([
        { "op": "add", "id": "root_desc", "title": "Bud", "x": 20, "y": 1, "relativeTo": "twig" },
        { "op": "add", "id": "twig", "x": 20, "y": 0 },
    ]));
    assert_eq!(table.positions("oak")[4..], ["twig 20,0", "root_desc 20,1"]);
    assert!(data["notes"][0].as_str().unwrap().contains("root_desc was \"Deep\""));
}

#[test]
fn a_new_text_avoids_a_file_from_which_the_game_may_not_load_it() {
    for texts in [OAK_TEXTS.replace(" left:", " bad line\n left:"), OAK_TEXTS.replace("english", "russian")] {
        let table = Table::new(Policy::Autonomous, &[(TREE, OAK), (TEXTS, &texts)]);
        table.edit(json!([{ "op": "add", "id": "bud", "x": 20, "y": 0 }]));
        assert_eq!(table.read(TEXTS), texts);
        assert!(table.read("localisation/english/oak_mod_l_english.yml").contains(" bud:0 \"Bud\""));
    }
}
