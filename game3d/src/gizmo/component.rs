//! The gizmo as a node: it follows its targets, and hears the pointer.

use glam::{Quat, Vec2, Vec3};
use rustc_hash::FxHashSet;
use viewfinder_core::extend::{Step, add_step_after, stages};
use viewfinder_core::{Component, Context, NodeId, Painter, Result, StateHasher};
use viewfinder_input::{
    BlocksGame, Click, Collider, Drag, DragEnd, DragStart, HitTest, HoverEnd, HoverMove, MouseButton, Press,
};

use super::drag::{Amount, GizmoDrag};
use super::handles::{Frame, Handle, Part, handles, part_at};
use super::settings::{GizmoMode, Snapping};
use super::sight::Sight;

/// How far a drag of a [`Gizmo`] has come. Each that begins is finished or cancelled once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GizmoPhase {
    /// Nothing has changed yet: the moment to begin an undo step.
    Began,
    /// The targets have been changed again.
    Changed,
    /// The button came up.
    Finished,
    /// Escape was pressed, or the drag ended where it began. The targets are as they were.
    Cancelled,
}

/// A [`Gizmo`] is being dragged. It bubbles from the gizmo.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GizmoDragged {
    /// How far the drag has come.
    pub phase: GizmoPhase,
    /// What it does.
    pub mode: GizmoMode,
    /// The nodes that it changes. Targets that go along with an ancestor are not among them.
    pub nodes: Vec<NodeId>,
    /// How far they have moved in the world since it began. On a canvas, z is 0.
    pub offset: Vec3,
    /// How far they have turned, in radians.
    pub angle: f32,
    /// By what they have been scaled along each axis.
    pub factor: Vec3,
}

/// Handles with which the user moves, turns or scales some nodes, in 3D or on a canvas.
///
/// Spawn it on the canvas that an eye paints, or that the 2D targets are on. As the child of a [`Camera`](viewfinder_core::Camera)
/// it works on what that camera shows, and keeps its size at any zoom. It is drawn over the view, and takes the pointer only
/// on its handles. Ctrl turns snapping on or off during a drag, and Escape cancels one.
#[derive(Clone, Default)]
#[must_use]
pub struct Gizmo {
    /// What it does.
    pub mode: GizmoMode,
    /// Whether it moves and turns along the first target's own axes, and not the world's.
    pub is_local: bool,
    /// Whether it snaps while Ctrl is not held.
    pub is_snapping: bool,
    /// The steps to which it snaps.
    pub snapping: Snapping,
    /// The nodes that it works on. Those that its view does not show are passed over.
    pub targets: Vec<NodeId>,
    handles: Vec<Handle>,
    hovered: Option<Part>,
    drag: Option<GizmoDrag>,
}

impl std::fmt::Debug for Gizmo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Gizmo").field(&self.mode).field(&self.targets).finish()
    }
}

#[derive(Clone)]
struct Listening;

impl Component for Listening {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

impl Gizmo {
    /// One that moves these nodes along the world's axes.
    pub fn new(targets: impl IntoIterator<Item = NodeId>) -> Self {
        Self { targets: targets.into_iter().collect(), ..Self::default() }
    }

    /// Doing this to them.
    pub fn with_mode(self, mode: GizmoMode) -> Self {
        Self { mode, ..self }
    }

    /// Snapping by these steps.
    pub fn with_snapping(self, snapping: Snapping) -> Self {
        Self { snapping, is_snapping: true, ..self }
    }

    /// The targets that it changes, and where it stands among them.
    fn frame(&self, cx: &Context, sight: &Sight) -> Option<(Frame, Vec<NodeId>)> {
        let shown = || self.targets.iter().copied().filter(|&node| sight.shows(cx, node));
        let all: FxHashSet<_> = shown().collect();
        let nodes: Vec<_> = shown().filter(|&node| !cx.ancestors(node).any(|it| all.contains(&it))).collect();
        let (_, own) = sight.pose(cx, *nodes.first()?)?;
        let sum: Vec3 = nodes.iter().filter_map(|&node| Some(sight.pose(cx, node)?.0)).sum();
        let rotation = if self.is_local || self.mode == GizmoMode::Scale { own } else { Quat::IDENTITY };
        Some((Frame { pivot: sum / nodes.len() as f32, rotation }, nodes))
    }
}

fn follow_all(cx: &mut Context) -> Result {
    for stage in stages(cx).to_vec() {
        cx.in_stage(stage, |cx| {
            let gizmos: Vec<_> = cx.iter::<Gizmo>().map(|(node, _)| node).collect();
            gizmos.into_iter().try_for_each(|node| follow(cx, node))
        })?;
    }
    Ok(())
}

fn follow(cx: &mut Context, node: NodeId) -> Result {
    let (gizmo, sight) = (cx.get::<Gizmo>(node)?, Sight::of(cx, node));
    let now = sight
        .and_then(|sight| Some(handles(&sight, gizmo.frame(cx, &sight)?.0, gizmo.mode)))
        .unwrap_or_default();
    if now != gizmo.handles {
        cx.get_mut_quietly::<Gizmo>(node)?.handles = now;
        cx.repaint(node);
    }
    if let Some(area) =
        sight.map(|sight| sight.area).filter(|area| cx.size(node).is_ok_and(|size| size != area.size()))
    {
        cx.set_position(node, area.min)?;
        cx.set_size(node, area.size())?;
    }
    Ok(())
}

fn hover(cx: &mut Context, point: Option<Vec2>) -> Result {
    let gizmo = cx.get::<Gizmo>(cx.node())?;
    let part = point.and_then(|point| part_at(&gizmo.handles, point));
    if part == gizmo.hovered {
        Ok(())
    } else {
        cx.get_mut::<Gizmo>(cx.node()).map(|gizmo| gizmo.hovered = part)
    }
}

fn announce(cx: &mut Context, drag: &GizmoDrag, phase: GizmoPhase) {
    let Amount { offset, angle, factor } = drag.amount;
    let nodes = drag.targets().collect();
    cx.bubble(cx.node(), GizmoDragged { phase, mode: drag.mode, nodes, offset, angle, factor });
}

fn begin(cx: &mut Context, start: &DragStart) -> Result {
    let gizmo = cx.get::<Gizmo>(cx.node())?;
    if start.button == MouseButton::Left
        && gizmo.drag.is_none()
        && let Some((sight, part)) = Sight::of(cx, cx.node()).zip(part_at(&gizmo.handles, start.start_local))
        && let Some((frame, nodes)) = gizmo.frame(cx, &sight)
    {
        let drag = GizmoDrag::begin(cx, &sight, frame, &nodes, (gizmo.mode, part), start.start_local);
        cx.consume_event();
        announce(cx, &drag, GizmoPhase::Began);
        cx.get_mut::<Gizmo>(cx.node())?.drag = Some(drag);
    }
    Ok(())
}

fn pull(cx: &mut Context, pointer: &Drag) -> Result {
    let gizmo = cx.get::<Gizmo>(cx.node())?;
    let snapping = (gizmo.is_snapping != pointer.modifiers.has_command()).then_some(gizmo.snapping);
    let Some((mut drag, sight)) = gizmo.drag.clone().zip(Sight::of(cx, cx.node())) else { return Ok(()) };
    if pointer.button == MouseButton::Left {
        cx.consume_event();
        if let Some(amount) =
            drag.amount_at(cx, &sight, pointer.local, snapping).filter(|&it| it != drag.amount)
        {
            drag.amount = amount;
            drag.apply(cx)?;
            announce(cx, &drag, GizmoPhase::Changed);
        }
        cx.get_mut_quietly::<Gizmo>(cx.node())?.drag = Some(drag);
    }
    Ok(())
}

fn finish(cx: &mut Context, end: &DragEnd) -> Result {
    let Some(mut drag) = cx.get_mut::<Gizmo>(cx.node())?.drag.take_if(|_| end.button == MouseButton::Left)
    else {
        return Ok(());
    };
    if end.is_cancelled {
        drag.amount = Amount::NONE;
    }
    announce(
        cx,
        &drag,
        if drag.amount == Amount::NONE { GizmoPhase::Cancelled } else { GizmoPhase::Finished },
    );
    if end.is_cancelled { drag.apply(cx) } else { Ok(()) }
}

/// What lies beneath must not take a press on a handle for one on itself.
fn keep(cx: &mut Context, button: MouseButton) -> Result {
    if button == MouseButton::Left {
        cx.consume_event();
    }
    Ok(())
}

impl Component for Gizmo {
    const IS_TRANSIENT: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        add_step_after(cx, Step::SyncMeshes, follow_all);
        if cx.has::<Listening>(node) {
            return Ok(());
        }
        let on_handle = HitTest(|cx, node, point| {
            cx.get::<Self>(node).is_ok_and(|it| part_at(&it.handles, point).is_some())
        });
        cx.insert(node, (Listening, Collider::rect(), on_handle, BlocksGame))?;
        cx.listen(node, |cx, moved: &HoverMove| hover(cx, Some(moved.local)))?;
        cx.listen(node, |cx, _: &HoverEnd| hover(cx, None))?;
        cx.listen(node, |cx, press: &Press| keep(cx, press.button))?;
        cx.listen(node, |cx, click: &Click| keep(cx, click.button))?;
        cx.listen(node, begin)?;
        cx.listen(node, pull)?;
        cx.listen(node, finish).map(drop)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let dragged = self.drag.as_ref().map(|drag| drag.part);
        for handle in self.handles.iter().filter(|handle| dragged.is_none_or(|part| part == handle.part)) {
            handle.paint(painter, dragged.or(self.hovered) == Some(handle.part));
        }
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add((
            self.mode,
            self.is_local,
            self.is_snapping,
            self.targets.len(),
            self.drag.as_ref().map(|it| it.part),
        ));
    }
}
