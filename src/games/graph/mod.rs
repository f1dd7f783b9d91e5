//! Games that the user describes in a CSV file of edges.

pub(crate) mod arckayles;
mod edges;
mod extras;
mod layouts;
mod spellings;
pub(super) mod token;

mod cycles;
pub(crate) mod listed;
