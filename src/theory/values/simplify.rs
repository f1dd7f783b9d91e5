//! From a game's options to its canonical form.

use rustc_hash::FxHashMap;

use super::order::by_stops;
use super::{CanonicalForm, CanonicalForms, FormShape, Invariants, OptionList, numbers};
use crate::game::Player;
use crate::games::operators::numeral::Numeral;
use crate::support::error::Result;

/// A game that is not a number, and whose canonical form is not known yet.
struct UnsimplifiedGame {
    options: [OptionList; 2],
    invariants: Invariants,
    /// Whether a value is at least as good as this game for a player.
    favoured: FxHashMap<(Player, CanonicalForm), bool>,
}

impl CanonicalForms {
    /// The value of the game with these options for Left and for Right.
    pub(crate) fn with_options(&mut self, mut options: [OptionList; 2]) -> Result<CanonicalForm> {
        options.iter_mut().for_each(sort);
        // Tried first as well as last, since nimbers have many options and none is dominated.
        if let Some(numeral) = self.recognise(&options) {
            return Ok(self.numeral(numeral));
        }
        for player in Player::BOTH {
            options[player.index()] = self.undominated(player, &options[player.index()])?;
        }
        let invariants = self.facts_from(&options);
        if let Some(number) = self.number_between(&options, &invariants)? {
            return Ok(self.numeral(number));
        }
        let draft = &mut UnsimplifiedGame { options, invariants, favoured: FxHashMap::default() };
        let options =
            [self.irreversible(Player::One, draft)?, self.irreversible(Player::Two, draft)?];
        Ok(self.intern(
            self.recognise(&options).map_or(FormShape::Braces(options), FormShape::Numeral),
        ))
    }

    fn undominated(&mut self, player: Player, options: &[CanonicalForm]) -> Result<OptionList> {
        let mut kept = OptionList::new();
        'options: for &option in options {
            self.budget.check()?;
            for index in (0..kept.len()).rev() {
                if self.favours(player, kept[index], option)? {
                    continue 'options;
                }
                if self.favours(player, option, kept[index])? {
                    kept.remove(index);
                }
            }
            kept.push(option);
        }
        Ok(kept)
    }

    /// The simplicity theorem: the game is the simplest number that no option of either player's
    /// is as good as, if there is any.
    fn number_between(
        &mut self,
        options: &[OptionList; 2],
        invariants: &Invariants,
    ) -> Result<Option<Numeral>> {
        let mut bounds = invariants.stops;
        if bounds[0] > bounds[1] {
            return Ok(None);
        }
        for player in Player::BOTH.into_iter().filter(|player| !options[player.index()].is_empty())
        {
            let stop = self.numeral(numbers::numeral(bounds[player.index()], 0, 0)?);
            for &option in &options[player.index()] {
                if self.favours(player, option, stop)? {
                    bounds[player.index()] += i128::from(player.sign());
                    break;
                }
            }
        }
        let [low, high] = bounds;
        (low <= high).then(|| numbers::numeral(numbers::simplest(low, high), 0, 0)).transpose()
    }

    /// The player's options, with each reversible one bypassed.
    fn irreversible(&mut self, player: Player, draft: &mut UnsimplifiedGame) -> Result<OptionList> {
        let (mut met, mut kept) = (draft.options[player.index()].clone(), OptionList::new());
        let (first_count, mut next) = (met.len(), 0);
        'options: while let Some(&option) = met.get(next) {
            next += 1;
            for reply in self.options(option, player.opponent())? {
                if self.favours_over_draft(player.opponent(), reply, draft)? {
                    for bypass in self.options(reply, player)? {
                        if !met.contains(&bypass) {
                            met.push(bypass);
                        }
                    }
                    continue 'options;
                }
            }
            kept.push(option);
        }
        if met.len() > first_count {
            kept = self.undominated(player, &kept)?;
            sort(&mut kept);
        }
        Ok(kept)
    }

    /// Whether `value` is at least as good as the draft for `player`.
    fn favours_over_draft(
        &mut self,
        player: Player,
        value: CanonicalForm,
        draft: &mut UnsimplifiedGame,
    ) -> Result<bool> {
        let quick = match player {
            Player::One => by_stops(&draft.invariants, self.invariants(value)),
            Player::Two => by_stops(self.invariants(value), &draft.invariants),
        };
        if let Some(known) = quick.or_else(|| draft.favoured.get(&(player, value)).copied()) {
            return Ok(known);
        }
        let answer = self.descend(|values| {
            for &option in &draft.options[player.index()] {
                if values.favours(player, option, value)? {
                    return Ok(false);
                }
            }
            if !values.is_number(value) {
                for reply in values.options(value, player.opponent())? {
                    if values.favours_over_draft(player.opponent(), reply, draft)? {
                        return Ok(false);
                    }
                }
            }
            Ok(true)
        })?;
        draft.favoured.insert((player, value), answer);
        Ok(answer)
    }

    /// The number plus ups plus nimber that has these options, if one has.
    fn recognise(&self, options: &[OptionList; 2]) -> Option<Numeral> {
        let number = Numeral { ups: 0, nimber: 0, ..self.as_numeral(*options[0].first()?)? };
        // What an option adds to that number, if it is that number plus ups and a nimber.
        let excess = |&option: &CanonicalForm| {
            let numeral = self.as_numeral(option)?;
            (Numeral { ups: 0, nimber: 0, ..numeral } == number)
                .then_some((numeral.ups, numeral.nimber))
        };
        if options[0] == options[1] {
            let mut present = vec![false; options[0].len() + 1];
            for option in &options[0] {
                let (0, nimber) = excess(option)? else { return None };
                present.get_mut(nimber as usize).into_iter().for_each(|present| *present = true);
            }
            return Some(Numeral {
                nimber: present.iter().position(|present| !present)? as u64,
                ..number
            });
        }
        Player::BOTH.into_iter().find_map(|player| {
            let sign = i64::from(player.sign());
            let [reply] = &options[player.opponent().index()][..] else { return None };
            let (ups, nimber) = excess(reply)?;
            let fits = match &options[player.index()][..] {
                [only] => excess(only)? == (0, 0) && sign * ups >= 0,
                [one, other] => {
                    let pair = [excess(one)?, excess(other)?];
                    (ups, nimber) == (0, 0) && pair.contains(&(0, 0)) && pair.contains(&(0, 1))
                }
                _ => false,
            };
            fits.then_some(Numeral { ups: ups + sign, nimber: nimber ^ 1, ..number })
        })
    }
}

fn sort(options: &mut OptionList) {
    options.sort_unstable();
    options.dedup();
}
