//! Swept collision: plain functions on shapes, and a world of bodies. It needs no nodes, window or GPU.
//!
//! Put a [`Shape3d`] somewhere with [`Shape3d::at`], then ask about it with [`overlaps`], [`closest_point`],
//! [`closest_points`], [`penetration`], [`cast_ray`] and [`sweep`]. Each works for every pair of spheres, boxes,
//! capsules, convex hulls, triangle meshes and height fields.
//!
//! A [`CollisionWorld`] moves bodies so that none passes through another, however fast it is:
//!
//! ```
//! use glam::Vec3;
//! use viewfinder_game3d::collision::{BodySettings, Character, CollisionWorld, Shape3d};
//!
//! let mut world = CollisionWorld::new();
//! world.insert(Shape3d::cuboid(50.0, 0.0, 50.0)?, Vec3::ZERO, BodySettings::fixed())?;
//! world.insert(Shape3d::cuboid(2.0, 2.0, 2.0)?, Vec3::new(4.0, 1.0, 0.0), BodySettings::fixed())?;
//! let walker = BodySettings::character(Character::new());
//! let player = world.insert(Shape3d::capsule(0.3, 1.8)?, Vec3::Y, walker)?;
//! for _ in 0..120 {
//!     world.walk(player, Vec3::X * 5.0)?;
//!     world.step(1.0 / 60.0)?;
//! }
//! let body = world.body(player).unwrap();
//! assert!(body.position().abs_diff_eq(Vec3::new(2.7, 0.9, 0.0), 0.001));
//! assert!(body.ground().is_some() && body.wall().is_some());
//! # Ok::<(), viewfinder_game3d::collision::CollisionError>(())
//! ```
//!
//! A [`Shape2d`] has overlaps, sweeps and a slide for 2D games, in pixels.
//!
//! In 3D, units are metres, seconds, kilograms and radians; y is up and −z is forward. Sweeps do not turn: rotation is
//! applied after them.

pub(crate) mod aabb;
mod bounds;
pub(crate) mod bvh;
mod convex_hull;
mod error;
mod field_search;
pub(crate) mod height_field;
mod mesh;
mod narrow_phase;
mod planar;
mod pose;
mod query;
mod quickhull;
mod shape;
pub mod steering;
mod surface;
mod tessellation;
#[cfg(test)]
mod tests;
mod tolerance;
pub(crate) mod triangle_tree;
mod world;

pub use bounds::Bounds3d;
pub use convex_hull::ConvexHull;
pub use error::CollisionError;
pub use height_field::HeightField;
pub use mesh::TriangleMesh;
pub use planar::{Hit2d, Shape2d, Slide2d, Solid2d, SolidTiles, Solids2d};
pub use pose::Pose;
pub use query::{
    Contact, Ray, RayHit, Sweep, SweepHit, cast_ray, closest_point, closest_points, overlaps, penetration,
    sweep,
};
pub use shape::{Placed, Shape3d, ShapeKind};
pub(crate) use world::Threads;
pub use world::{
    Body, BodyId, BodyKind, BodySettings, Character, CollisionWorld, ContactEvent, ContactPhase, Crush,
    Ground, Layers, Meeting, QueryFilter,
};
