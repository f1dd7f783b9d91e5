//! Solving a game of many boards by a rule, which is first found and proved.

use rustc_hash::FxHashMap;

use super::{Precomputed, not_covered};
use crate::combined::{CombinedRules, Game, MoveKey, PositionKey};
use crate::game::arena::StateId;
use crate::game::{Board, Player};
use crate::solver::Oracle;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::theory::classes::{Classes, MOST_STEPS, Ruleset, Status, rule};
use crate::theory::dag::GameNode;
use crate::theory::multisets::multisets;

/// Heaps of up to this many windows are listed as they are, since larger ones may add classes.
const SMALL_HEAP: u64 = 2;
const SMALL_NIM_HEAP: u64 = 7;
/// A table that finds the heaps' period holds about this many windows of each.
const WINDOWS_IN_A_PERIODIC_TABLE: f64 = 6.0;

/// A proved rule for the boards of a game.
pub(crate) struct ClassRule {
    classes: Classes,
    /// By board.
    ruleset_of: FxHashMap<usize, usize>,
    /// By ruleset, unless it is one of heaps: the node of each state by fingerprint.
    listed: Vec<Option<FxHashMap<u128, GameNode>>>,
}

/// `None` if no rule is proved. `steps` says how many the search may take, if any, to save a table
/// of some size.
pub(crate) fn find_rule(
    game: &Game,
    steps: impl Fn(f64) -> Option<f64>,
    budget: &Budget,
) -> Result<Option<ClassRule>> {
    let mut groups: Vec<Vec<(usize, &Board)>> = Vec::new();
    for (index, board) in game.open_boards() {
        match groups.iter_mut().find(|group| group[0].1.same_rules(board)) {
            Some(group) => group.push((index, board)),
            None => groups.push(vec![(index, board)]),
        }
    }
    let (mut rulesets, mut ruleset_of, mut positions) = (Vec::new(), FxHashMap::default(), 1.0);
    for group in groups {
        ruleset_of.extend(group.iter().map(|&(index, _)| (index, rulesets.len())));
        let boards: Vec<Board> = group.into_iter().map(|(_, board)| board.clone()).collect();
        let Some(ruleset) = ruleset(&boards) else { return Ok(None) };
        positions *= table_size(&boards, &ruleset);
        rulesets.push(ruleset);
    }
    let Some(steps) = steps(positions).map(|steps| steps.min(MOST_STEPS)) else { return Ok(None) };
    // Several partisan boards are mostly an error there, and left to the engines here.
    let classes =
        Classes::find_with(true, rulesets, game.ending(), steps, &budget.with_half_the_time()).ok();
    budget.check()?;
    let Some(classes) = classes.filter(|it| it.cases().is_some()) else { return Ok(None) };
    let listed = |ruleset: &Ruleset| match ruleset {
        Ruleset::Boards(boards) => classes.compiler.nodes_by_state(&boards[0], budget).map(Some),
        _ => Ok(None),
    };
    let listed = classes.rulesets.iter().map(listed).collect::<Result<_>>()?;
    Ok(Some(ClassRule { classes, ruleset_of, listed }))
}

/// For boards that have the same rules.
fn ruleset(boards: &[Board]) -> Option<Ruleset> {
    let heaps: Option<Vec<_>> = boards.iter().map(Ruleset::of_heap).collect();
    match heaps.and_then(|heaps| heaps.into_iter().max_by_key(|&(_, tokens, _)| tokens)) {
        Some((Ruleset::Bounded(heap), tokens, _)) if tokens <= SMALL_HEAP * heap.window => {}
        Some((Ruleset::AnyAmount { .. }, ..=SMALL_NIM_HEAP, _)) => {}
        Some((ruleset, ..)) => return Some(ruleset),
        None => {}
    }
    Ruleset::of_small(boards.to_vec())
}

/// Roughly how many positions the other engines would hold.
fn table_size(boards: &[Board], ruleset: &Ruleset) -> f64 {
    let most = match ruleset {
        Ruleset::Bounded(heap) => WINDOWS_IN_A_PERIODIC_TABLE * heap.window as f64,
        _ => f64::INFINITY,
    };
    let states = || boards.iter().map(Ruleset::states);
    let largest = states().fold(1.0, f64::max).min(1e9) as usize;
    multisets(largest, boards.len()).min(states().map(|states| states.min(most)).product())
}

impl Precomputed for ClassRule {
    fn name(&self) -> &'static str {
        "classes"
    }

    fn bytes(&self) -> usize {
        let states = self.listed.iter().flatten().map(|states| 33 * states.capacity());
        self.classes.compiler.dag.bytes() + states.sum::<usize>()
    }

    fn oracle<'a>(&'a self, budget: &'a Budget) -> Box<dyn Oracle + 'a> {
        Box::new(ByRule { rule: self, known: Vec::new(), budget })
    }
}

/// What a board is to the rule.
#[derive(Clone, Copy)]
enum Role {
    Class(usize),
    /// A position of the board that cancels.
    Context(usize),
}

/// The boards of each class, and the positions of the board that cancels.
#[derive(Clone)]
struct Counts {
    classes: Vec<i128>,
    contexts: Vec<usize>,
}

impl Counts {
    fn change(&mut self, role: Role, by: i128) {
        match role {
            Role::Class(class) => self.classes[class] += by,
            Role::Context(context) if by > 0 => self.contexts.push(context),
            Role::Context(context) => {
                let at = self.contexts.iter().position(|&it| it == context);
                at.into_iter().for_each(|at| _ = self.contexts.swap_remove(at));
            }
        }
    }
}

impl ClassRule {
    fn role(&self, rules: &CombinedRules, board: usize, id: StateId) -> Option<Role> {
        let (ruleset, Classes { partition, partisan, .. }) =
            (*self.ruleset_of.get(&board)?, &self.classes);
        let Some(nodes) = &self.listed[ruleset] else {
            let (_, tokens, phase) = Ruleset::of_heap(&rules.board_at(board, id))?;
            return self.classes.class(ruleset, tokens, phase).map(Role::Class);
        };
        let node = *nodes.get(&rules.arena(board).fingerprint(id))?;
        let class = |node| partition.class_of.get(&node).copied().map(Role::Class);
        class(node).or_else(|| {
            let form = partisan.form(node)?;
            class(form).or_else(|| partisan.context(form).map(Role::Context))
        })
    }

    /// What Player 1 gains, with `player` to move.
    fn gain(&self, counts: &Counts, player: Player) -> Result<i32> {
        let Status::Proved { certificate, .. } = &self.classes.status else {
            return Err(not_covered());
        };
        let contexts = &self.classes.partisan.contexts;
        let (starts, mut open): (Vec<usize>, Vec<_>) = counts
            .contexts
            .iter()
            .partition(|&&it| it == contexts.len() - 1 && !self.classes.partisan.is_single);
        open.extend(&starts[..starts.len() % 2]);
        let context = match open[..] {
            [] => 0,
            [context] if player == Player::One => context,
            [context] => contexts[context].passed,
            _ => return Err(not_covered()),
        };
        Ok(player.sign() * rule::margin(certificate.rule_in(context), &counts.classes) as i32)
    }
}

struct ByRule<'a> {
    rule: &'a ClassRule,
    /// The roles that have been looked up, by kind of board and by state.
    known: Vec<Vec<Option<Role>>>,
    budget: &'a Budget,
}

impl ByRule<'_> {
    fn role(&mut self, rules: &CombinedRules, board: usize, id: StateId) -> Result<Role> {
        self.known.resize_with(rules.game().boards().len(), Vec::new);
        let known = &mut self.known[rules.kind_of(board)];
        known.resize(known.len().max(id.index() + 1), None);
        let role = &mut known[id.index()];
        *role = role.or_else(|| self.rule.role(rules, board, id));
        role.ok_or_else(not_covered)
    }

    fn counts(&mut self, rules: &CombinedRules, position: &PositionKey) -> Result<Counts> {
        let mut counts =
            Counts { classes: vec![0; self.rule.classes.count()], contexts: Vec::new() };
        for (board, id) in position.open_boards() {
            counts.change(self.role(rules, board, id)?, 1);
        }
        Ok(counts)
    }
}

impl Oracle for ByRule<'_> {
    fn margin(&mut self, rules: &mut CombinedRules, position: &PositionKey) -> Result<i32> {
        let Some(player) = position.player else { return Ok(position.lead) };
        self.budget.check()?;
        let counts = self.counts(rules, position)?;
        Ok(position.lead + self.rule.gain(&counts, player)?)
    }

    /// The boards are counted once, not once for each move.
    fn best_move(
        &mut self,
        rules: &mut CombinedRules,
        position: &PositionKey,
        margin: i32,
    ) -> Result<Option<MoveKey>> {
        let Some(player) = position.player else { return Ok(None) };
        let (counts, mut moves) = (self.counts(rules, position)?, Vec::new());
        rules.moves(position, &mut moves);
        for played in moves {
            self.budget.check()?;
            let (id, mut after) = (position.boards[played.board], counts.clone());
            after.change(self.role(rules, played.board, id)?, -1);
            let cache = rules.cache(played.board);
            let (next, result) = cache.play(id, player, played.code);
            let next = cache.arena.keep(next);
            cache.arena.rewind(0);
            if result.is_none() {
                after.change(self.role(rules, played.board, next)?, 1);
            }
            let lead = position.lead + result.map_or(0, |result| result.points());
            if lead + self.rule.gain(&after, player.opponent())? == margin {
                return Ok(Some(played));
            }
        }
        Ok(None)
    }
}
