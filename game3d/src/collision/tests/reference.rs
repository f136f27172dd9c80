//! Slow, plain geometry in `f64`, which shares nothing with the library.

use glam::DVec3;

use super::support::*;

/// The convex hull of some points, grown by a radius.
#[derive(Clone)]
pub struct Hull {
    points: Vec<DVec3>,
    edges: Vec<DVec3>,
    radius: f64,
}

/// A shape as its convex parts.
pub fn hulls(shape: &Shape3d, pose: Pose) -> Vec<Hull> {
    let rotation = pose.rotation.as_dquat().normalize();
    let hull = |points: &[Vec3], edges: &[Vec3], radius: f32| Hull {
        points: points.iter().map(|point| rotation * point.as_dvec3() + pose.position.as_dvec3()).collect(),
        edges: edges.iter().map(|edge| rotation * edge.as_dvec3()).collect(),
        radius: radius.into(),
    };
    match shape.kind() {
        &ShapeKind::Sphere { radius } => vec![hull(&[Vec3::ZERO], &[], radius)],
        &ShapeKind::Capsule { radius, height } => {
            let end = Vec3::Y * (height / 2.0 - radius);
            vec![hull(&[end, -end], &[Vec3::Y], radius)]
        }
        &ShapeKind::Cuboid { size } => {
            let corner =
                |at: usize| size * (vec3((at & 1) as f32, (at >> 1 & 1) as f32, (at >> 2) as f32) - 0.5);
            vec![hull(&std::array::from_fn::<_, 8, _>(corner), &Vec3::AXES, 0.0)]
        }
        ShapeKind::Hull(convex) => {
            let (points, all) = (convex.vertices(), convex.triangles().iter());
            let edges = all.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[from, to]| from < to);
            let edges: Vec<_> = edges.map(|[from, to]| points[to as usize] - points[from as usize]).collect();
            vec![hull(points, &edges, 0.0)]
        }
        ShapeKind::HeightField(field) => hulls(&as_mesh(field).into(), pose),
        ShapeKind::Mesh(mesh) => {
            let corners =
                mesh.triangles().iter().map(|triangle| triangle.map(|at| mesh.vertices()[at as usize]));
            corners.map(|[a, b, c]| hull(&[a, b, c], &[b - a, c - b, a - c], 0.0)).collect()
        }
    }
}

pub fn point(at: Vec3) -> Vec<Hull> {
    hulls(&ball(0.0), at.into())
}

/// The signed distance is the widest gap in any direction, and that direction joins two corners, or a corner
/// and an edge, or lies across two edges.
fn hull_distance(a: &Hull, offset: DVec3, b: &Hull) -> f64 {
    let edges = [&a.edges[..], &b.edges[..]].concat();
    let joins: Vec<DVec3> =
        a.points.iter().flat_map(|&p| b.points.iter().map(move |&q| p + offset - q)).collect();
    let mut directions = joins.clone();
    for &edge in &edges {
        directions.extend(joins.iter().map(|join| join.reject_from(edge)));
        directions.extend(edges.iter().flat_map(|&other| [edge.cross(other), other.cross(edge)]));
    }
    let gap = |direction: DVec3| joins.iter().map(|join| join.dot(direction)).fold(f64::INFINITY, f64::min);
    let units = directions.into_iter().filter_map(DVec3::try_normalize).chain([DVec3::Y]);
    units.map(gap).fold(f64::NEG_INFINITY, f64::max) - a.radius - b.radius
}

/// The signed distance once `a` has moved by `offset`.
pub fn distance(a: &[Hull], offset: Vec3, b: &[Hull]) -> f32 {
    let all = a.iter().flat_map(|a| b.iter().map(move |b| hull_distance(a, offset.as_dvec3(), b)));
    all.fold(f64::INFINITY, f64::min) as f32
}

/// The least signed distance while `a` moves by `motion`. It is convex in time for each pair of parts.
pub fn least_distance(a: &[Hull], motion: Vec3, b: &[Hull]) -> f32 {
    let least = |a: &Hull, b: &Hull| {
        let at = |time: f64| hull_distance(a, motion.as_dvec3() * time, b);
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..22 {
            let middle = (low + high) / 2.0;
            *(if at(middle + 1e-8) < at(middle) { &mut low } else { &mut high }) = middle;
        }
        at(low).min(at(high))
    };
    a.iter().flat_map(|a| b.iter().map(move |b| least(a, b))).fold(f64::INFINITY, f64::min) as f32
}
