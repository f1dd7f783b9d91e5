//! Boards compiled to graphs in which states with the same options are one id.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHasher};

use crate::combined::graph::Induction;
use crate::combined::{Ending, Scorer};
use crate::game::arena::StateId;
use crate::game::{Board, MoveCode, Player};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::progress::Task;
use crate::support::text;

/// The shape of a board's future. Boards of one form can replace each other in any combination.
///
/// Every option of a form has a smaller number than the form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Form(u32);

impl Form {
    /// A finished board, and any other on which nobody can move.
    pub(crate) const FINISHED: Self = Self(0);
    const UNKNOWN: Self = Self(u32::MAX);

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// A move between forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Step {
    pub(crate) to: Form,
    /// What the mover gains: 1 or -1 for a move that wins or loses the board, otherwise 0.
    pub(crate) gain: i8,
}

const SHARED: usize = usize::MAX;

/// A store of forms.
#[derive(Clone)]
pub(crate) struct Forms {
    steps: Vec<Step>,
    /// Player `p`'s steps from form `f` lie between entries `2f + p` and `2f + p + 1`. Where both
    /// have the same, they are kept once and the entry between is [`SHARED`].
    bounds: Vec<usize>,
    lookup: HashTable<Form>,
}

impl Default for Forms {
    fn default() -> Self {
        let mut forms = Self { steps: Vec::new(), bounds: vec![0], lookup: HashTable::new() };
        forms.intern(&mut [Vec::new(), Vec::new()]);
        forms
    }
}

impl Forms {
    pub(crate) fn len(&self) -> usize {
        self.bounds.len() / 2
    }

    /// Every form, each after its options.
    pub(crate) fn all(&self) -> impl Iterator<Item = Form> + use<> {
        self.after(0)
    }

    /// The forms made after the first `count`.
    pub(crate) fn after(&self, count: usize) -> impl Iterator<Item = Form> + use<> {
        (count as u32..self.len() as u32).map(Form)
    }

    /// Sorted, without repeats.
    #[inline]
    pub(crate) fn options(&self, form: Form, player: Player) -> &[Step] {
        let bounds = &self.bounds[2 * form.index()..][..3];
        let (start, end) = match (bounds[1], player) {
            (SHARED, _) => (bounds[0], bounds[2]),
            (middle, Player::One) => (bounds[0], middle),
            (middle, Player::Two) => (middle, bounds[2]),
        };
        &self.steps[start..end]
    }

    /// Each player's options, where Player 2's are left out if they are Player 1's.
    pub(crate) fn lists(&self, form: Form) -> impl Iterator<Item = &[Step]> {
        self.both(form).into_iter().take(2 - usize::from(self.is_even_handed(form)))
    }

    fn both(&self, form: Form) -> [&[Step]; 2] {
        Player::BOTH.map(|player| self.options(form, player))
    }

    /// The form with these options for Player 1 and Player 2, which it sorts.
    pub(crate) fn intern(&mut self, options: &mut [Vec<Step>; 2]) -> Form {
        for steps in options.iter_mut() {
            steps.sort_unstable();
            steps.dedup();
        }
        let count = 2 - usize::from(options[0] == options[1]);
        self.intern_lists(&options[..count])
    }

    /// The same for options that both players have.
    pub(crate) fn intern_impartial(&mut self, steps: &mut Vec<Step>) -> Form {
        steps.sort_unstable();
        steps.dedup();
        self.intern_lists(std::slice::from_ref(steps))
    }

    fn intern_lists(&mut self, lists: &[Vec<Step>]) -> Form {
        let hash = hash_of(lists.iter().map(Vec::as_slice));
        if let Some(&known) = self.lookup.find(hash, |&form| self.lists(form).eq(lists)) {
            return known;
        }
        let form = Form(self.len() as u32);
        self.bounds.extend((lists.len() == 1).then_some(SHARED));
        for steps in lists {
            self.steps.extend(steps);
            self.bounds.push(self.steps.len());
        }
        let mut lookup = std::mem::take(&mut self.lookup);
        lookup.insert_unique(hash, form, |&form| hash_of(self.lists(form)));
        self.lookup = lookup;
        form
    }

    /// Every form that play can reach from `roots`, with them and [`Form::FINISHED`], in order.
    pub(crate) fn reachable(&self, roots: &[Form]) -> Vec<Form> {
        let mut seen = vec![false; roots.iter().max().map_or(1, |last| last.index() + 1)];
        let mut is_new = |form: &Form| !std::mem::replace(&mut seen[form.index()], true);
        let mut found =
            Vec::from_iter(roots.iter().copied().chain([Form::FINISHED]).filter(&mut is_new));
        let mut next = 0;
        while let Some(&form) = found.get(next) {
            for steps in self.lists(form) {
                found.extend(steps.iter().map(|step| step.to).filter(&mut is_new));
            }
            next += 1;
        }
        found.sort_unstable();
        found
    }

    /// Whether both players have the same options in this form, whatever lies below it.
    pub(crate) fn is_even_handed(&self, form: Form) -> bool {
        self.bounds[2 * form.index() + 1] == SHARED
    }

    pub(crate) fn bytes(&self) -> usize {
        self.steps.capacity() * size_of::<Step>()
            + self.bounds.capacity() * 8
            + self.lookup.capacity() * 5
    }
}

fn hash_of<'a>(lists: impl Iterator<Item = &'a [Step]>) -> u64 {
    let mut hasher = FxHasher::default();
    for steps in lists {
        hasher.write_usize(steps.len());
        steps.iter().for_each(|step| {
            hasher.write_u64(u64::from(step.to.0) << 8 | u64::from(step.gain as u8))
        });
    }
    hasher.finish()
}

/// Compiles boards to forms. Boards with the same rules share their work, so once the largest heap
/// of a family is compiled the smaller ones cost nothing.
pub(crate) struct Compiler {
    pub(crate) forms: Forms,
    ending: Ending,
    families: Vec<Family>,
}

struct Family {
    board: Board,
    scorer: Scorer,
    /// By canonical id.
    forms: Vec<Form>,
}

impl Compiler {
    /// A lone game takes [`Ending::Blocked`]; whether it is over at the start is for its referee to say.
    pub(crate) fn new(ending: Ending) -> Self {
        Self { forms: Forms::default(), ending, families: Vec::new() }
    }

    /// The form of the board's start.
    pub(crate) fn compile(&mut self, board: &Board, budget: &Budget) -> Result<Form> {
        if board.is_over() {
            return Ok(Form::FINISHED);
        }
        board.require_an_end("listed as a tree of moves")?;
        let size = board.size();
        // Symmetry can save a factor of eight, and the estimates run high.
        budget.fit(size.states * (100.0 + 16.0 * size.moves) / 16.0, || {
            format!("listing the {} or so states of {board}", text::count(size.states))
        })?;
        let known = self.families.iter().rposition(|family| family.board.same_rules(board));
        let index = known.unwrap_or_else(|| {
            self.families.push(Family {
                board: board.clone(),
                scorer: Scorer::new(board, self.ending),
                forms: Vec::new(),
            });
            self.families.len() - 1
        });
        let (family, forms) = (&mut self.families[index], &mut self.forms);
        let start = family.scorer.arena.insert(board);
        let root = family.scorer.arena.canonical(start);
        if family.form(root) == Form::UNKNOWN {
            let (task, (codes, options)) = (budget.task("states listed", None), Default::default());
            let is_impartial = board.instance.heaps().is_some();
            Compilation { family, forms, board, budget, task, codes, options, is_impartial }
                .run(root)?;
        }
        Ok(family.form(root))
    }

    /// The same for a board that shares its states with no other, so that they would pile up unused.
    pub(crate) fn compile_apart(&mut self, board: &Board, budget: &Budget) -> Result<Form> {
        let families = std::mem::take(&mut self.families);
        let form = self.compile(board, budget);
        self.families = families;
        form
    }

    /// The forms of the compiled states of boards like this one, by
    /// [fingerprint](crate::game::arena::StateArena::fingerprint).
    pub(crate) fn forms_by_state(
        &self,
        board: &Board,
        budget: &Budget,
    ) -> Result<FxHashMap<u128, Form>> {
        let families = self.families.iter().filter(|family| family.board.same_rules(board));
        let states = families.flat_map(|family| {
            let compiled =
                family.forms.iter().enumerate().filter(|&(_, &form)| form != Form::UNKNOWN);
            compiled.map(|(index, &form)| {
                budget.check()?;
                Ok((family.scorer.arena.fingerprint(StateId::from_index(index)), form))
            })
        });
        states.collect()
    }
}

impl Family {
    fn form(&self, id: StateId) -> Form {
        match id {
            StateId::FINISHED => Form::FINISHED,
            _ => self.forms.get(id.index()).copied().unwrap_or(Form::UNKNOWN),
        }
    }
}

/// The work of compiling one board.
struct Compilation<'a> {
    family: &'a mut Family,
    forms: &'a mut Forms,
    board: &'a Board,
    budget: &'a Budget,
    task: Task,
    codes: Vec<MoveCode>,
    options: [Vec<Step>; 2],
    /// Whether it is known that both players have the same moves, so that one's need no listing.
    is_impartial: bool,
}

impl Induction for Compilation<'_> {
    type Node = StateId;
    /// Where a move leads, and what it gains.
    type Edge = (StateId, i8);

    fn target(&(to, _): &Self::Edge) -> StateId {
        to
    }

    fn is_valued(&self, &id: &StateId) -> bool {
        self.family.form(id) != Form::UNKNOWN
    }

    fn list(&mut self, &id: &StateId, player: Player, edges: &mut Vec<Self::Edge>) {
        if self.is_impartial && player == Player::Two {
            return;
        }
        let scorer = &mut self.family.scorer;
        scorer.arena.moves(id, player, &mut self.codes);
        for code in self.codes.drain(..) {
            edges.push(match scorer.play(id, player, code) {
                (_, Some(result)) => (StateId::FINISHED, (player.sign() * result.points()) as i8),
                (next, None) => (scorer.arena.canonical(next), 0),
            });
            scorer.arena.rewind(0);
        }
    }

    fn value(&mut self, id: StateId, edges: [&[Self::Edge]; 2]) -> Result<()> {
        for (steps, edges) in self.options.iter_mut().zip(edges) {
            steps.clear();
            steps.extend(edges.iter().map(|&(to, gain)| Step { to: self.family.form(to), gain }));
        }
        self.family.forms.resize(self.family.scorer.arena.kept(), Form::UNKNOWN);
        self.family.forms[id.index()] = match self.is_impartial {
            true => self.forms.intern_impartial(&mut self.options[0]),
            false => self.forms.intern(&mut self.options),
        };
        self.budget.check()
    }

    fn fit(&mut self, stack_bytes: usize) -> Result<()> {
        let arena = &self.family.scorer.arena;
        self.task.set(arena.kept() as u64);
        // Any of these may double in the next step.
        self.budget.fit(2.0 * (arena.bytes() + self.forms.bytes() + stack_bytes) as f64, || {
            let states = text::count(arena.kept() as f64);
            format!("{} has over {states} states, and listing them", self.board)
        })
    }
}
