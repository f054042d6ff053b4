//! Real mods, which are not ours to ship. `SANDTABLE_CORPUS` names a folder of them, with a `truth.json`
//! of positions from an independent reader. Run these with `--ignored`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use sandtable_script::Script;
use sandtable_workspace::has_extension;
use serde_json::{Value, json};

use crate::table::*;

fn corpus() -> PathBuf {
    std::env::var_os("SANDTABLE_CORPUS").expect("SANDTABLE_CORPUS must name a folder of mods").into()
}

#[test]
#[ignore = "needs SANDTABLE_CORPUS"]
fn every_script_prints_back_byte_for_byte() {
    let mut files = files_in(&corpus());
    files.retain(|path, _| {
        has_extension(&path.to_string_lossy(), &["txt", "gui", "gfx", "asset", "mod", "map"])
    });
    assert!(!files.is_empty());
    for (path, bytes) in files {
        assert!(Script::parse(&*bytes).print() == bytes, "{}", path.display());
    }
}

#[test]
#[ignore = "needs SANDTABLE_CORPUS"]
fn every_focus_lies_where_an_independent_reader_puts_it() {
    let truth: Value = serde_json::from_slice(&std::fs::read(corpus().join("truth.json")).unwrap()).unwrap();
    let place = |focus: &Value| match focus["unresolved"].is_null() {
        true => format!("{} {:?} {:?}", focus["id"], focus["x"].as_f64(), focus["y"].as_f64()),
        false => format!("{} unresolved", focus["id"]),
    };
    for (name, expected) in truth["mods"].as_object().unwrap() {
        let table = Table::reading(&corpus().join(name));
        let files = expected["focus_files"].as_object().into_iter().flat_map(|files| files.values());
        let expected: BTreeSet<String> =
            files.flat_map(|file| file["focuses"].as_array().unwrap()).map(place).collect();
        let trees = table.all_pages("trees", json!({}));
        let focuses = trees
            .iter()
            .flat_map(|tree| table.all_pages("focuses", json!({ "treeId": tree["id"], "positions": true })));
        let found: BTreeSet<String> = focuses.map(|focus| place(&focus)).collect();
        assert_eq!(
            found.symmetric_difference(&expected).collect::<Vec<_>>(),
            Vec::<&String>::new(),
            "{name}"
        );
    }
}
