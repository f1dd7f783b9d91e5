//! A position as a picture: each board's diagram under its name, side by side.

use svg::Document;
use svg::node::element::{Group, Rectangle};

use super::diagram::{self, Emphasis, pixels};
use super::figure::Figure;
use super::font::{self, Font};
use crate::combined::{Game, Move, Position};
use crate::game::diagram::{Ink, NOTE, Point};
use crate::game::{Board, Diagram, Player, Status};
use crate::support::error::Result;

/// In cells: the room around and between the boards, that of a line of text, and the widest row.
const GAP: f32 = 0.3;
const LINE: f32 = 0.5;
const WIDEST: f32 = 18.0;
/// A board's name is cut short at this width, or at its diagram's.
const LONGEST_NAME: f32 = 5.0;
/// As wide as a note's letters.
const FONT: Font = Font::new(14);

/// One board of a position.
pub(crate) struct BoardPicture {
    /// With its label, in a combination.
    pub(crate) name: String,
    /// How it has ended.
    pub(crate) result: Option<String>,
    pub(crate) diagram: Diagram,
    drawing: Group,
    /// In cells.
    pub(crate) size: Point,
}

fn diagram_of(board: &Board, position: &Position) -> Diagram {
    match board.status {
        Status::Finished(None) => Diagram::default(),
        _ => board.instance.diagram(position.player().unwrap_or(Player::One)),
    }
}

/// The boards of a position, with the move that led to it marked.
pub(crate) fn boards(position: &Position, made: Option<(&Move, Emphasis)>) -> Vec<BoardPicture> {
    let game = position.as_game();
    let picture = |(index, board): (usize, &Board)| {
        let diagram = diagram_of(board, position);
        let made = made.filter(|(played, _)| played.board() == index).map(|(played, emphasis)| {
            let before = played.position();
            (diagram_of(&before.as_game().boards()[index], before), played.local_name(), emphasis)
        });
        let (drawing, size) =
            diagram::draw(&diagram, made.as_ref().map(|it| (&it.0, &*it.1, it.2)));
        let (name, result) = (game.board_title(index), board.status.in_words());
        BoardPicture { name, result, diagram, drawing, size }
    };
    game.boards().iter().enumerate().map(picture).collect()
}

/// `size` is in cells, and `shown` in pixels.
fn document(drawing: Group, size: Point, shown: Point) -> String {
    let [width, height] = size.map(|side| pixels(side).ceil());
    let document = Document::new().set("width", shown[0]).set("height", shown[1]);
    let document =
        document.set("viewBox", (0, 0, width, height)).set("font-family", font::FAMILIES);
    // Some systems would draw a pawn as an emoji.
    document.set("style", "font-variant-emoji:text").add(drawing).to_string().replace('\n', "")
}

impl BoardPicture {
    /// Its diagram alone.
    pub(crate) fn svg(&self) -> String {
        document(self.drawing.clone(), self.size, self.size.map(|side| pixels(side).ceil()))
    }
}

fn width_of(text: &str) -> f32 {
    FONT.bold().width(text) as f32 / diagram::CELL
}

/// The boards in rows, below a title, and their size in cells.
fn arranged(boards: Vec<BoardPicture>, title: &str, ink: String) -> (Group, Point) {
    let words = |text: &str, [x, y]: Point| diagram::text(text, [x, y + LINE / 2.0], NOTE);
    let title = FONT.bold().fit(title, (WIDEST * diagram::CELL) as i32);
    let heading = words(&title, [GAP, GAP]).set("font-weight", "bold").set("fill", ink);
    let (mut all, mut corner) = (Group::new().add(heading), [GAP, GAP + LINE]);
    let mut size = [width_of(&title) + 2.0 * GAP, corner[1]];
    for BoardPicture { name, result, drawing, size: [width, height], .. } in boards {
        let name = FONT.fit(&name, (width.max(LONGEST_NAME) * diagram::CELL) as i32);
        let width = result.iter().chain([&name]).map(|it| width_of(it)).fold(width, f32::max);
        if corner[0] > GAP && corner[0] + width > WIDEST {
            corner = [GAP, size[1]];
        }
        let ([x, y], below) = (corner, corner[1] + LINE + height);
        let moved = format!("translate({} {})", pixels(x), pixels(y + LINE));
        all = all.add(words(&name, corner)).add(drawing.set("transform", moved));
        all = result
            .iter()
            .fold(all, |all, it| all.add(words(it, [x, below]).set("font-weight", "bold")));
        corner[0] += width + 2.0 * GAP;
        size = [size[0].max(corner[0] - GAP), size[1].max(below + LINE + GAP / 2.0)];
    }
    // It reaches beyond the picture, which may be shown in a frame of another shape.
    let paper = Rectangle::new()
        .set("x", "-500%")
        .set("y", "-500%")
        .set("width", "1100%")
        .set("height", "1100%");
    (Group::new().add(paper.set("fill", diagram::colour(Ink::White))).add(all), size)
}

/// Whose turn it is and the lead, or the margin.
pub(crate) fn status(position: &Position) -> String {
    match position.player() {
        Some(player) => format!("{player} to move, lead {}", position.lead()),
        None => format!("over, margin {}", position.lead()),
    }
}

fn sized(drawing: Group, size: Point, frame: Point) -> Figure {
    let shown = frame.map(|side| pixels(side).ceil());
    Figure::of_svg((shown[0] as u32, shown[1] as u32), document(drawing, size, shown))
}

/// A position under a title, with the move that led to it marked.
pub(crate) fn figure(position: &Position, made: Option<(&Move, Emphasis)>, title: &str) -> Figure {
    let ink = match made {
        Some((_, emphasis @ (Emphasis::Wrong | Emphasis::Right))) => emphasis.colour(),
        _ => diagram::colour(Ink::Black),
    };
    let (drawing, size) = arranged(boards(position, made), title, ink);
    sized(drawing, size, size)
}

/// The same from a position's drawing in text, where its game cannot be set up.
pub(crate) fn plain_figure(lines: &[String], title: &str) -> Figure {
    let diagram = Diagram::plain(lines);
    let (drawing, size) = diagram::draw(&diagram, None);
    let board = BoardPicture { name: String::new(), result: None, diagram, drawing, size };
    let (drawing, size) = arranged(vec![board], title, diagram::colour(Ink::Black));
    sized(drawing, size, size)
}

/// A position as SVG.
pub fn svg(position: &Position) -> String {
    figure(position, None, &status(position)).into_svg()
}

/// The rows, the columns, and the red, green and blue of each pixel. All positions of a game get one size,
/// as a video needs.
///
/// # Errors
///
/// If the picture would be too large.
pub fn rgb_array(game: &Game, position: &Position) -> Result<(usize, usize, Vec<u8>)> {
    let [(_, frame), (drawing, size)] = [&game.start(), position]
        .map(|it| arranged(boards(it, None), &status(it), diagram::colour(Ink::Black)));
    // A position that has outgrown the start's frame is scaled down.
    let pixels = sized(drawing, [0, 1].map(|way| size[way].max(frame[way])), frame).pixels()?;
    let colours = pixels.data().as_chunks::<4>().0.iter().flat_map(|pixel| &pixel[..3]);
    Ok((pixels.height() as usize, pixels.width() as usize, colours.copied().collect()))
}
