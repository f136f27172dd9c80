//! What a file says of every node, as plain structs for an `Inspector` to edit.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use viewfinder::prelude::*;

use crate::model::{self, Editor, History};

pub trait Form: Clone + PartialEq + Serialize + DeserializeOwned + 'static {
    /// The name of its undo steps.
    const STEP: &str;

    fn read(document: &SceneDocument, key: NodeKey) -> Self;

    /// Writes the fields that differ from the document's.
    fn write(&self, cx: &Context, document: &mut SceneDocument, key: NodeKey) -> Result;
}

/// Sets a field if it differs. One that has its `usual` value is left out.
fn set<T: PartialEq + Serialize + DeserializeOwned>(
    document: &mut SceneDocument,
    key: NodeKey,
    field: &str,
    value: &T,
    usual: T,
) -> Result {
    let is_same = document.get::<T>(key, field).as_ref().unwrap_or(&usual) == value;
    if is_same { Ok(()) } else { document.set(key, field, (*value != usual).then_some(value)) }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct General {
    name: String,
    visible: bool,
    active: bool,
    tags: Vec<String>,
}

impl Form for General {
    const STEP: &str = "Edit Node";

    fn read(document: &SceneDocument, key: NodeKey) -> Self {
        Self {
            name: document.name(key).unwrap_or_default().into(),
            visible: document.get(key, "visible").unwrap_or(true),
            active: document.get(key, "active").unwrap_or(true),
            tags: document.get(key, "tags").unwrap_or_default(),
        }
    }

    fn write(&self, cx: &Context, document: &mut SceneDocument, key: NodeKey) -> Result {
        document.rename(cx, key, &self.name)?;
        set(document, key, "visible", &self.visible, true)?;
        set(document, key, "active", &self.active, true)?;
        set(document, key, "tags", &self.tags, Vec::new())
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Solid {
    position: Vec3,
    degrees: Vec3,
    scale: Vec3,
}

impl Form for Solid {
    const STEP: &str = "Edit Transform";

    fn read(document: &SceneDocument, key: NodeKey) -> Self {
        match document.place(key) {
            Some(NodePlace::Solid { position, degrees, scale }) => Self { position, degrees, scale },
            _ => Self { position: Vec3::ZERO, degrees: Vec3::ZERO, scale: Vec3::ONE },
        }
    }

    fn write(&self, _: &Context, document: &mut SceneDocument, key: NodeKey) -> Result {
        let Self { position, degrees, scale } = *self;
        document.set_place(key, NodePlace::Solid { position, degrees, scale })
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Flat {
    position: Vec2,
    degrees: f32,
    scale: Vec2,
    /// With zeros, its components give it one.
    size: Vec2,
    pivot: Vec2,
    layer: Option<i32>,
    order: Option<i32>,
}

impl Form for Flat {
    const STEP: &str = "Edit Transform";

    fn read(document: &SceneDocument, key: NodeKey) -> Self {
        let (position, degrees, scale) = match document.place(key) {
            Some(NodePlace::Flat { position, degrees, scale }) => (position, degrees, scale),
            _ => (Vec2::ZERO, 0.0, Vec2::ONE),
        };
        let [size, pivot] = ["size", "pivot"].map(|field| document.get(key, field).unwrap_or_default());
        let [layer, order] = ["layer", "order"].map(|field| document.get(key, field));
        Self { position, degrees, scale, size, pivot, layer, order }
    }

    fn write(&self, _: &Context, document: &mut SceneDocument, key: NodeKey) -> Result {
        let Self { position, degrees, scale, .. } = *self;
        document.set_place(key, NodePlace::Flat { position, degrees, scale })?;
        set(document, key, "size", &self.size, Vec2::ZERO)?;
        set(document, key, "pivot", &self.pivot, Vec2::ZERO)?;
        document.set(key, "layer", self.layer)?;
        document.set(key, "order", self.order)
    }
}

fn read_selected<T: Form>(editor: &Editor) -> Vec<T> {
    editor.selection.iter().map(|&key| T::read(&editor.document, key)).collect()
}

fn show<T: Form>(cx: &mut Context) -> Result {
    let values = read_selected::<T>(cx.service()?);
    cx.get_mut::<Inspector<T>>(cx.node()).map(|inspector| inspector.set_value(values))
}

fn write_selected<T: Form>(cx: &mut Context, values: &[T]) -> Result {
    let mut values = values.iter();
    let written = model::edit_selected(cx, T::STEP, |cx, document, key| {
        values.next().map_or(Ok(()), |value| value.write(cx, document, key))
    });
    // A value that was refused must not stay in the form.
    show::<T>(cx).and(written)
}

/// Each edit, such as a whole drag of a number, is one undo step.
pub fn spawn<T: Form>(cx: &mut Context) -> Result<NodeId> {
    let inspector = Inspector::<T>::default()
        .on_begin(|cx, _| cx.service_mut::<History>().map(|history| history.begin(T::STEP)))
        .on_change(|cx, values| write_selected(cx, values))
        .on_commit(|cx, _, _| cx.service_mut::<History>().map(History::commit))
        .on_cancel(|cx, _| cx.service_mut::<History>().map(History::cancel));
    cx.spawn(inspector).watch(read_selected::<T>, |cx, _| show::<T>(cx)).try_id()
}
