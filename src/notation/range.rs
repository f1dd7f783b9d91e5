//! Ranges of whole numbers: `1..30`, the endless `1..`, or a lone `7`.

use super::expression_syntax::expression;
use super::tokens::{self, Input, Parsed, accept, since, start};
use super::tree::Expr;
use crate::support::error::Result;
use crate::support::io::source::{Place, Source};

/// Both ends are included, and may use the variables before this one.
#[derive(Clone, Debug)]
pub(crate) struct RangeExpr {
    pub(crate) first: Expr,
    /// `None` if the range has no end.
    pub(crate) last: Option<Expr>,
    pub(crate) place: Place,
}

pub(crate) fn parse_range(source: &Source) -> Result<RangeExpr> {
    tokens::parse_all(source, range)
}

pub(super) fn dots(input: &mut Input<'_>) -> bool {
    accept(input, "..=") || accept(input, "..") || accept(input, "…")
}

pub(super) fn range(input: &mut Input<'_>) -> Parsed<RangeExpr> {
    let at = start(input);
    let first = expression(input)?;
    let last = if dots(input) {
        if tokens::comes_next(input, ")") || input.is_empty() {
            None
        } else {
            Some(expression(input)?)
        }
    } else {
        Some(first.clone())
    };
    Ok(RangeExpr { first, last, place: since(input, at) })
}
