//! The exact value of every position that play can reach from some starts.

use std::sync::Arc;

use super::listed_boards::ListedBoards;
use super::retrograde::Retrograde;
use super::table::Table;
use super::{Precomputed, not_covered};
use crate::combined::{CombinedRules, Game, PositionKey};
use crate::solver::{Oracle, Value};
use crate::support::budget::Budget;
use crate::support::error::Result;

/// Answers for the positions of any `CombinedRules` of its game, from any thread.
pub(crate) struct Tablebase(Storage);

enum Storage {
    Dense(Arc<ListedBoards>, Box<Table>),
    Retrograde(Box<Retrograde>),
}

impl Tablebase {
    pub(in crate::solver) fn dense(boards: Arc<ListedBoards>, table: Table) -> Self {
        Self(Storage::Dense(boards, Box::new(table)))
    }

    /// For some starts of one game.
    pub(in crate::solver) fn retrograde(starts: &[&Game], budget: &Budget) -> Result<Self> {
        Ok(Self(Storage::Retrograde(Box::new(Retrograde::new(starts, budget)?))))
    }

    /// `None` for a position that is not in the table.
    #[inline]
    pub(crate) fn find(&self, rules: &CombinedRules, position: &PositionKey) -> Option<Value> {
        let Some(player) = position.player else { return Some(Value::timeless(position.lead)) };
        match &self.0 {
            Storage::Dense(boards, table) => {
                let gain = table.find(&boards.nodes_at(rules, position)?, player)?;
                Some(Value::timeless(position.lead + gain))
            }
            Storage::Retrograde(table) => table.find(rules, position),
        }
    }
}

impl Precomputed for Tablebase {
    fn name(&self) -> &'static str {
        match self.0 {
            Storage::Dense(..) => "table",
            Storage::Retrograde(_) => "retrograde",
        }
    }

    fn bytes(&self) -> usize {
        match &self.0 {
            Storage::Dense(boards, table) => boards.bytes() + table.bytes(),
            Storage::Retrograde(table) => table.bytes(),
        }
    }

    fn oracle<'a>(&'a self, _: &'a Budget) -> Box<dyn Oracle + 'a> {
        Box::new(self)
    }
}

impl Oracle for &Tablebase {
    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32> {
        Ok(self.value(rules, position)?.margin)
    }

    fn value(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<Value> {
        self.find(rules, position).ok_or_else(not_covered)
    }
}
