//! Temperatures and means are fractions. Arithmetic beside one is exact, so `3/2` is not 1 there.

use super::term;
use crate::conjecture::language::{Term, TermKind, ValueKind};
use crate::notation::arithmetic::WHOLE;
use crate::notation::tree::Operator;

/// The operator that does the same on two fractions, if one does.
pub(super) fn on_fractions(operator: Operator) -> Option<Operator> {
    match operator {
        Operator::Multiply => Some(Operator::MultiplyFractions),
        Operator::Divide => Some(Operator::DivideFractions),
        Operator::Remainder | Operator::Xor | Operator::Power => None,
        other => Some(other),
    }
}

/// A number of either kind as a fraction.
pub(super) fn fraction(number: Term, kind: ValueKind) -> Term {
    if kind == ValueKind::Fraction {
        return number;
    }
    let inner = |inner: Term| fraction(inner, ValueKind::Integer);
    let kind = match number.kind.clone() {
        TermKind::Abs(of) => TermKind::Abs(Box::new(inner(*of))),
        TermKind::Binary(operator, sides) if let Some(exact) = on_fractions(operator) => {
            TermKind::Binary(exact, Box::new(sides.map(inner)))
        }
        TermKind::If(parts) => {
            let [condition, first, second] = *parts;
            TermKind::If(Box::new([condition, inner(first), inner(second)]))
        }
        _ => {
            let whole = term(TermKind::Constant(WHOLE), &number.place, &[]);
            TermKind::Binary(Operator::Multiply, Box::new([number.clone(), whole]))
        }
    };
    Term { kind, ..number }
}
