//! A row of tabs or titles that shows as many as fit, whole, and a button for the rest.

use std::ops::Range;

use glam::Vec2;
use viewfinder_core::{Component, Context, NodeId, Painter, Rect, Result};

use crate::widget::definition::WidgetKind;
use crate::{Align, Layout, Role, Semantics, Theme, ThemeChanged, Ui, UiPainter, Widget};

const GAP: f32 = 2.0;

/// Which items of these widths a strip shows. If not all fit, it leaves room for a button, always shows the `kept`
/// one, and starts as near as it can to the one that was `first` before.
pub(crate) fn shown_run(
    widths: &[f32],
    room: f32,
    button: f32,
    kept: Option<usize>,
    first: usize,
) -> Range<usize> {
    // Layout rounds the room to pixels.
    if widths.iter().sum::<f32>() <= room + 1.0 {
        return 0..widths.len();
    }
    let mut run = kept.filter(|&kept| kept < widths.len()).map_or(0..0, |kept| kept..kept + 1);
    let mut spare = room - button - widths[run.clone()].iter().sum::<f32>();
    let mut take = |index: &usize| {
        let fits = widths[*index] <= spare;
        spare -= if fits { widths[*index] } else { 0.0 };
        fits
    };
    run.start -= (first..run.start).rev().take_while(&mut take).count();
    run.end += (run.end..widths.len()).take_while(&mut take).count();
    run.start -= (0..run.start).rev().take_while(&mut take).count();
    run
}

/// Places its items, which are widgets among its children. It asks for the room of all of them, whatever it shows.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Strip {
    pub items: Vec<NodeId>,
    /// Shown at its end while some items are not.
    pub button: NodeId,
    /// For a strip of tabs, which has a line under it: the selected one.
    pub selected_tab: Option<usize>,
}

fn natural_size(cx: &Context, node: NodeId) -> Vec2 {
    cx.get::<WidgetKind>(node).map_or(Vec2::ZERO, |kind| (kind.measure)(cx, node, f32::INFINITY))
}

impl Widget for Strip {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.listen(node, move |cx, _: &ThemeChanged| Self::resized(cx, node)).map(drop)
    }

    fn layout(&self, _: &Theme) -> Layout {
        if self.selected_tab.is_some() { Layout::new().align_self(Align::Stretch) } else { Layout::new() }
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        let add = |all: Vec2, size: Vec2| Vec2::new(all.x + size.x + GAP, all.y.max(size.y));
        let all = self.items.iter().map(|&item| natural_size(cx, item)).fold(Vec2::ZERO, add);
        (all - Vec2::X * GAP).max(Vec2::ZERO)
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        self.selected_tab.map(|_| Semantics::new(Role::TabList))
    }
}

impl Component for Strip {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        cx.relayout(node).and_then(|()| Self::resized(cx, node))
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        let (&Self { ref items, button, selected_tab }, size) = (cx.get(node)?, cx.size(node)?);
        // Until it has been laid out, there is no telling what fits.
        if size.y == 0.0 {
            return Ok(());
        }
        let (items, scale, button_size) = (items.clone(), cx.scale_factor(), natural_size(cx, button));
        let widths: Vec<f32> = items.iter().map(|&item| natural_size(cx, item).x + GAP).collect();
        let first = items.iter().position(|&item| cx.is_self_visible(item)).unwrap_or(0);
        let run = shown_run(&widths, size.x + GAP, button_size.x + GAP, selected_tab, first);
        let overflows = run.len() < items.len();
        let place = |cx: &mut Context, part: NodeId, rect: Rect| {
            let [min, max] = [rect.min, rect.max].map(|corner| (corner * scale).round() / scale);
            cx.set_position(part, min)?;
            cx.set_size(part, (max - min).max(Vec2::ONE))
        };
        let (mut left, end) = (0.0, size.x - if overflows { button_size.x + GAP } else { 0.0 });
        for (index, (item, width)) in items.into_iter().zip(widths).enumerate() {
            cx.set_visible(item, run.contains(&index))?;
            if run.contains(&index) {
                place(cx, item, Rect::new(left, 0.0, (width - GAP).min(end - left), size.y))?;
                left += width;
            }
        }
        let left = if selected_tab.is_some() { end + GAP } else { left };
        place(cx, button, Rect::new(left, (size.y - button_size.y) / 2.0, button_size.x, button_size.y))?;
        cx.set_visible(button, overflows)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        if self.selected_tab.is_some() {
            let (size, line) = (painter.size(), painter.hairline());
            painter.rect(Rect::new(0.0, size.y - line, size.x, line), painter.theme().border);
        }
    }
}
