//! The arguments of a named game, with errors that point at the one at fault.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::game::heap_rule::sorted_amounts;
use crate::support::error::{Error, Result};
use crate::support::io::source::Place;

#[derive(Clone, Debug)]
pub(crate) enum Argument {
    Number(i64),
    List(Vec<i64>),
    Text(String),
    /// A bare name that is no variable, such as `squares`.
    Word(String),
}

/// What stands between a game's brackets. Each method that fails points at the argument at fault.
pub struct Arguments<'a> {
    pub(crate) values: Vec<(Argument, &'a Place)>,
    /// The whole call.
    pub(crate) place: &'a Place,
    /// The ways to write this game, for help.
    pub(crate) forms: &'static [&'static str],
}

impl Arguments<'_> {
    /// The number of arguments, which must be one of `allowed`.
    pub fn count(&self, allowed: &[usize]) -> Result<usize> {
        let count = self.values.len();
        if allowed.contains(&count) {
            return Ok(count);
        }
        let allowed: Vec<String> = allowed.iter().map(usize::to_string).collect();
        let message = format!("wrong number of arguments: {count}, not {}", allowed.join(" or "));
        Err(self.place.error(message).with_help(self.usage()))
    }

    pub(crate) fn get(&self, index: usize) -> Option<&Argument> {
        self.values.get(index).map(|(value, _)| value)
    }

    /// Bad input at an argument.
    pub fn error(&self, index: usize, message: impl Into<String>) -> Error {
        self.values.get(index).map_or(self.place, |(_, place)| place).error(message)
    }

    /// An argument of the wrong kind.
    pub(crate) fn expected(&self, index: usize, what: &str) -> Error {
        self.error(index, format!("expected {what}")).with_help(self.usage())
    }

    /// A whole number in `range`; `what` names it, as in "the pile".
    pub fn number(&self, index: usize, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
        match self.get(index) {
            Some(&Argument::Number(number)) => {
                let (least, most) = (range.start(), range.end());
                let cause = || format!("{what} must be from {least} to {most}, not {number}");
                match u64::try_from(number) {
                    Ok(number) if range.contains(&number) => Ok(number),
                    Ok(number) if number > *most => {
                        Err(Error::oversized(cause()).at(self.values[index].1))
                    }
                    _ => Err(self.error(index, cause())),
                }
            }
            Some(Argument::Word(word)) => Err(self
                .error(index, format!("unknown variable `{word}`"))
                .with_help(format!("write a number, or give `{word}` a range with `for`"))),
            _ => Err(self.expected(index, &format!("a whole number for {what}"))),
        }
    }

    /// A list of positive amounts, sorted and without repeats.
    pub fn amounts(&self, index: usize) -> Result<Vec<u64>> {
        let Some(Argument::List(list)) = self.get(index) else {
            return Err(self.expected(index, "a list of amounts, such as [1,3,4]"));
        };
        let amounts = list.iter().map(|&amount| amount.max(0).unsigned_abs()).collect();
        sorted_amounts(amounts).map_err(|error| self.error(index, error.message()))
    }

    /// Text in quotes; `what` names it, as in "a shape".
    pub fn text(&self, index: usize, what: &str) -> Result<&str> {
        match self.get(index) {
            Some(Argument::Text(text)) => Ok(text),
            _ => Err(self.expected(index, &format!("{what} in quotes"))),
        }
    }

    /// A path, relative to the file that names it.
    pub fn path(&self, index: usize) -> Result<PathBuf> {
        Ok(self.place.source.folder().join(self.text(index, "a file name")?))
    }

    fn usage(&self) -> String {
        format!("write {}", self.forms.join(" or "))
    }
}
