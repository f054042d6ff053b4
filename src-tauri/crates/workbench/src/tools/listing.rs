//! Which tools there are, and which of them a policy lists.

use schemars::JsonSchema;

use super::arguments::{add_properties, schema};
use super::rewrite::{ProposalOptions, RewriteOptions};
use super::{Arguments, Call, Reply, artifacts, pointing, review, status, transactions};
use crate::wire::Policy;
use crate::{Area, Failure, Workbench};

pub struct Tool {
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    pub(super) effect: Effect,
    description: &'static str,
    schema: fn() -> Arguments,
    /// What a rewrite is called under the policy `transactions`.
    plan_name: Option<&'static str>,
    only_under: Option<Policy>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Read,
    /// Changes a proposal or the person's view, and no file.
    Talk,
    Rewrite,
    Apply,
}

pub struct ToolListing {
    pub name: String,
    pub title: String,
    pub description: String,
    pub schema: Arguments,
    pub read_only: bool,
    pub destructive: bool,
}

pub(super) type Handler = fn(&Call, Arguments) -> Result<Reply, Failure>;

pub(super) enum Route<'a> {
    Own(Handler),
    Area(&'a dyn Area),
}

#[derive(JsonSchema)]
#[serde(rename_all = "camelCase")]
#[expect(dead_code, reason = "only its schema is used")]
struct InWorkspace {
    /// Needed only when several mods are open.
    workspace_id: Option<String>,
}

impl Effect {
    pub fn writes(self) -> bool {
        matches!(self, Self::Rewrite | Self::Apply)
    }
}

impl Tool {
    /// A tool that only reads, with arguments of type `T`.
    pub fn read<T: JsonSchema>(name: &'static str, title: &'static str, description: &'static str) -> Self {
        Self {
            name,
            title,
            description,
            schema: schema::<T>,
            effect: Effect::Read,
            plan_name: None,
            only_under: None,
        }
    }

    /// A tool whose outcome is a [`crate::Rewrite`]. The workbench adds `reason`, `dryRun` and the like.
    pub fn rewrite<T: JsonSchema>(
        name: &'static str,
        title: &'static str,
        description: &'static str,
    ) -> Self {
        Self::read::<T>(name, title, description).with(Effect::Rewrite)
    }

    pub fn planned_as(self, name: &'static str) -> Self {
        Self { plan_name: Some(name), ..self }
    }

    pub(super) fn with(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    pub(super) fn only_under(self, policy: Policy) -> Self {
        Self { only_under: Some(policy), ..self }
    }

    fn listing(&self, policy: Policy) -> Option<ToolListing> {
        if self.only_under.is_some_and(|only| only != policy)
            || (self.effect.writes() && policy == Policy::ReadOnly)
        {
            return None;
        }
        let mut schema = (self.schema)();
        let mut description = self.description.to_owned();
        if self.effect == Effect::Rewrite {
            add_properties::<RewriteOptions>(&mut schema);
            if policy == Policy::Review {
                add_properties::<ProposalOptions>(&mut schema);
            }
            description = format!("{description}\n\n{}", what_becomes_of_rewrites(policy));
        }
        add_properties::<InWorkspace>(&mut schema);
        Some(ToolListing {
            name: self.plan_name.filter(|_| policy == Policy::Transactions).unwrap_or(self.name).into(),
            title: self.title.into(),
            description,
            schema,
            read_only: self.effect == Effect::Read,
            destructive: self.effect.writes(),
        })
    }
}

impl Workbench {
    pub fn tools(&self) -> Vec<ToolListing> {
        let policy = self.listed_policy();
        self.routes().filter_map(|(tool, _)| tool.listing(policy)).collect()
    }

    pub fn instructions(&self) -> String {
        let opening = "Sandtable shows your work on a Hearts of Iron IV mod to a person, live. Start with hoi4_project_status.";
        let policy = what_becomes_of_rewrites(self.listed_policy());
        let pointing = "When the person says \"these\" or \"this one\", call view_selection. To point at something, call view_show.";
        let areas = self.areas().map(Area::instructions);
        let text =
            [opening].into_iter().chain(areas).chain([policy, pointing]).collect::<Vec<_>>().join("\n\n");
        let plans = self.routes().filter_map(|(tool, _)| Some((tool.name, tool.plan_name?)));
        match self.listed_policy() {
            Policy::Transactions => plans.fold(text, |text, (name, plan_name)| text.replace(name, plan_name)),
            _ => text,
        }
    }

    pub(super) fn route(&self, name: &str) -> Option<(Tool, Route<'_>)> {
        self.routes().find(|(tool, _)| tool.name == name || tool.plan_name == Some(name))
    }

    fn routes(&self) -> impl Iterator<Item = (Tool, Route<'_>)> {
        let own = |tools: Vec<(Tool, Handler)>| tools.into_iter().map(|(tool, run)| (tool, Route::Own(run)));
        let of_areas =
            self.areas().flat_map(|area| area.tools().into_iter().map(move |tool| (tool, Route::Area(area))));
        let rest = [review::tools(), pointing::tools(), transactions::tools(), artifacts::tools()];
        own(status::tools()).chain(of_areas).chain(rest.into_iter().flat_map(own))
    }

    /// The freest that any open workspace allows.
    fn listed_policy(&self) -> Policy {
        self.sessions()
            .iter()
            .filter_map(|session| self.policy_in(session).ok())
            .max()
            .unwrap_or(self.own_policy())
    }
}

fn what_becomes_of_rewrites(policy: Policy) -> &'static str {
    match policy {
        Policy::Review => {
            "A rewrite becomes a proposal that a person reviews, and the disk is untouched until they approve it. Your \
             later reads and rewrites build on your pending work, so keep going, and call review_wait when you are done."
        }
        Policy::Autonomous => {
            "A rewrite is checked and then written at once. The person sees it, and can undo it."
        }
        Policy::Transactions => {
            "A rewrite only makes a plan. Read it with hoi4_transaction_diff, and write it with hoi4_transaction_apply."
        }
        Policy::ReadOnly => "The mod is read-only for you.",
    }
}
