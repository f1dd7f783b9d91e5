//! What a search may assume in Domineering.
//!
//! A player may give up the moves that cross some lines, if the opponent's moves cross none of them.
//! The board then falls into strips, and is worth at least their sum (Lachmann, Moore and Rapaport,
//! "Who wins Domineering on rectangular boards?", 2002).
//!
//! Spare moves are taken off the board and counted in the target, so that positions which differ only
//! in those share an entry of the table. A target of 1 - n asks who wins the board plus n moves.

use smallvec::SmallVec;

use super::Domineering;
use super::side::Side;
use super::strips::Strips;
use super::thermographs::UNIT;
use crate::game::{Cuts, Player};
use crate::games::boards::grid::{self, Cells};
use crate::games::boards::word::Word;
use crate::games::{Key, Options};

impl Cuts for Domineering {
    #[inline(always)]
    fn expand(
        &self,
        free: &Cells,
        player: Player,
        target: i32,
        options: &mut Options<Cells>,
    ) -> Option<bool> {
        match self.grid.fits_a_word() {
            true => self.list::<u64>(*free, player, 1 - target, options),
            false => self.list::<Cells>(*free, player, 1 - target, options),
        }
    }

    fn estimate(&self, &free: &Cells, player: Player) -> i8 {
        let views = [free, self.sides[0].transpose(free)];
        let moves = |player: Player| {
            let (side, view) = (&self.sides[player.index()], views[player.index()]);
            side.room(view) + side.room(side.protected(view))
        };
        (10 * (moves(player) - moves(player.opponent()))).clamp(-90, 90) as i8
    }

    #[inline(always)]
    fn key(&self, &free: &Cells, player: Player) -> Key {
        let free = match self.grid.fits_a_word() {
            true => self.least_image::<u64>(free),
            false => self.least_image::<Cells>(free),
        };
        match self.grid.area() {
            ..96 => Key::packed(free << 1 | player.index() as Cells),
            _ => Key::hashed(&(free, player)),
        }
    }
}

impl Domineering {
    /// Of the cells that a domino can still cover.
    #[inline(always)]
    fn least_image<W: Word>(&self, free: Cells) -> Cells {
        let (free, side) = (W::of(free), &self.sides[0]);
        let free = side.covered(side.slots(free)) | free & !side.protected(free);
        let turned = free.reverse_bits().backward(8 * size_of::<W>() - self.grid.area());
        let [[plain, _], [turned, _]] =
            [self.mirror.least([free; 2]), self.mirror.least([turned; 2])];
        plain.min(turned).into()
    }

    /// The player has `spare` moves beside the board, or the opponent has if that is negative.
    #[inline(always)]
    fn list<W: Word>(
        &self,
        free: Cells,
        player: Player,
        spare: i32,
        options: &mut Options<Cells>,
    ) -> Option<bool> {
        let [own, other] = grid::seen_by(self.sides.each_ref(), player);
        let views = grid::seen_by([W::of(free), self.sides[0].transpose(W::of(free))], player);
        if own.slots(views[0]).is_zero() {
            return Some(spare > other.room(views[1]));
        }
        let strips = self.strips.get_or_init(|| Strips::new(self.grid).ok()).as_ref();
        // In three passes, so that each can prefetch the strips that the next one reads.
        let mut children = SmallVec::<[_; 64]>::new();
        for first in own.slots(views[0]).singles() {
            let domino = own.covered(first);
            let (mut mine, mut theirs) = (views[0] ^ domino, views[1] ^ own.transpose(domino));
            let gain =
                own.set_aside(&mut mine, &mut theirs) - other.set_aside(&mut theirs, &mut mine);
            own.prefetch(strips, mine);
            children.push((mine, theirs, gain, 0));
        }
        for &mut (mine, theirs, gain, ref mut my_mean) in &mut children {
            other.prefetch(strips, theirs);
            let my_worth = own.worth(strips, mine, (other, theirs)).plus_moves(spare + gain);
            if my_worth.wins_second() {
                return Some(true);
            }
            *my_mean = my_worth.mean;
        }
        for &(mine, theirs, gain, my_mean) in &children {
            let their_worth = other.worth(strips, theirs, (own, mine)).plus_moves(-spare - gain);
            if !their_worth.wins_first() {
                // The weights were fitted on 300 positions of boards from 7 by 9 to 9 by 9.
                let moves = 126 * gain + own.promise(mine, [92, 14, 4])
                    - other.promise(theirs, [92, 3, 6])
                    - 18 * other.room(theirs);
                let rank = 48 * my_mean - 26 * their_worth.mean + UNIT * moves;
                let next = if player == Player::One { mine } else { theirs };
                options.push_scoring(next.into(), 1 + gain, rank);
            }
        }
        // If the board is an integer, a spare move can be better than any on it.
        if spare > 0
            && !other.worth(strips, views[1], (own, views[0])).plus_moves(1 - spare).wins_first()
        {
            options.push_scoring(free, 0, i32::MIN);
        }
        None
    }
}

impl Side {
    /// A weighted count of the safe moves, the slots and the protected cells.
    #[inline(always)]
    fn promise<W: Word>(&self, free: W, [safe, slots, cells]: [i32; 3]) -> i32 {
        let protected = self.protected(free);
        safe * self.room(protected) + slots * self.slots(free).count() + cells * protected.count()
    }
}
