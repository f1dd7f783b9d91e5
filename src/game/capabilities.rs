//! What a game may know about itself, beyond its rules. Each is offered through a method of
//! [`Rules`], and makes some work faster without changing its result.

use super::{BoardResult, HeapRule, MoveCode, Player, Rules};
use crate::support::random::Random;

/// Rough upper estimates, to choose an engine and to refuse hopeless work. Zero means unknown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Size {
    pub(crate) states: f64,
    pub(crate) moves: f64,
}

impl Size {
    /// The states that can be reached when the players move in any order, and the moves of one
    /// player in one state.
    pub fn new(states: f64, moves: f64) -> Self {
        Self { states, moves }
    }

    /// The size of sorted parts side by side, where equal parts can change places.
    pub(crate) fn of_parts<T: Eq>(parts: &[T], size: impl Fn(&T) -> Self) -> Self {
        let each = parts.chunk_by(T::eq).flat_map(|same| (0..).map(f64::from).zip(same));
        each.fold(Self::new(1.0, 0.0), |all, (equal_before, part)| {
            let Self { states, moves } = size(part);
            Self::new(
                all.states * (states + equal_before) / (1.0 + equal_before),
                all.moves + moves,
            )
        })
    }

    pub(crate) fn moves_in_all(self) -> f64 {
        self.states.max(1.0) * self.moves.max(1.0)
    }
}

/// A quicker way to the end of a random game, on the board alone and in normal play.
pub trait Playouts: Rules {
    /// A result, drawn as uniformly random play would draw it with `player` to move.
    fn playout(&self, state: &Self::State, player: Player, random: &mut Random) -> BoardResult;

    /// The same, with the number of moves that it made, which count among a learner's steps. The
    /// default suits a playout that fills the board: it counts the moves that `player` has.
    fn counted_playout(
        &self,
        state: &Self::State,
        player: Player,
        random: &mut Random,
    ) -> (BoardResult, u64) {
        let mut moves = Vec::new();
        self.moves(state, player, &mut moves);
        (self.playout(state, player, random), moves.len() as u64)
    }
}

/// A last-move-wins game whose states are heaps of tokens. They are then valued by Grundy values
/// and, where a period is proved, solved at any size.
pub trait HeapGame: Rules {
    /// The moves that every heap allows.
    fn heap_rule(&self) -> HeapRule;

    /// The size of each heap.
    fn heaps(&self, state: &Self::State) -> Vec<u64>;

    /// Under [`HeapRule::no_repeat`], the amount last taken from the one heap; 0 at the start.
    fn last_take(&self, _state: &Self::State) -> u64 {
        0
    }

    /// The move that takes `take` tokens from the heap at an index and splits off `smaller` of the
    /// rest; `None` if an equal heap's move stands for it. [`Rules::moves`] must list them by heap,
    /// then by `take`, then by `smaller`. By default the code is `take`, which suits one heap.
    fn heap_move(
        &self,
        _state: &Self::State,
        _heap: usize,
        take: u64,
        _smaller: u64,
    ) -> Option<MoveCode> {
        Some(take)
    }
}

/// A last-move-wins game whose states fall into parts that no move joins.
pub trait Splitting: Rules {
    /// Appends states whose disjunctive sum plays like this one. Parts that play alike should be
    /// equal states, so that each is valued once.
    fn split(&self, state: &Self::State, parts: &mut Vec<Self::State>);

    /// A part that plays like this one with the players' sides swapped, if the board has one.
    fn negative(&self, _part: &Self::State) -> Option<Self::State> {
        None
    }

    /// Whether some boards fall apart so early that their values beat a search by the game's
    /// [`Cuts`](super::Cuts). Both are then tried.
    fn splits_early(&self) -> bool {
        false
    }
}

/// A last-move-wins game whose values follow from a formula.
pub trait Formula: Rules {
    /// What the state equals in any disjunctive sum.
    fn value(&self, state: &Self::State) -> KnownValue;
}

/// A value that a [`Formula`] gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KnownValue {
    /// So many spare moves for Player 1.
    Integer(i64),
    /// A Nim heap of this size.
    Nimber(u64),
}
