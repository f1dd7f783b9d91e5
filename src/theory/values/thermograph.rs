//! Thermographs: the stops of a game as each move is taxed more, until they meet at its mean.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::numbers::{self, FixedPoint, ONE};
use super::{CanonicalForm, CanonicalForms, FormShape};
use crate::support::error::{Error, Result};

/// A function of the tax from 0 up, as `(tax, value)` at its corners. It is level after the last,
/// and has slope 0 or -1 before. Right's wall is held negated, so that the two are alike.
type Wall = Vec<(FixedPoint, FixedPoint)>;

pub(crate) struct ExactThermograph {
    /// Left's and Right's. Both end at the temperature and the mean.
    walls: [Wall; 2],
    /// For a number it is below 0, where the walls are not kept.
    temperature: FixedPoint,
}

/// A number that may be finer than any in the notation.
#[derive(Clone, Copy)]
pub(crate) struct Dyadic(FixedPoint);

impl Dyadic {
    /// The product with a power of two, if that is a whole number of 64 bits.
    pub(crate) fn times(self, factor: i64) -> Option<i64> {
        let unit = ONE / FixedPoint::from(factor);
        (self.0 / unit).try_into().ok().filter(|_| self.0 % unit == 0)
    }
}

impl std::fmt::Display for Dyadic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0.trailing_zeros() {
            shift if shift < ONE.ilog2() => write!(f, "{}/{}", self.0 >> shift, ONE >> shift),
            _ => write!(f, "{}", self.0 / ONE),
        }
    }
}

impl ExactThermograph {
    pub(crate) fn temperature(&self) -> Dyadic {
        Dyadic(self.temperature)
    }

    pub(crate) fn mean(&self) -> Dyadic {
        Dyadic(at(&self.walls[0], numbers::ENDLESS))
    }

    /// The corners of Left's wall and of Right's, as `[value, tax]`.
    pub(crate) fn corners(&self) -> [Vec<[f64; 2]>; 2] {
        let float = |number: FixedPoint| number as f64 / ONE as f64;
        [(&self.walls[0], 1), (&self.walls[1], -1)].map(|(wall, sign)| {
            wall.iter().map(|&(tax, value)| [float(sign * value), float(tax)]).collect()
        })
    }
}

fn at(wall: &Wall, tax: FixedPoint) -> FixedPoint {
    let next = wall.partition_point(|&(corner, _)| corner <= tax);
    let (corner, value) = wall[next - 1];
    let falls = wall.get(next).is_some_and(|&(_, later)| later < value);
    if falls { value - (tax - corner) } else { value }
}

/// The taxes at which one of the walls turns, in order.
fn turns<'a>(walls: impl Iterator<Item = &'a Wall>) -> Vec<FixedPoint> {
    let mut taxes = Vec::from_iter(walls.flatten().map(|&(tax, _)| tax));
    taxes.sort_unstable();
    taxes.dedup();
    taxes
}

/// What a player gets by moving to the best option and paying the tax, up to the tax `last`.
/// `replies` are the opponent's walls of the options.
fn scaffold(replies: &[&Wall], last: FixedPoint) -> Wall {
    let best = |tax| {
        replies.iter().map(|wall| -at(wall, tax) - tax).fold(FixedPoint::MIN, FixedPoint::max)
    };
    let mut wall = vec![(0, best(0))];
    for tax in turns(replies.iter().copied()).into_iter().skip(1).chain([last]) {
        // Between two turns the best of the lines falls, and then stays level.
        let ((from, before), after) = (wall[wall.len() - 1], best(tax));
        wall.extend([(from + (before - after), after), (tax, after)]);
    }
    straightened(wall)
}

/// Without the corners at which it does not turn.
fn straightened(mut wall: Wall) -> Wall {
    wall.dedup();
    let is_level = |at: usize| wall[at].1 == wall[at + 1].1;
    let turns = |&at: &usize| at == 0 || at + 1 == wall.len() || is_level(at - 1) != is_level(at);
    (0..wall.len()).filter(turns).map(|at| wall[at]).collect()
}

impl CanonicalForms {
    pub(crate) fn thermograph(&mut self, value: CanonicalForm) -> Result<Rc<ExactThermograph>> {
        self.cooled(value, &mut FxHashMap::default())
    }

    fn cooled(
        &mut self,
        value: CanonicalForm,
        known: &mut FxHashMap<CanonicalForm, Rc<ExactThermograph>>,
    ) -> Result<Rc<ExactThermograph>> {
        let options = match self.shape(value) {
            _ if known.contains_key(&value) => return Ok(Rc::clone(&known[&value])),
            FormShape::Braces(options) => options.clone(),
            &FormShape::Numeral(numeral) => {
                let walls = [1, -1].map(|sign| vec![(0, sign * numbers::fixed(numeral))]);
                let temperature = if self.is_number(value) { -ONE >> numeral.exponent } else { 0 };
                return Ok(Rc::new(ExactThermograph { walls, temperature }));
            }
        };
        let mut graphs = [Vec::new(), Vec::new()];
        for (graphs, options) in graphs.iter_mut().zip(options) {
            for option in options {
                graphs.push(self.descend(|values| values.cooled(option, known))?);
            }
        }
        let replies =
            [0, 1].map(|side| Vec::from_iter(graphs[side].iter().map(|it| &it.walls[1 - side])));
        let graph = Rc::new(meeting(&replies)?);
        known.insert(value, Rc::clone(&graph));
        Ok(graph)
    }
}

/// For a canonical form that is no number, so that Left's stop is at least Right's.
fn meeting(replies: &[Vec<&Wall>; 2]) -> Result<ExactThermograph> {
    // Once every option has frozen, both scaffolds fall; they have met by the time they fall this far.
    let frozen = turns(replies.iter().flatten().copied()).pop().unwrap_or(0);
    let stops = replies.iter().filter_map(|walls| walls.iter().map(|wall| -wall[0].1).max());
    let last = frozen + stops.sum::<FixedPoint>() + ONE;
    let scaffolds = replies.each_ref().map(|replies| scaffold(replies, last));
    let gap = |tax| at(&scaffolds[0], tax) + at(&scaffolds[1], tax);
    let taxes = turns(scaffolds.iter());
    let temperature = match taxes.partition_point(|&tax| gap(tax) > 0) {
        0 => 0,
        met => {
            let (from, to) = (taxes[met - 1], taxes[met]);
            let slope = (gap(from) - gap(to)) / (to - from);
            if gap(from) % slope != 0 {
                return Err(Error::limit("overflow: a temperature has too large a denominator"));
            }
            from + gap(from) / slope
        }
    };
    let walls = scaffolds.map(|scaffold| {
        let below = scaffold.iter().copied().take_while(|&(tax, _)| tax < temperature);
        below.chain([(temperature, at(&scaffold, temperature))]).collect()
    });
    Ok(ExactThermograph { walls, temperature })
}
