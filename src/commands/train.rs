//! `train`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::train_files::{TrainInputs, TrainOutputs};
use crate::agents::{Agent, Amount, Method, SavedLearner, Setting};
use crate::combined::Game;
use crate::conjecture::Named;
use crate::experiment::config::configuration::Experiment;
use crate::experiment::config::design::{Checkpoints, Design};
use crate::experiment::run::training::{Callback, Reached};
use crate::experiment::statistics::progress::{Point, Progress};
use crate::results::{Subject, TrainResult};
use crate::solver::Solver;
use crate::support::budget::Budget;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::io::source::Source;
use crate::verify::{Test, Verifier};

/// The agent to train.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AgentChoice {
    /// One that is set up already, such as a learner of your own.
    Ready(Agent),
    /// A built-in or registered one. A learner that is loaded keeps each setting that is not given here.
    Named {
        /// It may be left out where a learner is loaded.
        kind: Option<String>,
        /// Each as in `epsilon=0.1`.
        settings: Vec<String>,
    },
}

impl From<Agent> for AgentChoice {
    fn from(agent: Agent) -> Self {
        Self::Ready(agent)
    }
}

impl AgentChoice {
    fn names_opponent(&self) -> bool {
        let Self::Named { settings, .. } = self else { return true };
        settings
            .iter()
            .flat_map(|text| Setting::parse(text))
            .any(|it| it.key.eq_ignore_ascii_case("opponent"))
    }

    pub(super) fn agent(&self, saved: Option<&Agent>) -> Result<Agent> {
        let (kind, settings) = match self {
            Self::Ready(agent) => return Ok(agent.clone()),
            Self::Named { kind, settings } => (kind, settings),
        };
        let mut settings =
            settings.iter().map(|text| Setting::parse(text)).collect::<Result<Vec<_>>>()?;
        let kind = kind.as_deref().or(saved.map(Agent::kind)).unwrap_or_default();
        for (key, value) in
            saved.filter(|saved| saved.kind() == kind).iter().flat_map(|saved| saved.settings())
        {
            if !settings.iter().any(|given| given.key.eq_ignore_ascii_case(key)) {
                settings.push(Setting::parse(&format!("{key}={}", Setting::spell(value)))?);
            }
        }
        Agent::read(kind, &Source::inline("agent", kind).whole(), &settings)
    }
}

/// What [`train`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainRequest {
    /// The game, from any position.
    pub game: Game,
    /// Who learns.
    pub agent: AgentChoice,
    /// The games to play; with `load`, the further games.
    pub episodes: u64,
    /// In place of `episodes`, the steps to train for. Checkpoints then count steps too.
    pub steps: Option<u64>,
    /// How many times to verify on the way; by default 20, or fewer on a large game.
    pub checkpoints: Option<usize>,
    /// In place of `checkpoints`, the numbers of games to verify after. The end is always one.
    pub checkpoints_at: Vec<u64>,
    /// The positions to count its blunders in, at each checkpoint.
    pub test: Test,
    /// What to call at each checkpoint.
    pub callback: Option<Callback>,
    /// By default 1, or the loaded learner's own.
    pub seed: Option<u64>,
    /// A saved learner to go on from.
    pub load: Option<PathBuf>,
    /// A file to save the learner in.
    pub save: Option<PathBuf>,
    /// A folder for CSV files, the policy, the learner, plots and a report.
    pub out: Option<PathBuf>,
    /// Whether earlier results at `out` or `save` may be replaced.
    pub force: bool,
    /// A solver to reuse. If it is for the same boards, its tables are read and added to.
    pub solver: Option<Solver>,
}

impl TrainRequest {
    /// The request with its defaults.
    pub fn new(game: Game, agent: impl Into<AgentChoice>) -> Self {
        Self {
            game,
            agent: agent.into(),
            episodes: Design::EPISODES,
            steps: None,
            checkpoints: None,
            checkpoints_at: Vec::new(),
            test: Test::default(),
            callback: None,
            seed: None,
            load: None,
            save: None,
            out: None,
            force: false,
            solver: None,
        }
    }

    /// Finds at the start what would fail only after training.
    fn check(&self, agent: &Agent) -> Result<()> {
        let (episodes, checkpoints) = (Design::MOST_EPISODES, Design::MOST_CHECKPOINTS);
        if self.steps.unwrap_or(self.episodes) > episodes
            || self.checkpoints_at.len() > checkpoints
            || self.checkpoints_at.contains(&0)
            || self.checkpoints.is_some_and(|count| !(1..=checkpoints).contains(&count))
        {
            let limits = format!(
                "at most {episodes} episodes or steps, and from 1 to {checkpoints} checkpoints, none at 0"
            );
            return Err(Error::input(format!("a run has {limits}")));
        }
        if self.save.is_some() && matches!(agent.method, Method::Baseline(_)) {
            return Err(Error::input(format!(
                "`{}` does not learn, so there is nothing to save",
                agent.kind()
            )));
        }
        Ok(())
    }

    fn seed(&self, saved: Option<&SavedLearner>) -> Result<Option<u64>> {
        match (self.seed, saved.map(SavedLearner::seed)) {
            (Some(given), Some(own)) if given != own => {
                Err(Error::input(format!("the saved learner has the seed {own}, not {given}"))
                    .with_help("leave out the seed: it goes on with its own random numbers"))
            }
            (given, own) => Ok(own.or(given)),
        }
    }
}

/// Trains one agent, and holds its policy against the exact solver.
///
/// # Errors
///
/// On bad input, or if a limit comes before the first checkpoint. The learner is saved even then.
pub fn train(request: &TrainRequest, budget: &Budget) -> Result<TrainResult> {
    let (started, game) = (Instant::now(), &request.game);
    let saved = request.load.as_deref().map(|path| SavedLearner::read(path, budget)).transpose()?;
    let agent = request.agent.agent(saved.as_ref().map(SavedLearner::agent))?;
    request.check(&agent)?;
    saved
        .iter()
        .filter(|_| !request.agent.names_opponent())
        .try_for_each(SavedLearner::find_opponent)?;
    let (mut design, aliases) = Experiment::single(game, &agent, &request.test);
    request.test.check_file(game, budget)?;
    design.seed = request.seed(saved.as_ref())?.unwrap_or(design.seed);
    (design.episodes, design.steps) = (request.episodes, request.steps);
    design.checkpoints = request.checkpoints.map_or(Checkpoints::Default, Checkpoints::Count);
    if !request.checkpoints_at.is_empty() {
        design.checkpoints = Checkpoints::At(request.checkpoints_at.clone());
    }
    let inputs = TrainInputs {
        learner: request.load.as_deref(),
        opponent: agent.opponent_file(),
        test: request.test.path().map(PathBuf::as_path),
    };
    let mut files = TrainOutputs::claim(
        request.save.as_deref(),
        request.out.as_deref(),
        request.force,
        inputs,
        &design,
        budget,
    )?;

    let amount = request.steps.map_or(Amount::Games(request.episodes), Amount::Steps);
    // A learner that is loaded may have trained for long.
    let worth = if saved.is_some() { Amount::Games(u64::MAX) } else { amount };
    let solver = Solver::continuing(request.solver.as_ref(), game);
    let verifier = Verifier::of(solver)?
        .with_test(request.test.clone().for_training(amount))
        .solved_for(&agent, worth, budget)?;
    let mut plan = design.checkpoints.plan(amount, design.seed);
    (plan.resume, plan.must_save) = (saved, request.save.is_some());
    plan.saved_after = request.save.as_ref().or(request.out.as_ref()).map(|_| Duration::ZERO);
    let names = (&*design.games[0].game, agent.kind(), 1);
    let observer =
        |reached: &Reached<'_>| request.callback.iter().try_for_each(|it| it.call(names, reached));
    let (run, learned) = verifier.train_until_stopped(&agent, &plan, &observer, budget);
    let mut run = match run {
        Err(error) if error.kind() == ErrorKind::Limit => {
            return Err(files.keep_learner(learned.as_ref(), &design, error));
        }
        run => run?,
    };
    // The report's command trains from nothing, so it needs the steps of earlier sittings too.
    if plan.resume.is_some() {
        design.steps = design.steps.and(run.steps).or(design.steps);
    }
    // A limit that ends training early does not leave the rest of the budget sound.
    let is_whole = run.stopped.is_none();
    let failure = run.stopped.take().or_else(|| {
        files
            .keep_run(learned.as_ref(), (&design, &aliases), (&verifier, &run), started, budget)
            .err()
    });
    let stopped = failure.map(|error| files.keep_learner(learned.as_ref(), &design, error));
    let mut subject = Subject::from(game);
    subject.warnings.extend_from_slice(&run.verification.warnings);
    subject.warnings.extend(files.warnings);
    let points = Vec::from_iter(run.checkpoints.iter().map(Point::from));
    let progress = Progress::of(&points, amount.count());
    Ok(TrainResult {
        subject,
        stopped,
        agent: agent.kind().to_owned(),
        settings: agent.settings().clone(),
        seed: design.seed,
        episodes: run.episodes,
        steps: run.steps,
        max_moves: agent.move_cap(game),
        verification: run.verification,
        table_size: run.table_size,
        table_capacity: run.table_capacity,
        first_sound: progress.first_sound.map(|cost| cost.episodes),
        first_sound_steps: progress.first_sound.and_then(|cost| cost.steps),
        stayed_sound: progress.stayed_sound,
        sound_from: progress.sound_from.map(|cost| cost.episodes),
        sound_from_steps: progress.sound_from.and_then(|cost| cost.steps),
        exploitability_area: progress.area.filter(|_| is_whole),
        diagnosis: run.diagnosis,
        openings: run.openings,
        written: Named(files.written.into_iter().collect()),
        checkpoints: run.checkpoints,
        seconds: run.seconds,
        policy: run.policy,
    })
}
