//! What a search may assume in Kalah. The score is in seeds, so that positions which differ only in
//! their stores share what is proved.

use super::sowing::Rows;
use super::{Kalah, Seeds};
use crate::games::{Cuts, Key, Options, Player};

impl Cuts for Kalah {
    #[inline(always)]
    fn expand(
        &self,
        seeds: &Seeds,
        player: Player,
        target: i32,
        options: &mut Options<Seeds>,
    ) -> Option<bool> {
        let rows = self.sowing.rows(seeds, player);
        if in_play(&rows) == 0 {
            return Some(target <= 0);
        }
        self.list(rows, player, target + lead(&rows), lead(&rows), options).then_some(true)
    }

    #[inline(always)]
    fn key(&self, seeds: &Seeds, player: Player) -> Key {
        let [own, other] = self.sowing.rows(seeds, player).pits.map(u128::from);
        Key::packed(other << (8 * self.pits) | own)
    }

    fn lead(&self, seeds: &Seeds, player: Player) -> i32 {
        lead(&self.sowing.rows(seeds, player))
    }

    fn estimate(&self, seeds: &Seeds, player: Player) -> i8 {
        let rows = self.sowing.rows(seeds, player);
        (200 * lead(&rows) / in_play(&rows).max(1)).clamp(-100, 100) as i8
    }

    fn can_win(&self, seeds: &Seeds, player: Player) -> bool {
        let rows = self.sowing.rows(seeds, player);
        lead(&rows) + in_play(&rows) > 0
    }
}

#[inline(always)]
fn lead(rows: &Rows) -> i32 {
    i32::from(rows.stores[0]) - i32::from(rows.stores[1])
}

#[inline(always)]
fn in_play(rows: &Rows) -> i32 {
    i32::from(rows.seeds_in(0) + rows.seeds_in(1))
}

impl Kalah {
    /// Lists each chain of sowings after which the final lead can still be `needed`. Stops with
    /// `true` at one after which it is sure to be. Those that store the most, and leave the opponent
    /// the fewest seeds and choices, come first.
    fn list(
        &self,
        rows: Rows,
        player: Player,
        needed: i32,
        before: i32,
        options: &mut Options<Seeds>,
    ) -> bool {
        for pit in rows.filled() {
            let mut next = rows;
            let again = self.sowing.sow(&mut next, pit);
            let (lead, left) = (lead(&next), in_play(&next));
            if lead - left >= needed || again && self.list(next, player, needed, before, options) {
                return true;
            }
            if !again && lead + left >= needed {
                let rank = 12 * lead - 7 * left
                    + 2 * (i32::from(next.seeds_in(0)) - i32::from(next.seeds_in(1)))
                    + 4 * (next.choices(0) - next.choices(1))
                    + 6 * (pit as i32 - self.sowing.extra_turns(next.pits[1]));
                options.push_scoring(self.sowing.seeds(next, player), lead - before, rank);
            }
        }
        false
    }
}
