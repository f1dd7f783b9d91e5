//! Reads the sizes and times that set [`Limits`](super::limits::Limits), such as `500M` and `90s`.

use std::time::Duration;

/// Reads a size. Size libraries refuse `.5G`, `+2G` and `1e30`, or take `1G` for 10^9 bytes.
pub fn read_memory(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_lowercase();
    let text = text.strip_suffix("ib").or(text.strip_suffix('b')).unwrap_or(&text);
    let scaled = |(power, unit)| Some((text.strip_suffix(unit)?, power));
    let (number, power) = (1..).zip("kmgt".chars()).find_map(scaled).unwrap_or((text, 0));
    let amount = number.trim().parse().ok().filter(|&size: &f64| size.is_finite() && size > 0.0);
    Ok((amount.ok_or("write a size such as 500M or 8G")? * 1024_f64.powi(power)) as u64)
}

/// Reads a length of time.
pub fn read_time(text: &str) -> Result<Duration, &'static str> {
    use fundu::TimeUnit::{Hour, MilliSecond, Minute, Second};
    let units: [(_, &[_]); 4] =
        [(MilliSecond, &["ms"]), (Second, &["s"]), (Minute, &["m", "min"]), (Hour, &["h"])];
    let units = units.map(|(unit, names)| fundu::CustomTimeUnit::with_default(unit, names));
    let parser = fundu::CustomDurationParser::builder().time_units(&units).disable_infinity();
    let text = text.trim().to_lowercase().replace(char::is_whitespace, " ");
    let parsed = parser.allow_time_unit_delimiter().build().parse(&text).ok();
    let time = parsed.and_then(|time| Duration::try_from(time).ok());
    time.filter(|time| !time.is_zero()).ok_or("write a time such as 30, 90s, 5m or 2h")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_times_are_read_in_any_spelling_and_must_be_positive() {
        for (bytes, spellings) in [
            (3 << 29, &["1.5G", "1536m", "+1.5GiB", " 1.5 GB ", ".15e1g", "1.5\u{a0}G"][..]),
            (1_000_000_000, &["1e9", "1000000000b", "976562.5K"]),
            (751_619_276, &["0.7G"]),
            (u64::MAX, &["1e30", "99999999T"]),
        ] {
            spellings.iter().for_each(|text| assert_eq!(read_memory(text), Ok(bytes), "{text}"));
        }
        for (milliseconds, spellings) in [
            (90_000, &["90", "90S", "90.", "+1.5m", "1.5MIN", " 90 s ", "90\u{a0}s", "0.025h"][..]),
            (500, &["0.5", ".5", "5e2ms", "5E-1"]),
        ] {
            let expected = Ok(Duration::from_millis(milliseconds));
            spellings.iter().for_each(|text| assert_eq!(read_time(text), expected, "{text}"));
        }
        for text in ["", "0", "0m", "-1", "-5m", "m", "inf", "NaN", "1 5m", "5x"] {
            assert!(read_memory(text).is_err() && read_time(text).is_err(), "{text}");
        }
    }
}
