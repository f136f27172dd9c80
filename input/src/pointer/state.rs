//! What is known of each pointer.

use std::any::Any;
use std::rc::Rc;

use glam::Vec2;
use viewfinder_core::{Context, NodeId, StageId};

use super::events::Pointer;
use super::route::{Route, Stop};
use crate::device::{MouseButton, PointerId};

/// Where one stop saw a held pointer.
#[derive(Clone, Copy, Default)]
pub(crate) struct Trace {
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
pub(crate) struct Cargo {
    pub payload: Rc<dyn Any>,
    pub is_wanted_by: fn(&Context, NodeId) -> bool,
    pub tell: fn(&mut Context, &Stop, CarryPhase, Pointer, &Cargo),
    pub source: NodeId,
}

/// A button that is down, and the capture that goes with it.
#[derive(Clone)]
pub(crate) struct Hold {
    pub button: MouseButton,
    pub count: u32,
    pub route: Rc<Route>,
    /// One for each stop.
    pub traces: Vec<Trace>,
    pub pressed_at: Vec2,
    /// Where the last `Drag` saw it on the screen.
    pub last_at: Vec2,
    /// The tick of the last settle during the drag, and where on its canvas the pointer was then.
    pub settled_at: Option<(u64, Vec2)>,
    pub has_strayed: bool,
    pub is_dragging: bool,
    /// The stop that consumed the drag's start.
    pub owner: Option<usize>,
    /// The stage whose game got the press.
    pub game: Option<StageId>,
    pub cargo: Option<Cargo>,
    /// The drop target that the cargo is over, and how that last saw it.
    pub over: Option<(Stop, Pointer)>,
    /// A listener asked for the drag to end: `Some(true)` to cancel it.
    pub ending: Option<bool>,
}

impl Hold {
    pub fn new(button: MouseButton, route: Route, screen: Vec2, game: Option<StageId>) -> Self {
        Self {
            button,
            count: 1,
            route: Rc::new(route),
            traces: Vec::new(),
            pressed_at: screen,
            last_at: screen,
            settled_at: None,
            has_strayed: false,
            is_dragging: false,
            owner: None,
            game,
            cargo: None,
            over: None,
            ending: None,
        }
    }

    /// The stop without which the hold cannot go on.
    pub fn anchor(&self) -> Option<&Stop> {
        self.route.stops.get(self.owner.unwrap_or(0)).filter(|stop| !stop.is_scene_root)
    }

    /// The stops that hear of the drag, with their traces.
    pub fn drag_stops(&self) -> std::ops::Range<usize> {
        self.owner.map_or(0..self.route.stops.len(), |owner| owner..owner + 1)
    }
}

pub(crate) struct PointerState {
    pub id: PointerId,
    /// On the main screen.
    pub position: Vec2,
    pub is_present: bool,
    pub hover: Option<Route>,
    pub holds: Vec<Hold>,
}

#[derive(Clone, Copy)]
pub(crate) struct LastPress {
    pub button: MouseButton,
    pub target: Option<NodeId>,
    pub position: Vec2,
    pub tick: u64,
    pub count: u32,
}

#[derive(Default)]
pub(crate) struct Pointers {
    pub all: Vec<PointerState>,
    pub last_press: Option<LastPress>,
    /// The hold whose event is being delivered.
    pub current: Option<(PointerId, MouseButton)>,
    /// Storage for the next route, so that hovering allocates nothing.
    pub spare_stops: Vec<Stop>,
}
viewfinder_core::resource!(Pointers, State);

pub(crate) fn all_pointers(cx: &Context) -> &[PointerState] {
    cx.resource::<Pointers>().map_or(&[], |pointers| &pointers.all)
}

pub(crate) fn all_holds(cx: &Context) -> impl Iterator<Item = (PointerId, &Hold)> {
    all_pointers(cx).iter().flat_map(|pointer| pointer.holds.iter().map(|hold| (pointer.id, hold)))
}

pub(crate) fn pointer(cx: &Context, id: PointerId) -> Option<&PointerState> {
    all_pointers(cx).iter().find(|pointer| pointer.id == id)
}

pub(crate) fn pointer_mut(cx: &mut Context, id: PointerId) -> &mut PointerState {
    let all = &mut cx.resource_mut::<Pointers>().all;
    let at = all.iter().position(|pointer| pointer.id == id).unwrap_or_else(|| {
        all.push(PointerState {
            id,
            position: Vec2::ZERO,
            is_present: false,
            hover: None,
            holds: Vec::new(),
        });
        all.len() - 1
    });
    &mut all[at]
}

pub(crate) fn hold_mut(cx: &mut Context, id: PointerId, button: MouseButton) -> Option<&mut Hold> {
    pointer_mut(cx, id).holds.iter_mut().find(|hold| hold.button == button)
}

/// The hold whose event is being delivered.
pub(crate) fn current_hold(cx: &mut Context) -> Option<&mut Hold> {
    let (id, button) = cx.resource_mut::<Pointers>().current?;
    hold_mut(cx, id, button)
}
