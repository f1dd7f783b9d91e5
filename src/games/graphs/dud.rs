//! The board that never ends.

use crate::game::{Board, MoveCode, Player, Rules, Size};
use crate::games::catalogue::Entry;

pub(crate) const DUD: Entry = Entry {
    name: "dud",
    forms: &["dud"],
    rules: "Each player has one move, which changes nothing, so it never ends. Beside other boards it \
            lets a player skip at will.",
    examples: &["dud"],
    heap: None,
    files: &[],
    build: &|arguments| arguments.count(&[0]).map(|_| Board::new("dud", Dud)),
};

struct Dud;

impl Rules for Dud {
    type State = ();

    fn start(&self) {}

    fn moves(&self, (): &(), _: Player, moves: &mut Vec<MoveCode>) {
        moves.push(0);
    }

    fn play(&self, (): &(), _: Player, _: MoveCode) {}

    fn can_loop(&self) -> bool {
        true
    }

    fn spell(&self, (): &()) -> String {
        "dud".to_owned()
    }

    fn move_name(&self, (): &(), _: Player, _: MoveCode) -> String {
        "pass".to_owned()
    }

    fn family(&self) -> Option<String> {
        Some(String::new())
    }

    fn size_estimate(&self, (): &()) -> Size {
        Size::new(1.0, 1.0)
    }
}
