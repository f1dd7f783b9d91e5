//! Answers for a whole family of games at once.

pub(crate) mod classes_beside;
