//! Configuration to jobs to CSV files.
//!
//! Each job stores its result whole or not at all, and the CSV files are assembled from those
//! results in a fixed order. So threads, interruptions and shards all end in the same bytes.

pub(crate) mod config;
pub(crate) mod run;
pub(crate) mod statistics;
pub(crate) mod store;
