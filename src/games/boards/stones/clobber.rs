//! Clobber.

use super::{StoneGame, StoneRules, Stones, cells, code};
use crate::game::{Cuts, Layout, MoveCode, Player, Size};
use crate::games::boards::grid::{self, Cells, Grid, Neighbours};
use crate::games::catalogue::Entry;
use crate::search::{Key, Options};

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

/// A board of fewer cells is listed at once, and needs no search.
const FEWEST_SEARCHED_CELLS: usize = 12;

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

    fn cuts(game: &StoneGame<Self>) -> Option<&dyn Cuts<State = Stones>> {
        (game.area.grid.area() >= FEWEST_SEARCHED_CELLS).then_some(game)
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

/// The stones of the groups that have both colours. Stones move only within their group, and groups
/// never join, so no other can take or be taken in any order of moves.
#[inline(always)]
fn live(area: &Neighbours, [own, other]: [Cells; 2]) -> [Cells; 2] {
    let (mut found, mut before) = (own & area.around(other), 0);
    while found != before {
        before = found;
        found |= area.around(found) & (own | other);
    }
    [own & found, other & found]
}

impl Cuts for StoneGame<Clobber> {
    /// The move that leaves the fewest stones in contact comes first, since its tree is the smallest.
    #[inline(always)]
    fn expand(
        &self,
        stones: &Stones,
        player: Player,
        _: i32,
        options: &mut Options<Stones>,
    ) -> Option<bool> {
        let ([own, other], area) = (grid::seen_by([stones[0], stones[1]], player), &self.area);
        for from in grid::each(own & area.around(other)) {
            for to in grid::each(area.around(1 << from) & other) {
                let [own, other] = live(area, [own ^ 1 << from ^ 1 << to, other ^ 1 << to]);
                if own == 0 {
                    return Some(true);
                }
                let contacts = area.adjacent_pairs(own, other) as i32;
                let [first, second] = grid::seen_by([own, other], player);
                options.push([first, second, 0], -contacts);
            }
        }
        None
    }

    #[inline(always)]
    fn key(&self, stones: &Stones, player: Player) -> Key {
        self.area
            .grid
            .key(self.symmetries.least(grid::seen_by([stones[0], stones[1]], player)), false)
    }
}
