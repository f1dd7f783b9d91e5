//! A board's diagram as SVG. The explorer, the report, notebooks and videos all draw with this.

use plotters::style::RGBColor;
use svg::Node;
use svg::node::element::{Circle, Group, Line, Polygon, Rectangle, Text};

use super::palette;
use crate::game::Player;
use crate::game::diagram::{self, Diagram, Ink, LETTER, Mark, NOTE, Place, Point, Shape};

/// The pixels of a cell's side, which a finger can hit.
pub(crate) const CELL: f32 = 46.0;
/// A letter's baseline lies this share of its size below its middle.
const BASELINE: f32 = 0.35;

/// What is said of the move that is marked.
#[derive(Clone, Copy)]
pub(crate) enum Emphasis {
    Plain,
    Wrong,
    Right,
}

impl Emphasis {
    pub(super) fn colour(self) -> String {
        hexadecimal(match self {
            Self::Plain => palette::PURPLE,
            Self::Wrong => palette::VERMILION,
            Self::Right => palette::GREEN,
        })
    }
}

fn hexadecimal(RGBColor(red, green, blue): RGBColor) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

pub(super) fn colour(ink: Ink) -> String {
    hexadecimal(match ink {
        Ink::None => return "none".to_owned(),
        Ink::White => palette::PAPER,
        Ink::Faint => palette::FAINT,
        Ink::Grey => palette::GREY,
        Ink::Muted => palette::MUTED,
        Ink::Black => palette::INK,
        Ink::LightWood => RGBColor(240, 217, 181),
        Ink::DarkWood => RGBColor(181, 136, 99),
        Ink::Felt => RGBColor(46, 125, 90),
        Ink::Danger => palette::VERMILION,
        Ink::Of(Player::One) => palette::BLUE,
        Ink::Of(Player::Two) => palette::ORANGE,
    })
}

/// To a tenth of a pixel, which keeps files short and the same on every machine.
pub(super) fn pixels(length: f32) -> f32 {
    (length * CELL * 10.0).round() / 10.0
}

pub(super) fn text(words: &str, [x, y]: Point, size: f32) -> Text {
    // XML has no way to write these.
    let words =
        words.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    let baseline = pixels(y + BASELINE * size);
    Text::new(words).set("x", pixels(x)).set("y", baseline).set("font-size", pixels(size))
}

fn rectangle([x, y]: Point, [width, height]: Point) -> Rectangle {
    let corner =
        Rectangle::new().set("x", pixels(x - width / 2.0)).set("y", pixels(y - height / 2.0));
    corner.set("width", pixels(width)).set("height", pixels(height))
}

fn element(&Mark { at: at @ [x, y], ref shape, fill, outline }: &Mark) -> Box<dyn Node> {
    let mut element: Box<dyn Node> = match *shape {
        Shape::Rectangle(size) => rectangle(at, size).into(),
        Shape::Disc(radius) => {
            Circle::new().set("cx", pixels(x)).set("cy", pixels(y)).set("r", pixels(radius)).into()
        }
        Shape::Hexagon => {
            let corners = (0..6).map(|corner| diagram::on_a_circle(at, 0.577, corner, 6));
            Polygon::new().set("points", Vec::from_iter(corners.flatten().map(pixels))).into()
        }
        Shape::Line([to_x, to_y], width) => {
            let line = Line::new().set("x1", pixels(x)).set("y1", pixels(y));
            let line =
                line.set("x2", pixels(to_x)).set("y2", pixels(to_y)).set("stroke", colour(fill));
            return line.set("stroke-width", pixels(width)).set("stroke-linecap", "round").into();
        }
        Shape::Symbol(ref symbol, size) => {
            text(symbol, at, size).set("text-anchor", "middle").into()
        }
        Shape::Note(ref note) => text(note, at, NOTE).into(),
        // Each letter is placed, since the font of a PNG is not monospaced.
        Shape::Monospace(ref line) => {
            let (mut column, mut places) = (0, Vec::new());
            for letter in line.chars() {
                places
                    .extend((!letter.is_whitespace()).then(|| pixels(x + LETTER * column as f32)));
                column += diagram::columns(letter);
            }
            text(&line.replace(char::is_whitespace, ""), at, NOTE).set("x", places).into()
        }
    };
    if let Some(attributes) = element.get_attributes_mut() {
        attributes.insert("fill".into(), colour(fill).into());
        attributes.extend(outline.map(|ink| ("stroke".into(), colour(ink).into())));
    }
    element
}

/// A diagram and its size in cells. A move that led to it is marked if it can be: `made` has the
/// diagram before, and the move's name there.
pub(super) fn draw(diagram: &Diagram, made: Option<(&Diagram, &str, Emphasis)>) -> (Group, Point) {
    let Some((before, name, emphasis)) = made.filter(|(before, ..)| before.is_steady) else {
        return (diagram.marks.iter().map(element).fold(Group::new(), Group::add), diagram.size);
    };
    // The notes stay below what has gone.
    let first_note = |it: &Diagram| {
        it.marks.iter().find(|it| matches!(it.shape, Shape::Note(_))).map_or(0.0, |it| it.at[1])
    };
    let drop = (first_note(before) - first_note(diagram)).max(0.0);
    let lowered = diagram.marks.iter().map(|mark| match mark.shape {
        Shape::Note(_) => element(&Mark { at: [mark.at[0], mark.at[1] + drop], ..mark.clone() }),
        _ => element(mark),
    });
    let mut group = lowered.fold(Group::new(), Group::add);
    // What has gone is left faintly, unless something has taken its place.
    let is_new = |mark: &&Mark| !before.marks.contains(mark);
    let taken = Vec::from_iter(diagram.marks.iter().filter(is_new).map(|mark| mark.at));
    let gone = before.marks.iter().filter(|mark| {
        !matches!(mark.shape, Shape::Note(_))
            && !taken.contains(&mark.at)
            && !diagram.marks.contains(mark)
    });
    group = group.add(gone.map(element).fold(Group::new().set("opacity", 0.18), Group::add));
    for &place in before.moves.get(name).into_iter().flatten() {
        let Place { at, size, .. } = before.places[place];
        let frame = rectangle(at, size.map(|side| side - 0.08)).set("class", "marked").set("rx", 6);
        group = group
            .add(frame.set("fill", "none").set("stroke", emphasis.colour()).set("stroke-width", 3));
    }
    (group, [diagram.size[0].max(before.size[0]), diagram.size[1] + drop])
}
