//! Separating axes for any two cores but hulls: what triangles use, and rounded shapes whose cores intersect.

use super::convex::{Cast, Convex, Core, Separation, unit_cross};
use crate::collision::tolerance::TINY_SPEED;
use crate::simd::{Mat3A, Vec3A};

/// The directions of a core's edges, and how many there are. A hull's are in its polytope.
#[inline]
pub fn edges(shape: &Convex) -> ([Vec3A; 3], usize) {
    let Mat3A { x_axis, y_axis, z_axis } = shape.axes;
    match shape.core {
        Core::Point | Core::Hull => ([y_axis; 3], 0),
        Core::Segment => ([y_axis; 3], 1),
        Core::Box => ([y_axis, x_axis, z_axis], 3),
        Core::Triangle => ([x_axis, y_axis, y_axis - x_axis], 3),
    }
}

/// Visits the unit normal of every face that the cores' Minkowski difference can have, and at least one axis.
#[inline]
fn each_axis(a: &Convex, b: &Convex, mut visit: impl FnMut(Vec3A)) {
    let ((of_a, count_a), (of_b, count_b)) = (edges(a), edges(b));
    let has_volume = a.core == Core::Box || b.core == Core::Box;
    for (shape, own) in [(b, &of_b[..count_b]), (a, &of_a[..count_a])] {
        if shape.core == Core::Box {
            own.iter().for_each(|&face| visit(face));
        } else if shape.core == Core::Triangle && shape.axes.z_axis != Vec3A::ZERO {
            visit(shape.axes.z_axis);
            if !has_volume {
                own.iter().filter_map(|&edge| unit_cross(edge, shape.axes.z_axis)).for_each(&mut visit);
            }
        }
    }
    for &edge in &of_a[..count_a] {
        of_b[..count_b].iter().filter_map(|&other| unit_cross(edge, other)).for_each(&mut visit);
    }
    if !has_volume {
        // Points and parallel lines have no faces: any direction across them will do.
        for &line in of_a[..count_a].iter().chain(&of_b[..count_b]) {
            let across = unit_cross(line, Vec3A::Y).and_then(|side| unit_cross(side, line));
            visit(across.unwrap_or(Vec3A::X));
        }
        visit(Vec3A::Y);
    }
}

/// The gaps on `axis` when `a` is taken to be ahead of `b`, and behind it.
#[inline]
fn gaps(a: &Convex, b: &Convex, axis: Vec3A) -> (f32, f32) {
    let (offset, own, other) = (axis.dot(a.center - b.center), a.span(axis), b.span(axis));
    (offset + own.0 - other.1, other.0 - offset - own.1)
}

/// The plane with the widest gap among some axes.
pub struct Widest(pub Separation);

impl Widest {
    pub fn new() -> Self {
        Self(Separation { normal: Vec3A::Y, gap: f32::NEG_INFINITY })
    }

    #[inline]
    pub fn add(&mut self, axis: Vec3A, (ahead, behind): (f32, f32)) {
        let (forth, back) = ((axis, ahead), (-axis, behind));
        // Faces come first and keep a tie, as does the upward side of an axis.
        for (normal, gap) in if axis.y < 0.0 { [back, forth] } else { [forth, back] } {
            if gap > self.0.gap {
                self.0 = Separation { normal, gap };
            }
        }
    }
}

/// The part of a motion during which two shapes overlap on all of some axes.
pub struct Passage {
    motion: Vec3A,
    enter: f32,
    leave: f32,
    normal: Vec3A,
}

impl Passage {
    pub fn new(motion: Vec3A) -> Self {
        Self { motion, enter: f32::NEG_INFINITY, leave: 1.0, normal: Vec3A::Y }
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.enter.max(0.0) <= self.leave
    }

    #[inline]
    pub fn add(&mut self, axis: Vec3A, (ahead, behind): (f32, f32)) {
        let along = axis.dot(self.motion);
        let (axis, ahead, behind) = if along > 0.0 { (-axis, behind, ahead) } else { (axis, ahead, behind) };
        let closing = along.abs().max(TINY_SPEED);
        self.leave = self.leave.min(-behind / closing);
        if ahead / closing > self.enter {
            (self.enter, self.normal) = (ahead / closing, axis);
        }
    }

    pub fn outcome(&self) -> Cast {
        if !self.is_open() {
            Cast::Miss
        } else if self.enter <= 0.0 {
            Cast::Inside
        } else {
            Cast::Hit { time: self.enter, normal: self.normal }
        }
    }
}

/// Exact for cores that touch or intersect; for others the gap may be less than the distance.
pub fn separate(a: &Convex, b: &Convex) -> Separation {
    let mut widest = Widest::new();
    each_axis(a, b, |axis| widest.add(axis, gaps(a, b, axis)));
    Separation { gap: widest.0.gap - a.radius - b.radius, ..widest.0 }
}

/// For shapes with no radius.
pub fn cast(a: &Convex, b: &Convex, motion: Vec3A) -> Cast {
    let mut passage = Passage::new(motion);
    each_axis(a, b, |axis| {
        if passage.is_open() {
            passage.add(axis, gaps(a, b, axis));
        }
    });
    passage.outcome()
}
