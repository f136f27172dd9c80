//! Convex hulls.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::error::{CollisionError, Result, within};
use super::narrow_phase::Polytope;
use super::quickhull::quickhull;
use super::tolerance::{MAX_LENGTH, MAX_TRIANGLES};

/// The least solid without dents that holds some points, such as a rock, a ramp or a barrel. Unlike a mesh it has an
/// inside, and a moving body can have it. Clones share the data.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Points", into = "Points")]
pub struct ConvexHull(pub(super) Arc<Polytope>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Points {
    points: Vec<Vec3>,
}

impl ConvexHull {
    /// The hull of these points, which may come in any order, repeat, or lie inside it.
    ///
    /// A hull keeps at most 64 corners. Of more it takes those that stand out furthest, so the hull of a finely rounded
    /// thing lies a few hundredths of its size inside it.
    ///
    /// # Errors
    /// If a point is not finite or is beyond 1,000 km, there are more than 4,194,304, or all lie in one plane.
    pub fn new(points: &[Vec3]) -> Result<Self> {
        if points.len() > MAX_TRIANGLES {
            return Err(CollisionError::TooMany { what: "points", limit: MAX_TRIANGLES });
        }
        points.iter().try_for_each(|&point| within("a hull's point", point, MAX_LENGTH).map(drop))?;
        let mut points = points.to_vec();
        // It ends as the hull of just its own corners in a set order, so reading those from a file gives the very same.
        loop {
            let triangles = quickhull(&points).ok_or(CollisionError::FlatHull)?;
            let mut corners: Vec<Vec3> = triangles
                .iter()
                .flat_map(|(corners, _)| corners.map(|at| points[at as usize] + 0.0))
                .collect();
            corners.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z)));
            corners.dedup();
            if corners == points {
                return Ok(Self(Polytope::shared(corners, &triangles)));
            }
            points = corners;
        }
    }

    /// Its corners.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.vertices
    }

    /// Its surface, as triangles that are anticlockwise seen from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }
}

impl TryFrom<Points> for ConvexHull {
    type Error = CollisionError;

    fn try_from(file: Points) -> Result<Self> {
        Self::new(&file.points)
    }
}

impl From<ConvexHull> for Points {
    fn from(hull: ConvexHull) -> Self {
        Self { points: hull.vertices().to_vec() }
    }
}

impl PartialEq for ConvexHull {
    /// Equal hulls share their data.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for ConvexHull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ConvexHull({} corners)", self.vertices().len())
    }
}
