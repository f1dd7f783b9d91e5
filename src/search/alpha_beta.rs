//! Null-window alpha-beta search.
//!
//! Threads share the work as in Weill's ABDADA: each puts off the moves on which another is busy.

use super::cycles::Cycles;
use super::shared::{Busy, Effort, Round, Worker};
use super::{Bounds, Key, Options, Tree};
use crate::support::cpu::with_best_instructions;
use crate::support::error::Result;

/// A position costs about as much as listing this many moves.
pub(super) const MOVES_PER_POSITION: u64 = 8;
const MOVES_BETWEEN_POLLS: u64 = 512;
/// Threads share no work further down, so that a poll is quick in a long game too.
const DEEPEST_BUSY: usize = 128;

pub(super) struct AlphaBeta<T: Tree> {
    tree: T,
    target: i32,
    salt: Key,
    /// Each frame's moves.
    options: Options<T::Move>,
    stack: Stack,
    cycles: Cycles,
}

/// All that is the same for every game. It is explicit, because games can be longer than the call
/// stack is deep.
#[derive(Default)]
struct Stack {
    frames: Vec<Frame>,
    /// Each frame's untried moves, the likeliest last.
    untried: Vec<Untried>,
    effort: Effort,
}

/// A question being answered.
struct Frame {
    key: Key,
    target: i32,
    first_option: usize,
    first_untried: usize,
    /// The option that is being tried.
    tried: usize,
    /// Threads split only at all-nodes, since a cutoff makes the other moves needless. A cut-node
    /// counts as an all-node once this many of its moves have been tried.
    moves_before_split: u8,
    moves_before: u64,
}

#[derive(Clone, Copy)]
struct Untried {
    key: Key,
    /// The rank, above the complement of the option's index.
    order: i64,
    /// The move succeeds if the opponent then cannot reach this.
    target: i32,
    is_deferred: bool,
}

impl Untried {
    #[inline(always)]
    fn new(key: Key, rank: i32, index: usize, target: i32) -> Self {
        let order = i64::from(rank) << 32 | i64::from(!(index as u32));
        Self { key, order, target, is_deferred: false }
    }
}

impl<T: Tree> AlphaBeta<T> {
    pub(super) fn new(tree: T, target: i32, salt: Key) -> Self {
        let (stack, cycles) = Default::default();
        Self { tree, target, salt, options: Options::new(), stack, cycles }
    }

    /// Answers a question at once, or pushes a frame for it and gives `None`.
    #[inline(always)]
    fn open(&mut self, key: Key, target: i32, round: &Round<'_>) -> Option<bool> {
        let (Self { tree, options, stack, salt, cycles, .. }, table) = (self, round.table);
        if let Some(known) = table.get(key).reach(target) {
            return Some(known);
        }
        if tree.can_loop()
            && let Some(provisional) = cycles.meet(key)
        {
            return Some(provisional);
        }
        let (first_option, first_untried) = (options.listed.len(), stack.untried.len());
        let moves_before = stack.effort.moves;
        let mut answer = tree.expand(target, options);
        let listed = &options.listed[first_option..];
        stack.effort.positions += 1;
        stack.effort.moves +=
            MOVES_PER_POSITION + listed.len() as u64 + std::mem::take(&mut options.work);
        if answer.is_none() {
            for (option, index) in listed.iter().zip(first_option..) {
                let key = tree.key_after(&option.played).salted(*salt);
                table.prefetch(key);
                stack.untried.push(Untried::new(key, option.rank, index, option.gain - target + 1));
            }
            let (tried, moves_before_split) = (0, stack.moves_before_split());
            let frame = Frame {
                key,
                target,
                first_option,
                first_untried,
                tried,
                moves_before_split,
                moves_before,
            };
            answer = stack.push(frame, round);
            if tree.can_loop() && answer.is_none() {
                cycles.enter(key, target);
            }
        }
        options.listed.truncate(if answer.is_some() { first_option } else { usize::MAX });
        table.store(key, target, answer?, 1);
        answer
    }

    /// Answers the tree's questions about the parts of its position, unless the round ends first.
    #[inline(always)]
    fn consult(&mut self, target: i32, round: &Round<'_>) -> Result<Option<()>> {
        let (mut outcome, effort) = (Ok(()), &mut self.stack.effort);
        let answered = self.tree.consult(target, |part| {
            part.try_within(round, effort).map_err(|error| outcome = Err(error)).ok()?
        });
        outcome.map(|()| answered)
    }

    /// Pops the top frame, and takes back the move that led to it.
    #[inline(always)]
    fn leave(&mut self, busy: Option<&Busy>) {
        self.options.listed.truncate(self.stack.pop(busy));
        if self.tree.can_loop() {
            self.cycles.rewind(self.stack.frames.len());
        }
        if let Some(parent) = self.stack.frames.last() {
            self.tree.undo(&mut self.options.listed[parent.tried].played);
        }
    }

    /// Answers the top frame, and its parent if that follows. Gives the root's answer once it is known.
    #[inline(always)]
    fn close(&mut self, mut reached: bool, round: &Round<'_>) -> Option<bool> {
        loop {
            let Frame { key, target, moves_before, .. } = *self.stack.frames.last()?;
            let (table, work) = (round.table, self.stack.effort.moves - moves_before);
            if self.tree.can_loop() {
                self.cycles.answer(reached, |key, target, it| table.store(key, target, it, work));
            } else {
                table.store(key, target, reached, work);
            }
            self.leave(round.busy);
            if self.stack.frames.is_empty() {
                return Some(reached);
            }
            // A move succeeds exactly when the opponent then fails.
            if std::mem::replace(&mut reached, true) {
                return None;
            }
        }
    }

    #[inline(always)]
    fn search(&mut self, round: &Round<'_>, start: Effort) -> Result<Option<bool>> {
        let mut next_poll = self.stack.effort.moves + MOVES_BETWEEN_POLLS.min(round.quota.moves);
        loop {
            let mut settled = None;
            if self.stack.effort.moves >= next_poll {
                next_poll = self.stack.effort.moves + MOVES_BETWEEN_POLLS;
                let listed = &self.options.listed;
                let own = self.stack.bytes() + self.cycles.bytes() + 2 * size_of_val(&listed[..]);
                let bytes = own + self.tree.bytes();
                if round.is_over(self.stack.effort - start, self.stack.frames.len(), bytes)? {
                    return Ok(None);
                }
                if let Some((depth, answer)) = self.stack.settled_elsewhere(round) {
                    (depth + 1..self.stack.frames.len()).for_each(|_| self.leave(round.busy));
                    settled = Some(answer);
                }
            }
            let reached = match settled {
                Some(answer) => answer,
                None => {
                    let is_root = self.stack.frames.is_empty();
                    let (key, target, index) = match self.stack.next_move(round.busy) {
                        Some((next, index)) => (next.key, next.target, Some(index)),
                        None if is_root => (self.tree.key().salted(self.salt), self.target, None),
                        None => match self.close(false, round) {
                            None => continue,
                            answer => return Ok(answer),
                        },
                    };
                    if let Some(index) = index {
                        self.tree.play(&mut self.options.listed[index].played);
                    }
                    if self.consult(target, round)?.is_none() {
                        if let Some(index) = index {
                            self.tree.undo(&mut self.options.listed[index].played);
                            self.stack.untried.push(Untried::new(key, 0, index, target));
                        }
                        return Ok(None);
                    }
                    let Some(answer) = self.open(key, target, round) else { continue };
                    let Some(index) = index else { return Ok(Some(answer)) };
                    self.tree.undo(&mut self.options.listed[index].played);
                    if answer {
                        continue;
                    }
                    true
                }
            };
            if let Some(answer) = self.close(reached, round) {
                return Ok(Some(answer));
            }
        }
    }
}

impl<T: Tree> Worker for AlphaBeta<T> {
    fn run(&mut self, round: &Round<'_>, effort: &mut Effort) -> Result<Option<bool>> {
        let start = self.stack.effort;
        let answer = with_best_instructions(
            #[inline(always)]
            || self.search(round, start),
        );
        *effort = self.stack.effort - start;
        answer
    }

    fn abandon(&mut self, round: &Round<'_>) {
        while !self.stack.frames.is_empty() {
            self.leave(round.busy);
        }
    }
}

impl Stack {
    /// Pushes a frame whose moves are in `untried`, unless what is known of the next positions
    /// answers it.
    #[inline]
    fn push(&mut self, frame: Frame, round: &Round<'_>) -> Option<bool> {
        let mut kept = frame.first_untried;
        for at in frame.first_untried..self.untried.len() {
            let next = self.untried[at];
            let Bounds { least, most } = round.table.get(next.key);
            if most < next.target {
                self.untried.truncate(frame.first_untried);
                return Some(true);
            }
            let fails = least >= next.target;
            self.untried[kept] = next;
            kept += usize::from(!fails);
        }
        self.untried.truncate(kept);
        let left = &mut self.untried[frame.first_untried..];
        left.sort_unstable_by_key(|next| next.order);
        if left.is_empty() {
            return Some(false);
        }
        self.marks(round.busy).inspect(|busy| busy.insert(frame.key));
        self.frames.push(frame);
        None
    }

    /// Where the next frame is marked as busy, if it is.
    #[inline]
    fn marks<'a>(&self, busy: Option<&'a Busy>) -> Option<&'a Busy> {
        busy.filter(|_| self.frames.len() < DEEPEST_BUSY)
    }

    /// For the next frame. The child of a cut-node is an all-node, and the other way round.
    #[inline]
    fn moves_before_split(&self) -> u8 {
        if self.frames.last().is_some_and(|parent| parent.moves_before_split > 0) { 0 } else { 2 }
    }

    /// Gives the first option of the frame.
    #[inline]
    fn pop(&mut self, busy: Option<&Busy>) -> usize {
        let Some(frame) = self.frames.pop() else { return 0 };
        self.untried.truncate(frame.first_untried);
        self.marks(busy).inspect(|busy| busy.remove(frame.key));
        frame.first_option
    }

    /// The top frame's next move, and its index among the options.
    #[inline]
    fn next_move(&mut self, busy: Option<&Busy>) -> Option<(Untried, usize)> {
        let frame = self.frames.last_mut()?;
        let left = &mut self.untried[frame.first_untried..];
        frame.moves_before_split = frame.moves_before_split.saturating_sub(1);
        let busy = busy.filter(|_| frame.moves_before_split == 0);
        while let [_, .., next] = left
            && busy.is_some_and(|busy| !next.is_deferred && busy.contains(next.key))
        {
            next.is_deferred = true;
            left.rotate_right(1);
        }
        let next = *left.last()?;
        self.untried.pop();
        frame.tried = !(next.order as u32) as usize;
        Some((next, frame.tried))
    }

    /// The first frame that another thread has answered.
    fn settled_elsewhere(&self, round: &Round<'_>) -> Option<(usize, bool)> {
        let busy = round.busy?;
        for (depth, frame) in self.frames.iter().take(DEEPEST_BUSY).enumerate() {
            // A thread removes the mark when it leaves a position.
            if !busy.contains(frame.key) {
                if let Some(answer) = round.table.get(frame.key).reach(frame.target) {
                    return Some((depth, answer));
                }
                busy.insert(frame.key);
            }
        }
        None
    }

    fn bytes(&self) -> usize {
        self.frames.capacity() * size_of::<Frame>() + self.untried.capacity() * size_of::<Untried>()
    }
}
