//! The colour of a whole model.

use serde::{Deserialize, Serialize};
use viewfinder_core::{Color, Context, NodeId};

/// Multiplies the colours of the meshes under its node that are [parts](ModelPart) of a model. Its alpha fades them.
///
/// A [`Model`](crate::Model)'s root has one from the moment it is given the model or its handle, so
/// [`set_color`](viewfinder_core::Context::set_color) and [`Tween::color`](viewfinder_core::Tween::color) work there
/// even while the file is loading.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let mut world = World::default();
/// let tank = world.spawn(ModelTint::new(Color::RED).only("Team")).id();
/// world.spawn((Mesh::cube(1.0), ModelPart::new("Tracks"))).child_of(tank);
/// world.spawn((Mesh::sphere(0.4), ModelPart::new("Team"))).child_of(tank);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct ModelTint {
    /// White leaves the model as it is.
    pub color: Color,
    /// The name of the one material that takes the colour, such as a team's. The alpha still fades all parts.
    #[serde(skip_serializing_if = "viewfinder_core::internal::files::is_unset")]
    pub material: Option<String>,
}

impl Default for ModelTint {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl ModelTint {
    /// A tint of this colour.
    pub const fn new(color: Color) -> Self {
        Self { color, material: None }
    }

    /// Colouring only the parts whose material has this name.
    pub fn only(self, material: impl Into<String>) -> Self {
        Self { material: Some(material.into()), ..self }
    }
}

/// Makes a mesh or a light a part of a model, whose root is the nearest node above it that has a [`ModelTint`].
///
/// Those that a [`Model`](crate::Model) spawns have one. Give one to the meshes of a model that you build in code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ModelPart {
    /// The name of its material, which may be empty.
    pub material: String,
}

impl ModelPart {
    /// A part whose material has this name.
    pub fn new(material: impl Into<String>) -> Self {
        Self { material: material.into() }
    }
}

/// The tint of the model that a node is a part of.
pub(super) fn tint_of(cx: &Context, node: NodeId) -> Option<Color> {
    let part = cx.get::<ModelPart>(node).ok()?;
    let tint = cx.ancestors(node).find_map(|above| cx.get::<ModelTint>(above).ok())?;
    let is_colored = tint.material.as_ref().is_none_or(|name| *name == part.material);
    Some(if is_colored { tint.color } else { Color::WHITE.with_alpha(tint.color.alpha()) })
}
