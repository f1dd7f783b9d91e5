//! One game, solved and listed once, against which any number of policies are judged.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::exact::reachable_graph::probe;
use super::exact::solved_graph::SolvedGraph;
use super::file::read::PolicyFile;
use super::policy::{Origin, Strategy};
use super::query::PolicyQuery;
use super::{Policy, Rates, Verification};
use crate::agents::Baseline;
use crate::combined::graph::MoveGenerator;
use crate::combined::{CombinedRules, Game, MoveKey, Outcome, PositionKey};
use crate::game::Player;
use crate::solver::{Detail, Engine, Tablebase};
use crate::support::budget::Budget;
use crate::support::error::{Error, Remedy, Result};
use crate::support::limits::Limits;
use crate::support::random::Random;
use crate::support::text;

/// A board with more estimated states than this, or than a 64th of the memory, takes minutes to
/// list and then rarely fits.
const MOST_LISTED_STATES: f64 = 1e8;
/// The solver gives up in proportion to its memory, so this bounds the wait for a hopeless game.
/// Beyond 8 GB the solver gets a 32nd.
const SEARCH_MEMORY: u64 = 256 << 20;

/// A game with its truth, or the reason that there is none. Threads can share it.
pub struct Verifier {
    game: Game,
    /// The value of every position.
    tablebase: Result<Tablebase>,
    /// Some games that are too large for `tablebase` can still be solved from the start.
    true_margin: Result<i32>,
    /// The positions up to symmetry, and the real ones; each is listed when first needed.
    classes: OnceLock<Result<SolvedGraph>>,
    real: OnceLock<Result<SolvedGraph>>,
    /// Multiplies the games, positions and searches that are spent on a game too large to list.
    pub(crate) effort: u32,
}

/// The share of the limits for solving a game that no table holds. It has one thread, so that
/// whether it gives up is the same in every run.
pub(crate) fn for_search(budget: &Budget) -> Budget {
    let memory = budget.memory();
    budget
        .with_memory(memory.min(SEARCH_MEMORY).max(memory / 32))
        .with_time_in_reserve()
        .undivided()
}

impl Verifier {
    /// Solves the game, leaving some of the time for what follows. A game that is too large is no
    /// error: its verdicts are [`Unverified`](super::Verdict::Unverified).
    ///
    /// # Errors
    ///
    /// If a position has too many moves to list.
    pub fn new(game: &Game, limits: &Limits) -> Result<Self> {
        Self::within(game, &Budget::new(*limits))
    }

    pub(crate) fn within(game: &Game, budget: &Budget) -> Result<Self> {
        Self::by_table(game, budget)?.solved_from_the_start(budget)
    }

    /// Treats any game as one that no table holds.
    pub(crate) fn by_search(game: &Game, budget: &Budget) -> Result<Self> {
        let refusal = Error::limit("only search was asked for, so no table of the game was made");
        Self::with_table(game, Err(refusal))?.solved_from_the_start(budget)
    }

    /// Knows nothing of the truth.
    pub(crate) fn unsolved(game: &Game) -> Result<Self> {
        Self::with_table(game, Err(Error::limit("the game has not been solved")))
    }

    fn solved_from_the_start(mut self, budget: &Budget) -> Result<Self> {
        // Only a table solves a game that can loop.
        if self.true_margin.is_err() && !self.game.can_loop() {
            let solved = budget.excusing_limits(crate::solver::solve_within(
                &self.game,
                Engine::Auto,
                Detail::Margin,
                &for_search(budget),
            ))?;
            self.true_margin = solved.map(|solution| solution.margin);
        }
        Ok(self)
    }

    /// Knows the value of every position, or of none.
    pub(crate) fn by_table(game: &Game, budget: &Budget) -> Result<Self> {
        CombinedRules::new(game)?;
        let most = MOST_LISTED_STATES.max(budget.memory() as f64 / 64.0);
        let tablebase = match game
            .boards()
            .iter()
            .find(|board| board.size().states > most && !game.can_loop())
        {
            Some(board) => Err(Error::limit(format!(
                "{board} has an estimated {} states: too many to list within {}",
                text::count(board.size().states),
                budget.memory_in_words()
            ))
            .with_help(
                "this needs the value of every position; the command `solve` needs far fewer",
            )
            .with_remedy(Remedy::MoreMemory)),
            None => budget.excusing_limits(Tablebase::new(game, &budget.with_time_in_reserve()))?,
        };
        Self::with_table(game, tablebase)
    }

    fn with_table(game: &Game, tablebase: Result<Tablebase>) -> Result<Self> {
        let mut rules = CombinedRules::new(game)?;
        let start = rules.start();
        let true_margin = tablebase.as_ref().map(|tablebase| tablebase.margin(&rules, &start));
        let true_margin = true_margin.map_err(Error::clone);
        let (classes, real) = Default::default();
        Ok(Self { game: game.clone(), tablebase, true_margin, classes, real, effort: 1 })
    }

    /// Judges a policy. The seed matters only in a game too large to list, where games are sampled.
    ///
    /// # Errors
    ///
    /// If a policy file has a position or a move that the game lacks, or time runs out.
    pub fn verify(&self, policy: &Policy, seed: u64, limits: &Limits) -> Result<Verification> {
        self.verify_within(policy, seed, &Budget::new(*limits))
    }

    pub(crate) fn verify_within(
        &self,
        policy: &Policy,
        seed: u64,
        budget: &Budget,
    ) -> Result<Verification> {
        self.verify_seat(policy, None, seed, budget)
    }

    /// The same in one seat alone. By default a policy is judged in each seat that it plays.
    pub(crate) fn verify_seat(
        &self,
        policy: &Policy,
        seat: Option<Player>,
        seed: u64,
        budget: &Budget,
    ) -> Result<Verification> {
        let policy = self.prepare(policy, seat, budget)?;
        let seat = seat.or(policy.strategy().seat());
        let mut verification =
            self.assess(policy.strategy(), seat, seed, true, budget)?.verification;
        if let Strategy::File(file) = policy.strategy() {
            verification.warnings.extend(file.warnings(seat, verification.coverage));
        }
        Ok(verification)
    }

    /// The figures alone, as at a checkpoint, and the policy's results against random play.
    pub(crate) fn verify_briefly(
        &self,
        policy: &Policy,
        seed: u64,
        budget: &Budget,
    ) -> Result<(Verification, Rates)> {
        let found = self.assess(policy.strategy(), policy.seat(), seed, false, budget)?;
        Ok((found.verification, found.against_random))
    }

    /// The policy as it is judged in this game: a file is first fitted to the game's spelling.
    pub(crate) fn prepare(
        &self,
        policy: &Policy,
        seat: Option<Player>,
        budget: &Budget,
    ) -> Result<Policy> {
        match &policy.unsearched().0 {
            Origin::File(file) => {
                Policy(Origin::File(self.fit(file, budget)?)).with_search(policy.simulations())
            }
            _ => Ok(policy.in_seat(seat)),
        }
    }

    pub(crate) fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) fn tablebase(&self) -> Result<&Tablebase> {
        self.tablebase.as_ref().map_err(Error::clone)
    }

    pub(crate) fn true_margin(&self) -> Option<i32> {
        self.true_margin.as_ref().ok().copied()
    }

    /// The limit that left the true outcome unknown.
    pub(crate) fn why_unsolved(&self) -> Option<&Error> {
        self.true_margin.as_ref().err()
    }

    pub(crate) fn true_outcome(&self) -> Option<Outcome> {
        self.true_margin().map(Outcome::of_margin)
    }

    /// The true outcome of each of the referee's positions, searched for if there is no table.
    pub(crate) fn outcomes(
        &self,
        rules: &mut CombinedRules,
        positions: &[PositionKey],
        budget: &Budget,
    ) -> Result<Vec<Outcome>> {
        let margins = match &self.tablebase {
            Ok(tablebase) => {
                positions.iter().map(|position| tablebase.margin(rules, position)).collect()
            }
            Err(_) => crate::solver::any_margins(rules, positions, &for_search(budget))?,
        };
        Ok(margins.into_iter().map(Outcome::of_margin).collect())
    }

    /// Reads a policy file, and checks all of it if the game can be listed.
    pub(crate) fn read_policy(&self, path: &Path, budget: &Budget) -> Result<Policy> {
        let file = self.fit(&Arc::new(PolicyFile::read(path, budget)?), budget)?;
        if let Ok(solved_graph) =
            budget.excusing_limits(self.solved_graph(file.symmetry, budget))?
        {
            file.bind(solved_graph, budget)?;
        }
        Ok(Policy(Origin::File(file)))
    }

    /// A move of the policy, after the moves of `history`.
    pub(crate) fn pick(
        &self,
        policy: &Policy,
        history: &[MoveKey],
        random: &mut Random,
        budget: &Budget,
    ) -> Result<MoveKey> {
        let mut query = self.query(policy.strategy(), budget)?;
        let position = query.after(history);
        query.pick(&position, random)
    }

    pub(crate) fn solved_graph(&self, symmetry: bool, budget: &Budget) -> Result<&SolvedGraph> {
        let budget = &budget.with_time_in_reserve();
        let classes = || {
            SolvedGraph::of_classes(
                MoveGenerator::new(&self.game, true)?,
                self.tablebase()?,
                budget,
            )
        };
        let classes = self.classes.get_or_init(classes).as_ref().map_err(Error::clone)?;
        if symmetry {
            return Ok(classes);
        }
        self.real.get_or_init(|| classes.unfold(budget)).as_ref().map_err(Error::clone)
    }

    pub(crate) fn query<'a>(
        &'a self,
        strategy: Strategy<'a>,
        budget: &Budget,
    ) -> Result<PolicyQuery<'a>> {
        if matches!(strategy, Strategy::Baseline(Baseline::Perfect | Baseline::Follow)) {
            self.tablebase()?;
        }
        PolicyQuery::new(&self.game, strategy, self.tablebase.as_ref().ok(), budget)
    }
}

/// The worst outcome of the policy `follow` as Player 1 and as Player 2.
pub(crate) fn follow_guarantees(game: &Game, budget: &Budget) -> Result<[Outcome; 2]> {
    let tablebase = Tablebase::new(game, budget)?;
    let query = &mut PolicyQuery::new(
        game,
        Strategy::Baseline(Baseline::Follow),
        Some(&tablebase),
        budget,
    )?;
    Ok(probe(query, None, budget)?.0)
}
