//! Why a point picks what it does. This looks at every node, so it also sees those that the index leaves out.

use std::fmt;
use std::ops::ControlFlow;

use glam::{Mat2, Vec2};
use viewfinder_core::extend::{Placement, Slot, component_types};
use viewfinder_core::internal::cameras::{lens, try_invert};
use viewfinder_core::internal::nodes::{all_placements, compare_stacking};
use viewfinder_core::{CanvasId, Context, Mask, NodeId, Rect};

use super::collider::{Collider, is_hit, rounded_box_contains};
use super::hit::{HitPath, Step};
use super::hit_test::clips;
use super::index::{to_local, underlay};
use super::screen_sized::seen_through;

/// An explanation ends here, however many nodes are piled on its point.
const MOST_CANDIDATES: usize = 500;

/// What became of a node that lies at a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It is the one that is picked.
    Hit,
    /// It is a camera, or a mesh that wears a canvas, and the pointer goes into it.
    Entered,
    /// This node is picked first.
    Covered(NodeId),
    /// The opaque background or 3D view of this canvas stops the pointer first.
    Stopped(CanvasId),
    /// The point is outside the clip of this group.
    Clipped(NodeId),
    /// It or one of its ancestors is hidden or inactive, or so is a camera on the way.
    Hidden,
    /// The camera's mask leaves it out.
    Masked,
    /// It is a click-through camera, or is seen through one.
    ClickThrough,
    /// It has no [`Collider`].
    NoCollider,
    /// The point is in its box, but outside its collider.
    OutsideCollider,
}

/// A node that lies at a point.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The node.
    pub node: NodeId,
    /// Its name, or else what it is made of.
    pub label: String,
    /// The way to the canvas on which it was met.
    pub path: HitPath,
    /// The point on that canvas.
    pub point: Vec2,
    /// The point in its own space.
    pub local: Vec2,
    /// What became of it.
    pub verdict: Verdict,
}

/// Everything at a point, and why each is or is not picked. It prints as an indented list.
/// See [`Picking::explain`](crate::Picking::explain).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The point that was asked about.
    pub point: Vec2,
    /// Up to 500, from the top down. What a camera shows follows that camera.
    pub candidates: Vec<Candidate>,
    /// The labels of the groups that clip some of them.
    clip_labels: Vec<(NodeId, String)>,
}

impl Explanation {
    /// The candidate that is picked.
    pub fn hit(&self) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.verdict == Verdict::Hit)
    }

    fn reason(&self, verdict: Verdict) -> String {
        match verdict {
            Verdict::Hit => "HIT".to_owned(),
            Verdict::Entered => "the pointer goes in".to_owned(),
            Verdict::Covered(_) => {
                format!("covered by {}", self.hit().map_or("another node", |hit| &hit.label))
            }
            Verdict::Stopped(_) => "covered by an opaque canvas".to_owned(),
            Verdict::Clipped(group) => {
                let label = self.clip_labels.iter().find(|entry| entry.0 == group);
                format!("clipped by {}", label.map_or("a group", |entry| &entry.1))
            }
            Verdict::Hidden => "hidden".to_owned(),
            Verdict::Masked => "left out by the camera's mask".to_owned(),
            Verdict::ClickThrough => "click-through".to_owned(),
            Verdict::NoCollider => "has no collider".to_owned(),
            Verdict::OutsideCollider => "outside its collider".to_owned(),
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pair = |point: Vec2| format!("({:.1}, {:.1})", point.x, point.y);
        write!(f, "At {}: {}", pair(self.point), self.hit().map_or("nothing is picked", |hit| &hit.label))?;
        self.candidates.iter().try_for_each(|Candidate { label, path, point, local, verdict, .. }| {
            let indent = 2 + 2 * path.nodes().len();
            write!(
                f,
                "\n{:indent$}{label}: {}; canvas {}, local {}",
                "",
                self.reason(*verdict),
                pair(*point),
                pair(*local)
            )
        })
    }
}

fn label(cx: &Context, node: NodeId) -> String {
    if let Some(name) = cx.name(node) {
        return format!("{name:?}");
    }
    let kind = component_types(cx, node).next().map(|info| info.name());
    let owner = cx.ancestors(node).find_map(|above| cx.name(above)).map(|name| format!(" in {name:?}"));
    format!("a {}{}", kind.unwrap_or("node"), owner.unwrap_or_default())
}

struct Search<'a> {
    cx: &'a Context,
    explanation: Explanation,
    /// The fate of all that is met from here on, once the pointer has stopped.
    stop: Option<Verdict>,
}

/// Everything at a point of a screen, and why each node is or is not picked.
pub fn explain(cx: &Context, canvas: CanvasId, point: Vec2) -> Explanation {
    let explanation = Explanation { point, candidates: Vec::new(), clip_labels: Vec::new() };
    let mut search = Search { cx, explanation, stop: None };
    search.canvas(&HitPath::direct(canvas), point, Mask::ALL, None);
    search.explanation
}

impl Search<'_> {
    fn is_full(&self) -> bool {
        self.explanation.candidates.len() >= MOST_CANDIDATES
    }

    /// `loss` is why the pointer does not get here at all, if it does not.
    fn canvas(&mut self, path: &HitPath, point: Vec2, mask: Mask, loss: Option<Verdict>) {
        let (cx, id) = (self.cx, path.canvas());
        let Some(canvas) =
            cx.canvas(id).ok().filter(|canvas| canvas.rect().contains(point) && !self.is_full())
        else {
            return;
        };
        let is_there = |node: &Placement| {
            let Some((local, to_screen)) = seen_through(cx, path, node.node, point) else { return false };
            let in_collider = cx
                .get::<Collider>(node.node)
                .is_ok_and(|it| it.contains_on_screen(node.size, local, to_screen));
            try_invert(node.world).is_some() && (in_collider || Rect::from_size(node.size).contains(local))
        };
        let mut nodes: Vec<_> =
            all_placements(cx).filter(|node| node.canvas == id && is_there(node)).collect();
        nodes.sort_by(|a, b| compare_stacking(cx, Slot::of(b.node), Slot::of(a.node)));
        for node in &nodes {
            self.node(node, path, point, mask, loss);
        }
        let underlay = underlay(cx).filter(|underlay| (underlay.covers)(cx, id));
        if let Some(underlay) = underlay {
            _ = (underlay.answer)(cx, id, point, mask, &mut |hit| {
                if let Some((step, canvas, inner)) = hit.worn {
                    self.note(hit.node, path, point, hit.local, loss, Verdict::Entered);
                    self.enter(path, step.into(), canvas, inner, Mask::ALL, loss);
                }
                self.note(hit.node, path, point, hit.local, loss, Verdict::Hit);
                ControlFlow::Continue(())
            });
        }
        if loss.is_none() && (underlay.is_some() || canvas.background().is_opaque()) {
            self.stop.get_or_insert(Verdict::Stopped(id));
        }
    }

    fn enter(
        &mut self,
        path: &HitPath,
        step: Step,
        canvas: CanvasId,
        point: Vec2,
        mask: Mask,
        loss: Option<Verdict>,
    ) {
        let mut path = path.clone();
        path.push(step, canvas);
        self.canvas(&path, point, mask, loss);
    }

    fn node(&mut self, placed: &Placement, path: &HitPath, point: Vec2, mask: Mask, loss: Option<Verdict>) {
        let (cx, node) = (self.cx, placed.node);
        let (local, to_screen) = seen_through(cx, path, node, point).unwrap_or((Vec2::ZERO, Mat2::IDENTITY));
        let clip = clips(cx, placed)
            .find(|(group, radius)| !rounded_box_contains(group.size, *radius, to_local(group.world, point)));
        if let Some((group, _)) = clip {
            self.explanation.clip_labels.push((group.node, label(cx, group.node)));
        }
        let loss = loss
            .or((!placed.is_shown).then_some(Verdict::Hidden))
            .or((!placed.mask.intersects(mask)).then_some(Verdict::Masked))
            .or(clip.map(|(group, _)| Verdict::Clipped(group.node)));
        let lens =
            lens(cx, node).filter(|lens| rounded_box_contains(placed.size, lens.camera.corner_radius, local));
        if let Some(lens) = lens {
            let loss = loss.or((!lens.camera.interactive).then_some(Verdict::ClickThrough));
            self.note(node, path, point, local, loss, Verdict::Entered);
            self.enter(
                path,
                Step::camera(node),
                lens.camera.canvas,
                lens.to_canvas.transform_point2(local),
                lens.camera.mask,
                loss,
            );
        }
        let miss = match cx.get::<Collider>(node) {
            Ok(_) => (!is_hit(cx, node, placed.size, local, to_screen)).then_some(Verdict::OutsideCollider),
            Err(_) if lens.is_some() => return,
            Err(_) => Some(Verdict::NoCollider),
        };
        self.note(node, path, point, local, loss.or(miss), Verdict::Hit);
    }

    fn note(
        &mut self,
        node: NodeId,
        path: &HitPath,
        point: Vec2,
        local: Vec2,
        loss: Option<Verdict>,
        otherwise: Verdict,
    ) {
        let verdict = loss.or(self.stop).unwrap_or(otherwise);
        if verdict == Verdict::Hit {
            self.stop = Some(Verdict::Covered(node));
        }
        if !self.is_full() {
            self.explanation.candidates.push(Candidate {
                node,
                label: label(self.cx, node),
                path: path.clone(),
                point,
                local,
                verdict,
            });
        }
    }
}
