//! An app's own fields in dumps.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Serialize;
use serde_json::{Value, json};
use viewfinder_core::Context;

use crate::sealed::Sealed;

type Reader = Rc<dyn Fn(&Context) -> Value>;

#[derive(Clone, Default)]
struct DumpFields(BTreeMap<String, Reader>);
viewfinder_core::resource!(DumpFields, Cache);

/// Adding to what a dump says. Implemented for [`Context`].
pub trait Dumps: Sealed {
    /// Gives every dump from now on a field with this name, whose value `read` works out. It is left out while that is
    /// `None`, and if a dump has a field of that name by itself. A later call for the same name takes its place.
    fn add_to_dump<T: Serialize>(&mut self, name: &str, read: impl Fn(&Context) -> Option<T> + 'static);
}

impl Dumps for Context {
    fn add_to_dump<T: Serialize>(&mut self, name: &str, read: impl Fn(&Context) -> Option<T> + 'static) {
        let read = move |cx: &Context| {
            // By way of text, so that an `f32` keeps its few digits.
            let value = serde_json::to_string(&read(cx)).and_then(|text| serde_json::from_str(&text));
            value.unwrap_or_else(|why| json!({ "error": why.to_string() }))
        };
        self.resource_mut::<DumpFields>().0.insert(name.to_owned(), Rc::new(read));
    }
}

#[derive(Serialize)]
struct Extended<'a, T> {
    #[serde(flatten)]
    dump: T,
    #[serde(flatten)]
    fields: BTreeMap<&'a str, Value>,
}

/// A dump, and then those of the app's fields that it does not have already.
pub(super) fn with_own_fields<'a>(cx: &'a Context, dump: impl Serialize + 'a) -> impl Serialize + 'a {
    let mut fields = BTreeMap::new();
    if let Some(DumpFields(all)) = cx.resource() {
        let taken = serde_json::to_value(&dump).unwrap_or_default();
        let free = all.iter().filter(|(name, _)| taken.get(name).is_none());
        fields
            .extend(free.map(|(name, read)| (name.as_str(), read(cx))).filter(|(_, value)| !value.is_null()));
    }
    Extended { dump, fields }
}
