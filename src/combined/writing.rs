//! Positions and moves as text: spelled for files, and drawn for people.

use std::fmt;

use super::{CombinedRules, Game, Move, MoveKey, Position, PositionKey};
use crate::game::arena::StateId;
use crate::game::{Board, BoardResult, Player, Status};
use crate::games::boards::grid;
use crate::support::text;

/// `A` for the first board, `B` for the second.
pub(crate) fn board_label(board: usize) -> String {
    grid::letters(board).to_uppercase()
}

/// A move's full name, from the name that its board gives it: `B:take 2`, or `b2` in a lone game.
fn move_label(game: &Game, board: usize, name: String) -> String {
    if game.lone().is_some() { name } else { format!("{}:{name}", board_label(board)) }
}

/// The spelling in files, such as `[X../.O./...] (done) P1 lead -1`.
fn spell(
    boards: impl Iterator<Item = Option<String>>,
    player: Option<Player>,
    lead: i32,
) -> String {
    let mut text = String::new();
    for board in boards {
        text.extend(board.as_deref().map_or(["(done) ", "", ""], |state| ["[", state, "] "]));
    }
    let turn = player.map_or("over", |player| ["P1", "P2"][player.index()]);
    format!("{text}{turn} lead {lead}")
}

impl CombinedRules {
    pub(crate) fn spell(&self, position: &PositionKey) -> String {
        let state = |(board, &id)| (id != StateId::FINISHED).then(|| self.arena(board).spell(id));
        spell(position.boards.iter().enumerate().map(state), position.player, position.lead)
    }

    /// The name of one of the position's moves.
    pub(crate) fn move_name(&self, position: &PositionKey, played: MoveKey) -> String {
        let Some(player) = position.player else { return String::new() };
        let name =
            self.arena(played.board).move_name(position.boards[played.board], player, played.code);
        move_label(self.game(), played.board, name)
    }
}

impl Position {
    /// The boards side by side, each under its label and name, as lines of text.
    pub fn draw(&self) -> Vec<String> {
        let game = self.as_game();
        let block = |(index, board): (usize, &Board)| {
            let mut lines = vec![game.board_title(index)];
            if board.status != Status::Finished(None) {
                lines.extend(board.instance.draw());
            }
            lines.extend(board.status.in_words());
            lines
        };
        text::side_by_side(&game.boards().iter().enumerate().map(block).collect::<Vec<_>>(), "    ")
    }
}

impl Status {
    /// How a board has ended.
    pub(crate) fn in_words(self) -> Option<String> {
        match self {
            Self::Finished(Some(BoardResult::Won(player))) => Some(format!("won by {player}")),
            Self::Finished(Some(BoardResult::Drawn)) => Some("drawn".to_owned()),
            Self::Finished(None) => Some("done".to_owned()),
            Self::Unplayed | Self::Open => None,
        }
    }
}

impl Game {
    /// A board's name, after its label in a combination.
    pub(crate) fn board_title(&self, board: usize) -> String {
        let label = if self.lone().is_some() { String::new() } else { board_label(board) + ": " };
        format!("{label}{}", self.boards()[board])
    }

    /// Where it starts, unless that is where its name says.
    pub(crate) fn resumed_from(&self) -> Option<String> {
        self.resumed.then(|| self.start().to_string())
    }

    /// Its name, with where it starts if that is elsewhere.
    pub(crate) fn full_name(&self) -> String {
        self.resumed_from().map_or_else(|| self.to_string(), |from| format!("{self} from {from}"))
    }
}

impl Move {
    /// Its name on its own board.
    pub(crate) fn local_name(&self) -> String {
        let game = self.from.as_game();
        game.boards()[self.board()]
            .instance
            .move_name(game.player.unwrap_or(Player::One), self.code())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let boards = self.shown_boards().map(|board| board.map(|board| board.instance.spell()));
        f.pad(&spell(boards, self.player(), self.lead()))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&move_label(self.from.as_game(), self.board(), self.local_name()))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Move({self})")
    }
}
