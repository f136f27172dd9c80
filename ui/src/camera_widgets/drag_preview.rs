//! What follows the pointer while something is carried.

use glam::Vec2;
use viewfinder_core::extend::Step;
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{CanvasId, Component, Context, Group, Keep, NodeId, Result};
use viewfinder_input::internal::pointer_display;
use viewfinder_input::{Collider, Input, Pointer, PointerId};

use crate::Popup;

/// Makes its node follow a dragging pointer above everything, in any window of the system, and go when the drag ends.
///
/// The pointer passes through it. Spawn it where you call [`carry`](Input::carry):
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_input::*;
/// # use viewfinder_ui::*;
/// # let mut cx = World::default();
/// cx.spawn((Label::new("Gold"), Collider::rect())).listen(|cx, drag: &DragStart| {
///     cx.consume_event();
///     cx.spawn((DragPreview::following(drag), Shape::circle(12.0, Color::GOLD)));
///     cx.carry(Color::GOLD)
/// });
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct DragPreview {
    pointer: PointerId,
    source: Option<NodeId>,
    screen: CanvasId,
    held_at: Option<Vec2>,
}

impl DragPreview {
    /// Follows this pointer, which holds it by its middle.
    pub fn following(pointer: &Pointer) -> Self {
        Self { pointer: pointer.id, source: pointer.target, screen: pointer.path.root(), held_at: None }
    }

    /// Held at this point of its own box.
    pub fn held_at(self, point: Vec2) -> Self {
        Self { held_at: Some(point), ..self }
    }
}

#[derive(Clone, Default)]
struct Previews(Vec<NodeId>);
viewfinder_core::resource!(Previews, Cache);

impl Component for DragPreview {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn validate(&self) -> Result {
        require_finite(self.held_at.is_none_or(Vec2::is_finite), "the point at which a preview is held")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.set_parent(node, None, Keep::Local)?;
        cx.set_canvas(node, cx.get::<Self>(node)?.screen)?;
        cx.set_layer(node, Popup::LAYER + 1)?;
        cx.resource_mut::<Previews>().0.push(node);
        set_step(cx, Step::DragPreviews, follow_all);
        cx.insert(node, Group::new().with_opacity(0.85))
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        for part in std::iter::once(node).chain(cx.descendants(node)).collect::<Vec<_>>() {
            _ = cx.remove::<Collider>(part);
        }
        Ok(())
    }
}

fn follow_all(cx: &mut Context) {
    let mut previews = std::mem::take(&mut cx.resource_mut::<Previews>().0);
    previews.retain(|&node| {
        let Ok(preview) = cx.get::<DragPreview>(node) else { return false };
        let is_held = cx.is_dragging() && preview.source.is_none_or(|source| cx.is_pressed(source));
        let held_at = preview.held_at.unwrap_or(cx.size(node).unwrap_or_default() / 2.0);
        match pointer_display(cx, preview.pointer) {
            _ if !is_held => _ = cx.despawn(node),
            Some((screen, point)) => {
                if cx.canvas_of(node).ok() != Some(screen) {
                    _ = cx.set_canvas(node, screen);
                }
                let scale = cx.scale_factor_of(screen);
                _ = cx.set_position(node, ((point - held_at) * scale).round() / scale);
            }
            None => {}
        }
        is_held
    });
    cx.resource_mut::<Previews>().0 = previews;
}
