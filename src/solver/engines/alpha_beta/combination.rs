//! Boards side by side, as a tree to search: small ones as a graph, and large ones by their rules.

use super::board_bounds::{BoardBounds, POINT};
use super::graphs::{Graphs, LoopingBoard};
use crate::combined::{BoardStateCache, CombinedRules, PositionKey};
use crate::game::arena::StateId;
use crate::game::{BoardResult, MoveCode, Player, Scoring};
use crate::search::{Bounds, Key, Options, Root, Tree};
use crate::solver::engines::listed_boards::ListedBoards;
use crate::theory::dag::{GameDag, GameNode};
use crate::theory::impartial::nim_beside_misere;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Listed(GameNode),
    /// A kind of board that can loop, and one of its listed states.
    Looping(u16, u32),
    /// An index of [`Combination::met`].
    Unlisted(u32),
}

/// What a move gains in rank by being on the board on which the opponent has just moved.
const ANSWER: i32 = 80;

const FINISHED: State = State::Listed(GameNode::FINISHED);

/// A board, as a move leaves it.
pub(super) struct Change {
    board: u32,
    state: State,
}

#[derive(Clone)]
pub(super) struct Combination<'a> {
    dag: &'a GameDag,
    graphs: &'a Graphs,
    /// By node: those of the graphs' bounds that hold now.
    facts: &'a [BoardBounds],
    can_loop: bool,
    boards: Vec<State>,
    player: Player,
    /// The sum of the boards' keys, so that swapping identical boards leaves it alone.
    key: u128,
    /// The board of each move on the line of play, and how many states had been met before it.
    line: Vec<(u32, u32)>,
    /// By board.
    unlisted: Vec<Option<Unlisted>>,
    /// The states of the unlisted boards along the line, and one move off it.
    met: Vec<Met>,
    codes: Vec<MoveCode>,
}

#[derive(Clone)]
struct Unlisted {
    cache: BoardStateCache,
    kind: usize,
    is_misere: bool,
    is_zugzwang_free: bool,
    can_be_drawn: bool,
    can_loop: bool,
}

#[derive(Clone, Copy)]
struct Met {
    facts: BoardBounds,
    id: StateId,
    board: u32,
    /// That of its board's arena, before it was made.
    mark: u32,
    /// By player: whether the board's value alone, with that player to move, would add to the facts.
    is_worth_solving: [bool; 2],
}

impl Unlisted {
    fn met(&self, id: StateId, board: usize, mark: usize) -> Met {
        let facts =
            BoardBounds::foreseen(&self.cache.arena.estimate(id), self.kind, self.is_misere);
        let is_worth_solving = [self.is_zugzwang_free; 2];
        Met { facts, id, board: board as u32, mark: mark as u32, is_worth_solving }
    }

    /// What `player` gets by moving first on the board alone.
    fn value(
        &self,
        id: StateId,
        player: Player,
        ask: &mut impl FnMut(Root<'_>) -> Option<bool>,
    ) -> Option<i8> {
        let instance = self.cache.arena.instance(id);
        let mut gets = |result| {
            ask(instance
                .root(player, result)
                .expect("only cuts rule out zugzwang")
                .of_game(self.kind))
        };
        Some(match gets(BoardResult::Won(player))? {
            true => 1,
            false => i8::from(self.can_be_drawn && gets(BoardResult::Drawn)?) - 1,
        })
    }
}

/// What the boards tell one by one, added up. The arrays hold the mover's and the opponent's.
#[derive(Default)]
struct Totals {
    least: [i32; 2],
    own_surplus: i8,
    /// The opponent's greatest surplus and the next.
    surpluses: [i8; 2],
    poisoned: Option<i32>,
}

impl<'a> Combination<'a> {
    pub(super) fn new(
        (compiled, graphs): (&'a ListedBoards, &'a Graphs),
        rules: &CombinedRules,
        position: &PositionKey,
        player: Player,
    ) -> Self {
        let (game, count) = (rules.game(), position.boards.len());
        let (line, unlisted, met, codes) = Default::default();
        let (dag, boards) = (&compiled.dag, vec![FINISHED; count]);
        let (facts, can_loop) = (&graphs.bounds[0][..], game.can_loop());
        let mut tree = Self {
            dag,
            graphs,
            facts,
            can_loop,
            boards,
            player,
            key: 0,
            line,
            unlisted,
            met,
            codes,
        };
        for (index, id) in position.open_boards() {
            let looping = || {
                let (kind, fingerprint) =
                    (rules.kind_of(index), || rules.arena(index).fingerprint(id));
                let numbers = &graphs.looping.get(kind)?.as_ref()?.graph.numbers;
                Some(State::Looping(kind as u16, *numbers.get(&fingerprint())?))
            };
            let listed = compiled.node(rules, index, id).map(State::Listed).or_else(looping);
            let state = listed.unwrap_or_else(|| {
                let board = rules.board_at(index, id);
                let mut cache = BoardStateCache::new(&board, game.ending_in_play());
                let id = cache.arena.insert(&board);
                let own = Unlisted {
                    cache,
                    kind: rules.kind_of(index),
                    is_misere: board.is_misere(),
                    is_zugzwang_free: board.is_zugzwang_free() && !can_loop,
                    can_loop: board.can_loop(),
                    can_be_drawn: board.scoring() != Scoring::LastMove,
                };
                tree.met.push(own.met(id, index, 0));
                tree.unlisted.resize(count, None);
                tree.unlisted[index] = Some(own);
                State::Unlisted(tree.met.len() as u32 - 1)
            });
            tree.swap(&mut Change { board: index as u32, state });
        }
        tree
    }

    #[inline(always)]
    fn facts(&self, state: State) -> &BoardBounds {
        match state {
            State::Listed(node) => &self.facts[node.index()],
            State::Looping(kind, state) => &self.looping(kind).bounds[state as usize],
            State::Unlisted(index) => &self.met[index as usize].facts,
        }
    }

    #[inline(always)]
    fn looping(&self, kind: u16) -> &'a LoopingBoard {
        self.graphs.looping[usize::from(kind)].as_ref().expect("it gave the state its number")
    }

    fn has_an_open_loop(&self) -> bool {
        self.boards.iter().enumerate().any(|(board, state)| match state {
            State::Listed(_) => false,
            State::Looping(..) => true,
            State::Unlisted(_) => self.unlisted[board].as_ref().is_some_and(|it| it.can_loop),
        })
    }

    #[inline(always)]
    fn sum_after(&self, change: &Change) -> u128 {
        let before = self.facts(self.boards[change.board as usize]);
        self.key.wrapping_sub(before.key).wrapping_add(self.facts(change.state).key)
    }

    #[inline(always)]
    fn swap(&mut self, change: &mut Change) {
        self.key = self.sum_after(change);
        std::mem::swap(&mut self.boards[change.board as usize], &mut change.state);
        if self.can_loop {
            self.facts = &self.graphs.bounds[usize::from(self.has_an_open_loop())];
        }
    }

    #[inline(always)]
    fn totals(&self) -> Totals {
        let (own, other) = (self.player.index(), self.player.opponent().index());
        let (mut totals, mut open, mut xor) = (Totals::default(), 0, Some(0));
        for &state in &self.boards {
            let facts = self.facts(state);
            totals.least[0] += i32::from(facts.least[own]);
            totals.least[1] += i32::from(facts.least[other]);
            totals.own_surplus = totals.own_surplus.max(facts.surplus[own]);
            let ([most, next], surplus) = (totals.surpluses, facts.surplus[other]);
            totals.surpluses = [most.max(surplus), next.max(most.min(surplus))];
            xor = xor.zip(facts.poisoned).map(|(xor, value)| xor ^ value);
            open += usize::from(state != FINISHED);
        }
        Totals { poisoned: xor.map(|xor| nim_beside_misere([0; 2], open, xor.into())), ..totals }
    }

    /// What the mover can gain, as far as the boards tell one by one.
    pub(super) fn bounds(&self) -> Bounds {
        self.totals().bounds()
    }

    /// Adds the state after each move on an unlisted board to `met`, and gives its gain.
    fn step(&mut self, board: usize, from: StateId, code: MoveCode) -> Option<(State, i32)> {
        let unlisted = self.unlisted[board].as_mut()?;
        let mark = unlisted.cache.arena.mark();
        let (next, result) = unlisted.cache.play(from, self.player, code);
        if let Some(result) = result {
            unlisted.cache.arena.rewind(mark);
            return Some((FINISHED, self.player.sign() * result.points()));
        }
        self.met.push(unlisted.met(next, board, mark));
        Some((State::Unlisted(self.met.len() as u32 - 1), 0))
    }
}

impl Totals {
    #[inline(always)]
    fn bounds(&self) -> Bounds {
        let least = self.least[0] + i32::from(self.own_surplus);
        self.poisoned.map_or(Bounds { least, most: -self.least[1] }, Bounds::exactly)
    }
}

impl Tree for Combination<'_> {
    type Move = Change;

    #[inline(always)]
    fn expand(&mut self, target: i32, options: &mut Options<Change>) -> Option<bool> {
        let totals = self.totals();
        if let Some(answer) = totals.bounds().reach(target) {
            return Some(answer);
        }
        let (own, other) = (self.player.index(), self.player.opponent().index());
        let last = self.line.last().map(|&(board, _)| self.facts(self.boards[board as usize]).key);
        let mut can_move = false;
        for board in 0..self.boards.len() {
            let (state, before) = (self.boards[board], *self.facts(self.boards[board]));
            if self.boards[..board].iter().any(|&earlier| self.facts(earlier).key == before.key) {
                continue;
            }
            let elsewhere =
                totals.surpluses[usize::from(before.surplus[other] == totals.surpluses[0])];
            let least = totals.least[0] - i32::from(before.least[own]);
            let most = i32::from(before.least[other]) - totals.least[1];
            let answers = ANSWER * i32::from(last == Some(before.key));
            // Whether the move is sure to do. It is listed unless it is sure not to.
            let mut consider = |state: State, gain: i32, after: &BoardBounds| {
                can_move = true;
                if gain + most - i32::from(after.least[other] + after.surplus[other].max(elsewhere))
                    >= target
                {
                    let change =
                        |side: usize| i32::from(after.alone[side]) - i32::from(before.alone[side]);
                    // What the opponent could then do here counts double, as it is their turn.
                    let rank = 3 * POINT * gain - 2 * change(other) + change(own) + answers;
                    options.push_scoring(Change { board: board as u32, state }, gain, rank);
                }
                gain + least + i32::from(after.least[own]) >= target
            };
            let is_settled = match state {
                State::Listed(node) => self.dag.options(node, self.player).iter().any(|step| {
                    consider(State::Listed(step.to), step.gain.into(), &self.facts[step.to.index()])
                }),
                State::Looping(kind, state) => {
                    let LoopingBoard { graph, bounds } = self.looping(kind);
                    let mut open = graph.targets[own].of(state as usize).iter();
                    graph.finishing[own][state as usize]
                        .is_some_and(|gain| consider(FINISHED, gain.into(), &BoardBounds::FINISHED))
                        || open
                            .any(|&to| consider(State::Looping(kind, to), 0, &bounds[to as usize]))
                }
                State::Unlisted(index) => {
                    let (from, mut codes) =
                        (self.met[index as usize].id, std::mem::take(&mut self.codes));
                    codes.clear();
                    self.unlisted[board]
                        .iter()
                        .for_each(|it| it.cache.arena.moves(from, self.player, &mut codes));
                    let is_settled = codes.iter().any(|&code| {
                        self.step(board, from, code)
                            .is_some_and(|(state, gain)| consider(state, gain, self.facts(state)))
                    });
                    self.codes = codes;
                    is_settled
                }
            };
            if is_settled {
                return Some(true);
            }
        }
        if !can_move {
            options.push(Change { board: 0, state: self.boards[0] }, 0);
        }
        None
    }

    /// The mover's values come first, since they bound the position from both sides.
    #[inline(always)]
    fn consult(
        &mut self,
        target: i32,
        mut ask: impl FnMut(Root<'_>) -> Option<bool>,
    ) -> Option<()> {
        for player in [self.player, self.player.opponent()] {
            for board in 0..self.unlisted.len() {
                if let (State::Unlisted(index), Some(unlisted)) =
                    (self.boards[board], &self.unlisted[board])
                    && self.met[index as usize].is_worth_solving[player.index()]
                    && self.bounds().reach(target).is_none()
                {
                    let met = &mut self.met[index as usize];
                    met.facts.learn(player, unlisted.value(met.id, player, &mut ask)?);
                    met.is_worth_solving[player.index()] = false;
                }
            }
        }
        Some(())
    }

    fn key(&self) -> Key {
        Key::of_hash(if self.player == Player::One { self.key } else { !self.key })
    }

    #[inline(always)]
    fn key_after(&self, change: &Change) -> Key {
        let sum = self.sum_after(change);
        Key::of_hash(if self.player == Player::One { !sum } else { sum })
    }

    #[inline(always)]
    fn play(&mut self, change: &mut Change) {
        self.line.push((change.board, self.met.len() as u32));
        self.swap(change);
        self.player = self.player.opponent();
    }

    #[inline(always)]
    fn undo(&mut self, change: &mut Change) {
        self.swap(change);
        self.player = self.player.opponent();
        let Some((_, count)) = self.line.pop().filter(|_| !self.met.is_empty()) else { return };
        for Met { board, mark, .. } in self.met.drain(count as usize..).rev() {
            self.unlisted[board as usize]
                .iter_mut()
                .for_each(|it| it.cache.arena.rewind(mark as usize));
        }
    }

    #[inline(always)]
    fn can_loop(&self) -> bool {
        self.can_loop
    }

    fn bytes(&self) -> usize {
        let arenas = self.unlisted.iter().flatten().map(|unlisted| unlisted.cache.arena.bytes());
        self.line.capacity() * 8 + self.met.capacity() * size_of::<Met>() + arenas.sum::<usize>()
    }
}
