//! One row of a list, a tree or a table: what it shows, and how it is painted.

use std::ops::Range;

use viewfinder_core::{Color, Component, Context, NodeId, Painter, Rect, Result};

use crate::{
    Icon, Layout, Role, Semantics, TextAlign, TextPainter, Theme, Ui, UiPainter, VerticalAlign, Widget,
};

/// How far each level of a tree is indented, which is also the room for its arrow.
pub(super) const INDENT: f32 = 16.0;

/// A table's cell that is in view.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::containers) struct CellContent {
    pub text: String,
    pub span: Range<f32>,
    /// Left of this it is under the fixed columns.
    pub shown_from: f32,
    pub align: TextAlign,
    /// The keys are on it.
    pub is_current: bool,
    /// Nodes draw it, so the text is only for assistive tools.
    pub is_custom: bool,
}

/// What a row shows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::containers) struct RowContent {
    pub label: String,
    pub icon: Option<Icon>,
    /// In a tree: its depth, and whether it is open if it can be.
    pub branch: Option<(usize, Option<bool>)>,
    /// In a table: what is shown in place of the label.
    pub cells: Option<Vec<CellContent>>,
    /// Its children draw it, so the label is only for assistive tools.
    pub is_custom: bool,
}

impl RowContent {
    fn icon_start(&self, theme: &Theme) -> f32 {
        self.branch.map_or(theme.spacing, |(depth, _)| indent(depth) + INDENT + 2.0)
    }

    pub fn text_start(&self, theme: &Theme) -> f32 {
        self.icon_start(theme) + self.icon.map_or(0.0, |_| theme.icon_size() + 6.0)
    }
}

/// Past this depth a row would be pushed out of any view.
pub(super) fn indent(depth: usize) -> f32 {
    4.0 + depth.min(64) as f32 * INDENT
}

#[derive(Clone, Default, PartialEq)]
pub(in crate::containers) struct Row {
    pub item: usize,
    /// Its place from the top.
    pub index: usize,
    pub content: RowContent,
    pub is_selected: bool,
    pub has_cursor: bool,
}

impl Row {
    fn paint_cells(&self, painter: &mut Painter<'_>, cells: &[CellContent]) {
        let (theme, height) = (painter.theme(), painter.size().y);
        let style = painter.text_style().ellipsis().vertical_align(VerticalAlign::Middle).tabular_numbers();
        for CellContent { text, span, shown_from, align, is_current, is_custom } in cells {
            let paint = |painter: &mut Painter<'_>| {
                let cell = Rect::new(span.start, 0.0, span.end - span.start, height);
                if *is_current && self.has_cursor {
                    painter.border(cell, (theme.radius - 2.0).max(0.0), (painter.hairline(), theme.accent));
                }
                let room =
                    Rect::new(span.start + theme.spacing, 0.0, cell.width() - 2.0 * theme.spacing, height);
                if !is_custom && !room.is_empty() {
                    painter.text(room, text, &style.align(*align));
                }
            };
            match span.start < *shown_from {
                true => painter.clip(Rect::new(*shown_from, 0.0, span.end - shown_from, height), 0.0, paint),
                false => paint(painter),
            }
        }
    }
}

impl Widget for Row {
    fn layout(&self, theme: &Theme) -> Layout {
        let start = if self.content.is_custom { self.content.text_start(theme) } else { theme.spacing };
        Layout::row().free().gap(theme.spacing).padding([0.0, theme.spacing, 0.0, start])
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let of_role = |role| Semantics::new(role).with_label(&self.content.label).selected(self.is_selected);
        let row = match (&self.content.cells, self.content.branch) {
            (Some(cells), _) => {
                let texts: Vec<&str> = cells.iter().map(|cell| &*cell.text).collect();
                of_role(Role::Row).with_value(texts.join(", ")).with(|it| it.set_row_index(self.index))
            }
            (_, Some((depth, open))) => open
                .into_iter()
                .fold(of_role(Role::TreeItem).with(|it| it.set_level(depth)), Semantics::expanded),
            _ => of_role(Role::ListBoxOption).with(|it| it.set_position_in_set(self.index)),
        };
        Some(row.activatable())
    }
}

impl Component for Row {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.add_widget::<Self>(node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        if cx.get::<Self>(node)?.content.is_custom { cx.relayout(node) } else { Ok(()) }
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, mut room) = (painter.theme(), painter.look(), painter.bounds());
        let is_striped = self.content.cells.is_some() && self.index % 2 == 1;
        let resting = theme.highlight.faded(0.4 * f32::from(is_striped));
        let radius = (theme.radius - 2.0).max(0.0);
        painter.rounded_rect(
            room,
            radius,
            look.fill(if self.is_selected { theme.selection } else { resting }),
        );
        if let Some(cells) = &self.content.cells {
            return self.paint_cells(painter, cells);
        }
        if self.has_cursor && !self.is_selected {
            painter.border(room, radius, (painter.hairline(), theme.accent));
        }
        let mut mark = |left: f32, icon: Icon, color: Color| {
            painter.icon(Rect::new(left, 0.0, theme.icon_size(), room.max.y), icon, look.dimmed(color));
        };
        if let Some((depth, Some(open))) = self.content.branch {
            mark(indent(depth), if open { Icon::ChevronDown } else { Icon::ChevronRight }, theme.text_muted);
        }
        if let Some(icon) = self.content.icon {
            mark(
                self.content.icon_start(theme),
                icon,
                if self.is_selected { theme.text } else { theme.text_muted },
            );
        }
        (room.min.x, room.max.x) = (self.content.text_start(theme), room.max.x - theme.spacing);
        if !self.content.is_custom && !room.is_empty() {
            let style = painter.text_style().ellipsis().vertical_align(VerticalAlign::Middle);
            painter.text(room, &self.content.label, &style);
        }
    }
}
