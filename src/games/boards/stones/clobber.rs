//! Clobber.

use super::{StoneRules, Stones, cells, code};
use crate::game::{Layout, MoveCode, Player, Size};
use crate::games::boards::grid::{self, Cells, Grid, Neighbours};
use crate::games::catalogue::Entry;

pub(crate) const CLOBBER: Entry = Entry {
    name: "clobber",
    forms: &["clobber(r,c)", "clobber(\"XO|OX\")"],
    rules: "Move a stone onto an opposing stone beside it, not diagonally, and take that. X is Player 1. \
            A board given by its size is filled like a chessboard. The last move wins.",
    examples: &["clobber(2,3)", "clobber(\"XO.|OOX|.XO\")"],
    heap: None,
    files: &[],
    build: &Clobber::build,
};

struct Clobber;

impl StoneRules for Clobber {
    fn start(grid: Grid) -> Option<Stones> {
        let first = grid.select(|row, column| (row + column) % 2 == 0);
        Some([first, grid.all() & !first, 0])
    }

    fn moves(area: &Neighbours, stones: &Stones, player: Player, moves: &mut Vec<MoveCode>) {
        let enemy = stones[player.opponent().index()];
        for from in grid::each(stones[player.index()] & area.around(enemy)) {
            moves.extend(grid::each(area.around(1 << from) & enemy).map(|to| code([from, to])));
        }
    }

    fn play(stones: &Stones, player: Player, code: MoveCode) -> Stones {
        let [from, to] = cells(code);
        let mut next = stones.map(|set| set & !(1 << from | 1 << to));
        next[player.index()] |= 1 << to;
        next[2] |= 1 << from;
        next
    }

    fn move_name(grid: Grid, code: MoveCode) -> String {
        cells::<2>(code).map(|cell| grid.cell_name(cell)).join("x")
    }

    fn linked(area: &Neighbours, stones: &Stones, cells: Cells) -> Cells {
        area.around(cells & !stones[2]) & !stones[2]
    }

    fn size(stones: &Stones) -> Size {
        let count = f64::from((stones[0] | stones[1]).count_ones());
        Size::new(2.7_f64.powf(count), count / 3.0)
    }

    fn action_count(grid: Grid, _: &Stones) -> usize {
        4 * grid.area()
    }

    /// A cell, and then left, right, up or down.
    fn action(_: Cells, code: MoveCode, layout: Layout, seen: impl Fn(usize) -> usize) -> usize {
        let [from, to] = cells(code).map(seen);
        4 * from + 2 * usize::from(from.abs_diff(to) == layout.columns) + usize::from(to > from)
    }
}
