//! Names and quantities, as people write and read them.

use super::error::{Error, Result};

const MOST_LISTED: usize = 60;

/// A name without its case, hyphens and underscores.
pub(crate) fn fold(name: &str) -> String {
    let kept = name.chars().map(plain_char).filter(|c| !matches!(c, '-' | '_'));
    kept.flat_map(char::to_lowercase).collect()
}

/// The ASCII character that a typeset one stands for.
pub(crate) fn plain_char(c: char) -> char {
    match c {
        '\u{2212}' | '\u{2010}'..='\u{2014}' => '-',
        '“' | '”' | '„' | '″' => '"',
        '‘' | '’' => '\'',
        '∗' | '×' | '·' | '⋆' => '*',
        '↑' => '^',
        '↓' => 'v',
        '\u{a0}' | '\u{2009}' | '\u{200b}' | '\u{202f}' => ' ',
        c => c,
    }
}

/// Help for a mistyped name: the nearest valid one, or the list when none is near.
pub(crate) fn suggest<'a>(typed: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    let valid: Vec<&str> = valid.into_iter().collect();
    let typed: String = fold(typed).chars().take(64).collect();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&typed, &fold(name));
    let nearest = valid.iter().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    match nearest {
        Some(name) if likeness(name) >= 0.5 => format!("did you mean `{name}`?"),
        Some(_) if valid.len() > MOST_LISTED => {
            format!("valid here: {}, ...", valid[..MOST_LISTED].join(", "))
        }
        Some(_) => format!("valid here: {}", valid.join(", ")),
        None => "no names are defined here".to_owned(),
    }
}

/// The value of the name that was typed, in any spelling; `what` is as in "ending".
pub(crate) fn choose<T: Copy>(typed: &str, what: &str, names: &[(&str, T)]) -> Result<T> {
    let found = names.iter().find(|(name, _)| fold(name) == fold(typed.trim()));
    found.map(|&(_, value)| value).ok_or_else(|| {
        let help = suggest(typed, names.iter().map(|&(name, _)| name));
        Error::input(format!("unknown {what} `{typed}`")).with_help(help)
    })
}

/// Whether the comma in a number, as in `1,500`, might separate thousands.
pub(crate) fn could_group_thousands(number: &str) -> bool {
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    number.trim_start_matches(['-', '+']).split_once(',').is_some_and(|(whole, rest)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && digits(whole)
            && digits(rest)
    })
}

/// An amount of memory, such as `1.5 GB`. A GB is 2^30 bytes, as in `--memory`.
pub(crate) fn bytes(amount: f64) -> String {
    for (power, unit) in ["bytes", "KB", "MB", "GB", "TB"].into_iter().enumerate() {
        let scaled = amount / 1024_f64.powi(power as i32);
        if scaled < 1024.0 {
            return format!("{} {unit}", (scaled * 10.0).round() / 10.0);
        }
    }
    format!("{} bytes", count(amount))
}

/// A margin: `+2`, `0` or `-1`.
pub(crate) fn signed(number: i32) -> String {
    if number > 0 { format!("+{number}") } else { number.to_string() }
}

/// A count: `12,345`, or `4.4e12` when it is very large.
pub(crate) fn count(amount: f64) -> String {
    if !amount.is_finite() {
        return "over 1e308".to_owned();
    }
    if amount >= 1e12 {
        return format!("{amount:.1e}");
    }
    let mut digits = format!("{amount:.0}");
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// Blocks of text next to each other, with `joint` between them on the first line.
pub(crate) fn side_by_side(blocks: &[Vec<String>], joint: &str) -> Vec<String> {
    let mut lines = vec![String::new(); blocks.iter().map(Vec::len).max().unwrap_or(0)];
    let gap = " ".repeat(joint.chars().count());
    for (index, block) in blocks.iter().enumerate() {
        let width = block.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        for (row, line) in lines.iter_mut().enumerate() {
            if index > 0 {
                line.push_str(if row == 0 { joint } else { &gap });
            }
            let text = block.get(row).map_or("", String::as_str);
            line.push_str(text);
            line.push_str(&" ".repeat(width - text.chars().count()));
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

/// To three decimals, or to two digits if it is smaller than that shows.
pub(crate) fn decimal(number: f64) -> String {
    match number.abs() {
        // The CSV files hold nine decimals.
        size if size < 5e-10 => "0".to_owned(),
        size if size < 0.001 => format!("{number:.*}", (1.0 - size.log10().floor()) as usize),
        _ => format!("{number:.3}"),
    }
}

/// To one decimal. Only all is 100%, and only none is 0%.
pub(crate) fn percent(share: f64) -> String {
    let shown = if share > 0.0 && share < 1.0 { share.clamp(0.001, 0.999) } else { share };
    format!("{:.1}%", 100.0 * shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_are_readable() {
        assert_eq!(count(999.0), "999");
        assert_eq!(count(1_234_567.0), "1,234,567");
        assert_eq!(count(4.4e13), "4.4e13");
        assert_eq!(bytes(1.5 * 1024.0 * 1024.0), "1.5 MB");
    }

    #[test]
    fn a_near_name_is_suggested_and_a_far_one_is_not() {
        assert_eq!(suggest("Posion", ["nim", "poison"]), "did you mean `poison`?");
        assert_eq!(suggest("chess", ["nim", "poison"]), "valid here: nim, poison");
    }
}
