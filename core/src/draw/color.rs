//! Colours.

use std::fmt;
use std::str::FromStr;

use glam::{Vec3, Vec4};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::math::portable::Portable;

/// An sRGB colour with alpha, eight bits a channel.
///
/// The channels are kept as they were given, as in CSS; the library premultiplies them when it draws or mixes.
///
/// ```
/// use viewfinder_core::Color;
///
/// assert_eq!(Color::hex(0xFF8000), Color::rgb(255, 128, 0));
/// assert_eq!("#ff800080".parse(), Ok(Color::hex(0xFF8000).with_alpha(0.5)));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Color([u8; 4]);

/// Text that is not a colour in hex notation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a colour: write #RGB, #RGBA, #RRGGBB or #RRGGBBAA")]
pub struct ParseColorError(String);

impl Color {
    /// No colour at all; the default.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);
    /// `#000000`
    pub const BLACK: Self = Self::hex(0x000000);
    /// `#ffffff`
    pub const WHITE: Self = Self::hex(0xFFFFFF);
    /// `#808080`
    pub const GRAY: Self = Self::hex(0x808080);
    /// `#c0c0c0`
    pub const LIGHT_GRAY: Self = Self::hex(0xC0C0C0);
    /// `#404040`
    pub const DARK_GRAY: Self = Self::hex(0x404040);
    /// `#ff0000`
    pub const RED: Self = Self::hex(0xFF0000);
    /// `#00ff00`
    pub const GREEN: Self = Self::hex(0x00FF00);
    /// `#0000ff`
    pub const BLUE: Self = Self::hex(0x0000FF);
    /// `#ffff00`
    pub const YELLOW: Self = Self::hex(0xFFFF00);
    /// `#00ffff`
    pub const CYAN: Self = Self::hex(0x00FFFF);
    /// `#ff00ff`
    pub const MAGENTA: Self = Self::hex(0xFF00FF);
    /// `#ffa500`
    pub const ORANGE: Self = Self::hex(0xFFA500);
    /// `#800080`
    pub const PURPLE: Self = Self::hex(0x800080);
    /// `#ffc0cb`
    pub const PINK: Self = Self::hex(0xFFC0CB);
    /// `#8b4513`
    pub const BROWN: Self = Self::hex(0x8B4513);
    /// `#008080`
    pub const TEAL: Self = Self::hex(0x008080);
    /// `#ffd700`
    pub const GOLD: Self = Self::hex(0xFFD700);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, 255])
    }

    /// A colour with an alpha, where 255 is opaque.
    pub const fn rgba(red: u8, green: u8, blue: u8, alpha: u8) -> Self {
        Self([red, green, blue, alpha])
    }

    /// An opaque colour from `0xRRGGBB`. For text such as `"#RRGGBBAA"`, use [`str::parse`].
    pub const fn hex(rgb: u32) -> Self {
        Self::rgb((rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8)
    }

    /// An opaque grey.
    pub const fn gray(level: u8) -> Self {
        Self::rgb(level, level, level)
    }

    /// An opaque colour from a hue in degrees, which wraps, and a saturation and a value from 0 to 1.
    pub fn hsv(hue: f32, saturation: f32, value: f32) -> Self {
        let sector = if hue.is_finite() { hue.rem_euclid(360.0) / 60.0 } else { 0.0 };
        let channel = |shift: f32| {
            let k = (shift + sector) % 6.0;
            unit(value) * (1.0 - unit(saturation) * unit(k.min(4.0 - k)))
        };
        Self::from_srgb(Vec4::new(channel(5.0), channel(3.0), channel(1.0), 1.0))
    }

    /// The hue in degrees, and the saturation and value from 0 to 1.
    pub fn to_hsv(self) -> (f32, f32, f32) {
        let rgb = self.to_srgb().truncate();
        let value = rgb.max_element();
        let range = value - rgb.min_element();
        if range == 0.0 {
            return (0.0, 0.0, value);
        }
        let sector = if value == rgb.x {
            (rgb.y - rgb.z) / range
        } else if value == rgb.y {
            (rgb.z - rgb.x) / range + 2.0
        } else {
            (rgb.x - rgb.y) / range + 4.0
        };
        ((sector * 60.0).rem_euclid(360.0), range / value, value)
    }

    /// From sRGB-encoded red, green and blue, and alpha, each from 0 to 1.
    #[inline]
    pub fn from_srgb(channels: Vec4) -> Self {
        Self(channels.to_array().map(byte))
    }

    /// The sRGB-encoded red, green and blue, and alpha, each from 0 to 1; not premultiplied.
    #[inline]
    pub fn to_srgb(self) -> Vec4 {
        Vec4::from_array(self.0.map(f32::from)) / 255.0
    }

    /// From red, green and blue in linear light, and alpha, each from 0 to 1.
    pub fn from_linear(channels: Vec4) -> Self {
        let encode =
            |c: f32| if c <= 0.003_130_8 { c * 12.92 } else { 1.055 * c.portable_powf(1.0 / 2.4) - 0.055 };
        Self::from_srgb(channels.truncate().map(encode).extend(channels.w))
    }

    /// The red, green and blue in linear light, and alpha, each from 0 to 1; not premultiplied.
    pub fn to_linear(self) -> Vec4 {
        let decode =
            |c: f32| if c <= 0.040_45 { c / 12.92 } else { ((c + 0.055) / 1.055).portable_powf(2.4) };
        let channels = self.to_srgb();
        channels.truncate().map(decode).extend(channels.w)
    }

    /// The red, green, blue and alpha bytes; not premultiplied.
    #[inline]
    pub const fn to_array(self) -> [u8; 4] {
        self.0
    }

    /// The red, green and blue bytes multiplied by alpha, and alpha.
    #[inline]
    pub const fn premultiplied(self) -> [u8; 4] {
        const fn times(channel: u8, alpha: u8) -> u8 {
            ((channel as u32 * alpha as u32 + 127) / 255) as u8
        }
        let [red, green, blue, alpha] = self.0;
        if alpha == 255 {
            self.0
        } else {
            [times(red, alpha), times(green, alpha), times(blue, alpha), alpha]
        }
    }

    /// The alpha, from 0 to 1.
    #[inline]
    pub const fn alpha(self) -> f32 {
        self.0[3] as f32 / 255.0
    }

    /// The same colour with this alpha, from 0 to 1.
    #[inline]
    pub const fn with_alpha(self, alpha: f32) -> Self {
        Self([self.0[0], self.0[1], self.0[2], byte(alpha)])
    }

    /// The same colour with its alpha multiplied by `opacity`.
    #[inline]
    pub const fn faded(self, opacity: f32) -> Self {
        self.with_alpha(self.alpha() * opacity)
    }

    /// Whether nothing shows through it.
    #[inline]
    pub const fn is_opaque(self) -> bool {
        self.0[3] == 255
    }

    /// Whether its alpha is zero.
    #[inline]
    pub const fn is_transparent(self) -> bool {
        self.0[3] == 0
    }

    /// The colour `amount` of the way to `other`. A fade to [`Color::TRANSPARENT`] keeps its hue.
    pub fn mix(self, other: Self, amount: f32) -> Self {
        let (from, to, amount) = (self.to_srgb(), other.to_srgb(), unit(amount));
        let alpha = from.w + (to.w - from.w) * amount;
        let share = if alpha > 0.0 { to.w * amount / alpha } else { amount };
        Self::from_srgb(from.truncate().lerp(to.truncate(), share).extend(alpha))
    }

    /// Mixed with white by `amount`, keeping its alpha.
    pub fn lighter(self, amount: f32) -> Self {
        self.mix(Self::rgba(255, 255, 255, self.0[3]), amount)
    }

    /// Mixed with black by `amount`, keeping its alpha.
    pub fn darker(self, amount: f32) -> Self {
        self.mix(Self::rgba(0, 0, 0, self.0[3]), amount)
    }

    /// The relative luminance, from 0 for black to 1 for white, as used for contrast ratios.
    pub fn luminance(self) -> f32 {
        self.to_linear().truncate().dot(Vec3::new(0.2126, 0.7152, 0.0722))
    }
}

/// Clamps to 0..=1, taking NaN for 0.
const fn unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

const fn byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

impl From<[u8; 4]> for Color {
    fn from(channels: [u8; 4]) -> Self {
        Self(channels)
    }
}

impl FromStr for Color {
    type Err = ParseColorError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let error = || ParseColorError(text.chars().take(32).collect());
        let digits = text.trim();
        let digits = digits.strip_prefix('#').unwrap_or(digits).as_bytes();
        let width = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return Err(error()),
        };
        let digit = |byte: u8| char::from(byte).to_digit(16).ok_or_else(error);
        let mut channels = [255; 4];
        for (channel, digits) in channels.iter_mut().zip(digits.chunks(width)) {
            *channel = (digit(digits[0])? * 16 + digit(digits[width - 1])?) as u8;
        }
        Ok(Self(channels))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")?;
        if self.is_opaque() { Ok(()) } else { write!(f, "{alpha:02x}") }
    }
}

impl fmt::Debug for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Color {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_hex_notation_is_read_and_other_text_is_refused() {
        assert_eq!("#f80".parse(), Ok(Color::rgb(255, 136, 0)));
        assert_eq!("F808".parse(), Ok(Color::rgba(255, 136, 0, 136)));
        assert_eq!(" #2C2C2C ".parse(), Ok(Color::gray(44)));
        for text in ["", "#12345", "#ggg", "#+1+1+1", "#ééé"] {
            assert!(text.parse::<Color>().is_err(), "{text}");
        }
    }

    #[test]
    fn colours_survive_text_hsv_and_linear_light() {
        for seed in 0..4096_u32 {
            let color = Color::from(seed.wrapping_mul(2_654_435_761).to_le_bytes());
            assert_eq!(ron::from_str(&ron::to_string(&color).unwrap()), Ok(color));
            assert_eq!(Color::from_linear(color.to_linear()), color);
            let (hue, saturation, value) = color.to_hsv();
            assert_eq!(Color::hsv(hue, saturation, value).with_alpha(color.alpha()), color);
        }
        assert_eq!(Color::hsv(-240.0, 1.0, 1.0), Color::GREEN);
    }

    #[test]
    fn a_fade_to_transparent_keeps_its_hue() {
        assert_eq!(Color::RED.mix(Color::TRANSPARENT, 0.5), Color::rgba(255, 0, 0, 128));
        assert_eq!(Color::BLACK.mix(Color::WHITE, 0.5), Color::GRAY);
        assert_eq!(Color::RED.mix(Color::BLUE, f32::NAN), Color::RED);
    }
}
