//! The result of `games`.

use serde::Serialize;

/// What [`games`](crate::commands::games) finds.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GamesResult {
    /// The built-in games, and then the registered ones.
    pub games: Vec<GameDescription>,
    /// The ways to join games.
    pub operators: &'static [OperatorDescription],
}

/// A game of the catalogue.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameDescription {
    /// Its name in the notation.
    pub name: &'static str,
    /// The ways to write it.
    pub forms: &'static [&'static str],
    /// Its rules in words.
    pub rules: &'static str,
    /// A small board of it.
    pub example: &'static str,
}

/// A way to build a game from others.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct OperatorDescription {
    /// How it is written.
    pub form: &'static str,
    /// What it means.
    pub meaning: &'static str,
    /// A small game that uses it.
    pub example: &'static str,
}
