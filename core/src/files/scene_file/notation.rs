//! How one component is written: its name, then a struct's own brackets, or else its value in a pair of them.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use ron::value::RawValue;
use serde::de::{self, DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::error::{Error, Result};
use crate::files::text_file::{TEXT_BYTES, TextError, ron_options, tidy_ron, write_styled};
use crate::world::registry::Defaults;

/// Reads part of a text, and gives a fault its place in the whole.
pub(super) fn parse_part<T: DeserializeOwned>(text: &str, part: Range<usize>) -> Result<T, TextError> {
    ron_options().from_str(&text[part.clone()]).map_err(|error| {
        let (start, inner) = (TextError::at(text, part.start, ""), TextError::from_ron(&text[part], &error));
        let column = if inner.line == 1 { start.column + inner.column - 1 } else { inner.column };
        TextError { line: start.line + inner.line - 1, column, ..inner }
    })
}

/// The name that a component's text starts with.
pub(super) fn name_of(component: &str) -> &str {
    component.split(|character: char| !character.is_alphanumeric() && character != '_').next().unwrap_or("")
}

/// Reads a component from its text in a file.
pub(super) fn read_component<T: DeserializeOwned>(text: &str, part: Range<usize>) -> Result<T, TextError> {
    let body = part.start + name_of(&text[part.clone()]).len()..part.end;
    if body.is_empty() {
        let defaults = ron_options().from_str("()");
        return defaults.map_err(|error| TextError::at(text, part.start, error.code));
    }
    if has_brackets::<T>() { parse_part(text, body) } else { parse_part(text, body).map(|(value,)| value) }
}

/// Writes a component on one line.
pub(super) fn write_component<T: Serialize + DeserializeOwned>(
    name: &str,
    value: &T,
    defaults: Defaults,
) -> Result<String> {
    let full = write_inline(value)?;
    if !has_brackets::<T>() {
        return Ok(format!("{name}({full})"));
    }
    let body = (defaults == Defaults::Omit).then(|| without_defaults::<T>(&full)).flatten().unwrap_or(full);
    Ok(if body == "()" { name.to_owned() } else { format!("{name}{body}") })
}

pub(super) fn write_inline<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    write_styled(value, ron::ser::PrettyConfig::new().depth_limit(0), TEXT_BYTES)
}

fn without_defaults<T: Serialize + DeserializeOwned>(full: &str) -> Option<String> {
    let plain = write_inline(&ron_options().from_str::<T>("()").ok()?).ok()?;
    let (Fields(own), Fields(defaults)) = (ron::from_str(full).ok()?, ron::from_str(&plain).ok()?);
    Some(join(own.into_iter().filter(|field| !defaults.contains(field))))
}

/// Reads `Base(field: value, …)`: one of some named values, with those fields changed. The first needs no name.
pub fn parse_ron_over<T: Serialize + DeserializeOwned>(text: &str, bases: &[(&str, T)]) -> Result<T> {
    let text = &*tidy_ron(text);
    let raw: &RawValue = ron::from_str(text).map_err(|error| TextError::from_ron(text, &error))?;
    let written = raw.trim().get_ron();
    let (start, name) = (written.as_ptr().addr() - text.as_ptr().addr(), name_of(written));
    let Some((_, base)) = bases.iter().find(|(known, _)| name.is_empty() || *known == name) else {
        let names: Vec<_> = bases.iter().map(|(known, _)| *known).collect();
        return Err(TextError::at(text, start, format!("`{name}` is not {}", names.join(" or "))).into());
    };
    // By itself first, so that a fault is shown where it was written.
    read_component::<T>(text, start..start + written.len())?;
    let base = write_inline(base)?;
    let fields = |text| ron::from_str(text).map_or(Vec::new(), |fields: Fields<'_>| fields.0);
    let merged: BTreeMap<_, _> = fields(&base).into_iter().chain(fields(&written[name.len()..])).collect();
    ron_options().from_str(&join(merged)).map_err(Error::other)
}

/// The fields of a component as it was written. One that is no struct with named fields has one with an empty name.
pub(super) fn fields_of(component: &str) -> Vec<(&str, &str)> {
    let body = &component[name_of(component).len()..];
    let unnamed =
        |_| body.get(1..body.len().saturating_sub(1)).map(|value| ("", value)).into_iter().collect();
    ron::from_str(body).map_or_else(unnamed, |Fields(fields)| fields)
}

pub(super) fn join<'a>(fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let fields: Vec<_> = fields.into_iter().map(|(name, value)| format!("{name}: {value}")).collect();
    format!("({})", fields.join(", "))
}

/// A struct's fields, as text.
struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a struct")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<&str, &RawValue>()? {
            self.0.push((name, value.trim().get_ron()));
        }
        Ok(self)
    }
}

/// A tuple of up to four numbers.
pub(super) struct Numbers(pub Vec<f32>);

impl<'de> Deserialize<'de> for Numbers {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(0, Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Numbers {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("up to four numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut numbers: A) -> Result<Self, A::Error> {
        while let Some(number) = numbers.next_element()? {
            if self.0.len() == 4 {
                return Err(de::Error::invalid_length(5, &self));
            }
            self.0.push(number);
        }
        Ok(self)
    }
}

/// Whether RON writes a `T` in round brackets, as it does any struct or tuple.
fn has_brackets<T: DeserializeOwned>() -> bool {
    let answer = Cell::new(false);
    _ = T::deserialize(Probe(&answer));
    answer.get()
}

/// A deserializer that only notes what it is asked for.
struct Probe<'a>(&'a Cell<bool>);

macro_rules! bracketed {
    ($($method:ident($($argument:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $argument,)* visitor: V) -> Result<V::Value, Self::Error> {
            self.0.set(true);
            self.deserialize_any(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom(""))
    }

    bracketed! {
        deserialize_unit()
        deserialize_unit_struct(&'static str)
        deserialize_newtype_struct(&'static str)
        deserialize_tuple(usize)
        deserialize_tuple_struct(&'static str, usize)
        deserialize_struct(&'static str, &'static [&'static str])
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option seq map enum
        identifier ignored_any
    }
}
