//! TOML files, with a place for every key and value.

use std::ops::RangeInclusive;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::{Place, Source};
use super::toml_repair;
use crate::support::error::{Error, Result};
use crate::support::{counts, text};

/// The limit on the size of a configuration or a conjecture file.
pub(crate) const LARGEST_DOCUMENT: u64 = 4 << 20;

/// A table. Its keys are found whatever their case, hyphens and underscores.
#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub(crate) place: Place,
    /// In the order written.
    pub(crate) items: Vec<Item>,
}

/// A value, under the key that it or its list has.
#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub(crate) key: String,
    pub(crate) key_place: Place,
    pub(crate) value: Value,
    pub(crate) place: Place,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Text(String),
    Integer(i128),
    Float(f64),
    Truth(bool),
    List(Vec<Item>),
    Section(Section),
}

impl Section {
    /// Reads TOML, forgiving what [`toml_repair`] can mend.
    pub(crate) fn parse(source: &Source) -> Result<Self> {
        let source = &toml_repair::mend(source)?;
        let table = DeTable::parse(source.text()).map_err(|error| {
            source
                .place(error.span().unwrap_or(0..0))
                .error(format!("not valid TOML: {}", error.message().trim()))
        })?;
        Self::convert(table.get_ref(), source.place(0..0))
    }

    fn convert(table: &DeTable<'_>, place: Place) -> Result<Self> {
        let item = |(key, value): (&Spanned<toml::de::DeString<'_>>, _)| {
            Item::convert(key.get_ref(), &place.source.place(key.span()), value)
        };
        let mut items = table.iter().map(item).collect::<Result<Vec<_>>>()?;
        items.sort_by_key(|item| item.key_place.span.start);
        Ok(Self { place, items })
    }

    /// Refuses any key but these, and one that is given twice in different spellings.
    pub(crate) fn allow(&self, keys: &[&str]) -> Result<()> {
        let mut seen = vec![false; keys.len()];
        for item in &self.items {
            let Some(index) = keys.iter().position(|key| item.is(key)) else {
                let error = item.key_place.error(format!("unknown key `{}`", item.key));
                return Err(error.with_help(text::suggest(&item.key, keys.iter().copied())));
            };
            if std::mem::replace(&mut seen[index], true) {
                return Err(item
                    .key_place
                    .error(format!("the key `{}` is given twice", keys[index])));
            }
        }
        Ok(())
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Item> {
        self.items.iter().find(|item| item.is(key))
    }

    pub(crate) fn require(&self, key: &str) -> Result<&Item> {
        self.get(key).ok_or_else(|| self.place.error(format!("the key `{key}` is missing")))
    }

    /// Refuses a file whose `format` is above `newest`. Call it before [`Self::allow`], since a
    /// newer file may have keys that this version lacks.
    pub(crate) fn check_format(&self, newest: u64) -> Result<()> {
        let Some(item) = self.get("format") else { return Ok(()) };
        match item.integer(1..=u64::MAX)? {
            version if version > newest => {
                Err(Error::newer_format(version, newest).at(&item.place))
            }
            _ => Ok(()),
        }
    }
}

impl Item {
    fn convert(key: &str, key_place: &Place, value: &Spanned<DeValue<'_>>) -> Result<Self> {
        let place = key_place.source.place(value.span());
        let too_large = || place.error("the number is too large");
        let value = match value.get_ref() {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(number) => Value::Integer(
                i128::from_str_radix(number.as_str(), number.radix()).map_err(|_| too_large())?,
            ),
            DeValue::Float(number) => {
                Value::Float(number.as_str().parse().map_err(|_| too_large())?)
            }
            DeValue::Boolean(truth) => Value::Truth(*truth),
            DeValue::Datetime(_) => Value::Text(place.text().to_owned()),
            DeValue::Array(items) => Value::List(
                items
                    .iter()
                    .map(|item| Self::convert(key, key_place, item))
                    .collect::<Result<_>>()?,
            ),
            DeValue::Table(table) => Value::Section(Section::convert(table, place.clone())?),
        };
        Ok(Self { key: key.to_owned(), key_place: key_place.clone(), value, place })
    }

    /// Whether this item has `key`, in any spelling.
    pub(crate) fn is(&self, key: &str) -> bool {
        text::fold(self.key.trim()) == text::fold(key)
    }

    /// A value of the wrong kind; `what` is as in "true or false".
    pub(crate) fn expected(&self, what: &str) -> Error {
        self.place.error(format!("`{}` must be {what}", self.key))
    }

    pub(crate) fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text.trim()),
            _ => Err(self.expected("text in quotes")),
        }
    }

    /// Text or a whole number, for the notation to parse.
    pub(crate) fn source(&self) -> Result<Source> {
        match &self.value {
            Value::Integer(number) => Ok(Source::embedded(&self.place, &number.to_string())),
            Value::Float(_) => Ok(Source::embedded(&self.place, self.place.text())),
            _ => Ok(Source::embedded(&self.place, self.text()?)),
        }
    }

    /// A whole number in `range`; `1e5` is one too.
    pub(crate) fn integer(&self, range: RangeInclusive<u64>) -> Result<u64> {
        let written = self.place.text();
        let number = match &self.value {
            &Value::Integer(number) => Some(number),
            Value::Float(_) => counts::read(written),
            Value::Text(text) => counts::read(text),
            _ => None,
        };
        let number = number.and_then(|number| u64::try_from(number).ok());
        let (least, most) = (range.start(), range.end());
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            self.expected(&format!("a whole number from {least} to {most}, not {written}"))
        })
    }

    pub(crate) fn truth(&self) -> Result<bool> {
        match self.value {
            Value::Truth(truth) => Ok(truth),
            _ => Err(self.expected("true or false")),
        }
    }

    /// The value of one of `names`, in any spelling.
    pub(crate) fn choice<T: Copy>(&self, names: &[(&str, T)]) -> Result<T> {
        text::choose(self.text()?, &self.key, names).map_err(|error| error.at(&self.place))
    }

    /// The items of a list; any other value is a list of one.
    pub(crate) fn list(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn section(&self) -> Result<&Section> {
        match &self.value {
            Value::Section(section) => Ok(section),
            _ => Err(self.expected("a table")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Section> {
        Section::parse(&Source::inline("test.toml", text))
    }

    #[test]
    fn keys_keep_their_order_and_ignore_case() {
        let section = parse("Runs = 1e3\n[[Games]]\nfor = { n = 3, m = \"1..2\" }").unwrap();
        section.allow(&["runs", "games"]).unwrap();
        assert_eq!(section.require("runs").unwrap().integer(1..=1000).unwrap(), 1000);
        let game = section.require("games").unwrap().list()[0].section().unwrap();
        let variables = &game.require("for").unwrap().section().unwrap().items;
        assert_eq!(variables.iter().map(|item| &*item.key).collect::<Vec<_>>(), ["n", "m"]);
    }

    #[test]
    fn mistakes_are_named_and_placed() {
        let message = |result: Result<()>| result.unwrap_err().to_string();
        let section = parse("seed = 1\nrnus = 100.000\nformat = 2").unwrap();
        assert_eq!(
            message(section.allow(&["seed", "runs"])),
            "test.toml, line 2, column 1: unknown key `rnus` (did you mean `runs`?)"
        );
        assert!(message(section.items[1].integer(1..=500).map(drop)).contains("not 100.000"));
        assert!(message(section.check_format(1)).contains("format version 2"));
        assert!(message(parse("a = 1\nA = 2").unwrap().allow(&["a"])).contains("twice"));
        assert!(message(parse(&format!("a = {}", "[".repeat(100_000))).map(drop)).contains("TOML"));
    }
}
