//! A board's states behind small handles, so that boards of different types can be played together.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::instance::{AnyInstance, Definition, Instance};
use super::{Board, BoardResult, Layout, MoveCode, Player, Rules};
use crate::support::hash;
use crate::support::random::Random;

/// A state in one [`StateArena`].
///
/// A *kept* id is the only handle of its state, so kept ids can be compared and hashed. A
/// *scratch* id is cheaper to make, and lasts until [`StateArena::rewind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct StateId(u32);

impl StateId {
    const SCRATCH: u32 = 1 << 31;

    /// No state at all: a finished board whose look no longer matters.
    pub(crate) const FINISHED: Self = Self(Self::SCRATCH - 1);

    /// Kept ids are numbered from 0 in the order they were met.
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) fn from_index(index: usize) -> Self {
        Self(index as u32)
    }
}

/// What a game's [`Cuts`](super::Cuts), if it has any, say of an open board that lies beside others.
pub(crate) struct BoardEstimate {
    /// A hash that is equal for states which play alike.
    pub(crate) key: u128,
    /// By player.
    pub(crate) can_win: [bool; 2],
    pub(crate) estimates: [i8; 2],
}

/// [`Rules`] without its state type. Results are those of normal play, never misère.
pub(crate) trait StateArena: Send + Sync {
    /// The kept id of the state of `board`, which must have this arena's rules.
    fn insert(&mut self, board: &Board) -> StateId;
    fn instance(&self, id: StateId) -> Arc<dyn AnyInstance>;
    fn moves(&self, id: StateId, player: Player, moves: &mut Vec<MoveCode>);
    fn can_move(&mut self, id: StateId, player: Player) -> bool;
    fn result(&self, id: StateId, mover: Player) -> Option<BoardResult>;
    /// The state after a move, as a scratch id.
    fn play(&mut self, id: StateId, player: Player, code: MoveCode) -> StateId;
    /// The kept id of the same state.
    fn keep(&mut self, id: StateId) -> StateId;
    /// The kept id of the state's representative under symmetry.
    fn canonical(&mut self, id: StateId) -> StateId;
    /// The number of scratch ids, to [`rewind`](Self::rewind) to later.
    fn mark(&self) -> usize;
    fn rewind(&mut self, mark: usize);
    /// Drops every scratch state but these, which get new ids. Kept ids stay as they are.
    fn retain(&mut self, ids: &mut [StateId]);
    /// A 128-bit hash of the state up to symmetry, the same in every arena of this board.
    fn fingerprint(&self, id: StateId) -> u128;
    fn spell(&self, id: StateId) -> String;
    fn draw(&self, id: StateId) -> Vec<String>;
    fn move_name(&self, id: StateId, player: Player, code: MoveCode) -> String;
    fn estimate(&self, id: StateId) -> BoardEstimate;
    /// See [`Endgames`](super::Endgames). For any other game these three give nothing. The id is scratch.
    fn locate(&self, id: StateId) -> Option<(u128, u32)>;
    fn numbered(&mut self, like: StateId, number: u32) -> Option<StateId>;
    fn conversions(&self, id: StateId, player: Player, moves: &mut Vec<MoveCode>);
    /// See [`Playouts`](super::Playouts). `None` if the game has no such shortcut.
    fn playout(
        &self,
        id: StateId,
        player: Player,
        random: &mut Random,
    ) -> Option<(BoardResult, u64)>;
    /// Appends the kept ids of a state's [parts](super::Splitting). A game that does not split has one.
    fn split(&mut self, id: StateId, parts: &mut Vec<StateId>);
    /// The same for the state after each of `player`'s moves, each followed by [`StateId::FINISHED`].
    /// A move that ends the board leaves no part.
    fn split_options(&mut self, id: StateId, player: Player, parts: &mut Vec<StateId>);
    fn negative(&mut self, part: StateId) -> Option<StateId>;
    /// See [`Observable`](super::Observable). For any other game these two do nothing.
    fn observe(&self, id: StateId, player: Player, layout: Layout, cells: &mut [u8]);
    fn actions(
        &self,
        id: StateId,
        player: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    );
    /// The number of kept ids.
    fn kept(&self) -> usize;
    /// The memory in use, roughly.
    fn bytes(&self) -> usize;
    /// The part of that which is due to states with long lists in them.
    fn bytes_in_lists(&self) -> usize;
    fn duplicate(&self) -> Box<dyn StateArena>;
}

pub(crate) struct TypedArena<R: Rules> {
    definition: Arc<Definition<R>>,
    kept: IndexSet<R::State, FxBuildHasher>,
    scratch: Vec<R::State>,
    codes: Vec<MoveCode>,
    parts: Vec<R::State>,
    bytes_in_lists: usize,
}

/// What is allowed for the lists of any state that has some.
const SHORT_LISTS: usize = 64;

/// Measures a state's size, heap memory included, by counting the bytes that it feeds to a hasher.
#[derive(Default)]
struct ByteCounter(usize);

impl Hasher for ByteCounter {
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}

impl<R: Rules> TypedArena<R> {
    pub(crate) fn new(definition: Arc<Definition<R>>) -> Self {
        let (scratch, codes, parts) = Default::default();
        Self { definition, kept: IndexSet::default(), scratch, codes, parts, bytes_in_lists: 0 }
    }

    #[inline]
    fn state(&self, id: StateId) -> &R::State {
        Self::find(&self.kept, &self.scratch, id)
    }

    #[inline]
    fn find<'a, H>(
        kept: &'a IndexSet<R::State, H>,
        scratch: &'a [R::State],
        id: StateId,
    ) -> &'a R::State {
        match id.0.checked_sub(StateId::SCRATCH) {
            Some(index) => &scratch[index as usize],
            None => &kept[id.index()],
        }
    }

    #[inline]
    fn scratch_id(&mut self, state: R::State) -> StateId {
        self.scratch.push(state);
        StateId(StateId::SCRATCH + self.scratch.len() as u32 - 1)
    }

    fn intern(&mut self, state: R::State) -> StateId {
        let (index, is_new) = self.kept.insert_full(state);
        if is_new && std::mem::needs_drop::<R::State>() {
            let mut length = ByteCounter::default();
            self.kept[index].hash(&mut length);
            // A list may have room for as much again.
            self.bytes_in_lists += 2 * length.0.saturating_sub(SHORT_LISTS);
        }
        StateId::from_index(index)
    }

    #[inline]
    fn push_parts(&mut self, state: &R::State, parts: &mut Vec<StateId>) {
        match self.definition.rules.as_splitting() {
            Some(game) => game.split(state, &mut self.parts),
            None => self.parts.push(self.definition.rules.canonical(state)),
        }
        for part in &self.parts {
            // Nearly every part is known, and looking is quicker than inserting.
            let index = self.kept.get_index_of(part);
            parts.push(StateId::from_index(
                index.unwrap_or_else(|| self.kept.insert_full(part.clone()).0),
            ));
        }
        self.parts.clear();
    }
}

impl<R: Rules> StateArena for TypedArena<R> {
    fn insert(&mut self, board: &Board) -> StateId {
        let instance = Instance::<R>::of(board.instance.as_ref());
        self.intern(instance.expect("boards with the same rules have one type").state.clone())
    }

    fn instance(&self, id: StateId) -> Arc<dyn AnyInstance> {
        self.definition.at(self.state(id).clone())
    }

    fn moves(&self, id: StateId, player: Player, moves: &mut Vec<MoveCode>) {
        self.definition.rules.moves(self.state(id), player, moves);
    }

    fn can_move(&mut self, id: StateId, player: Player) -> bool {
        self.codes.clear();
        let state = Self::find(&self.kept, &self.scratch, id);
        self.definition.rules.can_move(state, player, &mut self.codes)
    }

    fn result(&self, id: StateId, mover: Player) -> Option<BoardResult> {
        self.definition.rules.result(self.state(id), mover)
    }

    fn play(&mut self, id: StateId, player: Player, code: MoveCode) -> StateId {
        let next = self.definition.rules.play(self.state(id), player, code);
        self.scratch_id(next)
    }

    fn keep(&mut self, id: StateId) -> StateId {
        if id.0 < StateId::SCRATCH { id } else { self.intern(self.state(id).clone()) }
    }

    fn canonical(&mut self, id: StateId) -> StateId {
        let state = self.definition.rules.canonical(self.state(id));
        // Most states are known, and looking is quicker than inserting.
        self.kept.get_index_of(&state).map_or_else(|| self.intern(state), StateId::from_index)
    }

    fn mark(&self) -> usize {
        self.scratch.len()
    }

    fn rewind(&mut self, mark: usize) {
        self.scratch.truncate(mark);
    }

    fn retain(&mut self, ids: &mut [StateId]) {
        let mut retained = Vec::with_capacity(self.scratch.len());
        for id in ids.iter_mut().filter(|id| id.0 >= StateId::SCRATCH) {
            retained.push(self.state(*id).clone());
            *id = StateId(StateId::SCRATCH + retained.len() as u32 - 1);
        }
        self.scratch = retained;
    }

    fn fingerprint(&self, id: StateId) -> u128 {
        hash::wide(&self.definition.rules.canonical(self.state(id)))
    }

    fn spell(&self, id: StateId) -> String {
        self.definition.rules.spell(self.state(id))
    }

    fn draw(&self, id: StateId) -> Vec<String> {
        self.definition.rules.draw(self.state(id))
    }

    fn move_name(&self, id: StateId, player: Player, code: MoveCode) -> String {
        self.definition.rules.move_name(self.state(id), player, code)
    }

    fn estimate(&self, id: StateId) -> BoardEstimate {
        let Some(game) = self.definition.rules.as_cuts() else {
            return BoardEstimate {
                key: self.fingerprint(id),
                can_win: [true; 2],
                estimates: [0; 2],
            };
        };
        let state = self.state(id);
        BoardEstimate {
            key: hash::wide(&(game.key(state, Player::One), game.lead(state, Player::One))),
            can_win: Player::BOTH.map(|player| game.can_win(state, player)),
            estimates: Player::BOTH.map(|player| game.estimate(state, player)),
        }
    }

    fn locate(&self, id: StateId) -> Option<(u128, u32)> {
        Some(self.definition.rules.as_endgames()?.locate(self.state(id)))
    }

    fn numbered(&mut self, like: StateId, number: u32) -> Option<StateId> {
        let state = self.definition.rules.as_endgames()?.numbered(self.state(like), number)?;
        Some(self.scratch_id(state))
    }

    fn conversions(&self, id: StateId, player: Player, moves: &mut Vec<MoveCode>) {
        if let Some(game) = self.definition.rules.as_endgames() {
            game.conversions(self.state(id), player, moves);
        }
    }

    fn playout(
        &self,
        id: StateId,
        player: Player,
        random: &mut Random,
    ) -> Option<(BoardResult, u64)> {
        Some(self.definition.rules.as_playouts()?.counted_playout(self.state(id), player, random))
    }

    fn split(&mut self, id: StateId, parts: &mut Vec<StateId>) {
        self.push_parts(&self.state(id).clone(), parts);
    }

    fn split_options(&mut self, id: StateId, player: Player, parts: &mut Vec<StateId>) {
        let (state, mut codes) = (self.state(id).clone(), std::mem::take(&mut self.codes));
        codes.clear();
        self.definition.rules.moves(&state, player, &mut codes);
        for &code in &codes {
            let next = self.definition.rules.play(&state, player, code);
            if self.definition.rules.result(&next, player).is_none() {
                self.push_parts(&next, parts);
            }
            parts.push(StateId::FINISHED);
        }
        self.codes = codes;
    }

    fn negative(&mut self, part: StateId) -> Option<StateId> {
        let negative = self.definition.rules.as_splitting()?.negative(self.state(part))?;
        Some(self.intern(negative))
    }

    fn observe(&self, id: StateId, player: Player, layout: Layout, cells: &mut [u8]) {
        if let Some(game) = self.definition.rules.as_observable() {
            game.observe(self.state(id), player, layout, cells);
        }
    }

    fn actions(
        &self,
        id: StateId,
        player: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        if let Some(game) = self.definition.rules.as_observable() {
            game.actions(self.state(id), player, layout, moves, actions);
        }
    }

    fn kept(&self) -> usize {
        self.kept.len()
    }

    fn bytes(&self) -> usize {
        let on_heap = if std::mem::needs_drop::<R::State>() { SHORT_LISTS } else { 0 };
        // A `Vec` of a zero-sized type reports a capacity of `usize::MAX`.
        let scratch = if size_of::<R::State>() == 0 { 0 } else { self.scratch.capacity() };
        (self.kept.capacity() + scratch) * (size_of::<R::State>() + 18 + on_heap)
            + self.bytes_in_lists
    }

    fn bytes_in_lists(&self) -> usize {
        self.bytes_in_lists
    }

    fn duplicate(&self) -> Box<dyn StateArena> {
        Box::new(Self {
            kept: self.kept.clone(),
            bytes_in_lists: self.bytes_in_lists,
            ..Self::new(Arc::clone(&self.definition))
        })
    }
}
