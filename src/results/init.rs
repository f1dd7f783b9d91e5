//! The result of `init`.

use serde::Serialize;

/// What [`init`](crate::commands::init) wrote.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct InitResult {
    /// The path of the experiment.
    pub experiment: String,
    /// The path of the conjecture.
    pub conjecture: String,
    /// The files that were in the way, and their new names.
    pub warnings: Vec<String>,
}
