//! The colour of a whole model.

use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Component, Context, NodeId};

/// Multiplies the colours of a [`Model`](crate::Model)'s meshes. Its alpha fades them.
///
/// A model's root has one from the moment it is given the model or its handle, so
/// [`set_color`](viewfinder_core::Context::set_color) and [`Tween::color`](viewfinder_core::Tween::color) work there
/// even while the file is loading. Nodes that you add under the root are not tinted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelTint {
    /// White leaves the model as it is.
    pub color: Color,
}

impl Default for ModelTint {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl ModelTint {
    /// A tint of this colour.
    pub const fn new(color: Color) -> Self {
        Self { color }
    }
}

/// Marks the meshes and lights that a model spawned.
#[derive(Clone)]
pub(crate) struct ModelPart;

impl Component for ModelPart {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// The tint of the model that a node is a part of.
pub(super) fn tint_of(cx: &Context, node: NodeId) -> Option<Color> {
    let mut ancestors = cx.has::<ModelPart>(node).then(|| cx.ancestors(node))?;
    ancestors.find_map(|above| Some(cx.get::<ModelTint>(above).ok()?.color))
}
