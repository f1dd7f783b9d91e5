//! Chomp: a bar of chocolate whose lower left cell cannot be eaten.

use super::diagrams::Style;
use super::grid::{self, Cells, Grid, Symmetries, Transform};
use super::view::View;
use crate::game::{Board, Diagram, Layout, MoveCode, Observable, Player, Rules, Size};
use crate::games::arguments::Arguments;
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};

pub(crate) const CHOMP: Entry = Entry {
    name: "chomp",
    forms: &["chomp(r,c)"],
    rules: "Eat a cell of an r by c bar, with all those above it and to its right. The lower left \
            cell, a1, cannot be eaten. The last move wins.",
    examples: &["chomp(2,3)", "chomp(3,3)", "chomp(1,3)"],
    heap: None,
    files: &[],
    build: &build,
};

fn build(arguments: &Arguments<'_>) -> Result<Board> {
    arguments.count(&[2])?;
    let grid @ Grid { rows, columns } = Grid::from_arguments(arguments, 1)?;
    let bite = |cell| grid.select(|row, column| row <= cell / columns && column >= cell % columns);
    let mirror = Vec::from_iter((rows == columns).then_some(Transform::RisingDiagonal));
    let rules = Chomp {
        grid,
        corner: 1 << ((rows - 1) * columns),
        bites: (0..grid.area()).map(bite).collect(),
        symmetries: Symmetries::new(grid, &mirror),
    };
    Ok(Board::new("chomp", rules))
}

/// A state is the cells that are left, and a move the cell that is chosen.
struct Chomp {
    grid: Grid,
    corner: Cells,
    /// For each cell, those that go with it.
    bites: Vec<Cells>,
    symmetries: Symmetries,
}

impl Rules for Chomp {
    type State = Cells;

    fn start(&self) -> Cells {
        self.grid.all()
    }

    fn moves(&self, left: &Cells, _: Player, moves: &mut Vec<MoveCode>) {
        grid::push_cells(left & !self.corner, moves);
    }

    fn play(&self, left: &Cells, _: Player, cell: MoveCode) -> Cells {
        left & !self.bites[cell as usize]
    }

    fn can_move(&self, left: &Cells, _: Player, _: &mut Vec<MoveCode>) -> bool {
        *left != self.corner
    }

    fn canonical(&self, left: &Cells) -> Cells {
        self.symmetries.least([*left])[0]
    }

    fn spell(&self, left: &Cells) -> String {
        self.grid.spell(grid::symbols([*left], ['#']))
    }

    fn parse_state(&self, text: &str) -> Result<Cells> {
        let [left] = self.grid.parse(text, ['#'])?;
        let is_amiss = |&eaten: &usize| (left | self.corner) & self.bites[eaten] != 0;
        grid::each(self.grid.all() & !left).find(is_amiss).map_or(Ok(left), |cell| {
            Err(Error::input(format!("no bite leaves a gap at {}", self.grid.square_name(cell))))
        })
    }

    fn draw(&self, left: &Cells) -> Vec<String> {
        let symbols = grid::symbols([self.corner, *left], ['!', '#']);
        self.grid.draw_labelled(symbols, |row| self.grid.rows - row)
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let diagram =
            Style::Bar.diagram(self.grid, grid::symbols([self.corner, *state], ['!', '#']));
        Some(diagram.with_named_moves((self, state, player)).with_notes(["the corner is poisoned"]))
    }

    fn move_name(&self, _: &Cells, _: Player, cell: MoveCode) -> String {
        self.grid.square_name(cell as usize)
    }

    fn family(&self) -> Option<String> {
        Some(format!("{:?}", self.grid))
    }

    /// The staircases that fit inside it, counted row by row from the top.
    fn size_estimate(&self, left: &Cells) -> Size {
        let mut by_length = vec![1.0];
        for row in 0..self.grid.rows {
            by_length.resize((left & self.grid.row(row)).count_ones() as usize + 1, 0.0);
            (1..by_length.len()).for_each(|length| by_length[length] += by_length[length - 1]);
        }
        Size::new(by_length.iter().sum(), f64::from(left.count_ones()) / 2.0)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Cells>> {
        Some(self)
    }
}

impl Observable for Chomp {
    fn layout(&self, _: &Cells) -> Layout {
        Layout::new(self.grid.rows, self.grid.columns, 1)
    }

    fn observe(&self, left: &Cells, _: Player, layout: Layout, cells: &mut [u8]) {
        View::new(self.grid, layout).fill(*left, 1, cells);
    }

    fn action_count(&self, _: &Cells) -> u64 {
        self.grid.area() as u64
    }

    fn actions(
        &self,
        _: &Cells,
        _: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        View::new(self.grid, layout).actions(moves, actions);
    }

    fn symmetries(&self, layout: Layout) -> Vec<Vec<usize>> {
        View::new(self.grid, layout).symmetries(&self.symmetries)
    }
}
