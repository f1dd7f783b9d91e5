//! NoGo: Go in which no stone may be taken.

use super::{StoneRules, Stones};
use crate::game::{Layout, MoveCode, Player, Size};
use crate::games::boards::grid::{self, Cells, Grid, Neighbours};
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};

pub(crate) const NOGO: Entry = Entry {
    name: "nogo",
    forms: &["nogo(r,c)", "nogo(\"X.|.O\")"],
    rules: "Place a stone so that every group, of either colour, still has an empty cell beside it. X is \
            Player 1. The last move wins.",
    examples: &["nogo(2,3)", "nogo(\"X..|.#.|..O\")"],
    heap: None,
    files: &[],
    build: &NoGo::build,
};

struct NoGo;

/// The stones of the groups that have no liberty.
fn captured(area: &Neighbours, stones: &Stones) -> Cells {
    let of_side = |mut left: Cells| {
        let mut front = stones[2];
        while front != 0 && left != 0 {
            front = area.around(front) & left;
            left &= !front;
        }
        left
    };
    of_side(stones[0]) | of_side(stones[1])
}

impl StoneRules for NoGo {
    fn start(grid: Grid) -> Option<Stones> {
        Some([0, 0, grid.all()])
    }

    fn check(area: &Neighbours, stones: &Stones) -> Result<()> {
        grid::each(captured(area, stones)).next().map_or(Ok(()), |cell| {
            Err(Error::input(format!("the group at {} has no liberty", area.grid.cell_name(cell))))
        })
    }

    fn moves(area: &Neighbours, stones: &Stones, player: Player, moves: &mut Vec<MoveCode>) {
        let empty = grid::each(stones[2]).map(|cell| cell as MoveCode);
        moves.extend(empty.filter(|&cell| captured(area, &Self::play(stones, player, cell)) == 0));
    }

    fn play(&[first, second, empty]: &Stones, player: Player, cell: MoveCode) -> Stones {
        let [first, second] = grid::placed(&[first, second], player, cell);
        [first, second, empty & !(1 << cell)]
    }

    fn move_name(grid: Grid, cell: MoveCode) -> String {
        grid.cell_name(cell as usize)
    }

    /// Stones of different colours are a wall to each other.
    fn linked(area: &Neighbours, &[first, second, empty]: &Stones, cells: Cells) -> Cells {
        let within = |set: Cells| area.around(cells & set) & set;
        within(first | empty) | within(second | empty)
    }

    fn size(stones: &Stones) -> Size {
        grid::size_of_placing(stones[2])
    }

    fn action_count(grid: Grid, _: &Stones) -> usize {
        grid.area()
    }

    fn action(_: Cells, cell: MoveCode, _: Layout, seen: impl Fn(usize) -> usize) -> usize {
        seen(cell as usize)
    }
}
