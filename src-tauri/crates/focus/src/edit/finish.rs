//! The end of a batch: positions are settled, and the buffers go back into their files.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use sandtable_hoi4::copied_note;
use sandtable_hoi4::symbols::{self, Kind};
use sandtable_script::{Edit, Entry, apply};
use sandtable_workbench::{Applied, Failure, Refusal, words};
use sandtable_workspace::Content;

use super::editor::{Editor, Slot};
use crate::forest::Tree;
use crate::model::written;

/// Looking for other uses reads the whole workspace, which is not worth doing for each of very many.
const MAX_TRACED_REMOVALS: usize = 20;

type FileEdits = BTreeMap<usize, Vec<Edit>>;

impl Editor<'_> {
    pub fn finish(mut self, first_operation: usize, applied: &mut Applied) -> Result<(), Refusal> {
        for (operation, slot, id, is_mutual) in std::mem::take(&mut self.promised) {
            let refusal = |failure| Refusal { operation, failure };
            let still_names =
                !self.is_removed(slot) && self.focus(slot).references().any(|reference| *reference.id == *id);
            match self.resolve(slot, &id) {
                None if still_names => return Err(refusal(self.forest.unknown_focus(&id, None))),
                Some(other) if still_names && is_mutual => {
                    self.exclude(other, &self.focus(slot).id.clone()).map_err(refusal)?
                }
                _ => {}
            }
        }
        self.write(applied).map_err(|failure| Refusal { operation: first_operation, failure })
    }

    /// Where a focus lies after the edits so far.
    pub(super) fn position(&self, slot: Slot) -> [f64; 2] {
        self.position_with(slot, &mut HashMap::default())
    }

    fn position_with(&self, slot: Slot, known: &mut HashMap<Slot, [f64; 2]>) -> [f64; 2] {
        let (mut chain, mut next) = (Vec::new(), Some(slot));
        while let Some(link) = next.filter(|link| !known.contains_key(link)) {
            known.insert(link, [0.0; 2]);
            chain.push(link);
            next = self.anchor(link);
        }
        let mut position = next.map_or([0.0; 2], |link| known[&link]);
        for link in chain.into_iter().rev() {
            let target = self.buffers.get(&link).map_or([None; 2], |buffer| buffer.target);
            position = [0, 1].map(|axis| {
                target[axis].unwrap_or(position[axis] + self.focus(link).offset[axis].unwrap_or(0.0))
            });
            known.insert(link, position);
        }
        position
    }

    fn anchor(&self, slot: Slot) -> Option<Slot> {
        self.resolve(slot, &self.focus(slot).anchor.as_ref()?.id)
    }

    fn write(mut self, applied: &mut Applied) -> Result<(), Failure> {
        self.settle_positions()?;
        let forest = self.forest;
        let mut edits = FileEdits::new();
        for (&node, buffer) in self.buffers.range(..forest.nodes.len()) {
            let entry = forest.entry(node);
            if buffer.is_removed {
                edits.entry(buffer.file).or_default().push(entry.remove_paragraph());
            } else if buffer.bytes() != entry.span().of(forest.file_of(node).source.bytes()) {
                edits.entry(buffer.file).or_default().push(Edit::replace(entry.span(), buffer.bytes()));
            }
        }
        self.insert_added(&mut edits)?;
        let removed = self.mend_trees(&mut edits);

        for (file, edits) in edits {
            let source = &forest.files[file].source;
            let unsafe_rewrite = |overlap| {
                Failure::new(
                    "SOURCE_UNSAFE_REWRITE",
                    format!("In {}, {overlap}. Make the edits one by one.", source.file.path),
                )
            };
            applied.files.insert(
                source.file.path.to_string(),
                Some(Content::new(apply(source.bytes(), edits).map_err(unsafe_rewrite)?)),
            );
            applied.notes.extend(copied_note(&source.file));
        }
        applied.files.extend(self.texts.finish()?);
        applied.notes.extend(self.notes);
        if !removed.is_empty() {
            let result = self.snapshot.with(applied.files.clone());
            for id in removed.iter().take(MAX_TRACED_REMOVALS) {
                let uses: Vec<_> = symbols::usages(&result, Kind::Focus, id)
                    .into_iter()
                    .filter(|usage| !usage.uncertain)
                    .collect();
                let places = words::some_of(
                    uses.iter().map(|usage| format!("{}:{} ({})", usage.path, usage.line, usage.role)),
                );
                applied.notes.extend(
                    (!uses.is_empty()).then(|| format!("{id} is removed, and still named at {places}.")),
                );
            }
            let untraced = removed.len().saturating_sub(MAX_TRACED_REMOVALS);
            applied.notes.extend((untraced > 0).then(|| {
                format!("Events and other script were not searched for {untraced} more removed focuses.")
            }));
        }
        Ok(())
    }

    fn settle_positions(&mut self) -> Result<(), Failure> {
        let mut known = HashMap::default();
        let placed =
            self.buffers.iter().filter(|(_, buffer)| !buffer.is_removed && buffer.target != [None; 2]);
        let origin = |(&slot, _)| {
            (slot, self.anchor(slot).map_or([0.0; 2], |anchor| self.position_with(anchor, &mut known)))
        };
        for (slot, origin) in placed.map(origin).collect::<Vec<(Slot, [f64; 2])>>() {
            let buffer = self.lift(slot)?;
            for (axis, key) in ["x", "y"].into_iter().enumerate() {
                let wanted = buffer.target[axis].map(|target| written(target - origin[axis]));
                if let Some(wanted) =
                    wanted.filter(|wanted| buffer.focus.offset[axis].map(written).as_ref() != Some(wanted))
                {
                    buffer.set_last(key, &wanted)?;
                }
            }
        }
        Ok(())
    }

    /// Each goes after the last of the focuses that it names, since the game reads anchors in order.
    fn insert_added(&self, edits: &mut FileEdits) -> Result<(), Failure> {
        let forest = self.forest;
        let mut follows: HashMap<Slot, Entry> = HashMap::default();
        for slot in self.added_after_their_anchors() {
            let (buffer, tree) = (&self.buffers[&slot], self.added[slot - forest.nodes.len()]);
            let is_sibling = |node: &Slot| {
                *node < forest.nodes.len()
                    && forest.nodes[*node].file == tree.file
                    && forest.focus(*node).kind == buffer.focus.kind
                    && !self.is_removed(*node)
            };
            let closed = |node: Slot| {
                Some(node)
                    .filter(is_sibling)
                    .map(|node| forest.entry(node))
                    .filter(|entry| !entry.is_unclosed())
            };
            let named = buffer
                .focus
                .parents()
                .chain(&buffer.focus.anchor)
                .filter_map(|reference| self.resolve(slot, &reference.id));
            let in_tree = |other: Slot| {
                closed(other).or_else(|| {
                    follows
                        .get(&other)
                        .copied()
                        .filter(|_| self.added[other - forest.nodes.len()].id == tree.id)
                })
            };
            let neighbour = named.filter_map(in_tree).max_by_key(|entry| entry.index());
            let neighbour = neighbour
                .or_else(|| tree.members.iter().rev().copied().find_map(closed))
                .or_else(|| self.last_setting(tree));
            let neighbour = neighbour.ok_or_else(|| {
                Failure::new(
                    "SOURCE_UNSAFE_REWRITE",
                    format!("{} has nothing that a focus could follow. Give the tree an id.", tree.id),
                )
            })?;
            let (offset, gap) = neighbour.place_after(&buffer.style);
            let blank_line = if gap.starts_with(['\r', '\n']) { buffer.style.newline } else { "" };
            edits
                .entry(tree.file)
                .or_default()
                .push(Edit::insert(offset, [blank_line.as_bytes(), gap.as_bytes(), buffer.bytes()].concat()));
            follows.insert(slot, neighbour);
        }
        Ok(())
    }

    fn added_after_their_anchors(&self) -> Vec<Slot> {
        let first = self.forest.nodes.len();
        let (mut order, mut seen) = (Vec::new(), HashSet::default());
        for slot in (first..first + self.added.len()).filter(|&slot| !self.is_removed(slot)) {
            let start = order.len();
            let chain = std::iter::successors(Some(slot), |&link| self.anchor(link));
            order.extend(chain.take_while(|&link| link >= first && seen.insert(link)));
            order[start..].reverse();
        }
        order
    }

    fn last_setting(&self, tree: &Tree) -> Option<Entry<'_>> {
        self.forest
            .definition(tree)?
            .1
            .entries()
            .filter(|entry| !entry.is("focus") && !entry.is_unclosed())
            .last()
    }

    /// Mends the imports, start positions and shortcuts that name removed focuses. Gives the ids that are gone.
    fn mend_trees(&mut self, edits: &mut FileEdits) -> Vec<String> {
        let forest = self.forest;
        let removed = self.buffers.range(..forest.nodes.len()).filter(|(_, buffer)| buffer.is_removed);
        let gone: BTreeMap<String, Slot> = removed
            .filter(|(slot, buffer)| self.resolve(**slot, &buffer.focus.id).is_none())
            .map(|(&slot, buffer)| (buffer.focus.id.to_string(), slot))
            .collect();
        for tree in forest.trees.iter().filter(|tree| gone.values().any(|&node| tree.holds(node))) {
            let Some((definition, block)) = forest.definition(tree) else { continue };
            let style = self.style(tree.file);
            let mut mended = Vec::new();
            let lost = |entry: Entry| gone.get(&*entry.scalar()?.text()).copied();

            // Shared focuses that came in through a removed one must now be imported themselves.
            let is_kept = |node: &Slot| {
                forest.focus(*node).is_shared() && !self.is_removed(*node) && !tree.unimported.contains(node)
            };
            let came_through = |node: &Slot| {
                forest.parents(*node).any(|parent| self.is_removed(parent) && tree.holds(parent))
            };
            let is_reached = |node: &Slot| {
                self.focus(*node)
                    .parents()
                    .any(|parent| tree.find(&parent.id).is_some_and(|parent| is_kept(&parent)))
            };
            let imported: HashSet<&str> = definition.imports.iter().map(|import| &*import.id).collect();
            let orphans = tree
                .members
                .iter()
                .copied()
                .filter(is_kept)
                .filter(came_through)
                .filter(|node| !is_reached(node));
            let new_imports = orphans.map(|node| &*forest.focus(node).id).filter(|id| !imported.contains(id));
            let lines = new_imports
                .map(|id| format!("shared_focus = {}", super::value::name(id)))
                .collect::<Vec<_>>()
                .join("\n");
            let mut lines = Some(lines).filter(|lines| !lines.is_empty());
            for import in block.all("shared_focus").filter(|import| lost(*import).is_some()) {
                mended.push(lines.take().map_or_else(
                    || import.remove(),
                    |lines| Edit::replace(import.span(), style.lay_out(&lines, &import.indent())),
                ));
            }
            mended.extend(
                lines
                    .zip(block.all("shared_focus").find(|import| lost(*import).is_none()))
                    .map(|(lines, import)| import.insert_after(&lines, &style)),
            );

            for start in block.blocks("initial_show_position").flat_map(|position| position.all("focus")) {
                let cell = lost(start).map(|node| forest.nodes[node].position.map(written));
                mended.extend(cell.map(|[x, y]| Edit::replace(start.span(), format!("x = {x} y = {y}"))));
            }
            for shortcut in block.all("shortcut").filter(|shortcut| {
                shortcut.block().is_some_and(|inner| inner.all("target").any(|target| lost(target).is_some()))
            }) {
                self.notes
                    .push(format!("A shortcut of {} led to a removed focus, and is removed too.", tree.id));
                mended.push(shortcut.remove_paragraph());
            }
            if !mended.is_empty() {
                edits.entry(tree.file).or_default().extend(mended);
            }
        }
        gone.into_keys().collect()
    }
}
