//! Doing the jobs of an experiment.

pub(crate) mod dispatch;
pub(crate) mod jobs;
pub(crate) mod runner;
pub(crate) mod schedule;
pub(crate) mod training;
pub(crate) mod work;
