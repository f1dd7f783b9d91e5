//! The value of a term throughout a region, as an affine function of its unknowns.

use super::affine::{Affine, too_large};
use super::{Decided, Halt, SymbolicEvaluator};
use crate::conjecture::language::{Term, TermKind, Variables, members};
use crate::notation::tree::Operator;

pub(super) fn refuse(term: &Term, fault: &str) -> Halt {
    Halt::Refused(format!("`{}` {fault}", term.place.text()))
}

pub(super) fn narrow(value: i128) -> Decided<i64> {
    value.try_into().map_err(|_| too_large())
}

impl SymbolicEvaluator<'_, '_, '_, '_> {
    /// The case at the region's point, with 0 for each list.
    pub(super) fn case(&self) -> Decided<Vec<i64>> {
        self.values.iter().map(|value| narrow(self.splitter.value(value)?)).collect()
    }

    pub(super) fn holds(&mut self, condition: &Term) -> Decided<bool> {
        Ok(self.term(condition)?.fixed() == Some(1))
    }

    /// A condition, an outcome and a type are always constant.
    pub(super) fn term(&mut self, term: &Term) -> Decided<Affine> {
        match &term.kind {
            &TermKind::Constant(value) => Ok(Affine::number(value)),
            &TermKind::Variable(variable) => Ok(self.values[variable].clone()),
            TermKind::Abs(inner) => {
                let inner = self.term(inner)?;
                Ok(if self.splitter.test(inner.clone())? { inner } else { inner.negated() })
            }
            TermKind::Binary(operator, sides) => {
                let left = self.term(&sides[0])?;
                if let (Operator::And, Some(0)) | (Operator::Or, Some(1)) = (operator, left.fixed())
                {
                    return Ok(left);
                }
                let right = self.term(&sides[1])?;
                self.binary(*operator, left, right, term)
            }
            TermKind::If(parts) => {
                let branch = if self.holds(&parts[0])? { 1 } else { 2 };
                self.term(&parts[branch])
            }
            &TermKind::Query(query) => self.query(query),
        }
    }

    fn binary(
        &mut self,
        operator: Operator,
        left: Affine,
        right: Affine,
        term: &Term,
    ) -> Decided<Affine> {
        let apply = |left, right| -> Decided<Affine> {
            let value = operator.apply(narrow(left)?, narrow(right)?);
            Ok(Affine::number(value.map_err(|cause| term.place.error(cause))?))
        };
        if let (Some(left), Some(right)) = (left.fixed(), right.fixed()) {
            return apply(left, right);
        }
        let (gap, truth) = (left.minus(&right)?, |holds: bool| Affine::number(holds));
        match operator {
            Operator::Add => left.plus(1, &right),
            Operator::Subtract => Ok(gap),
            Operator::Multiply => self.product(&left, &right, term),
            Operator::Divide | Operator::Remainder => {
                let divisor =
                    self.pin_bounded(&right, term, "has a divisor or modulus that varies")?;
                if divisor == 0 {
                    return apply(0, 0);
                }
                let [quotient, remainder] = self.splitter.divide(&left, divisor.abs())?;
                match operator {
                    Operator::Divide => quotient.times(divisor.signum()),
                    _ => Ok(remainder),
                }
            }
            Operator::Power if left.fixed() == Some(-1) && self.splitter.test(right.clone())? => {
                apply(-1, self.splitter.residue(&right, 2)?)
            }
            Operator::Power
            | Operator::Xor
            | Operator::MultiplyFractions
            | Operator::DivideFractions => {
                let fault = match operator {
                    Operator::Xor => "takes the XOR of an unbounded number",
                    Operator::Power => "is a power of an unbounded number",
                    _ => "is a fraction of an unbounded number",
                };
                apply(self.pin_bounded(&left, term, fault)?, self.pin_bounded(&right, term, fault)?)
            }
            Operator::Min => Ok(if self.splitter.test(gap)? { right } else { left }),
            Operator::Max => Ok(if self.splitter.test(gap)? { left } else { right }),
            Operator::AtLeast => self.splitter.test(gap).map(truth),
            Operator::Less => self.splitter.test(gap.opposite()).map(truth),
            Operator::AtMost => self.splitter.test(gap.negated()).map(truth),
            Operator::Greater => self.splitter.test(gap.shifted(-1)).map(truth),
            Operator::Equal | Operator::Unequal => apply(self.splitter.sign(&gap)?, 0),
            Operator::And | Operator::Or => unreachable!("a condition is constant"),
        }
    }

    pub(super) fn product(
        &mut self,
        left: &Affine,
        right: &Affine,
        term: &Term,
    ) -> Decided<Affine> {
        let right_is_bounded =
            right.fixed().is_some() || left.fixed().is_none() && self.splitter.is_bounded(right)?;
        let (factor, other) = if right_is_bounded { (right, left) } else { (left, right) };
        other.times(self.pin_bounded(factor, term, "multiplies two varying numbers")?)
    }

    /// [Pins](super::splitter::RegionSplitter::pin) a number. If it is unbounded, the claim is
    /// refused with `fault` as the reason.
    pub(super) fn pin_bounded(&mut self, form: &Affine, term: &Term, fault: &str) -> Decided<i128> {
        match self.splitter.is_bounded(form)? {
            true => self.splitter.pin(form),
            false => Err(refuse(term, fault)),
        }
    }

    /// Gives each variable one value, or else names one that has infinitely many.
    pub(super) fn pin_all(&mut self, variables: Variables) -> Decided<Result<(), String>> {
        let program = self.evaluator.space.program;
        for variable in members(variables) {
            let value = self.values[variable].clone();
            if program.lists() >> variable & 1 == 1 || !self.splitter.is_bounded(&value)? {
                return Ok(Err(program.name(variable).to_owned()));
            }
            self.values[variable] = Affine::number(self.splitter.pin(&value)?);
        }
        Ok(Ok(()))
    }
}
