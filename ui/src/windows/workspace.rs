//! A stage's windows and dock spaces, and the room that they have.

use viewfinder_core::extend::settle_again;
use viewfinder_core::{CanvasId, Context, NodeId, Rect, Result};

use super::dock_space::DockSpace;
use super::dock_tree::DockTree;
use super::window::{FloatingWindow, Place, Presence};

/// Windows in one stage.
pub(super) const MOST_WINDOWS: usize = 1024;

#[derive(Clone, Default)]
pub(super) struct Workspace {
    /// From the one used longest ago to the active one.
    pub windows: Vec<NodeId>,
    pub spaces: Vec<NodeId>,
    /// The rooms and the revision of the scale factors for which the windows were last arranged.
    pub arranged_for: (Vec<(CanvasId, Rect)>, u64),
    /// A window whose game, if it runs one, gets the keys once it is arranged.
    pub pending_focus: Option<NodeId>,
    /// The revision of the canvases that the grids were last updated for.
    pub canvas_revision: u64,
    pub is_dirty: bool,
    /// The arrangement may differ from what was last announced.
    pub is_changed: bool,
}
viewfinder_core::resource!(Workspace, State; transient);

/// What arranging has done so far, for the tests of its cost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Work {
    /// Windows that were looked at.
    pub visited: usize,
    /// Titles that were measured, and windows whose parts were placed.
    pub updated: usize,
}
viewfinder_core::resource!(Work, Cache);

pub(super) fn windows(cx: &Context) -> &[NodeId] {
    cx.stage_resource::<Workspace>().map_or(&[], |workspace| &workspace.windows)
}

pub(super) fn spaces(cx: &Context) -> &[NodeId] {
    cx.stage_resource::<Workspace>().map_or(&[], |workspace| &workspace.spaces)
}

/// Has this stage's windows arranged again when the world next settles.
pub(super) fn rearrange(cx: &mut Context) {
    cx.stage_resource_mut::<Workspace>().is_dirty = true;
    settle_again(cx);
}

pub(super) fn note_change(cx: &mut Context) {
    cx.stage_resource_mut::<Workspace>().is_changed = true;
    rearrange(cx);
}

pub(super) fn place_mut(cx: &mut Context, window: NodeId) -> Result<&mut Place> {
    note_change(cx);
    cx.get_mut_quietly::<FloatingWindow>(window).map(|window| &mut window.place)
}

pub(super) fn space_on(cx: &Context, canvas: CanvasId) -> Option<NodeId> {
    let workspace = cx.resource_of_stage::<Workspace>(cx.canvas(canvas).ok()?.stage())?;
    let is_on_it = |&space: &NodeId| cx.has::<DockSpace>(space) && cx.canvas_of(space).ok() == Some(canvas);
    workspace.spaces.iter().copied().find(is_on_it)
}

/// The canvas on which a window floats and docks, also while it is torn off.
pub(super) fn home_of(cx: &Context, window: NodeId) -> Result<CanvasId> {
    let own = cx.get::<FloatingWindow>(window).ok().and_then(|window| window.own_display);
    own.map_or_else(|| cx.canvas_of(window), |own| Ok(own.home))
}

/// The tree in which a window may dock.
pub(super) fn tree_of(cx: &Context, window: NodeId) -> Option<&DockTree> {
    cx.get::<DockSpace>(space_on(cx, home_of(cx, window).ok()?)?).ok().map(|space| &space.tree)
}

pub(super) fn tree_mut(cx: &mut Context, window: NodeId) -> Option<&mut DockTree> {
    note_change(cx);
    let space = space_on(cx, home_of(cx, window).ok()?)?;
    cx.get_mut_quietly::<DockSpace>(space).ok().map(|space| &mut space.tree)
}

pub(super) fn is_open(cx: &Context, window: NodeId) -> bool {
    cx.get::<FloatingWindow>(window).is_ok_and(|window| window.place.presence == Presence::Open)
}

/// Whether a window's tab takes room, if it is docked.
pub(super) fn shows_tab(cx: &Context, window: NodeId) -> bool {
    is_open(cx, window) && cx.get::<FloatingWindow>(window).is_ok_and(|it| !it.place.form.is_torn_off())
}

pub(super) fn is_docked(cx: &Context, window: NodeId) -> bool {
    tree_of(cx, window).is_some_and(|tree| tree.find(window).is_some())
}

pub(super) fn undock(cx: &mut Context, window: NodeId) {
    tree_mut(cx, window).into_iter().for_each(|tree| tree.remove(window));
}

/// The rectangle of a canvas that its windows have.
pub(super) fn room_on(cx: &Context, canvas: CanvasId) -> Rect {
    let docking = space_on(cx, canvas).and_then(|space| cx.world_bounds(space).ok());
    docking.or_else(|| cx.canvas(canvas).ok().map(|canvas| canvas.rect())).unwrap_or_default()
}

pub(super) fn room_of(cx: &Context, window: NodeId) -> Result<Rect> {
    home_of(cx, window).map(|canvas| room_on(cx, canvas))
}
