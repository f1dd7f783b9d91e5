//! The outcomes of many positions of one game, with a bound on the work for each.

use std::sync::Arc;

use super::engines::alpha_beta::{Search, SearchTables};
use super::engines::listed_boards::ListedBoards;
use super::selection::is_worth_listing;
use super::{Oracle, Solver};
use crate::combined::{CombinedRules, PositionKey};
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;

/// Listing a larger board takes longer than searching a few late positions.
const MOST_LISTED_STATES: f64 = 1e5;
/// The most moves in a position of a narrow game.
const NARROW: f64 = 8.0;

/// Work is counted in moves listed, from an empty table, so whether it gives up depends on neither
/// the clock nor earlier questions.
pub(crate) struct BoundedSolver<'a> {
    /// Answers in place of the search, if every position is within its reach.
    unbounded: Option<&'a Solver>,
    search: Search<'a>,
    /// The game's moves in a position.
    width: f64,
    budget: &'a Budget,
}

impl Solver {
    /// Calls `ask` with a solver whose work is bounded, unless every position `is_within_reach`.
    pub(crate) fn bounded<T>(
        &self,
        is_within_reach: bool,
        budget: &Budget,
        ask: impl FnOnce(&mut BoundedSolver<'_>) -> Result<T>,
    ) -> Result<T> {
        let game = &self.game;
        let wanted = |board: usize| {
            let (board, is_searched) =
                (&game.boards()[board], !is_within_reach && !game.can_loop());
            is_searched
                && board.size().states <= MOST_LISTED_STATES
                && is_worth_listing(game, board, board.size())
        };
        let boards = ListedBoards::some(&[game], wanted, &budget.with_memory(budget.memory() / 2))?;
        let tables = SearchTables::new(Arc::new(boards), game, budget)?;
        let (unbounded, search) = (is_within_reach.then_some(self), tables.search(1, budget));
        ask(&mut BoundedSolver { unbounded, search, width: game.width(), budget })
    }
}

impl BoundedSolver<'_> {
    /// Allows this much more work, for all questions until the next call.
    pub(crate) fn allow(&mut self, moves: u64) {
        self.search.driver.give_up_after(moves);
    }

    /// An amount of work that suits a narrow game, for this one. A wide position costs more to search.
    pub(crate) fn scaled(&self, work: f64) -> u64 {
        (work / (self.width / NARROW).powi(2).clamp(1.0, 8.0)) as u64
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
        if let Some(solver) = self.unbounded {
            let found = self.budget.unless_too_large(solver.value(rules, position, self.budget))?;
            return Ok(found.map(|found| found.margin * player.sign() >= value));
        }
        if rules.game().can_loop() {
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

    /// The same for the mover, after each legal move.
    pub(crate) fn move_values(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
    ) -> Result<Option<Vec<i32>>> {
        let (Some(mover), mut moves) = (position.player, Vec::new()) else { return Ok(None) };
        let Some(best) = self.value(rules, position, mover, 1)? else { return Ok(None) };
        rules.moves(position, &mut moves);
        let value = |&played| {
            let next = rules.play(position, played);
            self.value(rules, &next, mover, best).transpose()
        };
        moves.iter().map(value).collect::<Option<Result<_>>>().transpose()
    }
}
