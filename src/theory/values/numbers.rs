//! Dyadic fractions in fixed point.

use crate::games::operators::numeral::Numeral;
use crate::support::error::{Error, Result};

/// A number times 2^64.
pub(super) type FixedPoint = i128;

const FRACTION_BITS: u32 = 64;

pub(super) const ONE: FixedPoint = 1 << FRACTION_BITS;

/// Beyond every number.
pub(super) const ENDLESS: FixedPoint = 1 << 126;

/// The largest numerator, denominator or count of ups: as much as the notation reads back.
const LARGEST_PART: i128 = 1 << 60;

/// The number in a numeral.
pub(super) fn fixed(numeral: Numeral) -> FixedPoint {
    FixedPoint::from(numeral.numerator) << (FRACTION_BITS - numeral.exponent)
}

/// A number plus ups plus a nimber.
pub(super) fn numeral(number: FixedPoint, ups: i64, nimber: u64) -> Result<Numeral> {
    let shift = number.trailing_zeros().min(FRACTION_BITS);
    let (numerator, exponent) = (number >> shift, FRACTION_BITS - shift);
    if numerator.abs().max(1 << exponent).max(ups.abs().into()) > LARGEST_PART {
        return Err(Error::limit("overflow: a part of a value is over the limit of 2^60"));
    }
    Ok(Numeral { numerator: numerator as i64, exponent, ups, nimber })
}

/// The simplest number from `low` to `high`, both included: the one with the earliest birthday.
pub(super) fn simplest(low: FixedPoint, high: FixedPoint) -> FixedPoint {
    if high < 0 {
        return -simplest(-high, -low);
    }
    let low = low.max(0);
    let rounded_up = |bits: u32| (low + (1 << bits) - 1) >> bits << bits;
    (0..=FRACTION_BITS).rev().map(rounded_up).find(|&number| number <= high).unwrap_or(low)
}
