//! What a term adds to a sum, and which moves in it win the sum.

use super::values::{CanonicalForm, CanonicalForms};
use crate::game::Player;
use crate::games::operators::numeral::Numeral;
use crate::support::error::Result;

/// A value plus a Nim heap. The heap stays apart because adding a huge one to a partisan game is
/// hard, while telling who wins their sum is easy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SumValue {
    game: CanonicalForm,
    heap: u64,
}

impl SumValue {
    pub(crate) const ZERO: Self = Self::heap(0);

    pub(crate) const fn heap(heap: u64) -> Self {
        Self { game: CanonicalForm::ZERO, heap }
    }

    pub(crate) fn of_numeral(numeral: Numeral, values: &mut CanonicalForms) -> Self {
        Self { game: values.numeral(Numeral { nimber: 0, ..numeral }), heap: numeral.nimber }
    }

    pub(crate) fn of(value: CanonicalForm, values: &mut CanonicalForms) -> Self {
        match values.as_numeral(value) {
            Some(numeral) => Self::of_numeral(numeral, values),
            None => Self { game: value, heap: 0 },
        }
    }

    pub(crate) fn plus(self, other: Self, values: &mut CanonicalForms) -> Result<Self> {
        Ok(Self { game: values.sum(self.game, other.game)?, heap: self.heap ^ other.heap })
    }

    pub(crate) fn negative(self, values: &mut CanonicalForms) -> Result<Self> {
        Ok(Self { game: values.negative(self.game)?, ..self })
    }

    pub(crate) fn value(self, values: &mut CanonicalForms) -> Result<CanonicalForm> {
        let heap = self.heap_value(values);
        values.sum(self.game, heap)
    }

    fn heap_value(self, values: &mut CanonicalForms) -> CanonicalForm {
        values.numeral(Numeral { nimber: self.heap, ..Numeral::default() })
    }

    /// Whether `player` wins when the opponent is to move.
    #[inline]
    pub(crate) fn is_safe_for(self, player: Player, values: &mut CanonicalForms) -> Result<bool> {
        if self.game == CanonicalForm::ZERO {
            return Ok(self.heap == 0);
        }
        let heap = Self::heap(self.heap.min(values.remote_nimber(self.game))).heap_value(values);
        values.favours(player, self.game, heap)
    }
}

/// The moves that are asked for in one term.
#[derive(Clone, Copy)]
pub(crate) struct MoveQuery {
    pub(crate) player: Player,
    /// The value of all the other terms, to ask for the moves that win the sum. `None` asks for any
    /// moves.
    pub(crate) beside: Option<SumValue>,
    pub(crate) most: usize,
}

impl MoveQuery {
    /// The same question about a part of the term, when its other parts are worth `others`.
    pub(crate) fn within(self, others: SumValue, values: &mut CanonicalForms) -> Result<Self> {
        Ok(Self {
            beside: self.beside.map(|beside| beside.plus(others, values)).transpose()?,
            ..self
        })
    }

    /// The same question about the term's negative.
    pub(crate) fn negative(self, values: &mut CanonicalForms) -> Result<Self> {
        let beside = self.beside.map(|beside| beside.negative(values)).transpose()?;
        Ok(Self { player: self.player.opponent(), beside, ..self })
    }

    /// Whether a move that leaves the term worth `after` is wanted.
    #[inline]
    pub(crate) fn accepts(self, after: SumValue, values: &mut CanonicalForms) -> Result<bool> {
        values.budget.check()?;
        let Some(beside) = self.beside else { return Ok(true) };
        beside.plus(after, values)?.is_safe_for(self.player, values)
    }

    /// The first of `candidates` that pass a test, as many as are wanted.
    pub(crate) fn first<T: Copy>(
        self,
        candidates: impl IntoIterator<Item = T>,
        mut passes: impl FnMut(T) -> Result<bool>,
    ) -> Result<Vec<T>> {
        let passing = candidates
            .into_iter()
            .filter_map(|one| passes(one).map(|yes| yes.then_some(one)).transpose());
        passing.take(self.most).collect()
    }

    /// The wanted sizes to cut a Nim heap down to, from the smallest up or from the largest down.
    /// The time does not depend on the size of the heap.
    pub(crate) fn nim_targets(
        self,
        heap: u64,
        upwards: bool,
        values: &mut CanonicalForms,
    ) -> Result<Vec<u64>> {
        let mut sizes: Box<dyn DoubleEndedIterator<Item = u64>> = Box::new(0..heap);
        if let Some(beside) = self.beside {
            // Sizes that leave a remote nimber all win or all lose, and the others are few.
            let remote = values.remote_nimber(beside.game);
            if !self.accepts(SumValue::heap(remote ^ beside.heap), values)? {
                let mut near: Vec<u64> = (0..remote)
                    .map(|left| left ^ beside.heap)
                    .filter(|&size| size < heap)
                    .collect();
                near.sort_unstable();
                sizes = Box::new(near.into_iter());
            }
        }
        let ordered = std::iter::from_fn(|| if upwards { sizes.next() } else { sizes.next_back() });
        self.first(ordered, |size| self.accepts(SumValue::heap(size), values))
    }
}
