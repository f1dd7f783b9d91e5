//! A finite table that answers for heaps of every size.
//!
//! Suppose each heap's axis has a [`Cycle`] across the whole table. Give every larger position the
//! value of its reduced one. Those values obey the minimax rule, because each move from a large
//! heap reduces to the same move from a heap inside the table. Only the true values obey it.
//!
//! Of several like boards only the first has axes of its own. The others share one, as a multiset.

use ndarray::{ArrayD, Axis, IxDyn};
use smallvec::SmallVec;

use super::slot::Slot;
use crate::game::Player;
use crate::solver::engines::table::Table;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::text;
use crate::theory::dag::{DagCompiler, GameNode};
use crate::theory::heaps::bounded::Heap;
use crate::theory::multisets::{multisets, next_multiset};
use crate::theory::period::Cycle;

/// The search for a period gives up at a table of this many cells,
const MOST_CELLS: f64 = 1e8;
/// or when comparing the windows along one axis would take this many steps,
const MOST_COMPARISONS: f64 = 2e9;
const LONGEST_AXIS: u64 = 1 << 20;
/// or when listing every size of a sum would pass this many states.
const MOST_STATES_OF_SUMS: f64 = 2e7;

/// The state of one board, or of one heap in a sum.
#[derive(Clone, Copy)]
pub(crate) enum SlotState {
    GameNode(GameNode),
    /// A heap's size and its [phase](Heap::phases).
    Tokens(u64, usize),
}

/// The boards that have one slot.
struct Group {
    slot: Slot,
    /// Each board's index, and that of its first filling.
    boards: Vec<(usize, usize)>,
    /// By heap: how many sizes are listed.
    lengths: Vec<u64>,
    cycles: Vec<Cycle>,
    /// By state, which counts through the sizes and phases of the heaps.
    nodes: Vec<GameNode>,
    /// The number of multisets of `boards + 1` boards out of `states`, as `[boards][states]`.
    multisets: Vec<Vec<usize>>,
}

pub(crate) struct PeriodicTable {
    /// For each group the axes of its first board, then that of the others. The last axis is for
    /// the player to move.
    margins: Vec<i16>,
    groups: Vec<Group>,
}

impl Group {
    /// The lengths of the first board's axes.
    fn axes(&self) -> Vec<usize> {
        let axis = |(heap, &length): (&Heap, &u64)| length as usize * heap.phases();
        match self.slot {
            Slot::Fixed(_) => vec![self.nodes.len()],
            _ => self.slot.heaps().iter().zip(&self.lengths).map(axis).collect(),
        }
    }

    fn cells(&self) -> f64 {
        let states: f64 = self.axes().into_iter().map(|length| length as f64).product();
        states * multisets(states.min(1e12) as usize, self.boards.len() - 1)
    }

    fn is_affordable(&self) -> bool {
        let is_short = |(heap, &length): (&Heap, &u64)| {
            length <= LONGEST_AXIS && length as f64 * heap.window as f64 <= MOST_COMPARISONS
        };
        self.slot.heaps().iter().zip(&self.lengths).all(is_short)
            && self.slot.states_in_sums(&self.lengths) <= MOST_STATES_OF_SUMS
    }

    fn others(&self) -> usize {
        self.multisets.last().map_or(1, |counts| counts[self.nodes.len()])
    }

    /// The place, among the group's cells, of the first board's state and the others' in rising order.
    fn cell(&self, first: usize, others: &[usize]) -> usize {
        let below = others.iter().zip(&self.multisets).map(|(&state, counts)| counts[state]);
        first * self.others() + below.sum::<usize>()
    }

    fn state(&self, fillings: &[SlotState]) -> usize {
        let own = fillings[..self.lengths.len().max(1)].iter().enumerate();
        own.fold(0, |state, (at, filling)| match *filling {
            SlotState::Tokens(tokens, phase) => {
                let size =
                    state * self.lengths[at] as usize + self.cycles[at].reduce(tokens) as usize;
                size * self.slot.heaps()[at].phases() + phase
            }
            SlotState::GameNode(node) => self.nodes.partition_point(|&other| other < node),
        })
    }
}

impl PeriodicTable {
    /// Grows a table until every heap's axis repeats; `None` if that takes too large a table.
    pub(crate) fn find(
        slots: &[Slot],
        compiler: &mut DagCompiler,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let mut groups = group(slots, compiler);
        // A cell of many like boards takes longer to look up.
        let most = groups.iter().map(|group| group.boards.len()).fold(4, usize::max);
        let most_cells = MOST_CELLS / (most as f64 / 4.0).powi(2);
        loop {
            let cells: f64 = groups.iter().map(Group::cells).product();
            if cells > most_cells || !groups.iter().all(Group::is_affordable) {
                return Ok(None);
            }
            budget.fit(cells * 8.0, || format!("a table of {} cells", text::count(cells)))?;
            let (mut roots, mut shape) = (vec![Vec::new(); slots.len()], Vec::new());
            for group in &mut groups {
                group.nodes = group.slot.nodes(&group.lengths, compiler, budget)?;
                let counts = |boards| {
                    Vec::from_iter((0..=group.nodes.len()).map(|it| multisets(it, boards) as usize))
                };
                group.multisets = (1..group.boards.len()).map(counts).collect();
                group.boards.iter().for_each(|&(board, _)| roots[board].clone_from(&group.nodes));
                shape.extend(group.axes().into_iter().chain([group.others()]));
            }
            let table = Table::fill(&compiler.dag, &roots, budget)?;
            let mut margins = ArrayD::zeros(IxDyn(&[&shape[..], &[2]].concat()));
            let boards = &mut vec![GameNode::FINISHED; slots.len()];
            copy(&table, &groups, boards, margins.as_slice_mut().unwrap_or_default(), budget)?;
            if find_cycles(&mut groups, &margins, budget)? {
                return Ok(Some(Self { margins: margins.into_raw_vec_and_offset().0, groups }));
            }
        }
    }

    /// Player 1's points minus Player 2's from here on, when it is `player`'s turn. Each heap is
    /// filled by tokens, and a fixed board by a node that its play can reach.
    pub(crate) fn margin(&self, fillings: &[SlotState], player: Player) -> i32 {
        let cell = self.groups.iter().fold(0, |cell, group| {
            let states = group.boards.iter().map(|&(_, first)| group.state(&fillings[first..]));
            let mut states = SmallVec::<[usize; 12]>::from_iter(states);
            states.sort_unstable();
            cell * group.nodes.len() * group.others() + group.cell(states[0], &states[1..])
        });
        i32::from(self.margins[2 * cell + player.index()])
    }

    /// Those of a board's heaps.
    pub(crate) fn cycles(&self, board: usize) -> &[Cycle] {
        let has = |group: &&Group| group.boards.iter().any(|&(own, _)| own == board);
        self.groups.iter().find(has).map_or(&[], |group| &group.cycles)
    }

    pub(crate) fn cells(&self) -> usize {
        self.margins.len()
    }
}

fn group(slots: &[Slot], compiler: &DagCompiler) -> Vec<Group> {
    let (mut groups, mut filling) = (Vec::<Group>::new(), 0);
    for (board, slot) in slots.iter().enumerate() {
        match groups.iter_mut().find(|group| group.slot.is_like(slot)) {
            Some(group) => group.boards.push((board, filling)),
            None => groups.push(Group {
                slot: slot.clone(),
                boards: vec![(board, filling)],
                lengths: slot
                    .heaps()
                    .iter()
                    .map(|it| it.regular_from + 2 * it.window + 2)
                    .collect(),
                cycles: Vec::new(),
                nodes: match slot {
                    Slot::Fixed(node) => compiler.dag.reachable(&[*node]),
                    _ => Vec::new(),
                },
                multisets: Vec::new(),
            }),
        }
        filling += slot.heaps().len().max(1);
    }
    groups
}

/// Gives whether every heap's axis repeats, and lengthens those that do not.
fn find_cycles(groups: &mut [Group], margins: &ArrayD<i16>, budget: &Budget) -> Result<bool> {
    let (mut axis, mut complete) = (0, true);
    for group in groups {
        group.cycles.clear();
        for (at, heap) in group.slot.heaps().iter().enumerate() {
            budget.check()?;
            let slices = Vec::from_iter(margins.axis_chunks_iter(Axis(axis + at), heap.phases()));
            match Cycle::find(&slices, heap.regular_from, heap.window) {
                Some(cycle) => group.cycles.push(cycle),
                None => (group.lengths[at], complete) = (group.lengths[at] * 3 / 2, false),
            }
        }
        axis += group.axes().len() + 1;
    }
    Ok(complete)
}

/// Lays out the table's values for every state of the groups, given the nodes of the other boards.
fn copy(
    table: &Table,
    groups: &[Group],
    boards: &mut [GameNode],
    margins: &mut [i16],
    budget: &Budget,
) -> Result<()> {
    let Some((group, later)) = groups.split_first() else {
        margins.copy_from_slice(&Player::BOTH.map(|player| table.margin(boards, player) as i16));
        return budget.check();
    };
    let width = margins.len() / group.nodes.len() / group.others();
    let mut others = SmallVec::<[usize; 12]>::from_elem(0, group.boards.len() - 1);
    loop {
        for (&(board, _), &state) in group.boards[1..].iter().zip(&others) {
            boards[board] = group.nodes[state];
        }
        for (first, &node) in group.nodes.iter().enumerate() {
            boards[group.boards[0].0] = node;
            let cells = &mut margins[width * group.cell(first, &others)..][..width];
            copy(table, later, boards, cells, budget)?;
        }
        if !next_multiset(&mut others, group.nodes.len()) {
            return Ok(());
        }
    }
}
