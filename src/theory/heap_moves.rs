//! The value of some heaps, and their winning moves, in a time that hardly depends on their sizes.

use super::Theory;
use super::heaps::Sequence;
use super::sum_value::{MoveQuery, SumValue};
use super::values::CanonicalForms;
use crate::game::heap_rule::{Amounts, Code, HeapMoves};
use crate::game::instance::Heaps;
use crate::game::{Board, MoveCode};
use crate::support::error::Result;

/// The tokens that a move takes, and the smaller of the two heaps that it leaves, or 0.
type Take = (u64, u64);

impl Theory {
    pub(crate) fn value_of_heaps(&mut self, heaps: &Heaps) -> Result<u64> {
        heaps.sizes.iter().try_fold(0, |total, &size| Ok(total ^ self.value_of_heap(heaps, size)?))
    }

    fn value_of_heap(&mut self, Heaps { rule, last_take, .. }: &Heaps, size: u64) -> Result<u64> {
        if rule.0 == HeapMoves::Take(Amounts::Any) {
            return Ok(size);
        }
        Ok(self.sequence(rule, size)?.0.entry(size, rule.phase(*last_take)).into())
    }

    /// The wanted moves on a board that is these heaps.
    pub(crate) fn moves_in_heaps(
        &mut self,
        board: &Board,
        heaps: &Heaps,
        wanted: MoveQuery,
    ) -> Result<Vec<MoveCode>> {
        let (total, mut found) = (self.value_of_heaps(heaps)?, Vec::new());
        for (index, &size) in heaps.sizes.iter().enumerate() {
            let others = SumValue::heap(total ^ self.value_of_heap(heaps, size)?);
            let wanted = MoveQuery { most: wanted.most - found.len(), ..wanted };
            let wanted = wanted.within(others, &mut self.values)?;
            let code = |(take, smaller)| board.instance.heap_move(index, take, smaller);
            found.extend(self.takes(heaps, size, wanted)?.into_iter().filter_map(code));
        }
        Ok(found)
    }

    fn takes(&mut self, heaps: &Heaps, size: u64, wanted: MoveQuery) -> Result<Vec<Take>> {
        let Heaps { rule, last_take, .. } = heaps;
        if rule.0 == HeapMoves::Take(Amounts::Any) {
            let targets = wanted.nim_targets(size, false, &mut self.values)?;
            return Ok(targets.into_iter().map(|left| (size - left, 0)).collect());
        }
        let (sequence, values) = self.sequence(rule, size)?;
        if let HeapMoves::TakeAndBreak(code) = &rule.0 {
            return splits(code, size, sequence, wanted, values);
        }
        let amounts = sequence.amounts().iter().take_while(|&&amount| amount <= size);
        let takes = amounts.filter(|&amount| amount != last_take).map(|&amount| (amount, 0));
        wanted.first(takes, |(take, _)| {
            let after = sequence.entry(size - take, rule.phase(take));
            wanted.accepts(SumValue::heap(after.into()), values)
        })
    }
}

fn splits(
    code: &Code,
    size: u64,
    sequence: &Sequence,
    wanted: MoveQuery,
    values: &mut CanonicalForms,
) -> Result<Vec<Take>> {
    // Once both parts are in the cycle, a whole period without a wanted move shows that there are
    // no more.
    let (settled, period) =
        sequence.cycle.map_or((0, u64::MAX), |cycle| (cycle.preperiod as u64, cycle.period as u64));
    let mut found = Vec::new();
    for splits in code.splits(size) {
        let mut last_find = settled;
        for smaller in splits.smaller {
            if found.len() == wanted.most || smaller.saturating_sub(last_find) > period {
                break;
            }
            let after = sequence.value(splits.rest - smaller) ^ sequence.value(smaller);
            if wanted.accepts(SumValue::heap(after), values)? {
                found.push((size - splits.rest, smaller));
                last_find = smaller.max(settled);
            }
        }
    }
    Ok(found)
}
