//! The pictures of a game that the page steps through.

use super::packing::pack;
use crate::combined::{Ending, Position};
use crate::experiment::config::game_name::game_called;
use crate::render::diagram::Emphasis;
use crate::render::position;

/// A move as a run has stored it.
pub(super) struct StoredMove<'a> {
    pub(super) name: &'a str,
    /// The boards after it, as text.
    pub(super) boards: &'a [String],
    pub(super) title: String,
    pub(super) emphasis: Emphasis,
    /// The number of moves before it.
    pub(super) follows: usize,
}

/// Packed SVGs: the start, and the position after each move. The moves are played again for that. Where the
/// game cannot be set up as it was, as one that is written in Python, the stored text is drawn.
pub(super) fn pictures<'a>(
    (game, ending): (&str, Ending),
    start: &[String],
    moves: impl Iterator<Item = StoredMove<'a>>,
) -> String {
    let first =
        game_called(game, ending).ok().map(|game| game.start()).filter(|it| it.draw() == start);
    let mut markup = match &first {
        Some(position) => position::figure(position, None, "start"),
        None => position::plain_figure(start, "start"),
    }
    .into_svg();
    let mut positions: Vec<Option<Position>> = vec![first];
    for StoredMove { name, boards, title, emphasis, follows } in moves {
        let replayed = positions[follows].as_ref().and_then(|before| {
            let played = before.parse_move(name).ok()?;
            let after = before.play(&played).ok()?;
            (boards.is_empty() || after.draw() == boards).then_some((after, played))
        });
        let figure = match &replayed {
            Some((after, played)) => position::figure(after, Some((played, emphasis)), &title),
            None => position::plain_figure(boards, &title),
        };
        markup += &figure.into_svg();
        positions.push(replayed.map(|(after, _)| after));
    }
    pack(&markup)
}
