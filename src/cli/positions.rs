//! `cgames positions`.

use std::io::{self, Write};

use clap::Args;

use super::interrupt;
use super::output::{self, Exit};
use super::shared::{GameOptions, SharedOptions};
use crate::Result;
use crate::commands::{self, PositionsRequest, PositionsResult};
use crate::render::text::csv_rows::write_positions;
use crate::render::text::errors::in_one_line;

/// Every reachable position and move as CSV, with the true outcome after the move
#[derive(Args)]
#[command(after_help = "Example:\n  cgames positions tictactoe > positions.csv")]
pub(super) struct PositionsArguments {
    #[command(flatten)]
    game: GameOptions,
}

pub(super) fn run(arguments: &PositionsArguments, shared: &SharedOptions) -> Result<Exit> {
    let request = PositionsRequest::new(arguments.game.read(shared)?);
    let (listed, budget) = shared.call(|budget| {
        commands::positions(&request, budget).map(|listed| (listed, budget.clone()))
    })?;
    interrupt::cancelling_output(&budget, || {
        output::stream(|out| {
            if shared.json { write_json(&listed, out) } else { write_positions(&listed, out) }
        })
    })?;
    // Under --json the object is already printed, and a second one must not follow it.
    let Some(limit) = listed.stopped() else { return Ok(Exit::Done) };
    output::note(&format!("error: the list is incomplete: {}", in_one_line(limit)));
    Ok(Exit::Stopped)
}

fn write_json(listed: &PositionsResult, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer(&mut *out, listed)?;
    writeln!(out)
}
