//! The observations and actions of any board: its own, those of its terms, or a listing.

use std::any::{Any, TypeId};
use std::sync::Arc;

use super::state_numbering::StateNumbering;
use crate::game::arena::{StateArena, StateId};
use crate::game::instance::AnyInstance;
use crate::game::{Board, Layout, MoveCode, Player};
use crate::games::operators::Operator;
use crate::support::error::Result;

#[derive(Clone)]
pub(crate) struct Encoder {
    /// The board that it was made for, which may be larger than the one that it is used on.
    board: Board,
    method: EncoderKind,
    /// Finding this may take long, and learners without actions never ask.
    action_count: Arc<std::sync::OnceLock<u64>>,
}

#[derive(Clone)]
enum EncoderKind {
    Own(Layout),
    Listed(Arc<StateNumbering>),
    /// Side by side. A smaller sum may have fewer.
    Terms(Vec<Encoder>),
    /// What the opponent would see of the game under the minus sign.
    Negative(Box<Encoder>),
}

/// The boards that an operator joins; any other board is its own only term.
fn terms(board: &Board) -> Vec<Board> {
    match board.operator() {
        Some(Operator::Sum(terms)) => terms,
        Some(Operator::Negative(of)) => vec![of],
        _ => vec![board.clone()],
    }
}

fn type_of(board: &Board) -> TypeId {
    (board.instance.as_ref() as &dyn Any).type_id()
}

impl Encoder {
    pub(crate) fn new(board: &Board) -> Result<Self> {
        let method = match (board.instance.layout(), board.operator()) {
            (Some(layout), _) => EncoderKind::Own(layout),
            (_, Some(Operator::Sum(terms))) => {
                EncoderKind::Terms(terms.iter().map(Self::new).collect::<Result<_>>()?)
            }
            (_, Some(Operator::Negative(of))) => EncoderKind::Negative(Box::new(Self::new(&of)?)),
            _ => EncoderKind::Listed(Arc::new(StateNumbering::new(board)?)),
        };
        Ok(Self { board: board.clone(), method, action_count: Arc::default() })
    }

    /// The same encoding for a board of its family that is no larger, or for a later state.
    pub(crate) fn adapted_to(&self, board: &Board) -> Option<Self> {
        let same_type = type_of(board) == type_of(&self.board);
        let method = match &self.method {
            EncoderKind::Own(layout) => {
                let is_own = board.instance.same_rules(self.board.instance.as_ref());
                let fits = (is_own || same_type && layout.is_shared)
                    && layout.holds(board.instance.layout()?);
                EncoderKind::Own(fits.then_some(*layout)?)
            }
            EncoderKind::Listed(listing) if listing.number(&board.instance).is_some() => {
                EncoderKind::Listed(Arc::clone(listing))
            }
            // Boards that were read twice from one text have no states in common.
            EncoderKind::Listed(listing) if same_type && board.name() == self.board.name() => {
                EncoderKind::Listed(Arc::new(
                    StateNumbering::new(board).ok().filter(|own| own.is_like(listing))?,
                ))
            }
            EncoderKind::Listed(_) => return None,
            EncoderKind::Terms(encoders) => {
                let terms = if same_type { terms(board) } else { vec![board.clone()] };
                let mut adapted = encoders.clone();
                for (index, term) in terms.iter().enumerate() {
                    adapted[index] = encoders.get(index)?.adapted_to(term)?;
                }
                EncoderKind::Terms(adapted)
            }
            EncoderKind::Negative(of) if same_type => {
                EncoderKind::Negative(Box::new(of.adapted_to(&terms(board)[0])?))
            }
            EncoderKind::Negative(_) => return None,
        };
        Some(Self { method, ..self.clone() })
    }

    /// Whether it can be used on a board as it is.
    pub(crate) fn holds(&self, board: &Board) -> bool {
        match &self.method {
            EncoderKind::Own(_) => self.adapted_to(board).is_some(),
            EncoderKind::Listed(listing) => listing.number(&board.instance).is_some(),
            EncoderKind::Terms(encoders) if type_of(board) != type_of(&self.board) => {
                encoders[0].holds(board)
            }
            EncoderKind::Terms(_) | EncoderKind::Negative(_) => {
                let (encoders, terms) = (self.inner(Player::One).0, terms(board));
                type_of(board) == type_of(&self.board)
                    && terms.len() <= encoders.len()
                    && encoders.iter().zip(&terms).all(|(encoder, term)| encoder.holds(term))
            }
        }
    }

    /// The grids that make up its observation, in order.
    pub(crate) fn layouts(&self) -> Vec<Layout> {
        match &self.method {
            EncoderKind::Own(layout) => vec![*layout],
            EncoderKind::Listed(listing) => vec![listing.layout()],
            EncoderKind::Terms(encoders) => encoders.iter().flat_map(Self::layouts).collect(),
            EncoderKind::Negative(of) => of.layouts(),
        }
    }

    fn cell_count(&self) -> usize {
        match &self.method {
            EncoderKind::Own(layout) => layout.cells(),
            _ => self.layouts().into_iter().map(Layout::cells).sum(),
        }
    }

    pub(crate) fn action_count(&self) -> u64 {
        *self.action_count.get_or_init(|| match &self.method {
            EncoderKind::Own(_) => self.board.instance.action_count(),
            EncoderKind::Listed(listing) => listing.action_count(),
            EncoderKind::Terms(encoders) => {
                encoders.iter().map(Self::action_count).fold(0, u64::saturating_add)
            }
            EncoderKind::Negative(of) => of.action_count(),
        })
    }

    /// Each term of a state with its encoder.
    fn each<'a>(
        &self,
        encoders: &'a [Self],
        state: &Arc<dyn AnyInstance>,
    ) -> impl Iterator<Item = (&'a Self, Board)> {
        let board = self.board.at(Arc::clone(state), crate::game::Status::Open);
        let is_joined = type_of(&board) == type_of(&self.board);
        encoders.iter().zip(if is_joined { terms(&board) } else { vec![board] })
    }

    /// The encoders of its terms, and whose side of them `player` has.
    fn inner(&self, player: Player) -> (&[Self], Player) {
        match &self.method {
            EncoderKind::Terms(encoders) => (encoders, player),
            EncoderKind::Negative(of) => (std::slice::from_ref(of), player.opponent()),
            EncoderKind::Own(_) | EncoderKind::Listed(_) => (&[], player),
        }
    }

    /// See [`Observable::observe`](crate::game::observation::Observable::observe).
    pub(crate) fn observe(&self, state: &Arc<dyn AnyInstance>, player: Player, cells: &mut [u8]) {
        match &self.method {
            EncoderKind::Own(layout) => state.observe(player, *layout, cells),
            EncoderKind::Listed(listing) => listing.observe(state, cells),
            EncoderKind::Terms(_) | EncoderKind::Negative(_) => {
                let ((encoders, player), mut rest) = (self.inner(player), cells);
                for (encoder, term) in self.each(encoders, state) {
                    let own;
                    (own, rest) = rest.split_at_mut(encoder.cell_count());
                    encoder.observe(&term.instance, player, own);
                }
            }
        }
    }

    /// See [`Observable::actions`](crate::game::observation::Observable::actions).
    pub(crate) fn actions(
        &self,
        state: &Arc<dyn AnyInstance>,
        player: Player,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        match &self.method {
            EncoderKind::Own(layout) => state.actions(player, *layout, moves, actions),
            EncoderKind::Listed(listing) => listing.actions(state.as_ref(), player, moves, actions),
            EncoderKind::Terms(_) | EncoderKind::Negative(_) => {
                let ((encoders, player), mut earlier) = (self.inner(player), 0);
                for (encoder, term) in self.each(encoders, state) {
                    let (first, count) = (actions.len(), encoder.action_count() as usize);
                    if !term.is_finished() {
                        let moves = term.instance.moves(player);
                        encoder.actions(&term.instance, player, &moves, actions);
                    }
                    for action in &mut actions[first..] {
                        *action = if *action < count { earlier + *action } else { usize::MAX };
                    }
                    earlier += count;
                }
            }
        }
    }

    /// [`Self::observe`], without making an instance where the game has an observation of its own.
    #[inline]
    pub(crate) fn observe_in(
        &self,
        arena: &dyn StateArena,
        id: StateId,
        player: Player,
        cells: &mut [u8],
    ) {
        match self.method {
            EncoderKind::Own(layout) => arena.observe(id, player, layout, cells),
            _ => self.observe(&arena.instance(id), player, cells),
        }
    }

    /// [`Self::actions`], likewise.
    #[inline]
    pub(crate) fn actions_in(
        &self,
        arena: &dyn StateArena,
        id: StateId,
        player: Player,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        match self.method {
            EncoderKind::Own(layout) => arena.actions(id, player, layout, moves, actions),
            _ => self.actions(&arena.instance(id), player, moves, actions),
        }
    }

    /// For each of [`Self::layouts`], the [symmetries](crate::game::observation::Observable::symmetries) of a state's
    /// board.
    pub(crate) fn symmetries(&self, state: &Arc<dyn AnyInstance>) -> Vec<Vec<Vec<usize>>> {
        let mut all = match &self.method {
            EncoderKind::Own(layout) => vec![state.symmetries(*layout)],
            _ => {
                let terms = self.each(self.inner(Player::One).0, state);
                terms.flat_map(|(encoder, term)| encoder.symmetries(&term.instance)).collect()
            }
        };
        all.resize(self.layouts().len(), Vec::new());
        all
    }
}
