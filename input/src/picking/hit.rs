//! Hits, and the paths by which they were reached.

use glam::{Affine2, Vec2};
use smallvec::SmallVec;
use viewfinder_core::extend::{Slot, placement};
use viewfinder_core::internal::cameras::{Lens, at_screen_size, lens, screen_sized_pivot, try_invert};
use viewfinder_core::{CanvasId, Context, NodeId, Rect};

use super::index::underlay;
use super::underlay::{MeshStep, SurfacePoint};

/// A path of up to this many steps needs no allocation.
pub(super) const INLINE_STEPS: usize = 4;

/// A node under a point. One node can be on screen several times, so a hit says by which path it was reached.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The node.
    pub node: NodeId,
    /// The point in the node's own space; for a 3D node, its texture coordinates.
    pub local: Vec2,
    /// The point on the canvas where the node is seen.
    pub point: Vec2,
    /// The way from the canvas that was asked to that one.
    pub path: HitPath,
    /// Where the ray met it, if it is a 3D node.
    pub surface: Option<SurfacePoint>,
}

impl Hit {
    /// The root of the 3D model that the node is a part of, or hangs under.
    pub fn model(&self) -> Option<NodeId> {
        self.surface?.model
    }
}

/// A camera, or a mesh that wears a canvas if `view` names a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub node: NodeId,
    view: NodeId,
    part: u32,
}

impl From<MeshStep> for Step {
    fn from(step: MeshStep) -> Self {
        Self { node: step.mesh, view: step.view, part: step.part }
    }
}

/// A camera that is shown: the canvas it is on, its lens, and the map from its space to that canvas.
pub(super) fn shown_camera(cx: &Context, node: NodeId) -> Option<(CanvasId, Lens, Affine2)> {
    let placed = placement(cx, Slot::of(node)).filter(|placed| placed.node == node && placed.is_shown)?;
    Some((placed.canvas, lens(cx, node)?, placed.world))
}

impl Step {
    #[inline]
    pub fn camera(node: NodeId) -> Self {
        Self { node, view: NodeId::default(), part: 0 }
    }

    pub fn as_mesh(self) -> Option<MeshStep> {
        (self.view != NodeId::default()).then_some(MeshStep {
            view: self.view,
            mesh: self.node,
            part: self.part,
        })
    }

    /// The canvases before and after it.
    pub fn ends(self, cx: &Context) -> Option<(CanvasId, CanvasId)> {
        match self.as_mesh() {
            Some(step) => (underlay(cx)?.ends)(cx, step),
            None => shown_camera(cx, self.node).map(|(host, lens, _)| (host, lens.camera.canvas)),
        }
    }

    pub fn inward(self, cx: &Context, point: Vec2) -> Option<Vec2> {
        let mapped = match self.as_mesh() {
            Some(step) => (underlay(cx)?.inward)(cx, step, point)?,
            None => {
                let (_, lens, world) = shown_camera(cx, self.node)?;
                (lens.to_canvas * try_invert(world)?).transform_point2(point)
            }
        };
        mapped.is_finite().then_some(mapped)
    }

    fn outward(self, cx: &Context, point: Vec2) -> Option<Vec2> {
        let mapped = match self.as_mesh() {
            Some(step) => (underlay(cx)?.outward)(cx, step, point)?,
            None => {
                let (_, lens, world) = shown_camera(cx, self.node)?;
                world.transform_point2(lens.from_canvas.transform_point2(point))
            }
        };
        mapped.is_finite().then_some(mapped)
    }
}

/// A way from one canvas, usually the screen, to another: through cameras, and through meshes that wear canvases.
///
/// It maps points both ways, also beyond the bounds of its steps, by where those are now. The mapping need not be
/// affine, and gives `None` once a step is gone or hidden.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HitPath {
    root: CanvasId,
    canvas: CanvasId,
    steps: SmallVec<[Step; INLINE_STEPS]>,
}

impl HitPath {
    /// The path from a canvas to itself.
    #[inline]
    pub fn direct(canvas: CanvasId) -> Self {
        Self { root: canvas, canvas, steps: SmallVec::new() }
    }

    /// The path through the first `depth` of these cameras.
    #[inline(always)]
    pub(super) fn through(
        root: CanvasId,
        cameras: [NodeId; INLINE_STEPS],
        depth: usize,
        canvas: CanvasId,
    ) -> Self {
        Self { root, canvas, steps: SmallVec::from_buf_and_len(cameras.map(Step::camera), depth) }
    }

    /// The canvas where it starts.
    pub fn root(&self) -> CanvasId {
        self.root
    }

    /// The canvas where it ends.
    #[inline]
    pub fn canvas(&self) -> CanvasId {
        self.canvas
    }

    /// The camera or mesh node of each step, from the root on.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator {
        self.steps.iter().map(|step| step.node)
    }

    /// Whether all its steps are still there, and still lead from its root to its canvas.
    pub fn is_intact(&self, cx: &Context) -> bool {
        let follow = |at, step: &Step| step.ends(cx).filter(|ends| ends.0 == at).map(|ends| ends.1);
        self.steps.iter().try_fold(self.root, follow) == Some(self.canvas)
            && [self.root, self.canvas].into_iter().all(|canvas| cx.canvas(canvas).is_ok())
    }

    /// A point of its root, on its canvas.
    pub fn to_canvas(&self, cx: &Context, point: Vec2) -> Option<Vec2> {
        self.steps.iter().try_fold(point, |point, step| step.inward(cx, point))
    }

    /// A point of its canvas, on its root.
    pub fn to_root(&self, cx: &Context, point: Vec2) -> Option<Vec2> {
        self.steps.iter().rev().try_fold(point, |point, step| step.outward(cx, point))
    }

    /// How many logical pixels of the screen a unit of its canvas covers, along each of the canvas's axes. Divide by it
    /// to turn a distance on screen, such as that within which things snap, into one on the canvas.
    ///
    /// The screen is that of the canvas's own stage, and a canvas that a mesh wears counts as a screen too.
    pub fn zoom(&self, cx: &Context) -> Vec2 {
        self.steps.iter().fold(Vec2::ONE, |host, step| {
            let camera = shown_camera(cx, step.node).filter(|_| step.as_mesh().is_none());
            camera.map_or(Vec2::ONE, |(_, lens, world)| lens.zoom(host, world))
        })
    }

    /// From a node's space to its canvas, as it is drawn at the end of this path. That is the node's world transform,
    /// unless it is [`ScreenSized`](viewfinder_core::ScreenSized).
    pub fn transform_of(&self, cx: &Context, node: NodeId) -> Option<Affine2> {
        let world = cx.world_transform(node).ok()?;
        let pivot = screen_sized_pivot(cx, node);
        Some(pivot.map_or(world, |pivot| at_screen_size(world, pivot, pivot, self.zoom(cx).recip())))
    }

    /// The bounds, on its root, of a rectangle in the space of a node on its canvas.
    pub fn bounds_on_root(&self, cx: &Context, node: NodeId, rect: Rect) -> Option<Rect> {
        let world = self.transform_of(cx, node)?;
        let [a, b, c, d] = rect.corners().map(|corner| self.to_root(cx, world.transform_point2(corner)));
        Some(Rect::around([a?, b?, c?, d?]))
    }

    /// Its first part, as far as a canvas that it passes through.
    pub fn up_to(&self, cx: &Context, canvas: CanvasId) -> Option<Self> {
        let steps = SmallVec::from_slice(&self.steps[..self.steps_before(cx, canvas)?]);
        Some(Self { root: self.root, canvas, steps })
    }

    /// Its last part, from a canvas that it passes through, such as the screen of a stage in a window.
    pub fn starting_at(&self, cx: &Context, canvas: CanvasId) -> Option<Self> {
        let steps = SmallVec::from_slice(&self.steps[self.steps_before(cx, canvas)?..]);
        Some(Self { root: canvas, canvas: self.canvas, steps })
    }

    fn steps_before(&self, cx: &Context, canvas: CanvasId) -> Option<usize> {
        if canvas == self.canvas {
            return Some(self.steps.len());
        }
        self.steps.iter().position(|step| step.ends(cx).is_some_and(|(before, _)| before == canvas))
    }

    #[inline]
    pub(crate) fn push(&mut self, step: Step, canvas: CanvasId) {
        self.steps.push(step);
        self.canvas = canvas;
    }

    /// Takes the last step back, to the canvas that it came from.
    #[inline]
    pub(crate) fn pop(&mut self, canvas: CanvasId) {
        self.steps.pop();
        self.canvas = canvas;
    }

    pub(super) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(crate) fn last_step(&self) -> Option<Step> {
        self.steps.last().copied()
    }

    /// A copy that is quicker than a clone for the short paths that most picks have.
    #[inline]
    pub(crate) fn copied(&self) -> Self {
        match self.steps[..] {
            [] => Self::direct(self.canvas),
            [step] => Self { steps: SmallVec::from_buf_and_len([step; INLINE_STEPS], 1), ..*self },
            _ => Self { steps: SmallVec::from_slice(&self.steps), ..*self },
        }
    }

    /// This path with one more step at its start.
    pub(crate) fn entered_from(&self, root: CanvasId, step: Step) -> Self {
        Self {
            root,
            canvas: self.canvas,
            steps: std::iter::once(step).chain(self.steps.iter().copied()).collect(),
        }
    }
}
