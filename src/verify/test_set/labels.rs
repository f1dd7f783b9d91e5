//! Positions that the user gives: their labels are checked, and what those leave open is solved.

use super::score::Blunders;
use super::{Case, TestSet, for_labelling};
use crate::combined::{CombinedRules, MoveKey, Outcome, Position, PositionKey};
use crate::game::Player;
use crate::solver::BoundedSolver;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::io::source::Place;
use crate::verify::verdict::tidy;
use crate::verify::{Allowance, Policy, Verifier};

/// A label is checked if that takes the solver no more work than this.
const WORK_FOR_A_CHECK: u64 = 2000;

/// A position, and what is said of it.
pub(crate) struct Label {
    pub(crate) position: Position,
    pub(super) depth: Option<u32>,
    pub(super) outcome: Option<Outcome>,
    /// Every move that keeps the margin.
    pub(super) best_moves: Option<Vec<MoveKey>>,
    pub(super) place: Place,
}

impl Verifier {
    /// A policy's blunders in all of some positions, decisive or not, and for each the chance that its
    /// move keeps the outcome. Those that a limit leaves have none.
    pub(crate) fn judge_positions(
        &self,
        policy: &Policy,
        labels: &[Label],
        budget: &Budget,
    ) -> Result<(Blunders, Vec<Option<f64>>)> {
        let policy = self.prepare(policy, None, budget)?;
        let query = &mut self.query(policy.strategy(), budget)?;
        let labelled = self.label(labels, budget)?;
        let rows = Vec::from_iter((0..labels.len()).filter(|&row| labelled[row].is_ok()));
        let unsolved = labelled.iter().find_map(|case| case.as_ref().err().cloned());
        let (set, mut answers) =
            (TestSet::given(labelled.into_iter().flatten().collect()), Vec::new());
        let stopped = budget.excusing_limits(set.ask(query, None, &mut answers, budget))?.err();
        if let Some(limit) = stopped.or(unsolved).filter(|_| answers.is_empty()) {
            return Err(limit);
        }
        let mut chances = vec![None; labels.len()];
        answers.iter().for_each(|it| chances[rows[it.case]] = Some(tidy(1.0 - it.blunder)));
        Ok((set.blunders(&answers), chances))
    }

    /// Each position with the truth about its moves, or the limit that it met. Fails at a false label.
    pub(crate) fn label(&self, labels: &[Label], budget: &Budget) -> Result<Vec<Result<Case>>> {
        let (rules, hurried) =
            (&mut CombinedRules::new(self.game())?, &budget.with_time_in_reserve());
        // A larger game has its labels checked by a search that may give up.
        let has_table = self.solver().is_ok() && Allowance::is_small(self.game());
        self.any_solver().bounded(
            has_table,
            &budget.with_memory(budget.memory() / 2),
            |solver| {
                labels
                    .iter()
                    .try_for_each(|label| budget.check().and_then(|()| label.check(solver, rules)))
            },
        )?;
        let known = Vec::from_iter(labels.iter().map(Label::settled));
        let open = labels.iter().zip(&known).filter(|(_, case)| case.is_none());
        let open = Vec::from_iter(open.map(|(label, _)| label.position.clone()));
        let mut solved =
            self.any_solver().each_move_margins(&open, &for_labelling(hurried))?.into_iter();
        let case = |(label, known): (&Label, Option<Case>)| {
            let Some(margins) = known.is_none().then(|| solved.next()).flatten() else {
                return Ok(Ok(known.expect("the others are solved")));
            };
            let case = margins.map(|it| Case::of_margins(label.position.clone(), label.depth, &it));
            label.check_value(case.as_ref().ok().and_then(|case| case.value)).map(|()| case)
        };
        labels.iter().zip(known).map(case).collect()
    }
}

impl Label {
    /// The mover's.
    fn value(&self) -> Option<i32> {
        Some(self.outcome?.value_for(self.position.player()?))
    }

    /// The case, if the labels alone say which moves keep the outcome.
    fn settled(&self) -> Option<Case> {
        // With one point at stake and no lead, the margin is the outcome.
        let is_lone = self.position.lead() == 0 && self.position.as_game().most_points() == 1;
        let keeps = |played: MoveKey| match self.value() {
            Some(-1) => Some(true),
            _ => self.best_moves.as_ref().filter(|_| is_lone).map(|best| best.contains(&played)),
        };
        let keeps: Vec<_> =
            self.position.move_keys().into_iter().map(keeps).collect::<Option<_>>()?;
        Some(Case::new(self.position.clone(), self.depth, self.value(), &keeps))
    }

    fn check(&self, solver: &mut BoundedSolver<'_>, rules: &mut CombinedRules) -> Result<()> {
        let (key, Some(mover)) = (&rules.key(&self.position), self.position.player()) else {
            return Ok(());
        };
        solver.allow(WORK_FOR_A_CHECK);
        if self.outcome.is_some() {
            self.check_value(solver.value(rules, key, mover, 1)?)?;
        }
        solver.allow(WORK_FOR_A_CHECK);
        self.check_best_moves(solver, rules, key, &self.position.move_keys())
    }

    /// Fails if the mover's result is `found` to be another than the label's.
    fn check_value(&self, found: Option<i32>) -> Result<()> {
        let Some((found, _)) = found.zip(self.value()).filter(|(found, said)| found != said) else {
            return Ok(());
        };
        let sign = self.position.player().map_or(1, Player::sign);
        let truth = Outcome::of_margin(found * sign).in_words();
        Err(self
            .place
            .error(format!("the label is false: the result of best play is \"{truth}\""))
            .with_help("`outcome` and `margin` are Player 1's, and `score` is the mover's"))
    }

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
