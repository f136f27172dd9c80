//! What is known of each pointer.

use std::any::Any;
use std::rc::Rc;

use glam::Vec2;
use viewfinder_core::internal::displays::{main_screen, point_on_display};
use viewfinder_core::{CanvasId, Context, NodeId, StageId};

use super::events::Pointer;
use super::route::{Receiver, Route};
use crate::device::{MouseButton, PointerId};
use crate::displays::source_display;

/// Where one receiver saw a held pointer.
#[derive(Clone, Copy, Default)]
pub(crate) struct DragPoints {
    pub start: Vec2,
    pub start_local: Vec2,
    pub last: Vec2,
}

#[derive(Clone, Copy)]
pub(crate) enum CarryPhase {
    Over,
    Left,
    Dropped,
}

/// A payload, with the functions that know its type.
#[derive(Clone)]
pub(crate) struct Carried {
    pub payload: Rc<dyn Any>,
    pub is_wanted_by: fn(&Context, NodeId) -> bool,
    pub deliver: fn(&mut Context, &Receiver, CarryPhase, Pointer, &Carried),
    pub source: NodeId,
}

/// A button that is down, and the capture that goes with it.
#[derive(Clone)]
pub(crate) struct Capture {
    pub button: MouseButton,
    pub count: u32,
    pub route: Rc<Route>,
    /// One for each receiver.
    pub points: Vec<DragPoints>,
    pub pressed_at: Vec2,
    /// Where the last `Drag` saw it on the screen.
    pub last_at: Vec2,
    /// The tick of the last settle during the drag, and where on its canvas the pointer was then.
    pub settled_at: Option<(u64, Vec2)>,
    /// While a finger's press is held back: the tick at which it is sent anyway.
    pub press_due: Option<u64>,
    pub has_moved: bool,
    pub is_dragging: bool,
    /// The receiver that consumed the drag's start.
    pub owner: Option<usize>,
    /// The stage whose game got the press.
    pub game: Option<StageId>,
    pub carried: Option<Carried>,
    /// The drop target that the payload is over, and how that last saw it.
    pub over: Option<(Receiver, Pointer)>,
    /// A listener asked for the drag to end: `Some(true)` to cancel it.
    pub ending: Option<bool>,
}

impl Capture {
    pub fn new(button: MouseButton, route: Route, screen: Vec2, game: Option<StageId>) -> Self {
        Self {
            button,
            count: 1,
            route: Rc::new(route),
            points: Vec::new(),
            pressed_at: screen,
            last_at: screen,
            settled_at: None,
            press_due: None,
            has_moved: false,
            is_dragging: false,
            owner: None,
            game,
            carried: None,
            over: None,
            ending: None,
        }
    }

    /// The receiver without which the capture cannot go on.
    pub fn anchor(&self) -> Option<&Receiver> {
        self.route.receivers.get(self.owner.unwrap_or(0)).filter(|receiver| !receiver.is_scene_root)
    }

    /// The receivers that hear of the drag.
    pub fn drag_receivers(&self) -> std::ops::Range<usize> {
        self.owner.map_or(0..self.route.receivers.len(), |owner| owner..owner + 1)
    }
}

#[derive(Clone)]
pub(crate) struct PointerState {
    pub id: PointerId,
    /// The screen of the window that it is over, and the point there.
    pub over: (CanvasId, Vec2),
    /// The same place on the screen where it was pressed, while it is held.
    pub position: Vec2,
    pub is_present: bool,
    pub hover: Option<Route>,
    pub captures: Vec<Capture>,
}

#[derive(Clone, Copy)]
pub(crate) struct LastPress {
    pub button: MouseButton,
    pub target: Option<NodeId>,
    pub position: Vec2,
    pub tick: u64,
    pub count: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Pointers {
    pub all: Vec<PointerState>,
    pub last_press: Option<LastPress>,
    /// The capture whose event is being delivered.
    pub current: Option<(PointerId, MouseButton)>,
    /// Storage for the next route, so that hovering allocates nothing.
    pub spare_receivers: Vec<Receiver>,
}
viewfinder_core::resource!(Pointers, State; transient);

pub(crate) fn all_pointers(cx: &Context) -> &[PointerState] {
    cx.resource::<Pointers>().map_or(&[], |pointers| &pointers.all)
}

pub(crate) fn all_captures(cx: &Context) -> impl Iterator<Item = (PointerId, &Capture)> {
    all_pointers(cx).iter().flat_map(|pointer| pointer.captures.iter().map(|capture| (pointer.id, capture)))
}

pub(crate) fn pointer(cx: &Context, id: PointerId) -> Option<&PointerState> {
    all_pointers(cx).iter().find(|pointer| pointer.id == id)
}

pub(crate) fn pointer_mut(cx: &mut Context, id: PointerId) -> &mut PointerState {
    let main = main_screen(cx);
    let all = &mut cx.resource_mut::<Pointers>().all;
    let at = all.iter().position(|pointer| pointer.id == id).unwrap_or_else(|| {
        all.push(PointerState {
            id,
            over: (main, Vec2::ZERO),
            position: Vec2::ZERO,
            is_present: false,
            hover: None,
            captures: Vec::new(),
        });
        all.len() - 1
    });
    &mut all[at]
}

/// The screen of the window that an event's pointer is over, and the point there.
pub(crate) fn place_of(cx: &Context, event: &Pointer) -> (CanvasId, Vec2) {
    pointer(cx, event.id).map_or((event.path.root(), event.screen), |it| it.over)
}

/// Puts a pointer at a point of the window that the event came from, and returns its `position` before.
pub(crate) fn place_pointer(cx: &mut Context, id: PointerId, point: Vec2) -> Vec2 {
    let screen = source_display(cx);
    let home = pointer_mut(cx, id).captures.first().map_or(screen, |held| held.route.landing.path.root());
    let position = point_on_display(cx, screen, point, home);
    let state = pointer_mut(cx, id);
    (state.over, state.is_present) = ((screen, point), true);
    std::mem::replace(&mut state.position, position)
}

pub(crate) fn capture_mut(cx: &mut Context, id: PointerId, button: MouseButton) -> Option<&mut Capture> {
    pointer_mut(cx, id).captures.iter_mut().find(|capture| capture.button == button)
}

/// The capture whose event is being delivered.
pub(crate) fn current_capture(cx: &mut Context) -> Option<&mut Capture> {
    let (id, button) = cx.resource_mut::<Pointers>().current?;
    capture_mut(cx, id, button)
}
