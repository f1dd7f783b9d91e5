//! Solving a lone last-move-wins board by its Grundy value or its canonical form.

use crate::combined::Game;
use crate::solver::{Detail, LONGEST_LINE, Solution};
use crate::support::error::Result;
use crate::theory::Theory;
use crate::theory::sum_position::SumPosition;
use crate::theory::sum_value::{MoveQuery, SumValue};

/// A huge heap can have more winning moves than anyone could read.
const MOST_WINNING_MOVES: usize = 100_000;
/// In a lost position every move keeps the margin.
const MOST_LOSING_MOVES: usize = 1000;

pub(crate) fn solve(game: &Game, detail: Detail, theory: &mut Theory) -> Result<Solution> {
    let start = SumPosition::of(&game.boards()[0], theory)?;
    let first = game.first_turn();
    let lost = start.value.is_safe_for(first.opponent(), &mut theory.values)?;
    let winner = if lost { first.opponent() } else { first };
    let margin = game.lead + game.player.map_or(0, |_| winner.sign());
    if detail == Detail::Margin {
        return Ok(Solution::of_margin(margin, "values"));
    }
    let wanted = |player, most| MoveQuery {
        player,
        beside: (player == winner).then_some(SumValue::ZERO),
        most,
    };

    let most = if lost { MOST_LOSING_MOVES } else { MOST_WINNING_MOVES };
    let mut best_moves = start.find(wanted(first, most + 1), theory)?.names;
    let best_moves_complete = best_moves.len() <= most;
    best_moves.truncate(most);

    let (mut line, mut player) = (Vec::new(), first);
    let mut found = start.find(wanted(player, 1), theory)?;
    while let Some(next) =
        found.next.take_if(|_| detail == Detail::Line && line.len() < LONGEST_LINE)
    {
        theory.values.budget.check()?;
        line.append(&mut found.names);
        player = player.opponent();
        found = next.find(wanted(player, 1), theory)?;
    }
    let line_complete = found.next.is_none();
    let bare = Solution::of_margin(margin, "values");
    Ok(Solution { best_moves, best_moves_complete, line, line_complete, ..bare })
}
