//! The engines, and the way to each.

use super::engines::listed_boards::ListedBoards;
use super::engines::table_engine::TableEngine;
use super::engines::{periodic, plain};
use super::selection::Attempts;
use super::{Detail, Oracle, Solution, Tablebase};
use crate::combined::{CombinedRules, Game, PositionKey};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::theory::heaps::bounded::Heap;

/// How to solve a game. All engines give the same margin and best moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Chooses from an estimate of the game's size.
    #[default]
    Auto,
    /// Fills a dense table over the product of the boards.
    Table,
    /// Alpha-beta search in bounded memory, for what no table holds.
    Search,
    /// Memoised minimax over real positions, or value iteration where play can loop: the reference.
    Plain,
    /// Works backwards from the ends of the game. Only this and [`Self::Plain`] solve games that can loop.
    Retrograde,
}

impl Engine {
    pub(crate) const NAMES: [(&str, Self); 5] = [
        ("auto", Self::Auto),
        ("table", Self::Table),
        ("search", Self::Search),
        ("retrograde", Self::Retrograde),
        ("plain", Self::Plain),
    ];
}

/// Below this product of the heaps' sizes, listing them all is cheaper than finding their period.
const FEWEST_PERIODIC_SIZES: f64 = 1e4;

#[cfg(test)]
pub(crate) fn solve(game: &Game, engine: Engine, budget: &Budget) -> Result<Solution> {
    solve_in_detail(game, engine, Detail::Line, budget)
}

pub(crate) fn solve_in_detail(
    game: &Game,
    engine: Engine,
    detail: Detail,
    budget: &Budget,
) -> Result<Solution> {
    let rules = &mut CombinedRules::new(game)?;
    let read = |oracle: &mut dyn Oracle, rules: &mut CombinedRules, engine: &'static str| {
        Solution::read(oracle, rules, engine, detail)
    };
    match engine {
        Engine::Plain => read(plain::oracle(game, budget).as_mut(), rules, "plain"),
        Engine::Table | Engine::Search if game.can_loop() => {
            let error = Error::input(format!("{game} can loop, so this engine cannot solve it"));
            Err(error.with_help("the engines `auto`, `retrograde` and `plain` can"))
        }
        Engine::Retrograde => read(&mut &Tablebase::retrograde(game, budget)?, rules, "retrograde"),
        Engine::Table => {
            let compiled = ListedBoards::all(rules, budget)?.reduced(budget);
            read(&mut TableEngine::new(&compiled, rules, budget)?, rules, "table")
        }
        Engine::Search => Attempts { rules, budget, read }.by_search(),
        Engine::Auto => match by_period(game, detail, budget)? {
            Some(solution) => Ok(solution),
            None => Attempts { rules, budget, read }.by_any_engine(),
        },
    }
}

/// `None` where the heaps are small, or their period is out of reach.
fn by_period(game: &Game, detail: Detail, budget: &Budget) -> Result<Option<Solution>> {
    let sizes = game.boards().iter().filter_map(Heap::of).map(|(_, tokens, _)| tokens as f64);
    if sizes.product::<f64>() < FEWEST_PERIODIC_SIZES {
        return Ok(None);
    }
    Ok(budget.unless_too_large(periodic::solve(game, detail, budget))?.flatten())
}

/// The final margin from each of the referee's `positions`, by the engine that `auto` chooses.
pub(crate) fn margins(
    rules: &mut CombinedRules,
    positions: &[PositionKey],
    budget: &Budget,
) -> Result<Vec<i32>> {
    let read = |oracle: &mut dyn Oracle, rules: &mut CombinedRules, _| {
        positions.iter().map(|position| oracle.margin(rules, position)).collect()
    };
    Attempts { rules, budget, read }.by_any_engine()
}
