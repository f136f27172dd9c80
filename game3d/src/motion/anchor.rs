//! 2D nodes that stay over 3D ones.

use std::collections::BTreeSet;

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};
use viewfinder_core::extend::{Step, Suppression, set_suppressed, settle_again};
use viewfinder_core::internal::cameras::canvas_revision;
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Component, Context, Interpolated, NodeId, Result};

use crate::checks::positive;
use crate::drawing::api::{Sight3d, viewpoint_of};
use crate::drawing::picking::is_covered;
use crate::space::transform_tree::{self, TransformTree};

/// Keeps a 2D node's pivot where a 3D node is seen: for name plates and health bars.
///
/// It goes by the eye that paints the 2D node's canvas. While the target is behind that eye, hidden or gone, the
/// node is not [shown](Context::is_shown). Its `visible` flag stays as you set it. To have the node despawned with its
/// target, also make it a child of the target.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[must_use]
pub struct Anchor3d {
    /// The 3D node.
    pub target: NodeId,
    /// Added to the target's position, in metres along the world's axes.
    #[serde(default)]
    pub offset: Vec3,
    /// Added to where that is seen, in the canvas's units.
    #[serde(default)]
    pub shift: Vec2,
    /// The eye to go by, if it is not the one that paints the node's canvas: for a clear canvas laid over the view.
    #[serde(default)]
    pub eye: Option<NodeId>,
    /// Whether the node is hidden while a solid mesh is in front of its point. The target's own meshes do not count.
    #[serde(default, skip_serializing_if = "viewfinder_core::internal::files::is_off")]
    pub is_hidden_by_meshes: bool,
    /// The distance from a perspective eye beyond which the node shrinks as the world does. It sets the node's scale.
    #[serde(default, skip_serializing_if = "viewfinder_core::internal::files::is_unset")]
    pub full_size_distance: Option<f32>,
}

impl Anchor3d {
    /// Stays on the origin of this 3D node.
    pub const fn to(target: NodeId) -> Self {
        Self {
            target,
            offset: Vec3::ZERO,
            shift: Vec2::ZERO,
            eye: None,
            is_hidden_by_meshes: false,
            full_size_distance: None,
        }
    }

    /// This many metres from it, along the world's axes.
    pub const fn offset(self, offset: Vec3) -> Self {
        Self { offset, ..self }
    }

    /// This far from there on the canvas.
    pub const fn shift(self, x: f32, y: f32) -> Self {
        Self { shift: Vec2::new(x, y), ..self }
    }

    /// As this eye sees it.
    pub const fn seen_by(self, eye: NodeId) -> Self {
        Self { eye: Some(eye), ..self }
    }

    /// Hidden while a solid mesh is in front of its point.
    pub const fn hidden_by_meshes(self) -> Self {
        Self { is_hidden_by_meshes: true, ..self }
    }

    /// At its full size up to this many metres from the eye, and half as large at twice that.
    pub const fn shrinking_beyond(self, distance: f32) -> Self {
        Self { full_size_distance: Some(distance), ..self }
    }
}

#[derive(Clone, Default)]
struct Anchors {
    all: BTreeSet<NodeId>,
    /// The revisions of the places and the canvases that they were last placed for.
    placed_for: Option<(u64, u64)>,
}
viewfinder_core::resource!(Anchors, Cache);

impl Component for Anchor3d {
    fn validate(&self) -> Result {
        positive(self.full_size_distance.unwrap_or(1.0), "the distance at which an anchored node shrinks")?;
        require_finite(self.offset.is_finite() && self.shift.is_finite(), "an anchor's offset")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        transform_tree::ensure(cx, cx.get::<Self>(node)?.target)?;
        // Only a move within a tick is drawn between ticks; the second pass catches all other changes.
        set_step(cx, Step::MoveAnchors, place_all);
        set_step(cx, Step::SyncAnchors, place_all);
        cx.resource_mut::<Anchors>().all.insert(node);
        Ok(())
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        cx.resource_mut::<Anchors>().placed_for = None;
        // The target may be another one now, whose changes must be seen too. One that is gone has none.
        _ = transform_tree::ensure(cx, cx.get::<Self>(node)?.target);
        cx.get::<Self>(node)?.validate()
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.resource_mut::<Anchors>().all.remove(&node);
        if cx.is_alive(node) { set_suppressed(cx, node, None).map(drop) } else { Ok(()) }
    }
}

/// Where a node belongs on its canvas.
#[derive(Clone, Copy)]
struct Spot {
    position: Vec2,
    scale: Option<f32>,
    /// Whether it is drawn between ticks.
    interpolates: bool,
}

/// `None` for a node that is to be hidden. Meshes are where they are drawn only once the world settles, so until then a
/// node that they hid stays hidden.
fn spot(cx: &Context, node: NodeId, is_final: bool) -> Option<Spot> {
    let anchor = cx.get::<Anchor3d>(node).ok().filter(|anchor| cx.is_shown(anchor.target))?;
    let eye = anchor.eye.or_else(|| cx.eye_of(cx.canvas_of(node).ok()?))?;
    let viewpoint = viewpoint_of(cx, eye).ok()?;
    let point = transform_tree::world_transform(cx, anchor.target).position() + anchor.offset;
    let (seen, depth) = (viewpoint.project(point)?, (point - viewpoint.position).dot(viewpoint.forward()));
    let is_own = |mesh| mesh == anchor.target || cx.ancestors(mesh).any(|above| above == anchor.target);
    let is_hidden = || match is_final {
        true => cx.stage_of(eye).is_ok_and(|stage| is_covered(cx, stage, &viewpoint, point, is_own)),
        false => !cx.is_shown(node),
    };
    if anchor.is_hidden_by_meshes && is_hidden() {
        return None;
    }
    let scale = anchor.full_size_distance.filter(|&distance| distance > 0.0);
    let scale =
        scale.map(|distance| if viewpoint.is_perspective() { (distance / depth).min(1.0) } else { 1.0 });
    let interpolates = [anchor.target, eye]
        .into_iter()
        .any(|it| transform_tree::place(cx, it).is_some_and(|it| it.interpolated_tick > 0));
    let position = seen + anchor.shift * scale.unwrap_or(1.0);
    position.is_finite().then_some(Spot { position, scale, interpolates })
}

fn place_all(cx: &mut Context) {
    transform_tree::refresh(cx);
    let now = Some((cx.resource_mut::<TransformTree>().revision, canvas_revision(cx)));
    // Which eye paints a canvas is known only once the world settles, so a tick's pass is never the last word.
    let is_final = !viewfinder_core::extend::is_ticking(cx);
    let anchors = cx.resource_mut::<Anchors>();
    if anchors.placed_for == now || anchors.all.is_empty() {
        return;
    }
    anchors.placed_for = now.filter(|_| is_final);
    let mut to_interpolate = Vec::new();
    cx.with_resource(|cx, anchors: &mut Anchors| {
        for &node in &anchors.all {
            let spot = spot(cx, node, is_final);
            // A dead node, or one under a parent that is scaled to nothing, has no place to take.
            _ = spot.and_then(|spot| spot.scale).map(|scale| cx.set_scale(node, Vec2::splat(scale)));
            _ = spot.map(|spot| cx.set_world_position(node, spot.position));
            if set_suppressed(cx, node, spot.is_none().then_some(Suppression::Hidden))
                .is_ok_and(|has_changed| has_changed)
            {
                // It comes back where its target is now, without crossing the screen.
                _ = cx.position(node).and_then(|position| cx.teleport(node, position));
            }
            if spot.is_some_and(|spot| spot.interpolates) && !cx.has::<Interpolated>(node) {
                to_interpolate.push(node);
            }
        }
    });
    for node in to_interpolate {
        _ = cx.insert(node, Interpolated);
        settle_again(cx);
    }
}
