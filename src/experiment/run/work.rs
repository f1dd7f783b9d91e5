//! Doing one job, and storing its result.

use std::sync::OnceLock;
use std::time::Instant;

use super::jobs::Job;
use super::training::{Callback, Reached, Run};
use crate::agents::Agent;
use crate::combined::Game;
use crate::conjecture::Settings;
use crate::experiment::config::configuration::Experiment;
use crate::experiment::config::design::RunId;
use crate::experiment::store::manifest::Manifest;
use crate::experiment::store::outcomes::{self, Finished};
use crate::experiment::store::rows::Text;
use crate::experiment::store::run_store::RunStore;
use crate::experiment::store::unfinished::{Unfinished, WORTH_KEEPING};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::io::output::OutFolder;
use crate::verify::Verifier;

pub(crate) struct Work<'a, 'l> {
    pub(crate) experiment: &'a Experiment,
    pub(crate) manifest: &'a Manifest,
    pub(crate) folder: &'a OutFolder,
    pub(crate) run_store: &'a RunStore<'l>,
    pub(crate) callback: Option<&'a Callback>,
    pub(crate) budget: &'a Budget,
}

impl Work<'_, '_> {
    pub(crate) fn is_done(&self, job: Job) -> bool {
        self.run_store.was_found(job)
    }

    pub(crate) fn check(&self, index: usize) -> Result<()> {
        let started = Instant::now();
        let (seed, ending) = self.experiment.design.claim_overrides;
        let finding =
            self.experiment.claims[index].check(&Settings { ending, seed, budget: self.budget })?;
        // A check that was cut short must not be kept as a result.
        self.budget.check()?;
        let met_limit = finding.stopped.is_some();
        let mut row = self.experiment.aliases.apply_within(outcomes::claim_row(&finding));
        row.name = Text::from(&self.experiment.design.claims[index]);
        self.run_store.store(Job::Claim(index), started, met_limit, row)
    }

    pub(crate) fn train(&self, id: RunId, verifier: &OnceLock<Result<Verifier>>) -> Result<()> {
        let (started, design) = (Instant::now(), &self.experiment.design);
        let in_this_run = |error: Error| match self.budget.check() {
            Ok(()) => error.with_suffix(&format!(" ({})", Job::Run(id).describe(design))),
            Err(stop) => stop,
        };
        let (game, test) = (&self.experiment.games[id.game], &self.experiment.tests[id.game]);
        let shared = verifier.get_or_init(|| Ok(Verifier::unsolved(game)?.with_test(test.clone())));
        let (agent, unfinished) =
            (&self.experiment.agents[id.agent], Unfinished::of(id, self.folder, self.manifest));
        let solved = |it: Verifier| it.solved_for(agent, design.amount_of(id), self.budget);
        let verifier = &shared.clone().and_then(solved).map_err(in_this_run)?;
        let mut plan = design.checkpoints.plan(design.amount_of(id), design.seed_of(id));
        // Only a built-in learner is known to go on from its file as if unbroken.
        if Agent::kinds().any(|(kind, _)| kind == agent.kind()) {
            plan.saved_after = Some(WORTH_KEEPING);
            // The files of its earlier checkpoints are not among what is checked on resuming.
            (plan.resume, plan.stage) =
                unfinished.load(self.budget).filter(|_| !design.keep_checkpoints).unzip();
        }
        (plan.transfer, plan.must_save) =
            (self.experiment.transfer[id.game].clone(), design.keep_checkpoints);
        let observer = |reached: &Reached<'_>| self.observe(id, reached);
        let (run, learned) = verifier.train_until_stopped(agent, &plan, &observer, self.budget);
        let run = run.and_then(Run::whole);
        if let Some(learned) = learned.filter(|_| run.is_err() && self.budget.is_over()) {
            unfinished.store(&learned, self.budget)?;
        }
        let run = run.map_err(in_this_run)?;
        let judge = |game: &Game| {
            let judged = Verifier::within(game, self.budget).and_then(|other| {
                let other = other.with_test(test.for_another_game());
                other.verify_briefly(&run.policy.transferred(game)?, plan.seed, self.budget)
            });
            judged.map_err(|error| in_this_run(error.with_suffix(&format!(", on {game}"))))
        };
        let transfer = self.experiment.transfer[id.game].iter().map(judge);
        let transfer = &transfer.collect::<Result<Vec<_>>>()?;
        // Nor must a run that is unverified only for want of time.
        self.budget.check()?;
        let finished = Finished {
            design,
            aliases: &self.experiment.aliases,
            id,
            seed: plan.seed,
            verifier,
            run: &run,
            transfer,
        };
        self.run_store.store_run(&finished, started, self.budget).map_err(in_this_run)?;
        unfinished.remove(self.budget)
    }

    fn observe(&self, id: RunId, reached: &Reached<'_>) -> Result<()> {
        let Experiment { design, agents, .. } = self.experiment;
        if design.keep_checkpoints {
            let name = design.checkpoint_file(id, reached.checkpoint.planned);
            self.folder.write_with(&name, |file| reached.learner.save(&agents[id.agent], file))?;
        }
        let names = (&*design.games[id.game].game, &*design.agents[id.agent].name, id.run + 1);
        self.callback.map_or(Ok(()), |callback| callback.call(names, reached))
    }
}
