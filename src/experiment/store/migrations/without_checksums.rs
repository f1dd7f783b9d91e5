//! Checking a folder that was written before there were checksums.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use serde::de::IgnoredAny;

use crate::experiment::statistics::comparison::Scores;
use crate::experiment::store::checksum::{self, damaged};
use crate::experiment::store::manifest::Manifest;
use crate::experiment::store::rows::{self, ComparisonRow, CsvRow, SummaryRow};
use crate::experiment::store::{results, stored_rows};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};

/// Fails unless each file is complete, and has the rows that the manifest leads one to expect.
pub(crate) fn check_counts(folder: &Path, manifest: &Manifest, budget: &Budget) -> Result<()> {
    let design = &manifest.configuration;
    for name in rows::files(design, manifest.shard) {
        check_ending(&folder.join(name), budget)?;
    }
    let mut scores = Scores::new(design, budget)?;
    stored_rows::runs(folder, manifest, budget, |id, rows| {
        scores.add(id, &rows);
        rows.files.iter().try_for_each(|name| check_ending(&folder.join(name), budget))
    })?;
    stored_rows::cross_play(folder, manifest, budget, |_, _| Ok(()))?;
    stored_rows::claims(folder, manifest, |_, _| budget.check())?;
    if manifest.shard.is_none() {
        check_length::<SummaryRow>(folder, (design.games.len() + 1) * design.agents.len(), budget)?;
        check_length::<ComparisonRow>(folder, scores.comparison_count(budget)?, budget)?;
    }
    Ok(())
}

fn check_length<R: CsvRow>(folder: &Path, expected: usize, budget: &Budget) -> Result<()> {
    let count = |count, row: Result<R>| row.and_then(|_| budget.check()).map(|()| count + 1);
    match results::rows(folder)?.try_fold(0, count)? {
        found if found == expected => Ok(()),
        found => {
            Err(damaged(&folder.join(R::FILE), &format!("it has {found} rows, not {expected}")))
        }
    }
}

/// Fails if a file is missing, or stops in the middle of a line or of its JSON.
pub(crate) fn check_ending(path: &Path, budget: &Budget) -> Result<()> {
    let failed = |error| Error::io("read", path, &error);
    let (size, kind) = (checksum::size(path)?, path.extension().unwrap_or_default());
    if size == 0 {
        return if kind == "jsonl" { Ok(()) } else { Err(damaged(path, &"it is empty")) };
    }
    let mut file = File::open(path).map_err(failed)?;
    if kind == "json" {
        let parsed = serde_json::from_reader(BufReader::new(CancellableReader { file, budget }));
        budget.check()?;
        return parsed.map(|IgnoredAny| ()).map_err(|error| damaged(path, &error));
    }
    let mut last = [0];
    file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last)).map_err(failed)?;
    if last == *b"\n" { Ok(()) } else { Err(damaged(path, &"its last line is cut short")) }
}

/// A file that ends once the budget is spent.
struct CancellableReader<'a> {
    file: File,
    budget: &'a Budget,
}

impl Read for CancellableReader<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> std::io::Result<usize> {
        if self.budget.is_over() { Ok(0) } else { self.file.read(bytes) }
    }
}
