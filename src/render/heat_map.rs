//! Grids of coloured, labelled cells.

use ndarray::Array2;
use plotters::element::Rectangle;
use plotters::style::{Color, RGBColor};

use super::figure::{Area, Drawn, Figure, frame};
use super::font::{BODY, HEADING, SMALL};
use super::legend::{FigureHeader, MARGIN, Swatch};
use super::palette;
use super::size::{FigureFormat, FigureSize};
use crate::support::error::Result;

const WIDEST: i32 = 1100;
const NARROWEST: i32 = 700;
const WIDEST_LABEL: i32 = 260;
const LABELLED_HEIGHT: i32 = 28;
const LARGEST_CELL: (i32, i32) = (90, 56);
const GAP: i32 = 24;

#[derive(Clone)]
pub(crate) struct HeatMapCell {
    pub(crate) fill: RGBColor,
    /// Left out when the cells are too small for it.
    pub(crate) label: String,
    /// Framed in black.
    pub(crate) marked: bool,
}

/// Panels that share their axes.
pub(crate) struct HeatMap {
    pub(crate) title: String,
    pub(crate) note: String,
    pub(crate) legend: Vec<(Swatch, String)>,
    /// The name of the horizontal axis, and a label for each column.
    pub(crate) columns: (String, Vec<String>),
    /// The same for the rows, from the top.
    pub(crate) rows: (String, Vec<String>),
    /// A heading, which may be empty, and the cells by `[row, column]`; `None` stays blank.
    pub(crate) panels: Vec<(String, Array2<Option<HeatMapCell>>)>,
}

struct HeatMapLayout {
    rows: usize,
    columns: usize,
    cell: (i32, i32),
    labelled: bool,
    /// Whether the columns' labels are turned to read upwards, and the height that they take.
    turned: bool,
    foot: i32,
    /// The grid's corner within a panel.
    corner: (i32, i32),
    panel: (i32, i32),
}

impl HeatMapLayout {
    /// With larger cells, which take up to `spare` more pixels across and down.
    fn stretched(mut self, spare: (i32, i32)) -> Self {
        let (columns, rows) = (self.columns as i32, self.rows as i32);
        let across = (spare.0 / columns).min(LARGEST_CELL.0 - self.cell.0).max(0);
        let down = (spare.1 / rows).min(LARGEST_CELL.1 - self.cell.1).max(0);
        self.cell = (self.cell.0 + across, self.cell.1 + down);
        self.panel = (self.panel.0 + across * columns, self.panel.1 + down * rows);
        self
    }
}

impl HeatMap {
    /// Rows, columns and panels past these are left out, and the figure says so.
    pub(crate) const MOST_CELLS_A_SIDE: usize = 150;
    pub(crate) const MOST_PANELS: usize = 36;

    pub(crate) fn figure(&self, format: FigureFormat) -> Result<Figure> {
        let natural = self.layout(WIDEST);
        let note = self.whole_note(&natural);
        let texts = [&self.title, &note].map(|text| format.shown(text));
        Ok(self.fitted(natural, texts, format.size)?.captioned(format, &note))
    }

    fn fitted(
        &self,
        natural: HeatMapLayout,
        [title, note]: [&str; 2],
        size: Option<FigureSize>,
    ) -> Result<Figure> {
        let Some(size) = size else {
            let across = self.tiling(&natural, WIDEST).0;
            let width = (across * (natural.panel.0 + GAP) - GAP + 2 * MARGIN).max(NARROWEST);
            let header = FigureHeader::new(title, note, &self.legend, width);
            let size = (width, self.height(&natural, WIDEST, &header));
            return self.draw(&natural, WIDEST, &header, size);
        };
        let (layout, header, canvas) = size.fit(|canvas| {
            let (room, note) = (canvas.width - 2 * MARGIN, if canvas.has_note { note } else { "" });
            let layout = self.layout(room);
            let is_clear =
                layout.labelled >= natural.labelled && layout.cell.0 >= natural.cell.0.min(3);
            (is_clear && layout.panel.0 <= room).then_some(())?;
            let header = FigureHeader::new(title, note, &self.legend, canvas.width);
            let fits = canvas.height.is_none_or(|most| self.height(&layout, room, &header) <= most);
            fits.then_some((layout, header, canvas))
        })?;
        let room = canvas.width - 2 * MARGIN;
        let height = canvas.height.unwrap_or(self.height(&layout, room, &header));
        let (across, down) = self.tiling(&layout, room);
        let spare = (
            (room + GAP) / across - GAP - layout.panel.0,
            (height - self.height(&layout, room, &header)) / down,
        );
        let figure = self.draw(&layout.stretched(spare), room, &header, (canvas.width, height))?;
        Ok(figure.sized(size, canvas, note))
    }

    fn shown_panels(&self) -> &[(String, Array2<Option<HeatMapCell>>)] {
        &self.panels[..self.panels.len().min(Self::MOST_PANELS)]
    }

    /// How many panels go across `room`, and how many rows of them there are.
    fn tiling(&self, layout: &HeatMapLayout, room: i32) -> (i32, i32) {
        let count = self.shown_panels().len().max(1) as i32;
        let across = ((room + GAP) / (layout.panel.0 + GAP)).clamp(1, count);
        (across, (count + across - 1) / across)
    }

    fn height(&self, layout: &HeatMapLayout, room: i32, header: &FigureHeader) -> i32 {
        header.height() + self.tiling(layout, room).1 * (layout.panel.1 + GAP / 2)
    }

    fn whole_note(&self, layout: &HeatMapLayout) -> String {
        let mut note = self.note.clone();
        for (shown, all, what) in [
            (layout.rows, self.rows.1.len(), "rows"),
            (layout.columns, self.columns.1.len(), "columns"),
            (self.shown_panels().len(), self.panels.len(), "panels"),
        ] {
            if shown < all {
                note += &format!(" The first {shown} of {all} {what} are shown.");
            }
        }
        note
    }

    fn draw(
        &self,
        layout: &HeatMapLayout,
        room: i32,
        header: &FigureHeader,
        size: (i32, i32),
    ) -> Result<Figure> {
        let (panels, across) = (self.shown_panels(), self.tiling(layout, room).0);
        let headings = Vec::from_iter(panels.iter().map(|(heading, _)| heading));
        let headings = HEADING.fit_apart(&headings, layout.panel.0 - layout.corner.0);
        Figure::draw(size, |area| {
            header.draw(area)?;
            (0..).zip(panels).zip(&headings).try_for_each(|((index, (_, cells)), heading)| {
                let left = MARGIN + index % across * (layout.panel.0 + GAP);
                let top = header.height() + index / across * (layout.panel.1 + GAP / 2);
                let area = area.clone().shrink((left, top), layout.panel);
                self.draw_axes(&area, layout, heading)?;
                draw_cells(&area, layout, cells)
            })
        })
    }

    fn layout(&self, widest: i32) -> HeatMapLayout {
        let rows = self.rows.1.len().clamp(1, Self::MOST_CELLS_A_SIDE);
        let columns = self.columns.1.len().clamp(1, Self::MOST_CELLS_A_SIDE);
        let name_width = if self.rows.0.is_empty() { 0 } else { BODY.line_height() + 2 };
        let left = name_width + SMALL.widest(self.rows.1.iter().take(rows)).min(WIDEST_LABEL) + 8;
        let shown = self.panels.iter().take(Self::MOST_PANELS).flat_map(|(_, cells)| {
            cells.rows().into_iter().take(rows).flat_map(|row| row.into_iter().take(columns))
        });
        let needed = SMALL.bold().widest(shown.flatten().map(|cell| &cell.label)) + 12;
        let wished = SMALL.widest(self.columns.1.iter().take(columns)).min(WIDEST_LABEL) + 8;
        let room = ((widest - left) / columns as i32).max(1);
        let labelled = needed <= room;
        // Numbers can be thinned out, but every name is needed.
        let turned =
            wished > room && self.columns.1.iter().any(|label| label.parse::<i64>().is_err());
        let (foot, wished) = if turned { (wished, 0) } else { (SMALL.line_height() + 4, wished) };
        let width = needed.max(wished).max(LABELLED_HEIGHT).min(room);
        let cell = (width, if labelled { LABELLED_HEIGHT } else { width.min(LABELLED_HEIGHT) });
        let headings = HEADING.widest(self.panels.iter().map(|(heading, _)| heading));
        let top = if headings == 0 { 4 } else { HEADING.line_height() + 4 };
        let grid = (cell.0 * columns as i32, cell.1 * rows as i32);
        let panel_width = left + (grid.0 + wished / 2).max(headings.min(2 * WIDEST_LABEL));
        let panel = (panel_width, top + grid.1 + foot + BODY.line_height() + 2);
        HeatMapLayout { rows, columns, cell, labelled, turned, foot, corner: (left, top), panel }
    }

    fn draw_axes(&self, area: &Area, layout: &HeatMapLayout, heading: &str) -> Drawn {
        let HeatMapLayout { corner: (left, top), cell: (width, height), .. } = *layout;
        let (across, down) = (width * layout.columns as i32, height * layout.rows as i32);
        area.draw_text(heading, &HEADING.left(), (left, HEADING.line_height() / 2))?;
        let fitted = |labels: &[String], shown: usize| {
            SMALL.fit_apart(&labels[..shown.min(labels.len())], WIDEST_LABEL)
        };
        let rows = (0..).zip(fitted(&self.rows.1, layout.rows));
        for (row, label) in rows.step_by(stride(SMALL.line_height(), height)) {
            let middle = top + row * height + height / 2;
            area.draw_text(&label, &SMALL.right(), (left - 6, middle))?;
        }
        let room = SMALL.widest(self.columns.1.iter().take(layout.columns)).min(WIDEST_LABEL);
        let columns = (0..).zip(fitted(&self.columns.1, layout.columns));
        let apart = if layout.turned { SMALL.line_height() - 3 } else { room + 6 };
        for (column, label) in columns.step_by(stride(apart, width)) {
            let middle = left + column * width + width / 2;
            if layout.turned {
                area.draw_text(
                    &label,
                    &SMALL.upwards(),
                    (middle, top + down + 4 + SMALL.width(&label) / 2),
                )?;
            } else {
                let label = SMALL.fit(&label, 2 * middle);
                area.draw_text(&label, &SMALL.centred(), (middle, top + down + 11))?;
            }
        }
        let name = BODY.fit(&self.columns.0, across + left);
        area.draw_text(&name, &BODY.centred(), (left + across / 2, top + down + layout.foot + 9))?;
        let name = BODY.fit(&self.rows.0, down + 2 * top);
        area.draw_text(&name, &BODY.upwards(), (BODY.line_height() / 2, top + down / 2))
    }
}

/// How many cells of `size` to step, so that labels that need `room` stay apart.
fn stride(room: i32, size: i32) -> usize {
    ((room + size - 1) / size).max(1) as usize
}

fn draw_cells(area: &Area, layout: &HeatMapLayout, cells: &Array2<Option<HeatMapCell>>) -> Drawn {
    let HeatMapLayout { corner: (left, top), cell: (width, height), .. } = *layout;
    let gap = if width > 12 { 2 } else { 0 };
    for (row, cells) in (0..).zip(cells.rows()).take(layout.rows) {
        for (column, cell) in (0..).zip(cells).take(layout.columns) {
            let Some(cell) = cell else { continue };
            let (x, y) = (left + column * width, top + row * height);
            let (right, bottom) = (x + width - gap, y + height - gap);
            area.draw(&Rectangle::new([(x, y), (right, bottom)], cell.fill.filled()))?;
            if cell.marked {
                let pen = palette::INK.stroke_width(if gap > 0 { 3 } else { 1 });
                area.draw(&frame([(x + 1, y + 1), (right - 1, bottom - 1)], pen))?;
            }
            if layout.labelled {
                let font = SMALL.coloured(palette::ink_on(cell.fill));
                let font = if cell.marked { font.bold() } else { font };
                area.draw_text(&cell.label, &font.centred(), ((x + right) / 2, (y + bottom) / 2))?;
            }
        }
    }
    Ok(())
}
