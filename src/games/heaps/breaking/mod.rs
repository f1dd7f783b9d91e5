//! Take-and-break games that no finite octal code describes. They are valued heap by heap, and no
//! period is proved for them.

mod grundys_game;
mod hexadecimal;

use std::f64::consts::PI;
use std::sync::OnceLock;

pub(crate) use grundys_game::GRUNDYS_GAME;
pub(crate) use hexadecimal::Hexadecimal;

use super::diagrams;
use super::multiset::{self, Heaps};
use crate::game::{Board, Diagram, Layout, MoveCode, Observable, Player, Rules, Size, Splitting};
use crate::support::error::Result;

/// No encoding has more actions.
const MOST_ACTIONS: u64 = 1 << 20;

trait BreakingRule: std::fmt::Debug + Send + Sync + Sized + 'static {
    /// A move's code holds its heap and each part in this many bits.
    const BITS: u32;
    const LARGEST_HEAP: u64 = (1 << Self::BITS) - 1;

    /// What each move in a heap leaves of it, largest first; 0 is no part.
    fn options(&self, heap: u64) -> impl Iterator<Item = [u64; 3]>;

    /// Roughly how many those are.
    fn option_count(&self, heap: f64) -> f64;

    fn is_live(&self, heap: &u64) -> bool {
        self.options(*heap).next().is_some()
    }

    fn board(self, heap: u64) -> Board {
        Board::new("", Breaking { rule: self, heap, first_actions: OnceLock::new() })
    }
}

struct Breaking<R> {
    rule: R,
    heap: u64,
    /// By the size of the heap.
    first_actions: OnceLock<Vec<u64>>,
}

impl<R: BreakingRule> Breaking<R> {
    fn decode(code: MoveCode) -> (u64, [u64; 3]) {
        let field = |at: u32| code >> (at * R::BITS) & R::LARGEST_HEAP;
        (field(0), [1, 2, 3].map(field))
    }

    fn first_action(&self, heap: u64) -> u64 {
        let firsts = self.first_actions.get_or_init(|| {
            let counts = (0..=R::LARGEST_HEAP).map(|heap| self.rule.options(heap).count() as u64);
            let firsts = counts.scan(0, |all, count| Some(std::mem::replace(all, *all + count)));
            firsts.take_while(|&first| first <= MOST_ACTIONS).collect()
        });
        firsts.get(heap as usize).copied().unwrap_or(u32::MAX.into())
    }
}

impl<R: BreakingRule> Rules for Breaking<R> {
    type State = Heaps;

    fn start(&self) -> Heaps {
        [self.heap].into_iter().filter(|heap| self.rule.is_live(heap)).collect()
    }

    fn moves(&self, heaps: &Heaps, _: Player, moves: &mut Vec<MoveCode>) {
        for heap in multiset::different(heaps) {
            let code = |parts: [u64; 3]| {
                parts.iter().rev().chain([&heap]).fold(0, |code, field| code << R::BITS | field)
            };
            moves.extend(self.rule.options(heap).map(code));
        }
    }

    fn play(&self, heaps: &Heaps, _: Player, code: MoveCode) -> Heaps {
        let (heap, parts) = Self::decode(code);
        multiset::replaced(heaps, heap, parts.into_iter().filter(|part| self.rule.is_live(part)))
    }

    fn can_move(&self, heaps: &Heaps, _: Player, _: &mut Vec<MoveCode>) -> bool {
        !heaps.is_empty()
    }

    fn spell(&self, heaps: &Heaps) -> String {
        multiset::spell(heaps)
    }

    fn parse_state(&self, text: &str) -> Result<Heaps> {
        multiset::parse(text, R::LARGEST_HEAP, |heap| self.rule.is_live(heap))
    }

    fn draw(&self, heaps: &Heaps) -> Vec<String> {
        multiset::draw(heaps)
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        diagrams::of_heaps((self, state, player))
    }

    fn move_name(&self, _: &Heaps, _: Player, code: MoveCode) -> String {
        let (heap, parts) = Self::decode(code);
        multiset::move_name(heap, &parts)
    }

    fn family(&self) -> Option<String> {
        Some(format!("{:?}", self.rule))
    }

    /// About as many states as the heap has partitions, by Hardy and Ramanujan.
    fn size_estimate(&self, heaps: &Heaps) -> Size {
        Size::of_parts(heaps, |&heap| {
            let heap = heap as f64;
            let partitions = (PI * (2.0 * heap / 3.0).sqrt()).exp() / (7.0 * heap);
            Size::new(partitions.max(heap + 1.0), self.rule.option_count(heap))
        })
    }

    fn as_splitting(&self) -> Option<&dyn Splitting<State = Heaps>> {
        Some(self)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Heaps>> {
        Some(self)
    }
}

impl<R: BreakingRule> Splitting for Breaking<R> {
    fn split(&self, heaps: &Heaps, parts: &mut Vec<Heaps>) {
        parts.extend(heaps.chunks(1).map(Heaps::from_slice));
    }
}

/// Each size of heap has its own run of actions.
impl<R: BreakingRule> Observable for Breaking<R> {
    fn layout(&self, heaps: &Heaps) -> Layout {
        multiset::layout(heaps)
    }

    fn observe(&self, heaps: &Heaps, _: Player, layout: Layout, cells: &mut [u8]) {
        multiset::observe(heaps, layout, cells);
    }

    fn action_count(&self, heaps: &Heaps) -> u64 {
        heaps.first().map_or(0, |heap| self.first_action(heap + 1))
    }

    fn actions(
        &self,
        _: &Heaps,
        _: Player,
        _: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        for same in moves.chunk_by(|&a, &b| Self::decode(a).0 == Self::decode(b).0) {
            actions
                .extend((self.first_action(Self::decode(same[0]).0) as usize..).take(same.len()));
        }
    }
}
