//! An icon as a widget.

use glam::Vec2;
use viewfinder_core::{Component, Context, NodeId, Painter, Result};

use crate::widget::definition::widget_hooks;
use crate::{Icon, Layout, Role, Semantics, Theme, Ui, UiPainter, Widget};

impl Widget for Icon {
    fn layout(&self, _: &Theme) -> Layout {
        Layout::new().shrink(false)
    }

    fn measure(&self, cx: &Context, _: f32) -> Vec2 {
        Vec2::splat(cx.theme().icon_size())
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let label = if matches!(self, Self::Svg(_)) { "Icon".to_owned() } else { format!("{self:?}") };
        Some(Semantics::new(Role::Image).with_label(label))
    }
}

impl Component for Icon {
    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        painter.icon(painter.bounds(), *self, painter.look().dimmed(painter.theme().text_muted));
    }
}
