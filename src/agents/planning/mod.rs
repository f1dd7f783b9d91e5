//! Monte Carlo tree search: UCT as a learner, and PUCT at play time.

pub(crate) mod puct;
pub(crate) mod uct;
