//! `combined_games._core`: conversions between Python and the library, and nothing else.

mod answer;
mod arguments;
mod arrays;
mod batch;
mod call;
mod commands;
mod encoded;
mod environment;
mod errors;
mod explore;
mod game;
mod judging;
mod learner;
mod play;
mod policy;
mod position;
mod refusal;
mod rules;
mod search;
mod solver;
mod truth;

use std::ffi::OsString;
use std::path::PathBuf;

use combined_games::{CountingAllocator, bindings};
use pyo3::prelude::*;

use errors::OrRaise;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Runs `cgames`, and gives its exit code. A process can do so once.
#[pyfunction]
fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| bindings::run_arguments(&arguments))
}

/// A CSV cell without the apostrophe that keeps a spreadsheet from running it.
#[pyfunction]
fn unguard(cell: &str) -> &str {
    bindings::unguard(cell)
}

/// The names of the files of results in a folder.
#[pyfunction]
fn written_files(folder: PathBuf) -> PyResult<Vec<String>> {
    bindings::written_files(&folder).map(Vec::from_iter).or_raise()
}

#[pyfunction]
fn is_built_in_agent(name: &str) -> bool {
    bindings::is_built_in_agent(name)
}

/// The same for all spellings of a name.
#[pyfunction]
fn fold(name: &str) -> String {
    bindings::fold(name)
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::{
        answer::Answer, batch::Batch, command_line, commands::command, environment::VectorEnv,
        environment::standing, explore::explore, fold, game::Game, is_built_in_agent,
        learner::register_learner, play::Match, policy::Policy, position::Move, position::Position,
        rules::register_game, search::search, solver::Solver, truth::truth, unguard, written_files,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
