//! A game that a claim asks about, taken apart into its boards.

use super::{Term, Variables};
use crate::combined::Game;
use crate::game::Board;
use crate::notation::scope::{Binding, Scope};
use crate::notation::tree::GameExpr;

/// In `tictactoe & (poison(n) + nim(2))` there are two *parts*. The second has two *summands*, and
/// the first of those is a *pile* of size `n`.
#[derive(Debug)]
pub(crate) struct QuerySubject {
    pub(crate) game: GameExpr,
    /// What stands between the `&`s. Each gives one board or several.
    pub(crate) parts: Vec<SubjectPart>,
    pub(crate) variables: Variables,
    /// Every integer expression in the game.
    pub(crate) arguments: Vec<Term>,
    /// [`Basis::Table`], or [`Basis::Values`] for a lone sum or a lone heap that splits.
    pub(crate) basis_of_margin: Basis,
    /// [`Self::shaping`] for each basis.
    pub(super) shaping: [Variables; 4],
}

/// What an answer for infinitely many cases rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Basis {
    /// A table of margins that repeats along each heap.
    Table,
    /// The period of each heap's Grundy values.
    Values,
    /// A rule for any number of heaps of any size.
    RuleForHeaps,
    /// A rule for any number of the boards that are named.
    RuleForBoards,
}

#[derive(Debug)]
pub(crate) struct SubjectPart {
    pub(crate) game: GameExpr,
    pub(crate) variables: Variables,
    /// The game without its `copies` and `each`, which are in the next two fields.
    pub(crate) board: GameExpr,
    pub(crate) copies: Vec<Term>,
    pub(crate) each: Option<Each>,
    /// The terms of that board if it is a sum, and otherwise the board.
    pub(crate) summands: Vec<Summand>,
    /// Whether it is a sum in misère play.
    pub(crate) is_misere_sum: bool,
    /// The variable over games that the part consists of, as `g` does in `copies(misere(g), 2)`.
    pub(crate) bare: Option<usize>,
    /// Whether it is put together from other games, so that no two cases share their states.
    pub(crate) composite: bool,
}

/// The two variables of `for n in piles`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Each {
    pub(crate) element: usize,
    pub(crate) list: usize,
}

#[derive(Debug)]
pub(crate) struct Summand {
    pub(crate) game: GameExpr,
    pub(crate) variables: Variables,
    pub(super) pile: Option<SizedPile>,
}

/// A game whose first argument only sets the size of a heap, which has `scale * size + shift` tokens.
#[derive(Debug)]
pub(crate) struct SizedPile {
    pub(crate) size: Term,
    pub(super) scale: i64,
    pub(super) shift: i64,
    /// The game with [`SizedPile::SIZE`] for its size.
    pub(crate) game: GameExpr,
    /// The variables in its other arguments.
    pub(crate) variables: Variables,
    pub(super) moves: PileMoves,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PileMoves {
    /// They take a bounded number of tokens, and leave one heap.
    Bounded,
    /// Those of any other octal code, in normal play.
    Octal,
    AnyAmount,
}

impl SizedPile {
    /// No variable can have this name.
    pub(super) const SIZE: &str = "the size";
    const SAMPLE: i64 = 1000;

    pub(crate) fn tokens(&self, size: i64) -> Option<u64> {
        u64::try_from(size.checked_mul(self.scale)?.checked_add(self.shift)?).ok()
    }

    fn board(&self, size: i64, scope: &Scope) -> Option<Board> {
        let mut scope = scope.clone();
        scope.set(Self::SIZE, Binding::Number(size));
        self.game.game(&scope).ok()?.lone().cloned()
    }

    /// A large heap to read the rules from, and how many tokens it should have.
    pub(crate) fn sample(&self, scope: &Scope) -> Option<(Board, u64)> {
        self.board(Self::SAMPLE, scope).zip(self.tokens(Self::SAMPLE))
    }

    /// Whether the game comes in this size, and has a move in it.
    pub(crate) fn admits(&self, size: i64, scope: &Scope) -> bool {
        self.board(size, scope).is_some_and(|board| Game::admit(&board).is_ok())
    }
}

impl SubjectPart {
    /// A summand's pile, if the basis covers it for every size.
    #[inline]
    pub(crate) fn pile<'a>(&self, summand: &'a Summand, basis: Basis) -> Option<&'a SizedPile> {
        summand.pile.as_ref().filter(|pile| match basis {
            Basis::Table => self.each.is_none() && pile.moves == PileMoves::Bounded,
            Basis::Values => self.each.is_none() && pile.moves != PileMoves::AnyAmount,
            Basis::RuleForHeaps => self.summands.len() == 1 && pile.moves != PileMoves::Octal,
            Basis::RuleForBoards => false,
        })
    }

    #[inline]
    pub(crate) fn piles(&self, basis: Basis) -> impl Iterator<Item = &SizedPile> {
        self.summands.iter().filter_map(move |summand| self.pile(summand, basis))
    }

    /// How many copies of its board it has; `None` if that is bad input.
    pub(crate) fn count(&self, case: &[i64]) -> Option<i64> {
        self.copies.iter().try_fold(1_i64, |all, count| {
            all.checked_mul(count.plain(case).ok().filter(|&count| count >= 0)?)
        })
    }

    pub(super) fn shaping(&self, basis: Basis) -> Variables {
        let own = |it| self.pile(it, basis).map_or(it.variables, |pile| pile.variables);
        let board = self.summands.iter().fold(0, |all, summand| all | own(summand));
        match (basis, self.each) {
            (Basis::Table | Basis::Values, Some(_)) => self.variables,
            (Basis::Table | Basis::Values, None) => {
                self.copies.iter().fold(board, |all, count| all | count.variables)
            }
            (_, each) => board & !each.map_or(0, |each| 1 << each.element),
        }
    }
}

impl QuerySubject {
    #[inline]
    pub(crate) fn piles(&self, basis: Basis) -> impl Iterator<Item = &SizedPile> {
        self.parts.iter().flat_map(move |part| part.piles(basis))
    }

    /// The *shaping* variables, for each value of which a new table, period or rule is needed. One
    /// table serves every `n` in `subtraction(n, [1, k])`, but only one `k`.
    #[inline]
    pub(crate) fn shaping(&self, basis: Basis) -> Variables {
        self.shaping[basis as usize]
    }

    /// The kinds of rule to try, the more general first.
    pub(crate) fn bases_of_rules(&self) -> &'static [Basis] {
        let has_heaps = self.piles(Basis::RuleForHeaps).next().is_some();
        &[Basis::RuleForHeaps, Basis::RuleForBoards][usize::from(!has_heaps)..]
    }

    /// Whether it can have several boards.
    pub(crate) fn is_combination(&self) -> bool {
        let is_one =
            |count: &Term| count.variables == 0 && count.plain(&[]).is_ok_and(|it| it == 1);
        let is_several =
            |part: &SubjectPart| part.each.is_some() || !part.copies.iter().all(is_one);
        self.parts.len() > 1 || self.parts.iter().any(is_several)
    }

    /// A reason why there is no proof.
    pub(crate) fn varies_with(&self, what: &str) -> String {
        format!(
            "`{}` varies with {what}, but not just in the size of a heap whose moves take a \
             bounded number of tokens",
            self.game.place.text()
        )
    }
}
