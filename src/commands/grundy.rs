//! `grundy`.

use std::path::PathBuf;

use crate::game::heap_rule::{Code, HeapMoves};
use crate::game::{Board, HeapRule};
use crate::games::{Hexadecimal, catalogue};
use crate::notation;
use crate::notation::files::aliases_in;
use crate::notation::scope::Scope;
use crate::notation::sized_game::{SIZE, lone_board, one_heap, size_variable, sized};
use crate::notation::tree::GameExpr;
use crate::render;
use crate::results::{GrundyBalance, GrundyResult, GrundySeries};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::io::output::Claim;
use crate::support::io::source::Source;
use crate::support::text;
use crate::theory::balance;
use crate::theory::heaps::MOST_HEAPS;
use crate::theory::series::Series;
use crate::theory::{OutcomeClass, Theory};

const FILES: [&str; 3] = ["grundy.csv", "grundy.svg", "grundy.png"];

/// What [`grundy`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GrundyRequest {
    /// An octal code, a game in one variable, or one impartial game.
    pub rule: String,
    /// The last heap; by default 1,000, and more in search of a period.
    pub up_to: Option<u64>,
    /// A folder for `grundy.csv` and its plot.
    pub out: Option<PathBuf>,
    /// Whether earlier results there may be replaced.
    pub force: bool,
}

impl GrundyRequest {
    /// The request with its defaults.
    pub fn new(rule: &str) -> Self {
        Self { rule: rule.to_owned(), up_to: None, out: None, force: false }
    }
}

/// What the argument turns out to be.
enum ParsedRule {
    Heaps(HeapRule),
    /// A game, and the variable that is its size.
    Sized(GameExpr, String),
    Position(Board),
}

/// Grundy values and their proved period, or the binary balance of one sum.
///
/// # Errors
///
/// If the rule is no impartial game, or no value can be had within the budget.
pub fn grundy(request: &GrundyRequest, budget: &Budget) -> Result<GrundyResult> {
    let text = request.rule.trim();
    if request.up_to.is_some_and(|last| last > MOST_HEAPS) {
        return Err(Error::input(format!("the last heap is at most {MOST_HEAPS}")));
    }
    let source = Source::inline("rule", text);
    let claim = Claim::if_asked(request.out.as_deref(), &FILES, request.force, budget)?;
    let (first, series) = match parse_rule(&source)? {
        ParsedRule::Heaps(rule) => (0, Series::of_rule(&rule, request.up_to, budget)?),
        ParsedRule::Sized(game, variable) => {
            let board = |size| sized(&game, &variable, size);
            (usize::from(board(0)?.is_none()), Series::of_boards(board, request.up_to, budget)?)
        }
        ParsedRule::Position(_) if request.up_to.is_some() || request.out.is_some() => {
            let cause = format!(
                "a last heap and files need a game in `{SIZE}`, and {text} is one position"
            );
            return Err(Error::input(cause).with_help("write the size as n, as in kayles(n)"));
        }
        ParsedRule::Position(board) => {
            return balance(&board, source.warnings(), budget).map(GrundyResult::Balance);
        }
    };
    if series.last_heap() < first {
        return Err(series
            .stopped
            .unwrap_or_else(|| Error::input(format!("{text} starts at size {first}"))));
    }
    let period = series.proof.as_ref().map(|proof| proof.period);
    let mut found = GrundySeries {
        rule: text.to_owned(),
        first,
        up_to: series.last_heap(),
        period: period.map(|found| found.period),
        preperiod: period.map(|found| found.preperiod),
        statement: series.period_in_words(),
        p_positions: series.p_positions().filter(|&heap| heap >= first).collect(),
        values: series.values,
        stopped: series.stopped,
        warnings: source.warnings(),
    };
    if let Some(folder) = claim.map(Claim::begin).transpose()? {
        render::text::csv_rows::save_grundy(&found, &folder)?;
        found.figure()?.save(&folder, "grundy")?;
        found.warnings.extend(render::font::warning([text]).into_iter().chain(folder.warnings()));
    }
    Ok(GrundyResult::Series(found))
}

impl GrundySeries {
    /// The values as a plot, in SVG.
    ///
    /// # Errors
    ///
    /// If it cannot be drawn.
    pub fn svg(&self) -> Result<String> {
        self.figure()?.svg()
    }

    fn figure(&self) -> Result<render::figure::Figure> {
        let period = self.preperiod.zip(self.period).map(|(first, length)| first..first + length);
        render::grundy::figure(
            &aliases_in(&self.rule).apply(&self.rule),
            &self.values,
            self.first,
            period,
            &self.statement,
        )
    }
}

fn balance(board: &Board, warnings: Vec<String>, budget: &Budget) -> Result<GrundyBalance> {
    let terms = balance::terms(board, &mut Theory::new(budget))?;
    let values: Vec<u64> = terms.iter().map(|term| term.grundy).collect();
    let grundy = values.iter().fold(0, |total, value| total ^ value);
    let class = if grundy == 0 { OutcomeClass::P } else { OutcomeClass::N };
    Ok(GrundyBalance {
        game: board.to_string(),
        grundy,
        class,
        terms,
        values,
        warnings,
        period: (),
        preperiod: (),
    })
}

fn parse_rule(source: &Source) -> Result<ParsedRule> {
    let text = source.text();
    let bare = text.trim_start_matches(|c| matches!(text::plain_char(c), '"' | '\''));
    let is_code = bare.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_code =
        is_code.strip_prefix(['c', 'C']).filter(|it| it.starts_with('.')).unwrap_or(is_code);
    if is_code.starts_with(['.', '·', ',']) || is_code.is_empty() {
        if Hexadecimal::is_meant(text) {
            return parse_rule(&Source::inline("rule", &Hexadecimal::game(&source.whole(), SIZE)?));
        }
        return Ok(ParsedRule::Heaps(HeapRule(HeapMoves::TakeAndBreak(Code::read(
            &source.whole(),
        )?))));
    }
    if let Some(entry) = catalogue::find(text).filter(|entry| entry.forms[0].ends_with("(n)")) {
        return parse_rule(&Source::inline("rule", entry.forms[0]));
    }
    let game = notation::parse_game(source)?;
    if let Ok(board) = lone_board(&game, &Scope::default()) {
        return Ok(ParsedRule::Position(board));
    }
    let variable = size_variable(&game);
    let heap = one_heap(&game, &variable).filter(Board::is_normal);
    let rule = heap.and_then(|board| board.instance.heaps()).map(|heaps| heaps.rule);
    Ok(rule
        .filter(|rule| *rule != HeapRule::any_amount())
        .map_or(ParsedRule::Sized(game, variable), ParsedRule::Heaps))
}
