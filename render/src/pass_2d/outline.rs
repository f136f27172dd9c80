//! A transformed box, measured in pixels, as the shaders want it.

use glam::Vec2;

use super::area::Area;

/// A side that leans by less than this many pixels over its length is upright, as after a quarter turn.
const UPRIGHT_TOLERANCE: f32 = 1.0 / 1024.0;
/// A corner's arc comes this share of its radius in from both sides: 1 − 1/√2, rounded up.
const CORNER_BITE: f32 = 0.293;

#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub origin: Vec2,
    /// The top side, from the origin.
    pub across: Vec2,
    /// The left side, from the origin.
    pub down: Vec2,
    /// The unit vectors that point inward from the left and from the top side.
    pub normals: [f32; 4],
    /// The distances between opposite sides.
    pub size: Vec2,
    /// Pixels for a local unit, along the normals.
    pub scale: Vec2,
    /// Whether its sides run along rows and columns.
    pub upright: bool,
}

impl Outline {
    /// `None` if the box has no area or is not finite.
    #[inline]
    pub fn new(transform: [f32; 6], local_size: [f32; 2]) -> Option<Self> {
        let [a, b, c, d, x, y] = transform;
        let local_size = Vec2::from(local_size);
        let (across, down) = (Vec2::new(a, b) * local_size.x, Vec2::new(c, d) * local_size.y);
        Self::of_sides(Vec2::new(x, y), across, down, local_size)
    }

    /// The same, given its sides in pixels.
    #[inline(always)]
    pub fn of_sides(origin: Vec2, across: Vec2, down: Vec2, local_size: Vec2) -> Option<Self> {
        let (from_left, from_top) = if across.y == 0.0 && down.x == 0.0 {
            (Vec2::new(1_f32.copysign(across.x), 0.0), Vec2::new(0.0, 1_f32.copysign(down.y)))
        } else {
            // In doubles, since the square of a long side overflows.
            let (across, down) = (across.as_dvec2(), down.as_dvec2());
            let turn = across.perp_dot(down).signum();
            (
                (down.perp() / (-turn * down.length())).as_vec2(),
                (across.perp() / (turn * across.length())).as_vec2(),
            )
        };
        let size = Vec2::new(from_left.dot(across), from_top.dot(down));
        let has_area = size.cmpgt(Vec2::ZERO).all() && local_size.cmpgt(Vec2::ZERO).all();
        let lean = across.y.abs().max(down.x.abs()).min(across.x.abs().max(down.y.abs()));
        (has_area && (origin + across + down).is_finite()).then(|| Self {
            origin,
            across,
            down,
            normals: [from_left.x, from_left.y, from_top.x, from_top.y],
            size,
            scale: size / local_size,
            upright: lean < UPRIGHT_TOLERANCE,
        })
    }

    /// The same box with each side moved out by `margin` pixels.
    #[inline]
    pub fn grown(self, margin: Vec2) -> Self {
        let (across, down) = (self.across * (margin.x / self.size.x), self.down * (margin.y / self.size.y));
        Self {
            origin: self.origin - across - down,
            across: self.across + 2.0 * across,
            down: self.down + 2.0 * down,
            size: self.size + 2.0 * margin,
            ..self
        }
    }

    /// The least and greatest corner of its bounding box.
    #[inline]
    pub fn extent(&self) -> (Vec2, Vec2) {
        let min = self.origin + self.across.min(Vec2::ZERO) + self.down.min(Vec2::ZERO);
        (min, self.origin + self.across.max(Vec2::ZERO) + self.down.max(Vec2::ZERO))
    }

    /// The widths in pixels of corners with these local radii, and the ratio of their heights to that.
    pub fn corners(&self, radii: [f32; 4]) -> ([f32; 4], f32) {
        let most = (self.size / self.scale).min_element() / 2.0;
        (radii.map(|radius| radius.max(0.0).min(most) * self.scale.x), self.scale.y / self.scale.x)
    }

    /// Pixels that lie at least `depth` inside the box and its corners. A turned box has none to offer.
    pub fn interior(&self, widths: [f32; 4], aspect: f32, depth: f32) -> Area {
        if !self.upright {
            return Area::EMPTY;
        }
        let widest = widths.into_iter().fold(0.0, f32::max);
        let bite =
            if widest > 0.0 { Vec2::new(1.0, aspect) * widest * CORNER_BITE + 1.0 } else { Vec2::ZERO };
        let quarter_turned = self.normals[0].abs() < 0.5;
        let inset = depth + if quarter_turned { Vec2::new(bite.y, bite.x) } else { bite };
        let (min, max) = self.extent();
        Area::within(min + inset, max - inset)
    }
}
