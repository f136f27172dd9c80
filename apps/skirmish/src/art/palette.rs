//! Colours.

use viewfinder::prelude::*;

pub const TEAMS: [Color; 2] = [Color::hex(0x2F74E8), Color::hex(0xDD3B32)];
pub const TEAM_NAMES: [&str; 2] = ["Blue", "Red"];
pub const GOLD: Color = Color::hex(0xFFC83D);
pub const GOOD: Color = Color::hex(0x7DF58A);
pub const BAD: Color = Color::hex(0xFF5F52);
pub const NIGHT: Color = Color::hex(0x10151F);
pub const HAZE: Color = Color::hex(0xCFE2EE);
pub const STONE: Color = Color::hex(0xB9B4A8);
pub const ROCK: Color = Color::hex(0x8A8580);
pub const PLASTER: Color = Color::hex(0xF1E4C8);
pub const WOOD: Color = Color::hex(0xA9794A);
pub const TIMBER: Color = Color::hex(0x5C4029);
pub const STEEL: Color = Color::hex(0xD3DAE3);
pub const SKIN: Color = Color::hex(0xF0BE96);

pub fn theme() -> Theme {
    let mut theme = Theme::dark();
    (theme.surface, theme.raised) = (Color::hex(0x19212E).with_alpha(0.94), Color::hex(0x1E2736));
    (theme.field, theme.control, theme.track) = (NIGHT, Color::hex(0x2C384C), Color::hex(0x39465C));
    (theme.accent, theme.on_accent) = (GOLD, NIGHT);
    theme
}
