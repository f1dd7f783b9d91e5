//! Figures against the cost of training: wins, draws and losses, and exploitability.

use plotters::style::RGBColor;

use super::style::PlotStyle;
use crate::combined::Outcome;
use crate::experiment::config::design::plain_text;
use crate::experiment::statistics::findings::{CostUnit, Findings};
use crate::experiment::statistics::history::{Curve, LearningCurves};
use crate::render::chart::{Chart, PlotAxis};
use crate::render::figure::{Area, Drawn, Figure};
use crate::render::legend::Swatch;
use crate::render::palette;
use crate::render::panels::{self, Panels};
use crate::support::error::Result;

/// What a band shows.
pub(super) const BAND: &str = "Lines are means over the runs; bands hold the middle 80% of runs.";
/// In the order of wins, draws and losses.
const OUTCOMES: [Outcome; 3] = [Outcome::N, Outcome::D, Outcome::P];
/// A game's own plots show this many agents.
pub(super) const MOST_AGENTS: usize = 24;
/// More bands than this in one chart hide each other.
const MOST_BANDS: usize = 3;

/// The grey of a draw is too pale for a line.
pub(super) fn line_colour(outcome: Outcome) -> RGBColor {
    if outcome == Outcome::D { palette::MUTED } else { palette::outcome(outcome) }
}

/// An agent that does not train has no place on it.
pub(super) fn cost_axis(name: &str, costs: impl Iterator<Item = f64>) -> PlotAxis {
    let costs = costs.filter(|&cost| cost > 0.0 && cost < f64::MAX);
    let (first, last) =
        costs.fold((f64::MAX, 1.0_f64), |(first, last), cost| (first.min(cost), last.max(cost)));
    PlotAxis::logarithmic(name, first.min(last), last)
}

/// A line for each of a few agents, of which the first is `first_agent`.
pub(super) fn agent_legend(style: &PlotStyle, first_agent: usize) -> Vec<(Swatch, String)> {
    let agents = style.labels[first_agent..].iter().zip(palette::SERIES);
    agents.map(|(name, colour)| (Swatch::Line(colour), name.clone())).collect()
}

/// What a figure says if it cannot show every agent.
pub(super) fn agents_left_out(agents: usize) -> String {
    match agents > MOST_AGENTS {
        true => format!(" The first {MOST_AGENTS} of {agents} agents are shown."),
        false => String::new(),
    }
}

pub(super) fn draw_curves(chart: &Chart<'_, '_>, curves: &[(&Curve, RGBColor, u32)]) -> Drawn {
    draw_banded(chart, curves, curves.len() <= MOST_BANDS)
}

pub(super) fn draw_banded(
    chart: &Chart<'_, '_>,
    curves: &[(&Curve, RGBColor, u32)],
    has_bands: bool,
) -> Drawn {
    for &(curve, colour, _) in curves.iter().filter(|_| has_bands) {
        let spans: Vec<_> =
            curve.iter().map(|&(time, spread)| (time, spread.low, spread.high)).collect();
        chart.band(&spans, colour)?;
    }
    curves.iter().try_for_each(|&(curve, colour, width)| {
        let points: Vec<_> = curve.iter().map(|&(time, spread)| (time, spread.mean)).collect();
        match points[..] {
            // An agent that does not train is the same at any cost.
            [(0.0, level)] => chart.line(&[(0.0, level), (f64::MAX, level)], colour, width),
            _ => chart.line(&points, colour, width),
        }
    })
}

/// A column for each agent: its training games above, and its games against itself below.
pub(super) fn results(
    findings: &Findings<'_>,
    style: &PlotStyle,
    game: usize,
    histories: &[LearningCurves],
) -> Result<Figure> {
    let (truth, agents) = (findings.truths[game], &findings.design.agents);
    let opponent = |agent: usize| {
        agents[agent].settings.get("opponent").map(plain_text).filter(|name| name != "self")
    };
    let shown = histories.len().min(MOST_AGENTS);
    let mut note = match truth {
        Some(truth) => format!("The true outcome is {truth}: {}. {BAND}", truth.in_words()),
        None => format!("The true outcome is not known. {BAND}"),
    };
    if (0..shown).any(|agent| opponent(agent).is_some()) {
        note += " In training against an opponent, blue is a win for the agent and orange a loss.";
    }
    note += &agents_left_out(agents.len());
    let entry = |outcome: Outcome| {
        (Swatch::Line(line_colour(outcome)), format!("{outcome}: {}", outcome.in_words()))
    };
    let mut legend = OUTCOMES.map(entry).to_vec();
    legend.extend(truth.map(|truth| {
        (Swatch::Dashes(line_colour(truth)), format!("perfect play: always {truth}"))
    }));

    let across = if shown == 4 { 4 } else { shown.clamp(1, 3) };
    let across = across.min(panels::columns(style.format.size, 320));
    // Each panel's agent, and whether it shows training.
    let place = |panel: usize| {
        let row = panel / across;
        Some((row / 2 * across + panel % across, row.is_multiple_of(2)))
            .filter(|(agent, _)| *agent < shown)
    };
    let heading = |(agent, training): (usize, bool)| {
        let phase = match (training, opponent(agent)) {
            (true, Some(name)) => format!("training against {name}"),
            (true, None) => "training".to_owned(),
            (false, _) => "greedy self-play".to_owned(),
        };
        format!("{}: {phase}", style.labels[agent])
    };
    let headings = (0..2 * shown.next_multiple_of(across)).map(|panel| place(panel).map(heading));
    let panels = Panels {
        title: &findings.design.games[game].game,
        note: &note,
        legend: &legend,
        headings: &Vec::from_iter(headings.map(Option::unwrap_or_default)),
        across: if shown == 1 { 2 } else { across },
        size: (if across > 3 { 250 } else { 320 }, 130),
        has_rows: false,
    };
    let share = PlotAxis::linear("share of games", 0.0, 1.0);
    let spent = histories[..shown].iter().flat_map(|history| &history.self_play[0]);
    let costs = cost_axis(findings.unit.name(), spent.map(|&(cost, _)| cost));
    panels.figure(style.format, |panel, area| {
        let Some((agent, training)) = place(panel) else { return Ok(()) };
        let history = &histories[agent];
        let curves = if training { &history.training } else { &history.self_play };
        let chart = Chart::draw(area, &costs, &share)?;
        let truth = truth.filter(|_| !training || opponent(agent).is_none());
        let pen = |(curve, outcome)| {
            (curve, line_colour(outcome), if Some(outcome) == truth { 3 } else { 2 })
        };
        draw_curves(&chart, &curves.iter().zip(OUTCOMES).map(pen).collect::<Vec<_>>())?;
        truth.map_or(Ok(()), |truth| chart.dashes((0.0, 1.0), (f64::MAX, 1.0), line_colour(truth)))
    })
}

/// The games of a family, each with its agents' curves, and a few of those agents.
#[derive(Clone, Copy)]
pub(super) struct Family<'a> {
    pub(super) findings: &'a Findings<'a>,
    pub(super) style: &'a PlotStyle,
    pub(super) name: &'a str,
    pub(super) games: &'a [(usize, &'a [LearningCurves])],
    pub(super) first_agent: usize,
}

impl<'a> Family<'a> {
    pub(super) fn legend(&self) -> Vec<(Swatch, String)> {
        agent_legend(self.style, self.first_agent)
    }

    /// One curve of each agent in a panel.
    pub(super) fn lines(
        &self,
        panel: usize,
        curve: impl Fn(&LearningCurves) -> &Curve,
    ) -> Vec<(&'a Curve, RGBColor, u32)> {
        let agents = self.games[panel].1[self.first_agent..].iter().zip(palette::SERIES);
        agents.map(|(curves, colour)| (curve(curves), colour, 2)).collect()
    }

    /// One axis for those curves in all the panels.
    pub(super) fn costs(
        &self,
        unit: CostUnit,
        curve: impl Fn(&LearningCurves) -> &Curve,
    ) -> PlotAxis {
        costs(
            unit,
            &Vec::from_iter((0..self.games.len()).flat_map(|panel| self.lines(panel, &curve))),
        )
    }

    /// A panel for each game. With `rows`, each has that many labelled rows.
    pub(super) fn figure(
        &self,
        [title, note]: [&str; 2],
        legend: &[(Swatch, String)],
        rows: Option<usize>,
        draw: impl Fn(usize, &Area) -> Drawn,
    ) -> Result<Figure> {
        let heading = |&(game, _): &(usize, _)| {
            let entry = &self.findings.design.games[game];
            let values =
                Vec::from_iter(entry.values().map(|(name, value)| format!("{name} = {value}")));
            if values.is_empty() { entry.game.clone() } else { values.join(", ") }
        };
        let (headings, count) = (&Vec::from_iter(self.games.iter().map(heading)), self.games.len());
        let across = if count == 4 || count > 9 { 4 } else { 3 };
        let (width, height) = if count < 3 { (400, 220) } else { (1020 / across as i32, 110) };
        let (title, size) = (
            &format!("{title}: {}", self.name),
            (width, rows.map_or(height, |rows| 22 * rows as i32 + 8)),
        );
        Panels { title, note, legend, headings, across, size, has_rows: rows.is_some() }
            .figure(self.style.format, draw)
    }
}

/// The axis for some curves against the cost of training.
pub(super) fn costs(unit: CostUnit, curves: &[(&Curve, RGBColor, u32)]) -> PlotAxis {
    cost_axis(
        unit.name(),
        curves.iter().flat_map(|(curve, ..)| curve.iter().map(|&(time, _)| time)),
    )
}

pub(super) fn exploitability(family: Family<'_>, unit: CostUnit) -> Result<Figure> {
    let legend = family.legend();
    let note = format!(
        "What the best opponent wins from the policy, averaged over its seats; 0 cannot be exploited. {}",
        if legend.len() <= MOST_BANDS { BAND } else { "Lines are means over the runs." }
    );
    let scale = PlotAxis::linear("exploitability", 0.0, 1.0);
    let shared = family.costs(unit, |curves| &curves.exploitability[unit as usize]);
    family.figure(["Exploitability", &note], &legend, None, |panel, area| {
        let curves = family.lines(panel, |curves| &curves.exploitability[unit as usize]);
        draw_curves(&Chart::draw(area, &shared, &scale)?, &curves)
    })
}
