//! The positions of one question, and the answers that have been found so far.

use std::sync::OnceLock;

use super::engines::Precomputed;
use super::{Detail, Oracle, Solution};
use crate::combined::{CombinedRules, Game, Position, PositionKey};
use crate::game::{Board, Size};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::progress::Task;

/// Engines fill in the answers side by side or in turn, and each goes on where another gave up.
pub(super) struct Batch<'a> {
    /// Somebody is to move in each. The smallest come first: they are solved soonest, and what they
    /// leave in a table helps with the others.
    items: Vec<Item<'a>>,
    pub(super) detail: Detail,
    task: Option<&'a Task>,
}

#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub(super) position: &'a Position,
    pub(super) answer: &'a OnceLock<Solution>,
}

/// An estimate of the combinations of the boards' states.
pub(super) fn states(game: &Game) -> f64 {
    game.boards().iter().map(|board| board.size().states.max(1.0)).product()
}

impl<'a> Batch<'a> {
    pub(super) fn new(mut items: Vec<Item<'a>>, detail: Detail, task: Option<&'a Task>) -> Self {
        // The bits of a positive number are in its order.
        items.sort_by_cached_key(|item| states(item.position.as_game()).to_bits());
        Self::unsorted(items, detail, task)
    }

    /// For looking up, where the order does not matter.
    pub(super) fn unsorted(items: Vec<Item<'a>>, detail: Detail, task: Option<&'a Task>) -> Self {
        Self { items, detail, task }
    }

    /// One position of it.
    pub(super) fn only(&self, item: Item<'a>) -> Self {
        Self { items: vec![item], ..*self }
    }

    /// Those without an answer.
    pub(super) fn open(&self) -> impl DoubleEndedIterator<Item = Item<'a>> + Clone {
        self.items.iter().copied().filter(|item| item.answer.get().is_none())
    }

    /// Whether the whole question is the margin of one position.
    pub(super) fn is_one_margin(&self) -> bool {
        self.task.is_none() && self.detail == Detail::Margin
    }

    pub(super) fn is_done(&self) -> bool {
        self.open().next().is_none()
    }

    /// The games that start at the open positions.
    pub(super) fn starts(&self) -> Vec<&'a Game> {
        self.open().map(|item| item.position.as_game()).collect()
    }

    /// The game in which each board is as large as in any open position. Where the positions follow
    /// from one, as the moves of a position do, it is that one.
    pub(super) fn envelope(&self) -> Option<Game> {
        let last = self.open().next_back()?.position.as_game();
        if self.items.len() == 1 || last.lone().is_some() {
            return Some(last.clone());
        }
        let largest = |board: usize| {
            let each = self.open().map(|item| &item.position.as_game().boards()[board]);
            let size = |it: &&Board| (!it.is_finished(), it.size().states.to_bits());
            each.max_by_key(size).unwrap_or(&last.boards()[board]).clone()
        };
        let boards = (0..last.boards().len()).map(largest).collect();
        Some(last.position(boards, last.first_turn().opponent(), 0).as_game().clone())
    }

    /// By board: how much there is to list from all the open positions. That is no more than from
    /// `start`, unless they lie beyond it.
    pub(super) fn sizes(&self, envelope: &Game, start: &Game) -> Vec<Size> {
        let size = |(board, largest): (usize, &Board)| {
            let Size { states, moves } = largest.size();
            let each =
                self.open().map(|item| item.position.as_game().boards()[board].size().states);
            let most = start.boards()[board].size().states.max(states);
            Size::new(if most == states { states } else { each.sum::<f64>().min(most) }, moves)
        };
        envelope.boards().iter().enumerate().map(size).collect()
    }

    /// The keys of the open positions.
    pub(super) fn keys(&self, rules: &mut CombinedRules) -> Vec<PositionKey> {
        self.open().map(|item| rules.key(item.position)).collect()
    }

    pub(super) fn record(&self, item: Item<'_>, solution: Solution) {
        if item.answer.set(solution).is_ok() {
            self.task.inspect(|task| task.add(1));
        }
    }

    /// Answers one position.
    pub(super) fn ask(
        &self,
        item: Item<'_>,
        (oracle, name): (&mut dyn Oracle, &'static str),
        rules: &mut CombinedRules,
        budget: &Budget,
    ) -> Result<()> {
        budget.check()?;
        let key = rules.key(item.position);
        Solution::read(oracle, rules, key, name, self.detail).map(|found| self.record(item, found))
    }

    /// Answers every open position.
    pub(super) fn ask_all(
        &self,
        (oracle, name): (&mut dyn Oracle, &'static str),
        rules: &mut CombinedRules,
        budget: &Budget,
    ) -> Result<()> {
        self.open().try_for_each(|item| self.ask(item, (oracle, name), rules, budget))
    }

    /// Answers those that a table covers.
    pub(super) fn look_up(&self, table: &dyn Precomputed, budget: &Budget) -> Result<()> {
        let Some(first) = self.open().next() else { return Ok(()) };
        // A position with too many moves for the rules is in no table.
        let Ok(rules) = &mut CombinedRules::new(first.position.as_game()) else { return Ok(()) };
        let mut oracle = table.oracle(budget);
        for item in self.open().filter(|item| item.position.as_game().check_width().is_ok()) {
            budget.unless_too_large(self.ask(
                item,
                (oracle.as_mut(), table.name()),
                rules,
                budget,
            ))?;
        }
        Ok(())
    }
}
