//! The library's errors as exceptions.

use combined_games::{Error, ErrorKind, Remedy, bindings};
use pyo3::prelude::*;

pyo3::import_exception!(combined_games._errors, InputError);
pyo3::import_exception!(combined_games._errors, LimitError);

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for combined_games::Result<T> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception(&error))
    }
}

/// From a function that has none of the arguments that a remedy might name.
fn exception(error: &Error) -> PyErr {
    exception_in(error, &[])
}

/// From a function that has these arguments.
pub fn exception_in(error: &Error, arguments: &[String]) -> PyErr {
    let can_follow = |remedy| {
        let needs = needs_one_of(remedy);
        needs.is_empty() || needs.iter().any(|needed| arguments.iter().any(|it| it == needed))
    };
    let text = bindings::error_text(error, hint, can_follow);
    let arguments = (text, error.message().to_owned(), bindings::error_place(error));
    match error.kind() {
        ErrorKind::Limit => LimitError::new_err(arguments),
        _ => InputError::new_err(arguments),
    }
}

pub fn bad_input(message: impl Into<String>) -> PyErr {
    InputError::new_err((message.into(),))
}

fn needs_one_of(remedy: Remedy) -> &'static [&'static str] {
    match remedy {
        Remedy::MoreMemory | Remedy::LessMemory => &["memory"],
        Remedy::MoreTime => &["timeout"],
        Remedy::SearchEngine => &["engine"],
        Remedy::SmallerTree => &["depth"],
        Remedy::OtherDestination => &["out"],
        Remedy::Replace => &["force"],
        // `run`, and the functions that read its folders.
        Remedy::Resume => &["resume", "shards", "folder", "show"],
        Remedy::Ranges => &["for_"],
        Remedy::StateClaim => &["then"],
        Remedy::StartElsewhere => &["from_"],
        _ => &[],
    }
}

fn hint(remedy: Remedy) -> &'static str {
    match remedy {
        Remedy::MoreMemory => "allow more with memory=",
        Remedy::LessMemory => "state what there is with memory=",
        Remedy::MoreTime => "allow more time with timeout=",
        Remedy::SearchEngine => "keep searching with engine=\"search\" and a timeout=",
        Remedy::SmallerTree => "use a smaller depth=, or symmetry=True",
        Remedy::OtherDestination => "write elsewhere, as with out=",
        Remedy::Replace => "replace what is there with force=True",
        Remedy::Resume => "keep the finished jobs and do the rest with run(..., resume=True)",
        Remedy::Ranges => "give each parameter a range, as in for_=\"n=1..30\"",
        Remedy::StateClaim => "to check a game, state the claim with then=",
        Remedy::StartElsewhere => {
            "leave out the side to move, and say who starts with from_=\"[...] [4] P2\""
        }
        Remedy::ExportPolicy => {
            "for a saved learner, train(game, load=FILE, episodes=0).policy is its policy"
        }
        _ => "",
    }
}
