//! From a TOML file to the games, agents and claims of an experiment.

pub(crate) mod agents;
pub(crate) mod bundled;
pub(crate) mod configuration;
pub(crate) mod design;
pub(crate) mod game_name;
pub(crate) mod games;
pub(crate) mod grid;
pub(crate) mod inputs;
pub(crate) mod shard;
