//! Reading and writing: text, CSV, TOML and output folders.

pub(crate) mod cache;
pub(crate) mod csv_reader;
pub(crate) mod file_names;
pub(crate) mod output;
pub(crate) mod paths;
pub(crate) mod source;
pub(crate) mod toml_reader;
pub(crate) mod toml_repair;
