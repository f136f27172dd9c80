//! A placed shape as lines or as triangles, for drawing it or building on it.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};

use super::aabb::Aabb;
use super::bounds::Bounds3d;
use super::narrow_phase::{Convex, Core};
use super::shape::Placed;
use crate::simd::Vec3A;

/// The sides of a circle. It is a multiple of four.
const SIDES: usize = 24;

fn on_circle(side: usize) -> Vec2 {
    Vec2::from_angle((side % SIDES) as f32 * TAU / SIDES as f32)
}

impl Placed<'_> {
    /// Calls `line` with the ends of each line of a wire outline, for drawing.
    pub fn outline(&self, mut line: impl FnMut(Vec3, Vec3)) {
        let hull = &self.hull;
        self.each_part(|part| part.each_edge(|from, to| line(from.into(), to.into())));
        if hull.radius == 0.0 {
            return;
        }
        let (x, y, z) = (Vec3A::X * hull.radius, Vec3A::Y * hull.radius, Vec3A::Z * hull.radius);
        let mut local = |from: Vec3A, to: Vec3A| line(hull.to_world(from).into(), hull.to_world(to).into());
        for side in 0..SIDES {
            let (from, to) = (on_circle(side), on_circle(side + 1));
            let end = if side < SIDES / 2 { hull.half } else { -hull.half };
            for (center, u, v) in [(end, x, y), (end, z, y), (hull.half, x, z), (-hull.half, x, z)] {
                local(center + u * from.x + v * from.y, center + u * to.x + v * to.y);
            }
        }
        if hull.core == Core::Segment {
            [x, -x, z, -z].into_iter().for_each(|side| local(side - hull.half, side + hull.half));
        }
    }

    /// Calls `visit` with the corners of its triangles that may reach into a box.
    ///
    /// A [solid](super::Shape3d::is_solid) shape that reaches into the box gives its whole surface, anticlockwise seen
    /// from outside; a round one has 24 sides. A height field's triangles are anticlockwise seen from above, and a
    /// mesh's are as they were given.
    pub fn triangles_in(&self, bounds: Bounds3d, mut visit: impl FnMut([Vec3; 3])) {
        let (bounds, hull) = (Aabb::from(bounds), &self.hull);
        if !self.aabb().overlaps(&bounds) {
            return;
        }
        let mut local = |corners: [Vec3A; 3]| visit(corners.map(|corner| hull.to_world(corner).into()));
        if let Some(surface) = self.surface {
            let reached = self.local_bounds(&bounds.intersection(&self.aabb()));
            surface.overlapping(&reached, |_, corners| local(corners));
        } else if let Some((polytope, scale)) = hull.polytope() {
            let corner = |at: u32| Vec3A::from(polytope.vertices[at as usize]) * scale;
            polytope.triangles.iter().for_each(|triangle| local(triangle.map(corner)));
        } else if hull.core == Core::Box {
            box_triangles(hull.half, local);
        } else {
            round_triangles(hull, local);
        }
    }
}

fn box_triangles(half: Vec3A, mut visit: impl FnMut([Vec3A; 3])) {
    let [x, y, z] = Vec3A::AXES.map(|axis| axis * half);
    for (middle, u, v) in [(x, y, z), (y, z, x), (z, x, y), (-x, z, y), (-y, x, z), (-z, y, x)] {
        visit([middle - u - v, middle + u - v, middle + u + v]);
        visit([middle - u - v, middle + u + v, middle - u + v]);
    }
}

fn round_triangles(hull: &Convex, mut visit: impl FnMut([Vec3A; 3])) {
    const BANDS: usize = 3;
    // Rings from the bottom to the top, each as its radius and its height. The equator comes twice.
    let ring = |at: usize| {
        let (step, side) = if at <= BANDS { (at, -1.0) } else { (2 * BANDS + 1 - at, 1.0) };
        let lean = Vec2::from_angle(step as f32 * FRAC_PI_2 / BANDS as f32) * hull.radius;
        (lean.y, side * (hull.half.y + if step == BANDS { 0.0 } else { lean.x }))
    };
    let point = |at: usize, side: usize| {
        let ((radius, height), around) = (ring(at), on_circle(side));
        Vec3A::new(around.x * radius, height, -around.y * radius)
    };
    for (at, side) in (0..=2 * BANDS).flat_map(|at| (0..SIDES).map(move |side| (at, side))) {
        let [a, b, c, d] =
            [point(at, side), point(at, side + 1), point(at + 1, side + 1), point(at + 1, side)];
        [[a, b, c], [a, c, d]]
            .into_iter()
            .filter(|[a, b, c]| a != b && b != c && c != a)
            .for_each(&mut visit);
    }
}
