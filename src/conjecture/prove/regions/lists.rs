//! A list as how many numbers of each sort it has. Numbers of one sort look alike to the claim,
//! except that a sum may grow by a fixed amount with each stride along them.

use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::affine::Affine;
use super::explorer::{Explorer, Unknown};
use super::terms::{narrow, refuse};
use super::{Decided, Halt, Symbolic};
use crate::conjecture::evaluate::Rule;
use crate::conjecture::language::{Program, Question, Variables, members};
use crate::notation::scope::List;
use crate::notation::tree::Fold;

const MOST_SORTS: usize = 64;

/// Something that the claim works out for each number of a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Observed {
    /// The expression in this query.
    Body(usize),
    /// The boards of each class in this part of this subject.
    Part(usize, usize),
}

/// A value at the least number of a sort, and what each stride adds to it.
type Line = [i128; 2];

struct Sort {
    least: i128,
    /// 0 if every line is level, so that the least number can stand for all.
    stride: i128,
    /// The most strides that one number can take, if they are limited.
    most_strides: Option<i128>,
    /// For each thing observed.
    lines: Vec<Vec<Line>>,
}

pub(super) struct NumberClasses {
    list: usize,
    observed: Vec<Observed>,
    sorts: Vec<Sort>,
}

/// By list, the values that its observations depend on, and the rules that they use.
pub(super) type KnownClasses = FxHashMap<(usize, Vec<i64>, Vec<*const Rule>), Rc<NumberClasses>>;

/// What is observed of a list, and the other variables that this depends on.
fn observed(program: &Program, list: usize) -> (Vec<Observed>, Variables) {
    let (mut observed, mut variables) = (Vec::new(), 0);
    for (index, query) in program.queries.iter().enumerate() {
        if let Some((each, body)) = query.over.as_ref().filter(|(each, _)| each.list == list) {
            observed.push(Observed::Body(index));
            variables |= body.variables & !(1 << each.element);
        } else if let Question::Score(_) = query.function.question {
            let subject = query.subjects[0];
            for (at, part) in program.subjects[subject].parts.iter().enumerate() {
                if part.each.is_some_and(|each| each.list == list) {
                    observed.push(Observed::Part(subject, at));
                    variables |= part.variables & !(1 << list);
                }
            }
        }
    }
    (observed, variables)
}

impl Symbolic<'_, '_, '_, '_> {
    /// Drops the points that have strides but no number to take them, and so are no lists. That
    /// doubles the regions for each sort, so it is left until a real case is needed.
    pub(super) fn keep_real_lists(&mut self) -> Decided<()> {
        for sorts in self.lists.clone() {
            for (at, sort) in
                sorts.sorts.iter().enumerate().filter(|(_, it)| it.most_strides.is_none())
            {
                let [count, strides] = self.unknowns(sorts.list, at, sort);
                if !self.explorer.test(count.shifted(-1))? {
                    self.explorer.assume(strides.negated())?;
                }
            }
        }
        Ok(())
    }

    /// Brings in the unknowns that describe a list.
    pub(super) fn declare_list(&mut self, list: usize, known: &mut KnownClasses) -> Decided<()> {
        let program = self.evaluator.space.program;
        let (observed, variables) = observed(program, list);
        let name = program.name(list);
        self.pin_all(variables)?.map_err(|other| {
            Halt::Refused(format!("what is asked of each number of {name} varies with {other}"))
        })?;
        let mut rules = Vec::new();
        for &thing in &observed {
            if let Observed::Part(subject, _) = thing {
                rules.push(self.rule(subject)?.map_err(Halt::Refused)?);
            }
        }
        let case = self.case()?;
        let values = members(variables).map(|at| case[at]).collect();
        let key = (list, values, rules.iter().map(Rc::as_ptr).collect());
        if !known.contains_key(&key) {
            let sorts = self.sorts(list, &observed, &rules, &case)?;
            known.insert(key.clone(), Rc::new(NumberClasses { list, observed, sorts }));
        }
        self.lists.push(Rc::clone(&known[&key]));
        for (at, sort) in known[&key].sorts.iter().enumerate() {
            let [count, strides] = self.unknowns(list, at, sort);
            self.explorer.assume(count.clone())?;
            self.explorer.assume(strides.clone())?;
            if let Some(most) = sort.most_strides {
                self.explorer.assume(strides.negated().plus(most, &count)?)?;
            }
        }
        let length = self.length(list)?;
        self.explorer.assume(length.shifted(-1))
    }

    fn sorts(
        &mut self,
        list: usize,
        observed: &[Observed],
        rules: &[Rc<Rule>],
        case: &[i64],
    ) -> Decided<Vec<Sort>> {
        let program = self.evaluator.space.program;
        let (range, explorer) = (program.numbers_of(list), &mut Explorer::new(self.explorer.omega));
        // Each region is then an arithmetic progression, on which every quotient is affine.
        explorer.pins_remainders = true;
        let (mut level, mut sorts) = (IndexMap::<_, i128>::new(), Vec::new());
        while explorer.advance() {
            let number = explorer.unknown(Unknown::Variable(list));
            explorer.assume(number.shifted(-i128::from(range.first)))?;
            if let Some(last) = range.last {
                explorer.assume(number.negated().shifted(last.into()))?;
            }
            let mut values = Vec::from_iter(case.iter().copied().map(Affine::number));
            values[program.variables.len()..].fill(number.clone());
            let evaluator = &mut *self.evaluator;
            let mut pass = Symbolic { explorer, evaluator, values, lists: Vec::new() };
            let mut rules = rules.iter();
            let mut observe = |thing: &Observed| match *thing {
                Observed::Body(query) => {
                    program.queries[query].over.iter().map(|(_, body)| pass.term(body)).collect()
                }
                Observed::Part(subject, at) => {
                    pass.counts(rules.next().expect("each part has its rule"), subject, at)
                }
            };
            let forms = observed.iter().map(&mut observe).collect::<Decided<Vec<Vec<_>>>>()?;
            match progression(explorer, &number, &forms)? {
                Sort { stride: 0, least, lines, .. } => {
                    level.entry(lines).and_modify(|it| *it = least.min(*it)).or_insert(least);
                }
                sort => sorts.push(sort),
            }
            if level.len() + sorts.len() > MOST_SORTS {
                let name = program.name(list);
                let reason = format!("it tells over {MOST_SORTS} sorts of number apart in {name}");
                return Err(Halt::Refused(reason));
            }
        }
        let sort = |(lines, least)| Sort { least, stride: 0, most_strides: Some(0), lines };
        sorts.extend(level.into_iter().map(sort));
        sorts.sort_by_key(|sort| sort.least);
        Ok(sorts)
    }

    fn unknowns(&mut self, list: usize, at: usize, sort: &Sort) -> [Affine; 2] {
        let count = self.explorer.unknown(Unknown::Count { list, sort: at });
        match sort.stride {
            0 => [count, Affine::default()],
            _ => [count, self.explorer.unknown(Unknown::Strides { list, sort: at })],
        }
    }

    fn sorts_of(&self, list: usize) -> Rc<NumberClasses> {
        let found = self.lists.iter().find(|sorts| sorts.list == list);
        Rc::clone(found.expect("lists are declared first, and none is asked of within another"))
    }

    /// The sum, over a list, of a value that follows a line on each sort.
    fn total(&mut self, list: usize, line: impl Fn(&Sort) -> Line) -> Decided<Affine> {
        let mut total = Affine::default();
        for (at, sort) in self.sorts_of(list).sorts.iter().enumerate() {
            let ([count, strides], [first, slope]) = (self.unknowns(list, at, sort), line(sort));
            total = total.plus(first, &count)?.plus(slope, &strides)?;
        }
        Ok(total)
    }

    pub(super) fn length(&mut self, list: usize) -> Decided<Affine> {
        self.total(list, |_| [1, 0])
    }

    /// See [`Lists::weight`](crate::conjecture::language::lists::Lists::weight).
    pub(super) fn weight(&mut self, list: usize) -> Decided<Affine> {
        let first = i128::from(self.evaluator.space.program.numbers_of(list).first);
        self.total(list, |sort| [sort.least - first + 1, sort.stride])
    }

    pub(super) fn totals(&mut self, list: usize, thing: Observed) -> Decided<Vec<Affine>> {
        let sorts = self.sorts_of(list);
        let at = sorts.observed.iter().take_while(|&&other| other != thing).count();
        let width = sorts.sorts[0].lines[at].len();
        (0..width).map(|entry| self.total(list, |sort| sort.lines[at][entry])).collect()
    }

    pub(super) fn fold(&mut self, fold: Fold, query: usize) -> Decided<Affine> {
        let Some((each, body)) = &self.evaluator.space.program.queries[query].over else {
            unreachable!("a function of a list has one");
        };
        let (list, sorts) = (each.list, self.sorts_of(each.list));
        let total = self.totals(list, Observed::Body(query))?.remove(0);
        match fold {
            Fold::Size | Fold::Count | Fold::Sum => return Ok(total),
            Fold::Any => return self.explorer.test(total.shifted(-1)).map(Affine::number),
            Fold::All => {
                let missing = total.minus(&self.length(list)?)?;
                return self.explorer.test(missing).map(Affine::number);
            }
            Fold::Xor | Fold::Min | Fold::Max => {}
        }
        let at = sorts.observed.iter().take_while(|&&it| it != Observed::Body(query)).count();
        let mut counts = BTreeMap::new();
        for [value, slope] in sorts.sorts.iter().map(|sort| sort.lines[at][0]) {
            if slope != 0 {
                return Err(refuse(body, "has too many values for an XOR, a least or a greatest"));
            }
            counts.insert(value, self.total(list, |it| [(it.lines[at][0][0] == value).into(), 0])?);
        }
        let mut result = 0;
        while let Some((value, count)) =
            if fold == Fold::Max { counts.pop_last() } else { counts.pop_first() }
        {
            match fold {
                Fold::Xor if value != 0 => result ^= value * self.explorer.residue(&count, 2)?,
                Fold::Min | Fold::Max if self.explorer.test(count.shifted(-1))? => {
                    return Ok(Affine::number(value));
                }
                _ => {}
            }
        }
        Ok(Affine::number(result))
    }

    /// A list that the region's point describes.
    pub(super) fn list_at_point(&mut self, list: usize) -> Decided<List> {
        let mut numbers = BTreeMap::new();
        for (at, sort) in self.sorts_of(list).sorts.iter().enumerate() {
            let [count, strides] = self.unknowns(list, at, sort);
            let (count, strides) = (self.explorer.value(&count)?, self.explorer.value(&strides)?);
            let most = sort.most_strides.unwrap_or(strides).max(1);
            let (full, partial) = (strides / most, i128::from(strides % most > 0));
            for (taken, times) in
                [(most, full), (strides % most, partial), (0, count - full - partial)]
            {
                if times > 0 {
                    let number =
                        narrow(sort.stride.saturating_mul(taken).saturating_add(sort.least))?;
                    *numbers.entry(number).or_default() += narrow(times)?;
                }
            }
        }
        Ok(numbers.into_iter().collect())
    }
}

/// Describes the region, which is an arithmetic progression of `number`, and the `forms` on it.
fn progression(
    explorer: &mut Explorer<'_, '_>,
    number: &Affine,
    forms: &[Vec<Affine>],
) -> Decided<Sort> {
    let whole = explorer.region.clone();
    let values = |explorer: &Explorer<'_, '_>| -> Decided<Vec<Vec<i128>>> {
        forms.iter().map(|forms| forms.iter().map(|form| explorer.value(form)).collect()).collect()
    };
    let (least, at_least) = (explorer.minimise(number)?, values(explorer)?);
    explorer.region = whole.clone();
    let (next, at_next) = match explorer.assume(number.shifted(-least - 1)) {
        Err(Halt::Empty) => (least, at_least.clone()),
        assumed => (assumed.and_then(|()| explorer.minimise(number))?, values(explorer)?),
    };
    let stride = if at_next == at_least { 0 } else { next - least };
    explorer.region = whole;
    let most_strides = match stride == 0 || explorer.grows(number)? {
        true => None,
        false => Some((-explorer.minimise(&number.negated())? - least) / stride),
    };
    let line = |(&first, &second): (&i128, &i128)| [first, second - first];
    let lines = at_least.iter().zip(&at_next).map(|(a, b)| a.iter().zip(b).map(line).collect());
    Ok(Sort { least, stride, most_strides, lines: lines.collect() })
}
