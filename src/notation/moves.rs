//! Reading moves: `A:b2, B:take 1`, or a string of one-character names such as `4453`.

use crate::combined::{Move, MoveKey, Position, board_label};
use crate::support::error::{Error, Result};
use crate::support::io::source::{Place, Source};
use crate::support::text::{self, plain_char};

const MOST_MOVES_NAMED: usize = 30;
/// The name nearest to a mistyped one is sought among this many.
const MOST_MOVES_COMPARED: usize = 1000;

impl Position {
    /// The legal move with this name. Letter case and spaces do not matter, and the board's letter
    /// may be left out where no doubt results.
    ///
    /// # Errors
    ///
    /// If no legal move has the name.
    pub fn parse_move(&self, name: &str) -> Result<Move> {
        let menu = CandidateMoves::of(self, name)?;
        menu.find(name).ok_or_else(|| menu.refusal(&Source::inline("move", name).whole()))
    }

    /// The position after some moves, with commas between them. A lone game whose moves have
    /// one-character names, as Connect Four's columns do, also takes a string of those.
    ///
    /// # Errors
    ///
    /// If a move is not legal. The error points at it.
    pub fn after(&self, moves: &str) -> Result<Self> {
        self.read_moves(&Source::inline("moves", moves))
    }

    pub(crate) fn read_moves(&self, source: &Source) -> Result<Self> {
        self.count_moves(source).map(|(position, _)| position)
    }

    /// The position after some moves, and how many they are.
    pub(super) fn count_moves(&self, source: &Source) -> Result<(Self, u32)> {
        let (mut position, mut at, mut moves) = (self.clone(), 0, 0);
        while let Some(played) = position.read_next(source, &mut at)? {
            (position, moves) = (position.after_key(played.key), moves + 1);
        }
        Ok((position, moves))
    }

    /// A list of moves that are all legal here.
    pub(crate) fn read_choices(&self, source: &Source) -> Result<Vec<Move>> {
        let mut at = 0;
        std::iter::from_fn(|| self.read_next(source, &mut at).transpose()).collect()
    }

    /// The move of a list that begins `at` that offset, which then passes it.
    fn read_next(&self, source: &Source, at: &mut usize) -> Result<Option<Move>> {
        let text = source.text();
        let rest = text[*at..].trim_start_matches(|c| c == ',' || plain_char(c).is_whitespace());
        let start = text.len() - rest.len();
        let Some(first) = rest.chars().next() else { return Ok(None) };
        let menu = CandidateMoves::of(self, rest)?;
        // A name may hold commas of its own, so the longest that fits is taken.
        let ends = rest.match_indices(',').map(|(end, _)| end).chain([rest.len()]);
        let ends: Vec<usize> = ends.take(menu.most_commas() + 1).collect();
        let named = ends.iter().rev().find_map(|&end| Some((menu.find(&rest[..end])?, end)));
        let short = || Some((menu.find_short(first)?, first.len_utf8()));
        let Some((played, length)) = named.or_else(short) else {
            let length = if first.is_ascii_digit() && self.has_short_names() { 1 } else { ends[0] };
            return Err(menu.refusal(&source.place(start..start + rest[..length].trim_end().len())));
        };
        *at = start + length;
        Ok(Some(played))
    }

    fn has_short_names(&self) -> bool {
        let Some(board) = self.as_game().lone().filter(|_| !self.is_wide()) else { return false };
        crate::game::Player::BOTH.into_iter().any(|player| {
            let first = board.instance.moves(player).into_iter().next();
            first.is_some_and(|code| board.instance.short_move_name(player, code).is_some())
        })
    }
}

/// The legal moves of a position that some text could begin with, and their names.
struct CandidateMoves<'a> {
    position: &'a Position,
    moves: Vec<(Move, String)>,
}

fn squeezed(name: &str) -> impl Iterator<Item = char> {
    name.chars().map(plain_char).filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase)
}

/// A name as [`Rules::moves_called`](crate::game::Rules::moves_called) is given it.
fn head(name: &str) -> impl Iterator<Item = char> {
    squeezed(name).take_while(|&c| c != ',')
}

impl<'a> CandidateMoves<'a> {
    fn of(position: &'a Position, typed: &str) -> Result<Self> {
        let (game, mut moves) = (position.as_game(), Vec::new());
        let Some(player) = position.player() else { return Ok(Self { position, moves }) };
        game.check_width()?;
        let (whole, first) = (String::from_iter(head(typed)), typed.chars().next());
        for (index, board) in game.open_boards() {
            let (label, rules) = (board_label(index) + ":", &board.instance);
            // What looks like the board's letter could also be part of a name.
            let names = [Some(&*whole), whole.strip_prefix(&label.to_lowercase())];
            let mut codes = Vec::new();
            for name in names.into_iter().flatten() {
                let is_meant = |&code: &_| {
                    head(&rules.move_name(player, code)).eq(name.chars())
                        || first.is_some() && rules.short_move_name(player, code) == first
                };
                codes.extend(rules.moves_called(player, name).into_iter().filter(is_meant));
            }
            codes.sort_unstable();
            codes.dedup();
            moves.extend(codes.into_iter().map(|code| {
                let played = position.move_of(MoveKey { board: index, code });
                (played, format!("{label}{}", rules.move_name(player, code)))
            }));
        }
        Ok(Self { position, moves })
    }

    fn most_commas(&self) -> usize {
        self.moves.iter().map(|(_, name)| name.matches(',').count()).max().unwrap_or(0)
    }

    /// The move that matches, trying ever looser comparisons; `None` unless the match is unique.
    fn find(&self, typed: &str) -> Option<Move> {
        fn local(name: &str) -> &str {
            name.split_once(':').map_or(name, |(_, local)| local)
        }
        let typed = typed.trim();
        let tests: [&dyn Fn(&str) -> bool; 4] = [
            &|name| name == typed,
            &|name| local(name) == typed,
            &|name| squeezed(name).eq(squeezed(typed)),
            &|name| squeezed(local(name)).eq(squeezed(typed)),
        ];
        let passing = |test: &dyn Fn(&str) -> bool| {
            let passing: Vec<_> = self.moves.iter().filter(|(_, name)| test(name)).collect();
            (!passing.is_empty()).then_some(passing)
        };
        let found = tests.into_iter().find_map(passing)?;
        (found.len() == 1).then(|| found[0].0.clone())
    }

    fn find_short(&self, typed: char) -> Option<Move> {
        let (board, player) = (self.position.as_game().lone()?, self.position.player()?);
        let mut moves = self.moves.iter().map(|(played, _)| played);
        moves
            .find(|played| board.instance.short_move_name(player, played.code()) == Some(typed))
            .cloned()
    }

    fn refusal(&self, typed: &Place) -> Error {
        let (name, position) = (typed.text(), self.position);
        let error =
            typed.error(format!("`{}` is an illegal move in {position}", name.escape_debug()));
        if position.is_wide() {
            return error.with_help("there are too many legal moves to list");
        }
        let named = |key| position.move_of(key).to_string();
        let names: Vec<String> =
            position.move_keys().into_iter().take(MOST_MOVES_COMPARED).map(named).collect();
        error.with_help(legal_moves_help(name, &names))
    }
}

/// Help for a move that is none of `names`.
pub(crate) fn legal_moves_help(typed: &str, names: &[String]) -> String {
    match names.len() {
        0 => "the game is over there".to_owned(),
        1..=MOST_MOVES_NAMED => format!("the legal moves are {}", names.join(", ")),
        _ => text::suggest(typed, names.iter().map(String::as_str)),
    }
}
