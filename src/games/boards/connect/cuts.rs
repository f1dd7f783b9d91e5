//! What a search may assume in Connect.

use super::Connect;
use crate::game::{Cuts, MoveCode, Player};
use crate::games::boards::grid::{self, Cells};
use crate::games::boards::lines::Shifts;
use crate::games::boards::word::Word;
use crate::games::{Key, Options};

/// What a move gains in rank if it wins the board on the next.
const UNSTOPPABLE: i32 = 1 << 16;

/// The board's constants, in words of one size. `LENGTH` is as for [`Shifts`].
pub(super) struct Bitboards<'a, W, const LENGTH: usize> {
    pub(super) game: &'a Connect,
    pub(super) lines: Shifts<W, LENGTH>,
}

/// Evaluates `work` with the quickest [`Bitboards`] that the game allows.
macro_rules! with_bitboards {
    ($game:expr, |$boards:ident| $work:expr) => {
        match ($game.grid.fits_a_word(), $game.lines.length) {
            (true, 4) => {
                let $boards = Bitboards::<u64, 4>::new($game);
                $work
            }
            (true, _) => {
                let $boards = Bitboards::<u64, 0>::new($game);
                $work
            }
            (false, _) => {
                let $boards = Bitboards::<Cells, 0>::new($game);
                $work
            }
        }
    };
}

impl Cuts for Connect {
    #[inline(always)]
    fn expand(
        &self,
        discs: &[Cells; 2],
        player: Player,
        target: i32,
        options: &mut Options<[Cells; 2]>,
    ) -> Option<bool> {
        with_bitboards!(self, |boards| boards.expand(discs, player, target, options))
    }

    #[inline(always)]
    fn key(&self, discs: &[Cells; 2], player: Player) -> Key {
        with_bitboards!(self, |boards| {
            let discs =
                boards.lines.without_idle_owners(grid::seen_by(discs.map(Word::of), player));
            self.grid.key(self.mirror.least(discs), false)
        })
    }

    fn estimate(&self, discs: &[Cells; 2], player: Player) -> i8 {
        with_bitboards!(self, |boards| boards.estimate(grid::seen_by(discs.map(Word::of), player)))
    }

    #[inline(always)]
    fn rank(&self, discs: &[Cells; 2], player: Player, cell: MoveCode) -> i32 {
        with_bitboards!(self, |boards| {
            let [own, other] = grid::seen_by(discs.map(Word::of), player);
            let threats = boards.lines.threats(own, other);
            let at_once = threats & boards.landings(own | other);
            let hidden = boards.up(boards.lines.threats(other, own));
            let rank = boards.rank(Word::of(1 << cell), [own, other], at_once | threats & !hidden);
            rank + UNSTOPPABLE * i32::from(boards.is_unstoppable(at_once, threats))
        })
    }

    #[inline(always)]
    fn wins_at_once(&self, discs: &[Cells; 2], player: Player) -> bool {
        with_bitboards!(self, |boards| {
            let [own, other] = grid::seen_by(discs.map(Word::of), player);
            (boards.lines.threats(own, other) & boards.landings(own | other)).cells() != 0
        })
    }

    #[inline(always)]
    fn follow_up(&self, discs: &[Cells; 2], player: Player, with_pass: bool) -> i32 {
        with_bitboards!(self, |boards| {
            let [own, other] = grid::seen_by(discs.map(Word::of), player);
            let (empty, landings) = (boards.empty(own | other), boards.landings(own | other));
            let hanging = boards.lines.threats(own, other) & !landings;
            boards.follow_up([own, other], empty, landings, hanging, with_pass)
        })
    }

    fn has_follow_up(&self) -> bool {
        true
    }

    #[inline(always)]
    fn can_win(&self, discs: &[Cells; 2], player: Player) -> bool {
        with_bitboards!(self, |boards| {
            boards.lines.has_line(Word::of(!discs[player.opponent().index()]))
        })
    }
}

impl<'a, W: Word, const LENGTH: usize> Bitboards<'a, W, LENGTH> {
    #[inline(always)]
    fn new(game: &'a Connect) -> Self {
        Self { game, lines: game.lines.shifts() }
    }

    #[inline(always)]
    fn empty(&self, filled: W) -> W {
        W::of(self.game.all) & !filled
    }

    #[inline(always)]
    fn landings(&self, filled: W) -> W {
        (W::of(self.game.floor) | self.up(filled)) & !filled
    }

    /// Whether two of a player's `threats` can be played `at_once`, or lie one on the other.
    #[inline(always)]
    fn is_unstoppable(&self, at_once: W, threats: W) -> bool {
        at_once != at_once.first() || !(self.up(at_once) & threats).is_zero()
    }

    /// The cells just above these.
    #[inline(always)]
    pub(super) fn up(&self, cells: W) -> W {
        if self.game.grid.rows == 1 { W::zero() } else { cells.backward(self.game.grid.columns) }
    }

    #[inline(always)]
    fn down(&self, cells: W) -> W {
        if self.game.grid.rows == 1 { W::zero() } else { cells.forward(self.game.grid.columns) }
    }

    /// The cells anywhere above these.
    #[inline(always)]
    pub(super) fn above(&self, cells: W) -> W {
        let (mut above, mut by) = (self.up(cells), self.game.grid.columns);
        while by < self.game.grid.area() {
            above |= above.backward(by);
            by *= 2;
        }
        above
    }

    #[inline(always)]
    fn estimate(&self, [own, other]: [W; 2]) -> i8 {
        let (empty, landings) = (self.empty(own | other), self.landings(own | other));
        let (mine, theirs) = (self.lines.threats(own, other), self.lines.threats(other, own));
        let urgent = theirs & landings;
        if !(mine & landings).is_zero() {
            return 100;
        }
        if urgent != urgent.first()
            || self.follow_up([other, own], empty, landings, theirs & !landings, false) > 0
        {
            return -100;
        }
        let open = |blockers: W| self.lines.within(!blockers).map(Word::count).iter().sum::<i32>();
        (10 * (mine.count() - theirs.count()) + open(other) - open(own)).clamp(-90, 90) as i8
    }

    /// How promising a disc on `cell` is, which has left its owner these `threats`.
    #[inline(always)]
    fn rank(&self, cell: W, [own, other]: [W; 2], threats: W) -> i32 {
        let (empty, odd_rows) = (self.empty(own | other), W::of(self.game.odd_rows));
        // The cells that fall to the player if the board fills up column by column.
        let due = empty & if empty.count() % 2 == 1 { odd_rows } else { !odd_rows };
        50 * threats.count()
            + 16 * (threats & due).count()
            + self.game.centrality[cell.trailing_zeros() as usize]
            + 5 * count_lines(self.lines.pairs(own, other))
            - 4 * count_lines(self.lines.pairs(other, own))
            - 2 * count_lines(self.lines.within(!own))
            - 4 * count_lines(self.lines.within(own | due))
    }

    /// Takes a win in one, blocks a threat, and never drops a disc just below one.
    #[inline(always)]
    fn expand(
        &self,
        discs: &[Cells; 2],
        player: Player,
        target: i32,
        options: &mut Options<[Cells; 2]>,
    ) -> Option<bool> {
        let [own, other] = grid::seen_by(discs.map(W::of), player);
        let (empty, landings) = (self.empty(own | other), self.landings(own | other));
        let (mine, theirs) = (self.lines.threats(own, other), self.lines.threats(other, own));
        if !(mine & landings).is_zero() {
            return Some(true);
        }
        if empty.is_zero() {
            return Some(target <= 0);
        }
        let urgent = theirs & landings;
        if urgent != urgent.first() || target > 0 && !self.lines.has_line(own | empty) {
            return Some(false);
        }
        let safe = if urgent.is_zero() { landings } else { urgent } & !self.down(theirs);
        for cell in safe.singles() {
            let (own, empty, landings) =
                (own | cell, empty ^ cell, landings ^ cell | self.up(cell));
            let threats = self.lines.threats(own, other);
            let (at_once, hanging) = (threats & landings, threats & !landings);
            if self.is_unstoppable(at_once, threats)
                || self.follow_up([own, other], empty, landings, hanging, false) >= target
            {
                return Some(true);
            }
            let rank = if safe == cell {
                0
            } else {
                self.rank(cell, [own, other], at_once | hanging & !self.up(theirs))
            };
            options.push(grid::seen_by([own.into(), other.into()], player), rank);
        }
        None
    }
}

/// Leaves out the vertical lines, which are easily blocked.
#[inline(always)]
fn count_lines<W: Word>([across, _, falling, rising]: [W; 4]) -> i32 {
    across.count() + falling.count() + rising.count()
}
