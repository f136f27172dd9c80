//! Bundles that make a node answer the pointer and the keys.

use viewfinder_core::{Bundle, Component, Context, NodeId, Result};
use viewfinder_input::{
    BlocksGame, Click, Collider, DragStart, Focusable, HitPath, HoverEnd, HoverStart, Input, MouseButton,
    Picking, PointerId, Press, Release,
};

use crate::binding::ValueWidget;
use crate::theme::look::{Aspect, aim, follow_hover};
use crate::widget::api::Ui;
use crate::widget::intent::{Activated, Intent};

/// Makes a node stop the pointer, take the focus and have a hovered and pressed [`Look`](crate::Look).
///
/// A collider or [`Focusable`] that it has is kept. To keep it from taking the focus, remove that afterwards.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interactive;

impl Bundle for Interactive {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        crate::focus::keys::install(cx);
        let collider = (!cx.has::<Collider>(node)).then(Collider::rect);
        let focusable = (!cx.has::<Focusable>(node)).then(Focusable::new);
        cx.insert(node, (collider, focusable, BlocksGame))?;
        cx.listen(node, |cx, _: &HoverStart| {
            follow_hover(cx, cx.node());
            Ok(())
        })?;
        cx.listen(node, |cx, _: &HoverEnd| {
            follow_hover(cx, cx.node());
            Ok(())
        })?;
        cx.listen(node, |cx, press: &Press| {
            if press.button == MouseButton::Left {
                aim(cx, cx.node(), Aspect::Press, true);
            }
            Ok(())
        })?;
        cx.listen(node, |cx, _: &Release| {
            aim(cx, cx.node(), Aspect::Press, cx.is_pressed(cx.node()));
            Ok(())
        })?;
        Ok(())
    }
}

/// Makes a node [`Interactive`], and has it send [`Activated`] on a click and on [`Intent::Activate`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Pressable;

/// The way by which a node was last clicked.
#[derive(Clone)]
struct ClickedThrough(HitPath);

impl Component for ClickedThrough {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
    const IS_TRANSIENT: bool = true;
}

impl Bundle for Pressable {
    fn attach(self, cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, Interactive)?;
        // What lies under a button, such as a title bar, must not be dragged by it. A finger may still scroll.
        cx.listen(node, |cx, press: &Press| {
            if press.button == MouseButton::Left && press.id == PointerId::Mouse {
                cx.consume_event();
            }
            Ok(())
        })?;
        cx.listen_while_enabled(node, |cx, click: &Click| {
            if click.button == MouseButton::Left {
                cx.insert(cx.node(), ClickedThrough(click.path.clone()))?;
                cx.consume_event();
                cx.bubble(cx.node(), Activated { node: cx.node() });
            }
            Ok(())
        })?;
        cx.listen_while_enabled(node, |cx, intent: &Intent| {
            if *intent == Intent::Activate {
                let node = cx.node();
                aim(cx, node, Aspect::Press, true);
                aim(cx, node, Aspect::Press, false);
                cx.consume_event();
                cx.bubble(node, Activated { node });
            }
            Ok(())
        })
    }
}

/// A listener that keeps a drag with the left button from what lies around its node.
pub(crate) fn claim_left_drag(cx: &mut Context, start: &DragStart) -> Result {
    if start.button == MouseButton::Left {
        cx.consume_event();
    }
    Ok(())
}

/// Has the end of a left press on `node` commit a widget's edit. A press that is cancelled, or Escape, cancels the edit.
pub(crate) fn end_edit_with_press<W: ValueWidget>(cx: &mut Context, node: NodeId, widget: NodeId) -> Result {
    cx.listen(node, move |cx, release: &Release| match release.button {
        MouseButton::Left if release.is_cancelled => W::cancel_edit(cx, widget),
        MouseButton::Left => W::commit_edit(cx, widget),
        _ => Ok(()),
    })?;
    cx.listen_while_enabled(node, move |cx, intent: &Intent| {
        if *intent != Intent::Cancel || !W::is_editing(cx, widget) {
            return Ok(());
        }
        cx.consume_event();
        W::cancel_edit(cx, widget)
    })
}

/// The last part of a path, from one of the current stage's screens.
pub(crate) fn from_own_screen(cx: &Context, path: &HitPath) -> Option<HitPath> {
    cx.screens().filter_map(|screen| path.starting_at(cx, screen)).max_by_key(|path| path.nodes().len())
}

/// The way from one of the current stage's screens by which the user most likely sees a node.
pub(crate) fn likely_path(cx: &Context, node: NodeId) -> Option<HitPath> {
    let canvas = cx.canvas_of(node).ok()?;
    let clicked = cx.get::<ClickedThrough>(node).ok().map(|clicked| clicked.0.clone());
    let known =
        clicked.into_iter().chain(cx.focus_path()).filter(|it| it.canvas() == canvas && it.is_intact(cx));
    let mut known = known.filter_map(|path| from_own_screen(cx, &path));
    known.next().or_else(|| cx.paths_to(canvas).into_iter().next())
}
