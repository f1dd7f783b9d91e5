//! `cgames sweep`.

use clap::Args;

use super::output::{self, Status, Text, labelled};
use super::shared::{Destination, Format, Shared, choice};
use super::text::claims::details;
use crate::Result;
use crate::commands::{self, LearnedSweep, Suggestion, Sweep, SweepRequest, SweepResult};

/// The terminal shows this many rows and columns of a grid, and this many grids.
const MOST_SHOWN: usize = 30;
const GRIDS_SHOWN: usize = 3;

/// True results over one to three parameters, and the simplest rule that fits them; --out writes the table, the heat map and the conjecture file
#[derive(Args, Clone)]
#[command(after_help = "Examples:\n  \
    cgames sweep \"cupcake(m) & cupcake(n)\" --for m=1..12 --for n=1..12\n  \
    cgames sweep --for n=0..30 --show \"grundy(kayles(n))\" --format bfile\n  \
    cgames sweep data/runs/paper")]
pub(super) struct Arguments {
    /// The game; or the folder of a run, to infer the rule from its learners' conclusions
    #[arg(value_name = "GAME|DIR", required_unless_present = "show", allow_hyphen_values = true)]
    game: Option<String>,
    /// A parameter and its range, such as n=1..30
    #[arg(long = "for", value_name = "NAME=RANGE")]
    variables: Vec<String>,
    /// Tabulate this expression, as in "grundy(kayles(n))", in place of the margin
    #[arg(long, value_name = "EXPR", requires = "variables", allow_hyphen_values = true)]
    show: Option<String>,
    /// What to print; a b-file is for the OEIS
    #[arg(long, default_value = "text", ignore_case = true, value_parser = choice(&Format::SEQUENCES))]
    format: Format,
    #[command(flatten)]
    destination: Destination,
}

pub(super) fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let Arguments { game, variables, show, format, destination: Destination { out, force } } =
        arguments.clone();
    let game = game.unwrap_or_default();
    let request = SweepRequest {
        game,
        variables,
        show,
        out,
        force,
        seed: shared.seed,
        ending: shared.ending,
    };
    let swept = shared.call(|budget| commands::sweep(&request, budget))?;
    output::warn(match &swept {
        SweepResult::True(swept) => &swept.warnings,
        SweepResult::Shown(shown) => &shown.warnings,
        SweepResult::Learned(learned) => &learned.warnings,
    });
    match format {
        Format::Text => output::show(shared, &swept),
        Format::Latex => output::emit(shared, &swept, || swept.latex()),
        Format::BFile => swept.b_file().and_then(|file| output::emit(shared, &swept, || file)),
    }?;
    let Some(limit) = swept.stopped() else { return Ok(Status::Done) };
    output::note(&format!(
        "error: {}; this is what was found until then",
        output::in_one_line(limit)
    ));
    Ok(Status::Stopped)
}

fn suggestion(suggestion: Option<&Suggestion>, is_stopped: bool) -> Vec<(&'static str, String)> {
    let Some(Suggestion { rule, exceptions, trial, all_sizes, .. }) = suggestion else {
        let cause = match is_stopped {
            true => "none was found before the limit",
            false => "no short rule in whole-number parameters fits",
        };
        return vec![("rule", cause.to_owned())];
    };
    let mut rows = vec![("rule", rule.clone())];
    let exceptions: Vec<String> = exceptions.iter().map(ToString::to_string).collect();
    rows.extend((!exceptions.is_empty()).then(|| ("exceptions", exceptions.join("; "))));
    rows.extend(
        all_sizes.iter().map(|_| ("trial", format!("{} on {}", trial.verdict, trial.range))),
    );
    rows.extend(details(all_sizes.as_ref().unwrap_or(trial)));
    rows
}

/// The corner of the table, as one grid for each value of a third parameter.
fn grids(sweep: &Sweep) -> String {
    let grid = sweep.grid([MOST_SHOWN, MOST_SHOWN, GRIDS_SHOWN]);
    let mut blocks = Vec::new();
    for (heading, cells) in &grid.panels {
        let corner =
            [&*grid.rows.0, &*grid.columns.0].join(" \\ ").trim_start_matches(" \\ ").to_owned();
        let mut lines = vec![[vec![corner], grid.columns.1.clone()].concat()];
        for (label, row) in grid.rows.1.iter().zip(cells.rows()) {
            let cells =
                row.iter().map(|cell| cell.map_or(".".to_owned(), |result| sweep.label(result)));
            lines.push([label.clone()].into_iter().chain(cells).collect());
        }
        blocks.push(
            format!("{heading}\n{}", output::table(&lines)).trim_start_matches('\n').to_owned(),
        );
    }
    blocks.extend(
        grid.is_cut
            .then(|| "Only the first values are shown; --json and --out give all.".to_owned()),
    );
    blocks.join("\n\n")
}

impl Text for SweepResult {
    fn text(&self) -> String {
        let describe = |title: &str, table, conjecture: &Option<_>, out: &Option<String>| {
            let mut rows = suggestion(conjecture.as_ref(), self.stopped().is_some());
            rows.extend(out.clone().map(|out| ("written to", out)));
            format!("{title}\n\n{}\n\n{}", grids(table), labelled(rows))
        };
        match self {
            SweepResult::True(it) => describe(&it.game, &it.rows, &it.conjecture, &it.out),
            SweepResult::Shown(it) => {
                describe(&it.table.subject(), &it.table, &it.conjecture, &it.out)
            }
            SweepResult::Learned(learned) => {
                let describe = |LearnedSweep { game, agent, conjecture, rows }: &LearnedSweep| {
                    let rule = labelled(suggestion(conjecture.as_ref(), self.stopped().is_some()));
                    format!("{game}, as concluded by {agent}\n\n{}\n\n{rule}", grids(rows))
                };
                learned.sweeps.iter().map(describe).collect::<Vec<_>>().join("\n\n\n")
            }
        }
    }
}
