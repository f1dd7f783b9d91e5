//! `Position` and `Move`.

use std::hash::{DefaultHasher, Hash, Hasher};

use combined_games::{bindings, combined};
use pyo3::prelude::*;

use crate::arguments::{self, player_number};
use crate::arrays::{Array, stacked, vector};
use crate::errors::{OrRaise, bad_input, catching};
use crate::game::{Game, Reduced};

/// A move here, and as Python's object.
const BYTES_FOR_EACH_MOVE: f64 = 400.0;

/// The boards, the player to move and the lead. It never changes, and can be a key.
#[pyclass(module = "combined_games", frozen)]
pub struct Position {
    /// The game that it came from, which gives its observation and actions.
    #[pyo3(get)]
    pub game: Py<Game>,
    pub position: combined::Position,
}

/// A legal move of one position. `str` gives its name.
#[pyclass(module = "combined_games", frozen)]
pub struct Move {
    from: Position,
    played: combined::Move,
    /// Its place among the legal moves.
    index: usize,
}

/// Fails if the system has no room for so many positions of a game, here and as Python's objects.
pub fn require_room_for_positions(count: usize, game: &combined::Game) -> PyResult<()> {
    bindings::require_room(count * (300 + 200 * game.boards().len())).or_raise()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Position {
    pub fn at(&self, py: Python<'_>, position: combined::Position) -> Self {
        Self { game: self.game.clone_ref(py), position }
    }

    fn actions(&self, py: Python<'_>) -> PyResult<Vec<usize>> {
        self.game.get().encoding(py)?.actions(&self.position).or_raise()
    }

    pub fn moves(&self) -> PyResult<Vec<combined::Move>> {
        bindings::require_room_for_moves(&self.position, BYTES_FOR_EACH_MOVE).or_raise()?;
        self.position.legal_moves().or_raise()
    }

    /// The place among the `legal` moves of a `Move`, a name or an action.
    pub fn index_of(&self, given: &Bound<'_, PyAny>, legal: &[combined::Move]) -> PyResult<usize> {
        let Self { position, .. } = self;
        let found = if let Ok(given) = given.cast::<Move>() {
            Some(given.get()).filter(|it| it.from.position == *position).map(|it| it.index)
        } else if let Ok(name) = given.extract::<String>() {
            let played = position.parse_move(&name).or_raise()?;
            legal.iter().position(|legal| *legal == played)
        } else {
            let action: i128 = arguments::count("action", given)?;
            self.actions(given.py())?.iter().position(|&legal| legal as i128 == action)
        };
        found.ok_or_else(|| bad_input(format!("{given:?} is not a legal move in {position}")))
    }

    pub fn read_move(&self, given: &Bound<'_, PyAny>) -> PyResult<combined::Move> {
        // A name is read without listing the moves, of which there may be millions.
        if let Ok(name) = given.extract::<String>() {
            return self.position.parse_move(&name).or_raise();
        }
        let mut legal = self.moves()?;
        let index = self.index_of(given, &legal)?;
        Ok(legal.swap_remove(index))
    }
}

#[pymethods]
impl Position {
    /// Who is to move: 1 or 2, or `None` once the game is over. Skips are already made.
    #[getter]
    fn player(&self) -> Option<usize> {
        self.position.player().map(player_number)
    }

    /// Player 1's points minus Player 2's. At the end, it is the margin.
    #[getter]
    fn lead(&self) -> i32 {
        self.position.lead()
    }

    /// `None` until the game is over. Then "N" if Player 1 has won, "P" if Player 2 has, or "D".
    #[getter]
    fn result(&self) -> Option<String> {
        self.position.result().map(|outcome| outcome.to_string())
    }

    /// The moves of the player to move; none if the game is over.
    pub fn legal_moves(&self, py: Python<'_>) -> PyResult<Vec<Move>> {
        let wrap =
            |(index, played)| Move { from: self.at(py, self.position.clone()), played, index };
        Ok(self.moves()?.into_iter().enumerate().map(wrap).collect())
    }

    /// The legal move that has this name or this action.
    fn find_move(&self, r#move: &Bound<'_, PyAny>) -> PyResult<Move> {
        let index = self.index_of(r#move, &self.moves()?)?;
        Ok(self.legal_moves(r#move.py())?.swap_remove(index))
    }

    /// The position after a move, which is a `Move`, its name or its action.
    pub fn play(&self, r#move: &Bound<'_, PyAny>) -> PyResult<Self> {
        let played = match r#move.cast::<Move>() {
            Ok(played) => played.get().played.clone(),
            Err(_) => self.read_move(r#move)?,
        };
        Ok(self.at(r#move.py(), catching(|| self.position.play(&played))?.or_raise()?))
    }

    /// The position after some moves, such as "A:b2, B:take 1".
    fn after(&self, py: Python<'_>, moves: &str) -> PyResult<Self> {
        Ok(self.at(py, catching(|| self.position.after(moves))?.or_raise()?))
    }

    /// The position as numbers, from the side of `player`; by default the mover's.
    #[pyo3(signature = (player=None))]
    pub fn observe<'py>(
        &self,
        py: Python<'py>,
        player: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Array<'py>> {
        let side = player.map(|player| arguments::player("player", &player)).transpose()?;
        let encoding = self.game.get().encoding(py)?;
        let numbers = encoding.observe(&self.position, side).or_raise()?;
        stacked(py, numbers, &encoding.observation_shape())?.get_item(0)
    }

    /// A flag for each action, set for the legal ones.
    pub fn mask<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let mut mask = vec![false; self.game.get().encoding(py)?.action_count().or_raise()?];
        self.actions(py)?.into_iter().for_each(|action| mask[action] = true);
        Ok(vector(py, mask))
    }

    /// The boards side by side, as text.
    fn draw(&self) -> String {
        self.position.draw().join("\n")
    }

    /// The same as a picture: uint8, of shape (height, width, 3), which is one size throughout a game.
    fn pixels<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let whole = &self.game.get().0.whole().game;
        let (rows, columns, colours) = bindings::rgb_array(whole, &self.position).or_raise()?;
        vector(py, colours).call_method1("reshape", (rows, columns, 3))
    }

    fn __str__(&self) -> String {
        self.position.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Position {}>", self.position)
    }

    pub fn _repr_html_(&self, py: Python<'_>) -> PyResult<String> {
        let display = py.import("combined_games._display")?;
        display
            .call_method1("boards", (bindings::svg(&self.position), self.draw(), self.__str__()))?
            .extract()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.position == other.position
    }

    fn __hash__(&self) -> u64 {
        hash(&self.position)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (String,)> {
        Ok((self.game.bind(py).getattr("parse")?, (self.__str__(),)))
    }
}

#[pymethods]
impl Move {
    /// The board that it is made on, counted from 0.
    #[getter]
    fn board(&self) -> usize {
        self.played.board()
    }

    /// Its number among the game's actions.
    #[getter]
    fn action(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.from.actions(py)?[self.index])
    }

    fn __str__(&self) -> String {
        self.played.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Move {}>", self.played)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.played == other.played
    }

    fn __hash__(&self) -> u64 {
        hash((&self.from.position, self.index))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py, (String,)> {
        let from = Bound::new(py, self.from.at(py, self.from.position.clone()))?;
        Ok((from.getattr("find_move")?, (self.__str__(),)))
    }
}
