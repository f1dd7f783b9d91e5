//! What the page and the plots say of the test sets: blunders, value error and kinds of mistake.

use serde_json::{Value, json};

use super::curves::{BAND, Family, draw_banded};
use super::numbers::percent;
use crate::experiment::statistics::findings::Findings;
use crate::experiment::statistics::history::Curve;
use crate::experiment::store::rows::{ComparisonRow, Measure, SummaryRow};
use crate::render::chart::{Chart, PlotAxis, rough_number};
use crate::render::figure::Figure;
use crate::render::legend::Swatch;
use crate::render::{mistakes, palette};
use crate::support::error::Result;

const MOST_OMISSIONS_NAMED: usize = 20;

/// Every figure that is drawn. A log axis must hold a mean whose band reaches down to 0.
pub(super) fn drawn_figures(curve: &Curve) -> impl Iterator<Item = f64> + Clone {
    curve.iter().flat_map(|(_, spread)| [spread.low, spread.mean, spread.high])
}

fn with_random_play(family: Family<'_>, swatch: Swatch) -> Vec<(Swatch, String)> {
    [family.legend(), vec![(swatch, "random play".to_owned())]].concat()
}

/// The blunder rate against the cost of training, on log axes.
pub(super) fn curves(family: Family<'_>) -> Result<Figure> {
    let random = |panel: usize| {
        let agents = family.findings.pairings.row(family.games[panel].0).into_iter();
        let scored = agents.filter(|it| it.blunders.summary().is_some());
        // A policy for one seat has fewer positions.
        Some(scored.max_by_key(|it| it.blunders.test_positions)?.blunders.summary()?.random_rate)
    };
    let lines = |panel| family.lines(panel, |curves| &curves.blunders);
    let figures = (0..family.games.len()).flat_map(|panel| {
        Vec::from_iter(
            lines(panel).into_iter().flat_map(|line| drawn_figures(line.0)).chain(random(panel)),
        )
    });
    let scale = PlotAxis::shares("blunder rate", figures);
    let note =
        format!("The chance of a move that loses the outcome, in the game's test set. {BAND}");
    let legend = with_random_play(family, Swatch::Dashes(palette::MUTED));
    let across = family.costs(family.findings.unit, |curves| &curves.blunders);
    family.figure(["Blunder rate", &note], &legend, None, |panel, area| {
        let lines = lines(panel);
        let chart = Chart::draw(area, &across, &scale)?;
        random(panel)
            .map_or(Ok(()), |rate| chart.dashes((0.0, rate), (f64::MAX, rate), palette::MUTED))?;
        draw_banded(&chart, &lines, true)
    })
}

pub(super) fn value_error(family: Family<'_>) -> Result<Figure> {
    let lines = |panel| family.lines(panel, |curves| &curves.value_error);
    let all = (0..family.games.len()).flat_map(lines).flat_map(|line| drawn_figures(line.0));
    let scale = PlotAxis::linear("value error", 0.0, all.fold(0.0, f64::max));
    let note = format!(
        "The mean distance of a learner's own value from the true result: 1, 0 or -1. {BAND}"
    );
    let across = family.costs(family.findings.unit, |curves| &curves.value_error);
    family.figure(["Value error", &note], &family.legend(), None, |panel, area| {
        draw_banded(&Chart::draw(area, &across, &scale)?, &lines(panel), true)
    })
}

pub(super) fn by_depth(family: Family<'_>) -> Result<Figure> {
    let scale = PlotAxis::linear("blunder rate", 0.0, 1.0);
    let note = format!("At the end of training. {BAND}");
    let legend = with_random_play(family, Swatch::Line(palette::GREY));
    family.figure(["Blunders by depth", &note], &legend, None, |panel, area| {
        let mut lines = family.lines(panel, |curves| &curves.by_depth[0]);
        let random =
            family.games[panel].1.iter().map(|it| &it.by_depth[1]).max_by_key(|it| it.len());
        lines.splice(..0, random.map(|curve| (curve, palette::GREY, 2)));
        let deepest = lines.iter().filter_map(|line| Some(line.0.last()?.0)).fold(0.0, f64::max);
        let depths = PlotAxis::linear("moves played", 0.0, deepest);
        draw_banded(&Chart::draw(area, &depths, &scale)?, &lines, true)
    })
}

/// For combinations: each agent's blunders on a wrong board, and on a right one.
pub(super) fn kinds(family: Family<'_>) -> Result<Figure> {
    let names = Vec::from_iter(family.legend().into_iter().map(|(_, name)| name));
    let (count, agents) = (names.len(), PlotAxis::listing(names));
    let summary = |panel: usize, row: usize| {
        family.findings.pairings[[family.games[panel].0, family.first_agent + row]]
            .blunders
            .summary()
    };
    let all = (0..family.games.len())
        .flat_map(|panel| (0..count).filter_map(move |row| summary(panel, row)));
    let scale = PlotAxis::linear("blunder rate", 0.0, all.map(|it| it.rate).fold(0.0, f64::max));
    let note = "Means over the runs, at the end of training. A board is wrong if no move on it keeps the outcome.";
    family.figure(
        ["Wrong board or wrong move", note],
        &mistakes::kinds(),
        Some(count),
        |panel, area| {
            let chart = Chart::draw(area, &scale, &agents)?;
            (0..count).filter_map(|row| Some((row as f64, summary(panel, row)?))).try_for_each(
                |(row, found)| {
                    let board = found.wrong_board_rate.unwrap_or(0.0);
                    chart.bar((0.0, row - 0.3), (board, row + 0.3), palette::VERMILION)?;
                    chart.bar((board, row - 0.3), (found.rate, row + 0.3), palette::SKY)
                },
            )
        },
    )
}

/// Which learner blunders least, and how sure that is.
pub(super) fn conclusion(
    findings: &Findings<'_>,
    summary: &[SummaryRow],
    comparisons: &[ComparisonRow],
) -> Option<[String; 2]> {
    let [(first, least), (second, next), ..] = findings.learners_by_blunders()[..] else {
        return None;
    };
    let [name, other] = [first, second].map(|agent| &findings.design.agents[agent].name);
    let headline = format!(
        "{name} blunders least, in {} of its moves. {other} has {}, and random play {}.",
        percent(least.rate),
        percent(next.rate),
        percent(least.random_rate)
    );
    let mut rows = comparisons.iter().filter(|row| row.measure == Measure::BlunderRate);
    let chance = rows.find_map(|row| {
        let (chance, low, high) = (row.probability, row.low?, row.high?);
        match [&row.agent.0, &row.other.0] {
            pair if pair == [name, other] => Some([chance, low, high]),
            pair if pair == [other, name] => Some([1.0 - chance, 1.0 - high, 1.0 - low]),
            _ => None,
        }
    });
    let sureness = chance.map(|figures| figures.map(percent)).map_or(String::new(), |[chance, low, high]| {
        format!(" The chance that a run of {name} blunders less than one of {other} is {chance} (95% interval {low} to {high}).")
    });
    let cost =
        summary[first].steps.zip(summary[second].steps).map_or(String::new(), |(own, others)| {
            let [own, others] = [own, others].map(rough_number);
            format!(" A run of {name} took {own} steps on average, and one of {other} {others}.")
        });
    Some([
        headline,
        format!(
            "Soundness does not tell these learners apart, so they are compared by their blunders.{sureness}{cost}"
        ),
    ])
}

/// The games whose test sets leave something out.
pub(super) fn omissions(findings: &Findings<'_>) -> Value {
    let games = findings.pairings.rows().into_iter().enumerate();
    let mut omitted = games.filter_map(|(game, agents)| {
        let widest = agents.into_iter().max_by_key(|it| it.blunders.test_positions)?;
        Some((game, widest.blunders.omitted.as_ref()?))
    });
    let named = Vec::from_iter(omitted.by_ref().take(MOST_OMISSIONS_NAMED));
    json!({ "named": named, "others": omitted.count() })
}
