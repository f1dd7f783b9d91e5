//! What a search may assume in Domineering.
//!
//! A player may give up the moves that cross some lines, if the opponent's moves cross none of them.
//! The board then falls into strips, and is worth at least their sum (Lachmann, Moore and Rapaport,
//! "Who wins Domineering on rectangular boards?", 2002).

use super::Domineering;
use super::strips::{self, MeanAndTemperature, UNIT};
use crate::game::{Cuts, Player};
use crate::games::boards::grid::{self, Cells, Grid};
use crate::games::boards::word::Word;
use crate::games::{Key, Options};

impl Cuts for Domineering {
    #[inline(always)]
    fn expand(
        &self,
        free: &Cells,
        player: Player,
        _: i32,
        options: &mut Options<Cells>,
    ) -> Option<bool> {
        match self.grid.fits_a_word() {
            true => self.list::<u64>(*free, player, options),
            false => self.list::<Cells>(*free, player, options),
        }
    }

    fn estimate(&self, &free: &Cells, player: Player) -> i8 {
        let moves = |side| self.room(free, side) + self.reserve(free, side);
        (10 * (moves(player) - moves(player.opponent()))).clamp(-90, 90) as i8
    }

    #[inline(always)]
    fn key(&self, &free: &Cells, player: Player) -> Key {
        let [free] = self.symmetries.least([free & self.neighbours.around(free)]);
        match self.grid.area() {
            ..96 => Key::packed(free << 1 | player.index() as Cells),
            _ => Key::hashed(&(free, player)),
        }
    }
}

impl Domineering {
    #[inline(always)]
    fn list<W: Word>(
        &self,
        free: Cells,
        player: Player,
        options: &mut Options<Cells>,
    ) -> Option<bool> {
        let turned = |cell: usize| W::one().forward(self.transposed[cell].into());
        let views = [W::of(free), grid::each(free).fold(W::zero(), |all, cell| all | turned(cell))];
        let Grid { rows, columns } = self.grid;
        for first in grid::each(self.slots(free, player)) {
            let second = first + self.stride(player);
            let next = free ^ (1 << first | 1 << second);
            let worths = [
                self.worth(W::of(next), self.grid, next, Player::One),
                self.worth(
                    views[1] ^ turned(first) ^ turned(second),
                    Grid { rows: columns, columns: rows },
                    next,
                    Player::Two,
                ),
            ];
            let [own, other] = grid::seen_by(worths, player);
            if own.wins_second() {
                return Some(true);
            }
            if !other.wins_first() {
                let slots = |side| self.slots(next, side).count();
                let reserve = self.reserve(next, player) - self.reserve(next, player.opponent());
                let moves = 14 * reserve + 4 * slots(player) - slots(player.opponent());
                let rank = 10 * (own.mean - other.mean) + UNIT * moves;
                options.push(next, rank);
            }
        }
        None
    }

    /// What `free` is worth to `player` at least. In `view` it is turned so that the player's
    /// dominoes are vertical.
    #[inline(always)]
    fn worth<W: Word>(
        &self,
        view: W,
        grid: Grid,
        free: Cells,
        player: Player,
    ) -> MeanAndTemperature {
        strips::worth(view, grid).unwrap_or_else(|| {
            MeanAndTemperature::integer(
                self.reserve(free, player) - self.room(free, player.opponent()),
            )
        })
    }

    /// How many dominoes the player could place on `free` if left alone.
    fn room(&self, free: Cells, player: Player) -> i32 {
        let stride = self.stride(player);
        let (mut slots, mut room) = (self.slots(free, player), 0);
        while slots != 0 {
            let leading = slots & !grid::forward(slots, stride);
            room += leading.count_ones() as i32;
            slots &= !(leading | grid::forward(leading, stride));
        }
        room
    }

    /// How many dominoes the player can place on cells that the opponent can never cover.
    fn reserve(&self, free: Cells, player: Player) -> i32 {
        let slots = self.slots(free, player.opponent());
        self.room(free & !(slots | grid::forward(slots, self.stride(player.opponent()))), player)
    }
}
