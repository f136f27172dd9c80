//! Tweens of 3D transforms.

use glam::{Quat, Vec3};
use viewfinder_core::internal::errors::CheckTween;
use viewfinder_core::{Context, NodeId, Tween, Tweenable};

use crate::space::api::Space3d;
use crate::space::api::sealed::Sealed;

impl Sealed for Tween {}

/// The steps of a [`Tween`] for 3D nodes. [`Tween::color`] and [`Tween::opacity`] work on meshes as they are.
///
/// A kinematic body that is tweened carries and pushes others.
pub trait Tween3d: Sealed {
    /// Moves the node to a position in its parent's space.
    fn position_3d(to: Vec3, seconds: f32) -> Tween {
        Tween::property(to, seconds, Context::position_3d, Context::set_position_3d).if_finite(to.is_finite())
    }

    /// Moves the node by an offset from where it is when the step starts.
    fn move_by_3d(offset: Vec3, seconds: f32) -> Tween {
        Tween::relative(move |start| *start + offset, seconds, Context::position_3d, Context::set_position_3d)
            .if_finite(offset.is_finite())
    }

    /// Turns the node to a rotation, the short way round.
    fn rotation_3d(to: Quat, seconds: f32) -> Tween {
        let to = to.normalize();
        Tween::property(to, seconds, Context::rotation_3d, Context::set_rotation_3d).if_finite(to.is_finite())
    }

    /// Turns the node about an axis of its parent's by an angle in radians, which may be many whole turns.
    fn rotate_by_3d(axis: Vec3, angle: f32, seconds: f32) -> Tween {
        let axis = axis.normalize();
        let read = |cx: &Context, node: NodeId| Ok(Turned(cx.rotation_3d(node)?, 0.0));
        let write = move |cx: &mut Context, node, Turned(start, angle)| {
            cx.set_rotation_3d(node, Quat::from_axis_angle(axis, angle) * start)
        };
        Tween::relative(move |start: &Turned| Turned(start.0, angle), seconds, read, write)
            .if_finite(axis.is_finite() && angle.is_finite())
    }

    /// Scales the node.
    fn scale_3d(to: Vec3, seconds: f32) -> Tween {
        Tween::property(to, seconds, Context::scale_3d, Context::set_scale_3d).if_finite(to.is_finite())
    }
}

impl Tween3d for Tween {}

/// A rotation, and an angle beyond it.
#[derive(Clone)]
struct Turned(Quat, f32);

impl Tweenable for Turned {
    fn between(&self, end: &Self, share: f32) -> Self {
        Self(self.0, self.1.between(&end.1, share))
    }
}
