//! Results in words, where several commands share them.

pub(super) mod experiments;
