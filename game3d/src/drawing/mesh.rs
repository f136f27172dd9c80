//! What a 3D node looks like: its shape.

use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use viewfinder_core::Result;
use viewfinder_core::extend::shared;
use viewfinder_core::internal::frame::MeshId;

use super::geometry::Geometry;
use super::mesh_data::MeshData;
use super::primitives::Primitive;
use crate::checks::{not_negative, require};
use crate::collision::Bounds3d;

/// Gives a node a shape to draw, centred on its origin. A [`Material`](crate::Material) beside it says how.
///
/// Nodes are drawn in one call when their materials differ at most in colour, and their meshes are clones or are
/// built-in ones of the same kind, in any size. A clone is cheap, and the GPU's copy goes with the last one. Sizes must
/// be finite and not negative, which is checked when a node takes the mesh.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Mesh(pub(crate) Form);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum Form {
    Plane {
        #[serde(default = "usual::size_2d")]
        size: Vec2,
    },
    Panel {
        #[serde(default = "usual::size_2d")]
        size: Vec2,
    },
    Cuboid {
        #[serde(default = "usual::size_3d")]
        size: Vec3,
    },
    Sphere {
        #[serde(default = "usual::radius")]
        radius: f32,
        #[serde(default, skip_serializing_if = "Sides::is_default")]
        sides: Sides,
    },
    Cylinder {
        #[serde(default = "usual::radius")]
        radius: f32,
        #[serde(default = "usual::height")]
        height: f32,
        #[serde(default, skip_serializing_if = "Sides::is_default")]
        sides: Sides,
    },
    Capsule {
        #[serde(default = "usual::radius")]
        radius: f32,
        #[serde(default = "usual::height")]
        height: f32,
        #[serde(default, skip_serializing_if = "Sides::is_default")]
        sides: Sides,
    },
    Triangles(Custom),
}

/// The measures of a mesh that gives none, as when an inspector has changed its kind. With zeros it would vanish.
mod usual {
    use glam::{Vec2, Vec3};

    pub fn size_2d() -> Vec2 {
        Vec2::ONE
    }

    pub fn size_3d() -> Vec3 {
        Vec3::ONE
    }

    pub fn radius() -> f32 {
        0.5
    }

    pub fn height() -> f32 {
        2.0
    }
}

/// The facets round a curved mesh.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Sides(u32);

impl Sides {
    /// The outline is then within 0.5% of the true one.
    const DEFAULT: Self = Self(32);
    const FEWEST: u32 = 3;
    const MOST: u32 = 1024;

    fn is_default(&self) -> bool {
        *self == Self::DEFAULT && !viewfinder_core::internal::files::is_inspecting()
    }

    /// `to_data` works on a mesh that no node has checked.
    fn clamped(self) -> u32 {
        self.0.clamp(Self::FEWEST, Self::MOST)
    }
}

impl Default for Sides {
    fn default() -> Self {
        Self::DEFAULT
    }
}

#[derive(Clone)]
pub(crate) struct Custom {
    pub geometry: Arc<Geometry>,
    /// Only meshes hold this, so its count tells whether a rewrite may keep the renderer's buffers.
    id: Arc<MeshId>,
}

/// The triangles of a mesh, before their scale.
pub(crate) enum Source<'a> {
    Primitive(Primitive),
    Custom(&'a Arc<Geometry>),
}

impl Mesh {
    /// A level rectangle that faces up. The top of its texture is toward −z.
    pub const fn plane(width: f32, depth: f32) -> Self {
        Self(Form::Plane { size: Vec2::new(width, depth) })
    }

    /// An upright rectangle that faces +z, for a picture or a [`WornCanvas`](crate::WornCanvas).
    pub const fn panel(width: f32, height: f32) -> Self {
        Self(Form::Panel { size: Vec2::new(width, height) })
    }

    /// A cube with sides of this length.
    pub const fn cube(side: f32) -> Self {
        Self::cuboid(side, side, side)
    }

    /// A box. Each face shows the whole texture.
    pub const fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Self(Form::Cuboid { size: Vec3::new(width, height, depth) })
    }

    /// A ball, wrapped in its texture like a globe whose middle faces +z.
    pub const fn sphere(radius: f32) -> Self {
        Self(Form::Sphere { radius, sides: Sides::DEFAULT })
    }

    /// An upright cylinder with flat ends.
    pub const fn cylinder(radius: f32, height: f32) -> Self {
        Self(Form::Cylinder { radius, height, sides: Sides::DEFAULT })
    }

    /// An upright capsule of this whole height, which is at least twice the radius.
    pub const fn capsule(radius: f32, height: f32) -> Self {
        Self(Form::Capsule { radius, height, sides: Sides::DEFAULT })
    }

    /// A sphere, a cylinder or a capsule with this many facets round it, from 3 to 1,024. Other meshes stay as they are.
    ///
    /// The default is 32, at which a capsule has 1,024 triangles. At 8, which is enough for a unit in a crowd, it has 64.
    #[must_use]
    pub const fn detail(mut self, facets: u32) -> Self {
        if let Form::Sphere { sides, .. } | Form::Cylinder { sides, .. } | Form::Capsule { sides, .. } =
            &mut self.0
        {
            *sides = Sides(facets);
        }
        self
    }

    /// A mesh of your own triangles. An empty one, a number that is not finite, an index out of range and lists of
    /// different lengths are refused.
    pub fn new(data: MeshData) -> Result<Self> {
        Custom::new(data, Arc::new(MeshId::fresh())).map(|custom| Self(Form::Triangles(custom)))
    }

    /// Gives it other triangles, every tick if need be. Clones keep the old ones.
    pub fn rewrite(&mut self, data: MeshData) -> Result {
        let id = match &self.0 {
            Form::Triangles(custom) if Arc::strong_count(&custom.id) == 1 => Arc::clone(&custom.id),
            _ => Arc::new(MeshId::fresh()),
        };
        self.0 = Form::Triangles(Custom::new(data, id)?);
        Ok(())
    }

    /// A copy of its vertices and triangles, to change or to build on.
    pub fn to_data(&self) -> MeshData {
        match self.source() {
            (Source::Primitive(primitive), scale) => MeshData::of(&primitive.build(), scale),
            (Source::Custom(geometry), scale) => MeshData::of(geometry, scale),
        }
    }

    /// The least box along its axes that holds it.
    pub fn bounds(&self) -> Bounds3d {
        match &self.0 {
            Form::Triangles(custom) => {
                let [min, max] = custom.geometry.bounds.corners().map(Vec3::from);
                Bounds3d { min, max }
            }
            _ => Bounds3d::from_center(Vec3::ZERO, self.stated_size()),
        }
    }

    /// Lines and points have none, and so nothing collides with them.
    pub(crate) fn has_triangles(&self) -> bool {
        !matches!(&self.0, Form::Triangles(custom) if custom.geometry.triangle_count() == 0)
    }

    /// A built-in mesh's size as it was given, which may be negative.
    fn stated_size(&self) -> Vec3 {
        match self.0 {
            Form::Plane { size } => Vec3::new(size.x, 0.0, size.y),
            Form::Panel { size } => size.extend(0.0),
            Form::Cuboid { size } => size,
            Form::Sphere { radius, .. } => Vec3::splat(2.0 * radius),
            Form::Cylinder { radius, height, .. } | Form::Capsule { radius, height, .. } => {
                Vec3::splat(2.0 * radius).with_y(height)
            }
            Form::Triangles(_) => Vec3::ZERO,
        }
    }

    pub(crate) fn source(&self) -> (Source<'_>, Vec3) {
        let size = self.stated_size();
        let (primitive, scale) = match self.0 {
            Form::Plane { .. } => (Primitive::Plane, size.with_y(1.0)),
            Form::Panel { .. } => (Primitive::Panel, size.with_z(1.0)),
            Form::Cuboid { .. } => (Primitive::Cube, size),
            Form::Sphere { sides, .. } => (Primitive::Capsule { sides: sides.clamped(), length: 0 }, size),
            Form::Cylinder { sides, .. } => (Primitive::Cylinder { sides: sides.clamped() }, size),
            Form::Capsule { radius, height, sides } => {
                let length = if radius > 0.0 { (height / (2.0 * radius) - 1.0).clamp(0.0, 1e6) } else { 0.0 };
                (
                    Primitive::Capsule { sides: sides.clamped(), length: length.to_bits() },
                    Vec3::splat(2.0 * radius),
                )
            }
            Form::Triangles(ref custom) => return (Source::Custom(&custom.geometry), Vec3::ONE),
        };
        (Source::Primitive(primitive), scale)
    }

    pub(crate) fn check(&self) -> Result {
        self.stated_size().to_array().into_iter().try_for_each(|side| not_negative(side, "a mesh's size"))?;
        if let Form::Sphere { sides, .. } | Form::Cylinder { sides, .. } | Form::Capsule { sides, .. } =
            self.0
        {
            require(sides.0 == sides.clamped(), "a mesh's detail", "must be from 3 to 1,024 facets")?;
        }
        let is_squat = matches!(self.0, Form::Capsule { radius, height, .. } if height < 2.0 * radius);
        require(!is_squat, "a capsule's whole height", "must be at least twice its radius")
    }
}

impl Custom {
    fn new(data: MeshData, id: Arc<MeshId>) -> Result<Self> {
        Ok(Self { geometry: Arc::new(data.into_geometry(*id)?), id })
    }
}

impl PartialEq for Custom {
    fn eq(&self, other: &Self) -> bool {
        let (own, other) = (&self.geometry.write, &other.geometry.write);
        Arc::ptr_eq(own, other) || (own.vertices == other.vertices && own.indices == other.indices)
    }
}

impl fmt::Debug for Custom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.geometry.triangle_count())
    }
}

impl Serialize for Custom {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        shared::serialize_as(
            Arc::as_ptr(&self.geometry).addr(),
            || MeshData::of(&self.geometry, Vec3::ONE),
            serializer,
        )
    }
}

impl<'de> Deserialize<'de> for Custom {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        shared::deserialize_as(deserializer, |data| Self::new(data, Arc::new(MeshId::fresh())))
    }
}
