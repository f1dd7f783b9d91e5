//! The table engine: a table of just what best play needs.

use super::listed_boards::Compiled;
use super::table::{Instructions, Keep, Plan, Table};
use crate::combined::{MoveKey, PositionKey, Referee};
use crate::solver::Oracle;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::Form;

/// Positions after a dominated move, or in a freed layer, are missing from the table. When one is
/// asked about, a new table is filled from there.
pub(crate) struct TableEngine<'a> {
    compiled: &'a Compiled,
    table: Option<Table>,
    budget: Budget,
}

impl<'a> TableEngine<'a> {
    /// Every board must be compiled. Fails if the table does not fit.
    pub(crate) fn new(
        compiled: &'a Compiled,
        referee: &mut Referee,
        budget: &Budget,
    ) -> Result<Self> {
        let budget = budget.with_memory(budget.memory().saturating_sub(compiled.bytes() as u64));
        let mut table_engine = Self { compiled, table: None, budget };
        let start = referee.start();
        table_engine.fill_from(referee, &start)?;
        Ok(table_engine)
    }

    /// A table for the position and all that are one move from it.
    pub(crate) fn plan(
        compiled: &Compiled,
        referee: &mut Referee,
        position: &PositionKey,
        budget: &Budget,
    ) -> Plan {
        let forms = position
            .boards
            .iter()
            .enumerate()
            .map(|(board, &id)| compiled.form(referee, board, id));
        let mut roots: Vec<Vec<Form>> = forms.map(Vec::from_iter).collect();
        let mut moves = Vec::new();
        referee.moves(position, &mut moves);
        for played in moves {
            let next = referee.play(position, played);
            if next.player.is_some() {
                roots[played.board].extend(compiled.form(
                    referee,
                    played.board,
                    next.boards[played.board],
                ));
            }
        }
        Plan::new(&compiled.forms, &roots, budget.memory())
    }

    fn fill_from(&mut self, referee: &mut Referee, position: &PositionKey) -> Result<()> {
        self.table = None;
        let plan = Self::plan(self.compiled, referee, position, &self.budget);
        self.table =
            Some(Table::fill_plan(&plan, Keep::Deepest, Instructions::chosen()?, &self.budget)?);
        Ok(())
    }

    fn known(&self, referee: &Referee, position: &PositionKey) -> Option<i32> {
        let Some(player) = position.player else { return Some(position.lead) };
        let forms = self.compiled.forms_at(referee, position)?;
        Some(position.lead + self.table.as_ref()?.get(&forms, player)?)
    }
}

impl Oracle for TableEngine<'_> {
    fn margin(&mut self, referee: &mut Referee, position: &PositionKey) -> Result<i32> {
        if self.known(referee, position).is_none() {
            self.fill_from(referee, position)?;
        }
        Ok(self.known(referee, position).expect("a table holds the position it was filled from"))
    }

    fn best_move(
        &mut self,
        referee: &mut Referee,
        position: &PositionKey,
        margin: i32,
    ) -> Result<Option<MoveKey>> {
        let mut moves = Vec::new();
        referee.moves(position, &mut moves);
        let known = moves.iter().copied().find(|&played| {
            let next = referee.play(position, played);
            self.known(referee, &next) == Some(margin)
        });
        if known.is_some() || moves.is_empty() {
            return Ok(known);
        }
        self.fill_from(referee, position)?;
        Ok(crate::solver::solution::keeping(self, referee, position, margin, 1)?.pop())
    }
}
