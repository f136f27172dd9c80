//! The gradients and the ways of compositing that COLR version 1 has. Colours are sRGB-encoded and premultiplied.
//!
//! The formulas are those of OpenType's COLR table and of the W3C's Compositing and Blending, level 1.

use cosmic_text::skrifa::color::{Brush, ColorStop, CompositeMode, Extend};
use glam::{Vec2, Vec3, Vec4};

/// Stands in for the text's colour, since a coloured glyph is cached for text of any colour.
const FOREGROUND: Vec4 = Vec4::new(0.5, 0.5, 0.5, 1.0);

/// How a point gives a place along the colour stops.
enum Gradient {
    Solid,
    Linear {
        from: Vec2,
        to: Vec2,
    },
    Radial {
        from: Vec2,
        from_radius: f32,
        to: Vec2,
        to_radius: f32,
    },
    /// In degrees, clockwise.
    Sweep {
        center: Vec2,
        from: f32,
        to: f32,
    },
}

pub(super) struct Paint {
    gradient: Gradient,
    /// In order, from 0 to 1.
    stops: Vec<(f32, Vec4)>,
    extend: Extend,
}

impl Paint {
    /// The palette's colours are not premultiplied.
    pub fn new(brush: &Brush<'_>, palette: &[Vec4]) -> Self {
        let (gradient, stops, extend): (_, &[ColorStop], _) = match *brush {
            Brush::Solid { palette_index, alpha } => {
                (Gradient::Solid, &[ColorStop { offset: 0.0, palette_index, alpha }], Extend::Pad)
            }
            Brush::LinearGradient { p0, p1, color_stops, extend } => (
                Gradient::Linear { from: Vec2::new(p0.x, p0.y), to: Vec2::new(p1.x, p1.y) },
                color_stops,
                extend,
            ),
            Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
                let (from, to) = (Vec2::new(c0.x, c0.y), Vec2::new(c1.x, c1.y));
                (Gradient::Radial { from, from_radius: r0, to, to_radius: r1 }, color_stops, extend)
            }
            Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => (
                Gradient::Sweep { center: Vec2::new(c0.x, c0.y), from: start_angle, to: end_angle },
                color_stops,
                extend,
            ),
        };
        let stops = stops.iter().map(|stop| {
            let color = palette.get(usize::from(stop.palette_index)).unwrap_or(&FOREGROUND);
            (stop.offset, color.with_w(1.0) * (color.w * stop.alpha).clamp(0.0, 1.0))
        });
        Self { gradient, stops: stops.collect(), extend }
    }

    pub fn color_at(&self, point: Vec2) -> Vec4 {
        let along = match self.gradient {
            Gradient::Solid => 0.0,
            Gradient::Linear { from, to } => (point - from).dot(to - from) / from.distance_squared(to),
            Gradient::Radial { from, from_radius, to, to_radius } => {
                between_circles(point - from, to - from, from_radius, to_radius - from_radius)
            }
            Gradient::Sweep { center, from, to } => {
                ((-(point - center).to_angle().to_degrees()).rem_euclid(360.0) - from) / (to - from)
            }
        };
        let along = match self.extend {
            Extend::Repeat => along.rem_euclid(1.0),
            Extend::Reflect => 1.0 - (along.rem_euclid(2.0) - 1.0).abs(),
            _ => along,
        };
        match self.stops.split_at(self.stops.partition_point(|stop| stop.0 <= along)) {
            _ if along.is_nan() => Vec4::ZERO,
            ([.., before], [after, ..]) => before.1.lerp(after.1, (along - before.0) / (after.0 - before.0)),
            ([.., only], []) | ([], [only, ..]) => only.1,
            ([], []) => Vec4::ZERO,
        }
    }
}

/// The greatest `t` for which `point` is on the circle about `t * shift` whose radius, `radius + t * growth`, is not
/// negative. NaN if there is none.
fn between_circles(point: Vec2, shift: Vec2, radius: f32, growth: f32) -> f32 {
    let a = shift.length_squared() - growth * growth;
    let (b, c) = (point.dot(shift) + radius * growth, point.length_squared() - radius * radius);
    let root = (b * b - a * c).sqrt();
    let roots =
        if a.abs() <= 1e-6 * growth * growth { [c / (2.0 * b); 2] } else { [(b + root) / a, (b - root) / a] };
    roots.into_iter().filter(|t| radius + t * growth >= 0.0).fold(f32::NAN, f32::max)
}

pub(super) fn composite(source: Vec4, backdrop: Vec4, mode: CompositeMode) -> Vec4 {
    use CompositeMode as Mode;
    let (source_alpha, backdrop_alpha) = (source.w, backdrop.w);
    let (of_source, of_backdrop) = match mode {
        Mode::Clear | Mode::Unknown => (0.0, 0.0),
        Mode::Src => (1.0, 0.0),
        Mode::Dest => (0.0, 1.0),
        Mode::SrcOver => (1.0, 1.0 - source_alpha),
        Mode::DestOver => (1.0 - backdrop_alpha, 1.0),
        Mode::SrcIn => (backdrop_alpha, 0.0),
        Mode::DestIn => (0.0, source_alpha),
        Mode::SrcOut => (1.0 - backdrop_alpha, 0.0),
        Mode::DestOut => (0.0, 1.0 - source_alpha),
        Mode::SrcAtop => (backdrop_alpha, 1.0 - source_alpha),
        Mode::DestAtop => (1.0 - backdrop_alpha, source_alpha),
        Mode::Xor => (1.0 - backdrop_alpha, 1.0 - source_alpha),
        Mode::Plus => (1.0, 1.0),
        _ => {
            let straight = |color: Vec4| color.truncate() / color.w.max(1e-6);
            let both =
                blend(straight(source), straight(backdrop), mode).extend(1.0) * source_alpha * backdrop_alpha;
            return both + source * (1.0 - backdrop_alpha) + backdrop * (1.0 - source_alpha);
        }
    };
    (source * of_source + backdrop * of_backdrop).min(Vec4::ONE)
}

fn blend(source: Vec3, backdrop: Vec3, mode: CompositeMode) -> Vec3 {
    use CompositeMode as Mode;
    fn hard_light(top: f32, below: f32) -> f32 {
        if top <= 0.5 { 2.0 * top * below } else { 1.0 - 2.0 * (1.0 - top) * (1.0 - below) }
    }
    let channel: fn(f32, f32) -> f32 = match mode {
        Mode::HslHue => return with_luminosity(with_saturation(source, backdrop), backdrop),
        Mode::HslSaturation => return with_luminosity(with_saturation(backdrop, source), backdrop),
        Mode::HslColor => return with_luminosity(source, backdrop),
        Mode::HslLuminosity => return with_luminosity(backdrop, source),
        Mode::Screen => |top, below| top + below - top * below,
        Mode::Overlay => |top, below| hard_light(below, top),
        Mode::Darken => f32::min,
        Mode::Lighten => f32::max,
        Mode::ColorDodge => |top, below| (below / (1.0 - top).max(1e-6)).min(1.0),
        Mode::ColorBurn => |top, below| 1.0 - ((1.0 - below) / top.max(1e-6)).min(1.0),
        Mode::HardLight => hard_light,
        Mode::SoftLight => |top, below| {
            let lifted =
                if below <= 0.25 { ((16.0 * below - 12.0) * below + 4.0) * below } else { below.sqrt() };
            below + (2.0 * top - 1.0) * if top <= 0.5 { below * (1.0 - below) } else { lifted - below }
        },
        Mode::Difference => |top, below| (top - below).abs(),
        Mode::Exclusion => |top, below| top + below - 2.0 * top * below,
        _ => |top, below| top * below,
    };
    Vec3::from([0, 1, 2].map(|index| channel(source[index], backdrop[index])))
}

/// `color` with the saturation of `other`.
fn with_saturation(color: Vec3, other: Vec3) -> Vec3 {
    let saturation = |color: Vec3| color.max_element() - color.min_element();
    (color - color.min_element()) * saturation(other) / saturation(color).max(1e-6)
}

/// `color` with the luminosity of `other`, and as much paler as keeps it within 0 to 1.
fn with_luminosity(color: Vec3, other: Vec3) -> Vec3 {
    const WEIGHTS: Vec3 = Vec3::new(0.3, 0.59, 0.11);
    let (level, tint) = (other.dot(WEIGHTS), color - color.dot(WEIGHTS));
    let room = (level / (-tint.min_element()).max(1e-6)).min((1.0 - level) / tint.max_element().max(1e-6));
    level + tint * room.min(1.0)
}
