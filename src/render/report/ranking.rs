//! A sentence on which learner is best, and how sure that is.

use super::numbers::{decimal, percent};
use crate::experiment::statistics::ranking::{self, Criterion, RankedAgent, contenders};
use crate::experiment::store::rows::ComparisonRow;
use crate::render::chart::rough_number;

/// Says how far the first learner is ahead of the second, and whether it beats them all. `runs` is
/// the number for each game.
pub(super) fn conclusion(
    ranked: &[RankedAgent<'_>],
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
    let deciding = first.criterion_against(second);
    let lead = match (deciding, first.exploitability.zip(second.exploitability)) {
        (None, _) => None,
        (Some(Criterion::Soundness), _) => Some(format!(
            "{own} of its runs ended sound, against {} for {other}, the next best",
            percent(next)
        )),
        (Some(Criterion::Exploitability), Some(([own, _], [others, _]))) => Some(format!(
            "{tie}, and their mean exploitabilities are {} and {}",
            decimal(own),
            decimal(others)
        )),
        _ => Some(tie.clone() + &sooner([name, other], comparisons).unwrap_or_default()),
    };
    let sentence = match lead {
        None => format!("No learner is best: {tie}, and no other measure parts them."),
        Some(lead) => {
            let p_value = first.p_value.unwrap_or(1.0);
            let claim = match first.leads_significantly() {
                _ if first.leads_at_a_higher_cost(second) => {
                    "did best on these games, but at a higher cost"
                }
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
    let (chance, unit) = ranking::chance_of_sooner([name, other], comparisons)?;
    let (chance, unit) = (percent(chance), unit.name());
    Some(format!(", and the chance that a run of {name} is sound in fewer {unit} is {chance}"))
}
