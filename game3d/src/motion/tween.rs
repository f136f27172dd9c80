//! Tweens of 3D transforms.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::CheckTween;
use viewfinder_core::{Context, NodeId, Result, Tween, TweenTarget, Tweenable};

use crate::space::api::Space3d;
use crate::space::api::sealed::Sealed;

impl Sealed for Tween {}

/// The steps of a [`Tween`] for 3D nodes. [`Tween::color`] and [`Tween::opacity`] work on meshes as they are.
///
/// A kinematic body that is tweened carries and pushes others.
pub trait Tween3d: Sealed {
    /// Moves the node to a position in its parent's space.
    fn position_3d(to: Vec3, seconds: f32) -> Tween {
        Tween::of(Vector::Position(to), seconds).if_finite(to.is_finite())
    }

    /// Moves the node by an offset from where it is when the step starts.
    fn move_by_3d(offset: Vec3, seconds: f32) -> Tween {
        Tween::of(Vector::MoveBy(offset), seconds).if_finite(offset.is_finite())
    }

    /// Turns the node to a rotation, the short way round.
    fn rotation_3d(to: Quat, seconds: f32) -> Tween {
        let to = to.normalize();
        Tween::of(TurnTo(to), seconds).if_finite(to.is_finite())
    }

    /// Turns the node about an axis of its parent's by an angle in radians, which may be many whole turns.
    fn rotate_by_3d(axis: Vec3, angle: f32, seconds: f32) -> Tween {
        let axis = axis.normalize();
        Tween::of(TurnBy { axis, angle }, seconds).if_finite(axis.is_finite() && angle.is_finite())
    }

    /// Scales the node.
    fn scale_3d(to: Vec3, seconds: f32) -> Tween {
        Tween::of(Vector::Scale(to), seconds).if_finite(to.is_finite())
    }
}

impl Tween3d for Tween {}

/// A rotation, and an angle beyond it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Turned(Quat, f32);

impl Tweenable for Turned {
    fn between(&self, end: &Self, share: f32) -> Self {
        Self(self.0, self.1.between(&end.1, share))
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Vector {
    Position(Vec3),
    MoveBy(Vec3),
    Scale(Vec3),
}

impl TweenTarget for Vector {
    type Value = Vec3;

    fn ends(&self, cx: &Context, node: NodeId) -> Result<(Vec3, Vec3)> {
        match *self {
            Self::Position(to) => Ok((cx.position_3d(node)?, to)),
            Self::MoveBy(offset) => cx.position_3d(node).map(|start| (start, start + offset)),
            Self::Scale(to) => Ok((cx.scale_3d(node)?, to)),
        }
    }

    fn set(&self, cx: &mut Context, node: NodeId, value: Vec3) -> Result {
        match self {
            Self::Position(_) | Self::MoveBy(_) => cx.set_position_3d(node, value),
            Self::Scale(_) => cx.set_scale_3d(node, value),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct TurnTo(Quat);

impl TweenTarget for TurnTo {
    type Value = Quat;

    fn ends(&self, cx: &Context, node: NodeId) -> Result<(Quat, Quat)> {
        Ok((cx.rotation_3d(node)?, self.0))
    }

    fn set(&self, cx: &mut Context, node: NodeId, value: Quat) -> Result {
        cx.set_rotation_3d(node, value)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct TurnBy {
    axis: Vec3,
    angle: f32,
}

impl TweenTarget for TurnBy {
    type Value = Turned;

    fn ends(&self, cx: &Context, node: NodeId) -> Result<(Turned, Turned)> {
        cx.rotation_3d(node).map(|start| (Turned(start, 0.0), Turned(start, self.angle)))
    }

    fn set(&self, cx: &mut Context, node: NodeId, Turned(start, angle): Turned) -> Result {
        cx.set_rotation_3d(node, Quat::from_axis_angle(self.axis, angle) * start)
    }
}
