//! The experiments that are built into the program.

use std::path::Path;

use crate::support::error::{Error, Result};
use crate::support::io::source::Source;
use crate::support::io::toml_reader::LARGEST_DOCUMENT;
use crate::support::text;

macro_rules! bundle {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../experiments/", $name, ".toml")))),*]
    };
}

const EXPERIMENTS: &[(&str, &str)] =
    &bundle!["paper", "misled", "learners", "transfer", "chess", "beyond", "sums", "textbook"];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    EXPERIMENTS.iter().map(|&(name, _)| name)
}

/// The file at this path, or else the bundled experiment of this name, and whether it is bundled.
pub(crate) fn experiment(wanted: &Path) -> Result<(Source, bool)> {
    let typed = wanted.to_string_lossy();
    let bundled = EXPERIMENTS.iter().find(|(name, _)| text::fold(&typed) == *name);
    match bundled {
        Some((name, text)) if !wanted.is_file() => {
            Ok((Source::inline(&format!("{name}.toml"), text), true))
        }
        _ if wanted.exists() || wanted.extension().is_some() => {
            Ok((Source::read(wanted, LARGEST_DOCUMENT)?, false))
        }
        _ => Err(Error::input(format!("`{typed}` is neither a file nor a bundled experiment"))
            .with_help(text::suggest(&typed, names()))),
    }
}
