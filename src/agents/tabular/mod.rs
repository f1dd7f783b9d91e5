//! Learners that keep a table with an entry for each move.

pub(crate) mod alphabeta;
pub(crate) mod bounds;
pub(crate) mod exploration;
pub(crate) mod learner;
pub(crate) mod lookup;
pub(crate) mod menace;
pub(crate) mod q;
pub(crate) mod saved_table;
pub(crate) mod table;
