//! One table for many games with the same number of boards, wherever that is cheaper than a table for each.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Table;
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::{GameDag, GameNode};

/// Setting up a table costs this many steps, and more for each move on each axis.
const SETTING_UP: f64 = 20_000.0;
const STEPS_TO_SET_UP_A_MOVE: f64 = 20.0;
/// A shared table may cost this many times as much as the games that wait for it, since more will come.
const MOST_OUTLAY: f64 = 4.0;
/// A game whose own table would be larger goes to the solver, which may know a shorter way.
const LARGEST_OWN_TABLE: f64 = 1e7;

/// A game, as the node of each board.
pub(crate) type BoardNodes = SmallVec<[GameNode; 4]>;

pub(crate) struct Cost {
    pub(crate) cells: f64,
    pub(crate) steps: f64,
}

impl Cost {
    /// Of a table for one game.
    pub(crate) fn of_game(dag: &GameDag, nodes: &[GameNode]) -> Self {
        Self::of_axes(dag, &Vec::from_iter(nodes.iter().map(|&node| dag.reachable(&[node]))))
    }

    pub(crate) fn suits_a_table(&self, budget: &Budget) -> bool {
        self.cells <= LARGEST_OWN_TABLE.min(budget.memory() as f64 / 8.0)
    }

    fn of_axes(dag: &GameDag, axes: &[Vec<GameNode>]) -> Self {
        let (mut cells, mut moves_a_cell, mut setting_up) = (1.0, 0.0, SETTING_UP);
        for (board, axis) in axes.iter().enumerate() {
            // Like boards are indexed as a multiset.
            let alike = axes[..board].iter().filter(|other| *other == axis).count() as f64;
            cells *= (axis.len() as f64 + alike) / (1.0 + alike);
            let moves = axis.iter().map(|&node| dag.options(node, Player::One).len());
            let moves = moves.sum::<usize>() as f64;
            moves_a_cell += moves / axis.len() as f64;
            setting_up += STEPS_TO_SET_UP_A_MOVE * (moves + axis.len() as f64);
        }
        Self { cells, steps: setting_up + cells * (1.0 + moves_a_cell / 4.0) }
    }
}

/// Games that it lacks wait, and it then grows once for them all.
#[derive(Default)]
pub(crate) struct SharedTable {
    table: Option<Table>,
    /// The nodes on each axis of the table.
    covered: Vec<FxHashSet<GameNode>>,
    /// Those that the waiting games need beside them.
    wanted: Vec<FxHashSet<GameNode>>,
    waiting: usize,
    last_waiting: BoardNodes,
}

impl SharedTable {
    /// With Player 1 to move.
    #[inline]
    pub(crate) fn margin(&self, nodes: &[GameNode]) -> Option<i32> {
        let table = self.table.as_ref()?;
        let covered = nodes.iter().zip(&self.covered).all(|(node, axis)| axis.contains(node));
        covered.then(|| table.margin(nodes, Player::One))
    }

    pub(crate) fn wait_for(&mut self, nodes: BoardNodes) {
        self.wanted.resize_with(nodes.len(), FxHashSet::default);
        self.wanted.iter_mut().zip(&nodes).for_each(|(axis, &node)| _ = axis.insert(node));
        self.waiting += 1;
        self.last_waiting = nodes;
    }

    pub(crate) fn is_awaited(&self) -> bool {
        self.waiting > 0
    }

    pub(crate) fn stop_waiting(&mut self) {
        self.waiting = 0;
        self.wanted.clear();
    }

    /// Ends the wait. Gives the axes of a table that has the waiting games too, and its cost in steps,
    /// unless they are better solved one by one.
    pub(crate) fn plan(
        &mut self,
        dag: &GameDag,
        budget: &Budget,
    ) -> Option<(Vec<Vec<GameNode>>, f64)> {
        let axis = |(board, wanted): (usize, &FxHashSet<GameNode>)| {
            let known = self.covered.get(board).into_iter().flatten();
            dag.reachable(&Vec::from_iter(known.chain(wanted).copied()))
        };
        let axes = Vec::from_iter(self.wanted.iter().enumerate().map(axis));
        let Cost { cells, steps } = Cost::of_axes(dag, &axes);
        let apart = self.waiting as f64 * Cost::of_game(dag, &self.last_waiting).steps;
        self.stop_waiting();
        (steps <= MOST_OUTLAY * apart && cells <= budget.memory() as f64).then_some((axes, steps))
    }

    pub(crate) fn fill(
        &mut self,
        dag: &GameDag,
        axes: Vec<Vec<GameNode>>,
        budget: &Budget,
    ) -> Result<()> {
        self.table = None;
        let table = Table::fill(dag, &axes, budget);
        self.covered = axes.into_iter().map(FxHashSet::from_iter).collect();
        table.map(|table| self.table = Some(table))
    }
}
