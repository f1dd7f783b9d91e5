//! The experiments that are built into the program.

use std::path::Path;

use crate::support::error::{Error, Result};
use crate::support::io::source::Source;
use crate::support::io::toml_reader::LARGEST_DOCUMENT;
use crate::support::text;

macro_rules! bundle {
    ($($file:literal),*) => {
        [$(($file, include_str!(concat!("../../../experiments/", $file)))),*]
    };
}

/// Each file's name and text.
const EXPERIMENTS: &[(&str, &str)] = &bundle![
    "paper.toml",
    "misled.toml",
    "learners.toml",
    "scaling.toml",
    "adversary.toml",
    "transfer.toml",
    "chess.toml",
    "beyond.toml",
    "sums.toml",
    "textbook.toml"
];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    EXPERIMENTS.iter().map(|&(file, _)| file.trim_end_matches(".toml"))
}

/// That of the paper, whatever files there are.
pub(crate) fn paper() -> (Source, bool) {
    (Source::inline(EXPERIMENTS[0].0, EXPERIMENTS[0].1), true)
}

/// The file at this path, or else the bundled experiment of this name, and whether it is bundled.
pub(crate) fn experiment(wanted: &Path) -> Result<(Source, bool)> {
    let typed = wanted.to_string_lossy();
    let bundled = names().position(|name| text::fold(&typed) == name).map(|at| EXPERIMENTS[at]);
    match bundled {
        Some((file, text)) if !wanted.is_file() => Ok((Source::inline(file, text), true)),
        _ if wanted.exists() || wanted.extension().is_some() => {
            Ok((Source::read(wanted, LARGEST_DOCUMENT)?, false))
        }
        _ => Err(Error::input(format!("`{typed}` is neither a file nor a bundled experiment"))
            .with_help(text::suggest(&typed, names()))),
    }
}
