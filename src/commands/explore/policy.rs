//! What the explorer shows of a policy.

use std::sync::OnceLock;

use super::{Explorer, Question};
use crate::commands::Match;
use crate::results::explore::{Chances, Defeat};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::verify::{Allowance, Policy, Test, Verification, Verifier};

fn policy_of(game: &Match) -> Result<&(Policy, Verifier)> {
    game.policy().ok_or_else(|| Error::input("no policy is chosen"))
}

impl Explorer {
    /// `None` where the policy does not play the seat that is to move.
    pub(crate) fn chances(&self, question: &Question, budget: &Budget) -> Result<Option<Chances>> {
        let game = self.game(question, budget)?;
        let ((policy, verifier), position) = (policy_of(&game)?, game.position());
        let is_own = |&player: &_| policy.seat().is_none_or(|seat| seat == player);
        if position.player().filter(is_own).is_none() || position.is_wide() {
            return Ok(None);
        }
        let mut query = verifier.query(policy.strategy(), budget)?;
        let key = query.after(&Vec::from_iter(game.moves().iter().map(|played| played.key)));
        let (moves, weights) = query.weigh_real(&[&key])?.swap_remove(0);
        let value = query.weigh_and_value(&[(position, &OnceLock::new())])?[0].1;
        let total: f64 = weights.iter().sum();
        let played = moves.into_iter().zip(weights).filter(|&(_, weight)| weight > 0.0);
        let moves = played.map(|(key, weight)| (position.move_of(key).to_string(), weight / total));
        Ok(Some(Chances { moves: moves.collect(), value }))
    }

    /// The policy's verdict, and a game that beats it if one is found.
    pub(crate) fn defeat(&self, question: &Question, budget: &Budget) -> Result<Defeat> {
        let game = self.game(question, budget)?;
        let (policy, verifier) = policy_of(&game)?;
        let verify = |budget: &Budget| {
            let verifier = verifier.solved(Allowance::FULL, budget)?.with_test(Test::none());
            verifier.verify_seat(policy, None, self.request.seed, budget)
        };
        let Verification { verdict, true_outcome, refutation, evidence, .. } =
            self.solving(&question.game, budget, verify)?;
        let mut defeat = Defeat { verdict, seat: None, moves: Vec::new(), mistakes: Vec::new() };
        if let Some(line) = refutation {
            let remarked = line.steps.iter().zip(line.remarks(true_outcome)).enumerate();
            let own =
                remarked.filter(|(_, (step, remark))| step.player == line.seat && remark.is_some());
            (defeat.seat, defeat.mistakes) = (Some(line.seat), own.map(|(at, _)| at).collect());
            defeat.moves = line.steps.into_iter().map(|step| step.name).collect();
        } else if let Some(lost) = evidence.and_then(|it| it.lost_games.into_iter().next()) {
            (defeat.seat, defeat.moves) =
                (Some(lost.seat), lost.steps.into_iter().map(|it| it.name).collect());
        }
        Ok(defeat)
    }
}
