//! The record of the files that were written to a folder: a line for each, with its name, a tab and
//! its SHA-256. A file that is written again gets another line.

use std::collections::BTreeSet;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::support::budget::Budget;
use crate::support::error::{Error, Remedy, Result};
use crate::support::{digest, hash};

pub(super) const FILE: &str = ".cgames/written";
/// Stands for the digest of a file that is changed in place.
pub(super) const ANY: &str = "any";

/// Its owner is the folder's only writer.
pub(super) struct WrittenFiles {
    folder: PathBuf,
    /// Not opened for appending, as Windows would then refuse to shorten it. Its lock there also
    /// bars any second handle.
    file: File,
    /// Hashes of each name, alone and with each of its digests: a folder may have millions of files.
    known: FxHashSet<u64>,
}

impl WrittenFiles {
    pub(super) fn lock(folder: &Path, file: File, budget: &Budget) -> Result<Self> {
        // Some cluster file systems have no locks at all, which is no reason not to run.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(Error::input(format!(
                "another process is writing to {}",
                folder.display()
            ))
            .with_help("wait for it to end")
            .with_remedy(Remedy::OtherDestination));
        }
        let (mut known, mut has_digests) = (FxHashSet::default(), false);
        for line in lines(&file).map_err(|error| failure("read", folder, &error))? {
            budget.check()?;
            let (name, digest) = line.map_err(|error| failure("read", folder, &error))?;
            has_digests |= digest.is_some();
            known.extend([key(&name, None), key(&name, digest.as_deref())]);
        }
        let mut record = Self { folder: folder.to_owned(), file, known };
        if !has_digests {
            record.add_digests(budget)?;
        }
        Ok(record)
    }

    /// Version 0.1 recorded names alone, each after its file was complete. So a file that is no newer
    /// than the record is as it was written.
    fn add_digests(&mut self, budget: &Budget) -> Result<()> {
        let modified = |file: io::Result<std::fs::Metadata>| file.and_then(|it| it.modified()).ok();
        let (recorded, mut unchanged) = (modified(self.file.metadata()), Vec::new());
        self.each_file(|_, name, path| {
            if modified(path.metadata()).is_some_and(|written| Some(written) <= recorded) {
                unchanged.push((name.to_owned(), digest::of_file(path, || budget.check())?.1));
            }
            Ok(())
        })?;
        unchanged.iter().try_for_each(|(name, digest)| self.add(name, digest))
    }

    /// Whether a file of this name was written, whatever it holds now.
    pub(super) fn has_name(&self, name: &str) -> bool {
        self.known.contains(&key(name, None))
    }

    /// Whether the file holds what was written to it.
    pub(super) fn is_unchanged(&self, name: &str, path: &Path) -> bool {
        let has = |digest: &str| self.known.contains(&key(name, Some(digest)));
        self.has_name(name)
            && (has(ANY) || digest::of_file(path, || Ok(())).is_ok_and(|(_, digest)| has(&digest)))
    }

    pub(super) fn add(&mut self, name: &str, digest: &str) -> Result<()> {
        if !self.known.contains(&key(name, Some(digest))) {
            // The leading line end closes any line that a full disk cut short.
            let line = format!("\n{name}\t{digest}\n");
            let written =
                self.file.seek(SeekFrom::End(0)).and_then(|_| self.file.write_all(line.as_bytes()));
            written.map_err(|error| failure("write", &self.folder, &error))?;
            self.known.extend([key(name, None), key(name, Some(digest))]);
        }
        Ok(())
    }

    /// Calls `visit` with the name and the path of each recorded file that is still there, perhaps
    /// more than once.
    pub(super) fn each_file(
        &self,
        mut visit: impl FnMut(&Self, &str, &Path) -> Result<()>,
    ) -> Result<()> {
        let failed = |error| failure("read", &self.folder, &error);
        for line in lines(&self.file).map_err(failed)? {
            let (name, _) = line.map_err(failed)?;
            if let Some(path) =
                super::folder::inside(&self.folder, &name).ok().filter(|it| it.is_file())
            {
                visit(self, &name, &path)?;
            }
        }
        Ok(())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    pub(super) fn clear(&mut self) -> Result<()> {
        self.known.clear();
        self.file.set_len(0).map_err(|error| failure("write", &self.folder, &error))
    }
}

/// The names of the files that this program has written to a folder, and that are still there.
pub(crate) fn written_files(folder: &Path) -> Result<BTreeSet<String>> {
    let names = |file: File| lines(&file)?.map(|line| Ok(line?.0)).collect();
    let mut names: BTreeSet<String> = File::open(folder.join(FILE))
        .and_then(names)
        .map_err(|error| failure("read", folder, &error))?;
    names.retain(|name| folder.join(name).is_file());
    Ok(names)
}

fn key(name: &str, digest: Option<&str>) -> u64 {
    hash::wide(&(name, digest)) as u64
}

fn lines(
    mut file: &File,
) -> io::Result<impl Iterator<Item = io::Result<(String, Option<String>)>>> {
    file.rewind()?;
    let parse = |line: Vec<u8>| {
        let line = String::from_utf8_lossy(&line);
        let mut cells = line.trim_end_matches('\r').split('\t').map(str::to_owned);
        Some((cells.next().filter(|name| !name.is_empty())?, cells.next()))
    };
    Ok(BufReader::new(file).split(b'\n').filter_map(move |line| line.map(parse).transpose()))
}

fn failure(action: &str, folder: &Path, error: &io::Error) -> Error {
    Error::io(action, &folder.join(FILE), error)
}
