//! `explore`.

use std::sync::Arc;

use combined_games::bindings::{self, Server};
use combined_games::commands::{self, ExploreRequest};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::Arguments;
use crate::call::{Call, passing_on_the_caller};
use crate::encoded::Encoded;
use crate::errors::OrRaise;

/// Gives `ready` the address, and serves until it is interrupted.
#[pyfunction]
pub fn explore(arguments: Bound<'_, PyDict>, ready: &Bound<'_, PyAny>) -> PyResult<()> {
    let (py, arguments) = (arguments.py(), Arguments(arguments));
    let (server, call) =
        (Server::bind(arguments.count("port")?).or_raise()?, Call::new(&arguments)?);
    let mut request = ExploreRequest::default();
    request.seed = arguments.count("seed")?.unwrap_or(request.seed);
    (request.search, request.folder) = (arguments.count("search")?, arguments.path("folder")?);
    if arguments.object("game")?.is_some() {
        let game = Encoded::of_arguments(&arguments, &call)?;
        request.opponent = Some(crate::play::opponent(&arguments, &game, &call, Arc::default())?);
        (request.solver, request.ending) = (crate::solver::of(&game), game.game.ending());
        request.game = Some(game.game.clone());
    }
    let explorer = call.run(py, move |budget| commands::explore(&request, budget))?;
    crate::answer::warn(py, explorer.warnings())?;
    ready.call1((server.address(),))?;
    // The time limit holds for each question, and not for the server.
    let time = arguments.read("timeout", bindings::read_time)?;
    arguments.0.set_item("timeout", py.None())?;
    Call::new(&arguments)?
        .run(py, move |budget| server.serve(explorer, (budget, time), passing_on_the_caller()))
}
