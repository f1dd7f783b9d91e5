//! Which of two values Left prefers, and who wins a value.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;

use super::{CanonicalForm, CanonicalForms, Invariants};
use crate::game::Player;
use crate::games::operators::numeral::Numeral;
use crate::support::error::Result;

/// Who wins a last-move-wins game. Left is Player 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum OutcomeClass {
    /// Left wins, whoever starts.
    L,
    /// Right wins, whoever starts.
    R,
    /// Whoever starts wins.
    N,
    /// Whoever starts loses.
    P,
}

impl OutcomeClass {
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::L => "Left, who is Player 1, wins whoever starts",
            Self::R => "Right, who is Player 2, wins whoever starts",
            Self::N => "whoever starts wins",
            Self::P => "whoever starts loses",
        }
    }
}

impl fmt::Display for OutcomeClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["L", "R", "N", "P"][*self as usize])
    }
}

/// Whether one game is at most another, where their stops are enough to tell.
pub(super) fn by_stops(low: &Invariants, high: &Invariants) -> Option<bool> {
    if low.stops[0] > high.stops[0] || low.stops[1] > high.stops[1] {
        return Some(false);
    }
    (low.stops[0] < high.stops[1]).then_some(true)
}

impl CanonicalForms {
    /// `None` if the two are incomparable.
    pub(crate) fn order(&mut self, a: CanonicalForm, b: CanonicalForm) -> Result<Option<Ordering>> {
        Ok(match (self.at_most(a, b)?, self.at_most(b, a)?) {
            (true, true) => Some(Ordering::Equal),
            (true, false) => Some(Ordering::Less),
            (false, true) => Some(Ordering::Greater),
            (false, false) => None,
        })
    }

    pub(crate) fn outcome_class(&mut self, value: CanonicalForm) -> Result<OutcomeClass> {
        Ok(match self.order(value, CanonicalForm::ZERO)? {
            Some(Ordering::Greater) => OutcomeClass::L,
            Some(Ordering::Less) => OutcomeClass::R,
            Some(Ordering::Equal) => OutcomeClass::P,
            None => OutcomeClass::N,
        })
    }

    /// Whether `a` is at least as good as `b` for `player`.
    #[inline]
    pub(crate) fn favours(
        &mut self,
        player: Player,
        a: CanonicalForm,
        b: CanonicalForm,
    ) -> Result<bool> {
        if player == Player::One { self.at_most(b, a) } else { self.at_most(a, b) }
    }

    #[inline]
    fn at_most(&mut self, low: CanonicalForm, high: CanonicalForm) -> Result<bool> {
        match by_stops(self.invariants(low), self.invariants(high)) {
            Some(answer) => Ok(answer),
            None => Ok(low == high || self.at_most_closely(low, high)?),
        }
    }

    fn at_most_closely(&mut self, low: CanonicalForm, high: CanonicalForm) -> Result<bool> {
        if let (Some(low), Some(high)) = (self.as_numeral(low), self.as_numeral(high)) {
            // Their numbers are equal. One up beats every nimber but star; two beat star too.
            return Ok(match (high.ups - low.ups, high.nimber ^ low.nimber) {
                (0, nimber) => nimber == 0,
                (1, nimber) => nimber != 1,
                (ups, _) => ups > 1,
            });
        }
        let low = self.nearest_alike(low, self.remote_nimber(high));
        let high = self.nearest_alike(high, self.remote_nimber(low));
        if let Some(&known) = self.at_most.get(&[low, high]) {
            return Ok(known);
        }
        let answer = self.descend(|values| {
            Ok(!values.can_reach(Player::One, low, high)?
                && !values.can_reach(Player::Two, high, low)?)
        })?;
        self.at_most.insert([low, high], answer);
        Ok(answer)
    }

    /// Whether `player` has a move in `game` to something as good as `mark`. The two are not both
    /// numbers, so a move in a number is never the only such one.
    fn can_reach(
        &mut self,
        player: Player,
        game: CanonicalForm,
        mark: CanonicalForm,
    ) -> Result<bool> {
        if !self.is_number(game) {
            for option in self.options(game, player)? {
                if self.favours(player, option, mark)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// `value`, with a huge nimber cut down to `remote`: the game it is compared with cannot tell.
    fn nearest_alike(&mut self, value: CanonicalForm, remote: u64) -> CanonicalForm {
        match self.as_numeral(value) {
            Some(numeral) if numeral.ups == 0 && numeral.nimber > remote => {
                self.numeral(Numeral { nimber: remote, ..numeral })
            }
            _ => value,
        }
    }
}
