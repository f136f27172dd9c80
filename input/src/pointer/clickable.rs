//! The button behaviour, for any node.

use std::any::Any;

use viewfinder_core::{Bundle, Component, Context, NodeId, Result};

use super::events::{Click, HoverEnd, HoverStart, HoverStay, Pointer, Press, Release};
use crate::device::MouseButton;
use crate::picking::index::ensure_collider;

/// Gives its node a collider when the world next settles, by when the node has its shape.
#[derive(Clone)]
pub(super) struct NeedsCollider;

impl Component for NeedsCollider {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        cx.remove::<Self>(node)?;
        // A node with no box is a 3D one, or only holds others.
        if cx.size(node)? == glam::Vec2::ZERO && !cx.has::<viewfinder_core::Shape>(node) {
            return Ok(());
        }
        ensure_collider(cx, node)
    }
}

type Attach = Box<dyn FnOnce(&mut Context, NodeId) -> Result>;

/// Makes any node a button with no look of its own: it gets a collider that matches its shape, unless it has one, and
/// these listeners. Press, release and click are those of the left button.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_input::*;
/// # let mut world = World::default();
/// let paint = |color| move |cx: &mut Context, _: &Pointer| Ok(cx.get_mut::<Shape>(cx.node())?.set_color(color));
/// world.spawn((
///     Shape::circle(20.0, Color::GRAY),
///     Clickable::new()
///         .on_hover_start(paint(Color::WHITE))
///         .on_hover_end(paint(Color::GRAY))
///         .on_click(|cx, _| Ok(cx.quit())),
/// ));
/// ```
#[derive(Default)]
#[must_use]
pub struct Clickable(Vec<Attach>);

impl std::fmt::Debug for Clickable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Clickable").field("listeners", &self.0.len()).finish()
    }
}

impl Clickable {
    /// A button with no listeners yet.
    pub fn new() -> Self {
        Self::default()
    }

    fn on<E: Any + std::ops::Deref<Target = Pointer>>(
        mut self,
        is_wanted: fn(&E) -> bool,
        mut handler: impl FnMut(&mut Context, &Pointer) -> Result + 'static,
    ) -> Self {
        let listener = move |cx: &mut Context, event: &E| {
            if is_wanted(event) && !event.is_through_camera { handler(cx, event) } else { Ok(()) }
        };
        self.0.push(Box::new(|cx, node| cx.listen(node, listener).map(drop)));
        self
    }

    /// Calls `handler` when a pointer comes over it.
    pub fn on_hover_start(self, handler: impl FnMut(&mut Context, &Pointer) -> Result + 'static) -> Self {
        self.on(|_: &HoverStart| true, handler)
    }

    /// Calls `handler` every tick while a pointer is over it.
    pub fn on_hover_stay(self, handler: impl FnMut(&mut Context, &Pointer) -> Result + 'static) -> Self {
        self.on(|_: &HoverStay| true, handler)
    }

    /// Calls `handler` when a pointer leaves it.
    pub fn on_hover_end(self, handler: impl FnMut(&mut Context, &Pointer) -> Result + 'static) -> Self {
        self.on(|_: &HoverEnd| true, handler)
    }

    /// Calls `handler` when it is pressed.
    pub fn on_press(self, handler: impl FnMut(&mut Context, &Pointer) -> Result + 'static) -> Self {
        self.on(|event: &Press| event.button == MouseButton::Left, handler)
    }

    /// Calls `handler` when that press ends, wherever and however it does.
    pub fn on_release(self, handler: impl FnMut(&mut Context, &Pointer) -> Result + 'static) -> Self {
        self.on(|event: &Release| event.button == MouseButton::Left, handler)
    }

    /// Calls `handler` when it is clicked. The click goes no further.
    pub fn on_click(self, mut handler: impl FnMut(&mut Context, &Pointer) -> Result + 'static) -> Self {
        self.on(
            |event: &Click| event.button == MouseButton::Left,
            move |cx, pointer| {
                cx.consume_event();
                handler(cx, pointer)
            },
        )
    }
}

impl Bundle for Clickable {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, (NeedsCollider, super::route::BlocksGame))?;
        self.0.into_iter().try_for_each(|attach| attach(cx, node))
    }
}
