//! Opening the run folders of earlier releases.

pub(crate) mod columns;
pub(crate) mod compatibility;
pub(crate) mod resuming;
pub(crate) mod unchecked_runs;
