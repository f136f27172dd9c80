//! What a pose is bent toward, and finding that in the world.

use std::f32::consts::PI;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use viewfinder_core::{Context, NodeId, Portable, Result};

use super::clip::Name;
use super::error::{require, require_share};
use super::plan::{Constraint, PosePlan};
use super::root_motion::body_of;
use super::skeleton::Skeleton;
use crate::simd::Affine3A;
use crate::{BodyFilter, Physics3d, Ray, Space3d};

/// How fast a foot follows the ground's height, in metres a second, and its slope, in about radians a second.
const LIFT_SPEED: f32 = 3.0;
const TILT_SPEED: f32 = 8.0;
/// A foot does not stand on ground whose normal is less upright than this.
const UPRIGHT: f32 = 0.5;

/// What an [`Ik`] aims at. A point and a node each convert into one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum IkTarget {
    /// A point of the world.
    Point(Vec3),
    /// Wherever a node is. The joint lets go when the node is despawned.
    Node(NodeId),
}

impl From<Vec3> for IkTarget {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<NodeId> for IkTarget {
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum Goal {
    LookAt(IkTarget),
    Reach(IkTarget),
    #[default]
    Ground,
}

/// Inverse kinematics: it bends the pose that the clips give, so that a head looks at something, a hand reaches it or
/// a foot stands on the ground.
///
/// An animator that has any keeps its stage ticking, unless it is paused.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Ik {
    pub(super) joint: Name,
    goal: Goal,
    weight: f32,
    facing: Vec3,
    max_angle: f32,
    bend: Option<Vec3>,
    max_step: f32,
    /// In the model's space, as of the last tick: the target, or for a foot the ground's normal.
    found: Option<Vec3>,
    /// How far the ground under a foot is above the model's origin.
    lift: f32,
}

impl Default for Ik {
    fn default() -> Self {
        Self::foot("")
    }
}

impl Ik {
    /// Turns a joint, such as a head or a turret, so that its front points at a target.
    pub fn look_at(joint: &str, target: impl Into<IkTarget>) -> Self {
        Self { goal: Goal::LookAt(target.into()), ..Self::foot(joint) }
    }

    /// Brings a joint, such as a hand, as near to a target as it can come by turning the two joints above it.
    pub fn reach(joint: &str, target: impl Into<IkTarget>) -> Self {
        Self { goal: Goal::Reach(target.into()), ..Self::foot(joint) }
    }

    /// Makes a foot follow the height and the slope of the colliders under it, by turning its knee and its hip. The
    /// body sinks as far as the lowest foot needs. The clips must be made for level ground at the model's origin.
    pub fn foot(joint: &str) -> Self {
        Self {
            joint: joint.into(),
            goal: Goal::Ground,
            weight: 1.0,
            facing: Vec3::Z,
            max_angle: PI,
            bend: None,
            max_step: 0.5,
            found: None,
            lift: 0.0,
        }
    }

    /// Counting this much, from 0 to 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// For a model that faces this way in its rest pose. The default is +z, as in glTF.
    pub fn facing(self, facing: Vec3) -> Self {
        Self { facing, ..self }
    }

    /// Looking no more than this many radians away from where the clips have it look.
    pub fn max_angle(self, max_angle: f32) -> Self {
        Self { max_angle, ..self }
    }

    /// Reaching with the elbow bent toward this direction of the model, and not the way that the clips bend it.
    pub fn bending(self, direction: Vec3) -> Self {
        Self { bend: Some(direction), ..self }
    }

    /// With a foot following the ground this many metres up and down. The default is 0.5.
    pub fn max_step(self, max_step: f32) -> Self {
        Self { max_step, ..self }
    }

    pub(super) fn check(&self) -> Result {
        require_share(self.weight, "the weight of inverse kinematics")?;
        let is_direction = |it: Vec3| it.try_normalize().is_some();
        let has_directions = is_direction(self.facing) && self.bend.is_none_or(is_direction);
        require(has_directions, "a direction of inverse kinematics", "must be finite and not zero")?;
        let has_limits = [self.max_angle, self.max_step].iter().all(|it| it.is_finite() && *it >= 0.0);
        require(has_limits, "a limit of inverse kinematics", "must be finite and not negative")?;
        let is_finite = !matches!(self.target(), Some(IkTarget::Point(point)) if !point.is_finite());
        let is_finite = is_finite && self.found.is_none_or(Vec3::is_finite) && self.lift.is_finite();
        require(is_finite, "a target of inverse kinematics", "must be finite")
    }

    pub(super) fn check_names(&self, skeleton: &Skeleton) -> Result {
        let has_limb = skeleton.lineage(skeleton.row(&self.joint)?).nth(2).is_some();
        let what = format_args!("the joint {:?}, at the end of a limb,", self.joint);
        require(has_limb || matches!(self.goal, Goal::LookAt(_)), what, "must have two joints above it")
    }

    fn target(&self) -> Option<IkTarget> {
        match self.goal {
            Goal::LookAt(target) | Goal::Reach(target) => Some(target),
            Goal::Ground => None,
        }
    }

    pub(super) fn is_foot(&self) -> bool {
        self.target().is_none()
    }

    /// Takes the place of another for the same joint. A foot stays where it is.
    pub(super) fn replace(&mut self, other: Self) {
        let both_feet = self.is_foot() && other.is_foot();
        *self = if both_feet { Self { found: self.found, lift: self.lift, ..other } } else { other };
    }

    /// Finds its target, if it has one.
    pub(super) fn aim(&mut self, cx: &Context, to_model: &Affine3A) {
        let point = match self.target() {
            Some(IkTarget::Point(point)) => Some(point),
            Some(IkTarget::Node(node)) => cx.world_position_3d(node).ok().filter(|_| cx.is_alive(node)),
            None => return,
        };
        self.found = point.map(|point| to_model.transform_point3(point)).filter(|it| it.is_finite());
    }

    /// Follows the ground under a foot, which the clips put at `foot` in the model of `node`.
    pub(super) fn feel_ground(&mut self, cx: &mut Context, node: NodeId, to_world: &Affine3A, foot: Vec3) {
        let (to_model, body) = (to_world.inverse(), body_of(cx, node));
        let top = to_world.transform_point3(foot.with_y(0.0)) + Vec3::Y * self.max_step;
        let filter = BodyFilter::new().without_moving().except(body.unwrap_or(node));
        let is_airborne = body.is_some_and(|body| cx.ground(body).is_none());
        let ray = Ray::new(top, Vec3::NEG_Y).and_then(|ray| ray.up_to(2.0 * self.max_step));
        let hit = ray.ok().filter(|_| !is_airborne).and_then(|ray| cx.cast_ray(&ray, filter));
        let (lift, normal) = match hit.filter(|hit| hit.distance > 0.0 && hit.normal.y >= UPRIGHT) {
            Some(hit) => {
                let normal = (to_world.matrix3.transpose() * hit.normal).normalize_or(Vec3::Y);
                (to_model.transform_point3(hit.point).y, normal)
            }
            None => (0.0, Vec3::Y),
        };
        let most = to_model.transform_vector3(Vec3::Y).length() * LIFT_SPEED * cx.dt();
        if lift.is_finite() && most.is_finite() {
            self.lift = lift.clamp(self.lift - most, self.lift + most);
            self.found = Some(self.found.unwrap_or(Vec3::Y).move_towards(normal, TILT_SPEED * cx.dt()));
        }
    }
}

/// Adds the constraints: the feet first, since they move the whole body, and then the others from the top joint down.
pub(super) fn plan_ik(all: &[Ik], skeleton: &Skeleton, plan: &mut PosePlan) {
    let active = all.iter().filter(|ik| ik.weight > 0.0);
    let mut found: Vec<_> =
        active.filter_map(|ik| Some((skeleton.find(&ik.joint)?, ik.found?, ik))).collect();
    found.sort_by_key(|&(joint, _, ik)| (!ik.is_foot(), joint));
    let feet = found.iter().filter(|(.., ik)| ik.is_foot());
    let depth = feet.clone().map(|(.., ik)| -ik.lift * ik.weight).fold(0.0, f32::max);
    let holds_all = |&above: &usize| feet.clone().all(|foot| skeleton.lineage(foot.0).any(|it| it == above));
    let hips = feet.clone().next().and_then(|foot| skeleton.lineage(foot.0).skip(3).find(holds_all));
    plan.constraints.extend(hips.filter(|_| depth > 0.0).map(|joint| Constraint::Lower { joint, depth }));
    plan.constraints.extend(found.iter().map(|&(joint, found, ik)| {
        let Ik { weight, facing, .. } = *ik;
        match ik.goal {
            Goal::LookAt(_) => {
                let cosine = ik.max_angle.min(PI).portable_cos();
                Constraint::LookAt { joint, facing, goal: found, cosine, weight }
            }
            Goal::Reach(_) => Constraint::Reach { joint, goal: found, pole: ik.bend, elbow: -facing, weight },
            Goal::Ground => {
                let normal = Vec3::Y.lerp(found, weight);
                Constraint::Plant { joint, lift: ik.lift * weight, normal, knee: facing }
            }
        }
    }));
}
