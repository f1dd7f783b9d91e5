//! Grundy values of subtraction games, by the least value that no option has.

use crate::game::heap_rule::Amounts;

pub(super) struct Subtracting {
    rule: Amounts,
    /// The rule's amounts, as far as `listed_to`.
    pub(super) amounts: Vec<u64>,
    listed_to: u64,
    no_repeats: bool,
    /// How many options have each value, up to 2.
    counts: Vec<u8>,
    largest_value: usize,
}

impl Subtracting {
    /// With `no_repeats`, the amounts must be a list.
    pub(super) fn new(rule: Amounts, no_repeats: bool) -> Self {
        let (amounts, listed_to) = match &rule {
            Amounts::Listed(list) => (list.clone(), u64::MAX),
            _ => (Vec::new(), 0),
        };
        Self { rule, amounts, listed_to, no_repeats, counts: vec![0; 1 << 16], largest_value: 0 }
    }

    /// The values in a pile's row: with nothing barred, and then with each amount barred if that
    /// can happen.
    pub(super) fn width(&self) -> usize {
        1 + if self.no_repeats { self.amounts.len() } else { 0 }
    }

    /// The largest amount, if there is one.
    pub(super) fn window(&self) -> Option<usize> {
        self.amounts.last().filter(|_| self.listed_to == u64::MAX).map(|&amount| amount as usize)
    }

    /// Appends the next pile's row; `None` if a value needs over 16 bits. Adds the number of options
    /// looked at to `work`.
    pub(super) fn push_row(&mut self, rows: &mut Vec<u16>, work: &mut u64) -> Option<()> {
        let (width, no_repeats) = (self.width(), self.no_repeats);
        let pile = rows.len() / width;
        if pile as u64 > self.listed_to {
            self.listed_to = 2 * pile as u64;
            self.amounts.clear();
            self.rule.up_to(self.listed_to, &mut self.amounts);
        }
        let fitting = self.amounts.partition_point(|&amount| amount <= pile as u64);
        let option = |index: usize| {
            (pile - self.amounts[index] as usize) * width + if no_repeats { 1 + index } else { 0 }
        };
        self.counts[..=self.largest_value].fill(0);
        for index in 0..fitting {
            let count = &mut self.counts[usize::from(rows[option(index)])];
            *count = if no_repeats && *count > 0 { 2 } else { 1 };
        }
        let mex = self.counts.iter().position(|&count| count == 0)?;
        self.largest_value = self.largest_value.max(mex);
        rows.push(mex as u16);
        for barred in 0..width - 1 {
            // Barring the only move to a value makes that value missing.
            let lost = (barred < fitting).then(|| usize::from(rows[option(barred)]));
            let lost = lost.filter(|&value| self.counts[value] == 1);
            rows.push(lost.map_or(mex, |value| value.min(mex)) as u16);
        }
        *work += (fitting + width) as u64;
        Some(())
    }
}
