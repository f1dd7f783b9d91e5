//! The plot of a game's Grundy values.

use std::collections::BTreeSet;
use std::ops::Range;

use plotters::style::Color;

use super::chart::{Chart, PlotAxis};
use super::figure::Figure;
use super::legend::{FigureHeader, MARGIN, Swatch};
use super::palette;
use crate::support::error::Result;

const WIDTH: i32 = 900;
const CHART_HEIGHT: i32 = 420;
/// Heaps that fall on one spot of a lattice this fine, across and up, are drawn once.
const LATTICE: [f64; 2] = [400.0, 180.0];

/// It draws the heaps from `first`. `period` is the first period, if one is proved, and `note` says what is known of it.
pub(crate) fn figure(
    rule: &str,
    values: &[u64],
    first: usize,
    period: Option<Range<usize>>,
    note: &str,
) -> Result<Figure> {
    let mut legend = vec![
        (Swatch::Fill(palette::BLUE), "N-position".to_owned()),
        (Swatch::Fill(palette::ORANGE), "P-position (value 0)".to_owned()),
    ];
    legend.extend(
        period
            .iter()
            .map(|_| (Swatch::Dashes(palette::INK), "the ends of the first period".to_owned())),
    );
    let header = FigureHeader::new(&format!("Grundy values of {rule}"), note, &legend, WIDTH);

    // Shorter axes would have ticks between the whole numbers.
    let most = [values.len().saturating_sub(1) as u64, values.iter().copied().max().unwrap_or(0)];
    let most = most.map(|most| most.max(5) as f64);
    let (x, y) =
        (PlotAxis::linear("heap", 0.0, most[0]), PlotAxis::linear("Grundy value", 0.0, most[1]));
    let radius = match values.len() {
        0..=150 => 3,
        151..=2000 => 2,
        _ => 1,
    };
    Figure::draw((WIDTH, header.height() + CHART_HEIGHT + MARGIN), |area| {
        header.draw(area)?;
        let area = area.margin(header.height(), MARGIN, MARGIN, MARGIN);
        let chart = Chart::draw(&area, &x, &y)?;
        for heap in period.iter().flat_map(|found| [found.start, found.end]) {
            chart.dashes((heap as f64, 0.0), (heap as f64, most[1]), palette::INK)?;
        }
        let mut drawn = BTreeSet::new();
        for (heap, &value) in values.iter().enumerate().skip(first) {
            let point = [heap as f64, value as f64];
            if drawn.insert((
                [0, 1].map(|axis| (point[axis] / most[axis] * LATTICE[axis]) as u16),
                value == 0,
            )) {
                let colour = if value == 0 { palette::ORANGE } else { palette::BLUE };
                chart.dot(point.into(), radius, colour.filled())?;
            }
        }
        Ok(())
    })
}
