//! Results as text for people, and as CSV, LaTeX and b-files.

mod analysis;
mod blunders;
mod claims;
mod classes;
pub(crate) mod columns;
pub(crate) mod csv_rows;
pub(crate) mod errors;
mod evidence;
mod experiments;
mod games;
mod grundy;
mod latex;
mod matches;
mod refutation;
pub(crate) mod solutions;
mod sweeps;
mod tree;
mod values;
mod verdicts;

/// A result in words, as its command prints it.
pub trait Text {
    /// The text for people.
    fn text(&self) -> String;
}
