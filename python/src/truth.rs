//! `truth`.

use std::sync::Arc;

use combined_games::bindings::{self, Selection, TruthRequest};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::Arguments;
use crate::arrays::{Array, matrix, vector};
use crate::batch::Batch;
use crate::call::Call;
use crate::encoded::Encoded;
use crate::errors::{OrRaise, bad_input};
use crate::game::Game;
use crate::solver;

/// The batch; how it was chosen; its margins, its actions' margins and its optimal actions; its
/// depths and its distances; and the limit that cut it short.
type Truth<'py> = (Batch, &'static str, [Array<'py>; 3], [Option<Array<'py>>; 2], Option<PyErr>);

#[pyfunction]
pub fn truth(arguments: Bound<'_, PyDict>) -> PyResult<Truth<'_>> {
    let (py, given) = (arguments.py(), &Arguments(arguments));
    let call = Call::new(given)?;
    let game = Py::new(py, Game(Encoded::of_arguments(given, &call)?))?;
    let (encoding, own) = (game.get().encoding(py)?, Arc::clone(&game.get().0));
    let mut request = TruthRequest::new(encoding.clone());
    request.solver = solver::of(&own);
    request.seed = given.count("seed")?.unwrap_or(request.seed);
    request.depths =
        given.count("first_depth")?.unwrap_or(0)..=given.count("last_depth")?.unwrap_or(usize::MAX);
    request.selection = match (given.count("sample")?, given.object("positions")?) {
        (None, None) => Selection::All,
        (Some(count), None) => Selection::Sample(count),
        (None, Some(_)) => Selection::Given(solver::positions(given, &own)?),
        _ => return Err(bad_input("give sample or positions, not both")),
    };
    let truth = call.run(py, move |budget| bindings::truth(&request, budget))?;
    let width = encoding.action_count().or_raise()?;
    let arrays = [
        vector(py, truth.margins),
        matrix(py, truth.action_margins, width)?,
        matrix(py, truth.optimal, width)?,
    ];
    let counts = [truth.depths, truth.distances].map(|counts| counts.map(|it| vector(py, it)));
    let stopped = truth.stopped.map(|error| call.exception(&error));
    Ok((Batch::of(game, truth.batch), truth.method, arrays, counts, stopped))
}
