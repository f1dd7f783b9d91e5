//! An agent's settings, from text to checked values.

use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::support::counts;
use crate::support::error::{Error, Result};
use crate::support::io::source::{Place, Source};
use crate::support::text::{self, fold};

/// A key and a value as the user wrote them.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub(crate) key: String,
    pub(crate) key_place: Place,
    pub(crate) value: String,
    pub(crate) value_place: Place,
}

impl Setting {
    /// Reads `key=value`.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let source = Source::inline("setting", text);
        let Some((key, value)) = text.split_once('=') else {
            let error = source.whole().error("a setting needs a key and a value");
            return Err(error.with_help("write it as in `epsilon=0.1`"));
        };
        let plain: String = value.chars().map(text::plain_char).collect();
        let quoted = serde_json::from_str(value);
        Ok(Self {
            key: key.trim().to_owned(),
            key_place: source.place(0..key.len()),
            value: quoted.unwrap_or_else(|_| plain.trim().trim_matches(['"', '\'']).to_owned()),
            value_place: source.place(key.len() + 1..text.len()),
        })
    }

    pub(super) fn from_pair(key: &str, value: &str) -> Result<Self> {
        Self::parse(&format!("{key}={value}"))
    }

    /// The settings that parse back to these values.
    pub(crate) fn of_values(values: &Map<String, Value>) -> Result<Vec<Self>> {
        values.iter().map(|(key, value)| Self::from_pair(key, &Self::spell(value))).collect()
    }

    /// A value as it is written in `key=value`. Text has quotes only where it needs them.
    pub(crate) fn spell(value: &Value) -> String {
        let reads_back =
            |text: &&str| Self::from_pair("", text).is_ok_and(|it| it.typed() == *value);
        value.as_str().filter(reads_back).map_or_else(|| value.to_string(), str::to_owned)
    }

    /// The value for a learner that does not say what it wants: text if it is in quotes, and
    /// otherwise what it reads as.
    fn typed(&self) -> Value {
        let written = self.value_place.text().trim();
        if written.starts_with(['"', '\'']) {
            return serde_json::from_str(written).unwrap_or_else(|_| self.value.as_str().into());
        }
        let read = serde_json::from_str::<Value>(written).ok().filter(|read| !read.is_number());
        let read = read.or_else(|| serde_json::from_str(&self.value).ok());
        let read = read.or_else(|| self.value.to_lowercase().parse().ok().map(Value::Bool));
        read.unwrap_or_else(|| self.value.as_str().into())
    }

    /// The index of the value among `names`.
    fn choose(&self, key: &str, names: &[&str]) -> Result<usize> {
        let indices = Vec::from_iter(names.iter().copied().zip(0..));
        text::choose(&self.value, key, &indices).map_err(|error| error.at(&self.value_place))
    }

    /// The error for a value that is not `wanted`.
    pub(super) fn refuse(&self, wanted: &str) -> Error {
        self.value_place.error(format!(
            "`{}` must be {wanted}, not `{}`",
            self.key,
            self.as_written()
        ))
    }

    /// TOML has already read `100.000` as 100, which its author may not mean.
    fn as_written(&self) -> &str {
        let written = self.value_place.text().trim();
        if text::could_group_thousands(&written.replace('.', ",")) { written } else { &self.value }
    }
}

/// A named set of values that replace the defaults. An agent's first preset is its default.
pub(super) type Preset = (&'static str, &'static [(&'static str, &'static str)]);

/// Reads settings into structs, and keeps the list of what each came to.
pub(crate) struct Settings {
    given: Vec<Setting>,
    /// Looked at after `given`.
    preset: Vec<Setting>,
    resolved: Map<String, Value>,
    /// The keys that were asked for, but are recorded only when they are in use.
    optional: Vec<&'static str>,
}

impl Settings {
    pub(super) fn new(given: &[Setting], presets: &[Preset]) -> Result<Self> {
        for (index, setting) in given.iter().enumerate() {
            if given[..index].iter().any(|earlier| fold(&earlier.key) == fold(&setting.key)) {
                return Err(setting.key_place.error(format!("`{}` is set twice", setting.key)));
            }
        }
        let (preset, resolved, optional) = Default::default();
        let mut settings = Self { given: given.to_vec(), preset, resolved, optional };
        if let Some(first) = presets.first() {
            let names = Vec::from_iter(presets.iter().map(|preset| preset.0));
            let chosen = settings.find("preset").map(|setting| setting.choose("preset", &names));
            let (name, pairs) = chosen.transpose()?.map_or(*first, |index| presets[index]);
            settings.record("preset", name.into());
            pairs.iter().try_for_each(|(key, value)| settings.imply(key, value))?;
        }
        Ok(settings)
    }

    /// What the user or the preset says of `key`. `null` says nothing.
    pub(super) fn find(&self, key: &str) -> Option<&Setting> {
        let mut all = self.given.iter().chain(&self.preset);
        all.find(|setting| fold(&setting.key) == fold(key) && !setting.typed().is_null())
    }

    /// Sets `key`, unless the user or the preset does.
    pub(super) fn imply(&mut self, key: &str, value: &str) -> Result<()> {
        self.preset.push(Setting::from_pair(key, value)?);
        Ok(())
    }

    pub(super) fn record(&mut self, key: &str, value: Value) {
        self.resolved.insert(key.to_owned(), value);
    }

    /// Reads a struct that has `#[serde(default)]`, and records its fields in their order.
    pub(super) fn read<T: Default + Serialize + DeserializeOwned>(&mut self) -> Result<T> {
        let fields = |value: &T| {
            serde_json::to_value(value)
                .and_then(Map::deserialize)
                .map_err(<Error as de::Error>::custom)
        };
        let (defaults, mut last) = (fields(&T::default())?, None);
        let given = defaults
            .keys()
            .filter_map(|key| Some((key.as_str(), Field(key, last.insert(self.find(key)?)))));
        // A field's type says only what it wants, and not where.
        let value = T::deserialize(MapDeserializer::new(given)).map_err(|error| match last {
            Some(setting) if error.place().is_none() => setting.refuse(error.message()),
            _ => error,
        })?;
        self.resolved.extend(fields(&value)?);
        Ok(value)
    }

    /// Reads a whole number, which is recorded only if it is not 0. The record is part of a run's
    /// fingerprint, so a new setting must not show in the runs that do without it.
    pub(super) fn optional_count(&mut self, key: &'static str, most: u64) -> Result<u64> {
        self.optional.push(key);
        let Some(setting) = self.find(key) else { return Ok(0) };
        let count = whole(setting.as_written()).and_then(|count| u64::try_from(count).ok());
        let count = count.filter(|&count| count <= most);
        let count =
            count.ok_or_else(|| setting.refuse(&format!("a whole number from 0 to {most}")))?;
        if count > 0 {
            self.record(key, count.into());
        }
        Ok(count)
    }

    /// The same for a flag, which is recorded only if it is set.
    pub(super) fn optional_flag(&mut self, key: &'static str) -> Result<bool> {
        self.optional.push(key);
        let flag =
            self.find(key).map_or(Ok(false), |given| bool::deserialize(Field(key, given)))?;
        if flag {
            self.record(key, flag.into());
        }
        Ok(flag)
    }

    /// Records and gives the settings that nothing has asked for, typed by how they read.
    pub(super) fn take_the_rest(&mut self) -> Map<String, Value> {
        let typed = |setting: &Setting| (setting.key.clone(), setting.typed());
        let rest: Map<_, _> = self.unknown().map(typed).collect();
        self.resolved.extend(rest.clone());
        rest
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        let unused = self.optional.iter().filter(|&&key| !self.resolved.contains_key(key));
        self.resolved.keys().map(String::as_str).chain(unused.copied())
    }

    fn unknown(&self) -> impl Iterator<Item = &Setting> {
        self.given.iter().filter(|setting| !self.keys().any(|key| fold(key) == fold(&setting.key)))
    }

    /// Every setting that was asked for. Fails if the user gave another.
    pub(super) fn finish(self, kind: &str) -> Result<Map<String, Value>> {
        let Some(unknown) = self.unknown().next().cloned() else { return Ok(self.resolved) };
        let error = unknown.key_place.error(format!("`{kind}` has no setting `{}`", unknown.key));
        Err(match self.keys().next() {
            None => error.with_help("it learns nothing, so it takes no settings"),
            Some(_) => error.with_help(text::suggest(&unknown.key, self.keys())),
        })
    }
}

/// Deserializes the value of a key: a flag or a name in any spelling, and anything else as text.
struct Field<'a>(&'a str, &'a Setting);

impl<'de> de::Deserializer<'de> for Field<'_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_str(self.1.as_written())
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let flag = fold(&self.1.value).parse();
        visitor.visit_bool(flag.map_err(|_| self.1.refuse("`true` or `false`"))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: &[&str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(names[self.1.choose(self.0, names)?].into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
        unit_struct newtype_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, Error> for Field<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl de::Error for Error {
    fn custom<T: std::fmt::Display>(message: T) -> Self {
        Self::input(message.to_string())
    }
}

/// A setting that is a number from `LEAST` to `MOST`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Real<const LEAST: i64, const MOST: i64>(pub(super) f64);

impl<const LEAST: i64, const MOST: i64> TryFrom<String> for Real<LEAST, MOST> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let found = number(&text).filter(|number| (LEAST as f64..=MOST as f64).contains(number));
        found.map(Self).ok_or_else(|| format!("a number from {LEAST} to {MOST}"))
    }
}

/// A setting that is a whole number from `LEAST` to `MOST`.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Whole<const LEAST: i64, const MOST: i64>(pub(super) i64);

impl<const LEAST: i64, const MOST: i64> TryFrom<String> for Whole<LEAST, MOST> {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let found = whole(&text).filter(|number| (LEAST..=MOST).contains(number));
        found.map(Self).ok_or_else(|| format!("a whole number from {LEAST} to {MOST}"))
    }
}

fn number(text: &str) -> Option<f64> {
    let plain: String = text.chars().map(text::plain_char).filter(|&c| c != '_').collect();
    if text::could_group_thousands(&plain) {
        return None;
    }
    plain.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn whole(text: &str) -> Option<i64> {
    counts::read(text)?.try_into().ok()
}
