//! How an episode ends, for every environment.

use crate::game::Player;

/// The end of an episode, in Gymnasium's terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum EpisodeEnd {
    /// The game is over, with this margin.
    Terminated(i32),
    /// The game could go on, but has had its moves.
    Truncated,
}

impl EpisodeEnd {
    /// `None` while it goes on. The game has a `margin` once it is over.
    #[inline]
    pub(super) fn of(margin: Option<i32>, moves: u64, cap: Option<u64>) -> Option<Self> {
        margin.map(Self::Terminated).or(cap.filter(|&cap| moves >= cap).map(|_| Self::Truncated))
    }

    /// Player 1's and Player 2's. A truncated episode gives none: a learner adds the value of its
    /// last position, which counts the lead already.
    #[inline]
    pub(super) fn rewards(end: Option<Self>) -> [f32; 2] {
        let margin = if let Some(Self::Terminated(margin)) = end { margin } else { 0 };
        Player::BOTH.map(|player| (margin.signum() * player.sign()) as f32)
    }
}
