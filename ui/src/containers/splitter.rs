//! Two panes that share their room.

use serde::{Deserialize, Serialize};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::{Component, Context, NodeId, Rect, Result, StateHasher};

use super::divider::{Divider, DividerMoved};
use crate::{Align, Layout, Role, Semantics, Theme, Track, Ui, ValueWidget, Widget};

/// Shares its box between its two children. Its value is the first one's share, from 0 to 1.
///
/// The divider between them is dragged, or takes the focus and the arrows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "SplitterFields", into = "SplitterFields")]
#[must_use]
pub struct Splitter {
    axis: usize,
    share: f32,
    least: f32,
    divider: NodeId,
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
        Self { axis: 0, share: share.clamp(0.0, 1.0), least: 48.0, divider: NodeId::default() }
    }

    /// One above the other, with this share for the upper one.
    pub fn column(share: f32) -> Self {
        Self { axis: 1, ..Self::row(share) }
    }

    /// Sets how small the user can make a pane; 48 by default.
    pub fn min_pane(self, least: f32) -> Self {
        Self { least, ..self }
    }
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
        cx.listen(node, move |cx, moved: &DividerMoved| Self::change(cx, node, moved.share)).map(drop)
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
        Self::resized(cx, node)?;
        cx.relayout(node)
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        let Self { axis, share, least, divider } = *cx.get(node)?;
        let room = Rect::from_size(cx.size(node)?);
        let divider = Divider { axis, share, least, room, id: 0, has_line: true }.place(cx, node, divider)?;
        let first = cx.children(node).find(|&child| child != divider);
        // Tab meets it between the panes.
        if first.is_some() && cx.children(node).nth(1) != Some(divider) {
            cx.set_child_index(divider, 1)?;
        }
        cx.get_mut_quietly::<Self>(node).map(|splitter| splitter.divider = divider)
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
    use crate::testing::Bench;
    use crate::{Changed, Panel};

    fn split(splitter: Splitter) -> Bench {
        Bench::new(|cx| {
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
    fn the_arrows_move_its_divider() {
        let mut ui = split(Splitter::column(0.5));
        ui.keys(&[Key::Tab, Key::ArrowDown, Key::ArrowDown, Key::ArrowUp]);
        assert_eq!(ui.bounds("first"), Rect::new(0.0, 0.0, 406.0, 116.0));
    }
}
