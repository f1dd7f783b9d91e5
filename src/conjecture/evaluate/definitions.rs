//! Calls of a user's own functions, and the positions that they pass on.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Evaluator, Key};
use crate::combined::{Ending, Game};
use crate::conjecture::language::case_space::WideCase;
use crate::conjecture::language::{Query, Term, members};
use crate::game::{Board, BoardResult, Player, Scoring};
use crate::games::operators::numeral::Numeral;
use crate::games::operators::result::NamedResult;
use crate::support::error::{Error, Result};
use crate::support::text;
use crate::theory::dag::{DagCompiler, GameNode};

/// Calls this deep are put off, and begun afresh from an explicit stack.
const DEEPEST_NATIVE: usize = 20;
const DEEPEST: usize = 200_000;
/// The calls that one call from the claim may lead to.
const MOST_CALLS: usize = 20_000_000;
/// How often a recursion may build a new game from the one that it was given.
const MOST_REBUILDS: u32 = 10;
/// The results that are kept between calls from the claim, and the games whose states are.
const MOST_KEPT: usize = 1 << 21;
const MOST_FAMILIES: usize = 64;
const BYTES_A_CALL: f64 = 100.0;
const STEPS_A_CALL: f64 = 300.0;

/// A function's index, and its arguments.
type Call = (usize, Key);

pub(super) struct Calls {
    results: FxHashMap<Call, i64>,
    depth: usize,
    /// How many results there were when the claim made its call.
    before: usize,
    /// The call for which the stack is being unwound.
    put_off: Option<Call>,
    trees: DagCompiler,
    /// The handle of each game tree, by its node, its scoring and, if it is over, its margin.
    handles: FxHashMap<(GameNode, u8, i32), i64>,
    /// By handle.
    positions: Vec<Origin>,
    options: FxHashMap<(i64, Option<Player>), Rc<[i64]>>,
}

#[derive(Clone)]
struct Origin {
    /// The name of the game that it is a position of.
    game: Rc<str>,
    rebuilds: u32,
}

impl Default for Calls {
    fn default() -> Self {
        let (results, handles, positions, options) = Default::default();
        let trees = DagCompiler::new(Ending::Exhausted);
        Self { results, depth: 0, before: 0, put_off: None, trees, handles, positions, options }
    }
}

impl Evaluator<'_> {
    /// The value of a term, without waiting for other cases.
    pub(super) fn value_now(&mut self, term: &Term, case: &[i64]) -> Result<i64> {
        term.value(case, &mut |query| self.ask_now(query, case))
    }

    pub(super) fn call(&mut self, function: usize, query: &Query, case: &[i64]) -> Result<i64> {
        let mut arguments =
            query.subjects.iter().map(|&game| self.handle(game, case)).collect::<Result<Key>>()?;
        for number in &query.arguments {
            arguments.push(self.value_now(number, case)?);
        }
        let call = (function, arguments);
        if self.calls.depth > 0 {
            return self.result(&call);
        }
        if self.calls.results.len() > MOST_KEPT {
            self.calls.results.clear();
        }
        self.calls.before = self.calls.results.len();
        let mut waiting = IndexSet::from([call]);
        loop {
            let found = self.result(&waiting[waiting.len() - 1].clone());
            let Some(deeper) = self.calls.put_off.take() else {
                waiting.pop();
                if found.is_err() || waiting.is_empty() {
                    return found;
                }
                continue;
            };
            let definition = &self.space.program.definitions[deeper.0];
            let name = &definition.name;
            if !waiting.insert(deeper) {
                let error = definition
                    .place
                    .error(format!("`{name}` needs its own result, so it never ends"));
                return Err(
                    error.with_help("a function may call itself on the options of its game")
                );
            }
            if waiting.len() * DEEPEST_NATIVE > DEEPEST {
                return Err(Error::limit(format!(
                    "`{name}` calls itself over {} levels deep, so it may never end",
                    text::count(DEEPEST as f64)
                )));
            }
        }
    }

    fn result(&mut self, call: &Call) -> Result<i64> {
        if let Some(&known) = self.calls.results.get(call) {
            return Ok(known);
        }
        if self.calls.depth == DEEPEST_NATIVE {
            self.calls.put_off = Some(call.clone());
            return Err(Error::limit("the call is put off"));
        }
        let program = self.space.program;
        let (definition, count) = (&program.definitions[call.0], self.calls.results.len());
        if count - self.calls.before > MOST_CALLS {
            let most = text::count(MOST_CALLS as f64);
            return Err(Error::limit(format!(
                "`{}` makes over {most} calls, so it may never end",
                definition.name
            )));
        }
        self.budget.check()?;
        let bytes =
            BYTES_A_CALL * count as f64 + (self.sets.bytes() + self.calls.trees.dag.bytes()) as f64;
        self.budget.fit(bytes, || format!("keeping the results of `{}`", definition.name))?;
        self.spend(STEPS_A_CALL)?;
        let mut case = WideCase::from_elem(0, program.width());
        definition.parameters.iter().zip(&call.1).for_each(|(&at, &value)| case[at] = value);
        self.calls.depth += 1;
        let value = self.value_now(&definition.body, &case);
        self.calls.depth -= 1;
        value.inspect(|&value| _ = self.calls.results.insert(call.clone(), value))
    }

    /// The number by which a subject's board is passed on. Boards with one game tree share it.
    fn handle(&mut self, subject: usize, case: &[i64]) -> Result<i64> {
        let (program, written) = (self.space.program, &self.space.program.subjects[subject]);
        let positions =
            members(written.variables).filter(|&variable| program.is_position(variable));
        if let Some(variable) =
            positions.clone().find(|&it| program.name(it) == written.game.place.text())
        {
            return Ok(case[variable]);
        }
        let game = self.game(subject, case)?;
        let Some(board) = game.lone() else {
            return Err(written
                .game
                .place
                .error(format!("{game} is a combined game, and only one board can stand here")));
        };
        let rebuilds =
            positions.map(|it| self.calls.positions[case[it] as usize].rebuilds + 1).max();
        if rebuilds > Some(MOST_REBUILDS) {
            let cause = format!(
                "`{}` builds ever larger games, over {MOST_REBUILDS} times running, so it may never end",
                written.game.place.text()
            );
            return Err(Error::limit(cause));
        }
        let origin = Origin { game: board.name().into(), rebuilds: rebuilds.unwrap_or(0) };
        self.intern(board, &origin, || board.clone())
    }

    fn intern(
        &mut self,
        board: &Board,
        origin: &Origin,
        named: impl FnOnce() -> Board,
    ) -> Result<i64> {
        let Calls { trees, handles, positions, .. } = &mut self.calls;
        trees.keep_families(MOST_FAMILIES);
        let node = trees.compile(board, self.budget)?;
        let margin = if node == GameNode::FINISHED { Game::new([board.clone()])?.lead } else { 0 };
        Ok(*handles.entry((node, board.scoring() as u8, margin)).or_insert_with(|| {
            positions.push(origin.clone());
            self.space.add_position(named())
        }))
    }

    /// The different boards after a move of one player, or of either.
    pub(super) fn options(
        &mut self,
        subject: usize,
        player: Option<Player>,
        case: &[i64],
    ) -> Result<Rc<[i64]>> {
        let handle = self.handle(subject, case)?;
        if let Some(known) = self.calls.options.get(&(handle, player)) {
            return Ok(Rc::clone(known));
        }
        let (board, origin) =
            (self.space.position(handle), self.calls.positions[handle as usize].clone());
        let mut options = IndexSet::new();
        for mover in Player::or_both(player).filter(|_| !board.is_over()) {
            for code in board.instance.moves(mover) {
                self.spend(STEPS_A_CALL)?;
                let next = board.play(mover, code);
                options.insert(match next.offers_a_move() {
                    // The notation takes boards of one name for the same board.
                    true => self.intern(&next, &origin, || {
                        next.renamed(&format!("[{}] of {}", next.instance.spell(), origin.game))
                    })?,
                    false => {
                        let end = ended(&next, mover);
                        self.intern(&end, &origin, || end.clone())?
                    }
                });
            }
        }
        let options = Rc::from_iter(options);
        self.calls.options.insert((handle, player), Rc::clone(&options));
        Ok(options)
    }
}

/// A game that is over, in place of a board that `mover` has just finished. Where the last move
/// decides that is `0`, and otherwise its margin is the board's result.
fn ended(board: &Board, mover: Player) -> Board {
    let result = match (board.scoring(), board.instance.result(mover)) {
        (Scoring::LastMove, _) => None,
        (Scoring::Mixed, None) => Some(BoardResult::Won(mover)),
        (_, result) => Some(result.unwrap_or(BoardResult::Drawn)),
    };
    // A lone game is over as if Player 2 had just moved.
    let named = result.map(|it| NamedResult::of_gain(-it.points()));
    let end = named.map_or_else(|| Numeral::default().board(), |it| Board::new(it.name(), it));
    if board.is_misere() { end.misere() } else { end }
}
