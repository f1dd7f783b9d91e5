//! The files of `train`: the saved learner, and the run folder.

use std::path::Path;
use std::time::Instant;

use indexmap::IndexMap;

use super::experiments;
use crate::agents::SavedLearner;
use crate::experiment::config::design::{Design, RunId};
use crate::experiment::run::runner;
use crate::experiment::run::training::{Learned, Run};
use crate::experiment::store::destination::{self, REPORT, Writer};
use crate::render::size::FigureFormat;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::io::output::{Claim, OutFile, OutFolder, Outputs, is_same_file};
use crate::support::io::paths::Aliases;
use crate::support::text;
use crate::verify::Verifier;

const ONLY_RUN: RunId = RunId { game: 0, agent: 0, run: 0 };

/// The files that training reads.
#[derive(Clone, Copy)]
pub(super) struct TrainInputs<'a> {
    pub(super) learner: Option<&'a Path>,
    pub(super) opponent: Option<&'a Path>,
    pub(super) test: Option<&'a Path>,
}

pub(super) struct TrainOutputs<'a> {
    inputs: TrainInputs<'a>,
    /// Until it is written.
    save: Option<OutFile>,
    claim: Option<Claim>,
    /// What `claim` becomes once there is something to write.
    folder: Option<OutFolder>,
    /// The paths of what was written, by kind.
    pub(super) written: IndexMap<String, String>,
    pub(super) warnings: Vec<String>,
}

impl<'a> TrainOutputs<'a> {
    /// Finds at the start what would fail only after training.
    pub(super) fn claim(
        save: Option<&Path>,
        out: Option<&Path>,
        force: bool,
        inputs: TrainInputs<'a>,
        design: &Design,
        budget: &Budget,
    ) -> Result<Self> {
        let claim = out.map(|out| destination::claim(out, design, Writer::Train, force, budget));
        let claim = claim.transpose()?;
        let claim_file = |path: &Path| {
            let refuse = |cause| {
                Err(Error::input(format!("{} {cause}", path.display()))
                    .with_help("choose another file"))
            };
            if inputs.opponent.is_some_and(|opponent| is_same_file(opponent, path)) {
                return refuse("is the opponent's policy");
            }
            if inputs.test.is_some_and(|test| is_same_file(test, path)) {
                return refuse("is the test set");
            }
            let name = out.and_then(|out| path.strip_prefix(out).ok()?.to_str());
            if name.is_some_and(|name| design.is_needed(name)) {
                return refuse("is a file of the run folder");
            }
            // Naming the loaded file again asks for it to be brought up to date.
            let is_loaded = inputs.learner.is_some_and(|loaded| is_same_file(loaded, path));
            OutFile::claim(path, force || is_loaded, Some(&SavedLearner::opening()))
        };
        let (save, written, warnings) =
            (save.map(claim_file).transpose()?, IndexMap::new(), Vec::new());
        Ok(Self { inputs, save, claim, folder: None, written, warnings })
    }

    /// Writes all that was asked for. A failure of one destination does not cost the other.
    pub(super) fn keep_run(
        &mut self,
        learned: Option<&Learned>,
        (design, aliases): (&Design, &Aliases),
        run: (&Verifier, &Run),
        started: Instant,
        budget: &Budget,
    ) -> Result<()> {
        let saved = learned.map_or(Ok(()), |learned| self.save(learned));
        self.begin()?;
        let Some(folder) = &self.folder else { return saved };
        let manifest = runner::keep((design, aliases), run, folder, started, budget)?;
        self.warnings.extend(
            experiments::draw(folder, &manifest, 1, FigureFormat::default(), budget)?.warnings,
        );
        self.written.insert("out".to_owned(), folder.path().display().to_string());
        let (policy, learner) = (design.policy_file(ONLY_RUN), design.learner_file(ONLY_RUN));
        for (kind, name) in [("policy", &*policy), ("learner", &learner), ("report", REPORT)] {
            if let Some(path) = Some(folder.path().join(name)).filter(|path| path.exists()) {
                self.written.entry(kind.to_owned()).or_insert(path.display().to_string());
            }
        }
        saved
    }

    /// Saves the learner after a `stop`, and adds to that error what became of it.
    pub(super) fn keep_learner(
        &mut self,
        learned: Option<&Learned>,
        design: &Design,
        stop: Error,
    ) -> Error {
        let Some(learned) = learned.filter(|learned| learned.is_worth_saving()) else {
            return stop;
        };
        // One that has learned nothing is not worth an earlier file.
        self.save.take_if(|file| file.is_taken() && !learned.has_trained);
        let saved = self.save(learned).and(self.save_in_folder(learned, design));
        let games = text::count(learned.episodes() as f64);
        let warnings = self.warnings.iter().map(|warning| format!("; {warning}"));
        stop.with_suffix(&match (self.written.get("learner"), saved) {
            (Some(path), _) => format!(
                "; the learner is saved in {path}, after {games} games{}",
                String::from_iter(warnings)
            ),
            (None, Err(failure)) => format!("; the learner is not saved: {}", failure.message()),
            (None, Ok(())) => String::new(),
        })
    }

    fn save(&mut self, learned: &Learned) -> Result<()> {
        if let Some(file) = self.save.take() {
            let (path, warning) = file.write(|out| learned.write(out))?;
            self.written.insert("learner".to_owned(), path.display().to_string());
            self.warnings.extend(warning);
        }
        Ok(())
    }

    fn save_in_folder(&mut self, learned: &Learned, design: &Design) -> Result<()> {
        if learned.has_trained {
            self.begin()?;
        }
        if let Some(folder) = &self.folder {
            let name = design.learner_file(ONLY_RUN);
            folder.write_with(&name, |out| learned.write(out))?;
            self.written
                .entry("learner".to_owned())
                .or_insert(folder.path().join(name).display().to_string());
            self.warnings.extend(folder.warnings());
        }
        Ok(())
    }

    fn begin(&mut self) -> Result<()> {
        if let Some(claim) = self.claim.take() {
            let TrainInputs { learner, opponent, test } = self.inputs;
            let inputs = Vec::from_iter([learner, opponent, test].into_iter().flatten());
            self.folder = Some(claim.begin_sparing(&inputs, &Budget::unlimited())?);
        }
        Ok(())
    }
}
