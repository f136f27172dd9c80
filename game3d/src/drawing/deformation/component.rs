//! The component that deforms a mesh, and the bounds that hold all of its poses.

use glam::{Vec3, Vec4};
use viewfinder_core::{Context, NodeId, Result};

use super::pose::PoseFn;
use super::weights::VertexWeights;
use crate::checks::require;
use crate::drawing::geometry::{Bounds, Geometry};
use crate::drawing::mesh::{Mesh, Source};
use crate::simd::{Affine3A, Mat3A, Vec3A};

/// How far a joint can take the vertices that follow it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointRange {
    /// A vertex at `p` in the mesh stays within `radius + scale * p.distance(pivot)` of `center`.
    pivot: Vec3,
    center: Vec3,
    radius: f32,
    scale: f32,
}

impl JointRange {
    /// The range of a joint that first takes a vertex to its own space by `inverse_bind`. That space's origin stays
    /// within `radius` of `center`, and it is scaled by no more than `scale`.
    pub fn new(inverse_bind: &glam::Affine3A, center: Vec3, radius: f32, scale: f32) -> Self {
        let inverse_bind = Affine3A::from(*inverse_bind);
        let pivot = Some(Vec3::from(inverse_bind.inverse().translation))
            .filter(|it| it.is_finite())
            .unwrap_or_default();
        let radius = radius + scale * inverse_bind.transform_point3(pivot).length();
        Self { pivot, center, radius, scale: scale * greatest_stretch(inverse_bind.matrix3) }
    }
}

/// A matrix makes no vector longer than by this factor, which is exact if its axes are at right angles.
pub(crate) fn greatest_stretch(matrix: Mat3A) -> f32 {
    let products = (matrix.transpose() * matrix).abs();
    (products.x_axis + products.y_axis + products.z_axis).max_element().sqrt()
}

/// Deforms the [`Mesh`] on its node. A [`Skin`](crate::Skin) puts one there; add one yourself to work out poses in
/// another way. The mesh must be made with [`Mesh::new`], and have as many vertices as the weights.
///
/// A pose is asked for only while the mesh may be in view or under the pointer. Its ranges decide that, so they must
/// hold all of its poses. Call [`mark_posed`](crate::deformation::mark_posed) when the pose changes.
#[derive(Clone, Debug)]
#[must_use]
pub struct Deformation {
    pub(crate) weights: VertexWeights,
    pub(super) pose: PoseFn,
    joints: Vec<JointRange>,
    morphs: Vec<f32>,
}

impl Deformation {
    /// A mesh with these weights, whose poses `pose` writes.
    pub fn new(weights: &VertexWeights, pose: PoseFn) -> Self {
        Self { weights: weights.clone(), pose, joints: Vec::new(), morphs: Vec::new() }
    }

    /// With a range for each joint. A joint that has none may only turn about the node's origin.
    pub fn joint_ranges(self, ranges: impl IntoIterator<Item = JointRange>) -> Self {
        Self { joints: ranges.into_iter().collect(), ..self }
    }

    /// With the greatest size that each morph weight can have. For a weight that has none, it is 1.
    pub fn morph_ranges(self, ranges: impl IntoIterator<Item = f32>) -> Self {
        Self { morphs: ranges.into_iter().collect(), ..self }
    }

    /// The node's deformation with the triangles that it deforms, if it has both.
    pub(crate) fn of(cx: &Context, node: NodeId) -> Result<Option<(&Self, &Geometry)>> {
        if !cx.has::<Self>(node) || !cx.has::<Mesh>(node) {
            return Ok(None);
        }
        let (own, (source, _)) = (cx.get::<Self>(node)?, cx.get::<Mesh>(node)?.source());
        let Source::Custom(geometry) = source else {
            return require(false, "a skinned mesh", "must be made with `Mesh::new`").map(|()| None);
        };
        own.weights.check_count(geometry.write.vertices.len())?;
        Ok(Some((own, geometry)))
    }

    /// The centre and the radius of a sphere in the node's space that holds every pose. A vertex is a weighted mean of
    /// where its joints take it, so it stays in any convex shape that holds those places.
    pub(crate) fn sphere(&self, geometry: &Geometry) -> Vec4 {
        const TURNING: JointRange =
            JointRange { pivot: Vec3::ZERO, center: Vec3::ZERO, radius: 0.0, scale: 1.0 };
        let extents = self.weights.extents(&geometry.write);
        let slack = extents.slack(|morph| self.morphs.get(morph).copied().unwrap_or(1.0));
        let joints = extents.joints.iter().enumerate().filter_map(|(joint, bounds)| {
            let (JointRange { pivot, center, radius, scale }, bounds) =
                (*self.joints.get(joint).unwrap_or(&TURNING), (*bounds)?);
            let arm = (bounds.center - Vec3A::from(pivot)).abs() + bounds.half + slack;
            Some((Vec3A::from(center), radius + scale * arm.length()))
        });
        let balls =
            joints.chain(extents.unbound.map(|bounds| (bounds.center, (bounds.half + slack).length())));
        let middle =
            Bounds::around(balls.clone().flat_map(|(center, radius)| [center - radius, center + radius]))
                .center;
        middle.extend(balls.map(|(center, radius)| center.distance(middle) + radius).fold(0.0, f32::max))
    }
}
