//! Plane geometry for colliders and area queries.

use glam::Vec2;
use viewfinder_core::Rect;

/// The sides of an outline. A single point counts as one side of no length.
pub(super) fn sides(points: &[Vec2], closed: bool) -> impl Iterator<Item = (Vec2, Vec2)> + Clone {
    let closing = points.last().zip(points.first()).filter(|_| closed || points.len() == 1);
    points.windows(2).map(|pair| (pair[0], pair[1])).chain(closing.map(|(&a, &b)| (a, b)))
}

/// How often a polygon winds round a point.
pub(super) fn winding(points: &[Vec2], point: Vec2) -> i32 {
    let crossing = |(a, b): (Vec2, Vec2)| match (a.y <= point.y, b.y <= point.y, (b - a).perp_dot(point - a))
    {
        (true, false, side) if side > 0.0 => 1,
        (false, true, side) if side < 0.0 => -1,
        _ => 0,
    };
    sides(points, true).map(crossing).sum()
}

pub(super) fn distance_to_side((a, b): (Vec2, Vec2), point: Vec2) -> f32 {
    let along = (point - a).dot(b - a) / (b - a).length_squared();
    // A side with no length gives NaN.
    point.distance(if along > 0.0 { a.lerp(b, along.min(1.0)) } else { a })
}

pub(super) fn distance_between_sides(first @ (a, b): (Vec2, Vec2), second @ (c, d): (Vec2, Vec2)) -> f32 {
    let parts = |(from, to): (Vec2, Vec2), p: Vec2, q: Vec2| {
        (to - from).perp_dot(p - from).signum() != (to - from).perp_dot(q - from).signum()
    };
    if parts(first, c, d) && parts(second, a, b) {
        return 0.0;
    }
    let ends = [(first, c), (first, d), (second, a), (second, b)];
    ends.into_iter().map(|(side, point)| distance_to_side(side, point)).fold(f32::INFINITY, f32::min)
}

/// The part of a convex polygon that lies within a rectangle.
pub(super) fn clip_to_rect(mut points: Vec<Vec2>, rect: Rect) -> Vec<Vec2> {
    for (axis, limit) in
        [(-Vec2::X, -rect.min.x), (Vec2::X, rect.max.x), (-Vec2::Y, -rect.min.y), (Vec2::Y, rect.max.y)]
    {
        let beyond = |point: Vec2| point.dot(axis) - limit;
        if points.iter().all(|&point| beyond(point) <= 0.0) {
            continue;
        }
        let mut kept = Vec::with_capacity(points.len() + 1);
        for (a, b) in sides(&points, true) {
            if beyond(a) <= 0.0 {
                kept.push(a);
            }
            if (beyond(a) <= 0.0) != (beyond(b) <= 0.0) {
                kept.push(a.lerp(b, beyond(a) / (beyond(a) - beyond(b))));
            }
        }
        points = kept;
    }
    points
}
