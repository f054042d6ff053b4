//! The agent's tools for focus trees.

mod inspect;
mod render;

pub use inspect::describe;

use sandtable_hoi4::check_passes;
use sandtable_hoi4::texts::main_language;
use sandtable_workbench::{Arguments, Failure, Outcome, Rewrite, Tool, check_path, parse, words};
use sandtable_workspace::{Snapshot, normalise};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::edit::Operation;
use crate::forest::{Forest, Tree};

/// Arguments of hoi4-agent-tools that mean nothing where a tree is drawn as the game draws it.
const IGNORED: [&str; 7] =
    ["horizontalSpacing", "verticalSpacing", "padding", "columns", "laneSpacing", "nodeSpacing", "previous"];

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Edits {
    /// Needed only where the edits leave the tree unclear.
    tree_id: Option<String>,
    /// The tree's file, in place of treeId.
    relative_path: Option<String>,
    edits: Vec<Operation>,
}

pub fn list() -> Vec<Tool> {
    vec![
        Tool::read::<inspect::Request>(
            "hoi4_focus_inspect",
            "Inspect focus trees",
            "With no arguments, lists the trees. With treeId, gives that tree's findings, and its focuses if you pass \
             positions or details. query finds focuses by title or id, and focusIds gives their texts and script.",
        ),
        Tool::read::<render::Request>(
            "hoi4_focus_render",
            "Draw a focus tree",
            "A picture of a tree as the game lays it out, with your pending edits and with column and row numbers. \
             Give focusIds or region to read titles: a large tree as a whole is only an overview.",
        ),
        Tool::rewrite::<Edits>(
            "hoi4_focus_rewrite",
            "Edit focuses",
            "Edits focuses, and changes nothing else in their files. The edits are judged together, so two focuses can \
             swap. They are refused if they add an error, such as an overlap or a loop.\n\
             Example: {\"treeId\": \"oak_focus\", \"reason\": \"Oil needs a follow-up\", \"edits\": [{\"op\": \"move\", \
             \"id\": \"OAK_oil_boom\", \"x\": 14, \"y\": 3}, {\"op\": \"add\", \"id\": \"OAK_refineries\", \"x\": 14, \"y\": 4, \
             \"relativeTo\": \"OAK_oil_boom\", \"prerequisites\": [[\"OAK_oil_boom\"]], \"title\": \"Refineries\", \"script\": \
             \"cost = 5 completion_reward = { add_political_power = 50 }\"}, {\"op\": \"set\", \"id\": \"OAK_oil_boom\", \
             \"key\": \"cost\", \"value\": 5}]}",
        )
        .planned_as("hoi4_focus_plan_changes"),
    ]
}

pub fn call(tool: &str, mut arguments: Arguments, snapshot: &Snapshot) -> Result<Outcome, Failure> {
    let defaults = json!({ "mode": "national", "layoutMode": "authored", "createIfMissing": false });
    arguments.retain(|key, value| !IGNORED.contains(&key.as_str()) && defaults.get(key) != Some(value));
    if let Some(key) = ["mode", "paletteId", "plan", "layoutMode", "createIfMissing"]
        .into_iter()
        .find(|key| arguments.contains_key(*key))
    {
        let message = format!(
            "{key} is not supported: there are no plans, automatic layouts or palette edits. Use edits, or hoi4_source_edit."
        );
        return Err(Failure::invalid(message));
    }
    match tool {
        "hoi4_focus_inspect" => inspect::inspect(parse(arguments)?, snapshot).map(Outcome::Reply),
        "hoi4_focus_render" => render::render(parse(arguments)?, snapshot).map(Outcome::Picture),
        _ => rewrite(parse(arguments)?, snapshot).map(Outcome::Rewrite),
    }
}

fn rewrite(Edits { tree_id, relative_path, edits }: Edits, snapshot: &Snapshot) -> Result<Rewrite, Failure> {
    check_passes(edits.iter().filter(|edit| matches!(edit, Operation::Rename { .. })).count(), "rename")?;
    let forest = Forest::of(snapshot);
    let chosen = chosen_trees(&forest, tree_id.as_deref(), relative_path.as_deref())?;
    let tree = match chosen.as_deref() {
        None => None,
        Some([only]) => Some(&only.id),
        Some([]) => {
            let message =
                "That file holds no tree. Give the treeId of one that shows its focuses, or neither.";
            return Err(Failure::new("FOCUS_TREE_NOT_FOUND", message));
        }
        Some(several) => return Err(tree_required(several)),
    };
    // What is stored must mean the same when it is replayed, whatever the mod's main language is by then.
    let stored = |operation: &Operation| {
        let mut body = serde_json::to_value(operation)?;
        if body.get("language").is_some_and(Value::is_null) {
            body["language"] = json!(main_language(snapshot));
        }
        body["treeId"] = json!(tree);
        Ok(body)
    };
    let data = Arguments::from_iter([("mode".into(), json!("national")), ("treeId".into(), json!(tree))]);
    Ok(Rewrite {
        code_prefix: "FOCUS",
        operations: edits.iter().map(stored).collect::<Result<_, Failure>>()?,
        data,
    })
}

/// `None` if neither is given.
fn chosen_trees<'a>(
    forest: &'a Forest,
    id: Option<&str>,
    path: Option<&str>,
) -> Result<Option<Vec<&'a Tree>>, Failure> {
    let Some(path) = path else { return id.map(|id| Ok(vec![forest.tree(id)?])).transpose() };
    let labelled = path
        .split_once(':')
        .filter(|(label, _)| forest.files.iter().any(|file| file.source.file.layer.label == *label));
    let path = labelled.map_or(path, |(_, path)| path).replace('\\', "/");
    check_path(&path)?;
    let lower = normalise(&path).to_lowercase();
    let Some(file) = forest.files.iter().position(|file| file.source.file.path.to_lowercase() == lower)
    else {
        let unread = forest
            .unreadable
            .iter()
            .find(|finding| finding.location.path.to_lowercase().ends_with(&format!(":{lower}")));
        let hint = words::suggestion(&path, forest.files.iter().map(|file| &*file.source.file.path));
        let missing = Failure::new(
            "FOCUS_SOURCE_NOT_FOUND",
            format!("{path} is not a focus file.{hint} hoi4_focus_inspect lists them."),
        );
        return Err(unread.map_or(missing, |finding| Failure::new(finding.code, &finding.message)));
    };
    if let Some(problem) =
        forest.files[file].model.script.problems().iter().find(|problem| problem.kind.is_refusal())
    {
        return Err(Failure::new(problem.kind.code(), format!("{path}: {}", problem.kind)));
    }
    let is_named = |tree: &&Tree| id.is_none_or(|id| tree.id == id || tree.id.split('#').next() == Some(id));
    let trees: Vec<&Tree> = forest.trees.iter().filter(|tree| tree.file == file).filter(is_named).collect();
    match id {
        Some(id) if trees.is_empty() => Err(Failure::new(
            "FOCUS_TREE_NOT_FOUND",
            format!("{path} has no tree {id:?}. Give only one of treeId and relativePath."),
        )),
        _ => Ok(Some(trees)),
    }
}

/// The mod's own trees, or all where it has none.
fn likely_trees(forest: &Forest) -> Vec<&Tree> {
    let own: Vec<&Tree> =
        forest.trees.iter().filter(|tree| forest.files[tree.file].source.file.is_own()).collect();
    if own.is_empty() { forest.trees.iter().collect() } else { own }
}

fn tree_required(trees: &[&Tree]) -> Failure {
    match words::some_of(trees.iter().map(|tree| &tree.id)) {
        ids if ids.is_empty() => Failure::new(
            "FOCUS_TREE_NOT_FOUND",
            "There is no focus tree here. Trees are in common/national_focus.",
        ),
        ids => Failure::new(
            "FOCUS_TREE_ID_REQUIRED",
            format!("Give treeId: {ids}. hoi4_focus_inspect lists them all."),
        ),
    }
}
