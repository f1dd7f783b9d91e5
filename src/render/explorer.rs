//! The explorer's page, and a position as that page shows it.

use serde::Serialize;

use super::diagram::Emphasis;
use super::position::{self, BoardPicture};
use super::report::commands::quoted;
use crate::combined::{Ending, Game, Move, Position};
use crate::game::Player;
use crate::game::diagram::Place;
use crate::games::catalogue;

/// Of a position's moves, so many are listed. Any other can be typed.
const MOST_MOVES: usize = 3000;

/// Each file's path, type and text.
pub(crate) const FILES: [(&str, &str, &str); 3] = [
    ("/", "text/html", include_str!("web/explorer.html")),
    (
        "/page.css",
        "text/css",
        concat!(include_str!("web/shared.css"), include_str!("web/explorer.css")),
    ),
    (
        "/page.js",
        "text/javascript",
        concat!(
            include_str!("web/downloads.js"),
            include_str!("web/stepper.js"),
            include_str!("web/boards.js"),
            include_str!("web/explorer.js"),
        ),
    ),
];

#[derive(Serialize)]
pub(crate) struct View {
    position: String,
    /// 1 or 2.
    player: Option<usize>,
    skipped: Option<usize>,
    lead: i32,
    outcome: Option<&'static str>,
    /// The moves so far, each with its player.
    line: Vec<(String, Option<usize>)>,
    boards: Vec<BoardView>,
    moves: Vec<MoveView>,
    has_more_moves: bool,
    command: String,
    figure: String,
}

#[derive(Serialize)]
struct BoardView {
    name: String,
    rules: Vec<&'static str>,
    result: Option<String>,
    svg: String,
    /// Each with its left, top, width and height, as shares of the picture.
    places: Vec<(String, [f32; 4])>,
}

#[derive(Serialize)]
struct MoveView {
    name: String,
    /// Without its board's label.
    label: String,
    board: usize,
    places: Vec<usize>,
}

fn board_view(board: &BoardPicture) -> BoardView {
    let [width, height] = board.size;
    let place = |Place { name, at, size }: &Place| {
        let [left, top] = [0, 1].map(|way| at[way] - size[way] / 2.0);
        (name.clone(), [left / width, top / height, size[0] / width, size[1] / height])
    };
    let mut rules =
        Vec::from_iter(catalogue::named_in(&board.name).into_iter().map(|entry| entry.rules));
    rules.extend(
        board.name.contains("misere(").then_some("In misère play, winner and loser are swapped."),
    );
    let (name, result) = (board.name.clone(), board.result.clone());
    BoardView {
        name,
        rules,
        result,
        svg: board.svg(),
        places: board.diagram.places.iter().map(place).collect(),
    }
}

fn command(game: &Game, moves: &[Move]) -> String {
    let mut words = vec!["cgames solve".to_owned(), quoted(&game.to_string())];
    words.extend(
        (game.ending() != Ending::default()).then(|| format!("--ending {}", game.ending())),
    );
    words.extend(game.resumed_from().map(|from| format!("--from {}", quoted(&from))));
    let names = Vec::from_iter(moves.iter().map(Move::to_string));
    words.extend((!names.is_empty()).then(|| format!("--after {}", quoted(&names.join(", ")))));
    words.join(" ")
}

pub(crate) fn view(position: &Position, moves: &[Move], skipped: Option<Player>) -> View {
    let (number, made) =
        (|player: Player| player.index() + 1, moves.last().map(|it| (it, Emphasis::Plain)));
    let boards = position::boards(position, made);
    let keys = if position.is_wide() { Vec::new() } else { position.move_keys() };
    let listed = keys.iter().take(MOST_MOVES).map(|&key| {
        let (played, board) = (position.move_of(key), key.board);
        let label = played.local_name();
        let places = boards[board].diagram.moves.get(&label).cloned().unwrap_or_default();
        MoveView { name: played.to_string(), label, board, places }
    });
    View {
        position: position.to_string(),
        player: position.player().map(number),
        skipped: skipped.map(number),
        lead: position.lead(),
        outcome: position.result().map(|outcome| outcome.in_words()),
        line: moves.iter().map(|it| (it.to_string(), it.position().player().map(number))).collect(),
        moves: listed.collect(),
        boards: boards.iter().map(board_view).collect(),
        has_more_moves: position.is_wide() || keys.len() > MOST_MOVES,
        command: command(moves.first().map_or(position, Move::position).as_game(), moves),
        figure: position::figure(position, made, &position::status(position)).into_svg(),
    }
}
