//! Retrograde analysis, for games that can loop.
//!
//! Some moves are never undone: one on a board that cannot loop, one that finishes a board, and one that
//! changes its material. So the table is filled in stages, each after those that it leads to. Within a
//! stage, results spread backwards from the exits, and what they never reach is endless play.

mod axis;
mod materials;
mod product;
mod score;
mod stage;

use rayon::prelude::*;

use super::combinations::Combinations;
use super::listed_boards::ListedBoards;
use crate::combined::{CombinedRules, Game, PositionKey};
use crate::game::Player;
use crate::solver::Value;
use crate::support::budget::Budget;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::pages::{self, Pages};
use crate::support::text;
use axis::Axis;
use product::Product;
use score::{NO_MOVE, Scale};
use stage::{NODES_AT_A_TIME, Stage};

/// For the nodes that wait their turn, about this share of one combination's scores.
const QUEUES: f64 = 0.5;
/// Moves backwards are listed if each state is in so many positions, at about so many bytes each.
const FEWEST_USES_FOR_LISTS: f64 = 8.0;
const BYTES_FOR_LISTS: f64 = 250.0;

/// The value of every position of a game.
pub(crate) struct Retrograde {
    compiled: ListedBoards,
    combinations: Combinations,
    /// The boards that cannot loop, and the board at each of the product's places.
    finite: Vec<usize>,
    looping: Vec<usize>,
    product: Product,
    scale: Scale,
    /// For each combination, the product's nodes.
    scores: Pages<i32>,
    bytes: usize,
}

/// Refuses so many cells that their nodes cannot be numbered.
fn check_index(cells: f64, what: impl FnOnce() -> String) -> Result<()> {
    if 2.0 * cells < f64::from(u32::MAX) {
        return Ok(());
    }
    Err(Error::limit(format!("{} is more than this engine can index", what())))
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
        let (mut looping, finite): (Vec<_>, Vec<_>) =
            (0..boards.len()).partition(|&at| boards[at].can_loop());
        looping.sort_by_key(|&at| rules.kind_of(at));
        let (mut axes, mut held) = (Vec::new(), 0);
        for alike in looping.chunk_by(|&one, &other| rules.kind_of(one) == rules.kind_of(other)) {
            let all = alike.iter().flat_map(|&at| starts.iter().map(move |it| &it.boards()[at]));
            let left = &budget.with_memory(budget.memory().saturating_sub(held as u64));
            let axis = Axis::new(&Vec::from_iter(all), game.ending_in_play(), left)?;
            held += axis.bytes();
            axes.push((axis, alike.len()));
        }
        let compiled = ListedBoards::required(starts, |at| !boards[at].can_loop(), budget)?;

        let cells = Product::count_cells(&axes);
        let what =
            || format!("a table of {} or more positions of {game}", text::count(2.0 * cells));
        let mut held = (held + compiled.bytes()) as f64 + QUEUES * 8.0 * cells;
        budget.fit(held + 8.0 * cells, what)?;
        check_index(cells, what)?;
        let nodes_of = |start| compiled.starts.iter().flatten().map(|it| it[start]).collect();
        let combinations = Combinations::list(
            &compiled.dag,
            (0..starts.len()).map(nodes_of),
            8.0 * cells,
            &budget.with_memory(budget.memory() - held as u64),
        )?;
        let spare = budget.memory() as f64 - held - 8.0 * cells * combinations.len() as f64;
        let states = axes.iter().map(|(axis, _)| axis.len() as f64).sum::<f64>();
        if cells * combinations.len() as f64 >= FEWEST_USES_FOR_LISTS * states
            && states * BYTES_FOR_LISTS <= spare / 2.0
        {
            axes.iter_mut().for_each(|(axis, _)| axis.list_sources());
            held += states * BYTES_FOR_LISTS;
        }
        let (product, scale) = (Product::new(axes, budget)?, Scale::for_boards(boards.len()));
        let scores = Pages::zeroed(2 * product.cells * combinations.len())?;
        let bytes = held as usize + size_of_val(&scores[..]);
        Ok(Self { compiled, combinations, finite, looping, product, scale, scores, bytes })
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    fn fill(&mut self, budget: &Budget) -> Result<()> {
        let Self { compiled, combinations, product, scale, scores, .. } = self;
        let (cells, nodes, scale) = (product.cells, 2 * product.cells, *scale);
        let (task, mut first) = (budget.task("positions", Some(scores.len() as u64)), 0);
        for &layer in &combinations.layers {
            let (done, rest) = scores.split_at_mut(first * nodes);
            let each = rest[..layer * nodes].par_chunks_mut(nodes).enumerate();
            each.with_min_len(NODES_AT_A_TIME.div_ceil(nodes)).try_for_each(
                |(index, scores)| {
                    scores.fill(NO_MOVE);
                    for (player, own) in Player::BOTH.into_iter().zip(scores.chunks_mut(cells)) {
                        for (next, gain) in combinations.exits(&compiled.dag, first + index, player)
                        {
                            budget.check()?;
                            let theirs = &done[next * nodes + player.opponent().index() * cells..];
                            for (own, &theirs) in own.iter_mut().zip(theirs) {
                                *own = scale.of_move(gain, theirs).max(*own);
                            }
                        }
                    }
                    let scores = pages::atomic(scores);
                    for slices in product.stages() {
                        Stage { product, slices: &slices, scores, scale, budget }.solve()?;
                    }
                    task.add(nodes as u64);
                    Ok::<_, Error>(())
                },
            )?;
            first += layer;
        }
        Ok(())
    }

    /// `None` for a position that is not in the table.
    pub(crate) fn find(&self, rules: &CombinedRules, position: &PositionKey) -> Option<Value> {
        let Some(player) = position.player else { return Some(Value::timeless(position.lead)) };
        let nodes =
            self.finite.iter().map(|&at| self.compiled.node(rules, at, position.boards[at]));
        let combination = self.combinations.number(nodes.collect::<Option<_>>()?)?;
        let cell = self.product.cell(|place, axis| {
            axis.number(rules.arena(self.looping[place]), position.boards[self.looping[place]])
        })?;
        let node = (2 * combination + player.index()) * self.product.cells + cell;
        let (points, distance) = self.scale.split(self.scores[node]);
        Some(Value { margin: position.lead + player.sign() * points, distance })
    }
}
