//! From a complete folder's tables back to each job's rows, with an error for any that are lacking.

use std::iter::Peekable;
use std::path::{Path, PathBuf};

use super::checksum::damaged;
use super::evidence::{self, EvidenceLine};
use super::manifest::Manifest;
use super::outcomes::RunRows;
use super::results::{self, NameIndex};
use super::rows::{
    BlunderRow, ClaimRow, CrossPlayRow, CsvRow, DiagnosisRow, MetricRow, OpeningRow, REFUTATIONS,
    RatingRow, RefutationLine, StatsRow, TransferRow, VerdictRow,
};
use super::timings::{self, TimingLine};
use crate::experiment::config::design::{Design, RunId};
use crate::experiment::run::jobs::Job;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};

/// The files that [`runs`] reads.
pub(crate) const RUN_FILES: &[&str] = &[
    VerdictRow::FILE,
    StatsRow::FILE,
    DiagnosisRow::FILE,
    OpeningRow::FILE,
    REFUTATIONS,
    TransferRow::FILE,
    evidence::FILE,
    BlunderRow::FILE,
    MetricRow::FILE,
];

/// The `game`, `agent` and `run` of a row. Those of cross-play have no agent.
type RowKey<'a> = (&'a str, &'a str, usize);

/// A file whose rows are in the order of their jobs.
struct OrderedRows<'a, R> {
    path: PathBuf,
    design: &'a Design,
    rows: Peekable<Box<dyn Iterator<Item = Result<R>>>>,
    key: fn(&R) -> RowKey<'_>,
}

impl<'a, R: CsvRow + 'static> OrderedRows<'a, R> {
    fn of_csv(folder: &Path, design: &'a Design, key: fn(&R) -> RowKey<'_>) -> Result<Self> {
        Ok(Self::new(folder.join(R::FILE), design, Box::new(results::rows(folder)?), key))
    }
}

impl<'a, R> OrderedRows<'a, R> {
    fn new(
        path: PathBuf,
        design: &'a Design,
        rows: Box<dyn Iterator<Item = Result<R>>>,
        key: fn(&R) -> RowKey<'_>,
    ) -> Self {
        Self { path, design, rows: rows.peekable(), key }
    }

    /// The next rows, as long as they have this key. Fails unless they are `whole`.
    fn take(&mut self, job: Job, key: RowKey<'_>, whole: impl Fn(&[R]) -> bool) -> Result<Vec<R>> {
        let belongs = |row: &Result<R>| row.as_ref().map_or(true, |row| (self.key)(row) == key);
        let rows = std::iter::from_fn(|| self.rows.next_if(belongs)).collect::<Result<Vec<_>>>()?;
        if whole(&rows) {
            return Ok(rows);
        }
        let job = job.describe(self.design);
        Err(self
            .fault(&format!("its rows for {job} are lacking, or disagree with the other files")))
    }

    fn finish(mut self) -> Result<()> {
        match self.rows.peek() {
            None => Ok(()),
            Some(Err(error)) => Err(error.clone()),
            Some(Ok(_)) => Err(self.fault("it has a row out of place")),
        }
    }

    fn fault(&mut self, cause: &str) -> Error {
        let next = match self.rows.peek() {
            Some(Ok(row)) => match (self.key)(row) {
                (game, "", run) => format!("; the next is for run {run} on `{game}`"),
                (game, agent, run) => {
                    format!("; the next is for run {run} of `{agent}` on `{game}`")
                }
            },
            _ => String::new(),
        };
        damaged(&self.path, &format!("{cause}{next}"))
    }
}

/// Calls `each` with the rows of every run.
pub(crate) fn runs(
    folder: &Path,
    manifest: &Manifest,
    budget: &Budget,
    mut each: impl FnMut(RunId, RunRows) -> Result<()>,
) -> Result<()> {
    let design = &manifest.configuration;
    macro_rules! open {
        ($row:ty) => {
            open!($row, results::rows(folder)?)
        };
        ($row:ty, $rows:expr) => {
            OrderedRows::<$row>::new(folder.join(<$row>::FILE), design, Box::new($rows), |row| {
                (&row.game.0, &row.agent.0, row.run)
            })
        };
    }
    let (mut verdicts, mut stats) = (open!(VerdictRow), open!(StatsRow));
    let (mut diagnosis, mut openings) = (open!(DiagnosisRow), open!(OpeningRow));
    let mut refutations = OrderedRows::<RefutationLine>::new(
        folder.join(REFUTATIONS),
        design,
        Box::new(results::refutations(folder)?),
        |line| (&line.game, &line.agent, line.run),
    );
    let mut transfer = open!(TransferRow, results::rows_if_any(folder)?);
    let mut blunders = open!(BlunderRow, results::rows_if_any(folder)?);
    let mut metrics = open!(MetricRow, results::rows_if_any(folder)?);
    // Times are not results, so a fault in their file costs no run.
    let lines = results::json_lines(folder.join(timings::FILE)).into_iter().flatten();
    let mut timings = OrderedRows::<TimingLine>::new(
        folder.join(timings::FILE),
        design,
        Box::new(lines.take_while(Result::is_ok)),
        |line| (&line.game, &line.agent, line.run),
    );
    let mut evidence = OrderedRows::<EvidenceLine>::new(
        folder.join(evidence::FILE),
        design,
        Box::new(results::evidence(folder)?),
        |line| (&line.game, &line.agent, line.run),
    );
    // By game: how many openings its runs end with.
    let mut opening_counts = vec![None; design.games.len()];
    for job in Job::of_shard(design, manifest.shard) {
        let Job::Run(id) = job else { break };
        budget.check()?;
        let key = (&*design.games[id.game].game, &*design.agents[id.agent].name, id.run + 1);
        let verdict = verdicts.take(job, key, |rows| rows.len() == 1)?.remove(0);
        let is_refuted = !verdict.refutation.0.is_empty();
        let stats = stats.take(job, key, |rows| {
            rows.last().is_some_and(|last| last.episodes == verdict.episodes)
        })?;
        if stats.iter().last().is_some_and(|last| !agree(last, &verdict)) {
            let cause = format!("it disagrees with {} on {}", StatsRow::FILE, job.describe(design));
            return Err(damaged(&verdicts.path, &cause));
        }
        let diagnosis =
            diagnosis.take(job, key, |rows| rows.is_empty() == verdict.cause.0.is_empty())?;
        let refutation = refutations.take(job, key, |lines| !is_refuted || lines.len() == 1)?.pop();
        let at_end = |rows: &[OpeningRow]| {
            rows.iter().filter(|row| row.episodes == verdict.episodes).count()
        };
        let has_moves = is_refuted || verdict.table_size > 0;
        let openings = openings.take(job, key, |rows| match opening_counts[id.game] {
            Some(count) => at_end(rows) == count,
            None => at_end(rows) > 0 || rows.is_empty() && !has_moves,
        })?;
        opening_counts[id.game] = Some(at_end(&openings));

        let targets = design.games[id.game].transfer.len();
        let transfer = transfer.take(job, key, |rows| rows.len() == targets)?;
        let evidence = evidence.take(job, key, |lines| lines.len() <= 1)?.pop();

        let (blunders, metrics) =
            (blunders.take(job, key, |_| true)?, metrics.take(job, key, |_| true)?);
        let timings = timings.take(job, key, |_| true)?;

        let policy = (!verdict.policy.0.is_empty()).then(|| design.policy_file(id));
        // A baseline has no learner, and has learned nothing.
        let learner = Some(design.learner_file(id)).filter(|name| match design.learners {
            true => verdict.table_size > 0 || folder.join(name).exists(),
            false => policy.is_none() && folder.join(name).exists(),
        });
        let files = policy.into_iter().chain(learner).collect();
        each(
            id,
            RunRows {
                verdict,
                stats,
                diagnosis,
                openings,
                refutation,
                transfer,
                evidence,
                blunders,
                metrics,
                timings,
                files,
            },
        )?;
    }
    verdicts.finish()?;
    stats.finish()?;
    diagnosis.finish()?;
    openings.finish()?;
    transfer.finish()?;
    evidence.finish()?;
    blunders.finish()?;
    metrics.finish()?;
    refutations.finish()
}

/// Whether a run's last checkpoint says what its verdict does.
fn agree(last: &StatsRow, run: &VerdictRow) -> bool {
    (last.verdict, last.conclusion, last.true_outcome, last.exploitability)
        == (run.verdict, run.conclusion, run.true_outcome, run.exploitability)
}

/// Calls `each` with the rows of every round of cross-play.
pub(crate) fn cross_play(
    folder: &Path,
    manifest: &Manifest,
    budget: &Budget,
    mut each: impl FnMut(Job, Vec<CrossPlayRow>) -> Result<()>,
) -> Result<()> {
    let design = &manifest.configuration;
    let (index, mut players) =
        (NameIndex::new(design), vec![0_usize; design.games.len() * design.cross_play]);
    for row in results::rows::<VerdictRow>(folder)? {
        budget.check()?;
        let row = row?;
        if (1..=design.cross_play).contains(&row.run) && !row.policy.0.is_empty() {
            players[index.game(&row.game)? * design.cross_play + row.run - 1] += 1;
        }
    }
    let mut rounds =
        OrderedRows::<CrossPlayRow>::of_csv(folder, design, |row| (&row.game.0, "", row.run))?;
    for job in Job::of_shard(design, manifest.shard) {
        if let Job::CrossPlay { game, run } = job {
            budget.check()?;
            let (key, players) =
                ((&*design.games[game].game, "", run + 1), players[game * design.cross_play + run]);
            each(job, rounds.take(job, key, |rows| rows.len() == players.pow(2))?)?;
        }
    }
    rounds.finish()
}

/// Calls `each` with the rows of every round of ratings.
pub(crate) fn ratings(
    folder: &Path,
    manifest: &Manifest,
    mut each: impl FnMut(Job, Vec<RatingRow>) -> Result<()>,
) -> Result<()> {
    let design = &manifest.configuration;
    let mut rounds =
        OrderedRows::<RatingRow>::of_csv(folder, design, |row| (&row.game.0, "", row.run))?;
    for job in Job::of_shard(design, manifest.shard) {
        if let Job::Ratings { game, run } = job {
            each(
                job,
                rounds
                    .take(job, (&design.games[game].game, "", run + 1), |rows| !rows.is_empty())?,
            )?;
        }
    }
    rounds.finish()
}

/// Calls `each` with the row of every claim.
pub(crate) fn claims(
    folder: &Path,
    manifest: &Manifest,
    mut each: impl FnMut(Job, ClaimRow) -> Result<()>,
) -> Result<()> {
    let (design, path) = (&manifest.configuration, folder.join(ClaimRow::FILE));
    if design.claims.is_empty() {
        return Ok(());
    }
    let mut rows = results::rows::<ClaimRow>(folder)?;
    for (index, name) in design.claims.iter().enumerate() {
        let job = Job::Claim(index);
        if job.is_in(design, manifest.shard) {
            let row = rows.next().transpose()?.filter(|row| row.name.0 == *name);
            each(
                job,
                row.ok_or_else(|| damaged(&path, &format!("it lacks {}", job.describe(design))))?,
            )?;
        }
    }
    rows.next().map_or(Ok(()), |_| Err(damaged(&path, &"it has a row too many")))
}
