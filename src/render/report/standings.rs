//! Plots of the agents side by side, over all games.

use plotters::style::Color;

use super::curves::{agent_legend, cost_axis};
use super::style::PlotStyle;
use crate::experiment::statistics::findings::Findings;
use crate::experiment::statistics::standings::Standings;
use crate::experiment::store::rows::SummaryRow;
use crate::render::chart::{Chart, PlotAxis, rough_number};
use crate::render::figure::Figure;
use crate::render::legend::Swatch;
use crate::render::palette;
use crate::render::panels::Panels;
use crate::support::error::Result;

const MOST_ROWS: usize = 100;

/// The share of sound runs and the exploitability of each agent, with intervals.
pub(super) fn figure(
    findings: &Findings<'_>,
    style: &PlotStyle,
    standings: &Standings,
) -> Result<Figure> {
    let rows = &standings.summary[..standings.summary.len().min(MOST_ROWS)];
    let places = rows.iter().map(|row| findings.index.agent(&row.agent));
    let places = places.collect::<Result<Vec<_>>>()?;
    let label = |(&agent, row): (&usize, &SummaryRow)| match row.steps {
        Some(steps) => format!("{}, {} steps", style.labels[agent], rough_number(steps)),
        None => style.labels[agent].clone(),
    };
    let agents = PlotAxis::listing(places.iter().zip(rows).map(label));
    let mut note = "At the end of training, over all games and verified runs.".to_owned();
    if rows.len() < standings.summary.len() {
        note += &format!(" The first {MOST_ROWS} agents are shown.");
    }
    let legend = [
        (Swatch::Dot(palette::INK), "share, or interquartile mean"),
        (Swatch::Fill(palette::SKY), "its 95% interval"),
        (Swatch::Ring(palette::BLUE), "mean"),
        (Swatch::Cross(palette::VERMILION), "worst run"),
    ];
    Panels {
        title: "The agents compared",
        note: &note,
        legend: &legend.map(|(swatch, label)| (swatch, label.to_owned())),
        headings: &["Sound runs", "Exploitability"].map(str::to_owned),
        across: 2,
        size: (500, 24 * rows.len() as i32 + 12),
        has_rows: true,
    }
    .figure(style.format, |panel, area| {
        let scale = PlotAxis::linear(["share of runs", "lower is better"][panel], 0.0, 1.0);
        let chart = Chart::draw(area, &scale, &agents)?;
        for ((line, row), &agent) in (0..).map(f64::from).zip(rows).zip(&places) {
            let [value, low, high] = match panel {
                0 => [row.sound_share, row.sound_share_low, row.sound_share_high],
                _ => [row.exploitability_iqm, row.exploitability_low, row.exploitability_high],
            };
            if let Some((low, high)) = low.zip(high) {
                chart.bar((low, line - 0.25), (high, line + 0.25), palette::SKY)?;
            }
            if let Some([mean, worst]) = findings.exploitability(agent).filter(|_| panel == 1) {
                chart.dot((mean, line), 6, palette::BLUE.stroke_width(2))?;
                chart.cross((worst, line), palette::VERMILION)?;
            }
            value.map_or(Ok(()), |value| chart.dot((value, line), 3, palette::INK.filled()))?;
        }
        Ok(())
    })
}

/// The share of runs that have been sound at each cost, and the share that stay so, for a few agents
/// from `first_agent` on.
pub(super) fn until_sound(
    findings: &Findings<'_>,
    style: &PlotStyle,
    first_agent: usize,
) -> Result<Figure> {
    let (records, mut legend) =
        (&findings.records[first_agent..], agent_legend(style, first_agent));
    for ((swatch, label), record) in legend.iter_mut().zip(records) {
        match record.counts.verified() {
            0 => {
                (*swatch, *label) =
                    (Swatch::Line(palette::PAPER), format!("{label} (no run was verified)"))
            }
            runs => *label += &format!(" (never: {} of {runs})", record.never_sound()),
        }
    }
    let headings = findings.units().iter().flat_map(|_| ["First sound", "Sound from then on"]);
    let share = PlotAxis::linear("share of runs", 0.0, 1.0);
    Panels {
        title: "Training until sound",
        note: "The share of runs, over all games, that have been sound at a checkpoint; and the share that are \
            sound at every checkpoint from there to their end. A line ends with the agent's longest run.",
        legend: &legend,
        headings: &Vec::from_iter(headings.map(str::to_owned)),
        across: 2,
        size: (440, 170),
        has_rows: false,
    }
    .figure(style.format, |panel, area| {
        let unit = findings.units()[panel / 2];
        let agents = || records.iter().zip(palette::SERIES).filter(|(record, _)| record.counts.verified() > 0);
        let lines = |kind| agents().map(move |(record, colour)| (record.share_sound(unit, kind), colour));
        // Both kinds get the same axis, which begins before the first rise.
        let costs = lines(0).flat_map(|(points, _)| points).map(|(cost, _)| cost);
        let costs = costs.filter(|&cost| cost < f64::MAX).flat_map(|cost| [cost / 2.0, cost]);
        let costs = cost_axis(unit.name(), costs);
        let chart = Chart::draw(area, &costs, &share)?;
        lines(panel % 2).try_for_each(|(points, colour)| chart.line(&points, colour, 2))
    })
}
