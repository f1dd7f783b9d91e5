//! A lone disjunctive sum as a tree to search. Its terms are a multiset of nodes.

use super::company::Companies;
use crate::combined::Ending;
use crate::game::company::Company;
use crate::game::{Board, Player};
use crate::games::operators::Operator;
use crate::search::{Key, Options, Tree};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::hash;
use crate::theory::dag::{DagCompiler, GameDag, GameNode};
use crate::theory::mex;

/// A larger term would take longer to list than a sum of it could be searched.
const MOST_LISTED_MOVES: f64 = 3e7;
/// A term with cuts and more moves is not listed, if the others together have so few states.
const MOST_LISTED_MOVES_WITH_CUTS: f64 = 1e5;
const MOST_STATES_IN_COMPANY: f64 = 1e4;

/// The terms of one sum, listed.
pub(super) struct Terms {
    compiler: DagCompiler,
    /// By node: its share of a key, and its Grundy value if it is impartial.
    facts: Vec<(u128, Option<u32>)>,
    companies: Companies,
}

/// The board's terms, if it is a sum.
fn terms_of(board: &Board) -> Option<Vec<Board>> {
    let Operator::Sum(terms) = board.operator()? else { return None };
    let open = terms.into_iter().filter(|term| !term.is_over());
    Some(open.flat_map(|term| terms_of(&term).unwrap_or_else(|| vec![term])).collect())
}

/// The term that is searched by its cuts, and the others.
pub(super) fn large_term(board: &Board) -> Option<(Board, Vec<Board>)> {
    let mut terms = terms_of(board).filter(|_| !board.is_misere())?;
    let is_large =
        |term: &Board| term.has_cuts() && term.size().moves_in_all() > MOST_LISTED_MOVES_WITH_CUTS;
    let large = terms.remove(terms.iter().position(is_large)?);
    let states: f64 = terms.iter().map(|term| term.size().states.max(1.0)).product();
    (states <= MOST_STATES_IN_COMPANY).then_some((large, terms))
}

impl Terms {
    /// Whether the board is a sum whose terms are small enough to list, or all but one that has cuts.
    pub(crate) fn suit(board: &Board) -> bool {
        let is_small = |term: &Board| term.size().moves_in_all() <= MOST_LISTED_MOVES;
        terms_of(board).is_some_and(|terms| terms.iter().all(is_small))
            || large_term(board).is_some()
    }

    pub(super) fn new(board: &Board, budget: &Budget) -> Result<Self> {
        // Under this ending a node keeps every move of both players.
        let compiler = DagCompiler::new(Ending::Exhausted);
        let mut terms =
            Self { compiler, facts: vec![(0, Some(0))], companies: Companies::default() };
        if large_term(board).is_none() {
            terms.tree(board, Player::One, budget)?;
        }
        Ok(terms)
    }

    pub(super) fn bytes(&self) -> usize {
        2 * self.compiler.dag.bytes() + size_of_val(&self.facts[..]) + self.companies.bytes()
    }

    /// The terms beside a [`large_term`], unless they are too large after all.
    pub(super) fn company(&mut self, terms: &[Board], budget: &Budget) -> Result<Option<Company>> {
        let nodes = terms.iter().map(|term| self.compiler.compile(term, budget));
        let nodes = nodes.collect::<Result<_>>()?;
        self.companies.at(&self.compiler.dag, nodes, None, budget)
    }

    pub(super) fn tree(
        &mut self,
        board: &Board,
        player: Player,
        budget: &Budget,
    ) -> Result<Sum<'_>> {
        let terms = terms_of(board).unwrap_or_default();
        let terms = terms.iter().map(|term| self.compiler.compile(term, budget));
        let (terms, dag) = (terms.collect::<Result<Vec<_>>>()?, &self.compiler.dag);
        for node in dag.after(self.facts.len()) {
            let values =
                dag.options(node, Player::One).iter().map(|step| self.facts[step.to.index()].1);
            let grundy =
                values.collect::<Option<_>>().filter(|_| dag.has_same_options(node)).map(mex);
            self.facts.push((hash::wide(&node), grundy));
        }
        let facts = || terms.iter().map(|node| self.facts[node.index()]);
        Ok(Sum {
            key: facts().fold(0, |sum: u128, (key, _)| sum.wrapping_add(key)),
            is_impartial: facts().all(|(_, grundy)| grundy.is_some()),
            is_misere: board.is_misere(),
            facts: &self.facts,
            dag,
            terms,
            player,
        })
    }
}

#[derive(Clone)]
pub(super) struct Sum<'a> {
    dag: &'a GameDag,
    facts: &'a [(u128, Option<u32>)],
    terms: Vec<GameNode>,
    player: Player,
    /// The sum of the terms' keys, which their order does not change.
    key: u128,
    is_impartial: bool,
    is_misere: bool,
}

impl Sum<'_> {
    #[inline(always)]
    fn sum_after(&self, &(term, to): &(u32, GameNode)) -> u128 {
        let key = |node: GameNode| self.facts[node.index()].0;
        self.key.wrapping_sub(key(self.terms[term as usize])).wrapping_add(key(to))
    }

    #[inline(always)]
    fn key_for(&self, sum: u128, player: Player) -> Key {
        Key::of_hash(if self.is_impartial || player == Player::One { sum } else { !sum })
    }
}

/// Nothing is drawn, so each move gains 1 and every target is 1.
impl Tree for Sum<'_> {
    type Move = (u32, GameNode);

    /// A move to Grundy value 0 comes first. In misère play too, it is usually the one that wins.
    #[inline(always)]
    fn expand(&mut self, _: i32, options: &mut Options<Self::Move>) -> Option<bool> {
        let grundy = |node: GameNode| self.facts[node.index()].1.unwrap_or(0);
        let (xor, mut can_move) =
            (self.terms.iter().fold(0, |xor, &node| xor ^ grundy(node)), false);
        for (term, &node) in self.terms.iter().enumerate() {
            let is_first = !self.terms[..term].contains(&node);
            for step in self.dag.options(node, self.player).iter().filter(|_| is_first) {
                let rank = i32::from(xor ^ grundy(node) == grundy(step.to));
                options.push_scoring((term as u32, step.to), 1, rank);
                can_move = true;
            }
        }
        (!can_move).then_some(self.is_misere)
    }

    fn key(&self) -> Key {
        self.key_for(self.key, self.player)
    }

    #[inline(always)]
    fn key_after(&self, played: &Self::Move) -> Key {
        self.key_for(self.sum_after(played), self.player.opponent())
    }

    #[inline(always)]
    fn play(&mut self, played: &mut Self::Move) {
        (self.key, self.player) = (self.sum_after(played), self.player.opponent());
        std::mem::swap(&mut self.terms[played.0 as usize], &mut played.1);
    }

    #[inline(always)]
    fn undo(&mut self, played: &mut Self::Move) {
        self.play(played);
    }
}
