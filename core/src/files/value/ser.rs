//! From any type to its tree.

use std::borrow::Cow;
use std::fmt::Display;

use serde::ser::{self, Error as _, Serialize, Serializer};

use super::{Value, ValueError};

type Result<T = Value> = std::result::Result<T, ValueError>;

pub(super) struct ToValue;

/// The parts of a compound value so far.
#[derive(Default)]
pub(super) struct Parts {
    items: Vec<Value>,
    fields: Vec<(Cow<'static, str>, Value)>,
    variant: Option<&'static str>,
}

impl Parts {
    fn of_variant(name: &'static str) -> Result<Self> {
        Ok(Self { variant: Some(name), ..Self::default() })
    }

    fn finish(self, whole: fn(Self) -> Value) -> Result {
        Ok(self.variant.into_iter().fold(whole(self), |content, name| Value::variant(name, content)))
    }
}

macro_rules! integers {
    ($($method:ident($type:ty))*) => {$(
        fn $method(self, value: $type) -> Result {
            Ok(Value::Integer(value.into(), (<$type>::MIN.into(), <$type>::MAX.into())))
        }
    )*};
}

impl Serializer for ToValue {
    type Ok = Value;
    type Error = ValueError;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    integers! {
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
    }

    fn serialize_u128(self, value: u128) -> Result {
        Ok(Value::Integer(value.try_into().map_err(ValueError::custom)?, (0, i128::MAX)))
    }

    fn serialize_bool(self, value: bool) -> Result {
        Ok(Value::Bool(value))
    }

    fn serialize_f32(self, value: f32) -> Result {
        Ok(Value::F32(value))
    }

    fn serialize_f64(self, value: f64) -> Result {
        Ok(Value::F64(value))
    }

    fn serialize_char(self, value: char) -> Result {
        Ok(Value::Text(value.into()))
    }

    fn serialize_str(self, value: &str) -> Result {
        Ok(Value::Text(value.into()))
    }

    /// A colour comes this way, and a string that only looks like one does not.
    fn collect_str<T: Display + ?Sized>(self, value: &T) -> Result {
        let text = value.to_string();
        Ok(text.parse().ok().filter(|_| text.starts_with('#')).map_or(Value::Text(text), Value::Color))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result {
        Ok(Value::Option(None))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result {
        Ok(Value::Option(Some(Box::new(value.serialize(self)?))))
    }

    fn serialize_unit(self) -> Result {
        Ok(Value::Unit)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result {
        Ok(Value::Unit)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Result {
        Ok(Value::variant(name, Value::Unit))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result {
        Ok(Value::variant(name, value.serialize(self)?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts> {
        Ok(Parts::default())
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts> {
        Ok(Parts::default())
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Parts> {
        Ok(Parts::default())
    }

    fn serialize_tuple_variant(self, _: &'static str, _: u32, name: &'static str, _: usize) -> Result<Parts> {
        Parts::of_variant(name)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts> {
        Ok(Parts::default())
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Parts> {
        Ok(Parts::default())
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Parts> {
        Parts::of_variant(name)
    }
}

macro_rules! sequences {
    ($($trait:ident::$method:ident => $kind:ident,)*) => {$(
        impl ser::$trait for Parts {
            type Ok = Value;
            type Error = ValueError;

            fn $method<T: Serialize + ?Sized>(&mut self, item: &T) -> Result<()> {
                item.serialize(ToValue).map(|item| self.items.push(item))
            }

            fn end(self) -> Result {
                self.finish(|parts| Value::$kind(parts.items))
            }
        }
    )*};
}

sequences! {
    SerializeSeq::serialize_element => List,
    SerializeTuple::serialize_element => Tuple,
    SerializeTupleStruct::serialize_field => Tuple,
    SerializeTupleVariant::serialize_field => Tuple,
}

macro_rules! structs {
    ($($trait:ident)*) => {$(
        impl ser::$trait for Parts {
            type Ok = Value;
            type Error = ValueError;

            fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<()> {
                value.serialize(ToValue).map(|value| self.fields.push((name.into(), value)))
            }

            fn end(self) -> Result {
                self.finish(|parts| Value::Struct(parts.fields))
            }
        }
    )*};
}

structs!(SerializeStruct SerializeStructVariant);

impl ser::SerializeMap for Parts {
    type Ok = Value;
    type Error = ValueError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        ser::SerializeSeq::serialize_element(self, key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        ser::SerializeSeq::serialize_element(self, value)
    }

    fn end(self) -> Result {
        let mut items = self.items.into_iter();
        let mut entries: Vec<_> = std::iter::from_fn(|| items.next().zip(items.next())).collect();
        // A hash map lists its entries in another order each time.
        entries.sort_by_cached_key(|(key, _)| match key {
            Value::Integer(number, _) => (*number, String::new()),
            other => (0, format!("{other:?}")),
        });
        Ok(Value::Map(entries))
    }
}
