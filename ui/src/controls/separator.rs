//! A thin line between groups.

use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Painter, Rect, Result};

use crate::widget::definition::widget_hooks;
use crate::{Align, Layout, Role, Semantics, Theme, Ui, UiPainter, Widget};

/// A thin line across a column or a row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Separator {
    vertical: bool,
}

impl Separator {
    /// A line that is level in a column, and upright in a row.
    pub const fn new() -> Self {
        Self { vertical: false }
    }

    /// A line that is upright anywhere, as in the cell of a grid.
    pub const fn vertical() -> Self {
        Self { vertical: true }
    }
}

impl Widget for Separator {
    fn layout(&self, _: &Theme) -> Layout {
        let across = Layout::new().align_self(Align::Stretch);
        if self.vertical { across.width(1.0) } else { across.min_width(1.0).min_height(1.0) }
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Splitter))
    }
}

impl Component for Separator {
    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let mut size = painter.size();
        let is_level = !self.vertical && size.x >= size.y;
        size[usize::from(is_level)] = painter.hairline();
        painter.rect(Rect::from_size(size), painter.theme().border);
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;
    use crate::testing::TestUi;

    #[test]
    fn it_runs_across_whichever_way_its_parent_flows() {
        for (flow, size) in [(Layout::column(), vec2(100.0, 1.0)), (Layout::row(), vec2(1.0, 40.0))] {
            let mut ui = TestUi::new(|cx| {
                cx.spawn(flow.size(100.0, 40.0))
                    .children(|cx| cx.spawn(Separator::new()).name("line").finish())
            });
            assert_eq!(ui.bounds("line").size(), size);
        }
    }
}
