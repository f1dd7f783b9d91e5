//! Numbering the states of several boards.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::dag::{GameDag, GameNode};

const ABSENT: u32 = u32::MAX;

/// A set of nodes that play cannot leave, numbered so that every move leads to a lower number.
pub(super) struct Shape {
    /// By node.
    numbers: Vec<u32>,
    /// The longest play from each.
    depths: Vec<u32>,
    steps: Steps,
    /// Of both players, from all states.
    moves: usize,
    /// The most depth that one move loses.
    pub(super) longest_drop: u32,
}

/// Where each player's moves lead from each numbered state, and what they gain.
#[derive(Clone)]
pub(super) struct Steps {
    bounds: Vec<usize>,
    steps: Vec<(u32, i8)>,
    /// By state: whether each player also has all the moves of the state before, which are then
    /// not listed again. So the best of them need not be found again either.
    extends: Vec<bool>,
}

impl Steps {
    /// `list` adds a state's steps for a player, apart from those that it `extends`.
    fn collect(
        extends: Vec<bool>,
        mut list: impl FnMut(usize, bool, Player, &mut Vec<(u32, i8)>),
    ) -> Self {
        let (mut bounds, mut steps) = (vec![0], Vec::new());
        for (state, &extends) in extends.iter().enumerate() {
            for player in Player::BOTH {
                list(state, extends, player, &mut steps);
                bounds.push(steps.len());
            }
        }
        Self { bounds, steps, extends }
    }

    /// Those that are listed for this state.
    #[inline(always)]
    pub(super) fn from(&self, state: usize, side: usize) -> &[(u32, i8)] {
        &self.steps[self.bounds[2 * state + side]..self.bounds[2 * state + side + 1]]
    }

    #[inline(always)]
    pub(super) fn extends(&self, state: usize) -> bool {
        self.extends[state]
    }
}

impl Shape {
    /// `members` is sorted, as [`GameDag::reachable`] gives it.
    pub(super) fn new(dag: &GameDag, members: &[GameNode]) -> Self {
        let mut numbers = vec![ABSENT; members.last().map_or(0, |last| last.index() + 1)];
        members.iter().zip(0..).for_each(|(node, number)| numbers[node.index()] = number);
        let options = |state: usize, player| dag.options(members[state], player);
        let extends = |state: usize| {
            let has_all = |player| options(state, player).starts_with(options(state - 1, player));
            let is_same = |state: usize| dag.has_same_options(members[state]);
            state > 1
                && has_all(Player::One)
                && (is_same(state) && is_same(state - 1) || has_all(Player::Two))
        };
        let mut moves = 0;
        let steps = Steps::collect(
            (0..members.len()).map(extends).collect(),
            |state, extends, player, steps| {
                let (all, known) = (
                    options(state, player),
                    if extends { options(state - 1, player).len() } else { 0 },
                );
                steps.extend(all[known..].iter().map(|step| (numbers[step.to.index()], step.gain)));
                moves += all.len();
            },
        );
        let (mut depths, mut longest_drop, mut range) = (Vec::<u32>::new(), 0, None);
        for state in 0..members.len() {
            let below = (0..2).flat_map(|side| steps.from(state, side));
            range = below.fold(range.filter(|_| steps.extends(state)), |range, &(to, _)| {
                let (depth, (least, most)) = (depths[to as usize], range.unwrap_or((u32::MAX, 0)));
                Some((depth.min(least), depth.max(most)))
            });
            depths.push(range.map_or(0, |(_, most)| most + 1));
            longest_drop = longest_drop.max(range.map_or(0, |(least, most)| most + 1 - least));
        }
        Self { numbers, depths, steps, moves, longest_drop }
    }

    pub(super) fn len(&self) -> usize {
        self.depths.len()
    }

    pub(super) fn depth(&self) -> usize {
        self.depths.iter().max().map_or(0, |&depth| depth as usize)
    }

    #[inline]
    pub(super) fn number(&self, node: GameNode) -> Option<u32> {
        self.numbers.get(node.index()).copied().filter(|&number| number != ABSENT)
    }

    /// Alone along or across the rows, a board is spared the moves that its states extend.
    pub(super) fn moves_per_state(&self, is_alone: bool) -> f64 {
        (if is_alone { self.steps.steps.len() } else { self.moves }) as f64 / self.len() as f64
    }
}

/// Boards of one shape. Their order does not matter, so they are numbered as a multiset.
struct Axis {
    shape: Arc<Shape>,
    boards: Vec<usize>,
    /// State `s` at place `i` of the sorted multiset adds `weights[i][s]` to the product's number.
    weights: Vec<Vec<usize>>,
    stride: usize,
}

/// The states of a [`Product`]'s boards, axis by axis and sorted within each.
pub(super) type States = SmallVec<[u32; 16]>;

/// Some boards taken together, numbered so that every move leads to a lower number.
pub(super) struct Product {
    axes: Vec<Axis>,
    len: usize,
}

impl Product {
    /// Each part is a shape and the boards that have it.
    pub(super) fn new(parts: impl Iterator<Item = (Arc<Shape>, Vec<usize>)>) -> Self {
        let (mut axes, mut len) = (Vec::new(), 1);
        for (shape, boards) in parts.filter(|(_, boards)| !boards.is_empty()) {
            // The combinatorial number system: each row sums the one before it.
            let mut row: Vec<usize> = (0..=shape.len()).map(|state| state * len).collect();
            let mut weights = vec![row.clone()];
            for _ in 1..boards.len() {
                (1..row.len()).for_each(|state| row[state] += row[state - 1]);
                weights.push(row.clone());
            }
            let stride = std::mem::replace(&mut len, row[shape.len()]);
            axes.push(Axis { shape, boards, weights, stride });
        }
        Self { axes, len }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn longest_drop(&self) -> usize {
        self.axes.iter().map(|axis| axis.shape.longest_drop as usize).max().unwrap_or(0)
    }

    /// The number and depth of the state in which every board has its node from `nodes`.
    #[inline]
    pub(super) fn locate(&self, nodes: &[GameNode]) -> Option<(usize, usize)> {
        let (mut number, mut depth, mut states) = (0, 0, States::new());
        for axis in &self.axes {
            states.clear();
            for &board in &axis.boards {
                states.push(axis.shape.number(nodes[board])?);
            }
            states.sort_unstable();
            for (&state, weights) in states.iter().zip(&axis.weights) {
                number += weights[state as usize];
                depth += axis.shape.depths[state as usize] as usize;
            }
        }
        Some((number, depth))
    }

    pub(super) fn states(&self, mut number: usize) -> States {
        let mut states = States::new();
        for axis in self.axes.iter().rev() {
            for (place, weights) in axis.weights.iter().enumerate().rev() {
                let state = match place {
                    0 => number / axis.stride,
                    _ => weights.partition_point(|&weight| weight <= number) - 1,
                };
                number -= weights[state];
                states.push(state as u32);
            }
        }
        states.reverse();
        states
    }

    /// The longest play from each state, in order.
    pub(super) fn depths(&self) -> Vec<u32> {
        let mut all = vec![0];
        for axis in &self.axes {
            // The multisets whose greatest state is `top` follow all those of smaller states.
            for weights in &axis.weights {
                let mut grown = Vec::with_capacity(weights[axis.shape.len()]);
                for (top, depth) in axis.shape.depths.iter().enumerate() {
                    let below = weights[top + 1] - weights[top];
                    grown.extend(all[..below].iter().map(|rest| rest + depth));
                }
                all = grown;
            }
        }
        all
    }

    /// Calls `visit` with the number that each move of `side` leads to, the depth that it loses and
    /// what it gains. Moves on boards in the same state count once. `only_new` leaves out the moves
    /// that a state [extends](Steps::extends).
    #[inline]
    pub(super) fn each_step(
        &self,
        number: usize,
        states: &[u32],
        (side, only_new): (usize, bool),
        mut visit: impl FnMut(usize, usize, i8),
    ) {
        let mut rest = states;
        for Axis { shape, weights, .. } in &self.axes {
            let states;
            (states, rest) = rest.split_at(weights.len());
            for (place, &from) in states.iter().enumerate() {
                if place > 0 && states[place - 1] == from {
                    continue;
                }
                // The options rise, so taking them in reverse sinks the moved board step by step.
                let (mut hole, mut others) = (place, number - weights[place][from as usize]);
                for listed in (0..=from as usize).rev() {
                    for &(to, gain) in shape.steps.from(listed, side).iter().rev() {
                        while hole > 0 && states[hole - 1] > to {
                            let passed = states[hole - 1] as usize;
                            others = others + weights[hole][passed] - weights[hole - 1][passed];
                            hole -= 1;
                        }
                        let drop = shape.depths[from as usize] - shape.depths[to as usize];
                        visit(others + weights[hole][to as usize], drop as usize, gain);
                    }
                    if only_new || !shape.steps.extends(listed) {
                        break;
                    }
                }
            }
        }
    }

    /// The steps of its board, if it has just one.
    pub(super) fn lone_steps(&self) -> Option<&Steps> {
        match &self.axes[..] {
            [axis] if axis.boards.len() == 1 => Some(&axis.shape.steps),
            _ => None,
        }
    }

    /// Every move from every state, listed.
    pub(super) fn steps(&self, budget: &Budget) -> Result<Steps> {
        if let Some(steps) = self.lone_steps() {
            return Ok(steps.clone());
        }
        let steps = Steps::collect(vec![false; self.len], |number, _, player, steps| {
            if budget.is_over() {
                return;
            }
            self.each_step(number, &self.states(number), (player.index(), false), |to, _, gain| {
                steps.push((to as u32, gain))
            });
        });
        budget.check().map(|()| steps)
    }
}
