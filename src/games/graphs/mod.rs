//! Games that the user describes in a CSV file of edges.

pub(crate) mod arckayles;
pub(crate) mod cycles;
mod diagrams;
pub(crate) mod dud;
pub(crate) mod edges;
pub(crate) mod extras;
pub(crate) mod layouts;
pub(crate) mod spellings;
pub(crate) mod token;
