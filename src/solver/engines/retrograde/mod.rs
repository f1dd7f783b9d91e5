//! Retrograde analysis, for games that can loop.
//!
//! A move on a board that cannot loop is never undone, and neither is finishing a board. So the table
//! is filled for one combination of the first kind and one number of open boards at a time. Within
//! that, results spread backwards from the exits, and what they never reach is endless play.

mod axis;
mod finite;
mod product;
mod score;

use std::sync::Arc;

use rayon::prelude::*;

use super::listed_boards::ListedBoards;
use crate::combined::{CombinedRules, Game, PositionKey};
use crate::game::Player;
use crate::game::arena::StateId;
use crate::solver::Value;
use crate::support::budget::Budget;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::text;
use axis::Axis;
use finite::Combinations;
use product::{Product, Scratch};
use score::{NO_MOVE, Scale};

/// Less work than this is not worth sharing among threads.
const NODES_FOR_A_THREAD: usize = 4096;

/// The value of every position of a game.
pub(crate) struct Retrograde {
    compiled: ListedBoards,
    combinations: Combinations,
    /// Which boards can loop.
    can_loop: Vec<bool>,
    product: Product,
    /// For each combination, the product's nodes.
    scores: Vec<i32>,
    bytes: usize,
}

impl Retrograde {
    /// For some starts of one game.
    pub(super) fn new(starts: &[&Game], budget: &Budget) -> Result<Self> {
        let mut table = Self::listed(starts, budget).map_err(|error| match error.kind() {
            ErrorKind::Limit if starts[0].can_loop() && !budget.is_over() => error.with_help(
                "a game that can loop is solved whole: try an ending with few pieces, or let the command `train` learn this one",
            ),
            _ => error,
        })?;
        table.fill(budget).map(|()| table)
    }

    fn listed(starts: &[&Game], budget: &Budget) -> Result<Self> {
        let game = starts[0];
        let (rules, boards) = (CombinedRules::new(game)?, game.boards());
        let can_loop = Vec::from_iter(boards.iter().map(|board| board.can_loop()));
        let mut axes = Vec::<(usize, Arc<Axis>)>::new();
        for kind in (0..boards.len()).filter(|&at| can_loop[at]).map(|at| rules.kind_of(at)) {
            // Under symmetry, boards of one kind change places, so they need the same states.
            let axis = match axes.iter().find(|known| known.0 == kind) {
                Some((_, axis)) => Arc::clone(axis),
                None => {
                    let alike = (0..boards.len()).filter(|&at| rules.kind_of(at) == kind);
                    let alike = Vec::from_iter(
                        alike.flat_map(|at| starts.iter().map(move |it| &it.boards()[at])),
                    );
                    Arc::new(Axis::list(&alike, game.ending_in_play(), budget)?)
                }
            };
            axes.push((kind, axis));
        }
        let compiled = ListedBoards::required(starts, |board| !can_loop[board], budget)?;

        let cells: f64 = axes.iter().map(|(_, axis)| axis.len() as f64).product();
        let what =
            || format!("a table of {} or more positions of {game}", text::count(2.0 * cells));
        let held = axes.iter().map(|(_, axis)| axis.bytes()).sum::<usize>() + compiled.bytes();
        let held = held as f64 + cells * Product::BYTES_A_CELL;
        budget.fit(held + 8.0 * cells, what)?;
        if 2.0 * cells >= f64::from(u32::MAX) {
            return Err(Error::limit(format!("{} is more than this engine can index", what())));
        }
        let nodes_of = |start| compiled.starts.iter().flatten().map(|it| it[start]).collect();
        let combinations = Combinations::list(
            &compiled.dag,
            (0..starts.len()).map(nodes_of),
            8.0 * cells,
            &budget.with_memory(budget.memory() - held as u64),
        )?;
        let axes = axes.into_iter().map(|(_, axis)| axis).collect();
        let product = Product::new(axes, Scale::for_boards(boards.len()), budget)?;
        let scores = vec![0; 2 * product.cells * combinations.len()];
        let bytes = held as usize + size_of_val(&scores[..]);
        Ok(Self { compiled, combinations, can_loop, product, scores, bytes })
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    fn fill(&mut self, budget: &Budget) -> Result<()> {
        let Self { compiled, combinations, product, scores, .. } = self;
        let (cells, nodes, scale) = (product.cells, 2 * product.cells, product.scale);
        let (task, mut first) = (budget.task("positions", Some(scores.len() as u64)), 0);
        for &layer in &combinations.layers {
            let (done, rest) = scores.split_at_mut(first * nodes);
            let each = rest[..layer * nodes].par_chunks_mut(nodes).enumerate();
            let each = each.with_min_len(NODES_FOR_A_THREAD.div_ceil(nodes));
            each.try_for_each_init(Scratch::default, |scratch, (index, scores)| {
                scores.fill(NO_MOVE);
                for (player, own) in Player::BOTH.into_iter().zip(scores.chunks_mut(cells)) {
                    for (next, gain) in combinations.exits(&compiled.dag, first + index, player) {
                        budget.check()?;
                        let theirs = &done[next * nodes + player.opponent().index() * cells..];
                        for (own, &theirs) in own.iter_mut().zip(theirs) {
                            *own = scale.of_move(gain, theirs).max(*own);
                        }
                    }
                }
                product.solve(scores, scratch, budget).inspect(|()| task.add(nodes as u64))
            })?;
            first += layer;
        }
        Ok(())
    }

    /// `None` for a position that play cannot reach, even with the players moving in any order.
    pub(crate) fn find(&self, rules: &CombinedRules, position: &PositionKey) -> Option<Value> {
        let Some(player) = position.player else { return Some(Value::timeless(position.lead)) };
        let boards = |loops| {
            position.boards.iter().enumerate().filter(move |&(at, _)| self.can_loop[at] == loops)
        };
        let nodes = boards(false).map(|(board, &id)| self.compiled.node(rules, board, id));
        let combination = self.combinations.number(nodes.collect::<Option<_>>()?)?;
        let mut node = (2 * combination + player.index()) * self.product.cells;
        for ((board, &id), (axis, stride)) in boards(true).zip(&self.product.axes) {
            let fingerprint = (id != StateId::FINISHED).then(|| rules.arena(board).fingerprint(id));
            node += axis.number(fingerprint)? * stride;
        }
        let (points, distance) = self.product.scale.split(self.scores[node]);
        Some(Value { margin: position.lead + player.sign() * points, distance })
    }
}
