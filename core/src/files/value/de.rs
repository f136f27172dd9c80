//! From a tree to any type.

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Error as _, IntoDeserializer, VariantAccess,
    Visitor,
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
}

impl IntoDeserializer<'_, ValueError> for FromValue<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! or_when_blank {
    ($($($method:ident)* => |$from:ident, $visitor:ident| $blank:expr,)*) => {$($(
        fn $method<V: Visitor<'de>>(self, $visitor: V) -> Result<V::Value> {
            let $from = self;
            if $from.given().is_some() { self.deserialize_any($visitor) } else { $blank }
        }
    )*)*};
}

impl<'de> Deserializer<'de> for FromValue<'_> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.value.unwrap_or(&Value::Unit) {
            Value::Blank | Value::Unit => visitor.visit_unit(),
            &Value::Bool(value) => visitor.visit_bool(value),
            &Value::Integer(value, _) => match (u64::try_from(value), i64::try_from(value)) {
                (Ok(value), _) => visitor.visit_u64(value),
                (_, Ok(value)) => visitor.visit_i64(value),
                _ => visitor.visit_i128(value),
            },
            &Value::F32(value) => visitor.visit_f32(value),
            &Value::F64(value) => visitor.visit_f64(value),
            Value::Text(text) => visitor.visit_str(text),
            Value::Color(color) => visitor.visit_string(color.to_string()),
            Value::Option(None) => visitor.visit_none(),
            Value::Option(Some(inner)) => visitor.visit_some(self.at(inner)),
            Value::List(items) | Value::Tuple(items) => {
                SeqDeserializer::new(items.iter().map(|item| self.at(item))).deserialize_any(visitor)
            }
            Value::Map(entries) => visitor.visit_map(MapDeserializer::new(
                entries.iter().map(|(key, value)| (self.at(key), self.at(value))),
            )),
            Value::Struct(fields) => visitor.visit_map(MapDeserializer::new(
                fields.iter().map(|(name, value)| (&**name, self.at(value))),
            )),
            Value::Variant(variant) if variant.content == Value::Unit => visitor.visit_str(variant.name),
            Value::Variant(variant) => visitor
                .visit_map(MapDeserializer::new([(variant.name, self.at(&variant.content))].into_iter())),
        }
    }

    or_when_blank! {
        deserialize_bool => |from, visitor| visitor.visit_bool(false),
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
            => |from, visitor| visitor.visit_u8(from.one()),
        deserialize_f32 deserialize_f64 => |from, visitor| visitor.visit_f32(from.one().into()),
        deserialize_char => |from, visitor| visitor.visit_char(' '),
        deserialize_str deserialize_string deserialize_identifier
            => |from, visitor| visitor.visit_str(if from.one() == 1 { "#ffffff" } else { "" }),
        deserialize_option => |from, visitor| visitor.visit_none(),
        deserialize_unit deserialize_ignored_any => |from, visitor| visitor.visit_unit(),
        deserialize_seq deserialize_bytes deserialize_byte_buf
            => |from, visitor| visitor.visit_seq(SeqDeserializer::new(std::iter::empty::<Self>())),
        deserialize_map
            => |from, visitor| visitor.visit_map(MapDeserializer::new(std::iter::empty::<(Self, Self)>())),
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value> {
        if self.given().is_some() {
            return self.deserialize_any(visitor);
        }
        visitor.visit_seq(SeqDeserializer::new(std::iter::repeat_n(self.inner_blank()?, length)))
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
        if self.given().is_some() {
            return self.deserialize_any(visitor);
        }
        let (blank, fields) =
            (self.inner_blank()?, if self.filling == Filling::Defaults { &[] } else { fields });
        visitor.visit_map(MapDeserializer::new(fields.iter().map(|&name| (name, blank))))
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
        Ok((seed.deserialize(IntoDeserializer::<ValueError>::into_deserializer(self.0))?, self.1))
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
