//! A thin line between groups.

use serde::{Deserialize, Serialize};
use viewfinder_core::{Component, Context, NodeId, Painter, Rect, Result};

use crate::{Align, Layout, Role, Semantics, Theme, Ui, UiPainter, Widget};

/// A thin line across a column or a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Separator {
    vertical: bool,
}

impl Separator {
    /// A level line, for a column.
    pub const fn new() -> Self {
        Self { vertical: false }
    }

    /// An upright line, for a row.
    pub const fn vertical() -> Self {
        Self { vertical: true }
    }
}

impl Widget for Separator {
    fn layout(&self, _: &Theme) -> Layout {
        let across = Layout::new().align_self(Align::Stretch);
        if self.vertical { across.width(1.0) } else { across.height(1.0) }
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        Some(Semantics::new(Role::Splitter))
    }
}

impl Component for Separator {
    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let mut size = painter.size();
        size[usize::from(!self.vertical)] = painter.hairline();
        painter.rect(Rect::from_size(size), painter.theme().border);
    }
}
