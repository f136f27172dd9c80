//! Opening, minimising, closing and raising a window.

use viewfinder_core::{Context, NodeId, Result};

use super::content;
use super::window::{FloatingWindow, Presence, WindowClosed};
use super::workspace::{Workspace, place_mut, shows_tab, tree_mut};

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

pub(super) fn set_presence(cx: &mut Context, window: NodeId, presence: Presence) -> Result {
    let before = std::mem::replace(&mut place_mut(cx, window)?.presence, presence);
    if before != presence {
        cx.get_mut_quietly::<FloatingWindow>(window)?.forget_appearance();
    }
    let has_tab = shows_tab(cx, window);
    tree_mut(cx, window).into_iter().for_each(|tree| tree.set_open(window, has_tab));
    if presence != Presence::Closed {
        cx.set_active(window, true)?;
        return content::open(cx, window, None);
    }
    if before != Presence::Closed {
        cx.send(WindowClosed { node: window });
    }
    content::close(cx, window)
}
