//! The code of a timer or of a tween's call, which a saved game can name if it is a registered function.

use std::any::{TypeId, type_name};
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::error::Result;
use crate::files::saved_game::references::{with_reader, with_writer};
use crate::files::saved_game::register::{Function, Saved};
use crate::world::context::Context;
use crate::world::store::checkpoint_box::CheckpointBox;

type Closure = dyn FnMut(&mut Context) -> Result;

#[derive(Clone)]
pub(crate) enum Callback {
    Registered(TypeId, Function),
    Closure(TypeId, CheckpointBox<Closure>),
}

impl Callback {
    pub fn new<F: FnMut(&mut Context) -> Result + 'static>(work: F) -> Self {
        Self::Closure(TypeId::of::<F>(), CheckpointBox::shared(type_name::<F>(), Box::new(work)))
    }

    /// Running it uses it up, unless it is a registered function, which a restored checkpoint can run again.
    pub fn once<F: FnOnce(&mut Context) -> Result + 'static>(cx: &Context, work: F) -> Self {
        if let Some(Saved::Function { run, .. }) = cx.registry().saved.of(TypeId::of::<F>()) {
            return Self::Registered(TypeId::of::<F>(), Rc::clone(run));
        }
        let mut work = Some(work);
        let run = move |cx: &mut Context| work.take().map_or(Ok(()), |work| work(cx));
        Self::Closure(TypeId::of::<F>(), CheckpointBox::shared(type_name::<F>(), Box::new(run)))
    }

    pub fn run(&mut self, cx: &mut Context) -> Result {
        match self {
            Self::Registered(_, run) => run(cx),
            Self::Closure(_, run) => (**run)(cx),
        }
    }
}

impl Serialize for Callback {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (function, rust_name) = match self {
            Self::Registered(function, _) => (*function, "a function"),
            Self::Closure(function, run) => (*function, run.name()),
        };
        match with_writer(|writer| writer.types.name(function).cloned()) {
            // This is for the state hash, which has nothing to say of code.
            None => serializer.serialize_unit(),
            Some(Some(name)) => serializer.serialize_str(&name),
            Some(None) => Err(ser::Error::custom(format!(
                "it runs {rust_name}, which `register_function` was not given"
            ))),
        }
    }
}

impl<'de> Deserialize<'de> for Callback {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        let found = with_reader(|reader| match reader.types.named(&name)? {
            (function, Saved::Function { run, .. }) => Some(Self::Registered(function, Rc::clone(run))),
            _ => None,
        });
        found.flatten().ok_or_else(|| de::Error::custom(format!("no function is registered as {name:?}")))
    }
}
