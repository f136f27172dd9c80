//! The builder that `Context::spawn` returns.

use std::any::Any;

use glam::Vec2;

use crate::error::Result;
use crate::schedule::behaviour::{Behave, Behaviour, Update};
use crate::schedule::events::Listen;
use crate::world::bundle::{Bundle, Name};
use crate::world::context::Context;
use crate::world::ids::{CanvasId, NodeId};
use crate::world::mask::Mask;

#[derive(Default)]
struct Settings {
    parent: Option<NodeId>,
    canvas: Option<CanvasId>,
    position: Option<Vec2>,
    rotation: Option<f32>,
    scale: Option<Vec2>,
    pivot: Option<Vec2>,
    size: Option<Vec2>,
    layer: Option<i32>,
    order: Option<i32>,
    mask: Option<Mask>,
    visible: Option<bool>,
    active: Option<bool>,
}

impl Settings {
    fn apply(&self, cx: &mut Context, node: NodeId) -> Result {
        let mut transform = cx.transform(node)?;
        transform.position = self.position.unwrap_or(transform.position);
        transform.rotation = self.rotation.unwrap_or(transform.rotation);
        transform.scale = self.scale.unwrap_or(transform.scale);
        transform.pivot = self.pivot.unwrap_or(transform.pivot);
        cx.set_transform(node, transform)?;
        self.size.map_or(Ok(()), |size| cx.set_size(node, size))?;
        self.layer.map_or(Ok(()), |layer| cx.set_layer(node, layer))?;
        self.order.map_or(Ok(()), |order| cx.set_order(node, order))?;
        self.mask.map_or(Ok(()), |mask| cx.set_mask(node, mask))?;
        self.visible.map_or(Ok(()), |visible| cx.set_visible(node, visible))?;
        self.active.map_or(Ok(()), |active| cx.set_active(node, active))
    }
}

struct Pending<'a, B> {
    cx: &'a mut Context,
    bundle: B,
    settings: Settings,
}

impl<'a, B: Bundle> Pending<'a, B> {
    fn spawn(self) -> (&'a mut Context, Result<NodeId>) {
        let Self { cx, bundle, settings } = self;
        let result = cx.create_node(settings.parent, settings.canvas).and_then(|node| {
            // Before, so that the bundle's hooks see the settings; and after, so that they win over its defaults.
            let built = settings.apply(cx, node).and_then(|()| cx.insert(node, bundle));
            built.and_then(|()| settings.apply(cx, node)).map(|()| node).inspect_err(|_| cx.discard(node))
        });
        (cx, result)
    }

    fn spawn_or_defer(self) -> NodeId {
        let (cx, result) = self.spawn();
        or_defer(cx, result)
    }
}

fn or_defer(cx: &mut Context, node: Result<NodeId>) -> NodeId {
    node.map_err(|error| cx.defer_error("spawn", error)).unwrap_or_default()
}

/// What the closure of [`Spawn::children`] can return: `()` or a [`Result`].
pub trait BuildOutcome: sealed::Sealed {
    /// What `children` then returns: a [`NodeId`], or a `Result` of one.
    type Node;
}

impl BuildOutcome for () {
    type Node = NodeId;
}

impl BuildOutcome for Result {
    type Node = Result<NodeId>;
}

mod sealed {
    use super::{BuildOutcome, Context, NodeId, Result, or_defer};

    pub trait Sealed {
        fn into_result(self) -> Result;

        fn conclude(cx: &mut Context, node: Result<NodeId>) -> <Self as BuildOutcome>::Node
        where
            Self: BuildOutcome;
    }

    impl Sealed for () {
        fn into_result(self) -> Result {
            Ok(())
        }

        fn conclude(cx: &mut Context, node: Result<NodeId>) -> NodeId {
            or_defer(cx, node)
        }
    }

    impl Sealed for Result {
        fn into_result(self) -> Result {
            self
        }

        fn conclude(_: &mut Context, node: Result<NodeId>) -> Result<NodeId> {
            node
        }
    }
}

/// A node about to be spawned. It is spawned by [`id`](Self::id), [`try_id`](Self::try_id) or
/// [`finish`](Self::finish), or else at the end of the statement.
///
/// A spawn that is refused leaves nothing behind. Unless `try_id` or `finish` returns its error, that fails the running
/// hook or scene as if it had returned it.
pub struct Spawn<'a, B: Bundle>(Option<Pending<'a, B>>);

impl<B: Bundle> std::fmt::Debug for Spawn<'_, B> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Spawn").field(&std::any::type_name::<B>()).finish()
    }
}

impl<B: Bundle> Drop for Spawn<'_, B> {
    fn drop(&mut self) {
        if let Some(pending) = self.0.take().filter(|_| !std::thread::panicking()) {
            pending.spawn_or_defer();
        }
    }
}

impl Context {
    /// Starts spawning a node made of this bundle, for the current scene; `()` makes a bare one.
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Spawn<'_, B> {
        Spawn(Some(Pending { cx: self, bundle, settings: Settings::default() }))
    }
}

impl<'a, B: Bundle> Spawn<'a, B> {
    fn into_pending(mut self) -> Pending<'a, B> {
        self.0.take().expect("only consuming the builder empties it")
    }

    fn set(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        if let Some(pending) = &mut self.0 {
            change(&mut pending.settings);
        }
        self
    }

    /// Spawns the node. If that is refused, the id names no node.
    pub fn id(self) -> NodeId {
        self.into_pending().spawn_or_defer()
    }

    /// Spawns the node, or says why not.
    pub fn try_id(self) -> Result<NodeId> {
        self.into_pending().spawn().1
    }

    /// Spawns the node as the last thing that a scene, hook or listener does, and gives what that must return.
    ///
    /// ```
    /// # use viewfinder_core::*;
    /// let scene = Scene::new("dot", |cx| cx.spawn(Shape::circle(4.0, Color::RED)).finish());
    /// ```
    pub fn finish(self) -> Result {
        self.try_id().map(|_| ())
    }

    /// Spawns the node, then runs `build`, whose spawns become its children.
    ///
    /// If `build` returns nothing, this gives the id, as [`id`](Self::id) does. If it returns a [`Result`], so does
    /// this, and an error leaves nothing behind. [`Context::node`] does not name the new node meanwhile: where the
    /// children need its id, spawn it first and use [`Context::within`].
    ///
    /// ```
    /// # use viewfinder_core::*;
    /// # let mut cx = World::default();
    /// let ship = cx.spawn(Shape::rect(40.0, 20.0, Color::TEAL)).children(|cx| {
    ///     cx.spawn(Shape::rect(10.0, 4.0, Color::GRAY)).at(40.0, 8.0);
    /// });
    /// let radar = cx.spawn(()).children(|cx| {
    ///     let map = cx.add_canvas(500.0, 500.0)?;
    ///     cx.spawn(Camera::new(map));
    ///     Ok(())
    /// })?;
    /// assert_eq!([ship, radar].map(|node| cx.children(node).count()), [1, 1]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn children<R: BuildOutcome>(self, build: impl FnOnce(&mut Context) -> R) -> R::Node {
        let (cx, node) = self.into_pending().spawn();
        let built = node.and_then(|node| {
            cx.within(node, |cx| build(cx).into_result()).map(|()| node).inspect_err(|_| cx.discard(node))
        });
        R::conclude(cx, built)
    }

    /// Adds another bundle.
    pub fn with<C: Bundle>(self, more: C) -> Spawn<'a, (B, C)> {
        let Pending { cx, bundle, settings } = self.into_pending();
        Spawn(Some(Pending { cx, bundle: (bundle, more), settings }))
    }

    /// Names it.
    pub fn name(self, name: impl AsRef<str>) -> Spawn<'a, impl Bundle> {
        self.with(Name(name))
    }

    /// Tags it.
    pub fn tag(self, tag: impl AsRef<str>) -> Spawn<'a, impl Bundle> {
        self.with(Tag(tag))
    }

    /// Gives it a behaviour.
    pub fn behaviour(self, behaviour: impl Behaviour) -> Spawn<'a, impl Bundle> {
        self.with(Behave(behaviour))
    }

    /// Gives it a closure to run every tick.
    pub fn update(self, update: impl FnMut(&mut Context) -> Result + 'static) -> Spawn<'a, impl Bundle> {
        self.behaviour(Update(update))
    }

    /// Gives it a listener. See [`Context::listen`].
    pub fn listen<E: Any>(
        self,
        handler: impl FnMut(&mut Context, &E) -> Result + 'static,
    ) -> Spawn<'a, impl Bundle> {
        self.with(Listen::new(handler))
    }

    /// Puts it under this node.
    pub fn child_of(self, parent: NodeId) -> Self {
        self.set(|settings| settings.parent = Some(parent))
    }

    /// Draws it on this canvas rather than on its parent's.
    pub fn on(self, canvas: CanvasId) -> Self {
        self.set(|settings| settings.canvas = Some(canvas))
    }

    /// Sets its position.
    pub fn at(self, x: f32, y: f32) -> Self {
        self.at_point(Vec2::new(x, y))
    }

    /// Like [`at`](Self::at), for a vector.
    pub fn at_point(self, position: impl Into<Vec2>) -> Self {
        self.set(|settings| settings.position = Some(position.into()))
    }

    /// Sets its rotation: clockwise, in radians.
    pub fn rotated(self, radians: f32) -> Self {
        self.set(|settings| settings.rotation = Some(radians))
    }

    /// Sets its scale.
    pub fn scaled(self, x: f32, y: f32) -> Self {
        self.set(|settings| settings.scale = Some(Vec2::new(x, y)))
    }

    /// Puts its pivot at its centre, so that it is placed, turned and scaled about that.
    pub fn centered(self) -> Self {
        self.set(|settings| settings.pivot = Some(Vec2::splat(0.5)))
    }

    /// Sets the size of its box.
    pub fn size(self, width: f32, height: f32) -> Self {
        self.set(|settings| settings.size = Some(Vec2::new(width, height)))
    }

    /// Sets its layer.
    pub fn layer(self, layer: i32) -> Self {
        self.set(|settings| settings.layer = Some(layer))
    }

    /// Sets its order within its layer.
    pub fn order(self, order: i32) -> Self {
        self.set(|settings| settings.order = Some(order))
    }

    /// Sets the channels on which cameras see it.
    pub fn mask(self, mask: Mask) -> Self {
        self.set(|settings| settings.mask = Some(mask))
    }

    /// Sets its `visible` flag.
    pub fn visible(self, visible: bool) -> Self {
        self.set(|settings| settings.visible = Some(visible))
    }

    /// Sets its `active` flag.
    pub fn active(self, active: bool) -> Self {
        self.set(|settings| settings.active = Some(active))
    }
}

struct Tag<S>(S);

impl<S: AsRef<str>> Bundle for Tag<S> {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        cx.add_tag(node, self.0.as_ref())
    }
}
