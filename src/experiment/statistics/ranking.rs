//! The agents in order, and how sure it is that the first learner is the best.

use serde::Serialize;

use super::findings::{CostUnit, Findings};
use super::standings::Standings;
use crate::experiment::store::rows::{ComparisonRow, Measure, SummaryRow};
use crate::support::error::Result;
use crate::support::random::Random;

const SIGNIFICANCE: f64 = 0.05;
/// A learner that took more than this many times the steps of another has not beaten it fairly.
const EQUAL_COST: f64 = 1.1;

#[derive(Serialize)]
pub(crate) struct RankedAgent<'a> {
    pub(crate) name: &'a str,
    pub(crate) summary: &'a SummaryRow,
    /// The mean and the worst.
    pub(crate) exploitability: Option<[f64; 2]>,
    pub(crate) is_baseline: bool,
    /// `first` or `second`, if it plays one seat only.
    pub(crate) seat: Option<&'a str>,
    #[serde(skip)]
    agent: usize,
    /// The share of unsound runs, the mean exploitability in billionths, and how late it was sound.
    #[serde(skip)]
    key: [f64; 3],
    /// For the first learner, that of its lead over the others.
    #[serde(skip)]
    pub(crate) p_value: Option<f64>,
}

/// The measures that order the agents. Each only breaks a tie in those before it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Criterion {
    Soundness,
    Exploitability,
    Cost,
}

impl RankedAgent<'_> {
    /// The first measure on which the two differ.
    pub(crate) fn criterion_against(&self, other: &Self) -> Option<Criterion> {
        let place = self.key.iter().zip(other.key).position(|(&own, others)| own != others)?;
        Some([Criterion::Soundness, Criterion::Exploitability, Criterion::Cost][place])
    }

    /// Whether its lead may be owed to more training. The steps until sound are a fair measure,
    /// whatever was spent afterwards.
    pub(crate) fn leads_at_a_higher_cost(&self, other: &Self) -> bool {
        let costs = self.summary.steps.zip(other.summary.steps);
        self.criterion_against(other) != Some(Criterion::Cost)
            && costs.is_some_and(|(own, others)| own > others * EQUAL_COST)
    }

    pub(crate) fn leads_significantly(&self) -> bool {
        self.p_value.is_some_and(|p_value| p_value <= SIGNIFICANCE)
    }
}

/// The learners that have verified runs, each with its share of sound ones.
pub(crate) fn contenders<'a>(
    ranked: &'a [RankedAgent<'a>],
) -> impl Iterator<Item = (&'a RankedAgent<'a>, f64)> {
    let learners = ranked.iter().filter(|agent| !agent.is_baseline);
    learners.filter_map(|agent| Some((agent, agent.summary.sound_share?)))
}

/// By the share of sound runs, then by mean exploitability, then by the cost until sound.
pub(crate) fn ranked<'a>(
    findings: &Findings<'a>,
    standings: &'a Standings,
) -> Result<Vec<RankedAgent<'a>>> {
    let describe = |summary: &'a SummaryRow| {
        let agent = findings.index.agent(&summary.agent)?;
        let (entry, exploitability) =
            (&findings.design.agents[agent], findings.exploitability(agent));
        let key = [
            summary.sound_share.map(|share| 1.0 - share),
            exploitability.map(|[mean, _]| (mean * 1e9).round()),
            Some(standings.contest.lateness(agent) as f64),
        ];
        Ok(RankedAgent {
            name: &entry.name,
            summary,
            exploitability,
            is_baseline: entry.is_baseline(),
            seat: entry
                .settings
                .get("seat")
                .and_then(|seat| seat.as_str())
                .filter(|&seat| seat != "both"),
            agent,
            key: key.map(|score| score.unwrap_or(f64::INFINITY)),
            p_value: None,
        })
    };
    let mut ranked = standings.summary.iter().map(describe).collect::<Result<Vec<_>>>()?;
    ranked.sort_by(|a, b| a.key.partial_cmp(&b.key).unwrap_or(std::cmp::Ordering::Equal));
    let order = Vec::from_iter(contenders(&ranked).map(|(learner, _)| learner.agent));
    if let Some(first) = ranked.iter_mut().find(|it| order.first() == Some(&it.agent)) {
        let random = &mut Random::for_purpose(findings.design.seed, "best learner");
        first.p_value = Some(standings.contest.p_value(first.agent, &order[1..], random));
    }
    Ok(ranked)
}

/// The chance that a run of the first is sound at a lower cost, if the two were compared.
pub(crate) fn chance_of_sooner(
    [name, other]: [&str; 2],
    comparisons: &[ComparisonRow],
) -> Option<(f64, CostUnit)> {
    // Games are a measure of cost only where steps are unknown.
    let units =
        [(Measure::UntilSoundSteps, CostUnit::Steps), (Measure::UntilSound, CostUnit::Games)];
    units.into_iter().find_map(|(measure, unit)| {
        let mut rows = comparisons.iter().filter(|row| row.measure == measure);
        rows.find_map(|row| match [&row.agent.0, &row.other.0] {
            pair if pair == [name, other] => Some((row.probability, unit)),
            pair if pair == [other, name] => Some((1.0 - row.probability, unit)),
            _ => None,
        })
    })
}
