//! Reading a run folder's files back.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

pub(crate) use super::checksum::damaged;
use super::evidence::{self, EvidenceLine};
use super::memory_limit;
use super::rows::{CsvRow, REFUTATIONS, RefutationLine, Text, VerdictRow};
use crate::combined::{Ending, Outcome};
use crate::experiment::config::design::Design;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};

/// A [`Learned`] with its names, and its vote in a sweep.
const BYTES_LEARNED: f64 = 400.0;

/// The rows of a CSV file, one at a time, so that a file of any length can be read.
pub(crate) fn rows<R: CsvRow>(folder: &Path) -> Result<impl Iterator<Item = Result<R>> + use<R>> {
    let path = folder.join(R::FILE);
    let file = File::open(&path).map_err(|error| Error::io("read", &path, &error))?;
    let mut reader = csv::Reader::from_reader(file);
    let header = reader.headers().map_err(|error| damaged(&path, &error))?;
    if let Some(column) =
        R::COLUMNS[..R::REQUIRED].iter().find(|&&column| header.iter().all(|name| name != column))
    {
        return Err(damaged(&path, &format!("it has no column `{column}`")));
    }
    Ok(reader.into_deserialize().map(move |row| row.map_err(|error| damaged(&path, &error))))
}

/// The same for a file that only some folders have.
pub(crate) fn rows_if_any<R: CsvRow>(
    folder: &Path,
) -> Result<impl Iterator<Item = Result<R>> + use<R>> {
    let rows = folder.join(R::FILE).exists().then(|| rows(folder));
    Ok(rows.transpose()?.into_iter().flatten())
}

pub(crate) fn evidence(
    folder: &Path,
) -> Result<impl Iterator<Item = Result<EvidenceLine>> + use<>> {
    let lines = Some(folder.join(evidence::FILE)).filter(|path| path.exists()).map(json_lines);
    Ok(lines.transpose()?.into_iter().flatten())
}

pub(crate) fn refutations(
    folder: &Path,
) -> Result<impl Iterator<Item = Result<RefutationLine>> + use<>> {
    json_lines(folder.join(REFUTATIONS))
}

pub(crate) fn json_lines<T: DeserializeOwned>(
    path: PathBuf,
) -> Result<impl Iterator<Item = Result<T>>> {
    let file = File::open(&path).map_err(|error| Error::io("read", &path, &error))?;
    let lines = serde_json::Deserializer::from_reader(BufReader::new(file)).into_iter();
    Ok(lines.map(move |line| line.map_err(|error| damaged(&path, &error))))
}

/// The one run of a folder that `train` wrote. That uses the seed as it is given, and `run` derives one
/// for each run.
pub(crate) fn of_train(folder: &Path, design: &Design) -> Result<Option<VerdictRow>> {
    let first = rows::<VerdictRow>(folder)?.next().transpose()?;
    Ok(first.filter(|row| design.run_count() == 1 && row.seed == design.seed))
}

/// Finds the game and the agent that a row names.
pub(crate) struct NameIndex<'a> {
    games: FxHashMap<&'a str, usize>,
    agents: FxHashMap<&'a str, usize>,
}

impl<'a> NameIndex<'a> {
    pub(crate) fn new(design: &'a Design) -> Self {
        Self {
            games: design.games.iter().map(|entry| entry.game.as_str()).zip(0..).collect(),
            agents: design.agents.iter().map(|entry| entry.name.as_str()).zip(0..).collect(),
        }
    }

    pub(crate) fn game(&self, name: &Text) -> Result<usize> {
        find(&self.games, name)
    }

    pub(crate) fn agent(&self, name: &Text) -> Result<usize> {
        find(&self.agents, name)
    }
}

fn find(places: &FxHashMap<&str, usize>, Text(name): &Text) -> Result<usize> {
    let unknown =
        || Error::input(format!("the CSV files name `{name}`, which manifest.json does not"));
    places.get(name.as_str()).copied().ok_or_else(unknown)
}

/// What one run concluded.
pub(crate) struct Learned {
    /// The game as written, with its variables.
    pub(crate) family: String,
    /// The variables whose values are numbers.
    pub(crate) parameters: Vec<(String, i64)>,
    pub(crate) agent: String,
    pub(crate) conclusion: Option<Outcome>,
    pub(crate) ending: Ending,
}

pub(crate) fn learned(folder: &Path, design: &Design, budget: &Budget) -> Result<Vec<Learned>> {
    let bytes = design.run_count() as f64 * BYTES_LEARNED;
    memory_limit::fit(budget, bytes, "holding every run's conclusion")?;
    let index = NameIndex::new(design);
    let learned = |row: Result<VerdictRow>| {
        budget.check()?;
        let VerdictRow { game, agent, conclusion, .. } = row?;
        let entry = &design.games[index.game(&game)?];
        let numbers = entry
            .parameters
            .iter()
            .filter_map(|(name, value)| Some((name.clone(), value.as_i64()?)));
        Ok(Learned {
            family: entry.family.clone(),
            parameters: numbers.collect(),
            agent: agent.0,
            conclusion,
            ending: design.ending,
        })
    };
    rows(folder)?.map(learned).collect()
}
