//! Drives a world as a user would, for this crate's tests.

use std::any::Any;

use glam::Vec2;
use viewfinder_core::{Context, NodeId, Rect, Result, World};
use viewfinder_input::{InputEvent, Key, MouseButton, PadButton, PadId, Picking, dispatch};

use crate::{TextContext, Ui};

/// An 800×600 world that fails its test if any hook failed.
pub(crate) struct TestUi(World);

struct Heard<T>(Vec<T>);

impl<T> Default for Heard<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl std::ops::Deref for TestUi {
    type Target = World;

    fn deref(&self) -> &World {
        &self.0
    }
}

impl std::ops::DerefMut for TestUi {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.0
    }
}

impl Drop for TestUi {
    fn drop(&mut self) {
        let faults = self.take_faults();
        assert!(faults.is_empty() || std::thread::panicking(), "{faults:#?}");
    }
}

impl TestUi {
    pub fn new<R>(build: impl FnOnce(&mut Context) -> Result<R>) -> Self {
        let mut world = World::builder().size(800.0, 600.0).build().unwrap();
        world.set_uses_system_fonts(false);
        build(&mut world).unwrap();
        world.settle();
        Self(world)
    }

    /// The node with this name, or else label.
    #[track_caller]
    pub fn node(&mut self, name: &str) -> NodeId {
        self.settle();
        self.find(name).or_else(|_| self.find_widget(None, name)).unwrap()
    }

    /// Whether any shown node has this label.
    pub fn shows(&mut self, label: &str) -> bool {
        self.settle();
        !self.find_widgets(None, label).is_empty()
    }

    /// A node's bounds on its canvas.
    #[track_caller]
    pub fn bounds(&mut self, name: &str) -> Rect {
        let node = self.node(name);
        self.world_bounds(node).unwrap()
    }

    /// A point of the screen where real picking reaches a node.
    #[track_caller]
    pub fn point(&mut self, name: &str) -> Vec2 {
        let node = self.node(name);
        self.locate(node).unwrap_or_else(|| panic!("the pointer cannot reach {name:?}"))
    }

    pub fn input(&mut self, events: impl IntoIterator<Item = InputEvent>) {
        events.into_iter().for_each(|event| dispatch(self, &event));
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        let point = self.point(name);
        self.click_at(point);
    }

    pub fn click_at(&mut self, point: Vec2) {
        self.drag(point, point);
    }

    pub fn drag(&mut self, from: Vec2, to: Vec2) {
        use InputEvent::{MouseDown, MouseMoved, MouseUp};
        self.input([
            MouseMoved(from),
            MouseDown(MouseButton::Left),
            MouseMoved(to),
            MouseUp(MouseButton::Left),
        ]);
    }

    /// Presses and releases each key in turn.
    pub fn keys(&mut self, keys: &[Key]) {
        keys.iter().for_each(|&key| self.chord(&[key]));
    }

    /// Holds the keys down together, then lets go.
    pub fn chord(&mut self, keys: &[Key]) {
        self.input(keys.iter().map(|&key| InputEvent::KeyDown(key, None)));
        self.input(keys.iter().rev().map(|&key| InputEvent::KeyUp(key)));
    }

    pub fn pad(&mut self, button: PadButton) {
        self.input([1.0, 0.0].map(|value| InputEvent::PadButton(PadId(1), button, value)));
    }

    /// Starts keeping the events that reach the scene's root.
    pub fn record<E: Any + Clone>(&mut self) {
        self.record_as(E::clone);
    }

    pub fn record_as<E: Any, T: Any>(&mut self, keep: fn(&E) -> T) {
        let root = self.0.node();
        let listener = move |cx: &mut Context, event: &E| {
            cx.resource_mut::<Heard<T>>().0.push(keep(event));
            Ok(())
        };
        self.listen(root, listener).unwrap();
    }

    /// Takes what has been kept.
    pub fn heard<T: Any>(&mut self) -> Vec<T> {
        std::mem::take(&mut self.resource_mut::<Heard<T>>().0)
    }
}

impl<T: 'static> viewfinder_core::extend::Resource for Heard<T> {
    const NAME: &str = "Heard";
    const KIND: viewfinder_core::extend::Kind = viewfinder_core::extend::Kind::HostLink;
}
