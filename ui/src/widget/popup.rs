//! The layer over a stage's screen on which menus, lists and tooltips float.

use glam::Vec2;
use viewfinder_core::extend::{Step, settle_again};
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{CanvasId, Component, Context, Error, Group, Keep, NodeId, Rect, Result};
use viewfinder_input::internal::LeavingDisplay;
use viewfinder_input::{AppFocusChanged, BlocksGame, Collider, HitPath, HoverMove, KeepsFocus, Press, Wheel};

use crate::focus::scope::{BelongsWith, FocusScope};
use crate::layout::style::Layout;
use crate::widget::intent::{Arrow, Intent};
use crate::widget::interactive::{from_own_screen, likely_path};

/// The room that a popup leaves to the screen's edges.
const SCREEN_MARGIN: f32 = 4.0;

/// Floats its node over the screen on which its anchor is seen, where no floating window or clip cuts it off.
///
/// It follows the anchor through the cameras that show it, stays upright, and turns to the other side or slides along to
/// stay on the screen. It holds the focus, and closes on Escape or a press outside it, which nothing else then hears. It
/// also closes when the anchor is no longer shown. To close it yourself, despawn it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Popup {
    anchor: NodeId,
    point: Option<Vec2>,
    side: Arrow,
    gap: f32,
    offset: f32,
    is_centered: bool,
    is_passive: bool,
    path: Option<HitPath>,
}

/// Sent to a popup's anchor when the popup has closed, for whatever reason.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PopupClosed {
    /// The popup, which is gone.
    pub node: NodeId,
}

/// Sent to a popup's anchor when the pointer moves outside the popup, where nothing else hears of it. A menu bar changes
/// menus by it.
pub(crate) struct HoverOutsidePopup {
    pub screen: CanvasId,
    pub point: Vec2,
}

impl Popup {
    /// The layer of popups and dialogs. Later ones lie over earlier ones.
    pub const LAYER: i32 = 1_000_000;

    /// On this side of a node's box.
    pub fn beside(anchor: NodeId, side: Arrow) -> Self {
        Self {
            anchor,
            point: None,
            side,
            gap: 4.0,
            offset: 0.0,
            is_centered: false,
            is_passive: false,
            path: None,
        }
    }

    /// Under a node's box.
    pub fn below(anchor: NodeId) -> Self {
        Self::beside(anchor, Arrow::Down)
    }

    /// With its corner at a point of a node's own space.
    pub fn at(anchor: NodeId, point: Vec2) -> Self {
        Self { point: Some(point), gap: 2.0, ..Self::below(anchor) }
    }

    /// Where the anchor is on screen several times, follows the one on this path, such as a pointer event's. By default it
    /// is the one that was clicked or focused.
    pub fn through(self, path: &HitPath) -> Self {
        Self { path: Some(path.clone()), ..self }
    }

    /// Sets its distance from the anchor.
    pub fn gap(self, gap: f32) -> Self {
        Self { gap, ..self }
    }

    /// Moves it along the anchor's side: right or down.
    pub fn offset(self, offset: f32) -> Self {
        Self { offset, ..self }
    }

    /// Lines up its middle with the anchor's, rather than its left or top edge.
    pub fn centered(self) -> Self {
        Self { is_centered: true, ..self }
    }

    /// Leaves the focus and the pointer alone, as a tooltip does.
    pub fn passive(self) -> Self {
        Self { is_passive: true, ..self }
    }

    /// The node that it is next to.
    pub fn anchor(&self) -> NodeId {
        self.anchor
    }

    /// The point of its anchor that it is [at](Self::at).
    pub(crate) fn point(&self) -> Option<Vec2> {
        self.point
    }

    /// The way from its screen by which it follows its anchor, once it has been spawned.
    pub(crate) fn path(&self) -> Option<&HitPath> {
        self.path.as_ref()
    }

    /// Where its anchor is on its screen, once it has been spawned.
    pub fn anchor_bounds(&self, cx: &Context) -> Option<Rect> {
        let path = self.path.as_ref().filter(|path| cx.is_shown(self.anchor) && path.is_intact(cx))?;
        let whole = Rect::from_size(cx.size(self.anchor).ok()?);
        path.bounds_on_root(
            cx,
            self.anchor,
            self.point.map_or(whole, |point| Rect { min: point, max: point }),
        )
    }

    fn origin(&self, anchor: Rect, size: Vec2, screen: Rect) -> Vec2 {
        let main = usize::from(matches!(self.side, Arrow::Up | Arrow::Down));
        let cross = 1 - main;
        let (before, after) = (anchor.min[main] - self.gap - size[main], anchor.max[main] + self.gap);
        let (room_before, room_after) = (before - screen.min[main], screen.max[main] - after - size[main]);
        let goes_after = match self.side {
            Arrow::Down | Arrow::Right => room_after >= room_before.min(0.0),
            Arrow::Up | Arrow::Left => room_before < room_after.min(0.0),
        };
        let mut origin = Vec2::ZERO;
        origin[main] = if goes_after { after } else { before };
        let centered = anchor.center()[cross] - size[cross] / 2.0;
        origin[cross] = self.offset + if self.is_centered { centered } else { anchor.min[cross] };
        origin.min(screen.max - size).max(screen.min)
    }
}

/// The invisible node under a popup that takes the presses outside it.
#[derive(Clone)]
struct Backdrop(NodeId);

impl Component for Backdrop {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

#[derive(Clone, Default)]
struct OpenPopups(Vec<NodeId>);
viewfinder_core::resource!(OpenPopups, Cache);

fn close(cx: &mut Context, popup: NodeId) -> Result {
    cx.consume_event();
    cx.despawn(popup);
    Ok(())
}

fn hold_input(cx: &mut Context, popup: NodeId) -> Result {
    let parts = (Layout::new().fill(), Collider::rect(), BlocksGame, KeepsFocus);
    let screen = cx.canvas_of(popup)?;
    let backdrop = cx.spawn(parts).on(screen).layer(Popup::LAYER).try_id()?;
    cx.listen(backdrop, move |cx, _: &Press| close(cx, popup))?;
    cx.listen(backdrop, move |cx, _: &Wheel| close(cx, popup))?;
    let anchor = cx.get::<Popup>(popup)?.anchor;
    cx.listen(backdrop, move |cx, hover: &HoverMove| {
        cx.send_to(anchor, HoverOutsidePopup { screen, point: hover.point });
        Ok(())
    })?;
    cx.insert(popup, (Backdrop(backdrop), FocusScope::modal()))?;
    cx.listen(
        popup,
        move |cx, intent: &Intent| if *intent == Intent::Cancel { close(cx, popup) } else { Ok(()) },
    )?;
    cx.listen(popup, move |cx, change: &AppFocusChanged| {
        _ = change.is_focused || cx.despawn(popup);
        Ok(())
    })?;
    cx.listen(popup, move |cx, _: &LeavingDisplay| {
        cx.despawn(popup);
        Ok(())
    })?;
    cx.raise(popup)
}

impl Component for Popup {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn validate(&self) -> Result {
        let is_finite = self.point.is_none_or(Vec2::is_finite) && (self.gap + self.offset).is_finite();
        if is_finite { Ok(()) } else { Err(Error::NonFinite { what: "a popup's place" }) }
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let popup = cx.get::<Self>(node)?;
        let canvas = cx.canvas_of(popup.anchor)?;
        let given = popup.path.as_ref().and_then(|path| from_own_screen(cx, &path.up_to(cx, canvas)?));
        let (path, is_passive) = (given.or_else(|| likely_path(cx, popup.anchor)), popup.is_passive);
        let screen = path.as_ref().map_or(cx.screen(), HitPath::root);
        cx.get_mut_quietly::<Self>(node)?.path = path;
        cx.set_parent(node, None, Keep::Local)?;
        cx.set_canvas(node, screen)?;
        cx.set_layer(node, Self::LAYER)?;
        let group = (!cx.has::<Group>(node)).then(Group::new);
        let anchor = cx.get::<Self>(node)?.anchor;
        cx.insert(node, (KeepsFocus, BlocksGame, group, BelongsWith(anchor)))?;
        if !cx.resource_mut::<OpenPopups>().0.contains(&node) {
            cx.resource_mut::<OpenPopups>().0.push(node);
        }
        set_step(cx, Step::Popups, place_all);
        if is_passive || cx.has::<Backdrop>(node) { Ok(()) } else { hold_input(cx, node) }
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.resource_mut::<OpenPopups>().0.retain(|&open| open != node);
        if let Ok(&Backdrop(backdrop)) = cx.get(node) {
            cx.despawn(backdrop);
        }
        let anchor = cx.get::<Self>(node)?.anchor;
        cx.send_to(anchor, PopupClosed { node });
        Ok(())
    }
}

fn place_all(cx: &mut Context) {
    for index in 0..cx.resource_mut::<OpenPopups>().0.len() {
        let node = cx.resource_mut::<OpenPopups>().0[index];
        _ = cx.as_node(node, |cx| {
            let popup = cx.get::<Popup>(node)?;
            let screen = cx.canvas_of(node)?;
            let Some(anchor) = popup.anchor_bounds(cx).filter(|_| cx.screens().any(|it| it == screen)) else {
                cx.despawn(node);
                settle_again(cx);
                return Ok(());
            };
            let screen = cx.canvas(screen)?.rect().grown(-SCREEN_MARGIN);
            let origin = popup.origin(anchor, cx.size(node)?, screen);
            cx.set_position(node, (origin * cx.scale_factor()).round() / cx.scale_factor())
        });
    }
}
