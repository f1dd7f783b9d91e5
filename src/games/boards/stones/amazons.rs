//! Amazons.

use super::{StoneRules, Stones, cells, code};
use crate::game::{Layout, MoveCode, Player, Size};
use crate::games::boards::grid::{self, Cells, Grid, Neighbours};
use crate::games::catalogue::Entry;

pub(crate) const AMAZONS: Entry = Entry {
    name: "amazons",
    forms: &["amazons(\"X..|.#O\")"],
    rules: "Move an amazon like a chess queen, and from there shoot an arrow in the same way. The cell \
            that it lands on is burnt, and written `#`. X is Player 1. The last move wins.",
    examples: &["amazons(\"X..|.#O\")", "amazons(\"X.O|...\")", "amazons(\"X.|.X|O.\")"],
    heap: None,
    files: &[],
    build: &Amazons::build,
};

struct Amazons;

/// The empty cells that a queen on `cell` sees.
fn reach(grid: Grid, empty: Cells, cell: usize) -> impl Iterator<Item = usize> {
    let ways = (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right)));
    ways.filter(|&way| way != (0, 0)).flat_map(move |way| {
        let next = move |&cell: &usize| grid.step(cell, way).filter(|to| empty >> to & 1 == 1);
        std::iter::successors(next(&cell), next)
    })
}

/// A number for each cell on the four lines through `from`, below four times the longer side.
fn place_on_lines(from: usize, to: usize, Layout { rows, columns, .. }: Layout) -> usize {
    let [(top, left), (row, column)] = [from, to].map(|cell| (cell / columns, cell % columns));
    let (line, place) = match (row == top, column == left) {
        (true, _) => (0, column),
        (_, true) => (1, row),
        _ => (2 + usize::from((row > top) == (column > left)), row),
    };
    line * rows.max(columns) + place
}

impl StoneRules for Amazons {
    fn start(_: Grid) -> Option<Stones> {
        None
    }

    fn moves(area: &Neighbours, stones: &Stones, player: Player, moves: &mut Vec<MoveCode>) {
        for from in grid::each(stones[player.index()]) {
            for to in reach(area.grid, stones[2], from) {
                let arrows = reach(area.grid, stones[2] | 1 << from, to);
                moves.extend(arrows.map(|arrow| code([from, to, arrow])));
            }
        }
    }

    fn play(stones: &Stones, player: Player, code: MoveCode) -> Stones {
        let ([from, to, arrow], mut next) = (cells(code), *stones);
        next[player.index()] ^= 1 << from | 1 << to;
        next[2] = (next[2] | 1 << from) & !(1 << to | 1 << arrow);
        next
    }

    fn move_name(grid: Grid, code: MoveCode) -> String {
        let [from, to, arrow] = cells(code).map(|cell| grid.cell_name(cell));
        format!("{from}-{to}x{arrow}")
    }

    fn linked(area: &Neighbours, stones: &Stones, cells: Cells) -> Cells {
        let sideways = area.sideways(cells);
        (sideways | area.above_and_below(cells | sideways)) & super::all(stones)
    }

    fn size(stones: &Stones) -> Size {
        let (cells, empty) = (f64::from(super::all(stones).count_ones()), stones[2].count_ones());
        let [first, second] = [stones[0], stones[1]].map(|side| {
            let alike = vec![(); side.count_ones() as usize];
            Size::of_parts(&alike, |()| Size::new(cells, f64::from(empty)))
        });
        let burnt = 2_f64.powi(empty as i32);
        Size::new(first.states * second.states * burnt, first.moves.max(second.moves))
    }

    fn action_count(grid: Grid, stones: &Stones) -> usize {
        let amazons = stones[0].count_ones().max(stones[1].count_ones()) as usize;
        amazons * (4 * grid.rows.max(grid.columns)).pow(2)
    }

    /// The amazon, counting in reading order, its move and its arrow.
    fn action(own: Cells, code: MoveCode, layout: Layout, seen: impl Fn(usize) -> usize) -> usize {
        let amazon = (own & ((1 << cells::<1>(code)[0]) - 1)).count_ones() as usize;
        let ([from, to, arrow], places) =
            (cells(code).map(seen), 4 * layout.rows.max(layout.columns));
        (amazon * places + place_on_lines(from, to, layout)) * places
            + place_on_lines(to, arrow, layout)
    }
}
