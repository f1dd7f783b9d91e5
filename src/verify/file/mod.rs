//! Policy files.

pub(crate) mod fitting;
pub(crate) mod playing;
pub(crate) mod read;
pub(crate) mod write;
