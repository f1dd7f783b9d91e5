//! A run that was stopped on the way, kept so that resuming need not start it again.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::checksum::Checksum;
use super::manifest::{Manifest, to_json_line};
use crate::agents::SavedLearner;
use crate::experiment::config::design::RunId;
use crate::experiment::run::jobs::{Job, UNFINISHED};
use crate::experiment::run::training::{Learned, Stage};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::io::output::OutFolder;

/// A shorter run is as quickly done again.
pub(crate) const WORTH_KEEPING: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
struct StoredStage {
    fingerprint: String,
    /// Another limit could have given other results.
    memory: u64,
    learner: Checksum,
    stage: Stage,
}

/// The two files of one run.
pub(crate) struct Unfinished<'a> {
    folder: &'a OutFolder,
    manifest: &'a Manifest,
    stage: String,
    learner: String,
}

impl<'a> Unfinished<'a> {
    pub(crate) fn of(id: RunId, folder: &'a OutFolder, manifest: &'a Manifest) -> Self {
        let stem = format!("{UNFINISHED}{}", Job::Run(id).number(&manifest.configuration));
        Self {
            folder,
            manifest,
            stage: format!("{stem}.json"),
            learner: format!("{stem}-learner.json"),
        }
    }

    /// Does nothing unless the run can be taken up again exactly.
    pub(crate) fn store(&self, learned: &Learned, budget: &Budget) -> Result<()> {
        let Some(stage) = learned.stage.clone().filter(|_| learned.is_worth_saving()) else {
            return Ok(());
        };
        self.folder.write_with(&self.learner, |out| learned.write(out))?;
        let learner = Checksum::of(self.folder.path(), &self.learner, &Budget::unlimited())?;
        let (fingerprint, memory) = (self.manifest.fingerprint.clone(), budget.memory());
        self.folder.write(
            &self.stage,
            &to_json_line(&StoredStage { fingerprint, memory, learner, stage })?,
        )
    }

    /// `None` if the run must start again: there are no such files, or they are damaged or stale.
    pub(crate) fn load(&self, budget: &Budget) -> Option<(SavedLearner, Stage)> {
        let path = self.folder.path();
        let stored: StoredStage =
            serde_json::from_slice(&std::fs::read(path.join(&self.stage)).ok()?).ok()?;
        let is_current =
            stored.fingerprint == self.manifest.fingerprint && stored.memory == budget.memory();
        (is_current && stored.learner.verify(path, budget).is_ok()).then_some(())?;
        Some((SavedLearner::read(&path.join(&self.learner), budget).ok()?, stored.stage))
    }

    pub(crate) fn remove(&self, budget: &Budget) -> Result<()> {
        if !self.folder.path().join(&self.learner).exists() {
            return Ok(());
        }
        self.folder.discard(|name| name == self.stage || name == self.learner, budget)
    }
}
