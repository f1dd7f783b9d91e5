//! Exact policy evaluation and best response, over positions that have been listed.

pub(crate) mod cycles;
pub(crate) mod elimination;
pub(crate) mod evaluation;
pub(crate) mod flows;
pub(crate) mod markov;
pub(crate) mod reachable_graph;
pub(crate) mod solved_graph;
