//! A figure of several charts under one header.

use super::chart::Chart;
use super::figure::{Area, Drawn, Figure};
use super::font::HEADING;
use super::legend::{FigureHeader, MARGIN, Swatch};
use super::size::{Canvas, FigureFormat, FigureSize};
use crate::support::error::Result;

const NARROWEST: i32 = 640;
const GAP: i32 = 10;
const MOST_HEADING_LINES: i32 = 8;
const LOWEST_PLOT: i32 = 80;

pub(crate) struct Panels<'a> {
    pub(crate) title: &'a str,
    pub(crate) note: &'a str,
    pub(crate) legend: &'a [(Swatch, String)],
    /// One for each panel. They are wrapped, as names often differ only in the middle.
    pub(crate) headings: &'a [String],
    /// The most panels in a row.
    pub(crate) across: usize,
    /// The width of a panel, and the height of its plotting area.
    pub(crate) size: (i32, i32),
    /// Whether the panels have labelled rows, which cannot be made much lower.
    pub(crate) has_rows: bool,
}

struct PanelLayout {
    header: FigureHeader,
    across: usize,
    /// Each one's lines, and the height that the longest takes.
    headings: Vec<Vec<String>>,
    above: i32,
    /// A panel's width, and its height below the heading.
    chart: (i32, i32),
    size: (i32, i32),
}

/// How many panels fit side by side in a figure, if each would like to be `wished` wide.
pub(crate) fn columns(size: Option<FigureSize>, wished: i32) -> usize {
    size.map_or(usize::MAX, |size| fitting(size.width, wished).max(1))
}

fn fitting(width: i32, wished: i32) -> usize {
    ((width - 2 * MARGIN) / (wished * 3 / 5)) as usize
}

impl Panels<'_> {
    /// Calls `draw` with each panel's number and area, row by row.
    pub(crate) fn figure(
        &self,
        format: FigureFormat,
        draw: impl Fn(usize, &Area) -> Drawn,
    ) -> Result<Figure> {
        let shown =
            Panels { title: format.shown(self.title), note: format.shown(self.note), ..*self };
        Ok(shown.fitted(format.size, draw)?.captioned(format, self.note))
    }

    fn fitted(
        &self,
        size: Option<FigureSize>,
        draw: impl Fn(usize, &Area) -> Drawn,
    ) -> Result<Figure> {
        let across = self.across.min(self.headings.len()).max(1);
        let Some(size) = size else {
            let width = (across as i32 * self.size.0).max(NARROWEST) + 2 * MARGIN;
            return self
                .layout(across, Canvas { width, height: None, has_note: true })
                .figure(draw);
        };
        let (layout, canvas) = size.fit(|canvas| {
            let across =
                Some(across.min(fitting(canvas.width, self.size.0))).filter(|&it| it > 0)?;
            let layout = self.layout(across, canvas);
            let lowest = if self.has_rows { self.size.1 * 4 / 5 } else { LOWEST_PLOT };
            (layout.chart.1 >= lowest + Chart::TRIMMINGS).then_some((layout, canvas))
        })?;
        Ok(layout.figure(draw)?.sized(size, canvas, self.note))
    }

    fn layout(&self, across: usize, canvas: Canvas) -> PanelLayout {
        let width = (canvas.width - 2 * MARGIN) / across as i32;
        let room = width - 2 * GAP;
        let headings = HEADING.fit_apart(self.headings, room * MOST_HEADING_LINES);
        let headings: Vec<_> = headings.iter().map(|text| HEADING.wrap(text, room)).collect();
        let above = headings.iter().map(Vec::len).max().unwrap_or(0) as i32 * HEADING.line_height();
        let note = if canvas.has_note { self.note } else { "" };
        let header = FigureHeader::new(self.title, note, self.legend, canvas.width);
        let rows = headings.len().div_ceil(across).max(1) as i32;
        let natural = header.height() + rows * (above + self.size.1 + Chart::TRIMMINGS + GAP);
        let size = (canvas.width, canvas.height.unwrap_or(natural));
        let chart = (width, (size.1 - header.height()) / rows - above - GAP);
        PanelLayout { header, across, headings, above, chart, size }
    }
}

impl PanelLayout {
    fn figure(&self, draw: impl Fn(usize, &Area) -> Drawn) -> Result<Figure> {
        let Self { across, above, chart: (width, height), .. } = *self;
        Figure::draw(self.size, |area| {
            self.header.draw(area)?;
            self.headings.iter().enumerate().try_for_each(|(index, heading)| {
                let left = MARGIN + (index % across) as i32 * width;
                let top =
                    self.header.height() + (index / across) as i32 * (above + height + GAP) + above;
                for (row, line) in (-(heading.len() as i32)..).zip(heading) {
                    let middle = top + row * HEADING.line_height() + HEADING.line_height() / 2;
                    area.draw_text(line, &HEADING.left(), (left, middle))?;
                }
                draw(index, &area.clone().shrink((left, top), (width - GAP, height)))
            })
        })
    }
}
