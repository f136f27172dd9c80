//! The pure jobs that bend a pose toward a point: look-at and two-bone inverse kinematics. Points are in the model's
//! space, and no trigonometry is used.

use glam::{Quat, Vec3, Vec4};

use super::pose::{local_to_model, position_slot, rotation_slot, unit};
use super::skeleton::Skeleton;
use crate::simd::Affine3A;

/// The least turn from one direction to another. Each may have any length.
pub(super) fn arc(from: Vec3, to: Vec3) -> Quat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else { return Quat::IDENTITY };
    match Some(from + to).filter(|halfway| halfway.length_squared() > 1e-10) {
        Some(halfway) => Quat::from_vec4(unit(from.cross(halfway).extend(from.dot(halfway)))),
        None => Quat::from_vec4(from.any_orthonormal_vector().extend(0.0)),
    }
}

/// A pose in both of its forms, which are kept in step.
pub(super) struct Solver<'a> {
    pub skeleton: &'a Skeleton,
    pub local: &'a mut [Vec4],
    pub model: &'a mut [Affine3A],
}

impl Solver<'_> {
    fn position(&self, joint: usize) -> Vec3 {
        self.model[joint].translation.into()
    }

    /// A direction of the model, in the space of a joint's parent. That may be mirrored or scaled.
    fn in_parent(&self, joint: usize, direction: Vec3) -> Vec3 {
        let mapped =
            self.skeleton.parent(joint).map(|parent| self.model[parent].matrix3.inverse() * direction);
        Some(mapped.unwrap_or(direction)).filter(|it| it.is_finite()).unwrap_or_default()
    }

    /// Turns a joint about its origin, by the turn that takes one direction to another.
    fn swing(&mut self, joint: usize, from: Vec3, to: Vec3, share: f32) {
        let turn = Quat::IDENTITY.lerp(arc(self.in_parent(joint, from), self.in_parent(joint, to)), share);
        let rotation = &mut self.local[rotation_slot(joint)];
        *rotation = (turn * Quat::from_vec4(*rotation)).into();
        local_to_model(self.local, &self.skeleton.0.parents, joint, self.model);
    }

    pub fn shift(&mut self, joint: usize, offset: Vec3) {
        self.local[position_slot(joint)] += self.in_parent(joint, offset).extend(0.0);
        local_to_model(self.local, &self.skeleton.0.parents, joint, self.model);
    }

    /// Turns the side of a joint that faces `facing` at rest toward `goal`, by no more than the angle with this cosine.
    pub fn look_at(&mut self, joint: usize, facing: Vec3, goal: Vec3, cosine: f32, weight: f32) {
        let own = self.skeleton.0.rest_model[joint].matrix3.inverse() * facing;
        let from = self.model[joint].transform_vector3(own).try_normalize();
        let Some((from, mut to)) = from.zip((goal - self.position(joint)).try_normalize()) else { return };
        if from.dot(to) < cosine {
            let side = to.reject_from_normalized(from).normalize_or(from.any_orthonormal_vector());
            to = from * cosine + side * (1.0 - cosine * cosine).max(0.0).sqrt();
        }
        self.swing(joint, from, to, weight);
    }

    /// Brings `end` to `goal`, or as near as its parent and that one's parent can. The middle joint bends toward
    /// `pole`, or else the way that it is bent already; a straight limb bends toward `fallback`.
    pub fn reach(&mut self, end: usize, goal: Vec3, pole: Option<Vec3>, fallback: Vec3, weight: f32) {
        let Some(middle) = self.skeleton.parent(end) else { return };
        let Some(root) = self.skeleton.parent(middle) else { return };
        let [a, b, c] = [root, middle, end].map(|joint| self.position(joint));
        let (upper, lower, wanted) = (a.distance(b), b.distance(c), c.lerp(goal, weight) - a);
        let Some(line) = wanted.try_normalize().filter(|_| upper > 0.0 && lower > 0.0) else { return };
        // The whole limb swings first, which keeps the plane of its bend.
        self.swing(root, c - a, line, 1.0);
        let off_line = |it: Vec3, least: f32| {
            Some(it.reject_from_normalized(line)).filter(|it| it.length() > least).map(Vec3::normalize)
        };
        let bent = off_line(self.position(middle) - a, 1e-3 * upper).or(off_line(fallback, 1e-3));
        let bent = bent.unwrap_or(line.any_orthonormal_vector());
        let side = pole.and_then(|pole| off_line(pole.normalize_or_zero(), 1e-3));
        let side = side.map_or(bent, |side| bent.lerp(side, weight).normalize_or(side));
        if side != bent {
            // In two halves, so that a half turn too is about the line.
            let halfway = (bent + side).normalize_or(line.cross(bent));
            self.swing(root, bent, halfway, 1.0);
            self.swing(root, halfway, side, 1.0);
        }
        // The law of cosines gives how far along the line the middle joint lies.
        let length = wanted.length().clamp((upper - lower).abs(), upper + lower);
        let along = (length * length + upper * upper - lower * lower) / (2.0 * length);
        let bend = line * along + side * (upper * upper - along * along).max(0.0).sqrt();
        self.swing(root, self.position(middle) - a, bend, 1.0);
        let b = self.position(middle);
        self.swing(middle, self.position(end) - b, a + line * length - b, 1.0);
    }

    /// Brings a foot to `goal`, and tilts it from level ground to ground with this normal.
    pub fn plant(&mut self, foot: usize, goal: Vec3, normal: Vec3, knee: Vec3) {
        let (before, tilt) = (self.model[foot].matrix3, arc(Vec3::Y, normal));
        self.reach(foot, goal, None, knee, 1.0);
        // The first swing sets one axis, and the second the twist about it.
        self.swing(foot, self.model[foot].matrix3.y_axis.into(), tilt * Vec3::from(before.y_axis), 1.0);
        self.swing(foot, self.model[foot].matrix3.z_axis.into(), tilt * Vec3::from(before.z_axis), 1.0);
    }
}
