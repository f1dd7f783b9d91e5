//! A combined game seen as one board, so that it has the properties of one.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::combined::graph::Induction;
use crate::game::Player;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::text;
use crate::theory::dag::{GameDag, GameEdge, GameNode};

/// The open boards, sorted, and Player 1's lead.
type CombinedState = (SmallVec<[GameNode; 4]>, i32);

/// The combination as a single board: a node whose moves are those of all the boards. The move that
/// ends the combined game wins, draws or loses this board, by the sign of the final margin.
pub(crate) fn as_one_board(
    dag: &mut GameDag,
    boards: &[GameNode],
    lead: i32,
    budget: &Budget,
) -> Result<GameNode> {
    if let ([board], 0) = (boards, lead) {
        return Ok(*board);
    }
    let start = state(boards.into(), lead);
    let mut product = Flattening { dag, known: FxHashMap::default(), boards: boards.len(), budget };
    product.run(start.clone())?;
    Ok(product.known.get(&start).copied().unwrap_or(GameNode::FINISHED))
}

struct Flattening<'a> {
    dag: &'a mut GameDag,
    known: FxHashMap<CombinedState, GameNode>,
    boards: usize,
    budget: &'a Budget,
}

impl Induction for Flattening<'_> {
    type Node = CombinedState;
    type Edge = CombinedState;

    fn target(next: &CombinedState) -> CombinedState {
        next.clone()
    }

    fn is_valued(&self, state: &CombinedState) -> bool {
        state.0.is_empty() || self.known.contains_key(state)
    }

    fn list(
        &mut self,
        (boards, lead): &CombinedState,
        player: Player,
        edges: &mut Vec<CombinedState>,
    ) {
        for at in (0..boards.len()).filter(|&at| at == 0 || boards[at - 1] != boards[at]) {
            edges.extend(self.dag.options(boards[at], player).iter().map(|step| {
                let mut next = boards.clone();
                next[at] = step.to;
                state(next, lead + player.sign() * i32::from(step.gain))
            }));
        }
    }

    fn value(&mut self, state: CombinedState, edges: [&[CombinedState]; 2]) -> Result<()> {
        let mut options = Player::BOTH.map(|player| {
            let step = |next: &CombinedState| match self.known.get(next) {
                Some(&to) => GameEdge { to, gain: 0 },
                None => GameEdge {
                    to: GameNode::FINISHED,
                    gain: (player.sign() * next.1).signum() as i8,
                },
            };
            edges[player.index()].iter().map(step).collect()
        });
        self.known.insert(state, self.dag.intern(&mut options));
        Ok(())
    }

    fn fit(&mut self, stack_bytes: usize) -> Result<()> {
        let states = self.known.capacity() + stack_bytes / size_of::<CombinedState>();
        let bytes = states * (size_of::<CombinedState>() + 8 + 4 * self.boards) + self.dag.bytes();
        self.budget.fit(3.0 * bytes as f64, || {
            format!("listing over {} positions", text::count(self.known.len() as f64))
        })
    }
}

fn state(mut boards: SmallVec<[GameNode; 4]>, lead: i32) -> CombinedState {
    boards.retain(|node| *node != GameNode::FINISHED);
    boards.sort_unstable();
    (boards, lead)
}
