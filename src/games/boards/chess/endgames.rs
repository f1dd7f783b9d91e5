//! Chess endings, numbered by their material.
//!
//! A piece whose every move is for good is *fixed*, and its square is part of the material: a pawn, and a
//! king or rook that may castle. A number has six bits for the square
//! of each other piece. With nothing fixed, the kings share a number for their squares up to symmetry.

use std::sync::LazyLock;

use cozy_chess::{BitBoard, Color, Piece, Square, get_king_moves};

use super::state::{self, State};
use super::{Chess, color, encode};
use crate::game::{Endgames, MoveCode, Player, Rules, Unmoves};
use crate::support::cpu::with_best_instructions;
use crate::support::hash;

const IMAGES: usize = 8;
/// A table of more would have over 2^32 numbers.
const MOST_FREE_PIECES: usize = 6;

/// The squares of the pieces that are not fixed.
type Squares = [u8; MOST_FREE_PIECES];

struct KingPairs {
    /// White's square and Black's, by number.
    squares: Vec<[u8; 2]>,
    /// By those squares: the pair's number, and the first and the last image that take them there. These
    /// differ where both kings stand on a diagonal.
    numbers: Vec<(u16, [u8; 2])>,
    /// By image and square.
    images: [[u8; 64]; IMAGES],
}

static KING_PAIRS: LazyLock<KingPairs> = LazyLock::new(|| {
    let images: [[u8; 64]; IMAGES] = std::array::from_fn(|map| {
        std::array::from_fn(|square| state::image(map as u8, 1 << square).ilog2() as u8)
    });
    let (mut squares, mut numbers) = (Vec::new(), Vec::<(u16, _)>::new());
    for pair in 0..64 * 64 {
        let kings = [pair / 64, pair % 64];
        let pairs = images.map(|it| 64 * usize::from(it[kings[0]]) + usize::from(it[kings[1]]));
        let least = pairs.into_iter().min().unwrap_or(pair);
        let number = numbers.get(least).map_or(squares.len() as u16, |earlier| earlier.0);
        let [white, black] = kings.map(Square::index);
        if least == pair && white != black && !get_king_moves(white).has(black) {
            squares.push(kings.map(|it| it as u8));
        }
        let mut maps = (0..IMAGES as u8).filter(|&map| pairs[usize::from(map)] == least);
        let first = maps.next().unwrap_or(0);
        numbers.push((number, [first, maps.next_back().unwrap_or(first)]));
    }
    KingPairs { squares, numbers, images }
});

struct Material {
    fixed: State,
    /// The first `count` are the other pieces: kings first, and White before Black.
    free: [(Piece, Color); MOST_FREE_PIECES],
    count: usize,
    /// If nothing is fixed.
    pairs: Option<&'static KingPairs>,
}

#[inline(always)]
fn square(index: u8) -> Square {
    Square::index(usize::from(index % 64))
}

#[inline]
fn fixed_squares(state: &State) -> BitBoard {
    let (kings, rooks) = (state.pieces(Piece::King), state.castling_rooks());
    let mut fixed = state.pieces(Piece::Pawn) | rooks;
    for side in Color::ALL.map(|side| state.side(side)) {
        fixed |= if side.is_disjoint(rooks) { BitBoard::EMPTY } else { kings & side };
    }
    fixed
}

impl Material {
    /// Pieces beyond the most are only counted.
    #[inline(always)]
    fn of(state: &State) -> (Self, Squares) {
        let (on_fixed, mut fixed, mut squares) = (fixed_squares(state), *state, Squares::default());
        let (mut free, mut count) = ([(Piece::King, Color::White); MOST_FREE_PIECES], 0);
        fixed.clear(!on_fixed);
        for piece in Piece::ALL.into_iter().rev() {
            for side in Color::ALL {
                for square in (state.pieces(piece) & state.side(side)) - on_fixed {
                    let at = count % MOST_FREE_PIECES;
                    (free[at], squares[at], count) = ((piece, side), square as u8, count + 1);
                }
            }
        }
        (Self { fixed, free, count, pairs: on_fixed.is_empty().then(|| &*KING_PAIRS) }, squares)
    }

    #[inline(always)]
    fn free(&self) -> &[(Piece, Color)] {
        &self.free[..self.count.min(MOST_FREE_PIECES)]
    }

    /// Where the square of a piece lies in a number.
    #[inline(always)]
    fn shift(&self, at: usize) -> u32 {
        6 * self.count.saturating_sub(at + 1) as u32
    }

    #[inline(always)]
    fn squares(&self, number: u32) -> Squares {
        let mut squares: Squares = std::array::from_fn(|at| (number >> self.shift(at)) as u8 % 64);
        if let Some(pairs) = self.pairs {
            [squares[0], squares[1]] = pairs.squares[(number >> self.shift(1)) as usize];
        }
        squares
    }

    /// Its first and its last number, which are mostly the same.
    #[inline(always)]
    fn numbers(&self, squares: &Squares) -> [u32; 2] {
        let squares = &squares[..self.free().len()];
        let (Some(pairs), &[white, black, ref others @ ..]) = (self.pairs, squares) else {
            return [squares.iter().fold(0, |number, &it| number << 6 | u32::from(it)); 2];
        };
        let (pair, [first, last]) = pairs.numbers[64 * usize::from(white) + usize::from(black)];
        let number = |map: u8| {
            let image =
                |it| u32::from(pairs.images[usize::from(map) % IMAGES][square(it) as usize]);
            others.iter().fold(u32::from(pair), |number, &it| number << 6 | image(it))
        };
        if first == last { [number(first); 2] } else { [number(first), number(last)] }
    }

    /// `None` if two pieces share a square, or one stands where a pawn has just passed.
    #[inline(always)]
    fn state(&self, squares: &Squares) -> Option<State> {
        let (mut state, mut taken) = (self.fixed, self.fixed.occupied() | self.fixed.en_passant());
        for (&(piece, side), at) in self.free().iter().zip(squares.map(square)) {
            taken = (!taken.has(at)).then_some(taken | at.bitboard())?;
            state.put(at, piece, side);
        }
        Some(state)
    }

    /// A move is legal if it leaves its player out of check, whatever the state that it was made in.
    #[inline(always)]
    fn take_back(&self, number: u32, own: Color, sources: &mut Vec<u32>) {
        let squares = self.squares(number);
        let can_follow = |state: &State| state.en_passant().is_empty() && !state.is_in_check(own);
        let Some(state) = self.state(&squares).filter(can_follow) else { return };
        let occupied = state.occupied();
        for (at, &(piece, _)) in self.free().iter().enumerate().filter(|(_, it)| it.1 == own) {
            let mut froms = state::attacks(piece, square(squares[at]), occupied) - occupied;
            if piece == Piece::King {
                froms -= state.king(!own).map_or(BitBoard::EMPTY, get_king_moves);
            }
            if piece == Piece::King && self.pairs.is_some() {
                let mut before = squares;
                for from in froms {
                    before[at] = from as u8;
                    let [first, last] = self.numbers(&before);
                    sources.push(first);
                    if last != first {
                        sources.push(last);
                    }
                }
            } else {
                let (shift, mut froms) = (self.shift(at), froms.0);
                let others = number ^ u32::from(squares[at]) << shift;
                sources.extend((0..froms.count_ones()).map(|_| {
                    let from = froms.trailing_zeros();
                    froms &= froms.wrapping_sub(1);
                    others | from << shift
                }));
            }
        }
    }
}

impl Endgames for Chess {
    fn locate(&self, state: &State) -> (u128, u32) {
        let (material, squares) = Material::of(state);
        let code = |code, it: &(Piece, Color)| code << 4 | (it.0 as usize) << 1 | it.1 as usize;
        let free = material.free().iter().fold(material.count, code);
        (hash::wide(&(material.fixed, free)), material.numbers(&squares)[0])
    }

    fn numbers(&self, like: &State) -> f64 {
        let (Material { count, pairs, .. }, _) = Material::of(like);
        pairs.map_or(1.0, |it| it.squares.len() as f64 / 4096.0) * 64_f64.powi(count as i32)
    }

    /// Most of them lie in the materials in which every pawn has been promoted.
    fn numbers_in_all(&self, like: &State) -> f64 {
        self.size_estimate(like).states / IMAGES as f64
    }

    fn numbered(&self, like: &State, number: u32) -> Option<State> {
        let (material, _) = Material::of(like);
        let state = material.state(&material.squares(number));
        let touch =
            |kings: BitBoard| kings.into_iter().any(|it| !get_king_moves(it).is_disjoint(kings));
        state.filter(|state| !touch(state.pieces(Piece::King)))
    }

    /// Any move ends the right to capture en passant.
    fn conversions(&self, state: &State, player: Player, moves: &mut Vec<MoveCode>) {
        let movers =
            if state.en_passant().is_empty() { fixed_squares(state) } else { BitBoard::FULL };
        state.any_capture_or_move(color(player), movers, |played| {
            moves.push(encode(played));
            false
        });
    }

    fn unmoves(&self, like: &State) -> Box<Unmoves> {
        let (material, _) = Material::of(like);
        Box::new(move |number, player, sources| {
            with_best_instructions(
                #[inline(always)]
                || material.take_back(number, color(player), sources),
            );
        })
    }
}
