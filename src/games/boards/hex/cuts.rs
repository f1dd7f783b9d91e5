//! What a search may assume in Hex.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::Hex;
use super::connections::Connections;
use crate::game::{Cuts, Player, Rules};
use crate::games::boards::grid::{self, Cells};
use crate::games::boards::word::Word;
use crate::games::{Key, Options};
use crate::support::cpu::with_best_instructions;

thread_local! {
    /// The mover's and the opponent's, kept so that a position needs no allocation.
    static IN_A_WORD: RefCell<[Connections<u64>; 2]> = RefCell::default();
    static IN_TWO_WORDS: RefCell<[Connections<Cells>; 2]> = RefCell::default();
}

impl Cuts for Hex {
    fn expand(
        &self,
        stones: &[Cells; 2],
        player: Player,
        _: i32,
        options: &mut Options<[Cells; 2]>,
    ) -> Option<bool> {
        if let Some(winner) =
            Player::BOTH.into_iter().find(|&side| self.joins(stones[side.index()], side))
        {
            return Some(winner == player);
        }
        // The rules below know nothing of a swap.
        if self.may_swap(stones, player) || self.has_swap && *stones == [0, 0] {
            let mut moves = Vec::new();
            self.moves(stones, player, &mut moves);
            moves.into_iter().for_each(|code| options.push(self.play(stones, player, code), 0));
            return None;
        }
        match self.grid.fits_a_word() {
            true => IN_A_WORD.with_borrow_mut(|both| self.list(both, stones, player, options)),
            false => IN_TWO_WORDS.with_borrow_mut(|both| self.list(both, stones, player, options)),
        }
    }

    fn is_costly(&self) -> bool {
        true
    }

    /// A further stone breaks no path of its owner's, and makes none for the opponent. But whoever
    /// places the first stone may lose it by a swap.
    fn is_zugzwang_free(&self) -> bool {
        !self.has_swap
    }

    fn estimate(&self, stones: &[Cells; 2], player: Player) -> i8 {
        match [player, player.opponent()].map(|side| self.stones_needed(stones, side)) {
            [1, _] => 100,
            [own, other] => (20 * (other - own) + 10).clamp(-90, 90) as i8,
        }
    }

    fn key(&self, stones: &[Cells; 2], player: Player) -> Key {
        self.grid.key(self.symmetries.least(*stones), player == Player::Two)
    }
}

impl Hex {
    /// The fewest that would join the player's sides, or more than the board holds if none can.
    fn stones_needed(&self, stones: &[Cells; 2], player: Player) -> i32 {
        let ([near, far], own) = (self.sides[player.index()], stones[player.index()]);
        let (mut reached, mut needed) = (self.spread(near, own), 0);
        while reached & far == 0 && needed <= self.grid.area() as i32 {
            let added = (self.around(reached) | near) & self.empty(stones);
            reached = self.spread(reached | added, own | reached | added);
            needed += 1;
        }
        needed
    }

    /// A virtual connection decides the game. Otherwise the move must break every threat, and cells
    /// close to both players' paths come first.
    fn list<W: Word + Default>(
        &self,
        [own, other]: &mut [Connections<W>; 2],
        stones: &[Cells; 2],
        player: Player,
        options: &mut Options<[Cells; 2]>,
    ) -> Option<bool> {
        self.connect(other, stones, player.opponent(), false);
        let useful = W::of(self.empty(stones)) & !self.ring.vulnerable(stones.map(W::of), player);
        let urgent = other.threats().iter().fold(useful, |cells, &threat| cells & threat);
        if other.sides_are_linked() || urgent.is_zero() {
            return Some(false);
        }
        self.connect(own, stones, player, true);
        if own.sides_are_linked() || !own.threats().is_empty() {
            return Some(true);
        }
        let (mut kept, mut after) = (urgent, SmallVec::<[_; 32]>::new());
        for cell in urgent.singles() {
            if !(kept & cell).is_zero() {
                let placed = grid::placed(stones, player, cell.trailing_zeros().into());
                let next = self.ring.filled(placed.map(W::of));
                // A move is no better than one that captures its cell.
                kept &= !next[player.index()] | cell;
                after.push((cell, next));
            }
        }
        for (cell, next) in after.into_iter().filter(|&(cell, _)| !(kept & cell).is_zero()) {
            options.push(next.map(W::cells), -own.remoteness(cell) - other.remoteness(cell));
        }
        None
    }

    fn connect<W: Word + Default>(
        &self,
        connections: &mut Connections<W>,
        stones: &[Cells; 2],
        player: Player,
        is_to_move: bool,
    ) {
        let (mut own, empty) = (stones[player.index()], self.empty(stones));
        let mut groups = SmallVec::<[W; 32]>::new();
        let mut take = |seeds: Cells, side: Cells, own: &mut Cells| {
            let group = self.spread(seeds, *own);
            *own &= !group;
            groups.push(W::of((self.around(group) | side) & empty));
        };
        self.sides[player.index()].into_iter().for_each(|side| take(side, side, &mut own));
        while own != 0 {
            take(own.first(), 0, &mut own);
        }
        let around = |cell: W| W::of(self.around(cell.cells()));
        with_best_instructions(
            #[inline(always)]
            || connections.search(&groups, W::of(empty), around, is_to_move),
        );
    }
}
