//! Games written in Python.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use combined_games::bindings::{self, Description};
use combined_games::games::{Board, BoardResult, Entry, Player, Scoring};
use combined_games::{Budget, Error, Result};
use pyo3::prelude::*;

use crate::call::{locked, on_caller};
use crate::errors::{InputError, OrRaise};

/// An entry of the catalogue is never dropped, so what it holds is kept here, by name.
static REGISTERED: Mutex<BTreeMap<String, Arc<Registered>>> = Mutex::new(BTreeMap::new());

struct Registered {
    /// From the arguments as JSON to a `combined_games._rules.Lister`.
    factory: Py<PyAny>,
    /// By their arguments.
    boards: Mutex<HashMap<String, Board>>,
}

#[pyfunction]
pub fn register_game(
    name: &str,
    rules: &str,
    example: &str,
    code_digest: String,
    factory: Py<PyAny>,
) -> PyResult<()> {
    let key = name.to_lowercase();
    let own_key = key.clone();
    let entry = Entry::new(name, rules, example, move |arguments| {
        let registered = locked(&REGISTERED).get(&own_key).cloned();
        let registered =
            registered.ok_or_else(|| Error::input("the game is still being registered"))?;
        registered.board(crate::answer::json(&bindings::arguments(arguments))?)
    });
    bindings::register_game(entry, code_digest).or_raise()?;
    let registered = Arc::new(Registered { factory, boards: Mutex::default() });
    // Dropping a class can run Python code, so the lock is given up first.
    let replaced = locked(&REGISTERED).insert(key, registered);
    drop(replaced);
    crate::encoded::forget_games();
    Ok(())
}

impl Registered {
    fn known(&self, arguments: &str) -> Option<Board> {
        locked(&self.boards).get(arguments).cloned()
    }

    fn board(self: Arc<Self>, arguments: String) -> Result<Board> {
        if let Some(board) = self.known(&arguments) {
            return Ok(board);
        }
        on_caller(move |py, caller| {
            // Another thread may have asked first.
            if let Some(board) = self.known(&arguments) {
                return Ok(Ok(board));
            }
            let lister = self.factory.bind(py).call1((&arguments,));
            match lister.and_then(|lister| list(&lister, caller.budget())) {
                Ok(board) => {
                    Ok(board.inspect(|it| drop(locked(&self.boards).insert(arguments, it.clone()))))
                }
                // As an error of the library, it gains its place in the notation.
                Err(error) if error.is_instance_of::<InputError>(py) => {
                    caller.note_cause(error.cause(py));
                    Ok(Err(Error::input(error.value(py).to_string())))
                }
                Err(error) => Err(error),
            }
        })
    }
}

fn list(lister: &Bound<'_, PyAny>, budget: &Budget) -> PyResult<Result<Board>> {
    let name: String = lister.getattr("name")?.extract()?;
    let declares: bool = lister.getattr("declares_results")?.extract()?;
    let scoring = if declares { Scoring::Declared } else { Scoring::LastMove };
    let can_loop = lister.getattr("can_loop")?.extract()?;
    let (most, mut raised) = (lister.getattr("most_states")?.extract()?, None);
    let board = bindings::list_board(&name, (scoring, can_loop), most, budget, |state| {
        describe(lister, state).map_err(|error| Error::input(raised.insert(error).to_string()))
    });
    raised.map_or(Ok(board), Err)
}

fn describe(lister: &Bound<'_, PyAny>, state: usize) -> PyResult<Description> {
    let (spelling, picture, winner, moves, grids): (_, _, Option<usize>, _, _) =
        lister.call_method1("describe", (state,))?.extract()?;
    let result = winner.map(|winner| match winner {
        0 => BoardResult::Drawn,
        1 => BoardResult::Won(Player::One),
        _ => BoardResult::Won(Player::Two),
    });
    Ok(Description { spelling, picture, result, moves, grids })
}
