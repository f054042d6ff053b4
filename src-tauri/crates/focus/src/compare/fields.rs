//! Changes to the keys of a focus.

use std::collections::BTreeMap;

use sandtable_script::{Entry, PieceKind, Span};
use sandtable_workbench::text::{self, Highlight, Passage};
use sandtable_workbench::wire::{ChangeKind, DiffLine};
use sandtable_workbench::words;

use super::{Comparer, Side, words_of};
use crate::edit::keys;
use crate::forest::NodeId;

const MAX_LINES: usize = 24;
/// Stands for all that has no key.
const BARE: &str = "script";

impl Comparer<'_> {
    pub(super) fn fields(&mut self, before: NodeId, node: NodeId) {
        let (old_bytes, new_bytes) = (self.old.bytes(before), self.new.bytes(node));
        if old_bytes == new_bytes && self.old.forest.focus(before).cost == self.new.forest.focus(node).cost {
            return;
        }
        let mut values: BTreeMap<String, [Vec<String>; 2]> = BTreeMap::new();
        for (index, (side, node)) in [(&self.old, before), (&self.new, node)].into_iter().enumerate() {
            for entry in side.forest.block(node).entries() {
                values.entry(key_of(entry)).or_default()[index].push(entry.compact_value());
            }
        }
        let comments = [old_bytes, new_bytes].map(|bytes| {
            if bytes.contains(&b'#') {
                words_of(bytes, |kind| kind == PieceKind::Comment)
            } else {
                Vec::new()
            }
        });
        let costs_differ = self.old.forest.focus(before).cost != self.new.forest.focus(node).cost;
        values.retain(|key, [old, new]| {
            let renamed = |value: &String| {
                value
                    .split(' ')
                    .map(|word| self.renamed(word.trim_matches('"')))
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            let unquoted = |value: &String| {
                value.split(' ').map(|word| word.trim_matches('"')).collect::<Vec<_>>().join(" ")
            };
            let differs = old != new && !old.iter().map(renamed).eq(new.iter().map(unquoted));
            (differs || (key == "cost" && costs_differ)) && key != "id" && !keys::is_positional(key)
        });
        let comments_differ = values.is_empty() && comments[0] != comments[1];
        for (key, [old, new]) in values {
            let (group, detail, shows_lines) = self.describe(before, node, &key, &old, &new);
            let mut change =
                self.keyed_change(|id| keys::field(id, &key), ChangeKind::Changed, group, node, detail);
            if shows_lines {
                change.lines = self.lines(Some(before), Some(node), &key);
            }
            if let Some(span) = self.new.span_of(node, &key) {
                change.line = self.new.forest.file_of(node).source.line(span.start);
            }
            self.changes.push(change);
        }
        if comments_differ {
            let change = self.keyed_change(
                |id| keys::field(id, "#"),
                ChangeKind::Changed,
                "Other script",
                node,
                "Comments changed".into(),
            );
            self.changes.push(change);
        }
    }

    /// The heading, the words, and whether lines of script are needed too.
    fn describe(
        &self,
        before: NodeId,
        node: NodeId,
        key: &str,
        old: &[String],
        new: &[String],
    ) -> (&'static str, String, bool) {
        let rivals = |side: &Side, node: NodeId| {
            let titles: Vec<String> = side
                .forest
                .focus(node)
                .exclusive
                .iter()
                .map(|rival| side.title_of(node, &rival.id))
                .collect();
            if titles.is_empty() { "nothing".into() } else { titles.join(", ") }
        };
        let (group, name) = match key {
            "cost" => match (self.old.forest.focus(before).days(), self.new.forest.focus(node).days()) {
                (Some(old), Some(new)) if old != new => {
                    return ("Durations", format!("{old} → {new} days"), false);
                }
                _ => ("Durations", "Cost"),
            },
            "prerequisite" => {
                let (old, new) = (self.old.required(before), self.new.required(node));
                let only_in = |own: &[String], other: &[String]| {
                    own.iter().filter(|part| !other.contains(part)).cloned().collect::<Vec<_>>().join(" and ")
                };
                let words = match (&*only_in(&old, &new), &*only_in(&new, &old)) {
                    (gone, "") if !gone.is_empty() => format!("No longer requires {gone}"),
                    ("", come) if !come.is_empty() && !old.is_empty() => format!("Now also requires {come}"),
                    _ => format!(
                        "Requires {} → {}",
                        self.old.requirements(before),
                        self.new.requirements(node)
                    ),
                };
                return ("Links", words, false);
            }
            "mutually_exclusive" => {
                return (
                    "Links",
                    format!("Excludes {} → {}", rivals(&self.old, before), rivals(&self.new, node)),
                    false,
                );
            }
            "icon" => ("Icons", "Icon"),
            "completion_reward" => ("Rewards", "Reward"),
            "select_effect" => ("Rewards", "Effect on starting"),
            "completion_reward_joint_originator"
            | "completion_reward_joint_member"
            | "complete_tooltip"
            | "bypass_effect" => ("Rewards", key),
            "available" => ("Conditions", "Availability"),
            "bypass" => ("Conditions", "Bypass"),
            "allow_branch" => ("Conditions", "Branch condition"),
            "cancel" | "joint_trigger" => ("Conditions", key),
            "ai_will_do" => ("Other script", "AI weight"),
            "search_filters" => ("Other script", "Search filters"),
            _ => ("Other script", key),
        };
        let plain = |values: &[String]| match values {
            [] => Some("none".into()),
            [only] => (!only.starts_with('{')).then(|| words::shorten(only, 80)),
            _ => None,
        };
        match (plain(old), plain(new)) {
            (Some(old), Some(new)) => (group, format!("{name}: {old} → {new}"), false),
            _ if old.is_empty() => (group, format!("{name} added"), true),
            _ if new.is_empty() => (group, format!("{name} removed"), true),
            _ => (group, format!("{name} changed"), true),
        }
    }

    /// The lines of `key` that went and came.
    pub(super) fn lines(&self, before: Option<NodeId>, after: Option<NodeId>, key: &str) -> Vec<DiffLine> {
        let located = |side: &'_ Side, node: Option<NodeId>| {
            let source = side.forest.file_of(node?).source.clone();
            Some((side.span_of(node?, key)?, source.highlight(), source))
        };
        let (sides, plain) = ([located(&self.old, before), located(&self.new, after)], Highlight::default());
        let [old, new] = sides.each_ref().map(|side| match side {
            Some((span, colours, source)) => source.passage(*span, colours),
            None => Passage::whole(&[], &plain),
        });
        text::diff(&old, &new, 1, usize::MAX).into_iter().flatten().flatten().take(MAX_LINES).collect()
    }
}

impl Side<'_> {
    fn bytes(&self, node: NodeId) -> &[u8] {
        self.forest.entry(node).span().of(self.forest.file_of(node).source.bytes())
    }

    /// From the first occurrence of `key` to the last.
    fn span_of(&self, node: NodeId, key: &str) -> Option<Span> {
        let spans = self.forest.block(node).entries().filter(|entry| key_of(*entry) == key).map(Entry::span);
        spans.reduce(|first, last| Span { start: first.start, end: last.end })
    }
}

fn key_of(entry: Entry) -> String {
    entry.key().map_or_else(|| BARE.into(), |key| key.text().to_ascii_lowercase())
}
