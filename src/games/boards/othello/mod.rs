//! Othello on a small board.

/// Evaluates `work` with the quickest [`Bitboards`] that the game allows.
macro_rules! with_bitboards {
    ($game:expr, |$boards:ident| $work:expr) => {
        match (&$game.narrow, &$game.wide) {
            (Some($boards), _) => $work,
            (None, $boards) => $work,
        }
    };
}

mod bitboards;
mod cuts;
mod look_ahead;

use super::diagrams::Style;
use super::grid::{self, Cells, Grid, Symmetries, Transform};
use super::planes;
use super::points;
use super::view::View;
use super::word::Word;
use crate::game::{
    Board, BoardResult, Cuts, Diagram, Layout, Library, MoveCode, Observable, Player, Rules,
    Scoring, Size, Spaces, Translatable,
};
use crate::games::arguments::Arguments;
use crate::games::catalogue::Entry;
use crate::support::error::Result;
use bitboards::Bitboards;

pub(crate) const OTHELLO: Entry = Entry {
    name: "othello",
    forms: &["othello(r,c)"],
    rules: "Four discs start in the middle. Place a disc, Player 1 with X, so that it traps a run of \
            the opponent's against one of your own, and turn every such run. When neither player \
            can move, most discs wins.",
    examples: &["othello(3,4)", "othello(2,4)", "othello(3,3)"],
    heap: None,
    files: &[],
    build: &build,
};

fn build(arguments: &Arguments<'_>) -> Result<Board> {
    arguments.count(&[2])?;
    arguments.number(1, "the number of columns", 2..=64)?;
    let grid = Grid::from_arguments(arguments, 2)?;
    let rules = Othello {
        grid,
        wide: Bitboards::new(grid),
        narrow: grid.fits_a_word().then(|| Bitboards::new(grid)),
        symmetries: Symmetries::new(grid, &[Transform::All]),
    };
    Ok(Board::new("othello", rules))
}

struct Othello {
    grid: Grid,
    wide: Bitboards<Cells>,
    narrow: Option<Bitboards<u64>>,
    symmetries: Symmetries,
}

impl Othello {
    fn places(&self, discs: &[Cells; 2], player: Player) -> Cells {
        with_bitboards!(self, |boards| boards
            .places(grid::seen_by(discs.map(Word::of), player))
            .cells())
    }
}

impl Rules for Othello {
    type State = [Cells; 2];

    /// On a side of odd length, the four discs lie nearer the top or the left.
    fn start(&self) -> Self::State {
        let Grid { rows, columns } = self.grid;
        let upper_left: Cells = 1 << ((rows / 2 - 1) * columns + columns / 2 - 1);
        [upper_left << 1 | upper_left << columns, upper_left | upper_left << (columns + 1)]
    }

    fn moves(&self, discs: &Self::State, player: Player, moves: &mut Vec<MoveCode>) {
        grid::push_cells(self.places(discs, player), moves);
    }

    fn play(&self, discs: &Self::State, player: Player, cell: MoveCode) -> Self::State {
        let turned = with_bitboards!(self, |boards| {
            boards.turned(grid::seen_by(discs.map(Word::of), player), Word::of(1 << cell)).cells()
        });
        grid::placed(&discs.map(|side| side ^ turned), player, cell)
    }

    fn scoring(&self) -> Scoring {
        Scoring::Declared
    }

    fn result(&self, discs: &Self::State, mover: Player) -> Option<BoardResult> {
        let over = [mover.opponent(), mover].into_iter().all(|side| self.places(discs, side) == 0);
        over.then(|| points::most_wins(discs.map(Cells::count_ones)))
    }

    fn can_move(&self, discs: &Self::State, player: Player, _: &mut Vec<MoveCode>) -> bool {
        self.places(discs, player) != 0
    }

    fn canonical(&self, discs: &Self::State) -> Self::State {
        self.symmetries.least(*discs)
    }

    fn spell(&self, discs: &Self::State) -> String {
        self.grid.spell(grid::marks(discs))
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        self.grid.parse(text, ['X', 'O'])
    }

    fn draw(&self, discs: &Self::State) -> Vec<String> {
        self.grid.draw(grid::marks(discs))
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let diagram = Style::Felt.diagram(self.grid, grid::marks(state));
        Some(diagram.with_named_moves((self, state, player)).with_notes(["Player 1 is Black"]))
    }

    fn move_name(&self, _: &Self::State, _: Player, cell: MoveCode) -> String {
        self.grid.cell_name(cell as usize)
    }

    /// Cells may be run together, as in `e6f4e3`.
    fn parse_move(
        &self,
        _: &Self::State,
        _: Player,
        text: &str,
    ) -> Result<Option<(String, usize)>> {
        Ok(grid::leading_cell(text))
    }

    fn family(&self) -> Option<String> {
        Some(format!("{:?}", self.grid))
    }

    /// Fitted to the counts of the boards up to 18 cells. On a narrow one, play soon runs dry.
    fn size_estimate(&self, discs: &Self::State) -> Size {
        let growth: f64 = match self.grid.rows.min(self.grid.columns) {
            2 => 1.0,
            3 => 2.3,
            _ => 2.9,
        };
        let empty = self.wide.empty(*discs).count_ones();
        Size::new(growth.powi(empty as i32), self.grid.area() as f64 / 6.0)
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

impl Observable for Othello {
    fn layout(&self, _: &Self::State) -> Layout {
        View::layout_of_pieces(self.grid)
    }

    fn observe(&self, discs: &Self::State, player: Player, layout: Layout, cells: &mut [u8]) {
        View::new(self.grid, layout).pieces(discs, player, cells);
    }

    fn action_count(&self, _: &Self::State) -> u64 {
        self.grid.area() as u64
    }

    fn actions(
        &self,
        _: &Self::State,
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

/// Their last action is a pass. Here a player who has no move is skipped, and is never asked.
impl Translatable for Othello {
    fn spaces(&self, library: Library) -> Option<Result<Spaces>> {
        let grid = Some(self.grid).filter(|grid| (grid.rows, grid.columns) == (8, 8))?;
        match library {
            Library::OpenSpiel => Some(Ok(grid.flat_spaces("othello".to_owned(), 3, 65))),
            Library::Pgx => Some(Ok(grid.stacked_spaces("othello", 2, 65))),
            Library::PettingZoo => None,
        }
    }

    fn observe_for(&self, library: Library, discs: &[Cells; 2], player: Player, out: &mut [f32]) {
        let [own, other] = grid::seen_by(*discs, player);
        match library {
            Library::OpenSpiel => {
                self.grid.write_flat(&[self.wide.empty(*discs), own, other], |cell| cell, out);
            }
            _ => planes::write_stacked(&[own, other], |cell| cell, out),
        }
    }

    fn action_for(&self, _: Library, _: &[Cells; 2], _: Player, cell: MoveCode) -> usize {
        cell as usize
    }
}
