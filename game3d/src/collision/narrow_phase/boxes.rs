//! A box against a box, on the fifteen separating axes, three to a SIMD register.

use super::closest::between_segments;
use super::convex::{Cast, Convex, Separation, first_axis};
use crate::collision::aabb::{Aabb, pace};
use crate::collision::tolerance::{CONTACT, FLAT, PARALLEL_SQUARED, ROUNDING};
use crate::simd::{Mat3A, Vec3A};

/// The first box seen from the second. The five groups of axes are the second's faces, the first's faces, and
/// each edge of the first crossed with the three of the second.
struct Pair {
    to_second: Mat3A,
    axes: Mat3A,
    to_first: Mat3A,
    offset: Vec3A,
    /// The sum of both half extents on each axis. Edge axes are not of unit length.
    reach: [Vec3A; 5],
}

impl Pair {
    #[inline(always)]
    fn new(a: &Convex, b: &Convex) -> Self {
        let to_second = b.axes.transpose();
        let axes = to_second * a.axes;
        let to_first = axes.transpose();
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = axes.abs();
        let (own_x, own_y, own_z) = (a.half.xxx(), a.half.yyy(), a.half.zzz());
        // The padding keeps rounding from making an axis out of parallel edges, and gives ties to the faces.
        let padding = Vec3A::splat((a.half + b.half).element_sum() * ROUNDING);
        let across = |edge: Vec3A| b.half.yzx() * edge.zxy() + b.half.zxy() * edge.yzx() + padding;
        let reach = [
            b.half + x * own_x + y * own_y + z * own_z,
            a.half + to_first.abs() * b.half,
            across(x) + z * own_y + y * own_z,
            across(y) + x * own_z + z * own_x,
            across(z) + y * own_x + x * own_y,
        ];
        Self { to_second, axes, to_first, offset: to_second * (a.center - b.center), reach }
    }

    /// A vector in the second box's space, measured on every axis.
    #[inline(always)]
    fn project(&self, vector: Vec3A) -> [Vec3A; 5] {
        let Mat3A { x_axis, y_axis, z_axis } = self.axes;
        [vector, self.to_first * vector, x_axis.cross(vector), y_axis.cross(vector), z_axis.cross(vector)]
    }

    /// The greatest of fifteen values, with its group and its lane as a unit vector.
    #[inline(always)]
    fn greatest(values: &[Vec3A; 5]) -> (f32, usize, Vec3A) {
        let best = values[0].max(values[1]).max(values[2].max(values[3])).max(values[4]).max_element();
        let lanes = |group: usize| values[group].cmpeq(Vec3A::splat(best)).bitmask() << (4 * group);
        let found = lanes(0) | lanes(1) | lanes(2) | lanes(3) | lanes(4);
        let group = (found.trailing_zeros() as usize / 4).min(4);
        (best, group, first_axis(found >> (4 * group)))
    }

    /// The unit axis of a group and a signed lane, in the second box's space.
    #[inline(always)]
    fn axis(&self, group: usize, lane: Vec3A) -> Vec3A {
        match group {
            0 => lane,
            1 => self.axes * lane,
            _ => {
                let edges = [self.axes.x_axis, self.axes.y_axis, self.axes.z_axis];
                lane.cross(edges[group - 2]).normalize_or(Vec3A::Y)
            }
        }
    }
}

/// Exact for boxes that touch or overlap; for others the gap may be less than their distance.
pub fn separate(a: &Convex, b: &Convex) -> Separation {
    // Most boxes in a game stand upright, and then every edge axis repeats a face axis.
    if a.axes.y_axis == b.axes.y_axis { separate_on_faces(a, b) } else { separate_on_all(a, b) }
}

#[inline]
fn separate_on_faces(a: &Convex, b: &Convex) -> Separation {
    let to_second = b.axes.transpose();
    let (on_second, across) = (to_second * (a.center - b.center), to_second * a.axes.x_axis);
    // One is the other turned about their common axis.
    let (cosine, sine) = (across.xxx().with_y(1.0), across.zzz() * Vec3A::new(1.0, 0.0, -1.0));
    let on_first = on_second * cosine + on_second.zyx() * sine;
    let turned = |half: Vec3A| half * cosine.abs() + half.zyx() * sine.abs();
    let (second, first) =
        (on_second.abs() - (b.half + turned(a.half)), on_first.abs() - (a.half + turned(b.half)));
    let gap = second.max(first).max_element();
    let lanes = |gaps: Vec3A| gaps.cmpeq(Vec3A::splat(gap)).bitmask();
    let (solid, lanes, distance) =
        if lanes(second) != 0 { (b, lanes(second), on_second) } else { (a, lanes(first), on_first) };
    Separation { normal: solid.axes * first_axis(lanes).copysign(distance + 0.0), gap }
}

#[inline(never)]
fn separate_on_all(a: &Convex, b: &Convex) -> Separation {
    let pair = Pair::new(a, b);
    let distance = pair.project(pair.offset);
    let mut gaps: [Vec3A; 5] = std::array::from_fn(|group| distance[group].abs() - pair.reach[group]);
    for (gap, edge) in gaps[2..].iter_mut().zip([pair.axes.x_axis, pair.axes.y_axis, pair.axes.z_axis]) {
        let squared = (edge * edge).yzx() + (edge * edge).zxy();
        let scaled = *gap / squared.sqrt();
        *gap = Vec3A::select(squared.cmpgt(Vec3A::splat(PARALLEL_SQUARED)), scaled, Vec3A::NEG_INFINITY);
    }
    let (gap, group, lane) = Pair::greatest(&gaps);
    Separation { normal: b.axes * pair.axis(group, lane.copysign(distance[group] + 0.0)), gap }
}

/// The boxes overlap from the last entry on any axis to the first exit; the last entry gives the normal.
#[inline]
pub fn cast(a: &Convex, b: &Convex, motion: Vec3A) -> Cast {
    let pair = Pair::new(a, b);
    let (distance, speed) = (pair.project(pair.offset), pair.project(pair.to_second * motion));
    let mut entries = [Vec3A::ZERO; 5];
    let mut exits = Vec3A::ONE;
    for group in 0..5 {
        let pace = pace(speed[group]);
        let (middle, spread) = (-distance[group] * pace, pair.reach[group] * pace.abs());
        entries[group] = middle - spread;
        exits = exits.min(middle + spread);
    }
    let (time, group, lane) = Pair::greatest(&entries);
    if time.max(0.0) > exits.min_element() {
        Cast::Miss
    } else if time <= 0.0 {
        Cast::Inside
    } else {
        Cast::Hit { time, normal: b.axes * pair.axis(group, lane.copysign(-speed[group])) }
    }
}

/// Where two boxes that just touch do so. For a line or a patch of contact, a point within it.
#[inline]
pub fn touch_point(a: &Convex, b: &Convex, normal: Vec3A) -> Vec3A {
    let (to_a, to_b) = (a.axes.transpose(), b.axes.transpose());
    // The middle of each box's foremost corner, edge or face, and the half size of that feature.
    let feature = |solid: &Convex, toward: Vec3A| {
        let flat = toward.abs().cmplt(Vec3A::splat(FLAT));
        let middle =
            solid.center + solid.axes * Vec3A::select(flat, Vec3A::ZERO, solid.half.copysign(toward));
        (middle, solid.axes * Vec3A::select(flat, solid.half, Vec3A::ZERO), flat.bitmask())
    };
    let (on_a, edge_a, flat_a) = feature(a, to_a * -normal);
    let (on_b, edge_b, flat_b) = feature(b, to_b * normal);
    let margin = CONTACT + ROUNDING * (a.center.abs() + a.half + b.half).max_element();
    if flat_a.is_power_of_two() && flat_b.is_power_of_two() {
        let (near_a, near_b) =
            between_segments([on_a - edge_a, on_a + edge_a], [on_b - edge_b, on_b + edge_b]);
        if near_a.distance_squared(near_b) <= margin * margin {
            return near_b;
        }
    }
    let in_b = (to_b * (on_a - b.center)).abs().cmple(b.half + margin).all();
    let in_a = (to_a * (on_b - a.center)).abs().cmple(a.half + margin).all();
    if in_a | in_b {
        return if in_b { on_a } else { on_b };
    }
    shared_point(a, b, margin).unwrap_or_else(|| b.to_world(b.to_local(on_a).clamp(-b.half, b.half)))
}

/// The mean of the stretches of each box's edges that lie within the other.
#[inline(never)]
fn shared_point(a: &Convex, b: &Convex, margin: f32) -> Option<Vec3A> {
    let (mut sum, mut count) = (Vec3A::ZERO, 0.0);
    for (edges, solid) in [(a, b), (b, a)] {
        let inside = Aabb::around(Vec3A::ZERO, solid.half + margin);
        let to_local = solid.axes.transpose();
        let seen =
            Convex { axes: to_local * edges.axes, ..edges.at(to_local * (edges.center - solid.center)) };
        seen.each_edge(|from, to| {
            let (enter, leave) = Aabb::point(from).passage(pace(to - from), &inside);
            let (enter, leave) = (enter.max(0.0), leave.min(1.0));
            if enter <= leave {
                sum += solid.to_world(from.lerp(to, (enter + leave) * 0.5)) - a.center;
                count += 1.0;
            }
        });
    }
    (count > 0.0).then(|| a.center + sum / count)
}
