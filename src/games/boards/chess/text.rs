//! Chess positions as text: FEN, and the list of pieces that files hold.
//!
//! Letter case means nothing in a file's positions, so there FEN could not tell White from Black.

use cozy_chess::{BitBoard, Color, File, Piece, Rank, Square, get_king_moves};

use super::state::{BACK_RANKS, State};
use crate::games::boards::grid::Grid;
use crate::support::error::{Error, Result};
use crate::support::text::plain_char;

const GLYPHS: [[char; 6]; 2] = [['♙', '♘', '♗', '♖', '♕', '♔'], ['♟', '♞', '♝', '♜', '♛', '♚']];
const CASTLINGS: [(char, Square); 4] =
    [('K', Square::H1), ('Q', Square::A1), ('k', Square::H8), ('q', Square::A8)];

/// As in `Ke1 Ra1 Pe4 v Ke8 Pd4 castle a1 ep e3`.
pub(super) fn spell(state: &State) -> String {
    let side = |color| {
        let of_kind = move |piece: Piece| {
            let squares = state.pieces(piece) & state.side(color);
            squares
                .into_iter()
                .map(move |at| format!("{}{at}", char::from(piece).to_ascii_uppercase()))
        };
        Piece::ALL.into_iter().rev().flat_map(of_kind)
    };
    let words = side(Color::White).chain(["v".to_owned()]).chain(side(Color::Black));
    Vec::from_iter(words.chain(rights(state))).join(" ")
}

pub(super) fn rights(state: &State) -> impl Iterator<Item = String> {
    let kinds = [("castle", state.castling_rooks()), ("ep", state.en_passant())].into_iter();
    kinds.filter(|(_, squares)| !squares.is_empty()).map(|(word, squares)| {
        squares.into_iter().fold(word.to_owned(), |text, square| format!("{text} {square}"))
    })
}

pub(super) const GRID: Grid = Grid { rows: 8, columns: 8 };

/// By cell, from the top left.
pub(super) fn glyphs(state: &State) -> impl Fn(usize) -> char {
    |cell| {
        let piece = state.piece_on(Square::index(cell).flip_rank());
        piece.map_or('.', |(piece, color)| GLYPHS[color as usize][piece as usize])
    }
}

pub(super) fn draw(state: &State) -> Vec<String> {
    let board = GRID.draw_labelled(glyphs(state), |row| 8 - row);
    board.into_iter().chain(rights(state)).collect()
}

/// What [`spell`] writes. A king may have been taken.
pub(super) fn read_list(text: &str) -> Result<State> {
    let (mut state, mut color, mut rights) = (State::default(), Color::White, None);
    for word in text.to_lowercase().split_whitespace() {
        let unknown =
            || Error::input(format!("expected a piece and its square, as in Ke1, not `{word}`"));
        match (word, rights) {
            ("v", None) if color == Color::White => color = Color::Black,
            ("castle" | "ep", _) => {
                rights = Some(if word == "ep" { !BACK_RANKS } else { BACK_RANKS })
            }
            (_, Some(allowed)) => {
                let square = word.parse().ok().filter(|&square| allowed.has(square));
                let square: Square = square.ok_or_else(|| {
                    Error::input(format!("`{word}` is no square of such a right"))
                })?;
                state.rights |= square.bitboard().0;
            }
            _ => {
                let (piece, square) = word.split_at_checked(1).ok_or_else(unknown)?;
                let (piece, square) =
                    piece.parse().ok().zip(square.parse().ok()).ok_or_else(unknown)?;
                if state.occupied().has(square) {
                    return Err(Error::input(format!("two pieces stand on {square}")));
                }
                state.put(square, piece, color);
            }
        }
    }
    let taken = Color::ALL.into_iter().find(|&color| state.king(color).is_none());
    checked(state, taken)
}

/// A FEN, of which all but the placement may be left out, or an EPD; and the side to move.
pub(super) fn read_fen(text: &str) -> Result<(State, Color)> {
    let text = String::from_iter(text.chars().map(plain_char));
    let mut fields = text.split(';').next().unwrap_or_default().split_whitespace();
    let mut state = read_placement(fields.next().unwrap_or_default())?;
    let bad = |what: &str, field: &str| Error::input(format!("{what}, not `{field}`"));
    let side = fields.next().unwrap_or("w");
    let color =
        side.to_lowercase().parse().map_err(|_| bad("the side to move is `w` or `b`", side))?;
    if let Some(field) = fields.next().filter(|&field| field != "-") {
        for letter in field.chars() {
            let right = CASTLINGS.iter().find(|(known, _)| *known == letter);
            let (_, rook) =
                right.ok_or_else(|| bad("castling rights are `-` or some of `KQkq`", field))?;
            state.rights |= rook.bitboard().0;
        }
    }
    if let Some(field) = fields.next().filter(|&field| field != "-") {
        let rank = Rank::Sixth.relative_to(color);
        let square = field.parse::<Square>().ok().filter(|square| square.rank() == rank);
        let what = format!("the en passant square is `-` or on rank {rank}");
        state.rights |= square.ok_or_else(|| bad(&what, field))?.bitboard().0;
    }
    // Play may go on for ever, so the two counts of moves say nothing. Nor do an EPD's operations.
    match fields
        .filter(|_| !text.contains(';'))
        .enumerate()
        .find(|(at, field)| *at >= 2 || field.parse::<u32>().is_err())
    {
        Some((_, field)) => Err(bad("a FEN ends with at most two counts of moves", field)),
        None => Ok((checked(state, None)?, color)),
    }
}

fn read_placement(text: &str) -> Result<State> {
    let (mut state, ranks) = (State::default(), text.split('/'));
    if ranks.clone().count() != Rank::NUM {
        let cause = format!("a FEN has 8 ranks with `/` between them, not {}", ranks.count());
        return Err(Error::input(cause));
    }
    for (row, rank) in ranks.zip(Rank::ALL.into_iter().rev()) {
        let mut file = 0;
        for letter in row.chars() {
            if let Some(empty @ 1..=8) = letter.to_digit(10) {
                file += empty as usize;
                continue;
            }
            let piece = Piece::try_from(letter.to_ascii_lowercase()).map_err(|_| {
                Error::input(format!("rank {rank} holds `{letter}`; use KQRBNP, kqrbnp and 1 to 8"))
            })?;
            let color = if letter.is_uppercase() { Color::White } else { Color::Black };
            if let Some(file) = File::try_index(file) {
                state.put(Square::new(file, rank), piece, color);
            }
            file += 1;
        }
        if file != File::NUM {
            return Err(Error::input(format!("rank {rank}, `{row}`, has {file} squares, not 8")));
        }
    }
    Ok(state)
}

/// Refuses what the rules have no meaning for, and drops a right that no pawn can use.
fn checked(mut state: State, taken: Option<Color>) -> Result<State> {
    let (kings, pawns) = (state.pieces(Piece::King), state.pieces(Piece::Pawn));
    for color in Color::ALL {
        let (own, rank) = (state.side(color), |rank: Rank| rank.relative_to(color));
        match (kings & own).len() {
            0 if taken != Some(color) => {
                return Err(Error::input(format!("{color:?} has no king")));
            }
            count @ 2.. => return Err(Error::input(format!("{color:?} has {count} kings"))),
            _ => {}
        }
        for rook in state.castling_rooks() & rank(Rank::First).bitboard() {
            if state.king(color) != Some(Square::new(File::E, rook.rank())) && taken != Some(color)
                || !(state.pieces(Piece::Rook) & own & BitBoard::CORNERS).has(rook)
            {
                let cause = format!(
                    "{color:?} may castle with {rook}, but that rook or the king is not at home"
                );
                return Err(Error::input(cause));
            }
        }
    }
    if let Some(square) = (pawns & BACK_RANKS).next_square() {
        return Err(Error::input(format!("no pawn can stand on {square}")));
    }
    if kings.into_iter().any(|king| !get_king_moves(king).is_disjoint(kings)) {
        return Err(Error::input("the kings stand next to each other"));
    }
    for square in state.en_passant() {
        let mover = if square.rank() == Rank::Third { Color::White } else { Color::Black };
        let at = |rank: Rank| Square::new(square.file(), rank.relative_to(mover));
        if state.en_passant().len() > 1
            || square != at(Rank::Third)
            || state.piece_on(at(Rank::Fourth)) != Some((Piece::Pawn, mover))
            || state.occupied().has(square)
        {
            return Err(Error::input(format!("no pawn has just passed {square}")));
        }
        if !state.threatens_en_passant(!mover, square) {
            state.rights = state.castling_rooks().0;
        }
    }
    Ok(state)
}
