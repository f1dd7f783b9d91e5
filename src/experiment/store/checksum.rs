//! The size and the SHA-256 of a stored file.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::support::budget::Budget;
use crate::support::digest;
use crate::support::error::{Error, Remedy, Result};

/// Has a line for each file of results. The manifest has its own checksum.
pub(crate) const FILE: &str = "checksums.jsonl";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checksum {
    /// The name in the run folder.
    pub(crate) file: String,
    bytes: u64,
    sha256: String,
}

impl Checksum {
    pub(crate) fn of(folder: &Path, name: &str, budget: &Budget) -> Result<Self> {
        let (bytes, sha256) = digest::of_file(&folder.join(name), || budget.check())?;
        Ok(Self { file: name.to_owned(), bytes, sha256 })
    }

    /// Fails unless the file in `folder` is the one that was recorded.
    pub(crate) fn verify(&self, folder: &Path, budget: &Budget) -> Result<()> {
        let path = &folder.join(&self.file);
        let bytes = size(path)?;
        if bytes != self.bytes {
            return Err(damaged(path, &format!("it has {bytes} bytes, not {}", self.bytes)));
        }
        match Self::of(folder, &self.file, budget)? == *self {
            true => Ok(()),
            false => Err(damaged(path, &"its checksum has changed")),
        }
    }
}

/// The size of a stored file, which must be there.
pub(crate) fn size(path: &Path) -> Result<u64> {
    match path.metadata() {
        Ok(found) if found.is_file() => Ok(found.len()),
        Ok(_) => Err(damaged(path, &"it is not a file")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            Err(Error::input(format!("{} is missing", path.display())).with_remedy(Remedy::Resume))
        }
        Err(error) => Err(Error::io("read", path, &error)),
    }
}

pub(crate) fn damaged(path: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::input(format!("{} is not as `run` wrote it: {cause}", path.display()))
        .with_remedy(Remedy::Resume)
}
