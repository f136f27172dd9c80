//! The components that draw with a user's shader in 2D.

use serde::{Deserialize, Serialize};

use super::code::ShaderKind;
use super::handle::{Shader, ShaderSnapshot};
use crate::draw::painter::Painter;
use crate::draw::picture::Command;
use crate::draw::style::Radii;
use crate::error::{Result, require_finite};
use crate::math::rect::Rect;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::NodeId;

/// Fills its node's box with what a [`Shader`]'s `fn fill` gives for each pixel.
///
/// ```
/// # use viewfinder_core::*;
/// let dusk = Shader::new("fn fill(pixel: Pixel) -> vec4f { return vec4(pixel.uv.y, 0.2, 0.5, 1.0); }")?;
/// World::default().spawn(ShaderFill::new(dusk).rounded(8.0)).size(320.0, 200.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ShaderFill {
    /// The shader, with the values of its parameters.
    pub shader: Shader,
    /// Rounds the corners of the box.
    #[serde(default)]
    pub corner_radius: f32,
}

impl ShaderFill {
    /// A fill with square corners.
    pub fn new(shader: Shader) -> Self {
        Self { shader, corner_radius: 0.0 }
    }

    /// With rounded corners.
    #[must_use]
    pub fn rounded(self, corner_radius: f32) -> Self {
        Self { corner_radius, ..self }
    }
}

impl Component for ShaderFill {
    fn validate(&self) -> Result {
        require_finite(self.corner_radius.is_finite(), "a fill's corner radius")?;
        self.shader.check(ShaderKind::Fill, "ShaderFill")
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        painter.shader(painter.bounds(), self.corner_radius, &self.shader);
    }
}

impl Painter<'_> {
    /// Fills a rectangle, whose corners may be rounded, with what a shader's `fn fill` gives for each pixel. A shader
    /// of another kind paints nothing.
    pub fn shader(&mut self, rect: Rect, radii: impl Into<Radii>, shader: &Shader) {
        let radii = radii.into();
        if let Some(shader) =
            shader.snapshot(ShaderKind::Fill).filter(|_| radii.is_finite() && !rect.is_empty())
        {
            self.push(rect, Command::Shader { shader, radii: radii.fitted(rect.size()) });
        }
    }
}

/// Passes the picture of the [`Camera`](crate::Camera) or the 3D eye on its node through a [`Shader`]'s `fn effect`.
///
/// Other cameras on the same canvas are not affected, and the pointer goes through as if there were no effect. An
/// eye's effect leaves out the 2D nodes over its view.
///
/// ```
/// # use viewfinder_core::*;
/// let gray = Shader::new(
///     "fn effect(pixel: Pixel) -> vec4f {
///          return vec4(vec3(dot(pixel.color.rgb, vec3(0.3, 0.6, 0.1))), pixel.color.a);
///      }",
/// )?;
/// let mut world = World::default();
/// let game = world.add_canvas(640.0, 360.0)?;
/// world.spawn((Camera::new(game), PostEffect::new(gray)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct PostEffect {
    /// The shader, with the values of its parameters.
    pub shader: Shader,
}

impl PostEffect {
    /// An effect that is drawn by this shader.
    pub fn new(shader: Shader) -> Self {
        Self { shader }
    }

    /// The shader that a node's picture goes through, if there is one.
    pub(crate) fn of(cx: &Context, node: NodeId) -> Option<ShaderSnapshot> {
        cx.has::<Self>(node).then(|| cx.get::<Self>(node).ok()?.shader.snapshot(ShaderKind::Effect))?
    }
}

impl Component for PostEffect {
    fn validate(&self) -> Result {
        self.shader.check(ShaderKind::Effect, "PostEffect")
    }

    /// The camera draws it. Having this hook makes a change to the effect repaint the node.
    fn paint(&self, _: &mut Painter<'_>) {}
}
