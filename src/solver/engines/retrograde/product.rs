//! The boards that can loop, side by side, and their values beside one combination of the others.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::axis::Axis;
use super::score::{NO_MOVE, Scale};
use crate::support::budget::Budget;
use crate::support::error::Result;

/// In place of a count of moves: the node's score is final.
const SETTLED: u32 = u32::MAX;
const NODES_BETWEEN_CHECKS: usize = 4096;

/// A *cell* has a state for each board, and a *node* is a cell with the player whose turn it is:
/// Player 1's come first, and then Player 2's.
pub(super) struct Product {
    /// By board, each with the distance between the cells of two neighbouring states.
    pub(super) axes: Vec<(Arc<Axis>, usize)>,
    pub(super) cells: usize,
    /// The cells by their number of open boards, the fewest first.
    stages: Vec<Vec<u32>>,
    /// By node: its moves that finish no board.
    counts: Vec<u32>,
    pub(super) scale: Scale,
}

/// What one thread needs.
#[derive(Default)]
pub(super) struct Scratch {
    /// By node: its moves that are not yet known to lose.
    hopes: Vec<u32>,
    /// Nodes, by the size of their score.
    queue: BTreeMap<i32, Vec<u32>>,
}

impl Product {
    /// Memory for each cell, beside its scores: its own, and that of several threads.
    pub(super) const BYTES_A_CELL: f64 = 64.0;

    pub(super) fn new(boards: Vec<Arc<Axis>>, scale: Scale, budget: &Budget) -> Result<Self> {
        let (mut cells, stages) = (1, vec![Vec::new(); boards.len() + 1]);
        let with_stride = |axis: Arc<Axis>| {
            let stride = cells;
            cells *= axis.len();
            (axis, stride)
        };
        let axes = boards.into_iter().map(with_stride).collect();
        let mut product = Self { axes, cells, stages, counts: vec![0; 2 * cells], scale };
        for cell in 0..cells {
            budget.check()?;
            let open = product.open_boards(cell).count();
            product.stages[open].push(cell as u32);
            for player in 0..2 {
                let each = product
                    .open_boards(cell)
                    .map(|(axis, _, state)| axis.moves[player].counts[state]);
                product.counts[player * cells + cell] = each.sum();
            }
        }
        Ok(product)
    }

    /// The axis, the stride and the state of each open board.
    #[inline]
    fn open_boards(&self, cell: usize) -> impl Iterator<Item = (&Axis, usize, usize)> {
        let mut rest = cell;
        self.axes.iter().rev().filter_map(move |(axis, stride)| {
            // With one board nothing is divided.
            let state = if *stride == 1 { rest } else { rest / stride };
            rest -= state * stride;
            (state < axis.open).then_some((&**axis, *stride, state))
        })
    }

    /// The player of a node, and its cell.
    #[inline]
    fn parts(&self, node: usize) -> (usize, usize) {
        if node < self.cells { (0, node) } else { (1, node - self.cells) }
    }

    /// Turns each node's best score on the other boards, or [`NO_MOVE`], into its true score.
    pub(super) fn solve(
        &self,
        scores: &mut [i32],
        scratch: &mut Scratch,
        budget: &Budget,
    ) -> Result<()> {
        scratch.hopes.clone_from(&self.counts);
        for stage in &self.stages {
            let nodes = || {
                (0..2).flat_map(|player| {
                    stage.iter().map(move |&cell| player * self.cells + cell as usize)
                })
            };
            for (done, node) in nodes().enumerate() {
                if done % NODES_BETWEEN_CHECKS == 0 {
                    budget.check()?;
                }
                let score = self.best_exit(scores, node);
                scores[node] = score;
                if score > 0 || score < 0 && score != NO_MOVE && self.counts[node] == 0 {
                    scratch.queue.entry(score.abs()).or_default().push(node as u32);
                }
            }
            self.spread(scores, scratch, budget)?;
            // From these nobody can be made to do better or worse than play for ever.
            nodes()
                .filter(|&node| scratch.hopes[node] != SETTLED)
                .for_each(|node| scores[node] = 0);
        }
        Ok(())
    }

    /// The best score among the moves that cannot be undone.
    #[inline]
    fn best_exit(&self, scores: &[i32], node: usize) -> i32 {
        let (player, cell) = self.parts(node);
        let theirs = &scores[(1 - player) * self.cells..];
        let finishing = self.open_boards(cell).filter_map(|(axis, stride, state)| {
            let gain = axis.moves[player].finishing[state]?;
            Some(self.scale.of_move(gain, theirs[cell + (axis.open - state) * stride]))
        });
        finishing.fold(scores[node], i32::max)
    }

    /// Settles nodes from the greatest score down to the least, won and lost alike. One move to a lost
    /// node wins, and a node is lost once all of its moves lead to won ones.
    fn spread(
        &self,
        scores: &mut [i32],
        Scratch { hopes, queue }: &mut Scratch,
        budget: &Budget,
    ) -> Result<()> {
        while let Some((size, mut nodes)) = queue.pop_last() {
            self.scale.check(size)?;
            let (mut earlier, mut done) = (queue.remove(&(size - 1)).unwrap_or_default(), 0);
            while let Some(node) = nodes.pop().map(|node| node as usize) {
                done += 1;
                if done % NODES_BETWEEN_CHECKS == 1 {
                    budget.check()?;
                }
                if std::mem::replace(&mut hopes[node], SETTLED) == SETTLED {
                    continue;
                }
                let ((player, cell), is_lost) = (self.parts(node), scores[node] < 0);
                let other = (1 - player) * self.cells + cell;
                if self.counts[other] == 0 && scores[other] == NO_MOVE {
                    // A skip is no move.
                    scores[other] = -scores[node];
                    nodes.push(other as u32);
                }
                for (axis, stride, state) in self.open_boards(cell) {
                    let first = other - state * stride;
                    for &source in axis.moves[1 - player].sources(state) {
                        let from = first + source as usize * stride;
                        if is_lost {
                            // A settled node with such a move has this score already, or a greater.
                            if scores[from] < size - 1 {
                                scores[from] = size - 1;
                                earlier.push(from as u32);
                            }
                        } else if hopes[from] != SETTLED {
                            hopes[from] -= 1;
                            if hopes[from] == 0 && scores[from] < 0 {
                                scores[from] = scores[from].max(1 - size);
                                match -scores[from] {
                                    own if own == size - 1 => earlier.push(from as u32),
                                    own => queue.entry(own).or_default().push(from as u32),
                                }
                            }
                        }
                    }
                }
            }
            queue.extend((!earlier.is_empty()).then_some((size - 1, earlier)));
        }
        Ok(())
    }
}
