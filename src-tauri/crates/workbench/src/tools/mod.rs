//! What agents call.

mod arguments;
mod artifacts;
mod listing;
mod pointing;
mod reply;
mod resources;
mod review;
mod rewrite;
mod status;
mod transactions;

pub use arguments::{Arguments, parse};
pub use listing::{Tool, ToolListing};
pub use reply::{Link, Page, Reply, ToolResult};
pub use resources::{Resource, ResourceBody, ResourceTemplate};

use std::path::Path;
use std::sync::Arc;

use sandtable_review::{ActivityKind, NewActivity};
use sandtable_workspace::{Snapshot, Workspace};
use serde_json::{Value, json};

use crate::session::Session;
use crate::wire::Policy;
use crate::{Agent, Area, Context, Failure, Outcome, Workbench, words};
use listing::{Effect, Route};

/// One agent's call on one workspace.
pub(crate) struct Call<'a> {
    workbench: &'a Workbench,
    session: &'a Session,
    agent: &'a Agent,
    /// Whose proposals are the caller's.
    key: String,
    policy: Policy,
    cancelled: &'a dyn Fn() -> bool,
}

impl Workbench {
    /// Shows an agent as connected.
    pub fn greet(&self, agent: &Agent) {
        for failure in
            self.sessions().iter().filter_map(|session| self.begin_call(session, agent, &|| false).err())
        {
            tracing::warn!("{failure}");
        }
    }

    /// `None` for an unknown tool. Dots in a name count as underscores.
    pub fn call(
        &self,
        agent: &Agent,
        name: &str,
        mut arguments: Arguments,
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Option<ToolResult> {
        let name = name.replace('.', "_");
        let (tool, route) = self.route(&name)?;
        let workspace = arguments.shift_remove("workspaceId").filter(|id| !id.is_null() && id != "current");
        if name == status::NAME && workspace.is_none() && self.sessions().len() != 1 {
            return Some(status::of_all(self, arguments).unwrap_or_else(Reply::from).into_result(""));
        }
        let session = match self.session_for(workspace.as_ref(), &arguments) {
            Ok(session) => session,
            Err(failure) => return Some(Reply::from(failure).into_result("")),
        };
        let call = match self.begin_call(&session, agent, cancelled) {
            Ok(call) => call,
            Err(failure) => return Some(Reply::from(failure).into_result(&session.id)),
        };
        let mut reply = call.run(&name, &tool, route, arguments).unwrap_or_else(|failure| {
            let data =
                if tool.effect == Effect::Rewrite { json!({ "execution": "blocked" }) } else { json!({}) };
            Reply { data, ..failure.into() }
        });
        if !reply.is_in_feed {
            let kind = if reply.blockers.is_empty() { ActivityKind::Call } else { ActivityKind::Refused };
            let text = words::shorten(&format!("{}: {}", tool.title, reply.summary), 300);
            session.record(NewActivity::new(kind, &agent.author(), text));
        }
        if !cancelled() {
            reply.review_updates = call.take_unread_verdicts().unwrap_or_default();
        }
        Some(reply.into_result(&session.id))
    }

    /// Calls a rewrite under the policy `review`, whatever this process's is.
    pub(crate) fn propose_as(
        &self,
        agent: &Agent,
        session: &Session,
        name: &str,
        arguments: Arguments,
    ) -> Result<(), Failure> {
        let (tool, route) =
            self.route(name).ok_or_else(|| Failure::invalid(format!("There is no tool {name}.")))?;
        let call = Call {
            workbench: self,
            session,
            agent,
            key: session.agent_key(agent)?,
            policy: Policy::Review,
            cancelled: &|| false,
        };
        call.run(name, &tool, route, arguments)?.blockers.into_iter().next().map_or(Ok(()), Err)
    }

    fn begin_call<'a>(
        &'a self,
        session: &'a Session,
        agent: &'a Agent,
        cancelled: &'a dyn Fn() -> bool,
    ) -> Result<Call<'a>, Failure> {
        let (key, policy) = (session.agent_key(agent)?, self.policy_in(session)?);
        // A full disk must not stop an agent from reading.
        if let Err(failure) = session.note_presence(agent, &key, policy) {
            tracing::warn!("{failure}");
        }
        Ok(Call { workbench: self, session, agent, key, policy, cancelled })
    }

    fn session_for(&self, workspace: Option<&Value>, arguments: &Arguments) -> Result<Arc<Session>, Failure> {
        if let Some(id) = workspace {
            return self
                .session(id.as_str().ok_or_else(|| Failure::invalid("workspaceId must be a string."))?);
        }
        let mut sessions = self.sessions();
        let proposal = arguments.get("proposalId").and_then(Value::as_str);
        if let Some(owner) =
            proposal.and_then(|id| sessions.iter().position(|session| session.proposal(id).is_ok()))
        {
            return Ok(sessions.swap_remove(owner));
        }
        // A client starts its own server in the folder that its agent works in.
        let working_folder =
            Workspace::canonical_root(Path::new(".")).ok().filter(|_| !self.settings.shows_ui);
        if let Some(around) = working_folder
            .and_then(|folder| sessions.iter().position(|session| folder.starts_with(session.files.root())))
        {
            return Ok(sessions.swap_remove(around));
        }
        match &sessions[..] {
            [only] => Ok(only.clone()),
            [] => Err(Failure::new(
                "WORKSPACE_CONTEXT_REQUIRED",
                "No mod is open. Ask the person to open one in the window, or start `sandtable mcp` in the mod's \
                 folder or with --workspace DIR.",
            )),
            several => {
                let ids: Vec<&str> = several.iter().map(|session| session.id.as_str()).collect();
                Err(Failure::new(
                    "WORKSPACE_CONTEXT_AMBIGUOUS",
                    format!("Several mods are open. Give workspaceId: {}.", ids.join(", ")),
                ))
            }
        }
    }
}

impl Call<'_> {
    fn run(&self, name: &str, tool: &Tool, route: Route, arguments: Arguments) -> Result<Reply, Failure> {
        if tool.effect.writes() && self.policy == Policy::ReadOnly {
            let message = "This workspace is read-only for you, so nothing was changed. Ask the person to allow changes.";
            return Err(Failure::new("WRITE_POLICY_DISABLED", message));
        }
        self.session.await_whole_files()?;
        match route {
            Route::Own(run) => run(self, arguments),
            Route::Area(area) if tool.effect == Effect::Rewrite => {
                if name != tool.name {
                    self.require_transactions()?;
                }
                self.rewrite(area, tool.name, arguments)
            }
            Route::Area(area) => match self.ask(area, tool.name, arguments, &self.view()?)? {
                Outcome::Reply(reply) => Ok(reply),
                Outcome::Picture(picture) => self.draw(picture),
                Outcome::Rewrite(_) => Err(Failure::new("INTERNAL_ERROR", format!("{name} only reads."))),
            },
        }
    }

    fn ask(
        &self,
        area: &dyn Area,
        tool: &str,
        arguments: Arguments,
        snapshot: &Snapshot,
    ) -> Result<Outcome, Failure> {
        area.call(tool, arguments, &Context { snapshot, config: &self.workbench.settings.config })
    }

    /// The files as the caller sees them.
    fn view(&self) -> Result<Snapshot, Failure> {
        let lock = self.session.lock()?;
        if self.policy != Policy::Review {
            return self.session.disk();
        }
        let standings = self.workbench.standings(self.session, &lock)?;
        Ok(self.workbench.agent_view(self.session, &standings, &self.key, None))
    }

    fn require_transactions(&self) -> Result<(), Failure> {
        if self.policy == Policy::Transactions {
            return Ok(());
        }
        let message = format!(
            "The policy here is {}, which has no transactions. Call the rewrite tool instead.",
            self.policy.name()
        );
        Err(Failure::new("WRITE_POLICY_DISABLED", message))
    }
}
