//! The page of someone who has signed in to a team's server: their workspaces, and nothing of the machine.

use std::collections::HashSet;

use parking_lot::Mutex;
use sandtable_review::Author;
use serde_json::{Value, json};

use crate::wire::{AppState, Connection, Event, PixelsRequest};
use crate::{Failure, Workbench, parse, words};

/// They would open something on the server, or point it at another host.
const OF_THE_MACHINE: [&str; 6] =
    ["closeWorkspace", "openInEditor", "openLink", "setRemote", "attach", "startSample"];

pub struct Reviewer {
    name: String,
    workspaces: Option<Vec<String>>,
    /// A scene's handle names no workspace, so only those that they were given count.
    scenes: Mutex<HashSet<u64>>,
}

impl Reviewer {
    pub fn new(name: &str, workspaces: Option<Vec<String>>) -> Self {
        Self {
            name: words::shorten(name.replace(char::is_control, " ").trim(), 80),
            workspaces,
            scenes: Mutex::default(),
        }
    }

    pub fn hears(&self, event: &Event) -> bool {
        match event {
            Event::App => true,
            Event::Files { workspace }
            | Event::Log { workspace }
            | Event::Review { workspace }
            | Event::Show { workspace, .. } => self.reviews(workspace),
            Event::Raise { .. } => false,
        }
    }

    pub fn request(&self, workbench: &Workbench, request: Value) -> Result<Value, Failure> {
        let (method, params) =
            (request["method"].as_str().unwrap_or_default().to_owned(), &request["params"]);
        let question = &params["question"];
        let is_of_the_machine = |method: &Value| OF_THE_MACHINE.iter().any(|own| method == own);
        // serde would also take a list in place of an object, whose fields these checks do not see.
        let is_plain = params.is_object() && (method != "ask" || question.is_object());
        let is_allowed = match method.as_str() {
            "appState" => return Ok(json!(self.app_state(workbench)?)),
            "connection" => {
                return Ok(json!(Connection {
                    mcp_url: workbench.connection()?.mcp_url,
                    ..Connection::default()
                }));
            }
            "clientSettings" => params["server"]["type"] == "http",
            "rescan" => true,
            "pick" | "shapes" => self.has_scene(params["scene"].as_u64()),
            _ => {
                let place = params["workspace"].as_str().filter(|_| takes_a_workspace(&request));
                place.is_some_and(|id| {
                    self.reviews(id) && workbench.place(id).is_ok_and(|place| place.id == id)
                }) && !is_of_the_machine(&request["method"])
                    && !is_of_the_machine(&question["method"])
                    && (params["previous"].is_null() || self.has_scene(params["previous"].as_u64()))
            }
        };
        if !(is_plain && is_allowed) {
            return Err(refusal());
        }
        let request = parse(request)?;
        let answer = Author::signed_in_as(&self.name, || workbench.request(request))?;
        self.scenes.lock().extend(answer["handle"].as_u64().filter(|_| method == "scene"));
        Ok(answer)
    }

    pub fn pixels(&self, workbench: &Workbench, request: PixelsRequest) -> Result<Vec<u8>, Failure> {
        if self.has_scene(Some(request.scene.into())) { workbench.pixels(request) } else { Err(refusal()) }
    }

    fn app_state(&self, workbench: &Workbench) -> Result<AppState, Failure> {
        let mut state = workbench.app_state()?;
        state.workspaces.retain(|workspace| self.reviews(&workspace.id));
        Ok(AppState { recent: Vec::new(), notices: Vec::new(), reviewer: Some(self.name.clone()), ..state })
    }

    fn reviews(&self, workspace: &str) -> bool {
        self.workspaces.as_ref().is_none_or(|ids| ids.iter().any(|id| id == workspace))
    }

    fn has_scene(&self, handle: Option<u64>) -> bool {
        handle.is_some_and(|handle| self.scenes.lock().contains(&handle))
    }
}

/// Unknown parameters are ignored, so any method can be sent one. It counts only if the method fails without it.
fn takes_a_workspace(request: &Value) -> bool {
    let mut without = json!({ "method": request["method"], "params": request["params"] });
    without["params"]["workspace"] = Value::Bool(false);
    serde_json::from_value::<crate::wire::Request>(without).is_err()
}

fn refusal() -> Failure {
    Failure::new("NOT_ALLOWED", "A reviewer cannot do this on a team's server. Ask whoever runs it.")
}
