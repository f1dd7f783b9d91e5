//! The plot of a thermograph.

use super::chart::{Chart, PlotAxis};
use super::figure::Figure;
use super::legend::{FigureHeader, MARGIN, Swatch};
use super::palette;
use crate::support::error::Result;

const WIDTH: i32 = 640;
const CHART_HEIGHT: i32 = 420;

/// `walls` are Left's and Right's corners, as `[value, tax]`. They meet at their last.
pub(crate) fn figure(game: &str, note: &str, walls: [&[[f64; 2]]; 2]) -> Result<Figure> {
    let colours = [palette::BLUE, palette::ORANGE, palette::INK];
    let names = ["Left's wall", "Right's wall", "the mast"];
    let legend =
        Vec::from_iter(colours.map(Swatch::Line).into_iter().zip(names.map(str::to_owned)));
    let header = FigureHeader::new(&format!("Thermograph of {game}"), note, &legend, WIDTH);
    let [mean, meeting] = walls[0].last().copied().unwrap_or_default();
    let spare = if meeting > 0.0 { meeting / 3.0 } else { 1.0 };
    // By custom, Left's side is on the left.
    let x = PlotAxis::linear("value", walls[1][0][0] - spare, walls[0][0][0] + spare).reversed();
    let y = PlotAxis::linear("temperature", 0.0, meeting + spare);
    Figure::draw((WIDTH, header.height() + CHART_HEIGHT + MARGIN), |area| {
        header.draw(area)?;
        let area = area.margin(header.height(), MARGIN, MARGIN, MARGIN);
        let chart = Chart::draw(&area, &x, &y)?;
        let mast = [[mean, meeting], [mean, meeting + spare]];
        for (corners, colour) in [walls[0], walls[1], &mast].into_iter().zip(colours) {
            chart.line(&Vec::from_iter(corners.iter().map(|&it| it.into())), colour, 2)?;
        }
        Ok(())
    })
}
