//! What all that scrolls has in common: the wheel, fingers, flings and bars.

use glam::{DVec2, Vec2};
use viewfinder_core::{Behaviour, Component, Context, Group, NodeId, Portable, Result, StateHasher};
use viewfinder_input::{
    BlocksGame, Collider, Drag, DragEnd, DragStart, Pointer, PointerId, PressWithin, Swipes, Wheel,
};

use super::scrollbar::{BarMoved, Scrollbar};
use crate::Intent;

/// The share of a view that a page is, so that a little of the last one stays in sight.
pub(super) const PAGE: f32 = 0.9;
/// How fast a fling dies away, a second.
const FRICTION: f32 = 3.0;
/// A fling ends below this many units a second.
const SLOWEST: f32 = 30.0;
/// A finger that rested this many seconds before it lifted flings nothing.
const REST: f32 = 0.08;

/// How far something is scrolled. It is in `f64`, since a million rows are too long for whole pixels in `f32`.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Scroll {
    pub offset: DVec2,
    /// The greatest offset.
    pub range: DVec2,
}

impl Scroll {
    pub fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.offset.to_array().map(f64::to_bits));
    }
}

pub(super) trait Scrolls: Component {
    fn scroll(&mut self) -> &mut Scroll;
}

#[derive(Clone, Default)]
struct Motion {
    bars: [NodeId; 2],
    finger: Option<PointerId>,
    /// Units a second.
    velocity: Vec2,
    /// The tick in which the finger last moved, the ticks before that in which it did not, and how far it went in it.
    stroke: (u64, u64, Vec2),
}

impl Component for Motion {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_floats(self.velocity.to_array());
    }
}

/// Scrolls as far as it can, and returns whether that was at all.
pub(super) fn scroll_by<W: Scrolls>(cx: &mut Context, node: NodeId, step: DVec2) -> Result<bool> {
    let scroll = cx.get_mut_quietly::<W>(node)?.scroll();
    let offset = (scroll.offset + step).min(scroll.range).max(DVec2::ZERO);
    let moves = offset != scroll.offset && !step.is_nan();
    if moves {
        cx.get_mut::<W>(node)?.scroll().offset = offset;
    }
    Ok(moves)
}

/// From a listener: scrolls, and leaves the event to what lies around if this is at its end.
pub(super) fn scroll_or_pass<W: Scrolls>(cx: &mut Context, step: Vec2) -> Result {
    if scroll_by::<W>(cx, cx.node(), step.as_dvec2())? {
        cx.consume_event();
    }
    Ok(())
}

/// A move that ended at the pointer, from its canvas into the node's space.
pub(crate) fn local_step(cx: &Context, pointer: &Pointer, step: Vec2) -> Vec2 {
    cx.to_local(cx.node(), pointer.point - step).map_or(Vec2::ZERO, |before| pointer.local - before)
}

pub(super) fn install<W: Scrolls>(cx: &mut Context, node: NodeId) -> Result {
    let group = (!cx.has::<Group>(node)).then(Group::clipped);
    cx.insert(node, (Motion::default(), Collider::rect(), BlocksGame, group))?;
    cx.listen(node, move |cx, wheel: &Wheel| {
        let range = cx.get_mut_quietly::<W>(node)?.scroll().range;
        let is_sideways = wheel.pixels.x == 0.0 && (wheel.modifiers.shift || range.y == 0.0);
        cx.get_mut_quietly::<Motion>(node)?.velocity = Vec2::ZERO;
        scroll_or_pass::<W>(cx, if is_sideways { Vec2::X * -wheel.pixels.y } else { -wheel.pixels })
    })?;
    cx.listen(node, move |cx, moved: &BarMoved| {
        let mut step = DVec2::ZERO;
        step[moved.axis] = moved.offset - cx.get_mut_quietly::<W>(node)?.scroll().offset[moved.axis];
        scroll_by::<W>(cx, node, step).map(drop)
    })?;
    cx.listen(node, move |cx, intent: &Intent| match intent {
        Intent::Scroll(arrow) => scroll_or_pass::<W>(cx, arrow.to_vec2() * cx.size(node)? * PAGE),
        _ => Ok(()),
    })?;
    follow_fingers::<W>(cx, node)
}

fn follow_fingers<W: Scrolls>(cx: &mut Context, node: NodeId) -> Result {
    cx.listen(node, move |cx, _: &PressWithin| {
        cx.get_mut_quietly::<Motion>(node).map(|motion| motion.velocity = Vec2::ZERO)
    })?;
    cx.listen(node, move |cx, start: &DragStart| {
        let pull = start.start_local - start.local;
        let axis = usize::from(pull.y.abs() >= pull.x.abs());
        let scroll = cx.get_mut_quietly::<W>(node)?.scroll();
        let room = if pull[axis] > 0.0 { scroll.range - scroll.offset } else { scroll.offset };
        if start.id != PointerId::Mouse && room[axis] > 0.0 {
            cx.consume_event();
            let now = cx.ticks();
            let motion = cx.get_mut_quietly::<Motion>(node)?;
            (motion.finger, motion.stroke) = (Some(start.id), (now, 0, Vec2::ZERO));
        }
        Ok(())
    })?;
    cx.listen(node, move |cx, drag: &Drag| {
        let (step, now) = (-local_step(cx, drag, drag.delta), cx.ticks());
        let motion = cx.get_mut_quietly::<Motion>(node)?;
        if motion.finger != Some(drag.id) {
            return Ok(());
        }
        let (tick, gap, way) = motion.stroke;
        motion.stroke =
            if tick == now { (now, gap, way + step) } else { (now, now.saturating_sub(tick), step) };
        scroll_by::<W>(cx, node, step.as_dvec2()).map(drop)
    })?;
    cx.listen(node, move |cx, end: &DragEnd| {
        let (now, dt) = (cx.ticks(), cx.dt());
        let motion = cx.get_mut_quietly::<Motion>(node)?;
        let (tick, gap, way) = motion.stroke;
        let was_moving = gap > 0 && now.abs_diff(tick) as f32 * dt <= REST && !end.is_cancelled;
        if motion.finger.take_if(|finger| *finger == end.id).is_some() && was_moving {
            motion.velocity = way / (gap as f32 * dt);
            if cx.behaviour::<Fling>(node).is_err() {
                cx.add_behaviour(node, Fling(scroll_by::<W>))?;
            }
            cx.wake(node);
        }
        Ok(())
    })?;
    Ok(())
}

struct Fling(fn(&mut Context, NodeId, DVec2) -> Result<bool>);

impl Behaviour for Fling {
    fn update(&mut self, cx: &mut Context) -> Result {
        let (node, dt) = (cx.node(), cx.dt());
        let mut velocity = cx.get::<Motion>(node)?.velocity * (-FRICTION * dt).portable_exp();
        if velocity.length() < SLOWEST || !self.0(cx, node, (velocity * dt).as_dvec2())? {
            velocity = Vec2::ZERO;
            cx.sleep();
        }
        cx.get_mut_quietly::<Motion>(node).map(|motion| motion.velocity = velocity)
    }
}

/// Gives the node a bar, and the swipes of fingers, along each axis on which it can scroll. The bars start at the
/// height `top`.
pub(super) fn show_bars(cx: &mut Context, node: NodeId, scroll: &Scroll, top: f32) -> Result {
    let (size, swipes) =
        (cx.size(node)? - Vec2::Y * top, Swipes::scrolling(scroll.range.x > 0.0, scroll.range.y > 0.0));
    if cx.get::<Swipes>(node).ok() != Some(&swipes) {
        cx.insert(node, swipes)?;
    }
    for axis in 0..2 {
        let mut bar = cx.get::<Motion>(node)?.bars[axis];
        if scroll.range[axis] <= 0.0 {
            cx.despawn(bar);
            continue;
        }
        let state =
            Scrollbar { axis, offset: scroll.offset[axis], range: scroll.range[axis], view: size[axis] };
        if !cx.is_alive(bar) {
            bar = state.spawn(cx, node)?;
            cx.get_mut_quietly::<Motion>(node)?.bars[axis] = bar;
        } else if *cx.get::<Scrollbar>(bar)? != state {
            *cx.get_mut(bar)? = state;
        }
        let track = state.track(size, scroll.range[1 - axis] > 0.0);
        cx.set_position(bar, track.min + Vec2::Y * top)?;
        cx.set_size(bar, track.size())?;
    }
    Ok(())
}
