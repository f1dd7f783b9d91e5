//! A gain and its distance in one number, of which the player to move wants the greatest.

use crate::support::error::{Error, Result};
use crate::support::text;

/// The score of a player who has no move.
pub(super) const NO_MOVE: i32 = i32::MIN;

/// A score is the points still to be won times `unit`, brought nearer to 0 by their distance. So a
/// quick gain beats a slow one, a slow loss beats a quick one, and endless play is 0.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    unit: i32,
}

impl Scale {
    pub(super) fn for_boards(boards: usize) -> Self {
        Self { unit: i32::MAX / (boards as i32 + 2) }
    }

    /// The score of a move that gains so many points, and leaves the opponent with `theirs`.
    #[inline]
    pub(super) fn of_move(self, gain: i8, theirs: i32) -> i32 {
        let (gain, score) = (i32::from(gain), i32::from(gain) * self.unit - theirs);
        let cancels = gain * theirs > 0 && theirs.abs() < self.unit;
        if cancels { 0 } else { score - score.signum() }
    }

    /// `false` for [`NO_MOVE`] plus any count of moves: over four million of them, even among 1,000 boards.
    #[inline(always)]
    pub(super) fn is_score(self, held: i32) -> bool {
        held >= NO_MOVE + 2 * (self.unit - 1)
    }

    /// The points still to be won, and their distance.
    pub(super) fn split(self, score: i32) -> (i32, u32) {
        let (size, unit) = (score.unsigned_abs(), self.unit.unsigned_abs());
        let points = size.div_ceil(unit);
        (score.signum() * points as i32, points * unit - size)
    }

    /// Fails if one more move would not fit.
    pub(super) fn check(self, size: i32) -> Result<()> {
        if size % self.unit != 1 {
            return Ok(());
        }
        let moves = text::count(f64::from(self.unit - 1));
        Err(Error::limit(format!("best play takes {moves} moves or more, which is the limit")))
    }
}
