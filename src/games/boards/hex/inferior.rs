//! Cells that a search can fill in or pass over, by their six neighbours (Hayward and van Rijswijck,
//! "Hex and combinatorics", 2006).
//!
//! A cell is *dead* if its colour can never decide who wins. Two cells are *captured* by a player
//! who can answer a stone on either with one on the other that makes it dead. A cell is
//! *vulnerable* for a player if the opponent can answer a stone there so that it is dead.

use crate::game::Player;
use crate::games::boards::grid::{self, Cells, Grid};
use crate::games::boards::word::Word;

/// The steps down and to the right, in order round a cell.
const STEPS: [(isize, isize); 6] = [(0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1), (1, 0)];

pub(super) struct Ring {
    all: Cells,
    /// For each step, the cells from which it stays on the board, and how far it goes.
    steps: [(Cells, isize); 6],
    /// For each player and step, the cells from which it reaches one of that player's sides.
    sides: [[Cells; 6]; 2],
}

/// For each step, the cells whose neighbour that way is the player's, and then the opponent's.
type Colours<W> = [[W; 6]; 2];

impl Ring {
    pub(super) fn new(grid: Grid) -> Self {
        let leaves =
            |at: usize, by: isize, end: usize| at.checked_add_signed(by).is_none_or(|to| to >= end);
        let sides = [
            STEPS.map(|(down, _)| grid.select(|row, _| leaves(row, down, grid.rows))),
            STEPS.map(|(_, right)| grid.select(|_, column| leaves(column, right, grid.columns))),
        ];
        let steps = std::array::from_fn(|way| {
            let (down, right) = STEPS[way];
            (grid.all() & !(sides[0][way] | sides[1][way]), down * grid.columns as isize + right)
        });
        Self { all: grid.all(), steps, sides }
    }

    /// The cells whose neighbour that way is one of `cells`.
    #[inline(always)]
    fn before<W: Word>(&self, cells: W, way: usize) -> W {
        let (stays, by) = self.steps[way];
        let shifted =
            if by < 0 { cells.forward(by.unsigned_abs()) } else { cells.backward(by as usize) };
        shifted & W::of(stays)
    }

    #[inline(always)]
    fn colours<W: Word>(&self, stones: [W; 2], player: Player) -> Colours<W> {
        let ring = |side: usize| {
            std::array::from_fn(|way| self.before(stones[side], way) | W::of(self.sides[side][way]))
        };
        grid::seen_by([ring(0), ring(1)], player)
    }

    /// The stones with dead and captured cells filled in, which changes no result.
    pub(super) fn filled<W: Word>(&self, mut stones: [W; 2]) -> [W; 2] {
        'again: loop {
            let empty = W::of(self.all) & !(stones[0] | stones[1]);
            let mut captures = [W::zero(); 2];
            for player in Player::BOTH {
                let colours = self.colours(stones, player);
                let killed: [W; 6] = std::array::from_fn(|way| killed_from(&colours, way) & empty);
                let dead = (0..6).fold(W::zero(), |dead, way| dead | killed[way] & colours[0][way]);
                if !dead.is_zero() {
                    stones[0] |= dead;
                    continue 'again;
                }
                for way in 0..3 {
                    let first = (killed[way] & self.before(killed[way + 3], way)).first();
                    if !first.is_zero() {
                        captures[player.index()] = first | self.before(first, way + 3);
                    }
                }
            }
            // Two pairs may overlap, so they are filled one at a time.
            match captures.iter().position(|pair| !pair.is_zero()) {
                Some(side) => stones[side] |= captures[side],
                None => return stones,
            }
        }
    }

    /// A player who can win can do so without these cells.
    pub(super) fn vulnerable<W: Word>(&self, stones: [W; 2], player: Player) -> W {
        let empty = W::of(self.all) & !(stones[0] | stones[1]);
        let colours = self.colours(stones, player.opponent());
        (0..6)
            .fold(W::zero(), |all, way| all | killed_from(&colours, way) & self.before(empty, way))
    }
}

/// The cells that are dead once their neighbour that way is the first player's.
///
/// A cell is dead beside four stones of one colour in a row, beside three with the other colour
/// opposite the middle one, or beside two of each colour opposite each other.
#[inline(always)]
fn killed_from<W: Word>([own, other]: &Colours<W>, way: usize) -> W {
    let (own, other) = (|turn: usize| own[(way + turn) % 6], |turn: usize| other[(way + turn) % 6]);
    let four = own(1) & own(2) & (own(3) | own(5)) | own(5) & own(4) & (own(3) | own(1));
    let three =
        own(1) & own(2) & other(4) | own(5) & own(1) & other(3) | own(4) & own(5) & other(2);
    let one = other(2) & other(3) & other(4);
    let two = other(3) & (own(1) & other(4) | own(5) & other(2));
    four | three | one | two
}
