//! The top of a figure: its title, a note and the legend, wrapped to its width.

use plotters::element::{Circle, Cross, PathElement, Rectangle};
use plotters::style::{Color, RGBColor};

use super::figure::{Area, Drawn, frame};
use super::font::{BODY, NOTE, TITLE};
use super::palette;

/// The white space around a figure.
pub(crate) const MARGIN: i32 = 16;
const SWATCH: i32 = 22;
const MOST_TITLE_LINES: usize = 3;

/// How a thing looks in the plot.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Swatch {
    Fill(RGBColor),
    Line(RGBColor),
    Dashes(RGBColor),
    Dot(RGBColor),
    Ring(RGBColor),
    Cross(RGBColor),
    /// A marked cell of a heat map.
    Frame,
}

/// Laid out first, as its height decides where the rest of the figure goes.
pub(crate) struct FigureHeader {
    title: Vec<String>,
    note: Vec<String>,
    /// Each entry's left edge and row.
    legend: Vec<(i32, i32, Swatch, String)>,
}

impl FigureHeader {
    /// For a figure that is `width` pixels wide. The note and the legend may be empty.
    pub(crate) fn new(title: &str, note: &str, legend: &[(Swatch, String)], width: i32) -> Self {
        let room = width - 2 * MARGIN;
        let (mut left, mut row) = (0, 0);
        let labels = Vec::from_iter(legend.iter().map(|(_, label)| label));
        let labels = BODY.fit_apart(&labels, room - SWATCH - 6);
        let place = |((swatch, _), label): (&(Swatch, String), String)| {
            let needed = SWATCH + 6 + BODY.width(&label);
            if left > 0 && left + needed > room {
                (left, row) = (0, row + 1);
            }
            left += needed + 18;
            (left - needed - 18, row, *swatch, label)
        };
        let legend = legend.iter().zip(labels).map(place).collect();
        let title = TITLE.fit(title, room * (2 * MOST_TITLE_LINES as i32 - 1) / 2);
        Self { title: TITLE.wrap(&title, room), note: NOTE.wrap(note, room), legend }
    }

    pub(crate) fn height(&self) -> i32 {
        let rows = self.legend.last().map_or(0, |&(_, row, ..)| row + 1);
        self.legend_top() + rows * (BODY.line_height() + 2) + 8
    }

    fn note_top(&self) -> i32 {
        MARGIN / 2 + self.title.len() as i32 * TITLE.line_height()
    }

    fn legend_top(&self) -> i32 {
        self.note_top() + self.note.len() as i32 * NOTE.line_height() + 4
    }

    pub(crate) fn draw(&self, area: &Area) -> Drawn {
        for (font, lines, top) in
            [(TITLE, &self.title, MARGIN / 2), (NOTE, &self.note, self.note_top())]
        {
            for (row, line) in (0..).zip(lines) {
                let middle = top + row * font.line_height() + font.line_height() / 2;
                area.draw_text(line, &font.left(), (MARGIN, middle))?;
            }
        }
        for (left, row, swatch, label) in &self.legend {
            let x = MARGIN + left;
            let y = self.legend_top() + row * (BODY.line_height() + 2) + BODY.line_height() / 2;
            let corners = [(x + 4, y - 7), (x + SWATCH - 4, y + 7)];
            let stroke = |from: i32, to: i32, colour: RGBColor| {
                area.draw(&PathElement::new([(x + from, y), (x + to, y)], colour.stroke_width(2)))
            };
            match *swatch {
                Swatch::Fill(colour) => area.draw(&Rectangle::new(corners, colour.filled())),
                Swatch::Frame => area.draw(&frame(corners, palette::INK.stroke_width(3))),
                Swatch::Dot(colour) => {
                    area.draw(&Circle::new((x + SWATCH / 2, y), 3, colour.filled()))
                }
                Swatch::Ring(colour) => {
                    area.draw(&Circle::new((x + SWATCH / 2, y), 6, colour.stroke_width(2)))
                }
                Swatch::Cross(colour) => {
                    area.draw(&Cross::new((x + SWATCH / 2, y), 4, colour.stroke_width(2)))
                }
                Swatch::Line(colour) => stroke(0, SWATCH, colour),
                Swatch::Dashes(colour) => {
                    [0, 8, 16].into_iter().try_for_each(|from| stroke(from, from + 5, colour))
                }
            }?;
            area.draw_text(label, &BODY.left(), (x + SWATCH + 6, y))?;
        }
        Ok(())
    }
}
