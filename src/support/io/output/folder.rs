//! An output folder, with one writer at a time.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use super::record::{self, WrittenFiles};
use super::staged::Staged;
use super::{is_same_file, set_aside};
use crate::support::budget::Budget;
use crate::support::error::{Error, Remedy, Result};
use crate::support::sync::locked;
use crate::support::{digest, text};

/// Files are made here, and moved into place once whole.
const STAGING: &str = ".cgames/partial";
const MOST_KEPT_NAMED: usize = 10;

/// The names that a command writes in its folder, with `/` between their parts.
pub(crate) trait Outputs {
    /// Whether the command ever writes a file of this name. A folder's name ends with `/`.
    fn is_own(&self, name: &str) -> bool;

    /// Whether it may write that one this time.
    fn is_needed(&self, name: &str) -> bool {
        self.is_own(name)
    }
}

impl<const N: usize> Outputs for [&str; N] {
    fn is_own(&self, name: &str) -> bool {
        self.contains(&name)
    }
}

/// A folder that has been checked and locked, and in which nothing has changed yet.
pub(crate) struct Claim(OutFolder);

/// A folder that this process may write to.
pub(crate) struct OutFolder {
    path: PathBuf,
    record: Mutex<WrittenFiles>,
    /// A warning for each file that was set aside.
    kept: Mutex<Vec<String>>,
    /// The folders that were made for it, innermost first.
    made: Vec<PathBuf>,
}

/// A file that takes its name on [`Self::finish`], and otherwise leaves no trace.
pub(crate) struct PartialFile<'a> {
    folder: &'a OutFolder,
    name: String,
    staged: Staged,
}

impl Claim {
    /// Fails if the folder cannot be written, has another's file in the way or another command's
    /// results, or, without `force`, earlier results of this command.
    pub(crate) fn new(
        path: &Path,
        outputs: &impl Outputs,
        force: bool,
        budget: &Budget,
    ) -> Result<Self> {
        let folder = OutFolder::reopen(path, budget)?;
        let mut has_results = false;
        folder.record().each_file(|_, name, _| {
            has_results = true;
            if outputs.is_own(name) { budget.check() } else { Err(Self::of_another_command(path)) }
        })?;
        if has_results && !force {
            return Err(Error::input(format!("{} already holds results", path.display()))
                .with_remedy(Remedy::OtherDestination)
                .with_remedy(Remedy::Replace));
        }
        folder.refuse_strangers("", outputs, budget)?;
        Ok(Self(folder))
    }

    /// The same, if there is a path.
    pub(crate) fn if_asked(
        path: Option<&Path>,
        outputs: &impl Outputs,
        force: bool,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        path.map(|path| Self::new(path, outputs, force, budget)).transpose()
    }

    pub(crate) fn of_another_command(path: &Path) -> Error {
        Error::input(format!("{} already holds results of another command", path.display()))
            .with_remedy(Remedy::OtherDestination)
    }

    /// Whether a file is among the earlier results.
    pub(crate) fn holds(&self, file: &Path) -> bool {
        let name = || {
            let name = file
                .canonicalize()
                .ok()?
                .strip_prefix(self.0.path.canonicalize().ok()?)
                .ok()?
                .to_owned();
            Some(name.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"))
        };
        name().is_some_and(|name| self.0.record().has_name(&name))
    }

    /// Removes the earlier results, now that there are new ones to write.
    pub(crate) fn begin(self) -> Result<OutFolder> {
        self.begin_sparing(&[], &Budget::unlimited())
    }

    /// The same, until the budget is spent. Those that are `inputs` stay, as the user's own.
    pub(crate) fn begin_sparing(self, inputs: &[&Path], budget: &Budget) -> Result<OutFolder> {
        let Self(folder) = self;
        let is_input =
            |name: &str| inputs.iter().any(|input| is_same_file(input, &folder.path.join(name)));
        folder.remove(|name| !is_input(name), budget)?;
        folder.record().clear()?;
        Ok(folder)
    }
}

impl OutFolder {
    /// Takes `path` in order to add to the results there, or to bring them up to date.
    pub(crate) fn reopen(path: &Path, budget: &Budget) -> Result<Self> {
        let failed = |error| Error::io("write to", path, &error);
        let (record, staging) = (inside(path, record::FILE)?, inside(path, STAGING)?);
        let made = record.ancestors().skip(1).take_while(|folder| !folder.exists());
        let made = Vec::from_iter(made.map(Path::to_owned));
        fs::create_dir_all(path.join(".cgames")).map_err(failed)?;
        let record = WrittenFiles::lock(path, open_in_place(&record).map_err(failed)?, budget)?;
        if staging.exists() {
            fs::remove_dir_all(&staging).map_err(failed)?;
        }
        fs::create_dir(staging).map_err(failed)?;
        Ok(Self { path: path.to_owned(), record: Mutex::new(record), kept: Mutex::default(), made })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Fails if a name that is needed, within the folder `prefix`, has a file that is not recorded.
    fn refuse_strangers(
        &self,
        prefix: &str,
        outputs: &impl Outputs,
        budget: &Budget,
    ) -> Result<()> {
        let folder = inside(&self.path, prefix)?;
        let failed = |error| Error::io("write to", &folder, &error);
        for entry in fs::read_dir(&folder).map_err(failed)? {
            budget.check()?;
            let entry = entry.map_err(failed)?;
            let (path, name) = (entry.path(), format!("{prefix}{}", entry.file_name().display()));
            let is_wanted_as_folder = outputs.is_needed(&format!("{name}/"));
            if is_wanted_as_folder && path.is_dir() {
                self.refuse_strangers(&format!("{name}/"), outputs, budget)?;
            } else if !(entry.file_type().map_err(failed)?.is_file()
                && self.record().has_name(&name))
                && (is_wanted_as_folder || outputs.is_needed(&name))
            {
                let cause =
                    format!("{} already exists, and this command did not write it", path.display());
                return Err(Error::input(cause)
                    .with_help("move it away")
                    .with_remedy(Remedy::OtherDestination));
            }
        }
        Ok(())
    }

    /// Writes a file, making its folders.
    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = self.create(name)?;
        file.write_all(bytes).map_err(|error| file.failure(&error))?;
        file.finish()
    }

    /// The same, for a writer that does not know the file's name: its errors get it here.
    pub(crate) fn write_with(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let mut file = self.create(name)?;
        file.staged.fill(write).and_then(|()| file.finish())
    }

    /// The same, for a file that is written bit by bit.
    pub(crate) fn create(&self, name: &str) -> Result<PartialFile<'_>> {
        let staged = Staged::new(&self.path.join(STAGING), &self.path.join(name))?;
        Ok(PartialFile { folder: self, name: name.to_owned(), staged })
    }

    /// Opens a file that is changed in place, and so may be left cut short.
    pub(crate) fn open(&self, name: &str) -> Result<File> {
        let path = self.enter(name, record::ANY)?;
        open_in_place(&path).map_err(|error| Error::io("write", &path, &error))
    }

    /// Records an existing file as this command's output. The caller has checked its contents.
    pub(crate) fn adopt(&self, name: &str) -> Result<()> {
        let (_, digest) = digest::of_file(&inside(&self.path, name)?, || Ok(()))?;
        self.record().add(name, &digest)
    }

    /// Records a file before it is there, so that a kill leaves none unrecorded, and makes its folder.
    fn enter(&self, name: &str, digest: &str) -> Result<PathBuf> {
        let path = inside(&self.path, name)?;
        self.record().add(name, digest)?;
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        made.map_err(|error| Error::io("write", &path, &error)).map(|()| path)
    }

    /// Removes the recorded files whose names are `chosen`, and folders left empty. One that has
    /// changed is set aside instead.
    pub(crate) fn remove(&self, chosen: impl Fn(&str) -> bool, budget: &Budget) -> Result<()> {
        self.remove_unless(chosen, |record, name, path| !record.is_unchanged(name, path), budget)
    }

    /// The same for working files, which go even if they have changed.
    pub(crate) fn discard(&self, chosen: impl Fn(&str) -> bool, budget: &Budget) -> Result<()> {
        self.remove_unless(chosen, |_, _, _| false, budget)
    }

    fn remove_unless(
        &self,
        chosen: impl Fn(&str) -> bool,
        is_kept: fn(&WrittenFiles, &str, &Path) -> bool,
        budget: &Budget,
    ) -> Result<()> {
        let mut folders = BTreeSet::new();
        let removed = self.record().each_file(|record, name, path| {
            if !chosen(name) {
                return Ok(());
            }
            budget.check()?;
            folders.extend(name.match_indices('/').map(|(at, _)| name[..at].to_owned()));
            match is_kept(record, name, path) {
                true => self.set_aside(path, None),
                false => fs::remove_file(path).map_err(|error| Error::io("remove", path, &error)),
            }
        });
        for folder in folders.iter().rev() {
            // It stays if anything else is in it.
            let _ = fs::remove_dir(self.path.join(folder));
        }
        removed
    }

    fn set_aside(&self, path: &Path, successor: Option<&Path>) -> Result<()> {
        set_aside(path, successor).map(|warning| locked(&self.kept).extend(warning))
    }

    /// Names the files that were set aside.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut all = locked(&self.kept).clone();
        all.sort();
        if let Some(more @ 1..) = all.len().checked_sub(MOST_KEPT_NAMED) {
            all.truncate(MOST_KEPT_NAMED);
            all.push(format!("{} more files are kept in the same way", text::count(more as f64)));
        }
        all
    }

    fn record(&self) -> MutexGuard<'_, WrittenFiles> {
        locked(&self.record)
    }
}

impl Drop for OutFolder {
    /// A command that wrote nothing leaves nothing. What cannot be removed does no harm.
    fn drop(&mut self) {
        let _ = fs::remove_dir(self.path.join(STAGING));
        if !self.made.is_empty() && self.record().is_empty() {
            let _ = fs::remove_file(self.path.join(record::FILE));
            let _ = self.made.iter().try_for_each(fs::remove_dir);
        }
    }
}

impl PartialFile<'_> {
    /// The error for a failed write to this file.
    pub(crate) fn failure(&self, error: &io::Error) -> Error {
        self.staged.failure(error)
    }

    pub(crate) fn finish(self) -> Result<()> {
        let Self { folder, name, mut staged } = self;
        // Top-level files are synced to disk, since the job log is deleted once they exist.
        let digest = staged.close(!name.contains('/'))?;
        let path = folder.enter(&name, &digest)?;
        if path.exists() && !folder.record().is_unchanged(&name, &path) {
            folder.set_aside(&path, Some(staged.path()))?;
        }
        staged.persist(&path)
    }
}

impl Write for PartialFile<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.staged.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.staged.flush()
    }
}

fn open_in_place(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// The path of `name`, which may not leave `folder` by `..` or by a link.
pub(super) fn inside(folder: &Path, name: &str) -> Result<PathBuf> {
    let mut path = folder.to_owned();
    for part in Path::new(name).components() {
        path.push(part);
        if !matches!(part, Component::Normal(_)) || path.is_symlink() {
            let (path, folder) = (path.display(), folder.display());
            return Err(Error::input(format!("{path} is a link or leads out of {folder}")));
        }
    }
    Ok(path)
}
