//! The outcomes of many positions of one game, with a bound on the work for each.

use super::engines::alpha_beta::Search;
use super::engines::listed_boards::ListedBoards;
use super::{Oracle, Tablebase};
use crate::combined::{CombinedRules, PositionKey};
use crate::game::{Board, Player};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};

/// Listing a larger board takes longer than searching a few late positions.
const MOST_LISTED_STATES: f64 = 1e5;

/// Looks a position up if it can, and otherwise searches. Work is counted in moves listed, so
/// whether it gives up never depends on the clock.
pub(crate) struct BoundedSolver<'a> {
    tablebase: Option<&'a Tablebase>,
    search: Search<'a>,
    can_search: bool,
    budget: &'a Budget,
}

impl BoundedSolver<'_> {
    /// Calls `ask` with a solver for the positions of any referee of the same game.
    pub(crate) fn with<T>(
        rules: &CombinedRules,
        tablebase: Option<&Tablebase>,
        budget: &Budget,
        ask: impl FnOnce(&mut BoundedSolver<'_>) -> Result<T>,
    ) -> Result<T> {
        let can_search = !rules.game().can_loop();
        let wanted = |board: &Board| {
            let is_quick = rules.game().lone().is_some_and(Search::is_made_for);
            can_search
                && tablebase.is_none()
                && !is_quick
                && board.size().states <= MOST_LISTED_STATES
        };
        let compiled = ListedBoards::some(rules, wanted, &budget.with_memory(budget.memory() / 2))?;
        let search = Search::new(&compiled, rules, &budget.undivided())?;
        ask(&mut BoundedSolver { tablebase, search, can_search, budget })
    }

    /// Allows this much more work, for all questions until the next call.
    pub(crate) fn allow(&mut self, moves: u64) {
        self.search.driver.give_up_after(moves, Error::limit("the search gave up"));
    }

    /// The work so far.
    pub(crate) fn work(&self) -> u64 {
        self.search.driver.moves()
    }

    /// Whether best play gives `player` at least `value`: 1 for a win, 0 for a draw and -1 for a
    /// loss. `None` once the allowance is used up.
    pub(crate) fn secures(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        player: Player,
        value: i32,
    ) -> Result<Option<bool>> {
        if value < 0 {
            return Ok(Some(true));
        }
        if let Some(margin) = self.tablebase.and_then(|table| table.find(rules, position)) {
            return Ok(Some(margin * player.sign() >= value));
        }
        if !self.can_search {
            return Ok(None);
        }
        let answer = self.search.secures(rules, position, player, value * player.sign());
        if answer.is_err() {
            self.allow(0);
        }
        self.budget.unless_too_large(answer)
    }

    /// What best play gives `player`, which is known to be `most` or less.
    pub(crate) fn value(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        player: Player,
        most: i32,
    ) -> Result<Option<i32>> {
        for value in (0..=most).rev() {
            match self.secures(rules, position, player, value)? {
                Some(false) => {}
                answer => return Ok(answer.map(|_| value)),
            }
        }
        Ok(Some(-1))
    }
}
