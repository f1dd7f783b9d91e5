//! A chess position without a player to move, and each side's moves in it.
//!
//! The moves of the pieces come from cozy-chess. Its `Board` is not used, because it cannot hold a
//! king that was left in check, as one can be when its player has moved on another board.

use cozy_chess::{
    BitBoard, Color, File, Move, Piece, Rank, Square, get_between_rays, get_bishop_moves,
    get_king_moves, get_knight_moves, get_pawn_attacks, get_pawn_quiets, get_rook_moves,
};

pub(super) const BACK_RANKS: BitBoard = BitBoard(0xff00_0000_0000_00ff);
pub(super) const PROMOTIONS: [Piece; 4] = [Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct State {
    /// By kind, of both colours.
    pieces: [u64; 6],
    white: u64,
    /// The rooks that may castle, and the square that a pawn may be taken on en passant.
    pub(super) rights: u64,
}

impl State {
    #[inline]
    pub(super) fn pieces(&self, piece: Piece) -> BitBoard {
        BitBoard(self.pieces[piece as usize])
    }

    #[inline]
    pub(super) fn occupied(&self) -> BitBoard {
        BitBoard(self.pieces.iter().fold(0, |all, set| all | set))
    }

    #[inline]
    pub(super) fn side(&self, color: Color) -> BitBoard {
        match color {
            Color::White => BitBoard(self.white),
            Color::Black => self.occupied() - BitBoard(self.white),
        }
    }

    #[inline]
    pub(super) fn king(&self, color: Color) -> Option<Square> {
        (self.pieces(Piece::King) & self.side(color)).next_square()
    }

    #[inline]
    pub(super) fn piece_on(&self, square: Square) -> Option<(Piece, Color)> {
        let piece = Piece::ALL.into_iter().find(|&piece| self.pieces(piece).has(square))?;
        Some((piece, if BitBoard(self.white).has(square) { Color::White } else { Color::Black }))
    }

    pub(super) fn castling_rooks(&self) -> BitBoard {
        BitBoard(self.rights) & BACK_RANKS
    }

    pub(super) fn en_passant(&self) -> BitBoard {
        BitBoard(self.rights) - BACK_RANKS
    }

    #[inline]
    pub(super) fn clear(&mut self, squares: BitBoard) {
        self.pieces.iter_mut().chain([&mut self.white]).for_each(|set| *set &= !squares.0);
    }

    #[inline]
    pub(super) fn put(&mut self, square: Square, piece: Piece, color: Color) {
        self.pieces[piece as usize] |= square.bitboard().0;
        self.white |= if color == Color::White { square.bitboard().0 } else { 0 };
    }

    /// The pieces of either colour that attack a square, when these squares are occupied.
    #[inline(always)]
    fn attackers(&self, square: Square, occupied: BitBoard) -> BitBoard {
        let (queens, pawns) = (self.pieces(Piece::Queen), self.pieces(Piece::Pawn));
        get_king_moves(square) & self.pieces(Piece::King)
            | get_knight_moves(square) & self.pieces(Piece::Knight)
            | get_rook_moves(square, occupied) & (self.pieces(Piece::Rook) | queens)
            | get_bishop_moves(square, occupied) & (self.pieces(Piece::Bishop) | queens)
            | get_pawn_attacks(square, Color::Black) & pawns & BitBoard(self.white)
            | get_pawn_attacks(square, Color::White) & (pawns - BitBoard(self.white))
    }

    #[inline(always)]
    fn is_attacked(&self, square: Square, by: Color) -> bool {
        !self.attackers(square, self.occupied()).is_disjoint(self.side(by))
    }

    #[inline(always)]
    pub(super) fn is_in_check(&self, color: Color) -> bool {
        self.king(color).is_some_and(|king| self.is_attacked(king, !color))
    }

    /// Whether only the kings remain, or the kings and one bishop or knight.
    pub(super) fn is_dead(&self) -> bool {
        let others = self.occupied() - self.pieces(Piece::King);
        others.len() <= 1
            && others.is_subset(self.pieces(Piece::Bishop) | self.pieces(Piece::Knight))
    }

    pub(super) fn can_move(&self, color: Color) -> bool {
        self.any_move(color, |_| true)
    }

    /// Shows `test` the legal moves until it gives `true`. Taking the king is always legal.
    #[inline]
    pub(super) fn any_move(&self, color: Color, test: impl FnMut(Move) -> bool) -> bool {
        self.any_capture_or_move(color, BitBoard::FULL, test)
    }

    /// The same for captures, and the other moves of the pieces on some squares.
    #[inline]
    pub(super) fn any_capture_or_move(
        &self,
        color: Color,
        movers: BitBoard,
        mut test: impl FnMut(Move) -> bool,
    ) -> bool {
        let Some(king) = self.king(color) else { return false };
        let (own, enemy, occupied) = (self.side(color), self.side(!color), self.occupied());
        let passing = self.en_passant() & Rank::Sixth.relative_to(color).bitboard();
        for piece in Piece::ALL.into_iter().rev() {
            for from in self.pieces(piece) & own {
                let reach = match piece {
                    Piece::Pawn => {
                        get_pawn_quiets(from, color, occupied)
                            | get_pawn_attacks(from, color) & (enemy | passing)
                    }
                    _ => attacks(piece, from, occupied),
                };
                for to in reach & if movers.has(from) { !own } else { enemy } {
                    let taken = self.taken(piece, from, to).bitboard();
                    let after = (occupied - from.bitboard() - taken) | to.bitboard();
                    let guarded = if piece == Piece::King { to } else { king };
                    let is_legal = self.pieces(Piece::King).has(to)
                        || self.attackers(guarded, after).is_disjoint(enemy - taken);
                    let mut test = |promotion| test(Move { from, to, promotion });
                    if is_legal
                        && match piece == Piece::Pawn && BACK_RANKS.has(to) {
                            true => PROMOTIONS.into_iter().map(Some).any(test),
                            false => test(None),
                        }
                    {
                        return true;
                    }
                }
            }
        }
        (self.castling_rooks() & own).into_iter().any(|rook| {
            let to = king.offset(if rook.file() == File::H { 2 } else { -2 }, 0);
            let path = get_between_rays(king, to) | king.bitboard() | to.bitboard();
            get_between_rays(king, rook).is_disjoint(occupied)
                && !path.into_iter().any(|square| self.is_attacked(square, !color))
                && test(Move { from: king, to, promotion: None })
        })
    }

    /// The square that a move empties of the opponent's piece, if it has one.
    #[inline]
    fn taken(&self, piece: Piece, from: Square, to: Square) -> Square {
        let is_en_passant =
            piece == Piece::Pawn && from.file() != to.file() && self.en_passant().has(to);
        if is_en_passant { Square::new(to.file(), from.rank()) } else { to }
    }

    /// The state after a legal move. Castling is the king's move of two squares.
    #[inline]
    pub(super) fn play(&self, Move { from, to, promotion }: Move) -> Self {
        let Some((piece, color)) = self.piece_on(from) else { return *self };
        let (mut next, touched) = (*self, from.bitboard() | self.taken(piece, from, to).bitboard());
        next.clear(touched);
        next.put(to, promotion.unwrap_or(piece), color);
        let mut rights = self.castling_rooks() - touched;
        match (piece, get_between_rays(from, to).next_square()) {
            (Piece::King, Some(crossed)) => {
                next.clear(
                    Square::new(if to > from { File::H } else { File::A }, to.rank()).bitboard(),
                );
                next.put(crossed, Piece::Rook, color);
            }
            (Piece::Pawn, Some(crossed)) if next.threatens_en_passant(!color, crossed) => {
                rights |= crossed.bitboard();
            }
            _ => {}
        }
        if piece == Piece::King {
            rights -= Rank::First.relative_to(color).bitboard();
        }
        Self { rights: rights.0, ..next }
    }

    /// Whether a pawn of this colour attacks the square.
    pub(super) fn threatens_en_passant(&self, color: Color, square: Square) -> bool {
        !get_pawn_attacks(square, !color).is_disjoint(self.pieces(Piece::Pawn) & self.side(color))
    }

    /// How many of the [`image`]s, counting from the first, change nothing about play.
    pub(super) fn symmetry_count(&self) -> u8 {
        match (self.castling_rooks().is_empty(), self.pieces(Piece::Pawn).is_empty()) {
            (false, _) => 1,
            (_, false) => 2,
            _ => 8,
        }
    }

    /// The least of the images that put White's king on the least square.
    #[inline]
    pub(super) fn canonical(&self) -> Self {
        let (maps, king) = (0..self.symmetry_count(), self.pieces(Piece::King).0 & self.white);
        let least = maps.clone().map(|map| image(map, king)).min();
        let turned = |map| Self {
            pieces: self.pieces.map(|set| image(map, set)),
            white: image(map, self.white),
            rights: image(map, self.rights),
        };
        maps.filter(|&map| Some(image(map, king)) == least).map(turned).min().unwrap_or(*self)
    }
}

/// The squares that a piece other than a pawn attacks.
#[inline(always)]
pub(super) fn attacks(piece: Piece, from: Square, occupied: BitBoard) -> BitBoard {
    match piece {
        Piece::King => get_king_moves(from),
        Piece::Queen => get_rook_moves(from, occupied) | get_bishop_moves(from, occupied),
        Piece::Rook => get_rook_moves(from, occupied),
        Piece::Bishop => get_bishop_moves(from, occupied),
        Piece::Knight => get_knight_moves(from),
        Piece::Pawn => BitBoard::EMPTY,
    }
}

/// Bit 0 of `map` mirrors the files, bit 1 the ranks, and bit 2 swaps files with ranks.
#[inline]
pub(super) fn image(map: u8, set: u64) -> u64 {
    let set = if map & 1 == 0 { set } else { BitBoard(set).flip_files().0 };
    let set = if map & 2 == 0 { set } else { BitBoard(set).flip_ranks().0 };
    if map & 4 == 0 {
        return set;
    }
    let swapped = |square: Square| 1 << (8 * square.file() as u64 + square.rank() as u64);
    BitBoard(set).into_iter().map(swapped).sum()
}
