//! Each run's own `train` command.

use serde_json::{Map, Value};

use crate::agents::{Agent, Amount, Setting};
use crate::combined::Ending;
use crate::experiment::config::design::{AgentEntry, Checkpoints, Design, RunId};
use crate::experiment::config::game_name::game_and_start;
use crate::experiment::store::manifest::Manifest;

/// One word of a POSIX shell.
pub(crate) fn quoted(word: &str) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.quote(word).map_or_else(|_| word.to_owned(), String::from)
}

/// The flag for the memory limit, if that decided a result.
pub(super) fn memory_flag(manifest: &Manifest) -> String {
    manifest.deciding_memory().map_or(String::new(), |bytes| match bytes.is_multiple_of(1 << 20) {
        true => format!(" --memory {}M", bytes >> 20),
        false => format!(" --memory {bytes}"),
    })
}

/// Writes the `train` command of any run.
pub(super) struct Commands<'a> {
    design: &'a Design,
    /// By agent.
    agent_flags: Vec<String>,
    shared_flags: String,
}

impl<'a> Commands<'a> {
    pub(super) fn new(manifest: &'a Manifest) -> Self {
        let design = &manifest.configuration;
        let mut shared_flags = match &design.checkpoints {
            Checkpoints::Default => String::new(),
            Checkpoints::Count(count) => format!(" --checkpoints {count}"),
            Checkpoints::At(counts) if counts.is_empty() => " --checkpoints 1".to_owned(),
            Checkpoints::At(counts) => {
                let counts = Vec::from_iter(counts.iter().map(u64::to_string));
                format!(" --checkpoints-at {}", quoted(&counts.join(" ")))
            }
        };
        if design.ending != Ending::default() {
            shared_flags += &format!(" --ending {}", design.ending);
        }
        shared_flags.extend(design.test_seed.map(|seed| format!(" --test-seed {seed}")));
        shared_flags += &memory_flag(manifest);
        Self { design, agent_flags: design.agents.iter().map(agent_flags).collect(), shared_flags }
    }

    /// `played` is less than was planned if the run stopped when sound, and more if it was loaded.
    pub(super) fn train(&self, game: usize, agent: usize, seed: u64, played: u64) -> String {
        let budget = match self.design.amount_of(RunId { game, agent, run: 0 }) {
            Amount::Games(games) => format!("--episodes {}", games.max(played)),
            Amount::Steps(steps) => format!("--steps {steps}"),
        };
        let test = self.design.games[game].test.as_ref().or(self.design.test.as_ref());
        let test = test.map_or(String::new(), |test| format!(" --test {}", quoted(test)));
        let (game, from) = game_and_start(&self.design.games[game].game);
        let from = from.map_or(String::new(), |from| format!(" --from {}", quoted(from)));
        let (game, agent, shared) = (quoted(game), &self.agent_flags[agent], &self.shared_flags);
        format!("cgames train {game}{from} {agent} {budget}{test}{shared} --seed {seed}")
    }
}

/// A setting is left out only if the agent is the same without it, as some imply others.
fn agent_flags(AgentEntry { kind, settings, .. }: &AgentEntry) -> String {
    let resolve = |settings: &Map<String, Value>| {
        let texts =
            Vec::from_iter(settings.iter().map(|(key, value)| (key, Setting::spell(value))));
        let pairs = Vec::from_iter(texts.iter().map(|(key, value)| (key.as_str(), value.as_str())));
        Agent::new(kind, &pairs).ok().map(|agent| agent.settings().clone())
    };
    // An opponent's file need not be where the report is drawn.
    let mut needed = settings.clone();
    let opponent = needed.shift_remove("opponent").filter(|opponent| opponent != "self");
    if let Some(whole) = resolve(&needed) {
        for key in settings.keys().rev() {
            let mut fewer = needed.clone();
            fewer.shift_remove(key);
            if resolve(&fewer).as_ref() == Some(&whole) {
                needed = fewer;
            }
        }
    }
    needed.extend(opponent.map(|opponent| ("opponent".to_owned(), opponent)));
    let flag = |(key, value)| format!(" --set {key}={}", quoted(&Setting::spell(value)));
    format!("--agent {}{}", quoted(kind), String::from_iter(needed.iter().map(flag)))
}
