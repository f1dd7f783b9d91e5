//! `verify`, on each row of a file of positions.

use std::path::{Path, PathBuf};

use super::solve_positions::position;
use super::verify::VerifyRequest;
use crate::combined::{Game, Outcome, Position};
use crate::results::{Subject, VerifiedPosition, VerifiedPositions};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::io::csv_reader::{CsvReader, Record};
use crate::support::io::source::Source;
use crate::support::text;
use crate::verify::{Allowance, Label};

const LABELS: [&str; 4] = ["outcome", "margin", "score", "best_moves"];

/// What [`verify_positions`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyPositionsRequest {
    /// The game, the policy and the seat. Moves are played from the game's start.
    pub verify: VerifyRequest,
    /// A CSV file with a column `position` or `moves`, and any of the labels `outcome`, `margin`,
    /// `score` and `best_moves`.
    pub file: PathBuf,
}

impl VerifyPositionsRequest {
    /// The request with its defaults.
    pub fn new(verify: VerifyRequest, file: impl Into<PathBuf>) -> Self {
        Self { verify, file: file.into() }
    }
}

/// The share of a policy's moves that keep the outcome, in the positions of a file. What the labels
/// leave open is solved by search. The policy is asked about each, whether or not it could get there.
///
/// # Errors
///
/// If the file cannot be read, a row is no position of the game, a label is seen to be false, or a
/// limit comes before the first answer.
pub fn verify_positions(
    VerifyPositionsRequest { verify, file }: &VerifyPositionsRequest,
    budget: &Budget,
) -> Result<VerifiedPositions> {
    let (game, policy) = (&verify.game, verify.policy(budget)?);
    let (columns, mut labels) = read(game, file, budget)?;
    let (rows, seat) = (labels.len(), verify.seat.or(policy.seat()));
    labels.retain(|it| {
        it.position.player().is_some_and(|mover| seat.is_none_or(|seat| seat == mover))
    });
    if labels.is_empty() {
        let cause = format!("{} has no position in which the policy is to move", file.display());
        return Err(Error::input(cause));
    }
    let mut subject = Subject::from(game);
    subject.warnings.extend((labels.len() < rows).then(|| {
        let [left, rows] = [rows - labels.len(), rows].map(|rows| text::count(rows as f64));
        format!(
            "{left} of {rows} rows are left out: the game is over, or the other seat is to move"
        )
    }));
    let mut verifier = verify.verifier()?;
    if !verify.search_only && (Allowance::is_small(game) || policy.needs_truth()) {
        verifier = verifier.valuing_positions(budget)?;
    }
    let (accuracy, shares) = verifier.judge_positions(&policy, &labels, budget)?;
    let row = |(label, optimal_share): (&Label, _)| VerifiedPosition {
        position: label.position.to_string(),
        optimal_share,
    };
    let rows = labels.iter().zip(shares).map(row).collect();
    Ok(VerifiedPositions { subject, labels: columns, search: policy.simulations(), accuracy, rows })
}

/// The names of the columns of labels, and the rows.
fn read(game: &Game, path: &Path, budget: &Budget) -> Result<(Vec<String>, Vec<Label>)> {
    let source = Source::read(path, budget.memory() / 64)?;
    let (mut sheet, mut labels) =
        (CsvReader::open_any(&source, &["position", "moves"])?, Vec::new());
    LABELS.into_iter().for_each(|column| sheet.add_column(column));
    if sheet.other_headings().any(|heading| heading == "move") {
        let cause = "has a column `move`, so its rows are about moves and not positions";
        return Err(Error::input(format!("{} {cause}", path.display()))
            .with_help("give a row for each position, as the command `solve` writes for a file"));
    }
    sheet.each_row(|row| {
        budget.check()?;
        if !sheet.has("moves") && row.text("position").is_empty() {
            return Err(row.error("the position is empty"));
        }
        let position = position(game, row)?;
        let best = row.read_cell("best_moves", |source| position.read_choices(source))?;
        let best_moves = best.map(|moves| moves.iter().map(|played| played.key).collect());
        let (outcome, place) = (outcome(row, &position)?, row.place());
        labels.push(Label { position, outcome, best_moves, place });
        Ok(())
    })?;
    let columns = LABELS.into_iter().filter(|column| sheet.has(column));
    Ok((columns.map(str::to_owned).collect(), labels))
}

/// `outcome` and `margin` are Player 1's, and `score` is the mover's. Only a number's sign counts.
fn outcome(row: &Record<'_>, position: &Position) -> Result<Option<Outcome>> {
    let mover = position.player().map_or(1, |player| player.sign());
    let mut said = Vec::new();
    if !row.text("outcome").is_empty() {
        let names = [("N", Outcome::N), ("D", Outcome::D), ("P", Outcome::P)];
        let outcome = text::choose(row.text("outcome"), "outcome", &names);
        said.push(outcome.map_err(|error| error.at(&row.place_of("outcome")))?);
    }
    for (column, sign) in [("margin", 1), ("score", mover)] {
        if !row.text(column).is_empty() {
            let number = row.number(column)?;
            said.push(Outcome::of_margin(
                sign * (i32::from(number > 0.0) - i32::from(number < 0.0)),
            ));
        }
    }
    said.dedup();
    match said[..] {
        [] | [_] => Ok(said.pop()),
        _ => Err(row
            .error("the row's labels disagree on who wins")
            .with_help("`outcome` and `margin` are Player 1's, and `score` is the mover's")),
    }
}
