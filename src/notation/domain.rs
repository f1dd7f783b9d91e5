//! What a variable ranges over: `1..30`, `[hexapawn, tic]`, `impartial(day 4)` or `lists(1..)`.

use std::fmt;

use winnow::Parser;
use winnow::combinator::opt;
use winnow::stream::Stream;

use super::game_syntax::game;
use super::range::{RangeExpr, range};
use super::tokens::{self, Input, Parsed, accept, expected, list, require, since, start};
use super::tree::GameExpr;
use crate::support::error::Result;
use crate::support::io::source::{Place, Source};
use crate::support::text;

#[derive(Clone, Debug)]
pub(crate) enum DomainExpr {
    Range(RangeExpr),
    /// Whole numbers are games too, so a list of them is one of these.
    List(Vec<GameExpr>, Place),
    Family(Family, Place),
    /// Every list of numbers from the range.
    Lists(RangeExpr, Place),
}

/// Every game of a kind up to a size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Family {
    pub(crate) kind: Kind,
    pub(crate) measure: Measure,
    pub(crate) most: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Both players have the same options.
    Impartial,
    /// Both players have an option, or neither has.
    Dicotic,
    Partisan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    /// The length of the longest line of moves.
    Day,
    /// The number of different positions, the game itself and 0 included.
    Nodes,
}

const KINDS: [(&str, Kind); 3] =
    [("impartial", Kind::Impartial), ("dicotic", Kind::Dicotic), ("partisan", Kind::Partisan)];
/// Each measure with its least and greatest value.
const MEASURES: [(&str, (Measure, i64, i64)); 2] =
    [("day", (Measure::Day, 0, 6)), ("nodes", (Measure::Nodes, 1, 12))];

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, measure) = (KINDS[self.kind as usize].0, MEASURES[self.measure as usize].0);
        write!(f, "{kind}({measure} {})", self.most)
    }
}

impl DomainExpr {
    pub(crate) fn place(&self) -> &Place {
        match self {
            Self::Range(RangeExpr { place, .. })
            | Self::List(_, place)
            | Self::Family(_, place)
            | Self::Lists(_, place) => place,
        }
    }
}

pub(crate) fn parse_domain(source: &Source) -> Result<DomainExpr> {
    tokens::parse_all(source, domain)
}

/// A variable's name, as the whole of a text.
pub(crate) fn parse_name(source: &Source) -> Result<Place> {
    tokens::parse_all(source, variable)
}

/// A variable and its domain, as in `n=1..30`.
pub(crate) fn parse_binding(source: &Source) -> Result<(Place, DomainExpr)> {
    tokens::parse_all(source, |input| {
        let name = variable(input)?;
        if !accept(input, "=") {
            return Err(expected(input, "`=`").with_help("write it like n=1..30").into());
        }
        Ok((name, domain(input)?))
    })
}

pub(super) fn variable(input: &mut Input<'_>) -> Parsed<Place> {
    let name = opt(|input: &mut Input<'_>| tokens::name(input, false)).parse_next(input)?;
    name.ok_or_else(|| expected(input, "a variable's name").into())
}

fn domain(input: &mut Input<'_>) -> Parsed<DomainExpr> {
    let at = start(input);
    if accept(input, "[") {
        let (games, _) = list(input, &["]"], game)?;
        return Ok(DomainExpr::List(games, since(input, at)));
    }
    let before = input.checkpoint();
    if let Ok(name) = tokens::name(input, false)
        && accept(input, "(")
        && !["min", "max", "abs", "if", "pow", "xor"].contains(&text::fold(name.text()).as_str())
    {
        if text::fold(name.text()) == "lists" {
            let numbers = range(input)?;
            require(input, ")")?;
            return Ok(DomainExpr::Lists(numbers, since(input, at)));
        }
        let kind = choose(&name, "family of games", &KINDS)?;
        return Ok(DomainExpr::Family(family(input, kind)?, since(input, at)));
    }
    input.reset(&before);
    range(input).map(DomainExpr::Range)
}

/// After the opening bracket.
fn family(input: &mut Input<'_>, kind: Kind) -> Parsed<Family> {
    let Ok(name) = tokens::name(input, false) else {
        let help = "write it like impartial(day 4) or partisan(nodes 4)";
        return Err(expected(input, "`day` or `nodes`").with_help(help).into());
    };
    let (measure, least, greatest) = choose(&name, "measure", &MEASURES)?;
    let _ = accept(input, "<=") || accept(input, "=");
    let at = start(input);
    let Some(most) = opt(tokens::digits).parse_next(input)? else {
        return Err(expected(input, "a whole number").into());
    };
    if !(least..=greatest).contains(&most) {
        let message = format!("`{}` must be from {least} to {greatest}, not {most}", name.text());
        return Err(since(input, at).error(message).into());
    }
    require(input, ")")?;
    Ok(Family { kind, measure, most: most as usize })
}

fn choose<T: Copy>(name: &Place, what: &str, choices: &[(&str, T)]) -> Result<T> {
    text::choose(name.text(), what, choices).map_err(|error| error.at(name))
}
