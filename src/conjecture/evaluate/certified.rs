//! Values for heaps of every size, from tables that are proved to repeat.

use std::sync::Arc;

use serde::Serialize;
use smallvec::SmallVec;

use super::parts::settled;
use super::{Evaluator, key, remember};
use crate::combined::MOST_BOARDS;
use crate::conjecture::language::{Basis, SizedPile, SubjectPart, Term};
use crate::game::{HeapRule, Player};
use crate::games::LARGEST_PILE;
use crate::notation::scope::Scope;
use crate::notation::tree::GameExpr;
use crate::solver::families::{PeriodicTable, Slot, SlotState, SumOfHeaps};
use crate::support::error::Result;
use crate::theory::dag::GameNode;
use crate::theory::heaps::bounded::{Heap, heaps_of};
use crate::theory::period::{Argument, Cycle};
use crate::theory::series::Series;

/// A larger heap is worth finding a period for, even where no proof needs one.
const LARGE_PILE: i64 = 5000;
/// So are several heaps if the product of their sizes, each divided by 8, is larger than this.
const MANY_PERIODS: f64 = 1e5;
/// From this size on, no heap game refuses a size, and Brussels Sprouts is a chain of moves of
/// known length.
pub(super) const REGULAR_SIZE: i64 = 5;
/// Certificates past this many are counted but not listed.
const MOST_LISTED: usize = 1000;

/// The evidence that a game's values repeat along one heap.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Certificate {
    /// What repeats: `margin`, `grundy` or `class`.
    pub of: &'static str,
    /// The game, as the claim writes it.
    pub game: String,
    /// The values of the variables that shape the game, if any.
    pub given: String,
    /// The heap along which it repeats.
    pub heap: String,
    /// Where and how it repeats.
    #[serde(flatten)]
    pub cycle: Cycle,
}

impl std::fmt::Display for Certificate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { of, game, given, heap, cycle } = self;
        let given = if given.is_empty() { String::new() } else { format!(" with {given}") };
        write!(f, "{of}({game}){given} along {heap}: {cycle}")
    }
}

/// A rule for any number of boards, on which a finding rests.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ProvedRule {
    /// The game, as the claim writes it.
    pub game: String,
    /// The values of the variables that shape the game, if any.
    pub given: String,
    /// How many classes its boards fall into.
    pub classes: usize,
    /// The margin, in the counts of those classes.
    pub rule: String,
}

#[derive(Default)]
pub(super) struct Certificates {
    listed: Vec<Certificate>,
    rules: Vec<ProvedRule>,
    cells: usize,
    sequences: rustc_hash::FxHashMap<HeapRule, Option<Cycle>>,
}

impl Certificates {
    pub(super) fn add_rule(&mut self, rule: ProvedRule) {
        self.rules.extend((self.rules.len() < MOST_LISTED).then_some(rule));
    }
}

/// A subject's table of margins, with a proved period along each heap.
pub(super) struct CertifiedTable {
    table: PeriodicTable,
    /// By part.
    layout: Vec<PartSlots>,
}

/// What one part of a subject puts in the slots of a [`PeriodicTable`].
enum PartSlots {
    Fixed(Vec<GameNode>),
    /// This many copies of a heap or a sum, and [`regular_size`] for each of its piles.
    Heaps(usize, Vec<i64>),
}

/// How a value depends on one heap: it has this period once the size reaches `start`.
pub(crate) struct HeapPeriod<'a> {
    pub(crate) size: &'a Term,
    pub(crate) start: i64,
    pub(crate) period: i64,
}

impl<'a> HeapPeriod<'a> {
    /// The cycle counts tokens, but holds for sizes too: a heap has at least as many tokens as its
    /// size, and they grow linearly with it.
    pub(super) fn new(pile: &'a SizedPile, cycle: Cycle, regular_size: i64) -> Self {
        let start = (cycle.start as i64).max(regular_size);
        Self { size: &pile.size, start, period: cycle.period as i64 }
    }
}

/// A size from which a pile is never refused, and always has a move.
pub(super) fn regular_size(pile: &SizedPile, regular_from: u64, scope: &Scope) -> i64 {
    match regular_from as i64 {
        late if late > REGULAR_SIZE => late,
        _ => (0..REGULAR_SIZE).rfind(|&size| !pile.admits(size, scope)).map_or(0, |size| size + 1),
    }
}

/// The inner error says why no period is known.
type HeapPeriods<'a> = Result<Result<Vec<HeapPeriod<'a>>, String>>;

impl<'a> Evaluator<'a> {
    pub(crate) fn certificates(&self) -> (Vec<Certificate>, Vec<ProvedRule>) {
        (self.certificates.listed.clone(), self.certificates.rules.clone())
    }

    /// `None` unless the subject's table is known to repeat, or a large heap makes it worth finding out.
    pub(super) fn certified_margin(&mut self, index: usize, case: &[i64]) -> Result<Option<i32>> {
        let subject = &self.space.program.subjects[index];
        let sizes = subject.piles(Basis::Table).map(|pile| pile.size.plain(case));
        let sizes = sizes.collect::<Result<SmallVec<[i64; 12]>>>()?;
        if sizes.is_empty() {
            return Ok(None);
        }
        let periods: f64 = sizes.iter().map(|&size| (size as f64 / 8.0).max(1.0)).product();
        if periods > MANY_PERIODS || sizes.iter().any(|&size| size > LARGE_PILE) {
            self.certify(index, case)?;
        }
        let shape = key(subject.shaping(Basis::Table), case);
        let Some(Some(certified)) = self.caches[index].certified.get(&shape) else {
            return Ok(None);
        };
        let (mut states, mut irregular) =
            (SmallVec::<[SlotState; 12]>::new(), SmallVec::<[usize; 4]>::new());
        let mut sizes = sizes.into_iter();
        for (at, (part, layout)) in subject.parts.iter().zip(&certified.layout).enumerate() {
            match layout {
                PartSlots::Fixed(nodes) => {
                    states.extend(nodes.iter().copied().map(SlotState::GameNode))
                }
                PartSlots::Heaps(copies, plain) => {
                    for ((pile, &plain), size) in
                        part.piles(Basis::Table).zip(plain).zip(&mut sizes)
                    {
                        let tokens = pile.tokens(size).filter(|&tokens| tokens <= LARGEST_PILE);
                        irregular.extend((size < plain || tokens.is_none()).then_some(at));
                        states.push(SlotState::Tokens(tokens.unwrap_or(0), 0));
                    }
                    for _ in plain.len()..copies * plain.len() {
                        states.push(states[states.len() - plain.len()]);
                    }
                }
            }
        }
        let margin = certified.table.margin(&states, Player::One);
        for part in irregular {
            if let Some(settled) = self.small_heap(index, part, case)? {
                return Ok(Some(settled));
            }
        }
        Ok(Some(margin))
    }

    /// Fails if the heap's size is refused, and gives the result if the game is over at the start.
    fn small_heap(&mut self, subject: usize, part: usize, case: &[i64]) -> Result<Option<i32>> {
        let parts = &self.space.program.subjects[subject].parts;
        let key = (part, key(parts[part].variables, case));
        if let Some(&known) = self.caches[subject].settled.get(&key) {
            return Ok(known);
        }
        let result = self.admitted(subject, part, case)?.as_ref().and_then(settled);
        remember(&mut self.caches[subject].settled, key, result);
        Ok(result)
    }

    /// How the subject repeats along each heap, given its shaping variables; or why that is not known.
    pub(crate) fn repeats(&mut self, basis: Basis, index: usize, case: &[i64]) -> HeapPeriods<'a> {
        let subject = &self.space.program.subjects[index];
        if basis == Basis::Values {
            return subject
                .piles(basis)
                .map(|pile| self.grundy_repeats(index, pile, case))
                .collect();
        }
        self.certify(index, case)?;
        let shape = key(subject.shaping(basis), case);
        let Some(Some(certified)) = self.caches[index].certified.get(&shape) else {
            let game = subject.game.place.text();
            return Ok(Err(format!(
                "no period of `{game}` was found in a table that fits the limits"
            )));
        };
        let (mut repetitions, mut board) = (Vec::new(), 0);
        for (part, layout) in subject.parts.iter().zip(&certified.layout) {
            board += match layout {
                PartSlots::Fixed(nodes) => nodes.len(),
                PartSlots::Heaps(copies, plain) => {
                    let heaps = part.piles(basis).zip(certified.table.cycles(board)).zip(plain);
                    repetitions.extend(
                        heaps.map(|((it, &cycle), &plain)| HeapPeriod::new(it, cycle, plain)),
                    );
                    *copies
                }
            };
        }
        Ok(Ok(repetitions))
    }

    /// In normal play, a heap counts only by its Grundy value.
    fn grundy_repeats(
        &mut self,
        subject: usize,
        pile: &'a SizedPile,
        case: &[i64],
    ) -> Result<Result<HeapPeriod<'a>, String>> {
        let missing = || format!("no period of `{}` was found", pile.game.place.text());
        let sample = pile.sample(&self.space.scope(pile.variables, case));
        let heaps = sample.and_then(|(it, tokens)| heaps_of(&it).filter(|it| it.sizes == [tokens]));
        let Some(rule) = heaps.map(|heaps| heaps.rule) else { return Ok(Err(missing())) };
        if !self.certificates.sequences.contains_key(&rule) {
            let Series { argument, proof, .. } = Series::of_rule(&rule, None, self.budget)?;
            self.budget.check()?;
            let cycle = proof.zip(argument).map(|(proof, argument)| {
                let (Argument::Window(window) | Argument::GuySmith(window)) = argument;
                let (start, period) = (proof.period.preperiod as u64, proof.period.period as u64);
                Cycle { start, period, window: window as u64 }
            });
            let found = cycle.map(|cycle| (&pile.game, cycle));
            found
                .into_iter()
                .for_each(|it| self.record("grundy", Basis::Values, subject, it, case));
            self.certificates.sequences.insert(rule.clone(), cycle);
        }
        let cycle = self.certificates.sequences[&rule];
        Ok(cycle.map(|cycle| HeapPeriod::new(pile, cycle, REGULAR_SIZE)).ok_or_else(missing))
    }

    fn certify(&mut self, subject: usize, case: &[i64]) -> Result<()> {
        let shape = key(self.space.program.subjects[subject].shaping(Basis::Table), case);
        if !self.caches[subject].certified.contains_key(&shape) {
            let certified = match self.find_table(subject, case) {
                Ok(certified) => certified,
                // Whatever is wrong with the game, a case that needs it will tell.
                Err(_) => self.budget.check().map(|()| None)?,
            };
            self.caches[subject].certified.insert(shape, certified);
        }
        Ok(())
    }

    /// A part's board, and [`regular_size`] for each of its piles, if their moves are bounded.
    fn slot(&self, part: &SubjectPart, case: &[i64]) -> Option<(Slot, Vec<i64>)> {
        let (mut heaps, mut plain, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for summand in &part.summands {
            let Some(pile) = part.pile(summand, Basis::Table) else {
                let game = summand.game.game(&self.space.scope(summand.variables, case)).ok()?;
                others.push(game.lone()?.clone());
                continue;
            };
            let scope = &self.space.scope(pile.variables, case);
            let (board, tokens) = pile.sample(scope)?;
            let (heap, ..) = Heap::of(&board).filter(|found| found.1 == tokens)?;
            plain.push(regular_size(pile, heap.regular_from, scope));
            heaps.push(heap);
        }
        let slot = match part.summands.len() {
            1 => Slot::Heap(heaps.pop()?),
            _ => Slot::Sum(Arc::new(SumOfHeaps { heaps, others, is_misere: part.is_misere_sum })),
        };
        Some((slot, plain))
    }

    fn find_table(&mut self, subject: usize, case: &[i64]) -> Result<Option<CertifiedTable>> {
        let parts = &self.space.program.subjects[subject].parts;
        let (mut slots, mut layout, mut firsts) = (Vec::new(), Vec::new(), Vec::new());
        for (index, part) in parts.iter().enumerate() {
            firsts.push(slots.len());
            if part.piles(Basis::Table).next().is_none() {
                let nodes = self.compiled_part(subject, index, case)?.nodes;
                slots.extend(nodes.iter().copied().map(Slot::Fixed));
                layout.push(PartSlots::Fixed(nodes.to_vec()));
            } else if let Some(((slot, plain), copies)) =
                self.slot(part, case).zip(part.count(case))
            {
                let copies = copies.min(MOST_BOARDS as i64 + 1) as usize;
                slots.extend(std::iter::repeat_n(slot, copies));
                layout.push(PartSlots::Heaps(copies, plain));
            }
            if slots.len() == firsts[index] || slots.len() > MOST_BOARDS {
                return Ok(None);
            }
        }
        let room = self.budget.memory().saturating_sub(self.certificates.cells as u64 * 2);
        let budget = self.budget.with_memory(room);
        let compiler = &mut self.store(slots.len() == 1).compiler;
        let Some(table) = PeriodicTable::find(&slots, compiler, &budget)? else { return Ok(None) };
        self.certificates.cells += table.cells() + 500;
        for (part, first) in parts.iter().zip(firsts) {
            for (pile, &cycle) in part.piles(Basis::Table).zip(table.cycles(first)) {
                self.record("margin", Basis::Table, subject, (&pile.game, cycle), case);
            }
        }
        Ok(Some(CertifiedTable { table, layout }))
    }

    pub(super) fn record(
        &mut self,
        of: &'static str,
        basis: Basis,
        subject: usize,
        (heap, cycle): (&GameExpr, Cycle),
        case: &[i64],
    ) {
        let subject = &self.space.program.subjects[subject];
        if self.certificates.listed.len() < MOST_LISTED {
            self.certificates.listed.push(Certificate {
                of,
                game: subject.game.place.text().to_owned(),
                given: self.space.describe(subject.shaping(basis), case),
                heap: heap.place.text().to_owned(),
                cycle,
            });
        }
    }
}
