//! One output file that the user has named.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::record::written_files;
use super::staged::Staged;
use super::{set_aside, unused_name};
use crate::support::error::{Error, Remedy, Result};

/// A path that has been checked, and to which nothing has been written yet.
pub(crate) struct OutFile {
    path: PathBuf,
    /// The existing file, which may be replaced.
    earlier: Option<Metadata>,
    /// Whether that one is of this command's own kind, and so need not be kept.
    is_own: bool,
}

impl OutFile {
    /// Fails if `path` cannot be written, or, without `force`, is taken. `opening` is how the files of
    /// this command begin, if they can be told by that.
    pub(crate) fn claim(path: &Path, force: bool, opening: Option<&str>) -> Result<Self> {
        let refuse = |cause: &str| {
            Error::input(format!("{} {cause}", path.display())).with_help("choose another file")
        };
        let earlier = match path.metadata() {
            Ok(found) if found.is_file() => Some(found),
            Ok(_) => return Err(refuse("already exists, and is not a file")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(Error::io("write", path, &error)),
        };
        if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(refuse("names a folder, not a file"));
        }
        if is_a_folders_result(path) {
            return Err(refuse("already exists, among the results in a folder"));
        }
        if earlier.is_some() && !force {
            return Err(refuse("already exists").with_remedy(Remedy::Replace));
        }
        let is_own = opening.is_some_and(|opening| {
            let mut first = vec![0; opening.len()];
            let read = File::open(path).and_then(|mut file| file.read_exact(&mut first));
            read.is_ok() && first == opening.as_bytes()
        });
        let file = Self { path: path.to_owned(), earlier, is_own };
        file.stage().map(|_| file)
    }

    pub(crate) fn is_taken(&self) -> bool {
        self.earlier.is_some()
    }

    fn stage(&self) -> Result<Staged> {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        fs::create_dir_all(folder).map_err(|error| Error::io("write", &self.path, &error))?;
        Staged::new(folder, &self.path)
    }

    /// [`Self::write`], for bytes that are at hand.
    pub(crate) fn write_bytes(self, bytes: &[u8]) -> Result<(PathBuf, Option<String>)> {
        let path = self.path.clone();
        self.write(|out| out.write_all(bytes).map_err(|error| Error::io("write", &path, &error)))
    }

    /// Gives the path that was written, and a warning if some file had to take another name.
    pub(crate) fn write(
        self,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<(PathBuf, Option<String>)> {
        let mut staged = self.stage()?;
        staged.fill(write)?;
        staged.close(true)?;
        let state = |file: &Metadata| (file.len(), file.modified().ok());
        let (path, warning) = match self.path.metadata().ok() {
            Some(now) if Some(state(&now)) != self.earlier.as_ref().map(state) => {
                let other = unused_name(&self.path, "new");
                let (path, new) = (self.path.display(), other.display());
                let warning = format!(
                    "{path} has appeared or changed meanwhile, so {new} is written instead"
                );
                (other, Some(warning))
            }
            Some(_) if !self.is_own => {
                let warning = set_aside(&self.path, Some(staged.path()))?;
                (self.path, warning)
            }
            _ => (self.path, None),
        };
        staged.persist(&path).map(|()| (path, warning))
    }
}

/// Whether the folder that holds a file, or the one above, has recorded it.
fn is_a_folders_result(file: &Path) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    file.ancestors().skip(1).take(2).any(|folder| {
        written_files(folder).is_ok_and(|names| names.iter().any(|name| folder.join(name) == file))
    })
}
