//! Prerequisites and exclusions, and mending what names a removed focus.

use std::collections::BTreeSet;

use foldhash::HashMap;
use sandtable_script::{Block, Edit, Entry};
use sandtable_workbench::{Failure, guard};

use super::buffer::Buffer;
use super::editor::{Editor, Slot};
use super::{keys, value};
use crate::model::written;

const PREREQUISITE: &str = "prerequisite";
const EXCLUSIVE: &str = "mutually_exclusive";

impl Editor<'_> {
    pub(super) fn link(
        &mut self,
        slot: Slot,
        any: &[String],
        alternative_to: Option<&str>,
        rivals: &[String],
    ) -> Result<(), Failure> {
        check_names_something(any, rivals)?;
        if !any.is_empty() {
            let buffer = self.touch(slot, PREREQUISITE)?;
            let is_same = |block: &Vec<crate::model::Reference>| {
                block.len() == any.len() && block.iter().all(|old| any.iter().any(|new| **new == *old.id))
            };
            match alternative_to {
                Some(existing) if !buffer.focus.parents().any(|parent| *parent.id == *existing) => {
                    return Err(no_link(buffer, "require", existing));
                }
                Some(existing) => any.iter().try_for_each(|id| {
                    add_beside(buffer, PREREQUISITE, id, |block| names(block, existing).next().is_some())
                })?,
                None if buffer.focus.prerequisites.iter().any(is_same) => {}
                None => buffer.add(PREREQUISITE, &value::link_block(any))?,
            }
            any.iter().for_each(|id| self.promise(slot, id, false));
        }
        for rival in rivals {
            self.touch(slot, EXCLUSIVE)?;
            self.trace.touches.push(keys::field(rival, EXCLUSIVE));
            self.exclude(slot, rival)?;
            match self.resolve(slot, rival) {
                Some(other) => self.exclude(other, &self.focus(slot).id.clone())?,
                None => self.promise(slot, rival, true),
            }
        }
        self.note_references(slot);
        Ok(())
    }

    /// One side of an exclusion.
    pub(super) fn exclude(&mut self, slot: Slot, rival: &str) -> Result<(), Failure> {
        let buffer = self.lift(slot)?;
        match buffer.focus.exclusive.iter().any(|old| *old.id == *rival) {
            true => {}
            false if buffer.block().blocks(EXCLUSIVE).next().is_some() => {
                add_beside(buffer, EXCLUSIVE, rival, |_| true)?
            }
            false => buffer.add(EXCLUSIVE, &value::link_block(&[rival.into()]))?,
        }
        self.note_references(slot);
        Ok(())
    }

    pub(super) fn unlink(
        &mut self,
        slot: Slot,
        parents: &[String],
        rivals: &[String],
    ) -> Result<(), Failure> {
        check_names_something(parents, rivals)?;
        for parent in parents {
            if !self.drop_link(slot, PREREQUISITE, parent)? {
                return Err(no_link(self.lift(slot)?, "require", parent));
            }
        }
        let id = self.focus(slot).id.clone();
        for rival in rivals {
            let other_side =
                self.resolve(slot, rival).map(|other| self.drop_link(other, EXCLUSIVE, &id)).transpose()?;
            if !self.drop_link(slot, EXCLUSIVE, rival)? && other_side != Some(true) {
                return Err(no_link(self.lift(slot)?, "exclude", rival));
            }
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, slot: Slot) -> Result<(), Failure> {
        let focus = self.focus(slot).clone();
        let id = &*focus.id;
        let namers = self.named_by().get(id).into_iter().flatten().copied().collect::<Vec<_>>();
        let namers: Vec<Slot> = namers
            .into_iter()
            .filter(|&other| {
                other != slot && !self.is_removed(other) && self.resolve(other, id) == Some(slot)
            })
            .collect();
        let (position, buffer) = (self.position(slot), self.lift(slot)?);
        buffer.is_removed = true;
        let offsets: Vec<String> = buffer.block().all("offset").map(Entry::compact_value).collect();
        let was_placed = buffer.target != [None; 2];
        self.trace.guard = guard(format!("the focus {id}"), buffer.entry().compact_value());
        self.trace.touches.push(keys::removed(id));

        for other in namers {
            if self.drop_link(other, PREREQUISITE, id)? && self.focus(other).prerequisites.is_empty() {
                self.notes.push(format!(
                    "{} required only {id}, and now has no prerequisite.",
                    self.focus(other).id
                ));
            }
            self.drop_link(other, EXCLUSIVE, id)?;
            if self.focus(other).anchor.as_ref().is_some_and(|anchor| anchor.id == focus.id) {
                let buffer = self.touch(other, "x")?;
                for (axis, key) in ["x", "y"].into_iter().enumerate() {
                    let own = buffer.focus.offset[axis].unwrap_or(0.0);
                    match focus.offset[axis].unwrap_or(0.0) {
                        _ if was_placed => _ = buffer.target[axis].get_or_insert(position[axis] + own),
                        0.0 => {}
                        step => buffer.set_last(key, &written(own + step))?,
                    }
                }
                buffer.set(
                    "relative_position_id",
                    &Vec::from_iter(focus.anchor.iter().map(|anchor| value::name(&anchor.id))),
                )?;
                // They came with the anchor.
                offsets.iter().try_for_each(|offset| self.touch(other, "offset")?.add("offset", offset))?;
                self.note_references(other);
            }
        }
        Ok(())
    }

    fn named_by(&mut self) -> &HashMap<std::sync::Arc<str>, BTreeSet<Slot>> {
        if self.named_by.is_none() {
            self.named_by = Some(HashMap::default());
            (0..self.forest.nodes.len() + self.added.len()).for_each(|slot| self.note_references(slot));
        }
        self.named_by.get_or_insert_default()
    }

    /// Whether there was such a link. A block that it empties goes too.
    fn drop_link(&mut self, slot: Slot, key: &str, id: &str) -> Result<bool, Failure> {
        let focus = self.focus(slot);
        let links = if key == EXCLUSIVE {
            focus.exclusive.iter().collect::<Vec<_>>()
        } else {
            focus.parents().collect()
        };
        if !links.iter().any(|link| *link.id == *id) {
            return Ok(false);
        }
        let buffer = self.touch(slot, key)?;
        let removals = |entry: Entry| -> Vec<Edit> {
            let Some(block) = entry.block() else { return Vec::new() };
            match names(block, id).count() {
                count if count > 0 && count == block.entries().count() => {
                    vec![buffer.remove_but_comments(entry)]
                }
                _ => names(block, id).map(Entry::remove).collect(),
            }
        };
        let edits = buffer.block().all(key).flat_map(removals).collect();
        buffer.edit(edits).map(|()| true)
    }
}

fn names<'a>(block: Block<'a>, id: &'a str) -> impl Iterator<Item = Entry<'a>> {
    block.all("focus").filter(move |entry| entry.scalar().is_some_and(|named| named.text() == id))
}

/// Adds `id` to the first block of `key` that `is_wanted`, unless it is there.
fn add_beside(
    buffer: &mut Buffer,
    key: &str,
    id: &str,
    is_wanted: impl Fn(Block) -> bool,
) -> Result<(), Failure> {
    let wanted = buffer.block().all(key).find(|entry| entry.block().is_some_and(&is_wanted));
    let lacking = wanted.filter(|entry| entry.block().is_some_and(|block| names(block, id).next().is_none()));
    let edit = lacking.and_then(|entry| entry.append(&format!("focus = {}", value::name(id)), &buffer.style));
    buffer.edit(Vec::from_iter(edit))
}

fn check_names_something(prerequisites: &[String], rivals: &[String]) -> Result<(), Failure> {
    if prerequisites.is_empty() && rivals.is_empty() {
        Err(Failure::invalid("Give prerequisite or exclusive."))
    } else {
        Ok(())
    }
}

fn no_link(buffer: &Buffer, verb: &str, other: &str) -> Failure {
    Failure::new(
        "FOCUS_LINK_NOT_FOUND",
        format!("{} does not {verb} {other}. Inspect it to see its links.", buffer.focus.id),
    )
}
