//! `cgames init`.

use std::path::PathBuf;

use clap::Args;

use super::output::{self, Exit};
use super::shared::SharedOptions;
use crate::Result;
use crate::commands::{self, InitRequest, InitResult};

/// Write a commented experiment and conjecture to start from
#[derive(Args)]
#[command(after_help = "Example:\n  cgames init my-study")]
pub(super) struct InitArguments {
    /// The folder for experiment.toml and conjecture.toml [default: this one]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The same as DIR
    #[arg(long, value_name = "DIR", conflicts_with = "folder")]
    out: Option<PathBuf>,
    /// Write those two files even if they are there; one that was edited is kept under another name
    #[arg(long)]
    force: bool,
}

pub(super) fn run(arguments: &InitArguments, shared: &SharedOptions) -> Result<Exit> {
    let folder = arguments.folder.clone().or(arguments.out.clone()).unwrap_or_default();
    let written = commands::init(&InitRequest { folder, force: arguments.force })?;
    let InitResult { experiment, conjecture, warnings } = &written;
    output::warn(warnings);
    output::emit(shared, &written, || {
        format!(
            "wrote {experiment} and {conjecture}; try\n  \
            cgames check {conjecture}\n  cgames run {experiment}"
        )
    })?;
    Ok(Exit::Done)
}
