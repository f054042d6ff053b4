//! Automatic layout, on numbers alone.
//!
//! The game draws a link across just under the parent, and then straight down to the child. So a focus
//! is a pole that reaches up to its highest parent, and keeps others out of that column. Focuses get
//! rows, each connected piece is ordered and spaced on its own, and the pieces are then put on the board
//! around what is fixed.

mod board;
mod measure;
mod order;
mod piece;
mod rows;
mod spread;

pub use measure::{Diagram, Metrics};

use std::collections::BTreeMap;

use rayon::prelude::*;

use piece::Piece;

/// A column and a row.
pub type Cell = [i32; 2];

#[derive(Clone, Default)]
pub struct Spot {
    pub parents: Vec<usize>,
    pub rivals: Vec<usize>,
    /// Where it is now, which is kept as far as that is as good.
    pub now: Option<Cell>,
    pub is_fixed: bool,
    pub preferred: [Option<i32>; 2],
    /// Lanes lie from left to right in this order.
    pub lane: i32,
    pub least_x: Option<i32>,
    pub most_x: Option<i32>,
    /// What its conditional offsets add. It needs a free cell with and without them.
    pub shift: Cell,
}

#[derive(Clone)]
pub struct Ground {
    pub spots: Vec<Spot>,
    /// First and last cells of the areas in which no focus may be.
    pub obstacles: Vec<[Cell; 2]>,
    /// Columns between neighbours in a row, and between lanes.
    pub spacing: i32,
    pub lane_spacing: i32,
}

impl Ground {
    pub fn new(spots: Vec<Spot>, obstacles: Vec<[Cell; 2]>) -> Self {
        Self { spots, obstacles, spacing: 2, lane_spacing: 4 }
    }

    /// The most rows that a link of a free spot could span.
    pub fn depth(&self) -> usize {
        let (parents, rows) = rows::assign(&self.spots);
        let free = (0..rows.len()).filter(|&index| !self.spots[index].is_fixed);
        let [first, last] = range(
            free.flat_map(|index| parents[index].iter().copied().chain([index])).map(|index| rows[index]),
        )
        .unwrap_or_default();
        last.abs_diff(first) as usize
    }

    /// A cell for each spot. Equal grounds give equal cells.
    pub fn arrange(&self) -> Vec<Cell> {
        let (parents, rows) = rows::assign(&self.spots);
        let size = parents.iter().map(|own| 1 + own.len()).sum();
        let pieces: Vec<(Vec<usize>, Vec<Cell>)> = self
            .free_groups(&parents)
            .into_par_iter()
            .map(|members| {
                let cells = Piece::new(self, &members, &parents, &rows, size).best_cells();
                (members, cells)
            })
            .collect();
        board::place(self, pieces)
    }

    /// Free spots that links join, with their fixed parents.
    fn free_groups(&self, parents: &[Vec<usize>]) -> Vec<Vec<usize>> {
        let is_free = |&index: &usize| !self.spots[index].is_fixed;
        let links = (0..self.spots.len()).filter(is_free).flat_map(|index| {
            let rivals = self.spots[index].rivals.iter().copied().filter(is_free);
            parents[index].iter().copied().chain(rivals).map(move |other| [index, other])
        });
        let mut groups = groups(self.spots.len(), links);
        groups.retain(|members| members.iter().any(is_free));
        groups
    }
}

/// The connected parts of a graph, each sorted.
fn groups(count: usize, links: impl Iterator<Item = [usize; 2]>) -> Vec<Vec<usize>> {
    fn leader(leaders: &mut [usize], mut index: usize) -> usize {
        while leaders[index] != index {
            (leaders[index], index) = (leaders[leaders[index]], leaders[index]);
        }
        index
    }
    let mut leaders: Vec<usize> = (0..count).collect();
    for link in links {
        let [a, b] = link.map(|index| leader(&mut leaders, index));
        leaders[a.max(b)] = a.min(b);
    }
    let mut groups = BTreeMap::<usize, Vec<usize>>::new();
    (0..count).for_each(|index| groups.entry(leader(&mut leaders, index)).or_default().push(index));
    groups.into_values().collect()
}

pub fn children_of(parents: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); parents.len()];
    for (child, own) in parents.iter().enumerate() {
        own.iter().for_each(|&parent| children[parent].push(child));
    }
    children
}

/// The least and the greatest.
fn range(values: impl IntoIterator<Item = i32>) -> Option<[i32; 2]> {
    values.into_iter().map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}
