//! `verify`.

use std::path::PathBuf;

use crate::agents::SavedLearner;
use crate::combined::Game;
use crate::game::Player;
use crate::results::{Subject, VerifyResult};
use crate::solver::Solver;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::verify::{Allowance, Policy, Verifier};

const MOST_EFFORT: u32 = 1000;

/// What [`verify`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct VerifyRequest {
    /// The game, from any position.
    pub game: Game,
    policy: PolicySource,
    /// It matters only in a game too large to list, where games are sampled.
    pub seed: u64,
    /// The only seat to judge. By default each that the policy plays.
    pub seat: Option<Player>,
    /// In a game too large to list, multiplies the games, positions and searches of the evidence.
    /// From 1 to 1,000.
    pub effort: u32,
    /// Whether to treat the game as too large for any table.
    pub search_only: bool,
    /// The simulations that the policy runs for each move, on top of what it knows. By default it
    /// has none, or those of a learner's own setting.
    pub search: Option<u64>,
    /// A solver to reuse. If it is for the same boards, its tables are read and added to.
    pub solver: Option<Solver>,
}

#[derive(Clone, Debug)]
enum PolicySource {
    Policy(Policy),
    File(PathBuf),
    Learner(PathBuf),
}

impl VerifyRequest {
    /// The request with its defaults.
    pub fn new(game: Game, policy: Policy) -> Self {
        Self::of(game, PolicySource::Policy(policy))
    }

    /// The same for a CSV file of `position,move,weight`.
    pub fn of_file(game: Game, file: impl Into<PathBuf>) -> Self {
        Self::of(game, PolicySource::File(file.into()))
    }

    /// The same for a learner that [`train`](super::train) has saved.
    pub fn of_learner(game: Game, file: impl Into<PathBuf>) -> Self {
        Self::of(game, PolicySource::Learner(file.into()))
    }

    fn of(game: Game, policy: PolicySource) -> Self {
        Self {
            game,
            policy,
            seed: 1,
            seat: None,
            effort: 1,
            search_only: false,
            search: None,
            solver: None,
        }
    }

    pub(super) fn verifier(&self) -> Result<Verifier> {
        Verifier::of(Solver::continuing(self.solver.as_ref(), &self.game))
    }

    pub(super) fn policy(&self, budget: &Budget) -> Result<Policy> {
        let policy = match &self.policy {
            PolicySource::Policy(policy) => policy.clone(),
            PolicySource::File(path) => Policy::read_within(path, budget)?,
            PolicySource::Learner(path) => {
                let saved = SavedLearner::read(path, budget)?;
                Verifier::unsolved(&self.game)?.saved_policy(&saved, budget)?
            }
        };
        self.search.map_or(Ok(policy.clone()), |simulations| policy.with_search(simulations))
    }
}

/// Judges a policy against the exact truth, and finds a game that beats it.
///
/// # Errors
///
/// If the policy has a position or a move that the game lacks, or time runs out.
pub fn verify(request: &VerifyRequest, budget: &Budget) -> Result<VerifyResult> {
    if !(1..=MOST_EFFORT).contains(&request.effort) {
        return Err(Error::input(format!("the effort is from 1 to {MOST_EFFORT}")));
    }
    let policy = request.policy(budget)?;
    let mut verifier = match request.search_only {
        true => request.verifier()?.by_search(budget),
        false => request.verifier()?.solved(Allowance::FULL, budget),
    }?;
    verifier.effort = request.effort;
    let verification = verifier.verify_seat(&policy, request.seat, request.seed, budget)?;
    let mut subject = Subject::from(&request.game);
    subject.warnings.extend_from_slice(&verification.warnings);
    if matches!(request.policy, PolicySource::File(_))
        && verification.reason.is_some()
        && !request.search_only
    {
        subject.warnings.push(
            "the game was not listed, so it is not known whether play can reach every row"
                .to_owned(),
        );
    }
    Ok(VerifyResult { subject, verification })
}
