//! Columns for an order. Springs along the links give a first guess, and whole chains and families are
//! then nudged, pushing their neighbours, for as long as that straightens and centres them.

use std::collections::{BTreeMap, BTreeSet};

use super::piece::Piece;
use super::range;

const RELAXATIONS: usize = 60;
/// Focuses that nudges may look at, for each focus.
const WORK: usize = 3000;
/// A tree with more focuses and links than this has less for each, so that the largest is laid out in seconds.
const LARGEST_WITH_FULL_WORK: usize = 6000;

/// Who must lie to the left and to the right of each focus, and how far.
struct Fences {
    sides: [Vec<Vec<(usize, i32)>>; 2],
    left_to_right: Vec<usize>,
}

struct Nudger<'a> {
    piece: &'a Piece,
    fences: &'a Fences,
    columns: Vec<i32>,
    /// The number of the last nudge that moved each focus, or looked at it.
    marks: Vec<usize>,
    nudge: usize,
    work_left: usize,
}

/// With `parts_families`, the lines of different families never run along each other, at some cost in width.
pub(super) fn columns(piece: &Piece, order: &[usize], parts_families: bool) -> Vec<i32> {
    let fences = Fences::new(piece, order, parts_families);
    let mut guess = vec![0.0; piece.len()];
    for _ in 0..RELAXATIONS {
        for &index in order.iter().chain(order.iter().rev()) {
            let means = [&piece.parents[index], &piece.children[index]]
                .into_iter()
                .filter(|others| !others.is_empty());
            let (sum, count) = means.fold((guess[index] / 4.0, 0.25), |(sum, count), others| {
                (
                    sum + others.iter().map(|&other| guess[other]).sum::<f64>() / others.len() as f64,
                    count + 1.0,
                )
            });
            guess[index] = sum / count;
        }
        guess = fences.kept(&guess);
    }
    let mut columns: Vec<i32> = guess.into_iter().map(|x| x.round() as i32).collect();
    for &index in &fences.left_to_right {
        columns[index] = fences.sides[0][index]
            .iter()
            .map(|&(left, gap)| columns[left] + gap)
            .fold(columns[index], i32::max);
    }
    let marks = vec![0; piece.len()];
    let work_left =
        WORK * LARGEST_WITH_FULL_WORK / piece.size_of_tree.max(LARGEST_WITH_FULL_WORK) * piece.len();
    Nudger { piece, fences: &fences, columns, marks, nudge: 0, work_left }.settled(order)
}

impl Fences {
    fn new(piece: &Piece, order: &[usize], parts_families: bool) -> Self {
        let mut rows = BTreeMap::<i32, Vec<usize>>::new();
        for &index in order {
            (piece.top(index)..=piece.rows[index]).for_each(|row| rows.entry(row).or_default().push(index));
        }
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &index)| places[index] = place);
        let mut rules = BTreeSet::new();
        for (&row, members) in &rows {
            for &[left, right] in members.array_windows() {
                let focuses = [left, right].into_iter().filter(|&index| piece.rows[index] == row).count();
                rules.insert((left, right, [1, (piece.spacing + 1) / 2, piece.spacing][focuses]));
            }
            // The lines that leave this row, from left to right.
            let lines = members.iter().filter(|_| parts_families).flat_map(|&index| {
                let mut ends =
                    if piece.rows[index] == row { piece.children[index].clone() } else { vec![index] };
                ends.sort_by_key(|&end| places[end]);
                ends.into_iter().map(move |end| (index, end))
            });
            for &[(from, to), (next_from, next_to)] in lines.collect::<Vec<_>>().array_windows() {
                if from != next_from && places[to] < places[next_to] {
                    rules.extend([(to, next_from, 1), (from, next_to, 1)]);
                }
            }
        }
        Self::without_loops(order, &places, rules)
    }

    /// Only a rule that runs against the order can close a loop, and it gives way.
    fn without_loops(order: &[usize], places: &[usize], rules: BTreeSet<(usize, usize, i32)>) -> Self {
        let (mut rights, mut waits) = (vec![Vec::new(); order.len()], vec![0; order.len()]);
        for (left, right, gap) in rules {
            rights[left].push((right, gap));
            waits[right] += 1;
        }
        let mut left: BTreeSet<usize> = (0..order.len()).collect();
        let mut ready: BTreeSet<usize> = (0..order.len()).filter(|&place| waits[order[place]] == 0).collect();
        let mut fences =
            Self { sides: [0, 1].map(|_| vec![Vec::new(); order.len()]), left_to_right: Vec::new() };
        while let Some(place) = ready.pop_first().or(left.first().copied()) {
            let index = order[place];
            left.remove(&place);
            fences.left_to_right.push(index);
            for &(right, gap) in rights[index].iter().filter(|&&(right, _)| left.contains(&places[right])) {
                fences.sides[0][right].push((index, gap));
                fences.sides[1][index].push((right, gap));
                waits[right] -= 1;
                ready.extend((waits[right] == 0).then_some(places[right]));
            }
        }
        fences
    }

    /// Midway between pushing all to the right and all to the left.
    fn kept(&self, wanted: &[f64]) -> Vec<f64> {
        let (mut high, mut low) = (wanted.to_vec(), wanted.to_vec());
        for (&first, &last) in self.left_to_right.iter().zip(self.left_to_right.iter().rev()) {
            high[first] = self.sides[0][first]
                .iter()
                .map(|&(left, gap)| high[left] + f64::from(gap))
                .fold(high[first], f64::max);
            low[last] = self.sides[1][last]
                .iter()
                .map(|&(right, gap)| low[right] - f64::from(gap))
                .fold(low[last], f64::min);
        }
        high.into_iter().zip(low).map(|(high, low)| (high + low) / 2.0).collect()
    }
}

impl Nudger<'_> {
    fn settled(mut self, order: &[usize]) -> Vec<i32> {
        let (piece, (_, families)) = (self.piece, self.piece.families(order));
        let mut downwards = order.to_vec();
        downwards.sort_by_key(|&index| piece.rows[index]);
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            for &index in &downwards {
                let heir = |&own: &usize| {
                    piece.children[own].first().copied().filter(|&child| self.is_chained(child))
                };
                let forebear = |&own: &usize| self.is_chained(own).then(|| piece.parents[own][0]);
                let mut family = vec![index];
                for next in 0.. {
                    let Some(&member) = family.get(next) else { break };
                    family.extend(&families[member]);
                }
                let mut groups = vec![
                    family,
                    std::iter::successors(Some(index), heir).collect(),
                    std::iter::successors(Some(index), forebear).collect(),
                    vec![index],
                ];
                groups.dedup();
                for (group, side) in groups.iter().flat_map(|group| [(group, 0), (group, 1)]) {
                    while self.try_nudge(group, side) {
                        has_moved = true;
                    }
                }
                if self.work_left == 0 {
                    return self.columns;
                }
            }
        }
        self.columns
    }

    /// It is the only child of its only parent.
    fn is_chained(&self, index: usize) -> bool {
        matches!(self.piece.parents[index][..], [parent] if self.piece.children[parent].len() == 1)
    }

    fn try_nudge(&mut self, group: &[usize], side: usize) -> bool {
        let (piece, step) = (self.piece, [-1, 1][side]);
        self.nudge += 1;
        let mut members = Vec::new();
        let mut include = |index: usize, members: &mut Vec<usize>| {
            members.extend(
                (std::mem::replace(&mut self.marks[index], self.nudge) != self.nudge).then_some(index),
            );
        };
        group.iter().for_each(|&index| include(index, &mut members));
        for next in 0.. {
            let Some(&index) = members.get(next) else { break };
            let x = self.columns[index];
            let touching = self.fences.sides[side][index]
                .iter()
                .filter(|&&(other, gap)| (self.columns[other] - x).abs() <= gap);
            touching.for_each(|&(other, _)| include(other, &mut members));
            // What is pushed stays straight.
            let linked = piece.parents[index]
                .iter()
                .filter(|&&parent| piece.parents[index].len() == 1 && piece.children[parent].len() == 1);
            let heirs = piece.children[index]
                .iter()
                .filter(|&&child| piece.children[index].len() == 1 && piece.parents[child].len() == 1);
            let straight =
                linked.chain(heirs).filter(|&&other| next >= group.len() && self.columns[other] == x);
            straight.for_each(|&other| include(other, &mut members));
        }
        let moved = members.len();
        for next in 0..moved {
            let index = members[next];
            [&piece.parents, &piece.children, &piece.rivals]
                .into_iter()
                .flat_map(|all| &all[index])
                .for_each(|&other| include(other, &mut members));
        }
        self.work_left = self.work_left.saturating_sub(members.len());
        let strain = |nudger: &Self| members.iter().map(|&index| nudger.strain(index)).sum::<i64>();
        let before = strain(self);
        members[..moved].iter().for_each(|&index| self.columns[index] += step);
        let is_better = self.work_left > 0 && strain(self) < before;
        members[..moved].iter().filter(|_| !is_better).for_each(|&index| self.columns[index] -= step);
        is_better
    }

    fn strain(&self, index: usize) -> i64 {
        let (piece, x) = (self.piece, self.columns[index]);
        let distance = |other: &usize| i64::from((self.columns[*other] - x).abs());
        let weight = if self.is_chained(index) { 40 } else { 8 };
        let links = piece.parents[index].iter().map(distance).map(|length| weight * length + length * length);
        let off_centre =
            [&piece.parents[index], &piece.children[index]].into_iter().filter(|others| others.len() > 1);
        let off_centre =
            off_centre.filter_map(|others| range(others.iter().map(|&other| self.columns[other])));
        let rivals = piece.rivals[index].iter().map(distance);
        links
            .chain(off_centre.map(|[low, high]| 12 * i64::from((2 * x - low - high).abs())))
            .chain(rivals.map(|length| 6 * length))
            .sum()
    }
}
