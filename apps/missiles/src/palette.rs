//! Colours. What is yours is cool, and what attacks you is hot.

use viewfinder::prelude::*;

pub const NIGHT: Color = Color::hex(0x070818);
pub const INK: Color = Color::hex(0xF1F0FF);
pub const MUTED: Color = Color::hex(0xA3A6D0);
pub const FRIEND: Color = Color::hex(0x55E6FF);
pub const FOE: Color = Color::hex(0xFF5A54);
pub const FLAME: Color = Color::hex(0xFF9838);
pub const GOLD: Color = Color::hex(0xFFD66B);
pub const CUNNING: Color = Color::hex(0xF36BFF);
pub const SUPPLY: Color = Color::hex(0x7DFFA8);

/// The widgets' look, large enough to read in a small window.
pub fn theme() -> Theme {
    let mut theme = Theme::dark();
    (theme.background, theme.surface, theme.raised) = (NIGHT, Color::hex(0x131533), Color::hex(0x131533));
    (theme.field, theme.control, theme.track) = (NIGHT, Color::hex(0x242853), Color::hex(0x343968));
    (theme.text, theme.text_muted, theme.accent, theme.on_accent) = (INK, MUTED, Color::hex(0x1478E0), INK);
    (theme.selection, theme.scrim) = (FRIEND.with_alpha(0.3), NIGHT.with_alpha(0.65));
    (theme.font_size, theme.control_height, theme.spacing) = (20.0, 44.0, 12.0);
    (theme.radius, theme.panel_radius) = (10.0, 18.0);
    theme
}
