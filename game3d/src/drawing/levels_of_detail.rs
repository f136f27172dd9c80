//! Simpler meshes for what is small in a view.

use serde::{Deserialize, Serialize};
use viewfinder_core::Result;

use super::mesh::Mesh;
use crate::checks::{not_negative, positive, require};

/// More would not be told apart.
const MAX_LEVELS: usize = 16;

/// Simpler meshes that stand in for the node's [`Mesh`] while it is small in a view.
///
/// A mesh's size is the diameter of its bounding sphere, as a share of the view's height. Each eye chooses for itself.
/// Shadows and the pointer follow the mesh that is drawn, and colliders keep to the node's own. Nodes whose levels are
/// clones of the same meshes share their draw calls.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let mut world = World::default();
/// let levels = LevelsOfDetail::new().level(0.05, Mesh::cube(0.8)).hidden_below(0.005);
/// world.spawn((Mesh::sphere(0.5), levels));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct LevelsOfDetail {
    levels: Vec<(f32, Mesh)>,
    hidden_below: f32,
}

impl LevelsOfDetail {
    /// No levels yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// With a mesh that is drawn while the node's own is smaller than `size`. It should fit in the same bounds.
    pub fn level(mut self, size: f32, mesh: Mesh) -> Self {
        self.levels.push((size, mesh));
        self
    }

    /// Not drawn at all while it is smaller than `size`.
    pub fn hidden_below(self, size: f32) -> Self {
        Self { hidden_below: size, ..self }
    }

    pub(crate) fn check(&self) -> Result {
        require(self.levels.len() <= MAX_LEVELS, "levels of detail", "must be at most 16")?;
        not_negative(self.hidden_below, "the size below which a mesh is hidden")?;
        self.levels
            .iter()
            .try_for_each(|(size, mesh)| positive(*size, "the size of a level of detail").and(mesh.check()))
    }

    /// The size below which each mesh, or nothing, is drawn, from the greatest to the least.
    pub(super) fn sorted(&self) -> Vec<(f32, Option<&Mesh>)> {
        let reached = self.levels.iter().filter(|(size, _)| *size > self.hidden_below);
        let mut levels: Vec<_> = reached.map(|(size, mesh)| (*size, Some(mesh))).collect();
        levels.sort_by(|a, b| b.0.total_cmp(&a.0));
        levels.extend((self.hidden_below > 0.0).then_some((self.hidden_below, None)));
        levels
    }
}
