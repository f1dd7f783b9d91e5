//! What a position is worth, where it also matters how soon.

use crate::game::Player;

/// The result of best play from a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Value {
    pub(crate) margin: i32,
    /// The moves until the lead equals the margin, if the player who gains by that hurries and the
    /// other resists. Always 0 in a game that cannot loop, where nobody needs to hurry.
    pub(crate) distance: u32,
}

impl Value {
    pub(crate) fn timeless(margin: i32) -> Self {
        Self { margin, distance: 0 }
    }

    /// Whether a move to `next` is perfect play, from a position with this value and `lead`. It
    /// must keep the margin, and bring it nearer if endless play would cost `mover` something.
    #[inline]
    pub(crate) fn is_kept_by(self, next: Self, mover: Player, lead: i32) -> bool {
        let may_wait = self.distance == 0 || mover.sign() * (self.margin - lead) < 0;
        next.margin == self.margin && (may_wait || next.distance < self.distance)
    }

    /// Orders the positions that `mover` can go to from one with this `lead`: by margin, and then
    /// the quickest gain or the slowest loss.
    pub(crate) fn merit(self, mover: Player, lead: i32) -> (i32, i64) {
        let is_losing = mover.sign() * (self.margin - lead) < 0;
        (mover.sign() * self.margin, i64::from(self.distance) * if is_losing { 1 } else { -1 })
    }
}
