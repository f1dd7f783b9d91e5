//! The part of the page that lists who went wrong where, each with the game that shows it.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::commands::Commands;
use super::stepper::{self, StoredMove};
use crate::combined::{Ending, Outcome};
use crate::experiment::config::design::RunId;
use crate::experiment::statistics::findings::Findings;
use crate::experiment::store::results;
use crate::render::diagram::Emphasis;
use crate::support::error::Result;
use crate::verify::{Refutation, UNEXPLOITABLE, Verdict};

/// Of each verdict, shared out among the agents.
const MOST_LISTED: usize = 600;
/// The drawn boards of each verdict's games may add this much to the page.
const MOST_BOARD_BYTES: usize = 1 << 20;

/// One agent's games with one verdict.
#[derive(Serialize)]
pub(super) struct AgentFaults<'a> {
    agent: &'a str,
    games: usize,
    faults: Vec<FaultSection<'a>>,
}

#[derive(Serialize)]
struct FaultSection<'a> {
    game: &'a str,
    /// The game's place in the configuration.
    index: usize,
    truth: Option<Outcome>,
    conclusion: Option<Outcome>,
    /// How many runs have this verdict, and how many of them this conclusion.
    count: usize,
    alike: usize,
    runs: usize,
    run: usize,
    cause: &'a str,
    /// The least and the worst exploitability of its lucky runs.
    lucky: Option<[f64; 2]>,
    /// For the names of its pictures.
    stem: String,
    command: String,
    #[serde(skip)]
    guaranteed: [Option<Outcome>; 2],
    refutation: Option<Refutation>,
    /// For each move of the refutation.
    remarks: Vec<Option<&'static str>>,
    caveats: Vec<String>,
    /// What its first mistake does, and what a right move keeps.
    mistake: [&'static str; 2],
    /// See [`stepper::pictures`]. The last is that of a right move, if there is one.
    pictures: String,
}

/// A game and agent is listed under every verdict that one of its runs has.
pub(super) fn groups<'a>(
    folder: &Path,
    findings: &'a Findings<'a>,
    commands: &Commands<'_>,
    verdict: Verdict,
) -> Result<Vec<AgentFaults<'a>>> {
    let design = findings.design;
    let agents = design.agents.len().max(1);
    let (mut groups, mut places) = (Vec::new(), FxHashMap::default());
    for (agent, (entry, pairings)) in
        design.agents.iter().zip(findings.pairings.columns()).enumerate()
    {
        let mut group = AgentFaults { agent: &entry.name, games: 0, faults: Vec::new() };
        for (game, pairing) in pairings.into_iter().enumerate() {
            let Some(example) = pairing.examples.iter().find(|example| example.verdict == verdict)
            else {
                continue;
            };
            group.games += 1;
            if group.faults.len() < MOST_LISTED.div_ceil(agents) {
                let name = design.games[game].game.as_str();
                places.insert((name, group.agent, example.run), (groups.len(), group.faults.len()));
                group.faults.push(FaultSection {
                    game: name,
                    index: game,
                    truth: findings.truths[game],
                    conclusion: example.conclusion,
                    count: pairing.counts.get(verdict),
                    alike: pairing.conclusions.get(&example.conclusion).copied().unwrap_or(0),
                    runs: pairing.counts.total(),
                    run: example.run,
                    cause: &example.cause,
                    lucky: pairing.lucky.range,
                    stem: design.run_stem(RunId {
                        game,
                        agent,
                        run: example.run.saturating_sub(1),
                    }),
                    command: commands.train(game, agent, example.seed, example.episodes),
                    guaranteed: example.guaranteed,
                    refutation: None,
                    remarks: Vec::new(),
                    caveats: Vec::new(),
                    mistake: [""; 2],
                    pictures: String::new(),
                });
            }
        }
        groups.extend((group.games > 0).then_some(group));
    }
    let mut room = vec![MOST_BOARD_BYTES / groups.len().max(1); groups.len()];
    for line in results::refutations(folder)? {
        let line = line?;
        let Some(&(group, fault)) = places.get(&(&line.game, &line.agent, line.run)) else {
            continue;
        };
        let fault = &mut groups[group].faults[fault];
        if room[group] > 0 {
            fault.remarks = line.refutation.remarks(fault.truth);
            fault.mistake = line.refutation.mistake_in_words(fault.truth);
            fault.pictures = pictures(&line.refutation, fault, design.ending);
            let text = line.refutation.steps.iter().flat_map(|step| &step.boards).map(String::len);
            room[group] = room[group].saturating_sub(fault.pictures.len() + text.sum::<usize>());
            fault.caveats = line.refutation.caveats(fault.truth, fault.guaranteed);
            if verdict == Verdict::Lucky && fault.lucky.is_some_and(|[least, _]| least == 0.0) {
                fault.caveats.push(format!("Where a run's exploitability is 0, {UNEXPLOITABLE}."));
            }
            fault.refutation = Some(line.refutation);
        }
    }
    Ok(groups)
}

fn pictures(line: &Refutation, fault: &FaultSection<'_>, ending: Ending) -> String {
    let played =
        line.steps.iter().zip(&fault.remarks).enumerate().map(|(follows, (step, remark))| {
            let is_mistake = remark.is_some() && step.player == line.seat;
            let title =
                format!("{}. {}{}", follows + 1, step.name, if is_mistake { " ✗" } else { "" });
            let emphasis = if is_mistake { Emphasis::Wrong } else { Emphasis::Plain };
            StoredMove { name: &step.name, boards: &step.boards, title, emphasis, follows }
        });
    let right = line.right_moves.first().filter(|_| line.mistake < line.steps.len()).map(|name| {
        StoredMove {
            name,
            boards: &line.right_boards,
            title: format!("Right was {name}, which {}", fault.mistake[1]),
            emphasis: Emphasis::Right,
            follows: line.mistake,
        }
    });
    stepper::pictures((fault.game, ending), &line.start, played.chain(right))
}
