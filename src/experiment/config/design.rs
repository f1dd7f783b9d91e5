//! The resolved configuration: all that decides an experiment's results.

use std::collections::BTreeMap;
use std::ops::Not;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::agents::{Agent, Amount, Method};
use crate::combined::Ending;
use crate::experiment::run::training::Plan;
use crate::experiment::run::training::plan::MOST_BY_DEFAULT;
use crate::support::io::file_names::{is_device, safe_name};
use crate::support::random::derive_seed;

/// A spreadsheet keeps fifteen digits of a number.
const SEEDS: u64 = 1_000_000_000_000_000;
const CHECKPOINT: &str = "_at-";
/// The results version at which each learner last changed, if it has since version 1. A change to what
/// a learner makes of a seed takes the next number, so that its earlier runs are not mixed with new ones.
const CHANGED_LEARNERS: [(&str, u32); 1] = [("ntuple", 2)];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Design {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) seed: u64,
    pub(crate) runs: usize,
    pub(crate) episodes: u64,
    /// In place of `episodes`. Keys that older folders lack are written only if they are used, so
    /// that those folders keep their fingerprints.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) steps: Option<u64>,
    pub(crate) checkpoints: Checkpoints,
    pub(crate) ending: Ending,
    pub(crate) policies: bool,
    pub(crate) learners: bool,
    /// The first this many runs of the agents play each other.
    pub(crate) cross_play: usize,
    /// The test set as it is written, unless it is the default one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) test: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) test_seed: Option<u64>,
    /// Whether each learner is saved at every checkpoint, and whether those then play for ratings.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) keep_checkpoints: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub(crate) ratings: bool,
    pub(crate) games: Vec<GameEntry>,
    pub(crate) agents: Vec<AgentEntry>,
    /// The claims' names.
    pub(crate) claims: Vec<String>,
    /// The seed and the ending that the claims were given in place of their own.
    pub(crate) claim_overrides: (Option<u64>, Option<Ending>),
    /// The SHA-256 of each file that the configuration names, by its path from there.
    pub(crate) inputs: BTreeMap<String, String>,
    /// The SHA-256 of each learner and each board that is written in Python, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) code: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Checkpoints {
    /// As many as suit each game.
    Default,
    /// About this many, evenly spaced on a logarithmic scale.
    Count(usize),
    At(Vec<u64>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameEntry {
    pub(crate) game: String,
    /// The game as written, with its variables.
    pub(crate) family: String,
    /// Each variable's value: a number, or a game.
    pub(crate) parameters: Map<String, Value>,
    pub(crate) episodes: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) steps: Option<u64>,
    /// In place of the experiment's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) test: Option<String>,
    /// The games on which its policies are judged too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) transfer: Vec<GameEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct AgentEntry {
    pub(crate) name: String,
    pub(crate) kind: String,
    pub(crate) settings: Map<String, Value>,
    pub(crate) episodes: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) steps: Option<u64>,
}

/// One run of one agent on one game. All three count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RunId {
    pub(crate) game: usize,
    pub(crate) agent: usize,
    pub(crate) run: usize,
}

impl Design {
    pub(crate) const EPISODES: u64 = 100_000;
    pub(crate) const MOST_EPISODES: u64 = 1_000_000_000_000;
    pub(crate) const MOST_CHECKPOINTS: usize = 10_000;
    pub(crate) const MOST_RUNS: usize = 1_000_000;

    /// The defaults, with nothing to run yet.
    pub(crate) fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            description: String::new(),
            seed: 1,
            runs: 1,
            episodes: Self::EPISODES,
            steps: None,
            checkpoints: Checkpoints::Default,
            ending: Ending::default(),
            policies: true,
            learners: false,
            cross_play: 0,
            test: None,
            test_seed: None,
            keep_checkpoints: false,
            ratings: false,
            games: Vec::new(),
            agents: Vec::new(),
            claims: Vec::new(),
            claim_overrides: (None, None),
            inputs: BTreeMap::new(),
            code: BTreeMap::new(),
        }
    }

    /// The latest among its agents.
    pub(crate) fn results_version(&self) -> u32 {
        self.agents.iter().map(AgentEntry::results_version).max().unwrap_or(1)
    }

    pub(crate) fn default_folder(&self) -> PathBuf {
        let plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
        let usable = (1..=100).contains(&self.name.len())
            && self.name.chars().all(plain)
            && !(cfg!(windows) && is_device(&self.name));
        let name = if usable { self.name.clone() } else { safe_name(&self.name) };
        ["data", "runs", &name].iter().collect()
    }

    pub(crate) fn run_count(&self) -> usize {
        self.games.len().saturating_mul(self.agents.len()).saturating_mul(self.runs)
    }

    /// In the order of the CSV files.
    pub(crate) fn all_runs(&self) -> impl Iterator<Item = RunId> {
        let (agents, runs) = (self.agents.len(), self.runs);
        (0..self.run_count()).map(move |index| RunId {
            game: index / runs / agents,
            agent: index / runs % agents,
            run: index % runs,
        })
    }

    /// A run's budget: its agent's, or else its game's.
    pub(crate) fn amount_of(&self, id: RunId) -> Amount {
        let agent = &self.agents[id.agent];
        amount(agent.episodes, agent.steps).unwrap_or(self.amount_of_game(id.game))
    }

    /// A game's own budget, or else the experiment's.
    pub(crate) fn amount_of_game(&self, game: usize) -> Amount {
        let shared = self.steps.map_or(Amount::Games(self.episodes), Amount::Steps);
        amount(self.games[game].episodes, self.games[game].steps).unwrap_or(shared)
    }

    /// The first this many runs of the agents are rated.
    pub(crate) fn rated_runs(&self) -> usize {
        if self.ratings { self.runs } else { 0 }
    }

    /// The seed depends on the names of the game and the agent, not on their indices, so adding a
    /// game or an agent changes no other's runs.
    pub(crate) fn seed_of(&self, id: RunId) -> u64 {
        let (game, agent) = (&self.games[id.game].game, &self.agents[id.agent].name);
        derive_seed(self.seed, &format!("{game}\n{agent}\n{}", id.run)) % SEEDS
    }

    /// For file names. The number keeps games apart whose names differ only in punctuation.
    pub(crate) fn game_stem(&self, game: usize) -> String {
        let digits = self.games.len().to_string().len();
        format!("{:0digits$}-{}", game + 1, safe_name(&self.games[game].game))
    }

    pub(crate) fn policy_file(&self, id: RunId) -> String {
        format!("policies/{}.csv", self.run_stem(id))
    }

    pub(crate) fn learner_file(&self, id: RunId) -> String {
        format!("learners/{}.json", self.run_stem(id))
    }

    /// The learner at the checkpoint that was `planned` after so many games or steps.
    pub(crate) fn checkpoint_file(&self, id: RunId, planned: u64) -> String {
        format!("learners/{}{CHECKPOINT}{planned}.json", self.run_stem(id))
    }

    /// The run whose policy or learner has this name.
    pub(crate) fn run_of_file(&self, name: &str) -> Option<RunId> {
        let index = |text: &str, count: usize| {
            let number: usize = text.split(['-', '.']).next()?.parse().ok()?;
            number.checked_sub(1).filter(|&index| index < count)
        };
        let [_, game, agent, run, ..] = *Vec::from_iter(name.split(['/', '_'])) else {
            return None;
        };
        let (game, agent) = (index(game, self.games.len())?, index(agent, self.agents.len())?);
        let id = RunId { game, agent, run: index(run.strip_prefix("run-")?, self.runs)? };
        let planned = || name.rsplit_once(CHECKPOINT)?.1.strip_suffix(".json")?.parse().ok();
        let checkpoint = planned().map(|planned| self.checkpoint_file(id, planned));
        let mut own = [self.policy_file(id), self.learner_file(id)].into_iter().chain(checkpoint);
        own.any(|own| own == name).then_some(id)
    }

    pub(crate) fn run_stem(&self, id: RunId) -> String {
        let agent = safe_name(&self.agents[id.agent].name);
        format!("{}_{}-{agent}_run-{}", self.game_stem(id.game), id.agent + 1, id.run + 1)
    }
}

fn amount(episodes: Option<u64>, steps: Option<u64>) -> Option<Amount> {
    steps.map(Amount::Steps).or(episodes.map(Amount::Games))
}

impl Checkpoints {
    /// The most that a run can have.
    pub(crate) fn most(&self) -> usize {
        match self {
            Self::Default => MOST_BY_DEFAULT,
            Self::Count(count) => *count,
            Self::At(counts) => counts.len() + 1,
        }
    }

    pub(crate) fn plan(&self, amount: Amount, seed: u64) -> Plan {
        let plan = Plan::of(amount, seed);
        match self {
            Self::Default => plan,
            &Self::Count(count) => plan.with_spaced_checkpoints(count),
            Self::At(counts) => plan.with_checkpoints(counts.iter().copied()),
        }
    }
}

impl AgentEntry {
    pub(crate) fn results_version(&self) -> u32 {
        CHANGED_LEARNERS
            .iter()
            .find(|(kind, _)| *kind == self.kind)
            .map_or(1, |&(_, version)| version)
    }

    /// Whether it plays without training.
    pub(crate) fn is_baseline(&self) -> bool {
        Agent::new(&self.kind, &[]).is_ok_and(|agent| matches!(agent.method, Method::Baseline(_)))
    }
}

impl GameEntry {
    /// A game without variables.
    pub(crate) fn fixed(game: String) -> Self {
        Self {
            family: game.clone(),
            game,
            parameters: Map::new(),
            episodes: None,
            steps: None,
            test: None,
            transfer: Vec::new(),
        }
    }

    /// Its variables' values, as in `m=2 n=3`.
    pub(crate) fn parameters_text(&self) -> String {
        Vec::from_iter(self.values().map(|(name, value)| format!("{name}={value}"))).join(" ")
    }

    /// Each variable and its value, as text.
    pub(crate) fn values(&self) -> impl Iterator<Item = (&str, String)> {
        self.parameters.iter().map(|(name, value)| (name.as_str(), plain_text(value)))
    }
}

/// A JSON value without the quotes of a string.
pub(crate) fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
