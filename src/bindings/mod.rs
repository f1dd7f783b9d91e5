//! What the Python package needs beyond the library's interface. Any of it may change.

mod policies;
mod recipe;

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Map, Value};

pub use crate::agents::planning::puct::visits::{Evaluate, SearchSettings, Visits, search};
pub use crate::cli::{progress_lines, run_arguments};
pub use crate::combined::environment::batch::{ArrayPolicy, Batch, Table, weights_of};
pub use crate::combined::environment::translation::Translation;
pub use crate::commands::truth::{TruthRequest, truth};
pub use crate::games::external::{Declared, Description, ExternalRules, Handle, external_board};
pub use crate::render::position::{rgb_array, svg};
pub use crate::render::text::Text;
pub use crate::render::text::csv_rows::{write_mistakes, write_positions};
pub use crate::render::text::solutions::unsolved;
pub use crate::server::{STACK_BYTES, Server};
pub use crate::support::memory::{Reserve, on_refusal, refusal, require_room};
pub use crate::support::units::{read_memory, read_time};
pub use crate::verify::truth::{Selection, Truth, test_of_truth};
pub use policies::{Knowledge, Learned};
pub use recipe::Recipe;

use crate::agents::{self, Agent, Model};
use crate::combined::{Ending, Game, Position};
use crate::commands::{ClaimVerdict, Opponent};
use crate::game::{Library, Player};
use crate::games::arguments::Argument;
use crate::games::{Arguments, Entry, catalogue};
use crate::solver::{Engine, Solver};
use crate::support::io::{csv_reader, output};
use crate::support::text;
use crate::verify::Policy;
use crate::{Budget, Error, Limits, Remedy, Result};

/// The names of the endings.
pub const ENDINGS: &[(&str, Ending)] = &Ending::NAMES;
/// The names of the engines.
pub const ENGINES: &[(&str, Engine)] = &Engine::NAMES;
/// The names of the libraries whose encodings there are.
pub const LIBRARIES: &[(&str, Library)] = &Library::NAMES;
/// The names of the players.
pub const PLAYERS: &[(&str, Player)] = &Player::NAMES;
/// The names of a claim's verdicts.
pub const VERDICTS: &[(&str, ClaimVerdict)] = &ClaimVerdict::NAMES;

/// A budget whose memory comes on top of what earlier results still hold.
pub fn budget(limits: Limits) -> Budget {
    Budget::new(limits).beyond_what_is_held()
}

/// A solver for a game, with the tables of `earlier` if that has the same boards.
pub fn continuing_solver(earlier: Option<&Solver>, game: &Game) -> Solver {
    Solver::continuing(earlier, game)
}

/// Why a budget has run out.
pub fn spent(budget: &Budget) -> Error {
    budget.spent()
}

/// Work that was stopped.
pub fn limit(message: &str) -> Error {
    Error::limit(message)
}

/// An error's place, message and help, with its remedies in the caller's words.
pub fn error_text(
    error: &Error,
    hint: fn(Remedy) -> &'static str,
    can_follow: impl Fn(Remedy) -> bool,
) -> String {
    error.clone().retaining_remedies(can_follow).in_one_line(hint)
}

/// The name of the text that an error points into, and the line and the column there.
pub fn error_place(error: &Error) -> Option<(String, usize, usize)> {
    let place = error.place()?.outermost();
    let (line, column) = place.line_and_column();
    Some((place.source.name().to_owned(), line, column))
}

/// A game's arguments: numbers, lists of numbers and text.
pub fn arguments(arguments: &Arguments<'_>) -> Vec<Value> {
    let value = |(argument, _): &(Argument, _)| match argument.clone() {
        Argument::Number(number) => number.into(),
        Argument::List(numbers) => numbers.into(),
        Argument::Text(text) | Argument::Word(text) => text.into(),
    };
    arguments.values.iter().map(value).collect()
}

/// A CSV cell without the apostrophe that keeps a spreadsheet from running it.
pub fn unguard(cell: &str) -> &str {
    csv_reader::unguard(cell)
}

/// The names of the files of results in a folder.
pub fn written_files(folder: &Path) -> Result<BTreeSet<String>> {
    output::written_files(folder)
}

/// Whether a name is taken by one of the library's own agents.
pub fn is_built_in_agent(name: &str) -> bool {
    Agent::kinds().map(|(kind, _)| kind).chain(["human"]).any(|kind| fold(kind) == fold(name))
}

/// The same for all spellings of a name.
pub fn fold(name: &str) -> String {
    text::fold(name)
}

/// [`agents::register`], for a learner whose code has this digest.
pub fn register_learner(
    name: &str,
    code_digest: String,
    factory: impl Fn(&Game, &[Game], u64, &Map<String, Value>) -> Result<Box<dyn Model>>
    + Send
    + Sync
    + 'static,
) -> Result<()> {
    agents::register_with_digest(name, Some(code_digest), factory)
}

/// [`crate::games::register`], for a game whose code has this digest.
pub fn register_game(entry: Entry, code_digest: String) -> Result<()> {
    catalogue::register_with_digest(entry, Some(code_digest))
}

/// Whether a stopped call must be waited for, so that it can save its work.
pub fn has_unsaved_work(budget: &Budget) -> bool {
    budget.has_unsaved_work()
}

/// Fails if the system has no room for the moves of a position, at so many bytes each.
pub fn require_room_for_moves(position: &Position, bytes: f64) -> Result<()> {
    require_room((position.as_game().width() * bytes) as usize)
}

/// An agent by its name, or `human`.
pub fn opponent(kind: &str, settings: Vec<String>, episodes: u64) -> Opponent {
    Opponent::named(kind, settings, episodes)
}

/// `random`, `perfect` or `follow`.
pub fn baseline(name: &str) -> Option<Policy> {
    let found = Policy::BASELINES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|(_, policy)| policy())
}

/// A policy that is asked by arrays.
pub fn array_policy(policy: impl ArrayPolicy + 'static) -> Policy {
    Policy::of_arrays(policy)
}

/// The chance of each legal move of each position.
pub fn chances(
    policy: &Policy,
    game: &Game,
    positions: &[Position],
    budget: &Budget,
) -> Result<Vec<Vec<f64>>> {
    policy.chances(game, positions, budget)
}
