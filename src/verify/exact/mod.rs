//! Exact policy evaluation and best response, over positions that have been listed.

pub(super) mod cycles;
mod elimination;
pub(super) mod evaluation;
mod flows;
mod markov;
pub(super) mod reachable_graph;
pub(super) mod solved_graph;
