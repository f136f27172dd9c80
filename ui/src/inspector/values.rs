//! The inspector of any serde type.

use std::any::type_name;

use serde::Serialize;
use serde::de::DeserializeOwned;
use viewfinder_core::extend::Value;
use viewfinder_core::{Component, Context, Error, NodeId, Result, StateHasher};

use super::form::{self, Change, Owner};
use crate::{Layout, Role, Semantics, Theme, Ui, ValueWidget, Widget};

/// A form for one or several values of any type that has serde's traits, with a fitting widget for each field.
///
/// Where the values differ a field says "Mixed", and a change is made to that field of all. Its value is the list of them,
/// and a drag or a typed text is one [edit](crate::EditBegan) of that. A change that the type refuses is reported and undone.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_ui::*;
/// #[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
/// struct Lamp {
///     color: Color,
///     is_on: bool,
/// }
///
/// let mut cx = World::default();
/// let inspector = cx.spawn(Inspector::new([false, true].map(|is_on| Lamp { color: Color::GOLD, is_on }))).id();
/// cx.settle();
/// let switch = cx.find_widget(Role::CheckBox, "Is on")?;
/// cx.send_to(switch, Intent::Activate);
/// cx.settle();
/// assert!(cx.get::<Inspector<Lamp>>(inspector)?.value().iter().all(|lamp| lamp.is_on));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Inspector<T>(Vec<T>);

impl<T> Default for Inspector<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone + PartialEq + Serialize + DeserializeOwned + 'static> Inspector<T> {
    /// An inspector of these values.
    pub fn new(values: impl IntoIterator<Item = T>) -> Self {
        Self(values.into_iter().collect())
    }

    fn changed_by(old: &T, change: Change<'_>) -> Result<T> {
        let mut tree = Value::of(old)?;
        // A value with a NaN in it is equal to nothing.
        #[allow(clippy::eq_op)]
        if tree.read::<T>()? != *old && old == old {
            let name = type_name::<T>();
            return Err(Error::other(format!("editing this {name} would lose a field that serde skips")));
        }
        change(&mut tree).and_then(|()| tree.read())
    }

    fn change_trees(cx: &mut Context, node: NodeId, change: Change<'_>) -> Result {
        // Borrowing it mutably has it show its values again, also where a change is refused.
        let new = cx
            .get_mut::<Self>(node)?
            .0
            .iter()
            .map(|old| Self::changed_by(old, change))
            .collect::<Result<_>>()?;
        Self::change(cx, node, new)
    }
}

impl<T: Clone + PartialEq + Serialize + DeserializeOwned + 'static> ValueWidget for Inspector<T> {
    type Value = Vec<T>;

    fn value(&self) -> Vec<T> {
        self.0.clone()
    }

    fn has_value(&self, values: &Vec<T>) -> bool {
        self.0 == *values
    }

    fn set_value(&mut self, values: Vec<T>) {
        self.0 = values;
    }
}

impl<T: Clone + PartialEq + Serialize + DeserializeOwned + 'static> Widget for Inspector<T> {
    fn layout(&self, theme: &Theme) -> Layout {
        form::layout(theme)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Group))
    }
}

impl<T: Clone + PartialEq + Serialize + DeserializeOwned + 'static> Component for Inspector<T> {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let trees = cx.get::<Self>(node)?.0.iter().map(Value::of).collect::<Result<Vec<_>>>()?;
        form::update(cx, Owner::new::<Self>(node, Self::change_trees), &trees)
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.0.len());
    }
}
