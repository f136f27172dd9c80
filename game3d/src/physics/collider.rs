//! The shape with which a node collides.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use viewfinder_core::Result;

use crate::collision::{Shape3d, ShapeKind, TriangleMesh};
use crate::drawing::mesh::{Form, Mesh};

/// Makes a node solid, in a shape centred on its origin and scaled with it.
///
/// Alone it is a wall; [`BodySettings`](crate::BodySettings) beside it make it a moving body, a character, a platform
/// or a trigger. A sphere or capsule that is scaled unevenly stays round, at its greater width. Sizes are checked when
/// a node takes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Collider3d(Solid);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum Solid {
    #[default]
    Fitted,
    Sphere {
        radius: f32,
    },
    Cuboid {
        size: Vec3,
    },
    Capsule {
        radius: f32,
        height: f32,
    },
    Triangles(TriangleMesh),
}

impl Collider3d {
    /// The shape of the node's [`Mesh`], whenever it has one. A cylinder or a mesh of your own gives its triangles,
    /// which a moving body cannot have.
    pub const fn fitted() -> Self {
        Self(Solid::Fitted)
    }

    /// A ball.
    pub const fn sphere(radius: f32) -> Self {
        Self(Solid::Sphere { radius })
    }

    /// A box of this whole size.
    pub const fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Self(Solid::Cuboid { size: Vec3::new(width, height, depth) })
    }

    /// An upright capsule of this whole height, which is at least twice the radius.
    pub const fn capsule(radius: f32, height: f32) -> Self {
        Self(Solid::Capsule { radius, height })
    }

    /// A two-sided surface, for a body that is static or kinematic.
    pub const fn mesh(mesh: TriangleMesh) -> Self {
        Self(Solid::Triangles(mesh))
    }

    pub(super) fn is_fitted(&self) -> bool {
        matches!(self.0, Solid::Fitted)
    }

    /// Its shape at a scale; none while it waits for a mesh.
    pub(super) fn shape(&self, mesh: Option<&Mesh>, scale: Vec3) -> Result<Option<Shape3d>> {
        let (stretch, scaled) =
            (scale.abs(), |points: &[Vec3]| points.iter().map(|&at| at * scale).collect());
        let fitted = match (&self.0, mesh.filter(|mesh| mesh.has_triangles())) {
            (Solid::Fitted, Some(mesh)) => match mesh.0 {
                Form::Sphere { radius, .. } => Solid::Sphere { radius },
                Form::Capsule { radius, height, .. } => Solid::Capsule { radius, height },
                Form::Plane { .. } | Form::Panel { .. } | Form::Cuboid { .. } => {
                    Solid::Cuboid { size: mesh.bounds().size() }
                }
                Form::Cylinder { .. } | Form::Triangles(_) => {
                    let data = mesh.to_data();
                    return Ok(Some(Shape3d::mesh(
                        scaled(&data.positions),
                        data.indices.as_chunks().0.to_vec(),
                    )?));
                }
            },
            (own, _) => own.clone(),
        };
        Ok(Some(match fitted {
            Solid::Fitted => return Ok(None),
            Solid::Sphere { radius } => Shape3d::sphere(radius * stretch.max_element())?,
            Solid::Cuboid { size } => ShapeKind::Cuboid { size: size * stretch }.try_into()?,
            Solid::Capsule { radius, height } => {
                Shape3d::capsule(radius, height)?;
                let radius = radius * stretch.x.max(stretch.z);
                Shape3d::capsule(radius, (height * stretch.y).max(2.0 * radius))?
            }
            Solid::Triangles(mesh) if scale.abs_diff_eq(Vec3::ONE, 1e-6) => mesh.into(),
            Solid::Triangles(mesh) => Shape3d::mesh(scaled(mesh.vertices()), mesh.triangles().to_vec())?,
        }))
    }
}
