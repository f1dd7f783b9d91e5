//! Learners: what they may see, how they are set up, and how they train.
//!
//! A learner sees positions, legal moves and results, and nothing else: this module cannot reach the
//! solver. To add one that keeps a [`Table`], implement [`Learner`] and pass it to
//! [`Agent::from_learner`]. For any other, implement [`Model`] and [`register`] it.
//! [`Verifier::train`](crate::verify::Verifier::train) trains and judges both.

mod agent;
mod catalogue;
mod dyn_learner;
mod learner;
mod lookup;
mod model;
mod model_trainer;
mod options;
pub(crate) mod position_policy;
mod pretraining;
mod repetition;
mod same_game;
mod saved;
mod saved_table;
pub(crate) mod search;
mod settings;
mod table;
mod training;
mod training_games;

mod alphabeta;
mod bounds;
mod exploration;
mod mcts;
mod menace;
mod ntuple;
mod q;

pub use crate::graph::Row;
pub use agent::Agent;
pub use catalogue::register;
pub use learner::{Cause, Episode, Learner, Step};
pub use model::{Amount, Model, Trained, Training};
pub use table::{Playout, Table};

pub(crate) use agent::{Baseline, Method};
pub(crate) use catalogue::register_with_digest;
pub(crate) use dyn_learner::{Cost, DynLearner, Opponent, TableLearner, UniformOpponent};
pub(crate) use exploration::draw;
pub(crate) use model_trainer::trained_model;
pub(crate) use options::{OpponentKind, Reward, TrainingOptions};
pub(crate) use position_policy::{PositionPolicy, Prior};
pub(crate) use repetition::Repeated;
pub(crate) use same_game::is_spelling_of;
pub(crate) use saved::SavedLearner;
pub(crate) use settings::Setting;
pub(crate) use table::endless_game;
