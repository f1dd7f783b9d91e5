//! Steps through a game by its rules.

use super::{BoardStateCache, Game, MoveKey, Position, PositionKey};
use crate::game::arena::{StateArena, StateId};
use crate::game::{Board, BoardResult, MoveCode, Player, Status};
use crate::support::error::Result;
use crate::support::random::Random;

/// Games are not played out beyond this many moves.
pub(crate) const LONGEST_GAME: usize = 10_000_000;

/// Makes and remembers the board states that play meets, so it also serves games too large to list.
#[derive(Clone)]
pub(crate) struct CombinedRules {
    game: Game,
    /// Whether positions differ by [`PositionKey::last_board`].
    pub(crate) tracks_last_board: bool,
    /// See [`Game::move_cap`]. Playouts obey it.
    pub(crate) move_cap: Option<u64>,
    caches: Vec<BoardStateCache>,
    /// Boards with the same rules share a cache.
    kinds: Vec<usize>,
    codes: Vec<MoveCode>,
    playout_moves: Vec<MoveKey>,
}

impl CombinedRules {
    /// Fails if a position would have too many moves to list.
    pub(crate) fn new(game: &Game) -> Result<Self> {
        let (mut caches, mut kinds) = (Vec::new(), Vec::new());
        game.check_width()?;
        for (index, board) in game.boards().iter().enumerate() {
            let twin = game.boards()[..index].iter().position(|other| other.same_rules(board));
            kinds.push(twin.map_or(caches.len(), |twin| kinds[twin]));
            if twin.is_none() {
                caches.push(BoardStateCache::new(board, game.ending_in_play()));
            }
        }
        Ok(Self {
            game: game.clone(),
            tracks_last_board: false,
            move_cap: game.move_cap(None),
            caches,
            kinds,
            codes: Vec::new(),
            playout_moves: Vec::new(),
        })
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    /// The moves after which a game is cut off, or given up.
    #[inline]
    pub(crate) fn longest_game(&self) -> u64 {
        self.move_cap.unwrap_or(LONGEST_GAME as u64)
    }

    /// The states of a board.
    #[inline]
    pub(crate) fn arena(&self, board: usize) -> &dyn StateArena {
        self.caches[self.kinds[board]].arena.as_ref()
    }

    #[inline]
    pub(crate) fn cache(&mut self, board: usize) -> &mut BoardStateCache {
        &mut self.caches[self.kinds[board]]
    }

    /// The same number for boards with the same rules.
    pub(crate) fn kind_of(&self, board: usize) -> usize {
        self.kinds[board]
    }

    pub(crate) fn start(&mut self) -> PositionKey {
        self.key(&self.game.start())
    }

    /// The key of a position of this game.
    pub(crate) fn key(&mut self, position: &Position) -> PositionKey {
        let id = |(index, board): (usize, Option<_>)| {
            board.map_or(StateId::FINISHED, |board| self.cache(index).arena.insert(board))
        };
        let boards = position.shown_boards().enumerate().map(id).collect();
        PositionKey { boards, player: position.player(), lead: position.lead(), last_board: 0 }
    }

    /// One of the boards, in an open state.
    pub(crate) fn board_at(&self, board: usize, id: StateId) -> Board {
        self.game.boards()[board].at(self.arena(board).instance(id), Status::Open)
    }

    /// The position of a key in which somebody is to move.
    pub(crate) fn position(&self, key: &PositionKey) -> Position {
        let board = |(index, (board, &id)): (usize, (&Board, &StateId))| match id {
            StateId::FINISHED => board.finished(),
            _ => self.board_at(index, id),
        };
        let boards = self.game.boards().iter().zip(&key.boards).enumerate().map(board);
        let mover = key.player.map_or(Player::Two, Player::opponent);
        self.game.position(boards.collect(), mover, key.lead)
    }

    /// Replaces `moves` with those of the player to move, board by board.
    #[inline]
    pub(crate) fn moves(&mut self, position: &PositionKey, moves: &mut Vec<MoveKey>) {
        moves.clear();
        let Some(player) = position.player else { return };
        for (board, id) in position.open_boards() {
            self.codes.clear();
            self.caches[self.kinds[board]].arena.moves(id, player, &mut self.codes);
            moves.extend(self.codes.iter().map(|&code| MoveKey { board, code }));
        }
    }

    /// The position after one of [`Self::moves`].
    #[inline]
    pub(crate) fn play(&mut self, position: &PositionKey, played: MoveKey) -> PositionKey {
        let mut next = position.clone();
        let mark = self.arena(played.board).mark();
        self.advance(&mut next, played);
        let arena = &mut self.cache(played.board).arena;
        next.boards[played.board] = arena.keep(next.boards[played.board]);
        arena.rewind(mark);
        next
    }

    /// Makes a move in place.
    ///
    /// The moved board is left as a scratch id, so the position cannot be compared or stored, and
    /// the caller rewinds that board's arena when done with it.
    #[inline]
    pub(crate) fn advance(&mut self, position: &mut PositionKey, played: MoveKey) {
        let Some(mover) = position.player else { return };
        let (id, result) =
            self.cache(played.board).play(position.boards[played.board], mover, played.code);
        self.settle(position, played.board, id, result);
    }

    /// The rest of a turn that left a board at `id`: the point, and whose turn is next.
    #[inline]
    pub(crate) fn settle(
        &mut self,
        position: &mut PositionKey,
        board: usize,
        id: StateId,
        result: Option<BoardResult>,
    ) {
        let Some(mover) = position.player else { return };
        position.boards[board] = id;
        if let Some(result) = result {
            position.lead += result.points();
            if position.boards.len() == 1 {
                position.player = None;
                return;
            }
            position.boards[board] = StateId::FINISHED;
        }
        position.player = next_to_move(mover, |player| {
            position.boards.iter().enumerate().any(|(board, &id)| {
                id != StateId::FINISHED && self.cache(board).arena.can_move(id, player)
            })
        });
        if self.tracks_last_board {
            position.last_board = if position.player == Some(mover) { 0 } else { board as u16 + 1 };
        }
    }

    /// The final margin when both players pick uniformly among their moves, and the number of those
    /// moves; `None` if the game outlasts [`LONGEST_GAME`]. It stores nothing.
    pub(crate) fn playout(
        &mut self,
        position: &PositionKey,
        random: &mut Random,
    ) -> Option<(i32, u64)> {
        let Some(player) = position.player else { return Some((position.lead, 0)) };
        if let Some(board) = self.game.lone()
            && let Some((result, length)) =
                self.arena(0).playout(position.boards[0], player, random)
        {
            let points = if board.is_misere() { -result.points() } else { result.points() };
            return Some((position.lead + points, length));
        }
        let (mut position, mut length) = (position.clone(), 0);
        let mut moves = std::mem::take(&mut self.playout_moves);
        while position.player.is_some() && length < self.longest_game() {
            length += 1;
            self.moves(&position, &mut moves);
            let played = moves[random.below(moves.len())];
            self.advance(&mut position, played);
        }
        self.playout_moves = moves;
        self.caches.iter_mut().for_each(|cache| cache.arena.rewind(0));
        (position.player.is_none() || self.move_cap.is_some()).then_some((position.lead, length))
    }

    /// Drops every scratch state that none of the positions holds.
    pub(crate) fn retain(&mut self, positions: &mut [PositionKey]) {
        let mut ids = Vec::new();
        for (kind, cache) in self.caches.iter_mut().enumerate() {
            let boards = Vec::from_iter((0..self.kinds.len()).filter(|&at| self.kinds[at] == kind));
            ids.clear();
            for &board in &boards {
                ids.extend(positions.iter().map(|position| position.boards[board]));
            }
            cache.arena.retain(&mut ids);
            for (&board, ids) in boards.iter().zip(ids.chunks(positions.len())) {
                positions
                    .iter_mut()
                    .zip(ids)
                    .for_each(|(position, &id)| position.boards[board] = id);
            }
        }
    }

    /// See [`StateArena::bytes_in_lists`].
    pub(crate) fn bytes_in_lists(&self) -> usize {
        self.caches.iter().map(|cache| cache.arena.bytes_in_lists()).sum()
    }

    /// The memory that the remembered states take, roughly.
    pub(crate) fn bytes(&self) -> usize {
        self.caches.iter().map(|cache| cache.arena.bytes()).sum()
    }
}

/// The opponent of `mover`, who skips only for want of a move.
#[inline]
pub(super) fn next_to_move(
    mover: Player,
    mut can_move: impl FnMut(Player) -> bool,
) -> Option<Player> {
    [mover.opponent(), mover].into_iter().find(|&player| can_move(player))
}
