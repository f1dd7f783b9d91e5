//! Each learner's value of the opening moves beside the true one, and MENACE's beads over time.

use plotters::style::Color;

use super::curves::{MOST_AGENTS, agents_left_out, cost_axis, line_colour};
use super::style::PlotStyle;
use crate::combined::Outcome;
use crate::experiment::statistics::findings::{CostUnit, Findings};
use crate::experiment::statistics::history::{LearningCurves, OpeningHistory, Spread};
use crate::render::chart::{Chart, PlotAxis};
use crate::render::figure::{Area, Drawn, Figure};
use crate::render::legend::Swatch;
use crate::render::palette;
use crate::render::panels::Panels;
use crate::support::error::Result;

const MOST_OPENINGS: usize = 30;

type DrawPanel = fn(&Area, &LearningCurves, CostUnit) -> Drawn;

/// `None` if no agent has anything to show.
pub(super) fn figure(
    findings: &Findings<'_>,
    style: &PlotStyle,
    game: usize,
    histories: &[LearningCurves],
) -> Result<Option<Figure>> {
    let agents = || style.labels.iter().zip(histories).take(MOST_AGENTS);
    let having = |has: fn(&OpeningHistory) -> bool, what: &str, draw: DrawPanel| {
        agents()
            .filter(move |(_, history)| history.openings.values().any(has))
            .map(|(agent, history)| ((format!("{agent}: {what}"), history), draw))
            .collect::<Vec<_>>()
    };
    let valued = having(|opening| !opening.learned.is_empty(), "values", draw_values);
    let with_beads = having(|opening| !opening.beads.is_empty(), "beads", draw_beads);
    let mut note = "Values are for the player who opens, from -1 for a loss to 1 for a win. A dot is the mean over the runs, \
        and its line holds the middle 80%. A move with no dot was never valued.".to_owned();
    if !with_beads.is_empty() {
        note += " Beads are those of the first run, coloured by the move's true outcome.";
    }
    let panels = [valued, with_beads].concat();
    let Some(openings) = panels.iter().map(|((_, history), _)| history.openings.len()).max() else {
        return Ok(None);
    };
    if openings > MOST_OPENINGS {
        note += &format!(" The first {MOST_OPENINGS} moves are shown.");
    }
    note += &agents_left_out(histories.len());
    let mut legend = [Outcome::N, Outcome::D, Outcome::P]
        .map(|outcome| {
            (Swatch::Ring(line_colour(outcome)), format!("true value: {}", outcome.in_words()))
        })
        .to_vec();
    legend.push((Swatch::Dot(palette::INK), "learned value".to_owned()));
    let figure = Panels {
        title: &format!("Opening moves of {}", findings.design.games[game].game),
        note: &note,
        legend: &legend,
        headings: &Vec::from_iter(panels.iter().map(|((heading, _), _)| heading.clone())),
        across: if panels.len() == 4 { 4 } else { 3 },
        size: (
            if panels.len() == 4 { 255 } else { 320 },
            (17 * openings.min(MOST_OPENINGS) as i32).max(110),
        ),
        has_rows: true,
    }
    .figure(style.format, |panel, area| {
        let ((_, history), draw) = panels[panel];
        draw(area, history, findings.unit)
    });
    figure.map(Some)
}

fn colour(opening: &OpeningHistory) -> plotters::style::RGBColor {
    let outcome = |value: f64| Outcome::of_margin(i32::from(value > 0.0) - i32::from(value < 0.0));
    opening.true_value.map_or(palette::GREY, |value| line_colour(outcome(value)))
}

fn draw_values(area: &Area, history: &LearningCurves, _: CostUnit) -> Drawn {
    let moves = PlotAxis::listing(history.openings.keys().take(MOST_OPENINGS).cloned());
    let scale = PlotAxis::linear("value", -1.0, 1.0);
    let chart = Chart::draw(area, &scale, &moves)?;
    for (row, opening) in (0..).map(f64::from).zip(history.openings.values().take(MOST_OPENINGS)) {
        if let Some(value) = opening.true_value {
            chart.dot((value, row), 6, colour(opening).stroke_width(2))?;
        }
        if let Some(Spread { mean, low, high }) = opening.learned_spread() {
            chart.line(&[(low, row), (high, row)], palette::INK, 1)?;
            chart.dot((mean, row), 3, palette::INK.filled())?;
        }
    }
    Ok(())
}

fn draw_beads(area: &Area, history: &LearningCurves, unit: CostUnit) -> Drawn {
    let counts = || history.openings.values().flat_map(|opening| &opening.beads);
    let costs = cost_axis(unit.name(), counts().map(|&(time, _)| time));
    let most = counts().map(|&(_, beads)| beads).fold(10.0, f64::max);
    let scale = PlotAxis::logarithmic("beads + 1", 1.0, 1.5 * (most + 1.0));
    let chart = Chart::draw(area, &costs, &scale)?;
    let mut ends = Vec::new();
    for (name, opening) in history.openings.iter().take(MOST_OPENINGS) {
        let points: Vec<_> =
            opening.beads.iter().map(|&(time, beads)| (time, beads + 1.0)).collect();
        chart.line(&points, colour(opening), 2)?;
        ends.extend(points.last().map(|&(_, height)| (height, name)));
    }
    let favourite = ends
        .into_iter()
        .rev()
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|&(height, _)| height > 1.0);
    favourite.map_or(Ok(()), |(_, name)| chart.caption(&format!("most at the end: {name}")))
}
