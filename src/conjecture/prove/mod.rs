//! Deciding a claim over its whole range, by proof where the range is endless.

pub(crate) mod cases;
pub(crate) mod counterexample;
pub(crate) mod coverage;
pub(crate) mod listing;
pub(crate) mod regions;
