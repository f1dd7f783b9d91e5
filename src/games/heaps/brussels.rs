//! Brussels Sprouts, by regions and free ends.
//!
//! All that matters about a drawing is its regions and, in each, how many free ends every
//! connected *group* of crosses and lines points into it. Moves that give the same such
//! description count as one.

use std::fmt::Write;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::subtraction::{LARGEST_PILE, Subtraction};
use crate::game::diagram::{Ink, Shape, on_a_circle};
use crate::game::heap_rule::Amounts;
use crate::game::{Board, Diagram, MoveCode, Player, Rules, Size, spelling};
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};

/// With more crosses than this the game is played as a chain of 5n - 2 forced moves.
const MOST_DRAWN_CROSSES: u64 = 4;

pub(crate) const BRUSSELS: Entry = Entry {
    name: "brussels",
    forms: &["brussels(n)"],
    rules: "Start with n crosses. Join two free ends without crossing a line, and put a stroke across \
            the new line, which makes two free ends. The last move wins. Beyond four crosses the game \
            is played as the equivalent chain of 5n-2 moves.",
    examples: &["brussels(2)", "brussels(1)", "brussels(3)"],
    heap: Some((5, -2)),
    files: &[],
    build: &|arguments| {
        arguments.count(&[1])?;
        Ok(board(arguments.number(0, "the number of crosses", 1..=LARGEST_PILE / 5)?))
    },
};

fn board(crosses: u64) -> Board {
    if crosses > MOST_DRAWN_CROSSES {
        return Subtraction { pile: 5 * crosses - 2, amounts: Amounts::Listed(vec![1]) }.board();
    }
    Board::new("brussels", Brussels { crosses: crosses as usize })
}

struct Brussels {
    crosses: usize,
}

/// The free ends of each group, sorted.
type Region = SmallVec<[u8; MOST_DRAWN_CROSSES as usize]>;

/// For every region that play can reach, each different set of live regions that a line leaves.
static CUTS: LazyLock<FxHashMap<Region, Vec<Vec<Region>>>> = LazyLock::new(|| {
    let mut all = FxHashMap::default();
    let mut pending: Vec<Region> =
        (1..=MOST_DRAWN_CROSSES as usize).map(|crosses| smallvec![4; crosses]).collect();
    while let Some(region) = pending.pop() {
        all.entry(region).or_insert_with_key(|region| {
            let cuts = cuts(region);
            pending.extend(cuts.iter().flatten().cloned());
            cuts
        });
    }
    all
});

/// Calls `visit` with each way to draw a line in a region, as the regions that replace it.
fn lines_in(region: &Region, mut visit: impl FnMut([Region; 2])) {
    for (index, &ends) in region.iter().enumerate() {
        let mut others = region.clone();
        others.remove(index);
        // A line between two groups uses two ends and makes two.
        for partner in index..others.len() {
            let mut joined = others.clone();
            joined[partner] += ends;
            visit([joined, Region::new()]);
        }
        // A line within a group cuts the region in two; every other group falls on either side.
        for inside in 1..=ends / 2 {
            for sides in 0..1_usize << others.len() {
                let mut halves: [Region; 2] = [smallvec![inside], smallvec![ends - inside]];
                for (other, &ends) in others.iter().enumerate() {
                    halves[sides >> other & 1].push(ends);
                }
                visit(halves);
            }
        }
    }
}

fn cuts(region: &Region) -> Vec<Vec<Region>> {
    let mut cuts = Vec::new();
    lines_in(region, |halves| {
        let live = halves.into_iter().filter(|half| half.iter().sum::<u8>() > 1);
        let mut parts: Vec<Region> = live.collect();
        parts.iter_mut().for_each(|part| part.sort_unstable());
        parts.sort_unstable();
        cuts.push(parts);
    });
    cuts.sort_unstable();
    cuts.dedup();
    cuts
}

/// Each different move: the region drawn in, and the live regions that replace it.
fn options(regions: &[Region]) -> impl Iterator<Item = (usize, &'static [Region])> {
    let different = (0..regions.len()).filter(|&at| at == 0 || regions[at - 1] != regions[at]);
    different.flat_map(|at| CUTS[&regions[at]].iter().map(move |parts| (at, parts.as_slice())))
}

fn option(regions: &[Region], code: MoveCode) -> (usize, &'static [Region]) {
    options(regions).nth(code as usize).expect("the move is legal")
}

fn spell(regions: &[Region]) -> String {
    let mut text = String::new();
    for region in regions {
        for (index, ends) in region.iter().enumerate() {
            // Writing to a string cannot fail.
            let _ = write!(text, "{}{ends}", if index == 0 { '(' } else { ' ' });
        }
        text.push(')');
    }
    if regions.is_empty() { "none".to_owned() } else { text }
}

impl Rules for Brussels {
    /// The regions that still hold two free ends, sorted.
    type State = Vec<Region>;

    fn start(&self) -> Self::State {
        vec![smallvec![4; self.crosses]]
    }

    fn moves(&self, regions: &Self::State, _: Player, moves: &mut Vec<MoveCode>) {
        moves.extend(0..options(regions).count() as MoveCode);
    }

    fn play(&self, regions: &Self::State, _: Player, code: MoveCode) -> Self::State {
        let (index, parts) = option(regions, code);
        let mut next = regions.clone();
        next.splice(index..=index, parts.iter().cloned());
        next.sort_unstable();
        next
    }

    fn can_move(&self, regions: &Self::State, _: Player, _: &mut Vec<MoveCode>) -> bool {
        !regions.is_empty()
    }

    fn spell(&self, regions: &Self::State) -> String {
        spell(regions)
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        let region = |text: &str| {
            let group =
                |ends| spelling::number(ends, "a count of ends", 1..=255).map(|ends| ends as u8);
            let mut region: Region = text.split_whitespace().map(group).collect::<Result<_>>()?;
            region.sort_unstable();
            let unknown = || Error::input(format!("no drawing has the region ({text})"));
            Some(region).filter(|region| CUTS.contains_key(region)).ok_or_else(unknown)
        };
        let regions =
            spelling::bracketed(if text.eq_ignore_ascii_case("none") { "" } else { text }, ' ')?;
        let mut regions = regions.into_iter().map(region).collect::<Result<Vec<_>>>()?;
        regions.sort_unstable();
        Ok(regions)
    }

    fn draw(&self, regions: &Self::State) -> Vec<String> {
        vec!["free ends by region".to_owned(), spell(regions)]
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        const KEY: [&str; 3] = [
            "Each circle is a region. A star in it",
            "is one connected drawing, with an arm",
            "for each free end that points in.",
        ];
        let size = [2.6 * state.len().min(3) as f32, 3.0 * state.len().div_ceil(3) as f32];
        let mut diagram = Diagram::new(size);
        for (index, region) in state.iter().enumerate() {
            let middle @ [x, y] = [2.6 * (index % 3) as f32 + 1.3, 3.0 * (index / 3) as f32 + 1.3];
            let (name, is_alone) = (spell(&state[index..=index]), region.len() == 1);
            diagram.outlined(middle, Shape::Disc(1.2), Ink::Faint, Ink::Muted);
            for (group, &ends) in region.iter().enumerate() {
                let at =
                    on_a_circle(middle, if is_alone { 0.0 } else { 0.62 }, group, region.len());
                for end in 0..ends.into() {
                    let tip = on_a_circle(at, if is_alone { 0.7 } else { 0.38 }, end, ends.into());
                    diagram.fill(at, Shape::Line(tip, 0.06), Ink::Black);
                }
                diagram.fill(at, Shape::Disc(0.1), Ink::Black);
            }
            diagram.label([x, y + 1.45], name.clone());
            diagram.place(format!("region {name}"), middle, [2.0; 2]);
        }
        let region = |_: &Diagram, code, _: &str| [option(state, code).0];
        Some(diagram.with_moves((self, state, player), region).with_notes(KEY))
    }

    fn move_name(&self, regions: &Self::State, _: Player, code: MoveCode) -> String {
        let (index, parts) = option(regions, code);
        format!("turn {} into {}", spell(&regions[index..=index]), spell(parts))
    }

    fn family(&self) -> Option<String> {
        Some(String::new())
    }

    fn size_estimate(&self, regions: &Self::State) -> Size {
        let crosses = regions.iter().flatten().map(|&ends| f64::from(ends)).sum::<f64>() / 4.0;
        Size::new(9_f64.powf(crosses), 2.0 * crosses)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_game_lasts_5n_minus_2_moves() {
        for crosses in 1..=MOST_DRAWN_CROSSES as usize {
            let rules = Brussels { crosses };
            let mut layer = HashSet::from([rules.start()]);
            for _ in 0..5 * crosses - 2 {
                assert!(!layer.contains(&Vec::new()), "a game of {crosses} crosses ended early");
                let after = |state: &Vec<Region>| -> Vec<_> {
                    let codes = 0..options(state).count() as MoveCode;
                    codes.map(|code| rules.play(state, Player::One, code)).collect()
                };
                layer = layer.iter().flat_map(after).collect();
            }
            assert_eq!(layer, HashSet::from([Vec::new()]));
        }
    }

    #[test]
    fn one_cross_has_two_openings() {
        // Neighbouring ends leave a dead pocket and three ends; opposite ends leave two and two.
        let left: Vec<_> = options(&[smallvec![4]]).map(|(_, parts)| spell(parts)).collect();
        assert_eq!(left, ["(2)(2)", "(3)"]);
    }
}
