//! What a run folder says about each game and agent, gathered over the runs.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use indexmap::IndexMap;
use ndarray::Array2;
use serde::Serialize;

use super::blunders::BlunderTally;
use super::evidence::{self, EvidenceSummary, EvidenceTally};
use super::exploitability::ExploitabilityTally;
use super::transfer::{self, TransferSummary, TransferTally};
use crate::combined::Outcome;
use crate::experiment::config::design::Design;
use crate::experiment::store::migrations::columns;
use crate::experiment::store::results::{self, NameIndex};
use crate::experiment::store::rows::{ClaimRow, VerdictRow};
use crate::support::error::Result;
use crate::verify::Verdict;

/// How many runs got each verdict.
#[derive(Clone, Debug, Copy, Default, Serialize)]
#[non_exhaustive]
pub struct VerdictCounts {
    /// Right, and secured from each seat that is played.
    pub sound: usize,
    /// Right, but beatable.
    pub lucky: usize,
    /// Not the true outcome.
    pub wrong: usize,
    /// No conclusion.
    pub undecided: usize,
    /// Too large to check.
    pub unverified: usize,
}

impl VerdictCounts {
    pub(crate) const NAMES: [&str; 5] = ["sound", "lucky", "wrong", "undecided", "unverified"];

    pub(crate) fn listed(self) -> [usize; 5] {
        [self.sound, self.lucky, self.wrong, self.undecided, self.unverified]
    }

    pub(crate) fn total(self) -> usize {
        self.listed().iter().sum()
    }

    pub(crate) fn verified(self) -> usize {
        self.total() - self.unverified
    }

    fn plus(self, other: Self) -> Self {
        let (own, others) = (self.listed(), other.listed());
        let [sound, lucky, wrong, undecided, unverified] =
            std::array::from_fn(|at| own[at] + others[at]);
        Self { sound, lucky, wrong, undecided, unverified }
    }

    pub(crate) fn get(mut self, verdict: Verdict) -> usize {
        *self.of(verdict)
    }

    fn of(&mut self, verdict: Verdict) -> &mut usize {
        match verdict {
            Verdict::Sound => &mut self.sound,
            Verdict::Lucky => &mut self.lucky,
            Verdict::Wrong => &mut self.wrong,
            Verdict::Undecided => &mut self.undecided,
            Verdict::Unverified => &mut self.unverified,
        }
    }
}

/// The runs of one agent on one game.
#[derive(Default)]
pub(crate) struct Pairing {
    pub(crate) counts: VerdictCounts,
    pub(crate) conclusions: BTreeMap<Option<Outcome>, usize>,
    /// The first run of each verdict that has a fault to show.
    pub(crate) examples: Vec<FaultyRun>,
    pub(crate) exploitability: ExploitabilityTally,
    pub(crate) lucky: ExploitabilityTally,
    pub(crate) blunders: BlunderTally,
    pub(crate) evidence: Option<Box<EvidenceTally>>,
    /// By game of its `transfer`.
    pub(crate) transfer: Vec<TransferTally>,
}

/// What a cost of training is counted in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CostUnit {
    Steps,
    Games,
}

impl CostUnit {
    pub(crate) fn name(self) -> &'static str {
        ["steps", "games"][self as usize]
    }
}

pub(crate) struct FaultyRun {
    pub(crate) run: usize,
    pub(crate) verdict: Verdict,
    pub(crate) conclusion: Option<Outcome>,
    pub(crate) cause: String,
    pub(crate) guaranteed: [Option<Outcome>; 2],
    pub(crate) seed: u64,
    pub(crate) episodes: u64,
}

/// The runs of one agent on all games.
#[derive(Default)]
pub(crate) struct AgentTally {
    pub(crate) counts: VerdictCounts,
    /// By unit: how many runs were first sound at each cost, and how many from then on.
    sound_at: [[BTreeMap<u64, usize>; 2]; 2],
    /// By unit: the greatest cost of a run.
    longest: [u64; 2],
    /// How many runs have each main cause.
    pub(crate) causes: BTreeMap<String, usize>,
}

pub(crate) struct Findings<'a> {
    pub(crate) design: &'a Design,
    pub(crate) index: NameIndex<'a>,
    /// By game.
    pub(crate) truths: Vec<Option<Outcome>>,
    /// By game and agent.
    pub(crate) pairings: Array2<Pairing>,
    /// By agent.
    pub(crate) records: Vec<AgentTally>,
    pub(crate) claims: Vec<ClaimRow>,
    /// Steps, unless some run has not counted them.
    pub(crate) unit: CostUnit,
}

/// Higher for a worse verdict; 0 for one with no fault to show.
fn gravity(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Wrong => 3,
        Verdict::Undecided => 2,
        Verdict::Lucky => 1,
        Verdict::Sound | Verdict::Unverified => 0,
    }
}

impl AgentTally {
    /// The verified runs that were sound at no checkpoint.
    pub(crate) fn never_sound(&self) -> usize {
        self.counts
            .verified()
            .saturating_sub(self.sound_at[CostUnit::Games as usize][0].values().sum())
    }

    /// The corners of a step curve, `(cost, share of the verified runs)`: for `kind` 0 those that have
    /// been sound, and for 1 those that stay sound. For an agent that does not train, it ends at `f64::MAX`.
    pub(crate) fn share_sound(&self, unit: CostUnit, kind: usize) -> Vec<(f64, f64)> {
        let (mut reached, mut points, runs) = (0, vec![(0.0, 0.0)], self.counts.verified() as f64);
        for (&cost, count) in &self.sound_at[unit as usize][kind] {
            points.extend(
                [reached, reached + count].map(|reached| (cost as f64, reached as f64 / runs)),
            );
            reached += count;
        }
        let longest = self.longest[unit as usize];
        points.push((if longest == 0 { f64::MAX } else { longest as f64 }, reached as f64 / runs));
        points
    }
}

impl Pairing {
    /// Empty unless each verified run has a figure, as in `summary.csv`. In a large game only some
    /// runs have one, so their mean would be biased.
    fn whole_exploitability(&self) -> ExploitabilityTally {
        let is_whole = self.exploitability.runs == self.counts.verified();
        if is_whole { self.exploitability } else { ExploitabilityTally::default() }
    }

    /// The commonest conclusion, and how many runs came to it. If any run was wrong, only wrong
    /// conclusions count.
    pub(crate) fn usual_conclusion(
        &self,
        truth: Option<Outcome>,
    ) -> Option<(Option<Outcome>, usize)> {
        let all = self.conclusions.iter().map(|(&conclusion, &count)| (conclusion, count));
        all.filter(|&(conclusion, _)| {
            self.counts.wrong == 0 || (conclusion.is_some() && conclusion != truth)
        })
        .max_by_key(|&(_, count)| count)
    }

    pub(crate) fn gravity(&self) -> u8 {
        self.examples.iter().map(|example| gravity(example.verdict)).max().unwrap_or(0)
    }
}

impl<'a> Findings<'a> {
    pub(crate) fn read(folder: &Path, design: &'a Design) -> Result<Self> {
        let claims = match design.claims.is_empty() {
            true => Vec::new(),
            false => results::rows(folder)?.collect::<Result<_>>()?,
        };
        let mut findings = Self {
            design,
            index: NameIndex::new(design),
            truths: vec![None; design.games.len()],
            pairings: Array2::default((design.games.len(), design.agents.len())),
            records: design.agents.iter().map(|_| AgentTally::default()).collect(),
            claims,
            unit: CostUnit::Steps,
        };
        results::rows(folder)?.try_for_each(|row| findings.add(row?))?;
        let evidence = evidence::read(folder, design, &findings.index)?;
        let transfer = transfer::read(folder, design, &findings.index)?;
        for (pairing, tallies) in
            findings.pairings.iter_mut().zip(evidence.into_iter().zip(transfer))
        {
            (pairing.evidence, pairing.transfer) = tallies;
        }
        Ok(findings)
    }

    fn add(&mut self, row: VerdictRow) -> Result<()> {
        let (game, agent) = (self.index.game(&row.game)?, self.index.agent(&row.agent)?);
        let sound_from = columns::sound_from(&row);
        self.pairings[[game, agent]].blunders.add(&row);
        let VerdictRow { run, verdict, conclusion, cause, .. } = row;
        self.truths[game] = self.truths[game].or(row.true_outcome);
        let record = &mut self.records[agent];
        *record.counts.of(verdict) += 1;
        if row.steps.is_none() {
            self.unit = CostUnit::Games;
        }
        for (unit, cost, sound) in [
            (
                CostUnit::Steps,
                row.steps.unwrap_or(0),
                [row.first_sound_steps, row.sound_from_steps],
            ),
            (CostUnit::Games, row.episodes, [row.first_sound, sound_from]),
        ] {
            record.longest[unit as usize] = record.longest[unit as usize].max(cost);
            for (counts, cost) in record.sound_at[unit as usize].iter_mut().zip(sound) {
                cost.into_iter().for_each(|cost| *counts.entry(cost).or_default() += 1);
            }
        }
        if !cause.0.is_empty() {
            *record.causes.entry(cause.0.clone()).or_default() += 1;
        }
        let pairing = &mut self.pairings[[game, agent]];
        *pairing.counts.of(verdict) += 1;
        *pairing.conclusions.entry(conclusion).or_default() += 1;
        let figure =
            ExploitabilityTally::of(row.exploitability.filter(|_| verdict != Verdict::Unverified));
        pairing.exploitability = pairing.exploitability.plus(figure);
        if verdict == Verdict::Lucky {
            // An older folder has no bounds, but those of the scale are certain too.
            let ends = [(row.exploitability_at_least, 0.0), (row.exploitability_at_most, 1.0)];
            let ends = ends.map(|(bound, end)| row.exploitability.or(bound).or(Some(end)));
            pairing.lucky =
                ExploitabilityTally::total(ends.map(ExploitabilityTally::of)).plus(pairing.lucky);
        }
        if gravity(verdict) > 0 && pairing.counts.get(verdict) == 1 {
            let (cause, guaranteed) = (cause.0, [row.guaranteed_1, row.guaranteed_2]);
            let (seed, episodes) = (row.seed, row.episodes);
            pairing.examples.push(FaultyRun {
                run,
                verdict,
                conclusion,
                cause,
                guaranteed,
                seed,
                episodes,
            });
        }
        Ok(())
    }

    pub(crate) fn totals(&self) -> VerdictCounts {
        self.records.iter().fold(VerdictCounts::default(), |sum, record| sum.plus(record.counts))
    }

    /// An agent's mean and worst exploitability.
    pub(crate) fn exploitability(&self, agent: usize) -> Option<[f64; 2]> {
        let games = self.pairings.column(agent);
        let all = ExploitabilityTally::total(games.iter().map(Pairing::whole_exploitability));
        Some([all.mean()?, all.range?[1]])
    }

    /// An agent's mean exploitability in some games.
    pub(crate) fn mean_exploitability(&self, games: Range<usize>, agent: usize) -> Option<f64> {
        let tallies = games.map(|game| self.pairings[[game, agent]].whole_exploitability());
        ExploitabilityTally::total(tallies).mean()
    }

    /// The verdicts of all agents on a game.
    pub(crate) fn game_counts(&self, game: usize) -> VerdictCounts {
        self.pairings
            .row(game)
            .iter()
            .fold(VerdictCounts::default(), |sum, each| sum.plus(each.counts))
    }

    /// The least and the worst exploitability of a game's lucky runs.
    pub(crate) fn game_lucky_range(&self, game: usize) -> Option<[f64; 2]> {
        ExploitabilityTally::total(self.pairings.row(game).iter().map(|pairing| pairing.lucky))
            .range
    }

    /// The least and the worst exploitability of an agent's lucky runs.
    pub(crate) fn lucky_range(&self, agent: usize) -> Option<[f64; 2]> {
        ExploitabilityTally::total(self.pairings.column(agent).iter().map(|pairing| pairing.lucky))
            .range
    }

    /// An agent's mean share of wins against the search opponent, in some games.
    pub(crate) fn search_wins(&self, games: Range<usize>, agent: usize) -> Option<f64> {
        let tallies = games.filter_map(|game| self.pairings[[game, agent]].evidence.as_deref());
        EvidenceSummary::of(tallies)?.search_wins
    }

    pub(crate) fn evidence_summary(&self, agent: usize) -> Option<EvidenceSummary> {
        EvidenceSummary::of(
            self.pairings.column(agent).into_iter().filter_map(|it| it.evidence.as_deref()),
        )
    }

    pub(crate) fn transfer_summary(&self, agent: usize) -> Option<TransferSummary> {
        TransferSummary::of(self.pairings.column(agent).into_iter().flat_map(|it| &it.transfer))
    }

    /// The units that plots show, the leading one first.
    pub(crate) fn units(&self) -> &'static [CostUnit] {
        &[CostUnit::Steps, CostUnit::Games][self.unit as usize..]
    }

    /// The games on which some run of the agent concluded wrongly.
    pub(crate) fn wrong_games(&self, agent: usize) -> impl Iterator<Item = usize> {
        (0..self.truths.len()).filter(move |&game| self.pairings[[game, agent]].counts.wrong > 0)
    }

    /// The games of each family. Those without variables make one family, whose name is empty.
    pub(crate) fn families(&self) -> IndexMap<&'a str, Vec<usize>> {
        let mut families = IndexMap::<_, Vec<_>>::new();
        for (game, entry) in self.design.games.iter().enumerate() {
            let family = if entry.parameters.is_empty() { "" } else { entry.family.as_str() };
            families.entry(family).or_default().push(game);
        }
        families
    }

    /// For each game, whether it is among the `most` with the gravest verdicts.
    pub(crate) fn gravest(&self, most: usize) -> Vec<bool> {
        let mut games: Vec<usize> = (0..self.truths.len()).collect();
        games.sort_by_cached_key(|&game| {
            std::cmp::Reverse(self.pairings.row(game).iter().map(Pairing::gravity).max())
        });
        let mut chosen = vec![false; games.len()];
        games.into_iter().take(most).for_each(|game| chosen[game] = true);
        chosen
    }

    /// How many claims got each verdict.
    pub(crate) fn claim_verdicts(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        self.claims
            .iter()
            .for_each(|claim| *counts.entry(claim.verdict.0.as_str()).or_default() += 1);
        counts
    }
}
