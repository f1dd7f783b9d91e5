//! The margins of a claim's games.

use rustc_hash::FxHashMap;

use super::parts::{STEPS_A_MOVE_OF_PARTS, has_parts};
use super::{Evaluator, Stop, remember};
use crate::conjecture::language::Basis;
use crate::game::Player;
use crate::solver::families::{BoardNodes, Cost, SharedTable, Table};
use crate::solver::{Detail, Solver};
use crate::support::error::Result;

/// For the cases in which a subject has one number of boards.
#[derive(Default)]
pub(super) struct Margins {
    table: SharedTable,
    /// Whether the cases of this round are solved one by one, and their margins.
    one_by_one: bool,
    solved: FxHashMap<BoardNodes, i32>,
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
        tables.resize_with(tables.len().max(nodes.len() + 1), Margins::default);
        let shared = &mut tables[nodes.len()];
        if let Some(margin) =
            shared.table.margin(&nodes).or_else(|| shared.solved.get(&nodes).copied())
        {
            return Ok(margin);
        }
        if !shared.one_by_one {
            shared.table.wait_for(nodes);
            return Err(Stop::Waiting);
        }
        let cost = Cost::of_game(self.dag(), &nodes);
        let margin = if cost.suits_a_table(self.budget) {
            self.spend(cost.steps)?;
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
            shared.one_by_one = false;
            shared.table.stop_waiting();
        }
    }

    /// Makes ready for the cases that wait.
    pub(crate) fn fill(&mut self) -> Result<()> {
        for subject in 0..self.caches.len() {
            for boards in 0..self.caches[subject].tables.len() {
                let mut shared = std::mem::take(&mut self.caches[subject].tables[boards]);
                let filled =
                    if shared.table.is_awaited() { self.grow(&mut shared) } else { Ok(()) };
                self.caches[subject].tables[boards] = shared;
                filled?;
            }
        }
        Ok(())
    }

    fn grow(&mut self, shared: &mut Margins) -> Result<()> {
        let plan = shared.table.plan(self.dag(), self.budget);
        shared.one_by_one = plan.is_none();
        let Some((axes, steps)) = plan else { return Ok(()) };
        self.spend(steps)?;
        // Other subjects' tables need room too.
        let share = self.budget.with_memory(self.budget.memory() / self.caches.len() as u64);
        let filled = shared.table.fill(self.dag(), axes, &share);
        shared.one_by_one = self.unless_too_large(filled)?.is_none();
        Ok(())
    }

    /// The margin of one case, from the solver.
    fn solve(&mut self, subject: usize, case: &[i64]) -> Result<i32> {
        let game = self.game(subject, case)?;
        if let Some(margin) = self.lone_margin_by_theory(&game)? {
            return Ok(margin);
        }
        let each = if game.boards().iter().any(has_parts) { STEPS_A_MOVE_OF_PARTS } else { 1.0 };
        self.spend(
            each * game.boards().iter().map(|board| board.size().moves_in_all()).product::<f64>(),
        )?;
        Ok(Solver::new(&game).solution(Detail::Margin, self.budget)?.margin)
    }
}
