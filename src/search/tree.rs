//! What a search needs to know of a game.

use super::alpha_beta::AlphaBeta;
use super::shared::Worker;
use super::{Key, Options};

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
    pub(super) target: i32,
}

impl<'a> Root<'a> {
    pub(crate) fn new(tree: impl Tree + 'a, target: i32) -> Self {
        Self { tree: Box::new(tree), target }
    }

    pub(crate) fn key(&self) -> Key {
        self.tree.root_key()
    }

    pub(crate) fn advice(&self) -> Advice {
        self.tree.advice(self.target)
    }

    pub(super) fn worker(&self) -> Box<dyn Worker + '_> {
        self.tree.worker(self.target)
    }
}

trait AnyTree {
    fn root_key(&self) -> Key;
    fn advice(&self, target: i32) -> Advice;
    fn worker(&self, target: i32) -> Box<dyn Worker + '_>;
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

    fn worker(&self, target: i32) -> Box<dyn Worker + '_> {
        Box::new(AlphaBeta::new(self.clone(), target))
    }
}

fn in_order(mut ranked: Vec<(i32, Key)>) -> Advice {
    ranked.sort_by_key(|&(rank, _)| std::cmp::Reverse(rank));
    Advice::Try(ranked.into_iter().map(|(_, key)| key).collect())
}
