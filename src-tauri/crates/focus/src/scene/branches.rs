//! Branches under different conditions often share cells. This chooses which of them is on top.

use std::collections::BTreeMap;

use sandtable_workbench::wire::{SceneOptions, Variant};

use crate::forest::Tree;
use crate::layout::{Layout, Occupancy};

const GAME_START: &str = "start";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Presence {
    /// Another branch has its place.
    Covered,
    /// Hidden at the start of a game.
    Dimmed,
    Shown,
}

impl Presence {
    pub fn opacity(self) -> f32 {
        if self == Self::Shown { 1.0 } else { super::DIMMED }
    }
}

/// Each slot's presence, and a variant for each branch that is covered at the start.
pub(super) fn arrange(
    tree: &Tree,
    layout: &Layout,
    titles: &[String],
    options: &SceneOptions,
) -> (Vec<Presence>, Vec<Variant>) {
    let at_start = stack(layout, &[], &[]);
    let mut covered: Vec<usize> = (0..at_start.len())
        .filter(|&slot| at_start[slot] == Presence::Covered)
        .filter_map(|slot| layout.gates[slot])
        .collect();
    covered.sort_unstable();
    covered.dedup();
    let variant = |&gate: &usize| Variant {
        id: tree.things[gate].to_string(),
        label: format!("Branch: {}", titles[gate]),
    };
    let first = (!covered.is_empty())
        .then(|| Variant { id: GAME_START.into(), label: "At the start of a game".into() });
    let variants = first.into_iter().chain(covered.iter().map(variant)).collect();

    let slot = |thing: &String| tree.slot(tree.find(thing)?);
    let revealed: Vec<usize> = options.reveal.iter().filter_map(slot).collect();
    let chosen: Vec<usize> = options.variant.iter().filter_map(slot).collect();
    let is_as_at_start = chosen.is_empty() && revealed.iter().all(|&slot| at_start[slot] == Presence::Shown);
    (if is_as_at_start { at_start } else { stack(layout, &revealed, &chosen) }, variants)
}

/// Lays down the `revealed` focuses, the branches of those and of the `chosen`, the branches that show,
/// and then each hidden branch for which there is still room.
fn stack(layout: &Layout, revealed: &[usize], chosen: &[usize]) -> Vec<Presence> {
    let mut branches: BTreeMap<Option<usize>, Vec<usize>> = BTreeMap::new();
    (0..layout.cells.len()).for_each(|slot| branches.entry(layout.gates[slot]).or_default().push(slot));
    let raised: foldhash::HashSet<usize> =
        revealed.iter().chain(chosen).filter_map(|&slot| layout.gates[slot]).collect();
    let is_raised = |gate: Option<usize>| gate.is_some_and(|gate| raised.contains(&gate));
    let is_hidden = |gate: Option<usize>| !is_raised(gate) && gate.is_some_and(|gate| layout.is_hidden(gate));
    let mut branches: Vec<_> = branches.into_iter().collect();
    branches.sort_by_key(|(gate, _)| (!is_raised(*gate), is_hidden(*gate)));

    let (mut presence, mut occupancy) = (vec![Presence::Covered; layout.cells.len()], Occupancy::default());
    for &slot in revealed {
        presence[slot] = Presence::Shown;
        occupancy.insert(slot, layout.cells[slot]);
    }
    for (gate, mut slots) in branches {
        let has_room = |&slot: &usize| {
            let is_real_overlap = |other: usize| {
                layout.gates[other] == gate || (layout.is_certain[other] && layout.is_certain[slot])
            };
            occupancy.overlapping(layout.cells[slot]).all(is_real_overlap)
        };
        if is_hidden(gate) && !slots.iter().all(has_room) {
            continue;
        }
        slots.retain(has_room);
        for slot in slots {
            presence[slot] = if is_hidden(gate) { Presence::Dimmed } else { Presence::Shown };
            occupancy.insert(slot, layout.cells[slot]);
        }
    }
    presence
}
