//! The focus ring, and the scopes that the focus stays in.

use serde::{Deserialize, Serialize};
use viewfinder_core::extend::{is_running, stages};
use viewfinder_core::{Component, Context, NodeId, Painter, Result};
use viewfinder_input::{Focusable, Input, Picking};

use crate::focus::reading_order::Outline;
use crate::theme::look::HasFocus;
use crate::theme::tokens::theme_of;
use crate::widget::disabled::is_disabled;

/// Where the ring is drawn while keys or a pad have put the focus on this node. Any [`Focusable`] node gets one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum FocusRing {
    /// Around its box.
    #[default]
    Outside,
    /// Within its box, for a node whose surroundings are clipped.
    Inside,
    /// Nowhere: the node shows its focus itself.
    Hidden,
}

impl Component for FocusRing {}

/// Keeps Tab and the arrows from stopping at a [`Focusable`] node. A press, or code, can still focus it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct SkipsTab;

impl Component for SkipsTab {}

/// Gives its node the focus when it is spawned, as for a menu's first button.
///
/// While it is shown, unless it is typed into, the arrows and pads are the UI's, and come back to it if nothing is focused.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct AutoFocus;

/// Keeps Tab and the arrows among the nodes that this one holds or shows, while the focus is on one of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FocusScope {
    #[serde(rename = "modal")]
    pub(super) is_modal: bool,
}

impl FocusScope {
    /// A scope that the pointer can leave, such as a window.
    pub const fn new() -> Self {
        Self { is_modal: false }
    }

    /// A scope that holds the focus for as long as it is shown, and then gives it back. Meanwhile no key or pad button
    /// reaches the game, or a shortcut outside it.
    pub const fn modal() -> Self {
        Self { is_modal: true }
    }
}

#[derive(Clone)]
struct ShownRing;

impl Component for ShownRing {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn paint(&self, painter: &mut Painter<'_>) {
        let (cx, node) = (painter.cx(), painter.node());
        let theme = theme_of(cx, node);
        let reach = match cx.get::<FocusRing>(node).copied().unwrap_or_default() {
            FocusRing::Outside => 3.0,
            FocusRing::Inside => 0.0,
            FocusRing::Hidden => return,
        };
        let snap = |length: f32| (length * cx.scale_factor()).round() / cx.scale_factor();
        let color = theme.ring_color();
        painter.border(painter.bounds().grown(snap(reach)), theme.radius + reach, (snap(2.0), color));
    }
}

#[derive(Clone)]
pub(super) struct Modal {
    pub node: NodeId,
    /// While it is shown: what had the focus before.
    pub before: Option<Option<NodeId>>,
    /// It is a popup, such as a menu, which acts on what had the focus.
    pub is_popup: bool,
}

#[derive(Clone, Default)]
pub(super) struct StageFocus {
    /// The focused node, and whether it shows the ring, as last painted.
    shown: Option<(NodeId, bool)>,
    /// Keys or a pad were used since the last press.
    pub wants_ring: bool,
    /// The focused node was pressed, and the user has not turned to the keys since.
    pub is_by_pointer: bool,
    pub modals: Vec<Modal>,
}
viewfinder_core::resource!(StageFocus, State; transient);

/// Notes that the user is working this stage by keys or a pad.
pub(crate) fn show_ring(cx: &mut Context) {
    let state = cx.stage_resource_mut::<StageFocus>();
    (state.wants_ring, state.is_by_pointer) = (true, false);
}

/// The modal scope that holds this stage's focus.
pub(super) fn top_modal(cx: &Context) -> Option<NodeId> {
    let modals = cx.stage_resource::<StageFocus>()?.modals.iter();
    modals.rev().map(|modal| modal.node).find(|&node| holds_focus(cx, node))
}

/// The node that the user is working in: the focused one, or the one that menus and other popups have taken the focus from.
pub(crate) fn working_focus(cx: &Context) -> Option<NodeId> {
    let modals = cx.stage_resource::<StageFocus>().into_iter().flat_map(|focus| &focus.modals).rev();
    let popups = modals.filter(|modal| modal.before.is_some()).take_while(|modal| modal.is_popup);
    popups.last().and_then(|modal| modal.before).unwrap_or(cx.focused())
}

fn holds_focus(cx: &Context, node: NodeId) -> bool {
    cx.is_shown(node) && is_running(cx, node) && cx.get::<FocusScope>(node).is_ok_and(|scope| scope.is_modal)
}

/// Chooses which of its stops a modal scope focuses, in place of the first. With `None` it takes the focus itself.
#[derive(Clone)]
pub(crate) struct FirstFocus(pub fn(&Context, NodeId, &[NodeId]) -> Option<NodeId>);

impl Component for FirstFocus {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

/// Makes a top-level node count as lying where another does, as a popup does at its anchor.
#[derive(Clone)]
pub(crate) struct BelongsWith(pub NodeId);

impl Component for BelongsWith {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

pub(crate) fn is_inside(cx: &Context, node: NodeId, scope: NodeId) -> bool {
    /// Popups open from each other less deeply than this.
    const MOST_POPUPS: usize = 64;
    let anchor =
        |&node: &NodeId| Some(cx.get::<BelongsWith>(cx.ancestors(node).last().unwrap_or(node)).ok()?.0);
    std::iter::successors(Some(node), anchor).take(MOST_POPUPS).any(|node| holds_or_shows(cx, scope, node))
}

fn holds_or_shows(cx: &Context, scope: NodeId, node: NodeId) -> bool {
    let paths = || cx.canvas_of(node).map(|canvas| cx.paths_to(canvas)).unwrap_or_default();
    cx.is_within(node, scope) || paths().iter().any(|path| path.nodes().any(|step| cx.is_within(step, scope)))
}

pub(crate) fn is_blocked_by_modal(cx: &Context, node: NodeId) -> bool {
    top_modal(cx).is_some_and(|modal| !is_inside(cx, node, modal))
}

/// The focused node, its ancestors on its canvas, the camera that shows it, that one's ancestors, and so on.
pub(super) fn focus_chain(cx: &Context) -> Vec<NodeId> {
    let cameras = cx.focus_path().into_iter().flat_map(|path| path.nodes().rev().collect::<Vec<_>>());
    let starts =
        cx.focused().into_iter().chain(cameras).filter(|&node| cx.stage_of(node).ok() == Some(cx.stage()));
    let on_canvas = |start: NodeId| {
        let is_with_it = move |&node: &NodeId| cx.canvas_of(node).ok() == cx.canvas_of(start).ok();
        std::iter::once(start).chain(cx.ancestors(start).take_while(is_with_it))
    };
    starts.flat_map(on_canvas).collect()
}

/// In order, the nodes of a scope, or of the window that the user is in, and whether Tab stops at each.
pub(super) fn stops(cx: &Context, scope: Option<NodeId>) -> Vec<(NodeId, bool)> {
    let mut outline = Outline::default();
    outline.add_stage(cx);
    let order = match scope {
        Some(scope) => outline.of_node(cx, scope),
        None => outline.of_screen(cx, cx.active_screen()),
    };
    let is_stop = |node| {
        cx.has::<Focusable>(node)
            && !cx.has::<SkipsTab>(node)
            && is_running(cx, node)
            && !is_disabled(cx, node)
    };
    order.into_iter().map(|(node, _)| (node, is_stop(node))).collect()
}

/// Keeps the focus within modal scopes, and shows where it is.
pub(super) fn keep_focus(cx: &mut Context) {
    for index in 0..stages(cx).len() {
        let stage = stages(cx)[index];
        if cx.resource_of_stage::<StageFocus>(stage).is_some() {
            _ = cx.in_stage(stage, |cx| keep_in_modal(cx).and_then(|()| show_focus(cx)));
        }
    }
}

fn keep_in_modal(cx: &mut Context) -> Result {
    let mut modals = std::mem::take(&mut cx.stage_resource_mut::<StageFocus>().modals);
    let mut focus = cx.focused();
    for index in (0..modals.len()).rev() {
        if !holds_focus(cx, modals[index].node)
            && let Some(before) = modals[index].before.take()
        {
            // One that was opened from this one, such as a dialog from a menu, gives the focus back in its place.
            match modals[index..].iter_mut().find(|later| later.before.is_some()) {
                Some(later) => later.before = Some(before),
                None if focus.is_none_or(|node| !cx.is_shown(node)) => {
                    focus = before.filter(|&it| cx.is_shown(it))
                }
                None => {}
            }
        }
    }
    modals.retain(|modal| cx.has::<FocusScope>(modal.node));
    for modal in modals.iter_mut().filter(|modal| holds_focus(cx, modal.node)) {
        modal.before.get_or_insert(focus);
    }
    cx.stage_resource_mut::<StageFocus>().modals = modals;
    focus = focus.filter(|&node| !is_disabled(cx, node));
    if let Some(modal) = top_modal(cx).filter(|&modal| focus.is_none_or(|node| !is_inside(cx, node, modal))) {
        let all: Vec<_> =
            stops(cx, Some(modal)).into_iter().filter(|stop| stop.1).map(|stop| stop.0).collect();
        let first =
            cx.get::<FirstFocus>(modal).map_or(all.first().copied(), |choose| choose.0(cx, modal, &all));
        focus = first.or(Some(modal).filter(|&modal| !is_disabled(cx, modal)));
    }
    if focus == cx.focused() { Ok(()) } else { cx.set_focus(focus) }
}

fn show_focus(cx: &mut Context) -> Result {
    let focused = cx.focused();
    let is_pressed = focused.is_some_and(|node| cx.is_pressed(node));
    let state = cx.stage_resource_mut::<StageFocus>();
    if is_pressed {
        (state.wants_ring, state.is_by_pointer) = (false, true);
    } else if state.shown.map(|shown| shown.0) != focused {
        state.is_by_pointer = false;
    }
    let now = focused.map(|node| (node, state.wants_ring));
    let before = std::mem::replace(&mut state.shown, now);
    if before == now {
        return Ok(());
    }
    if let Some((node, _)) = before {
        _ = (cx.remove::<HasFocus>(node), cx.remove::<ShownRing>(node));
        cx.repaint(node);
    }
    let Some((node, has_ring)) = now else { return Ok(()) };
    cx.repaint(node);
    cx.insert(node, (HasFocus { has_ring }, (has_ring && cx.has::<Focusable>(node)).then_some(ShownRing)))
}

#[cfg(test)]
pub(crate) fn has_ring(cx: &Context, node: NodeId) -> bool {
    cx.has::<ShownRing>(node)
}
