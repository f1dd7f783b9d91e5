//! The agents side by side, over all games.

use std::collections::BTreeMap;
use std::path::Path;

use ndarray::Array2;
use plotters::style::Color;

use super::curves::{agent_legend, cost_axis};
use crate::experiment::statistics::comparison::Scores;
use crate::experiment::statistics::findings::{Findings, Record, Unit};
use crate::experiment::statistics::permutation::Contest;
use crate::experiment::store::results;
use crate::experiment::store::rows::{
    ALL_GAMES, ComparisonRow, CrossPlayRow, DiagnosisRow, Measure, SummaryRow,
};
use crate::game::Player;
use crate::render::chart::{Axis, Chart, rough_number};
use crate::render::figure::Figure;
use crate::render::legend::Swatch;
use crate::render::palette;
use crate::render::panels::Panels;
use crate::support::error::Result;

const MOST_ROWS: usize = 100;

pub(crate) struct Standings {
    /// By agent, over all games.
    pub(crate) summary: Vec<SummaryRow>,
    /// The median cost until first sound, by game and agent. The last row is for all games.
    pub(super) until_sound: Array2<Option<f64>>,
    pub(super) comparisons: Vec<ComparisonRow>,
    pub(super) contest: Contest,
    /// Player 1's mean result beyond the true one, by the agents in the two seats.
    pub(super) cross_play: Option<Array2<Option<f64>>>,
    /// By agent and cause.
    pub(super) advice: BTreeMap<(usize, String), String>,
}

impl Standings {
    pub(crate) fn read(folder: &Path, findings: &Findings<'_>) -> Result<Self> {
        let games = findings.truths.len();
        let mut until_sound = Array2::default((games + 1, findings.records.len()));
        for row in results::rows::<SummaryRow>(folder)? {
            let row = row?;
            let game =
                if row.game.0 == ALL_GAMES { games } else { findings.index.game(&row.game)? };
            until_sound[[game, findings.index.agent(&row.agent)?]] =
                [row.until_sound_steps_median, row.until_sound_median][findings.unit as usize];
        }
        // From the runs themselves, since the intervals in an older folder are too narrow.
        let scores = Scores::read(folder, findings.design)?;
        let (summary, comparisons) = scores.overall();
        let mut advice = BTreeMap::new();
        for row in results::rows::<DiagnosisRow>(folder)? {
            let row = row?;
            advice.entry((findings.index.agent(&row.agent)?, row.cause.0)).or_insert(row.advice.0);
        }
        Ok(Self {
            summary,
            until_sound,
            comparisons,
            contest: scores
                .contest([Measure::UntilSoundSteps, Measure::UntilSound][findings.unit as usize]),
            cross_play: cross_play(folder, findings)?,
            advice,
        })
    }

    /// The share of sound runs and the exploitability of each agent, with intervals.
    pub(super) fn figure(&self, findings: &Findings<'_>) -> Result<Figure> {
        let rows = &self.summary[..self.summary.len().min(MOST_ROWS)];
        let places = rows.iter().map(|row| findings.index.agent(&row.agent));
        let places = places.collect::<Result<Vec<_>>>()?;
        let label = |(&agent, row): (&usize, &SummaryRow)| match row.steps {
            Some(steps) => format!("{}, {} steps", findings.labels[agent], rough_number(steps)),
            None => findings.labels[agent].clone(),
        };
        let agents = Axis::listing(places.iter().zip(rows).map(label));
        let mut note = "At the end of training, over all games and verified runs.".to_owned();
        if rows.len() < self.summary.len() {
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
        .figure(findings.figure_size, |panel, area| {
            let scale = Axis::linear(["share of runs", "lower is better"][panel], 0.0, 1.0);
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
}

/// Games are measured against their true outcome, so that those of different outcomes can be averaged.
fn cross_play(folder: &Path, findings: &Findings<'_>) -> Result<Option<Array2<Option<f64>>>> {
    let mut totals = BTreeMap::<[usize; 2], (f64, f64)>::new();
    for row in results::rows::<CrossPlayRow>(folder)? {
        let row = row?;
        let Some(truth) = findings.truths[findings.index.game(&row.game)?] else { continue };
        let seats = [findings.index.agent(&row.player_1)?, findings.index.agent(&row.player_2)?];
        let (sum, count) = totals.entry(seats).or_default();
        *sum += row.wins - row.losses - f64::from(truth.value_for(Player::One));
        *count += 1.0;
    }
    let mean = |(first, second)| totals.get(&[first, second]).map(|(sum, count)| sum / count);
    Ok((!totals.is_empty()).then(|| Array2::from_shape_fn([findings.records.len(); 2], mean)))
}

/// The share of runs that have been sound at each cost, and the share that stay so, for a few agents
/// from `first_agent` on.
pub(super) fn until_sound(findings: &Findings<'_>, first_agent: usize) -> Result<Figure> {
    let (records, mut legend) =
        (&findings.records[first_agent..], agent_legend(findings, first_agent));
    let verified = |record: &Record| record.counts.total() - record.counts.unverified;
    for ((swatch, label), record) in legend.iter_mut().zip(records) {
        let (runs, reached) =
            (verified(record), record.sound_at[Unit::Games as usize][0].values().sum());
        match runs {
            0 => {
                (*swatch, *label) =
                    (Swatch::Line(palette::PAPER), format!("{label} (no run was verified)"))
            }
            _ => *label += &format!(" (never: {} of {runs})", runs.saturating_sub(reached)),
        }
    }
    let line = |record: &Record, unit: Unit, kind: usize| {
        let (mut reached, mut points, runs) = (0, vec![(0.0, 0.0)], verified(record) as f64);
        for (&cost, count) in &record.sound_at[unit as usize][kind] {
            points.extend(
                [reached, reached + count].map(|reached| (cost as f64, reached as f64 / runs)),
            );
            reached += count;
        }
        let longest = record.longest[unit as usize];
        points.push((if longest == 0 { f64::MAX } else { longest as f64 }, reached as f64 / runs));
        points
    };
    let headings = findings.units().iter().flat_map(|_| ["First sound", "Sound from then on"]);
    let share = Axis::linear("share of runs", 0.0, 1.0);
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
    .figure(findings.figure_size, |panel, area| {
        let unit = findings.units()[panel / 2];
        let agents = || records.iter().zip(palette::SERIES).filter(|(record, _)| verified(record) > 0);
        let lines = |kind| agents().map(move |(record, colour)| (line(record, unit, kind), colour));
        // Both kinds get the same axis, which begins before the first rise.
        let costs = lines(0).flat_map(|(points, _)| points).map(|(cost, _)| cost);
        let costs = costs.filter(|&cost| cost < f64::MAX).flat_map(|cost| [cost / 2.0, cost]);
        let costs = cost_axis(unit.name(), costs);
        let chart = Chart::draw(area, &costs, &share)?;
        lines(panel % 2).try_for_each(|(points, colour)| chart.line(&points, colour, 2))
    })
}
