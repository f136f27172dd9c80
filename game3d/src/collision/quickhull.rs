//! Finds the convex hull of some points.
//!
//! The points are rounded to a fine lattice, on which the side of a face that a point lies on is worked out exactly. So
//! points that repeat, or lie on a line or a plane, can do no harm.

use glam::{DVec3, Vec3};

use super::tolerance::MAX_HULL_CORNERS;

/// Steps of the lattice along the longest side. The volume between any four points then fits an `i64`.
const STEPS: f64 = (1 << 19) as f64;
/// A point that is fewer steps than this above a face lies on it, but for rounding.
const FLUSH: f64 = 2.0;

/// Triangles that are anticlockwise from outside, each with its unit normal.
pub type Triangles = Vec<([u32; 3], DVec3)>;

struct Face {
    corners: [u32; 3],
    /// Whole numbers.
    normal: DVec3,
    length: f64,
    /// The points above it that no other face has.
    outside: Vec<u32>,
    /// The highest of those, after its height and its distance from the middle. The latter prefers a true corner to the
    /// middle of an edge.
    highest: ((f64, f64), u32),
}

impl Face {
    fn new(corners: [u32; 3], points: &[DVec3]) -> Self {
        let [a, b, c] = corners.map(|at| points[at as usize]);
        let normal = (b - a).cross(c - a);
        Self { corners, normal, length: normal.length(), outside: Vec::new(), highest: ((0.0, 0.0), 0) }
    }

    /// Its sign is exact.
    fn height(&self, point: u32, points: &[DVec3]) -> f64 {
        let offset = points[point as usize] - points[self.corners[0] as usize];
        (0..3).map(|axis| self.normal[axis] as i64 * offset[axis] as i64).sum::<i64>() as f64 / self.length
    }
}

/// Gives each point to the first face that it is above, if any.
fn share_out(orphans: impl Iterator<Item = u32>, faces: &mut [Face], points: &[DVec3]) {
    for point in orphans {
        let mut heights = faces.iter_mut().map(|face| (face.height(point, points), face));
        if let Some((height, face)) = heights.find(|(height, _)| *height > FLUSH) {
            let rank = (height, points[point as usize].length_squared());
            face.outside.push(point);
            if rank > face.highest.0 {
                face.highest = (rank, point);
            }
        }
    }
}

/// The faces of four points that are far apart, unless all lie in a plane.
fn tetrahedron(points: &[DVec3]) -> Option<Vec<Face>> {
    let furthest = |distance: &dyn Fn(DVec3) -> f64| {
        let ranks =
            points.iter().zip(0_u32..).map(|(&point, at)| ((distance(point), point.length_squared()), at));
        ranks.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, at)| at)
    };
    let a = furthest(&|_| 0.0)?;
    let origin = points[a as usize];
    let b = furthest(&|point| point.distance_squared(origin))?;
    let c = furthest(&|point| (point - origin).cross(points[b as usize] - origin).length_squared())?;
    let base = Face::new([a, b, c], points);
    let d = furthest(&|point| (point - origin).dot(base.normal).abs())?;
    let height = base.height(d, points);
    let (b, c) = if height > 0.0 { (c, b) } else { (b, c) };
    let faces = || [[a, b, c], [b, a, d], [c, b, d], [a, c, d]].map(|corners| Face::new(corners, points));
    (base.length > 0.0 && height.abs() > FLUSH).then(|| faces().into())
}

/// The hull of finite points, unless they lie in a plane. Of too many corners, those that stand out furthest are taken.
pub fn quickhull(points: &[Vec3]) -> Option<Triangles> {
    let (min, max) = points.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &it| (min.min(it), max.max(it)));
    let (middle, size) = (min.as_dvec3().midpoint(max.as_dvec3()), f64::from((max - min).max_element()));
    let per_metre = (size > 0.0).then(|| STEPS / size)?;
    let points: Vec<DVec3> = points.iter().map(|it| ((it.as_dvec3() - middle) * per_metre).round()).collect();
    let mut faces = tetrahedron(&points)?;
    share_out(0..points.len() as u32, &mut faces, &points);
    // A closed surface of triangles has four fewer faces than twice its corners.
    while faces.len() < 2 * MAX_HULL_CORNERS - 4 {
        let open = faces.iter().filter(|face| !face.outside.is_empty()).map(|face| face.highest);
        let Some((_, apex)) = open.reduce(|best, next| if next.0 > best.0 { next } else { best }) else {
            break;
        };
        let seen: Vec<Face> = faces.extract_if(.., |face| face.height(apex, &points) > 0.0).collect();
        let edges: Vec<[u32; 2]> =
            seen.iter().flat_map(|&Face { corners: [a, b, c], .. }| [[a, b], [b, c], [c, a]]).collect();
        let (kept, horizon) = (faces.len(), edges.iter().filter(|&&[from, to]| !edges.contains(&[to, from])));
        faces.extend(horizon.map(|&[from, to]| Face::new([from, to, apex], &points)));
        share_out(seen.into_iter().flat_map(|face| face.outside), &mut faces[kept..], &points);
    }
    Some(faces.into_iter().map(|face| (face.corners, face.normal / face.length)).collect())
}
