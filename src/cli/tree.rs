//! `cgames tree`.

use clap::Args;

use super::output::{self, Exit};
use super::shared::{GameOptions, OutOptions, SharedOptions, choice, count};
use crate::Result;
use crate::commands::{self, TreeRequest};
use crate::render::text::Text;

#[derive(Clone, Copy)]
enum TreeFormat {
    Text,
    Dot,
    Svg,
}

const FORMATS: [(&str, TreeFormat); 3] =
    [("text", TreeFormat::Text), ("dot", TreeFormat::Dot), ("svg", TreeFormat::Svg)];

/// A game's graph with each position's outcome and a best strategy; --out writes tree.dot and tree.svg
#[derive(Args)]
#[command(after_help = "Example:\n  cgames tree hexapawn --depth 3 --format svg > hexapawn.svg")]
pub(super) struct TreeArguments {
    #[command(flatten)]
    game: GameOptions,
    /// How many moves from the start to show [default: as deep as 60 moves allow]
    #[arg(long, value_name = "N", value_parser = count(0..=usize::MAX))]
    depth: Option<usize>,
    /// Show turned and mirrored positions once
    #[arg(long)]
    symmetry: bool,
    /// What to print
    #[arg(long, default_value = "text", ignore_case = true, value_parser = choice(&FORMATS))]
    format: TreeFormat,
    #[command(flatten)]
    out_options: OutOptions,
}

pub(super) fn run(arguments: &TreeArguments, shared: &SharedOptions) -> Result<Exit> {
    let (game, OutOptions { out, force }) =
        (arguments.game.read(shared)?, arguments.out_options.clone());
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
        TreeFormat::Text => tree.text(),
        TreeFormat::Dot => tree.dot(),
        TreeFormat::Svg => tree.svg()?,
    };
    output::emit(shared, &tree, || text)?;
    Ok(Exit::Done)
}
