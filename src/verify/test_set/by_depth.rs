//! A test set drawn by random play, with as many positions at each depth as it can have.
//!
//! It works back from the end of the game, and stops at the first depth that is too hard. Leaving
//! out single positions would keep those that are easy to solve, which may be easy to play too.

use std::cmp::Reverse;

use super::{Case, DEFAULT_POSITIONS, TestSet};
use crate::combined::{CombinedRules, Game, Position};
use crate::game::Player;
use crate::solver::Solver;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::random::Random;
use crate::support::text;
use crate::verify::random_play::RandomPlay;

/// A default set is smaller where games are so long that drawing them would take more than the work.
const FEWEST_POSITIONS: usize = 30;
/// It gives up after so many games for each position, where few are decisive.
const GAMES_A_POSITION: usize = 30;
/// A depth is given up after so many positions in a row that are not decisive.
const MOST_FRUITLESS: usize = 40;

pub(super) struct Draw<'a> {
    game: &'a Game,
    play: RandomPlay<'a>,
    count: usize,
    games_left: usize,
    budget: &'a Budget,
}

/// Gives Player 1's margin after each move of each position, or `None` if they are too hard. Only
/// the signs need be right. It is told whether their depth is new.
type Solve<'s> = &'s mut dyn FnMut(&[Position], bool) -> Result<Option<Vec<Vec<i32>>>>;

impl<'a> Draw<'a> {
    pub(super) fn new(
        game: &'a Game,
        count: Option<usize>,
        work: f64,
        random: &'a mut Random,
        budget: &'a Budget,
    ) -> Result<Self> {
        let play = RandomPlay::new(game, random, budget)?;
        let affordable = (work / play.work_a_game()) as usize;
        let default = affordable.clamp(FEWEST_POSITIONS, DEFAULT_POSITIONS);
        let games_left = if count.is_some() { usize::MAX } else { default * GAMES_A_POSITION };
        let count = count.unwrap_or(default);
        budget.fit(count as f64 * 2000.0, || {
            format!("a test set of {} positions", text::count(count as f64))
        })?;
        Ok(Self { game, play, count, games_left, budget })
    }

    /// With all the time that the solver needs.
    pub(super) fn exactly(&mut self, solver: &Solver, budget: &Budget) -> Result<TestSet> {
        self.draw(&mut |positions, _| {
            budget.unless_too_large(solver.move_margins(positions, budget))
        })
    }

    /// With a search that lists no more than `work` moves, of which half may go into earlier depths.
    pub(super) fn within(
        &mut self,
        work: f64,
        solver: &Solver,
        budget: &Budget,
    ) -> Result<TestSet> {
        let rules = &mut CombinedRules::new(self.game)?;
        solver.bounded(false, budget, |solver| {
            let work = solver.scaled(work);
            self.draw(&mut |positions, is_new| {
                solver.allow(if is_new { work / 2 } else { work }.saturating_sub(solver.work()));
                let margins = |position: &Position| {
                    let (key, sign) =
                        (rules.key(position), position.player().map_or(1, Player::sign));
                    let results = solver.move_values(rules, &key).transpose()?;
                    Some(results.map(|all| all.into_iter().map(|result| sign * result).collect()))
                };
                positions.iter().map(margins).collect::<Option<Result<_>>>().transpose()
            })
        })
    }

    fn draw(&mut self, solve: Solve<'_>) -> Result<TestSet> {
        let mut open = self.play.depths(..);
        open.truncate(self.count);
        open.sort_by_key(|&depth| Reverse(depth));
        let (mut cases, mut too_hard, mut is_new) = (Vec::new(), None, true);
        let task = self.budget.task("test positions", Some(self.count as u64));
        // What one depth lacks is made up by the others in the next pass.
        while cases.len() < self.count && !open.is_empty() {
            let (missing, depths) = (self.count - cases.len(), std::mem::take(&mut open));
            for (at, &depth) in depths.iter().enumerate() {
                let wanted = missing / depths.len() + usize::from(at < missing % depths.len());
                let Some(found) = self.at_depth(depth, wanted, is_new, solve)? else {
                    too_hard = too_hard.or(is_new.then_some(depth));
                    break;
                };
                open.extend((found.len() == wanted).then_some(depth));
                cases.extend(found);
                task.set(cases.len() as u64);
            }
            is_new = false;
        }
        cases.sort_by_key(|case| case.depth);
        let omitted = too_hard.map(|depth| match (cases.is_empty(), depth) {
            (true, _) => "its positions are out of the solver's reach".to_owned(),
            (_, 0) => "the start is out of the solver's reach".to_owned(),
            _ => format!("depths 0 to {} are out of the solver's reach", text::count(depth as f64)),
        });
        Ok(TestSet { cases, method: "random play", coverage: 0.0, omitted })
    }

    /// Fewer than are `wanted` if no more are found, and `None` if they are too hard.
    fn at_depth(
        &mut self,
        depth: usize,
        wanted: usize,
        is_new: bool,
        solve: Solve<'_>,
    ) -> Result<Option<Vec<Case>>> {
        let (mut cases, mut fruitless, mut is_exhausted) = (Vec::new(), 0, false);
        while cases.len() < wanted && fruitless < MOST_FRUITLESS && !is_exhausted {
            let (mut positions, missing) = (Vec::new(), wanted - cases.len());
            while positions.len() < missing.min(self.games_left)
                && let Some(position) = self.play.new_position(depth)?
            {
                positions.push(position);
            }
            self.games_left -= positions.len();
            is_exhausted = positions.len() < missing;
            let Some(margins) = solve(&positions, is_new)? else { return Ok(None) };
            for (position, margins) in positions.into_iter().zip(margins) {
                let case = Case::of_margins(position, Some(depth as u32), &margins);
                fruitless = if case.is_decisive() { 0 } else { fruitless + 1 };
                cases.extend(Some(case).filter(Case::is_decisive));
            }
        }
        Ok(Some(cases))
    }
}
