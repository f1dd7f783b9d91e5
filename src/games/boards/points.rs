//! Boards that are decided by a count.

use std::cmp::Ordering;

use crate::game::{BoardResult, Player};

/// The result when Player 1 and Player 2 end with these counts.
pub(crate) fn most_wins([first, second]: [u32; 2]) -> BoardResult {
    match first.cmp(&second) {
        Ordering::Greater => BoardResult::Won(Player::One),
        Ordering::Equal => BoardResult::Drawn,
        Ordering::Less => BoardResult::Won(Player::Two),
    }
}
