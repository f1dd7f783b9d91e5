//! The boards that make up a game, and where its play begins.

use std::fmt;
use std::sync::Arc;

use super::rules::next_to_move;
use crate::game::{Board, BoardResult, Ending, Player, PointRule, Status};
use crate::games::external;
use crate::support::error::{Error, Remedy, Result};
use crate::support::text;

pub(crate) const MOST_BOARDS: usize = 1000;
/// More moves than this in one position are not listed.
const MOST_MOVES: f64 = 2e7;
const MOVE_CAP: u64 = 500;
/// A call into Python takes some 100 microseconds, against 40 nanoseconds.
const EXTERNAL_MOVE_COST: f64 = 2500.0;

/// One board, or several played at once. Cheap to clone.
///
/// Text becomes a game through [`str::parse`], and any position through
/// [`Position::as_game`](super::Position::as_game).
#[derive(Clone, Debug)]
pub struct Game {
    pub(super) boards: Arc<[Board]>,
    ending: Ending,
    /// Who moves first, after any skip; `None` if the game is over before it begins.
    pub(crate) player: Option<Player>,
    /// Player 1's points minus Player 2's at the start.
    pub(crate) lead: i32,
    /// Whether it starts elsewhere than its name says.
    pub(crate) resumed: bool,
    pub(crate) warnings: Option<Arc<[String]>>,
    /// Digests of all that its rules depend on beside its name. `None` if it has a board whose
    /// rules could change unnoticed.
    pub(crate) sources: Option<Arc<[String]>>,
}

impl Game {
    /// The boards side by side, under [`Ending::Blocked`].
    ///
    /// # Errors
    ///
    /// If there are no boards or over 1,000, or if one of several offers nobody a move.
    pub fn new(boards: impl IntoIterator<Item = Board>) -> Result<Self> {
        let boards: Arc<[Board]> = boards.into_iter().take(MOST_BOARDS + 1).collect();
        if !(1..=MOST_BOARDS).contains(&boards.len()) {
            return Err(Error::input(format!("a game has from 1 to {MOST_BOARDS} boards")));
        }
        if boards.len() > 1 || boards[0].is_finished() {
            boards.iter().try_for_each(Self::admit)?;
        }
        let game = Self {
            boards,
            ending: Ending::default(),
            player: None,
            lead: 0,
            resumed: false,
            warnings: None,
            sources: None,
        };
        let starter = game.first_turn();
        Ok(game.begun_by(starter))
    }

    /// What in its text, or in a file that it names, may not be as its author meant.
    pub fn warnings(&self) -> &[String] {
        self.warnings.as_deref().unwrap_or_default()
    }

    /// One of the open boards as a game of its own, in which the same player has the first turn.
    pub(crate) fn alone(&self, board: &Board) -> Self {
        let game = Self { boards: [board.clone()].into(), player: None, lead: 0, ..self.clone() };
        game.begun_by(self.first_turn())
    }

    fn begun_by(mut self, player: Player) -> Self {
        // A lone game can be over before it begins, as if the opponent had just moved.
        match self.lone().and_then(|board| self.result(board, player.opponent())) {
            Some(result) => self.lead = result.points(),
            None => self.player = self.next_to_move(player.opponent()),
        }
        self
    }

    /// Refuses a board that cannot be one of several.
    pub(crate) fn admit(board: &Board) -> Result<()> {
        board.require_free_turns("part of a combination")?;
        if board.status == Status::Unplayed && board.starter == Player::Two {
            let cause = format!("Player 2 starts {board}, so it cannot be part of a combination");
            return Err(Error::input(cause).with_remedy(Remedy::StartElsewhere));
        }
        if board.offers_a_move() {
            return Ok(());
        }
        Err(Error::input(format!(
            "nobody can move on {board}, so it cannot be part of a combination"
        )))
    }

    /// The same boards under another ending.
    #[must_use]
    pub fn with_ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }

    /// The boards, in the order given.
    pub fn boards(&self) -> &[Board] {
        &self.boards
    }

    /// The ending that was asked for.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// Whether some board can loop, so that play may go on for ever. The margin is then the lead.
    pub fn can_loop(&self) -> bool {
        self.boards.iter().any(Board::can_loop)
    }

    /// If it can loop, the moves after which a game is cut off and scored by the lead: those that
    /// were `asked` for, or 500.
    pub fn move_cap(&self, asked: Option<u64>) -> Option<u64> {
        self.can_loop().then_some(asked.unwrap_or(MOVE_CAP))
    }

    /// The ending in force: a lone game's usual rules are those of `blocked`.
    pub(crate) fn ending_in_play(&self) -> Ending {
        if self.lone().is_some() { Ending::Blocked } else { self.ending }
    }

    /// Whether each board has the rules of the other game's board in its place.
    pub(crate) fn same_rules(&self, other: &Self) -> bool {
        self.boards.len() == other.boards.len()
            && self.boards.iter().zip(other.boards()).all(|(own, other)| own.same_rules(other))
    }

    /// The board, if there is only one.
    pub(crate) fn lone(&self) -> Option<&Board> {
        match self.boards() {
            [board] => Some(board),
            _ => None,
        }
    }

    /// The only board, for a question about its value in sums.
    pub(crate) fn require_lone(&self) -> Result<&Board> {
        self.lone().ok_or_else(|| {
            Error::input(format!(
                "a combined game has no value: most boards wins {self}, not the last move"
            ))
            .with_help("join the boards with `+` for their sum, or use the command `solve`")
        })
    }

    /// Each board that is still to be played, with its index.
    pub(crate) fn open_boards(&self) -> impl Iterator<Item = (usize, &Board)> + Clone {
        self.boards.iter().enumerate().filter(|(_, board)| !board.is_finished())
    }

    /// No margin is further from 0 than this.
    pub(crate) fn most_points(&self) -> usize {
        self.boards.len().max(self.open_boards().count() + self.lead.unsigned_abs() as usize)
    }

    /// Whose turn it is at the start, even if that player must skip.
    pub(crate) fn first_turn(&self) -> Player {
        self.player.filter(|_| self.resumed).unwrap_or(self.boards[0].starter)
    }

    /// An estimate of the moves in one position.
    pub(crate) fn width(&self) -> f64 {
        self.boards.iter().map(|board| board.size().moves).sum()
    }

    /// How many times as long as usual a move takes.
    pub(crate) fn move_cost(&self) -> f64 {
        if external::unlisted(&self.boards).next().is_some() { EXTERNAL_MOVE_COST } else { 1.0 }
    }

    /// Fails if a position would have too many moves to list.
    pub(crate) fn check_width(&self) -> Result<()> {
        let moves = self.width();
        if moves <= MOST_MOVES {
            return Ok(());
        }
        let (moves, most) = (text::count(moves), text::count(MOST_MOVES));
        let cause = format!("{self} has an estimated {moves} moves in one position");
        Err(Error::limit(format!("{cause}; the limit is {most}")))
    }

    /// The result of one of the boards, if `mover` has just finished it.
    pub(crate) fn result(&self, board: &Board, mover: Player) -> Option<BoardResult> {
        let (rule, board) = (PointRule::new(board, self.ending_in_play()), &board.instance);
        rule.result(board.result(mover), mover, |player| board.can_move(player))
    }

    pub(super) fn next_to_move(&self, mover: Player) -> Option<Player> {
        next_to_move(mover, |player| {
            self.open_boards().any(|(_, board)| board.instance.can_move(player))
        })
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.boards.iter().map(Board::name).collect::<Vec<_>>().join(" & "))
    }
}
