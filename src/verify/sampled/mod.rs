//! Evaluation by sampled games and by search, where the positions cannot be listed.

pub(crate) mod adversary;
mod bounds;
pub(crate) mod defeats;
pub(crate) mod evaluation;
pub(crate) mod evidence;
pub(crate) mod games;
pub(crate) mod late_mistakes;
pub(crate) mod search_opponent;
