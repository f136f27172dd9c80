//! What windows add to the context.

use viewfinder_core::{Context, Error, NodeId, Result};
use viewfinder_input::Input;

use super::arrangement::Arrangement;
use super::content;
use super::dock_space::DockSpace;
use super::dock_tree::{DockTree, Slot};
use super::window::{FloatingWindow, Form, Presence, WindowClosed, WindowState};
use super::workspace::{
    Workspace, is_docked, note_change, place_mut, spaces, tree_mut, tree_of, undock, windows,
};
use crate::Arrow;

mod sealed {
    pub trait Sealed {}

    impl Sealed for viewfinder_core::Context {}
}

/// Where in a [`DockSpace`] a window goes. A share is from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Dock {
    /// Into the room that no window has, or if there is none, as a tab of the first pane.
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

    /// Brings a window to the front, also from being minimised, closed or behind another tab. A game gets the keys.
    fn open_window(&mut self, window: NodeId) -> Result;

    /// Closes a window and sends [`WindowClosed`]. It is despawned, unless it is [reopenable](FloatingWindow::reopenable).
    fn close_window(&mut self, window: NodeId) -> Result;

    /// Leaves only a window's title, at the bottom of the desk, and lets its content rest. It is no longer docked.
    fn minimize_window(&mut self, window: NodeId) -> Result;

    /// Opens a window, and has it cover the desk.
    fn maximize_window(&mut self, window: NodeId) -> Result;

    /// Opens a window as it was before it was maximised or snapped: docked, or else floating.
    fn restore_window(&mut self, window: NodeId) -> Result;

    /// Opens a window where it last floated.
    fn float_window(&mut self, window: NodeId) -> Result;

    /// Opens a window in the [`DockSpace`] on its canvas.
    fn dock_window(&mut self, window: NodeId, dock: Dock) -> Result;

    /// Where this stage's windows are.
    fn arrangement(&self) -> Arrangement;

    /// Puts this stage's windows where they were. Windows that no longer exist are passed over, and those that it does
    /// not know stay as they are, but float. A damaged one, or one of another version, is refused and changes nothing.
    fn restore_arrangement(&mut self, arrangement: &Arrangement) -> Result;
}

/// Makes a window the active one, and the selected tab of its pane.
pub(super) fn raise(cx: &mut Context, window: NodeId) -> Result {
    tree_mut(cx, window).into_iter().for_each(|tree| tree.select(window));
    let all = &mut cx.stage_resource_mut::<Workspace>().windows;
    if all.last() == Some(&window) {
        return Ok(());
    }
    all.retain(|&other| other != window);
    all.push(window);
    cx.raise(window)
}

fn set_presence(cx: &mut Context, window: NodeId, presence: Presence) -> Result {
    let before = std::mem::replace(&mut place_mut(cx, window)?.presence, presence);
    if presence != Presence::Open {
        undock(cx, window);
    }
    if presence != Presence::Closed {
        cx.set_active(window, true)?;
        return content::open(cx, window, None);
    }
    if before != Presence::Closed {
        cx.send(WindowClosed { node: window });
    }
    content::close(cx, window)
}

/// Runs `work` in the window's stage, if it is a window.
fn on_window(cx: &mut Context, window: NodeId, work: impl FnOnce(&mut Context) -> Result) -> Result {
    cx.get::<FloatingWindow>(window)?;
    cx.as_node(window, work)
}

fn show_as(cx: &mut Context, window: NodeId, form: Form) -> Result {
    place_mut(cx, window)?.form = form;
    set_presence(cx, window, Presence::Open)?;
    raise(cx, window)
}

fn slot_in(tree: &DockTree<NodeId>, dock: Dock) -> Result<Slot> {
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
            let pane = tree.panes().find(|pane| pane.1.is_empty()).or_else(|| tree.panes().next());
            Ok(Slot::Tab(pane.map_or(0, |pane| pane.0), usize::MAX))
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
            _ if is_docked(self, window) => WindowState::Docked,
            (_, Form::Snapped(side)) => WindowState::Snapped(side),
            (_, Form::Normal) => WindowState::Floating,
        })
    }

    fn open_window(&mut self, window: NodeId) -> Result {
        on_window(self, window, |cx| {
            show_as(cx, window, cx.get::<FloatingWindow>(window)?.place.form)?;
            cx.stage_resource_mut::<Workspace>().pending_focus = Some(window);
            cx.focus_stage(cx.stage())
        })
    }

    fn close_window(&mut self, window: NodeId) -> Result {
        on_window(self, window, |cx| {
            set_presence(cx, window, Presence::Closed)?;
            _ = cx.get::<FloatingWindow>(window)?.is_reopenable || cx.despawn(window);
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

    fn float_window(&mut self, window: NodeId) -> Result {
        on_window(self, window, |cx| {
            undock(cx, window);
            show_as(cx, window, Form::Normal)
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
        arrangement.check()?;
        let (mut unmatched, mut matched) = (windows(self).to_vec(), Vec::new());
        for (key, place) in &arrangement.windows {
            let is_it =
                |&node: &NodeId| self.get::<FloatingWindow>(node).is_ok_and(|it| it.saved_as() == key);
            let window = unmatched.iter().position(is_it).map(|index| unmatched.remove(index));
            matched.push(window);
            let Some(window) = window else { continue };
            let state = self.get_mut_quietly::<FloatingWindow>(window)?;
            let may_close = state.is_reopenable || place.presence != Presence::Closed;
            (state.place.overhang, state.place.form) = (place.overhang, place.form);
            state.place.rect = place.rect.or(state.place.rect);
            on_window(self, window, |cx| {
                set_presence(cx, window, if may_close { place.presence } else { Presence::Open })
            })?;
            raise(self, window)?;
        }
        for (index, space) in spaces(self).to_vec().into_iter().enumerate() {
            let is_here = |&window: &NodeId| self.canvas_of(window).ok() == self.canvas_of(space).ok();
            let tree =
                arrangement.docks.get(index).map(|tree| tree.renamed(|tab| matched[tab].filter(is_here)));
            _ = self.get_mut_quietly::<DockSpace>(space).map(|space| space.tree = tree.unwrap_or_default());
        }
        note_change(self);
        Ok(())
    }
}
