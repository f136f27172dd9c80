//! Viewfinder's input: picking through cameras, pointer gestures, keyboard focus and actions. It needs no window.
//!
//! An event takes this path:
//!
//! 1. The host turns what it gets into an [`InputEvent`], and calls [`dispatch`].
//! 2. [`Picking`] follows the point back through the cameras to the topmost [`Collider`]. The [`Hit`] keeps the
//!    [`HitPath`] by which it was reached, and a press keeps that path until it ends.
//! 3. Nodes hear [`HoverStart`], [`Press`], [`Click`], [`Drag`] and the like, each in its own space: see [`Pointer`].
//!    Keys go to the focused node as [`KeyDown`].
//! 4. What no listener consumed becomes the next tick's [`Actions`].
//!
//! ```
//! use viewfinder_core::*;
//! use viewfinder_input::*;
//!
//! let mut world = World::default();
//! let board = world.add_canvas(1000.0, 1000.0)?;
//! let card = world.spawn((Shape::rect(100.0, 60.0, Color::ORANGE), Draggable::new())).on(board).at(400.0, 400.0).id();
//! world.spawn(Camera::new(board)).size(100.0, 100.0); // A minimap, at a tenth of the size.
//!
//! for event in [
//!     InputEvent::MouseMoved(vec2(42.0, 42.0)),
//!     InputEvent::MouseDown(MouseButton::Left),
//!     InputEvent::MouseMoved(vec2(52.0, 42.0)),
//!     InputEvent::MouseUp(MouseButton::Left),
//! ] {
//!     dispatch(&mut world, &event);
//! }
//! assert_eq!(world.position(card)?, vec2(500.0, 400.0));
//! assert_eq!(world.hovered(), Some(card));
//! # Ok::<(), Error>(())
//! ```

mod actions;
mod api;
mod device;
mod dispatch;
mod displays;
mod event;
mod host;
mod keyboard;
mod midi;
mod picking;
mod pointer;
#[cfg(test)]
mod tests;

pub use actions::api::Actions;
pub use actions::binding::{Binding, Bindings, Control, IntoBindings};
pub use actions::state::{Action, ActionPressed};
pub use api::Input;
pub use device::{MouseButton, PadButton, PadId, PointerId, Stick, TouchPhase};
pub use dispatch::dispatch;
pub use displays::DisplayCloseRequested;
pub use event::{AppFocusChanged, FileDropped, InputEvent, Message, PadChanged};
pub use host::HostRequests;
pub use keyboard::events::{KeyDown, KeyUp, PadDown, PadUp, Pasted, Preedit, StickMoved, Typed};
pub use keyboard::focus::{FocusIn, FocusOut, Focusable, KeepsFocus};
pub use keyboard::key::{Key, Modifiers};
pub use keyboard::keystroke::Keystroke;
pub use keyboard::labels::KeyLabelsChanged;
pub use midi::MidiMessage;
pub use picking::area::Area;
pub use picking::collider::{Collider, HitTest};
pub use picking::explain::{Candidate, Explanation, Verdict};
pub use picking::hit::{Hit, HitPath};
pub use picking::query::Picking;
pub use picking::underlay::SurfacePoint;
pub use pointer::clickable::Clickable;
pub use pointer::cursor::Cursor;
pub use pointer::drag_and_drop::{CarriedAway, CarriedOver, Dropped};
pub use pointer::draggable::Draggable;
pub use pointer::events::{
    Click, DoubleClick, Drag, DragEnd, DragStart, HoverEnd, HoverMove, HoverStart, HoverStay, Pinch, Pointer,
    Press, PressWithin, Release, Wheel,
};
pub use pointer::route::BlocksGame;
pub use pointer::swipes::Swipes;

/// Lets a world's scene files have this crate's components. An `App` does this by itself.
pub fn register_input_components(cx: &mut viewfinder_core::Context) {
    viewfinder_core::register_built_ins!(cx: BlocksGame, Collider, Cursor, Draggable, Focusable, KeepsFocus);
    cx.register_saved::<actions::saved::SavedActions, _>("viewfinder.Actions");
}

/// Plumbing between Viewfinder's own crates. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::api::{is_typing, pointer_display, screen_position};
    pub use crate::displays::{LeavingDisplay, source_display};
    pub use crate::keyboard::events::AltTapped;
    pub use crate::keyboard::focus::{Interceptor, set_interceptor, text_target};
    pub use crate::picking::collider::collider_outline;
    pub use crate::picking::explain::explain;
    pub use crate::picking::index::set_underlay_picker;
    pub use crate::picking::locate::{landing_path, locate, paths_between};
    pub use crate::picking::underlay::{
        MeshStep, UnderlayHit, UnderlayPicker, UnderlayVisitor, surface_point,
    };
    pub use crate::pointer::press::set_before_press;
}
