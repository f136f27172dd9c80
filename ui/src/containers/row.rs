//! One row of a list or a tree: what it shows, and how it is painted.

use viewfinder_core::{Color, Component, Context, NodeId, Painter, Rect, Result};

use crate::{Icon, Layout, Role, Semantics, TextPainter, Theme, Ui, UiPainter, VerticalAlign, Widget};

/// How far each level of a tree is indented, which is also the room for its arrow.
pub(super) const INDENT: f32 = 16.0;

/// What a row shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct RowContent {
    pub label: String,
    pub icon: Option<Icon>,
    /// In a tree: its depth, and whether it is open if it can be.
    pub branch: Option<(usize, Option<bool>)>,
    pub is_selected: bool,
    /// Its children draw it, so the label is only for assistive tools.
    pub is_custom: bool,
}

/// Past this depth a row would be pushed out of any view.
pub(super) fn indent(depth: usize) -> f32 {
    4.0 + depth.min(64) as f32 * INDENT
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Row {
    pub index: usize,
    pub content: RowContent,
    pub has_cursor: bool,
}

impl Widget for Row {
    fn layout(&self, theme: &Theme) -> Layout {
        Layout::row().free().gap(theme.spacing).padding((theme.spacing, 0.0))
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let role = if self.content.branch.is_some() { Role::TreeItem } else { Role::ListBoxOption };
        let row = Semantics::new(role)
            .with_label(&self.content.label)
            .selected(self.content.is_selected)
            .activatable();
        Some(match self.content.branch {
            Some((depth, open)) => {
                open.into_iter().fold(row.with(|it| it.set_level(depth)), Semantics::expanded)
            }
            None => row.with(|it| it.set_position_in_set(self.index)),
        })
    }
}

impl Component for Row {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, mut room) = (painter.theme(), painter.look(), painter.bounds());
        let (fill, radius) =
            (theme.selection.faded(f32::from(self.content.is_selected)), (theme.radius - 2.0).max(0.0));
        painter.rounded_rect(room, radius, look.fill(fill));
        if self.has_cursor && !self.content.is_selected {
            painter.border(room, radius, (painter.hairline(), theme.accent));
        }
        let mut mark = |left: f32, icon: Icon, color: Color| {
            painter.icon(Rect::new(left, 0.0, theme.icon_size(), room.max.y), icon, look.dimmed(color));
        };
        let mut left = theme.spacing;
        if let Some((depth, open)) = self.content.branch {
            if let Some(open) = open {
                mark(
                    indent(depth),
                    if open { Icon::ChevronDown } else { Icon::ChevronRight },
                    theme.text_muted,
                );
            }
            left = indent(depth) + INDENT + 2.0;
        }
        if let Some(icon) = self.content.icon {
            mark(left, icon, if self.content.is_selected { theme.text } else { theme.text_muted });
            left += theme.icon_size() + 6.0;
        }
        (room.min.x, room.max.x) = (left, room.max.x - theme.spacing);
        if !self.content.is_custom && !room.is_empty() {
            let style = painter.text_style().ellipsis().vertical_align(VerticalAlign::Middle);
            painter.text(room, &self.content.label, &style);
        }
    }
}
