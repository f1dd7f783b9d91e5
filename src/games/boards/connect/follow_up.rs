//! What a player is sure of by answering every move in the same column.
//!
//! These are Allis's rules claimeven, baseinverse and aftereven, and his odd threats ("A
//! knowledge-based approach of Connect-Four", 1988). The empty cells of each column are paired from
//! the top, or from a cell that wins for the follower. The follower takes the upper cell of each
//! pair. Where a column's lowest cell is left over, the follower answers it with another such cell.
//!
//! A pass counts as one more such cell. Whoever gets the cell that is paired with it, the rest of that
//! column is still paired, and the score assumes that the opponent gets it.

use super::cuts::Bitboards;
use crate::games::boards::lines::union;
use crate::games::boards::word::Word;

impl<W: Word, const LENGTH: usize> Bitboards<'_, W, LENGTH> {
    /// The least score of the first of `sides`, who has just moved. `threats` are the cells that
    /// win for that player and cannot be played yet.
    #[inline(always)]
    pub(super) fn follow_up(
        &self,
        sides: [W; 2],
        empty: W,
        landings: W,
        threats: W,
        with_pass: bool,
    ) -> i32 {
        let lower = W::of(self.game.odd_rows);
        if empty.count_ones().is_multiple_of(2) != with_pass {
            return self.by_pairs(sides, empty, landings, lower, threats & !lower);
        }
        // The cells can be paired only if one column ends at a threat on one of the other rows.
        for threat in (threats & lower).singles() {
            let column =
                W::of(self.game.stacks[self.game.column_of(threat.trailing_zeros().into())]);
            let lower = lower ^ column;
            if self.by_pairs(sides, empty, landings, lower, threats & !lower) > 0 {
                return 1;
            }
        }
        -1
    }

    /// The same for one pairing, whose lower cells are `lower`. Play never passes any of the `ends`.
    #[inline(always)]
    fn by_pairs(&self, [own, other]: [W; 2], empty: W, landings: W, lower: W, ends: W) -> i32 {
        let (open, spare) = (empty & !self.above(ends), landings & !lower);
        let (own, other) = (own | open & !lower & !spare, other | open & lower);
        let first = spare.first();
        let second = spare ^ first;
        if second.is_zero() || second != second.first() {
            return self.score([own, other | spare], ends);
        }
        match self.score([own | first, other | second], ends) {
            -1 => -1,
            one_way => one_way.min(self.score([own | second, other | first], ends)),
        }
    }

    /// The follower's least score, if each side can get no more than these cells.
    #[inline(always)]
    fn score(&self, [own, other]: [W; 2], ends: W) -> i32 {
        let (mine, theirs) = (self.lines.within(own), self.lines.within(other));
        // A line that lies above one of the follower's comes too late.
        let mut in_time = W::zero();
        for way in 0..4 {
            in_time |= theirs[way] & !self.above(mine[way]);
        }
        if in_time.is_zero() { i32::from(!(union(mine) | ends).is_zero()) } else { -1 }
    }
}
