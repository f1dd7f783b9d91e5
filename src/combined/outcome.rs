//! Who wins a whole game.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::game::Player;

/// Who wins the whole game. The order is Player 1's: `P < D < N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Outcome {
    /// Player 2 wins.
    P,
    /// A draw.
    D,
    /// Player 1 wins.
    N,
}

impl Outcome {
    /// The outcome of a game that Player 1 ends `margin` points ahead.
    #[inline]
    pub fn of_margin(margin: i32) -> Self {
        match margin.cmp(&0) {
            Ordering::Less => Self::P,
            Ordering::Equal => Self::D,
            Ordering::Greater => Self::N,
        }
    }

    /// 1 if `player` wins, 0 for a draw and -1 for a loss.
    #[inline]
    pub fn value_for(self, player: Player) -> i32 {
        (self as i32 - 1) * player.sign()
    }

    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::P => "Player 2 wins",
            Self::D => "a draw",
            Self::N => "Player 1 wins",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["P", "D", "N"][*self as usize])
    }
}
