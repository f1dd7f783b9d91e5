//! When a board ends, and who gets its point.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Board, BoardResult, Player, Scoring};

/// When a last-move-wins board ends. A lone game is played by its usual rules under both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Ending {
    /// The mover wins the board by leaving the opponent no move on it.
    #[default]
    Blocked,
    /// The mover wins the board by leaving neither player a move on it.
    Exhausted,
}

impl Ending {
    pub(crate) const NAMES: [(&str, Self); 2] =
        [("blocked", Self::Blocked), ("exhausted", Self::Exhausted)];
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::NAMES[*self as usize].0)
    }
}

/// What decides the point of one board.
#[derive(Clone, Copy)]
pub(crate) struct PointRule {
    scoring: Scoring,
    misere: bool,
    ending: Ending,
}

impl PointRule {
    pub(crate) fn new(board: &Board, ending: Ending) -> Self {
        Self { scoring: board.scoring(), misere: board.is_misere(), ending }
    }

    /// The result of a board on which `mover` has just moved, if it is finished. `declared` is what
    /// its own rules say.
    #[inline]
    pub(crate) fn result(
        self,
        declared: Option<BoardResult>,
        mover: Player,
        mut can_move: impl FnMut(Player) -> bool,
    ) -> Option<BoardResult> {
        // A move that wins the board still does when it is the last one allowed.
        let stands = |&result: &_| result != BoardResult::Drawn || self.scoring != Scoring::Mixed;
        let result = declared.filter(stands).or_else(|| {
            if can_move(mover.opponent()) {
                return declared;
            }
            match (self.scoring, self.ending) {
                (Scoring::LastMove | Scoring::Mixed, Ending::Blocked) => {
                    Some(BoardResult::Won(mover))
                }
                _ if can_move(mover) => declared,
                (Scoring::Declared, _) => Some(BoardResult::Drawn),
                _ => Some(BoardResult::Won(mover)),
            }
        });
        if self.misere { result.map(BoardResult::swapped) } else { result }
    }

    /// Whether the last open board is played by its usual rules.
    pub(crate) fn is_usual(self) -> bool {
        self.ending == Ending::Blocked || self.scoring == Scoring::Declared
    }
}
