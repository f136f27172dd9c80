//! Root motion: taking a joint's travel over the ground out of a clip, so that it can move the character instead.

use glam::{Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use viewfinder_core::{Context, Interpolated, NodeId, Result};

use super::clip::Name;
use super::pose::{position_slot, rotation_slot, unit};
use super::rig::Rig;
use super::skeleton::Skeleton;
use crate::simd::Affine3A;
use crate::{BodyKind, BodySettings, Physics3d, Space3d, Transform3d};

/// Makes the clips move the character: a joint's horizontal travel is taken out of the pose and given to the node.
///
/// If the node is a moving body, or its parent is a character, that body walks, and so collides. Any other node is moved
/// directly. Only the base layer's clips count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct RootMotion {
    pub(super) joint: Name,
    #[serde(default)]
    turns: bool,
}

impl RootMotion {
    /// From the topmost joint that travels, usually the root or the hips.
    pub fn of(joint: &str) -> Self {
        Self { joint: joint.into(), turns: false }
    }

    /// The joint's turning about the vertical is given to the node too.
    pub fn turning(self) -> Self {
        Self { turns: true, ..self }
    }

    pub(super) fn bind(&self, skeleton: &Skeleton) -> Option<RootJoint> {
        Some(RootJoint { row: skeleton.find(&self.joint)?, turns: self.turns })
    }
}

/// The moving body that walks for an animated node: the node itself, or its parent if that is a character.
pub(super) fn body_of(cx: &Context, node: NodeId) -> Option<NodeId> {
    let settings = |node| cx.get::<BodySettings>(node).ok().filter(|it| it.kind == BodyKind::Moving);
    let parent =
        || cx.parent(node).filter(|&parent| settings(parent).is_some_and(|it| it.character.is_some()));
    settings(node).map(|_| node).or_else(parent)
}

/// A turn about the vertical, and then a move over the ground, in the model's space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Travel {
    pub offset: Vec3,
    pub turn: Quat,
}

impl Travel {
    /// This, and then `next` from where this ends.
    fn then(self, next: Self) -> Self {
        Self { offset: self.offset + self.turn * next.offset, turn: (self.turn * next.turn).normalize() }
    }

    fn inverse(self) -> Self {
        Self { offset: self.turn.conjugate() * -self.offset, turn: self.turn.conjugate() }
    }

    fn repeated(self, times: i64) -> Self {
        let (mut sum, mut power) = (Self::default(), if times < 0 { self.inverse() } else { self });
        let mut left = times.unsigned_abs();
        while left > 0 {
            sum = if left % 2 == 1 { sum.then(power) } else { sum };
            (power, left) = (power.then(power), left / 2);
        }
        sum
    }

    /// Moves an animated node this far in this tick.
    pub fn carry(self, cx: &mut Context, node: NodeId) -> Result {
        let body = body_of(cx, node);
        let mover = body.unwrap_or(node);
        if body.is_some() {
            cx.walk(mover, cx.world_transform_3d(node)?.transform_vector3(self.offset) / cx.dt())?;
        } else {
            if !cx.has::<Interpolated>(node) {
                cx.insert(node, Interpolated)?;
            }
            cx.translate_3d(node, cx.transform_3d(node)?.to_affine().transform_vector3(self.offset))?;
        }
        if self.turn == Quat::IDENTITY {
            return Ok(());
        }
        cx.set_rotation_3d(mover, cx.rotation_3d(mover)? * self.turn)
    }

    /// Adds a share of another's travel.
    pub fn add(&mut self, other: Self, weight: f32) {
        self.offset += other.offset * weight;
        self.turn = (self.turn * Quat::IDENTITY.lerp(other.turn, weight)).normalize();
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct RootJoint {
    pub row: usize,
    turns: bool,
}

impl RootJoint {
    fn parent_space(self, skeleton: &Skeleton) -> Affine3A {
        skeleton.parent(self.row).map_or(Affine3A::IDENTITY, |parent| skeleton.0.rest_model[parent])
    }

    fn value(self, rig: &Rig, clip: usize, slot: usize, time: f32) -> Vec4 {
        rig.bound(clip).sample_slot(slot, time).unwrap_or(rig.skeleton.0.rest[slot])
    }

    /// The point of the ground under the joint.
    fn ground(self, rig: &Rig, clip: usize, time: f32) -> Vec3 {
        let local = self.value(rig, clip, position_slot(self.row), time).truncate();
        self.parent_space(&rig.skeleton).transform_point3(local).with_y(0.0)
    }

    /// How far the joint has turned about the vertical since the clip began, in the model's space and in its parent's.
    fn turn(self, rig: &Rig, clip: usize, time: f32) -> [Quat; 2] {
        if !self.turns {
            return [Quat::IDENTITY; 2];
        }
        let [first, now] =
            [0.0, time].map(|time| Quat::from_vec4(self.value(rig, clip, rotation_slot(self.row), time)));
        let parent = Transform3d::from_affine(self.parent_space(&rig.skeleton).into()).rotation;
        let whole = parent * now * first.conjugate() * parent.conjugate();
        let twist = Quat::from_vec4(unit(Vec4::new(0.0, whole.y, 0.0, whole.w)));
        [twist, parent.conjugate() * twist * parent]
    }

    fn since_start(self, rig: &Rig, clip: usize, time: f32) -> Travel {
        let [turn, _] = self.turn(rig, clip, time);
        Travel { offset: self.ground(rig, clip, time) - turn * self.ground(rig, clip, 0.0), turn }
    }

    /// The travel from one time of a clip to another, passing its end `laps` times on the way.
    pub fn travel(self, rig: &Rig, clip: usize, [from, to]: [f32; 2], laps: i64) -> Travel {
        let mut travel = self.since_start(rig, clip, from).inverse();
        if laps != 0 {
            travel = travel.then(self.since_start(rig, clip, rig.duration(clip)).repeated(laps));
        }
        travel.then(self.since_start(rig, clip, to))
    }

    /// Takes the travel so far out of a pose that has just been sampled.
    pub fn hold(self, rig: &Rig, clip: usize, time: f32, pose: &mut [Vec4]) {
        let gone = self.ground(rig, clip, time) - self.ground(rig, clip, 0.0);
        let gone = self.parent_space(&rig.skeleton).matrix3.inverse() * gone;
        if gone.is_finite() {
            pose[position_slot(self.row)] -= gone.extend(0.0);
        }
        let ([_, turn], slot) = (self.turn(rig, clip, time), rotation_slot(self.row));
        pose[slot] = (turn.conjugate() * Quat::from_vec4(pose[slot])).into();
    }
}
