//! Positions and moves as small keys, for work that meets millions of them.

use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use crate::game::arena::StateId;
use crate::game::{MoveCode, Player};

/// The boards, the player to move and the lead. It means something only to the
/// [`CombinedRules`](super::CombinedRules) that made it, and to that one's later clones.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct PositionKey {
    /// A finished board is [`StateId::FINISHED`], except that a lone game keeps its last state.
    pub(crate) boards: SmallVec<[StateId; 4]>,
    /// `None` when the game is over. Skips are already made: this player has a move.
    pub(crate) player: Option<Player>,
    /// Player 1's points minus Player 2's; at the end, the margin.
    pub(crate) lead: i32,
    /// One more than the board on which the opponent has just moved, if `CombinedRules`
    /// [tracks that](super::CombinedRules::tracks_last_board); otherwise 0.
    pub(crate) last_board: u16,
}

impl Hash for PositionKey {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.boards.iter().for_each(|id| id.hash(state));
        let turn = self.player.map_or(0, Player::sign) + 4 * i32::from(self.last_board);
        state.write_i64(i64::from(self.lead) << 32 | i64::from(turn as u32));
    }
}

impl Clone for PositionKey {
    #[inline]
    fn clone(&self) -> Self {
        // Copying a few ids by their number would be a call of `memmove`.
        let boards = match self.boards[..] {
            [only] => SmallVec::from_buf_and_len([only; 4], 1),
            [first, second] => SmallVec::from_buf_and_len([first, second, second, second], 2),
            _ => SmallVec::from_slice(&self.boards),
        };
        Self { boards, ..*self }
    }
}

impl PositionKey {
    /// Who is to move, as arrays say it: 1 or 2, or 0 at the end.
    #[inline]
    pub(crate) fn player_number(&self) -> i8 {
        self.player.map_or(0, |player| player.index() as i8 + 1)
    }

    /// Each board that is still being played, with its index.
    #[inline]
    pub(crate) fn open_boards(&self) -> impl Iterator<Item = (usize, StateId)> {
        let boards = if self.player.is_some() { &self.boards[..] } else { &[] };
        boards.iter().copied().enumerate().filter(|&(_, id)| id != StateId::FINISHED)
    }
}

/// A move on one of the boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MoveKey {
    pub(crate) board: usize,
    pub(crate) code: MoveCode,
}
