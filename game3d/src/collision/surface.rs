//! The shapes that are made of triangles, and the searches that they share. All is in the shape's own space.

use super::aabb::Aabb;
use super::bvh::{Boxes, MovingBox};
use super::height_field::HeightField;
use super::mesh::TriangleMesh;
use crate::simd::Vec3A;

/// Each search gives its visitor a triangle's index and its corners. A visitor that is given the limit may lower it.
#[derive(Clone, Copy, Debug)]
pub enum Surface<'a> {
    Mesh(&'a TriangleMesh),
    Field(&'a HeightField),
}

impl Surface<'_> {
    #[inline]
    pub fn bounds(self) -> Aabb {
        match self {
            Self::Mesh(mesh) => mesh.tree().bounds(),
            Self::Field(field) => field.aabb(),
        }
    }

    /// Visits the triangles that may reach into `bounds`.
    #[inline]
    pub fn overlapping(self, bounds: &Aabb, visit: impl FnMut(u32, [Vec3A; 3])) {
        match self {
            Self::Mesh(mesh) => {
                let bounds = Boxes::splat(bounds);
                mesh.tree().select(|boxes| boxes.overlap(&bounds), visit);
            }
            Self::Field(field) => field.overlapping(bounds, visit),
        }
    }

    /// Visits the triangles that may be within `limit` of `bounds`.
    pub fn near(self, bounds: &Aabb, limit: f32, visit: &mut dyn FnMut(u32, [Vec3A; 3], &mut f32)) {
        match self {
            Self::Mesh(mesh) => {
                let bounds = Boxes::splat(bounds);
                mesh.tree().search(|boxes| boxes.distance(&bounds), limit, visit);
            }
            Self::Field(field) => field.near(bounds, limit, visit),
        }
    }

    /// Visits the triangles that `bounds` may meet within `limit` times `motion`.
    pub fn along(
        self,
        bounds: &Aabb,
        motion: Vec3A,
        limit: f32,
        visit: &mut dyn FnMut(u32, [Vec3A; 3], &mut f32),
    ) {
        match self {
            Self::Mesh(mesh) => {
                let moving = MovingBox::new(bounds, motion);
                mesh.tree().search(|boxes| moving.entry(boxes), limit, visit);
            }
            Self::Field(field) => field.along(bounds, motion, limit, visit),
        }
    }

    /// Visits the triangles that a point may meet as it moves.
    #[inline]
    pub fn along_ray(self, origin: Vec3A, motion: Vec3A, visit: impl FnMut(u32, [Vec3A; 3], &mut f32)) {
        match self {
            Self::Mesh(mesh) => mesh.tree().along_ray(origin, motion, 1.0, visit),
            Self::Field(field) => field.along(&Aabb::point(origin), motion, 1.0, visit),
        }
    }
}
