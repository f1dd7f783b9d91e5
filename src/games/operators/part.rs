//! A board inside another: a term of a sum, an option in braces, or the game under a minus sign.

use std::sync::{Mutex, MutexGuard};

use crate::game::arena::{StateArena, StateId};
use crate::game::{Board, BoardResult, MoveCode, Player, Scoring, Status};
use crate::support::error::{Error, Result};
use crate::support::sync::locked;

/// The numbers of its ids depend on which thread met them first, so they are only ever compared
/// for equality.
pub(crate) struct Part {
    pub(crate) board: Board,
    arena: Mutex<Box<dyn StateArena>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PartState {
    id: StateId,
    /// Whether a move has ended the part at once.
    pub(super) ended: bool,
}

impl Part {
    pub(crate) const MISERE_HELP: &str = "misère play belongs to the whole, as in misere(a + b); \
        `&` would be another game, in which each board is a point";

    const OTHERS_HELP: &str = "only last-move-wins games can; `&` combines games of any kind";

    /// The board must be one that the last move wins, or be under a minus sign.
    pub(crate) fn new(board: Board) -> Self {
        Self { arena: Mutex::new(board.arena()), board }
    }

    /// Refuses a board that the last move does not win; `role` is as in "a term of a sum".
    pub(crate) fn normal(board: Board, role: &str) -> Result<Self> {
        if board.is_normal() {
            return Ok(Self::new(board));
        }
        board.require_free_turns(role)?;
        board.require_an_end(role)?;
        let (reason, help) = match board.scoring() {
            Scoring::LastMove => ("the last move loses it", Self::MISERE_HELP),
            Scoring::Declared => ("it can be drawn or won on points", Self::OTHERS_HELP),
            Scoring::Mixed => ("it can end before its last move", Self::OTHERS_HELP),
        };
        Err(Error::input(format!("{board} cannot be {role}: {reason}")).with_help(help))
    }

    fn arena(&self) -> MutexGuard<'_, Box<dyn StateArena>> {
        locked(&self.arena)
    }

    pub(super) fn start(&self) -> PartState {
        let mut arena = self.arena();
        let id = arena.insert(&self.board);
        PartState { id, ended: self.board.is_over() }
    }

    pub(super) fn parse_state(&self, text: &str) -> Result<PartState> {
        let board = self.board.parse_state(text)?;
        let ended = board.instance.has_ended();
        Ok(PartState { id: self.arena().insert(&board), ended })
    }

    /// The part's board in a state.
    pub(super) fn at(&self, state: PartState) -> Board {
        let status = if state.ended { Status::Finished(None) } else { Status::Open };
        self.board.at(self.arena().instance(state.id), status)
    }

    /// How the part ended, when `mover` probably moved last.
    pub(super) fn result(&self, state: PartState, mover: Player) -> Option<BoardResult> {
        let arena = self.arena();
        arena.result(state.id, mover).or_else(|| arena.result(state.id, mover.opponent()))
    }

    pub(super) fn moves(&self, state: PartState, player: Player, moves: &mut Vec<MoveCode>) {
        if !state.ended {
            self.arena().moves(state.id, player, moves);
        }
    }

    /// See [`Rules::moves_called`](crate::game::Rules::moves_called).
    pub(super) fn moves_called(
        &self,
        state: PartState,
        player: Player,
        name: &str,
    ) -> Vec<MoveCode> {
        if state.ended { Vec::new() } else { self.at(state).instance.moves_called(player, name) }
    }

    pub(super) fn can_move(&self, state: PartState, player: Player) -> bool {
        // A board that is cut short must still show whether its last move left another.
        (!state.ended || self.board.scoring() == Scoring::Mixed)
            && self.arena().can_move(state.id, player)
    }

    pub(super) fn play(&self, state: PartState, player: Player, code: MoveCode) -> PartState {
        let mut arena = self.arena();
        let scratch = arena.play(state.id, player, code);
        let id = arena.keep(scratch);
        arena.rewind(0);
        PartState { id, ended: arena.result(id, player).is_some() }
    }

    pub(super) fn canonical(&self, state: PartState) -> PartState {
        PartState { id: self.arena().canonical(state.id), ..state }
    }

    pub(super) fn spell(&self, state: PartState) -> String {
        self.arena().spell(state.id)
    }

    pub(super) fn draw(&self, state: PartState) -> Vec<String> {
        self.arena().draw(state.id)
    }

    pub(super) fn move_name(&self, state: PartState, player: Player, code: MoveCode) -> String {
        self.arena().move_name(state.id, player, code)
    }
}
