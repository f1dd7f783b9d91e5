//! The exact value of every position of a game.

use super::listed_boards::ListedBoards;
use super::retrograde::Retrograde;
use super::table::Table;
use crate::combined::{CombinedRules, Game, PositionKey};
use crate::solver::{Oracle, Value};
use crate::support::budget::Budget;
use crate::support::error::Result;

/// Answers for the positions of any `CombinedRules` of its game, from any thread.
pub(crate) struct Tablebase(Box<dyn Values>);

trait Values: Send + Sync {
    fn find(&self, rules: &CombinedRules, position: &PositionKey) -> Option<Value>;
}

impl Values for (ListedBoards, Table) {
    fn find(&self, rules: &CombinedRules, position: &PositionKey) -> Option<Value> {
        let Some(player) = position.player else { return Some(Value::timeless(position.lead)) };
        let gain = self.1.find(&self.0.nodes_at(rules, position)?, player)?;
        Some(Value::timeless(position.lead + gain))
    }
}

impl Values for Retrograde {
    fn find(&self, rules: &CombinedRules, position: &PositionKey) -> Option<Value> {
        Self::find(self, rules, position)
    }
}

impl Tablebase {
    /// Fails with a limit error if the game is too large.
    pub(crate) fn new(game: &Game, budget: &Budget) -> Result<Self> {
        if game.can_loop() {
            return Self::retrograde(game, budget);
        }
        let compiled = ListedBoards::all(&CombinedRules::new(game)?, budget)?;
        let table = Table::fill(&compiled.dag, &compiled.roots(), budget)?;
        Ok(Self(Box::new((compiled, table))))
    }

    /// The table in `last` if that holds the game's start, and otherwise a new one in its place.
    pub(crate) fn reusing<'a>(
        last: &'a mut Option<Self>,
        game: &Game,
        budget: &Budget,
    ) -> Result<&'a Self> {
        let known = last.take().filter(|table| table.holds(game));
        Ok(last.insert(known.map_or_else(|| Self::new(game, budget), Ok)?))
    }

    /// Whether it holds the start of a game with the same boards, and so all that follows.
    pub(crate) fn holds(&self, game: &Game) -> bool {
        CombinedRules::new(game).is_ok_and(|mut rules| {
            let start = rules.start();
            self.find(&rules, &start).is_some()
        })
    }

    pub(crate) fn retrograde(game: &Game, budget: &Budget) -> Result<Self> {
        Ok(Self(Box::new(Retrograde::new(game, budget)?)))
    }

    /// The result of best play from a reachable position, or from its canonical image.
    pub(crate) fn value(&self, rules: &CombinedRules, position: &PositionKey) -> Value {
        self.0.find(rules, position).expect("every reachable position is in the table")
    }

    pub(crate) fn margin(&self, rules: &CombinedRules, position: &PositionKey) -> i32 {
        self.value(rules, position).margin
    }

    /// Whether the move from a position to each of some others is perfect play.
    pub(crate) fn are_best(
        &self,
        rules: &CombinedRules,
        position: &PositionKey,
        after: &[PositionKey],
    ) -> Vec<bool> {
        let own = self.value(rules, position);
        let is_best = |next, mover| own.is_kept_by(self.value(rules, next), mover, position.lead);
        after.iter().map(|next| position.player.is_some_and(|mover| is_best(next, mover))).collect()
    }

    /// The margin from any position of the game's boards; `None` if it is not in the table.
    pub(crate) fn find(&self, rules: &CombinedRules, position: &PositionKey) -> Option<i32> {
        self.0.find(rules, position).map(|value| value.margin)
    }
}

impl Oracle for &Tablebase {
    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32> {
        Ok(Tablebase::margin(self, rules, position))
    }

    fn value(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<Value> {
        Ok(Tablebase::value(self, rules, position))
    }
}
