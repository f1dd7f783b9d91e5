//! What a game that can loop may know of its endings: how to number them, and to move backwards.

use super::{MoveCode, Player, Rules};

/// Takes a state's number and a player, and appends the numbers of states in which that player has a move
/// to it, or to an image of it.
pub type Unmoves = dyn Fn(u32, Player, &mut Vec<u32>) + Send + Sync;

/// Lets retrograde analysis work on numbers, with no list of the states or their moves.
///
/// The states are sorted by *material*, which can hold more than the pieces: a pawn's square, say. A move
/// that changes it is a *conversion*, and play never comes back to a material that it has left.
///
/// Each material numbers its states from 0. The methods that take `like` are about the material of that
/// state. Images of a state may share a number, and a state may have several.
pub trait Endgames: Rules {
    /// A key of the state's material, and the state's number there. It is asked about any open state, and
    /// the number may be anything where there are over 2^32.
    fn locate(&self, state: &Self::State) -> (u128, u32);

    /// How many numbers the material has.
    fn numbers(&self, like: &Self::State) -> f64;

    /// About how many there are in all the materials that can follow, and in this one.
    fn numbers_in_all(&self, like: &Self::State) -> f64;

    /// The state with this number, if there is one.
    fn numbered(&self, like: &Self::State, number: u32) -> Option<Self::State>;

    /// Appends those of `player`'s moves that change the material.
    fn conversions(&self, state: &Self::State, player: Player, moves: &mut Vec<MoveCode>);

    /// Moves backwards within the material. Each move there must be found, from some number of the state that
    /// it leaves, for every number of the state that it is made in. Repeats do no harm.
    fn unmoves(&self, like: &Self::State) -> Box<Unmoves>;
}
