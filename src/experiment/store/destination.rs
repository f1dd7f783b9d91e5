//! The names in a run folder, and taking one for new results.

use std::path::Path;

use super::manifest::{self, Manifest};
use super::{checksum, evidence, results, rows, timings};
use crate::experiment::config::design::Design;
use crate::experiment::run::jobs;
use crate::support::budget::Budget;
use crate::support::error::{Remedy, Result};
use crate::support::io::output::{Claim, Outputs};

pub(crate) const REPORT: &str = "report.html";
pub(crate) const PLOTS: &str = "plots/";
const FOLDERS: [&str; 4] = [PLOTS, "policies/", "learners/", jobs::FOLDER];
/// The plots whose names go on with a number.
const NUMBERED_PLOTS: [&str; 13] = [
    "blunders",
    "value-error",
    "mistakes",
    "ratings",
    "metrics",
    "grid",
    "exploitability",
    "by-games",
    "curves",
    "openings",
    "evidence",
    "settings",
    "transfer",
];

/// Which command's results a folder is for. They have the same files, but neither replaces the other's.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Writer {
    Train,
    /// `run` or `merge`.
    Experiment,
}

impl Outputs for Design {
    fn is_own(&self, name: &str) -> bool {
        let others = [
            rows::REFUTATIONS,
            evidence::FILE,
            timings::FILE,
            manifest::FILE,
            checksum::FILE,
            REPORT,
        ];
        rows::FILES.iter().chain(&others).any(|&file| file == name)
            || FOLDERS.iter().any(|folder| name.starts_with(folder))
    }

    fn is_needed(&self, name: &str) -> bool {
        match name.split_once('/') {
            None | Some((_, "")) => self.is_own(name),
            _ => is_plot(name) || jobs::is_working_file(name) || self.run_of_file(name).is_some(),
        }
    }
}

/// Whether a report may draw a plot of this name.
pub(crate) fn is_plot(name: &str) -> bool {
    let Some((stem, "svg" | "png" | "pdf")) =
        name.strip_prefix(PLOTS).and_then(|it| it.split_once('.'))
    else {
        return false;
    };
    match stem.split_once('_') {
        None => ["agents", "until-sound"].contains(&stem),
        Some(("until-sound", rest)) => rest.starts_with("from-agent-"),
        Some((kind, rest)) => NUMBERED_PLOTS.contains(&kind) && rest.starts_with(char::is_numeric),
    }
}

/// Takes a folder for new results. A file in the way is found now, and not after hours of work.
pub(crate) fn claim(
    path: &Path,
    design: &Design,
    writer: Writer,
    force: bool,
    budget: &Budget,
) -> Result<Claim> {
    let earlier = Manifest::read(path).ok().map(|earlier| {
        match results::of_train(path, &earlier.configuration) {
            Ok(Some(_)) => Writer::Train,
            _ => Writer::Experiment,
        }
    });
    if earlier.is_some_and(|earlier| earlier != writer) {
        return Err(Claim::of_another_command(path));
    }
    Claim::new(path, design, force, budget).map_err(|error| {
        match error.remedies().contains(&Remedy::Replace) {
            true if writer == Writer::Experiment && earlier.is_some() => {
                error.with_remedy(Remedy::Resume)
            }
            _ => error,
        }
    })
}
