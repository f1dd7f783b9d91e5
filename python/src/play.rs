//! `Match`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use combined_games::combined::Move;
use combined_games::commands::{self, Opponent, PlayRequest};
use combined_games::games::Player;
use combined_games::{Budget, Result, bindings};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arguments::{Arguments, count, player, player_number};
use crate::call::{Call, locked};
use crate::encoded::Encoded;
use crate::errors::{OrRaise, bad_input, catching};
use crate::game::Game;
use crate::policy::Given;
use crate::position::Position;

/// The native part of `combined_games.Match`.
#[pyclass(module = "combined_games._core", frozen)]
pub struct Match {
    game: Py<Game>,
    state: Arc<Mutex<commands::Match>>,
    /// They hold for each move anew.
    limits: Py<PyDict>,
    history: Mutex<History>,
    is_muted: Arc<AtomicBool>,
}

/// The side and the seed of the last restart, if any, and all that has happened since: the name of
/// each move, and `None` for each undo. Playing it again leaves the random numbers as they are now.
type History = (Option<(usize, u64)>, Vec<Option<String>>);

/// From `policy`, `load`, or else `agent` with its settings.
pub fn opponent(
    arguments: &Arguments<'_>,
    game: &Arc<Encoded>,
    call: &Call,
    is_muted: Arc<AtomicBool>,
) -> PyResult<Opponent> {
    Ok(match arguments.object("policy")? {
        Some(policy) => match Given::read_with_switch("policy", &policy, game, call, is_muted)? {
            Given::Policy(policy) => Opponent::Policy(policy),
            Given::File(path) => Opponent::File(path),
        },
        None if let Some(path) = arguments.path("load")? => Opponent::Learner(path),
        None => bindings::opponent(
            &arguments.required_text("agent")?,
            arguments.texts("settings")?,
            count("episodes", &arguments.required("episodes")?)?,
        ),
    })
}

impl Match {
    fn state(&self) -> PyResult<MutexGuard<'_, commands::Match>> {
        self.state.try_lock().map_err(|_| bad_input("the match is still busy with an earlier call"))
    }

    fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut commands::Match, &Budget) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (state, mut call) =
            (Arc::clone(&self.state), Call::new(&Arguments(self.limits.bind(py).clone()))?);
        call.threads = call.threads.max(1);
        drop(self.state()?);
        call.run(py, move |budget| work(&mut locked(&state), budget))
    }

    /// Lets the opponent move for as long as it is to move.
    fn answer(&self, py: Python<'_>) -> PyResult<()> {
        let is_due = |game: &commands::Match| {
            game.position().player().is_some() && !game.awaits_person() && !game.is_stalled()
        };
        while is_due(&*self.state()?) {
            self.make(&self.run(py, |game, budget| game.reply(budget))?)?;
        }
        Ok(())
    }

    fn make(&self, played: &Move) -> PyResult<()> {
        let mut state = self.state()?;
        catching(|| state.play(played))?.or_raise()?;
        locked(&self.history).1.push(Some(played.to_string()));
        Ok(())
    }

    fn start_again(&self, side: &Bound<'_, PyAny>, seed: u64) -> PyResult<()> {
        let side = player("side", side)?;
        self.state()?.restart(side, seed);
        *locked(&self.history) = (Some((player_number(side), seed)), Vec::new());
        Ok(())
    }

    fn replay(&self, py: Python<'_>, (restart, events): History) -> PyResult<()> {
        if let Some((side, seed)) = restart {
            self.start_again(side.into_pyobject(py)?.as_any(), seed)?;
        }
        // A function may have random numbers of its own, which have been drawn already.
        self.is_muted.store(true, Relaxed);
        for event in events {
            let Some(name) = event else {
                self.undo()?;
                continue;
            };
            if !self.state()?.awaits_person() {
                self.run(py, |game, budget| game.reply(budget))?;
            }
            let played = self.state()?.position().parse_move(&name).or_raise()?;
            self.make(&played)?;
        }
        self.is_muted.store(false, Relaxed);
        Ok(())
    }
}

#[pymethods]
impl Match {
    /// With a `history`, it is a copy of the match that had it.
    #[new]
    #[pyo3(signature = (arguments, history=None))]
    fn new(arguments: Bound<'_, PyDict>, history: Option<History>) -> PyResult<Self> {
        let (py, arguments) = (arguments.py(), Arguments(arguments));
        let call = Call::new(&arguments)?;
        let game = Encoded::of_arguments(&arguments, &call)?;
        let mut request = PlayRequest::new(game.game.clone());
        request.solver = crate::solver::of(&game);
        request.side = arguments.player("side")?.unwrap_or(Player::One);
        request.seed = arguments.count("seed")?.unwrap_or(request.seed);
        request.search = arguments.count("search")?;
        let is_muted = Arc::<AtomicBool>::default();
        request.opponent = opponent(&arguments, &game, &call, Arc::clone(&is_muted))?;
        let state = call.run(py, move |budget| commands::play(&request, budget))?;
        crate::answer::warn(py, state.warnings())?;
        let (game, state) = (Py::new(py, Game(game))?, Arc::new(Mutex::new(state)));
        let limits = arguments.0.unbind();
        let started = Self { game, state, limits, history: Mutex::default(), is_muted };
        match history {
            Some(history) => started.replay(py, history)?,
            None => started.answer(py)?,
        }
        Ok(started)
    }

    fn history(&self) -> History {
        locked(&self.history).clone()
    }

    #[getter]
    fn position(&self, py: Python<'_>) -> PyResult<Position> {
        Ok(Position { game: self.game.clone_ref(py), position: self.state()?.position().clone() })
    }

    /// The number of moves so far.
    #[getter]
    fn length(&self) -> PyResult<usize> {
        Ok(self.state()?.moves().len())
    }

    fn json(&self) -> PyResult<String> {
        crate::answer::json(&*self.state()?).or_raise()
    }

    fn play(&self, played: &Bound<'_, PyAny>) -> PyResult<()> {
        let py = played.py();
        let played = self.position(py)?.read_move(played)?;
        self.make(&played)?;
        // Otherwise a reply that fails would leave the person with the opponent's move.
        self.answer(py).inspect_err(|_| drop(self.undo()))
    }

    fn undo(&self) -> PyResult<bool> {
        let was_undone = self.state()?.undo();
        locked(&self.history).1.push(None);
        Ok(was_undone)
    }

    fn restart(&self, side: &Bound<'_, PyAny>, seed: &Bound<'_, PyAny>) -> PyResult<()> {
        self.start_again(side, count("seed", seed)?)?;
        self.answer(side.py())
    }

    fn hints(&self, py: Python<'_>) -> PyResult<Vec<(String, i32, bool)>> {
        let hints = self.run(py, |game, budget| game.hints(budget))?;
        Ok(hints.iter().map(|hint| (hint.played.to_string(), hint.margin, hint.best)).collect())
    }
}
