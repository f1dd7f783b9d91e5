//! How to lay a table out: which boards are interchangeable, and which run along a row.

use std::sync::Arc;

use super::axis::{Product, Shape};
use super::cell::Width;
use super::kernel::LANES;
use crate::theory::dag::{GameDag, GameNode};
use crate::theory::multisets::multisets;

/// Costs in nanoseconds, roughly, from the kernel benchmark: of listing one move of a row or
/// a column, and of making it on one vector of cells or on one cell alone.
const LISTING_COST: f64 = 12.0;
const MOVE_COST: f64 = 1.2;
/// Transposing a vector there and back, and storing it.
const VECTOR_COST: f64 = 25.0;
/// A tile of longer rows falls out of the cache.
const LONGEST_CACHED_ROW: f64 = 8192.0;

struct Group {
    shape: Arc<Shape>,
    depth: usize,
    boards: Vec<usize>,
    /// How many of the boards run along a row; the others pick the row.
    inner: usize,
}

pub(crate) struct Plan {
    groups: Vec<Group>,
    pub(super) width: Width,
    pub(super) impartial: bool,
}

impl Plan {
    /// The quickest layout within `memory` bytes, or else the smallest.
    pub(crate) fn new(dag: &GameDag, roots: &[Vec<GameNode>], memory: u64) -> Self {
        let mut members: Vec<(usize, Arc<[GameNode]>)> = Vec::new();
        for (board, own) in roots.iter().enumerate() {
            let twin = roots[..board].iter().position(|other| other == own);
            members.push((
                board,
                twin.map_or_else(|| dag.reachable(own).into(), |twin| members[twin].1.clone()),
            ));
        }
        members.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
        let (mut groups, mut impartial) = (Vec::<Group>::new(), true);
        for (board, members) in members {
            // A smaller heap joins a larger one's multiset when that adds less than its own axis.
            let host = groups.iter_mut().rev().find(|group| {
                group.shape.len() + group.boards.len() < members.len() * (group.boards.len() + 1)
                    && members.iter().all(|&node| group.shape.number(node).is_some())
            });
            match host {
                Some(group) => group.boards.push(board),
                None => {
                    impartial &= members.iter().all(|&node| dag.has_same_options(node));
                    let shape = Arc::new(Shape::new(dag, &members));
                    groups.push(Group {
                        depth: shape.depth(),
                        shape,
                        boards: vec![board],
                        inner: 0,
                    });
                }
            }
        }
        let mut plan = Self { groups, width: Width::holding(roots.len(), impartial), impartial };
        plan.improve(Self::cost);
        if plan.bytes() > memory as f64 {
            plan.improve(Self::bytes);
        }
        plan
    }

    /// Moves boards into or out of the rows, a group at a time, while that lowers `measure`.
    fn improve(&mut self, measure: fn(&Self) -> f64) {
        // Beyond this no layout fits, and the search for one is itself slow.
        while self.cells() < 1e15 {
            let mut best = (measure(self), None);
            for index in 0..self.groups.len() {
                let before = self.groups[index].inner;
                for inner in 0..=self.groups[index].boards.len() {
                    self.groups[index].inner = inner;
                    let measured = measure(self);
                    if measured < best.0 {
                        best = (measured, Some((index, inner)));
                    }
                }
                self.groups[index].inner = before;
            }
            let Some((index, inner)) = best.1 else { return };
            self.groups[index].inner = inner;
        }
    }

    /// Lays out the rows by hand, to test layouts that only large games would get.
    #[cfg(test)]
    pub(super) fn scramble(&mut self, random: &mut crate::Random) {
        self.groups.iter_mut().for_each(|group| group.inner = random.below(group.boards.len() + 1));
    }

    fn row_length(&self) -> f64 {
        self.groups.iter().map(|group| multisets(group.shape.len(), group.inner)).product()
    }

    pub(super) fn rows(&self) -> f64 {
        self.groups
            .iter()
            .map(|group| multisets(group.shape.len(), group.boards.len() - group.inner))
            .product()
    }

    fn layers(&self) -> f64 {
        1.0 + self
            .groups
            .iter()
            .map(|group| (group.depth * (group.boards.len() - group.inner)) as f64)
            .sum::<f64>()
    }

    pub(crate) fn cells(&self) -> f64 {
        self.rows() * self.row_length()
    }

    /// The moves from a cell on the inner boards, or on the outer ones.
    fn moves(&self, inner: bool) -> f64 {
        let boards =
            |group: &Group| if inner { group.inner } else { group.boards.len() - group.inner };
        let is_alone = self.groups.iter().map(boards).sum::<usize>() == 1;
        let moves = self.groups.iter().map(|group| {
            group.shape.moves_per_state(is_alone) * boards(group).min(group.shape.len()) as f64
        });
        moves.sum::<f64>() / if self.impartial { 2.0 } else { 1.0 }
    }

    /// The time to fill the table, in nanoseconds, roughly.
    pub(crate) fn cost(&self) -> f64 {
        let (rows, length, lanes) = (self.rows(), self.row_length(), LANES as f64);
        let across = rows * (length / lanes).ceil() * (self.moves(false) + 2.0) * MOVE_COST;
        let column = (self.moves(true) + 2.0) * MOVE_COST;
        let uncached = if length > LONGEST_CACHED_ROW { 2.0 } else { 1.0 };
        let tiled = (rows / lanes + self.layers()) * (column + VECTOR_COST) * uncached;
        let listed = rows * (self.moves(false) + 6.0) + length * (self.moves(true) + 6.0);
        listed * LISTING_COST + across + length * tiled.min(rows * column)
    }

    fn row_bytes(&self) -> f64 {
        self.row_length() * self.width.bytes() as f64
    }

    /// Everything but the cells: the index of rows, the moves along a row, and a tile for each thread.
    pub(super) fn overhead(&self) -> f64 {
        // The same on every machine, so that what fits does not depend on the number of threads.
        let tiles = self.rows().min(8.0 * LANES as f64) * self.row_bytes();
        self.rows() * 8.0
            + self.layers() * 32.0
            + self.row_length() * (16.0 + 16.0 * self.moves(true))
            + tiles
    }

    pub(crate) fn bytes(&self) -> f64 {
        let padding = self.layers() * (LANES * self.width.bytes()) as f64;
        self.rows() * self.row_bytes() + padding + self.overhead()
    }

    /// By board.
    pub(super) fn shapes(&self) -> Vec<Arc<Shape>> {
        let each = self
            .groups
            .iter()
            .flat_map(|group| group.boards.iter().map(|&board| (board, &group.shape)));
        let by_board: std::collections::BTreeMap<_, _> = each.collect();
        by_board.into_values().cloned().collect()
    }

    /// The boards along a row, and those that pick the row.
    pub(super) fn products(&self) -> [Product; 2] {
        [0, 1].map(|half| {
            Product::new(self.groups.iter().map(|group| {
                let halves: [&[usize]; 2] = group.boards.split_at(group.inner).into();
                (Arc::clone(&group.shape), halves[half].to_vec())
            }))
        })
    }
}
