//! Two panes that share their room.

use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::{Component, Context, NodeId, Rect, Result, StateHasher};

use super::divider::{Divider, DividerDrag, DividerMoved};
use crate::{Align, Layout, Role, Semantics, Theme, Track, Ui, ValueWidget, Widget};

/// Shares its box between its two children. Its value is the first one's share, from 0 to 1.
///
/// The divider between them is dragged, or takes the focus and the arrows.
///
/// Where splitters are nested to make three or more panes in a line, a divider changes only the two that touch it, and
/// when the outer splitter is resized the middle pane takes the difference. [`Changed`](crate::Changed) is sent for each
/// share that this changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "SplitterFields", into = "SplitterFields")]
#[must_use]
pub struct Splitter {
    axis: usize,
    share: f32,
    least: f32,
    divider: NodeId,
    /// Its length along the axis, for which `share` is meant.
    length: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Splitter", deny_unknown_fields)]
struct SplitterFields {
    #[serde(default)]
    column: bool,
    #[serde(default)]
    value: Option<f32>,
    #[serde(default)]
    min_pane: Option<f32>,
}

impl From<Splitter> for SplitterFields {
    fn from(Splitter { axis, share, least, .. }: Splitter) -> Self {
        Self { column: axis == 1, value: Some(share), min_pane: Some(least) }
    }
}

impl From<SplitterFields> for Splitter {
    fn from(SplitterFields { column, value, min_pane }: SplitterFields) -> Self {
        let plain = Self::row(value.unwrap_or(0.5));
        Self { axis: column.into(), least: min_pane.unwrap_or(plain.least), ..plain }
    }
}

impl Splitter {
    /// Side by side, with this share for the left one.
    pub fn row(share: f32) -> Self {
        Self { axis: 0, share: share.clamp(0.0, 1.0), least: 48.0, divider: NodeId::default(), length: 0.0 }
    }

    /// One above the other, with this share for the upper one.
    pub fn column(share: f32) -> Self {
        Self { axis: 1, ..Self::row(share) }
    }

    /// Sets how small the user can make a pane; 48 by default.
    pub fn min_pane(self, least: f32) -> Self {
        Self { least, ..self }
    }

    /// The lengths of its two panes.
    fn panes(&self) -> [f32; 2] {
        let span = (self.length - Divider::THICKNESS).max(0.0);
        [span * self.share, span * (1.0 - self.share)]
    }

    /// How much a pane can give up.
    fn spare(&self, side: usize) -> f32 {
        (self.panes()[side] - self.least).max(0.0)
    }
}

/// A child that is shorter than its parent by no more than this fills it, but for padding.
const MOST_PADDING: f32 = 48.0;

fn pane_of(cx: &Context, splitter: NodeId, side: usize) -> Option<NodeId> {
    cx.children(splitter).filter(|&child| !cx.has::<Divider>(child)).nth(side)
}

/// The splitters along the same axis, in one pane of a splitter, whose own panes touch its divider.
fn nested(cx: &Context, node: NodeId, axis: usize, side: usize) -> Vec<(NodeId, Splitter)> {
    let length = |node| cx.size(node).map_or(0.0, |size| size[axis]);
    let (mut found, mut open) = (Vec::new(), Vec::from_iter(pane_of(cx, node, side)));
    while let Some(node) = open.pop() {
        match cx.get::<Splitter>(node) {
            Ok(inner) if inner.axis == axis => {
                found.push((node, inner.clone()));
                open.extend(pane_of(cx, node, 1 - side));
            }
            _ => open.extend(
                cx.children(node).filter(|&it| cx.is_shown(it) && length(it) >= length(node) - MOST_PADDING),
            ),
        }
    }
    found
}

/// Has one pane of each of these splitters take all of a change in its length, and the other keep its own.
fn grow_pane(cx: &mut Context, splitters: &[(NodeId, Splitter)], side: usize, by: f32) -> Result {
    splitters.iter().try_for_each(|(node, splitter)| {
        let kept = (splitter.panes()[1 - side] * cx.scale_factor()).round() / cx.scale_factor();
        let share = kept / (splitter.length + by - Divider::THICKNESS).max(1.0);
        let now = cx.get_mut::<Splitter>(*node)?;
        now.length += by;
        now.set_value(if side == 0 { 1.0 - share } else { share });
        // It is no edit of that splitter, but what is bound to it must follow.
        if now.share == splitter.share { Ok(()) } else { Splitter::announce(cx, *node) }
    })
}

/// The least that these splitters' panes on one side can give up.
fn spare(splitters: &[(NodeId, Splitter)], side: usize) -> f32 {
    splitters.iter().map(|(_, splitter)| splitter.spare(side)).fold(f32::INFINITY, f32::min)
}

fn move_divider(cx: &mut Context, node: NodeId, share: f32) -> Result {
    let splitter = cx.get::<Splitter>(node)?.clone();
    let [before, after] = [0, 1].map(|side| nested(cx, node, splitter.axis, side));
    if before.is_empty() && after.is_empty() {
        return Splitter::change(cx, node, share);
    }
    let (span, scale) = ((splitter.length - Divider::THICKNESS).max(1.0), cx.scale_factor());
    let [old, new] = [splitter.share, share].map(|share| (share * span * scale).round() / scale);
    let step = (new - old).min(spare(&after, 0)).max(-spare(&before, 1));
    grow_pane(cx, &before, 1, step)?;
    grow_pane(cx, &after, 0, -step)?;
    Splitter::change(cx, node, (old + step) / span)
}

/// Gives a change in a splitter's length to the middle of three or more panes, while that can take it.
fn resize(cx: &mut Context, node: NodeId) -> Result {
    let splitter = cx.get::<Splitter>(node)?.clone();
    let length = cx.size(node)?[splitter.axis];
    let by = length - splitter.length;
    if by == 0.0 {
        return Ok(());
    }
    let sides = [0, 1].map(|side| (side, nested(cx, node, splitter.axis, side)));
    let middles = sides
        .into_iter()
        .filter(|side| !side.1.is_empty())
        .map(|(side, inner)| (spare(&inner, 1 - side), side, inner));
    if let Some((spare, side, inner)) = middles.max_by(|a, b| a.0.total_cmp(&b.0))
        && spare > 0.0
        && spare + by >= 0.0
    {
        grow_pane(cx, &[(node, splitter)], side, by)?;
        grow_pane(cx, &inner, 1 - side, by)?;
    }
    cx.get_mut_quietly::<Splitter>(node).map(|splitter| splitter.length = length)
}

fn place_divider(cx: &mut Context, node: NodeId) -> Result {
    let Splitter { axis, share, least, divider, .. } = *cx.get(node)?;
    let room = Rect::from_size(cx.size(node)?);
    let divider = Divider { axis, share, least, room, id: 0, has_line: true }.place(cx, node, divider)?;
    let first = cx.children(node).find(|&child| child != divider);
    // Tab meets it between the panes.
    if first.is_some() && cx.children(node).nth(1) != Some(divider) {
        cx.set_child_index(divider, 1)?;
    }
    cx.get_mut_quietly::<Splitter>(node).map(|splitter| splitter.divider = divider)
}

impl ValueWidget for Splitter {
    type Value = f32;

    fn value(&self) -> f32 {
        self.share
    }

    fn set_value(&mut self, share: f32) {
        if !share.is_nan() {
            self.share = share.clamp(0.0, 1.0);
        }
    }
}

impl Widget for Splitter {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.listen(node, move |cx, drag: &DividerDrag| match drag {
            DividerDrag::Started => Self::begin_edit(cx, node),
            DividerDrag::Ended => Self::commit_edit(cx, node),
            DividerDrag::Cancelled => Self::cancel_edit(cx, node),
        })?;
        cx.listen(node, move |cx, moved: &DividerMoved| move_divider(cx, node, moved.share)).map(drop)
    }

    fn layout(&self, theme: &Theme) -> Layout {
        let (shared, whole) =
            (vec![Track::Share(self.share), Track::Share(1.0 - self.share)], vec![Track::Share(1.0)]);
        let grid =
            if self.axis == 0 { Layout::grid(shared).rows(whole) } else { Layout::grid(whole).rows(shared) };
        grid.gap(Divider::THICKNESS).align(Align::Stretch).filling(2.0 * theme.control_height)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Group))
    }
}

impl Component for Splitter {
    fn validate(&self) -> Result {
        require_finite((self.share + self.least).is_finite(), "a splitter's share and least pane")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        // One that was put in the place of another has not heard of its size.
        let size = cx.size(node)?;
        let splitter = cx.get_mut_quietly::<Self>(node)?;
        if splitter.length == 0.0 {
            splitter.length = size[splitter.axis];
        }
        place_divider(cx, node)?;
        cx.relayout(node)
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        resize(cx, node).and_then(|()| place_divider(cx, node))
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_floats([self.share]);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use viewfinder_input::Key;

    use super::*;
    use crate::testing::TestUi;
    use crate::{Changed, Panel};

    fn split(splitter: Splitter) -> TestUi {
        TestUi::new(|cx| {
            cx.spawn((splitter, Layout::new().size(406.0, 206.0))).children(|cx| {
                cx.spawn(Panel::new()).name("first");
                cx.spawn(Panel::new()).name("second");
                Ok(())
            })
        })
    }

    #[test]
    fn its_divider_follows_a_drag_until_a_pane_is_at_its_least() {
        let mut ui = split(Splitter::row(0.25));
        ui.record::<Changed<f32>>();
        assert_eq!(ui.bounds("second"), Rect::new(106.0, 0.0, 300.0, 206.0));
        ui.drag(vec2(102.0, 50.0), vec2(202.0, 90.0));
        assert_eq!((ui.bounds("first").width(), ui.bounds("Divider").min.x), (200.0, 200.0));
        assert_eq!(ui.heard::<Changed<f32>>()[0].value, 0.5);
        ui.drag(vec2(202.0, 50.0), vec2(700.0, 50.0));
        assert_eq!(ui.bounds("second").width(), 48.0);
    }

    #[test]
    fn a_drag_is_one_edit_and_escape_cancels_it() {
        use viewfinder_input::InputEvent::{MouseDown, MouseMoved, MouseUp};
        let (mut ui, left) = (split(Splitter::row(0.25)), viewfinder_input::MouseButton::Left);
        ui.record_as(|edit: &crate::EditCommitted<f32>| (edit.old, edit.new));
        let to = |x| MouseMoved(vec2(x, 50.0));
        ui.input([
            to(102.0),
            MouseDown(left),
            to(150.0),
            to(202.0),
            MouseUp(left),
            MouseDown(left),
            to(300.0),
        ]);
        ui.keys(&[Key::Escape]);
        assert_eq!((ui.bounds("first").width(), ui.heard::<(f32, f32)>()), (200.0, vec![(0.25, 0.5)]));
    }

    #[test]
    fn the_arrows_move_its_divider() {
        let mut ui = split(Splitter::column(0.5));
        ui.keys(&[Key::Tab, Key::ArrowDown, Key::ArrowDown, Key::ArrowUp]);
        assert_eq!(ui.bounds("first"), Rect::new(0.0, 0.0, 406.0, 116.0));
    }

    #[test]
    fn among_three_panes_a_divider_changes_its_neighbours_and_a_resize_the_middle() -> Result {
        let panel = |cx: &mut Context, name: &str| cx.spawn(Panel::new()).name(name).finish();
        for nests_first in [true, false] {
            let mut ui = TestUi::new(|cx| {
                let outer = Splitter::row(if nests_first { 506.0 } else { 100.0 } / 706.0);
                cx.spawn(outer).name("outer").size(712.0, 200.0).children(|cx| {
                    if nests_first {
                        cx.spawn(Splitter::row(0.2)).children(|cx| panel(cx, "a").and(panel(cx, "b")))?;
                        return panel(cx, "c");
                    }
                    panel(cx, "a")?;
                    cx.spawn(Splitter::row(2.0 / 3.0))
                        .children(|cx| panel(cx, "b").and(panel(cx, "c")))
                        .map(drop)
                })
            });
            let widths = |ui: &mut TestUi| ["a", "b", "c"].map(|name| ui.bounds(name).width());
            assert_eq!(widths(&mut ui), [100.0, 400.0, 200.0]);
            ui.drag(vec2(509.0, 50.0), vec2(409.0, 50.0));
            assert_eq!(widths(&mut ui), [100.0, 300.0, 300.0]);
            ui.drag(vec2(103.0, 50.0), vec2(700.0, 50.0));
            assert_eq!(widths(&mut ui), [352.0, 48.0, 300.0]);
            ui.drag(vec2(355.0, 50.0), vec2(153.0, 50.0));
            let outer = ui.node("outer");
            for width in [790.0, 600.0, 712.0] {
                ui.set_size(outer, vec2(width, 200.0))?;
                assert_eq!(widths(&mut ui), [150.0, width - 462.0, 300.0]);
            }
        }
        Ok(())
    }
}
