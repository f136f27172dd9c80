//! Asking after pointers and the focus, and asking things of the window.

use std::any::Any;

use glam::Vec2;
use viewfinder_core::internal::displays::point_on_display;
use viewfinder_core::{CanvasId, Context, Error, NodeId, Rect, Result, StageId};

use crate::device::{PadId, PointerId};
use crate::dispatch::install;
use crate::dispatch::pads::{self, Pads};
use crate::dispatch::targets::accepts_input;
use crate::displays;
use crate::host::{Caret, Requests, is_app_focused};
use crate::keyboard::focus;
use crate::keyboard::key::{Key, Modifiers};
use crate::keyboard::labels::key_label;
use crate::picking::hit::HitPath;
use crate::picking::locate::paths_under;
use crate::picking::query::sealed::Sealed;
use crate::pointer::drag_and_drop;
use crate::pointer::lock::PointerGrab;
use crate::pointer::state::{all_pointers, current_capture, pointer};

/// The state of pointers and the focus, and requests to the window. Implemented for [`Context`].
pub trait Input: Sealed {
    /// The node under the mouse, in whichever stage.
    fn hovered(&self) -> Option<NodeId>;

    /// Whether a pointer is over the node or something in it.
    fn is_hovered(&self, node: NodeId) -> bool;

    /// Whether a pointer that was pressed on the node, or on something in it, is still held.
    fn is_pressed(&self, node: NodeId) -> bool;

    /// Whether any pointer is dragging.
    fn is_dragging(&self) -> bool;

    /// Where the mouse is on this stage's screen, if it is over that.
    fn pointer_position(&self) -> Option<Vec2>;

    /// Where the mouse is on a canvas, if it is over a camera that shows it: by the topmost such camera.
    fn pointer_on(&self, canvas: CanvasId) -> Option<Vec2>;

    /// From a listener for [`DragStart`](crate::DragStart) or [`Drag`](crate::Drag): has the drag carry a payload,
    /// which nodes that listen for [`Dropped<T>`](crate::Dropped) can take.
    fn carry<T: Any>(&mut self, payload: T) -> Result;

    /// From such a listener: cancels the drag once the event has been delivered.
    fn cancel_drag(&mut self);

    /// The modifier keys that are held.
    fn modifiers(&self) -> Modifiers;

    /// What is printed on the key at this place, to show beside a binding: `Z` for [`Key::KeyW`] on AZERTY.
    ///
    /// It is the [US legend](Key::legend) until the key has been pressed outside a text input, since only then does the
    /// window system tell. [`KeyLabelsChanged`](crate::KeyLabelsChanged) says when to ask again.
    fn key_label(&self, key: Key) -> &str;

    /// The gamepads that are plugged in.
    fn pads(&self) -> Vec<PadId>;

    /// Lets gamepads work while another window has the focus. At first they do not.
    fn set_pads_in_background(&mut self, is_on: bool);

    /// The node that has this stage's focus.
    fn focused(&self) -> Option<NodeId>;

    /// Gives a node its stage's focus, or with `None` takes this stage's away. A hidden node loses it again.
    fn set_focus(&mut self, node: impl Into<Option<NodeId>>) -> Result;

    /// The way from a window's screen to this stage's focused node: the one by which it was pressed, if that still holds.
    fn focus_path(&self) -> Option<HitPath>;

    /// The stage that gets keys and gamepads: the one last pressed in.
    fn focused_stage(&self) -> StageId;

    /// Gives a stage the keys and gamepads. What was held in the other is released.
    fn focus_stage(&mut self, stage: StageId) -> Result;

    /// The screen of the window of the system that has the keyboard, or had it last.
    fn focused_display(&self) -> CanvasId;

    /// Brings the window with this screen to the front, and gives the focus to the node that last had it there.
    fn focus_display(&mut self, screen: CanvasId) -> Result;

    /// Of this stage's [screens](Context::screens), the one that the user is working in. Dialogs open there.
    fn active_screen(&self) -> CanvasId;

    /// Whether one of the app's windows of the system has the keyboard.
    fn is_app_focused(&self) -> bool;

    /// Hides the mouse and holds it still while this stage is focused. Its buttons, wheel and
    /// [raw motion](crate::Binding::RawMotion) then go straight to the actions.
    fn set_pointer_locked(&mut self, locked: bool);

    /// Keeps the mouse inside the main window while that has the keyboard and this stage is focused, as a game that
    /// scrolls at its edges needs. The user can still switch to another window with the keys.
    fn set_pointer_confined(&mut self, confined: bool);

    /// Says where the caret is in a text node's own space, so that an input method's window can be put beside it.
    fn set_text_caret(&mut self, node: NodeId, caret: Rect);

    /// Puts text on the clipboard.
    fn copy_text(&mut self, text: impl Into<String>);

    /// Asks for the clipboard's text, which comes to the focused node as [`Pasted`](crate::Pasted).
    fn request_paste(&mut self);
}

impl Input for Context {
    fn hovered(&self) -> Option<NodeId> {
        pointer(self, PointerId::Mouse)?
            .hover
            .as_ref()?
            .landing
            .target()
            .filter(|&node| accepts_input(self, node))
    }

    fn is_hovered(&self, node: NodeId) -> bool {
        all_pointers(self).iter().filter_map(|pointer| pointer.hover.as_ref()).any(|route| route.has(node))
    }

    fn is_pressed(&self, node: NodeId) -> bool {
        all_pointers(self).iter().flat_map(|pointer| &pointer.captures).any(|capture| capture.route.has(node))
    }

    fn is_dragging(&self) -> bool {
        all_pointers(self).iter().flat_map(|pointer| &pointer.captures).any(|capture| capture.is_dragging)
    }

    fn pointer_position(&self) -> Option<Vec2> {
        self.pointer_on(self.screen())
    }

    fn pointer_on(&self, canvas: CanvasId) -> Option<Vec2> {
        let mouse = pointer(self, PointerId::Mouse).filter(|mouse| mouse.is_present)?;
        let (screen, point) = mouse.over;
        let hovered = mouse.hover.as_ref().and_then(|route| route.landing.path.up_to(self, canvas));
        let path = hovered.or_else(|| paths_under(self, screen, point, canvas).into_iter().next())?;
        path.to_canvas(self, point)
    }

    fn carry<T: Any>(&mut self, payload: T) -> Result {
        drag_and_drop::start(self, payload)
    }

    fn cancel_drag(&mut self) {
        if let Some(capture) = current_capture(self) {
            capture.ending = Some(true);
        }
    }

    fn modifiers(&self) -> Modifiers {
        crate::keyboard::events::modifiers(self)
    }

    fn key_label(&self, key: Key) -> &str {
        key_label(self, key)
    }

    fn set_pads_in_background(&mut self, is_on: bool) {
        pads::set_work_in_background(self, is_on);
    }

    fn pads(&self) -> Vec<PadId> {
        self.resource::<Pads>().map(|pads| pads.connected.iter().copied().collect()).unwrap_or_default()
    }

    fn focused(&self) -> Option<NodeId> {
        focus::focused_in(self, self.stage())
    }

    fn set_focus(&mut self, node: impl Into<Option<NodeId>>) -> Result {
        install(self);
        let node = node.into();
        self.as_node(node.unwrap_or(self.node()), |cx| {
            focus::set_focus(cx, node, false);
            Ok(())
        })
    }

    fn focus_path(&self) -> Option<HitPath> {
        focus::focus_path(self, self.stage())
    }

    fn focused_stage(&self) -> StageId {
        focus::focused_stage(self)
    }

    fn focus_stage(&mut self, stage: StageId) -> Result {
        self.stage_screen(stage)?;
        focus::focus_stage(self, stage);
        Ok(())
    }

    fn focused_display(&self) -> CanvasId {
        displays::focused_display(self)
    }

    fn focus_display(&mut self, screen: CanvasId) -> Result {
        if !displays::is_open(self, screen) {
            return Err(Error::Invalid {
                what: "the canvas to focus",
                why: "must be the screen of an open display",
            });
        }
        install(self);
        focus::focus_display(self, screen);
        Ok(())
    }

    fn active_screen(&self) -> CanvasId {
        displays::focused_first(self, self.screens())[0]
    }

    fn is_app_focused(&self) -> bool {
        is_app_focused(self)
    }

    fn set_pointer_locked(&mut self, locked: bool) {
        self.stage_resource_mut::<PointerGrab>().is_locked = locked;
    }

    fn set_pointer_confined(&mut self, confined: bool) {
        self.stage_resource_mut::<PointerGrab>().is_confined = confined;
    }

    fn set_text_caret(&mut self, node: NodeId, caret: Rect) {
        _ = self.as_node(node, |cx| -> Result {
            cx.stage_resource_mut::<Caret>().0 = Some((node, caret));
            Ok(())
        });
    }

    fn copy_text(&mut self, text: impl Into<String>) {
        self.resource_mut::<Requests>().copied = Some(text.into());
    }

    fn request_paste(&mut self) {
        self.resource_mut::<Requests>().wants_paste = true;
    }
}

/// Whether keys are going to a node that is typed into.
pub fn is_typing(cx: &Context) -> bool {
    focus::text_target(cx).is_some()
}

/// The screen of the window that a pointer is over, and the point there.
pub fn pointer_display(cx: &Context, id: PointerId) -> Option<(CanvasId, Vec2)> {
    pointer(cx, id).filter(|pointer| pointer.is_present).map(|pointer| pointer.over)
}

/// Where a pointer is, as the window with this screen has it.
pub fn screen_position(cx: &Context, id: PointerId, screen: CanvasId) -> Option<Vec2> {
    pointer_display(cx, id).map(|(over, point)| point_on_display(cx, over, point, screen))
}
