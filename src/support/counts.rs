//! Whole numbers, read alike in every flag, file and formula.

use super::text::{could_group_thousands, plain_char};

/// Reads `1000`, `1_000`, `1e3` or `1000.0`, exactly. `1.000` and `1,000` could mean two things.
pub(crate) fn read(text: &str) -> Option<i128> {
    let text: String = text.chars().map(plain_char).filter(|&c| c != '_').collect();
    let text = text.trim().replace('.', ",").to_lowercase();
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let (whole, fraction) = mantissa.split_once(',').unwrap_or((mantissa, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let shift = exponent.parse::<i32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    let scale = 10_i128.checked_pow(shift.unsigned_abs())?;
    match shift {
        _ if could_group_thousands(&text) || fraction.starts_with(['-', '+']) => None,
        0.. => digits.checked_mul(scale),
        _ => (digits % scale == 0).then(|| digits / scale),
    }
}

/// Takes the digits at the front of `text`, with any exponent, as in `1_000` or `2.5e6`.
pub(crate) fn take<'a>(text: &mut &'a str) -> Option<&'a str> {
    let digits = |text: &'a str| {
        let rest = text.strip_prefix(|c: char| c.is_ascii_digit())?;
        Some(rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_'))
    };
    let rest = digits(text)?;
    let exponent = rest.strip_prefix('.').and_then(digits).unwrap_or(rest).strip_prefix(['e', 'E']);
    let rest = exponent.and_then(digits).unwrap_or(rest);
    let taken = &text[..text.len() - rest.len()];
    *text = rest;
    Some(taken)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_exact_or_refused() {
        for text in ["1000", " +1_000", "1e3", "1E+3", "0.1e4", "1000.0", "1000,00", "10000e-1"] {
            assert_eq!(read(text), Some(1000), "{text}");
        }
        assert_eq!(read("18446744073709551615"), Some(u64::MAX.into()));
        for text in ["", "1.000", "100,000", "1.000.000", "1.5", "1e-1", "1e99", "inf", ".-5e2"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
