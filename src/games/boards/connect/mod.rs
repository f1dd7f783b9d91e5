//! Connect: lines of k with gravity, as in Connect Four.

mod cuts;
mod follow_up;

use super::diagrams::{BLUE_AND_ORANGE, Style};
use super::grid::{self, Cells, Grid, Symmetries, Transform};
use super::lines::Lines;
use super::planes;
use super::view::View;
use super::word::Mirror;
use crate::game::{
    Board, BoardResult, Cuts, Diagram, Layout, Library, MoveCode, Observable, Player, Rules,
    Scoring, Size, Spaces, Translatable, spelling,
};
use crate::games::arguments::Arguments;
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};

pub(crate) const CONNECT: Entry = Entry {
    name: "connect",
    forms: &["connect(r,c,k)"],
    rules: "Drop a disc into a column of an upright r by c grid, Player 1 with X. k in a row, column \
            or diagonal wins; a full grid is drawn. Connect Four is connect(6,7,4).",
    examples: &["connect(3,3,3)", "connect(2,4,3)", "connect(3,2,2)"],
    heap: None,
    files: &[],
    build: &build,
};

fn build(arguments: &Arguments<'_>) -> Result<Board> {
    arguments.count(&[3])?;
    let grid = Grid::from_arguments(arguments, 1)?;
    let length = arguments.number(2, "the length of a line", 1..=128)? as usize;
    let lines = Lines::new(grid, length);
    let rules = Connect {
        grid,
        all: grid.all(),
        odd_rows: grid.select(|row, _| row % 2 == 1),
        mirror: Mirror::new(grid),
        centrality: (0..grid.area()).map(|cell| lines.promise(cell, 0, 0)).collect(),
        columns: (0..grid.area()).map(|cell| (cell % grid.columns) as u8).collect(),
        stacks: (0..grid.columns).map(|column| grid.column(column)).collect(),
        floor: grid.row(grid.rows - 1),
        lines,
        symmetries: Symmetries::new(grid, &[Transform::LeftRight]),
    };
    Ok(Board::new("connect", rules))
}

/// A move is the cell that the disc comes to rest on.
struct Connect {
    grid: Grid,
    all: Cells,
    /// Counted from 0 at the top.
    odd_rows: Cells,
    mirror: Mirror,
    /// By cell, twice the lines through it.
    centrality: Vec<i32>,
    /// The column of each cell, which is quicker to look up than to divide out.
    columns: Vec<u8>,
    /// The cells of each column.
    stacks: Vec<Cells>,
    floor: Cells,
    lines: Lines,
    symmetries: Symmetries,
}

impl Connect {
    #[inline]
    fn column_of(&self, cell: MoveCode) -> usize {
        self.columns[cell as usize].into()
    }

    /// The lowest empty cell of each column.
    #[inline(always)]
    fn landings(&self, discs: &[Cells; 2]) -> Cells {
        let filled = discs[0] | discs[1];
        (self.floor | grid::backward(filled, self.grid.columns)) & !filled
    }
}

impl Rules for Connect {
    type State = [Cells; 2];

    fn start(&self) -> Self::State {
        [0, 0]
    }

    #[inline(always)]
    fn moves(&self, discs: &Self::State, _: Player, moves: &mut Vec<MoveCode>) {
        let landings = self.landings(discs);
        let by_column = self.stacks.iter().map(|stack| landings & stack).filter(|&cell| cell != 0);
        by_column.for_each(|cell| moves.push(cell.trailing_zeros().into()));
    }

    #[inline(always)]
    fn play(&self, discs: &Self::State, player: Player, cell: MoveCode) -> Self::State {
        grid::placed(discs, player, cell)
    }

    fn scoring(&self) -> Scoring {
        Scoring::Declared
    }

    #[inline(always)]
    fn result(&self, discs: &Self::State, mover: Player) -> Option<BoardResult> {
        self.lines.completed(discs[mover.index()]).then_some(BoardResult::Won(mover))
    }

    #[inline(always)]
    fn can_move(&self, discs: &Self::State, _: Player, _: &mut Vec<MoveCode>) -> bool {
        self.landings(discs) != 0
    }

    fn canonical(&self, discs: &Self::State) -> Self::State {
        self.symmetries.least(*discs)
    }

    fn spell(&self, discs: &Self::State) -> String {
        self.grid.spell(grid::marks(discs))
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        let discs = spelling::one_winner(self, self.grid.parse(text, ['X', 'O'])?)?;
        let filled = discs[0] | discs[1];
        let held = self.floor | grid::backward(filled, self.grid.columns);
        grid::each(filled & !held).next().map_or(Ok(discs), |cell| {
            Err(Error::input(format!("the disc on {} floats", self.grid.cell_name(cell))))
        })
    }

    fn draw(&self, discs: &Self::State) -> Vec<String> {
        self.grid.draw(grid::marks(discs))
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let mut diagram = Style::Frame.diagram(self.grid, grid::marks(state));
        let rows = self.grid.rows as f32;
        diagram.places.clear();
        for column in 0..self.grid.columns {
            let middle = Style::Frame.centre((rows - 1.0) / 2.0, column as f32);
            diagram.place(grid::letters(column), middle, [1.0, rows]);
        }
        let diagram =
            diagram.with_moves((self, state, player), |_, cell, _| [self.column_of(cell)]);
        Some(diagram.with_notes([BLUE_AND_ORANGE]))
    }

    fn move_name(&self, _: &Self::State, _: Player, cell: MoveCode) -> String {
        format!("drop {}", grid::letters(self.column_of(cell)))
    }

    /// A column's number, on a board with under ten.
    fn parse_move(
        &self,
        _: &Self::State,
        _: Player,
        text: &str,
    ) -> Result<Option<(String, usize)>> {
        match text.chars().next().and_then(|c| c.to_digit(10)).filter(|_| self.grid.columns < 10) {
            Some(0) => Err(Error::input("there is no column 0: columns count from 1")
                .with_help("add 1 to each digit of a string that counts from 0")),
            column => Ok(column.map(|it| (format!("drop {}", grid::letters(it as usize - 1)), 1))),
        }
    }

    fn family(&self) -> Option<String> {
        Some(format!("{:?} {}", self.grid, self.lines.length))
    }

    fn size_estimate(&self, discs: &Self::State) -> Size {
        let Grid { rows, columns } = self.grid;
        let mut free = vec![rows as i32; columns];
        grid::each(discs[0] | discs[1]).for_each(|cell| free[cell % columns] -= 1);
        let stacks = free.into_iter().map(|free| 2_f64.powi(free + 1) - 1.0);
        Size::new(stacks.product(), columns as f64 / 2.0)
    }

    fn as_cuts(&self) -> Option<&dyn Cuts<State = Self::State>> {
        Some(self)
    }

    fn as_translatable(&self) -> Option<&dyn Translatable<State = Self::State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

/// An action is a column.
impl Observable for Connect {
    fn layout(&self, _: &Self::State) -> Layout {
        View::layout_of_pieces(self.grid)
    }

    fn observe(&self, discs: &Self::State, player: Player, layout: Layout, cells: &mut [u8]) {
        View::new(self.grid, layout).pieces(discs, player, cells);
    }

    fn action_count(&self, _: &Self::State) -> u64 {
        self.grid.columns as u64
    }

    fn actions(
        &self,
        _: &Self::State,
        _: Player,
        _: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        actions.extend(moves.iter().map(|&cell| self.column_of(cell)));
    }

    fn symmetries(&self, layout: Layout) -> Vec<Vec<usize>> {
        View::new(self.grid, layout).symmetries(&self.symmetries)
    }
}

/// OpenSpiel's rows run from the bottom.
impl Translatable for Connect {
    fn spaces(&self, library: Library) -> Option<Result<Spaces>> {
        let (grid @ Grid { rows, columns }, length) = (self.grid, self.lines.length);
        Some(Ok(match (library, [rows, columns, length]) {
            (Library::OpenSpiel, _) => {
                let name = format!("connect_four(columns={columns},rows={rows},x_in_row={length})");
                grid.flat_spaces(name, 3, columns)
            }
            (Library::Pgx, [6, 7, 4]) => grid.stacked_spaces("connect_four", 2, 7),
            (Library::PettingZoo, [6, 7, 4]) => grid.stacked_spaces("connect_four_v3", 2, 7),
            _ => return None,
        }))
    }

    fn observe_for(&self, library: Library, discs: &[Cells; 2], player: Player, out: &mut [f32]) {
        let Grid { rows, columns } = self.grid;
        let upside_down = |cell| (rows - 1 - cell / columns) * columns + cell % columns;
        match library {
            Library::OpenSpiel => {
                let planes = [discs[0], discs[1], self.all & !(discs[0] | discs[1])];
                self.grid.write_flat(&planes, upside_down, out);
            }
            _ => planes::write_stacked(&grid::seen_by(*discs, player), |cell| cell, out),
        }
    }

    fn action_for(&self, _: Library, _: &[Cells; 2], _: Player, cell: MoveCode) -> usize {
        self.column_of(cell)
    }
}
