//! Parts of a saved game whose bytes are made when the file is written, and not in the frame that saves.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::document::{LazyValue, Value};
use super::references::{with_reader, with_writer};

/// Bytes that are made from a copy of some state, when they are first needed and perhaps on another thread.
#[derive(Clone)]
pub struct DeferredBytes(LazyValue);

impl DeferredBytes {
    /// `size` is about how many bytes `make` gives, and no fewer. It counts toward the limit of a saved game.
    pub fn new(size: usize, make: impl FnOnce() -> Vec<u8> + Send + 'static) -> Self {
        Self(LazyValue::new(size, || Value(make())))
    }

    /// The bytes, which are made now if they have not been.
    pub fn get(&self) -> &[u8] {
        &self.0.get().0
    }
}

/// A saved game has its number in a table. Elsewhere it is written in full.
impl Serialize for DeferredBytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let number = with_writer(|writer| {
            let mut all = writer.deferred.borrow_mut();
            (!writer.is_comparing).then(|| all.push(self.0.clone())).map(|()| all.len() as u64 - 1)
        });
        match number.flatten() {
            Some(number) => serializer.serialize_u64(number),
            None => self.0.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for DeferredBytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Number(usize),
            Whole(LazyValue),
        }
        let value = match Written::deserialize(deserializer)? {
            Written::Number(number) => with_reader(|reader| reader.deferred.get(number).cloned()).flatten(),
            Written::Whole(value) => Some(value),
        };
        value.map(Self).ok_or_else(|| de::Error::custom("some bytes are missing"))
    }
}
