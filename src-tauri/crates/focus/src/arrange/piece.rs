//! One connected part of a tree. Several layouts of it are made, and the best is kept.

use std::collections::BTreeSet;

use super::measure::Diagram;
use super::{Cell, Ground, children_of, order, range, spread};

/// All by the index in the piece.
#[derive(Clone)]
pub(super) struct Piece {
    pub parents: Vec<Vec<usize>>,
    pub children: Vec<Vec<usize>>,
    pub rivals: Vec<Vec<usize>>,
    pub rows: Vec<i32>,
    pub spacing: i32,
    /// The focuses and links of all pieces.
    pub size_of_tree: usize,
    /// Lane, column and place in the file: the order that its author had in mind.
    ranks: Vec<(i32, Option<i32>, usize)>,
    /// Where its focuses are now, if all have a place and none is fixed.
    now: Option<Vec<Cell>>,
}

impl Piece {
    pub fn new(
        ground: &Ground,
        members: &[usize],
        parents: &[Vec<usize>],
        rows: &[i32],
        size_of_tree: usize,
    ) -> Self {
        let spots = || members.iter().map(|&index| (index, &ground.spots[index]));
        let own = |others: &[usize], is_fixed: bool| -> Vec<usize> {
            others
                .iter()
                .filter(|_| !is_fixed)
                .filter_map(|other| members.binary_search(other).ok())
                .collect()
        };
        let parents: Vec<_> = spots().map(|(index, spot)| own(&parents[index], spot.is_fixed)).collect();
        let mut rivals: Vec<Vec<usize>> = vec![Vec::new(); members.len()];
        for (index, (_, spot)) in spots().enumerate() {
            for rival in own(&spot.rivals, spot.is_fixed).into_iter().filter(|&rival| rival != index) {
                if !rivals[index].contains(&rival) {
                    rivals[index].push(rival);
                    rivals[rival].push(index);
                }
            }
        }
        Self {
            children: children_of(&parents),
            parents,
            rivals,
            rows: spots().map(|(index, _)| rows[index]).collect(),
            spacing: ground.spacing,
            size_of_tree,
            ranks: spots()
                .map(|(index, spot)| (spot.lane, spot.preferred[0].or(spot.now.map(|[x, _]| x)), index))
                .collect(),
            now: spots().map(|(_, spot)| spot.now.filter(|_| !spot.is_fixed)).collect(),
        }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The highest row in which its column is taken.
    pub fn top(&self, index: usize) -> i32 {
        self.parents[index].iter().map(|&parent| self.rows[parent] + 1).fold(self.rows[index], i32::min)
    }

    pub fn best_cells(&self) -> Vec<Cell> {
        let mut by_rank: Vec<usize> = (0..self.len()).collect();
        by_rank.sort_by_key(|&index| self.ranks[index]);
        let now = self.now_without_empty_rows();
        let on_own_rows =
            now.as_ref().map(|now| Self { rows: now.iter().map(|&[_, row]| row).collect(), ..self.clone() });
        let mut candidates = Vec::from_iter(now.filter(|now| self.is_spaced(now)));
        for piece in [self].into_iter().chain(on_own_rows.as_ref().filter(|own| own.rows != self.rows)) {
            for start in [by_rank.clone(), piece.by_family(&by_rank)] {
                let order = order::untangled(piece, start);
                for parts_families in [false, true] {
                    let columns = spread::columns(piece, &order, parts_families);
                    candidates.push(columns.into_iter().zip(&piece.rows).map(|(x, &y)| [x, y]).collect());
                }
            }
        }
        let cost = |cells: &Vec<Cell>| Diagram::new(cells, &self.parents).cost(&self.rivals);
        candidates.into_iter().min_by_key(cost).unwrap_or_default()
    }

    /// Each focus belongs to the middle one of its lowest parents.
    pub fn families(&self, ranks: &[usize]) -> (Vec<usize>, Vec<Vec<usize>>) {
        let (mut roots, mut families) = (Vec::new(), vec![Vec::new(); self.len()]);
        for &index in ranks {
            let lowest = self.parents[index].iter().map(|&parent| self.rows[parent]).max();
            let mut near = self.parents[index].clone();
            near.retain(|&parent| Some(self.rows[parent]) == lowest);
            near.sort_by_key(|&parent| self.ranks[parent]);
            near.get(near.len().saturating_sub(1) / 2)
                .map_or(&mut roots, |&parent| &mut families[parent])
                .push(index);
        }
        (roots, families)
    }

    /// Each focus in the middle of its descendants.
    fn by_family(&self, by_rank: &[usize]) -> Vec<usize> {
        let (roots, families) = self.families(by_rank);
        let (mut order, mut pending) =
            (Vec::new(), Vec::from_iter(roots.into_iter().rev().map(|root| (root, false))));
        while let Some((index, is_opened)) = pending.pop() {
            let (left, right) = families[index].split_at(families[index].len() / 2);
            if is_opened {
                order.push(index);
                continue;
            }
            pending.extend(right.iter().rev().map(|&child| (child, false)));
            pending.push((index, true));
            pending.extend(left.iter().rev().map(|&child| (child, false)));
        }
        order
    }

    /// `None` unless each parent is above its children.
    fn now_without_empty_rows(&self) -> Option<Vec<Cell>> {
        let now = self.now.as_ref()?;
        let used = Vec::from_iter(now.iter().map(|&[_, row]| row).collect::<BTreeSet<_>>());
        let first = range(self.rows.iter().copied())?[0];
        let is_under =
            |index: usize| self.parents[index].iter().all(|&parent| now[parent][1] < now[index][1]);
        let closed = |&[x, y]: &Cell| [x, first + used.partition_point(|&row| row < y) as i32];
        (0..self.len()).all(is_under).then(|| now.iter().map(closed).collect())
    }

    fn is_spaced(&self, cells: &[Cell]) -> bool {
        Diagram::new(cells, &self.parents).gaps().all(|(gap, _)| gap >= self.spacing)
    }
}
