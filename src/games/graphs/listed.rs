//! A board whose rules are slow or can fail, as another language's can. They are asked about each
//! state once, and the answers are kept.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use sha2::{Digest, Sha256};

use super::cycles;
use crate::game::instance::Instance;
use crate::game::{Board, BoardResult, Layout, MoveCode, Observable, Player, Rules, Scoring, Size};
use crate::games::operators::Operator;
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::{digest, memory, text};

/// The room for the lists to double is checked once in so many states.
const STATES_BETWEEN_CHECKS: usize = 1024;

/// All that the rules say of one state.
#[derive(Default)]
pub struct Description {
    /// See [`Rules::spell`].
    pub spelling: String,
    /// See [`Rules::draw`]. Without lines, the spelling is drawn.
    pub picture: Vec<String>,
    /// How the board has ended, if it has. Only a board of [`Scoring::Declared`] has results.
    pub result: Option<BoardResult>,
    /// Each player's moves: a name, and the number of the state that it leads to.
    pub moves: [Vec<(String, usize)>; 2],
    /// The rows of symbols that each player sees; none if the game has no observation of its own.
    pub grids: [Vec<Vec<u8>>; 2],
}

/// Lists a board. `describe` is asked about the states in turn. It numbers them from 0 at the start,
/// in the order that its moves meet them.
///
/// # Errors
///
/// If `describe` fails, there are over `most_states`, there is a cycle and the board may not loop, or
/// two states, or two moves of one, cannot be told apart.
pub fn list_board(
    name: &str,
    (scoring, may_loop): (Scoring, bool),
    most_states: usize,
    budget: &Budget,
    mut describe: impl FnMut(usize) -> Result<Description>,
) -> Result<Board> {
    let (states, names, exits, cells) = Default::default();
    let mut listed = ListedBoard {
        name: name.to_owned(),
        digest: OnceLock::new(),
        scoring,
        can_loop: false,
        states,
        names,
        exits,
        bounds: vec![0],
        layout: None,
        cells,
    };
    let (mut met, task) = (1, budget.task("states listed", None));
    while listed.states.len() < met {
        budget.check()?;
        if listed.states.len().is_multiple_of(STATES_BETWEEN_CHECKS) {
            memory::require_room(
                (8 << 20) + 200 * met + 16 * listed.exits.len() + listed.cells.len(),
            )?;
        }
        let described = describe(listed.states.len())?;
        met = described.moves.iter().flatten().fold(met, |met, (_, next)| met.max(next + 1));
        listed.add(described).map_err(|cause| Error::input(format!("in {name}, {cause}")))?;
        if met > most_states.min(u32::MAX as usize) {
            let most = text::count(most_states as f64);
            return Err(Error::limit(format!("{name} has over {most} states, or never ends")));
        }
        task.add(1);
    }
    let targets =
        |state: usize| listed.exits[listed.bounds[2 * state]..listed.bounds[2 * state + 2]].iter();
    let cycle = cycles::find(met, |state| targets(state).map(|exit| exit.to as usize));
    listed.can_loop = cycle.is_some();
    if let Some(cycle) = cycle.filter(|_| !may_loop) {
        let cycle = cycles::show(&cycle, |state| &listed.states[state].spelling);
        return Err(Error::input(format!("{name} has a cycle: {cycle}"))
            .with_help("every line of play must end, even if one player moves twice running, unless the rules set `can_loop`"));
    }
    listed.check_observations().map_err(|cause| Error::input(format!("in {name}, {cause}")))?;
    Ok(Board::new(name, listed))
}

/// The SHA-256 of each listed board that is among `boards` or part of one, by its name. It covers
/// the states, moves, results and observations, and is the same in every process.
pub(crate) fn digests(boards: &[Board]) -> BTreeMap<String, String> {
    let (mut found, mut pending) = (BTreeMap::new(), boards.to_vec());
    while let Some(board) = pending.pop() {
        if let Some(listed) =
            Instance::<ListedBoard>::of(board.instance.as_ref()).map(Instance::rules)
        {
            found.insert(listed.name.clone(), listed.digest.get_or_init(|| listed.hash()).clone());
        }
        pending.extend(board.unamended().cloned());
        match board.operator() {
            Some(Operator::Sum(parts) | Operator::Options(parts)) => pending.extend(parts),
            Some(Operator::Negative(part) | Operator::Chosen(part)) => pending.push(part),
            Some(Operator::Numeral(_)) | None => {}
        }
    }
    found
}

/// A state is its number, and a move its place among the exits.
struct ListedBoard {
    name: String,
    digest: OnceLock<String>,
    scoring: Scoring,
    can_loop: bool,
    /// By their spelling in lower case.
    states: IndexMap<Box<str>, State, FxBuildHasher>,
    names: IndexSet<String, FxBuildHasher>,
    exits: Vec<ListedMove>,
    /// Player `p`'s exits from state `n` lie between entries `2n + p` and `2n + p + 1`.
    bounds: Vec<usize>,
    layout: Option<Layout>,
    /// Each state's grid as Player 1 sees it, and as Player 2 does.
    cells: Vec<u8>,
}

struct State {
    spelling: Box<str>,
    picture: Box<[String]>,
    result: Option<BoardResult>,
}

struct ListedMove {
    name: u32,
    to: u32,
}

impl ListedBoard {
    fn add(&mut self, described: Description) -> Result<(), String> {
        let Description { spelling, picture, result, moves, grids } = described;
        let spelling = spelling.trim();
        if spelling.is_empty() || spelling.contains(char::is_control) {
            return Err(format!("the spelling {spelling:?} is not one line of text"));
        }
        for moves in moves {
            let first = self.exits.len();
            for (name, to) in moves {
                let name = self.names.insert_full(as_text(name.trim())?).0;
                self.exits.push(ListedMove { name: name as u32, to: to as u32 });
            }
            self.bounds.push(self.exits.len());
            let mut names = Vec::from_iter(self.exits[first..].iter().map(|exit| exit.name));
            names.sort_unstable();
            if let Some(twins) = names.windows(2).find(|pair| pair[0] == pair[1]) {
                let name = &self.names[twins[0] as usize];
                return Err(format!("two moves of the state {spelling} are called `{name}`"));
            }
        }
        let is_observed = self.layout.is_some() || grids.iter().any(|grid| !grid.is_empty());
        for grid in grids.iter().filter(|_| is_observed) {
            let shape = Layout::new(grid.len(), grid.first().map_or(0, Vec::len), 1);
            let layout = self.layout.get_or_insert(Layout { is_shared: false, ..shape });
            let is_in_step = self.cells.len() / layout.cells().max(1) / 2 == self.states.len();
            if !is_in_step
                || shape.cells() == 0
                || grid.len() != layout.rows
                || grid.iter().any(|row| row.len() != layout.columns)
            {
                return Err(format!(
                    "the observation of {spelling} is empty, ragged, or not of the same shape as the others"
                ));
            }
            layout.symbols =
                grid.iter().flatten().fold(layout.symbols, |most, &it| most.max(it.into()));
            self.cells.extend(grid.iter().flatten());
        }
        let state = State { spelling: spelling.into(), picture: picture.into(), result };
        match self.states.insert(spelling.to_lowercase().into(), state) {
            Some(_) => {
                Err(format!("two different states are spelled {spelling}, letter case aside"))
            }
            None => Ok(()),
        }
    }

    fn hash(&self) -> String {
        // Neither a spelling nor a name holds a control character.
        let mut hasher = Sha256::new_with_prefix([u8::from(self.scoring == Scoring::Declared)]);
        for (number, State { spelling, result, .. }) in self.states.values().enumerate() {
            let points = result.map_or(String::new(), |result| result.points().to_string());
            hasher.update(format!("{spelling}\t{points}\n"));
            for player in Player::BOTH {
                for ListedMove { name, to } in self.exits(number, player) {
                    hasher.update(format!("{}\t{to}\t", self.names[*name as usize]));
                }
                hasher.update("\n");
            }
        }
        hasher.update(self.layout.map_or(0, |layout| layout.columns).to_string());
        hasher.update(&self.cells);
        digest::hexadecimal(&hasher.finalize())
    }

    fn check_observations(&self) -> Result<(), String> {
        for player in Player::BOTH.into_iter().filter(|_| self.layout.is_some()) {
            let mut seen = FxHashMap::default();
            for state in 0..self.states.len() {
                if let Some(other) = seen.insert(self.grid(state, player), state) {
                    let [first, second] = [other, state].map(|state| &self.states[state].spelling);
                    return Err(format!("the states {first} and {second} look alike to {player}"));
                }
            }
        }
        Ok(())
    }

    fn exits(&self, state: usize, player: Player) -> &[ListedMove] {
        let at = 2 * state + player.index();
        &self.exits[self.bounds[at]..self.bounds[at + 1]]
    }

    fn grid(&self, state: usize, player: Player) -> &[u8] {
        let size = self.layout.map_or(0, Layout::cells);
        &self.cells[(2 * state + player.index()) * size..][..size]
    }
}

/// A name that a spreadsheet leaves alone.
fn as_text(name: &str) -> Result<String, String> {
    if name.is_empty() || name.contains(char::is_control) {
        return Err(format!("the name {name:?} of a move is not one line of text"));
    }
    let is_text = name.starts_with(char::is_alphabetic)
        && !["true", "false"].contains(&&*name.to_lowercase());
    Ok(if is_text { name.to_owned() } else { format!("move {name}") })
}

impl Rules for ListedBoard {
    type State = u32;

    fn start(&self) -> u32 {
        0
    }

    fn moves(&self, &state: &u32, player: Player, moves: &mut Vec<MoveCode>) {
        moves.extend(0..self.exits(state as usize, player).len() as MoveCode);
    }

    fn play(&self, &state: &u32, player: Player, code: MoveCode) -> u32 {
        self.exits(state as usize, player)[code as usize].to
    }

    fn scoring(&self) -> Scoring {
        self.scoring
    }

    fn result(&self, &state: &u32, _: Player) -> Option<BoardResult> {
        self.states[state as usize].result.filter(|_| self.scoring == Scoring::Declared)
    }

    fn can_loop(&self) -> bool {
        self.can_loop
    }

    fn can_move(&self, &state: &u32, player: Player, _: &mut Vec<MoveCode>) -> bool {
        !self.exits(state as usize, player).is_empty()
    }

    fn spell(&self, &state: &u32) -> String {
        self.states[state as usize].spelling.to_string()
    }

    fn parse_state(&self, text: &str) -> Result<u32> {
        let found = self.states.get_index_of(&*text.to_lowercase()).map(|state| state as u32);
        found.ok_or_else(|| Error::input(format!("play never reaches `{text}`")))
    }

    fn draw(&self, state: &u32) -> Vec<String> {
        match &*self.states[*state as usize].picture {
            [] => vec![self.spell(state)],
            lines => lines.to_vec(),
        }
    }

    fn move_name(&self, &state: &u32, player: Player, code: MoveCode) -> String {
        self.names[self.exits(state as usize, player)[code as usize].name as usize].clone()
    }

    fn size_estimate(&self, _: &u32) -> Size {
        let states = self.states.len() as f64;
        Size::new(states, self.exits.len() as f64 / states / 2.0)
    }

    fn as_observable(&self) -> Option<&dyn Observable<State = u32>> {
        self.layout.map(|_| self as _)
    }
}

/// The actions are the names of the moves in the order met, which no other board has.
impl Observable for ListedBoard {
    fn layout(&self, _: &u32) -> Layout {
        self.layout.unwrap_or(Layout::new(0, 0, 0))
    }

    fn observe(&self, &state: &u32, player: Player, layout: Layout, cells: &mut [u8]) {
        let rows = self.grid(state as usize, player).chunks(self.layout(&state).columns);
        for (own, row) in rows.zip(cells.chunks_mut(layout.columns)) {
            row[..own.len()].copy_from_slice(own);
        }
    }

    fn action_count(&self, _: &u32) -> u64 {
        self.names.len() as u64
    }

    fn actions(
        &self,
        &state: &u32,
        player: Player,
        _: Layout,
        _: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        actions.extend(self.exits(state as usize, player).iter().map(|exit| exit.name as usize));
    }
}
