//! The table engine: a table of just what best play needs.

use super::listed_boards::ListedBoards;
use super::table::{Instructions, Keep, Plan, Table};
use crate::combined::{CombinedRules, MoveKey, PositionKey};
use crate::solver::Oracle;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::GameNode;

/// Positions after a dominated move, or in a freed layer, are missing from the table. When one is
/// asked about, a new table is filled from there.
pub(crate) struct TableEngine<'a> {
    compiled: &'a ListedBoards,
    table: Option<Table>,
    budget: Budget,
}

impl<'a> TableEngine<'a> {
    /// Every board must be compiled. Fails if the table does not fit.
    pub(crate) fn new(
        compiled: &'a ListedBoards,
        rules: &mut CombinedRules,
        budget: &Budget,
    ) -> Result<Self> {
        let budget = budget.with_memory(budget.memory().saturating_sub(compiled.bytes() as u64));
        let mut table_engine = Self { compiled, table: None, budget };
        let start = rules.start();
        table_engine.fill_from(rules, &start)?;
        Ok(table_engine)
    }

    /// A table for the position and all that are one move from it.
    pub(crate) fn plan(
        compiled: &ListedBoards,
        rules: &mut CombinedRules,
        position: &PositionKey,
        budget: &Budget,
    ) -> Plan {
        let nodes =
            position.boards.iter().enumerate().map(|(board, &id)| compiled.node(rules, board, id));
        let mut roots: Vec<Vec<GameNode>> = nodes.map(Vec::from_iter).collect();
        let mut moves = Vec::new();
        rules.moves(position, &mut moves);
        for played in moves {
            let next = rules.play(position, played);
            if next.player.is_some() {
                roots[played.board].extend(compiled.node(
                    rules,
                    played.board,
                    next.boards[played.board],
                ));
            }
        }
        Plan::new(&compiled.dag, &roots, budget.memory())
    }

    fn fill_from(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<()> {
        self.table = None;
        let plan = Self::plan(self.compiled, rules, position, &self.budget);
        self.table =
            Some(Table::fill_plan(&plan, Keep::Deepest, Instructions::chosen()?, &self.budget)?);
        Ok(())
    }

    fn known(&self, rules: &CombinedRules, position: &PositionKey) -> Option<i32> {
        let Some(player) = position.player else { return Some(position.lead) };
        let nodes = self.compiled.nodes_at(rules, position)?;
        Some(position.lead + self.table.as_ref()?.get(&nodes, player)?)
    }
}

impl Oracle for TableEngine<'_> {
    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32> {
        if self.known(rules, position).is_none() {
            self.fill_from(rules, position)?;
        }
        Ok(self.known(rules, position).expect("a table holds the position it was filled from"))
    }

    fn best_move(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        margin: i32,
    ) -> Result<Option<MoveKey>> {
        let mut moves = Vec::new();
        rules.moves(position, &mut moves);
        let known = moves.iter().copied().find(|&played| {
            let next = rules.play(position, played);
            self.known(rules, &next) == Some(margin)
        });
        if known.is_some() || moves.is_empty() {
            return Ok(known);
        }
        self.fill_from(rules, position)?;
        Ok(crate::solver::solution::keeping(self, rules, position, margin, 1)?.pop())
    }
}
