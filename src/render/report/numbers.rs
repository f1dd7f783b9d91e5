//! Numbers as the page writes them. Rounding never makes "almost" look like "exactly".

use crate::support::text;
pub(super) use crate::support::text::decimal;

/// Without a decimal that is 0.
pub(super) fn percent(share: f64) -> String {
    text::percent(share).replace(".0%", "%")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn almost_nothing_is_not_nothing() {
        assert_eq!([0.0, 0.000_042_4, -0.25].map(decimal), ["0", "0.000042", "-0.250"]);
        assert_eq!([0.0, 0.000_01, 0.999_99, 1.0].map(percent), ["0%", "0.1%", "99.9%", "100%"]);
    }
}
