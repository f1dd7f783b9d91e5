//! What games share in reading their states back.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Player, Rules};
use crate::support::error::{Error, Result};
use crate::support::{counts, text};

const MOST_STATES_SEARCHED: usize = 1_000_000;

/// The first state that play reaches whose spelling is `text`, in any letter case.
pub(crate) fn find_state<R: Rules + ?Sized>(rules: &R, text: &str) -> Result<R::State> {
    let (wanted, mut codes) = (text.to_lowercase(), Vec::new());
    // Each state, with whether it is open.
    let mut found = IndexSet::<_, FxBuildHasher>::default();
    found.insert((rules.start(), rules.result(&rules.start(), Player::Two).is_none()));
    for index in 0..MOST_STATES_SEARCHED {
        let Some((state, open)) = found.get_index(index).cloned() else {
            return Err(Error::input(format!("play never reaches `{text}`")));
        };
        if rules.spell(&state).trim().to_lowercase() == wanted {
            return Ok(state);
        }
        for player in Player::BOTH.into_iter().filter(|_| open) {
            if found.len() < MOST_STATES_SEARCHED {
                rules.moves(&state, player, &mut codes);
            }
            let next = codes.drain(..).map(|code| rules.play(&state, player, code));
            found.extend(next.map(|next| (next.clone(), rules.result(&next, player).is_none())));
        }
    }
    let most = text::count(MOST_STATES_SEARCHED as f64);
    Err(Error::input(format!("`{text}` is not among the first {most} states"))
        .with_help("a game this large needs its own `Rules::parse_state`"))
}

/// A whole number in `range`; `what` is as in "a pile".
pub(crate) fn number(text: &str, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
    let number = counts::read(text).and_then(|number| number.try_into().ok());
    number.filter(|number| range.contains(number)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        Error::input(format!("{what} is a whole number from {least} to {most}, not `{text}`"))
    })
}

/// The whole numbers in a move's name.
pub(crate) fn numbers_in(name: &str) -> impl Iterator<Item = u64> {
    name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

/// Refuses a state that both players have won, since the first win would have ended it.
pub(crate) fn one_winner<R: Rules>(rules: &R, state: R::State) -> Result<R::State> {
    if Player::BOTH.into_iter().all(|player| rules.result(&state, player).is_some()) {
        return Err(Error::input("both players have won, but the first win ends the board"));
    }
    Ok(state)
}

/// Rows and columns, as in `3x4`.
pub(crate) fn rectangle(text: &str, longest_side: u64) -> Result<[u64; 2]> {
    let Some((rows, columns)) = text.split_once(['x', 'X', '×']) else {
        return Err(Error::input(format!("expected rows and columns, as in `3x4`, not `{text}`")));
    };
    Ok([number(rows, "a side", 1..=longest_side)?, number(columns, "a side", 1..=longest_side)?])
}

/// The items between spaces; none if the text is the word `nothing`.
pub(crate) fn items<'a>(text: &'a str, nothing: &str) -> impl Iterator<Item = &'a str> {
    if text.eq_ignore_ascii_case(nothing) { "" } else { text }.split_whitespace()
}

/// What stands in each outermost pair of round brackets. Only `between` and spaces may stand outside.
pub(crate) fn bracketed(text: &str, between: char) -> Result<Vec<&str>> {
    let (mut found, mut depth, mut start) = (Vec::new(), 0_usize, 0);
    for (at, c) in text.char_indices() {
        match (c, depth) {
            ('(', 0) => (depth, start) = (1, at + 1),
            ('(', _) => depth += 1,
            (')', 1..) => {
                depth -= 1;
                found.extend((depth == 0).then(|| &text[start..at]));
            }
            (_, 0) if text::plain_char(c) != between && !c.is_whitespace() => {
                return Err(Error::input(format!("expected `(`, found `{c}`")));
            }
            _ => {}
        }
    }
    if depth > 0 { Err(Error::input("a `(` is never closed")) } else { Ok(found) }
}
