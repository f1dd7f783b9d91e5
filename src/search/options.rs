//! The moves that a search is to try.

/// Where a game lists the states after its moves, for a search.
pub struct Options<S> {
    pub(super) listed: Vec<Listed<S>>,
    /// What [`Self::push`] gains. Where nothing is drawn, 1 makes every target 1, so that one
    /// answer serves whoever asks.
    pub(crate) usual_gain: i32,
    /// See [`Self::count_work`].
    pub(super) work: u64,
}

pub(super) struct Listed<S> {
    pub(super) played: S,
    pub(super) gain: i32,
    pub(super) rank: i32,
}

impl<S> Options<S> {
    pub(crate) fn new() -> Self {
        Self { listed: Vec::new(), usual_gain: 0, work: 0 }
    }

    /// Adds the state after a move. A higher `rank` is tried first, and of equals the one added first.
    #[inline(always)]
    pub fn push(&mut self, next: S, rank: i32) {
        self.push_scoring(next, self.usual_gain, rank);
    }

    /// The same for a move that scores `gain`, in a game that is won on points.
    #[inline(always)]
    pub fn push_scoring(&mut self, next: S, gain: i32, rank: i32) {
        self.listed.push(Listed { played: next, gain, rank });
    }

    /// Hands its moves and its work on to a tree whose moves hold more.
    #[inline(always)]
    pub(crate) fn drain_into<T>(&mut self, other: &mut Options<T>, wrap: impl Fn(S) -> T) {
        let wrap = |Listed { played, gain, rank }| Listed { played: wrap(played), gain, rank };
        other.listed.extend(self.listed.drain(..).map(wrap));
        other.work += std::mem::take(&mut self.work);
    }

    /// Tells the search of work that lists no move, such as a look-ahead, so that its limits hold.
    #[inline(always)]
    pub(crate) fn count_work(&mut self, moves: u64) {
        self.work += moves;
    }
}
