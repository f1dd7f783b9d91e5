//! Domineering: vertical dominoes against horizontal ones.

mod cuts;
mod side;
mod strips;
mod thermographs;

use std::sync::OnceLock;

use num_traits::PrimInt;

use super::diagrams::Style;
use super::grid::{self, Cells, Grid, Neighbours, Symmetries, Transform};
use super::view::View;
use super::word::Mirror;
use crate::game::{
    Board, Cuts, Diagram, Layout, MoveCode, Observable, Player, Rules, Size, Splitting,
};
use crate::games::arguments::Arguments;
use crate::games::catalogue::Entry;
use crate::support::error::Result;
use side::Side;
use strips::Strips;

pub(crate) const DOMINEERING: Entry = Entry {
    name: "domineering",
    forms: &["domineering(r,c)", "domineering(\"..#|...\")"],
    rules: "Place a domino on two free cells, Player 1 vertically and Player 2 horizontally. The last \
            move wins. In a shape, `.` is a free cell, `#` a blocked one, and `|` ends a row.",
    examples: &[
        "domineering(3,3)",
        "domineering(2,4)",
        "domineering(\"..#|...\")",
        "domineering(4,1)",
    ],
    heap: None,
    files: &[],
    build: &build,
};

fn build(arguments: &Arguments<'_>) -> Result<Board> {
    let (grid, free) = if arguments.count(&[1, 2])? == 1 {
        let shape = arguments.text(0, "a shape")?;
        read_shape(shape).map_err(|error| arguments.error(0, error.message()))?
    } else {
        let grid = Grid::from_arguments(arguments, 1)?;
        (grid, grid.all())
    };
    let rules = Domineering {
        grid,
        free,
        sides: Side::both(grid),
        strips: OnceLock::new(),
        mirror: Mirror::new(grid),
        first_row: grid.row(0),
        neighbours: Neighbours::new(grid),
        symmetries: Symmetries::new(
            grid,
            &[Transform::LeftRight, Transform::TopBottom, Transform::Half],
        ),
    };
    Ok(Board::new("domineering", rules))
}

fn read_shape(shape: &str) -> Result<(Grid, Cells)> {
    let grid = Grid::of_shape(shape)?;
    grid.parse(shape, ['#']).map(|[blocked]| (grid, grid.all() & !blocked))
}

/// The state is the set of free cells.
struct Domineering {
    grid: Grid,
    free: Cells,
    sides: [Side; 2],
    /// Made at the first search. `None` if the system refused the memory, which only slows the search.
    strips: OnceLock<Option<Strips>>,
    mirror: Mirror,
    first_row: Cells,
    neighbours: Neighbours,
    symmetries: Symmetries,
}

impl Domineering {
    /// From a domino's first cell to its second.
    fn stride(&self, player: Player) -> usize {
        if player == Player::One { self.grid.columns } else { 1 }
    }

    /// The first cells of the dominoes that fit.
    #[inline]
    fn slots(&self, free: Cells, player: Player) -> Cells {
        let slots = free & grid::backward(free, self.stride(player));
        if player == Player::One { slots } else { slots & !self.neighbours.edges[1] }
    }

    /// The least of a part's four mirror images, moved to the top left corner.
    #[inline]
    fn representative(&self, part: Cells) -> Cells {
        let Grid { rows, columns } = self.grid;
        // A machine word is twice as quick.
        match rows * columns {
            ..=64 => least_image(part as u64, self.first_row as u64, columns).into(),
            _ => least_image(part, self.first_row, columns),
        }
    }
}

fn symbol(free: Cells) -> impl Fn(usize) -> char {
    move |cell| if free >> cell & 1 == 1 { '.' } else { '#' }
}

#[inline]
fn least_image<T: PrimInt>(part: T, first_row: T, columns: usize) -> T {
    // In two steps, since one row can be as long as the word.
    let (up, down) =
        (|cells: T| cells >> (columns - 1) >> 1, |cells: T| cells << (columns - 1) << 1);
    let mut raised = part;
    while (raised & first_row).is_zero() && !raised.is_zero() {
        raised = up(raised);
    }
    let (mut unread, mut flipped, mut shadow, mut above_last_row) =
        (raised, T::zero(), T::zero(), 0);
    loop {
        flipped = down(flipped) | unread & first_row;
        shadow = shadow | unread & first_row;
        unread = up(unread);
        if unread.is_zero() {
            break;
        }
        above_last_row += columns;
    }
    let margin = shadow.trailing_zeros() as usize;
    let spare = shadow.leading_zeros() as usize + margin - above_last_row;
    let or_turned = |image: T| image.min(image.reverse_bits() >> spare);
    or_turned(raised >> margin).min(or_turned(flipped >> margin))
}

impl Rules for Domineering {
    type State = Cells;

    fn start(&self) -> Cells {
        self.free
    }

    fn moves(&self, free: &Cells, player: Player, moves: &mut Vec<MoveCode>) {
        grid::push_cells(self.slots(*free, player), moves);
    }

    fn play(&self, free: &Cells, player: Player, cell: MoveCode) -> Cells {
        free & !(1 << cell | 1 << (cell as usize + self.stride(player)))
    }

    fn can_move(&self, free: &Cells, player: Player, _: &mut Vec<MoveCode>) -> bool {
        self.slots(*free, player) != 0
    }

    fn canonical(&self, free: &Cells) -> Cells {
        self.symmetries.least([*free])[0]
    }

    fn spell(&self, free: &Cells) -> String {
        self.grid.spell(symbol(*free))
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        self.grid.parse(text, ['#']).map(|[blocked]| self.grid.all() & !blocked)
    }

    fn draw(&self, free: &Cells) -> Vec<String> {
        self.grid.draw(symbol(*free))
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let diagram = Style::Squares.diagram(self.grid, symbol(*state));
        Some(diagram.with_named_moves((self, state, player)).with_notes(["Player 1 is upright"]))
    }

    fn move_name(&self, _: &Cells, player: Player, cell: MoveCode) -> String {
        let cell = cell as usize;
        format!("{}-{}", self.grid.cell_name(cell), self.grid.cell_name(cell + self.stride(player)))
    }

    fn family(&self) -> Option<String> {
        Some(format!("{:?}", self.grid))
    }

    fn size_estimate(&self, free: &Self::State) -> Size {
        let cells = f64::from(free.count_ones());
        Size::new(1.75_f64.powf(cells), cells / 5.0)
    }

    fn as_cuts(&self) -> Option<&dyn Cuts<State = Self::State>> {
        Some(self)
    }

    fn as_splitting(&self) -> Option<&dyn Splitting<State = Self::State>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

impl Splitting for Domineering {
    #[inline]
    fn split(&self, &free: &Cells, parts: &mut Vec<Cells>) {
        for region in grid::components(free, |cells| self.neighbours.around(cells)) {
            parts.push(self.representative(region));
        }
    }

    /// The part with its rows for columns.
    fn negative(&self, &part: &Cells) -> Option<Cells> {
        let Grid { rows, columns } = self.grid;
        let transposed = grid::each(part).try_fold(0, |image: Cells, cell| {
            let (row, column) = (cell / columns, cell % columns);
            (row < columns && column < rows).then(|| image | 1 << (column * columns + row))
        });
        transposed.map(|image| self.representative(image))
    }
}

/// The free cells are shown. An action is a domino's first cell.
impl Observable for Domineering {
    fn layout(&self, _: &Self::State) -> Layout {
        Layout::new(self.grid.rows, self.grid.columns, 1)
    }

    fn observe(&self, free: &Self::State, player: Player, layout: Layout, cells: &mut [u8]) {
        View::new(self.grid, layout).transposed_for(player).fill(*free, 1, cells);
    }

    fn action_count(&self, _: &Self::State) -> u64 {
        self.grid.area() as u64
    }

    fn actions(
        &self,
        _: &Self::State,
        player: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        View::new(self.grid, layout).transposed_for(player).actions(moves, actions);
    }

    fn symmetries(&self, layout: Layout) -> Vec<Vec<usize>> {
        View::new(self.grid, layout).symmetries(&self.symmetries)
    }
}
