//! Mū tōrere, a Māori game on eight points around a centre.

use super::diagrams::{BLUE_AND_ORANGE, Style};
use super::grid::{self, Cells, Grid};
use super::view::View;
use crate::game::{Board, Diagram, Layout, MoveCode, Observable, Player, Rules, Size};
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};

const GRID: Grid = Grid { rows: 3, columns: 3 };
/// The outer cells, clockwise.
const RING: [usize; 8] = [0, 1, 2, 5, 8, 7, 6, 3];
const CENTRE: usize = 4;

pub(crate) const MUTORERE: Entry = Entry {
    name: "mutorere",
    forms: &["mutorere"],
    rules: "Each player has four stones on a ring of eight points around a centre. Slide one to the \
            empty point: along the ring, out of the centre, or into it from beside an opposing stone. \
            The last move wins.",
    examples: &["mutorere"],
    heap: None,
    files: &[],
    build: &|arguments| arguments.count(&[0]).map(|_| Board::new("mutorere", MuTorere)),
};

/// A move is the cell that it leaves.
struct MuTorere;

fn empty(stones: &[Cells; 2]) -> usize {
    (stones[0] | stones[1]).trailing_ones() as usize
}

/// The ring's turns and mirror images, each as the cell that every cell goes to.
fn symmetries() -> impl Iterator<Item = [usize; 9]> {
    (0..16).map(|map| {
        let mut to = [CENTRE; 9];
        (0..8).for_each(|at| to[RING[at]] = RING[(map + if map < 8 { at } else { 8 - at }) % 8]);
        to
    })
}

impl Rules for MuTorere {
    type State = [Cells; 2];

    fn start(&self) -> Self::State {
        [&RING[..4], &RING[4..]].map(|half| half.iter().map(|cell| 1 << cell).sum())
    }

    fn moves(&self, stones: &Self::State, player: Player, moves: &mut Vec<MoveCode>) {
        let sought = match empty(stones) {
            CENTRE => stones[player.opponent().index()],
            cell => 1 << cell,
        };
        let beside = (0..8).filter(|&at| sought >> RING[at] & 1 == 1);
        let beside = beside
            .fold(1 << CENTRE, |all, at| all | 1 << RING[(at + 1) % 8] | 1 << RING[(at + 7) % 8]);
        grid::push_cells(stones[player.index()] & beside, moves);
    }

    fn play(&self, stones: &Self::State, player: Player, cell: MoveCode) -> Self::State {
        grid::placed(stones, player, empty(stones) as MoveCode).map(|side| side & !(1 << cell))
    }

    fn can_loop(&self) -> bool {
        true
    }

    fn canonical(&self, stones: &Self::State) -> Self::State {
        let image =
            |to: [usize; 9]| stones.map(|side| grid::each(side).map(|cell| 1 << to[cell]).sum());
        symmetries().map(image).fold(*stones, Ord::min)
    }

    fn spell(&self, stones: &Self::State) -> String {
        GRID.spell(grid::marks(stones))
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        let stones = Some(GRID.parse(text, ['X', 'O'])?);
        let stones = stones.filter(|stones| stones.map(Cells::count_ones) == [4, 4]);
        stones.ok_or_else(|| Error::input("each player has four stones"))
    }

    fn draw(&self, stones: &Self::State) -> Vec<String> {
        GRID.draw(grid::marks(stones))
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let diagram = Style::Squares.diagram(GRID, grid::marks(state));
        Some(
            diagram
                .with_named_moves((self, state, player))
                .with_notes([BLUE_AND_ORANGE])
                .with_notes(["b2 is the centre"]),
        )
    }

    fn move_name(&self, stones: &Self::State, _: Player, cell: MoveCode) -> String {
        format!("{}-{}", GRID.cell_name(cell as usize), GRID.cell_name(empty(stones)))
    }

    fn family(&self) -> Option<String> {
        Some(String::new())
    }

    fn size_estimate(&self, _: &Self::State) -> Size {
        Size::new(630.0, 2.0)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

impl Observable for MuTorere {
    fn layout(&self, _: &Self::State) -> Layout {
        View::layout_of_pieces(GRID)
    }

    fn observe(&self, stones: &Self::State, player: Player, layout: Layout, cells: &mut [u8]) {
        View::new(GRID, layout).pieces(stones, player, cells);
    }

    fn action_count(&self, _: &Self::State) -> u64 {
        GRID.area() as u64
    }

    fn actions(
        &self,
        _: &Self::State,
        _: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        View::new(GRID, layout).actions(moves, actions);
    }

    fn symmetries(&self, _: Layout) -> Vec<Vec<usize>> {
        symmetries().skip(1).map(Vec::from).collect()
    }
}
