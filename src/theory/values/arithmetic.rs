//! Sums and negatives of values.

use super::{CanonicalForm, CanonicalForms, FormShape, OptionList, numbers};
use crate::game::Player;
use crate::support::error::Result;

impl CanonicalForms {
    pub(crate) fn sum(&mut self, a: CanonicalForm, b: CanonicalForm) -> Result<CanonicalForm> {
        let pair = [a.min(b), a.max(b)];
        if pair[0] == CanonicalForm::ZERO {
            return Ok(pair[1]);
        }
        if let Some(&known) = self.sums.get(&pair) {
            return Ok(known);
        }
        if let (Some(a), Some(b)) = (self.as_numeral(a), self.as_numeral(b)) {
            let number = numbers::fixed(a) + numbers::fixed(b);
            return Ok(self.numeral(numbers::numeral(number, a.ups + b.ups, a.nimber ^ b.nimber)?));
        }
        let sum = self.descend(|values| {
            let mut options = [OptionList::new(), OptionList::new()];
            for (moved, still) in [(a, b), (b, a)] {
                // Number avoidance: while the other game is no number, nobody need move in a
                // number.
                if values.is_number(moved) {
                    continue;
                }
                for player in Player::BOTH {
                    for option in values.options(moved, player)? {
                        options[player.index()].push(values.sum(option, still)?);
                    }
                }
            }
            values.with_options(options)
        })?;
        self.sums.insert(pair, sum);
        Ok(sum)
    }

    pub(crate) fn negative(&mut self, value: CanonicalForm) -> Result<CanonicalForm> {
        if let Some(numeral) = self.as_numeral(value) {
            return Ok(self.numeral(numeral.negated()));
        }
        if let Some(&known) = self.negatives.get(&value) {
            return Ok(known);
        }
        let negative = self.descend(|values| {
            let mut options =
                [values.options(value, Player::Two)?, values.options(value, Player::One)?];
            for side in &mut options {
                for option in side.iter_mut() {
                    *option = values.negative(*option)?;
                }
                side.sort_unstable();
            }
            Ok(values.intern(FormShape::Braces(options)))
        })?;
        self.negatives.insert(value, negative);
        Ok(negative)
    }
}
