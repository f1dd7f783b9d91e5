//! The registry of named games.

use std::sync::{PoisonError, RwLock};

use super::arguments::Arguments;
use super::boards::{
    breakthrough, checkers, chess, chomp, chop, connect, cutcake, domineering, hex, hexapawn,
    kalah, mnk, mutorere, othello, stones, toppling,
};
use super::graphs::{arckayles, dud, token};
use super::heaps::{
    breaking, brussels, divisors, fibonacci, norepeat, octal, subtraction, wythoff,
};
use crate::game::Board;
use crate::support::error::{Error, Result};
use crate::support::text;

type Build = dyn Fn(&Arguments<'_>) -> Result<Board> + Send + Sync;

/// A game that the notation knows by name.
#[derive(Clone, Copy)]
pub struct Entry {
    pub(crate) name: &'static str,
    pub(crate) forms: &'static [&'static str],
    pub(crate) rules: &'static str,
    /// The first is small, and typical. The conformance suite plays each of them.
    pub(crate) examples: &'static [&'static str],
    /// If the first argument `n` only sets the size of a heap, that has `heap.0 * n + heap.1` tokens.
    pub(crate) heap: Option<(i64, i64)>,
    /// The indices of the arguments that name files.
    pub(crate) files: &'static [usize],
    pub(crate) build: &'static Build,
}

impl Entry {
    /// A game with its rules in words and an example of its notation. Entries last as long as the
    /// process.
    pub fn new(
        name: &str,
        rules: &str,
        example: &str,
        build: impl Fn(&Arguments<'_>) -> Result<Board> + Send + Sync + 'static,
    ) -> Self {
        let [name, rules, example] = [name, rules, example].map(|text| &*text.to_owned().leak());
        let (examples, build) = (&*vec![example].leak(), Box::leak(Box::new(build)));
        Self { name, forms: examples, rules, examples, heap: None, files: &[], build }
    }

    /// Says that the board is one heap of a [`HeapGame`](crate::game::HeapGame), that the first argument
    /// is its size, and that the rule does not depend on it. Claims about every size can then be
    /// proved.
    #[must_use]
    pub fn sized_by_first_argument(self) -> Self {
        Self { heap: Some((1, 0)), ..self }
    }

    /// Says which arguments, counted from 0, are read with [`Arguments::path`]. A run then notices
    /// when those files change, and what is stored names them from its own folder.
    #[must_use]
    pub fn with_file_arguments(self, indices: &'static [usize]) -> Self {
        Self { files: indices, ..self }
    }

    pub(crate) fn is_built_in(&self) -> bool {
        BUILT_IN.iter().any(|entry| entry.name == self.name)
    }
}

/// Each with the SHA-256 of its code, if it is written in Python.
static REGISTERED: RwLock<Vec<(Entry, Option<String>)>> = RwLock::new(Vec::new());

pub(crate) const BUILT_IN: &[Entry] = &[
    hexapawn::HEXAPAWN,
    mnk::TICTACTOE,
    subtraction::POISON,
    subtraction::CUPCAKE,
    subtraction::TAKEAWAY,
    brussels::BRUSSELS,
    subtraction::NIM,
    subtraction::BRICKS,
    subtraction::SUBTRACTION,
    divisors::DIVISORS,
    norepeat::NOREPEAT,
    octal::OCTAL,
    octal::KAYLES,
    mnk::MNK,
    mnk::TIC,
    connect::CONNECT,
    hex::HEX,
    domineering::DOMINEERING,
    chop::CHOP,
    chomp::CHOMP,
    cutcake::CUTCAKE,
    othello::OTHELLO,
    breakthrough::BREAKTHROUGH,
    kalah::KALAH,
    token::GRAPH,
    arckayles::ARCKAYLES,
    stones::CLOBBER,
    stones::NOGO,
    stones::AMAZONS,
    toppling::TOPPLING,
    wythoff::WYTHOFF,
    fibonacci::FIBONACCI,
    breaking::GRUNDYS_GAME,
    chess::CHESS,
    checkers::CHECKERS,
    mutorere::MUTORERE,
    token::LOOPY,
    dud::DUD,
];

/// Adds a game to the notation of this process, in place of any that was registered under its name.
/// It then works in every command, claim and experiment.
///
/// # Errors
///
/// If the name is built in, or is not a letter followed by letters, digits and underscores.
pub fn register(entry: Entry) -> Result<()> {
    register_with_digest(entry, None)
}

pub(crate) fn register_with_digest(entry: Entry, code_digest: Option<String>) -> Result<()> {
    let (name, folded) = (entry.name, text::fold(entry.name));
    let mut taken = BUILT_IN
        .iter()
        .map(|entry| entry.name)
        .chain(["misere", "misère", "copies", "forfeit", "limit", "tiny", "miny"]);
    // `v` and `v2` are downs.
    let is_down = name.trim_matches(|c: char| c == 'v' || c.is_ascii_digit()).is_empty();
    if !name.starts_with(char::is_alphabetic)
        || name.contains(|c: char| !c.is_alphanumeric() && c != '_')
    {
        return Err(Error::input(format!("`{name}` cannot name a game"))
            .with_help("use a letter, and then letters, digits and underscores"));
    }
    if is_down || alias(name).is_some() || taken.any(|taken| taken == folded) {
        return Err(Error::input(format!("`{name}` already has a meaning in the notation")));
    }
    let mut registered = REGISTERED.write().unwrap_or_else(PoisonError::into_inner);
    registered.retain(|(known, _)| text::fold(known.name) != folded);
    registered.push((entry, code_digest));
    Ok(())
}

/// The built-in games, and then those that were registered.
pub(crate) fn entries() -> impl Iterator<Item = Entry> {
    let registered = || REGISTERED.read().unwrap_or_else(PoisonError::into_inner).clone();
    BUILT_IN
        .iter()
        .copied()
        .chain(std::iter::once_with(registered).flatten().map(|(entry, _)| entry))
}

/// The name and the digest of each registered game that has one.
pub(crate) fn code_digests() -> Vec<(&'static str, String)> {
    let registered = REGISTERED.read().unwrap_or_else(PoisonError::into_inner);
    registered.iter().filter_map(|(entry, digest)| Some((entry.name, digest.clone()?))).collect()
}

/// Other names, each with the game's own and the size at which it is usually played.
const ALIASES: [(&str, &str, &[i64]); 7] = [
    ("mancala", "kalah", &[6, 4]),
    ("connect4", "connect", &[6, 7, 4]),
    ("connectfour", "connect", &[6, 7, 4]),
    ("draughts", "checkers", &[]),
    ("topplingdominoes", "toppling", &[]),
    ("reversi", "othello", &[8, 8]),
    ("noughtsandcrosses", "tictactoe", &[]),
];

fn alias(name: &str) -> Option<(&'static str, &'static str, &'static [i64])> {
    let name = text::fold(name);
    ALIASES.into_iter().find(|&(alias, ..)| alias == name)
}

/// The arguments of a name that stands for one size of a game.
pub(crate) fn usual_size(name: &str) -> &'static [i64] {
    alias(name).map_or(&[], |(.., size)| size)
}

/// The game of this name, whatever its case, hyphens and underscores.
pub(crate) fn find(name: &str) -> Option<Entry> {
    let name = alias(name).map_or_else(|| text::fold(name), |(_, name, _)| name.to_owned());
    let built_in = BUILT_IN.iter().copied().find(|entry| entry.name == name);
    built_in.or_else(|| entries().find(|entry| text::fold(entry.name) == name))
}

/// The games that the name of a board or a combination holds.
pub(crate) fn named_in(name: &str) -> Vec<Entry> {
    let words =
        Vec::from_iter(name.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
    entries().filter(|entry| words.contains(&entry.name)).collect()
}
