//! The one form that every convex shape takes: a core, grown by a radius.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::polytope::Polytope;
use crate::collision::aabb::Aabb;
use crate::collision::tolerance::{PARALLEL_SQUARED, TINY_SQUARED, TOUCH};
use crate::simd::{Mat3A, Vec3A};

/// Ordered, so that a pair needs handling only one way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Core {
    Point,
    Segment,
    Box,
    Triangle,
    Hull,
}

/// What a sphere does not need comes first, and fills a cache line.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[repr(C)]
pub struct Convex {
    /// The rotation. For a triangle: its two edges from `center`, and its unit normal or zero.
    pub axes: Mat3A,
    /// The core's half size; a segment lies along y. A hull lies within it, and is scaled with it.
    pub half: Vec3A,
    /// For a triangle, its first corner.
    pub center: Vec3A,
    /// A hull that is shrunk has a negative one.
    pub radius: f32,
    pub core: Core,
    /// For a hull, that of its [`Polytope`].
    pub key: u64,
}

/// The half size of a shape's core, and its radius.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Size {
    pub half: Vec3A,
    pub radius: f32,
}

/// A plane between two shapes. The gap is negative when they overlap.
#[derive(Clone, Copy, Debug)]
pub struct Separation {
    pub normal: Vec3A,
    pub gap: f32,
}

/// The outcome of moving one shape at another; `time` is a share of the motion.
#[derive(Clone, Copy, Debug)]
pub enum Cast {
    Miss,
    Hit {
        time: f32,
        normal: Vec3A,
    },
    /// They touch or overlap at the start.
    Inside,
}

impl Convex {
    #[inline]
    pub fn point(center: Vec3A) -> Self {
        Self { axes: Mat3A::IDENTITY, center, half: Vec3A::ZERO, radius: 0.0, core: Core::Point, key: 0 }
    }

    #[inline]
    pub fn triangle([a, b, c]: [Vec3A; 3]) -> Self {
        let (first, second) = (b - a, c - a);
        let normal = unit_cross(first, second).unwrap_or(Vec3A::ZERO);
        Self { axes: Mat3A::from_cols(first, second, normal), core: Core::Triangle, ..Self::point(a) }
    }

    #[inline]
    pub fn at(&self, center: Vec3A) -> Self {
        Self { center, ..*self }
    }

    /// A hull's polytope, and the factor by which it is scaled.
    pub fn polytope(&self) -> Option<(Arc<Polytope>, f32)> {
        let polytope = (self.core == Core::Hull).then(|| Polytope::with_key(self.key))?;
        let scale = self.half.max_element() / polytope.half.max_element();
        Some((polytope, scale))
    }

    /// Whether it is neither a sphere nor a capsule.
    #[inline]
    pub fn has_corners(&self) -> bool {
        self.core >= Core::Box
    }

    pub fn size(&self) -> Size {
        Size { half: self.half, radius: self.radius }
    }

    pub fn sized(&self, Size { half, radius }: Size) -> Self {
        Self { half, radius, ..*self }
    }

    #[inline]
    pub fn to_world(self, local: Vec3A) -> Vec3A {
        self.center + self.axes * local
    }

    #[inline]
    pub fn to_local(self, point: Vec3A) -> Vec3A {
        self.axes.transpose() * (point - self.center)
    }

    /// The ends of a segment; a point's are the same.
    #[inline]
    pub fn ends(&self) -> [Vec3A; 2] {
        let half = self.axes.y_axis * self.half.y;
        [self.center - half, self.center + half]
    }

    /// The corners of a triangle.
    #[inline]
    pub fn corners(&self) -> [Vec3A; 3] {
        [self.center, self.center + self.axes.x_axis, self.center + self.axes.y_axis]
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        match self.core {
            Core::Point => Aabb::around(self.center, Vec3A::splat(self.radius)),
            Core::Segment | Core::Box => Aabb::around(self.center, self.axes.abs() * self.half + self.radius),
            Core::Triangle => Aabb::of_triangle(self.corners()),
            Core::Hull => self.hull_bounds(),
        }
    }

    #[cold]
    fn hull_bounds(&self) -> Aabb {
        let [x, y, z] = self.hull_spans(Vec3A::AXES);
        Aabb { min: Vec3A::new(x.0, y.0, z.0), max: Vec3A::new(x.1, y.1, z.1) }.moved(self.center)
    }

    #[cold]
    fn hull_spans<const N: usize>(&self, axes: [Vec3A; N]) -> [(f32, f32); N] {
        let Some((polytope, scale)) = self.polytope() else { return [(0.0, 0.0); N] };
        axes.map(|axis| polytope.span(self.axes.transpose() * axis * scale))
    }

    /// The core's extent along `axis`, measured from `center`.
    #[inline]
    pub fn span(&self, axis: Vec3A) -> (f32, f32) {
        let along = self.axes.transpose() * axis;
        if self.core == Core::Triangle {
            (along.x.min(along.y).min(0.0), along.x.max(along.y).max(0.0))
        } else if self.core == Core::Hull {
            self.hull_spans([axis])[0]
        } else {
            let reach = along.abs().dot(self.half);
            (-reach, reach)
        }
    }

    pub fn half_thickness(&self) -> f32 {
        match self.polytope() {
            Some((polytope, scale)) => polytope.inner_radius * scale,
            None => self.half.min_element() + self.radius,
        }
    }

    #[inline]
    pub fn shrunk(&self, margin: f32) -> Self {
        if self.core == Core::Box {
            Self { half: (self.half - margin).max(Vec3A::ZERO), ..*self }
        } else if self.core == Core::Hull {
            Self { radius: -margin, ..*self }
        } else {
            Self { radius: (self.radius - margin).max(0.0), ..*self }
        }
    }

    /// How much further the shape reaches along `normal` than it does when [`Self::shrunk`].
    #[inline]
    pub fn shrinkage(&self, margin: f32, normal: Vec3A) -> f32 {
        if self.core == Core::Box {
            (self.axes.transpose() * normal).abs().dot(self.half.min(Vec3A::splat(margin)))
        } else if self.core == Core::Hull {
            margin
        } else {
            self.radius.min(margin)
        }
    }

    /// Visits the edges of a shape that has corners.
    #[inline]
    pub fn each_edge(&self, mut visit: impl FnMut(Vec3A, Vec3A)) {
        match self.core {
            Core::Point | Core::Segment => {}
            Core::Box => {
                let Mat3A { x_axis, y_axis, z_axis } = self.axes;
                let (x, y, z) = (x_axis * self.half.x, y_axis * self.half.y, z_axis * self.half.z);
                for (along, u, v) in [(x, y, z), (y, z, x), (z, x, y)] {
                    for middle in [u + v, u - v, v - u, -u - v] {
                        visit(self.center + middle - along, self.center + middle + along);
                    }
                }
            }
            Core::Triangle => {
                let [a, b, c] = self.corners();
                [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| visit(from, to));
            }
            Core::Hull => {
                let Some((polytope, scale)) = self.polytope() else { return };
                for [from, to] in polytope.edges.iter().map(|edge| edge.ends) {
                    visit(self.to_world(from * scale), self.to_world(to * scale));
                }
            }
        }
    }

    /// The normal of the most level upward face that `point` lies on: the tread that a stair's edge belongs to.
    pub fn top_face(&self, point: Vec3A) -> Option<Vec3A> {
        match self.core {
            Core::Point | Core::Segment => None,
            Core::Triangle => Some(self.axes.z_axis * self.axes.z_axis.y.signum()),
            Core::Box => {
                let local = self.to_local(point);
                let upward = (0..3).filter_map(|axis| {
                    let side = self.axes.col(axis).y.signum();
                    (local[axis] * side >= self.half[axis] - TOUCH).then(|| self.axes.col(axis) * side)
                });
                upward.max_by(|a, b| a.y.total_cmp(&b.y))
            }
            Core::Hull => {
                let ((polytope, scale), local) = (self.polytope()?, self.to_local(point));
                let faces =
                    polytope.faces.iter().filter(|it| it.normal.dot(local) >= it.span.1 * scale - TOUCH);
                faces.map(|face| self.axes * face.normal).max_by(|a, b| a.y.total_cmp(&b.y))
            }
        }
    }
}

/// The unit normal of two directions, unless they are parallel.
#[inline]
pub fn unit_cross(a: Vec3A, b: Vec3A) -> Option<Vec3A> {
    let cross = a.cross(b);
    let squared = cross.length_squared();
    let least = (PARALLEL_SQUARED * a.length_squared() * b.length_squared()).max(TINY_SQUARED);
    (squared > least).then(|| cross / squared.sqrt())
}

/// The unit axis of the first lane set in a comparison's bit mask, y before the others: ties push upward.
#[inline]
pub fn first_axis(lanes: u32) -> Vec3A {
    const AXES: [Vec3A; 8] = [Vec3A::Y, Vec3A::X, Vec3A::Y, Vec3A::Y, Vec3A::Z, Vec3A::X, Vec3A::Y, Vec3A::Y];
    AXES[(lanes & 7) as usize]
}
