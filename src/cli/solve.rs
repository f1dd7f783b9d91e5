//! `cgames solve`.

use std::path::PathBuf;

use clap::Args;

use super::output::{self, Status, Text};
use super::shared::{GameArguments, Shared, choice};
use crate::Result;
use crate::commands::{self, SolvePositionsRequest, SolveRequest, SolveResult, SolvedPositions};
use crate::solver::{Engine, Solution};
use crate::support::io::csv_reader::{guard, io_error};
use crate::support::text;

const MOVES_SHOWN: usize = 60;

/// The exact result of a game, every best move, and one best line
#[derive(Args)]
#[command(after_help = "Examples:\n  cgames solve \"hexapawn & tictactoe\"\n  \
    cgames solve tictactoe --after \"a1, b1\"\n  \
    cgames solve \"connect(6,7,4)\" --positions endings.csv")]
pub(super) struct Arguments {
    #[command(flatten)]
    game: GameArguments,
    /// How to solve it
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = choice(&Engine::NAMES))]
    engine: Engine,
    /// Answer for each row of a CSV file with a `position` or `moves` column, as CSV
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// Also list the best moves of each row
    #[arg(long, requires = "positions")]
    best_moves: bool,
    /// Leave out the best moves and the line, which can take far longer than the margin
    #[arg(long, conflicts_with = "best_moves")]
    margin_only: bool,
}

pub(super) fn run(arguments: &Arguments, shared: &Shared) -> Result<Status> {
    let (game, engine) = (arguments.game.read(shared)?, arguments.engine);
    let Some(file) = arguments.positions.clone() else {
        let request =
            SolveRequest { game, engine, margin_only: arguments.margin_only, solver: None };
        let solved = shared.call(|budget| commands::solve(&request, budget))?;
        output::show(shared, &solved)?;
        return Ok(Status::Done);
    };
    let request = SolvePositionsRequest {
        game,
        file,
        engine,
        best_moves: arguments.best_moves,
        solver: None,
    };
    let solved = shared.call(|budget| commands::solve_positions(&request, budget))?;
    output::warn(&solved.subject.warnings);
    match shared.json {
        true => output::emit(shared, &solved, String::new),
        false => {
            output::stream(|out| write_csv(&solved, request.best_moves, out).map_err(io_error))
        }
    }?;
    let Some(unsolved) = unsolved(&solved) else { return Ok(Status::Done) };
    output::note(&unsolved);
    Ok(Status::Stopped)
}

/// Says how many rows met a limit, if any did.
pub fn unsolved(solved: &SolvedPositions) -> Option<String> {
    let unsolved: Vec<_> = solved.rows.iter().filter_map(|row| row.stopped.as_ref()).collect();
    let (first, rows) = (unsolved.first()?, solved.rows.len());
    Some(format!("{} of {rows} rows have no answer: {first}", unsolved.len()))
}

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
            rows.push(("a best line", line));
        }
        rows.push(("engine", (*engine).to_owned()));
        output::labelled(rows)
    }
}

fn write_csv(
    solved: &SolvedPositions,
    best_moves: bool,
    out: &mut dyn std::io::Write,
) -> csv::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    let moves = solved.rows.iter().any(|row| row.moves.is_some());
    let distance = solved.rows.iter().any(|row| row.distance.is_some());
    let mut write = |cells: [&str; 6]| {
        let shown = cells.into_iter().zip([true, moves, true, true, distance, best_moves]);
        out.write_record(shown.filter(|(_, shown)| *shown).map(|(cell, _)| cell))
    };
    write(["position", "moves", "outcome", "margin", "distance", "best_moves"])?;
    for row in &solved.rows {
        write([
            &row.position,
            &guard(row.moves.as_deref().unwrap_or_default()),
            &row.outcome.map(|outcome| outcome.to_string()).unwrap_or_default(),
            &row.margin.map(|margin| margin.to_string()).unwrap_or_default(),
            &row.distance.map(|distance| distance.to_string()).unwrap_or_default(),
            &guard(&row.best_moves.as_deref().unwrap_or_default().join(", ")),
        ])?;
    }
    Ok(out.flush()?)
}

fn listed(moves: &[String], complete: bool) -> String {
    match moves.len() {
        0 if complete => "none: the game is over at the start".to_owned(),
        0..=MOVES_SHOWN if complete => moves.join(", "),
        0..=MOVES_SHOWN => format!("{}, ...", moves.join(", ")),
        _ => format!("{}, ... (--json gives more)", moves[..MOVES_SHOWN].join(", ")),
    }
}
