//! Rules with one of their states, whatever their types.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::arena::{StateArena, TypedArena};
use super::company::Company;
use super::{
    BoardResult, Diagram, HeapRule, KnownValue, Layout, Library, MoveCode, Player, Rules, Scoring,
    Size, Spaces, Unmoves,
};
use crate::search::Root;
use crate::support::error::Result;

pub(crate) struct Definition<R> {
    pub(crate) rules: R,
    family: Option<String>,
}

pub(crate) struct Instance<R: Rules> {
    pub(crate) definition: Arc<Definition<R>>,
    pub(crate) state: R::State,
}

/// What a [`HeapGame`](super::HeapGame) says of a state.
pub(crate) struct Heaps {
    pub(crate) rule: HeapRule,
    pub(crate) sizes: Vec<u64>,
    pub(crate) last_take: u64,
}

/// [`Rules`] and their capabilities, applied to one state.
pub(crate) trait AnyInstance: Any + Send + Sync {
    fn arena(&self) -> Box<dyn StateArena>;
    fn same_rules(&self, other: &dyn AnyInstance) -> bool;
    fn same_state(&self, other: &dyn AnyInstance) -> bool;
    fn hash_state(&self, hasher: &mut dyn Hasher);
    fn scoring(&self) -> Scoring;
    fn can_loop(&self) -> bool;
    fn fixes_turn(&self) -> bool;
    fn has_ended(&self) -> bool;
    fn canonical(&self) -> Arc<dyn AnyInstance>;
    fn can_move(&self, player: Player) -> bool;
    fn moves(&self, player: Player) -> Vec<MoveCode>;
    fn play(&self, player: Player, code: MoveCode) -> Arc<dyn AnyInstance>;
    fn result(&self, mover: Player) -> Option<BoardResult>;
    fn move_name(&self, player: Player, code: MoveCode) -> String;
    fn parse_move(&self, player: Player, text: &str) -> Result<Option<(String, usize)>>;
    fn spell(&self) -> String;
    fn draw(&self) -> Vec<String>;
    fn diagram(&self, player: Player) -> Diagram;
    fn parse_state(&self, text: &str) -> Result<Arc<dyn AnyInstance>>;
    fn parse_player(&self, text: &str) -> Option<Player>;
    fn check_turn(&self, player: Player) -> Result<()>;
    fn moves_called(&self, player: Player, name: &str) -> Vec<MoveCode>;
    fn size(&self) -> Size;
    fn has_cuts(&self) -> bool;
    fn is_zugzwang_free(&self) -> bool;
    /// See [`Cuts::root`](super::Cuts::root).
    fn root(&self, player: Player, result: BoardResult) -> Option<Root<'_>>;
    fn root_in(&self, company: Company, player: Player, target: i32) -> Option<Root<'_>>;
    fn has_follow_up(&self) -> bool;
    fn is_costly(&self) -> bool;
    /// `None` if the game has no [`Endgames`](super::Endgames).
    fn endgame_states(&self) -> Option<f64>;
    /// How many numbers the state's material has, and its moves backwards.
    fn material(&self) -> Option<(f64, Box<Unmoves>)>;
    fn has_playouts(&self) -> bool;
    fn splits(&self) -> bool;
    fn splits_early(&self) -> bool;
    fn heaps(&self) -> Option<Heaps>;
    fn heap_move(&self, heap: usize, take: u64, smaller: u64) -> Option<MoveCode>;
    fn formula(&self) -> Option<KnownValue>;
    /// `None` if the game is not [`Observable`](super::Observable). The next four then do nothing.
    fn layout(&self) -> Option<Layout>;
    fn observe(&self, player: Player, layout: Layout, cells: &mut [u8]);
    fn action_count(&self) -> u64;
    fn actions(&self, player: Player, layout: Layout, moves: &[MoveCode], actions: &mut Vec<usize>);
    fn symmetries(&self, layout: Layout) -> Vec<Vec<usize>>;
    /// `None` if the game is not [`Translatable`](super::Translatable). The next two then do nothing.
    fn spaces(&self, library: Library) -> Option<Result<Spaces>>;
    fn observe_for(&self, library: Library, player: Player, numbers: &mut [f32]);
    fn action_for(&self, library: Library, player: Player, code: MoveCode) -> usize;
}

impl<R: Rules> Instance<R> {
    pub(crate) fn new(rules: R) -> Self {
        let (state, family) = (rules.start(), rules.family());
        Self { definition: Arc::new(Definition { rules, family }), state }
    }

    pub(crate) fn of(any: &dyn AnyInstance) -> Option<&Self> {
        (any as &dyn Any).downcast_ref()
    }

    pub(crate) fn rules(&self) -> &R {
        &self.definition.rules
    }
}

impl<R: Rules> Definition<R> {
    pub(crate) fn at(self: &Arc<Self>, state: R::State) -> Arc<dyn AnyInstance> {
        Arc::new(Instance { definition: Arc::clone(self), state })
    }
}

impl<R: Rules> AnyInstance for Instance<R> {
    fn arena(&self) -> Box<dyn StateArena> {
        Box::new(TypedArena::new(Arc::clone(&self.definition)))
    }

    fn same_rules(&self, other: &dyn AnyInstance) -> bool {
        let own = &self.definition;
        Self::of(other).is_some_and(|Self { definition, .. }| {
            Arc::ptr_eq(own, definition) || own.family.is_some() && own.family == definition.family
        })
    }

    fn same_state(&self, other: &dyn AnyInstance) -> bool {
        Self::of(other).is_some_and(|other| self.state == other.state)
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        self.state.hash(&mut hasher);
    }

    fn can_move(&self, player: Player) -> bool {
        self.rules().can_move(&self.state, player, &mut Vec::new())
    }

    fn scoring(&self) -> Scoring {
        self.rules().scoring()
    }

    fn can_loop(&self) -> bool {
        self.rules().can_loop()
    }

    fn fixes_turn(&self) -> bool {
        self.rules().fixes_turn()
    }

    fn has_ended(&self) -> bool {
        self.rules().has_ended(&self.state)
    }

    fn canonical(&self) -> Arc<dyn AnyInstance> {
        self.definition.at(self.rules().canonical(&self.state))
    }

    fn moves(&self, player: Player) -> Vec<MoveCode> {
        let mut moves = Vec::new();
        self.rules().moves(&self.state, player, &mut moves);
        moves
    }

    fn play(&self, player: Player, code: MoveCode) -> Arc<dyn AnyInstance> {
        self.definition.at(self.rules().play(&self.state, player, code))
    }

    fn result(&self, mover: Player) -> Option<BoardResult> {
        self.rules().result(&self.state, mover)
    }

    fn move_name(&self, player: Player, code: MoveCode) -> String {
        self.rules().move_name(&self.state, player, code)
    }

    fn parse_move(&self, player: Player, text: &str) -> Result<Option<(String, usize)>> {
        self.rules().parse_move(&self.state, player, text)
    }

    fn spell(&self) -> String {
        self.rules().spell(&self.state)
    }

    fn draw(&self) -> Vec<String> {
        self.rules().draw(&self.state)
    }

    fn diagram(&self, player: Player) -> Diagram {
        self.rules().diagram(&self.state, player).unwrap_or_else(|| Diagram::plain(&self.draw()))
    }

    fn parse_state(&self, text: &str) -> Result<Arc<dyn AnyInstance>> {
        Ok(self.definition.at(self.rules().parse_state(text)?))
    }

    fn parse_player(&self, text: &str) -> Option<Player> {
        self.rules().parse_player(text)
    }

    fn check_turn(&self, player: Player) -> Result<()> {
        self.rules().check_turn(&self.state, player)
    }

    fn moves_called(&self, player: Player, name: &str) -> Vec<MoveCode> {
        let mut moves = Vec::new();
        self.rules().moves_called(&self.state, player, name, &mut moves);
        moves
    }

    fn size(&self) -> Size {
        self.rules().size_estimate(&self.state)
    }

    fn has_cuts(&self) -> bool {
        self.rules().as_cuts().is_some()
    }

    fn is_zugzwang_free(&self) -> bool {
        self.rules().as_cuts().is_some_and(|cuts| cuts.is_zugzwang_free())
    }

    fn root(&self, player: Player, result: BoardResult) -> Option<Root<'_>> {
        Some(self.rules().as_cuts()?.root(&self.state, player, result))
    }

    fn root_in(&self, company: Company, player: Player, target: i32) -> Option<Root<'_>> {
        Some(self.rules().as_cuts()?.root_in(company, &self.state, player, target))
    }

    fn has_follow_up(&self) -> bool {
        self.rules().as_cuts().is_some_and(|cuts| cuts.has_follow_up())
    }

    fn is_costly(&self) -> bool {
        self.rules().as_cuts().is_some_and(|cuts| cuts.is_costly())
    }

    fn endgame_states(&self) -> Option<f64> {
        Some(self.rules().as_endgames()?.numbers_in_all(&self.state))
    }

    fn material(&self) -> Option<(f64, Box<Unmoves>)> {
        let game = self.rules().as_endgames()?;
        Some((game.numbers(&self.state), game.unmoves(&self.state)))
    }

    fn has_playouts(&self) -> bool {
        self.rules().as_playouts().is_some()
    }

    fn splits(&self) -> bool {
        self.rules().as_splitting().is_some()
    }

    fn splits_early(&self) -> bool {
        self.rules().as_splitting().is_some_and(|game| game.splits_early())
    }

    fn heaps(&self) -> Option<Heaps> {
        let game = self.rules().as_heap_game().filter(|_| self.scoring() == Scoring::LastMove)?;
        let (sizes, last_take) = (game.heaps(&self.state), game.last_take(&self.state));
        Some(Heaps { rule: game.heap_rule(), sizes, last_take })
    }

    fn heap_move(&self, heap: usize, take: u64, smaller: u64) -> Option<MoveCode> {
        self.rules().as_heap_game()?.heap_move(&self.state, heap, take, smaller)
    }

    fn formula(&self) -> Option<KnownValue> {
        Some(self.rules().as_formula()?.value(&self.state))
    }

    fn layout(&self) -> Option<Layout> {
        Some(self.rules().as_observable()?.layout(&self.state))
    }

    fn observe(&self, player: Player, layout: Layout, cells: &mut [u8]) {
        if let Some(game) = self.rules().as_observable() {
            game.observe(&self.state, player, layout, cells);
        }
    }

    fn action_count(&self) -> u64 {
        self.rules().as_observable().map_or(0, |game| game.action_count(&self.state))
    }

    fn actions(
        &self,
        player: Player,
        layout: Layout,
        moves: &[MoveCode],
        actions: &mut Vec<usize>,
    ) {
        if let Some(game) = self.rules().as_observable() {
            game.actions(&self.state, player, layout, moves, actions);
        }
    }

    fn symmetries(&self, layout: Layout) -> Vec<Vec<usize>> {
        self.rules().as_observable().map_or_else(Vec::new, |game| game.symmetries(layout))
    }

    fn spaces(&self, library: Library) -> Option<Result<Spaces>> {
        self.rules().as_translatable()?.spaces(library)
    }

    fn observe_for(&self, library: Library, player: Player, numbers: &mut [f32]) {
        if let Some(game) = self.rules().as_translatable() {
            game.observe_for(library, &self.state, player, numbers);
        }
    }

    fn action_for(&self, library: Library, player: Player, code: MoveCode) -> usize {
        let game = self.rules().as_translatable();
        game.map_or(usize::MAX, |game| game.action_for(library, &self.state, player, code))
    }
}
