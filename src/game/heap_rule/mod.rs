//! The moves that a heap of tokens allows, whatever its size.

mod amounts;
mod octal_code;

pub(crate) use amounts::Amounts;
pub(crate) use octal_code::{Code, MOST_DIGITS, Splits};

use crate::support::error::{Error, Result};
use crate::support::io::source::Source;

/// The rule of a [`HeapGame`](super::HeapGame).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HeapRule(pub(crate) HeapMoves);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum HeapMoves {
    /// Take one of the amounts.
    Take(Amounts),
    /// The same, but not the one last taken.
    TakeAnother(Vec<u64>),
    /// Take, and leave what an octal code allows.
    TakeAndBreak(Code),
}

impl HeapRule {
    /// Take any number of tokens.
    pub fn any_amount() -> Self {
        Self(HeapMoves::Take(Amounts::Any))
    }

    /// Take one of the amounts.
    ///
    /// # Errors
    ///
    /// Unless there is an amount, and each is from 1 to 2^40.
    pub fn subtraction(amounts: &[u64]) -> Result<Self> {
        Ok(Self(HeapMoves::Take(Amounts::Listed(sorted_amounts(amounts.to_vec())?))))
    }

    /// The same, but never the amount last taken.
    ///
    /// # Errors
    ///
    /// As for [`Self::subtraction`].
    pub fn no_repeat(amounts: &[u64]) -> Result<Self> {
        Ok(Self(HeapMoves::TakeAnother(sorted_amounts(amounts.to_vec())?)))
    }

    /// The rule of an octal code, such as `0.77`.
    ///
    /// # Errors
    ///
    /// If the text is no octal code.
    pub fn octal(code: &str) -> Result<Self> {
        Ok(Self(HeapMoves::TakeAndBreak(Code::read(&Source::inline("code", code).whole())?)))
    }

    /// If no move splits a heap and none takes more than some number of tokens: that number, and the
    /// size from which a heap offers a move and no longer decides whether a move to it ends the board.
    pub(crate) fn bounds(&self) -> Option<(u64, u64)> {
        match &self.0 {
            HeapMoves::Take(Amounts::Listed(amounts)) => Some((*amounts.last()?, amounts[0])),
            HeapMoves::Take(_) => None,
            HeapMoves::TakeAnother(amounts) => amounts.last().map(|&most| (most, most)),
            HeapMoves::TakeAndBreak(code) => {
                let most = code.largest_take() as u64;
                let large_heaps_move = code.splits(most + 1).next().is_some();
                (large_heaps_move && code.splitting_takes().next().is_none())
                    .then_some((most, most + 1))
            }
        }
    }

    /// Under a no-repeat rule, the amounts that can be barred as the last one taken. Otherwise
    /// empty.
    pub(crate) fn remembered(&self) -> &[u64] {
        if let HeapMoves::TakeAnother(amounts) = &self.0 { amounts } else { &[] }
    }

    /// Numbers the states of a heap of one size: 0 if no amount is barred, and otherwise 1 plus the
    /// index of the barred amount.
    pub(crate) fn phase(&self, last_take: u64) -> usize {
        self.remembered().binary_search(&last_take).map_or(0, |index| index + 1)
    }
}

pub(crate) fn sorted_amounts(mut amounts: Vec<u64>) -> Result<Vec<u64>> {
    if amounts.is_empty() || amounts.iter().any(|amount| !(1..=1 << 40).contains(amount)) {
        return Err(Error::input("list at least one amount, each from 1 to 2^40"));
    }
    amounts.sort_unstable();
    amounts.dedup();
    Ok(amounts)
}
