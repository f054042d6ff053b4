//! One op, from the request to its result, on whichever link is open.

use std::time::{Duration, Instant};

use chromiumoxide::cdp::js_protocol::runtime::{EvaluateParams, TerminateExecutionParams};
use sandtable_workbench::{Failure, words};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Links, Target, foreign};
use crate::link::{CLOSED, Inspector, TIMED_OUT, timed_out};
use crate::{Result, probe};

const READ_PATIENCE: Duration = Duration::from_secs(10);
/// As the probe's own limit on code that does not yield.
const BUSY_PATIENCE: Duration = Duration::from_secs(5);
const PROMISE_PATIENCE: Duration = Duration::from_secs(30);
const LONGEST_PATIENCE: Duration = Duration::from_secs(40);
/// The probe's own time-out has the better message, so it gets to speak first.
const SLACK: Duration = Duration::from_secs(1);
const LOOK_PERIOD: Duration = Duration::from_millis(300);
const MAX_REQUEST_BYTES: usize = 15 << 20;

/// Who asks, and for an approved proposal what the person saw. The probe refuses if that has changed.
#[derive(Default, Serialize)]
pub struct Note {
    pub id: Option<String>,
    pub author: String,
    pub reason: Option<String>,
    pub run: Option<String>,
    pub base: Option<Base>,
    /// About how many characters a value in the result may take.
    pub room: usize,
}

/// Which version of a handler or a module is in force.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Base {
    pub key: String,
    pub value: String,
}

impl Target {
    pub fn read(&self, op: &str, params: Value) -> Result<Value> {
        self.identity()?;
        self.exchange(op, params, None, READ_PATIENCE)
    }

    pub fn read_as<T: DeserializeOwned>(&self, op: &str, params: Value) -> Result<T> {
        Ok(serde_json::from_value(self.read(op, params)?)?)
    }

    pub fn run(&self, op: &str, params: Value, note: &Note) -> Result<Value> {
        self.identity()?;
        let wanted = params["timeoutMs"].as_u64().map(Duration::from_millis);
        let patience = wanted.map_or(PROMISE_PATIENCE, |wanted| wanted.min(LONGEST_PATIENCE) + SLACK);
        let result = self.exchange(op, params, Some(note), patience);
        // So that a restart which follows at once can say what it lost.
        if !["define", "swap", "eval", "instantiate", "sandtable.script"].contains(&op) {
            drop(self.refresh());
        }
        result
    }

    /// Whether a debugger holds it at a breakpoint.
    pub fn is_paused(&self) -> bool {
        self.read("sandtable.hindrance", Value::Null).is_ok_and(|hindrance| hindrance == "paused")
    }

    pub(super) fn exchange(
        &self,
        op: &str,
        params: Value,
        note: Option<&Note>,
        patience: Duration,
    ) -> Result<Value> {
        self.exchange_on(&self.links(), op, params, note, patience)
    }

    /// The inspector comes first, since it answers while the process is paused or busy.
    pub(super) fn exchange_on(
        &self,
        links: &Links,
        op: &str,
        params: Value,
        note: Option<&Note>,
        patience: Duration,
    ) -> Result<Value> {
        match (&links.inspector, &links.channel) {
            (None, Some(channel)) if channel.is_foreign() => foreign::exchange(channel, op, params, patience),
            (None, Some(channel)) => result_of(channel.send(request(op, params, note)?).wait(patience)?),
            (Some(inspector), _) => {
                let text = Value::from(request(op, params, note)?.to_string());
                let mut reply = inspector.evaluate(format!("{}.call({text})", probe::GLOBAL), patience)?;
                if let Some(ticket) = reply.as_u64() {
                    let wait = Inspector::by_value(format!("{}.wait({ticket})", probe::GLOBAL));
                    let wait = EvaluateParams { await_promise: Some(true), ..wait };
                    reply = self.await_evaluation(inspector, wait, patience)?;
                }
                result_of(serde_json::from_str(reply.as_str().unwrap_or_default())?)
            }
            (None, None) => Err(Failure::new(CLOSED, "The process has ended, or is restarting. Try again.")),
        }
    }

    /// A promise cannot settle while the process is paused, or while the caller's code spins after an `await`.
    pub(super) fn await_evaluation(
        &self,
        inspector: &Inspector,
        params: EvaluateParams,
        patience: Duration,
    ) -> Result<Value> {
        let (coming, started) = (inspector.send(params), Instant::now());
        let mut spinning_since = None;
        loop {
            match coming.wait(LOOK_PERIOD) {
                Err(failure) if failure.code == TIMED_OUT => {}
                Ok(Err(failure)) if failure.message.contains("Promise was collected") => {
                    let message = "It would have timed out: nothing is left that could settle its promise.";
                    return Err(Failure::new(TIMED_OUT, message));
                }
                outcome => return Inspector::returned(outcome??),
            }
            let hindrance = self.exchange("sandtable.hindrance", Value::Null, None, READ_PATIENCE)?;
            if hindrance == "paused" {
                let message = "The process is paused at a breakpoint, and this has to wait for its event loop. It \
                    goes on when the debugger resumes. Reads, patches and plain expressions work meanwhile.";
                return Err(Failure::new("TARGET_PAUSED", message));
            }
            let is_overdue = started.elapsed() > patience;
            spinning_since = (hindrance == "ourCode").then(|| spinning_since.unwrap_or_else(Instant::now));
            if spinning_since
                .is_some_and(|since| is_overdue || since.elapsed() > BUSY_PATIENCE.max(patience / 6))
            {
                drop(inspector.send(TerminateExecutionParams::default()).wait(SLACK));
                let message =
                    "The code timed out and was stopped; the app goes on. Look for an endless loop.";
                return Err(Failure::new(TIMED_OUT, message));
            }
            if is_overdue {
                return Err(timed_out(patience));
            }
        }
    }
}

fn request(op: &str, params: Value, note: Option<&Note>) -> Result<Value> {
    let texts = params.as_object().into_iter().flatten().filter_map(|(_, value)| value.as_str());
    if texts.map(str::len).sum::<usize>() > MAX_REQUEST_BYTES {
        return Err(Failure::invalid("The code is over 15 MiB. Send less."));
    }
    let mut request = json!({ "op": op, "note": note });
    request["params"] = params;
    Ok(request)
}

pub(super) fn result_of(mut reply: Value) -> Result<Value> {
    if reply["ok"] == true {
        return Ok(reply["result"].take());
    }
    let error = &reply["error"];
    let message = error["message"].as_str().or(error.as_str()).unwrap_or("The process gave no reason.");
    Err(match error["stack"].as_str() {
        Some(stack) => Failure::new("TARGET_THREW", format!("{message}\n{}", words::shorten(stack, 3000))),
        None => Failure::new("TARGET_REFUSED", message),
    })
}
