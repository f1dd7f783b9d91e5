//! The choice among the engines that answer for a large combination without a table of it.

use rustc_hash::FxHashSet;

use super::{Selection, is_worth_listing};
use crate::game::{Board, Scoring};
use crate::solver::cancellation::Cancellation;
use crate::solver::engines::classes;
use crate::solver::engines::theorems::Theorems;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::classes::Ruleset;
use crate::theory::heaps::bounded::heaps_of;

// Theorems and cancelling.
/// With fewer positions, a table is as quick.
const FEWEST_POSITIONS_FOR_THEORY: f64 = 2e6;
/// A single heap with more moves in all is not listed for them, nor any board for cancelling.
const LARGEST_LISTED_HEAP: f64 = 2e3;
const LARGEST_CANCELLED_BOARD: f64 = 3e7;
/// Among this many boards, some may be P-boards. Otherwise only a pair is looked for.
const FEWEST_BOARDS_WITHOUT_A_PAIR: usize = 5;
const SMALL_BOARD: f64 = 1e5;
/// With this many, a game is solved on its forms even if none cancels.
const FEWEST_BOARDS_FOR_FORMS: usize = 12;

// A rule for classes.
/// With fewer open boards, or fewer positions, a table is as quick.
const FEWEST_BOARDS_FOR_A_RULE: usize = 4;
const FEWEST_POSITIONS_FOR_A_RULE: f64 = 2e6;
/// Finding a rule may take a step for this many positions, so that failing costs less than the table.
const POSITIONS_A_STEP: f64 = 4.0;

impl Selection<'_> {
    pub(super) fn by_theory_of_combinations(
        &self,
        allowance: f64,
        budget: &Budget,
    ) -> Result<bool> {
        // A rule for heaps gives a whole line at once, and one for other boards seldom does.
        let is_of_heaps = self.is_of_heaps();
        Ok(self.by_theorem(budget)?
            || is_of_heaps && self.by_classes(allowance, budget)?
            || self.by_cancelling(allowance, budget)?
            || !is_of_heaps && self.by_classes(allowance, budget)?)
    }

    fn is_large_combination(&self) -> bool {
        let states = self.game.open_boards().map(|(_, board)| Ruleset::states(board).max(1.0));
        states.clone().count() > 1 && states.product::<f64>() >= FEWEST_POSITIONS_FOR_THEORY
    }

    fn is_large_heap(&self, board: usize) -> bool {
        let board = &self.game.boards()[board];
        Ruleset::of_heap(board).is_some_and(|(_, tokens, _)| {
            board.size().moves_in_all().max(tokens as f64) > LARGEST_LISTED_HEAP
        })
    }

    fn by_theorem(&self, budget: &Budget) -> Result<bool> {
        let Self { work, game, sizes } = self;
        // Only heaps are known to be impartial before they are listed.
        let may_apply = |(at, board): (usize, &Board)| {
            self.is_large_heap(at)
                || heaps_of(board).is_some() && is_worth_listing(game, board, sizes[at])
                || board.scoring() == Scoring::LastMove
                    && sizes[at].moves_in_all() <= LARGEST_LISTED_HEAP
        };
        if !self.is_large_combination() || !game.open_boards().all(may_apply) {
            return Ok(false);
        }
        let boards = work.list(game, |board| !self.is_large_heap(board), budget)?;
        let theorems = Theorems::new(game, boards, budget)?;
        work.batch.look_up(&theorems, budget)?;
        Ok(work.batch.is_done().then(|| work.memory.keep_table(theorems)).is_some())
    }

    fn by_cancelling(&self, allowance: f64, budget: &Budget) -> Result<bool> {
        let Self { work, game, sizes } = self;
        let is_listed = |at: usize| {
            !self.is_large_heap(at) && sizes[at].moves_in_all() <= LARGEST_CANCELLED_BOARD
        };
        let mut names = FxHashSet::default();
        let has_pair = game
            .open_boards()
            .any(|(_, board)| !names.insert(board.name().trim_start_matches('-')));
        let is_small =
            |at: usize| self.is_large_heap(at) || sizes[at].moves_in_all() <= SMALL_BOARD;
        let small = game.open_boards().filter(|&(at, _)| is_small(at));
        let may_apply = has_pair || small.count() >= FEWEST_BOARDS_WITHOUT_A_PAIR;
        let is_known = |(at, board): (usize, &Board)| is_listed(at) || heaps_of(board).is_some();
        if work.memory.is_of_remainders
            || !may_apply
            || !self.is_large_combination()
            || !game.open_boards().all(is_known)
        {
            return Ok(false);
        }
        let boards = work.list(game, is_listed, budget)?;
        if work.batch.is_done() {
            return Ok(true);
        }
        let Some(engine) = Cancellation::new(game, boards, allowance, budget)? else {
            return Ok(false);
        };
        // A rule for many boards needs their forms, even if none is taken away.
        let open = game.open_boards().count();
        if engine.boards_left(budget)? == open
            && (open < FEWEST_BOARDS_FOR_FORMS || self.is_of_heaps())
        {
            return Ok(false);
        }
        work.ask_and_keep(engine, game, budget).map(|()| true)
    }

    fn is_of_heaps(&self) -> bool {
        self.game.open_boards().all(|(_, board)| heaps_of(board).is_some())
    }

    fn by_classes(&self, allowance: f64, budget: &Budget) -> Result<bool> {
        if self.game.open_boards().count() < FEWEST_BOARDS_FOR_A_RULE {
            return Ok(false);
        }
        let steps = |positions: f64| {
            let steps = (positions / POSITIONS_A_STEP).min(allowance);
            (positions >= FEWEST_POSITIONS_FOR_A_RULE).then_some(steps)
        };
        let rule = classes::find_rule(&self.game, steps, budget)?;
        rule.map_or(Ok(false), |rule| self.work.look_up_and_keep(rule, budget))
    }
}
