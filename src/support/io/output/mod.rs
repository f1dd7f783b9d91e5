//! Writing files. Every command goes through here, and so keeps one rule:
//!
//! 1. The destination is checked before the work.
//! 2. A file appears whole or not at all.
//! 3. A file is replaced or removed only if the same command wrote it and it has not changed since.
//!    Any other is refused at the start, or else kept under another name.

mod file;
mod folder;
mod record;
mod staged;
#[cfg(test)]
mod tests;

pub(crate) use file::OutFile;
pub(crate) use folder::{Claim, OutFolder, Outputs, PartialFile};
pub(crate) use record::written_files;

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::support::error::{Error, Result};

/// A path beside `path` that nothing has, such as `plot.kept.svg` or `plot.kept-2.svg`.
fn unused_name(path: &Path, tag: &str) -> PathBuf {
    let tagged = |number: u64| {
        let tag = if number == 1 { tag.to_owned() } else { format!("{tag}-{number}") };
        path.with_extension("")
            .with_added_extension(tag)
            .with_added_extension(path.extension().unwrap_or_default())
    };
    (1..).map(tagged).find(|path| path.symlink_metadata().is_err()).expect("the numbers never end")
}

/// Renames a file to keep it, and gives a warning with its new name. A file that is a prefix of its
/// `successor` is left to be replaced, as nothing is lost.
fn set_aside(path: &Path, successor: Option<&Path>) -> Result<Option<String>> {
    if successor.is_some_and(|successor| begins_with(successor, path).unwrap_or(false)) {
        return Ok(None);
    }
    let kept = unused_name(path, "kept");
    fs::rename(path, &kept).map_err(|error| Error::io("rename", path, &error))?;
    let (path, kept) = (path.display(), kept.display());
    Ok(Some(format!("{path} was not as this command wrote it, and is kept as {kept}")))
}

fn begins_with(whole: &Path, part: &Path) -> io::Result<bool> {
    let mut whole = BufReader::new(File::open(whole)?).bytes();
    for byte in BufReader::new(File::open(part)?).bytes() {
        if Some(byte?) != whole.next().transpose()? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether both paths lead to one file or folder that exists.
pub(crate) fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
