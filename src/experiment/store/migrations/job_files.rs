//! The first release stored each job in a file of its own, where now all share one log.

use std::fs;
use std::path::{Path, PathBuf};

use crate::experiment::config::design::RunId;
use crate::experiment::run::jobs::{FOLDER, Job};

/// Whether a run folder has such files. They lie in folders below that of the log.
pub(crate) fn exist(folder: &Path) -> bool {
    fs::read_dir(folder.join(FOLDER))
        .into_iter()
        .flatten()
        .flatten()
        .any(|entry| entry.path().is_dir())
}

pub(crate) fn path(folder: &Path, job: Job) -> PathBuf {
    folder.join(match job {
        Job::Run(RunId { game, agent, run }) => {
            format!("{FOLDER}{}/{}-{}.json", game + 1, agent + 1, run + 1)
        }
        Job::CrossPlay { game, run } => format!("{FOLDER}{}/cross-{}.json", game + 1, run + 1),
        // That release had none.
        Job::Ratings { .. } => format!("{FOLDER}ratings"),
        Job::Claim(index) => format!("{FOLDER}claims/{}.json", index + 1),
    })
}
