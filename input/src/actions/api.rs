//! Binding actions, and asking for them.

use viewfinder_core::{Context, Error, Result, StageId};

use super::binding::{Bindings, Control, IntoBindings};
use super::state::{Action, Assignments, StageActions, release_everywhere};
use crate::device::PadId;
use crate::picking::query::sealed::Sealed;

/// Named actions: what a game asks for instead of keys and buttons. Implemented for [`Context`].
///
/// Each stage has its own, which outlast its scenes. They get only the input that no listener consumed, and change
/// only at the start of a tick.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_input::*;
/// let mut world = World::default();
/// world.bind("jump", (Key::Space, PadButton::South));
/// world.bind("move", (Binding::WASD, Stick::Left));
///
/// dispatch(&mut world, &InputEvent::KeyDown(Key::Space, None));
/// dispatch(&mut world, &InputEvent::KeyUp(Key::Space));
/// dispatch(&mut world, &InputEvent::KeyDown(Key::KeyW, None));
/// world.tick();
/// assert!(world.action("jump").was_pressed());
/// assert_eq!(world.action("move").vector(), vec2(0.0, 1.0));
/// ```
pub trait Actions: Sealed {
    /// Gives an action its bindings, unless it has been bound already. A scene that is built again thus keeps what
    /// the user chose.
    fn bind(&mut self, action: &str, bindings: impl IntoBindings);

    /// Replaces an action's bindings.
    fn rebind(&mut self, action: &str, bindings: impl IntoBindings);

    /// All actions with their bindings, to show or to save.
    fn bindings(&self) -> Bindings;

    /// Rebinds each action that is named in `bindings`, and leaves the others.
    fn set_bindings(&mut self, bindings: &Bindings);

    /// An action as of this tick. One that was never bound is at rest.
    fn action(&self, name: &str) -> Action;

    /// A key or button as of this tick, for when a name is not worth it.
    fn control(&self, control: impl Into<Control>) -> Action;

    /// Sets the tilt, from 0 to 0.5, under which a stick counts as centred; 0.1 at first.
    fn set_dead_zone(&mut self, dead_zone: f32) -> Result;

    /// Gives a gamepad to one stage whether or not that is focused, or with `None` to the focused one again.
    fn assign_pad(&mut self, pad: PadId, stage: impl Into<Option<StageId>>);
}

fn unmuted(cx: &Context) -> Option<&StageActions> {
    cx.stage_resource::<StageActions>().filter(|actions| !actions.is_muted)
}

impl Actions for Context {
    fn bind(&mut self, action: &str, bindings: impl IntoBindings) {
        if !self.stage_resource_mut::<StageActions>().named.contains_key(action) {
            self.rebind(action, bindings);
        }
    }

    fn rebind(&mut self, action: &str, bindings: impl IntoBindings) {
        self.stage_resource_mut::<StageActions>().bind(action, bindings.into_bindings());
    }

    fn bindings(&self) -> Bindings {
        let mut all = Bindings::default();
        for (name, (bindings, _)) in
            self.stage_resource::<StageActions>().into_iter().flat_map(|it| &it.named)
        {
            all.set(name, bindings.clone());
        }
        all
    }

    fn set_bindings(&mut self, bindings: &Bindings) {
        bindings.iter().for_each(|(name, bindings)| self.rebind(name, bindings.to_vec()));
    }

    fn action(&self, name: &str) -> Action {
        let action = unmuted(self).and_then(|actions| actions.named.get(name));
        action.map(|(_, edges)| edges.seen).unwrap_or_default()
    }

    fn control(&self, control: impl Into<Control>) -> Action {
        let edges = unmuted(self).and_then(|actions| actions.controls.get(&control.into()));
        edges.map(|edges| edges.seen).unwrap_or_default()
    }

    fn set_dead_zone(&mut self, dead_zone: f32) -> Result {
        if !(0.0..=0.5).contains(&dead_zone) {
            return Err(Error::Invalid { what: "a dead zone", why: "must be from 0 to 0.5" });
        }
        self.stage_resource_mut::<StageActions>().set_dead_zone(dead_zone);
        Ok(())
    }

    fn assign_pad(&mut self, pad: PadId, stage: impl Into<Option<StageId>>) {
        let assignments = &mut self.resource_mut::<Assignments>().0;
        let stage = stage.into();
        let before = match stage {
            Some(stage) => assignments.insert(pad, stage),
            None => assignments.remove(&pad),
        };
        if before != stage {
            release_everywhere(self, Some(pad));
        }
    }
}
