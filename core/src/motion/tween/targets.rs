//! The steps that tweens are made of.

use glam::Vec2;

use super::timeline::{Action, Tween};
use super::track::Between;
use super::tweenable::Tweenable;
use crate::draw::color::Color;
use crate::error::{Result, require_finite};
use crate::world::context::Context;
use crate::world::ids::NodeId;

impl Tween {
    /// Moves the node to a position in its parent's space.
    pub fn position(to: Vec2, seconds: f32) -> Self {
        Self::property(to, seconds, Context::position, Context::set_position).if_finite(to.is_finite())
    }

    /// Moves the node by an offset from where it is when the step starts.
    pub fn move_by(offset: Vec2, seconds: f32) -> Self {
        Self::relative(move |start| *start + offset, seconds, Context::position, Context::set_position)
            .if_finite(offset.is_finite())
    }

    /// Turns the node to an angle in radians, through every angle in between.
    pub fn rotation(to: f32, seconds: f32) -> Self {
        Self::property(to, seconds, Context::rotation, Context::set_rotation).if_finite(to.is_finite())
    }

    /// Turns the node clockwise by an angle in radians.
    pub fn rotate_by(angle: f32, seconds: f32) -> Self {
        Self::relative(move |start| start + angle, seconds, Context::rotation, Context::set_rotation)
            .if_finite(angle.is_finite())
    }

    /// Scales the node about its pivot.
    pub fn scale(to: Vec2, seconds: f32) -> Self {
        Self::property(to, seconds, Context::scale, Context::set_scale).if_finite(to.is_finite())
    }

    /// Resizes the node's box, never below nothing.
    pub fn size(to: Vec2, seconds: f32) -> Self {
        let set = |cx: &mut Context, node, size: Vec2| cx.set_size(node, size.max(Vec2::ZERO));
        Self::property(to, seconds, Context::size, set).if_finite(to.is_finite())
    }

    /// Changes the node's [colour](Context::color).
    pub fn color(to: Color, seconds: f32) -> Self {
        Self::property(to, seconds, Context::color, Context::set_color)
    }

    /// Fades the node and its descendants [as one](Context::set_opacity).
    pub fn opacity(to: f32, seconds: f32) -> Self {
        Self::property(to, seconds, Context::opacity, Context::set_opacity).if_finite(to.is_finite())
    }

    /// Changes any property of the node, given how to read and write it.
    pub fn property<T: Tweenable>(
        to: T,
        seconds: f32,
        read: impl Fn(&Context, NodeId) -> Result<T> + 'static,
        write: impl FnMut(&mut Context, NodeId, T) -> Result + 'static,
    ) -> Self {
        Self::relative(move |_| to.clone(), seconds, read, write)
    }

    /// Like [`property`](Self::property), to an end that depends on the value that the step starts from.
    pub fn relative<T: Tweenable>(
        end: impl Fn(&T) -> T + 'static,
        seconds: f32,
        read: impl Fn(&Context, NodeId) -> Result<T> + 'static,
        mut write: impl FnMut(&mut Context, NodeId, T) -> Result + 'static,
    ) -> Self {
        let ends = move |cx: &Context| read(cx, cx.node()).map(|start| (start.clone(), end(&start)));
        let track = Between::new(ends, move |cx: &mut Context, value| write(cx, cx.node(), value));
        Self::step(seconds, Action::Track(Box::new(track), None))
    }

    /// Hands `apply` each value on the way between two.
    pub fn value<T: Tweenable>(
        from: T,
        to: T,
        seconds: f32,
        mut apply: impl FnMut(&mut Context, T) -> Result + 'static,
    ) -> Self {
        Self::property(to, seconds, move |_, _| Ok(from.clone()), move |cx, _, value| apply(cx, value))
    }

    /// Runs `work` at this point, on behalf of the node: in every round of a loop, but not on the way back. Rounds
    /// that lie wholly between two ticks are passed over.
    pub fn call(work: impl FnMut(&mut Context) -> Result + 'static) -> Self {
        Self::step(0.0, Action::Call(Box::new(work)))
    }

    /// Despawns the node at the end.
    pub fn then_despawn(self) -> Self {
        self.then(Self::call(|cx| {
            cx.despawn(cx.node());
            Ok(())
        }))
    }

    /// Has the tween refused unless its target is finite.
    pub(crate) fn if_finite(self, is_finite: bool) -> Self {
        require_finite(is_finite, "a tween's target").map_or_else(Self::flawed, |()| self)
    }
}
