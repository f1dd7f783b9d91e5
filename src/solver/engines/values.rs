//! Solving a game by whatever suits it: values for a lone sum or a large heap, a rule for many
//! impartial boards, else an engine.

use crate::combined::{CombinedRules, Game, Outcome, PositionKey};
use crate::game::Board;
use crate::games::operators::Operator;
use crate::solver::{self, Detail, Engine, LONGEST_LINE, Solution};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::limits::Limits;
use crate::theory::Theory;
use crate::theory::sum_position::{SumPosition, has_formula};
use crate::theory::sum_value::{MoveQuery, SumValue};

/// A huge heap can have more winning moves than anyone could read.
const MOST_WINNING_MOVES: usize = 100_000;
/// In a lost position every move keeps the margin.
const MOST_LOSING_MOVES: usize = 1000;
/// A lone game with fewer moves than this in all of its positions is left to the engines.
const SMALL_GAME: f64 = 1e5;

/// The exact result of a game, its best moves and a line of best play.
///
/// Under [`Engine::Auto`], a lone sum or a large heap is solved by Grundy values or canonical
/// forms, so that its size hardly matters. Many impartial boards are solved by a rule in the counts
/// of their classes, if one can be proved.
///
/// # Errors
///
/// With [`ErrorKind::Limit`](crate::ErrorKind::Limit) if the game is too large for `limits`.
pub fn solve(game: &Game, engine: Engine, limits: &Limits) -> Result<Solution> {
    solve_within(game, engine, Detail::Line, &Budget::new(*limits))
}

pub(crate) fn solve_within(
    game: &Game,
    engine: Engine,
    detail: Detail,
    budget: &Budget,
) -> Result<Solution> {
    let suited =
        |board: &&Board| engine == Engine::Auto && board.is_normal() && suits_values(board);
    if engine == Engine::Auto
        && !game.can_loop()
        && let Some(solution) = super::classes::solve(game, detail, budget)?
    {
        return Ok(solution);
    }
    let Some(board) = game.lone().filter(suited) else {
        return solver::solve_in_detail(game, engine, detail, budget);
    };
    let by_values = |budget: &Budget| by_values(game, board, detail, budget);
    let by_engines = |budget: &Budget| solver::solve_in_detail(game, engine, detail, budget);
    // Values are far quicker on a board that soon falls apart, and a search on one that does not.
    let is_unclear = board.operator().is_none() && !has_formula(board);
    if is_unclear
        && budget.threads() > 1
        && let Some(solution) = budget.unless_too_large(budget.race(by_values, by_engines))?
    {
        return Ok(solution);
    }
    // A form can be out of reach where a search for the winner alone is not.
    by_values(budget).or_else(|error| by_engines(budget).map_err(|_| error))
}

/// The final margin from each of the referee's `positions`.
pub(crate) fn margins(
    rules: &mut CombinedRules,
    positions: &[PositionKey],
    budget: &Budget,
) -> Result<Vec<i32>> {
    let is_suited = |board: &Board| board.is_normal() && has_formula(board) && suits_values(board);
    if !rules.game().lone().is_some_and(is_suited) {
        return solver::margins(rules, positions, budget);
    }
    let theory = &mut Theory::new(budget);
    let margin = |key: &PositionKey| {
        let Some(mover) = key.player else { return Ok(key.lead) };
        budget.check()?;
        let value = SumPosition::of(&rules.position(key).as_game().boards()[0], theory)?.value;
        let is_lost = value.is_safe_for(mover.opponent(), &mut theory.values)?;
        Ok(key.lead + if is_lost { -mover.sign() } else { mover.sign() })
    };
    positions.iter().map(margin).collect()
}

fn suits_values(board: &Board) -> bool {
    let is_large = board.size().moves_in_all() > SMALL_GAME;
    match board.operator() {
        Some(Operator::Negative(inner) | Operator::Chosen(inner)) => suits_values(&inner),
        Some(Operator::Sum(_)) => true,
        Some(Operator::Options(_) | Operator::Numeral(_)) => is_large,
        // With cuts, finding who wins one board is far easier than finding its value.
        None => is_large && (has_formula(board) || board.instance.splits() && !board.has_cuts()),
    }
}

fn by_values(game: &Game, board: &Board, detail: Detail, budget: &Budget) -> Result<Solution> {
    let theory = &mut Theory::new(budget);
    let start = SumPosition::of(board, theory)?;
    let first = game.first_turn();
    let lost = start.value.is_safe_for(first.opponent(), &mut theory.values)?;
    let winner = if lost { first.opponent() } else { first };
    let margin = game.lead + game.player.map_or(0, |_| winner.sign());
    let wanted = |player, most| MoveQuery {
        player,
        beside: (player == winner).then_some(SumValue::ZERO),
        most,
    };

    let most = if detail == Detail::Margin {
        0
    } else if lost {
        MOST_LOSING_MOVES
    } else {
        MOST_WINNING_MOVES
    };
    let mut best_moves = start.find(wanted(first, most + 1), theory)?.names;
    let best_moves_complete = best_moves.len() <= most;
    best_moves.truncate(most);

    let (mut line, mut player) = (Vec::new(), first);
    let mut found = start.find(wanted(player, 1), theory)?;
    while let Some(next) =
        found.next.take_if(|_| detail == Detail::Line && line.len() < LONGEST_LINE)
    {
        budget.check()?;
        line.append(&mut found.names);
        player = player.opponent();
        found = next.find(wanted(player, 1), theory)?;
    }
    Ok(Solution {
        outcome: Outcome::of_margin(margin),
        margin,
        best_moves,
        best_moves_complete,
        line,
        line_complete: found.next.is_none(),
        line_cycle: None,
        distance: None,
        engine: "values",
    })
}
