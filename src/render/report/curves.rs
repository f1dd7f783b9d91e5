//! Figures against the cost of training: wins, draws and losses, and exploitability.

use plotters::style::RGBColor;

use super::style::PlotStyle;
use crate::combined::Outcome;
use crate::experiment::config::design::plain_text;
use crate::experiment::statistics::findings::{CostUnit, Findings};
use crate::experiment::statistics::history::{Curve, LearningCurves};
use crate::render::chart::{Chart, PlotAxis, rough_number};
use crate::render::figure::{Drawn, Figure};
use crate::render::legend::Swatch;
use crate::render::palette;
use crate::render::panels::{self, Panels};
use crate::support::error::Result;

/// What a band shows.
const BAND: &str = "Lines are means over the runs; bands hold the middle 80% of runs.";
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
    for &(curve, colour, _) in curves.iter().filter(|_| curves.len() <= MOST_BANDS) {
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
    let across = across.min(panels::columns(style.figure_size, 320));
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
    panels.figure(style.figure_size, |panel, area| {
        let Some((agent, training)) = place(panel) else { return Ok(()) };
        let history = &histories[agent];
        let curves = if training { &history.training } else { &history.self_play };
        let name = match findings.unit {
            CostUnit::Steps => format!("steps, in {} games", rough_number(history.games as f64)),
            CostUnit::Games => "games".to_owned(),
        };
        let costs = cost_axis(&name, history.self_play[0].iter().map(|&(cost, _)| cost));
        let chart = Chart::draw(area, &costs, &share)?;
        let truth = truth.filter(|_| !training || opponent(agent).is_none());
        let pen = |(curve, outcome)| {
            (curve, line_colour(outcome), if Some(outcome) == truth { 3 } else { 2 })
        };
        draw_curves(&chart, &curves.iter().zip(OUTCOMES).map(pen).collect::<Vec<_>>())?;
        truth.map_or(Ok(()), |truth| chart.dashes((0.0, 1.0), (f64::MAX, 1.0), line_colour(truth)))
    })
}

/// A panel for each game, and a line for each of a few agents, of which the first is `first_agent`.
pub(super) fn exploitability(
    findings: &Findings<'_>,
    style: &PlotStyle,
    title: &str,
    games: &[(usize, &[[Curve; 2]])],
    unit: CostUnit,
    first_agent: usize,
) -> Result<Figure> {
    let legend = agent_legend(style, first_agent);
    let note = format!(
        "What the best opponent wins from the policy, averaged over its seats; 0 cannot be exploited. {}",
        if legend.len() <= MOST_BANDS { BAND } else { "Lines are means over the runs." }
    );
    let heading = |&(game, _): &(usize, _)| {
        let entry = &findings.design.games[game];
        let values =
            Vec::from_iter(entry.values().map(|(name, value)| format!("{name} = {value}")));
        if values.is_empty() { entry.game.clone() } else { values.join(", ") }
    };
    let headings = &Vec::from_iter(games.iter().map(heading));
    let across = if games.len() == 4 || games.len() > 9 { 4 } else { 3 };
    let size = if games.len() < 3 { (400, 220) } else { (1020 / across as i32, 110) };
    let scale = PlotAxis::linear("exploitability", 0.0, 1.0);
    Panels { title, note: &note, legend: &legend, headings, across, size, has_rows: false }.figure(
        style.figure_size,
        |panel, area| {
            let curves: Vec<_> = games[panel].1[first_agent..]
                .iter()
                .zip(palette::SERIES)
                .map(|(curves, colour)| (&curves[unit as usize], colour, 2))
                .collect();
            let times = curves.iter().flat_map(|(curve, ..)| curve.iter().map(|&(time, _)| time));
            let costs = cost_axis(unit.name(), times);
            draw_curves(&Chart::draw(area, &costs, &scale)?, &curves)
        },
    )
}
