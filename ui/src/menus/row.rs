//! One line of an open menu.

use glam::Vec2;
use viewfinder_core::{Component, Context, NodeId, Painter, Rect, Result};
use viewfinder_input::Collider;

use super::item::MenuItem;
use crate::widget::definition::widget_hooks;
use crate::{
    Icon, Intent, Layout, Role, Semantics, TextAlign, TextContext, TextPainter, TextWidth, Theme, Ui,
    UiPainter, VerticalAlign, Widget,
};

/// Asks a menu to choose the item with this index.
pub(super) struct Choose(pub usize);

#[derive(Clone)]
pub(super) struct Row {
    /// Without its submenu.
    pub item: MenuItem,
    pub index: usize,
    pub has_submenu: bool,
    /// Whether any item of the menu has a tick or an icon.
    pub has_gutter: bool,
    pub is_option: bool,
    pub is_highlighted: bool,
}

pub(super) fn height(item: &MenuItem, theme: &Theme) -> f32 {
    if item.separator { theme.spacing + 1.0 } else { theme.control_height - 2.0 }.max(1.0)
}

fn label_start(theme: &Theme, has_gutter: bool) -> f32 {
    theme.spacing + if has_gutter { theme.icon_size() + theme.spacing * 0.75 } else { 0.0 }
}

pub(super) fn width(cx: &Context, item: &MenuItem, has_gutter: bool) -> f32 {
    let theme = cx.theme();
    let text = |text: &str| cx.measure_text(text, &theme.text_style().ellipsis(), TextWidth::MaxContent).x;
    let hint = item.shortcut.map_or(0.0, |shortcut| text(&shortcut.to_string()) + theme.spacing * 2.0);
    label_start(theme, has_gutter) + text(&item.label) + hint + theme.icon_size() + theme.spacing * 1.5
}

impl Widget for Row {
    fn build(cx: &mut Context, node: NodeId) -> Result {
        cx.insert(node, Collider::rect())?;
        cx.listen_while_enabled(node, move |cx, intent: &Intent| {
            if let Intent::Activate | Intent::Expand = intent {
                let index = cx.get::<Self>(node)?.index;
                cx.bubble(node, Choose(index));
            }
            Ok(())
        })
    }

    fn layout(&self, theme: &Theme) -> Layout {
        Layout::new().height(height(&self.item, theme))
    }

    fn describe(&self, _: &Context, _: NodeId) -> Option<Semantics> {
        let described = match self.item.checked {
            _ if self.item.separator => return Some(Semantics::new(Role::Splitter)),
            Some(checked) if self.is_option => Semantics::new(Role::ListBoxOption).selected(checked),
            Some(checked) => Semantics::new(Role::MenuItemCheckBox).toggled(checked),
            None => Semantics::new(Role::MenuItem),
        };
        Some(described.with_label(&self.item.label).activatable().with(|node| {
            self.item.shortcut.inspect(|shortcut| node.set_keyboard_shortcut(shortcut.to_string()));
            if self.has_submenu {
                node.set_has_popup(accesskit::HasPopup::Menu);
            }
        }))
    }
}

impl Component for Row {
    const CLONE: Option<fn(&Self) -> Self> = Some(Self::clone);

    widget_hooks!();

    fn paint(&self, painter: &mut Painter<'_>) {
        let (theme, look, bounds) = (painter.theme(), painter.look(), painter.bounds());
        if self.item.separator {
            let line = Rect::new(
                theme.spacing / 2.0,
                theme.spacing / 2.0,
                bounds.width() - theme.spacing,
                painter.hairline(),
            );
            return painter.rect(painter.snapped(line), theme.border);
        }
        let (mut ink, mut muted) = (look.dimmed(theme.text), look.dimmed(theme.text_muted));
        if self.is_highlighted {
            painter.rounded_rect(bounds, theme.radius - 1.0, theme.accent);
            (ink, muted) = (theme.on_accent, theme.on_accent.faded(0.85));
        }
        let side = theme.icon_size();
        let icon_at = |x: f32| Rect::from_center(Vec2::new(x, bounds.center().y), Vec2::splat(side));
        if self.item.checked == Some(true) {
            painter.icon(icon_at(theme.spacing * 0.75 + side / 2.0), Icon::Check, ink);
        } else if let Some(icon) = self.item.icon {
            painter.icon(icon_at(theme.spacing * 0.75 + side / 2.0), icon, muted);
        }
        let style = theme.text_style().vertical_align(VerticalAlign::Middle).ellipsis();
        let start = Vec2::X * label_start(theme, self.has_gutter);
        let mut place = Rect { min: start, max: bounds.max - Vec2::X * theme.spacing };
        if self.has_submenu {
            painter.icon(icon_at(place.max.x - side / 4.0), Icon::ChevronRight, muted);
            place.max.x -= side;
        } else if let Some(hint) = self.item.shortcut.map(|shortcut| shortcut.to_string()) {
            let style = style.size((theme.font_size * 0.92).round());
            painter.text(place, &hint, &style.color(muted).align(TextAlign::Right));
            place.max.x -= painter.cx().measure_text(&hint, &style, TextWidth::MaxContent).x + theme.spacing;
        }
        painter.text(place, &self.item.label, &style.color(ink));
    }
}
