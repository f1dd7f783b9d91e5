//! One game at the terminal: showing, asking and answering.

use std::io::{self, BufRead, Read, Write};

use super::shared::SharedOptions;
use crate::Result;
use crate::combined::{Move, Outcome};
use crate::commands::{Hint, Match};
use crate::render::text::columns::table;
use crate::render::text::errors::in_one_line;
use crate::support::text;

const MOST_MOVES_SHOWN: usize = 100;
const LONGEST_ANSWER: u64 = 1 << 20;
const HELP: &str = "Type a move or its number, or hint, undo or quit.";

enum PlayerInput {
    Move(Move),
    Undo,
    Quit,
}

/// Plays until the game ends or the person leaves. The inner error is the game's own.
pub(super) fn hold(
    game: &mut Match,
    shared: &SharedOptions,
    input: &mut dyn BufRead,
    screen: &mut dyn Write,
) -> io::Result<Result<()>> {
    writeln!(screen, "{HELP}")?;
    while let Some(player) = game.position().player() {
        if game.is_stalled() {
            return writeln!(screen, "{player} may go on moving for ever. Left unfinished.")
                .map(Ok);
        }
        if let Some(skipper) = game.skipped() {
            writeln!(screen, "{skipper} has no move, and skips.")?;
        }
        let played = match game.position().as_game().check_width() {
            Ok(()) if game.awaits_person() => match ask(game, shared, input, screen)? {
                PlayerInput::Move(played) => Ok(played),
                PlayerInput::Undo => continue,
                PlayerInput::Quit => return writeln!(screen, "Left unfinished.").map(Ok),
            },
            checked => checked.and_then(|()| shared.call(|budget| game.reply(budget))),
        };
        match played.and_then(|played| game.play(&played).map(|()| played)) {
            Ok(played) => writeln!(screen, "{player} plays {played}")?,
            Err(error) => return Ok(Err(error)),
        }
    }
    let (margin, boards) = (game.position().lead(), game.position().draw().join("\n"));
    let (outcome, margin) = (Outcome::of_margin(margin).in_words(), text::signed(margin));
    writeln!(screen, "\n{boards}\n\nGame over: {outcome}, with margin {margin}.").map(Ok)
}

fn ask(
    game: &mut Match,
    shared: &SharedOptions,
    input: &mut dyn BufRead,
    screen: &mut dyn Write,
) -> io::Result<PlayerInput> {
    let position = game.position().clone();
    let moves = if position.is_wide() { Vec::new() } else { position.move_keys() };
    let moves = Vec::from_iter(moves.into_iter().map(|key| position.move_of(key)));
    writeln!(screen, "\n{}\n\n{}", position.draw().join("\n"), menu(&moves))?;
    while let Some(player) = position.player().filter(|_| !super::interrupt::was_received()) {
        write!(screen, "{player}> ")?;
        screen.flush()?;
        let mut line = Vec::new();
        if input.take(LONGEST_ANSWER).read_until(b'\n', &mut line)? == 0 {
            writeln!(screen)?;
            break;
        }
        let typed = String::from_utf8_lossy(&line);
        let typed = typed.trim();
        let chosen = match typed.parse::<usize>() {
            Ok(number) => moves.get(number.wrapping_sub(1)).cloned(),
            Err(_) => position.parse_move(typed).ok(),
        };
        if let Some(played) = chosen {
            return Ok(PlayerInput::Move(played));
        }
        let response = match typed.to_lowercase().as_str() {
            "quit" | "q" | "exit" => break,
            "undo" | "u" if game.undo() => return Ok(PlayerInput::Undo),
            "undo" | "u" => "There is no move to undo.".to_owned(),
            "hint" | "hints" | "h" => match shared.call(|budget| game.hints(budget)) {
                Ok(found) => hints(&found),
                Err(error) => format!("No hint: {}", in_one_line(&error)),
            },
            "" | "help" | "?" => HELP.to_owned(),
            _ => format!("`{}` is not a legal move here. {HELP}", typed.escape_debug()),
        };
        writeln!(screen, "{response}")?;
    }
    Ok(PlayerInput::Quit)
}

fn menu(moves: &[Move]) -> String {
    if moves.is_empty() {
        return "There are too many moves to number, so type the name of one.".to_owned();
    }
    let shown =
        (1..).zip(moves).take(MOST_MOVES_SHOWN).map(|(number, name)| format!("{number}) {name}"));
    let mut shown: Vec<String> = shown.collect();
    if moves.len() > MOST_MOVES_SHOWN {
        shown.push(format!("... {} in all", moves.len()));
    }
    let widest = shown.iter().map(String::len).max().unwrap_or(0);
    table(&shown.chunks((80 / (widest + 2)).max(1)).map(<[String]>::to_vec).collect::<Vec<_>>())
}

fn hints(hints: &[Hint]) -> String {
    let rows = (1..).zip(hints).map(|(number, Hint { played, margin, best, quickest })| {
        let outcome = Outcome::of_margin(*margin);
        vec![
            format!("{number}) {played}"),
            outcome.in_words().to_owned(),
            format!("margin {}", text::signed(*margin)),
            if *quickest {
                "best, quickest win"
            } else if *best {
                "best"
            } else {
                ""
            }
            .to_owned(),
        ]
    });
    table(&rows.collect::<Vec<_>>())
}
