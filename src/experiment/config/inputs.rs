//! The files that a configuration names. A change in one is a change of the configuration.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::support::digest;
use crate::support::error::Result;
use crate::support::io::paths::{self, Aliases};
use crate::support::io::source::Source;
use crate::support::text::plain_char;

const MOST_QUOTES: usize = 8;

/// The digest of each file that a game's text names.
pub(crate) fn digests(game: &str) -> Result<BTreeMap<String, String>> {
    let source = Source::inline("game", game);
    let mut inputs = InputFiles::new(source.folder());
    inputs.add_arguments(&source).map(|()| inputs.digests)
}

pub(crate) struct InputFiles<'a> {
    folder: &'a Path,
    /// By path as it is written: from `folder`, or absolute.
    pub(crate) digests: BTreeMap<String, String>,
}

impl<'a> InputFiles<'a> {
    pub(crate) fn new(folder: &'a Path) -> Self {
        Self { folder, digests: BTreeMap::new() }
    }

    /// Each file as it is written, and its path from the working directory.
    pub(crate) fn paths(&self) -> BTreeMap<String, PathBuf> {
        self.digests.keys().map(|name| (name.clone(), self.folder.join(name))).collect()
    }

    pub(crate) fn aliases(&self) -> Aliases {
        Aliases::new(self.digests.keys().map(Path::new), self.folder)
    }

    /// Adds the file that a text in `folder` names. Returns its path from the configuration's folder,
    /// unless it is absolute.
    pub(crate) fn add(&mut self, folder: &Path, written: &str) -> Result<String> {
        let path = &folder.join(written);
        let name = match path.strip_prefix(self.folder) {
            Ok(name) if Path::new(written).is_relative() => paths::text(name),
            _ => path.display().to_string(),
        };
        if !self.digests.contains_key(&name) {
            let (_, digest) = digest::of_file(path, || Ok(()))?;
            self.digests.insert(name.clone(), digest);
        }
        Ok(name)
    }

    /// Adds each file that is a game's argument, as in `graph("board.csv")`.
    pub(crate) fn add_arguments(&mut self, source: &Source) -> Result<()> {
        let is_quote = |c: char| matches!(plain_char(c), '"' | '\'' | '\\');
        let lines = source.text().lines().filter(|line| !line.trim_start().starts_with('#'));
        for line in lines {
            for (at, _) in line.match_indices('(') {
                let Some(quoted) = line[at + 1..].trim_start().strip_prefix(is_quote) else {
                    continue;
                };
                // A name can hold a quote of another kind, as in `"it's.csv"`.
                let rest = quoted.trim_start_matches(is_quote);
                let mut names =
                    rest.match_indices(is_quote).take(MOST_QUOTES).map(|(end, _)| &rest[..end]);
                if let Some(name) = names.find(|name| source.folder().join(name).is_file()) {
                    self.add(source.folder(), name)?;
                }
            }
        }
        Ok(())
    }
}
