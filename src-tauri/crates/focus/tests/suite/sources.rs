use sandtable_workbench::wire::Policy;
use serde_json::{Value, json};

use crate::table::*;

const EVENTS: &str = "events/oak.txt";
const SAVED: &[u8] = b"\xEF\xBB\xBF# caf\xE9\r\ne = {\r\n\tdays = 1\r\n}\r\nf = { days = 1 }\r\n";

fn replace(find: &str, replace: &str) -> Value {
    json!({ "op": "replace", "path": EVENTS, "find": find, "replace": replace })
}

#[test]
fn a_replacement_keeps_the_encoding_and_the_line_ends() {
    let table = Table::new(Policy::Autonomous, &[(EVENTS, SAVED)]);
    table.ok(
        "hoi4_source_edit",
        json!({ "edits": [replace("\n\tdays = 1\n", "\n\tdays = 2\n\thidden = yes\n")] }),
    );
    let expected =
        b"\xEF\xBB\xBF# caf\xE9\r\ne = {\r\n\tdays = 2\r\n\thidden = yes\r\n}\r\nf = { days = 1 }\r\n";
    assert_eq!(std::fs::read(table.root().join(EVENTS)).unwrap(), expected);
    assert_eq!(
        table.ok("hoi4_source_read", json!({ "path": "Events\\OAK.txt", "startLine": 3, "endLine": 3 }))["text"],
        "\tdays = 2\n"
    );
}

#[test]
fn a_lone_carriage_return_ends_a_line() {
    let table = Table::new(Policy::Autonomous, &[(EVENTS, "e = {\r\tdays = 1\r}\r")]);
    table.ok("hoi4_source_edit", json!({ "edits": [replace("1\n}", "1\n\thidden = yes\n}")] }));
    assert_eq!(table.read(EVENTS), "e = {\r\tdays = 1\r\thidden = yes\r}\r");
    let hit = &table.ok("hoi4_source_search", json!({ "query": "hidden" }))["matches"][0];
    assert_eq!((&hit["line"], &hit["text"]), (&json!(3), &json!("hidden = yes")));
}

#[test]
fn too_many_passes_over_whole_files_are_refused() {
    let table = Table::oak(Policy::Autonomous);
    for (tool, edit) in [
        ("hoi4_source_edit", replace("a", "b")),
        ("hoi4_focus_rewrite", json!({ "op": "rename", "id": "root", "to": "trunk" })),
    ] {
        let (_, message) = table.refused(tool, json!({ "edits": vec![edit; 1001] }));
        assert!(message.contains("at most 1000"), "{message}");
    }
}

#[test]
fn new_files_look_like_their_neighbours() {
    let table = Table::new(Policy::Autonomous, &[("Events/a.txt", SAVED)]);
    let create = |path: &str, text: &str| json!({ "op": "create", "path": path, "text": text });
    let edits = [
        create("events/b.txt", "a = 1\n"),
        create(TEXTS, "l_english:\n a:0 \"A\"\n"),
        json!({ "op": "delete", "path": "events/A.txt" }),
    ];
    table.ok("hoi4_source_edit", json!({ "edits": edits }));
    assert_eq!(
        (&*table.read("Events/b.txt"), &*table.read(TEXTS)),
        ("a = 1\r\n", "\u{FEFF}l_english:\n a:0 \"A\"\n")
    );
    assert_eq!(
        table.ok("hoi4_source_read", json!({ "path": "events" }))["entries"],
        json!(["mod:Events/b.txt"])
    );
}

#[test]
fn bad_edits_are_refused() {
    let table = Table::new(
        Policy::Autonomous,
        &[(EVENTS, SAVED), (TREE, OAK.as_bytes()), ("game:events/base.txt", b"")],
    );
    let create = |path: &str| json!({ "op": "create", "path": path, "text": "" });
    for (edit, code) in [
        (replace("days = 1", ""), "SOURCE_TEXT_AMBIGUOUS"),
        (replace("weeks", ""), "SOURCE_TEXT_NOT_FOUND"),
        (replace("1 }", "1"), "SOURCE_UNCLOSED_BLOCK"),
        (replace("1 }", "1 } }"), "SOURCE_UNEXPECTED_RIGHT_BRACE"),
        (replace("# caf", "# caf\u{FFFD}"), "SOURCE_ENCODING_UNREPRESENTABLE"),
        (
            json!({ "op": "replace", "path": TREE, "find": "id = right", "replace": "id = wrong" }),
            "FOCUS_MUTUAL_EXCLUSION_MISSING",
        ),
        (json!({ "op": "delete", "path": "events/base.txt" }), "PATH_WRITE_OUTSIDE_ROOTS"),
        (create(EVENTS), "SOURCE_EXISTS"),
        (create("game:events/base.txt"), "PATH_WRITE_OUTSIDE_ROOTS"),
        (create("../a.txt"), "PATH_TRAVERSAL"),
        (create("/a.txt"), "PATH_ABSOLUTE_REJECTED"),
        (create("events/nul.txt"), "PATH_WINDOWS_DEVICE"),
        (create(".git/config"), "PATH_GENERATED_STORAGE_RESERVED"),
    ] {
        assert_eq!(table.refused("hoi4_source_edit", json!({ "edits": [edit] })).0, code, "{edit}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_mod_is_neither_read_nor_written() {
    let table = Table::new(Policy::Autonomous, &[(TREE, OAK), ("../private/oak.txt", "secret = 1")]);
    std::os::unix::fs::symlink("../private", table.root().join("events")).unwrap();
    table.workbench.rescan().unwrap();
    table.refused("hoi4_source_read", json!({ "path": EVENTS }));
    table.refused(
        "hoi4_source_edit",
        json!({ "edits": [{ "op": "create", "path": "events/new.txt", "text": "" }] }),
    );
    assert_eq!(table.ok("hoi4_source_search", json!({ "query": "secret" }))["count"], 0);
}

#[test]
fn a_focus_and_its_event_are_one_proposal() {
    let table = Table::oak(Policy::Review);
    let before = table.files();
    let id = table.propose(json!([{ "op": "add", "id": "bud", "x": 9, "y": 0, "script": "completion_reward = { country_event = oak.1 }" }]));
    table.ok(
        "hoi4_source_edit",
        json!({ "edits": [{ "op": "create", "path": EVENTS, "text": "country_event = { id = oak.1 }\n" }] }),
    );
    assert_eq!(
        table.ok("hoi4_source_search", json!({ "query": "OAK\\.\\d", "regex": true }))["fileCount"],
        2
    );
    assert_eq!((table.compare(&id, &[]).files.len(), table.files()), (3, before.clone()));
    let entry = table.approve(&id, &[]);
    assert_eq!(table.files().len(), 3);
    table.workbench.undo(WORKSPACE.into(), entry).unwrap();
    assert_eq!(table.files(), before);
}

#[test]
fn a_replacement_leaves_the_line_ends_that_it_repeats() {
    let table = Table::new(Policy::Autonomous, &[(EVENTS, "a = 1\r\nb = 2\nc = 3\r\n")]);
    table.ok("hoi4_source_edit", json!({ "edits": [replace("b = 2\nc = 3", "b = 2\nc = 4")] }));
    assert_eq!(table.read(EVENTS), "a = 1\r\nb = 2\nc = 4\r\n");
}

#[test]
fn a_file_in_utf16_can_be_replaced_whole() {
    let table = Table::new(Policy::Autonomous, &[(EVENTS, b"\xFF\xFEa\0")]);
    let create = json!({ "op": "create", "path": EVENTS, "text": "a = 1", "overwrite": true });
    table.ok("hoi4_source_edit", json!({ "edits": [create] }));
    assert_eq!(table.read(EVENTS), "a = 1");
}

#[test]
fn a_search_finds_what_a_read_shows() {
    let table = Table::new(Policy::ReadOnly, &[(EVENTS, SAVED)]);
    let line = |query: Value| table.ok("hoi4_source_search", query)["matches"][0]["line"].take();
    assert_eq!(line(json!({ "query": "^# caf", "regex": true })), 1);
    assert_eq!(line(json!({ "query": "{\n\tdays" })), 2);
    let mistyped = json!({ "query": "days", "path": "evnets" });
    assert_eq!(table.refused("hoi4_source_search", mistyped).0, "PATH_NOT_FOUND_IN_ROOTS");
}
