//! Whether a sphere reaches into a view, and what part of a polygon does.

use glam::{Mat4, Vec4, Vec4Swizzles};
use smallvec::SmallVec;

use crate::simd::Float4;

/// The six planes of a view, in fours so that they are tested together.
#[derive(Clone, Copy)]
pub(crate) struct Frustum([[Float4; 4]; 2]);

impl Frustum {
    /// From a map of the world to clip space.
    pub fn new(to_clip: Mat4) -> Self {
        Self::with_near(to_clip, to_clip.row(2))
    }

    /// The same, but open toward the eye: what stands between the sun and a shadow map casts too.
    pub fn open_ended(to_clip: Mat4) -> Self {
        Self::with_near(to_clip, Vec4::ZERO)
    }

    fn with_near(to_clip: Mat4, near: Vec4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| to_clip.row(row));
        // A plane that is not there, or is lost to rounding, lets everything pass.
        let unit =
            |plane: Vec4| Some(plane / plane.xyz().length()).filter(|it| it.is_finite()).unwrap_or(Vec4::W);
        let pack = |planes: [Vec4; 4]| {
            let [a, b, c, d] = planes.map(unit);
            Mat4::from_cols(a, b, c, d).transpose().to_cols_array_2d().map(Float4::new)
        };
        Self([pack([w + x, w - x, w + y, w - y]), pack([near, w - z, near, w - z])])
    }

    /// `sphere` is a centre and a radius. One that is not finite is not seen.
    #[inline]
    pub fn sees(&self, sphere: Vec4) -> bool {
        let distances = |&[x, y, z, w]: &[Float4; 4]| x * sphere.x + y * sphere.y + (z * sphere.z + w);
        (distances(&self.0[0]).min(distances(&self.0[1])) + sphere.w).cmpge(Float4::ZERO).bitmask() == 0b1111
    }
}

/// The corners of a convex polygon, in homogeneous coordinates.
pub(super) type Polygon = SmallVec<[Vec4; 12]>;

/// The part of a convex polygon that lies on the positive side of all these planes.
pub(super) fn clip_polygon(corners: &[Vec4], planes: &[Vec4]) -> Polygon {
    let mut polygon = Polygon::from_slice(corners);
    for plane in planes {
        if polygon.iter().all(|&corner| plane.dot(corner) >= 0.0) {
            continue;
        }
        let mut kept = Polygon::new();
        for (at, &from) in polygon.iter().enumerate() {
            let to = polygon[(at + 1) % polygon.len()];
            let (a, b) = (plane.dot(from), plane.dot(to));
            kept.extend((a >= 0.0).then_some(from));
            kept.extend(((a >= 0.0) != (b >= 0.0)).then(|| from.lerp(to, a / (a - b))));
        }
        polygon = kept;
    }
    polygon
}
