//! Diagrams of the boards that are grids.

use super::grid::{self, Grid};
use crate::game::diagram::{Ink, Point, Shape};
use crate::game::{Diagram, Player};

/// The room for the names of the rows and columns.
const MARGIN: f32 = 0.5;
/// From one row of hexagons to the next.
const HEXAGON_ROW: f32 = 0.866;
const PIECE: f32 = 0.38;
/// The chess pieces, White's and then Black's, begin here in Unicode.
const WHITE_KING: u32 = 0x2654;

pub(super) const LONGEST_DRAWN_SIDE: usize = 16;
pub(super) const BLUE_AND_ORANGE: &str = "Player 1 is blue";
pub(super) const WHITE_AND_BLACK: &str = "Player 1 is White";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    /// Noughts and crosses.
    Paper,
    /// Discs and blocks on plain squares.
    Squares,
    /// Black and white discs.
    Felt,
    /// Its rows are counted from the bottom.
    Chequered,
    /// Plain squares, counted in the same way.
    Bar,
    Hexagons,
    /// Upright, with a hole for each disc.
    Frame,
}

impl Style {
    /// The middle of a cell. Row and column may be one outside the grid.
    pub(super) fn centre(self, row: f32, column: f32) -> Point {
        match self {
            Self::Hexagons => [MARGIN + 0.7 + column + row / 2.0, MARGIN + 0.7 + row * HEXAGON_ROW],
            _ => [MARGIN + 0.5 + column, MARGIN + 0.5 + row],
        }
    }

    /// A place for each cell, by its name. `symbol` gives what the text has there.
    pub(super) fn diagram(self, grid: Grid, symbol: impl Fn(usize) -> char) -> Diagram {
        let (last, is_skewed) =
            ([grid.rows, grid.columns].map(|it| it as f32 - 1.0), self == Self::Hexagons);
        let (edge, counts_up) =
            (if is_skewed { 1.0 } else { 0.75 }, [Self::Chequered, Self::Bar].contains(&self));
        let beyond = if is_skewed { 0.75 } else { 0.55 };
        let size = self.centre(last[0] + beyond, last[1] + beyond);
        let mut diagram = Diagram { is_steady: true, ..Diagram::new(size) };
        if is_skewed {
            self.draw_sides(&mut diagram, last);
        }
        for column in 0..grid.columns {
            diagram.label(self.centre(-edge, column as f32), grid::letters(column));
        }
        for row in 0..grid.rows {
            let number = if counts_up { grid.rows - row } else { row + 1 };
            diagram.label(self.centre(row as f32, -edge), number.to_string());
        }
        for cell in 0..grid.area() {
            let (row, column) = (cell / grid.columns, cell % grid.columns);
            let at = self.centre(row as f32, column as f32);
            self.draw_cell(&mut diagram, at, (grid.rows - row + column) % 2 == 1);
            self.draw_piece(&mut diagram, at, symbol(cell));
            let name = if counts_up { grid.square_name(cell) } else { grid.cell_name(cell) };
            diagram.place(name, at, [1.0, if is_skewed { HEXAGON_ROW } else { 1.0 }]);
        }
        diagram
    }

    /// Each player's two sides of a rhombus, in their colour.
    fn draw_sides(self, diagram: &mut Diagram, [rows, columns]: Point) {
        let [near, far] = [-0.45, 0.45];
        let corner = |(row, column)| self.centre(row, column);
        let corners =
            [(near, near), (near, columns + far), (rows + far, columns + far), (rows + far, near)];
        for (side, player) in (0..4).zip(Player::BOTH.into_iter().cycle()) {
            let line = Shape::Line(corner(corners[(side + 1) % 4]), 0.55);
            diagram.fill(corner(corners[side]), line, Ink::Of(player));
        }
    }

    fn draw_cell(self, diagram: &mut Diagram, at: Point, is_dark: bool) {
        let square = Shape::Rectangle([1.0; 2]);
        match self {
            Self::Paper | Self::Squares | Self::Bar => {
                diagram.outlined(at, square, Ink::White, Ink::Grey)
            }
            Self::Felt => diagram.outlined(at, square, Ink::Felt, Ink::Black),
            Self::Chequered if is_dark => diagram.fill(at, square, Ink::DarkWood),
            Self::Chequered => diagram.fill(at, square, Ink::LightWood),
            Self::Hexagons => diagram.outlined(at, Shape::Hexagon, Ink::Faint, Ink::Muted),
            Self::Frame => {
                diagram.outlined(at, square, Ink::Grey, Ink::Grey);
                diagram.fill(at, Shape::Disc(PIECE + 0.03), Ink::White);
            }
        }
    }

    fn draw_piece(self, diagram: &mut Diagram, at @ [x, y]: Point, symbol: char) {
        let owner = Player::BOTH[usize::from("OQB".contains(symbol))];
        let (own, plain) = (Ink::Of(owner), [Ink::Black, Ink::White][owner.index()]);
        let mut figure = |kind: u32, fill| {
            let filled = char::from_u32(WHITE_KING + 6 + kind % 6).unwrap_or(symbol);
            diagram.outlined(at, Shape::Symbol(filled.into(), 0.9), fill, Ink::Black);
        };
        match (symbol, self) {
            ('.', _) => {}
            ('♔'..='♙', _) => figure(symbol as u32 - WHITE_KING, Ink::White),
            ('♚'..='♟', _) => figure(symbol as u32 - WHITE_KING, Ink::Black),
            ('W', _) => figure(5, Ink::White),
            ('B', _) => figure(5, Ink::Black),
            ('X', Self::Paper) => {
                for arm in [-0.28, 0.28] {
                    diagram.fill([x - arm, y - 0.28], Shape::Line([x + arm, y + 0.28], 0.12), own);
                }
            }
            ('O', Self::Paper) => {
                diagram.fill(at, Shape::Disc(0.35), own);
                diagram.fill(at, Shape::Disc(0.23), Ink::White);
            }
            ('X' | 'O', Self::Felt) => diagram.outlined(at, Shape::Disc(PIECE), plain, Ink::Black),
            ('X' | 'O' | 'K' | 'Q', _) => {
                diagram.outlined(at, Shape::Disc(PIECE), own, Ink::Black);
                // Colour alone would not tell the sides apart in print.
                match symbol {
                    'K' | 'Q' => diagram.fill(at, Shape::Symbol("♛".into(), 0.55), Ink::White),
                    'O' => diagram.outlined(at, Shape::Disc(0.2), Ink::None, Ink::Black),
                    _ => {}
                }
            }
            ('!', _) => {
                diagram.fill(at, Shape::Rectangle([0.86; 2]), Ink::Danger);
                diagram.fill(at, Shape::Symbol("☠".into(), 0.7), Ink::White);
            }
            (_, Self::Bar) => diagram.fill(at, Shape::Rectangle([0.86; 2]), Ink::DarkWood),
            _ => diagram.fill(at, Shape::Rectangle([0.94; 2]), Ink::Muted),
        }
    }
}

/// A plank or a cake, with a place on each line that can be cut: first those between its rows.
pub(super) fn rectangle([rows, columns]: [usize; 2]) -> Diagram {
    let mut diagram = Diagram::new([columns as f32, rows as f32]);
    for cell in 0..rows * columns {
        let at = [cell % columns, cell / columns].map(|it| it as f32 + 0.5);
        diagram.outlined(at, Shape::Rectangle([1.0; 2]), Ink::LightWood, Ink::DarkWood);
    }
    // They lie at different ends, so that the two kinds do not cover each other.
    for row in 1..rows {
        diagram.place(format!("below row {row}"), [0.35, row as f32], [0.7, 0.6]);
    }
    for column in 1..columns {
        diagram.place(format!("after column {column}"), [column as f32, 0.35], [0.6, 0.7]);
    }
    diagram.with_notes([format!("{rows}x{columns}")])
}
