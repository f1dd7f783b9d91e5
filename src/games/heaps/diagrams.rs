//! Diagrams of heaps of tokens.

use super::multiset::Heaps;
use crate::game::diagram::{Ink, Shape};
use crate::game::{Diagram, Player, Rules, spelling};

const MOST_TOKENS: u64 = 40;
const TOKENS_A_ROW: u64 = 5;
const TOKEN: f32 = 0.36;

/// Choosing a token takes it with all that follow it. Its place is named by how many those are.
pub(super) fn pile(tokens: u64) -> Diagram {
    let drawn = if tokens <= MOST_TOKENS { tokens } else { 0 };
    let size = [drawn.min(TOKENS_A_ROW) as f32, drawn.div_ceil(TOKENS_A_ROW) as f32];
    let mut diagram = Diagram { is_steady: true, ..Diagram::new(size) };
    for token in (0..drawn).rev() {
        let at = [token % TOKENS_A_ROW, token / TOKENS_A_ROW].map(|it| it as f32 + 0.5);
        diagram.outlined(at, Shape::Disc(TOKEN), Ink::DarkWood, Ink::Black);
        diagram.place(format!("take {}", tokens - token), at, [1.0; 2]);
    }
    diagram.with_notes([format!("{tokens} left")])
}

/// For a game on one pile, whose moves are named as in `take 2`.
pub(super) fn of_pile<R: Rules>(game: (&R, &R::State, Player), tokens: u64) -> Diagram {
    let taken = |name: &str| spelling::numbers_in(name).next();
    pile(tokens).with_moves(game, |_, _, name| taken(name).map(|taken| taken as usize - 1))
}

/// A row for each heap. A move is made on the first token that follows the larger part that it leaves.
pub(super) fn of_heaps<R: Rules<State = Heaps>>(game: (&R, &Heaps, Player)) -> Option<Diagram> {
    let (rules, heaps, player) = game;
    if !(1..=MOST_TOKENS).contains(&heaps.iter().sum()) {
        return None;
    }
    let (mut diagram, mut firsts) = (Diagram::new([0.0, heaps.len() as f32]), Vec::new());
    for (row, &heap) in heaps.iter().enumerate() {
        diagram.size[0] = diagram.size[0].max(heap as f32);
        firsts.push(diagram.places.len());
        for token in 0..heap {
            let at = [token as f32 + 0.5, row as f32 + 0.5];
            diagram.outlined(at, Shape::Disc(TOKEN), Ink::DarkWood, Ink::Black);
            diagram.place(format!("token {} of {heap}", token + 1), at, [1.0; 2]);
        }
    }
    Some(diagram.with_moves(game, |_, code, _| {
        let after = rules.play(heaps, player, code);
        let count = |all: &Heaps, heap| all.iter().filter(|&&it| it == heap).count();
        let row = heaps.iter().position(|&heap| count(&after, heap) < count(heaps, heap))?;
        let parts = after.iter().filter(|&&part| count(&after, part) > count(heaps, part));
        Some(firsts[row] + parts.max().map_or(0, |&larger| larger as usize))
    }))
}
