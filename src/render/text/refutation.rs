//! The game that beats a policy, in words.

use crate::support::text;
use crate::verify::Verification;

/// Pictures are set side by side up to this width.
const PAGE_WIDTH: usize = 100;
/// Of a longer game, only the moves around the mistake and the last one are drawn.
const MOST_DRAWN: usize = 24;
const MOST_NAMED: usize = 20;

pub(super) fn refutation(found: &Verification) -> Option<String> {
    let game = found.refutation.as_ref()?;
    let remarks = game.remarks(found.true_outcome);
    let which = if game.shortest { "The shortest game" } else { "A game" };
    let mut text = format!("{which} that beats it, with the policy as Player {}:\n", game.seat);
    let drawn = |&index: &usize| {
        game.steps.len() <= MOST_DRAWN
            || index.abs_diff(game.mistake) <= 2
            || index + 1 == game.steps.len()
    };
    let picture = |index: usize| {
        let step = &game.steps[index];
        let mark = remarks[index].map_or(String::new(), |remark| format!("  <- {remark}"));
        let caption = format!("{}. P{} {}{mark}", index + 1, step.player, step.name);
        std::iter::once(caption).chain(step.boards.iter().cloned()).collect::<Vec<_>>()
    };
    let (mut shelves, mut used) = (Vec::<Vec<Vec<String>>>::new(), 0);
    for picture in (0..game.steps.len()).filter(drawn).map(picture) {
        let width = picture.iter().map(|line| line.chars().count() + 6).max().unwrap_or(0);
        used += width;
        match shelves.last_mut().filter(|_| used <= PAGE_WIDTH) {
            Some(shelf) => shelf.push(picture),
            None => {
                shelves.push(vec![picture]);
                used = width;
            }
        }
    }
    for shelf in shelves {
        text += &format!("\n{}\n", text::side_by_side(&shelf, "      ").join("\n"));
    }
    let mut right = game.right_moves[..game.right_moves.len().min(MOST_NAMED)].join(", ");
    if game.right_moves.len() > MOST_NAMED {
        right += ", ...";
    }
    let name = game.steps.get(game.mistake).map_or("", |step| &step.name);
    let (number, end) = (game.mistake + 1, game.outcome.in_words());
    let fault = match game.no_progress {
        true => "It keeps the outcome in hand, but makes no progress with",
        false => "The first losing move is",
    };
    text += &format!("\nThe result: {end}. {fault} move {number}, {name}. Right there: {right}.");
    let guaranteed = found.guaranteed.map_or([None; 2], |seats| seats.map(Some));
    Some(
        game.caveats(found.true_outcome, guaranteed).iter().fold(text, |all, one| all + "\n" + one),
    )
}
