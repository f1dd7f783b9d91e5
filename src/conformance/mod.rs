//! Tests that cut across the modules.

mod catalogue;
mod encoding;
mod endings;
mod fuzzing;
mod layout;
mod learning;
mod loops;
mod positions;
mod published;
