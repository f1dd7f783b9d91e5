//! The files that a configuration names. A change in one is a change of the configuration.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::support::digest;
use crate::support::error::Result;
use crate::support::source::Source;
use crate::support::words::plain_char;

const MOST_QUOTES: usize = 8;

/// The digest of each file that a game's text names.
pub(crate) fn digests(game: &str) -> Result<BTreeMap<String, String>> {
    let source = Source::inline("game", game);
    let mut inputs = Inputs::new(source.folder());
    inputs.add_arguments(&source).map(|()| inputs.digests)
}

pub(super) struct Inputs<'a> {
    folder: &'a Path,
    /// By path from `folder`, so that they are the same on every machine.
    pub(super) digests: BTreeMap<String, String>,
}

impl<'a> Inputs<'a> {
    pub(super) fn new(folder: &'a Path) -> Self {
        Self { folder, digests: BTreeMap::new() }
    }

    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.digests.keys().map(|name| self.folder.join(name)).collect()
    }

    /// Returns the path from the configuration's folder.
    pub(super) fn add(&mut self, path: &Path) -> Result<String> {
        let name = path.strip_prefix(self.folder).unwrap_or(path);
        let name = name.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        if !self.digests.contains_key(&name) {
            let (_, digest) = digest::of_file(path, || Ok(()))?;
            self.digests.insert(name.clone(), digest);
        }
        Ok(name)
    }

    /// Adds each file that is a game's argument, as in `graph("board.csv")`.
    pub(super) fn add_arguments(&mut self, source: &Source) -> Result<()> {
        let is_quote = |c: char| matches!(plain_char(c), '"' | '\'' | '\\');
        let lines = source.text().lines().filter(|line| !line.trim_start().starts_with('#'));
        for line in lines {
            for (at, _) in line.match_indices('(') {
                let Some(quoted) = line[at + 1..].trim_start().strip_prefix(is_quote) else {
                    continue;
                };
                // A name can hold a quote of another kind, as in `"it's.csv"`.
                let rest = quoted.trim_start_matches(is_quote);
                let names =
                    rest.match_indices(is_quote).take(MOST_QUOTES).map(|(end, _)| &rest[..end]);
                if let Some(path) =
                    names.map(|name| source.folder().join(name)).find(|path| path.is_file())
                {
                    self.add(&path)?;
                }
            }
        }
        Ok(())
    }
}
