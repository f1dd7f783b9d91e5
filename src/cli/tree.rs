//! `cgames tree`.

use clap::Args;

use super::output::{self, Status};
use super::shared::{Destination, GameArguments, Shared, choice, count};
use crate::Result;
use crate::commands::{self, TreeRequest};
use crate::render::text::Text;

#[derive(Clone, Copy)]
enum Format {
    Text,
    Dot,
    Svg,
}

const FORMATS: [(&str, Format); 3] =
    [("text", Format::Text), ("dot", Format::Dot), ("svg", Format::Svg)];

/// A game's graph with each position's outcome and a best strategy; --out writes tree.dot and tree.svg
#[derive(Args)]
#[command(after_help = "Example:\n  cgames tree hexapawn --depth 3 --format svg > hexapawn.svg")]
pub(super) struct Arguments {
    #[command(flatten)]
    game: GameArguments,
    /// How many moves from the start to show [default: as deep as 60 moves allow]
    #[arg(long, value_name = "N", value_parser = count(0..=usize::MAX))]
    depth: Option<usize>,
    /// Show turned and mirrored positions once
    #[arg(long)]
    symmetry: bool,
    /// What to print
    #[arg(long, default_value = "text", ignore_case = true, value_parser = choice(&FORMATS))]
    format: Format,
    #[command(flatten)]
    destination: Destination,
}

pub(super) fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let (game, Destination { out, force }) =
        (arguments.game.read(shared)?, arguments.destination.clone());
    let request = TreeRequest {
        game,
        depth: arguments.depth,
        symmetry: arguments.symmetry,
        out,
        force,
        solver: None,
    };
    let tree = shared.call(|budget| commands::tree(&request, budget))?;
    output::warn(&tree.warnings);
    output::wrote("tree.dot and tree.svg", request.out.as_deref());
    let text = match arguments.format {
        Format::Text => tree.text(),
        Format::Dot => tree.dot(),
        Format::Svg => tree.svg()?,
    };
    output::emit(shared, &tree, || text)?;
    Ok(Status::Done)
}
