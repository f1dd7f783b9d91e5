//! A board's states, with the rule that ends it.

use super::Ending;
use crate::game::arena::{StateArena, StateId};
use crate::game::{Board, BoardResult, MoveCode, Player, PointRule};

/// The states of all boards that have the same rules, under one ending.
pub(crate) struct BoardStateCache {
    pub(crate) arena: Box<dyn StateArena>,
    rule: PointRule,
}

impl Clone for BoardStateCache {
    fn clone(&self) -> Self {
        Self { arena: self.arena.duplicate(), ..*self }
    }
}

impl BoardStateCache {
    pub(crate) fn new(board: &Board, ending: Ending) -> Self {
        Self { arena: board.arena(), rule: PointRule::new(board, ending) }
    }

    /// The scratch id after a move, and the board's result if the move finished it.
    #[inline]
    pub(crate) fn play(
        &mut self,
        id: StateId,
        mover: Player,
        code: MoveCode,
    ) -> (StateId, Option<BoardResult>) {
        let next = self.arena.play(id, mover, code);
        (next, self.result(next, mover))
    }

    /// The board's result, if it is finished once `mover` has moved to this state.
    #[inline]
    pub(crate) fn result(&mut self, id: StateId, mover: Player) -> Option<BoardResult> {
        let declared = self.arena.result(id, mover);
        self.rule.result(declared, mover, |player| self.arena.can_move(id, player))
    }
}
