//! What training is for every learner: its settings, its games and its file.

pub(crate) mod dyn_learner;
pub(crate) mod episodes;
pub(crate) mod options;
pub(crate) mod pretraining;
pub(crate) mod same_game;
pub(crate) mod saved;
pub(crate) mod table_trainer;
