//! The agents in order, and a sentence on which learner is best and how sure that is.

use serde::Serialize;

use super::numbers::{decimal, percent};
use super::standings::Standings;
use crate::experiment::statistics::findings::Findings;
use crate::experiment::store::rows::{ComparisonRow, Measure, SummaryRow};
use crate::render::chart::rough_number;
use crate::support::error::Result;
use crate::support::random::Random;

const SIGNIFICANCE: f64 = 0.05;
/// A learner that took more than this many times the steps of another has not beaten it fairly.
const EQUAL_COST: f64 = 1.1;

#[derive(Serialize)]
pub(super) struct Ranked<'a> {
    name: &'a str,
    summary: &'a SummaryRow,
    /// The mean and the worst.
    exploitability: Option<[f64; 2]>,
    is_baseline: bool,
    /// `first` or `second`, if it plays one seat only.
    seat: Option<&'a str>,
    #[serde(skip)]
    agent: usize,
    /// The share of unsound runs, the mean exploitability in billionths, and how late it was sound.
    #[serde(skip)]
    key: [f64; 3],
    /// For the first learner, that of its lead over the others.
    #[serde(skip)]
    p_value: Option<f64>,
}

/// The learners that have verified runs.
fn contenders<'a>(ranked: &'a [Ranked<'a>]) -> impl Iterator<Item = (&'a Ranked<'a>, f64)> {
    let learners = ranked.iter().filter(|agent| !agent.is_baseline);
    learners.filter_map(|agent| Some((agent, agent.summary.sound_share?)))
}

/// By the share of sound runs, then by mean exploitability, then by the cost until sound.
pub(super) fn ranked<'a>(
    findings: &Findings<'a>,
    standings: &'a Standings,
) -> Result<Vec<Ranked<'a>>> {
    let describe = |summary: &'a SummaryRow| {
        let agent = findings.index.agent(&summary.agent)?;
        let (entry, exploitability) =
            (&findings.design.agents[agent], findings.exploitability(agent));
        let key = [
            summary.sound_share.map(|share| 1.0 - share),
            exploitability.map(|[mean, _]| (mean * 1e9).round()),
            Some(standings.contest.lateness(agent) as f64),
        ];
        Ok(Ranked {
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

/// Says how far the first learner is ahead of the second, and whether it beats them all. `runs` is
/// the number for each game.
pub(super) fn conclusion(
    ranked: &[Ranked<'_>],
    comparisons: &[ComparisonRow],
    runs: usize,
) -> String {
    let mut verified = contenders(ranked);
    let Some((first, share)) = verified.next() else {
        return match ranked.iter().all(|agent| agent.is_baseline) {
            true => "No agent here learns, so no learner is best.",
            false => "No learner's run could be verified, so none can be called best.",
        }
        .to_owned();
    };
    let (name, own) = (first.name, percent(share));
    let Some((second, next)) = verified.next() else {
        let [low, high] = [first.summary.sound_share_low, first.summary.sound_share_high]
            .map(|end| percent(end.unwrap_or(share)));
        return format!(
            "{name} is the only learner with verified runs: {own} of them ended sound (95% interval {low} to {high})."
        );
    };
    let other = second.name;
    let tie = format!("{name} and {other} each ended sound in {own} of their runs");
    let costs = first.summary.steps.zip(second.summary.steps);
    let deciding = first.key.iter().zip(second.key).position(|(&own, others)| own != others);
    let lead = match (deciding, first.exploitability.zip(second.exploitability)) {
        (None, _) => None,
        (Some(0), _) => Some(format!(
            "{own} of its runs ended sound, against {} for {other}, the next best",
            percent(next)
        )),
        (Some(1), Some(([own, _], [others, _]))) => Some(format!(
            "{tie}, and their mean exploitabilities are {} and {}",
            decimal(own),
            decimal(others)
        )),
        _ => Some(tie.clone() + &sooner([name, other], comparisons).unwrap_or_default()),
    };
    let sentence = match lead {
        None => format!("No learner is best: {tie}, and no other measure parts them."),
        Some(lead) => {
            // The steps until sound are a fair measure, whatever was spent afterwards.
            let is_dearer =
                deciding < Some(2) && costs.is_some_and(|(own, others)| own > others * EQUAL_COST);
            let p_value = first.p_value.unwrap_or(1.0);
            let claim = match p_value <= SIGNIFICANCE {
                _ if is_dearer => "did best on these games, but at a higher cost",
                true => "is the best learner on these games, by more than chance explains",
                false => "did best on these games, but its lead may be chance",
            };
            format!(
                "{name} {claim}: {lead}. With {runs} run{} of each game, a permutation test on \
                 soundness, then exploitability, then cost gives p {}, allowing for the choice among {} learners.",
                if runs == 1 { "" } else { "s" },
                p_in_words(p_value),
                2 + verified.count()
            )
        }
    };
    let cost = match costs {
        Some((own, others)) => {
            let [own, others] = [own, others].map(rough_number);
            format!(" A run of {name} took {own} steps on average, and one of {other} {others}.")
        }
        None => " Steps were not counted, so the two may have done unequal work.".to_owned(),
    };
    let caveats = [
        (first.seat.is_some() != second.seat.is_some())
            .then_some(" One of the two plays a single seat, which is the easier task."),
        (first.summary.unverified + second.summary.unverified > 0)
            .then_some(" Runs that could not be verified are left out."),
    ];
    sentence + &cost + &String::from_iter(caveats.into_iter().flatten())
}

/// Rounded up, so that it never looks significant when it is not.
fn p_in_words(p_value: f64) -> String {
    match (p_value * 1000.0).ceil() / 1000.0 {
        ..=0.001 => "≤ 0.001".to_owned(),
        rounded => format!("= {rounded}"),
    }
}

/// The chance that the first is sound sooner, if the two were compared.
fn sooner([name, other]: [&str; 2], comparisons: &[ComparisonRow]) -> Option<String> {
    // Games are a measure of cost only where steps are unknown.
    let units = [(Measure::UntilSoundSteps, "steps"), (Measure::UntilSound, "games")];
    units.into_iter().find_map(|(measure, unit)| {
        let mut rows = comparisons.iter().filter(|row| row.measure == measure);
        let chance = rows.find_map(|row| match [&row.agent.0, &row.other.0] {
            pair if pair == [name, other] => Some(row.probability),
            pair if pair == [other, name] => Some(1.0 - row.probability),
            _ => None,
        })?;
        let chance = percent(chance);
        Some(format!(", and the chance that a run of {name} is sound in fewer {unit} is {chance}"))
    })
}
