//! Shapes, and shapes put somewhere.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::aabb::Aabb;
use super::bounds::Bounds3d;
use super::convex_hull::ConvexHull;
use super::error::{CollisionError, Result, in_range};
use super::height_field::HeightField;
use super::mesh::TriangleMesh;
use super::narrow_phase::{Convex, Core};
use super::pose::Pose;
use super::surface::Surface;
use super::tolerance::{CONTACT, MAX_LENGTH};
use super::triangle_tree::FewTriangles;
use crate::simd::{Mat3A, Vec3A};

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
    /// A solid without dents.
    Hull(ConvexHull),
    /// Ground.
    HeightField(HeightField),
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

    /// The least solid without dents that holds these points; see [`ConvexHull::new`].
    pub fn convex_hull(points: &[Vec3]) -> Result<Self> {
        ConvexHull::new(points).map(Self::from)
    }

    /// Whether it has an inside. A mesh and a height field are only surfaces.
    pub fn is_solid(&self) -> bool {
        self.surface().is_none()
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
        Ok(Placed { hull: self.hull(pose.into().checked()?), surface: self.surface() })
    }

    #[inline]
    pub(super) fn surface(&self) -> Option<Surface<'_>> {
        match &self.0 {
            ShapeKind::Mesh(mesh) => Some(Surface::Mesh(mesh)),
            ShapeKind::HeightField(field) => Some(Surface::Field(field)),
            _ => None,
        }
    }

    pub(super) fn as_field(&self) -> Option<&HeightField> {
        if let ShapeKind::HeightField(field) = &self.0 { Some(field) } else { None }
    }

    /// The shape as a convex solid. A surface gives just its frame.
    pub(super) fn hull(&self, pose: Pose) -> Convex {
        let frame = Convex { axes: Mat3A::from_quat(pose.rotation), ..Convex::point(pose.position.into()) };
        match self.0 {
            ShapeKind::Sphere { radius } => Convex { radius, ..frame },
            ShapeKind::Cuboid { size } => Convex { core: Core::Box, half: Vec3A::from(size) * 0.5, ..frame },
            ShapeKind::Capsule { radius, height } => {
                Convex { core: Core::Segment, half: Vec3A::Y * (height * 0.5 - radius), radius, ..frame }
            }
            ShapeKind::Hull(ConvexHull(ref polytope)) => {
                Convex { core: Core::Hull, half: polytope.half, key: polytope.key, ..frame }
            }
            ShapeKind::Mesh(_) | ShapeKind::HeightField(_) => frame,
        }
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
            ShapeKind::Mesh(_) | ShapeKind::Hull(_) | ShapeKind::HeightField(_) => {}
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

impl From<ConvexHull> for Shape3d {
    fn from(hull: ConvexHull) -> Self {
        Self(ShapeKind::Hull(hull))
    }
}

impl From<HeightField> for Shape3d {
    fn from(field: HeightField) -> Self {
        Self(ShapeKind::HeightField(field))
    }
}

/// A shape at a checked pose, made by [`Shape3d::at`]. Queries take these.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    pub(super) hull: Convex,
    pub(super) surface: Option<Surface<'a>>,
}

impl Placed<'_> {
    /// A box along the axes that holds it.
    pub fn bounds(&self) -> Bounds3d {
        self.aabb().into()
    }

    #[inline]
    pub(super) fn aabb(&self) -> Aabb {
        match self.surface {
            None => self.hull.bounds(),
            Some(surface) => surface.bounds().turned(&self.hull.axes).moved(self.hull.center),
        }
    }

    /// How far its furthest point can be from the point it turns about.
    pub(super) fn reach(&self) -> f32 {
        match self.surface.map(Surface::bounds) {
            None => self.hull.half.length() + self.hull.radius,
            Some(bounds) => bounds.min.abs().max(bounds.max.abs()).length(),
        }
    }

    pub(super) fn at(&self, center: Vec3A) -> Self {
        Self { hull: self.hull.at(center), surface: self.surface }
    }

    /// Visits the shape itself, or each triangle of a surface.
    pub(super) fn each_part(&self, mut visit: impl FnMut(&Convex)) {
        let Some(surface) = self.surface else { return visit(&self.hull) };
        surface.overlapping(&surface.bounds(), |_, corners| visit(&self.triangle(corners)));
    }

    /// Visits the parts that may reach into `bounds`. Those of a mesh are looked for among the `known` ones first.
    #[inline]
    pub(super) fn parts_in(
        &self,
        bounds: &Aabb,
        known: Option<&FewTriangles>,
        mut visit: impl FnMut(&Convex, u32),
    ) {
        let Some(surface) = self.surface else { return visit(&self.hull, 0) };
        let (local, mut visit) =
            (self.local_bounds(bounds), |at: u32, corners: [Vec3A; 3]| visit(&self.triangle(corners), at));
        if !known.is_some_and(|known| known.overlapping(&local, &mut visit)) {
            surface.overlapping(&local, visit);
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
        let Some(surface) = self.surface else { return visit(&self.hull, 0, &mut limit) };
        let local = self.local_bounds(bounds);
        surface.near(&local, limit, &mut |at, corners, limit| visit(&self.triangle(corners), at, limit));
    }

    /// Visits the parts that `bounds` may meet within `limit` times `motion`. `visit` may lower the limit.
    pub(super) fn parts_along(
        &self,
        bounds: &Aabb,
        motion: Vec3A,
        mut limit: f32,
        mut visit: impl FnMut(&Convex, u32, &mut f32),
    ) {
        let Some(surface) = self.surface else { return visit(&self.hull, 0, &mut limit) };
        let (local, motion) = (self.local_bounds(bounds), self.hull.axes.transpose() * motion);
        surface.along(&local, motion, limit, &mut |at, corners, limit| {
            visit(&self.triangle(corners), at, limit)
        });
    }

    #[inline]
    pub(super) fn local_bounds(&self, bounds: &Aabb) -> Aabb {
        bounds.moved(-self.hull.center).turned(&self.hull.axes.transpose()).grown(CONTACT)
    }

    #[inline(always)]
    fn triangle(&self, [a, b, c]: [Vec3A; 3]) -> Convex {
        Convex::triangle([self.hull.to_world(a), self.hull.to_world(b), self.hull.to_world(c)])
    }
}
