//! `cgames completions`.

use clap::Args;
use clap_complete::Shell;
use serde_json::json;

use super::output::{self, Exit};
use super::shared::SharedOptions;
use crate::support::error::Result;

/// Print a script that makes a shell complete commands and flags
#[derive(Args)]
#[command(
    after_help = "Example:\n  cgames completions bash > ~/.local/share/bash-completion/completions/cgames"
)]
pub(super) struct CompletionsArguments {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(
    arguments: &CompletionsArguments,
    shared: &SharedOptions,
    mut command: clap::Command,
) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "cgames", &mut script);
    let script = String::from_utf8_lossy(&script);
    output::emit(shared, &json!({ "script": script }), || script.to_string())?;
    Ok(Exit::Done)
}
