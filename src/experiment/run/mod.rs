//! Doing the jobs of an experiment.

mod between_runs;
pub(crate) mod dispatch;
pub(crate) mod jobs;
pub(crate) mod runner;
pub(crate) mod schedule;
pub(crate) mod tournament;
pub(crate) mod training;
pub(crate) mod work;
