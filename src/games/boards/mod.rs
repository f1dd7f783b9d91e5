//! Games on a grid or a row of cells, and what they share.

pub(crate) mod breakthrough;
pub(crate) mod checkers;
pub(crate) mod chess;
pub(crate) mod chomp;
pub(crate) mod chop;
pub(crate) mod connect;
pub(crate) mod cutcake;
mod diagrams;
pub(crate) mod domineering;
pub(crate) mod grid;
pub(crate) mod hex;
pub(crate) mod hexapawn;
pub(crate) mod kalah;
pub(crate) mod lines;
pub(crate) mod mnk;
pub(crate) mod mutorere;
pub(crate) mod othello;
mod planes;
pub(crate) mod points;
pub(crate) mod stones;
pub(crate) mod toppling;
pub(crate) mod view;
pub(crate) mod word;
