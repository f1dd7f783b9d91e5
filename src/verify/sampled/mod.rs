//! Evaluation by sampled games and by search, where the positions cannot be listed.

pub(crate) mod adversary;
pub(crate) mod defeats;
pub(crate) mod evaluation;
pub(crate) mod evidence;
pub(crate) mod games;
pub(crate) mod labelled;
pub(crate) mod late_positions;
pub(crate) mod search_opponent;
