//! The simple tests that a rule is made of: residues, thresholds, comparisons and XORs.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::{Point, Row};

/// Moduli up to this are always tried; a longer one only where the data repeat by it.
const SMALL_MODULUS: i64 = 6;
const LONGEST_PERIOD: usize = 200;
/// Thresholds are tried at this many of a parameter's first values, and at as many just before its
/// results start to repeat.
const FIRST_VALUES: usize = 8;

pub(super) struct Atom {
    /// The test and its opposite, in the notation.
    pub(super) texts: [String; 2],
    /// What it adds to the length of a rule.
    pub(super) cost: f64,
    pub(super) test: Box<dyn Fn(&Point) -> bool>,
}

#[derive(Default)]
struct Atoms(Vec<Atom>);

impl Atoms {
    fn equal(
        &mut self,
        left: &str,
        right: &str,
        cost: f64,
        test: impl Fn(&Point) -> bool + 'static,
    ) {
        let texts = ["==", "!="].map(|sign| format!("{left} {sign} {right}"));
        self.0.push(Atom { texts, cost, test: Box::new(test) });
    }

    fn at_most(
        &mut self,
        left: &str,
        right: &str,
        cost: f64,
        test: impl Fn(&Point) -> bool + 'static,
    ) {
        let texts = ["<=", ">"].map(|sign| format!("{left} {sign} {right}"));
        self.0.push(Atom { texts, cost, test: Box::new(test) });
    }

    /// Each residue of a sum of the parameters, which have these signs in it.
    fn residues(&mut self, sum: &str, signs: Point, modulus: i64) {
        let terms = signs.iter().filter(|&&sign| sign != 0).count() as f64;
        for residue in 0..modulus {
            let test = move |point: &Point| {
                let each = point.iter().zip(signs).map(|(value, sign)| value % modulus * sign);
                each.sum::<i64>().rem_euclid(modulus) == residue
            };
            let cost = 1.0 + terms + cost(modulus);
            self.equal(&format!("{sum} % {modulus}"), &residue.to_string(), cost, test);
        }
    }

    /// Whether the XOR of every parameter's shifted residue is 0; for two, whether they are equal.
    fn xor(&mut self, names: &[&str], moduli: Point, shifts: Point) {
        let residue = |(at, name): (usize, &&str)| match (shifts[at], moduli[at]) {
            (0, modulus) => format!("{name} % {modulus}"),
            (shift, modulus) => format!("({name} - {shift}) % {modulus}"),
        };
        let (residues, count): (Vec<String>, _) =
            (names.iter().enumerate().map(residue).collect(), names.len());
        let test = move |point: &Point| {
            let residue = |at: usize| (point[at] % moduli[at] - shifts[at]).rem_euclid(moduli[at]);
            (0..count).map(residue).fold(0, |xor, residue| xor ^ residue) == 0
        };
        let shifted = f64::from(shifts != [0; 3]);
        let uneven = f64::from(shifts != [shifts[0]; 3]);
        let cost = 0.9 + count as f64 + cost(moduli[0].max(moduli[1])) + (shifted + uneven) / 2.0;
        match &residues[..] {
            [left, right] => self.equal(left, right, cost, test),
            _ => self.equal(&format!("({})", residues.join(" ^ ")), "0", cost, test),
        }
    }
}

fn cost(number: i64) -> f64 {
    (1.0 + number.unsigned_abs() as f64).log2() / 4.0
}

pub(super) fn atoms(names: &[&str], rows: &[Row]) -> Vec<Atom> {
    let (mut atoms, mut moduli) = (Atoms::default(), BTreeSet::from_iter(2..=SMALL_MODULUS));
    let mut periods = [1; super::MOST_PARAMETERS];
    for (at, name) in names.iter().enumerate() {
        let (values, settled, period) = repetition(at, rows);
        periods[at] = period;
        moduli.extend((2..=period).filter(|modulus| period % modulus == 0));
        let thresholds = (0..FIRST_VALUES).chain(settled.saturating_sub(FIRST_VALUES)..settled);
        for index in BTreeSet::from_iter(thresholds) {
            let Some(&value) = values.get(index) else { break };
            let (text, cost) = (value.to_string(), 2.5 + cost(index as i64));
            atoms.equal(name, &text, cost, move |point| point[at] == value);
            atoms.at_most(name, &text, cost, move |point| point[at] <= value);
        }
    }
    let only = |chosen: &[(usize, i64)]| {
        std::array::from_fn(|at| {
            chosen.iter().find(|(other, _)| *other == at).map_or(0, |&(_, sign)| sign)
        })
    };
    for (second, name) in names.iter().enumerate() {
        for &modulus in &moduli {
            atoms.residues(name, only(&[(second, 1)]), modulus);
        }
        for (first, other) in names[..second].iter().enumerate() {
            atoms.equal(other, name, 2.5, move |point| point[first] == point[second]);
            atoms.at_most(other, name, 2.5, move |point| point[first] <= point[second]);
            atoms.at_most(name, other, 2.5, move |point| point[second] <= point[first]);
            for &modulus in &moduli {
                for (symbol, sign) in [('+', 1), ('-', -1)] {
                    let signs = only(&[(first, 1), (second, sign)]);
                    atoms.residues(&format!("({other} {symbol} {name})"), signs, modulus);
                }
            }
        }
    }
    if names.len() == 3 {
        atoms.equal(&format!("({})", names.join(" ^ ")), "0", 4.0, |point| {
            point[0] ^ point[1] == point[2]
        });
        for &modulus in &moduli {
            atoms.residues(&format!("({})", names.join(" + ")), [1; 3], modulus);
        }
    }
    if names.len() > 1 {
        for moduli in moduli.iter().map(|&modulus| [modulus; 3]).chain([periods]) {
            let even = (0..moduli[0].max(moduli[1])).map(|shift| [shift; 3]);
            // Misère heaps beside normal ones are shifted by one.
            let mixed =
                (1..7).filter(|_| names.len() == 3).map(|bits| [0, 1, 2].map(|at| bits >> at & 1));
            even.chain(mixed).for_each(|shifts| atoms.xor(names, moduli, shifts));
        }
    }
    atoms.0
}

/// A parameter's values, and the preperiod and period that the results seem to have along it; 0 and
/// 1 if they do not repeat. The preperiod is an index into the values.
fn repetition(parameter: usize, rows: &[Row]) -> (Vec<i64>, usize, i64) {
    let mut slices = BTreeMap::<i64, u64>::new();
    for &(mut point, result) in rows {
        let slice = slices.entry(std::mem::take(&mut point[parameter])).or_default();
        let hash = FxBuildHasher.hash_one((point, result));
        // The hash is nearly linear, and a sum of such would hide a swap of two results.
        *slice = slice.wrapping_add(hash.wrapping_mul(hash >> 31 | 1));
    }
    let (values, slices): (Vec<i64>, Vec<u64>) =
        slices.into_iter().take(100 * LONGEST_PERIOD).unzip();
    let repeats = (1..=LONGEST_PERIOD.min(slices.len() / 2)).filter_map(|period| {
        let differing = slices.iter().zip(&slices[period..]).rposition(|(one, other)| one != other);
        let start = differing.map_or(0, |at| at + 1);
        (start + 2 * period <= slices.len()).then_some((start, period))
    });
    let (start, period) = repeats.min_by_key(|(start, period)| start + period).unwrap_or((0, 1));
    (values, start, period as i64)
}
