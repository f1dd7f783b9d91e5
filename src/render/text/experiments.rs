//! The plan and the verdicts of an experiment, in words.

use super::Text;
use super::columns::{labelled, table};
use crate::render::chart::rough_number;
use crate::results::{AgentSummary, ExperimentSummary, RunPlan, RunResult, ShardSummary};
use crate::support::text::{self, decimal, percent};
use crate::verify::UNEXPLOITABLE;

const MOST_AGENTS_PRINTED: usize = 30;
const MOST_NAMED: usize = 2;

impl Text for ExperimentSummary {
    fn text(&self) -> String {
        summary(self)
    }
}

impl Text for RunResult {
    fn text(&self) -> String {
        match self {
            RunResult::Planned(plan) => describe(plan),
            RunResult::Shard(ShardSummary { shard, out, .. }) => {
                format!("shard {shard} is done, in {out}\njoin the shards with `cgames merge`")
            }
            RunResult::Finished(finished) => summary(finished),
        }
    }
}

fn describe(plan: &RunPlan) -> String {
    labelled([
        ("name", plan.name.clone()),
        ("games", plan.games.to_string()),
        ("agents", if plan.agents.is_empty() { "none".to_owned() } else { plan.agents.join(", ") }),
        ("runs in all", plan.runs.to_string()),
        ("claims", plan.claims.to_string()),
        ("jobs", plan.jobs.to_string()),
        ("out", plan.out.clone()),
    ])
}

fn summary(summary: &ExperimentSummary) -> String {
    let parts = [
        claims(summary),
        verdicts(summary),
        unexploitable(summary),
        evidence(summary),
        transfer(summary),
        Some(format!("report: {}", summary.report)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}

/// A column's heading, and an agent's cell. A column without cells is left out.
type Column<'a> = (&'a str, &'a dyn Fn(&AgentSummary) -> Option<String>);

fn by_agent(summary: &ExperimentSummary, columns: &[Column<'_>]) -> Option<String> {
    let agents = &summary.agents[..summary.agents.len().min(MOST_AGENTS_PRINTED)];
    let columns = Vec::from_iter(
        columns.iter().filter(|(_, cell)| agents.iter().any(|it| cell(it).is_some())),
    );
    let header = ["agent"].into_iter().chain(columns.iter().map(|(heading, _)| *heading));
    let mut rows = vec![Vec::from_iter(header.map(str::to_owned))];
    for agent in agents {
        let cells = columns.iter().map(|(_, cell)| cell(agent).unwrap_or_default());
        rows.push([agent.agent.clone()].into_iter().chain(cells).collect());
    }
    let left_out = summary.agents.len() - agents.len();
    let more = if left_out > 0 { format!("\nand {left_out} more agents") } else { String::new() };
    (!columns.is_empty()).then(|| table(&rows) + &more)
}

fn count(number: usize) -> Option<String> {
    Some(text::count(number as f64))
}

fn verdicts(summary: &ExperimentSummary) -> Option<String> {
    let lucky = |agent: &AgentSummary| {
        let range = match agent.lucky_exploitability.map(|ends| ends.map(decimal)) {
            None => String::new(),
            Some([least, worst]) if least == worst => format!(" ({least})"),
            Some([least, worst]) => format!(" ({least} to {worst})"),
        };
        Some(count(agent.verdicts.lucky)? + &range)
    };
    let has_unverified = summary.verdicts.unverified > 0;
    by_agent(
        summary,
        &[
            ("steps", &|agent| agent.steps.map(rough_number)),
            ("games", &|agent| agent.episodes.map(rough_number)),
            ("sound", &|agent| count(agent.verdicts.sound)),
            (if summary.verdicts.lucky > 0 { "lucky (exploitability)" } else { "lucky" }, &lucky),
            ("wrong", &|agent| count(agent.verdicts.wrong)),
            ("undecided", &|agent| count(agent.verdicts.undecided)),
            ("unverified", &|agent| count(agent.verdicts.unverified).filter(|_| has_unverified)),
            ("blunders", &|agent| agent.blunder_rate.map(percent)),
            ("wrong on", &|agent| Some(some_of(&agent.wrong_on))),
        ],
    )
}

fn unexploitable(summary: &ExperimentSummary) -> Option<String> {
    let mut ranges = summary.agents.iter().filter_map(|agent| agent.lucky_exploitability);
    let has_zero = ranges.any(|[least, _]| least == 0.0);
    has_zero.then(|| format!("Where a lucky run's exploitability is 0, {UNEXPLOITABLE}."))
}

fn evidence(summary: &ExperimentSummary) -> Option<String> {
    by_agent(
        summary,
        &[
            ("runs in large games", &|agent| count(agent.evidence?.runs)),
            ("proved unsound", &|agent| count(agent.evidence?.unsound)),
            ("wins against random", &|agent| Some(percent(agent.evidence?.random_wins))),
            ("against search", &|agent| agent.evidence?.search_wins.map(percent)),
        ],
    )
}

fn transfer(summary: &ExperimentSummary) -> Option<String> {
    by_agent(
        summary,
        &[
            ("judged on other games", &|agent| count(agent.transfer?.judged)),
            ("sound", &|agent| count(agent.transfer?.sound)),
            ("mean exploitability", &|agent| agent.transfer?.exploitability.map(decimal)),
            ("wins against random", &|agent| Some(percent(agent.transfer?.random_wins))),
        ],
    )
}

fn claims(summary: &ExperimentSummary) -> Option<String> {
    let counts = summary.claims.iter().map(|(verdict, count)| format!("{verdict} {count}"));
    let mut text = format!("claims: {}", counts.collect::<Vec<_>>().join(", "));
    if !summary.unexpected.is_empty() {
        text += &format!("\nnot as expected: {}", some_of(&summary.unexpected));
    }
    (!summary.claims.is_empty()).then_some(text)
}

fn some_of(names: &[String]) -> String {
    match names.split_at_checked(MOST_NAMED) {
        Some((named, more @ [_, ..])) => format!("{}; {} more", named.join("; "), more.len()),
        _ => names.join("; "),
    }
}
