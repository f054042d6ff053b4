//! The typed tools that only read.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use sandtable_scene::Viewport;
use sandtable_workbench::{Answer, Arguments, Caller, Failure, Page, Tool, parse, words};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{InSlot, Route, typed_answer};
use crate::commands::{Call, merged};
use crate::page::Edge;
use crate::project::Runtime;
use crate::target::Tree;
use crate::{Result, picture};

const LONGEST_WAIT_SECONDS: f64 = 45.0;
const MAX_PICTURE_SIDE: f32 = 2000.0;
/// Below this, names cannot be read.
const LEAST_SCALE: f32 = 0.6;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReadTree {
    /// Only this type, its parents and what lies under it.
    path: Option<String>,
    /// Draw it as the person sees it.
    picture: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ReadType {
    /// The type's dotted path.
    path: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct ReadTraces {
    /// Only flows in which something failed.
    failed_only: Option<bool>,
    /// Only flows that touch this type or one under it.
    path: Option<String>,
    /// The default is 10.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Captured {
    capture_id: String,
    /// How long to wait for the first. The default is 10, and the most 45.
    timeout_seconds: Option<f64>,
    cursor: Option<String>,
}

pub fn tools() -> [(Tool, Route); 4] {
    let tree = "Every type's path, with what is patched, how often each was constructed or failed since attaching, and how \
        they differ from Tactica's. Or the same as a picture.";
    let one = "A type's running source, its earlier handlers, hooks and definition site. If it is patched, also the patch as a \
        unified diff of the built file.";
    let traces = "The latest flows that @mnemonica/dive recorded, newest first: each a tree of calls and constructions, with \
        the type and the error of what failed.";
    [
        (Tool::read::<InSlot<ReadTree>>("runtime_tree", "Read the types", tree), Route::Own(read_tree)),
        (Tool::read::<InSlot<ReadType>>("runtime_type", "Read a type", one), Route::Plain(read_type)),
        (Tool::read::<InSlot<ReadTraces>>("runtime_trace", "Read traces", traces), Route::Plain(read_traces)),
        (
            Tool::read::<InSlot<Captured>>(
                "runtime_captured",
                "Read a capture",
                "Waits for what runtime_capture caught: the variables, the error and the stack.",
            ),
            Route::Plain(captured),
        ),
    ]
}

fn read_tree(runtime: &Runtime, caller: &Caller, mut arguments: Arguments) -> Result<Answer> {
    let call = Call::new(runtime, caller, &mut arguments)?;
    let mut png = None;
    let read = || {
        let (ReadTree { path, picture: is_picture }, target) = (parse(arguments)?, call.target()?);
        target.refresh()?;
        let whole = target.read_tree()?;
        let (chart, counts) = (runtime.chart(&target, &whole, &[]), target.seen().counts.clone());
        let chart = match path {
            Some(path) => chart.around(&path).ok_or_else(|| no_such_type(&whole, &path))?,
            None => chart,
        };
        let mut reply = json!({ "success": true, "summary": format!("{} at {}.", words::count(chart.cards.len(), "type"), target.id) });
        if is_picture == Some(true) {
            let scene = picture::draw(&chart, Some(&counts));
            let fitting = (MAX_PICTURE_SIDE / scene.bounds.width.max(scene.bounds.height)).min(1.5);
            let mut viewport = Viewport::covering(scene.bounds, fitting.max(LEAST_SCALE));
            [viewport.width, viewport.height] =
                [viewport.width, viewport.height].map(|side| side.min(MAX_PICTURE_SIDE as u32));
            png = Some(caller.png(&scene, &viewport)?);
            let note = (fitting < LEAST_SCALE).then(|| json!({ "note": "Only a corner is legible at this size. Give path for the part that you want." }));
            return Ok(merged(reply, note.unwrap_or_default()));
        }
        let describe = |card: &picture::Card| {
            let mut fields = Value::from_iter(
                [("change", &card.change), ("tactica", &card.drift)]
                    .into_iter()
                    .filter_map(|(key, text)| Some((key, text.clone()?))),
            );
            if let Some(count) = counts.get(&card.path) {
                fields = merged(
                    fields,
                    json!({ "made": count.made, "failed": count.failed, "lastError": count.last_error }),
                );
            }
            (card.path.clone(), fields)
        };
        reply["types"] = Value::from_iter(chart.cards.iter().map(describe));
        Ok(reply)
    };
    let answer = typed_answer(&call, None, read());
    Ok(Answer { png, ..answer })
}

fn no_such_type(tree: &Tree, path: &str) -> Failure {
    let hint = words::suggestion(path, tree.paths().iter().map(String::as_str));
    Failure::new(
        "TARGET_REFUSED",
        format!("There is no type {:?}.{hint} Leave out path to see them all.", words::shorten(path, 200)),
    )
}

fn read_type(call: &Call, arguments: Arguments) -> Result<Value> {
    let (ReadType { path }, target) = (parse(arguments)?, call.target()?);
    let mut described = target.read("sandtable.type", json!({ "path": path }))?;
    let mut handlers = described["handlers"].as_array().cloned().unwrap_or_default();
    let in_force = handlers.pop().unwrap_or_default();
    let diff = (!handlers.is_empty()).then(|| call.runtime.patch_as_diff(&target, &path)).transpose()?;
    described.as_object_mut().map(|fields| fields.shift_remove("handlers"));
    let reply = json!({ "success": true, "source": in_force["source"], "kind": in_force["kind"] });
    handlers.reverse();
    Ok(merged(
        merged(reply, described),
        json!({ "earlierHandlers": Page::start(handlers, 8000), "diff": diff }),
    ))
}

fn read_traces(call: &Call, arguments: Arguments) -> Result<Value> {
    let ReadTraces { failed_only, path, limit } = parse(arguments)?;
    let mut edges: Vec<Edge> =
        serde_json::from_value(call.target()?.read("sandtable.changedEdges", json!({}))?["edges"].take())?;
    edges.sort_by_key(|edge| edge.id);
    // Parents have the lower ids.
    let (mut flows, mut places) = (Vec::<Vec<(usize, Edge)>>::new(), HashMap::new());
    for edge in edges {
        let (flow, depth) =
            edge.parent_id.and_then(|id| places.get(&id).copied()).unwrap_or((flows.len(), 0));
        places.insert(edge.id, (flow, depth + 1));
        flows.resize_with(flows.len().max(flow + 1), Vec::new);
        flows[flow].push((depth, edge));
    }
    let is_under = |edge: &Edge, path: &String| {
        edge.path.as_ref().is_some_and(|own| format!("{own}.").starts_with(&format!("{path}.")))
    };
    flows.retain(|flow| failed_only != Some(true) || flow.iter().any(|(_, edge)| edge.status == "error"));
    flows.retain(|flow| path.as_ref().is_none_or(|path| flow.iter().any(|(_, edge)| is_under(edge, path))));
    let describe = |flow: &Vec<(usize, Edge)>| {
        let edges = Page::start(
            flow.iter().map(|(depth, edge)| merged(json!({ "depth": depth }), json!(edge))),
            Page::ROOM / 2,
        );
        json!({ "failed": flow.iter().any(|(_, edge)| edge.status == "error"), "edgeCount": flow.len(), "edges": edges })
    };
    let shown = Page::start(flows.iter().rev().take(limit.unwrap_or(10)).map(describe), Page::ROOM);
    Ok(
        json!({ "success": true, "summary": format!("The latest {} of {}.", shown.len(), words::count(flows.len(), "flow")), "flows": shown }),
    )
}

fn captured(call: &Call, arguments: Arguments) -> Result<Value> {
    let (Captured { capture_id, timeout_seconds, cursor }, target) = (parse(arguments)?, call.target()?);
    if capture_id.is_empty() {
        return Err(Failure::invalid("Give the captureId that runtime_capture gave."));
    }
    let deadline = Instant::now()
        + Duration::from_secs_f64(timeout_seconds.unwrap_or(10.0).clamp(0.0, LONGEST_WAIT_SECONDS));
    loop {
        let hits: Vec<Value> = serde_json::from_value(
            target.read("sandtable.hits", json!({ "capture": capture_id }))?["hits"].take(),
        )?;
        if !hits.is_empty() || Instant::now() >= deadline || (call.caller.cancelled)() {
            let summary = match hits.len() {
                0 => "Nothing was caught. The code has not run while the capture was armed, or later captures have displaced it.".into(),
                count => format!("Caught {}.", words::count(count, "time")),
            };
            let mut reply = json!({ "success": true, "summary": summary });
            Page::of(hits, cursor.as_deref(), usize::MAX, Page::ROOM)?.put(&mut reply, "hits");
            return Ok(reply);
        }
        std::thread::sleep(Duration::from_millis(50));
    }
}
