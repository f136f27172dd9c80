//! Straight walks over a mesh.

use glam::DVec2;

use super::graph::{Graph, INSET, Place};
use crate::navigation::tile::NONE;

/// How a straight walk ended.
pub struct RayEnd {
    pub polygon: u32,
    /// It may lie on the polygon's edge.
    pub point: DVec2,
    /// The direction of the wall that stopped it.
    pub wall: Option<DVec2>,
    pub cost: f64,
}

impl Graph {
    pub fn cast(&self, from: Place, to: DVec2) -> RayEnd {
        let (origin, along) = (from.point, to - from.point);
        let (mut polygon, mut share, mut cost) = (from.polygon, 0.0, 0.0);
        let side = |point: DVec2| along.x * (point.y - origin.y) - along.y * (point.x - origin.x);
        let wall = loop {
            let edges = self.edges_of(polygon);
            let (mut edge, mut exit) = (&edges[edges.len() - 1], None);
            let mut before = side(edge.start);
            for next in edges {
                let after = side(next.start);
                if before <= 0.0 && after > 0.0 {
                    let wall = next.start - edge.start;
                    exit = Some(((edge.start - origin).perp_dot(wall) / (after - before), wall));
                    break;
                }
                (edge, before) = (next, after);
            }
            let reached = exit.map_or(1.0, |exit| exit.0.clamp(share, 1.0));
            (cost, share) = (cost + (reached - share) * self.polygon(polygon).cost, reached);
            match exit {
                Some(_) if share < 1.0 && edge.neighbor != NONE => polygon = edge.neighbor,
                _ => break exit.filter(|_| share < 1.0).map(|exit| exit.1),
            }
        };
        RayEnd { polygon, point: origin + along * share, wall, cost: cost * along.length() }
    }

    /// What it costs to walk straight to within `slack` of a point on the floor at this height, if that can be done.
    pub fn cost_to(&self, from: Place, to: DVec2, height: f32, slack: f64) -> Option<f64> {
        let RayEnd { polygon, point, cost, .. } = self.cast(from, to);
        let is_on_floor = || (self.height_at(Place { polygon, point }) - height).abs() < self.height / 2.0;
        (point.distance_squared(to) <= slack * slack && is_on_floor()).then_some(cost)
    }

    pub fn cost_between(&self, from: Place, to: Place) -> Option<f64> {
        self.cost_to(from, to.point, self.height_at(to), INSET)
    }

    /// Walks toward a point, and along the walls that are in the way.
    pub fn slide(&self, polygon: u32, from: DVec2, mut to: DVec2) -> Place {
        if self.contains(polygon, to) {
            return Place { polygon, point: to };
        }
        let (mut place, wanted) = (self.place_in(polygon, from), to - from);
        for _ in 0..3 {
            let end = self.cast(place, to);
            place = self.place_in(end.polygon, end.point);
            let Some(wall) = end.wall.map(DVec2::normalize) else { break };
            let rest = wall * wall.dot(to - end.point);
            if rest.dot(wanted) <= 0.0 {
                break;
            }
            to = end.point + rest + wall.perp() * INSET;
        }
        place
    }
}
