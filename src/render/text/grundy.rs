//! Grundy values and the balance of a sum, in words.

use super::Text;
use super::columns::{labelled, table};
use crate::results::{GrundyBalance, GrundyResult, GrundySeries};
use crate::support::text;

const VALUES_IN_A_ROW: usize = 20;
const VALUES_SHOWN: usize = 200;
const P_POSITIONS_SHOWN: usize = 25;

impl Text for GrundyResult {
    fn text(&self) -> String {
        match self {
            GrundyResult::Series(found) => series(found),
            GrundyResult::Balance(found) => balance(found),
        }
    }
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
    format!("{}\n\n{verdict}", table(&rows))
}
