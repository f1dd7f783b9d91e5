//! Margins, from one table for many cases wherever that is cheaper than a table for each.

use rustc_hash::{FxHashMap, FxHashSet};

use super::parts::{BoardNodes, STEPS_A_MOVE_OF_PARTS, has_parts};
use super::{Evaluator, Stop, remember};
use crate::conjecture::language::Basis;
use crate::game::Player;
use crate::solver::engines::table::Table;
use crate::solver::{Detail, Engine};
use crate::support::error::Result;
use crate::theory::dag::GameNode;

/// Setting up a table costs this many steps, and more for each move on each axis.
const SETTING_UP: f64 = 20_000.0;
const STEPS_TO_SET_UP_A_MOVE: f64 = 20.0;
/// A case whose own table would be larger goes to `solve`, which may know a shorter way.
const LARGEST_OWN_TABLE: f64 = 1e7;

pub(super) struct Cost {
    pub(super) cells: f64,
    steps: f64,
}

/// The table for the cases in which a subject has one number of boards.
#[derive(Default)]
pub(super) struct SharedTable {
    table: Option<Table>,
    /// The nodes on each axis of the table.
    covered: Vec<FxHashSet<GameNode>>,
    /// Those that waiting cases need beside them.
    wanted: Vec<FxHashSet<GameNode>>,
    waiting: usize,
    last_waiting: BoardNodes,
    /// Whether the cases of this round are solved one by one, and their margins.
    one_by_one: bool,
    solved: FxHashMap<BoardNodes, i32>,
}

impl SharedTable {
    fn margin(&self, nodes: &[GameNode]) -> Option<i32> {
        let table = self.table.as_ref()?;
        let covered = nodes.iter().zip(&self.covered).all(|(node, axis)| axis.contains(node));
        covered.then(|| table.margin(nodes, Player::One))
    }

    fn wait_for(&mut self, nodes: BoardNodes) {
        self.wanted.resize_with(nodes.len(), FxHashSet::default);
        self.wanted.iter_mut().zip(&nodes).for_each(|(axis, &node)| _ = axis.insert(node));
        self.waiting += 1;
        self.last_waiting = nodes;
    }
}

impl Evaluator<'_> {
    pub(crate) fn margin(&mut self, subject: usize, case: &[i64]) -> Result<i64, Stop> {
        if self.space.program.subjects[subject].basis_of_margin == Basis::Values {
            return Ok(self.margin_by_value(&self.game(subject, case)?.boards()[0])?.into());
        }
        match self.margin_by_rule(subject, case)? {
            Some(margin) => Ok(margin),
            None => self.margin_by_table(subject, case).map(i64::from),
        }
    }

    fn margin_by_table(&mut self, subject: usize, case: &[i64]) -> Result<i32, Stop> {
        if let Some(margin) = self.certified_margin(subject, case)? {
            return Ok(margin);
        }
        let compiled = self.boards(subject, case)?;
        let nodes = match (compiled.settled, compiled.nodes.as_slice()) {
            (Some(margin), _) => return Ok(margin),
            (_, []) => return Ok(self.solve(subject, case)?),
            (_, &[node]) => {
                let budget = self.budget;
                let store = self.store(true);
                store.properties.cover(&store.compiler.dag, budget)?;
                return Ok(i32::from(store.properties.facts(node, Player::One).value));
            }
            _ => compiled.nodes,
        };
        let tables = &mut self.caches[subject].tables;
        tables.resize_with(tables.len().max(nodes.len() + 1), SharedTable::default);
        let shared = &mut tables[nodes.len()];
        if let Some(margin) = shared.margin(&nodes).or_else(|| shared.solved.get(&nodes).copied()) {
            return Ok(margin);
        }
        if !shared.one_by_one {
            shared.wait_for(nodes);
            return Err(Stop::Waiting);
        }
        let Cost { cells, steps } = self.own_table(&nodes);
        let margin = if cells <= LARGEST_OWN_TABLE.min(self.budget.memory() as f64 / 8.0) {
            self.spend(steps)?;
            let roots: Vec<_> = nodes.iter().map(|&node| vec![node]).collect();
            Table::fill(self.dag(), &roots, self.budget)?.margin(&nodes, Player::One)
        } else {
            self.solve(subject, case)?
        };
        remember(&mut self.caches[subject].tables[nodes.len()].solved, nodes, margin);
        Ok(margin)
    }

    /// Lets the cases that follow ask for a larger shared table.
    pub(crate) fn begin_round(&mut self) {
        for shared in self.caches.iter_mut().flat_map(|caches| &mut caches.tables) {
            (shared.one_by_one, shared.waiting) = (false, 0);
            shared.wanted.clear();
        }
    }

    /// Makes ready for the cases that wait.
    pub(crate) fn fill(&mut self) -> Result<()> {
        for subject in 0..self.caches.len() {
            for boards in 0..self.caches[subject].tables.len() {
                let mut shared = std::mem::take(&mut self.caches[subject].tables[boards]);
                let filled = if shared.waiting > 0 { self.grow(&mut shared) } else { Ok(()) };
                self.caches[subject].tables[boards] = shared;
                filled?;
            }
        }
        Ok(())
    }

    fn grow(&mut self, shared: &mut SharedTable) -> Result<()> {
        let axis = |(board, wanted): (usize, FxHashSet<GameNode>)| {
            let known = shared.covered.get(board).into_iter().flatten().copied();
            self.dag().reachable(&known.chain(wanted).collect::<Vec<_>>())
        };
        let axes: Vec<_> =
            std::mem::take(&mut shared.wanted).into_iter().enumerate().map(axis).collect();
        let Cost { cells, steps } = self.cost(&axes);
        let waiting = std::mem::take(&mut shared.waiting) as f64;
        let apart = waiting * self.own_table(&shared.last_waiting).steps;
        shared.one_by_one = steps > 4.0 * apart || cells > self.budget.memory() as f64;
        if shared.one_by_one {
            return Ok(());
        }
        self.spend(steps)?;
        shared.table = None;
        // Other subjects' tables need room too.
        let share = self.budget.memory() / self.caches.len() as u64;
        let table = Table::fill(self.dag(), &axes, &self.budget.with_memory(share));
        shared.table = self.unless_too_large(table)?;
        shared.one_by_one = shared.table.is_none();
        shared.covered = axes.into_iter().map(FxHashSet::from_iter).collect();
        Ok(())
    }

    pub(super) fn own_table(&self, nodes: &[GameNode]) -> Cost {
        self.cost(&nodes.iter().map(|&node| self.dag().reachable(&[node])).collect::<Vec<_>>())
    }

    fn cost(&self, axes: &[Vec<GameNode>]) -> Cost {
        let (mut cells, mut moves_a_cell, mut setting_up) = (1.0, 0.0, SETTING_UP);
        for (board, axis) in axes.iter().enumerate() {
            // Like boards are indexed as a multiset.
            let alike = axes[..board].iter().filter(|other| *other == axis).count() as f64;
            cells *= (axis.len() as f64 + alike) / (1.0 + alike);
            let moves = axis.iter().map(|&node| self.dag().options(node, Player::One).len());
            let moves = moves.sum::<usize>() as f64;
            moves_a_cell += moves / axis.len() as f64;
            setting_up += STEPS_TO_SET_UP_A_MOVE * (moves + axis.len() as f64);
        }
        Cost { cells, steps: setting_up + cells * (1.0 + moves_a_cell / 4.0) }
    }

    /// The margin of one case, sharing nothing.
    fn solve(&mut self, subject: usize, case: &[i64]) -> Result<i32> {
        let game = self.game(subject, case)?;
        if let Some(margin) = self.lone_margin_by_theory(&game)? {
            return Ok(margin);
        }
        let each = if game.boards().iter().any(has_parts) { STEPS_A_MOVE_OF_PARTS } else { 1.0 };
        self.spend(
            each * game.boards().iter().map(|board| board.size().moves_in_all()).product::<f64>(),
        )?;
        Ok(crate::solver::solve_within(&game, Engine::Auto, Detail::Margin, self.budget)?.margin)
    }
}
