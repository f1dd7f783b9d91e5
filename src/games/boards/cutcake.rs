//! Cutcake: one player cuts pieces down, the other across.

use smallvec::SmallVec;

use super::chop::draw_rectangle;
use super::diagrams::{LONGEST_DRAWN_SIDE, rectangle};
use crate::game::{
    Board, Diagram, Formula, KnownValue, Layout, MoveCode, Observable, Player, Rules, Size,
    spelling,
};
use crate::games::catalogue::Entry;
use crate::support::error::Result;
use crate::support::text;

const LONGEST_SIDE: u64 = 10_000;

pub(crate) const CUTCAKE: Entry = Entry {
    name: "cutcake",
    forms: &["cutcake(r,c)"],
    rules: "Cut one piece of an r by c cake in two along a grid line, Player 1 vertically and Player \
            2 horizontally. Both parts stay in play. The last move wins.",
    examples: &["cutcake(3,4)", "cutcake(2,3)", "cutcake(4,1)"],
    heap: None,
    files: &[],
    build: &|arguments| {
        arguments.count(&[2])?;
        let rows = arguments.number(0, "the number of rows", 1..=LONGEST_SIDE)?;
        let columns = arguments.number(1, "the number of columns", 1..=LONGEST_SIDE)?;
        Ok(Board::new("cutcake", Cutcake { cake: [rows as u16, columns as u16] }))
    },
};

/// Rows and columns.
type Piece = [u16; 2];

const CRUMB: Piece = [1, 1];

struct Cutcake {
    cake: Piece,
}

/// The side of a piece that the player's cuts shorten.
fn side(player: Player) -> usize {
    player.opponent().index()
}

/// The piece that a move cuts, and its two parts.
fn cut(player: Player, code: MoveCode) -> (Piece, [Piece; 2]) {
    let (piece, smaller) = ([(code >> 32) as u16, (code >> 16) as u16], code as u16);
    let mut parts = [piece; 2];
    parts[0][side(player)] -= smaller;
    parts[1][side(player)] = smaller;
    (piece, parts)
}

fn spell_piece([rows, columns]: &Piece) -> String {
    format!("{rows}x{columns}")
}

impl Rules for Cutcake {
    /// The pieces that can still be cut, in descending order.
    type State = SmallVec<[Piece; 8]>;

    fn start(&self) -> Self::State {
        [self.cake].into_iter().filter(|&piece| piece != CRUMB).collect()
    }

    fn moves(&self, pieces: &Self::State, player: Player, moves: &mut Vec<MoveCode>) {
        for piece in pieces.chunk_by(Piece::eq).map(|same| same[0]) {
            let code = MoveCode::from(piece[0]) << 32 | MoveCode::from(piece[1]) << 16;
            moves.extend((1..=piece[side(player)] / 2).map(|at| code | MoveCode::from(at)));
        }
    }

    fn play(&self, pieces: &Self::State, player: Player, code: MoveCode) -> Self::State {
        let (piece, parts) = cut(player, code);
        let mut next = SmallVec::from_slice(pieces);
        next.remove(pieces.partition_point(|&other| other > piece));
        for part in parts.into_iter().filter(|&part| part != CRUMB) {
            next.insert(next.partition_point(|&other| other > part), part);
        }
        next
    }

    fn can_move(&self, pieces: &Self::State, player: Player, _: &mut Vec<MoveCode>) -> bool {
        pieces.iter().any(|piece| piece[side(player)] > 1)
    }

    fn spell(&self, pieces: &Self::State) -> String {
        let sizes: Vec<String> = pieces.iter().map(spell_piece).collect();
        if sizes.is_empty() { "crumbs".to_owned() } else { sizes.join(" ") }
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        let piece = |text| Ok(spelling::rectangle(text, LONGEST_SIDE)?.map(|side| side as u16));
        let mut pieces: Self::State =
            spelling::items(text, "crumbs").map(piece).collect::<Result<_>>()?;
        pieces.retain(|piece| *piece != CRUMB);
        pieces.sort_unstable_by(|a, b| b.cmp(a));
        Ok(pieces)
    }

    fn draw(&self, pieces: &Self::State) -> Vec<String> {
        if !(1..=12).contains(&pieces.len()) {
            return vec![self.spell(pieces)];
        }
        let picture = |piece: &Piece| {
            [vec![spell_piece(piece)], draw_rectangle(piece[0].into(), piece[1].into())].concat()
        };
        text::side_by_side(&pieces.iter().map(picture).collect::<Vec<_>>(), " ")
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let is_small =
            |piece: &Piece| piece.iter().all(|&it| usize::from(it) <= LONGEST_DRAWN_SIDE);
        let (mut diagram, mut firsts) = (Diagram::default(), Vec::new());
        if !(1..=12).contains(&state.len()) || !state.iter().all(is_small) {
            return None;
        }
        for piece in state {
            let corner = [if firsts.is_empty() { 0.0 } else { diagram.size[0] + 0.5 }, 0.0];
            firsts.push(diagram.places.len());
            let name = |line: &str| format!("{} {line}", spell_piece(piece));
            diagram.insert(rectangle(piece.map(usize::from)), corner, name);
        }
        Some(diagram.with_moves((self, state, player), |_, code, _| {
            let (piece, [larger, _]) = cut(player, code);
            let [rows, kept] = [piece[0], larger[side(player)]].map(usize::from);
            let first = state.iter().position(|&it| it == piece).map(|at| firsts[at]);
            first.map(|first| first + side(player) * (rows - 1) + kept - 1)
        }))
    }

    fn move_name(&self, _: &Self::State, player: Player, code: MoveCode) -> String {
        let (piece, parts) = cut(player, code);
        let [larger, smaller] = parts.each_ref().map(spell_piece);
        format!("cut {} into {larger} and {smaller}", spell_piece(&piece))
    }

    fn family(&self) -> Option<String> {
        Some(String::new())
    }

    /// Fitted to the counts of the cakes up to 6x6.
    fn size_estimate(&self, pieces: &Self::State) -> Size {
        Size::of_parts(pieces, |piece| {
            let [rows, columns] = piece.map(f64::from);
            let growth = 0.95 - 0.29 / rows.min(columns);
            Size::new((growth * (rows * columns).powf(0.75)).exp(), rows.max(columns) / 2.0)
        })
    }

    fn as_formula(&self) -> Option<&dyn Formula<State = Self::State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

impl Formula for Cutcake {
    /// Each piece's value is an integer, which is unchanged by halving both sides and rounding
    /// down. A strip of n cells is worth n - 1 moves to the player who can cut it.
    fn value(&self, pieces: &Self::State) -> KnownValue {
        let spare_moves = |&[rows, columns]: &Piece| {
            let halvings = rows.min(columns).ilog2();
            i64::from(columns >> halvings) - i64::from(rows >> halvings)
        };
        KnownValue::Integer(pieces.iter().map(spare_moves).sum())
    }
}

/// The cell for a size of piece. In a square layout both players seem to cut vertically.
fn cell(mut piece: Piece, player: Player, layout: Layout) -> usize {
    if player == Player::Two && layout.rows == layout.columns {
        piece.reverse();
    }
    usize::from(piece[0] - 1) * layout.columns + usize::from(piece[1] - 1)
}

/// Each size of piece has a cell, which counts such pieces, and an action for each cut.
impl Observable for Cutcake {
    fn layout(&self, pieces: &Self::State) -> Layout {
        let longest = |side: usize| pieces.iter().map(|piece| piece[side]).max().unwrap_or(1);
        let area: usize =
            pieces.iter().map(|&[rows, columns]| usize::from(rows) * usize::from(columns)).sum();
        Layout::new(longest(0).into(), longest(1).into(), (area / 2).max(1))
    }

    fn observe(&self, pieces: &Self::State, player: Player, layout: Layout, cells: &mut [u8]) {
        pieces.iter().for_each(|&piece| cells[cell(piece, player, layout)] += 1);
    }

    fn action_count(&self, pieces: &Self::State) -> u64 {
        let layout = self.layout(pieces);
        (layout.cells() * (layout.rows.max(layout.columns) / 2)) as u64
    }

    fn actions(
        &self,
        _: &Self::State,
        player: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        let cuts = layout.rows.max(layout.columns) / 2;
        actions.extend(moves.iter().map(|&code| {
            let (piece, [_, smaller]) = cut(player, code);
            cell(piece, player, layout) * cuts + usize::from(smaller[side(player)]) - 1
        }));
    }
}
