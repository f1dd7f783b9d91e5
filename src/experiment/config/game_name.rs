//! A game's name in stored files. A spreadsheet would run `-nim(2)`, so it is written `(-nim(2))`,
//! which the notation reads as the same game. Seeds and reports use the name without brackets.

use crate::combined::{Ending, Game};
use crate::support::error::Result;

use serde::{Deserialize, Deserializer, Serializer};

/// Comes between a game and its starting position.
const FROM: &str = " from ";

pub(crate) fn bracketed(name: &str) -> String {
    if !is_signed(name) {
        return name.to_owned();
    }
    let (game, _) = game_and_start(name);
    format!("({game}){}", &name[game.len()..])
}

/// Splits a name such as `nim(3) from [2] P2 lead 0`.
pub(crate) fn game_and_start(name: &str) -> (&str, Option<&str>) {
    let end = outermost(name).find(|&at| name[at..].starts_with(FROM));
    end.map_or((name, None), |end| (&name[..end], Some(&name[end + FROM.len()..])))
}

/// The name that [`bracketed`] was given.
pub(crate) fn bare(name: &str) -> String {
    let end = outermost(name).find(|&at| at > 0);
    let (game, start) = name.split_at(end.unwrap_or(name.len()));
    match game.strip_prefix('(').and_then(|game| game.strip_suffix(')')) {
        Some(game) if is_signed(game) && (start.is_empty() || start.starts_with(FROM)) => {
            format!("{game}{start}")
        }
        _ => name.to_owned(),
    }
}

fn is_signed(name: &str) -> bool {
    name.trim_start().starts_with(['-', '+'])
}

/// The places in the text that lie within no brackets or quotes.
fn outermost(text: &str) -> impl Iterator<Item = usize> {
    let (mut depth, mut quote) = (0_usize, None);
    text.char_indices().filter_map(move |(at, letter)| {
        let is_outside = depth == 0 && quote.is_none();
        match (quote, letter) {
            (Some(open), _) if open == letter => quote = None,
            (None, '"' | '\'') => quote = Some(letter),
            (None, '(') => depth += 1,
            (None, ')') => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_outside.then_some(at)
    })
}

pub(crate) fn serialize<S: Serializer>(name: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&bracketed(name))
}

pub(crate) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    String::deserialize(deserializer).map(|name| bare(&name))
}

/// The game that has this name in a run's folder.
pub(crate) fn game_called(name: &str, ending: Ending) -> Result<Game> {
    let (game, from) = game_and_start(name);
    game.parse::<Game>()?.with_ending(ending).starting(from, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_signed_game_gets_brackets_and_it_loses_them_again() {
        for (name, stored) in [
            ("-1 & hexapawn", "(-1 & hexapawn)"),
            ("+-1", "(+-1)"),
            ("-nim(2) from [1] P2 lead 0", "(-nim(2)) from [1] P2 lead 0"),
            (r#"-graph("a) from b.csv")"#, r#"(-graph("a) from b.csv"))"#),
            ("(-1 + 2) + (3 + 4)", "(-1 + 2) + (3 + 4)"),
            ("(all)", "(all)"),
            ("nim(2) + -1", "nim(2) + -1"),
        ] {
            assert_eq!((bracketed(name).as_str(), bare(stored).as_str()), (stored, name));
            assert_eq!(bare(name), name);
        }
    }
}
