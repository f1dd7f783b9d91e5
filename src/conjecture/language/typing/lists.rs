//! `for n in piles`: the variable that it brings in, and the functions of a list.

use super::{Typing, term};
use crate::conjecture::language::functions::{self, ValueKind};
use crate::conjecture::language::{
    Domain, Each, MOST_VARIABLES, Query, Term, TermKind, refuse_known_name,
};
use crate::notation::tree::{Expr, Fold};
use crate::support::error::Result;
use crate::support::io::source::Place;

impl Typing {
    /// Brings a list's element into scope, until the caller restores `in_scope`. Elements of one
    /// name are one variable, so that games which are written alike stay one subject.
    pub(super) fn element(&mut self, name: &Place) -> Result<usize> {
        let text = name.text();
        if self.variable(text).is_some() {
            let error = name.error(format!("`{text}` is a variable already"));
            return Err(error.with_help("choose another name for the list's numbers"));
        }
        refuse_known_name(name, false)?;
        let element = self.variables.len() + self.elements.insert_full(text.to_owned()).0;
        if element + 1 >= 2 * MOST_VARIABLES {
            return Err(name.error("a claim's lists have too many names for their numbers"));
        }
        self.in_scope |= 1 << element;
        Ok(element)
    }

    pub(super) fn list(&self, name: &Place) -> Result<usize> {
        let text = name.text();
        self.variable(text).filter(|&variable| self.is_list(variable)).ok_or_else(|| {
            let error = name.error(format!("`{text}` is not a list"));
            error.with_help(format!("give it a range such as {text}=lists(1..)"))
        })
    }

    pub(super) fn enter(&mut self, element: &Place, list: &Place) -> Result<Each> {
        Ok(Each { list: self.list(list)?, element: self.element(element)? })
    }

    fn is_list(&self, variable: usize) -> bool {
        self.variables.get(variable).is_some_and(|it| matches!(it.domain, Domain::Lists(_)))
    }

    pub(super) fn refuse_list(&self, variable: usize, place: &Place) -> Result<()> {
        if !self.is_list(variable) {
            return Ok(());
        }
        let name = place.text();
        Err(place.error(format!("`{name}` is a list, which cannot stand here")).with_help(format!(
            "write it like size({name}), sum(n for n in {name}) or each(nim(n) for n in {name})"
        )))
    }

    pub(super) fn fold(
        &mut self,
        fold: Fold,
        body: Option<&(Expr, Place)>,
        list: &Place,
        place: &Place,
    ) -> Result<(Term, ValueKind)> {
        if self.integers_only {
            return Err(place.error("a list cannot be asked about here"));
        }
        let (outside, function) = (self.in_scope, functions::of_list(fold));
        let (each, body) = match body {
            Some((body, element)) => {
                let each = self.enter(element, list)?;
                let is_test = matches!(fold, Fold::Count | Fold::All | Fold::Any);
                (
                    each,
                    self.expect(body, if is_test { ValueKind::Truth } else { ValueKind::Integer })?,
                )
            }
            // No name is needed, so any slot that is not a declared variable's will do.
            None => {
                let element = self.variables.len() + self.elements.insert_full(String::new()).0;
                (Each { list: self.list(list)?, element }, term(TermKind::Constant(1), place, &[]))
            }
        };
        self.in_scope = outside;
        let variables = body.variables & !(1 << each.element) | 1 << each.list;
        let same = |known: &Query| known.over.is_some() && known.place.text() == place.text();
        let index = self.queries.iter().position(same).unwrap_or(self.queries.len());
        if index == self.queries.len() {
            let (subjects, over, place) = (Vec::new(), Some((each, body)), place.clone());
            self.queries.push(Query { function, subjects, over, variables, place });
        }
        Ok((term(TermKind::Query(index), place, &[variables]), function.gives))
    }
}
