//! The minimax recurrence, for all counts at once.
//!
//! The counts are cut into cones on which the rule, before and after a move, is one affine formula.
//! There a move is compared with the rule at the apex, and then step by step.

use std::cell::Cell;
use std::collections::BTreeSet;

use super::cone::{Cone, HalfSpace, Vector, dot, plus, unit};
use super::tree::{AffineFormula, DecisionTree};
use super::{CertificateFault, Checked, Rejection, reject};
use crate::support::budget::Budget;
use crate::support::error::Error;
use crate::theory::classes::certificate::{ClassCertificate, ClassMove, Kind};

const NO_SHIFT: Vector = [0; _];

/// Why one cone was not accepted: a test divides it, so it must be cut in two, or the rule fails.
enum Unsettled {
    Divided(HalfSpace),
    Rejected(Rejection),
}

impl From<HalfSpace> for Unsettled {
    fn from(test: HalfSpace) -> Self {
        Self::Divided(test)
    }
}

struct RecurrenceCheck<'a> {
    tree: &'a DecisionTree,
    classes: &'a [Vec<Kind>],
    cones: Cell<u64>,
    most_cones: u64,
    budget: &'a Budget,
}

/// Gives the number of cones that it looked at.
pub(super) fn check(
    certificate: &ClassCertificate,
    most_cones: u64,
    budget: &Budget,
) -> Checked<u64> {
    let ClassCertificate { classes, cases, .. } = certificate;
    let tree = &DecisionTree::new(cases, 0, 0)?;
    let induction = RecurrenceCheck { tree, classes, cones: Cell::new(0), most_cones, budget };
    // By case: how many boards of each class its cones were seen to have.
    let mut seen: Vec<Option<Vector>> = vec![None; cases.len()];
    let task = budget.task("parities checked", Some(1 << classes.len()));
    for parities in Cone::all(classes.len()) {
        induction.throughout(parities, &mut |cone| {
            let formula = tree.on(cone, &NO_SHIFT)?;
            let most = seen[formula.case].get_or_insert_default();
            *most = std::array::from_fn(|class| most[class].max(cone.inner_point()[class]));
            induction.recurrence(cone, formula).map_err(Unsettled::Rejected)
        })?;
        task.add(1);
    }
    // An entry that nothing depends on would go unchecked.
    for (number, (case, most)) in (1..).zip(cases.iter().zip(seen)) {
        let Some(most) = most else { return reject(format!("case {number} never applies")) };
        if case.per_board.iter().zip(most).any(|(&weight, most)| weight != 0 && most == 0) {
            return reject(format!("case {number} counts a class that it never has"));
        }
    }
    for class in 0..classes.len() {
        (0..class).try_for_each(|earlier| induction.differ(earlier, class))?;
    }
    Ok(induction.cones.get())
}

impl RecurrenceCheck<'_> {
    /// Calls `look` on cones that together hold all of `cone`, cutting those that it finds divided.
    fn throughout(
        &self,
        cone: Cone,
        look: &mut dyn FnMut(&Cone) -> Result<(), Unsettled>,
    ) -> Checked {
        let mut waiting = vec![(cone, None::<HalfSpace>)];
        while let Some((cone, cutting)) = waiting.pop() {
            self.budget.check()?;
            if self.cones.replace(self.cones.get() + 1) == self.most_cones {
                return Err(Error::limit("the rule has too many cones to check").into());
            }
            let test = match cutting.filter(|test| cone.side(test).is_none()) {
                Some(test) => test,
                None => match look(&cone) {
                    Ok(()) => continue,
                    Err(Unsettled::Divided(test)) => test,
                    Err(Unsettled::Rejected(rejection)) => return Err(rejection),
                },
            };
            waiting.extend(cone.halves(&test)?.into_iter().rev().map(|half| (half, Some(test))));
        }
        Ok(())
    }

    fn recurrence(&self, cone: &Cone, formula: &AffineFormula) -> Checked {
        for (class, kinds) in self.classes.iter().enumerate() {
            for &option in BTreeSet::from_iter(kinds.iter().flatten()) {
                let look = &mut |cone: &Cone| self.is_no_better(cone, formula, class, option);
                self.throughout(cone.clone(), look)?;
            }
        }
        self.throughout(cone.clone(), &mut |cone| self.is_attained(cone, formula))
    }

    /// The rule's margin minus the margin after a move on `class`, as an affine function on the
    /// cone: its value at the apex, and its slope along each step.
    fn shortfall(
        &self,
        cone: &Cone,
        formula: &AffineFormula,
        class: usize,
        option: ClassMove,
    ) -> Result<(i64, Vec<i64>), HalfSpace> {
        let (gain, shift) = effect(class, option);
        let after = self.tree.on(cone, &shift)?;
        let at_apex = formula.at(&cone.apex) - (gain - after.at(&plus(&cone.apex, &shift)));
        let slopes = plus(&formula.per_board, &after.per_board);
        Ok((at_apex, cone.steps.iter().map(|step| dot(&slopes, step)).collect()))
    }

    fn is_no_better(
        &self,
        cone: &Cone,
        formula: &AffineFormula,
        class: usize,
        option: ClassMove,
    ) -> Result<(), Unsettled> {
        if lacks(cone, class)? {
            return Ok(());
        }
        let (at_apex, slopes) = self.shortfall(cone, formula, class, option)?;
        let counts = match slopes.iter().zip(&cone.steps).find(|&(&slope, _)| slope < 0) {
            _ if at_apex < 0 => cone.apex,
            Some((slope, step)) => {
                let times = at_apex / -slope + 1;
                std::array::from_fn(|at| {
                    cone.apex[at].saturating_add(step[at].saturating_mul(times))
                })
            }
            None => return Ok(()),
        };
        Err(self.fault(&counts, "a move does better than the rule"))
    }

    /// The boards of a class may all be of any one kind, so some class must have a move that
    /// attains the rule in each of its kinds.
    fn is_attained(&self, cone: &Cone, formula: &AffineFormula) -> Result<(), Unsettled> {
        let point = cone.inner_point();
        if point == NO_SHIFT && formula.at(&point) == 0 {
            return Ok(());
        }
        let attains = |class: usize, option: ClassMove| {
            let (gain, shift) = effect(class, option);
            gain - self.tree.at(&plus(&point, &shift)) == formula.at(&point)
        };
        let moves = |class: usize| {
            let best = |kind: &Kind| kind.iter().copied().find(|&option| attains(class, option));
            Some((class, self.classes[class].iter().map(best).collect::<Option<Vec<_>>>()?))
        };
        let unattained = || self.fault(&point, "no move attains the rule");
        let mut present = (0..self.classes.len()).filter(|&class| point[class] > 0);
        let (class, options) = present.find_map(moves).ok_or_else(unattained)?;
        // The class is present at `point`. If it is absent elsewhere in the cone, this has the cone
        // cut in two.
        lacks(cone, class)?;
        for option in options {
            let (at_apex, slopes) = self.shortfall(cone, formula, class, option)?;
            if at_apex != 0 || slopes.iter().any(|&slope| slope != 0) {
                return Err(unattained());
            }
        }
        Ok(())
    }

    fn differ(&self, one: usize, other: usize) -> Checked {
        let mut differ = false;
        for parities in Cone::all(self.classes.len()) {
            self.throughout(parities, &mut |cone| {
                let margins = |class| {
                    let formula = self.tree.on(cone, &unit(class, 1))?;
                    let slopes = cone.steps.iter().map(|step| dot(&formula.per_board, step));
                    let at_apex = formula.at(&plus(&cone.apex, &unit(class, 1)));
                    Ok::<_, HalfSpace>((at_apex, slopes.collect::<Vec<_>>()))
                };
                differ = differ || margins(one)? != margins(other)?;
                Ok(())
            })?;
            if differ {
                return Ok(());
            }
        }
        reject(format!("no combination tells class {one} from class {other}"))
    }

    fn fault(&self, counts: &Vector, what: &str) -> Unsettled {
        let counts = counts[..self.classes.len()].to_vec();
        let reason = format!("{what} at the counts {counts:?}");
        let fault = CertificateFault { reason, counts: Some(counts), cones: self.cones.get() };
        Unsettled::Rejected(Rejection::CertificateFault(fault))
    }
}

/// What the mover gains, and how the counts change.
fn effect(class: usize, option: ClassMove) -> (i64, Vector) {
    match option {
        ClassMove::Gain(gain) => (gain.into(), unit(class, -1)),
        ClassMove::To(to) => (0, plus(&unit(class, -1), &unit(to, 1))),
    }
}

/// Whether the cone has no board of the class.
fn lacks(cone: &Cone, class: usize) -> Result<bool, HalfSpace> {
    let test = HalfSpace { weights: unit(class, 1), bound: 0 };
    cone.side(&test).ok_or(test)
}
