//! The properties of a game, in words.

use super::Text;
use super::columns::labelled;
use crate::support::text;
use crate::theory::properties::{Analysis, Skipping};

const POSITIONS_SHOWN: usize = 6;
const LENGTHS_SHOWN: usize = 30;

impl Text for Analysis {
    fn text(&self) -> String {
        let each = std::iter::once(self).chain(&self.boards).map(describe);
        each.collect::<Vec<_>>().join("\n\n")
    }
}

fn describe(analysis: &Analysis) -> String {
    let answer = |holds: bool| if holds { "yes" } else { "no" }.to_owned();
    let length = match (analysis.shortest, analysis.longest) {
        (1, 1) => "yes, 1 move".to_owned(),
        (shortest, longest) if shortest == longest => format!("yes, {longest} moves"),
        (shortest, longest) => format!("no, {shortest} to {longest} moves"),
    };
    let mut rows = vec![
        ("game", analysis.game.clone()),
        ("outcome", format!("{} ({})", analysis.outcome, analysis.outcome.in_words())),
        ("impartial", answer(analysis.impartial)),
        ("trivial", answer(analysis.trivial)),
        ("fixed length", length),
        ("fixed result", answer(analysis.fixed_result)),
        ("Tic-Tac-Toe Effect", answer(analysis.tic_tac_toe_effect)),
        ("maximum N-position paths", lengths(&analysis.maximum_path_lengths)),
        ("maximal N-position paths", lengths(&analysis.maximal_path_lengths)),
    ];
    if let (Some(at_start), Some(skipping)) =
        (analysis.skip_and_lose, &analysis.skip_and_lose_positions)
    {
        rows.push(("Skip-and-Lose at the start", answer(at_start)));
        rows.extend(positions(skipping));
    }
    rows.splice(1..1, analysis.from.clone().map(|from| ("from", from)));
    labelled(rows)
}

fn lengths(lengths: &[u64]) -> String {
    let shown: Vec<String> = lengths.iter().take(LENGTHS_SHOWN).map(u64::to_string).collect();
    match lengths.len() {
        0 => "none".to_owned(),
        1..=LENGTHS_SHOWN => format!("of length {}", shown.join(", ")),
        _ => format!("of length {}, ... (--json gives all)", shown.join(", ")),
    }
}

fn positions(skipping: &Skipping) -> Vec<(&'static str, String)> {
    let [count, reachable, decisive] = [skipping.count, skipping.reachable, skipping.decisive]
        .map(|count| text::count(count as f64));
    let total =
        format!("{count} of {reachable}; in {decisive} the mover has no forced win otherwise");
    let mut rows = vec![("Skip-and-Lose positions", total)];
    for skip in skipping.positions.iter().take(POSITIONS_SHOWN) {
        rows.push(("", format!("{}: {}", skip.position, skip.moves.join(", then "))));
    }
    rows.extend(
        (skipping.count > POSITIONS_SHOWN).then(|| ("", "... (--json gives more)".to_owned())),
    );
    rows
}
