//! A board's states, with the rule that ends it.

use super::Ending;
use super::turns::PointRule;
use crate::game::arena::{StateArena, StateId};
use crate::game::{Board, BoardResult, MoveCode, Player};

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
        let declared = self.arena.result(next, mover);
        (next, self.rule.result(declared, mover, |player| self.arena.can_move(next, player)))
    }
}
