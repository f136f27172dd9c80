//! What can be refused, and the checks that refuse it.

use std::ops::RangeInclusive;

use glam::Vec3;

use crate::simd::Vec3A;

/// Why a shape, a query or a change to a world was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CollisionError {
    /// A number is not finite, or is outside its range.
    #[error("{what} is {value}, but must be from {min} to {max}")]
    #[non_exhaustive]
    OutOfRange {
        /// The quantity.
        what: &'static str,
        /// The number given, or the offending component of a vector.
        value: f32,
        /// The least allowed.
        min: f32,
        /// The most allowed.
        max: f32,
    },
    /// A direction or a rotation is zero or not finite.
    #[error("{what} must be finite and not zero")]
    #[non_exhaustive]
    NoDirection {
        /// The quantity.
        what: &'static str,
    },
    /// A mesh has no triangles.
    #[error("a mesh needs at least one triangle")]
    EmptyMesh,
    /// A triangle names a vertex that the mesh does not have.
    #[error("triangle {triangle} uses vertex {index}, but the mesh has {vertices} vertices")]
    #[non_exhaustive]
    IndexOutOfRange {
        /// The triangle's place in the list.
        triangle: usize,
        /// The index it holds.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// A limit on a count was passed.
    #[error("there are more than {limit} {what}")]
    #[non_exhaustive]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// The most allowed.
        limit: usize,
    },
    /// The points of a convex hull enclose nothing.
    #[error("a convex hull needs four points that do not lie in one plane; use a box for a flat thing")]
    FlatHull,
    /// A height field was given too few or too many heights.
    #[error("a height field of {needed} samples was given {given} heights")]
    #[non_exhaustive]
    HeightCount {
        /// How many were given.
        given: usize,
        /// Its columns times its rows.
        needed: usize,
    },
    /// A moving body was given a mesh or a height field.
    #[error(
        "a moving body needs a sphere, a box, a capsule or a convex hull; \
         a mesh or a height field can be static or kinematic"
    )]
    MovingMesh,
    /// The body's kind does not allow this.
    #[error("this needs {needs}")]
    #[non_exhaustive]
    WrongKind {
        /// The kind of body that would do.
        needs: &'static str,
    },
    /// The id is of a body that was removed.
    #[error("the body is no longer in the world")]
    NoSuchBody,
}

pub(super) type Result<T> = std::result::Result<T, CollisionError>;

pub(super) fn in_range(what: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<f32> {
    if range.contains(&value) {
        Ok(value)
    } else {
        Err(CollisionError::OutOfRange { what, value, min: *range.start(), max: *range.end() })
    }
}

/// Checks that no component is further from zero than `limit`.
#[inline]
pub(super) fn within(what: &'static str, vector: Vec3, limit: f32) -> Result<Vec3A> {
    let wide = Vec3A::from(vector);
    if wide.abs().cmple(Vec3A::splat(limit)).all() { Ok(wide) } else { Err(beyond(what, vector, limit)) }
}

#[cold]
fn beyond(what: &'static str, vector: Vec3, limit: f32) -> CollisionError {
    let value = vector.to_array().into_iter().find(|value| !(-limit..=limit).contains(value));
    CollisionError::OutOfRange { what, value: value.unwrap_or(f32::NAN), min: -limit, max: limit }
}
