//! `solve`, for each row of a file.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::subject::Subject;
use crate::combined::{CombinedRules, Game, Outcome, Position};
use crate::solver::{Detail, Engine, Solution, Tablebase};
use crate::support::budget::Budget;
use crate::support::error::{ErrorKind, Result};
use crate::support::io::csv_reader::{CsvReader, Record};
use crate::support::io::source::Source;

/// One table for the whole game serves all rows, if it takes no more memory than this.
const SHARED_TABLE_BYTES: u64 = 256 << 20;
const MOST_SHARED_STATES: f64 = 1e6;
const FEWEST_ROWS_TO_SHARE: usize = 8;

/// What [`solve_positions`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolvePositionsRequest {
    /// The game. Moves are played from its start.
    pub game: Game,
    /// A CSV file with a column `position` or `moves`. Where a row has both, they must agree.
    pub file: PathBuf,
    /// How to solve each.
    pub engine: Engine,
    /// Whether to find every best move too, which can take several times as long.
    pub best_moves: bool,
}

impl SolvePositionsRequest {
    /// The request with its defaults.
    pub fn new(game: Game, file: impl Into<PathBuf>) -> Self {
        Self { game, file: file.into(), engine: Engine::Auto, best_moves: false }
    }
}

/// What [`solve_positions`] finds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolvedPositions {
    /// The game.
    #[serde(flatten)]
    pub subject: Subject,
    /// One for each row of the file, in order.
    pub rows: Vec<SolvedPosition>,
}

/// The answer for one row.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SolvedPosition {
    /// The position, as [`Position`] writes it.
    pub position: String,
    /// The row's moves, if the file has that column.
    pub moves: Option<String>,
    /// Who wins; `None` if a limit came first.
    pub outcome: Option<Outcome>,
    /// Player 1's points minus Player 2's, under best play.
    pub margin: Option<i32>,
    /// In a game that can loop: see [`Solution::distance`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<u32>,
    /// Every move that keeps the margin, if those were asked for.
    pub best_moves: Option<Vec<String>>,
    /// The limit that left it unsolved.
    pub stopped: Option<String>,
}

/// The exact result from each position of a file. A row that meets a limit says so, and the others
/// keep their answers.
///
/// # Errors
///
/// If the file cannot be read, or a row is no position of the game. Nothing is solved then.
pub fn solve_positions(
    request: &SolvePositionsRequest,
    budget: &Budget,
) -> Result<SolvedPositions> {
    let SolvePositionsRequest { game, file, engine, best_moves } = request;
    let rows = read(game, file, budget)?;
    let detail = if *best_moves { Detail::BestMoves } else { Detail::Margin };
    let loops = game.can_loop() && matches!(engine, Engine::Auto | Engine::Retrograde);
    let shares = *engine == Engine::Auto && rows.len() >= FEWEST_ROWS_TO_SHARE && !loops;
    let mut tablebase = shares.then(|| shared_table(game, budget)).flatten();
    let mut solve = |game: &Game| {
        let found = match loops {
            true => Some(Tablebase::reusing(&mut tablebase, game, budget)?),
            false => tablebase.as_ref().filter(|tablebase| tablebase.holds(game)),
        };
        match found {
            Some(mut found) => {
                Solution::read(&mut found, &mut CombinedRules::new(game)?, "table", detail)
            }
            None => crate::solver::solve_within(game, *engine, detail, budget),
        }
    };
    let task = budget.task("positions solved", Some(rows.len() as u64));
    let mut known = FxHashMap::default();
    let answer = |(position, moves): (Position, Option<String>)| {
        let spelled = position.to_string();
        let solved = known.entry(spelled.clone());
        let solved =
            solved.or_insert_with(|| budget.check().and_then(|()| solve(position.as_game())));
        task.add(1);
        match solved {
            Err(error) if error.kind() != ErrorKind::Limit => Err(error.clone()),
            solved => Ok(SolvedPosition {
                position: spelled,
                moves,
                outcome: solved.as_ref().ok().map(|solution| solution.outcome),
                margin: solved.as_ref().ok().map(|solution| solution.margin),
                distance: solved.as_ref().ok().and_then(|solution| solution.distance),
                best_moves: solved.iter().find(|_| *best_moves).map(|it| it.best_moves.clone()),
                stopped: solved.as_ref().err().map(|error| error.message().to_owned()),
            }),
        }
    };
    let mut subject = Subject::from(game);
    subject.warnings.extend(rows.is_empty().then(|| format!("{} has no rows", file.display())));
    Ok(SolvedPositions { subject, rows: rows.into_iter().map(answer).collect::<Result<_>>()? })
}

/// Whether a table of the whole game is worth making for a file of positions.
pub(super) fn is_small(game: &Game) -> bool {
    // Nothing else solves a game that can loop.
    game.can_loop() || game.boards().iter().all(|board| board.size().states <= MOST_SHARED_STATES)
}

fn shared_table(game: &Game, budget: &Budget) -> Option<Tablebase> {
    let budget = &budget.with_memory(SHARED_TABLE_BYTES.min(budget.memory() / 2));
    is_small(game).then(|| Tablebase::new(game, budget).ok()).flatten()
}

fn read(game: &Game, path: &Path, budget: &Budget) -> Result<Vec<(Position, Option<String>)>> {
    let source = Source::read(path, budget.memory() / 64)?;
    let (sheet, mut rows) = (CsvReader::open_any(&source, &["position", "moves"])?, Vec::new());
    sheet.each_row(|row| {
        budget.check()?;
        let moves = sheet.has("moves").then(|| row.text("moves").to_owned());
        if moves.is_none() && row.text("position").is_empty() {
            return Err(row.error("the position is empty"));
        }
        rows.push((position(game, row)?, moves));
        Ok(())
    })?;
    Ok(rows)
}

pub(super) fn position(game: &Game, row: &Record<'_>) -> Result<Position> {
    let written = row.read_cell("position", |source| game.read_position(source))?;
    match (written, row.read_cell("moves", |source| game.start().read_moves(source))?) {
        (Some(written), Some(played)) if written != played => {
            Err(row.error(format!("the moves lead to {played}, which is not the row's position")))
        }
        (written, played) => Ok(written.or(played).unwrap_or_else(|| game.start())),
    }
}
