//! What a game can tell a search: keys, bounds, and the moves worth trying.

use super::company::{Company, CompanyTree};
use super::{BoardResult, MoveCode, Player, Rules, Scoring};
use crate::search::{Key, Options, Root, Tree};
use crate::support::cpu::with_best_instructions;

/// Speeds up a search, which is then compiled for this game.
///
/// A player's *score* is 1 for a win, 0 for a draw and -1 for a loss. A game that is won on points
/// may instead count the points still to be won, net and up to 2,000, if it gives its
/// [`lead`](Self::lead). Where the last move wins, the target is 1. Such a game may also take n spare
/// moves of the mover's off the board, with a [gain](Options::push_scoring) of 1 + n: a target of 1 - n then
/// means that the player has n of them.
///
/// ```
/// use combined_games::games::{Cuts, Key, MoveCode, Options, Player, Rules};
///
/// /// Take one or two tokens; the last move wins.
/// struct Heap(u32);
///
/// impl Cuts for Heap {
///     fn expand(&self, &left: &u32, _: Player, _: i32, options: &mut Options<u32>) -> Option<bool> {
///         if left <= 2 {
///             return Some(left > 0);
///         }
///         for next in [left - 1, left - 2] {
///             options.push(next, i32::from(next % 3 == 0));
///         }
///         None
///     }
///
///     fn key(&self, &left: &u32, _: Player) -> Key {
///         Key::packed(left.into())
///     }
/// }
///
/// impl Rules for Heap {
///     type State = u32;
///
///     fn as_cuts(&self) -> Option<&dyn Cuts<State = u32>> {
///         Some(self)
///     }
///     // ...
/// #   fn start(&self) -> u32 { self.0 }
/// #   fn moves(&self, &left: &u32, _: Player, moves: &mut Vec<MoveCode>) { moves.extend(1..=u64::from(left.min(2))) }
/// #   fn play(&self, left: &u32, _: Player, take: MoveCode) -> u32 { left - take as u32 }
/// #   fn spell(&self, left: &u32) -> String { left.to_string() }
/// #   fn move_name(&self, _: &u32, _: Player, take: MoveCode) -> String { format!("take {take}") }
/// }
/// # use combined_games::{combined::Game, games::Board, solver::Engine, Limits};
/// # let game = Game::new([Board::new("heap", Heap(100))])?;
/// # assert_eq!(combined_games::solve(&game, Engine::Search, &Limits::default())?.best_moves, ["take 1"]);
/// # Ok::<(), combined_games::Error>(())
/// ```
pub trait Cuts: Rules {
    /// Whether `player`, to move on this board alone and in normal play, can score `target` or more.
    ///
    /// If that is not plain to see, it lists the states after the moves worth trying and gives
    /// `None`. It may leave out a move that fails or that is no better than one which it lists, and
    /// list a simpler state with the same score. An empty list means no. A player who must skip
    /// lists the state itself.
    ///
    /// It is asked about open boards on which `player` has a move, and about the states that it lists.
    fn expand(
        &self,
        state: &Self::State,
        player: Player,
        target: i32,
        options: &mut Options<Self::State>,
    ) -> Option<bool>;

    /// Whether [`expand`](Self::expand) takes tens of microseconds or more, and leaves a player who is
    /// losing few moves. The board alone is then solved by proof-number search, which keeps its whole tree.
    #[inline(always)]
    fn is_costly(&self) -> bool {
        false
    }

    /// The key of an open board as `player` sees it. Equal keys must mean the same game for those
    /// players, in any order of moves, apart from the lead.
    fn key(&self, state: &Self::State, player: Player) -> Key {
        Key::hashed(&(self.canonical(state), player))
    }

    /// The points that `player` is ahead by, if the score counts points. The board is won if the
    /// lead and the score come to more than 0, and drawn if they come to 0.
    fn lead(&self, _state: &Self::State, _player: Player) -> i32 {
        0
    }

    /// `false` if no order of moves, however poor, lets `player` win an open board in normal play.
    fn can_win(&self, _state: &Self::State, _player: Player) -> bool {
        true
    }

    /// Whether having the move never hurts: on every open board, in any order of moves, both players
    /// can move, and each does as well moving first as second. Beside other boards, a search can then
    /// rely on what this one is worth alone.
    fn is_zugzwang_free(&self) -> bool {
        false
    }

    /// A guess at how `player` stands when it is their move on this board alone, from -100 for a
    /// loss to 100 for a win. It orders the moves of a combination.
    fn estimate(&self, _state: &Self::State, _player: Player) -> i8 {
        0
    }

    /// How promising `player`'s move is beside other boards, given the open state that it leaves. By
    /// default, what the opponent could then do here counts double, as it is their turn.
    #[inline(always)]
    fn rank(&self, after: &Self::State, player: Player, _code: MoveCode) -> i32 {
        i32::from(self.estimate(after, player))
            - 2 * i32::from(self.estimate(after, player.opponent()))
    }

    /// `true` only if `player` has a move that wins an open board at once.
    #[inline(always)]
    fn wins_at_once(&self, _state: &Self::State, _player: Player) -> bool {
        false
    }

    /// What `player` is sure of on an open board by *following*: 1 for a win, 0 for a draw, and -1 if
    /// nothing is known.
    ///
    /// The opponent, who cannot win at once, is to move, and has a move as long as the board is open. The
    /// follower answers each one on this board, and so makes its last move. `with_pass` changes that
    /// once. There is then a move of the opponent's that the follower does not answer, and that the
    /// follower can make instead if the opponent passes first.
    #[inline(always)]
    fn follow_up(&self, _state: &Self::State, _player: Player, _with_pass: bool) -> i32 {
        -1
    }

    /// Whether [`follow_up`](Self::follow_up) knows so much that a search beside other boards reaches
    /// nearly as far as one of the board alone.
    fn has_follow_up(&self) -> bool {
        false
    }

    /// The question whether `player`, to move, gains `target` or more on this board and its company.
    #[doc(hidden)]
    fn root_in(
        &self,
        company: Company,
        state: &Self::State,
        player: Player,
        target: i32,
    ) -> Root<'_> {
        CompanyTree::root(self, company, state.clone(), player, target)
    }

    /// The question whether `player`, to move, gets `result` or better. A vtable holds this method
    /// once for each game, which is what compiles the search for it.
    #[doc(hidden)]
    fn root(&self, state: &Self::State, player: Player, result: BoardResult) -> Root<'_> {
        let target = player.sign() * result.points() - self.lead(state, player);
        Root::new(LoneBoardTree { game: self, state: state.clone(), player }, target)
    }
}

/// [`Cuts::expand`], compiled once for both kinds of tree.
#[inline(never)]
pub(super) fn expand_alone<G: Cuts + ?Sized>(
    game: &G,
    state: &G::State,
    player: Player,
    target: i32,
    options: &mut Options<G::State>,
) -> Option<bool> {
    options.usual_gain = (game.scoring() == Scoring::LastMove).into();
    with_best_instructions(
        #[inline(always)]
        || game.expand(state, player, target, options),
    )
}

/// A board that is played alone.
struct LoneBoardTree<'a, G: Cuts + ?Sized> {
    game: &'a G,
    state: G::State,
    player: Player,
}

impl<G: Cuts + ?Sized> Clone for LoneBoardTree<'_, G> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), ..*self }
    }
}

impl<G: Cuts + ?Sized> Tree for LoneBoardTree<'_, G> {
    type Move = G::State;

    #[inline(always)]
    fn expand(&mut self, target: i32, options: &mut Options<G::State>) -> Option<bool> {
        expand_alone(self.game, &self.state, self.player, target, options)
    }

    #[inline(always)]
    fn is_costly(&self) -> bool {
        self.game.is_costly()
    }

    fn key(&self) -> Key {
        self.game.key(&self.state, self.player)
    }

    #[inline(always)]
    fn key_after(&self, next: &G::State) -> Key {
        self.game.key(next, self.player.opponent())
    }

    #[inline(always)]
    fn play(&mut self, next: &mut G::State) {
        std::mem::swap(&mut self.state, next);
        self.player = self.player.opponent();
    }

    #[inline(always)]
    fn undo(&mut self, before: &mut G::State) {
        self.play(before);
    }
}
