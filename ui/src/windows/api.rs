//! What windows add to the context.

use viewfinder_core::{Context, Error, NodeId, Result};
use viewfinder_input::Input;

use super::arrangement::Arrangement;
use super::dock_tree::{DockTree, Slot};
use super::presence::{raise, set_presence};
use super::window::{FloatingWindow, Form, Presence, USUAL_SIZE, WindowState};
use super::workspace::{Workspace, is_docked, place_mut, room_of, tree_mut, tree_of, undock};
use crate::Arrow;

mod sealed {
    pub trait Sealed {}

    impl Sealed for viewfinder_core::Context {}
}

/// Where in a [`DockSpace`](super::DockSpace) a window goes. A share is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Dock {
    /// Into the middle: the room that no window has, or else as a tab of the pane that has taken that room.
    Center,
    /// Along this side of the whole space, with this share of it.
    Edge(Arrow, f32),
    /// On this side of a docked window's pane, with this share of it.
    Beside(NodeId, Arrow, f32),
    /// As the last tab of a docked window's pane.
    With(NodeId),
}

/// Works [`FloatingWindow`]s as the user would. Implemented for [`Context`].
pub trait Windows: sealed::Sealed {
    /// What has become of a window.
    fn window_state(&self, window: NodeId) -> Result<WindowState>;

    /// Brings a window to the front, also from being minimised, closed or behind another tab. One that was
    /// docked is back in its dock. A game gets the keys.
    fn open_window(&mut self, window: NodeId) -> Result;

    /// Closes a window and sends [`WindowClosed`](super::WindowClosed). It is despawned, unless it is [reopenable](FloatingWindow::reopenable).
    fn close_window(&mut self, window: NodeId) -> Result;

    /// Leaves only a window's title, at the bottom of the desk, and lets its content rest. If it was docked, its
    /// neighbours get its room until it is opened again.
    fn minimize_window(&mut self, window: NodeId) -> Result;

    /// Opens a window, and has it cover the desk.
    fn maximize_window(&mut self, window: NodeId) -> Result;

    /// Opens a window as it was before it was maximised, snapped or torn off: docked, or else floating.
    fn restore_window(&mut self, window: NodeId) -> Result;

    /// Opens a window in a window of the system: a [`Display`](viewfinder_core::Display) that is named after its
    /// [key](FloatingWindow::key). [`restore_window`](Self::restore_window) brings it back.
    fn tear_off_window(&mut self, window: NodeId) -> Result;

    /// Opens a window where it last floated.
    fn float_window(&mut self, window: NodeId) -> Result;

    /// Opens a window in the [`DockSpace`](super::DockSpace) on its canvas.
    fn dock_window(&mut self, window: NodeId, dock: Dock) -> Result;

    /// Where this stage's windows are.
    fn arrangement(&self) -> Arrangement;

    /// Puts this stage's windows where they were. Windows that no longer exist are passed over, and those that it does
    /// not know stay as they are, floating or docked. A damaged one, or one of a later version, is
    /// refused and changes nothing.
    fn restore_arrangement(&mut self, arrangement: &Arrangement) -> Result;
}

/// Runs `work` in the window's stage, if it is a window.
fn on_window(cx: &mut Context, window: NodeId, work: impl FnOnce(&mut Context) -> Result) -> Result {
    cx.get::<FloatingWindow>(window)?;
    cx.as_node(window, work)
}

/// A window that starts to float again has the left end of its title bar on the desk.
fn move_onto_desk(cx: &mut Context, window: NodeId) -> Result {
    let left = room_of(cx, window)?.min.x;
    if let Some(rect) = &mut place_mut(cx, window)?.rect {
        *rect = rect.translated(glam::Vec2::X * (left - rect.min.x).max(0.0));
    }
    Ok(())
}

fn show_as(cx: &mut Context, window: NodeId, form: Form) -> Result {
    if matches!(cx.window_state(window)?, WindowState::Closed | WindowState::Docked) {
        move_onto_desk(cx, window)?;
    }
    place_mut(cx, window)?.form = form;
    set_presence(cx, window, Presence::Open)?;
    raise(cx, window)
}

fn slot_in(tree: &DockTree, dock: Dock) -> Result<Slot> {
    let pane_of = |other| {
        let why = "must be another window, which is docked on the same canvas";
        tree.find(other).map(|found| found.0).ok_or(Error::Invalid { what: "the window to dock at", why })
    };
    match dock {
        Dock::Edge(_, share) | Dock::Beside(.., share) if !(0.0..=1.0).contains(&share) => {
            Err(Error::Invalid { what: "a docked window's share", why: "must be from 0 to 1" })
        }
        Dock::Edge(side, share) => Ok(Slot::Beside(0, side, share)),
        Dock::Beside(other, side, share) => Ok(Slot::Beside(pane_of(other)?, side, share)),
        Dock::With(other) => Ok(Slot::Tab(pane_of(other)?, usize::MAX)),
        Dock::Center => {
            let free = tree.panes().find(|(_, pane)| pane.is_free).map(|(at, _)| at);
            Ok(Slot::Tab(free.unwrap_or(tree.middle()), usize::MAX))
        }
    }
}

impl Windows for Context {
    fn window_state(&self, window: NodeId) -> Result<WindowState> {
        let place = self.get::<FloatingWindow>(window)?.place;
        Ok(match (place.presence, place.form) {
            (Presence::Closed, _) => WindowState::Closed,
            (Presence::Minimized, _) => WindowState::Minimized,
            (_, Form::Maximized) => WindowState::Maximized,
            (_, Form::TornOff { .. }) => WindowState::TornOff,
            _ if is_docked(self, window) => WindowState::Docked,
            (_, Form::Snapped(side)) => WindowState::Snapped(side),
            (_, Form::Normal) => WindowState::Floating,
        })
    }

    fn open_window(&mut self, window: NodeId) -> Result {
        on_window(self, window, |cx| {
            show_as(cx, window, cx.get::<FloatingWindow>(window)?.place.form)?;
            cx.stage_resource_mut::<Workspace>().pending_focus = Some(window);
            // Its display may be about to close or open, which the system will then show by itself.
            _ = cx.canvas_of(window).and_then(|canvas| cx.focus_display(canvas));
            cx.focus_stage(cx.stage())
        })
    }

    fn close_window(&mut self, window: NodeId) -> Result {
        on_window(self, window, |cx| {
            set_presence(cx, window, Presence::Closed)?;
            if !cx.get::<FloatingWindow>(window)?.is_reopenable {
                undock(cx, window);
                cx.despawn(window);
            }
            Ok(())
        })
    }

    fn minimize_window(&mut self, window: NodeId) -> Result {
        on_window(self, window, |cx| set_presence(cx, window, Presence::Minimized))
    }

    fn maximize_window(&mut self, window: NodeId) -> Result {
        on_window(self, window, |cx| show_as(cx, window, Form::Maximized))
    }

    fn restore_window(&mut self, window: NodeId) -> Result {
        on_window(self, window, |cx| show_as(cx, window, Form::Normal))
    }

    fn tear_off_window(&mut self, window: NodeId) -> Result {
        on_window(self, window, |cx| {
            let FloatingWindow { place, min_size, .. } = *cx.get(window)?;
            let own = Some(cx.size(window)?).filter(|size| size.min_element() > 0.0);
            let size = place.rect.map(|rect| rect.size()).or(own).unwrap_or(USUAL_SIZE);
            let new = Form::TornOff { size: size.max(min_size).max(glam::Vec2::ONE), position: None };
            show_as(cx, window, if place.form.is_torn_off() { place.form } else { new })
        })
    }

    fn float_window(&mut self, window: NodeId) -> Result {
        on_window(self, window, |cx| {
            show_as(cx, window, Form::Normal)?;
            undock(cx, window);
            Ok(())
        })
    }

    fn dock_window(&mut self, window: NodeId, dock: Dock) -> Result {
        on_window(self, window, |cx| {
            let missing =
                Error::Invalid { what: "a window to dock", why: "must have a DockSpace on its canvas" };
            let mut tree = tree_of(cx, window).ok_or(missing)?.clone();
            tree.remove(window);
            tree.insert(window, slot_in(&tree, dock)?);
            tree_mut(cx, window).into_iter().for_each(|old| old.clone_from(&tree));
            show_as(cx, window, Form::Normal)
        })
    }

    fn arrangement(&self) -> Arrangement {
        Arrangement::of(self)
    }

    fn restore_arrangement(&mut self, arrangement: &Arrangement) -> Result {
        arrangement.restore(self)
    }
}
