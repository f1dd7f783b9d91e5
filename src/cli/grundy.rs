//! `cgames grundy`.

use clap::Args;

use super::output::{self, Status, Text, labelled};
use super::shared::{Destination, Format, Shared, choice, count};
use crate::Result;
use crate::commands::{self, GrundyBalance, GrundyRequest, GrundyResult, GrundySeries};
use crate::support::text;
use crate::theory::heaps::MOST_HEAPS;

const VALUES_IN_A_ROW: usize = 20;
const VALUES_SHOWN: usize = 200;
const P_POSITIONS_SHOWN: usize = 25;

/// Grundy values and their proved period, or the binary balance of one sum; --out writes a CSV and a plot
#[derive(Args, Clone)]
#[command(
    after_help = "Example:\n  cgames grundy 0.77\n  cgames grundy \"subtraction(n, [1,3,4])\" \
    --up-to 50\n  cgames grundy \"nim(3) + nim(5) + nim(9)\""
)]
pub(super) struct Arguments {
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
    destination: Destination,
}

pub(super) fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let Arguments { rule, up_to, format, destination: Destination { out, force } } =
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
        return Ok(Status::Done);
    };
    output::note(&format!("stopped after heap {up_to}: {}", output::in_one_line(limit)));
    Ok(Status::Stopped)
}

fn series(series: &GrundySeries) -> String {
    let values = &series.values[series.first..];
    let shown = &values[..values.len().min(VALUES_SHOWN)];
    let width = shown.iter().max().map_or(1, |most| most.to_string().len());
    let rows = shown.chunks(VALUES_IN_A_ROW).enumerate().map(|(row, values)| {
        let cells: String = values.iter().map(|value| format!(" {value:>width$}")).collect();
        format!("{:>5}:{cells}\n", series.first + row * VALUES_IN_A_ROW)
    });
    let more =
        if shown.len() < values.len() { "  ... (--json and --out give them all)\n" } else { "" };
    let first: Vec<String> =
        series.p_positions.iter().take(P_POSITIONS_SHOWN).map(usize::to_string).collect();
    let mut p_positions = if first.is_empty() { "none".to_owned() } else { first.join(" ") };
    if first.len() < series.p_positions.len() {
        p_positions += &format!(" ... ({} in all)", text::count(series.p_positions.len() as f64));
    }
    let largest = series.values.iter().max().unwrap_or(&0);
    format!(
        "Grundy values of {}, for heaps {} to {}\n{}{more}\n{}\n\n{}",
        series.rule,
        series.first,
        text::count(series.up_to as f64),
        rows.collect::<String>(),
        labelled([("P-positions", p_positions), ("largest value", largest.to_string())]),
        series.statement
    )
}

fn balance(&GrundyBalance { grundy: total, ref terms, ref values, .. }: &GrundyBalance) -> String {
    let digits = values.iter().max().map_or(1, |most| format!("{most:b}").len());
    let cells = |name: &str, value: u64| {
        vec![name.to_owned(), value.to_string(), format!("{value:0digits$b}")]
    };
    let mut rows = vec![["term", "value", "binary", "balancing move"].map(str::to_owned).to_vec()];
    for term in terms {
        let left = term.grundy ^ total;
        let balancing = term
            .balancing_move
            .iter()
            .map(|name| format!("{name}, which leaves {left} = {left:0digits$b}"));
        rows.push(cells(&term.game, term.grundy).into_iter().chain(balancing).collect());
    }
    rows.push(cells("XOR", total));
    let verdict = match total {
        0 => "Every binary column is even: a P-position, which whoever starts loses.".to_owned(),
        _ => format!(
            "Unbalanced: an N-position, equal to nim({total}). Whoever starts wins by balancing it."
        ),
    };
    format!("{}\n\n{verdict}", output::table(&rows))
}

impl Text for GrundyResult {
    fn text(&self) -> String {
        match self {
            GrundyResult::Series(found) => series(found),
            GrundyResult::Balance(found) => balance(found),
        }
    }
}
