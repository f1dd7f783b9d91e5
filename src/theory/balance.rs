//! The Grundy values of the terms of one sum, and the moves that balance them.

use serde::Serialize;

use super::Theory;
use super::sum_position::SumPosition;
use super::sum_value::{MoveQuery, SumValue};
use crate::game::{Board, Player};
use crate::games::operators::Operator;
use crate::games::operators::sum::Sum;
use crate::support::error::Result;

/// One term of a sum of impartial games.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BalanceTerm {
    /// The term, in the notation.
    pub game: String,
    /// Its Grundy value.
    pub grundy: u64,
    /// The first move in this term that brings the XOR of the values to 0.
    pub balancing_move: Option<String>,
}

/// A board that is no sum is its own only term.
pub(crate) fn terms(board: &Board, theory: &mut Theory) -> Result<Vec<BalanceTerm>> {
    let (boards, is_sum) = match board.operator() {
        Some(Operator::Sum(terms)) if board.is_normal() => (terms, true),
        _ => (vec![board.clone()], false),
    };
    let values = boards.iter().map(|board| theory.grundy(board)).collect::<Result<Vec<_>>>()?;
    let total = values.iter().fold(0, |total, value| total ^ value);
    let term = |(index, (board, grundy)): (usize, (&Board, u64))| {
        let wanted = MoveQuery {
            player: Player::One,
            beside: Some(SumValue::heap(total ^ grundy)),
            most: 1,
        };
        let name = SumPosition::of(board, theory)?.find(wanted, theory)?.names.pop();
        let balancing_move =
            name.map(|name| if is_sum { Sum::name_in_term(index, &name) } else { name });
        Ok(BalanceTerm { game: board.to_string(), grundy, balancing_move })
    };
    boards.iter().zip(values).enumerate().map(term).collect()
}
