//! Poses as flat lists, and the pure jobs that blend them and take them to the model's space.
//!
//! A local pose has three slots for each joint (position, rotation and scale), and then one for each morph weight.

use glam::{Quat, Vec4};

use crate::Transform3d;
use crate::simd::{Affine3A, Float4, Mat3A, Vec3A};

/// The parent of a joint that has none.
pub(super) const NO_PARENT: u32 = u32::MAX;

pub(super) const fn position_slot(joint: usize) -> usize {
    3 * joint
}

pub(super) const fn rotation_slot(joint: usize) -> usize {
    3 * joint + 1
}

pub(super) const fn scale_slot(joint: usize) -> usize {
    3 * joint + 2
}

pub(super) fn slots_of(transform: &Transform3d) -> [Vec4; 3] {
    [transform.position.extend(0.0), transform.rotation.into(), transform.scale.extend(0.0)]
}

pub(super) fn transform_of(pose: &[Vec4], joint: usize) -> Transform3d {
    let [position, rotation, scale] = pose.as_chunks().0[joint];
    Transform3d::new(position.truncate(), Quat::from_vec4(unit(rotation)), scale.truncate())
}

/// A rotation of unit length; none at all for one that has cancelled out.
#[inline]
pub(super) fn unit(rotation: Vec4) -> Vec4 {
    rotation.normalize_or(Vec4::W)
}

/// `weight`, negated if the two rotations lie in opposite halves, so that their sum takes the short way.
#[inline]
fn toward(sum: Vec4, rotation: Vec4, weight: f32) -> f32 {
    if sum.dot(rotation) < 0.0 { -weight } else { weight }
}

/// `a` and `b`, each times its weight, added.
#[inline(always)]
pub(super) fn weighted(a: Vec4, of_a: f32, b: Vec4, of_b: f32) -> Vec4 {
    (Float4::from(a) * of_a + Float4::from(b) * of_b).into()
}

/// Makes `sum` a weighted sum of itself and `pose`. Its rotations are then no longer of unit length.
pub(super) fn accumulate(sum: &mut [Vec4], kept: f32, pose: &[Vec4], weight: f32, joints: usize) {
    let ((sum, sum_morphs), (pose, morphs)) = (sum.split_at_mut(3 * joints), pose.split_at(3 * joints));
    for (sum, pose) in sum.as_chunks_mut::<3>().0.iter_mut().zip(pose.as_chunks::<3>().0) {
        sum[0] = weighted(sum[0], kept, pose[0], weight);
        sum[1] = weighted(sum[1], kept, pose[1], toward(sum[1], pose[1], weight));
        sum[2] = weighted(sum[2], kept, pose[2], weight);
    }
    sum_morphs.iter_mut().zip(morphs).for_each(|(sum, &morph)| *sum = *sum * kept + morph * weight);
}

/// Gives the rotations unit length.
pub(super) fn normalize(pose: &mut [Vec4], joints: usize) {
    pose[..3 * joints].as_chunks_mut::<3>().0.iter_mut().for_each(|joint| joint[1] = unit(joint[1]));
}

/// Moves `pose` toward `over`, by a share for each joint and then for each morph weight.
pub(super) fn overlay(pose: &mut [Vec4], over: &[Vec4], shares: &[f32], joints: usize) {
    for (joint, &share) in shares[..joints].iter().enumerate().filter(|(_, share)| **share > 0.0) {
        let slots = 3 * joint..3 * joint + 3;
        accumulate(&mut pose[slots.clone()], 1.0 - share, &over[slots.clone()], share, 1);
        normalize(&mut pose[slots], 1);
    }
    for (slot, &share) in (3 * joints..).zip(&shares[joints..]) {
        pose[slot] = pose[slot].lerp(over[slot], share);
    }
}

/// Adds to `pose` how `sample` differs from `reference`, times `weight` and the same shares.
pub(super) fn add(
    pose: &mut [Vec4],
    [sample, reference]: [&[Vec4]; 2],
    weight: f32,
    shares: &[f32],
    joints: usize,
) {
    for (joint, &share) in shares[..joints].iter().enumerate().filter(|(_, share)| **share > 0.0) {
        let (share, slot) = (share * weight, rotation_slot(joint));
        for slot in [position_slot(joint), scale_slot(joint)] {
            pose[slot] += (sample[slot] - reference[slot]) * share;
        }
        let turn = Quat::from_vec4(reference[slot]).conjugate() * Quat::from_vec4(sample[slot]);
        pose[slot] = (Quat::from_vec4(pose[slot]) * Quat::IDENTITY.lerp(turn, share)).into();
    }
    for (slot, &share) in (3 * joints..).zip(&shares[joints..]) {
        pose[slot] += (sample[slot] - reference[slot]) * share * weight;
    }
}

/// The three columns of each of four rotations' matrices. The rotations may have any length.
#[inline]
fn rotation_matrices(rotations: [Vec4; 4]) -> [[Float4; 4]; 3] {
    let [x, y, z, w] = Float4::transpose(rotations.map(Float4::from));
    let twice = Float4::splat(2.0) / ((x * x + y * y) + (z * z + w * w) + Float4::splat(1e-30));
    let (x2, y2, z2) = (x * twice, y * twice, z * twice);
    let (xx, xy, xz, yy, yz, zz) = (x * x2, x * y2, x * z2, y * y2, y * z2, z * z2);
    let (wx, wy, wz, one, zero) = (w * x2, w * y2, w * z2, Float4::ONE, Float4::ZERO);
    [
        Float4::transpose([one - (yy + zz), xy + wz, xz - wy, zero]),
        Float4::transpose([xy - wz, one - (xx + zz), yz + wx, zero]),
        Float4::transpose([xz + wy, yz - wx, one - (xx + yy), zero]),
    ]
}

/// Works out the map to the model's space for each joint from `first` on. Parents come before their children.
pub(super) fn local_to_model(pose: &[Vec4], parents: &[u32], first: usize, model: &mut [Affine3A]) {
    let joints = &pose.as_chunks::<3>().0[first..parents.len()];
    for (start, four) in (first..).step_by(4).zip(joints.chunks(4)) {
        let columns = rotation_matrices(std::array::from_fn(|at| four[at.min(four.len() - 1)][1]));
        for (at, [position, _, scale]) in four.iter().enumerate() {
            let column = |axis: usize| Vec3A::from_lanes(columns[axis][at]);
            let local = Affine3A {
                matrix3: Mat3A::from_cols(column(0) * scale.x, column(1) * scale.y, column(2) * scale.z),
                translation: Vec3A::from_lanes((*position).into()),
            };
            let row = start + at;
            model[row] = match model.get(parents[row] as usize) {
                Some(parent) => *parent * local,
                None => local,
            };
        }
    }
}

/// A joint's map part of the way from one tick to the next. Its axes keep their lengths, so a limb that turns fast
/// does not shrink on the way.
#[inline]
pub(super) fn between(from: &Affine3A, to: &Affine3A, share: f32) -> Affine3A {
    let axis = |from: Vec3A, to: Vec3A| {
        from.lerp(to, share).normalize_or_zero() * (from.length() * (1.0 - share) + to.length() * share)
    };
    let (a, b) = (&from.matrix3, &to.matrix3);
    let matrix3 =
        Mat3A::from_cols(axis(a.x_axis, b.x_axis), axis(a.y_axis, b.y_axis), axis(a.z_axis, b.z_axis));
    Affine3A { matrix3, translation: from.translation.lerp(to.translation, share) }
}
