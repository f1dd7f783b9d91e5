//! `cgames grundy`.

use clap::Args;

use super::output::{self, Exit};
use super::shared::{Format, OutOptions, SharedOptions, choice, count};
use crate::Result;
use crate::commands::{self, GrundyRequest, GrundyResult, GrundySeries};
use crate::render::text::errors::in_one_line;
use crate::theory::heaps::MOST_HEAPS;

/// Grundy values and their proved period, or the binary balance of one sum; --out writes a CSV and a plot
#[derive(Args, Clone)]
#[command(
    after_help = "Example:\n  cgames grundy 0.77\n  cgames grundy \"subtraction(n, [1,3,4])\" \
    --up-to 50\n  cgames grundy \"nim(3) + nim(5) + nim(9)\""
)]
pub(super) struct GrundyArguments {
    /// An octal code, a game in n, or one impartial game
    #[arg(allow_hyphen_values = true)]
    rule: String,
    /// The last heap [default: 1000, and more in search of a period]
    #[arg(long, value_name = "N", value_parser = count(0..=MOST_HEAPS))]
    up_to: Option<u64>,
    /// What to print; a b-file is for the OEIS
    #[arg(long, default_value = "text", ignore_case = true, value_parser = choice(&Format::SEQUENCES))]
    format: Format,
    #[command(flatten)]
    out_options: OutOptions,
}

pub(super) fn run(arguments: &GrundyArguments, shared: &SharedOptions) -> Result<Exit> {
    let GrundyArguments { rule, up_to, format, out_options: OutOptions { out, force } } =
        arguments.clone();
    let request = GrundyRequest { rule, up_to, out, force };
    let found = shared.call(|budget| commands::grundy(&request, budget))?;
    output::warn(match &found {
        GrundyResult::Series(found) => &found.warnings,
        GrundyResult::Balance(found) => &found.warnings,
    });
    output::wrote("grundy.csv, grundy.svg and grundy.png", request.out.as_deref());
    match format {
        Format::Text => output::show(shared, &found),
        Format::Latex => output::emit(shared, &found, || found.latex()),
        Format::BFile => found.b_file().and_then(|file| output::emit(shared, &found, || file)),
    }?;
    let GrundyResult::Series(GrundySeries { stopped: Some(limit), up_to, .. }) = &found else {
        return Ok(Exit::Done);
    };
    output::note(&format!("stopped after heap {up_to}: {}", in_one_line(limit)));
    Ok(Exit::Stopped)
}
