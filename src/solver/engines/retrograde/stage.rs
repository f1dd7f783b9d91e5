//! Retrograde analysis of one stage, on all threads.
//!
//! Scores are settled from the greatest size down to the least, won and lost alike. One move to a lost node
//! wins, and a node is lost once all of its moves are known to lose. The best move that leaves the stage
//! counts as one of them, and becomes known when the sizes have come down to its score.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::axis::{FINISHED, Slice};
use super::product::{Product, States};
use super::score::{NO_MOVE, Scale};
use crate::support::budget::Budget;
use crate::support::error::Result;

/// Fewer are not worth sharing among threads.
pub(super) const NODES_AT_A_TIME: usize = 2048;

/// Nodes, by the score of their best exit.
type Exits = FxHashMap<i32, Vec<u32>>;

/// A *node* is a cell with the player whose turn it is: Player 1's come first, and then Player 2's.
pub(super) struct Stage<'a> {
    pub(super) product: &'a Product,
    pub(super) slices: &'a [&'a Slice],
    /// By node. One that is not settled holds [`NO_MOVE`] plus its moves that are not known to lose.
    pub(super) scores: &'a [AtomicI32],
    pub(super) scale: Scale,
    pub(super) budget: &'a Budget,
}

impl Stage<'_> {
    /// Turns each node's best score on the boards that cannot loop, or [`NO_MOVE`], into its true score.
    pub(super) fn solve(&self) -> Result<()> {
        // By size: those that lose, and those that win.
        let mut exits = BTreeMap::<i32, [Vec<Vec<u32>>; 2]>::new();
        let shares = self.each_cell(|exits, cell, states| self.begin(cell, states, exits))?;
        for (score, nodes) in shares.into_iter().flatten() {
            exits.entry(score.abs()).or_default()[usize::from(score > 0)].push(nodes);
        }
        let (mut size, mut settled) = (0, Vec::new());
        loop {
            size = match exits.last_key_value() {
                _ if !settled.is_empty() => size - 1,
                Some((&size, _)) => size,
                None => break,
            };
            self.scale.check(size)?;
            for (nodes, score) in exits.remove(&size).unwrap_or_default().iter().zip([-size, size])
            {
                settled.extend(
                    nodes.iter().flatten().filter(|&&node| self.learn(node as usize, score)),
                );
            }
            let earlier = settled.par_chunks(NODES_AT_A_TIME).map(|nodes| self.spread(nodes));
            settled = earlier.collect::<Result<Vec<_>>>()?.concat();
        }
        // From the rest nobody can be made to do better or worse than play for ever.
        let draw = |(): &mut (), cell: usize, _: &[u32]| {
            for score in [cell, self.product.cells + cell].map(|node| &self.scores[node]) {
                if !self.scale.is_score(score.load(Relaxed)) {
                    score.store(0, Relaxed);
                }
            }
        };
        self.each_cell(draw).map(drop)
    }

    /// Gives what `visit` has gathered on each share of the cells.
    fn each_cell<T: Default + Send>(
        &self,
        visit: impl Fn(&mut T, usize, &[u32]) + Sync,
    ) -> Result<Vec<T>> {
        let Some((last, others)) = self.slices.split_last() else {
            let mut gathered = T::default();
            visit(&mut gathered, 0, &[]);
            return Ok(vec![gathered]);
        };
        let inner: f64 = others.iter().map(|slice| slice.len() as f64).product();
        let step = (8.0 * NODES_AT_A_TIME as f64 / inner).ceil().max(1.0) as usize;
        let shares = (0..last.len()).into_par_iter().step_by(step).map(|start| {
            self.budget.check()?;
            let (mut gathered, mut states) =
                (T::default(), States::from_elem(0, self.slices.len()));
            for state in (start..last.len().min(start + step)).map(|it| last.first + it as u32) {
                states[others.len()] = state;
                let from = (others.len(), self.product.last_weight(state));
                self.product.each_cell(self.slices, from, &mut states, &mut |cell, states| {
                    visit(&mut gathered, cell, states);
                });
            }
            Ok(gathered)
        });
        shares.collect()
    }

    /// Counts the moves of a cell's two nodes, and finds their best exits.
    #[inline(always)]
    fn begin(&self, cell: usize, states: &[u32], exits: &mut Exits) {
        let Self { product, scores, scale, .. } = *self;
        for player in 0..2 {
            let node = player * product.cells + cell;
            let (mut best, mut count) = (scores[node].load(Relaxed), 0);
            for at in product.open_places(states) {
                let (moves, state) =
                    (&self.slices[at].moves[player], (states[at] - self.slices[at].first) as usize);
                let ((staying, finishing), changed) =
                    (moves.summaries[state].read(), product.changing(cell, states, at));
                let score = |gain, to| {
                    scale.of_move(
                        gain,
                        scores[(1 - player) * product.cells + changed(to)].load(Relaxed),
                    )
                };
                best = finishing.map_or(best, |gain| best.max(score(gain, FINISHED)));
                best = moves.exits(state).iter().fold(best, |best, &to| best.max(score(0, to)));
                count += staying as i32;
            }
            scores[node].store(NO_MOVE + count + i32::from(best != NO_MOVE), Relaxed);
            if best != NO_MOVE && best != 0 {
                exits.entry(best).or_default().push(node as u32);
            }
        }
    }

    /// Takes in that one of a node's moves has this score. Gives whether that settles it.
    #[inline(always)]
    fn learn(&self, node: usize, score: i32) -> bool {
        let settles = |held| score > 0 || held == NO_MOVE + 1;
        let update = |held| {
            (!self.scale.is_score(held)).then(|| if settles(held) { score } else { held - 1 })
        };
        self.scores[node].fetch_update(Relaxed, Relaxed, update).is_ok_and(settles)
    }

    /// Takes back the moves to some nodes that have just been settled. Gives those that this settles.
    fn spread(&self, nodes: &[u32]) -> Result<Vec<u32>> {
        self.budget.check()?;
        let (product, scores, mut sources) = (self.product, self.scores, Vec::new());
        let (mut settled, mut states) = (Vec::new(), States::from_elem(0, self.slices.len()));
        let states = &mut states[..];
        for &node in nodes {
            let player = usize::from(node as usize >= product.cells);
            let (cell, score) =
                (node as usize - player * product.cells, scores[node as usize].load(Relaxed));
            product.states(cell, states);
            let mut take_back = |mover: usize, score: i32| {
                for at in product.open_places(states) {
                    let (slice, changed) = (self.slices[at], product.changing(cell, states, at));
                    slice.sources((states[at] - slice.first) as usize, mover, &mut sources);
                    for source in sources.drain(..) {
                        let from = mover * product.cells + changed(slice.first + source);
                        if self.learn(from, score.signum() - score) {
                            settled.push(from as u32);
                        }
                    }
                }
            };
            take_back(1 - player, score);
            // A skip is no move.
            let other = &scores[(1 - player) * product.cells + cell];
            if other.load(Relaxed) == NO_MOVE {
                other.store(-score, Relaxed);
                take_back(player, -score);
            }
        }
        Ok(settled)
    }
}
