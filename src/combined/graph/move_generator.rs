//! A position's choices: its moves, or under symmetry its classes of equivalent moves.
//!
//! The *image* of a position is its canonical representative under symmetry. A *real* position or
//! move is one of the game as it is played. The empty Tic-Tac-Toe board has 9 real moves and 3
//! choices: corner, edge and centre.

use std::hash::Hasher;
use std::ops::Range;

use rustc_hash::FxHashMap;
use siphasher::sip::SipHasher13;

use crate::combined::{CombinedRules, Game, MoveKey, PositionKey};
use crate::game::arena::StateId;
use crate::game::{BoardResult, MoveCode, Player};
use crate::support::error::Result;
use crate::support::random::Random;

/// Boards with no more states than this are remembered whole, so even playouts are looked up.
const SMALL_BOARD: f64 = 100_000.0;

/// With no more moves than this, asking the rules again is quicker than fetching a list from memory.
const FEW_MOVES: f64 = 64.0;

/// A board's state after a move, and its result if the move finished it.
type Successor = (StateId, Option<BoardResult>);

/// One move on a board, standing for `copies` equivalent ones.
#[derive(Clone, Copy)]
struct Choice {
    code: MoveCode,
    copies: u32,
    successor: Option<Successor>,
}

/// What has been worked out about one state of a board.
#[derive(Clone, Default)]
struct CachedState {
    /// Each player's choices.
    choices: [Option<Range<u32>>; 2],
    image: Option<StateId>,
    /// Orders identical boards in the same way whatever was met before; 0 until needed.
    rank: u64,
}

/// Steps through a game, asking the rules about each board state once.
///
/// Choices come in an order that depends on the position alone, so a choice's number means the
/// same to every generator of the game with the same symmetry.
pub(crate) struct MoveGenerator {
    pub(crate) rules: CombinedRules,
    symmetry: bool,
    /// For each board, the nearest earlier one with the same rules.
    twins: Vec<Option<usize>>,
    /// By kind of board, then by id.
    states: Vec<Vec<CachedState>>,
    choices: Vec<Choice>,
    small_boards: bool,
    looks_up_playouts: bool,
    /// Whether choices come straight from the rules, and none is remembered.
    direct: bool,
    codes: Vec<MoveCode>,
    classes: FxHashMap<Successor, usize>,
}

impl MoveGenerator {
    pub(crate) fn new(game: &Game, symmetry: bool) -> Result<Self> {
        Ok(Self::of(CombinedRules::new(game)?, symmetry))
    }

    /// A generator that understands this one's positions, and may meet more without changing it.
    pub(crate) fn fork(&self, symmetry: bool) -> Self {
        Self::of(self.rules.clone(), symmetry)
    }

    pub(crate) fn of(mut rules: CombinedRules, symmetry: bool) -> Self {
        // The start gets the first ids, in every generator alike.
        rules.start();
        let boards = rules.game().boards();
        let twin = |board| (0..board).rfind(|&other| rules.kind_of(other) == rules.kind_of(board));
        let small_boards =
            boards.iter().all(|board| (1.0..=SMALL_BOARD).contains(&board.size().states));
        let has_shortcut = boards.len() == 1 && boards[0].instance.has_playouts();
        // A lone board's states never come back in another position.
        let direct = !symmetry
            && !small_boards
            && rules
                .game()
                .lone()
                .is_some_and(|board| (1.0..=FEW_MOVES).contains(&board.size().moves));
        Self {
            symmetry,
            direct,
            twins: (0..boards.len()).map(twin).collect(),
            states: vec![Vec::new(); boards.len()],
            choices: Vec::new(),
            small_boards,
            looks_up_playouts: small_boards && !has_shortcut,
            codes: Vec::new(),
            classes: FxHashMap::default(),
            rules,
        }
    }

    pub(crate) fn game(&self) -> &Game {
        self.rules.game()
    }

    pub(crate) fn symmetry(&self) -> bool {
        self.symmetry
    }

    /// The most memory that listing one more choice can take here.
    pub(crate) fn bytes_for_each_choice(&self) -> usize {
        match (self.small_boards || self.direct, self.symmetry) {
            (true, _) => 0,
            (false, false) => size_of::<Choice>(),
            (false, true) => size_of::<Choice>() + size_of::<CachedState>() + 80,
        }
    }

    /// The memory of the states that hold long lists.
    #[inline]
    pub(crate) fn bytes_in_lists(&self) -> usize {
        if self.small_boards { 0 } else { self.rules.bytes_in_lists() }
    }

    /// The image of the first position.
    pub(crate) fn start(&mut self) -> PositionKey {
        let start = self.rules.start();
        self.image(&start)
    }

    /// The position that stands for this one: itself, unless under symmetry.
    pub(crate) fn image(&mut self, position: &PositionKey) -> PositionKey {
        let mut image = position.clone();
        if self.symmetry {
            for (board, id) in image.boards.iter_mut().enumerate() {
                *id = self.board_image(board, *id);
            }
            self.sort_twins(&mut image);
        }
        image
    }

    /// Appends, for each choice of an image, how many real moves it stands for.
    #[inline]
    pub(crate) fn list(&mut self, image: &PositionKey, copies: &mut Vec<u32>) {
        let Some(player) = image.player else { return };
        if self.direct {
            return copies.resize(copies.len() + self.ask_rules(image, player).len(), 1);
        }
        for (board, id) in image.open_boards() {
            if !self.repeats_twin(image, board) {
                let alike = 1 + self.later_twins_alike(image, board);
                let range = self.board_choices(board, id, player);
                copies.extend(self.choices[range].iter().map(|choice| choice.copies * alike));
            }
        }
    }

    /// The image after one of an image's choices.
    #[inline]
    pub(crate) fn step(&mut self, image: &PositionKey, choice: usize) -> PositionKey {
        if self.direct
            && let Some(played) = self.move_of(image, choice)
        {
            return self.rules.play(image, played);
        }
        let mut next = image.clone();
        if let Some((board, at)) = self.locate(image, choice) {
            self.land(&mut next, board, at);
        }
        if self.symmetry {
            self.sort_twins(&mut next);
        }
        next
    }

    /// One of the real moves that a choice of an image stands for.
    #[inline]
    pub(crate) fn move_of(&mut self, image: &PositionKey, choice: usize) -> Option<MoveKey> {
        if self.direct {
            let code = *self.ask_rules(image, image.player?).get(choice)?;
            return Some(MoveKey { board: 0, code });
        }
        self.locate(image, choice).map(|(board, at)| MoveKey { board, code: self.choices[at].code })
    }

    /// Lists a real position's `moves`, and gives the choice of its image that each belongs to.
    pub(crate) fn spread(
        &mut self,
        position: &PositionKey,
        moves: &mut Vec<MoveKey>,
    ) -> Vec<usize> {
        self.rules.moves(position, moves);
        if !self.symmetry {
            return (0..moves.len()).collect();
        }
        let (image, mut copies) = (self.image(position), Vec::new());
        self.list(&image, &mut copies);
        // Moves that change nothing lead to one position, and only their boards tell them apart.
        let key = |choice| {
            let (board, _) = self.locate(&image, choice)?;
            Some((
                (self.step(&image, choice), self.rules.kind_of(board), image.boards[board]),
                choice,
            ))
        };
        let choices: FxHashMap<_, usize> = (0..copies.len()).filter_map(key).collect();
        let choice_of = |&played: &MoveKey| {
            let (next, MoveKey { board, .. }) = (self.rules.play(position, played), played);
            let before = self.board_image(board, position.boards[board]);
            // Only rules whose `canonical` is no true symmetry can miss.
            choices
                .get(&(self.image(&next), self.rules.kind_of(board), before))
                .copied()
                .unwrap_or(0)
        };
        moves.iter().map(choice_of).collect()
    }

    /// The final margin after a choice and uniformly random play, and the number of moves after
    /// the choice. See [`CombinedRules::playout`].
    #[inline]
    pub(crate) fn playout(
        &mut self,
        image: &PositionKey,
        choice: usize,
        random: &mut Random,
    ) -> Option<(i32, u64)> {
        let mut position = image.clone();
        if !self.looks_up_playouts {
            let played = self.move_of(image, choice)?;
            self.rules.advance(&mut position, played);
            let ended = self.rules.playout(&position, random);
            self.rules.cache(played.board).arena.rewind(0);
            return ended;
        }
        let (board, at) = self.locate(image, choice)?;
        self.land(&mut position, board, at);
        for length in 0..self.rules.longest_game() {
            if position.player.is_none() {
                return Some((position.lead, length));
            }
            let (board, at) = self.random_move(&position, random)?;
            self.land(&mut position, board, at);
        }
        self.rules.move_cap.map(|length| (position.lead, length))
    }

    /// How many states one board has when the players may move in any order, counting no further
    /// than about `most`.
    pub(crate) fn count_states(&mut self, board: usize, most: usize) -> usize {
        let start = self.rules.start().boards[board];
        if start == StateId::FINISHED {
            return 1;
        }
        let mut states = indexmap::IndexSet::from([self.board_image(board, start)]);
        let (mut done, mut choices) = (0, 0);
        while let Some(&id) =
            states.get_index(done).filter(|_| states.len().max(choices / 16) < most)
        {
            for player in Player::BOTH {
                for at in self.board_choices(board, id, player) {
                    choices += 1;
                    if let (next, None) = self.successor(board, id, player, at) {
                        states.insert(next);
                    }
                }
            }
            done += 1;
        }
        states.len()
    }

    /// The moves of a lone board.
    #[inline]
    fn ask_rules(&mut self, position: &PositionKey, player: Player) -> &[MoveCode] {
        self.codes.clear();
        self.rules.arena(0).moves(position.boards[0], player, &mut self.codes);
        &self.codes
    }

    #[inline]
    fn random_move(
        &mut self,
        position: &PositionKey,
        random: &mut Random,
    ) -> Option<(usize, usize)> {
        let player = position.player?;
        let mut moves = 0;
        for (board, id) in position.open_boards() {
            let range = self.board_choices(board, id, player);
            moves += self.choices[range].iter().map(|choice| choice.copies as usize).sum::<usize>();
        }
        let mut left = random.below(moves);
        for (board, id) in position.open_boards() {
            for at in self.board_choices(board, id, player) {
                match left.checked_sub(self.choices[at].copies as usize) {
                    Some(rest) => left = rest,
                    None => return Some((board, at)),
                }
            }
        }
        None
    }

    /// The board of an image's choice, and the choice's place in `self.choices`.
    #[inline]
    fn locate(&mut self, image: &PositionKey, mut choice: usize) -> Option<(usize, usize)> {
        let player = image.player?;
        for (board, id) in image.open_boards() {
            if !self.repeats_twin(image, board) {
                let range = self.board_choices(board, id, player);
                if choice < range.len() {
                    return Some((board, range.start + choice));
                }
                choice -= range.len();
            }
        }
        None
    }

    #[inline]
    fn land(&mut self, position: &mut PositionKey, board: usize, at: usize) {
        if let Some(player) = position.player {
            let (id, result) = self.successor(board, position.boards[board], player, at);
            self.rules.settle(position, board, id, result);
        }
    }

    #[inline]
    fn successor(&mut self, board: usize, id: StateId, player: Player, at: usize) -> Successor {
        if let Some(successor) = self.choices[at].successor {
            return successor;
        }
        let successor = self.play(board, id, player, self.choices[at].code);
        *self.choices[at].successor.insert(successor)
    }

    fn play(&mut self, board: usize, id: StateId, player: Player, code: MoveCode) -> Successor {
        let lone = self.twins.len() == 1;
        let cache = self.rules.cache(board);
        let mark = cache.arena.mark();
        let (next, result) = cache.play(id, player, code);
        let next = match (result, self.symmetry) {
            (Some(_), _) if !lone => StateId::FINISHED,
            (_, true) => cache.arena.canonical(next),
            (_, false) => cache.arena.keep(next),
        };
        cache.arena.rewind(mark);
        (next, result)
    }

    #[inline]
    fn board_choices(&mut self, board: usize, id: StateId, player: Player) -> Range<usize> {
        let range = match &self.state(board, id).choices[player.index()] {
            Some(range) => range.clone(),
            None => self.list_board(board, id, player),
        };
        range.start as usize..range.end as usize
    }

    fn list_board(&mut self, board: usize, id: StateId, player: Player) -> Range<u32> {
        let (first, mut codes) = (self.choices.len(), std::mem::take(&mut self.codes));
        codes.clear();
        self.rules.arena(board).moves(id, player, &mut codes);
        if self.symmetry {
            self.classes.clear();
            for &code in &codes {
                let successor = self.play(board, id, player, code);
                let at = *self.classes.entry(successor).or_insert(self.choices.len());
                if at == self.choices.len() {
                    self.choices.push(Choice { code, copies: 0, successor: Some(successor) });
                }
                self.choices[at].copies += 1;
            }
        } else {
            self.choices.extend(codes.iter().map(|&code| Choice {
                code,
                copies: 1,
                successor: None,
            }));
        }
        self.codes = codes;
        let range = first as u32..self.choices.len() as u32;
        self.state(board, id).choices[player.index()].insert(range).clone()
    }

    #[inline]
    fn state(&mut self, board: usize, id: StateId) -> &mut CachedState {
        let states = &mut self.states[self.rules.kind_of(board)];
        if id.index() >= states.len() {
            states.resize_with(id.index() + 1, CachedState::default);
        }
        &mut states[id.index()]
    }

    fn board_image(&mut self, board: usize, id: StateId) -> StateId {
        if !self.symmetry || id == StateId::FINISHED {
            return id;
        }
        if let Some(image) = self.state(board, id).image {
            return image;
        }
        let image = self.rules.cache(board).arena.canonical(id);
        *self.state(board, id).image.insert(image)
    }

    /// Whether a board of an image is just like its twin, whose choices then stand for its own.
    #[inline]
    fn repeats_twin(&self, image: &PositionKey, board: usize) -> bool {
        self.symmetry
            && self.twins[board].is_some_and(|twin| image.boards[twin] == image.boards[board])
    }

    #[inline]
    fn later_twins_alike(&self, image: &PositionKey, board: usize) -> u32 {
        let alike = |&later: &usize| {
            image.boards[later] == image.boards[board]
                && self.rules.kind_of(later) == self.rules.kind_of(board)
        };
        if self.symmetry { (board + 1..image.boards.len()).filter(alike).count() as u32 } else { 0 }
    }

    #[inline]
    fn sort_twins(&mut self, position: &mut PositionKey) {
        for board in 1..position.boards.len() {
            let mut at = board;
            while let Some(twin) = self.twins[at]
                && self.rank(twin, position.boards[twin]) > self.rank(at, position.boards[at])
            {
                position.boards.swap(twin, at);
                at = twin;
            }
        }
    }

    #[inline]
    fn rank(&mut self, board: usize, id: StateId) -> u64 {
        if id == StateId::FINISHED {
            return u64::MAX;
        }
        if self.state(board, id).rank == 0 {
            // The spelling is the same on every platform, so saved learners travel.
            let mut hasher = SipHasher13::new();
            hasher.write(self.rules.arena(board).spell(id).as_bytes());
            self.state(board, id).rank = hasher.finish().clamp(1, u64::MAX - 1);
        }
        self.state(board, id).rank
    }
}
