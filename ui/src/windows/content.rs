//! Making, resting and removing what a window shows.

use glam::Vec2;
use viewfinder_core::extend::run_hook;
use viewfinder_core::{Camera, Context, Framing, NodeId, Rect, Result};
use viewfinder_input::{FocusIn, Input, Key, KeyDown};

use super::window::{Content, FRAME, FloatingWindow, Source};
use crate::{Layout, ScrollArea, Ui, Viewport};
use viewfinder_core::internal::schedule::with_task_owner;
use viewfinder_core::{Component, Unsaved};

/// Sent to a window whose content got the focus.
pub(super) struct ContentFocused;

/// Sent to a window whose game was asked for the next window.
pub(super) struct NextWindowWanted;

const ONE_TO_ONE: Framing = Framing::Scrolled { top_left: Vec2::ZERO, zoom: 1.0 };

/// On the root of a window's content: the node that has the tasks which its build started. That node stays active while
/// the content is behind a tab, and goes with the content.
#[derive(Clone)]
struct TaskOwner(NodeId);

impl Component for TaskOwner {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.despawn(cx.get::<Self>(node)?.0);
        Ok(())
    }
}

/// On the root of a game's stage. The game has all the keys, so this gives a way out of it, which is no part of the
/// game's saved games.
#[derive(Clone)]
struct RunsInWindow(NodeId);

impl Component for RunsInWindow {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
    const IS_TRANSIENT: bool = true;

    fn attached(cx: &mut Context, root: NodeId) -> Result {
        let window = cx.get::<Self>(root)?.0;
        cx.listen(root, move |cx, press: &KeyDown| {
            if press.logical == Key::F6 {
                cx.consume_event();
                cx.send_to(window, NextWindowWanted);
            }
            Ok(())
        })?;
        Ok(())
    }
}

/// Makes a window's content, unless it has it. A game waits until the size of its screen is known.
pub(super) fn open(cx: &mut Context, node: NodeId, size: Option<Vec2>) -> Result {
    let window = cx.get::<FloatingWindow>(node)?;
    let (view, source) = (window.parts.view, window.source.clone());
    let padded = window.padding.map(|padding| Layout::new().padding(padding));
    let content = match (&source, size) {
        _ if window.content.is_some() => return Ok(()),
        (Source::Game(_), None) => return Ok(()),
        (Source::Game(scene), Some(size)) => {
            let stage = cx.as_node(node, |cx| cx.add_stage(size.x, size.y, scene.clone()))?;
            cx.insert(view, Camera::new(cx.stage_screen(stage)?).framed(ONE_TO_ONE))?;
            cx.in_stage(stage, |cx| cx.persistently(|cx| cx.insert(cx.node(), RunsInWindow(node))))?;
            Content::Game(stage)
        }
        (&Source::Canvas(canvas), _) => {
            if !cx.has::<Viewport>(view) {
                cx.insert(view, (Viewport::new(canvas), Layout::new().free()))?;
            }
            Content::Canvas
        }
        (Source::Built(_), _) => cx.as_node(node, |cx| {
            let canvas = cx.add_canvas(1.0, 1.0)?;
            cx.insert(view, Camera::new(canvas).framed(ONE_TO_ONE))?;
            // It is no child of the window, or it would move on its canvas whenever that does.
            let root = cx.spawn((ScrollArea::page(), padded)).on(canvas).try_id()?;
            cx.listen(root, move |cx, _: &FocusIn| {
                cx.send_to(node, ContentFocused);
                Ok(())
            })?;
            Ok(Content::Built { canvas, root })
        })?,
    };
    cx.get_mut_quietly::<FloatingWindow>(node)?.content = Some(content);
    if let (Source::Built(build), Content::Built { root, .. }) = (source, content) {
        let owner = cx.spawn((Unsaved, Layout::new().free())).child_of(node).try_id()?;
        cx.insert(root, TaskOwner(owner))?;
        run_hook(cx, root, "FloatingWindow", "build", |cx| {
            cx.within(root, |cx| with_task_owner(cx, owner, |cx| build(cx)))
        });
    }
    Ok(())
}

/// Fits the content to a view of this size, or with `None` lets it rest.
pub(super) fn show(cx: &mut Context, node: NodeId, size: Option<Vec2>) -> Result {
    let least = cx.get::<FloatingWindow>(node)?.min_content_size.max(Vec2::ONE);
    let zoom = size.map_or(1.0, |size| (size / least).min_element().clamp(0.05, 1.0));
    let size = size.map(|size| size / zoom);
    if size.is_some() {
        open(cx, node, size)?;
    }
    let FloatingWindow { content, parts, .. } = *cx.get(node)?;
    let radius = (cx.theme().panel_radius - FRAME).max(0.0);
    if cx.get::<Camera>(parts.view).is_ok_and(|camera| camera.corner_radius != radius) {
        cx.get_mut::<Camera>(parts.view)?.corner_radius = radius;
    }
    let canvas = match content {
        None | Some(Content::Canvas) => return Ok(()),
        Some(Content::Built { canvas, root }) => {
            _ = cx.set_active(root, size.is_some());
            if cx.canvas(canvas).is_ok_and(|canvas| canvas.background() != cx.theme().surface) {
                cx.set_background(canvas, cx.theme().surface)?;
            }
            canvas
        }
        Some(Content::Game(stage)) => {
            let Ok(screen) = cx.stage_screen(stage) else { return Ok(()) };
            cx.set_stage_paused(stage, size.is_none())?;
            if size.is_none() && cx.focused_stage() == stage {
                cx.focus_stage(cx.stage())?;
            }
            screen
        }
    };
    let framing = Framing::Scrolled { top_left: Vec2::ZERO, zoom };
    if size.is_some() && cx.get::<Camera>(parts.view)?.framing != framing {
        cx.get_mut::<Camera>(parts.view)?.framing = framing;
    }
    let wanted =
        size.map(Rect::from_size).filter(|&rect| cx.canvas(canvas).is_ok_and(|it| it.rect() != rect));
    wanted.map_or(Ok(()), |rect| cx.set_canvas_rect(canvas, rect))
}

pub(super) fn close(cx: &mut Context, node: NodeId) -> Result {
    let window = cx.get::<FloatingWindow>(node)?;
    let (view, content) = (window.parts.view, window.content);
    // A despawned window can only be read.
    _ = cx.get_mut_quietly::<FloatingWindow>(node).map(|window| window.content = None);
    match content {
        None | Some(Content::Canvas) => return Ok(()),
        Some(Content::Built { canvas, root }) => _ = (cx.despawn(root), cx.remove_canvas(canvas)),
        Some(Content::Game(stage)) => {
            if cx.focused_stage() == stage {
                cx.focus_stage(cx.stage())?;
            }
            cx.remove_stage(stage);
        }
    }
    _ = cx.remove::<Camera>(view);
    Ok(())
}
