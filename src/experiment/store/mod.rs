//! A run folder: its files, how they are written, and how they are checked.

pub(crate) mod assembly;
pub(crate) mod checksum;
pub(crate) mod destination;
pub(crate) mod evidence;
pub(crate) mod integrity;
pub(crate) mod job_log;
pub(crate) mod manifest;
pub(crate) mod memory_limit;
pub(crate) mod merge;
pub(crate) mod migrations;
pub(crate) mod outcomes;
pub(crate) mod recovery;
pub(crate) mod results;
pub(crate) mod rows;
pub(crate) mod run_store;
pub(crate) mod run_tables;
pub(crate) mod stored_rows;
pub(crate) mod table;
pub(crate) mod timings;
pub(crate) mod unfinished;
