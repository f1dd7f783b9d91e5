//! What `train` has learned, for another game or another process.

use serde_json::{Map, Value};

use super::baseline;
use crate::agents::{self, Agent, Model, SavedLearner};
use crate::combined::Game;
use crate::game::Player;
use crate::support::io::source::Source;
use crate::verify::{Policy, Verifier};
use crate::{Budget, Error, Result};

/// A policy, with the agent and the game that it came from.
#[derive(Clone)]
pub struct Learned {
    /// How it plays.
    pub policy: Policy,
    /// The game that it learned.
    pub game: Game,
    /// The kind of agent.
    pub kind: String,
    /// The agent's settings, defaults included.
    pub settings: Map<String, Value>,
}

/// What a [`Learned`] policy is made from again.
pub enum Knowledge {
    /// It is a baseline.
    None,
    /// What [`Learned::save`] gave.
    Saved(String),
    /// The trained model itself.
    Model(Box<dyn Model>),
}

impl Learned {
    /// A built-in learner as its file holds it; `None` for a baseline.
    pub fn save(&self) -> Result<Option<String>> {
        // Playing needs no opponent, whose file may be gone by then.
        let mut settings = self.settings.clone();
        settings.shift_remove("opponent");
        self.policy.saved(&Agent::of_values(&self.kind, &settings)?)
    }

    /// The same policy as the one that had these parts.
    pub fn restore(
        game: Game,
        (kind, settings): (String, Map<String, Value>),
        knowledge: Knowledge,
        budget: &Budget,
    ) -> Result<Self> {
        let policy = match knowledge {
            Knowledge::None => {
                baseline(&kind).ok_or_else(|| Error::input(format!("`{kind}` is no baseline")))?
            }
            Knowledge::Saved(text) => saved_policy(&text, &game, budget)?,
            Knowledge::Model(model) => {
                let seats = [("first", Player::One), ("second", Player::Two)];
                let seat = seats.into_iter().find(|(name, _)| settings["seat"] == *name);
                Policy::of_learner(agents::trained_model(model, &game, seat.map(|it| it.1))?)
            }
        };
        let search = settings.get("search").and_then(Value::as_u64).unwrap_or(0);
        Ok(Self { policy: policy.with_search(search)?, game, kind, settings })
    }

    /// The policy, if `game` is its own.
    pub fn for_own_game(&self, game: &Game) -> Option<Policy> {
        let is_own = game.start().is_of(&self.game) && game.start() == self.game.start();
        is_own.then(|| self.policy.clone())
    }

    /// The policy for a game that is not [its own](Self::for_own_game), with a warning if it is a
    /// table that may lack that game's positions.
    pub fn carried_over(&self, game: &Game, budget: &Budget) -> Result<(Policy, Option<String>)> {
        let outline = |game: &Game| (game.ending_in_play(), game.start().to_string());
        let (learned, has_table) = (self.game.to_string(), self.policy.has_table());
        // Under one name, they would be a file or a Python game that has changed.
        if has_table
            && learned != game.to_string()
            && outline(game) == outline(&self.game)
            && agents::is_spelling_of(&learned, game)
            && let Some(saved) = self.save()?
        {
            return Ok((saved_policy(&saved, game, budget)?, None));
        }
        let (learned, other) = (self.game.full_name(), game.full_name());
        let warning = format!(
            "the table was learned on {learned}; in {other} it moves at random wherever it has not been"
        );
        Ok((self.policy.transferred(game)?, has_table.then_some(warning)))
    }
}

fn saved_policy(text: &str, game: &Game, budget: &Budget) -> Result<Policy> {
    let saved = SavedLearner::of_source(Source::inline("the policy", text))?;
    Verifier::unsolved(game)?.saved_policy(&saved, &[], budget)
}
