//! What a game must say about itself.

use std::fmt;
use std::hash::Hash;

use super::{
    Cuts, Diagram, Endgames, Formula, HeapGame, Observable, Playouts, Size, Splitting,
    Translatable, spelling,
};
use crate::support::error::Result;

/// One of the two players. Each keeps the same side on every board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Player {
    /// Moves first: White, X, Left, vertical.
    One,
    /// Moves second: Black, O, Right, horizontal.
    Two,
}

impl Player {
    /// One player, or both if none is named.
    pub(crate) fn or_both(only: Option<Self>) -> impl Iterator<Item = Self> {
        Self::BOTH.into_iter().filter(move |&player| only.is_none_or(|only| only == player))
    }

    pub(crate) const BOTH: [Self; 2] = [Self::One, Self::Two];
    /// The ways in which a user may name a side.
    pub(crate) const NAMES: [(&str, Self); 4] =
        [("1", Self::One), ("2", Self::Two), ("first", Self::One), ("second", Self::Two)];

    /// The other player.
    #[inline]
    #[must_use]
    pub fn opponent(self) -> Self {
        match self {
            Self::One => Self::Two,
            Self::Two => Self::One,
        }
    }

    /// 0 for Player 1 and 1 for Player 2.
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    /// Turns a value for Player 1 into one for this player, and back.
    #[inline]
    pub(crate) fn sign(self) -> i32 {
        1 - 2 * self as i32
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Player {}", self.index() + 1)
    }
}

/// How a board ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BoardResult {
    /// This player won it.
    Won(Player),
    /// Nobody did.
    Drawn,
}

impl BoardResult {
    /// Player 1's points minus Player 2's.
    #[inline]
    pub(crate) fn points(self) -> i32 {
        match self {
            Self::Won(player) => player.sign(),
            Self::Drawn => 0,
        }
    }

    /// The result with winner and loser swapped.
    #[inline]
    pub(crate) fn swapped(self) -> Self {
        match self {
            Self::Won(player) => Self::Won(player.opponent()),
            Self::Drawn => Self::Drawn,
        }
    }
}

/// What decides a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scoring {
    /// The last player to move wins. [`Rules::result`] may also give the mover the board at once.
    LastMove,
    /// [`Rules::result`] alone decides. A player with no move waits, and a board on which nobody
    /// can move and that has no result is drawn.
    Declared,
    /// The last player to move wins, unless [`Rules::result`] ends the board first, with any result.
    Mixed,
}

/// A move on one board, in a numbering of the game's own choice below 2^48.
pub type MoveCode = u64;

/// The rules of one board.
///
/// In a combined game a player may move twice running on a board, so a state must not assume
/// whose turn it is: each method is told the player. Every line of play must end, unless the game
/// says that it [can loop](Self::can_loop).
pub trait Rules: Send + Sync + 'static {
    /// Everything on the board. Equal states must have the same future.
    type State: Clone + Eq + Hash + Send + Sync + 'static;

    /// The board before any move.
    fn start(&self) -> Self::State;

    /// Appends each of `player`'s moves once, in an order that depends on the arguments alone.
    /// It is not called on a state that has a [`result`](Self::result).
    fn moves(&self, state: &Self::State, player: Player, moves: &mut Vec<MoveCode>);

    /// The state after a move that [`moves`](Self::moves) gave for the same state and player.
    fn play(&self, state: &Self::State, player: Player, code: MoveCode) -> Self::State;

    /// The state on one line, with `/` between rows. Different states must be spelled
    /// differently, in more than letter case.
    fn spell(&self, state: &Self::State) -> String;

    /// A short name that no other move of this state and player has. Policy files hold it, so a
    /// spreadsheet must not take it for a number, a date or a formula.
    fn move_name(&self, state: &Self::State, player: Player, code: MoveCode) -> String;

    /// What decides the board: by default, the last move.
    fn scoring(&self) -> Scoring {
        Scoring::LastMove
    }

    /// The result, if the move that `mover` has just made ended the board whatever moves remain.
    /// It is also asked of the start, with Player 2 as the mover.
    fn result(&self, _state: &Self::State, _mover: Player) -> Option<BoardResult> {
        None
    }

    /// Whether the state has a [`result`](Self::result) however it came about. Override it where
    /// that depends on who has just moved, as stalemate does.
    fn has_ended(&self, state: &Self::State) -> bool {
        Player::BOTH.into_iter().any(|mover| self.result(state, mover).is_some())
    }

    /// Whether a state can come back. If play goes on for ever, the board is drawn.
    fn can_loop(&self) -> bool {
        false
    }

    /// Whether a state says whose turn it is, by giving the other player no move. The scoring is then
    /// [`Scoring::Declared`]. Beside other boards it would be another game, so it is refused there.
    fn fixes_turn(&self) -> bool {
        false
    }

    /// Whether `player` has a move. Override it where that is cheaper than listing the moves
    /// into `scratch`, which arrives empty.
    fn can_move(&self, state: &Self::State, player: Player, scratch: &mut Vec<MoveCode>) -> bool {
        self.moves(state, player, scratch);
        !scratch.is_empty()
    }

    /// One fixed representative of the state's turned and mirrored images. The players keep
    /// their sides.
    fn canonical(&self, state: &Self::State) -> Self::State {
        state.clone()
    }

    /// The state as lines of text, for people.
    fn draw(&self, state: &Self::State) -> Vec<String> {
        vec![self.spell(state)]
    }

    /// The state as shapes, with the places of `player`'s moves. Without one, [`draw`](Self::draw) is shown.
    #[doc(hidden)]
    fn diagram(&self, _state: &Self::State, _player: Player) -> Option<Diagram> {
        None
    }

    /// The state that [`spell`](Self::spell) writes as `text`, or that the game's own players write so.
    /// The default looks for it among the first million states that play can reach; a larger game should
    /// read it directly.
    ///
    /// # Errors
    ///
    /// [`Error::input`](crate::Error::input) with the cause, if the text is no state of this game.
    fn parse_state(&self, text: &str) -> Result<Self::State> {
        spelling::find_state(self, text)
    }

    /// The player to move, if the text that [`parse_state`](Self::parse_state) has read names one,
    /// as a FEN does.
    fn parse_player(&self, _text: &str) -> Option<Player> {
        None
    }

    /// Refuses a state in which it cannot be `player`'s turn while the board is played alone.
    ///
    /// # Errors
    ///
    /// [`Error::input`](crate::Error::input) with the cause.
    fn check_turn(&self, _state: &Self::State, _player: Player) -> Result<()> {
        Ok(())
    }

    /// Appends some of `player`'s moves, among them every one that is called `name`. That is in
    /// lower case, without spaces, and cut off at any comma. A game with millions of moves
    /// overrides this, so that reading one does not list them all.
    fn moves_called(
        &self,
        state: &Self::State,
        player: Player,
        _name: &str,
        moves: &mut Vec<MoveCode>,
    ) {
        self.moves(state, player, moves);
    }

    /// If `text` begins with a move as the game's own players write it, such as `Nf3`, the move's
    /// [name](Self::move_name) and the bytes that it takes. The move need not be legal.
    ///
    /// # Errors
    ///
    /// [`Error::input`](crate::Error::input) with the cause, if there is more to say than that it is illegal.
    fn parse_move(
        &self,
        _state: &Self::State,
        _player: Player,
        _text: &str,
    ) -> Result<Option<(String, usize)>> {
        Ok(None)
    }

    /// A name for everything in the rules but the start. Boards of one type and family share their
    /// work, and count as identical when their states are equal.
    fn family(&self) -> Option<String> {
        None
    }

    /// How much there is to play from a state.
    fn size_estimate(&self, _state: &Self::State) -> Size {
        Size::default()
    }

    /// `Some(self)` for a game that implements [`Cuts`].
    fn as_cuts(&self) -> Option<&dyn Cuts<State = Self::State>> {
        None
    }

    /// `Some(self)` for a game that implements [`Endgames`].
    fn as_endgames(&self) -> Option<&dyn Endgames<State = Self::State>> {
        None
    }

    /// `Some(self)` for a game that implements [`Playouts`].
    fn as_playouts(&self) -> Option<&dyn Playouts<State = Self::State>> {
        None
    }

    /// `Some(self)` for a game that implements [`HeapGame`].
    fn as_heap_game(&self) -> Option<&dyn HeapGame<State = Self::State>> {
        None
    }

    /// `Some(self)` for a game that implements [`Splitting`].
    fn as_splitting(&self) -> Option<&dyn Splitting<State = Self::State>> {
        None
    }

    /// `Some(self)` for a game that implements [`Observable`].
    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        None
    }

    /// `Some(self)` for a game that implements [`Translatable`].
    fn as_translatable(&self) -> Option<&dyn Translatable<State = Self::State>> {
        None
    }

    /// `Some(self)` for a game that implements [`Formula`].
    fn as_formula(&self) -> Option<&dyn Formula<State = Self::State>> {
        None
    }
}
