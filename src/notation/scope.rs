//! The variables that a game or an expression may use.

use crate::game::Board;

/// Numbers in rising order, each with how often it occurs.
pub(crate) type List = Vec<(i64, i64)>;

#[derive(Clone, Debug)]
pub(crate) enum Binding {
    Number(i64),
    Game(Vec<Board>),
    List(List),
}

/// Variables by name. Unlike the names of games they keep their case, so that `n` is not `N`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope(Vec<(String, Binding)>);

impl Scope {
    pub(crate) fn set(&mut self, name: &str, binding: Binding) {
        match self.0.iter_mut().find(|(known, _)| known == name) {
            Some((_, bound)) => *bound = binding,
            None => self.0.push((name.to_owned(), binding)),
        }
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Binding> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, binding)| binding)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }
}
