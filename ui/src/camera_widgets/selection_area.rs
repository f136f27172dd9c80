//! Selecting and moving the things on a canvas, as an editor does.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::{
    Component, Context, NodeId, Painter, Rect, Result, Shape, StateHasher, Stroke, Unsaved,
};
use viewfinder_input::{
    Click, Collider, Drag, DragEnd, DragStart, Modifiers, MouseButton, Picking, Pointer, PointerId, Press,
};

use crate::{Ui, UiPainter, ValueWidget};

/// Lets a node in a [`SelectionArea`] be selected and moved, and outlines it while it is selected. It gets a collider,
/// unless it has one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Selectable {
    radius: f32,
    #[serde(skip)]
    is_selected: bool,
}

impl Selectable {
    /// With a square outline.
    pub fn new() -> Self {
        Self::default()
    }

    /// With an outline whose corners have this radius.
    pub fn rounded(radius: f32) -> Self {
        Self { radius, is_selected: false }
    }

    /// Whether it is selected.
    pub fn is_selected(&self) -> bool {
        self.is_selected
    }
}

impl Component for Selectable {
    fn validate(&self) -> Result {
        require_finite(self.radius.is_finite(), "the radius of a selection's outline")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let collider =
            (!cx.has::<Collider>(node)).then(|| cx.get(node).map_or(Collider::rect(), Collider::matching));
        cx.insert(node, collider)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        if self.is_selected {
            painter.stroke_rect(
                painter.bounds(),
                self.radius,
                Stroke::new(2.0, painter.theme().accent).screen_sized(),
            );
        }
    }
}

/// The selected nodes of a [`SelectionArea`] were moved. It bubbles from the area, at each step of a drag and at its end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SelectionMoved {
    /// The area.
    pub node: NodeId,
    /// Each node that moved, and its world position before the drag.
    pub starts: Vec<(NodeId, Vec2)>,
    /// How far they all are from there. It is zero at the end of a drag that was cancelled.
    pub offset: Vec2,
    /// Whether the move is over: the moment to add an undo step.
    pub is_finished: bool,
}

/// The backdrop of an editor's canvas, whose [`Selectable`] descendants the user selects and moves, through any camera.
///
/// A click selects one, and with Shift or Ctrl adds or takes one. A drag from the backdrop selects what its box touches,
/// and a drag from a selected node moves them all. Escape cancels either. Its value is the selected nodes, sorted.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct SelectionArea {
    selected: Vec<NodeId>,
    /// Those that are outlined.
    shown: Vec<NodeId>,
    is_confining: bool,
    grid: Option<f32>,
}

#[derive(Clone)]
enum Gesture {
    Move(Vec<(NodeId, Vec2)>, Vec2),
    /// The box, and what stays selected whatever that touches.
    Marquee(NodeId, Vec<NodeId>),
}

impl Component for Gesture {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

#[derive(Clone)]
struct Listening;

impl Component for Listening {
    const IS_PRIVATE: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);
}

impl SelectionArea {
    /// An area with nothing selected. It is as large as its node.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps what is moved inside its own box.
    pub fn confining(self) -> Self {
        Self { is_confining: true, ..self }
    }

    /// Moves things by whole multiples of this step.
    pub fn snapping(self, step: f32) -> Self {
        Self { grid: Some(step), ..self }
    }

    /// The selected nodes, sorted.
    pub fn selected(&self) -> &[NodeId] {
        &self.selected
    }

    /// Moves an area's selected nodes as a whole drag would, as for an arrow key.
    pub fn move_selection(cx: &mut Context, area: NodeId, offset: Vec2) -> Result {
        shift(cx, area, &starts(cx, area)?, offset, true).map(drop)
    }
}

/// The selected nodes and where they are, without those that move with a selected ancestor.
fn starts(cx: &Context, area: NodeId) -> Result<Vec<(NodeId, Vec2)>> {
    let selected = cx.get::<SelectionArea>(area)?.selected();
    let moves = |&node: &NodeId| {
        cx.is_alive(node) && cx.ancestors(node).all(|it| selected.binary_search(&it).is_err())
    };
    selected.iter().copied().filter(moves).map(|node| Ok((node, cx.world_position(node)?))).collect()
}

/// Puts nodes as near to this far from their starts as the area allows, and returns how far that is.
fn shift(
    cx: &mut Context,
    area: NodeId,
    starts: &[(NodeId, Vec2)],
    wanted: Vec2,
    is_finished: bool,
) -> Result<Vec2> {
    let &SelectionArea { is_confining, grid, .. } = cx.get(area)?;
    let starts: Vec<_> = starts.iter().copied().filter(|start| cx.is_alive(start.0)).collect();
    let mut offset = grid.map_or(wanted, |step| (wanted / step).round() * step);
    if is_confining {
        let at_start = |&(node, start): &(NodeId, Vec2)| {
            Some(cx.world_bounds(node).ok()?.translated(start - cx.world_position(node).ok()?))
        };
        let (held, room) = (starts.iter().filter_map(at_start).reduce(Rect::union), cx.world_bounds(area)?);
        // What is outside already goes no farther out.
        offset = held.map_or(offset, |held| {
            offset.clamp((room.min - held.min).min(Vec2::ZERO), (room.max - held.max).max(Vec2::ZERO))
        });
    }
    starts.iter().try_for_each(|&(node, start)| cx.set_world_position(node, start + offset))?;
    cx.bubble(area, SelectionMoved { node: area, starts, offset, is_finished });
    Ok(offset)
}

/// The selectable node of this area that is, or holds, a node.
fn selectable(cx: &Context, area: NodeId, node: NodeId) -> Option<NodeId> {
    let mut inward = std::iter::once(node).chain(cx.ancestors(node)).filter(|&it| it != area);
    inward.find(|&it| cx.has::<Selectable>(it)).filter(|&it| cx.is_within(it, area))
}

fn adds(pointer: &Pointer) -> bool {
    pointer.modifiers.shift || pointer.modifiers.has_command()
}

fn press(cx: &mut Context, press: &Press) -> Result {
    let area = cx.node();
    let mut nodes = cx.get::<SelectionArea>(area)?.value();
    match (press.target.and_then(|target| selectable(cx, area, target)), press.button) {
        (_, MouseButton::Middle) | (None, MouseButton::Right) => {}
        (Some(node), MouseButton::Left) if adds(press) && nodes.contains(&node) => {
            nodes.retain(|&it| it != node)
        }
        (Some(node), _) if nodes.contains(&node) => {}
        (node, _) if adds(press) => nodes.extend(node),
        // A finger may be about to pan.
        (None, _) if press.id != PointerId::Mouse => {}
        (node, _) => nodes = node.into_iter().collect(),
    }
    SelectionArea::change(cx, area, nodes)
}

/// A press on a selected node keeps the others, for a drag. Its click does not.
fn click(cx: &mut Context, click: &Click) -> Result {
    if click.button != MouseButton::Left || click.modifiers != Modifiers::NONE {
        return Ok(());
    }
    let node = click.target.and_then(|target| selectable(cx, cx.node(), target));
    SelectionArea::change(cx, cx.node(), node.into_iter().collect())
}

fn start(cx: &mut Context, drag: &DragStart) -> Result {
    let area = cx.node();
    let gesture = match drag.target.and_then(|target| selectable(cx, area, target)) {
        // What is not taken here pans the view.
        _ if drag.button != MouseButton::Left || cx.has::<Gesture>(area) => return Ok(()),
        None if drag.id != PointerId::Mouse => return Ok(()),
        Some(_) => Gesture::Move(starts(cx, area)?, Vec2::ZERO),
        None => {
            let (accent, canvas) = (cx.theme().accent, cx.canvas_of(area)?);
            let mut frame = Shape::new(accent.faded(0.14));
            frame.set_border(Stroke::new(1.5, accent).screen_sized());
            let frame = cx.spawn((frame, Unsaved));
            let frame = frame.on(canvas).layer(i32::MAX).try_id()?;
            SelectionArea::begin_edit(cx, area)?;
            Gesture::Marquee(frame, cx.get::<SelectionArea>(area)?.value())
        }
    };
    cx.consume_event();
    cx.insert(area, gesture)
}

fn follow(cx: &mut Context, drag: &Drag) -> Result {
    let (area, canvas) = (cx.node(), cx.canvas_of(cx.node())?);
    if drag.button != MouseButton::Left || !cx.has::<Gesture>(area) {
        return Ok(());
    }
    // Over another view of the canvas, a move goes on in that one.
    let point =
        cx.pick_under(drag).filter(|hit| hit.path.canvas() == canvas).map_or(drag.point, |hit| hit.point);
    cx.with(area, |cx, gesture: &mut Gesture| match gesture {
        Gesture::Move(starts, offset) => {
            shift(cx, area, starts, point - drag.start, false).map(|now| *offset = now)
        }
        Gesture::Marquee(frame, kept) => {
            let rect = Rect::from_corners(drag.start, drag.point);
            cx.set_position(*frame, rect.min)?;
            cx.set_size(*frame, rect.size())?;
            let touched =
                cx.pick_area(canvas, rect).into_iter().filter_map(|node| selectable(cx, area, node));
            SelectionArea::change(cx, area, touched.chain(kept.iter().copied()).collect())
        }
    })
}

fn finish(cx: &mut Context, end: &DragEnd) -> Result {
    let area = cx.node();
    match (end.button == MouseButton::Left).then(|| cx.remove::<Gesture>(area).ok()).flatten() {
        Some(Gesture::Move(starts, offset)) => {
            starts
                .iter()
                .filter(|_| end.is_cancelled)
                .for_each(|&(node, start)| _ = cx.set_world_position(node, start));
            let offset = if end.is_cancelled { Vec2::ZERO } else { offset };
            cx.bubble(area, SelectionMoved { node: area, starts, offset, is_finished: true });
            Ok(())
        }
        Some(Gesture::Marquee(frame, _)) => {
            cx.despawn(frame);
            if end.is_cancelled {
                SelectionArea::cancel_edit(cx, area)
            } else {
                SelectionArea::commit_edit(cx, area)
            }
        }
        None => Ok(()),
    }
}

impl ValueWidget for SelectionArea {
    type Value = Vec<NodeId>;

    fn value(&self) -> Vec<NodeId> {
        self.selected.clone()
    }

    fn set_value(&mut self, mut nodes: Vec<NodeId>) {
        nodes.sort_unstable();
        nodes.dedup();
        self.selected = nodes;
    }
}

impl Component for SelectionArea {
    const IS_UI: bool = true;
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn validate(&self) -> Result {
        require_finite(self.grid.is_none_or(f32::is_normal), "the step that a selection snaps to")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        if cx.has::<Listening>(node) {
            return Ok(());
        }
        cx.insert(node, (Listening, (!cx.has::<Collider>(node)).then(Collider::rect)))?;
        cx.listen_while_enabled(node, press)?;
        cx.listen_while_enabled(node, click)?;
        cx.listen_while_enabled(node, start)?;
        cx.listen(node, follow)?;
        cx.listen(node, finish).map(drop)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        let selected = cx.get::<Self>(node)?.value();
        let before = std::mem::replace(&mut cx.get_mut_quietly::<Self>(node)?.shown, selected.clone());
        for &other in before.iter().chain(&selected) {
            let is_selected = selected.binary_search(&other).is_ok();
            if cx.get::<Selectable>(other).is_ok_and(|it| it.is_selected != is_selected) {
                cx.get_mut::<Selectable>(other)?.is_selected = is_selected;
            }
        }
        Ok(())
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(&self.selected);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use viewfinder_input::InputEvent::{KeyDown, KeyUp, MouseDown, MouseMoved, MouseUp};
    use viewfinder_input::Key;

    use super::*;
    use crate::Viewport;
    use crate::testing::TestUi;

    /// Three boxes of 20 at x = 20, 60 and 100, seen at twice their size.
    fn board() -> TestUi {
        TestUi::new(|cx| {
            let canvas = cx.add_canvas(1000.0, 1000.0)?;
            cx.spawn(SelectionArea::new().confining()).name("area").on(canvas).size(1000.0, 1000.0).children(
                |cx| {
                    for (name, x) in [("a", 20.0), ("b", 60.0), ("c", 100.0)] {
                        cx.spawn(Selectable::new()).name(name).at(x, 20.0).size(20.0, 20.0);
                    }
                },
            );
            cx.spawn(Viewport::new(canvas).zoomed(2.0).panning_at_edges()).size(400.0, 300.0).finish()
        })
    }

    fn selected(ui: &TestUi) -> String {
        let is_selected = |name: &&str| ui.get::<Selectable>(ui.find(name).unwrap()).unwrap().is_selected();
        ["a", "b", "c"].into_iter().filter(is_selected).collect()
    }

    #[test]
    fn a_box_and_shift_select_several_which_move_together_and_stay_inside() {
        let mut ui = board();
        ui.drag(vec2(30.0, 100.0), vec2(130.0, 70.0));
        assert_eq!(selected(&ui), "ab");
        ui.input([KeyDown(Key::ShiftLeft, None)]);
        ui.click("a");
        ui.click("c");
        ui.input([KeyUp(Key::ShiftLeft)]);
        ui.record::<SelectionMoved>();
        ui.drag(vec2(220.0, 60.0), vec2(40.0, 100.0));
        assert_eq!(
            (selected(&ui), ui.bounds("b").min, ui.bounds("a").min.x),
            ("bc".into(), vec2(0.0, 40.0), 20.0)
        );
        let last = ui.heard::<SelectionMoved>().pop().unwrap();
        assert_eq!((last.is_finished, last.offset, last.starts.len()), (true, vec2(-60.0, 20.0), 2));
        ui.click("c");
        assert_eq!(selected(&ui), "c");
    }

    #[test]
    fn a_drag_that_rests_at_the_edge_pans_on_and_escape_puts_all_back() {
        let mut ui = board();
        ui.input([MouseMoved(vec2(60.0, 60.0)), MouseDown(MouseButton::Left), MouseMoved(vec2(398.0, 60.0))]);
        let before = ui.bounds("a").min;
        ui.run_ticks(30);
        assert!(ui.bounds("a").min.x > before.x + 100.0 && ui.bounds("a").min.y == before.y);
        ui.keys(&[Key::Escape]);
        ui.input([MouseUp(MouseButton::Left)]);
        ui.run_ticks(2);
        assert!(ui.bounds("a").min == vec2(20.0, 20.0) && ui.is_idle());
    }
}
