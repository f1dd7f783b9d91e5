//! What the page and the plots say of games that are too large to list.

use serde::Serialize;

use super::curves;
use super::stepper::{self, StoredMove};
use super::style::PlotStyle;
use crate::experiment::config::design::RunId;
use crate::experiment::statistics::findings::Findings;
use crate::experiment::statistics::history::LearningCurves;
use crate::render::chart::{Chart, PlotAxis};
use crate::render::diagram::Emphasis;
use crate::render::figure::Figure;
use crate::render::palette;
use crate::render::panels::Panels;
use crate::support::error::Result;
use crate::verify::Evidence;

/// The drawn boards of their lost games may add this much to the page.
const MOST_BOARD_BYTES: usize = 1 << 20;

/// One game and agent in the page.
#[derive(Serialize)]
pub(super) struct EvidenceSection {
    game: usize,
    agent: usize,
    runs: usize,
    unsound: usize,
    /// Against random play and against search.
    wins: [Option<f64>; 2],
    run: usize,
    /// For the names of its pictures.
    stem: String,
    evidence: Evidence,
    conclusion: Option<String>,
    /// For each lost game: see [`stepper::pictures`].
    pictures: Vec<String>,
}

pub(super) fn entries(findings: &Findings<'_>) -> Vec<EvidenceSection> {
    let mut room = MOST_BOARD_BYTES;
    let entries = findings.pairings.indexed_iter().filter_map(|((game, agent), pairing)| {
        let runs = pairing.evidence.as_ref()?;
        let (run, mut evidence) = runs.example.clone()?;
        let is_sound = !evidence.unsound && pairing.counts.sound == pairing.counts.total();
        let conclusion = evidence.conclusion(is_sound, findings.truths[game]);
        if room == 0 {
            evidence.lost_games.clear();
        }
        let name = (&*findings.design.games[game].game, findings.design.ending);
        let pictures = Vec::from_iter(evidence.lost_games.iter().map(|lost| {
            let moves = lost.steps.iter().enumerate().map(|(follows, step)| {
                let (title, emphasis) =
                    (format!("{}. {}", follows + 1, step.name), Emphasis::Plain);
                StoredMove { name: &step.name, boards: &step.boards, title, emphasis, follows }
            });
            stepper::pictures(name, &lost.start, moves)
        }));
        let steps = evidence.lost_games.iter().flat_map(|game| &game.steps);
        let texts = steps.flat_map(|step| &step.boards).chain(&pictures);
        room = room.saturating_sub(texts.map(String::len).sum());
        Some(EvidenceSection {
            game,
            agent,
            runs: runs.against_random.len(),
            unsound: runs.unsound,
            wins: runs.wins(),
            run,
            stem: findings.design.run_stem(RunId { game, agent, run: run.saturating_sub(1) }),
            evidence,
            conclusion,
            pictures,
        })
    });
    entries.collect()
}

/// For a few agents from `first_agent` on; `None` if the game has no evidence on them.
pub(super) fn figure(
    findings: &Findings<'_>,
    style: &PlotStyle,
    game: usize,
    histories: &[LearningCurves],
    first_agent: usize,
) -> Result<Option<Figure>> {
    let agents = || (first_agent..histories.len()).zip(palette::SERIES);
    let runs_of = |agent: usize| findings.pairings[[game, agent]].evidence.as_ref();
    if agents().all(|(agent, _)| runs_of(agent).is_none()) {
        return Ok(None);
    }
    let wins =
        Vec::from_iter(agents().map(|(agent, colour)| (&histories[agent].random_wins, colour, 2)));
    let (costs, share) =
        (curves::costs(findings.unit, &wins), PlotAxis::linear("share of games", 0.0, 1.0));
    let figure = Panels {
        title: &format!("Evidence on {}", findings.design.games[game].game),
        note: "Wins are sampled, and are means over the runs.",
        legend: &curves::agent_legend(style, first_agent),
        headings: &["Wins against random play".to_owned()],
        across: 1,
        size: (440, 200),
        has_rows: false,
    }
    .figure(style.format, |_, area| {
        curves::draw_curves(&Chart::draw(area, &costs, &share)?, &wins)
    });
    figure.map(Some)
}
