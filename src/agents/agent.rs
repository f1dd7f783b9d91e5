//! An agent by name and settings, ready to be trained any number of times.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::catalogue::{self, KINDS};
use super::models::trainer::ModelTrainer;
use super::settings::{Setting, Settings};
use super::training::table_trainer::{Carry, Trainer};
use super::{DynLearner, Learner, Model, OpponentKind, TrainingOptions};
use crate::combined::Game;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::io::source::{Place, Source};

/// A learner or a baseline, with all of its settings. Cheap to clone.
#[derive(Clone)]
pub struct Agent {
    kind: String,
    settings: Arc<Map<String, Value>>,
    code_digest: Option<String>,
    pub(crate) method: Method,
}

/// Starts a learner that knows nothing, on a game and with a seed. It is told the other games that it will be
/// judged on.
type Factory = dyn Fn(&Game, &[Game], u64, &Budget) -> Result<Box<dyn DynLearner>> + Send + Sync;

#[derive(Clone)]
pub(crate) enum Method {
    Baseline(Baseline),
    Learning(TrainingOptions, Arc<Factory>),
}

/// A policy that is given, not learned. Only `verify` can supply its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Baseline {
    Random,
    Perfect,
    Follow,
}

impl Agent {
    /// A built-in or [registered](super::register) agent, such as `Agent::new("q", &[("epsilon", "0.1")])`.
    ///
    /// # Errors
    ///
    /// If the kind, a key or a value is not valid.
    pub fn new(kind: &str, settings: &[(&str, &str)]) -> Result<Self> {
        Self::read(kind, &Source::inline("agent", kind).whole(), &from_pairs(settings)?)
    }

    /// A learner of your own. `settings` are those that all learners have, such as `symmetry`
    /// and `opponent`.
    ///
    /// # Errors
    ///
    /// If a key or a value is not valid.
    pub fn from_learner(
        kind: &str,
        learner: impl Learner,
        settings: &[(&str, &str)],
    ) -> Result<Self> {
        let mut settings = Settings::new(&from_pairs(settings)?, &[])?;
        let method = Method::learning(learner, None, &mut settings)?;
        Self::of_method(kind, method, settings, None)
    }

    pub(crate) fn read(kind: &str, place: &Place, settings: &[Setting]) -> Result<Self> {
        catalogue::build(kind, place, settings)
    }

    /// The agent whose [`settings`](Self::settings) are these.
    pub(crate) fn of_values(kind: &str, settings: &Map<String, Value>) -> Result<Self> {
        Self::read(kind, &Source::inline("agent", kind).whole(), &Setting::of_values(settings)?)
    }

    pub(super) fn of_method(
        kind: &str,
        method: Method,
        settings: Settings,
        code_digest: Option<String>,
    ) -> Result<Self> {
        let settings = Arc::new(settings.finish(kind)?);
        Ok(Self { kind: kind.to_owned(), settings, code_digest, method })
    }

    /// For a learner that is written in Python, the SHA-256 of its code.
    pub fn code_digest(&self) -> Option<&str> {
        self.code_digest.as_deref()
    }

    /// The name and a summary of each built-in agent.
    pub(crate) fn kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
        KINDS.iter().map(|kind| (kind.name, kind.summary))
    }

    pub(crate) fn kind(&self) -> &str {
        &self.kind
    }

    /// Every setting, defaults included.
    pub(crate) fn settings(&self) -> &Map<String, Value> {
        &self.settings
    }

    /// The simulations that it runs for each move when it is judged.
    pub(crate) fn search(&self) -> u64 {
        self.settings.get("search").and_then(Value::as_u64).unwrap_or(0)
    }

    /// The moves after which its training games are cut off, if they are.
    pub(crate) fn move_cap(&self, game: &Game) -> Option<u64> {
        let Method::Learning(options, _) = &self.method else { return None };
        game.move_cap(options.max_moves)
            .filter(|_| Self::kinds().any(|(kind, _)| kind == self.kind))
    }

    /// The policy file that it trains against, if any.
    pub(crate) fn opponent_file(&self) -> Option<&Path> {
        match &self.method {
            Method::Learning(TrainingOptions { opponent: OpponentKind::Saved(path), .. }, _) => {
                Some(path)
            }
            _ => None,
        }
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Agent({}, {:?})", self.kind, self.settings)
    }
}

fn from_pairs(pairs: &[(&str, &str)]) -> Result<Vec<Setting>> {
    pairs.iter().map(|(key, value)| Setting::from_pair(key, value)).collect()
}

impl Method {
    /// A learner with a table, and the settings that every such learner has. Without `carry`, an
    /// entry from a board alone is taken as it is.
    pub(super) fn learning<L: Learner>(
        learner: L,
        carry: Option<Carry<L>>,
        settings: &mut Settings,
    ) -> Result<Self> {
        let options = TrainingOptions::read(settings)?;
        if let Some(setting) = settings.find("pretrain").filter(|_| options.pretrain > 0)
            && carry.is_none()
            && learner.is_certain(&[learner.fresh()]).is_some()
        {
            let error = setting.refuse("0 for a learner that proves its values");
            return Err(
                error.with_help("what is proved of a board alone need not hold beside others")
            );
        }
        let (shared, carry) = (options.clone(), carry.unwrap_or(|_, alone| *alone));
        let factory =
            move |game: &Game, _: &[Game], seed, budget: &Budget| -> Result<Box<dyn DynLearner>> {
                Ok(Box::new(Trainer::new(
                    (learner.clone(), carry),
                    shared.clone(),
                    game,
                    seed,
                    budget,
                )?))
            };
        Ok(Self::Learning(options, Arc::new(factory)))
    }

    pub(super) fn of_model(
        options: TrainingOptions,
        build: impl Fn(&Game, &[Game], u64, &Budget) -> Result<Box<dyn Model>> + Send + Sync + 'static,
    ) -> Self {
        let shared = options.clone();
        let factory = move |game: &Game,
                            transfer: &[Game],
                            seed,
                            budget: &Budget|
              -> Result<Box<dyn DynLearner>> {
            let model = build(game, transfer, seed, budget)?;
            Ok(Box::new(ModelTrainer::new(model, shared.clone(), game, seed)))
        };
        Self::Learning(options, Arc::new(factory))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_beats_its_preset_which_beats_the_default() {
        let agent = Agent::new("MENACE", &[("Win", "5"), ("preset", "Michie"), ("starts", "0,25")])
            .unwrap();
        let shown =
            ["win", "beads", "credit", "starts"].map(|key| agent.settings()[key].to_string());
        assert_eq!(shown, ["5", "\"4 3 2 1\"", "\"all\"", "0.25"]);
    }

    #[test]
    fn mistakes_are_pointed_at_with_the_nearest_name() {
        for (kind, key, value, parts) in [
            ("menice", "win", "1", ["column 1", "did you mean `menace`"]),
            ("Q-learning", "alpha", "1", ["column 1", "did you mean `q`"]),
            ("q", "epsilom", "0.1", ["column 1", "did you mean `epsilon`"]),
            ("q", "epsilon", "1.5", ["column 9", "from 0 to 1"]),
            ("q", "epsilon", "NaN", ["column 9", "from 0 to 1"]),
            ("q", "opponent", "perfct", ["column 10", "did you mean `perfect`"]),
            ("menace", "preset", "michi", ["column 8", "did you mean `michie`"]),
            ("menace", "beads", "4 0", ["column 7", "one for each turn"]),
            ("mcts", "simulations", "1,000", ["column 13", "a whole number"]),
            ("perfect", "search", "10", ["column 1", "takes no settings"]),
            ("random", "symmetry", "true", ["column 1", "search"]),
            ("q", "serch", "10", ["column 1", "did you mean `search`"]),
            ("q", "pretrain", "-1", ["column 10", "a whole number"]),
        ] {
            let message = Agent::new(kind, &[(key, value)]).unwrap_err().to_string();
            assert!(parts.iter().all(|part| message.contains(part)), "{message}");
        }
    }
}
