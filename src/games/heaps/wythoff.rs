//! Wythoff's game.

use super::diagrams;
use super::observation;
use super::subtraction::draw_pile;
use crate::game::{Board, Diagram, Layout, MoveCode, Observable, Player, Rules, Size, spelling};
use crate::games::catalogue::Entry;
use crate::support::error::{Error, Result};

const LARGEST_HEAP: u64 = 1_000_000_000_000;

pub(crate) const WYTHOFF: Entry = Entry {
    name: "wythoff",
    forms: &["wythoff(a,b)"],
    rules: "Take any number of tokens from one of two heaps, or the same number from both. The last \
            move wins.",
    examples: &["wythoff(3,5)", "wythoff(4,4)"],
    heap: None,
    files: &[],
    build: &|arguments| {
        arguments.count(&[2])?;
        let heap = |index| arguments.number(index, "a heap", 0..=LARGEST_HEAP);
        Ok(Board::new("wythoff", Wythoff([heap(0)?, heap(1)?])))
    },
};

/// The moves take one token from the first heap, from the second and from both, then two, and so on.
struct Wythoff([u64; 2]);

impl Rules for Wythoff {
    type State = [u64; 2];

    fn start(&self) -> Self::State {
        self.0
    }

    fn moves(&self, &[first, second]: &Self::State, _: Player, moves: &mut Vec<MoveCode>) {
        for (from, most) in (0..).zip([first, second, first.min(second)]) {
            moves.extend((0..most).map(|more| 3 * more + from));
        }
    }

    fn play(&self, heaps: &Self::State, _: Player, code: MoveCode) -> Self::State {
        let taken = |spared| if code % 3 == spared { 0 } else { code / 3 + 1 };
        [heaps[0] - taken(1), heaps[1] - taken(0)]
    }

    fn can_move(&self, heaps: &Self::State, _: Player, _: &mut Vec<MoveCode>) -> bool {
        *heaps != [0, 0]
    }

    fn canonical(&self, &[first, second]: &Self::State) -> Self::State {
        [first.min(second), first.max(second)]
    }

    fn spell(&self, [first, second]: &Self::State) -> String {
        format!("{first} {second}")
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        let heap = |text| spelling::number(text, "a heap", 0..=LARGEST_HEAP);
        let (first, second) =
            text.split_once(' ').ok_or_else(|| Error::input("expected two heaps, as in `3 5`"))?;
        Ok([heap(first)?, heap(second)?])
    }

    fn draw(&self, heaps: &Self::State) -> Vec<String> {
        heaps.map(draw_pile).concat()
    }

    fn diagram(&self, state: &Self::State, player: Player) -> Option<Diagram> {
        let [first, second] = state.map(diagrams::pile);
        let (counts, mut diagram) = ([first.places.len(), second.places.len()], Diagram::default());
        if (0..2).any(|heap| counts[heap] as u64 != state[heap]) {
            return None;
        }
        diagram.insert(first, [0.0; 2], |name| format!("{name} from first"));
        diagram.insert(second, [diagram.size[0] + 0.7, 0.0], |name| format!("{name} from second"));
        // A move on both heaps is offered at the token of the first.
        Some(diagram.with_moves((self, state, player), |_, code, _| {
            [code as usize / 3 + if code % 3 == 1 { counts[0] } else { 0 }]
        }))
    }

    fn moves_called(
        &self,
        &[first, second]: &Self::State,
        _: Player,
        name: &str,
        moves: &mut Vec<MoveCode>,
    ) {
        let Some(taken @ 1..) = spelling::numbers_in(name).next() else { return };
        let heaps = (0..).zip([first, second, first.min(second)]);
        moves.extend(
            heaps.filter(|&(_, most)| taken <= most).map(|(from, _)| 3 * (taken - 1) + from),
        );
    }

    fn move_name(&self, _: &Self::State, _: Player, code: MoveCode) -> String {
        format!("take {} from {}", code / 3 + 1, ["first", "second", "both"][code as usize % 3])
    }

    fn family(&self) -> Option<String> {
        Some(String::new())
    }

    fn size_estimate(&self, heaps: &Self::State) -> Size {
        let [first, second] = heaps.map(|heap| heap as f64 + 1.0);
        Size::new(first * second, first + second)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = Self::State>> {
        Some(self)
    }
}

impl Observable for Wythoff {
    fn layout(&self, heaps: &Self::State) -> Layout {
        observation::layout(2, heaps[0].max(heaps[1]))
    }

    fn observe(&self, heaps: &Self::State, _: Player, layout: Layout, cells: &mut [u8]) {
        (0..2).for_each(|index| observation::observe(index, heaps[index], layout, cells));
    }

    fn action_count(&self, heaps: &Self::State) -> u64 {
        3 * heaps[0].max(heaps[1])
    }

    fn actions(
        &self,
        _: &Self::State,
        _: Player,
        _: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        actions.extend(moves.iter().map(|&code| code as usize));
    }
}
