//! The exact result of a game, in words.

use super::Text;
use super::columns::labelled;
use crate::results::{SolveResult, SolvedPositions};
use crate::solver::Solution;
use crate::support::text;

const MOVES_SHOWN: usize = 60;

impl Text for SolveResult {
    fn text(&self) -> String {
        let Self { subject, solution } = self;
        let Solution { outcome, margin, best_moves, line, line_complete, engine, .. } = solution;
        let mut rows = vec![("game", subject.game.clone())];
        rows.extend(subject.from.clone().map(|from| ("from", from)));
        rows.extend([
            ("outcome", format!("{outcome} ({})", outcome.in_words())),
            ("margin", text::signed(*margin)),
        ]);
        rows.extend(solution.distance.map(|moves| {
            (
                "distance",
                match moves {
                    0 if *line_complete && line.is_empty() => "0: the game is over".to_owned(),
                    0 => "0: the lead is already the margin".to_owned(),
                    _ => format!(
                        "{moves}: the moves of both players, against the longest resistance"
                    ),
                },
            )
        }));
        let line = match solution.line_cycle.filter(|_| line.len() <= MOVES_SHOWN) {
            Some(0) => format!("for ever {}", line.join(", ")),
            Some(at) => {
                format!("{}, and then for ever {}", line[..at].join(", "), line[at..].join(", "))
            }
            None => listed(line, *line_complete),
        };
        if solution.best_moves_complete || !best_moves.is_empty() {
            rows.push(("best moves", listed(best_moves, solution.best_moves_complete)));
            rows.extend(
                (*line_complete || !solution.line.is_empty()).then_some(("a best line", line)),
            );
        }
        rows.push(("engine", (*engine).to_owned()));
        labelled(rows)
    }
}

fn listed(moves: &[String], complete: bool) -> String {
    match moves.len() {
        0 if complete => "none: the game is over at the start".to_owned(),
        0..=MOVES_SHOWN if complete => moves.join(", "),
        0..=MOVES_SHOWN => format!("{}, ...", moves.join(", ")),
        _ => format!("{}, ... (--json gives more)", moves[..MOVES_SHOWN].join(", ")),
    }
}

/// Says how many rows met a limit, if any did.
pub fn unsolved(solved: &SolvedPositions) -> Option<String> {
    let unsolved: Vec<_> = solved.rows.iter().filter_map(|row| row.stopped.as_ref()).collect();
    let (first, rows) = (unsolved.first()?, solved.rows.len());
    Some(format!("{} of {rows} rows have no answer: {first}", unsolved.len()))
}
