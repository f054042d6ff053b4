//! A window in one state: where each element lies, whether it shows, and what it draws.

mod clicks;
mod container;
mod grid;
mod label;
pub mod measure;
mod picture;

pub use clicks::{Outcome, discover};

use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;
use sandtable_hoi4::Sprites;
use sandtable_hoi4::texts::language_named;
use sandtable_scene::{Item, Point, Rect};
use sandtable_workbench::Failure;
use serde::Serialize;
use ts_rs::TS;

use crate::art::Art;
use crate::kit::Def;
use crate::plan::{Driver, Element, Kind, MAX_DEPTH, Plan, SPRITE_KEYS};
use crate::play::{Frame, Machine};
use crate::scenario::{Scenario, State};
use measure::Anchor;

const MAX_NODES: usize = 60_000;

#[derive(Clone)]
pub struct Layout<'p> {
    pub plan: &'p Plan<'p>,
    /// Back to front, each before its children.
    pub nodes: Vec<Node>,
    pub screen: Rect,
    /// False once a click has made the window's own `visible` fail.
    pub is_open: bool,
    pub machine: Machine<'p>,
    /// Its own `visible` fails from the start, in a way that is not understood here.
    is_held_open: bool,
    /// Of the texts and tooltips that are laid out so far.
    text_bytes: usize,
}

#[derive(Clone, Default)]
pub struct Node {
    /// Its element's, with `[n]` for each list that it is in a row of.
    pub id: String,
    pub element: usize,
    pub parent: Option<usize>,
    pub rect: Rect,
    pub clip: Option<Rect>,
    /// The axes along which what clips it scrolls.
    pub scrolls: [bool; 2],
    pub is_shown: bool,
    /// It shows only because a trigger is unknown.
    pub is_doubtful: bool,
    /// Its size is that of a stand-in.
    pub is_guessed: bool,
    pub is_enabled: bool,
    pub items: Vec<Item>,
    /// Its sprite's name, and the sprite with its frame if there is one.
    pub sprite: Option<String>,
    pub art: Option<(Arc<Art>, u32)>,
    pub label: Option<Label>,
    pub tooltip: Option<String>,
    pub notes: Vec<Note>,
    /// How far a container can scroll.
    pub scroll_range: Point,
    /// What its click runs in, where that is a row.
    pub row: Option<Rc<Frame>>,
}

#[derive(Clone)]
pub struct Label {
    /// With its markup.
    pub text: String,
    /// Of what is drawn, and of all of it.
    pub extent: Rect,
    pub needs: Point,
    pub lines: usize,
    pub is_guessed: bool,
    pub unresolved: Vec<String>,
    pub missing_icons: Vec<String>,
}

/// How true to the game one field is drawn.
#[derive(Debug, Clone, Serialize, TS)]
#[ts(rename = "FidelityNote")]
pub struct Note {
    pub fidelity: Fidelity,
    pub field: String,
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Fidelity {
    Missing,
    Unresolved,
    Unsupported,
    Approximated,
    Ignored,
    Modelled,
}

/// What an element takes over from its parent.
#[derive(Clone, Default)]
struct Context {
    parent: Option<usize>,
    depth: usize,
    room: Rect,
    clip: Option<Rect>,
    scrolls: [bool; 2],
    is_hidden: bool,
    is_doubtful: bool,
    /// Such as `[3]`.
    rows: String,
    row: Option<Rc<Frame>>,
}

impl<'p> Layout<'p> {
    pub fn of(plan: &'p Plan<'p>, scenario: &Scenario) -> Result<Self, Failure> {
        scenario.check()?;
        let (snapshot, [width, height]) = (plan.kit.snapshot, scenario.screen());
        let language = language_named(snapshot, scenario.language.as_deref())
            .map_err(|failure| Failure { code: "GUI_LANGUAGE_INVALID", ..failure })?;
        let sprites: Vec<String> =
            plan.elements.iter().filter_map(|element| element.def.text(SPRITE_KEYS)).collect();
        Sprites::of(snapshot);
        sprites.par_iter().for_each(|name| drop(Art::named(snapshot, name)));

        let visible = plan.script_of(&plan.elements[0]).and_then(|own| own.def.child("visible"));
        let start = |scenario: &Scenario| {
            let mut machine = Machine::new(plan.kit, scenario, language);
            visible.into_iter().for_each(|own| machine.assume(own.block));
            machine
        };
        let is_inlay = plan.script_of(&plan.elements[0]).is_some_and(|own| own.is_inlay);
        let is_held_open =
            !is_inlay && visible.is_some_and(|own| start(&Scenario::default()).holds(own) == Some(false));
        let mut layout = Self {
            plan,
            nodes: Vec::new(),
            screen: Rect::new(0.0, 0.0, width, height),
            is_open: true,
            machine: start(scenario),
            is_held_open,
            text_bytes: 0,
        };
        layout.run_script(scenario.effects.as_deref().unwrap_or_default())?;
        if !scenario.clicks.is_empty() {
            // The state is a look that is put on afterwards. Only made-up rows can be clicked.
            layout.machine.scenario.state =
                if scenario.state == State::FullList { State::FullList } else { State::Normal };
            layout.machine.scenario.element_states.clear();
        }
        layout.arrange();
        for click in &scenario.clicks {
            layout.click(click)?;
        }
        let own = &mut layout.machine.scenario;
        if (own.state, &own.element_states) != (scenario.state, &scenario.element_states) {
            (own.state, own.element_states) = (scenario.state, scenario.element_states.clone());
            layout.arrange();
        }
        Ok(layout)
    }

    pub fn element(&self, node: &Node) -> &'p Element<'p> {
        &self.plan.elements[node.element]
    }

    /// By its id, or else the first of that name, one that shows before one that does not.
    pub fn find(&self, name: &str) -> Option<&Node> {
        let namesakes = || self.nodes.iter().filter(|node| self.element(node).name == name);
        let exact = self.nodes.iter().find(|node| node.id == name);
        exact
            .filter(|node| node.is_shown)
            .or_else(|| namesakes().find(|node| node.is_shown))
            .or(exact)
            .or_else(|| namesakes().next())
    }

    pub fn ancestors<'a>(&'a self, node: &'a Node) -> impl Iterator<Item = &'a Node> {
        std::iter::successors(Some(node), |node| Some(&self.nodes[node.parent?])).skip(1)
    }

    fn arrange(&mut self) {
        self.nodes.clear();
        self.text_bytes = 0;
        self.machine.frame = Frame::default();
        self.machine.asked = Default::default();
        let host = self
            .plan
            .script_of(&self.plan.elements[0])
            .and_then(|driver| container::host(driver, self.screen));
        self.place(0, &Context { room: host.unwrap_or(self.screen), ..Context::default() });
        if self.is_held_open {
            self.nodes[0].note(
                Fidelity::Approximated,
                "visible",
                "Its trigger fails in the first state, and it is drawn all the same.",
            );
        }
        if host.is_some() {
            self.nodes[0].note(
                Fidelity::Approximated,
                "parent",
                "It lies in one of the game's own windows, which is not drawn, and whose size is a guess.",
            );
        }
    }

    fn place(&mut self, index: usize, context: &Context) {
        let element = &self.plan.elements[index];
        if self.nodes.len() >= MAX_NODES {
            let message = format!(
                "The window has over {MAX_NODES} elements, and the rest is not drawn. Shorten its lists, or let them scroll."
            );
            return self.machine.report("GUI_LIST_LIMIT", self.plan.elements[0].def, message);
        }
        if context.depth > MAX_DEPTH {
            let message = format!(
                "{} lies within over {MAX_DEPTH} elements, and is not drawn. Move it further out.",
                element.name
            );
            return self.machine.report("GUI_PARENT_CYCLE", element.def, message);
        }
        let Context { parent, clip, scrolls, .. } = *context;
        let id = format!("{}{}", element.id, context.rows);
        let mut node =
            Node { id, element: index, parent, clip, scrolls, row: context.row.clone(), ..Node::default() };
        let shows = if context.is_hidden { Some(false) } else { self.shows(&node) };
        (node.is_shown, node.is_doubtful) = (shows != Some(false), shows.is_none() || context.is_doubtful);
        if shows.is_none() {
            node.note(
                Fidelity::Unresolved,
                "visible",
                "Only the game can tell whether it shows. Set a switch to decide.",
            );
        }
        let moved = ["x", "y"].map(|key| self.scripted_place(&mut node, key));
        let anchor = Anchor::new(element.def.block, context.room, moved);
        node.tooltip = node.is_shown.then(|| self.tooltip(element)).flatten();
        match element.kind {
            Kind::Container => return self.container(node, &anchor, context),
            Kind::Grid => return self.grid(node, &anchor, context),
            Kind::Text | Kind::EditBox => self.text_box(&mut node, &anchor),
            Kind::Background | Kind::Icon | Kind::Button | Kind::Checkbox => {
                self.picture(&mut node, &anchor, context.room)
            }
            Kind::EngineBox | Kind::Scrollbar | Kind::Point => {
                let [x, y] = anchor.size(element.def.block).map(|side| side.unwrap_or(0.0));
                node.rect = anchor.rect(Point::new(x, y));
                if element.kind != Kind::Point {
                    node.note(Fidelity::Unsupported, "type", "Only the game's own code fills it.");
                }
            }
        }
        self.nodes.push(node);
    }

    fn shows(&mut self, node: &Node) -> Option<bool> {
        let (element, scenario) = (self.element(node), &self.machine.scenario);
        let driver = self.plan.script_of(element).filter(|_| element.is_window);
        let of_script = |driver: &Driver| {
            scenario
                .visibility
                .get(driver.id)
                .copied()
                .or(scenario.scripted_gui.get(&format!("{}.visible", driver.id))?.as_bool())
        };
        let forced = self.setting(node, &scenario.visibility).copied().or(driver.and_then(of_script));
        let trigger =
            driver.and_then(|driver| driver.def.child("visible")).or(self.trigger(element, "_visible"));
        let holds =
            trigger.map_or(Some(!element.def.block.is_yes("hide")), |trigger| self.machine.holds(trigger));
        if node.parent.is_none() {
            self.is_open = forced.or(holds.filter(|_| !self.is_held_open)) != Some(false);
            return Some(forced != Some(false));
        }
        forced.or(holds)
    }

    /// What a scenario's table has for a node, by its id or its name.
    pub fn setting<'t, T>(
        &self,
        node: &Node,
        table: &'t std::collections::BTreeMap<String, T>,
    ) -> Option<&'t T> {
        table.get(&node.id).or_else(|| table.get(&self.element(node).name))
    }

    fn state_of(&self, node: &Node) -> State {
        *self.setting(node, &self.machine.scenario.element_states).unwrap_or(&self.machine.scenario.state)
    }

    pub fn trigger(&self, element: &Element, ending: &str) -> Option<Def<'p>> {
        self.plan.script_of(element)?.triggers.get(&(element.name.to_lowercase() + ending)).copied()
    }

    fn properties(&self, node: &Node) -> Option<Def<'p>> {
        let element = self.element(node);
        self.plan.script_of(element)?.properties.get(&element.name.to_lowercase()).copied()
    }

    /// A variable that nothing here has set is 0 in no real game, and would pile its elements up.
    fn scripted_place(&mut self, node: &mut Node, key: &str) -> Option<f32> {
        let (value, written) = (self.property(node, key)?, self.properties(node)?.block.scalar(key)?);
        let name = written.text();
        if value == 0.0
            && written.number().is_none()
            && !name.contains('?')
            && self.machine.read(&name).is_none()
        {
            node.note(
                Fidelity::Unresolved,
                key,
                format!("{name} is not set, so it lies where its file puts it."),
            );
            node.is_doubtful = true;
            return None;
        }
        Some(value as f32)
    }

    fn property(&mut self, node: &Node, key: &str) -> Option<f64> {
        let value = self.properties(node).filter(|_| node.is_shown)?.block.scalar(key)?;
        Some(self.machine.value(value))
    }
}

impl Node {
    /// A container's scrollbar is a node too, since it is drawn over the children.
    pub fn is_element(&self) -> bool {
        !self.id.ends_with(":scrollbar")
    }

    /// The part of `rect` that no clip cuts off.
    pub fn seen(&self, rect: Rect) -> Rect {
        self.clip.map_or(rect, |clip| rect.intersection(clip))
    }

    fn note(&mut self, fidelity: Fidelity, field: &str, detail: impl Into<String>) {
        self.notes.push(Note { fidelity, field: field.into(), detail: detail.into() });
    }

    fn inside(&self, index: usize, room: Rect, context: &Context) -> Context {
        Context {
            parent: Some(index),
            depth: context.depth + 1,
            room,
            is_hidden: !self.is_shown,
            is_doubtful: self.is_doubtful,
            ..context.clone()
        }
    }
}
