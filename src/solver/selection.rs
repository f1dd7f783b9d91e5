//! The choice of engine.
//!
//! What a search will cost cannot be foreseen, but what listing a board or filling a table will cost
//! can. So a search is tried before each, for about as long as that would take.

use super::engines::alpha_beta::Search;
use super::engines::listed_boards::ListedBoards;
use super::engines::table::Plan;
use super::engines::table_engine::TableEngine;
use super::{Oracle, Tablebase};
use crate::combined::CombinedRules;
use crate::game::{Board, Size};
use crate::support::budget::Budget;
use crate::support::error::{Error, Remedy, Result};
use crate::support::text;

/// A board with more states than this is searched by its rules rather than listed.
const MOST_LISTED_STATES: f64 = 3e7;
/// The same for a lone board, where listing saves nothing later.
const MOST_LISTED_STATES_ALONE: f64 = 1e5;
/// A board with fewer moves in all is listed without a trial.
const QUICK_LISTING: f64 = 1e6;
/// A table that takes fewer nanoseconds is filled without a trial.
const QUICK_TABLE: f64 = 3e7;
/// What a search takes to list a move, in nanoseconds, and a little more.
const COST_PER_TRIAL_MOVE: f64 = 40.0;
/// A game that seems hopeless gets a short trial: shorter still under a small memory limit.
const MOST_HOPELESS_MOVES: f64 = 1e8;
const BYTES_PER_HOPELESS_MOVE: f64 = 4.0;
/// A game's cuts decide some huge boards almost at once, but may be slow on each position.
const MOST_HOPELESS_MOVES_ALONE: f64 = 5e3;

/// Gives `read` an engine and its name, until one can do its work.
pub(crate) struct Attempts<'a, F> {
    pub(crate) rules: &'a mut CombinedRules,
    pub(crate) budget: &'a Budget,
    pub(crate) read: F,
}

enum Prepared<T> {
    Solved(T),
    Listed(ListedBoards),
}

impl<T, F: Fn(&mut dyn Oracle, &mut CombinedRules, &'static str) -> Result<T>> Attempts<'_, F> {
    /// Goes on until the budget ends.
    pub(crate) fn by_search(mut self) -> Result<T> {
        match self.prepare()? {
            Prepared::Solved(found) => Ok(found),
            Prepared::Listed(compiled) => {
                let search = &mut Search::new(&compiled, self.rules, self.budget)?;
                (self.read)(search, self.rules, "search")
            }
        }
    }

    /// Refuses a game that seems hopeless, and gives up on one that proves so.
    pub(crate) fn by_any_engine(mut self) -> Result<T> {
        let (budget, memory) = (self.budget, self.budget.memory() as f64);
        if self.rules.game().can_loop() {
            let tablebase = Tablebase::new(self.rules.game(), budget)?;
            return (self.read)(&mut &tablebase, self.rules, "retrograde");
        }
        let compiled = &match self.prepare()? {
            Prepared::Solved(found) => return Ok(found),
            Prepared::Listed(compiled) => compiled,
        };
        let (game, plan) =
            (self.rules.game(), Plan::new(&compiled.dag, &compiled.roots(), budget.memory()));
        let unlisted =
            game.boards().iter().zip(&compiled.starts).filter(|(_, start)| start.is_none());
        let positions =
            plan.cells() * unlisted.map(|(board, _)| board.size().states.max(1.0)).product::<f64>();
        let too_large = Error::limit(format!(
            "{game} has an estimated {} positions: too many to solve within {}",
            text::count(positions),
            budget.memory_in_words(),
        ))
        .with_remedy(Remedy::MoreMemory)
        .with_remedy(Remedy::SearchEngine);
        // Well guided, alpha-beta visits under the square root of the positions. Each takes 16 bytes.
        let is_guided = game.lone().is_some_and(Search::is_made_for);
        let exponent = if is_guided { 0.45 } else { 0.65 };
        let is_hopeless = 16.0 * positions.powf(exponent) > memory;
        if compiled.is_whole() {
            let mut trial = plan.cost() / COST_PER_TRIAL_MOVE;
            if plan.bytes() > memory {
                trial = trial.min(MOST_HOPELESS_MOVES).min(memory / BYTES_PER_HOPELESS_MOVE);
            }
            if (plan.cost() > QUICK_TABLE || plan.bytes() > memory)
                && let Some(found) =
                    budget.unless_too_large(self.search(compiled, trial, &too_large))?
            {
                return Ok(found);
            }
            let by_table = TableEngine::new(compiled, self.rules, budget)
                .and_then(|mut table| (self.read)(&mut table, self.rules, "table"));
            if let Some(found) = budget.unless_too_large(by_table)? {
                return Ok(found);
            }
        }
        match (is_hopeless, is_guided) {
            (false, _) => self.search(compiled, f64::INFINITY, &too_large),
            (true, false) => Err(too_large),
            (true, true) => {
                let trial = self.search(compiled, MOST_HOPELESS_MOVES_ALONE, &too_large);
                budget.unless_too_large(trial)?.ok_or(too_large)
            }
        }
    }

    /// Lists the boards for which that pays, unless a trial with the larger ones unlisted succeeds.
    fn prepare(&mut self) -> Result<Prepared<T>> {
        let lone = self.rules.game().lone().is_some();
        let is_worth_listing = |board: &Board| {
            let Size { states, moves } = board.size();
            // A long, narrow game has no branches for a search to cut.
            let is_narrow = moves > 0.0 && moves <= 2.0;
            let most =
                if lone && !is_narrow { MOST_LISTED_STATES_ALONE } else { MOST_LISTED_STATES };
            states <= most && !(lone && Search::is_made_for(board))
        };
        // Without cuts, a search by the rules has nothing to guide it.
        let can_wait = |board: &Board| {
            is_worth_listing(board)
                && board.has_cuts()
                && board.size().moves_in_all() > QUICK_LISTING
        };
        let waiting = self.rules.game().boards().iter().filter(|board| can_wait(board));
        let moves = waiting.map(|board| board.size().moves_in_all()).fold(0.0, f64::max);
        if moves > 0.0 {
            let compiled = self.list(|board| is_worth_listing(board) && !can_wait(board))?;
            let trial = self.search(&compiled, moves, &Error::limit("the trial is over"));
            if let Some(found) = self.budget.unless_too_large(trial)? {
                return Ok(Prepared::Solved(found));
            }
        }
        self.list(is_worth_listing).map(Prepared::Listed)
    }

    fn list(&self, wanted: impl Fn(&Board) -> bool) -> Result<ListedBoards> {
        let half = self.budget.with_memory(self.budget.memory() / 2);
        Ok(ListedBoards::some(self.rules, wanted, &half)?.reduced(self.budget))
    }

    /// Fails with `error` after this many moves, or once it has long been forgetting what it proved.
    fn search(&mut self, compiled: &ListedBoards, moves: f64, error: &Error) -> Result<T> {
        let mut search = Search::new(compiled, self.rules, self.budget)?;
        // A small limit on memory is taken to ask for a quick answer too.
        let entries = search.driver.capacity();
        let patience = entries * (entries / 500_000).clamp(20, 100);
        search.driver.give_up_after(patience.min(moves as u64), error.clone());
        (self.read)(&mut search, self.rules, "search")
    }
}
