//! `value` and `compare`.

use std::cmp::Ordering;
use std::path::PathBuf;

use serde::Serialize;

use crate::combined::Game;
use crate::game::Board;
use crate::notation::files::aliases_in;
use crate::render;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::io::output::Claim;
use crate::theory::{OutcomeClass, Theory, Value};

/// What [`value`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ValueRequest {
    /// One board that the last move wins.
    pub game: Game,
    /// A folder for the plot of its thermograph.
    pub out: Option<PathBuf>,
    /// Whether earlier results there may be replaced.
    pub force: bool,
}

impl ValueRequest {
    /// The request with its defaults.
    pub fn new(game: Game) -> Self {
        Self { game, out: None, force: false }
    }
}

/// What [`value`] finds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ValueResult {
    /// The game, in the notation.
    pub game: String,
    /// Its canonical form, which reads back as a game.
    pub value: String,
    /// Who wins it.
    #[serde(rename = "type")]
    pub class: OutcomeClass,
    /// The size of the Nim heap that equals it, if one does.
    pub grundy: Option<u64>,
    /// What it is worth on average in a sum of many copies: a whole number, or a fraction like `-3/2`.
    pub mean: String,
    /// What a move in it is worth, written the same way. That of a number m/2^k is -1/2^k.
    pub temperature: String,
    /// Its stops as each move is taxed more, up to its temperature.
    pub thermograph: Thermograph,
    /// What in the input may not be as its author meant.
    pub warnings: Vec<String>,
}

/// The corners of each wall as `[value, tax]`, from a tax of 0 to where the two meet.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Thermograph {
    /// When Left starts.
    pub left: Vec<[f64; 2]>,
    /// When Right starts.
    pub right: Vec<[f64; 2]>,
}

impl ValueResult {
    /// The thermograph as a plot, in SVG.
    ///
    /// # Errors
    ///
    /// If it cannot be drawn.
    pub fn svg(&self) -> Result<String> {
        self.figure()?.svg()
    }

    fn figure(&self) -> Result<render::figure::Figure> {
        let Self { game, mean, temperature, thermograph: Thermograph { left, right }, .. } = self;
        let note = format!("Its mean is {mean}, and its temperature is {temperature}.");
        render::thermograph::figure(&aliases_in(game).apply(game), &note, [left, right])
    }
}

/// What [`compare`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CompareRequest {
    /// One board that the last move wins.
    pub a: Game,
    /// Another.
    pub b: Game,
}

impl CompareRequest {
    /// The request with its defaults.
    pub fn new(a: Game, b: Game) -> Self {
        Self { a, b }
    }
}

/// What [`compare`] finds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CompareResult {
    /// How `a` stands to `b`.
    pub relation: Relation,
    /// The first game's value.
    pub a: ValueResult,
    /// The second's.
    pub b: ValueResult,
    /// What in the input may not be as its author meant.
    pub warnings: Vec<String>,
}

/// How one game stands to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Relation {
    /// Either can stand for the other in any sum.
    #[serde(rename = "=")]
    Equal,
    /// Left prefers the first.
    #[serde(rename = ">")]
    Greater,
    /// Left prefers the second.
    #[serde(rename = "<")]
    Less,
    /// Whoever starts wins their difference.
    #[serde(rename = "incomparable")]
    Incomparable,
}

/// The canonical form, outcome class, mean and temperature of a last-move-wins game.
///
/// # Errors
///
/// If it is not one such board, or is too large for the budget.
pub fn value(request: &ValueRequest, budget: &Budget) -> Result<ValueResult> {
    let files = ["thermograph.svg", "thermograph.png"];
    let claim = Claim::if_asked(request.out.as_deref(), &files, request.force, budget)?;
    let (mut found, _) = valued(&request.game, &mut Theory::new(budget))?;
    if let Some(claim) = claim {
        let (figure, folder) = (found.figure()?, claim.begin()?);
        figure.save(&folder, "thermograph")?;
        found.warnings.extend(folder.warnings());
        found.warnings.extend(render::font::warning([found.game.as_str()]));
    }
    Ok(found)
}

/// Whether one last-move-wins game is equal to another, better for Left, or worse.
///
/// # Errors
///
/// As for [`value`].
pub fn compare(request: &CompareRequest, budget: &Budget) -> Result<CompareResult> {
    let theory = &mut Theory::new(budget);
    let ((a, first), (b, second)) = (valued(&request.a, theory)?, valued(&request.b, theory)?);
    let relation = match theory.values.order(first, second)? {
        Some(Ordering::Equal) => Relation::Equal,
        Some(Ordering::Greater) => Relation::Greater,
        Some(Ordering::Less) => Relation::Less,
        None => Relation::Incomparable,
    };
    let warnings = [&a.warnings[..], &b.warnings].concat();
    Ok(CompareResult { relation, a, b, warnings })
}

fn valued(game: &Game, theory: &mut Theory) -> Result<(ValueResult, Value)> {
    let value = theory.value(lone_board(game)?)?;
    let cooled = theory.values.thermograph(value)?;
    let [left, right] = cooled.corners();
    let result = ValueResult {
        game: game.full_name(),
        value: theory.values.write(value)?,
        class: theory.values.outcome_class(value)?,
        grundy: theory.values.nimber(value),
        mean: cooled.mean().to_string(),
        temperature: cooled.temperature().to_string(),
        thermograph: Thermograph { left, right },
        warnings: game.warnings().to_vec(),
    };
    Ok((result, value))
}

/// The board of a game that must have only one.
pub(super) fn lone_board(game: &Game) -> Result<&Board> {
    game.lone().ok_or_else(|| {
        Error::input(format!(
            "a combined game has no value: most boards wins {game}, not the last move"
        ))
        .with_help("join the boards with `+` for their sum, or use the command `solve`")
    })
}
