//! A position of a last-move-wins board, taken apart into the games that it is built from.

use std::rc::Rc;

use super::Theory;
use super::sum_value::{MoveQuery, SumValue};
use super::values::OptionList;
use crate::game::{Board, KnownValue, MoveCode, Player};
use crate::games::operators::Operator;
use crate::games::operators::numeral::Numeral;
use crate::games::operators::sum::Sum;
use crate::support::error::Result;

/// Unlike the board of a sum, it can be played on without listing every term's moves.
#[derive(Clone)]
pub(crate) struct SumPosition {
    pub(crate) value: SumValue,
    shape: SumShape,
}

#[derive(Clone)]
enum SumShape {
    Over,
    Board(Board),
    /// Braces before any move, and where each move code leads.
    Options(Board, Rc<[SumPosition]>),
    Terms(Rc<[SumPosition]>),
    Negative(Rc<SumPosition>),
}

/// Moves, with the names and in the order that the rules give them.
#[derive(Default)]
pub(crate) struct FoundMoves {
    pub(crate) names: Vec<String>,
    /// Where the first of them leads.
    pub(crate) next: Option<SumPosition>,
}

impl SumPosition {
    pub(crate) fn of(board: &Board, theory: &mut Theory) -> Result<Self> {
        if board.is_over() {
            return Ok(Self { value: SumValue::ZERO, shape: SumShape::Over });
        }
        let mut all = |boards: Vec<Board>| -> Result<Rc<[Self]>> {
            boards.iter().map(|board| Self::of(board, theory)).collect()
        };
        let value = match board.operator() {
            Some(Operator::Sum(terms)) => return Self::sum(all(terms)?, theory),
            Some(Operator::Negative(inner)) => return Self::of(&inner, theory)?.negative(theory),
            Some(Operator::Chosen(option)) => return Self::of(&option, theory),
            Some(Operator::Options(options)) => return Self::braces(board, all(options)?, theory),
            Some(Operator::Numeral(numeral)) => SumValue::of_numeral(numeral, &mut theory.values),
            None => match (board.instance.heaps(), board.instance.formula()) {
                (Some(heaps), _) => SumValue::heap(theory.value_of_heaps(&heaps)?),
                (_, Some(KnownValue::Nimber(heap))) => SumValue::heap(heap),
                (_, Some(KnownValue::Integer(number))) => {
                    SumValue::of_numeral(Numeral::number(number, 0), &mut theory.values)
                }
                (None, None) => SumValue::of(theory.value_by_listing(board)?, &mut theory.values),
            },
        };
        Ok(Self { value, shape: SumShape::Board(board.clone()) })
    }

    fn sum(terms: Rc<[Self]>, theory: &mut Theory) -> Result<Self> {
        let add = |total: SumValue, term: &Self| total.plus(term.value, &mut theory.values);
        Ok(Self {
            value: terms.iter().try_fold(SumValue::ZERO, add)?,
            shape: SumShape::Terms(terms),
        })
    }

    fn negative(self, theory: &mut Theory) -> Result<Self> {
        let value = self.value.negative(&mut theory.values)?;
        Ok(Self { value, shape: SumShape::Negative(Rc::new(self)) })
    }

    fn braces(board: &Board, options: Rc<[Self]>, theory: &mut Theory) -> Result<Self> {
        let values = &mut theory.values;
        let [left, right] = Player::BOTH.map(|player| {
            let codes = board.instance.moves(player).into_iter();
            codes
                .map(|code| options[code as usize].value.value(values))
                .collect::<Result<OptionList>>()
        });
        let value = SumValue::of(values.with_options([left?, right?])?, values);
        Ok(Self { value, shape: SumShape::Options(board.clone(), options) })
    }

    pub(crate) fn find(&self, wanted: MoveQuery, theory: &mut Theory) -> Result<FoundMoves> {
        let (board, options) = match &self.shape {
            SumShape::Over => return Ok(FoundMoves::default()),
            SumShape::Terms(terms) => return Self::find_in_terms(terms, wanted, theory),
            SumShape::Negative(inner) => {
                let found = inner.find(wanted.negative(&mut theory.values)?, theory)?;
                let next = found.next.map(|next| next.negative(theory)).transpose()?;
                return Ok(FoundMoves { next, ..found });
            }
            SumShape::Board(board) => (board, None),
            SumShape::Options(board, options) => (board, Some(options)),
        };
        let after = |code: MoveCode, theory: &mut Theory| match options {
            Some(options) => Ok(options[code as usize].clone()),
            None => Self::of(&board.play(wanted.player, code), theory),
        };
        // Heaps and nimbers can have too many moves to list.
        let codes = match (board.instance.heaps(), board.operator()) {
            (Some(heaps), _) => theory.moves_in_heaps(board, &heaps, wanted)?,
            (_, Some(Operator::Numeral(numeral @ Numeral { ups: 0, nimber: 1.., .. }))) => {
                let values = &mut theory.values;
                let number = SumValue::of_numeral(Numeral { nimber: 0, ..numeral }, values);
                wanted.within(number, values)?.nim_targets(numeral.nimber, true, values)?
            }
            _ => wanted.first(board.instance.moves(wanted.player), |code| {
                wanted.accepts(after(code, theory)?.value, &mut theory.values)
            })?,
        };
        Ok(FoundMoves {
            names: codes
                .iter()
                .map(|&code| board.instance.move_name(wanted.player, code))
                .collect(),
            next: codes.first().map(|&code| after(code, theory)).transpose()?,
        })
    }

    fn find_in_terms(terms: &[Self], wanted: MoveQuery, theory: &mut Theory) -> Result<FoundMoves> {
        let mut later = vec![SumValue::ZERO; terms.len()];
        for index in (1..terms.len()).rev() {
            later[index - 1] = later[index].plus(terms[index].value, &mut theory.values)?;
        }
        let (mut found, mut earlier) = (FoundMoves::default(), wanted);
        for (index, term) in terms.iter().enumerate() {
            let most = wanted.most - found.names.len();
            if most == 0 {
                break;
            }
            let beside = earlier.within(later[index], &mut theory.values)?;
            let inner = term.find(MoveQuery { most, ..beside }, theory)?;
            found.names.extend(inner.names.iter().map(|name| Sum::name_in_term(index, name)));
            if let (None, Some(next)) = (&found.next, inner.next) {
                let mut terms = terms.to_vec();
                terms[index] = next;
                found.next = Some(Self::sum(terms.into(), theory)?);
            }
            earlier = earlier.within(term.value, &mut theory.values)?;
        }
        Ok(found)
    }
}

/// Whether a board is valued without listing its states.
pub(crate) fn has_formula(board: &Board) -> bool {
    board.instance.heaps().is_some()
        || board.instance.formula().is_some()
        || matches!(board.operator(), Some(Operator::Numeral(_)))
}
