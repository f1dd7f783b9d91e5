//! Rectangular boards as sets of cells.

use crate::game::{MoveCode, Player, Size};
use crate::games::arguments::Arguments;
use crate::support::error::{Error, Result};
use crate::support::random::Random;

/// A set of cells; bit `row * columns + column`, with row 0 at the top.
pub(crate) type Cells = u128;

pub(crate) const MOST_CELLS: usize = Cells::BITS as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
}

/// The numbers of the cells in a set, in order.
#[inline]
pub(crate) fn each(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros() as usize);
        cells &= cells.wrapping_sub(1);
        cell
    })
}

/// The same by 64-bit halves of known length, which fills a list faster.
#[inline]
fn halves(cells: Cells) -> [impl ExactSizeIterator<Item = u8>; 2] {
    [(cells as u64, 0), ((cells >> 64) as u64, 64)].map(|(mut half, first)| {
        (0..half.count_ones()).map(move |_| {
            let cell = first + half.trailing_zeros() as u8;
            half &= half - 1;
            cell
        })
    })
}

/// Appends a move for each cell, numbered as the cell is.
#[inline]
pub(crate) fn push_cells(cells: Cells, moves: &mut Vec<MoveCode>) {
    for half in halves(cells) {
        moves.extend(half.map(MoveCode::from));
    }
}

/// The cells of a set in random order, drawn one at a time.
#[inline]
pub(crate) fn shuffled(cells: Cells, random: &mut Random) -> impl Iterator<Item = usize> {
    let (mut urn, mut left) = ([0_u8; MOST_CELLS], 0);
    halves(cells).into_iter().flatten().for_each(|cell| {
        urn[left] = cell;
        left += 1;
    });
    (0..left).rev().map(move |last| {
        let drawn = random.below(last + 1);
        let cell = urn[drawn];
        urn[drawn] = urn[last];
        usize::from(cell)
    })
}

/// The connected parts of a set that have two cells or more; `around` gives a set's neighbours.
#[inline]
pub(crate) fn components(
    cells: Cells,
    around: impl Fn(Cells) -> Cells,
) -> impl Iterator<Item = Cells> {
    let mut left = cells & around(cells);
    std::iter::from_fn(move || {
        let (before, mut front) = (left, left & left.wrapping_neg());
        while front != 0 {
            left &= !front;
            front = around(front) & left;
        }
        (before != 0).then_some(before & !left)
    })
}

/// Both players' cells after `player` takes one more.
#[inline]
pub(crate) fn placed(sides: &[Cells; 2], player: Player, cell: MoveCode) -> [Cells; 2] {
    // A mask keeps both sets in registers, where indexing would spill them.
    let second = (player.index() as Cells) << cell;
    [sides[0] | ((1 << cell) ^ second), sides[1] | second]
}

/// The player's cells and then the opponent's. Doing it twice gives the sides back.
#[inline(always)]
pub(crate) fn seen_by<W>([first, second]: [W; 2], player: Player) -> [W; 2] {
    if player == Player::One { [first, second] } else { [second, first] }
}

/// The size of a game in which each move marks one of the `empty` cells.
pub(crate) fn size_of_placing(empty: Cells) -> Size {
    Size::new(3_f64.powi(empty.count_ones() as i32), f64::from(empty.count_ones()) / 3.0)
}

/// `cells << by`, which is empty rather than an overflow when `by` is the whole width.
#[inline]
pub(crate) fn forward(cells: Cells, by: usize) -> Cells {
    cells.checked_shl(by as u32).unwrap_or(0)
}

/// `cells >> by`, likewise.
#[inline]
pub(crate) fn backward(cells: Cells, by: usize) -> Cells {
    cells.checked_shr(by as u32).unwrap_or(0)
}

/// The letters of a column or a board, as in a spreadsheet: a to z, then aa.
pub(crate) fn letters(index: usize) -> String {
    let last = char::from(b'a' + (index % 26) as u8);
    if index < 26 { last.to_string() } else { format!("{}{last}", letters(index / 26 - 1)) }
}

/// The name of a cell that `text` begins with, as a letter and a number, and its length.
pub(crate) fn leading_cell(text: &str) -> Option<(String, usize)> {
    let rest = text.strip_prefix(|c: char| c.is_ascii_alphabetic())?;
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| (text[..=digits].to_owned(), 1 + digits))
}

impl Grid {
    pub(crate) fn new(rows: usize, columns: usize) -> Result<Self> {
        if rows.saturating_mul(columns) > MOST_CELLS {
            let message =
                format!("a {rows}x{columns} board is over the limit of {MOST_CELLS} cells");
            return Err(Error::oversized(message));
        }
        Ok(Self { rows, columns })
    }

    /// The grid that a game's first two arguments give, with at least `least_rows`.
    pub(crate) fn from_arguments(arguments: &Arguments<'_>, least_rows: u64) -> Result<Self> {
        let rows = arguments.number(0, "the number of rows", least_rows..=MOST_CELLS as u64)?;
        let columns = arguments.number(1, "the number of columns", 1..=MOST_CELLS as u64)?;
        Self::new(rows as usize, columns as usize)
    }

    /// The grid of a board that is written out, with `|` between its rows.
    pub(crate) fn of_shape(shape: &str) -> Result<Self> {
        let shape = shape.replace('…', "...");
        let lengths = Vec::from_iter(shape.split(['|', '/']).map(|row| row.trim().chars().count()));
        for (number, &length) in (1..).zip(&lengths) {
            if length == 0 {
                return Err(Error::input(format!("row {number} of the grid is empty")));
            }
            if let first = lengths[0]
                && length != first
            {
                let cause =
                    format!("row {number} has length {length}, but row 1 has length {first}");
                return Err(Error::input(format!("ragged grid: {cause}")));
            }
        }
        Self::new(lengths.len(), lengths[0])
    }

    /// The cell so many rows down and columns to the right, if there is one.
    pub(crate) fn step(self, cell: usize, (down, right): (isize, isize)) -> Option<usize> {
        let row = (cell / self.columns).checked_add_signed(down).filter(|&row| row < self.rows)?;
        let column = (cell % self.columns).checked_add_signed(right)?;
        (column < self.columns).then_some(row * self.columns + column)
    }

    pub(crate) fn area(self) -> usize {
        self.rows * self.columns
    }

    /// Where a cell goes if rows become columns.
    pub(crate) fn transposed(self, cell: usize) -> usize {
        cell % self.columns * self.rows + cell / self.columns
    }

    /// The cells whose row and column pass a test.
    pub(crate) fn select(self, test: impl Fn(usize, usize) -> bool) -> Cells {
        let chosen = (0..self.area()).filter(|cell| test(cell / self.columns, cell % self.columns));
        chosen.fold(0, |cells, cell| cells | 1 << cell)
    }

    pub(crate) fn all(self) -> Cells {
        self.select(|_, _| true)
    }

    pub(crate) fn row(self, wanted: usize) -> Cells {
        self.select(|row, _| row == wanted)
    }

    pub(crate) fn column(self, wanted: usize) -> Cells {
        self.select(|_, column| column == wanted)
    }

    /// The column's letter and the row's number: `a1` is at the top left.
    pub(crate) fn cell_name(self, cell: usize) -> String {
        format!("{}{}", letters(cell % self.columns), cell / self.columns + 1)
    }

    /// The same as in chess, with `a1` at the bottom left.
    pub(crate) fn square_name(self, cell: usize) -> String {
        format!("{}{}", letters(cell % self.columns), self.rows - cell / self.columns)
    }

    pub(crate) fn spell(self, symbol: impl Fn(usize) -> char) -> String {
        let row =
            |row| (0..self.columns).map(|column| symbol(row * self.columns + column)).collect();
        (0..self.rows).map(row).collect::<Vec<String>>().join("/")
    }

    /// The cells of each symbol, from a spelling in which all others are `.`.
    pub(crate) fn parse<const N: usize>(
        self,
        text: &str,
        symbols: [char; N],
    ) -> Result<[Cells; N]> {
        // Word processors make three dots an ellipsis.
        let text = text.replace('…', "...").to_uppercase();
        let (rows, mut sets) = (text.split(['/', '|']).map(str::trim), [0; N]);
        if rows.clone().count() != self.rows {
            let cause =
                format!("{} rows are written, but the board has {}", rows.count(), self.rows);
            return Err(Error::input(cause));
        }
        for (row, cells) in rows.enumerate() {
            let fault = |cause: String| Error::input(format!("row {} {cause}", row + 1));
            let (length, columns) = (cells.chars().count(), self.columns);
            if length != columns {
                return Err(fault(format!(
                    "has {length} cells, but the board has {columns} columns"
                )));
            }
            for (column, c) in cells.chars().enumerate().filter(|&(_, c)| c != '.') {
                let Some(set) = symbols.iter().position(|&symbol| symbol == c) else {
                    let known = symbols.map(|symbol| format!("`{symbol}`")).join(", ");
                    return Err(fault(format!("holds `{c}`; use {known} and `.`")));
                };
                sets[set] |= 1 << (row * columns + column);
            }
        }
        Ok(sets)
    }

    /// The board under its column letters, each row after its `label`.
    pub(crate) fn draw_labelled(
        self,
        symbol: impl Fn(usize) -> char,
        label: impl Fn(usize) -> usize,
    ) -> Vec<String> {
        let (margin, width) = (self.rows.to_string().len(), letters(self.columns - 1).len());
        let line = |label: String, cell: &dyn Fn(usize) -> String| {
            let cells = (0..self.columns).map(|column| format!(" {:>width$}", cell(column)));
            format!("{label:>margin$}{}", cells.collect::<String>())
        };
        let row = |row: usize| {
            line(label(row).to_string(), &|column| symbol(row * self.columns + column).to_string())
        };
        std::iter::once(line(String::new(), &letters)).chain((0..self.rows).map(row)).collect()
    }

    pub(crate) fn draw(self, symbol: impl Fn(usize) -> char) -> Vec<String> {
        self.draw_labelled(symbol, |row| row + 1)
    }
}

/// `X` for Player 1's cells, `O` for Player 2's and `.` for the rest.
pub(crate) fn marks(sides: &[Cells; 2]) -> impl Fn(usize) -> char {
    symbols(*sides, ['X', 'O'])
}

pub(crate) fn symbols<const N: usize>(
    sets: [Cells; N],
    symbols: [char; N],
) -> impl Fn(usize) -> char {
    move |cell| (0..N).find(|&set| sets[set] >> cell & 1 == 1).map_or('.', |set| symbols[set])
}

/// Finds the cells beside a set. The result may hold cells below the last row.
pub(crate) struct Neighbours {
    pub(crate) grid: Grid,
    /// The first column and the last.
    pub(crate) edges: [Cells; 2],
}

impl Neighbours {
    pub(crate) fn new(grid: Grid) -> Self {
        Self { grid, edges: [grid.column(0), grid.column(grid.columns - 1)] }
    }

    #[inline]
    pub(crate) fn sideways(&self, cells: Cells) -> Cells {
        (cells & !self.edges[0]) >> 1 | (cells & !self.edges[1]) << 1
    }

    #[inline]
    pub(crate) fn above_and_below(&self, cells: Cells) -> Cells {
        forward(cells, self.grid.columns) | backward(cells, self.grid.columns)
    }

    #[inline]
    pub(crate) fn around(&self, cells: Cells) -> Cells {
        self.sideways(cells) | self.above_and_below(cells)
    }

    /// How many pairs of neighbours have a cell in each of two sets.
    #[inline]
    pub(crate) fn adjacent_pairs(&self, one: Cells, other: Cells) -> u32 {
        let (columns, [left, right]) = (self.grid.columns, self.edges);
        let across = (one & !left) >> 1 & other | (one & !right) & other >> 1;
        let down = backward(one, columns) & other | one & backward(other, columns);
        across.count_ones() + down.count_ones()
    }
}

/// A symmetry of the grid.
#[derive(Clone, Copy)]
pub(crate) enum Transform {
    LeftRight,
    TopBottom,
    Half,
    /// Of a square, in the diagonal from the lower left corner.
    RisingDiagonal,
    /// Every mirror image and rotation that fits the grid.
    All,
}

/// The images of cell sets under some turns, looked up a byte at a time.
#[derive(Clone)]
pub(crate) struct Symmetries {
    images: Vec<Vec<[Cells; 256]>>,
}

impl Symmetries {
    /// `transforms`, with doing nothing, must form a group.
    pub(crate) fn new(grid: Grid, transforms: &[Transform]) -> Self {
        // Bit 0 mirrors the columns, bit 1 the rows, and bit 2 swaps rows with columns.
        let maps = transforms.iter().flat_map(|transform| match transform {
            Transform::LeftRight => 1..=1,
            Transform::TopBottom => 2..=2,
            Transform::Half => 3..=3,
            Transform::RisingDiagonal => 7..=7,
            Transform::All if grid.rows == grid.columns => 1..=7,
            Transform::All => 1..=3,
        });
        let image = |map: u8, cell: usize| -> Cells {
            let (row, column) = (cell / grid.columns, cell % grid.columns);
            let column = if map & 1 == 0 { column } else { grid.columns - 1 - column };
            let row = if map & 2 == 0 { row } else { grid.rows - 1 - row };
            let (row, column) = if map & 4 == 0 { (row, column) } else { (column, row) };
            1 << (row * grid.columns + column)
        };
        let table = |map: u8, first_cell: usize| {
            let mut table = [0; 256];
            for byte in 1..1_usize << (grid.area() - first_cell).min(8) {
                let lowest = first_cell + byte.trailing_zeros() as usize;
                table[byte] = table[byte & (byte - 1)] | image(map, lowest);
            }
            table
        };
        let tables = |map| (0..grid.area()).step_by(8).map(|first| table(map, first)).collect();
        Self { images: maps.map(tables).collect() }
    }

    /// Each turn, as the cell that every cell goes to.
    pub(crate) fn permutations(&self, grid: Grid) -> impl Iterator<Item = Vec<usize>> {
        self.images.iter().map(move |tables| {
            let image = |cell: usize| tables[cell / 8][1 << (cell % 8)].trailing_zeros() as usize;
            (0..grid.area()).map(image).collect()
        })
    }

    /// Each image of some sets that turn together.
    #[inline]
    pub(crate) fn images<const N: usize>(
        &self,
        sets: [Cells; N],
    ) -> impl Iterator<Item = [Cells; N]> {
        let image = |tables: &[[Cells; 256]], set: Cells| {
            let bytes = tables.iter().zip(set.to_le_bytes());
            bytes.fold(0, |image, (table, byte)| image | table[usize::from(byte)])
        };
        self.images.iter().map(move |tables| sets.map(|set| image(tables, set)))
    }

    /// The least of those and the sets themselves.
    #[inline]
    pub(crate) fn least<const N: usize>(&self, sets: [Cells; N]) -> [Cells; N] {
        self.images(sets).fold(sets, Ord::min)
    }
}
