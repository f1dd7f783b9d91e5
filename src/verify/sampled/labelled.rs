//! The share of optimal moves in positions that the user gives, with what is known of each.

use super::evidence::{Accuracy, AccuracySums};
use crate::agents::Baseline;
use crate::combined::{CombinedRules, MoveKey, Outcome, Position, PositionKey};
use crate::game::Player;
use crate::solver::BoundedSolver;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::io::source::Place;
use crate::verify::policy::Strategy;
use crate::verify::{Allowance, Policy, Verifier};

/// A label is checked if that takes the solver no more work than this.
const WORK_FOR_A_CHECK: u64 = 2000;

/// A position in which somebody is to move, and what is known of it.
pub(crate) struct Label {
    pub(crate) position: Position,
    pub(crate) outcome: Option<Outcome>,
    /// Every move that keeps the margin.
    pub(crate) best_moves: Option<Vec<MoveKey>>,
    pub(crate) place: Place,
}

impl Verifier {
    /// The accuracy over all, and for each position the chance that the policy's move keeps the
    /// outcome. Positions that are left when the time is up count as unsolved.
    pub(crate) fn judge_positions(
        &self,
        policy: &Policy,
        labels: &[Label],
        budget: &Budget,
    ) -> Result<(Accuracy, Vec<Option<f64>>)> {
        let policy = self.prepare(policy, None, budget)?;
        let query = &mut self.query(policy.strategy(), budget)?;
        if let Strategy::Baseline(Baseline::Follow) = policy.strategy() {
            return Err(Error::input("`follow` depends on the last move, which a position lacks"));
        }
        let (mut sums, mut shares) = (AccuracySums::default(), vec![None; labels.len()]);
        let task = budget.task("positions judged", Some(labels.len() as u64));
        let judge_all = |solver: &mut BoundedSolver<'_>| {
            let batch = query.batch_size();
            for (labels, shares) in labels.chunks(batch).zip(shares.chunks_mut(batch)) {
                budget.check()?;
                query.forget_all_but(std::iter::empty(), budget)?;
                let keys = Vec::from_iter(labels.iter().map(|it| query.rules().key(&it.position)));
                let answers = query.weigh_real(&Vec::from_iter(&keys))?;
                for (at, (moves, weights)) in answers.into_iter().enumerate() {
                    let (rules, label) = (query.rules(), &labels[at]);
                    if let Some(keeps) = label.keeps(solver, rules, &keys[at], &moves, &weights)? {
                        shares[at] = Some(sums.add(&weights, &keeps));
                    }
                    task.add(1);
                }
            }
            Ok(())
        };
        // A larger game has its labels checked by a search that may give up.
        let is_tabled = self.solver().is_ok() && Allowance::is_small(self.game());
        let half = &budget.with_memory(budget.memory() / 2);
        let judged = self.any_solver().bounded(is_tabled, half, judge_all);
        if let Err(limit) = budget.excusing_limits(judged)?
            && sums.positions == 0
        {
            return Err(limit);
        }
        sums.unsolved = labels.len() as u64 - sums.positions;
        Ok((sums.accuracy(), shares))
    }
}

impl Label {
    /// Fails if a move that is listed loses some of the margin, or one that is not keeps it.
    fn check_best_moves(
        &self,
        solver: &mut BoundedSolver<'_>,
        rules: &mut CombinedRules,
        position: &PositionKey,
        moves: &[MoveKey],
    ) -> Result<()> {
        let (Some(listed), Some(mover)) = (&self.best_moves, position.player) else {
            return Ok(());
        };
        let mut best = position.lead * mover.sign() + rules.game().most_points() as i32;
        loop {
            match reaches(solver, rules, position, mover, best)? {
                Some(true) => break,
                Some(false) => best -= 1,
                None => return Ok(()),
            }
        }
        for &played in moves {
            let next = rules.play(position, played);
            let fault =
                match (reaches(solver, rules, &next, mover, best)?, listed.contains(&played)) {
                    (Some(true), false) => "is not listed, but keeps the margin",
                    (Some(false), true) => "is listed, but does not keep the margin",
                    _ => continue,
                };
            let name = rules.move_name(position, played);
            return Err(self
                .place
                .error(format!("the label is false: the move `{name}` {fault}"))
                .with_help("`best_moves` has every move that keeps the margin, and no other"));
        }
        Ok(())
    }

    /// Whether each move keeps the outcome. It searches only after moves that have weight.
    fn keeps(
        &self,
        solver: &mut BoundedSolver<'_>,
        rules: &mut CombinedRules,
        position: &PositionKey,
        moves: &[MoveKey],
        weights: &[f64],
    ) -> Result<Option<Vec<Option<bool>>>> {
        let Some(mover) = position.player else { return Ok(None) };
        let mut value = self.outcome.map(|outcome| outcome.value_for(mover));
        solver.allow(WORK_FOR_A_CHECK);
        if let Some(label) = value
            && let Some(found) = solver.value(rules, position, mover, 1)?.filter(|&it| it != label)
        {
            let truth = Outcome::of_margin(found * mover.sign()).in_words();
            return Err(self
                .place
                .error(format!("the label is false: the result of best play is \"{truth}\""))
                .with_help("`outcome` and `margin` are Player 1's, and `score` is the mover's"));
        }
        solver.allow(WORK_FOR_A_CHECK);
        self.check_best_moves(solver, rules, position, moves)?;
        solver.allow(u64::MAX);
        // With one point at stake and no lead, the margin is the outcome.
        let is_lone = position.lead == 0 && self.position.as_game().most_points() == 1;
        let mut keeps = Vec::new();
        for (played, &weight) in moves.iter().zip(weights) {
            let is_best = self.best_moves.as_ref().map(|best| best.contains(played));
            let known = is_best.filter(|&is_best| is_best || is_lone);
            let known = known.or((value == Some(-1)).then_some(true));
            if known.is_some() || weight == 0.0 {
                keeps.push(known);
                continue;
            }
            if value.is_none() {
                value = solver.value(rules, position, mover, 1)?;
            }
            let next = rules.play(position, *played);
            let kept = value.map(|value| solver.secures(rules, &next, mover, value));
            match kept.transpose()?.flatten() {
                None => return Ok(None),
                kept => keeps.push(kept),
            }
        }
        Ok(Some(keeps))
    }
}

/// Whether best play puts `player` at least `margin` points ahead, if the solver can tell.
fn reaches(
    solver: &mut BoundedSolver<'_>,
    rules: &mut CombinedRules,
    position: &PositionKey,
    player: Player,
    margin: i32,
) -> Result<Option<bool>> {
    if margin >= 0 {
        return solver.secures(rules, position, player, margin);
    }
    Ok(solver.secures(rules, position, player.opponent(), 1 - margin)?.map(|is_held| !is_held))
}
