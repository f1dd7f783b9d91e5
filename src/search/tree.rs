//! What a search needs to know of a game.

use std::hash::Hash;

use super::alpha_beta::AlphaBeta;
use super::proof_numbers::ProofNumberSearch;
use super::shared::{Effort, Round, Worker};
use super::{Key, Options};
use crate::support::error::Result;

/// A position that a search walks up and down. The players take turns, so a skip is a move.
///
/// Every question is whether the player to move can score a target or more. A move does that if,
/// after its gain, the opponent cannot score enough to undo it.
pub(crate) trait Tree: Clone + Send {
    type Move: Send;

    /// The answer if it is plain to see; otherwise it lists the moves worth trying.
    fn expand(&mut self, target: i32, options: &mut Options<Self::Move>) -> Option<bool>;
    fn key(&self) -> Key;
    fn key_after(&self, played: &Self::Move) -> Key;
    /// Makes a move, and leaves in its place what [`Self::undo`] needs.
    fn play(&mut self, played: &mut Self::Move);
    fn undo(&mut self, played: &mut Self::Move);

    /// Puts the questions about parts of the position whose answers help [`Self::expand`]. If one
    /// gets no answer it gives `None`, and is called again later.
    #[inline(always)]
    fn consult(&mut self, _target: i32, _ask: impl FnMut(Root<'_>) -> Option<bool>) -> Option<()> {
        Some(())
    }

    /// Whether [`Self::expand`] takes so long that proof-number search pays. Such a tree cannot loop, and
    /// consults nobody.
    #[inline(always)]
    fn is_costly(&self) -> bool {
        false
    }

    /// Whether a position can come back. No move on the way gains anything, and endless play scores 0.
    #[inline(always)]
    fn can_loop(&self) -> bool {
        false
    }

    /// The memory that it has taken for the line of play.
    fn bytes(&self) -> usize {
        0
    }
}

/// What a tree says of a question without any search.
pub(crate) enum Advice {
    Answer(bool),
    /// The positions after the moves worth trying, the likeliest first.
    Try(Vec<Key>),
}

/// A question for a search compiled for one type of tree. Not part of the library's interface.
pub struct Root<'a> {
    tree: Box<dyn AnyTree + 'a>,
    target: i32,
    salt: Key,
}

impl<'a> Root<'a> {
    pub(crate) fn new(tree: impl Tree + 'a, target: i32) -> Self {
        Self { tree: Box::new(tree), target, salt: Key::of_hash(0) }
    }

    /// The same question, for a table that holds other games too. Each needs a `label` of its own.
    pub(crate) fn of_game(self, label: impl Hash) -> Self {
        // The hash of a number alone may be the key of a position.
        Self { salt: Key::hashed(&("salt", label)), ..self }
    }

    pub(crate) fn key(&self) -> Key {
        self.tree.root_key()
    }

    pub(crate) fn advice(&self) -> Advice {
        self.tree.advice(self.target)
    }

    pub(super) fn worker(&self) -> Box<dyn Worker + '_> {
        self.tree.worker(self.target, self.salt)
    }

    /// Works on it within another search's round, and adds the work to `effort`. Without an answer,
    /// only the table keeps what was proved.
    pub(super) fn try_within(
        &self,
        round: &Round<'_>,
        effort: &mut Effort,
    ) -> Result<Option<bool>> {
        let (mut worker, mut own) = (self.worker(), Effort::default());
        let answer = worker.run(round, &mut own);
        worker.abandon(round);
        *effort += own;
        answer
    }
}

trait AnyTree {
    fn root_key(&self) -> Key;
    fn advice(&self, target: i32) -> Advice;
    fn worker(&self, target: i32, salt: Key) -> Box<dyn Worker + '_>;
}

impl<T: Tree> AnyTree for T {
    fn root_key(&self) -> Key {
        self.key()
    }

    fn advice(&self, target: i32) -> Advice {
        let (mut tree, mut options) = (self.clone(), Options::new());
        match tree.expand(target, &mut options) {
            Some(answer) => Advice::Answer(answer),
            None => in_order(Vec::from_iter(
                options.listed.iter().map(|option| (option.rank, tree.key_after(&option.played))),
            )),
        }
    }

    fn worker(&self, target: i32, salt: Key) -> Box<dyn Worker + '_> {
        match self.is_costly() {
            true => Box::new(ProofNumberSearch::new(self.clone(), target, salt)),
            false => Box::new(AlphaBeta::new(self.clone(), target, salt)),
        }
    }
}

fn in_order(mut ranked: Vec<(i32, Key)>) -> Advice {
    ranked.sort_by_key(|&(rank, _)| std::cmp::Reverse(rank));
    Advice::Try(ranked.into_iter().map(|(_, key)| key).collect())
}
