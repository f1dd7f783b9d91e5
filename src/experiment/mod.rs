//! Configuration to jobs to CSV files.
//!
//! Each job stores its result whole or not at all, and the CSV files are assembled from those
//! results in a fixed order. So threads, interruptions and shards all end in the same bytes.

mod agents;
mod assembly;
pub(crate) mod bundled;
mod checksum;
pub(crate) mod comparison;
mod compatibility;
pub(crate) mod configuration;
pub(crate) mod design;
pub(crate) mod destination;
mod dispatch;
pub(crate) mod evidence;
pub(crate) mod game_name;
pub(crate) mod games;
pub(crate) mod inputs;
pub(crate) mod integrity;
mod job_log;
mod jobs;
mod ledger;
pub(crate) mod manifest;
mod memory_limit;
pub(crate) mod merge;
mod migration;
mod older_runs;
mod outcomes;
pub(crate) mod progress;
mod recovery;
pub(crate) mod results;
pub(crate) mod rows;
mod run_tables;
pub(crate) mod runner;
mod schedule;
pub(crate) mod shard;
pub(crate) mod statistics;
mod stored_rows;
mod table;
mod unfinished;
pub(crate) mod varied;
mod work;
