//! Proof-number search (Allis, van der Meulen and van den Herik, 1994), for trees whose positions are costly.
//!
//! It keeps the whole tree, and always works where the least seems to be left to do. So unlike alpha-beta it
//! soon leaves a move that was ranked too high. As in Henderson's focused search ("Playing and solving the game
//! of Hex", 2010), only the likeliest moves of a position are tried until some of them have failed.

use rustc_hash::FxHashMap;

use super::alpha_beta::{AlphaBeta, MOVES_PER_POSITION};
use super::options::Listed;
use super::shared::{Effort, Round, Worker};
use super::{Key, Options, Tree};
use crate::support::error::Result;

/// Beside the first, one in this many of the moves that may still succeed is tried.
const FOCUS: usize = 4;
/// Each place further down the order makes a move seem this much harder.
const PENALTY: f32 = 0.2;
/// No open position has a greater number.
const MOST: f32 = 1e30;

pub(super) struct ProofNumberSearch<T: Tree> {
    /// The root is the first.
    nodes: Vec<Node<T>>,
    indexes: FxHashMap<(Key, i32), usize>,
    /// The nodes from the root to the one in hand.
    path: Vec<usize>,
    /// Whether something has changed below that node.
    is_rising: bool,
    root: (T, i32),
    salt: Key,
    effort: Effort,
    /// Takes over if the tree outgrows its memory.
    depth_first: Option<AlphaBeta<T>>,
}

struct Node<T: Tree> {
    tree: T,
    key: Key,
    target: i32,
    /// Guesses at the work that it takes to answer yes, and no. One is 0 once the answer is known.
    proof: f32,
    disproof: f32,
    children: Vec<usize>,
    /// The likeliest last.
    untried: Vec<Listed<T::Move>>,
    moves_before: u64,
}

enum Next {
    Answer(bool),
    Widen,
    Descend(usize),
}

impl<T: Tree> Node<T> {
    fn answer(&self) -> Option<bool> {
        (self.proof == 0.0 || self.disproof == 0.0).then_some(self.proof == 0.0)
    }

    fn settle(&mut self, answer: bool) {
        (self.proof, self.disproof) = if answer { (0.0, MOST) } else { (MOST, 0.0) };
        (self.children, self.untried) = Default::default();
    }
}

impl<T: Tree> ProofNumberSearch<T> {
    pub(super) fn new(tree: T, target: i32, salt: Key) -> Self {
        let (nodes, indexes, path, effort) = Default::default();
        let (root, depth_first) = ((tree, target), None);
        Self { nodes, indexes, path, is_rising: false, root, salt, effort, depth_first }
    }

    /// The index of a position's node.
    fn add(&mut self, mut tree: T, target: i32, round: &Round<'_>) -> usize {
        let key = tree.key().salted(self.salt);
        let index = *self.indexes.entry((key, target)).or_insert(self.nodes.len());
        if index < self.nodes.len() {
            return index;
        }
        let (mut options, moves_before) = (Options::new(), self.effort.moves);
        let answer = round.table.get(key).reach(target).or_else(|| {
            let answer = tree.expand(target, &mut options);
            let moves = MOVES_PER_POSITION + options.listed.len() as u64 + options.work;
            self.effort += Effort { positions: 1, moves };
            let answer = answer.or(options.listed.is_empty().then_some(false));
            answer.inspect(|&answer| round.table.store(key, target, answer, 1))
        });
        let mut untried = options.listed;
        untried.reverse();
        untried.sort_by_key(|option| option.rank);
        // A position with twice the moves takes far more than twice as long to refute.
        let moves = untried.len() as f32;
        let (proof, disproof, children) = (1.0, moves * moves * moves.sqrt(), Vec::new());
        let mut node = Node { tree, key, target, proof, disproof, children, untried, moves_before };
        answer.into_iter().for_each(|answer| node.settle(answer));
        self.nodes.push(node);
        index
    }

    /// Brings a node's numbers up to date, and says what to do there.
    fn update(&mut self, at: usize, round: &Round<'_>) -> Next {
        let node = &self.nodes[at];
        if let Some(answer) = node.answer() {
            return Next::Answer(answer);
        }
        let (mut open, mut sum, mut best) = (0, node.untried.len() as f32, (f32::INFINITY, 0));
        for &child in node.children.iter().filter(|&&child| self.nodes[child].proof > 0.0) {
            let Node { proof, disproof, .. } = self.nodes[child];
            let work = disproof * (1.0 + PENALTY * open as f32);
            (open, sum, best) =
                (open + 1, sum + proof, if work < best.0 { (work, child) } else { best });
        }
        let left = open + node.untried.len();
        let node = &mut self.nodes[at];
        if best.0 == 0.0 || left == 0 {
            node.settle(left > 0);
            round.table.store(
                node.key,
                node.target,
                left > 0,
                self.effort.moves - node.moves_before,
            );
            return Next::Answer(left > 0);
        }
        if open < left.min(1 + left.div_ceil(FOCUS)) {
            return Next::Widen;
        }
        (node.proof, node.disproof) = (best.0.min(MOST), sum.min(MOST));
        Next::Descend(best.1)
    }

    /// Goes on until it has looked at one more position. Gives the root's answer once it is known.
    fn step(&mut self, round: &Round<'_>) -> Option<bool> {
        loop {
            let Some(&at) = self.path.last() else {
                let root = self.add(self.root.0.clone(), self.root.1, round);
                (self.path, self.is_rising) = (vec![root], false);
                continue;
            };
            match self.update(at, round) {
                Next::Answer(answer) if at == 0 => return Some(answer),
                Next::Descend(child) if at == 0 || !self.is_rising => {
                    self.path.push(child);
                    self.is_rising = false;
                }
                Next::Answer(_) | Next::Descend(_) => {
                    self.path.pop();
                    self.is_rising = true;
                }
                Next::Widen => {
                    let Node { tree, target, untried, .. } = &mut self.nodes[at];
                    let (mut next, mut option) = (tree.clone(), untried.pop()?);
                    next.play(&mut option.played);
                    let target = option.gain - *target + 1;
                    let child = self.add(next, target, round);
                    self.nodes[at].children.push(child);
                    self.is_rising = true;
                    return None;
                }
            }
        }
    }

    /// Every move that was listed is counted, though many have been dropped.
    fn bytes(&self) -> usize {
        let moves = (self.effort.moves - MOVES_PER_POSITION * self.effort.positions) as usize;
        self.nodes.capacity() * (size_of::<Node<T>>() + 64) + moves * size_of::<Listed<T::Move>>()
    }
}

impl<T: Tree> Worker for ProofNumberSearch<T> {
    fn run(&mut self, round: &Round<'_>, effort: &mut Effort) -> Result<Option<bool>> {
        if let Some(search) = &mut self.depth_first {
            return search.run(round, effort);
        }
        let start = self.effort;
        loop {
            let answer = self.step(round);
            *effort = self.effort - start;
            if answer.is_some() {
                return Ok(answer);
            }
            if self.bytes() as u64 > round.budget.memory() {
                let (tree, target) = self.root.clone();
                *self = Self::new(tree.clone(), target, self.salt);
                self.depth_first = Some(AlphaBeta::new(tree, target, self.salt));
                let mut more = Effort::default();
                let answer = self.run(round, &mut more);
                *effort += more;
                return answer;
            }
            if round.is_over(*effort, self.path.len(), 0)? {
                return Ok(None);
            }
        }
    }

    fn abandon(&mut self, round: &Round<'_>) {
        self.depth_first.iter_mut().for_each(|search| search.abandon(round));
    }

    fn can_share(&self) -> bool {
        false
    }
}
