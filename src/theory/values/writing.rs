//! Values as text, in the notation of games.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::{CanonicalForm, CanonicalForms, FormShape, OptionList, numbers};
use crate::support::error::{Error, Result};
use crate::support::text;

/// Shared positions are written out each time, so text can be exponentially longer than a form.
const LONGEST_TEXT: usize = 16 << 20;

/// The options of each form in braces, in the order they are written.
type WritingOrder = FxHashMap<CanonicalForm, [OptionList; 2]>;

impl CanonicalForms {
    /// The canonical form, which depends on the value alone and reads back as a game.
    pub(crate) fn write(&mut self, value: CanonicalForm) -> Result<String> {
        let (mut layout, mut text) = (WritingOrder::default(), String::new());
        self.lay_out(value, &mut layout)?;
        self.append(value, &layout, &mut text)?;
        Ok(text)
    }

    fn lay_out(&mut self, value: CanonicalForm, layout: &mut WritingOrder) -> Result<()> {
        let mut options = match self.shape(value) {
            FormShape::Braces(options) if !layout.contains_key(&value) => options.clone(),
            _ => return Ok(()),
        };
        for side in &mut options {
            self.descend(|values| {
                side.iter().try_for_each(|&option| values.lay_out(option, layout))
            })?;
            side.sort_by(|&a, &b| self.writing_order(a, b, layout));
        }
        layout.insert(value, options);
        Ok(())
    }

    /// Numerals come first, by number, ups and nimber; then braces, by their options.
    fn writing_order(
        &self,
        mut a: CanonicalForm,
        mut b: CanonicalForm,
        layout: &WritingOrder,
    ) -> Ordering {
        'descent: loop {
            let (Some(first), Some(second)) = (layout.get(&a), layout.get(&b)) else {
                let key = |value| {
                    let numeral = self.as_numeral(value);
                    (
                        numeral.is_none(),
                        numeral.map(|one| (numbers::fixed(one), one.ups, one.nimber)),
                    )
                };
                return key(a).cmp(&key(b));
            };
            for (first, second) in first.iter().zip(second) {
                if let Some(pair) = first.iter().zip(second).find(|(a, b)| a != b) {
                    (a, b) = (*pair.0, *pair.1);
                    continue 'descent;
                }
                if first.len() != second.len() {
                    return first.len().cmp(&second.len());
                }
            }
            return Ordering::Equal;
        }
    }

    fn append(
        &mut self,
        value: CanonicalForm,
        layout: &WritingOrder,
        text: &mut String,
    ) -> Result<()> {
        if text.len() > LONGEST_TEXT {
            let limit = text::bytes(LONGEST_TEXT as f64);
            return Err(Error::limit(format!(
                "written out, the value is over the limit of {limit}"
            )));
        }
        if let Some(numeral) = self.as_numeral(value) {
            text.push_str(&numeral.to_string());
            return Ok(());
        }
        for (opening, side) in ['{', '|'].into_iter().zip(&layout[&value]) {
            text.push(opening);
            for (index, &option) in side.iter().enumerate() {
                text.push_str(if index == 0 { "" } else { ", " });
                self.descend(|values| values.append(option, layout, text))?;
            }
        }
        text.push('}');
        Ok(())
    }
}
