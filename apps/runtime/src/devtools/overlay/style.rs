//! The tools' colours, and how they write figures and names.

use viewfinder_core::extend::component_types;
use viewfinder_core::{Color, Component, Context, NodeId, Result};
use viewfinder_ui::ValueWidget;
use viewfinder_ui::{TextStyle, Theme, VerticalAlign};

pub(super) const BLUE: Color = Color::hex(0x5B9CFF);
pub(super) const CYAN: Color = Color::hex(0x3FD0E0);
pub(super) const GREEN: Color = Color::hex(0x4ADE80);
pub(super) const LIME: Color = Color::hex(0xBEE25A);
pub(super) const AMBER: Color = Color::hex(0xFBBF24);
pub(super) const ORANGE: Color = Color::hex(0xFB8A3C);
pub(super) const RED: Color = Color::hex(0xF8646C);
pub(super) const PINK: Color = Color::hex(0xF472B6);
pub(super) const VIOLET: Color = Color::hex(0xA78BFA);
pub(super) const GREY: Color = Color::hex(0x6B7280);
pub(super) const TEXT: Color = Color::hex(0xE6E8EE);
pub(super) const MUTED: Color = Color::hex(0x949BAA);
pub(super) const WELL: Color = Color::hex(0x0F1115);
pub(super) const CARD: Color = Color::hex(0x20232B);
pub(super) const RULE: Color = Color::rgba(255, 255, 255, 16);

/// Of the inspector's column of names.
pub(super) const NAME_WIDTH: f32 = 84.0;

pub(super) const BODY: TextStyle =
    TextStyle::new(12.0, TEXT).vertical_align(VerticalAlign::Middle).ellipsis();
pub(super) const FIGURE: TextStyle = BODY.tabular_numbers();
pub(super) const SMALL: TextStyle = BODY.size(11.0).color(MUTED);

pub(super) fn theme() -> Theme {
    let mut theme = Theme::dark();
    (theme.raised, theme.surface, theme.field) = (Color::hex(0x171920), CARD, WELL);
    (theme.text, theme.text_muted) = (TEXT, MUTED);
    (theme.font_size, theme.control_height, theme.spacing, theme.radius) = (12.0, 24.0, 6.0, 5.0);
    // Headless, their clock stands still between waits.
    theme.transition = 0.0;
    theme
}

/// Puts a component on a node, and repaints nothing if it is as it was.
pub(super) fn show<C: Component + PartialEq>(cx: &mut Context, node: NodeId, component: C) -> Result {
    if *cx.get::<C>(node)? != component {
        *cx.get_mut(node)? = component;
    }
    Ok(())
}

pub(super) fn count(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

pub(super) fn bytes(bytes: u64) -> String {
    match bytes {
        ..1024 => format!("{bytes} B"),
        1024..1_048_576 => format!("{:.0} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
    }
}

/// A node's name, or else what it mainly is.
pub(super) fn label(cx: &Context, node: NodeId) -> String {
    let kind = || {
        component_types(cx, node)
            .map(|info| info.name())
            .min_by_key(|&kind| kind == "Layout")
            .unwrap_or("Node")
    };
    cx.name(node).map_or_else(|| format!("‹{}›", kind()), str::to_owned)
}

/// Gives a widget a value, unless it has that one.
pub(super) fn follow<W: ValueWidget<Value: PartialEq>>(
    cx: &mut Context,
    widget: NodeId,
    value: W::Value,
) -> Result {
    if cx.get::<W>(widget)?.value() != value {
        cx.get_mut::<W>(widget)?.set_value(value);
    }
    Ok(())
}
