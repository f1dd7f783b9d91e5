//! Chess, in which a player may move twice running.

mod endgames;
mod san;
mod state;
#[cfg(test)]
mod tests;
mod text;

use cozy_chess::{Color, Move, Piece, Square};

use super::diagrams::{Style, WHITE_AND_BLACK};
use crate::game::{
    Board, BoardResult, Diagram, Endgames, Layout, MoveCode, Observable, Player, Rules, Scoring,
    Size,
};
use crate::games::arguments::Arguments;
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};
use state::{PROMOTIONS, State};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

pub(crate) const CHESS: Entry = Entry {
    name: "chess",
    forms: &["chess", "chess(\"FEN\")"],
    rules: "White is Player 1. Checkmate wins the board, and in a combination so does taking a \
            king that was left in check. Stalemate draws it, as do bare kings, with or without one \
            bishop or knight. There is no repetition rule and no fifty-move rule: endless play is a draw.",
    examples: &["chess(\"8/5k2/8/5K2/5P2/8/8/8\")", "chess"],
    heap: None,
    files: &[],
    build: &build,
};

fn build(arguments: &Arguments<'_>) -> Result<Board> {
    let fen = if arguments.count(&[0, 1])? == 0 { START } else { arguments.text(0, "a FEN")? };
    let (start, color) = text::read_fen(fen)
        .map_err(|error| arguments.error(0, format!("bad FEN: {}", error.message())))?;
    Ok(Board::new("chess", Chess { start }).started_by(Player::BOTH[color as usize]))
}

struct Chess {
    start: State,
}

fn color(player: Player) -> Color {
    Color::index(player.index())
}

fn encode(Move { from, to, promotion }: Move) -> MoveCode {
    promotion.map_or(0, |piece| piece as u64) << 12 | (from as u64) << 6 | to as u64
}

fn decode(code: MoveCode) -> Move {
    let [to, from, piece] = [0, 6, 12].map(|shift| code as usize >> shift & 63);
    let promotion = (piece > 0).then(|| Piece::index(piece));
    Move { from: Square::index(from), to: Square::index(to), promotion }
}

/// The result that does not depend on who has moved last.
fn decided(state: &State) -> Option<BoardResult> {
    let has_lost =
        |side| state.king(side).is_none() || state.is_in_check(side) && !state.can_move(side);
    let loser = Player::BOTH.into_iter().find(|&player| state.king(color(player)).is_none());
    let loser = loser.or_else(|| Player::BOTH.into_iter().find(|&player| has_lost(color(player))));
    let won = loser.map(|loser| BoardResult::Won(loser.opponent()));
    won.or_else(|| state.is_dead().then_some(BoardResult::Drawn))
}

impl Rules for Chess {
    type State = State;

    fn start(&self) -> State {
        self.start
    }

    fn moves(&self, state: &State, player: Player, moves: &mut Vec<MoveCode>) {
        state.any_move(color(player), |played| {
            moves.push(encode(played));
            false
        });
    }

    fn play(&self, state: &State, _: Player, code: MoveCode) -> State {
        state.play(decode(code))
    }

    fn scoring(&self) -> Scoring {
        Scoring::Declared
    }

    fn result(&self, state: &State, mover: Player) -> Option<BoardResult> {
        decided(state).or_else(|| (!state.can_move(!color(mover))).then_some(BoardResult::Drawn))
    }

    /// A player can move into stalemate, and play goes on.
    fn has_ended(&self, state: &State) -> bool {
        decided(state).is_some()
    }

    fn can_loop(&self) -> bool {
        true
    }

    fn can_move(&self, state: &State, player: Player, _: &mut Vec<MoveCode>) -> bool {
        state.can_move(color(player))
    }

    fn canonical(&self, state: &State) -> State {
        state.canonical()
    }

    fn spell(&self, state: &State) -> String {
        text::spell(state)
    }

    fn parse_state(&self, text: &str) -> Result<State> {
        if text.contains('/') { Ok(text::read_fen(text)?.0) } else { text::read_list(text) }
    }

    fn parse_player(&self, text: &str) -> Option<Player> {
        text.split_whitespace().nth(1).filter(|_| text.contains('/'))?;
        text::read_fen(text).ok().map(|(_, color)| Player::BOTH[color as usize])
    }

    fn parse_move(
        &self,
        state: &State,
        player: Player,
        text: &str,
    ) -> Result<Option<(String, usize)>> {
        san::read(state, color(player), text)
    }

    fn check_turn(&self, state: &State, player: Player) -> Result<()> {
        let (own, other) = (color(player), !color(player));
        let cause = match Color::ALL.into_iter().find(|&side| state.king(side).is_none()) {
            Some(side) => format!("{side:?} has no king"),
            None if state.is_in_check(other) => {
                format!("{other:?} is in check with {own:?} to move")
            }
            None => return Ok(()),
        };
        Err(Error::input(cause).with_help("a king can be taken only in a combination of boards"))
    }

    fn draw(&self, state: &State) -> Vec<String> {
        text::draw(state)
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let diagram = Style::Chequered.diagram(text::GRID, text::glyphs(state));
        Some(
            diagram
                .with_named_moves((self, state, player))
                .with_notes([WHITE_AND_BLACK])
                .with_notes(text::rights(state)),
        )
    }

    /// As in UCI: `e2e4`, `e1g1` or `a7a8q`.
    fn move_name(&self, _: &State, _: Player, code: MoveCode) -> String {
        decode(code).to_string()
    }

    fn family(&self) -> Option<String> {
        Some(String::new())
    }

    fn size_estimate(&self, state: &State) -> Size {
        /// The places of each kind of piece, off the board too, and half of its usual moves. A pawn
        /// can also become any of four.
        const PIECES: [(f64, f64); 6] =
            [(305.0, 0.5), (65.0, 2.0), (65.0, 3.0), (65.0, 5.0), (65.0, 9.0), (60.0, 3.0)];
        let pieces = state.occupied().into_iter().filter_map(|square| state.piece_on(square));
        let (states, moves) = pieces.fold((1.0, 0.0), |(states, moves), (piece, _)| {
            (states * PIECES[piece as usize].0, moves + PIECES[piece as usize].1)
        });
        // Tromp's estimate of the legal positions.
        Size::new(f64::min(states, 4.8e44), f64::min(moves, 35.0))
    }

    fn as_endgames(&self) -> Option<&dyn Endgames<State = State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = State>> {
        Some(self)
    }
}

/// Where a player sees a square, with their own side at the bottom.
fn cell(square: Square, player: Player) -> usize {
    square.relative_to(color(player)).flip_rank() as usize
}

/// The symbols are the player's pawn to king, the opponent's, each one's rook that may castle, and
/// the square of a capture en passant.
impl Observable for Chess {
    fn layout(&self, _: &State) -> Layout {
        Layout::new(8, 8, 15)
    }

    fn observe(&self, state: &State, player: Player, _: Layout, cells: &mut [u8]) {
        for square in state.occupied() | state.en_passant() {
            let other = |side| u8::from(side != color(player));
            cells[cell(square, player)] = match state.piece_on(square) {
                Some((_, side)) if state.castling_rooks().has(square) => 13 + other(side),
                Some((piece, side)) => 1 + piece as u8 + 6 * other(side),
                None => 15,
            };
        }
    }

    /// One for each two cells, and then those that promote to less than a queen.
    fn action_count(&self, _: &State) -> u64 {
        64 * 64 + 3 * 8 * 3
    }

    fn actions(
        &self,
        _: &State,
        player: Player,
        _: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        actions.extend(moves.iter().map(|&code| {
            let Move { from, to, promotion } = decode(code);
            let (from, to) = (cell(from, player), cell(to, player));
            match PROMOTIONS[1..].iter().position(|&piece| Some(piece) == promotion) {
                Some(piece) => 64 * 64 + (piece * 8 + to) * 3 + from % 8 + 1 - to,
                None => 64 * from + to,
            }
        }));
    }

    /// Those of the start, with castling left aside.
    fn symmetries(&self, _: Layout) -> Vec<Vec<usize>> {
        let to = |map| (0..64).map(move |cell| state::image(map, 1 << cell).ilog2() as usize);
        (1..self.start.symmetry_count().max(2)).map(|map| to(map).collect()).collect()
    }
}
