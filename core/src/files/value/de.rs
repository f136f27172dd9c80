//! From a tree to any type.

use std::borrow::Cow;

use serde::de::value::{SeqDeserializer, StrDeserializer};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Error as _, IntoDeserializer, MapAccess,
    VariantAccess, Visitor,
};

use super::{Value, ValueError};

type Result<T> = std::result::Result<T, ValueError>;

/// A blank is filled no deeper than this, since an enum's first variant may hold that enum again.
const DEEPEST_BLANK: u8 = 32;

/// What a blank is read as. A type that refuses one may take the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Filling {
    /// As `Zeros`, but structs get no fields and so take their defaults.
    Defaults,
    Zeros,
    /// For what must not be zero or empty. The text is a colour.
    Ones,
}

pub(super) fn read<T: DeserializeOwned>(value: &Value, filling: Filling) -> Result<T> {
    T::deserialize(FromValue { value: Some(value), filling, blanks: 0 })
}

#[derive(Clone, Copy)]
struct FromValue<'a> {
    /// `None` within a blank.
    value: Option<&'a Value>,
    filling: Filling,
    /// How many levels of a blank lie above it.
    blanks: u8,
}

impl<'a> FromValue<'a> {
    fn given(self) -> Option<&'a Value> {
        self.value.filter(|value| !matches!(value, Value::Blank))
    }

    fn at(self, value: &'a Value) -> Self {
        Self { value: Some(value), ..self }
    }

    fn inner_blank(self) -> Result<Self> {
        match self.blanks {
            DEEPEST_BLANK => Err(ValueError::custom("this type has no plain value to start from")),
            blanks => Ok(Self { value: None, blanks: blanks + 1, ..self }),
        }
    }

    fn one(self) -> u8 {
        (self.filling == Filling::Ones).into()
    }

    fn item(self) -> Item<'a> {
        match self.value.unwrap_or(&Value::Unit) {
            Value::Blank | Value::Unit => Item::Unit,
            &Value::Bool(value) => Item::Bool(value),
            &Value::Integer(value, _) => match (u64::try_from(value), i64::try_from(value)) {
                (Ok(value), _) => Item::U64(value),
                (_, Ok(value)) => Item::I64(value),
                _ => Item::I128(value),
            },
            &Value::F32(value) => Item::F32(value),
            &Value::F64(value) => Item::F64(value),
            Value::Text(text) => Item::Text(text.into()),
            Value::Color(color) => Item::Text(color.to_string().into()),
            Value::Option(None) => Item::None,
            Value::Option(Some(inner)) => Item::Some(self.at(inner)),
            Value::List(items) | Value::Tuple(items) => {
                Item::Seq(items.iter().map(|item| self.at(item)).collect())
            }
            Value::Map(entries) => {
                Item::map(entries.iter().map(|(key, value)| (Key::Value(self.at(key)), self.at(value))))
            }
            Value::Struct(fields) => {
                Item::map(fields.iter().map(|(name, value)| (Key::Name(name), self.at(value))))
            }
            Value::Variant(variant) if variant.content == Value::Unit => Item::Text(variant.name.into()),
            Value::Variant(variant) => Item::map([(Key::Name(variant.name), self.at(&variant.content))]),
        }
    }

    fn item_or(self, blank: Item<'a>) -> Item<'a> {
        if self.given().is_some() { self.item() } else { blank }
    }

    fn tuple(self, length: usize) -> Result<Item<'a>> {
        Ok(if self.given().is_some() { self.item() } else { Item::Seq(vec![self.inner_blank()?; length]) })
    }

    fn fields(self, names: &'a [&'a str]) -> Result<Item<'a>> {
        if self.given().is_some() {
            return Ok(self.item());
        }
        let (blank, names) =
            (self.inner_blank()?, if self.filling == Filling::Defaults { &[] } else { names });
        Ok(Item::map(names.iter().map(|name| (Key::Name(name), blank))))
    }
}

/// What a visitor is given. A type's visitor is compiled anew for each kind of sequence and map, so there is one of each.
enum Item<'a> {
    Unit,
    Bool(bool),
    U64(u64),
    I64(i64),
    I128(i128),
    F32(f32),
    F64(f64),
    Text(Cow<'a, str>),
    None,
    Some(FromValue<'a>),
    Seq(Vec<FromValue<'a>>),
    Map(Entries<'a>),
}

impl<'a> Item<'a> {
    fn map(entries: impl IntoIterator<Item = (Key<'a>, FromValue<'a>)>) -> Self {
        Self::Map(Entries { rest: Vec::from_iter(entries).into_iter(), value: None })
    }

    fn visit<'de, V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self {
            Self::Unit => visitor.visit_unit(),
            Self::Bool(value) => visitor.visit_bool(value),
            Self::U64(value) => visitor.visit_u64(value),
            Self::I64(value) => visitor.visit_i64(value),
            Self::I128(value) => visitor.visit_i128(value),
            Self::F32(value) => visitor.visit_f32(value),
            Self::F64(value) => visitor.visit_f64(value),
            Self::Text(text) => visitor.visit_str(&text),
            Self::None => visitor.visit_none(),
            Self::Some(inner) => visitor.visit_some(inner),
            Self::Seq(items) => SeqDeserializer::new(items.into_iter()).deserialize_any(visitor),
            Self::Map(entries) => visitor.visit_map(entries),
        }
    }
}

enum Key<'a> {
    Name(&'a str),
    Value(FromValue<'a>),
}

struct Entries<'a> {
    rest: std::vec::IntoIter<(Key<'a>, FromValue<'a>)>,
    /// That of the key which was read last.
    value: Option<FromValue<'a>>,
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = ValueError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let Some((key, value)) = self.rest.next() else { return Ok(None) };
        self.value = Some(value);
        Ok(Some(match key {
            Key::Name(name) => seed.deserialize(StrDeserializer::new(name))?,
            Key::Value(key) => seed.deserialize(key)?,
        }))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.value.take().expect("serde reads a key before its value"))
    }
}

impl IntoDeserializer<'_, ValueError> for FromValue<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! or_when_blank {
    ($($($method:ident)* => |$from:ident| $blank:expr,)*) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            let $from = self;
            $from.item_or($blank).visit(visitor)
        }
    )*)*};
}

impl<'de> Deserializer<'de> for FromValue<'_> {
    type Error = ValueError;

    or_when_blank! {
        deserialize_any deserialize_unit deserialize_ignored_any => |from| Item::Unit,
        deserialize_bool => |from| Item::Bool(false),
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
            => |from| Item::U64(from.one().into()),
        deserialize_f32 deserialize_f64 => |from| Item::F32(from.one().into()),
        deserialize_char => |from| Item::Text(" ".into()),
        deserialize_str deserialize_string deserialize_identifier
            => |from| Item::Text(if from.one() == 1 { "#ffffff" } else { "" }.into()),
        deserialize_option => |from| Item::None,
        deserialize_seq deserialize_bytes deserialize_byte_buf => |from| Item::Seq(Vec::new()),
        deserialize_map => |from| Item::map([]),
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.tuple(length)?.visit(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.fields(fields)?.visit(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.given() {
            Some(Value::Variant(variant)) => {
                variant.names.set(names);
                visitor.visit_enum(FromVariant(variant.name, self.at(&variant.content)))
            }
            Some(_) => self.deserialize_any(visitor),
            None => visitor.visit_enum(FromVariant(names.first().unwrap_or(&""), self.inner_blank()?)),
        }
    }
}

struct FromVariant<'a>(&'static str, FromValue<'a>);

impl<'de, 'a> EnumAccess<'de> for FromVariant<'a> {
    type Error = ValueError;
    type Variant = FromValue<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, FromValue<'a>)> {
        Ok((seed.deserialize(StrDeserializer::<ValueError>::new(self.0))?, self.1))
    }
}

impl<'de> VariantAccess<'de> for FromValue<'_> {
    type Error = ValueError;

    fn unit_variant(self) -> Result<()> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.deserialize_struct("", fields, visitor)
    }
}
