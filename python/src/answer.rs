//! What a command gives back.

use combined_games::bindings::Text;
use combined_games::{Error, Result};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::policy::Policy;

/// A result, for `combined_games.Result` to present.
#[derive(Default)]
#[pyclass(module = "combined_games._core")]
pub struct Answer {
    /// What `--json` prints.
    #[pyo3(get)]
    pub json: String,
    /// What the terminal shows.
    #[pyo3(get)]
    pub text: String,
    /// Each as SVG.
    #[pyo3(get)]
    pub plots: Vec<String>,
    /// JSON with what the library's result has beyond its keys.
    #[pyo3(get)]
    pub extras: Option<String>,
    pub policy: Option<Policy>,
    /// The limit that cut the result short.
    pub stopped: Option<Error>,
    /// The same as an exception.
    pub error: Option<Py<PyAny>>,
}

impl Answer {
    pub fn of(result: &(impl Serialize + Text)) -> Result<Self> {
        Ok(Self { text: result.text(), ..Self::without_text(result)? })
    }

    pub fn without_text(result: &impl Serialize) -> Result<Self> {
        Ok(Self { json: json(result)?, ..Self::default() })
    }
}

#[pymethods]
impl Answer {
    fn take_error(&mut self) -> Option<Py<PyAny>> {
        self.error.take()
    }

    /// `adapter` is the one of a learner that is written in Python.
    fn take_policy(&mut self, adapter: Option<Py<PyAny>>) -> Option<Policy> {
        self.policy.take().map(|policy| Policy { adapter, ..policy })
    }
}

pub fn json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::input(error.to_string()))
}

pub fn read_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::input(error.to_string()))
}

pub fn warn(py: Python<'_>, warnings: &[String]) -> PyResult<()> {
    let give =
        |warning| py.import("combined_games._errors")?.call_method1("warn", (warning,)).map(drop);
    warnings.iter().try_for_each(give)
}
