//! Chop: a plank that is held at one corner.

use super::diagrams::{LONGEST_DRAWN_SIDE, rectangle};
use crate::game::{
    Board, Diagram, HeapGame, HeapRule, Layout, MoveCode, Observable, Player, Rules, Size, spelling,
};
use crate::games::catalogue::Entry;
use crate::games::heaps::observation;
use crate::support::error::Result;

const LONGEST_SIDE: u64 = 1_000_000_000_000;

pub(crate) const CHOP: Entry = Entry {
    name: "chop",
    forms: &["chop(r,c)"],
    rules: "An r by c plank is held at its lower left cell. Chop along a grid line, in either \
            direction; the part without that cell falls away. The last move wins.",
    examples: &["chop(3,4)", "chop(3,3)", "chop(1,4)"],
    heap: None,
    files: &[],
    build: &|arguments| {
        arguments.count(&[2])?;
        let rows = arguments.number(0, "the number of rows", 1..=LONGEST_SIDE)?;
        let columns = arguments.number(1, "the number of columns", 1..=LONGEST_SIDE)?;
        Ok(Board::new("chop", Chop { plank: [rows, columns] }))
    },
};

struct Chop {
    plank: [u64; 2],
}

/// The move that chops off `amount` rows (`side` 0) or columns (`side` 1).
fn code(side: usize, amount: u64) -> MoveCode {
    amount << 1 | side as u64
}

fn side_and_amount(code: MoveCode) -> (usize, u64) {
    ((code & 1) as usize, code >> 1)
}

/// A rectangle of cells, or nothing if it is too large to take in.
pub(crate) fn draw_rectangle(rows: u64, columns: u64) -> Vec<String> {
    if rows > 12 || columns > 24 {
        return Vec::new();
    }
    vec!["#".repeat(columns as usize); rows as usize]
}

impl Rules for Chop {
    /// Rows and columns.
    type State = [u64; 2];

    fn start(&self) -> Self::State {
        self.plank
    }

    fn moves(&self, plank: &Self::State, _: Player, moves: &mut Vec<MoveCode>) {
        for (side, &length) in plank.iter().enumerate() {
            moves.extend((1..length).map(|amount| code(side, amount)));
        }
    }

    fn play(&self, plank: &Self::State, _: Player, code: MoveCode) -> Self::State {
        let (side, amount) = side_and_amount(code);
        let mut next = *plank;
        next[side] -= amount;
        next
    }

    fn can_move(&self, plank: &Self::State, _: Player, _: &mut Vec<MoveCode>) -> bool {
        *plank != [1, 1]
    }

    fn canonical(&self, &[rows, columns]: &Self::State) -> Self::State {
        [rows.min(columns), rows.max(columns)]
    }

    fn spell(&self, [rows, columns]: &Self::State) -> String {
        format!("{rows}x{columns}")
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        spelling::rectangle(text, LONGEST_SIDE)
    }

    fn draw(&self, plank: &Self::State) -> Vec<String> {
        [vec![self.spell(plank)], draw_rectangle(plank[0], plank[1])].concat()
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let [rows, columns] = state.map(|side| side as usize);
        let place = |_: &Diagram, code, _: &str| {
            let [above, before] = self.play(state, player, code).map(|side| side as usize);
            [if above < rows { above - 1 } else { rows - 1 + before - 1 }]
        };
        (rows.max(columns) <= LONGEST_DRAWN_SIDE).then(|| {
            let diagram = rectangle([rows, columns]).with_moves((self, state, player), place);
            Diagram { is_steady: true, ..diagram }
        })
    }

    fn moves_called(&self, plank: &Self::State, _: Player, name: &str, moves: &mut Vec<MoveCode>) {
        for (side, (&length, left)) in plank.iter().zip(spelling::numbers_in(name)).enumerate() {
            moves.extend((1..length).contains(&left).then(|| code(side, length - left)));
        }
    }

    fn move_name(&self, plank: &Self::State, player: Player, code: MoveCode) -> String {
        format!("chop to {}", self.spell(&self.play(plank, player, code)))
    }

    fn family(&self) -> Option<String> {
        Some(String::new())
    }

    fn size_estimate(&self, &[rows, columns]: &Self::State) -> Size {
        Size::new(rows as f64 * columns as f64, (rows + columns) as f64)
    }

    fn as_heap_game(&self) -> Option<&dyn HeapGame<State = Self::State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

/// The spare rows and the spare columns are two Nim heaps.
impl HeapGame for Chop {
    fn heap_rule(&self) -> HeapRule {
        HeapRule::any_amount()
    }

    fn heaps(&self, plank: &Self::State) -> Vec<u64> {
        plank.map(|length| length - 1).into()
    }

    fn heap_move(&self, _: &Self::State, side: usize, take: u64, _: u64) -> Option<MoveCode> {
        Some(code(side, take))
    }
}

/// The actions chop off one row, one column, two rows, and so on.
impl Observable for Chop {
    fn layout(&self, plank: &Self::State) -> Layout {
        observation::layout(2, plank[0].max(plank[1]) - 1)
    }

    fn observe(&self, plank: &Self::State, _: Player, layout: Layout, cells: &mut [u8]) {
        (0..2).for_each(|side| observation::observe(side, plank[side] - 1, layout, cells));
    }

    fn action_count(&self, plank: &Self::State) -> u64 {
        2 * (plank[0].max(plank[1]) - 1)
    }

    fn actions(
        &self,
        _: &Self::State,
        _: Player,
        _: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        actions.extend(moves.iter().map(|&chop| (chop - code(0, 1)) as usize));
    }
}
