//! The walk from a point of one canvas down through its cameras, from the top of the picture to the bottom.

use std::ops::ControlFlow;

use glam::Vec2;
use viewfinder_core::extend::Slot;
use viewfinder_core::internal::cameras::picture_revision;
use viewfinder_core::{CanvasId, Context, Mask, NodeId};

use super::canvas_index::CanvasIndex;
use super::hit::{Hit, HitPath, INLINE_STEPS, Step};
use super::hit_test::{Picker, Touch};
use super::screen_sized;
use super::underlay::SurfacePoint;

/// Something that the walk meets.
#[derive(Clone, Copy)]
pub(crate) enum WalkItem {
    /// The extent of a canvas, before anything on it.
    Canvas,
    Node {
        node: NodeId,
        local: Vec2,
        surface: Option<SurfacePoint>,
    },
    /// An opaque background or a 3D view, after everything on it.
    Floor,
}

impl WalkItem {
    #[inline]
    pub fn into_hit(self, path: &HitPath, point: Vec2) -> Option<Hit> {
        let Self::Node { node, local, surface } = self else { return None };
        Some(Hit { node, local, point, path: path.copied(), surface })
    }
}

struct Walk<'a, V> {
    picker: Picker<'a>,
    path: HitPath,
    visit: V,
}

/// Calls `visit` with what lies at a point of the path's canvas, from the top down, until it breaks. Each call gets
/// the path and the point on that path's canvas.
#[inline]
pub(crate) fn walk(
    cx: &Context,
    path: HitPath,
    point: Vec2,
    visit: impl FnMut(WalkItem, &HitPath, Vec2) -> ControlFlow<()>,
) {
    if let Some(picker) = Picker::of(cx) {
        _ = Walk { picker, path, visit }.canvas(point, Mask::ALL);
    }
}

impl<V: FnMut(WalkItem, &HitPath, Vec2) -> ControlFlow<()>> Walk<'_, V> {
    /// The canvas graph has no cycles and a limited depth, which bounds this recursion.
    fn canvas(&mut self, point: Vec2, mask: Mask) -> ControlFlow<()> {
        let (picker @ Picker { cx, index, .. }, id) = (self.picker, self.path.canvas());
        let Some(canvas) = cx.canvas(id).ok().filter(|canvas| canvas.rect().contains(point)) else {
            return ControlFlow::Continue(());
        };
        (self.visit)(WalkItem::Canvas, &self.path, point)?;
        match index.of(id) {
            Some(nodes) if nodes.screen_sized > 0 => self.nodes_and_handles(nodes, point, mask)?,
            Some(nodes) => nodes.visit_point(picker.records(), point, &index.has_overdrawn, &mut |slot| {
                self.node(slot, point, mask)
            })?,
            None => {}
        }
        let underlay = picker.underlay(id);
        if let Some(underlay) = underlay {
            (underlay.answer)(cx, id, point, mask, &mut |hit| {
                if let Some((step, canvas, inner)) = hit.worn {
                    self.enter(step.into(), canvas, inner, Mask::ALL)?;
                }
                (self.visit)(
                    WalkItem::Node { node: hit.node, local: hit.local, surface: Some(hit.surface) },
                    &self.path,
                    point,
                )
            })?;
        }
        if underlay.is_some() || canvas.background().is_opaque() {
            (self.visit)(WalkItem::Floor, &self.path, point)?;
        }
        ControlFlow::Continue(())
    }

    /// Visits a canvas's nodes, with those that keep their size on screen in their places among the others.
    #[inline(never)]
    fn nodes_and_handles(&mut self, nodes: &CanvasIndex, point: Vec2, mask: Mask) -> ControlFlow<()> {
        let (picker, records) = (self.picker, self.picker.records());
        let mut handles = screen_sized::hits(picker, nodes, &self.path, point, mask);
        let item = |(node, local)| WalkItem::Node { node, local, surface: None };
        nodes.visit_point(records, point, &picker.index.has_overdrawn, &mut |slot| {
            while let Some(handle) = handles.pop_if(|top| records.compare(Slot::of(top.0), slot).is_gt()) {
                (self.visit)(item(handle), &self.path, point)?;
            }
            self.node(slot, point, mask)
        })?;
        handles.into_iter().rev().try_for_each(|handle| (self.visit)(item(handle), &self.path, point))
    }

    #[inline]
    fn enter(&mut self, step: Step, canvas: CanvasId, point: Vec2, mask: Mask) -> ControlFlow<()> {
        let host = self.path.canvas();
        self.path.push(step, canvas);
        let flow = self.canvas(point, mask);
        self.path.pop(host);
        flow
    }

    #[inline]
    fn node(&mut self, slot: Slot, point: Vec2, mask: Mask) -> ControlFlow<()> {
        let Some(Touch { node, local, portal, is_hit }) = self.picker.touch(slot, point, mask) else {
            return ControlFlow::Continue(());
        };
        if let Some(portal) = portal {
            self.enter(
                Step::camera(node),
                portal.canvas,
                portal.inward.transform_point2(point),
                portal.mask,
            )?;
        }
        if is_hit {
            (self.visit)(WalkItem::Node { node, local, surface: None }, &self.path, point)?;
        }
        ControlFlow::Continue(())
    }
}

/// A node with a point in its own space, and where a ray met it if it is a 3D node.
type Target = (NodeId, Vec2, Option<SurfacePoint>);

/// Gives `make` the first thing that a walk from a canvas meets: its path, the point there, and the node unless it is a
/// floor. Pointer events and [`pick`](super::query::Picking::pick) both come here.
///
/// The topmost candidate of each canvas nearly always leads straight to the answer. Following it needs no way back,
/// which makes it twice as fast as the walk; where it leads nowhere and more may lie beneath, the walk decides.
#[inline(always)]
fn topmost<T>(
    cx: &Context,
    root: CanvasId,
    start: Vec2,
    make: impl Fn(HitPath, Vec2, Option<Target>) -> Option<T>,
) -> Option<T> {
    let picker = Picker::of(cx)?;
    let (mut canvas, mut point, mut mask, mut has_more) = (root, start, Mask::ALL, false);
    let (mut cameras, mut floor) = ([NodeId::default(); INLINE_STEPS], None);
    for depth in (0..INLINE_STEPS).take_while(|_| picker.is_current) {
        let Some(extent) = cx.canvas(canvas).ok().filter(|extent| extent.rect().contains(point)) else {
            break;
        };
        if extent.background().is_opaque() {
            (floor, has_more) = (Some((depth, canvas, point)), false);
        }
        let (top, is_alone) = match picker.index.of(canvas) {
            Some(nodes) if nodes.screen_sized > 0 => break,
            Some(nodes) => picker.top(nodes, point),
            None => (None, true),
        };
        let Some(slot) = top else {
            if has_more || picker.underlay(canvas).is_some() {
                break;
            }
            let (depth, canvas, point) = floor?;
            return make(HitPath::through(root, cameras, depth, canvas), point, None);
        };
        // The touch's own id comes back through memory in two halves, and reading it whole stalls the processor.
        let node = slot.node(picker.index.records[slot.index()].generation);
        match picker.touch(slot, point, mask) {
            Some(Touch { portal: Some(portal), is_hit, .. }) => {
                has_more |= is_hit || !is_alone || picker.underlay(canvas).is_some();
                cameras[depth] = node;
                (canvas, point, mask) = (portal.canvas, portal.inward.transform_point2(point), portal.mask);
            }
            Some(Touch { local, is_hit: true, .. }) => {
                return make(
                    HitPath::through(root, cameras, depth, canvas),
                    point,
                    Some((node, local, None)),
                );
            }
            _ => break,
        }
    }
    topmost_of_walk(cx, root, start, make)
}

#[inline(never)]
fn topmost_of_walk<T>(
    cx: &Context,
    root: CanvasId,
    start: Vec2,
    make: impl Fn(HitPath, Vec2, Option<Target>) -> Option<T>,
) -> Option<T> {
    let mut top = None;
    walk(cx, HitPath::direct(root), start, |met, path, point| {
        top = match met {
            WalkItem::Canvas => return ControlFlow::Continue(()),
            WalkItem::Node { node, local, surface } => {
                make(path.copied(), point, Some((node, local, surface)))
            }
            WalkItem::Floor => make(path.copied(), point, None),
        };
        ControlFlow::Break(())
    });
    top
}

/// The first node that a walk from a canvas meets, unless a floor comes first.
#[inline]
pub(super) fn first_hit(cx: &Context, root: CanvasId, start: Vec2) -> Option<Hit> {
    topmost(cx, root, start, |path, point, target| {
        target.map(|(node, local, surface)| Hit { node, local, point, path, surface })
    })
}

/// Where a pointer lands: on a node, on a floor, or else on the canvas where it started.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Landing {
    pub path: HitPath,
    pub node: Option<Target>,
}

/// The last point of the screen that was picked, with the picture's revision then. The world settles before and after
/// each event, and each time asks what is under the pointer.
#[derive(Clone, Default)]
struct LastLanding(Option<(Vec2, u64, Landing)>);
viewfinder_core::resource!(LastLanding, Cache);

impl Landing {
    /// Where a pointer at this point of a window's screen lands.
    pub fn at(cx: &mut Context, screen: CanvasId, point: Vec2) -> Self {
        let (screen, revision) = (HitPath::direct(screen), picture_revision(cx));
        let last = cx.resource_mut::<LastLanding>().0.as_ref();
        if let Some((.., landing)) =
            last.filter(|it| (it.0, it.1, it.2.path.root()) == (point, revision, screen.root()))
        {
            return landing.clone();
        }
        let landing = Self::first(cx, screen.root(), point).unwrap_or(Self { path: screen, node: None });
        let is_current = Picker::of(cx).is_some_and(|picker| picker.is_current);
        cx.resource_mut::<LastLanding>().0 = is_current.then(|| (point, revision, landing.clone()));
        landing
    }

    /// The first node or floor at a point of a canvas.
    pub fn first(cx: &Context, root: CanvasId, point: Vec2) -> Option<Self> {
        topmost(cx, root, point, |path, _, node| Some(Self { path, node }))
    }

    pub fn target(&self) -> Option<NodeId> {
        self.node.map(|(node, ..)| node)
    }

    /// The first place that `accept` takes: it is given each node, and `None` for each floor.
    pub fn find(
        cx: &Context,
        start: HitPath,
        point: Vec2,
        accept: impl Fn(Option<NodeId>) -> bool,
    ) -> Option<Self> {
        let mut found = None;
        walk(cx, start, point, |met, path, _| {
            let node = match met {
                WalkItem::Canvas => return ControlFlow::Continue(()),
                WalkItem::Node { node, local, surface } => Some((node, local, surface)),
                WalkItem::Floor => None,
            };
            if !accept(node.map(|(node, ..)| node)) {
                return ControlFlow::Continue(());
            }
            found = Some(Self { path: path.copied(), node });
            ControlFlow::Break(())
        });
        found
    }
}
