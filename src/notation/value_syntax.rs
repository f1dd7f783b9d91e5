//! The grammar of values, as books and CGSuite write them: `{3||2|1}`, `^^*`, `1Tiny(2)`.

use winnow::stream::Stream;

use super::tokens::{self, Input, Parsed, accept, comes_next, list, since, start, touching};
use super::tree::{GameExpr, GameKind};
use crate::games::operators::numeral::Numeral;
use crate::support::io::source::Place;

const MOST_BARS: usize = 6;

/// The parser of an option.
type OptionParser = fn(&mut Input<'_>) -> Parsed<GameExpr>;

/// Some options, and the number of bars after them: none at the end.
type OptionsAndBars = (Vec<GameExpr>, usize);

fn stretches(
    input: &mut Input<'_>,
    end: &'static str,
    game: OptionParser,
) -> Parsed<Vec<OptionsAndBars>> {
    let mut stretches = Vec::new();
    loop {
        let (options, met) = list(input, &["|", end], game)?;
        if met == end {
            stretches.push((options, 0));
            return Ok(stretches);
        }
        let at = tokens::offset(input) - 1;
        let bars = 1 + std::iter::from_fn(|| touching(input, "|").then_some(())).count();
        if bars > MOST_BARS {
            let error = since(input, at).error(format!("over {MOST_BARS} bars stand together"));
            return Err(error.with_help("use braces within braces").into());
        }
        stretches.push((options, bars));
    }
}

/// The options that some stretches stand for: the longest run of bars parts Left's from Right's.
fn joined(mut stretches: Vec<OptionsAndBars>, place: &Place) -> Parsed<Vec<GameExpr>> {
    let inner = || stretches[..stretches.len() - 1].iter().map(|&(_, bars)| bars);
    let Some(most) = inner().max() else { return Ok(stretches.remove(0).0) };
    if inner().filter(|&bars| bars == most).count() > 1 {
        let error = place.error("it is not clear which bar parts Left's options from Right's");
        return Err(error.with_help("give the main one more bars, as in {3||2|1}").into());
    }
    let right = stretches.split_off(1 + inner().take_while(|&bars| bars < most).count());
    let kind = GameKind::Braces(joined(stretches, place)?, Some(joined(right, place)?));
    Ok(vec![GameExpr { kind, place: place.clone() }])
}

/// The position whose options follow, up to `end`. Its bracket opened at `at`.
pub(super) fn bracketed(
    input: &mut Input<'_>,
    at: usize,
    end: &'static str,
    game: OptionParser,
) -> Parsed<GameExpr> {
    let (stretches, place) = (stretches(input, end, game)?, since(input, at));
    let (has_bars, mut options) = (stretches.len() > 1, joined(stretches, &place)?);
    let impartial = |options| GameExpr { kind: GameKind::Braces(options, None), place };
    Ok(if has_bars { options.remove(0) } else { impartial(options) })
}

/// After `+-`, the options in braces or round brackets. With a bar they are one game.
pub(super) fn options_in_brackets(
    input: &mut Input<'_>,
    game: OptionParser,
) -> Parsed<Option<Vec<GameExpr>>> {
    let at = start(input);
    let Some((_, end)) = [("{", "}"), ("(", ")")].into_iter().find(|(open, _)| accept(input, open))
    else {
        return Ok(None);
    };
    joined(stretches(input, end, game)?, &since(input, at)).map(Some)
}

/// A numeral, a tiny or a miny, or a numeral and then one of those. `negative` is after a minus
/// sign, which belongs to the numeral alone.
pub(super) fn value(
    input: &mut Input<'_>,
    negative: bool,
    game: OptionParser,
) -> Parsed<Option<GameKind>> {
    let at = start(input);
    let mut rest = *input.input;
    let read = Numeral::read(&mut rest);
    let has_tiny = ["tiny(", "miny("]
        .map(|name| rest.get(..5).is_some_and(|word| word.eq_ignore_ascii_case(name)));
    // `value` is a name, though it begins like a down.
    let is_name =
        rest.starts_with(|c: char| c.is_alphabetic() || c == '_') && has_tiny == [false; 2];
    if read.as_ref().is_ok_and(|numeral| is_name || negative && numeral.is_none()) {
        return Ok(None);
    }
    input.next_slice(input.eof_offset() - rest.len());
    let numeral = read.map_err(|error| error.at(&since(input, at)))?;
    let numeral =
        numeral.map(|read| GameKind::Numeral(if negative { read.after_minus() } else { read }));
    if has_tiny == [false; 2] {
        return Ok(numeral);
    }
    input.next_slice("tiny".len());
    let options = options_in_brackets(input, game)?.unwrap_or_default();
    let place = since(input, at);
    let Ok([size]) = <[GameExpr; 1]>::try_from(options) else {
        return Err(place.error("a tiny or a miny takes one game, as in Tiny(2)").into());
    };
    let made = |kind| GameExpr { kind, place: place.clone() };
    let zero = || vec![made(GameKind::Numeral(Numeral::default()))];
    let braces = |left, right| vec![made(GameKind::Braces(left, Some(right)))];
    let mut tiny = match has_tiny[0] {
        true => braces(zero(), braces(zero(), vec![made(negative_of(size))])),
        false => braces(braces(vec![size], zero()), zero()),
    };
    Ok(Some(match numeral {
        Some(numeral) => GameKind::Sum(vec![made(numeral), tiny.remove(0)]),
        None => tiny.remove(0).kind,
    }))
}

fn negative_of(game: GameExpr) -> GameKind {
    match game.kind {
        GameKind::Numeral(numeral) => GameKind::Numeral(numeral.negated()),
        _ => GameKind::Negative(Box::new(game)),
    }
}

/// Names what follows a game, if it is one of CGSuite's notations that are not supported.
pub(super) fn refuse_other_values(input: &mut Input<'_>) -> Parsed<()> {
    let at = start(input);
    let before = since(input, 0);
    let after_arrow = before.text().ends_with(['^', 'v', '↑', '↓']);
    let what = match () {
        () if after_arrow && (comes_next(input, "[") || comes_next(input, "<")) => {
            "powers of up and their sums, such as ^<2> and ^[4], are"
        }
        () if before.text().ends_with('*') && comes_next(input, "[") => {
            "misère canonical forms, such as *[2#], are"
        }
        () if comes_next(input, ":") => "ordinal sums, such as *2:1, are",
        () if input
            .strip_prefix('.')
            .is_some_and(|rest| rest.starts_with(char::is_alphanumeric)) =>
        {
            "decimals, uptimals and methods, such as 0.5 and 2.Tiny, are"
        }
        () => return Ok(()),
    };
    let error = before.source.place(at..at + 1).error(format!("{what} not supported"));
    Err(error.with_help("write a fraction, or the options in braces: ^[2] is {^|*}").into())
}
