//! Plots that only some runs have figures for: ratings, and a model's own metrics.

use std::collections::BTreeSet;

use super::blunders::drawn_figures;
use super::curves::{BAND, Family, costs, draw_banded};
use crate::experiment::statistics::history::Curve;
use crate::render::chart::{Chart, PlotAxis};
use crate::render::figure::Figure;
use crate::render::panels::Panels;
use crate::support::error::Result;

const MOST_METRICS: usize = 24;

fn linear(name: &str, figures: impl Iterator<Item = f64> + Clone) -> PlotAxis {
    let least = figures.clone().reduce(f64::min).unwrap_or(0.0);
    PlotAxis::linear(name, least, figures.fold(least, f64::max))
}

/// For a family of one game: the rating beside the true error. `None` if nothing was rated.
pub(super) fn beside_blunders(game: Family<'_>) -> Result<Option<Figure>> {
    let [elo, blunders] = [0, 1].map(|at| game.lines(0, |curves| &curves.ratings[at]));
    if elo.iter().all(|line| line.0.is_empty()) {
        return Ok(None);
    }
    let is_scored = blunders.iter().any(|line| !line.0.is_empty());
    let ratings = linear("Elo", elo.iter().flat_map(|line| drawn_figures(line.0)).chain([0.0]));
    let rates =
        PlotAxis::shares("blunder rate", blunders.iter().flat_map(|line| drawn_figures(line.0)));
    let headings = ["Rating", "True error", "One against the other"].map(str::to_owned);
    let panels = Panels {
        title: &format!("Rating beside true error: {}", game.name),
        note: &format!(
            "The checkpoints of a run play each other, and random play is rated 0. {BAND}"
        ),
        legend: &game.legend(),
        headings: &headings[..if is_scored { 3 } else { 1 }],
        across: 3,
        size: (340, 200),
        has_rows: false,
    };
    let across = costs(game.findings.unit, &elo);
    let figure = panels.figure(game.style.format, |panel, area| match panel {
        0 => draw_banded(&Chart::draw(area, &across, &ratings)?, &elo, true),
        1 => draw_banded(&Chart::draw(area, &across, &rates)?, &blunders, true),
        _ => {
            let chart = Chart::draw(area, &ratings, &rates)?;
            elo.iter().zip(&blunders).try_for_each(|(&(elo, colour, width), (blunders, ..))| {
                let points = elo.iter().zip(*blunders).map(|(elo, rate)| (elo.1.mean, rate.1.mean));
                chart.line(&Vec::from_iter(points), colour, width)
            })
        }
    });
    figure.map(Some)
}

/// For a family of one game: a panel for each metric. `None` if there are none.
pub(super) fn metrics(game: Family<'_>) -> Result<Option<Figure>> {
    static NONE: Curve = Vec::new();
    let agents = game.games[0].1[game.first_agent..].iter().take(game.legend().len());
    let names = BTreeSet::from_iter(agents.flat_map(|curves| curves.metrics.keys()));
    let names = Vec::from_iter(names.into_iter().take(MOST_METRICS).cloned());
    let panels = Panels {
        title: &format!("The learners' own metrics: {}", game.name),
        note: BAND,
        legend: &game.legend(),
        headings: &names,
        across: 3,
        size: (340, 160),
        has_rows: false,
    };
    let draw = || {
        panels.figure(game.style.format, |panel, area| {
            let lines = game.lines(0, |curves| curves.metrics.get(&names[panel]).unwrap_or(&NONE));
            let scale = linear("", lines.iter().flat_map(|line| drawn_figures(line.0)));
            draw_banded(
                &Chart::draw(area, &costs(game.findings.unit, &lines), &scale)?,
                &lines,
                true,
            )
        })
    };
    (!names.is_empty()).then(draw).transpose()
}
