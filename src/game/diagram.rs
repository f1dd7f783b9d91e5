//! What a board looks like, and where on it each move is made.

use rustc_hash::FxHashMap;

use super::{MoveCode, Player, Rules};

/// Lengths are in cells. These are the size of a note's letters, and about the width of one.
pub(crate) const NOTE: f32 = 0.3;
pub(crate) const LETTER: f32 = 0.19;
const LINE: f32 = 0.45;
/// The most lines of a plain picture, and the most letters in one.
const MOST_TEXT: [usize; 2] = [60, 160];

pub(crate) type Point = [f32; 2];

/// A board as shapes. Not part of the library's interface.
#[derive(Clone, Default)]
pub struct Diagram {
    pub(crate) size: Point,
    /// From the back to the front.
    pub(crate) marks: Vec<Mark>,
    pub(crate) places: Vec<Place>,
    /// By a move's name: the places that are chosen, in turn, to make it.
    pub(crate) moves: FxHashMap<String, Vec<usize>>,
    /// Whether a move leaves all else where it was, so that it can be marked on the next diagram.
    pub(crate) is_steady: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Mark {
    /// Its middle, or where a line or a note begins.
    pub(crate) at: Point,
    pub(crate) shape: Shape,
    pub(crate) fill: Ink,
    pub(crate) outline: Option<Ink>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Shape {
    Rectangle(Point),
    /// With its radius.
    Disc(f32),
    /// One cell wide, with a corner at the top.
    Hexagon,
    /// With its other end and its width.
    Line(Point, f32),
    /// With its size.
    Symbol(String, f32),
    Note(String),
    /// Letters in columns.
    Monospace(String),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ink {
    None,
    White,
    Faint,
    Grey,
    Muted,
    Black,
    LightWood,
    DarkWood,
    Felt,
    Danger,
    Of(Player),
}

/// Something on a board that can be chosen.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) name: String,
    pub(crate) at: Point,
    pub(crate) size: Point,
}

impl Diagram {
    pub(crate) fn new(size: Point) -> Self {
        Self { size, ..Self::default() }
    }

    /// Any board, from its lines of text.
    pub(crate) fn plain(lines: &[String]) -> Self {
        let mut diagram = Self::default();
        for line in lines.iter().take(MOST_TEXT[0]) {
            diagram.write(line, Shape::Monospace);
        }
        diagram
    }

    pub(crate) fn fill(&mut self, at: Point, shape: Shape, fill: Ink) {
        self.marks.push(Mark { at, shape, fill, outline: None });
    }

    pub(crate) fn outlined(&mut self, at: Point, shape: Shape, fill: Ink, outline: Ink) {
        self.marks.push(Mark { at, shape, fill, outline: Some(outline) });
    }

    pub(crate) fn label(&mut self, at: Point, text: impl Into<String>) {
        self.fill(at, Shape::Symbol(text.into(), NOTE), Ink::Muted);
    }

    /// Gives its index.
    pub(crate) fn place(&mut self, name: impl Into<String>, at: Point, size: Point) -> usize {
        self.places.push(Place { name: name.into(), at, size });
        self.places.len() - 1
    }

    fn write(&mut self, text: &str, shape: fn(String) -> Shape) {
        let cut = text.chars().nth(MOST_TEXT[1]).map(|_| '…');
        let text = String::from_iter(text.chars().take(MOST_TEXT[1]).chain(cut));
        let width = LETTER * text.chars().map(columns).sum::<usize>() as f32;
        self.fill([0.0, self.size[1] + LINE / 2.0], shape(text), Ink::Muted);
        self.size = [self.size[0].max(width), self.size[1] + LINE];
    }

    /// Adds lines of text below it.
    #[must_use]
    pub(crate) fn with_notes(mut self, notes: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        notes.into_iter().for_each(|note| self.write(note.as_ref(), Shape::Note));
        self
    }

    /// Says where each of `player`'s moves is made, from its code and its name.
    #[must_use]
    pub(crate) fn with_moves<R: Rules + ?Sized, P: IntoIterator<Item = usize>>(
        mut self,
        (rules, state, player): (&R, &R::State, Player),
        places: impl Fn(&Self, MoveCode, &str) -> P,
    ) -> Self {
        let mut codes = Vec::new();
        if !self.places.is_empty() && !rules.has_ended(state) {
            rules.moves(state, player, &mut codes);
        }
        for code in codes {
            let name = rules.move_name(state, player, code);
            let chosen = places(&self, code, &name).into_iter().collect();
            self.moves.insert(name, chosen);
        }
        self
    }

    /// The same where a move's name holds those of its places, as in `b2xa3`.
    #[must_use]
    pub(crate) fn with_named_moves<R: Rules + ?Sized>(self, of: (&R, &R::State, Player)) -> Self {
        self.with_moves(of, |diagram, _, mut name| {
            let mut found = Vec::new();
            while let Some(first) = name.chars().next() {
                let places = diagram.places.iter().enumerate();
                let named = places.filter(|(_, place)| name.starts_with(&place.name));
                let longest = named.max_by_key(|(_, place)| place.name.len());
                found.extend(longest.map(|(index, _)| index));
                name = &name[longest.map_or(first.len_utf8(), |(_, place)| place.name.len())..];
            }
            found
        })
    }

    /// Takes in another diagram, with its corner at a point and its moves under other names.
    pub(crate) fn insert(&mut self, other: Self, corner: Point, rename: impl Fn(&str) -> String) {
        let (moved, first) = (|[x, y]: Point| [corner[0] + x, corner[1] + y], self.places.len());
        self.marks.extend(other.marks.into_iter().map(|mark| {
            let shape = match mark.shape {
                Shape::Line(to, width) => Shape::Line(moved(to), width),
                shape => shape,
            };
            Mark { at: moved(mark.at), shape, ..mark }
        }));
        let place = |it: Place| Place { name: rename(&it.name), at: moved(it.at), ..it };
        self.places.extend(other.places.into_iter().map(place));
        self.moves.extend(other.moves.into_iter().map(|(name, places)| {
            (rename(&name), places.into_iter().map(|place| first + place).collect())
        }));
        self.size = [0, 1].map(|way| self.size[way].max(moved(other.size)[way]));
    }
}

/// A wide letter takes two.
pub(crate) fn columns(letter: char) -> usize {
    1 + usize::from(letter > '\u{2e7f}')
}

/// One of `count` points round a circle, the first at the top.
pub(crate) fn on_a_circle([x, y]: Point, radius: f32, index: usize, count: usize) -> Point {
    let (sine, cosine) = (std::f32::consts::TAU * index as f32 / count as f32).sin_cos();
    [x + radius * sine, y - radius * cosine]
}
