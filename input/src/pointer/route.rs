//! The nodes that hear a pointer's events, and delivery to them.

use std::any::Any;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::displays::is_screen;
use viewfinder_core::internal::schedule::{Recipients, deliver_now};
use viewfinder_core::{CanvasId, Component, Context, NodeId, ScreenSized, StageId};

use super::events::Pointer;
use crate::device::PointerId;
use crate::dispatch::targets::accepts_input;
use crate::keyboard::events::modifiers;
use crate::picking::hit::HitPath;
use crate::picking::screen_sized::seen_through;
use crate::picking::walk::Landing;

/// Keeps pointer input on this node, and on all that is in it, from reaching the game: its actions, and the listeners
/// on scene roots. Ancestors still hear it. Widgets and panels have one.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct BlocksGame;

impl Component for BlocksGame {}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Receiver {
    pub node: NodeId,
    /// The canvas of the path on which it is reached.
    pub canvas: CanvasId,
    pub is_through_camera: bool,
    pub is_scene_root: bool,
}

/// Where a pointer landed, and who hears of it, from the inside out.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub landing: Landing,
    pub receivers: Vec<Receiver>,
    /// The innermost stage whose screen is on the path.
    pub stage: StageId,
    /// Whether that stage's game gets what no node consumes.
    pub reaches_game: bool,
}

impl Route {
    /// `receivers` is only storage to reuse.
    pub fn new(cx: &mut Context, landing: Landing, mut receivers: Vec<Receiver>) -> Self {
        receivers.clear();
        let (mut path, mut next, mut is_through_camera) = (landing.path.copied(), landing.target(), false);
        let (mut stage, mut is_blocked, mut reaches_game) = (None, false, false);
        loop {
            let canvas = path.canvas();
            let home = next.and_then(|node| cx.canvas_of(node).ok());
            while let Some(node) = next.filter(|&node| cx.canvas_of(node).ok() == home) {
                receivers.push(Receiver { node, canvas, is_through_camera, is_scene_root: false });
                is_blocked |= cx.has::<BlocksGame>(node);
                next = cx.parent(node);
            }
            let owner = cx.canvas(canvas).map(|canvas| canvas.stage()).unwrap_or_default();
            if stage.is_none() && is_screen(cx, canvas) {
                (stage, reaches_game) = (Some(owner), !is_blocked);
                _ = cx.in_stage(owner, |cx| {
                    let roots = crate::keyboard::events::scene_roots(cx).filter(|_| reaches_game);
                    receivers.extend(roots.map(|node| Receiver {
                        node,
                        canvas,
                        is_through_camera,
                        is_scene_root: true,
                    }));
                    Ok(())
                });
            }
            let Some((step, (host, _))) = path.last_step().and_then(|step| Some((step, step.ends(cx)?)))
            else {
                break;
            };
            path.pop(host);
            (next, is_through_camera) = (Some(step.node), true);
        }
        receivers.retain(|receiver| accepts_input(cx, receiver.node));
        Self { landing, receivers, stage: stage.unwrap_or(cx.stage()), reaches_game }
    }

    /// The route from a point of a window's screen.
    pub fn at(cx: &mut Context, (screen, point): (CanvasId, Vec2), receivers: Vec<Receiver>) -> Self {
        let landing = Landing::at(cx, screen, point);
        Self::new(cx, landing, receivers)
    }

    pub fn has(&self, node: NodeId) -> bool {
        self.receivers.iter().any(|receiver| receiver.node == node)
    }

    /// How a receiver sees a pointer at this point of the path's root, unless its path no longer maps that.
    pub fn view(&self, cx: &Context, receiver: &Receiver, id: PointerId, screen: Vec2) -> Option<Pointer> {
        let path = self.landing.path.up_to(cx, receiver.canvas)?;
        let point = path.to_canvas(cx, screen)?;
        Some(self.view_at(cx, receiver, id, screen, path, point))
    }

    /// Like `view`, for the events that end something, which must arrive even if the path is broken.
    pub fn view_or_last(
        &self,
        cx: &Context,
        receiver: &Receiver,
        id: PointerId,
        screen: Vec2,
        last: Vec2,
    ) -> Pointer {
        let fallback = || self.view_at(cx, receiver, id, screen, self.landing.path.clone(), last);
        self.view(cx, receiver, id, screen).unwrap_or_else(fallback)
    }

    fn view_at(
        &self,
        cx: &Context,
        receiver: &Receiver,
        id: PointerId,
        screen: Vec2,
        path: HitPath,
        point: Vec2,
    ) -> Pointer {
        let surface = self.landing.node.and_then(|(_, _, surface)| surface);
        let local = match self.landing.node {
            Some((node, local, Some(_))) if node == receiver.node => local,
            _ if cx.has::<ScreenSized>(receiver.node) => {
                seen_through(cx, &path, receiver.node, point).map_or(Vec2::ZERO, |(local, _)| local)
            }
            _ => cx.to_local(receiver.node, point).unwrap_or_default(),
        };
        let (target, is_through_camera) = (self.landing.target(), receiver.is_through_camera);
        Pointer {
            id,
            local,
            point,
            screen,
            path,
            target,
            surface,
            is_through_camera,
            modifiers: modifiers(cx),
        }
    }

    /// Sends an event along the receivers until one consumes it, and returns that one's index.
    pub fn bubble<E: Any>(
        &self,
        cx: &mut Context,
        id: PointerId,
        screen: Vec2,
        event: impl Fn(Pointer) -> E,
    ) -> Option<usize> {
        self.receivers
            .iter()
            .position(|receiver| deliver(cx, receiver, |cx| self.view(cx, receiver, id, screen).map(&event)))
    }
}

/// Sends one receiver an event, which is only made if it listens. Returns whether it was consumed.
pub(crate) fn deliver<E: Any>(
    cx: &mut Context,
    receiver: &Receiver,
    event: impl FnOnce(&Context) -> Option<E>,
) -> bool {
    cx.listens_for::<E>(receiver.node)
        && accepts_input(cx, receiver.node)
        && event(cx).is_some_and(|event| deliver_now(cx, Recipients::Node(receiver.node), &event))
}

/// Like `deliver`, for the end of something that the receiver heard begin. It is heard even if the node rests by now.
pub(crate) fn deliver_ending<E: Any>(
    cx: &mut Context,
    receiver: &Receiver,
    event: impl FnOnce(&Context) -> E,
) {
    if cx.listens_for::<E>(receiver.node) {
        let event = event(cx);
        deliver_now(cx, Recipients::Ending(receiver.node), &event);
    }
}
