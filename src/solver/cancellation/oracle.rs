//! Best moves and a line, where a move may undo the cancelling.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cancellation, Cancelled, Remainder};
use crate::combined::{CombinedRules, MoveKey, PositionKey};
use crate::game::Player;
use crate::solver::Oracle;
use crate::solver::solution::keeping_among;
use crate::support::budget::Budget;
use crate::support::error::Result;

/// The work for a move that leaves more to solve than there was: at first, and once that has failed.
const ALLOWANCES_FOR_MORE: [f64; 2] = [5e7, 1e5];

pub(super) struct ByCancelling<'a> {
    engine: &'a Cancellation,
    /// `None` where it has given up.
    gains: FxHashMap<Remainder, Option<i32>>,
    /// The size of the position whose moves are being judged.
    size: f64,
    has_given_up: bool,
    budget: &'a Budget,
}

impl<'a> ByCancelling<'a> {
    pub(super) fn new(engine: &'a Cancellation, budget: &'a Budget) -> Self {
        Self { engine, gains: FxHashMap::default(), size: 0.0, has_given_up: false, budget }
    }

    /// With the logarithm of the combinations of its forms.
    fn cancel(&self, rules: &CombinedRules, position: &PositionKey) -> Result<(Cancelled, f64)> {
        let cancelled = self.engine.cancel(rules, position, self.budget)?;
        let forms = cancelled.remainder.forms.chunk_by(|one, next| one == next);
        let size = forms
            .map(|same| same.len() as f64 * self.engine.form(same[0]).size().states.ln())
            .sum();
        Ok((cancelled, size))
    }

    fn solve(
        &mut self,
        rules: &CombinedRules,
        cancelled: &Cancelled,
        allowance: f64,
    ) -> Result<i32> {
        let gain = match self.gains.get(&cancelled.remainder) {
            Some(&Some(gain)) => gain,
            _ => self.engine.solve(rules, &cancelled.remainder, allowance, self.budget)?,
        };
        self.gains.insert(cancelled.remainder.clone(), Some(gain));
        Ok(cancelled.lead + gain + gain.signum() * cancelled.further_p_boards as i32)
    }
}

impl Oracle for ByCancelling<'_> {
    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32> {
        let (cancelled, size) = self.cancel(rules, position)?;
        (self.size, self.has_given_up) = (size, false);
        self.solve(rules, &cancelled, self.engine.allowance)
    }

    fn secures(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        player: Player,
        margin: i32,
    ) -> Result<bool> {
        let ((cancelled, size), allowance) = (self.cancel(rules, position)?, self.engine.allowance);
        let found = if size <= self.size || self.engine.fits {
            Some(self.solve(rules, &cancelled, allowance)?)
        } else if self.gains.get(&cancelled.remainder) == Some(&None) {
            None
        } else {
            let allowance = allowance.min(ALLOWANCES_FOR_MORE[usize::from(self.has_given_up)]);
            self.budget.unless_too_large(self.solve(rules, &cancelled, allowance))?
        };
        if found.is_none() {
            self.gains.insert(cancelled.remainder, None);
            self.has_given_up = true;
        }
        Ok(found.is_some_and(|found| player.sign() * (found - margin) >= 0))
    }

    fn has_given_up(&self) -> bool {
        self.has_given_up
    }

    /// The move that leaves least to solve, so that the line opens few boards at a time.
    fn best_move(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        margin: i32,
    ) -> Result<Option<MoveKey>> {
        if position.player.is_none() {
            return Ok(None);
        }
        self.size = self.cancel(rules, position)?.1;
        let (mut moves, mut met, mut rated) = (Vec::new(), FxHashSet::default(), Vec::new());
        rules.moves(position, &mut moves);
        moves
            .retain(|it| met.insert((rules.kind_of(it.board), position.boards[it.board], it.code)));
        for played in moves {
            let next = rules.play(position, played);
            rated.push((self.cancel(rules, &next)?.1, played));
        }
        rated.sort_by(|one, other| one.0.total_cmp(&other.0));
        let moves = rated.into_iter().map(|(_, played)| played).collect();
        Ok(keeping_among(self, rules, (position, moves), margin, 1)?.pop())
    }
}
