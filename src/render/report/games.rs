//! The part of the page that lists each game, with its plots and its runs.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::commands::Commands;
use super::embedding::EmbeddedPlot;
use crate::combined::Outcome;
use crate::experiment::statistics::findings::{Findings, VerdictCounts};
use crate::experiment::store::results;
use crate::experiment::store::rows::VerdictRow;
use crate::support::error::Result;
use crate::verify::Verdict;

/// Games with plots are listed in any case.
const MOST_GAMES: usize = 500;
/// Shared out among the games and agents.
const MOST_RUNS: usize = 30_000;

#[derive(Serialize)]
pub(super) struct GameSection<'a> {
    name: &'a str,
    truth: Option<Outcome>,
    counts: VerdictCounts,
    /// The least and the worst exploitability of its lucky runs.
    lucky: Option<[f64; 2]>,
    plots: Vec<EmbeddedPlot>,
    runs: Vec<ListedRun>,
}

#[derive(Serialize)]
struct ListedRun {
    agent: usize,
    run: usize,
    verdict: Verdict,
    /// The least and the most that it can be.
    exploitability: Option<(f64, f64)>,
    command: String,
}

/// By game; `None` for one that is left out. `plots` are those of the gravest games.
pub(super) fn list<'a>(
    folder: &Path,
    findings: &Findings<'a>,
    commands: &Commands<'_>,
    mut plots: BTreeMap<usize, Vec<EmbeddedPlot>>,
) -> Result<Vec<Option<GameSection<'a>>>> {
    let (design, agents) = (findings.design, findings.records.len().max(1));
    let listed = MOST_GAMES.min(MOST_RUNS / agents).max(plots.len()).min(design.games.len());
    let describe = |(game, is_listed): (usize, bool)| {
        is_listed.then(|| GameSection {
            name: &design.games[game].game,
            truth: findings.truths[game],
            counts: findings.game_counts(game),
            lucky: findings.game_lucky_range(game),
            plots: plots.remove(&game).unwrap_or_default(),
            runs: Vec::new(),
        })
    };
    let mut games: Vec<_> =
        findings.gravest(listed).into_iter().enumerate().map(describe).collect();
    let runs_each = (MOST_RUNS / (listed.max(1) * agents)).max(1);
    for row in results::rows(folder)? {
        let row: VerdictRow = row?;
        let exact = row.exploitability.map(|figure| (figure, figure));
        let exploitability = exact.or(row.exploitability_at_least.zip(row.exploitability_at_most));
        let VerdictRow { game, agent, run, verdict, seed, episodes, .. } = row;
        let (game, agent) = (findings.index.game(&game)?, findings.index.agent(&agent)?);
        if let Some(listed) = games[game].as_mut().filter(|_| run <= runs_each) {
            let command = commands.train(game, agent, seed, episodes);
            listed.runs.push(ListedRun { agent, run, verdict, exploitability, command });
        }
    }
    Ok(games)
}
