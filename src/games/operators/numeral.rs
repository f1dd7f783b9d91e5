//! A number plus ups plus a nimber, such as `-3/2`, `*3` or `2^*`, played in its canonical form.

use std::fmt;

use crate::game::{Board, MoveCode, Player, Rules, Size, spelling};
use crate::support::counts;
use crate::support::error::{Error, Result};
use crate::support::text::plain_char;

/// Keeps the arithmetic on numerals far from overflow.
const LARGEST_PART: i64 = 1 << 60;

/// The number is `numerator / 2^exponent`, in lowest terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Numeral {
    pub(crate) numerator: i64,
    pub(crate) exponent: u32,
    /// Negative for downs.
    pub(crate) ups: i64,
    pub(crate) nimber: u64,
}

impl Numeral {
    /// `numerator / 2^exponent`.
    pub(crate) fn number(numerator: i64, exponent: u32) -> Self {
        let common = numerator.trailing_zeros().min(exponent);
        Self { numerator: numerator >> common, exponent: exponent - common, ..Self::default() }
    }

    /// Takes a number, ups or downs, and a nimber from the front of `text`, if any stands there.
    pub(crate) fn read(text: &mut &str) -> Result<Option<Self>> {
        fn symbol(text: &mut &str, wanted: char) -> bool {
            let rest = text.strip_prefix(|c| plain_char(c) == wanted);
            rest.inspect(|rest| *text = rest).is_some()
        }
        fn count(text: &mut &str) -> Result<Option<i64>> {
            let Some(digits) = counts::take(text) else { return Ok(None) };
            let count = counts::read(digits).and_then(|count| i64::try_from(count).ok());
            let overflow = || Error::input("overflow: each part of a value must be at most 2^60");
            count.filter(|&count| count <= LARGEST_PART).map(Some).ok_or_else(overflow)
        }
        let (before, mut numeral) = (text.len(), Self::default());
        if let Some(numerator) = count(text)? {
            let denominator = if symbol(text, '/') { count(text)?.unwrap_or(0) } else { 1 };
            if !denominator.unsigned_abs().is_power_of_two() {
                return Err(Error::input("a number's denominator must be a power of two"));
            }
            numeral = Self::number(numerator, denominator.trailing_zeros());
        }
        if let Some((arrow, sign)) =
            [('^', 1), ('v', -1)].into_iter().find(|way| symbol(text, way.0))
        {
            let arrows = 1 + std::iter::from_fn(|| symbol(text, arrow).then_some(1)).sum::<i64>();
            numeral.ups = sign * if arrows > 1 { arrows } else { count(text)?.unwrap_or(1) };
        }
        if symbol(text, '*') {
            numeral.nimber = count(text)?.unwrap_or(1).unsigned_abs();
        }
        Ok((text.len() < before).then_some(numeral))
    }

    /// The sign of `-1^` belongs to the number alone, as it is printed.
    pub(crate) fn after_minus(self) -> Self {
        if self.numerator == 0 {
            self.negated()
        } else {
            Self { numerator: -self.numerator, ..self }
        }
    }

    pub(crate) fn negated(self) -> Self {
        Self { numerator: -self.numerator, ups: -self.ups, ..self }
    }

    pub(crate) fn board(self) -> Board {
        Board::new(&self.to_string(), self)
    }

    /// The number of options that `player` has in the canonical form.
    pub(crate) fn option_count(self, player: Player) -> u64 {
        let own = if player == Player::One { self } else { self.negated() };
        match (own.ups, own.nimber) {
            (0, 0) => u64::from(own.exponent > 0 || own.numerator > 0),
            (0, nimber) => nimber,
            (1, 1) => 2,
            _ => 1,
        }
    }

    /// One of those options.
    pub(crate) fn option(self, player: Player, index: u64) -> Self {
        if player == Player::Two {
            return self.negated().option(Player::One, index).negated();
        }
        match (self.ups, self.nimber) {
            (0, 0) => Self::number(self.numerator - 1, self.exponent),
            (0 | 1.., _) | (-1, 1) => Self { ups: 0, nimber: index, ..self },
            (downs, nimber) => Self { ups: downs + 1, nimber: nimber ^ 1, ..self },
        }
    }
}

impl fmt::Display for Numeral {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.numerator != 0 || (self.ups, self.nimber) == (0, 0) {
            write!(f, "{}", self.numerator)?;
        }
        if self.exponent > 0 {
            write!(f, "/{}", 1_u128 << self.exponent)?;
        }
        let arrow = if self.ups > 0 { '^' } else { 'v' };
        [(arrow, self.ups.unsigned_abs()), ('*', self.nimber)].into_iter().try_for_each(|part| {
            match part {
                (_, 0) => Ok(()),
                (symbol, 1) => write!(f, "{symbol}"),
                (symbol, count) => write!(f, "{symbol}{count}"),
            }
        })
    }
}

impl Rules for Numeral {
    type State = Self;

    fn start(&self) -> Self {
        *self
    }

    fn moves(&self, state: &Self, player: Player, moves: &mut Vec<MoveCode>) {
        moves.extend(0..state.option_count(player));
    }

    fn play(&self, state: &Self, player: Player, code: MoveCode) -> Self {
        state.option(player, code)
    }

    fn can_move(&self, state: &Self, player: Player, _: &mut Vec<MoveCode>) -> bool {
        state.option_count(player) > 0
    }

    fn spell(&self, state: &Self) -> String {
        state.to_string()
    }

    fn parse_state(&self, text: &str) -> Result<Self::State> {
        let mut rest = text.trim_start_matches(|c| plain_char(c) == '-');
        let negative = rest.len() < text.len();
        match Self::read(&mut rest)? {
            Some(numeral) if rest.is_empty() => {
                Ok(if negative { numeral.after_minus() } else { numeral })
            }
            _ => Err(Error::input(format!("expected a value such as `-3/2^*`, not `{text}`"))),
        }
    }

    fn moves_called(&self, state: &Self, player: Player, name: &str, moves: &mut Vec<MoveCode>) {
        // Only a nimber has over two options, and each is named for its own nimber.
        let nimber = spelling::numbers_in(name).last().filter(|&nimber| nimber > 1);
        moves
            .extend([0, 1].into_iter().chain(nimber).filter(|&it| it < state.option_count(player)));
    }

    fn move_name(&self, state: &Self, player: Player, code: MoveCode) -> String {
        format!("to {}", state.option(player, code))
    }

    fn family(&self) -> Option<String> {
        Some(String::new())
    }

    fn size_estimate(&self, state: &Self::State) -> Size {
        let length = (state.numerator.unsigned_abs() >> state.exponent) + state.ups.unsigned_abs();
        Size::new(length as f64 + state.nimber as f64 + 1.0, state.nimber as f64 + 1.0)
    }
}
