//! Positions and moves that stand on their own.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Game, MoveKey, Outcome};
use crate::game::{Board, MoveCode, Player, Status};
use crate::support::error::{Error, Result};

const MOST_MOVES_OFFERED: f64 = 1e5;

/// The boards, the player to move and the lead. Cheap to clone, and playing never changes it, so an
/// earlier position is its own undo.
///
/// It is written and read as `[X../.O./...] (done) [4] P1 lead -1`. Two positions of one game are
/// equal when they are written alike.
#[derive(Clone)]
pub struct Position(pub(super) Game);

/// A legal move of one [`Position`]. It is written as its name, such as `B:take 2`.
#[derive(Clone)]
pub struct Move {
    pub(super) from: Position,
    pub(crate) key: MoveKey,
}

impl Game {
    /// The first position.
    pub fn start(&self) -> Position {
        Position(self.clone())
    }

    /// This game's boards in other states, just after a move by `mover`.
    pub(crate) fn position(&self, boards: Arc<[Board]>, mover: Player, lead: i32) -> Position {
        let mut game = self.clone();
        (game.boards, game.lead, game.resumed) = (boards, lead, true);
        game.player = game.next_to_move(mover);
        Position(game)
    }
}

impl Position {
    /// The player to move, or `None` when the game is over. Skips are already made, so this can be
    /// the player who has just moved.
    pub fn player(&self) -> Option<Player> {
        self.0.player
    }

    /// Player 1's points minus Player 2's so far; when the game is over, the margin.
    pub fn lead(&self) -> i32 {
        self.0.lead
    }

    /// Who has won, once the game is over.
    pub fn result(&self) -> Option<Outcome> {
        self.player().is_none().then(|| Outcome::of_margin(self.lead()))
    }

    /// The game that starts here, to solve, verify or train on.
    pub fn as_game(&self) -> &Game {
        &self.0
    }

    /// The moves of the player to move, board by board; none when the game is over.
    ///
    /// # Errors
    ///
    /// If there are over 20 million, as on a huge Nim heap.
    pub fn legal_moves(&self) -> Result<Vec<Move>> {
        self.player().map_or(Ok(()), |_| self.0.check_width())?;
        Ok(self.move_keys().into_iter().map(|key| self.move_of(key)).collect())
    }

    /// A move that is known to be legal.
    pub(crate) fn move_of(&self, key: MoveKey) -> Move {
        Move { from: self.clone(), key }
    }

    /// Whether it has more moves than are listed for a person.
    pub(crate) fn is_wide(&self) -> bool {
        self.player().is_some() && self.0.width() > MOST_MOVES_OFFERED
    }

    /// The same for a game that is known to have few enough.
    pub(crate) fn move_keys(&self) -> Vec<MoveKey> {
        let Some(player) = self.player() else { return Vec::new() };
        let on = |(board, state): (usize, &Board)| {
            state.instance.moves(player).into_iter().map(move |code| MoveKey { board, code })
        };
        self.0.open_boards().flat_map(on).collect()
    }

    /// The position after a move.
    ///
    /// # Errors
    ///
    /// If the move belongs to another position.
    pub fn play(&self, played: &Move) -> Result<Self> {
        if played.from != *self {
            return Err(Error::input(format!(
                "`{played}` is a move in {}, not in {self}",
                played.from
            )));
        }
        Ok(self.after_key(played.key))
    }

    /// The same for a move that is known to be legal.
    pub(crate) fn after_key(&self, MoveKey { board, code }: MoveKey) -> Self {
        let Some(mover) = self.player() else { return self.clone() };
        let mut moved = self.0.boards[board].play(mover, code);
        let result = self.0.result(&moved, mover);
        moved.status = result.map_or(Status::Open, |result| Status::Finished(Some(result)));
        let boards = self.0.boards.iter().enumerate();
        let boards = boards.map(|(index, old)| if index == board { &moved } else { old }.clone());
        self.0.position(boards.collect(), mover, self.lead() + result.map_or(0, |end| end.points()))
    }

    /// Each board whose state is part of the position. A lone game keeps its last one.
    pub(super) fn shown_boards(&self) -> impl Iterator<Item = Option<&Board>> {
        self.0.boards.iter().map(|board| match board.status {
            Status::Finished(result) if result.is_none() || self.0.lone().is_none() => None,
            _ => Some(board),
        })
    }

    /// Whether it has the boards of a game, in whatever state, and its ending.
    pub fn is_of(&self, game: &Game) -> bool {
        self.0.same_rules(game) && self.0.ending_in_play() == game.ending_in_play()
    }
}

impl Move {
    /// The position that it is made in.
    pub(crate) fn position(&self) -> &Position {
        &self.from
    }

    /// The index of its board, from 0.
    pub fn board(&self) -> usize {
        self.key.board
    }

    /// Its code in that board's [`Rules`](crate::game::Rules).
    pub fn code(&self) -> MoveCode {
        self.key.code
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        let same = |pair: (Option<&Board>, Option<&Board>)| match pair {
            (Some(own), Some(other)) => {
                own.same_rules(other) && own.instance.same_state(other.instance.as_ref())
            }
            (own, other) => own.is_none() && other.is_none(),
        };
        let outline = |Self(game): &Self| (game.player, game.lead, game.boards.len());
        outline(self) == outline(other)
            && (Arc::ptr_eq(&self.0.boards, &other.0.boards)
                || self.shown_boards().zip(other.shown_boards()).all(same))
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.player(), self.lead()).hash(state);
        self.shown_boards().flatten().for_each(|board| board.instance.hash_state(state));
    }
}

impl PartialEq for Move {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key && self.from == other.from
    }
}

impl Eq for Move {}
