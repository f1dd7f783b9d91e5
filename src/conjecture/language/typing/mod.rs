//! From a parsed expression to a [`Term`], refusing unknown names and mixed kinds.

mod fractions;
mod lists;
mod subjects;

use indexmap::IndexSet;

use super::functions::{self, CONSTANTS, FUNCTIONS, Function, ValueKind};
use super::term::NO_GAMES_HERE;
use super::{Domain, Query, QuerySubject, Term, TermKind, Variable, Variables, members};
use crate::notation::scope::{Binding, Scope};
use crate::notation::tree::{Expr, ExprKind, GameExpr, Operator};
use crate::support::error::{Error, Result};
use crate::support::io::source::Place;
use crate::support::text;
use fractions::{fraction, on_fractions};

/// What has been declared and asked so far.
#[derive(Default)]
pub(super) struct Typing {
    pub(super) variables: Vec<Variable>,
    pub(super) elements: IndexSet<String>,
    /// The elements whose `for` is being read.
    in_scope: Variables,
    pub(super) subjects: Vec<QuerySubject>,
    pub(super) queries: Vec<Query>,
    /// The claim's own game, which a function without brackets is about.
    pub(super) game: Option<usize>,
    /// Set inside a range or a game's argument.
    integers_only: bool,
}

impl Typing {
    pub(super) fn variable(&self, name: &str) -> Option<usize> {
        self.names().find(|&(_, known)| known == name).map(|(variable, _)| variable)
    }

    /// The variables, and the elements that are in scope.
    fn names(&self) -> impl Iterator<Item = (usize, &str)> {
        let element = |at: usize| (at, &*self.elements[at - self.variables.len()]);
        let declared = self.variables.iter().map(|variable| &*variable.name).enumerate();
        declared.chain(members(self.in_scope).map(element))
    }

    /// The variables with dummy values, so that an error can suggest their names.
    pub(super) fn names_in_scope(&self) -> Scope {
        let mut scope = Scope::default();
        self.names().for_each(|(_, name)| scope.set(name, Binding::Number(1)));
        scope
    }

    /// The index of a game among the subjects. Games that are written alike are one subject.
    pub(super) fn subject(&mut self, game: &GameExpr) -> Result<usize> {
        // A name may be in scope in one place and not in another, so it is checked each time.
        let subject = QuerySubject::new(game, self)?;
        let alike = |known: &QuerySubject| {
            known.game.place.text() == game.place.text() && known.variables == subject.variables
        };
        if let Some(known) = self.subjects.iter().position(alike) {
            return Ok(known);
        }
        self.subjects.push(subject);
        Ok(self.subjects.len() - 1)
    }

    /// An integer expression that asks about no game.
    pub(super) fn plain_integer(&mut self, expression: &Expr) -> Result<Term> {
        let before = std::mem::replace(&mut self.integers_only, true);
        let term = self.expect(expression, ValueKind::Integer);
        self.integers_only = before;
        term
    }

    pub(super) fn expect(&mut self, expression: &Expr, wanted: ValueKind) -> Result<Term> {
        match self.term(expression)? {
            (term, kind) if kind == wanted => Ok(term),
            (_, kind) => Err(mismatch(&expression.place, wanted, kind)),
        }
    }

    fn number(&mut self, expression: &Expr) -> Result<(Term, ValueKind)> {
        match self.term(expression)? {
            number @ (_, ValueKind::Integer | ValueKind::Fraction) => Ok(number),
            (_, kind) => Err(mismatch(&expression.place, ValueKind::Integer, kind)),
        }
    }

    pub(super) fn term(&mut self, expression: &Expr) -> Result<(Term, ValueKind)> {
        let place = &expression.place;
        let zero = || self::term(TermKind::Constant(0), place, &[]);
        let binary = |operator, sides: [Term; 2]| {
            let variables = sides[0].variables | sides[1].variables;
            self::term(TermKind::Binary(operator, Box::new(sides)), place, &[variables])
        };
        Ok(match &expression.kind {
            ExprKind::Number(value) => {
                (term(TermKind::Constant(*value), place, &[]), ValueKind::Integer)
            }
            ExprKind::Name(name) => self.name(name, place)?,
            ExprKind::Minus(inner) => {
                let (inner, kind) = self.number(inner)?;
                (binary(Operator::Subtract, [zero(), inner]), kind)
            }
            ExprKind::Not(inner) => (
                binary(Operator::Equal, [self.expect(inner, ValueKind::Truth)?, zero()]),
                ValueKind::Truth,
            ),
            ExprKind::Abs(inner) => {
                let (inner, kind) = self.number(inner)?;
                let variables = inner.variables;
                (term(TermKind::Abs(Box::new(inner)), place, &[variables]), kind)
            }
            ExprKind::Binary(operator, sides) => {
                let (sides, kind) = self.operands(*operator, sides)?;
                let exact = on_fractions(*operator).filter(|_| kind == ValueKind::Fraction);
                (binary(exact.unwrap_or(*operator), sides), kind)
            }
            ExprKind::If(parts) => {
                let condition = self.expect(&parts[0], ValueKind::Truth)?;
                let ([first, second], kind) = self.alike(&parts[1], &parts[2])?;
                let variables = [condition.variables, first.variables, second.variables];
                (term(TermKind::If(Box::new([condition, first, second])), place, &variables), kind)
            }
            ExprKind::Fold { fold, body, list } => {
                self.fold(*fold, body.as_deref(), list, place)?
            }
            ExprKind::Query { name, games } => {
                let function = functions::find(name.text()).ok_or_else(|| {
                    let names = FUNCTIONS.iter().map(|function| function.name);
                    name.error(format!("unknown function `{}`", name.text())).with_help(
                        text::suggest(
                            name.text(),
                            names
                                .chain(["min", "max", "abs", "pow", "xor", "size", "count", "sum"]),
                        ),
                    )
                })?;
                self.query(function, games, place)?
            }
        })
    }

    /// An operator's two sides, and the kind of its result.
    fn operands(
        &mut self,
        operator: Operator,
        sides: &[Expr; 2],
    ) -> Result<([Term; 2], ValueKind)> {
        let both = match operator {
            Operator::And | Operator::Or => ValueKind::Truth,
            Operator::Equal | Operator::Unequal => {
                return Ok((self.alike(&sides[0], &sides[1])?.0, ValueKind::Truth));
            }
            _ if operator.gives_truth() => {
                if matches!(sides[0].kind, ExprKind::Binary(inner, _) if inner.gives_truth()) {
                    let error = sides[1].place.error("type error: comparisons cannot be chained");
                    return Err(error.with_help("write `0 < n && n < 9` for `0 < n < 9`"));
                }
                return match self.alike(&sides[0], &sides[1])? {
                    (
                        terms,
                        ValueKind::Integer
                        | ValueKind::Fraction
                        | ValueKind::Outcome
                        | ValueKind::OutcomeOrType,
                    ) => Ok((terms, ValueKind::Truth)),
                    (_, kind) => Err(mismatch(&sides[0].place, ValueKind::Integer, kind)),
                };
            }
            _ if on_fractions(operator).is_some() => {
                return common(self.number(&sides[0])?, self.number(&sides[1])?);
            }
            _ => ValueKind::Integer,
        };
        Ok(([self.expect(&sides[0], both)?, self.expect(&sides[1], both)?], both))
    }

    fn alike(&mut self, first: &Expr, second: &Expr) -> Result<([Term; 2], ValueKind)> {
        common(self.term(first)?, self.term(second)?)
    }

    fn name(&mut self, name: &str, place: &Place) -> Result<(Term, ValueKind)> {
        if let Some(variable) = self.variable(name) {
            self.refuse_list(variable, place)?;
            let domain = self.variables.get(variable).map(|variable| &variable.domain);
            if matches!(domain, Some(Domain::Games(_) | Domain::Family(_))) {
                let error = place.error(format!("expected a value, found the game `{name}`"));
                return Err(error.with_help(format!("ask about it, as in `outcome({name})`")));
            }
            return Ok((
                term(TermKind::Variable(variable), place, &[1 << variable]),
                ValueKind::Integer,
            ));
        }
        if let Some(&(_, kind, value)) = CONSTANTS.iter().find(|(known, ..)| *known == name) {
            return Ok((term(TermKind::Constant(value), place, &[]), kind));
        }
        if let Some(function) = functions::find(name) {
            return self.query(function, &[], place);
        }
        let mut names: Vec<&str> = self.names().map(|(_, name)| name).collect();
        let help = if self.integers_only && names.is_empty() {
            format!("give `{name}` a range with `for`, before it is used")
        } else {
            if !self.integers_only {
                names.extend(CONSTANTS.iter().map(|&(name, ..)| name));
                names.extend(FUNCTIONS.iter().map(|function| function.name));
            }
            text::suggest(name, names)
        };
        Err(place.error(format!("unknown variable `{name}`")).with_help(help))
    }

    fn query(
        &mut self,
        function: &'static Function,
        games: &[GameExpr],
        place: &Place,
    ) -> Result<(Term, ValueKind)> {
        let name = function.name;
        let subjects = match (games, function.games, self.game) {
            _ if self.integers_only => return Err(place.error(NO_GAMES_HERE)),
            ([], 1, Some(game)) => vec![game],
            ([], 1, None) => {
                let error = place.error(format!("`{name}` needs a game, and the claim names none"));
                return Err(error.with_help(format!("write it like `{name}(poison(n))`")));
            }
            _ if games.len() == function.games => {
                games.iter().map(|game| self.subject(game)).collect::<Result<_>>()?
            }
            (_, wanted, _) => {
                let (wanted, given) = (["one game", "two games"][wanted - 1], games.len());
                return Err(place.error(format!("`{name}` takes {wanted}, not {given}")));
            }
        };
        let variables = subjects.iter().fold(0, |all, &game| all | self.subjects[game].variables);
        let same = |known: &Query| known.function.name == name && known.subjects == subjects;
        let index = self.queries.iter().position(same).unwrap_or(self.queries.len());
        if index == self.queries.len() {
            self.queries.push(Query {
                function,
                subjects,
                over: None,
                variables,
                place: place.clone(),
            });
        }
        Ok((term(TermKind::Query(index), place, &[variables]), function.gives))
    }
}

fn term(kind: TermKind, place: &Place, variables: &[Variables]) -> Term {
    Term { kind, place: place.clone(), variables: variables.iter().fold(0, |all, some| all | some) }
}

/// Two terms as values of one kind.
fn common(
    (first, wanted): (Term, ValueKind),
    (second, kind): (Term, ValueKind),
) -> Result<([Term; 2], ValueKind)> {
    match (wanted, kind, wanted.common(kind)) {
        (.., Some(common)) => Ok(([first, second], common)),
        (ValueKind::Integer, ValueKind::Fraction, _)
        | (ValueKind::Fraction, ValueKind::Integer, _) => {
            Ok(([fraction(first, wanted), fraction(second, kind)], ValueKind::Fraction))
        }
        _ => Err(mismatch(&second.place, wanted, kind)),
    }
}

fn mismatch(place: &Place, wanted: ValueKind, found: ValueKind) -> Error {
    let (expected, found) = (wanted.in_words(), found.in_words());
    let error = place.error(format!("type error: expected {expected}, found {found}"));
    match wanted {
        ValueKind::Truth => error.with_help("compare it with something, as in `outcome == N`"),
        ValueKind::Outcome => error.with_help("an outcome is N, D or P; `margin` is a number"),
        ValueKind::Type => error.with_help("a type is L, R, N or P"),
        _ => error,
    }
}
