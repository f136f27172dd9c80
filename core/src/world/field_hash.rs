//! Adds any serde value to the state hash.

use std::any::type_name;
use std::fmt::Error;

use serde::ser::{self, Serialize};

use crate::world::registry::short_type_name;
use crate::world::state_hash::StateHasher;

impl StateHasher {
    /// Adds a value through its `Serialize`. Floats count by their bits, and the order of a `HashMap` or a `HashSet`
    /// does not count.
    pub fn add_serialized(&mut self, value: &(impl Serialize + ?Sized)) {
        // A value that refuses to be serialised does so at the same place in every run.
        _ = value.serialize(Fields(self));
    }
}

struct Fields<'a>(&'a mut StateHasher);

/// The entries of a map or a set, summed so that their order does not matter.
struct Unordered<'a> {
    hasher: &'a mut StateHasher,
    entry: StateHasher,
    sum: u64,
}

macro_rules! plain {
    ($($method:ident($value:ident: $type:ty) $hashed:expr;)*) => {$(
        fn $method(self, $value: $type) -> Result<(), Error> {
            self.0.add($hashed);
            Ok(())
        }
    )*};
}

macro_rules! compound {
    ($($associated:ident $method:ident($($name:tt: $type:ty),*) $hashed:expr;)*) => {$(
        type $associated = Self;

        fn $method(self, $($name: $type),*) -> Result<Self, Error> {
            self.0.add($hashed);
            Ok(self)
        }
    )*};
}

impl<'a> ser::Serializer for Fields<'a> {
    type Ok = ();
    type Error = Error;
    type SerializeMap = Unordered<'a>;

    plain! {
        serialize_bool(it: bool) it; serialize_char(it: char) it; serialize_str(it: &str) it;
        serialize_i8(it: i8) it; serialize_i16(it: i16) it; serialize_i32(it: i32) it; serialize_i64(it: i64) it;
        serialize_u8(it: u8) it; serialize_u16(it: u16) it; serialize_u32(it: u32) it; serialize_u64(it: u64) it;
        serialize_i128(it: i128) it; serialize_u128(it: u128) it; serialize_bytes(it: &[u8]) it;
        serialize_f32(it: f32) if it.is_nan() { f32::NAN } else { it }.to_bits();
        serialize_f64(it: f64) if it.is_nan() { f64::NAN } else { it }.to_bits();
        serialize_unit_struct(_name: &'static str) ();
    }

    compound! {
        SerializeSeq serialize_seq(_: Option<usize>) 1_u8;
        SerializeTuple serialize_tuple(_: usize) ();
        SerializeTupleStruct serialize_tuple_struct(_: &'static str, _: usize) ();
        SerializeStruct serialize_struct(_: &'static str, _: usize) ();
        SerializeTupleVariant serialize_tuple_variant(_: &'static str, index: u32, _: &'static str, _: usize) index;
        SerializeStructVariant serialize_struct_variant(_: &'static str, index: u32, _: &'static str, _: usize) index;
    }

    fn serialize_unit(self) -> Result<(), Error> {
        Ok(())
    }

    fn serialize_none(self) -> Result<(), Error> {
        self.serialize_bool(false)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        (true, value).serialize(self)
    }

    fn serialize_unit_variant(self, _: &'static str, index: u32, _: &'static str) -> Result<(), Error> {
        self.serialize_u32(index)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        index: u32,
        _: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        (index, value).serialize(self)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Unordered<'a>, Error> {
        Ok(Unordered { hasher: self.0, entry: StateHasher::default(), sum: 0 })
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<(), Error> {
        // serde's data model has no sets, so only the type's name tells that the order differs between processes.
        if short_type_name(type_name::<I>()).ends_with("HashSet") {
            return self.collect_map(items.into_iter().map(|item| (item, ())));
        }
        let mut list = self.serialize_seq(None)?;
        items.into_iter().try_for_each(|item| ser::SerializeSeq::serialize_element(&mut list, &item))?;
        ser::SerializeSeq::end(list)
    }
}

macro_rules! parts {
    ($($trait:ident $method:ident($($key:ident)?))*) => {$(
        impl ser::$trait for Fields<'_> {
            type Ok = ();
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Result<(), Error> {
                // The name tells which fields were skipped, and the mark where a list ends.
                self.0.add((true, $($key)?));
                value.serialize(Fields(self.0))
            }

            fn end(self) -> Result<(), Error> {
                self.0.add(false);
                Ok(())
            }
        }
    )*};
}

parts! {
    SerializeSeq serialize_element() SerializeTuple serialize_element() SerializeTupleStruct serialize_field()
    SerializeTupleVariant serialize_field() SerializeStruct serialize_field(key) SerializeStructVariant serialize_field(key)
}

impl ser::SerializeMap for Unordered<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.entry.add(true);
        key.serialize(Fields(&mut self.entry))
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        value.serialize(Fields(&mut self.entry))?;
        self.sum = self.sum.wrapping_add(std::hash::Hasher::finish(&std::mem::take(&mut self.entry)));
        Ok(())
    }

    fn end(self) -> Result<(), Error> {
        self.hasher.add(self.sum);
        Ok(())
    }
}
