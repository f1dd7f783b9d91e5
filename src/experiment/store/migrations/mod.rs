//! Opening the run folders of earlier releases. A key that is only lacking has a serde default instead.

pub(crate) mod columns;
pub(crate) mod compatibility;
pub(crate) mod job_files;
pub(crate) mod manifests;
pub(crate) mod resuming;
pub(crate) mod unchecked_runs;
pub(crate) mod without_checksums;
