//! The results of finished jobs, a line for each.
//!
//! They share one file, because making and removing a file takes longer than a small job. A line
//! begins with the SHA-256 of its rest, so one that was cut or edited counts as not written.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::checksum::{self, Checksum, damaged};
use super::manifest::{self, Manifest};
use super::memory_limit::{self, MemoryLimit};
use super::migrations::job_files;
use crate::experiment::config::design::Design;
use crate::experiment::run::jobs::{Job, LOG};
use crate::support::budget::Budget;
use crate::support::digest;
use crate::support::error::{Error, Result};
use crate::support::io::output::OutFolder;
use crate::support::sync::locked;

/// The length of what [`opening`] gives.
const OPENING: usize = 77;
/// A line, and the rows that are read from it, for each of its bytes.
const BYTES_WHEN_READ: f64 = 3.0;

/// The options are empty in jobs that were stored before there were checksums.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stored<T> {
    pub(crate) seconds: f64,
    pub(crate) memory: Option<MemoryLimit>,
    /// The job's own files, such as a policy.
    pub(crate) checksums: Option<Vec<Checksum>>,
    pub(crate) result: T,
}

#[derive(Serialize, Deserialize)]
struct LogLine<T> {
    job: Option<usize>,
    fingerprint: String,
    seconds: f64,
    memory: Option<MemoryLimit>,
    checksums: Option<Vec<Checksum>>,
    result: T,
}

pub(crate) struct JobLog<'a> {
    folder: &'a Path,
    manifest: &'a Manifest,
    /// Whether an earlier release left a file for each job.
    has_job_files: bool,
    lines: Mutex<LogIndex>,
}

#[derive(Default)]
struct LogIndex {
    /// The start and the length of each job's last line, by the job's number.
    places: FxHashMap<usize, (u64, usize)>,
    /// Where the last whole line ends.
    end: u64,
    writer: Option<File>,
}

impl<'a> JobLog<'a> {
    /// Takes no notice of any jobs that the folder has.
    pub(crate) fn empty(folder: &'a Path, manifest: &'a Manifest) -> Self {
        Self { folder, manifest, has_job_files: false, lines: Mutex::default() }
    }

    pub(crate) fn read(folder: &'a Path, manifest: &'a Manifest, budget: &Budget) -> Result<Self> {
        let (path, mut lines) = (folder.join(LOG), LogIndex::default());
        let failed = |error| Error::io("read", &path, &error);
        if path.is_file() {
            let mut file = BufReader::new(File::open(&path).map_err(failed)?);
            let mut line = Vec::new();
            loop {
                budget.check()?;
                // In pieces, as a damaged file may have no line ends.
                let read = file.by_ref().take(1 << 20).read_until(b'\n', &mut line);
                if read.map_err(failed)? == 0 {
                    break;
                }
                fit(line.len() as u64, budget)?;
                if line.ends_with(b"\n") {
                    let place = (lines.end, line.len());
                    lines.places.extend(job_of(&line, manifest).map(|job| (job, place)));
                    lines.end += line.len() as u64;
                    line.clear();
                }
            }
        }
        let has_job_files = job_files::exist(folder);
        Ok(Self { folder, manifest, has_job_files, lines: Mutex::new(lines) })
    }

    pub(crate) fn folder(&self) -> &'a Path {
        self.folder
    }

    pub(crate) fn manifest(&self) -> &'a Manifest {
        self.manifest
    }

    pub(crate) fn design(&self) -> &'a Design {
        &self.manifest.configuration
    }

    /// The job's last step: once its line is there, so are its files.
    pub(crate) fn store<T: Serialize>(
        &self,
        job: Job,
        Stored { seconds, memory, checksums, result }: Stored<T>,
        folder: &OutFolder,
    ) -> Result<()> {
        let (number, fingerprint) = (job.number(self.design()), self.manifest.fingerprint.clone());
        let line = LogLine { job: Some(number), fingerprint, seconds, memory, checksums, result };
        let rest = &manifest::to_json_line(&line)?[1..];
        let line = [opening(rest).as_bytes(), rest].concat();
        let LogIndex { places, end, writer } = &mut *self.lines();
        let failed = |error| Error::io("write", &self.folder.join(LOG), &error);
        let file = match writer {
            Some(file) => file,
            None => {
                let file = folder.open(LOG)?;
                file.set_len(*end).map_err(failed)?;
                writer.insert(file)
            }
        };
        // This overwrites what a failed write has left.
        file.seek(SeekFrom::Start(*end)).and_then(|_| file.write_all(&line)).map_err(failed)?;
        places.insert(number, (*end, line.len()));
        *end += line.len() as u64;
        Ok(())
    }

    pub(crate) fn load<T: DeserializeOwned>(&self, job: Job, budget: &Budget) -> Result<Stored<T>> {
        let place = self.lines().places.get(&job.number(self.design())).copied();
        let (path, (start, length)): (PathBuf, _) = match place {
            Some(place) => (self.folder.join(LOG), place),
            None if self.has_job_files => {
                let path = job_files::path(self.folder, job);
                let length = checksum::size(&path)? as usize;
                (path, (0, length))
            }
            None => {
                let cause = format!("it lacks {}", job.describe(self.design()));
                return Err(damaged(&self.folder.join(LOG), &cause));
            }
        };
        fit(length as u64, budget)?;
        let bytes = read(&path, start, length).map_err(|error| Error::io("read", &path, &error))?;
        let LogLine { fingerprint, seconds, memory, checksums, result, .. } =
            serde_json::from_slice(&bytes).map_err(|error| damaged(&path, &error))?;
        match fingerprint == self.manifest.fingerprint {
            true => Ok(Stored { seconds, memory, checksums, result }),
            false => Err(damaged(&path, &"it belongs to another experiment")),
        }
    }

    fn lines(&self) -> MutexGuard<'_, LogIndex> {
        locked(&self.lines)
    }
}

/// How the line with this rest begins.
fn opening(rest: &[u8]) -> String {
    format!(r#"{{"sha256":"{}","#, digest::of(rest))
}

/// The number of a line's job, if the line is whole and of this experiment.
fn job_of(line: &[u8], manifest: &Manifest) -> Option<usize> {
    line.split_at_checked(OPENING).filter(|(first, rest)| *first == opening(rest).as_bytes())?;
    let line: LogLine<IgnoredAny> = serde_json::from_slice(line).ok()?;
    line.job.filter(|_| line.fingerprint == manifest.fingerprint)
}

fn fit(bytes: u64, budget: &Budget) -> Result<()> {
    memory_limit::fit(budget, bytes as f64 * BYTES_WHEN_READ, "reading a job's result")
}

fn read(path: &Path, start: u64, length: usize) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, vec![0; length]);
    file.seek(SeekFrom::Start(start))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}
