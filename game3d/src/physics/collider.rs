//! The shape with which a node collides.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use viewfinder_core::Result;

use crate::collision::{CollisionError, ConvexHull, HeightField, Shape3d, ShapeKind, TriangleMesh};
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
    Convex,
    Hull(ConvexHull),
    HeightField(HeightField),
}

impl Collider3d {
    /// The shape of the node's [`Mesh`], [`Model`](crate::Model) or [`Terrain`](crate::Terrain), whenever it has one.
    /// A model, a cylinder or a mesh of your own gives its triangles, which a moving body cannot have; that needs
    /// [`convex`](Self::convex).
    pub const fn fitted() -> Self {
        Self(Solid::Fitted)
    }

    /// The [convex hull](ConvexHull) of the node's [`Mesh`] or [`Model`](crate::Model), whenever it has one. Any body
    /// can have it. A sphere, a box or a capsule keeps its own shape.
    pub const fn convex() -> Self {
        Self(Solid::Convex)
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

    /// A solid without dents.
    pub const fn hull(hull: ConvexHull) -> Self {
        Self(Solid::Hull(hull))
    }

    /// Ground that is not drawn, for a body that is static or kinematic. A [`Terrain`](crate::Terrain) is drawn too.
    pub const fn height_field(field: HeightField) -> Self {
        Self(Solid::HeightField(field))
    }

    /// Whether it takes its shape from what the node shows.
    pub(super) fn is_fitted(&self) -> bool {
        matches!(self.0, Solid::Fitted | Solid::Convex)
    }

    /// Its shape at a scale; none while it waits for a mesh.
    pub(super) fn shape(&self, mesh: Option<&Mesh>, scale: Vec3) -> Result<Option<Shape3d>> {
        let own = match self.0.clone() {
            Solid::Fitted | Solid::Convex => {
                let Some(mesh) = mesh.filter(|mesh| mesh.has_triangles()) else { return Ok(None) };
                fitted_to(mesh, self.0 == Solid::Convex)?
            }
            Solid::Sphere { radius } => Shape3d::sphere(radius)?,
            Solid::Cuboid { size } => ShapeKind::Cuboid { size }.try_into()?,
            Solid::Capsule { radius, height } => Shape3d::capsule(radius, height)?,
            Solid::Triangles(mesh) => mesh.into(),
            Solid::Hull(hull) => hull.into(),
            Solid::HeightField(field) => field.into(),
        };
        Ok(Some(scaled(own, scale)?))
    }
}

fn fitted_to(mesh: &Mesh, is_convex: bool) -> Result<Shape3d, CollisionError> {
    let of_triangles = || match mesh.to_data() {
        data if is_convex => Shape3d::convex_hull(&data.positions),
        data => Shape3d::mesh(data.positions, data.indices.as_chunks().0.to_vec()),
    };
    match mesh.0 {
        Form::Sphere { radius, .. } => Shape3d::sphere(radius),
        Form::Capsule { radius, height, .. } => Shape3d::capsule(radius, height),
        Form::Plane { .. } | Form::Panel { .. } | Form::Cuboid { .. } => {
            ShapeKind::Cuboid { size: mesh.bounds().size() }.try_into()
        }
        Form::Triangles(ref custom) => {
            custom.geometry.colliders[usize::from(is_convex)].get_or_init(of_triangles).clone()
        }
        _ => of_triangles(),
    }
}

fn scaled(shape: Shape3d, scale: Vec3) -> Result<Shape3d, CollisionError> {
    let (stretch, all) =
        (scale.abs(), |points: &[Vec3]| points.iter().map(|&at| at * scale).collect::<Vec<_>>());
    match *shape.kind() {
        ShapeKind::Sphere { radius } => Shape3d::sphere(radius * stretch.max_element()),
        ShapeKind::Cuboid { size } => ShapeKind::Cuboid { size: size * stretch }.try_into(),
        ShapeKind::Capsule { radius, height } => {
            let radius = radius * stretch.x.max(stretch.z);
            Shape3d::capsule(radius, (height * stretch.y).max(2.0 * radius))
        }
        _ if scale.abs_diff_eq(Vec3::ONE, 1e-6) => Ok(shape),
        ShapeKind::Mesh(ref mesh) => Shape3d::mesh(all(mesh.vertices()), mesh.triangles().to_vec()),
        ShapeKind::Hull(ref hull) => Shape3d::convex_hull(&all(hull.vertices())),
        ShapeKind::HeightField(ref field) => field.scaled(scale).map(Shape3d::from),
    }
}
