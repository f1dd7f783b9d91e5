//! `explore`: what its page may ask. Each question holds its whole game so far, so pages share no state.

mod offers;
mod policy;

use std::path::PathBuf;
use std::sync::{Condvar, Mutex, PoisonError};

use serde::Deserialize;

use super::play::{Match, Opponent, PlayRequest, play};
use crate::combined::{Ending, Game, Outcome};
use crate::experiment::config::game_name::game_called;
use crate::notation::files::files_in;
use crate::results::explore::{Menu, MoveValue};
use crate::solver::{Solution, Solver};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::sync::locked;
use offers::Offer;

/// The games and the policies that stay set up, with their tables.
const MOST_KEPT: usize = 6;
/// One question gets this share of the memory, so that another page's has room beside it.
const SHARE: u64 = 2;

/// What [`explore`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExploreRequest {
    /// The game that the page opens with.
    pub game: Option<Game>,
    /// A policy for that game, to show beside the truth and to play against.
    pub opponent: Option<Opponent>,
    /// A run's folder, whose games and learners are offered.
    pub folder: Option<PathBuf>,
    /// For the games that are typed in the page.
    pub ending: Ending,
    /// The source of all randomness.
    pub seed: u64,
    /// See [`PlayRequest::search`].
    pub search: Option<u64>,
    /// See [`PlayRequest::solver`].
    pub solver: Option<Solver>,
}

impl Default for ExploreRequest {
    fn default() -> Self {
        let (game, opponent, folder, search, solver, ending) = Default::default();
        Self { game, opponent, folder, ending, seed: 1, search, solver }
    }
}

/// A position, as a page names it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Question {
    game: String,
    moves: Vec<String>,
    /// An index among the menu's policies.
    policy: Option<usize>,
    /// Tells one game against a policy from the next.
    round: u64,
    /// The moves to be valued, and the time for that.
    wanted: Vec<String>,
    pub(crate) seconds: Option<f64>,
}

/// A game at its start, against a policy from the menu or against perfect play.
type Setup = ((String, Option<usize>), Match, Solver);

/// The games, solvers and policies behind the explorer's page.
pub struct Explorer {
    request: ExploreRequest,
    offers: Vec<Offer>,
    /// The request's own game and policy, which are never dropped.
    own: Vec<Setup>,
    /// The last used is the last.
    kept: Mutex<Vec<Setup>>,
    solving: (Mutex<Vec<Budget>>, Condvar),
}

/// Sets up what the explorer's page shows. A learner that is named is trained now.
///
/// # Errors
///
/// If the policy or the folder cannot be read, or a policy is given without a game.
pub fn explore(request: &ExploreRequest, budget: &Budget) -> Result<Explorer> {
    let (offers, (kept, solving)) = (offers::of(request)?, Default::default());
    let mut explorer =
        Explorer { request: request.clone(), offers, own: Vec::new(), kept, solving };
    if let Some(game) = &request.game {
        let solver = Solver::continuing(request.solver.as_ref(), game);
        for policy in [None].into_iter().chain((!explorer.offers.is_empty()).then_some(Some(0))) {
            explorer.own.push(explorer.set_up(&game.full_name(), policy, &solver, budget)?);
        }
    }
    Ok(explorer)
}

impl Explorer {
    /// What in its game or its policy's file may not be as its author meant.
    pub fn warnings(&self) -> &[String] {
        self.own.last().map_or(&[], |(_, game, _)| game.warnings())
    }

    pub(crate) fn menu(&self) -> Result<Menu> {
        offers::menu(self.request.game.as_ref().map(Game::full_name), &self.offers)
    }

    fn set_up(
        &self,
        name: &str,
        policy: Option<usize>,
        solver: &Solver,
        budget: &Budget,
    ) -> Result<Setup> {
        let mut request = PlayRequest::new(solver.game().clone());
        (request.seed, request.solver) = (self.request.seed, Some(solver.clone()));
        if let Some(index) = policy {
            let offer = self.offers.get(index).filter(|offer| offer.game == name);
            let offer =
                offer.ok_or_else(|| Error::input(format!("there is no such policy for {name}")))?;
            (request.opponent, request.search) = (offer.opponent.clone(), self.request.search);
        }
        Ok(((name.to_owned(), policy), play(&request, budget)?, solver.clone()))
    }

    /// Only a game of the run's folder may read a file.
    fn read_game(&self, name: &str) -> Result<Game> {
        if let Some(offer) = self.offers.iter().find(|offer| offer.game == name) {
            return game_called(name, offer.ending);
        }
        if !files_in(name).is_empty() {
            return Err(Error::input("a game that is typed in the page cannot read a file")
                .with_help("name it when you start the explorer"));
        }
        Ok(name.parse::<Game>()?.with_ending(self.request.ending))
    }

    fn setup(&self, name: &str, policy: Option<usize>, budget: &Budget) -> Result<Setup> {
        let is_wanted = |(key, ..): &Setup| key.0 == name && key.1 == policy;
        let mut kept = locked(&self.kept);
        if let Some(at) = kept.iter().position(is_wanted) {
            kept[at..].rotate_left(1);
        }
        if let Some(setup) = self.own.iter().chain(kept.last()).find(|it| is_wanted(it)) {
            return Ok(setup.clone());
        }
        drop(kept);
        let solver = match policy {
            Some(_) => self.setup(name, None, budget)?.2,
            None => Solver::new(&self.read_game(name)?),
        };
        let (setup, mut kept) = (self.set_up(name, policy, &solver, budget)?, locked(&self.kept));
        if kept.len() == MOST_KEPT {
            kept.remove(0);
        }
        kept.push(setup.clone());
        Ok(setup)
    }

    /// The game after the question's moves, and its solver.
    fn replay(&self, question: &Question, budget: &Budget) -> Result<(Match, Solver)> {
        let (_, mut game, solver) = self.setup(&question.game, question.policy, budget)?;
        for name in &question.moves {
            budget.check()?;
            game.play(&game.position().parse_move(name)?)?;
        }
        Ok((game, solver))
    }

    /// The game so far. Nothing is solved.
    pub(crate) fn game(&self, question: &Question, budget: &Budget) -> Result<Match> {
        Ok(self.replay(question, budget)?.0)
    }

    /// Does work that may fill a solver's tables, within a share of the memory.
    fn solving<T>(&self, name: &str, budget: &Budget, work: impl FnOnce(&Budget) -> T) -> T {
        /// Takes finished work off the list, after a panic too.
        struct Listed<'a>(&'a (Mutex<Vec<Budget>>, Condvar), &'a Budget);
        impl Drop for Listed<'_> {
            fn drop(&mut self) {
                locked(&self.0.0).retain(|other| !other.is_same_call(self.1));
                self.0.1.notify_all();
            }
        }
        // Work that was given up has yet to put its tables back.
        let (running, changed) = &self.solving;
        let waited =
            changed.wait_while(locked(running), |all| all.iter().any(Budget::is_cancelled));
        waited.unwrap_or_else(PoisonError::into_inner).push(budget.clone());
        let _listed = Listed(&self.solving, budget);
        let others = Vec::from_iter(self.own.iter().chain(locked(&self.kept).iter()).cloned());
        for (.., solver) in others.iter().filter(|(key, ..)| key.0 != name) {
            solver.shrink_to(budget.memory() / SHARE / MOST_KEPT as u64);
        }
        work(&budget.with_memory(budget.memory() / SHARE))
    }

    /// The truth about each wanted move, or the limit that it met.
    pub(crate) fn values(
        &self,
        question: &Question,
        budget: &Budget,
    ) -> Result<Vec<Result<MoveValue>>> {
        let (game, solver) = self.replay(question, budget)?;
        let position = game.position();
        let Some(mover) = position.player() else { return Ok(Vec::new()) };
        let after = |name: &String| {
            budget.check().and_then(|()| position.play(&position.parse_move(name)?))
        };
        let after = question.wanted.iter().map(after).collect::<Result<Vec<_>>>()?;
        let found =
            self.solving(&question.game, budget, |it| solver.margins_to_show(&after, it))?;
        let value = |found: Result<Solution>| {
            let Solution { margin, distance, .. } = found?;
            let distance = distance.filter(|_| margin != position.lead()).map(|moves| moves + 1);
            let result = Outcome::of_margin(margin).value_for(mover);
            Ok(MoveValue { margin, gain: mover.sign() * margin, result, distance })
        };
        Ok(found.into_iter().map(value).collect())
    }

    /// The move that the policy makes, or else perfect play.
    pub(crate) fn reply(&self, question: &Question, budget: &Budget) -> Result<String> {
        let mut game = self.game(question, budget)?;
        game.reseed(self.request.seed, question.round);
        Ok(self.solving(&question.game, budget, |budget| game.reply(budget))?.to_string())
    }
}
