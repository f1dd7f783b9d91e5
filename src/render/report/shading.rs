//! Heat maps whose cells are numbers.

use ndarray::Array2;
use plotters::style::RGBColor;

use super::numbers::{decimal, percent};
use crate::render::chart::rough_number;
use crate::render::heat_map::{HeatMap, HeatMapCell};
use crate::render::legend::Swatch;
use crate::render::palette;

/// The palest shade that is not white, so that "almost none" differs from none.
const PALEST: f64 = 0.12;

#[derive(Clone, Copy)]
pub(super) enum ColourScale {
    Exploitability,
    /// On a logarithmic scale; infinite for "never".
    Cost,
    Share,
}

/// A [`HeatMap`] before its numbers are shaded.
pub(super) struct NumberMap {
    pub(super) columns: (String, Vec<String>),
    pub(super) rows: (String, Vec<String>),
    pub(super) panels: Vec<(String, Array2<Option<f64>>)>,
}

impl ColourScale {
    fn label(self, value: f64) -> String {
        match self {
            Self::Exploitability => decimal(value),
            Self::Cost if value.is_infinite() => "never".to_owned(),
            Self::Cost => rough_number(value),
            Self::Share => percent(value),
        }
    }

    fn fill(self, value: f64, [least, most]: [f64; 2]) -> RGBColor {
        let (colour, share) = match self {
            Self::Exploitability if value == 0.0 => return palette::FAINT,
            Self::Cost if value.is_infinite() => return palette::MUTED,
            Self::Exploitability => (palette::VERMILION, value / most),
            Self::Cost => {
                let above_least = |cost: f64| (cost.max(1.0) / least.max(1.0)).ln();
                (palette::ORANGE, above_least(value) / above_least(most).max(f64::EPSILON))
            }
            Self::Share => (palette::BLUE, value),
        };
        palette::tint(colour, PALEST + (1.0 - PALEST) * share)
    }
}

impl NumberMap {
    /// `None` if there is no number to show.
    pub(super) fn shaded(self, scale: ColourScale, title: String, note: &str) -> Option<HeatMap> {
        let all = || self.panels.iter().flat_map(|(_, cells)| cells.iter().flatten().copied());
        let finite = || all().filter(|value| value.is_finite());
        let ends = [finite().reduce(f64::min)?, finite().reduce(f64::max)?];
        let middle = match scale {
            ColourScale::Cost => (ends[0].max(1.0) * ends[1]).sqrt(),
            _ => ends[0].midpoint(ends[1]),
        };
        let keys = [ends[0], middle, ends[1]].into_iter().chain(all().find(|it| it.is_infinite()));
        let key = |value| (Swatch::Fill(scale.fill(value, ends)), scale.label(value));
        let mut legend = Vec::from_iter(keys.map(key));
        legend.dedup_by(|a, b| a.1 == b.1);
        let cell = |value| HeatMapCell {
            fill: scale.fill(value, ends),
            label: scale.label(value),
            marked: false,
        };
        let panels = self
            .panels
            .into_iter()
            .map(|(heading, cells)| (heading, cells.map(|value| value.map(cell))));
        Some(HeatMap {
            title,
            note: note.to_owned(),
            legend,
            columns: self.columns,
            rows: self.rows,
            panels: panels.collect(),
        })
    }
}
