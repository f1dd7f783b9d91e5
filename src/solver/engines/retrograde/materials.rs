//! The slices of a game that numbers its [endgames](crate::game::Endgames): one for each material.
//!
//! The moves within a material are counted by moving backwards, just as they are taken back later. So the
//! counts fit, however the game treats symmetry.

use std::collections::hash_map::Entry;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::axis::{Moves, Slice, Sources};
use crate::combined::{BoardStateCache, Ending};
use crate::game::{Board, BoardResult, Player, Status, Unmoves};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::progress::Task;
use crate::support::sync::locked;
use crate::support::text;

/// For both players: a summary, where the exits are, about two of those, and a score.
const BYTES_A_STATE: f64 = 40.0;
const STATES_AT_A_TIME: usize = 1 << 14;

#[derive(Clone)]
struct Material {
    /// A board that has it.
    like: Board,
    /// The axis's numbers for its states.
    states: Range<u32>,
    unmoves: Arc<Unmoves>,
}

struct Generation<'a> {
    /// Those that have come up, by key.
    materials: Mutex<IndexMap<u128, Material, FxBuildHasher>>,
    ending: Ending,
    budget: &'a Budget,
    task: Task,
}

/// The conversions from some states.
#[derive(Default)]
struct Exits {
    /// By player: each state's count, and where they lead.
    lists: [(Vec<u32>, Vec<u32>); 2],
    /// By key: the index of each material among them, and the number of its first state.
    materials: FxHashMap<u128, (usize, u32)>,
}

/// Adds the slices that can follow from some boards. Gives the number of each one's first state, by key.
pub(super) fn add_slices(
    slices: &mut Vec<Slice>,
    boards: &[&Board],
    ending: Ending,
    budget: &Budget,
) -> Result<FxHashMap<u128, u32>> {
    let task = budget.task("states numbered", None);
    let generation = Generation { materials: Mutex::default(), ending, budget, task };
    // The first board's rules number them all.
    let mut arena = boards[0].arena();
    for &board in boards.iter().filter(|board| !board.is_finished()) {
        let id = arena.insert(board);
        let like = board.at(arena.instance(id), Status::Open);
        generation.fit(like.instance.endgame_states().unwrap_or(0.0), board)?;
        arena.locate(id).map(|(key, _)| generation.material(key, || like)).transpose()?;
    }
    // By slice: those that it leads to.
    let mut successors = vec![Vec::new()];
    loop {
        let new =
            Vec::from_iter(locked(&generation.materials).values().skip(slices.len() - 1).cloned());
        if new.is_empty() {
            break;
        }
        let new = new.into_par_iter().map(|material| generation.slice(material));
        for (slice, leads_to) in new.collect::<Result<Vec<_>>>()? {
            slices.push(slice);
            successors.push(leads_to);
        }
    }
    set_heights(slices, &successors)?;
    Ok(locked(&generation.materials).iter().map(|(&key, it)| (key, it.states.start)).collect())
}

fn set_heights(slices: &mut [Slice], successors: &[Vec<usize>]) -> Result<()> {
    for _ in 0..slices.len() {
        let mut has_changed = false;
        for (at, leads_to) in successors.iter().enumerate().skip(1).rev() {
            let height = 1 + leads_to.iter().map(|&next| slices[next].height).max().unwrap_or(0);
            has_changed |= std::mem::replace(&mut slices[at].height, height) != height;
        }
        if !has_changed {
            return Ok(());
        }
    }
    Err(Error::input("the game's `Endgames` let play come back to a material that it has left"))
}

impl Generation<'_> {
    fn fit(&self, states: f64, board: &Board) -> Result<()> {
        let what = || format!("a table of the {} or so states of {board}", text::count(states));
        self.budget.fit(states * BYTES_A_STATE, what)?;
        super::check_index(states, what)
    }

    /// The index of a material's slice, and the number of its first state.
    fn material(&self, key: u128, like: impl FnOnce() -> Board) -> Result<(usize, u32)> {
        let mut materials = locked(&self.materials);
        if !materials.contains_key(&key) {
            let (like, first) = (like(), materials.last().map_or(1, |(_, last)| last.states.end));
            let (len, unmoves) = like.instance.material().expect("it has located the state");
            self.fit(f64::from(first) + len, &like)?;
            let states = first..first + len as u32;
            materials.insert(key, Material { like, states, unmoves: unmoves.into() });
        }
        let (index, _, material) = materials.get_full(&key).expect("it has just been added");
        Ok((index + 1, material.states.start))
    }

    /// Gives the slices that it leads to as well.
    fn slice(&self, material: Material) -> Result<(Slice, Vec<usize>)> {
        let (first, len) = (material.states.start, material.states.len());
        let (mut moves, mut leads_to) = ([len; 2].map(Moves::none), Vec::new());
        let parts = (0..len).into_par_iter().step_by(STATES_AT_A_TIME).map(|start| {
            self.count_moves(&material, start..len.min(start + STATES_AT_A_TIME), &moves)
        });
        let parts = parts.collect::<Result<Vec<_>>>()?;
        for (player, moves) in moves.iter_mut().enumerate() {
            let lists = || parts.iter().map(|part| &part.lists[player]);
            let mut total = 0;
            moves.bounds = Vec::with_capacity(len + 1);
            moves.bounds.push(0);
            moves.bounds.extend(lists().flat_map(|it| &it.0).map(|count| {
                total += count;
                total
            }));
            moves.exits = Vec::from_iter(lists().map(|it| &it.1[..])).concat();
        }
        leads_to.extend(parts.iter().flat_map(|part| part.materials.values().map(|it| it.0)));
        Ok((
            Slice { first, moves, sources: Sources::Unmoves(material.unmoves), height: 0 },
            leads_to,
        ))
    }

    /// Adds the moves to some states to the summaries of their sources, and finds their own conversions.
    fn count_moves(
        &self,
        Material { like, unmoves, .. }: &Material,
        numbers: Range<usize>,
        moves: &[Moves; 2],
    ) -> Result<Exits> {
        self.budget.check()?;
        self.task.add(numbers.len() as u64);
        let (mut cache, mut exits) = (BoardStateCache::new(like, self.ending), Exits::default());
        let (like_id, mut sources, mut codes) = (cache.arena.insert(like), Vec::new(), Vec::new());
        for number in numbers {
            cache.arena.rewind(0);
            let Some(id) = cache.arena.numbered(like_id, number as u32) else {
                exits.lists.iter_mut().for_each(|(counts, _)| counts.push(0));
                continue;
            };
            for (player, Moves { summaries, .. }) in Player::BOTH.into_iter().zip(moves) {
                let gain = |end: BoardResult| (player.sign() * end.points()) as i8;
                unmoves(number as u32, player, &mut sources);
                let end = (!sources.is_empty()).then(|| cache.result(id, player)).flatten();
                end.inspect(|_| summaries[number].set_arrives_finished());
                for source in sources.drain(..).map(|source| &summaries[source as usize]) {
                    end.map_or_else(|| source.add_moves(1), |end| source.add_finishing(gain(end)));
                }
                let (counts, targets) = &mut exits.lists[player.index()];
                let before = targets.len();
                cache.arena.conversions(id, player, &mut codes);
                for code in codes.drain(..) {
                    let (next, end) = cache.play(id, player, code);
                    if let Some(end) = end {
                        summaries[number].add_finishing(gain(end));
                    } else if let Some((key, offset)) = cache.arena.locate(next) {
                        let board = || like.at(cache.arena.instance(next), Status::Open);
                        let (_, first) = match exits.materials.entry(key) {
                            Entry::Occupied(known) => *known.get(),
                            Entry::Vacant(new) => *new.insert(self.material(key, board)?),
                        };
                        targets.push(first + offset);
                    }
                }
                counts.push((targets.len() - before) as u32);
            }
        }
        Ok(exits)
    }
}
