//! What one file of `common/national_focus` says, before anything is resolved.

use std::sync::Arc;

use sandtable_hoi4::Source;
use sandtable_hoi4::conditions::GameStart;
use sandtable_hoi4::texts::{Texts, humanised};
use sandtable_script::{Block, Entry, Scalar, Script, Span};

pub const FOLDER: &str = "common/national_focus";
/// What the game shows for a sprite that it does not know.
pub const PLACEHOLDER_ICON: &str = "GFX_goal_unknown";
const DAYS_PER_COST: f64 = 7.0;

pub struct FocusFile {
    pub script: Arc<Script>,
    pub trees: Vec<TreeDefinition>,
    /// In source order.
    pub focuses: Vec<Focus>,
    /// The keys of focus blocks that have no id.
    pub nameless: Vec<Span>,
    /// The ids of focus blocks that a stray or missing brace put where the game reads no focus.
    pub misplaced: Vec<Reference>,
}

pub struct TreeDefinition {
    pub id: Option<Reference>,
    pub entry: u32,
    pub imports: Vec<Reference>,
    /// The countries that it is meant for.
    pub tags: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FocusKind {
    /// Of the file's tree with this index.
    Own(usize),
    Shared,
    Joint,
}

#[derive(Clone)]
pub struct Focus {
    pub id: Arc<str>,
    pub id_span: Span,
    pub kind: FocusKind,
    pub entry: u32,
    /// `x` and `y` as written. `None` for one that is no number.
    pub offset: [Option<f64>; 2],
    pub anchor: Option<Reference>,
    /// All of the blocks, and any one in each.
    pub prerequisites: Vec<Vec<Reference>>,
    pub exclusive: Vec<Reference>,
    pub cost: Option<f64>,
    /// Its `text`, or else its id.
    pub text_key: Arc<str>,
    pub has_branch_condition: bool,
    pub has_conditional_offset: bool,
}

#[derive(Debug, Clone)]
pub struct Reference {
    pub id: Arc<str>,
    pub span: Span,
}

impl FocusFile {
    pub fn of(source: &Source) -> Arc<Self> {
        source.content.derived(|| Self::read(source.script()))
    }

    pub fn entry(&self, index: u32) -> Entry<'_> {
        self.script.entry(index).expect("the index came from this script")
    }

    pub fn block(&self, index: u32) -> Block<'_> {
        self.entry(index).block().expect("trees and focuses are blocks")
    }

    fn read(script: Arc<Script>) -> Self {
        let mut file = Self {
            script: script.clone(),
            trees: Vec::new(),
            focuses: Vec::new(),
            nameless: Vec::new(),
            misplaced: Vec::new(),
        };
        for entry in script.root().entries() {
            match entry.block() {
                Some(block) if entry.is("focus_tree") => {
                    let kind = FocusKind::Own(file.trees.len());
                    file.trees.push(TreeDefinition {
                        id: block.scalar("id").map(Reference::new),
                        entry: entry.index(),
                        imports: block
                            .all("shared_focus")
                            .filter_map(Entry::scalar)
                            .map(Reference::new)
                            .collect(),
                        tags: block.blocks("country").flat_map(favoured_tags).collect(),
                    });
                    block.all("focus").for_each(|focus| file.add(focus, kind));
                }
                Some(_) if entry.is("shared_focus") => file.add(entry, FocusKind::Shared),
                Some(_) if entry.is("joint_focus") => file.add(entry, FocusKind::Joint),
                _ => {}
            }
        }
        let is_focus = |entry: &Entry| {
            entry.block().is_some()
                && ["focus", "shared_focus", "joint_focus"].iter().any(|key| entry.is(key))
        };
        let is_unread =
            |entry: &Entry| file.focuses.binary_search_by_key(&entry.index(), |focus| focus.entry).is_err();
        let unread = script.root().descendants().filter(is_focus).filter(is_unread);
        file.misplaced = unread.filter_map(|entry| entry.block()?.scalar("id")).map(Reference::new).collect();
        file
    }

    fn add(&mut self, entry: Entry, kind: FocusKind) {
        match Focus::read(entry, kind, &self.script) {
            Some(focus) => self.focuses.push(focus),
            None if entry.block().is_some() => self.nameless.extend(entry.key().map(Scalar::span)),
            None => {}
        }
    }
}

impl Focus {
    /// `constants` is the file that defines any `@name`.
    pub fn read(entry: Entry, kind: FocusKind, constants: &Script) -> Option<Self> {
        let block = entry.block()?;
        let id = Reference::new(block.scalar("id").filter(|id| !id.bytes().is_empty())?);
        let number = |value: Scalar| value.number().or_else(|| constants.constant(value.bytes())?.number());
        let named =
            |list: Block| list.all("focus").filter_map(Entry::scalar).map(Reference::new).collect::<Vec<_>>();
        Some(Self {
            kind,
            entry: entry.index(),
            offset: ["x", "y"].map(|axis| block.scalar(axis).map_or(Some(0.0), number)),
            anchor: block.scalar("relative_position_id").map(Reference::new),
            prerequisites: block.blocks("prerequisite").map(named).filter(|any| !any.is_empty()).collect(),
            exclusive: block.blocks("mutually_exclusive").flat_map(named).collect(),
            cost: block.scalar("cost").and_then(number),
            text_key: block.scalar("text").map_or_else(|| id.id.clone(), |key| key.text().into()),
            has_branch_condition: block
                .blocks("allow_branch")
                .any(|condition| condition.entries().next().is_some()),
            has_conditional_offset: block.blocks("offset").next().is_some(),
            id: id.id,
            id_span: id.span,
        })
    }

    pub fn is_shared(&self) -> bool {
        !matches!(self.kind, FocusKind::Own(_))
    }

    pub fn days(&self) -> Option<i64> {
        // 1.4285714 weeks are meant as 10 days.
        self.cost.map(|cost| (cost * DAYS_PER_COST + 1e-4).floor() as i64)
    }

    pub fn parents(&self) -> impl Iterator<Item = &Reference> {
        self.prerequisites.iter().flatten()
    }

    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.parents().chain(&self.exclusive).chain(&self.anchor)
    }

    pub fn description_key(&self) -> String {
        format!("{}_desc", self.text_key)
    }

    /// Its text, or a stand-in made from its id.
    pub fn title(&self, texts: &Texts) -> String {
        texts
            .plain(&self.text_key)
            .filter(|title| !title.is_empty())
            .unwrap_or_else(|| humanised(&self.text_key))
    }
}

impl Reference {
    fn new(scalar: Scalar) -> Self {
        Self { id: scalar.text().into(), span: scalar.inner_span() }
    }
}

/// Each sprite that a focus's `icon`s can show, with the condition under which it does.
pub fn icons<'a>(focus: Block<'a>) -> Vec<(Scalar<'a>, Option<Block<'a>>)> {
    let choices = |icon: Entry<'a>| -> Vec<_> {
        match (icon.scalar(), icon.block()) {
            (Some(sprite), _) => vec![(sprite, None)],
            (_, Some(block)) => match block.scalar("value") {
                Some(sprite) => vec![(sprite, block.blocks("trigger").next())],
                None => block.entries().filter_map(|choice| Some((choice.key()?, choice.block()))).collect(),
            },
            _ => Vec::new(),
        }
    };
    focus.all("icon").flat_map(choices).filter(|(sprite, _)| !sprite.bytes().is_empty()).collect()
}

/// The first icon that holds, else the fallback, else the first.
pub fn shown_icon(focus: Block, start: &GameStart) -> Option<String> {
    let icons = icons(focus);
    let holding = icons
        .iter()
        .find(|(_, condition)| condition.is_some_and(|condition| start.holds(condition) == Some(true)));
    let fallback = || icons.iter().rfind(|(_, condition)| condition.is_none());
    holding.or_else(fallback).or(icons.first()).map(|(sprite, _)| sprite.text().into_owned())
}

/// As a modder would write it: 3 and 1.5.
pub fn written(number: f64) -> String {
    ((number * 1e6).round() / 1e6 + 0.0).to_string()
}

pub fn favoured_tags(country: Block) -> Vec<String> {
    fn collect(block: Block, tags: &mut Vec<String>) {
        for entry in block.entries() {
            match entry.block() {
                Some(inner) if entry.is("or") || entry.is("and") => collect(inner, tags),
                None if entry.is("tag") || entry.is("original_tag") => {
                    tags.extend(entry.scalar().map(|tag| tag.text().into_owned()))
                }
                _ => {}
            }
        }
    }
    let mut tags = Vec::new();
    let raises = |modifier: &Block| {
        modifier.number("factor") != Some(0.0) && modifier.number("add").is_none_or(|add| add > 0.0)
    };
    country.blocks("modifier").filter(raises).for_each(|modifier| collect(modifier, &mut tags));
    tags
}
