//! m,n,k games: Tic-Tac-Toe and its relatives.

use super::diagrams::Style;
use super::grid::{self, Cells, Grid, Symmetries, Transform};
use super::lines::Lines;
use super::planes;
use super::view::View;
use super::word::Word;
use crate::game::{
    Board, BoardResult, Cuts, Diagram, Layout, Library, MoveCode, Observable, Player, Playouts,
    Rules, Scoring, Size, Spaces, Translatable, spelling,
};
use crate::games::arguments::Arguments;
use crate::games::catalogue::Entry;
use crate::games::{Key, Options};
use crate::support::error::Result;
use crate::support::random::Random;

pub(crate) const TICTACTOE: Entry = Entry {
    name: "tictactoe",
    forms: &["tictactoe"],
    rules: "Mark a cell of a 3x3 grid, Player 1 with X. Three in a line wins; a full grid is drawn.",
    examples: &["tictactoe"],
    heap: None,
    files: &[],
    build: &|arguments| fixed(arguments, Grid { rows: 3, columns: 3 }, 3),
};

pub(crate) const TIC: Entry = Entry {
    name: "tic",
    forms: &["tic"],
    rules: "Mark a cell of a 1x3 strip. Two adjacent marks win; a full strip is drawn.",
    examples: &["tic"],
    heap: None,
    files: &[],
    build: &|arguments| fixed(arguments, Grid { rows: 1, columns: 3 }, 2),
};

pub(crate) const MNK: Entry = Entry {
    name: "mnk",
    forms: &["mnk(r,c,k)"],
    rules: "Mark a cell of an r by c grid. k in a row, column or diagonal wins; a full grid is drawn.",
    examples: &["mnk(2,3,2)", "mnk(2,3,3)", "mnk(3,1,2)"],
    heap: None,
    files: &[],
    build: &|arguments| {
        arguments.count(&[3])?;
        let grid = Grid::from_arguments(arguments, 1)?;
        Ok(board(grid, arguments.number(2, "the length of a line", 1..=128)? as usize))
    },
};

fn fixed(arguments: &Arguments<'_>, grid: Grid, length: usize) -> Result<Board> {
    arguments.count(&[0])?;
    Ok(board(grid, length))
}

fn board(grid: Grid, length: usize) -> Board {
    let rules = Mnk {
        grid,
        all: grid.all(),
        lines: Lines::new(grid, length),
        symmetries: Symmetries::new(grid, &[Transform::All]),
    };
    Board::new("mnk", rules)
}

struct Mnk {
    grid: Grid,
    all: Cells,
    lines: Lines,
    symmetries: Symmetries,
}

impl Mnk {
    fn empty(&self, marks: &[Cells; 2]) -> Cells {
        self.all & !(marks[0] | marks[1])
    }
}

impl Rules for Mnk {
    type State = [Cells; 2];

    fn start(&self) -> Self::State {
        [0, 0]
    }

    fn moves(&self, marks: &Self::State, _: Player, moves: &mut Vec<MoveCode>) {
        grid::push_cells(self.empty(marks), moves);
    }

    fn play(&self, marks: &Self::State, player: Player, cell: MoveCode) -> Self::State {
        grid::placed(marks, player, cell)
    }

    fn scoring(&self) -> Scoring {
        Scoring::Declared
    }

    fn result(&self, marks: &Self::State, mover: Player) -> Option<BoardResult> {
        self.lines.completed(marks[mover.index()]).then_some(BoardResult::Won(mover))
    }

    fn can_move(&self, marks: &Self::State, _: Player, _: &mut Vec<MoveCode>) -> bool {
        self.empty(marks) != 0
    }

    fn canonical(&self, marks: &Self::State) -> Self::State {
        self.symmetries.least(*marks)
    }

    fn spell(&self, marks: &Self::State) -> String {
        self.grid.spell(grid::marks(marks))
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        spelling::one_winner(self, self.grid.parse(text, ['X', 'O'])?)
    }

    fn draw(&self, marks: &Self::State) -> Vec<String> {
        self.grid.draw(grid::marks(marks))
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let diagram = Style::Paper.diagram(self.grid, grid::marks(state));
        Some(diagram.with_named_moves((self, state, player)).with_notes(["Player 1 is X"]))
    }

    fn move_name(&self, _: &Self::State, _: Player, cell: MoveCode) -> String {
        self.grid.cell_name(cell as usize)
    }

    fn family(&self) -> Option<String> {
        Some(format!("{:?} {}", self.grid, self.lines.length))
    }

    fn size_estimate(&self, marks: &Self::State) -> Size {
        grid::size_of_placing(self.empty(marks))
    }

    fn as_cuts(&self) -> Option<&dyn Cuts<State = Self::State>> {
        Some(self)
    }

    fn as_playouts(&self) -> Option<&dyn Playouts<State = Self::State>> {
        Some(self)
    }

    fn as_translatable(&self) -> Option<&dyn Translatable<State = Self::State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

impl Cuts for Mnk {
    /// Takes a win in one, blocks a threat, and otherwise prefers cells on many open lines.
    fn expand(
        &self,
        marks: &[Cells; 2],
        player: Player,
        target: i32,
        options: &mut Options<[Cells; 2]>,
    ) -> Option<bool> {
        let ([own, other], shifts) =
            (grid::seen_by(*marks, player), self.lines.shifts::<Cells, 0>());
        let threats = shifts.threats(other, own);
        if shifts.threats(own, other) != 0 {
            return Some(true);
        }
        if threats.count_ones() > 1 || target > 0 && self.lines.can_be_blocked(own, other, true) {
            return Some(false);
        }
        if target <= 0 && self.lines.can_be_blocked(other, own, false) {
            return Some(true);
        }
        // An extra mark never hurts, so a cell on no open line is no better than any other.
        let open = (shifts.open_cells(own) | shifts.open_cells(other)) & self.empty(marks);
        for cell in grid::each(if threats == 0 { open } else { threats }) {
            let next = grid::placed(marks, player, cell as MoveCode);
            options.push(next, self.lines.promise(cell, own, other));
        }
        None
    }

    fn key(&self, marks: &[Cells; 2], player: Player) -> Key {
        let marks =
            self.lines.shifts::<Cells, 0>().without_idle_owners(grid::seen_by(*marks, player));
        self.grid.key(self.symmetries.least(marks), false)
    }

    fn estimate(&self, marks: &[Cells; 2], player: Player) -> i8 {
        let ([own, other], shifts) =
            (grid::seen_by(*marks, player), self.lines.shifts::<Cells, 0>());
        if shifts.threats(own, other) != 0 {
            return 100;
        }
        let pairs = |own, other| shifts.pairs(own, other).map(Word::count).iter().sum::<i32>();
        let open = |blockers: Cells| shifts.within(!blockers).map(Word::count).iter().sum::<i32>();
        match shifts.threats(other, own).count() {
            2.. => -100,
            _ => (8 * (pairs(own, other) - pairs(other, own)) + 2 * (open(other) - open(own)))
                .clamp(-90, 90) as i8,
        }
    }

    /// The mover can mark any cell, and then play as if second: a further mark completes no line for
    /// the opponent, and delays none of its owner's.
    fn is_zugzwang_free(&self) -> bool {
        true
    }

    fn can_win(&self, marks: &[Cells; 2], player: Player) -> bool {
        self.lines.shifts::<Cells, 0>().has_line(!marks[player.opponent().index()])
    }
}

impl Playouts for Mnk {
    fn playout(&self, marks: &[Cells; 2], player: Player, random: &mut Random) -> BoardResult {
        self.counted_playout(marks, player, random).0
    }

    fn counted_playout(
        &self,
        marks: &[Cells; 2],
        mut player: Player,
        random: &mut Random,
    ) -> (BoardResult, u64) {
        let (mut marks, mut moves) = (*marks, 0);
        for cell in grid::shuffled(self.empty(&marks), random) {
            moves += 1;
            marks[player.index()] |= 1 << cell;
            if self.lines.completed_through(cell, marks[player.index()]) {
                return (BoardResult::Won(player), moves);
            }
            player = player.opponent();
        }
        (BoardResult::Drawn, moves)
    }
}

impl Observable for Mnk {
    fn layout(&self, _: &Self::State) -> Layout {
        View::layout_of_pieces(self.grid)
    }

    fn observe(&self, marks: &Self::State, player: Player, layout: Layout, cells: &mut [u8]) {
        View::new(self.grid, layout).pieces(marks, player, cells);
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

/// PettingZoo numbers the cells down the columns.
impl Translatable for Mnk {
    fn spaces(&self, library: Library) -> Option<Result<Spaces>> {
        let (grid @ Grid { rows, columns }, length) = (self.grid, self.lines.length);
        Some(Ok(match (library, [rows, columns, length]) {
            (Library::OpenSpiel, [3, 3, 3]) => grid.flat_spaces("tic_tac_toe".to_owned(), 3, 9),
            (Library::OpenSpiel, _) => {
                grid.flat_spaces(format!("mnk(k={length},m={columns},n={rows})"), 3, grid.area())
            }
            (Library::Pgx, [3, 3, 3]) => grid.stacked_spaces("tic_tac_toe", 2, 9),
            (Library::PettingZoo, [3, 3, 3]) => grid.stacked_spaces("tictactoe_v3", 2, 9),
            _ => return None,
        }))
    }

    fn observe_for(&self, library: Library, marks: &[Cells; 2], player: Player, out: &mut [f32]) {
        let place = |cell| self.action_for(library, marks, player, cell as MoveCode);
        match library {
            Library::OpenSpiel => {
                self.grid.write_flat(&[self.empty(marks), marks[1], marks[0]], place, out);
            }
            _ => planes::write_stacked(&grid::seen_by(*marks, player), place, out),
        }
    }

    fn action_for(&self, library: Library, _: &[Cells; 2], _: Player, cell: MoveCode) -> usize {
        match library {
            Library::PettingZoo => self.grid.transposed(cell as usize),
            _ => cell as usize,
        }
    }
}
