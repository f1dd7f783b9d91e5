//! Text to games, positions and claims, with errors that point at the text.

pub(crate) mod arithmetic;
mod building;
pub(crate) mod domain;
mod expression_syntax;
pub(crate) mod files;
mod game_syntax;
pub(crate) mod moves;
mod position;
pub(crate) mod range;
pub(crate) mod scope;
pub(crate) mod sized_game;
#[cfg(test)]
mod tests;
mod tokens;
pub(crate) mod tree;
mod value_syntax;

use std::str::FromStr;

use crate::combined::Game;
use crate::support::error::{Error, Result};
use crate::support::io::source::Source;
use scope::Scope;
use tree::{Expr, GameExpr};

/// A game that may have variables in it.
pub(crate) fn parse_game(source: &Source) -> Result<GameExpr> {
    tokens::parse_all(source, |input| {
        // As copied from a cell in which an apostrophe kept a minus sign from being run.
        tokens::accept(input, "'");
        game_syntax::game(input)
    })
}

pub(crate) fn parse_expression(source: &Source) -> Result<Expr> {
    tokens::parse_all(source, expression_syntax::expression)
}

/// A game without variables.
pub(crate) fn read_game(source: &Source) -> Result<Game> {
    let mut game = parse_game(source)?.game(&Scope::default())?;
    game.warnings = Some(source.warnings()).filter(|all| !all.is_empty()).map(Into::into);
    Ok(game)
}

impl FromStr for Game {
    type Err = Error;

    /// Reads the notation, as in `hexapawn & poison(5)`.
    fn from_str(text: &str) -> Result<Self> {
        read_game(&Source::inline("game", text))
    }
}
