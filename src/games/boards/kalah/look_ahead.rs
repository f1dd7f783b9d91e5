//! A guess at the best move, by a short alpha-beta search with a rough valuation. It only decides
//! what an exact search tries first.

use super::MOST_PITS;
use super::sowing::{MoverView, Sowing};

const FAR: i32 = i32::MAX;

pub(super) struct LookAhead<'a> {
    sowing: &'a Sowing,
    sowings_left: i64,
}

impl<'a> LookAhead<'a> {
    /// The board after the likeliest move, by iterative deepening within a budget of sowings.
    pub(super) fn best_move(
        sowing: &'a Sowing,
        rows: MoverView,
        sowings: i64,
    ) -> Option<MoverView> {
        let (mut search, mut best) = (Self { sowing, sowings_left: sowings }, None::<MoverView>);
        for depth in 1..64 {
            // The best move of the previous iteration goes first, so an unfinished one can only
            // improve on it.
            let mut alpha =
                best.map_or(-FAR, |best| -search.value(best.turned(), depth, [-FAR, FAR]));
            search.improve(rows, depth, &mut alpha, &mut best);
            if search.sowings_left < 0 {
                break;
            }
        }
        best
    }

    fn improve(
        &mut self,
        rows: MoverView,
        depth: u32,
        alpha: &mut i32,
        best: &mut Option<MoverView>,
    ) {
        for pit in rows.filled() {
            let mut next = rows;
            if self.sowings_left < 0 {
                return;
            } else if self.sowing.sow(&mut next, pit) {
                self.improve(next, depth, alpha, best);
            } else if Some(next) != *best {
                let value = -self.value(next.turned(), depth, [-FAR, -*alpha]);
                if value > *alpha && self.sowings_left >= 0 {
                    (*alpha, *best) = (value, Some(next));
                }
            }
        }
    }

    /// For the mover, `depth` whole moves ahead.
    fn value(&mut self, rows: MoverView, depth: u32, [mut alpha, beta]: [i32; 2]) -> i32 {
        self.sowings_left -= 1;
        if depth == 0 || rows.pits[0] == 0 || self.sowings_left < 0 {
            return 12 * rows.lead()
                + 2 * (i32::from(rows.seeds_in(0)) - i32::from(rows.seeds_in(1)))
                + 4 * (rows.choices(0) - rows.choices(1))
                + 6 * self.sowing.extra_turns(rows.pits[0]);
        }
        // Sowings that earn another come first, and then the one that stores the most.
        let (mut ends, mut count) = ([rows; MOST_PITS], 0);
        for pit in rows.filled() {
            let mut next = rows;
            if self.sowing.sow(&mut next, pit) {
                alpha = alpha.max(self.value(next, depth, [alpha, beta]));
                if alpha >= beta {
                    return alpha;
                }
            } else {
                ends[count] = next;
                if next.stores[0] > ends[0].stores[0] {
                    ends.swap(0, count);
                }
                count += 1;
            }
        }
        for next in &ends[..count] {
            alpha = alpha.max(-self.value(next.turned(), depth - 1, [-beta, -alpha]));
            if alpha >= beta {
                break;
            }
        }
        alpha
    }
}
