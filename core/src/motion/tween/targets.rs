//! The steps that tweens are made of.

use std::any::{Any, type_name};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::timeline::{Action, Tween};
use super::track::{Aimed, Between, BoxedTrack, Track, TweenTarget};
use super::tweenable::Tweenable;
use crate::draw::color::Color;
use crate::error::{Result, require_finite};
use crate::motion::lifetime::despawn_own_node;
use crate::schedule::callback::Callback;
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::store::checkpoint_box::CheckpointBox;

impl Tween {
    /// Moves the node to a position in its parent's space.
    pub fn position(to: Vec2, seconds: f32) -> Self {
        Self::of(Vector::Position(to), seconds).if_finite(to.is_finite())
    }

    /// Moves the node by an offset from where it is when the step starts.
    pub fn move_by(offset: Vec2, seconds: f32) -> Self {
        Self::of(Vector::MoveBy(offset), seconds).if_finite(offset.is_finite())
    }

    /// Turns the node to an angle in radians, through every angle in between.
    pub fn rotation(to: f32, seconds: f32) -> Self {
        Self::of(Number::Rotation(to), seconds).if_finite(to.is_finite())
    }

    /// Turns the node clockwise by an angle in radians.
    pub fn rotate_by(angle: f32, seconds: f32) -> Self {
        Self::of(Number::RotateBy(angle), seconds).if_finite(angle.is_finite())
    }

    /// Scales the node about its pivot.
    pub fn scale(to: Vec2, seconds: f32) -> Self {
        Self::of(Vector::Scale(to), seconds).if_finite(to.is_finite())
    }

    /// Resizes the node's box, never below nothing.
    pub fn size(to: Vec2, seconds: f32) -> Self {
        Self::of(Vector::Size(to), seconds).if_finite(to.is_finite())
    }

    /// Changes the node's [colour](Context::color).
    pub fn color(to: Color, seconds: f32) -> Self {
        Self::of(MainColor(to), seconds)
    }

    /// Fades the node and its descendants [as one](Context::set_opacity).
    pub fn opacity(to: f32, seconds: f32) -> Self {
        Self::of(Number::Opacity(to), seconds).if_finite(to.is_finite())
    }

    /// Changes what a [`TweenTarget`] says.
    pub fn of<T: TweenTarget>(target: T, seconds: f32) -> Self {
        let clone: fn(&dyn Track) -> Box<dyn Track> = |track| {
            Box::new((track as &dyn Any).downcast_ref::<Aimed<T>>().expect("it was made as one").clone())
        };
        let track =
            CheckpointBox::new(type_name::<T>(), Box::new(Aimed { target, ends: None }) as _, Some(clone));
        Self::step(seconds, Action::Track(BoxedTrack(track), None))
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
        let track = CheckpointBox::<dyn Track>::shared("a step made of closures", Box::new(track));
        Self::step(seconds, Action::Track(BoxedTrack(track), None))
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
        Self::step(0.0, Action::Call(Callback::new(work)))
    }

    /// Despawns the node at the end.
    pub fn then_despawn(self) -> Self {
        self.then(Self::call(despawn_own_node))
    }

    /// Has the tween refused unless its target is finite.
    pub(crate) fn if_finite(self, is_finite: bool) -> Self {
        require_finite(is_finite, "a tween's target").map_or_else(Self::flawed, |()| self)
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Vector {
    Position(Vec2),
    MoveBy(Vec2),
    Scale(Vec2),
    Size(Vec2),
}

impl TweenTarget for Vector {
    type Value = Vec2;

    fn ends(&self, cx: &Context, node: NodeId) -> Result<(Vec2, Vec2)> {
        match *self {
            Self::Position(to) => Ok((cx.position(node)?, to)),
            Self::MoveBy(offset) => cx.position(node).map(|start| (start, start + offset)),
            Self::Scale(to) => Ok((cx.scale(node)?, to)),
            Self::Size(to) => Ok((cx.size(node)?, to)),
        }
    }

    fn set(&self, cx: &mut Context, node: NodeId, value: Vec2) -> Result {
        match self {
            Self::Position(_) | Self::MoveBy(_) => cx.set_position(node, value),
            Self::Scale(_) => cx.set_scale(node, value),
            Self::Size(_) => cx.set_size(node, value.max(Vec2::ZERO)),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Number {
    Rotation(f32),
    RotateBy(f32),
    Opacity(f32),
}

impl TweenTarget for Number {
    type Value = f32;

    fn ends(&self, cx: &Context, node: NodeId) -> Result<(f32, f32)> {
        match *self {
            Self::Rotation(to) => Ok((cx.rotation(node)?, to)),
            Self::RotateBy(angle) => cx.rotation(node).map(|start| (start, start + angle)),
            Self::Opacity(to) => Ok((cx.opacity(node)?, to)),
        }
    }

    fn set(&self, cx: &mut Context, node: NodeId, value: f32) -> Result {
        match self {
            Self::Rotation(_) | Self::RotateBy(_) => cx.set_rotation(node, value),
            Self::Opacity(_) => cx.set_opacity(node, value),
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct MainColor(Color);

impl TweenTarget for MainColor {
    type Value = Color;

    fn ends(&self, cx: &Context, node: NodeId) -> Result<(Color, Color)> {
        Ok((cx.color(node)?, self.0))
    }

    fn set(&self, cx: &mut Context, node: NodeId, value: Color) -> Result {
        cx.set_color(node, value)
    }
}
