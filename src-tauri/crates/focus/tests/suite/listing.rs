use sandtable_workbench::wire::Policy;
use serde_json::{Value, json};

use crate::table::*;

fn listing(policy: Policy) -> Vec<Value> {
    let tools = Table::oak(policy).workbench.tools().into_iter();
    tools
        .map(|tool| json!({ "name": tool.name, "description": tool.description, "schema": tool.schema }))
        .collect()
}

/// Programs depend on these, so every change to them should be seen in review.
#[test]
fn what_agents_are_told_is_as_committed() {
    let (mut tools, instructions) =
        (listing(Policy::Review), Table::oak(Policy::Review).workbench.instructions());
    assert!(tools.len() <= 40 && json!(tools).to_string().len() <= 60_000);
    tools.extend(
        listing(Policy::Transactions)
            .into_iter()
            .filter(|tool| tool["name"].as_str().unwrap().contains("transaction")),
    );
    let current = format!("{:#}\n", json!({ "instructions": instructions, "tools": tools }));
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tools.json");
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(path, &current).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == current, "run the tests with UPDATE_GENERATED=1");
}

#[test]
fn the_examples_in_the_descriptions_are_well_formed() {
    let table = Table::oak(Policy::Review);
    let examples = table.workbench.tools().into_iter().filter(|tool| tool.destructive).map(|tool| {
        let example = tool.description.lines().find_map(|line| line.strip_prefix("Example: ")).unwrap();
        table.refused(&tool.name, serde_json::from_str(example).unwrap()).0
    });
    assert_eq!(examples.collect::<Vec<_>>(), ["FOCUS_TREE_NOT_FOUND", "PATH_NOT_FOUND_IN_ROOTS"]);
}
