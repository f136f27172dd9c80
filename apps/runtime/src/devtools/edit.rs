//! The inspector's edits. They reach a world as messages, so recordings and rewinds repeat them, also without the tools.

use serde::{Deserialize, Serialize};
use viewfinder_core::extend::{Slot, set_component_field};
use viewfinder_core::{Context, NodeId, Result, Transform};

use crate::session::space;

pub(crate) const CHANNEL: &str = "viewfinder.edit";

/// A number of a node. Axes count from 0 for x, angles are degrees, and flags are 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Property {
    Position(usize),
    Rotation(usize),
    Scale(usize),
    Size(usize),
    Layer,
    Order,
    Active,
    Visible,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Edit {
    /// Its slot and generation, which a replay repeats.
    pub node: (u32, u32),
    #[serde(flatten)]
    pub change: Change,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Change {
    Number { property: Property, value: f64 },
    Field { component: String, field: String, text: String },
}

/// Position, angles and scale, for a 2D node as for a 3D one.
pub(crate) fn pose(cx: &Context, node: NodeId) -> Result<[[f32; 3]; 3]> {
    if let Some(pose) = space::pose(cx, node) {
        return Ok(pose);
    }
    let Transform { position, rotation, scale, .. } = cx.transform(node)?;
    Ok([position.extend(0.0).into(), [0.0, 0.0, rotation.to_degrees()], scale.extend(1.0).into()])
}

fn set_pose(cx: &mut Context, node: NodeId, part: usize, axis: usize, value: f32) -> Result {
    let mut values = pose(cx, node)?[part];
    values[axis.min(2)] = value;
    let [x, y, z] = values;
    space::set_pose(cx, node, part, values).unwrap_or_else(|| match part {
        0 => cx.teleport(node, [x, y].into()),
        1 => cx.set_rotation(node, z.to_radians()),
        _ => cx.set_scale(node, [x, y].into()),
    })
}

pub(crate) fn apply(cx: &mut Context, payload: &str) {
    let Ok(Edit { node: (slot, generation), change }) = serde_json::from_str(payload) else {
        return;
    };
    let node = Slot(slot).node(generation);
    let result = match change {
        Change::Number { property, value } => set_number(cx, node, property, value),
        Change::Field { component, field, text } => set_component_field(cx, node, &component, &field, &text),
    };
    if let Err(error) = result {
        tracing::warn!("the inspector's edit was refused: {error}");
    }
}

fn set_number(cx: &mut Context, node: NodeId, property: Property, value: f64) -> Result {
    match property {
        Property::Position(axis) => set_pose(cx, node, 0, axis, value as f32),
        Property::Rotation(axis) => set_pose(cx, node, 1, axis, value as f32),
        Property::Scale(axis) => set_pose(cx, node, 2, axis, value as f32),
        Property::Size(axis) => cx.size(node).and_then(|mut size| {
            size[axis.min(1)] = value as f32;
            cx.set_size(node, size)
        }),
        Property::Layer => cx.set_layer(node, value as i32),
        Property::Order => cx.set_order(node, value as i32),
        Property::Active => cx.set_active(node, value != 0.0),
        Property::Visible => cx.set_visible(node, value != 0.0),
    }
}
