//! Single boards: the [`Rules`] trait, its optional capabilities, and the catalogue of named games.
//!
//! Implement [`Rules`] and wrap it in a [`Board`], or [`register`] it under a name. A game is then
//! solved, learned and verified like any other. [`Cuts`], [`Playouts`], [`HeapGame`], [`Splitting`]
//! and [`Formula`] make that faster, for games that have such structure, and [`Observable`] shows a
//! game to models.

mod board;
mod capabilities;
mod cuts;
mod rules;

pub(crate) mod arena;
pub(crate) mod arguments;
pub(crate) mod catalogue;
pub(crate) mod grid;
pub(crate) mod heap_rule;
mod heaps;
pub(crate) mod instance;
mod lines;
pub(crate) mod observation;
pub(crate) mod operators;
mod points;
mod spelling;
mod word;

mod breaking;
mod brussels;
mod checkers;
mod chess;
mod chop;
mod connect;
mod cutcake;
mod divisors;
mod domineering;
mod dud;
mod fibonacci;
pub(crate) mod graph;
mod hex;
mod hexapawn;
mod kalah;
mod mnk;
mod mutorere;
mod norepeat;
mod octal;
mod othello;
mod stones;
mod subtraction;
mod toppling;
mod wythoff;

pub use crate::search::{Key, Options};
pub use arguments::Arguments;
pub use board::Board;
pub use capabilities::{Formula, HeapGame, KnownValue, Playouts, Size, Splitting};
pub use catalogue::{Entry, register};
pub use cuts::Cuts;
pub use heap_rule::HeapRule;
pub use observation::{Layout, Observable};
pub use rules::{BoardResult, MoveCode, Player, Rules, Scoring};

pub(crate) use board::Status;
pub(crate) use breaking::Hexadecimal;
pub(crate) use octal::Code;
pub(crate) use subtraction::{Amounts, LARGEST_PILE};
