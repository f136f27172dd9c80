//! A user's shader on a mesh.

use serde::{Deserialize, Serialize};
use viewfinder_core::internal::draw::{ShaderSnapshot, check_mesh_shader, mesh_shader_snapshot};
use viewfinder_core::{Component, Context, NodeId, Result, Shader};

use super::sync::{mark_changed, track};
use super::tint::ModelPart;
use super::worn_canvas::PartOfParent;
use crate::checks::require;

/// Changes how the [`Mesh`](crate::Mesh) on its node is drawn, by a [`Shader`] with `fn surface`, `fn vertex` or both.
/// On the root of a [`Model`](crate::Model), it applies to all the model's meshes that have none of their own.
///
/// The mesh keeps its [`Material`](crate::Material), lights, shadows and fog. Meshes with the same shader and equal
/// values are still drawn together. The pointer and collision go by the mesh as it is without the shader.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let snow = Shader::new(
///     "fn surface(given: Surface) -> Surface {
///          var surface = given;
///          surface.color = mix(given.color, vec3(1.0), smoothstep(0.6, 0.8, given.normal.y));
///          return surface;
///      }",
/// )?;
/// World::default().spawn((Mesh::sphere(1.0), Material::new(Color::BROWN), MeshShader::new(snow)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MeshShader {
    /// The shader, with the values of its parameters.
    pub shader: Shader,
    /// How far `fn vertex` can move a vertex, in metres; 1 by default. A longer offset is shortened to this, so that a
    /// mesh is never left out of a view that it reaches into.
    #[serde(default = "usual_reach")]
    pub reach: f32,
}

fn usual_reach() -> f32 {
    1.0
}

impl MeshShader {
    /// Draws with this shader.
    pub fn new(shader: Shader) -> Self {
        Self { shader, reach: usual_reach() }
    }

    /// With this [`reach`](Self::reach).
    #[must_use]
    pub fn with_reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    fn has_valid_reach(&self) -> bool {
        self.reach.is_finite() && self.reach >= 0.0
    }
}

impl Component for MeshShader {
    fn validate(&self) -> Result {
        require(self.has_valid_reach(), "a shader's reach", "must be finite and not negative")?;
        check_mesh_shader(&self.shader)
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        track(cx, node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let parts: Vec<_> = cx.descendants(node).filter(|&part| is_part(cx, part)).collect();
        parts.into_iter().chain([node]).for_each(|mesh| mark_changed(cx, mesh));
        Ok(())
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        Self::changed(cx, node)
    }
}

fn is_part(cx: &Context, node: NodeId) -> bool {
    cx.has::<ModelPart>(node) || cx.has::<PartOfParent>(node)
}

/// A mesh's shader, as its bin has it.
#[derive(Clone, PartialEq, Hash)]
pub(crate) struct BinShader {
    /// `None` until its file has loaded.
    pub snapshot: Option<ShaderSnapshot>,
    /// The bits of its reach, which is 0 unless it moves vertices.
    reach: u32,
}

impl BinShader {
    /// The node's own shader, or else that of the model or terrain that it is a part of.
    pub fn of(cx: &Context, node: NodeId) -> Option<Self> {
        let above = is_part(cx, node).then(|| cx.ancestors(node)).into_iter().flatten();
        let holder = [node].into_iter().chain(above).find(|&node| cx.has::<MeshShader>(node))?;
        let own = cx.get::<MeshShader>(holder).ok()?;
        let snapshot = mesh_shader_snapshot(&own.shader);
        let moves = snapshot.as_ref().is_some_and(ShaderSnapshot::moves_vertices) && own.has_valid_reach();
        Some(Self { snapshot, reach: if moves { own.reach.to_bits() } else { 0 } })
    }

    pub fn reach(&self) -> f32 {
        f32::from_bits(self.reach)
    }
}
