//! Names for files, which cannot leave their folder.

use unicode_normalization::UnicodeNormalization;

/// A short name of lower-case letters, digits and hyphens. Different texts can share one.
pub(crate) fn safe_name(text: &str) -> String {
    let text: String = text.nfc().collect();
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut name = words.collect::<Vec<_>>().join("-").to_lowercase();
    name.truncate(name.floor_char_boundary(60));
    if name.is_empty() || is_device(&name) { format!("unnamed{name}") } else { name }
}

/// Whether Windows keeps the name for a device.
pub(crate) fn is_device(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit()).to_lowercase();
    matches!(stem.as_str(), "con" | "prn" | "aux" | "nul" | "com" | "lpt")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_in_their_folder() {
        assert_eq!(safe_name("../../Etc/pass wd"), "etc-pass-wd");
        assert_eq!(safe_name(".."), "unnamed");
        assert_eq!(safe_name("Cafe\u{301} и чай"), "café-и-чай");
    }
}
