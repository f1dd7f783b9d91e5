//! What a search may assume in Kalah. The score is in seeds, so that positions which differ only in
//! their stores share what is proved.

use super::look_ahead::LookAhead;
use super::sowing::{MoverView, Sowing};
use super::{Kalah, Seeds};
use crate::game::{Cuts, Player};
use crate::games::{Key, Options};

/// A look-ahead gets at least 2^12 sowings. A shorter one misleads more than it helps.
const FEWEST_DOUBLINGS: i32 = 12;
const MOST_DOUBLINGS: i32 = 20;

impl Cuts for Kalah {
    #[inline(always)]
    fn expand(
        &self,
        seeds: &Seeds,
        player: Player,
        target: i32,
        options: &mut Options<Seeds>,
    ) -> Option<bool> {
        let (sowing, rows) = (&self.sowing, self.sowing.rows(seeds, player));
        if rows.in_play() == 0 {
            return Some(target <= 0);
        }
        // The more seeds it takes to decide the question, the more a wrong first try costs.
        let doublings = ((rows.in_play() - target.abs()) / 2 - 7).min(MOST_DOUBLINGS);
        let look_ahead = || LookAhead::best_move(sowing, rows, 1 << doublings);
        let favourite = (doublings >= FEWEST_DOUBLINGS).then(look_ahead).flatten();
        let listing = MoveLister { sowing, player, before: rows.lead(), target, favourite };
        listing.list(rows, options).then_some(true)
    }

    #[inline(always)]
    fn key(&self, seeds: &Seeds, player: Player) -> Key {
        let [own, other] = self.sowing.rows(seeds, player).pits.map(u128::from);
        Key::packed(other << (8 * self.pits) | own)
    }

    fn lead(&self, seeds: &Seeds, player: Player) -> i32 {
        self.sowing.rows(seeds, player).lead()
    }

    fn can_win(&self, seeds: &Seeds, player: Player) -> bool {
        let rows = self.sowing.rows(seeds, player);
        rows.lead() + rows.in_play() > 0
    }

    fn estimate(&self, seeds: &Seeds, player: Player) -> i8 {
        let rows = self.sowing.rows(seeds, player);
        (200 * rows.lead() / rows.in_play().max(1)).clamp(-100, 100) as i8
    }
}

/// The moves of one position.
struct MoveLister<'a> {
    sowing: &'a Sowing,
    player: Player,
    /// The mover's lead.
    before: i32,
    target: i32,
    favourite: Option<MoverView>,
}

impl MoveLister<'_> {
    /// Lists each chain of sowings after which the target can still be reached. Stops with `true` at
    /// one after which it is sure to be.
    fn list(&self, rows: MoverView, options: &mut Options<Seeds>) -> bool {
        for pit in rows.filled() {
            let mut next = rows;
            let again = self.sowing.sow(&mut next, pit);
            let (gain, left) = (next.lead() - self.before, next.in_play());
            if gain - left >= self.target || again && self.list(next, options) {
                return true;
            }
            if !again && gain + left >= self.target {
                options.push_scoring(
                    self.sowing.seeds(next, self.player),
                    gain,
                    self.rank(next, pit),
                );
            }
        }
        false
    }

    /// After the favourite come moves that store the most, and leave the opponent the fewest seeds
    /// and choices.
    #[inline(always)]
    fn rank(&self, next: MoverView, pit: usize) -> i32 {
        if self.favourite == Some(next) {
            return i32::MAX;
        }
        12 * next.lead() - 5 * i32::from(next.seeds_in(0)) - 9 * i32::from(next.seeds_in(1))
            + 4 * (next.choices(0) - next.choices(1))
            + 6 * (pit as i32 - self.sowing.extra_turns(next.pits[1]))
    }
}
