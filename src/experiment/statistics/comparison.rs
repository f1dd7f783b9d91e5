//! `summary.csv` and `comparison.csv`: each agent over its runs, and each against the others.

use std::ops::Range;
use std::path::Path;

use ndarray::Array2;
use rayon::prelude::*;

use super::Estimate;
use super::permutation::{PermutationTest, RunEnd};
use crate::agents::Amount;
use crate::experiment::config::design::{Design, RunId};
use crate::experiment::config::grid::HyperparameterGrid;
use crate::experiment::statistics;
use crate::experiment::store::memory_limit;
use crate::experiment::store::outcomes::RunRows;
use crate::experiment::store::results::{self, NameIndex};
use crate::experiment::store::rows::{
    ALL_GAMES, ComparisonRow, Measure, StatsRow, SummaryRow, Text, VerdictRow, rounded,
};
use crate::experiment::store::table::CsvWriter;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::io::output::OutFolder;
use crate::verify::{self, Verdict};

/// With more agents, each is compared with the first alone.
const MOST_AGENTS_IN_PAIRS: usize = 24;
/// About this many rows are worked out together.
const BATCH: usize = 4096;
/// What is held for each game and agent, and for each run: its scores and its place in the log.
const BYTES_A_PAIRING: f64 = 400.0;
const BYTES_A_RUN: f64 = 200.0;
const MEASURES: [Measure; 6] = [
    Measure::Exploitability,
    Measure::UntilSound,
    Measure::UntilSoundSteps,
    Measure::SoundFromSteps,
    Measure::Area,
    Measure::BlunderRate,
];
/// A checkpoint in steps comes once its game is over. Up to this share late, it counts as on time,
/// so that two runs which are sound at the same checkpoint tie.
const LATENESS: f64 = 0.1;

/// The runs of one agent on one game. Unverified runs have no scores but their blunder rates.
#[derive(Default)]
struct RunScores {
    verdicts: Vec<Verdict>,
    /// By measure. A cost is infinite for a run that never got there.
    scores: [Vec<f64>; MEASURES.len()],
    /// In games.
    sound_from: Vec<f64>,
    stayed_sound: usize,
    /// Summed over the runs.
    episodes: f64,
    steps: f64,
    lacks_steps: bool,
}

impl RunScores {
    /// Empty unless each verified run has one. In a game too large to list only some runs have an
    /// exploitability, and they alone would mislead.
    fn scores(&self, measure: Measure) -> &[f64] {
        let scores = &self.scores[measure as usize];
        let runs = if measure == Measure::BlunderRate {
            self.verdicts.len()
        } else {
            self.sound_from.len()
        };
        if scores.len() < runs { &[] } else { scores }
    }
}

pub(crate) struct Scores<'a> {
    design: &'a Design,
    /// By game and agent.
    runs: Array2<RunScores>,
    /// By agent. A baseline stands at every checkpoint, but costs nothing.
    trains: Vec<bool>,
}

/// The `game` of a row, and the games that it is about.
type RowScope<'a> = (&'a str, Range<usize>);

impl<'a> Scores<'a> {
    /// Fails if the results of so many runs cannot be put together within the memory limit.
    pub(crate) fn fit(design: &Design, budget: &Budget) -> Result<()> {
        let pairings = (design.games.len() * design.agents.len()) as f64;
        let bytes = pairings * BYTES_A_PAIRING + design.run_count() as f64 * BYTES_A_RUN;
        memory_limit::fit(budget, bytes, "putting the results of all runs together")
    }

    pub(crate) fn new(design: &'a Design, budget: &Budget) -> Result<Self> {
        Self::fit(design, budget).map(|()| Self::empty(design))
    }

    fn empty(design: &'a Design) -> Self {
        let trains = design.agents.iter().map(|agent| !agent.is_baseline()).collect();
        Self { design, trains, runs: Array2::default((design.games.len(), design.agents.len())) }
    }

    /// Those of a finished folder, whose `stats.csv` has the runs in the order of its `verdicts.csv`.
    pub(crate) fn read(folder: &Path, design: &'a Design) -> Result<Self> {
        let (mut scores, index) = (Self::empty(design), NameIndex::new(design));
        let mut stats = results::rows::<StatsRow>(folder)?.peekable();
        for row in results::rows::<VerdictRow>(folder)? {
            let row = row?;
            let is_own =
                |at: &StatsRow| (&at.game, &at.agent, at.run) == (&row.game, &row.agent, row.run);
            let own = std::iter::from_fn(|| stats.next_if(|at| at.as_ref().map_or(true, is_own)));
            let (game, agent) = (index.game(&row.game)?, index.agent(&row.agent)?);
            scores.add_run(RunId { game, agent, run: 0 }, &row, &own.collect::<Result<Vec<_>>>()?);
        }
        Ok(scores)
    }

    pub(crate) fn add(&mut self, id: RunId, rows: &RunRows) {
        self.add_run(id, &rows.verdict, &rows.stats);
    }

    fn add_run(&mut self, id: RunId, row: &VerdictRow, stats: &[StatsRow]) {
        let runs = &mut self.runs[[id.game, id.agent]];
        runs.verdicts.push(row.verdict);
        if self.trains[id.agent] {
            runs.episodes += row.episodes as f64;
            runs.steps += row.steps.unwrap_or(0) as f64;
        }
        runs.lacks_steps |= row.steps.is_none();
        runs.scores[Measure::BlunderRate as usize].extend(row.blunder_rate);
        if row.verdict == Verdict::Unverified {
            return;
        }
        let or_never = |cost: Option<u64>| cost.map_or(f64::INFINITY, |cost| cost as f64);
        let is_in_steps = matches!(self.design.amount_of(id), Amount::Steps(_));
        let in_steps = |steps: Option<u64>| {
            let planned =
                stats.iter().find(|row| row.steps == steps).and_then(|row| row.checkpoint);
            let is_on_time = is_in_steps && or_never(steps) <= or_never(planned) * (1.0 + LATENESS);
            row.steps.map(|_| or_never(if is_on_time { planned } else { steps }))
        };
        for measure in MEASURES {
            runs.scores[measure as usize].extend(match measure {
                Measure::Exploitability => row.exploitability,
                Measure::UntilSound => Some(or_never(row.first_sound)),
                Measure::UntilSoundSteps => in_steps(row.first_sound_steps),
                Measure::SoundFromSteps => in_steps(row.sound_from_steps),
                Measure::Area => row.exploitability_area,
                Measure::BlunderRate => None,
            });
        }
        runs.sound_from.push(or_never(row.sound_from));
        runs.stayed_sound += usize::from(row.stayed_sound == Some(true));
    }

    /// The scores of two agents on a game. Areas can be compared only over the same steps.
    fn paired(&self, game: usize, pair: [usize; 2], measure: Measure) -> [&[f64]; 2] {
        let [own, other] = pair.map(|agent| self.design.amount_of(RunId { game, agent, run: 0 }));
        match measure != Measure::Area || own == other && matches!(own, Amount::Steps(_)) {
            true => pair.map(|agent| self.runs[[game, agent]].scores(measure)),
            false => [&[]; 2],
        }
    }

    /// The mean of a sum over an agent's runs.
    fn mean(
        &self,
        games: &Range<usize>,
        agent: usize,
        sum: fn(&RunScores) -> Option<f64>,
    ) -> Option<f64> {
        let sum: Option<f64> = games.clone().map(|game| sum(&self.runs[[game, agent]])).sum();
        sum.map(|sum| rounded(sum / (games.len() * self.design.runs) as f64))
    }

    fn mean_steps(&self, games: &Range<usize>, agent: usize) -> Option<f64> {
        self.mean(games, agent, |runs| (!runs.lacks_steps).then_some(runs.steps))
    }

    fn subjects(&self) -> Vec<RowScope<'a>> {
        let games =
            self.design.games.iter().zip(0..).map(|(entry, game)| (&*entry.game, game..game + 1));
        games.chain([self.all_games()]).collect()
    }

    fn all_games(&self) -> RowScope<'a> {
        (ALL_GAMES, 0..self.design.games.len())
    }

    /// The rows of both files that are about all games.
    pub(crate) fn overall(&self) -> (Vec<SummaryRow>, Vec<ComparisonRow>) {
        let all = &self.all_games();
        (
            (0..self.design.agents.len()).map(|agent| self.summary(all, agent)).collect(),
            self.pairs().into_iter().flat_map(|pair| self.comparisons(all, pair)).collect(),
        )
    }

    /// The verified runs, with their `cost` until sound.
    pub(crate) fn contest(&self, cost: Measure) -> PermutationTest {
        PermutationTest::new(&self.runs.map(|runs| {
            let verified = runs.verdicts.iter().filter(|&&verdict| verdict != Verdict::Unverified);
            let finish = |(at, (&verdict, &cost))| RunEnd {
                is_sound: verdict == Verdict::Sound,
                exploitability: runs.scores(Measure::Exploitability).get::<usize>(at).copied(),
                cost,
            };
            verified.zip(runs.scores(cost)).enumerate().map(finish).collect()
        }))
    }

    fn pairs(&self) -> Vec<[usize; 2]> {
        let agents = self.design.agents.len();
        let firsts = if agents > MOST_AGENTS_IN_PAIRS { 1 } else { agents };
        (0..firsts)
            .flat_map(|first| (first + 1..agents).map(move |second| [first, second]))
            .collect()
    }

    /// How many rows `comparison.csv` has: one wherever both agents have scores on some game.
    pub(crate) fn comparison_count(&self, budget: &Budget) -> Result<usize> {
        let (subjects, mut count) = (self.subjects(), 0);
        for pair in self.pairs() {
            budget.check()?;
            for measure in MEASURES {
                let is_scored = |game: usize| {
                    self.paired(game, pair, measure).iter().all(|scores| !scores.is_empty())
                };
                count += subjects.iter().filter(|(_, games)| games.clone().any(is_scored)).count();
            }
        }
        Ok(count)
    }

    pub(crate) fn write(
        &self,
        folder: &OutFolder,
        varied: &HyperparameterGrid,
        budget: &Budget,
    ) -> Result<()> {
        let mut summary = CsvWriter::create(folder, &varied.headings)?;
        let mut comparison = CsvWriter::create(folder, &[])?;
        let (agents, pairs) = (self.design.agents.len(), self.pairs());
        for batch in self.subjects().chunks(BATCH.div_ceil(1 + agents + pairs.len())) {
            let rows = batch.par_iter().flat_map(|subject| {
                (0..agents)
                    .into_par_iter()
                    .map(|agent| budget.check().map(|()| self.summary(subject, agent)))
            });
            for (at, row) in rows.collect::<Result<Vec<_>>>()?.into_iter().enumerate() {
                let (name, games) = &batch[at / agents];
                let game = (*name != ALL_GAMES).then_some(games.start);
                summary.add([row], &varied.cells(game, at % agents))?;
            }
            let rows = batch.par_iter().flat_map(|subject| {
                pairs
                    .par_iter()
                    .map(|&pair| budget.check().map(|()| self.comparisons(subject, pair)))
            });
            comparison.add(rows.collect::<Result<Vec<_>>>()?.into_iter().flatten(), &[])?;
        }
        summary.finish()?;
        comparison.finish()
    }

    fn summary(&self, (game, games): &RowScope<'_>, agent: usize) -> SummaryRow {
        let name = &self.design.agents[agent].name;
        let runs: Vec<&RunScores> = games.clone().map(|game| &self.runs[[game, agent]]).collect();
        let count = |wanted| {
            runs.iter()
                .flat_map(|runs| &runs.verdicts)
                .filter(|&&verdict| verdict == wanted)
                .count()
        };
        let [exploitability, until_sound, until_sound_steps, sound_from_steps, area, blunders] =
            MEASURES
                .map(|measure| runs.iter().map(|runs| runs.scores(measure)).collect::<Vec<_>>());
        let verified: usize = until_sound.iter().map(|scores| scores.len()).sum();
        let ever_sound =
            until_sound.iter().copied().flatten().filter(|games| games.is_finite()).count();
        let share = (verified > 0).then(|| count(Verdict::Sound) as f64 / verified as f64);
        let share_interval = share.map(|share| verify::wilson(share, verified as f64));
        let [exploitability_iqm, exploitability_low, exploitability_high] =
            self.cells(statistics::interquartile_mean(&exploitability));
        let [until_sound_median, until_sound_low, until_sound_high] =
            self.cells(statistics::median(&until_sound));
        let steps = self.mean_steps(games, agent);
        let median = |scores: &[&[f64]], is_known: bool| {
            self.cells(is_known.then(|| statistics::median(scores)).flatten())
        };
        // With the games that have steps alone, it would not go with the median in games.
        let [until_sound_steps_median, until_sound_steps_low, until_sound_steps_high] =
            median(&until_sound_steps, steps.is_some());
        let [sound_from_steps_median, sound_from_steps_low, sound_from_steps_high] =
            median(&sound_from_steps, steps.is_some());
        let [sound_from_median, sound_from_low, sound_from_high] =
            median(&Vec::from_iter(runs.iter().map(|runs| &runs.sound_from[..])), true);
        let [area_iqm, area_low, area_high] = self.cells(statistics::interquartile_mean(&area));
        let [blunder_iqm, blunder_low, blunder_high] =
            self.cells(statistics::interquartile_mean(&blunders));
        SummaryRow {
            game: game.into(),
            agent: name.into(),
            runs: games.len() * self.design.runs,
            sound: count(Verdict::Sound),
            lucky: count(Verdict::Lucky),
            wrong: count(Verdict::Wrong),
            undecided: count(Verdict::Undecided),
            unverified: count(Verdict::Unverified),
            sound_share: share.map(rounded),
            sound_share_low: share_interval.map(|(low, _)| rounded(low)),
            sound_share_high: share_interval.map(|(_, high)| rounded(high)),
            exploitability_iqm,
            exploitability_low,
            exploitability_high,
            ever_sound,
            stayed_sound: runs.iter().map(|runs| runs.stayed_sound).sum(),
            never_sound: verified - ever_sound,
            until_sound_median,
            until_sound_low,
            until_sound_high,
            steps,
            episodes: self.mean(games, agent, |runs| Some(runs.episodes)),
            until_sound_steps_median,
            until_sound_steps_low,
            until_sound_steps_high,
            sound_from_steps_median,
            sound_from_steps_low,
            sound_from_steps_high,
            sound_from_median,
            sound_from_low,
            sound_from_high,
            area_iqm,
            area_low,
            area_high,
            blunder_iqm,
            blunder_low,
            blunder_high,
        }
    }

    fn comparisons(&self, (game, games): &RowScope<'_>, pair: [usize; 2]) -> Vec<ComparisonRow> {
        let [agent, other] = pair.map(|agent| &self.design.agents[agent].name);
        let [steps, other_steps] = pair.map(|agent| self.mean_steps(games, agent));
        let row = |measure| {
            let scores: Vec<_> =
                games.clone().map(|game| self.paired(game, pair, measure)).collect();
            let [probability, low, high] = self.cells(statistics::chance_of_lower(&scores));
            let [game, agent, other] = [game, agent.as_str(), other].map(Text::from);
            Some(ComparisonRow {
                game,
                agent,
                other,
                measure,
                probability: probability?,
                low,
                high,
                steps,
                other_steps,
            })
        };
        MEASURES.into_iter().filter_map(row).collect()
    }

    /// A lone run says nothing about the spread, so it gets no interval.
    fn cells(&self, estimate: Option<Estimate>) -> [Option<f64>; 3] {
        let interval = estimate.filter(|_| self.design.runs > 1);
        [estimate.map(|it| it.value), interval.map(|it| it.low), interval.map(|it| it.high)]
            .map(|cell| cell.map(rounded))
    }
}
