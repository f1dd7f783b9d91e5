//! `cgames tree`.

use clap::Args;

use super::output::{self, Status, Text};
use super::shared::{Destination, GameArguments, Shared, choice, count};
use crate::Result;
use crate::commands::{self, Tree, TreeRequest};

/// Lines deeper than this are indented no further.
const MOST_INDENTS: usize = 40;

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

/// Each move under the one before it. A position's moves are listed the first time it is met.
fn outline(tree: &Tree) -> String {
    let mut text = format!(
        "{}: {}\n* a best strategy for {}; + other best moves; - mistakes\n\n",
        tree.title(),
        tree.nodes[0].label().join(", "),
        tree.strategist()
    );
    let mut listed = vec![false; tree.nodes.len()];
    let mut stack = vec![tree.leaving(0)];
    while let Some(untold) = stack.last_mut() {
        let Some(edge) = untold.next().map(|number| &tree.edges[number]) else {
            stack.pop();
            continue;
        };
        let mark = match (edge.strategy, edge.best) {
            (true, _) => '*',
            (_, true) => '+',
            _ => '-',
        };
        let (below, repeated) =
            (tree.leaving(edge.to), std::mem::replace(&mut listed[edge.to], true));
        let (indent, label) = (
            "  ".repeat((stack.len() - 1).min(MOST_INDENTS)),
            tree.nodes[edge.to].label().join(", "),
        );
        let remark = if repeated && !below.is_empty() { " (as above)" } else { "" };
        text += &format!("{indent}{mark} {}: {label}{remark}\n", edge.name);
        if !repeated {
            stack.push(below);
        }
    }
    text
}

impl Text for Tree {
    fn text(&self) -> String {
        outline(self)
    }
}
