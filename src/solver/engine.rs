//! The engines that a user can ask for.

/// How to solve a game. All engines give the same margin and best moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Chooses from the question, and from an estimate of the game's size.
    #[default]
    Auto,
    /// Fills a dense table over the product of the boards.
    Table,
    /// Alpha-beta search in bounded memory, for what no table holds.
    Search,
    /// Memoised minimax over real positions, or value iteration where play can loop: the reference.
    Plain,
    /// Works backwards from the ends of the game. Only this and [`Self::Plain`] solve games that can loop.
    Retrograde,
}

impl Engine {
    pub(crate) const NAMES: [(&str, Self); 5] = [
        ("auto", Self::Auto),
        ("table", Self::Table),
        ("search", Self::Search),
        ("retrograde", Self::Retrograde),
        ("plain", Self::Plain),
    ];

    pub(super) fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, engine)| *engine == self).map_or("", |&(name, _)| name)
    }
}
