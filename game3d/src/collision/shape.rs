//! Shapes, and shapes put somewhere.

use std::f32::consts::TAU;

use glam::{Mat3A, Vec3, Vec3A};
use serde::{Deserialize, Serialize};
use viewfinder_core::Portable;

use super::aabb::{Aabb, pace};
use super::bounds::Bounds3d;
use super::error::{CollisionError, Result, in_range};
use super::mesh::TriangleMesh;
use super::narrow_phase::{Convex, Core};
use super::pose::Pose;
use super::tolerance::{CONTACT, MAX_LENGTH};

/// A shape to collide with, centred on its own origin. Its sizes have been checked: they are finite, from 0 to
/// 1,000 km.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ShapeKind", into = "ShapeKind")]
pub struct Shape3d(ShapeKind);

/// What a [`Shape3d`] is, and how it is written in a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum ShapeKind {
    /// A solid ball.
    #[non_exhaustive]
    Sphere {
        /// Its radius.
        radius: f32,
    },
    /// A solid box.
    #[non_exhaustive]
    Cuboid {
        /// Its whole width, height and depth.
        size: Vec3,
    },
    /// A solid cylinder along y with rounded ends.
    #[non_exhaustive]
    Capsule {
        /// Its radius.
        radius: f32,
        /// Its whole height, the ends included.
        height: f32,
    },
    /// A surface of triangles.
    Mesh(TriangleMesh),
}

impl Shape3d {
    /// A ball.
    pub fn sphere(radius: f32) -> Result<Self> {
        ShapeKind::Sphere { radius }.try_into()
    }

    /// A box of this whole size. One side may be zero, for a floor or a pane.
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Result<Self> {
        ShapeKind::Cuboid { size: Vec3::new(width, height, depth) }.try_into()
    }

    /// An upright capsule of this whole height, which is at least twice the radius.
    pub fn capsule(radius: f32, height: f32) -> Result<Self> {
        ShapeKind::Capsule { radius, height }.try_into()
    }

    /// A surface of triangles; see [`TriangleMesh::new`].
    pub fn mesh(vertices: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        TriangleMesh::new(vertices, triangles).map(Self::from)
    }

    /// What it is.
    pub fn kind(&self) -> &ShapeKind {
        &self.0
    }

    /// The shape at a position or a [`Pose`], ready for queries.
    ///
    /// # Errors
    /// If the pose is not finite or is beyond 1,000 km, or its rotation is zero.
    pub fn at(&self, pose: impl Into<Pose>) -> Result<Placed<'_>> {
        Ok(Placed { hull: self.hull(pose.into().checked()?), mesh: self.as_mesh() })
    }

    pub(super) fn as_mesh(&self) -> Option<&TriangleMesh> {
        if let ShapeKind::Mesh(mesh) = &self.0 { Some(mesh) } else { None }
    }

    /// The shape as a convex solid. A mesh gives just its frame.
    pub(super) fn hull(&self, pose: Pose) -> Convex {
        let (core, half, radius) = match self.0 {
            ShapeKind::Sphere { radius } => (Core::Point, Vec3A::ZERO, radius),
            ShapeKind::Cuboid { size } => (Core::Box, Vec3A::from(size) * 0.5, 0.0),
            ShapeKind::Capsule { radius, height } => {
                (Core::Segment, Vec3A::Y * (height * 0.5 - radius), radius)
            }
            ShapeKind::Mesh(_) => (Core::Point, Vec3A::ZERO, 0.0),
        };
        Convex { core, center: pose.position.into(), axes: Mat3A::from_quat(pose.rotation), half, radius }
    }
}

impl TryFrom<ShapeKind> for Shape3d {
    type Error = CollisionError;

    fn try_from(kind: ShapeKind) -> Result<Self> {
        match kind {
            ShapeKind::Sphere { radius } => {
                in_range("a sphere's radius", radius, 0.0..=MAX_LENGTH)?;
            }
            ShapeKind::Cuboid { size } => {
                for side in size.to_array() {
                    in_range("a box's side", side, 0.0..=MAX_LENGTH)?;
                }
            }
            ShapeKind::Capsule { radius, height } => {
                in_range("a capsule's radius", radius, 0.0..=MAX_LENGTH / 2.0)?;
                in_range("a capsule's whole height", height, 2.0 * radius..=MAX_LENGTH)?;
            }
            ShapeKind::Mesh(_) => {}
        }
        Ok(Self(kind))
    }
}

impl From<Shape3d> for ShapeKind {
    fn from(shape: Shape3d) -> Self {
        shape.0
    }
}

impl From<TriangleMesh> for Shape3d {
    fn from(mesh: TriangleMesh) -> Self {
        Self(ShapeKind::Mesh(mesh))
    }
}

/// A shape at a checked pose, made by [`Shape3d::at`]. Queries take these.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    pub(super) hull: Convex,
    pub(super) mesh: Option<&'a TriangleMesh>,
}

impl Placed<'_> {
    /// A box along the axes that holds it.
    pub fn bounds(&self) -> Bounds3d {
        let bounds = self.aabb();
        Bounds3d::from_corners(bounds.min.into(), bounds.max.into())
    }

    /// Calls `line` with the ends of each line of a wire outline, for drawing.
    pub fn outline(&self, mut line: impl FnMut(Vec3, Vec3)) {
        const SIDES: usize = 24;
        let hull = &self.hull;
        self.each_part(|part| part.each_edge(|from, to| line(from.into(), to.into())));
        if hull.radius == 0.0 {
            return;
        }
        let (x, y, z) = (Vec3A::X * hull.radius, Vec3A::Y * hull.radius, Vec3A::Z * hull.radius);
        let mut local = |from: Vec3A, to: Vec3A| line(hull.to_world(from).into(), hull.to_world(to).into());
        for side in 0..SIDES {
            let [from, to] =
                [side, side + 1].map(|step| (step as f32 * TAU / SIDES as f32).portable_sin_cos());
            let end = if side < SIDES / 2 { hull.half } else { -hull.half };
            for (center, u, v) in [(end, x, y), (end, z, y), (hull.half, x, z), (-hull.half, x, z)] {
                local(center + u * from.1 + v * from.0, center + u * to.1 + v * to.0);
            }
        }
        if hull.core == Core::Segment {
            [x, -x, z, -z].into_iter().for_each(|side| local(side - hull.half, side + hull.half));
        }
    }

    #[inline]
    pub(super) fn aabb(&self) -> Aabb {
        match self.mesh {
            None => self.hull.bounds(),
            Some(mesh) => mesh.tree().bounds().turned(&self.hull.axes).moved(self.hull.center),
        }
    }

    /// How far its furthest point can be from the point it turns about.
    pub(super) fn reach(&self) -> f32 {
        match self.mesh.map(|mesh| mesh.tree().bounds()) {
            None => self.hull.half.length() + self.hull.radius,
            Some(bounds) => bounds.min.abs().max(bounds.max.abs()).length(),
        }
    }

    pub(super) fn at(&self, center: Vec3A) -> Self {
        Self { hull: self.hull.at(center), mesh: self.mesh }
    }

    /// Visits the shape itself, or each triangle of a mesh.
    pub(super) fn each_part(&self, mut visit: impl FnMut(&Convex)) {
        match self.mesh {
            None => visit(&self.hull),
            Some(mesh) => (0..mesh.triangles().len() as u32).for_each(|at| visit(&self.triangle(mesh, at))),
        }
    }

    /// Visits the parts that may be within `limit` of `bounds`. `visit` may lower the limit.
    #[inline]
    pub(super) fn parts_near(
        &self,
        bounds: &Aabb,
        mut limit: f32,
        mut visit: impl FnMut(&Convex, u32, &mut f32),
    ) {
        let Some(mesh) = self.mesh else { return visit(&self.hull, 0, &mut limit) };
        let local = self.local_bounds(bounds);
        let cost = |node: &Aabb| node.distance(&local);
        mesh.tree().search(cost, &mut limit, |at, limit| visit(&self.triangle(mesh, at), at, limit));
    }

    /// Visits the parts that `bounds` may meet within `limit` times `motion`. `visit` may lower the limit.
    pub(super) fn parts_along(
        &self,
        bounds: &Aabb,
        motion: Vec3A,
        mut limit: f32,
        mut visit: impl FnMut(&Convex, u32, &mut f32),
    ) {
        let Some(mesh) = self.mesh else { return visit(&self.hull, 0, &mut limit) };
        let (local, pace) = (self.local_bounds(bounds), pace(self.hull.axes.transpose() * motion));
        let cost = |node: &Aabb| local.entry(pace, node);
        mesh.tree().search(cost, &mut limit, |at, limit| visit(&self.triangle(mesh, at), at, limit));
    }

    fn local_bounds(&self, bounds: &Aabb) -> Aabb {
        bounds.moved(-self.hull.center).turned(&self.hull.axes.transpose()).grown(CONTACT)
    }

    fn triangle(&self, mesh: &TriangleMesh, index: u32) -> Convex {
        Convex::triangle(mesh.corners(index).map(|corner| self.hull.to_world(corner)))
    }
}
