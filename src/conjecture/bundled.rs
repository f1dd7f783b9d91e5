//! The conjecture files that come with the program.

use crate::support::io::source::Source;
use crate::support::text;

pub(crate) const FILES: &[(&str, &str)] = &[
    ("paper", include_str!("../../experiments/conjectures/paper.toml")),
    ("beyond", include_str!("../../experiments/conjectures/beyond.toml")),
    ("textbook", include_str!("../../experiments/conjectures/textbook.toml")),
    ("sums", include_str!("../../experiments/conjectures/sums.toml")),
];

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|&(name, _)| name)
}

/// The file that is written `paper` or `conjectures/paper.toml`.
pub(crate) fn find(wanted: &str) -> Option<Source> {
    let (name, text) = FILES.iter().find(|(name, _)| {
        wanted == format!("conjectures/{name}.toml") || *name == text::fold(wanted)
    })?;
    Some(Source::inline(&format!("{name}.toml"), text))
}
