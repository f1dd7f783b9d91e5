//! The table engine: a table of just what best play needs.

use std::sync::Arc;

use super::listed_boards::ListedBoards;
use super::table::{Instructions, Keep, Plan, Table};
use super::tablebase::Tablebase;
use crate::combined::{CombinedRules, MoveKey, PositionKey};
use crate::solver::Oracle;
use crate::solver::solution::keeping;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::GameNode;

/// Positions after a dominated move, or in a freed layer, are missing from the table. When one is
/// asked about, a new table is filled from there.
pub(crate) struct TableEngine<'a> {
    boards: &'a Arc<ListedBoards>,
    table: Option<Table>,
    budget: Budget,
}

impl<'a> TableEngine<'a> {
    /// Every board must be listed. Fails if the table does not fit.
    pub(crate) fn new(
        boards: &'a Arc<ListedBoards>,
        rules: &mut CombinedRules,
        positions: &[PositionKey],
        budget: &Budget,
    ) -> Result<Self> {
        let budget = budget.with_memory(budget.memory().saturating_sub(boards.bytes() as u64));
        let mut engine = Self { boards, table: None, budget };
        engine.fill_from(rules, positions)?;
        Ok(engine)
    }

    /// The table that was filled last.
    pub(crate) fn into_tablebase(self) -> Option<Tablebase> {
        Some(Tablebase::dense(Arc::clone(self.boards), self.table?))
    }

    /// Fills a table for the positions. That of a single one also holds all that are one move from it.
    fn fill_from(&mut self, rules: &mut CombinedRules, positions: &[PositionKey]) -> Result<()> {
        self.table = None;
        let roots = self.boards.nodes_in(rules, positions).into_iter();
        let mut roots: Vec<Vec<GameNode>> = roots.map(Option::unwrap_or_default).collect();
        if let [position] = positions {
            let mut moves = Vec::new();
            rules.moves(position, &mut moves);
            for played @ MoveKey { board, .. } in moves {
                let next = rules.play(position, played);
                if next.player.is_some() {
                    roots[board].extend(self.boards.node(rules, board, next.boards[board]));
                }
            }
        }
        let plan = Plan::new(&self.boards.dag, &roots, self.budget.memory());
        self.table =
            Some(Table::fill_plan(&plan, Keep::Deepest, Instructions::chosen()?, &self.budget)?);
        Ok(())
    }

    fn known(&self, rules: &CombinedRules, position: &PositionKey) -> Option<i32> {
        let Some(player) = position.player else { return Some(position.lead) };
        let nodes = self.boards.nodes_at(rules, position)?;
        Some(position.lead + self.table.as_ref()?.get(&nodes, player)?)
    }
}

impl Oracle for TableEngine<'_> {
    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32> {
        if self.known(rules, position).is_none() {
            self.fill_from(rules, std::slice::from_ref(position))?;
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
        self.fill_from(rules, std::slice::from_ref(position))?;
        Ok(keeping(self, rules, position, margin, 1)?.pop())
    }
}
