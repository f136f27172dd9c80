//! Finds the place on a mesh that is nearest to a point.

use glam::{DVec2, IVec2, Vec3, ivec2};

use super::graph::{Graph, INSET, Place, Polygon};
use crate::navigation::tile::TILE;

/// How much more a climb counts than a walk, for one who is inside a building and could be put on its roof.
const CLIMB_WEIGHT: f64 = 5.0;
/// In cells: how far a point may be above or below the ground and still be taken to mean it.
const DEEPEST: f64 = 10_000.0;
/// What a difference of height counts for where nothing else tells two floors apart.
const TIE_WEIGHT: f64 = 1e-3;

/// Where a walk to a goal ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Destination {
    pub place: Place,
    /// Whether that is at the goal, and not just the nearest that can be reached.
    pub is_at_goal: bool,
}

impl Graph {
    /// Where someone at this point stands. One who is under a hill is put on it, and one who is in a building beside it.
    pub fn footing(&self, point: Vec3) -> Option<Place> {
        self.place_at(point).or_else(|| {
            let beside = self.nearest(point, CLIMB_WEIGHT, f64::INFINITY, |_| true)?.0;
            let island = |place: Place| self.polygon(place.polygon).island;
            let is_ground =
                |place: &Place| island(*place) == island(beside) || self.height_at(*place) < point.y;
            Some(self.place_in_column(point).filter(is_ground).unwrap_or(beside))
        })
    }

    /// The nearest floor straight above or below a point. One above may also be a little to the side.
    fn place_in_column(&self, point: Vec3) -> Option<Place> {
        let place = self.nearest(point, 0.0, self.reach() + DEEPEST * TIE_WEIGHT, |_| true)?.0;
        let reach = if self.height_at(place) > point.y { self.reach() } else { 10.0 * INSET };
        (place.point.distance(self.to_cells(point)) < reach).then_some(place)
    }

    /// The place of a point that is on the mesh, or only as far from it as the mesh keeps from walls.
    pub fn place_at(&self, point: Vec3) -> Option<Place> {
        Some(self.nearest(point, 1.0, self.reach(), |_| true)?.0)
    }

    pub fn nearest_place(&self, point: Vec3) -> Option<Place> {
        Some(self.nearest(point, 1.0, f64::INFINITY, |_| true)?.0)
    }

    pub fn destination(&self, from: Place, goal: Vec3) -> Destination {
        let at_goal = self.place_at(goal).or_else(|| self.place_in_column(goal));
        let island = self.polygon(from.polygon).island;
        if let Some(place) = at_goal.filter(|place| self.polygon(place.polygon).island == island) {
            return Destination { place, is_at_goal: true };
        }
        let islands = self.islands_from(island);
        let is_reachable = |polygon: &Polygon| islands.binary_search(&polygon.island).is_ok();
        let at_goal = at_goal.filter(|place| is_reachable(self.polygon(place.polygon)));
        let nearest = || Some(self.nearest(goal, 1.0, f64::INFINITY, is_reachable)?.0);
        Destination { place: at_goal.or_else(nearest).unwrap_or(from), is_at_goal: at_goal.is_some() }
    }

    /// How far a point in the corner of a room can be from the mesh.
    fn reach(&self) -> f64 {
        if self.radius == 0.0 { 10.0 * INSET } else { 1.5 * (f64::from(self.radius) / self.cell + 1.5) }
    }

    /// A point anywhere in the body of an agent that stands on a floor is at no distance from that floor.
    fn distance(&self, place: Place, point: DVec2, height: f32, climb_weight: f64) -> f64 {
        let above = if self.is_flat { 0.0 } else { height - self.height_at(place) };
        let [above, beyond] = [above.abs(), (above - self.height).max(-above - self.step_height).max(0.0)]
            .map(|metres| f64::from(metres) / self.cell);
        let climb = beyond * climb_weight;
        (place.point.distance_squared(point) + climb * climb).sqrt() + above * TIE_WEIGHT
    }

    /// Looks at rings of tiles, outward from the point.
    fn nearest(
        &self,
        point: Vec3,
        climb_weight: f64,
        mut limit: f64,
        accepts: impl Fn(&Polygon) -> bool,
    ) -> Option<(Place, f64)> {
        let (target, mut best, counts) = (self.to_cells(point), None, self.tile_counts);
        let gap = |[min, max]: [DVec2; 2]| target.clamp(min, max).distance_squared(target);
        let last = (counts - 1).max(IVec2::ZERO).as_dvec2();
        let home = ((target / f64::from(TILE)).floor() - self.first_tile.as_dvec2()).clamp(DVec2::ZERO, last);
        let home = home.as_ivec2();
        for ring in 0..counts.max_element() {
            if f64::from((ring - 1) * TILE) >= limit {
                break;
            }
            for y in (home.y - ring).max(0)..(home.y + ring + 1).min(counts.y) {
                let stride = if (y - home.y).abs() == ring { 1 } else { 2 * ring as usize };
                for x in (home.x - ring..=home.x + ring).step_by(stride).filter(|x| (0..counts.x).contains(x))
                {
                    let min = ((self.first_tile + ivec2(x, y)) * TILE).as_dvec2();
                    let tile = self.tiles.get(self.tile_grid[(y * counts.x + x) as usize] as usize);
                    let tile = tile.filter(|_| gap([min, min + f64::from(TILE)]) < limit * limit);
                    for index in tile.map_or(0..0, |tile| tile.polygons.clone()) {
                        let polygon = self.polygon(index);
                        if gap(polygon.bounds) < limit * limit && accepts(polygon) {
                            let place = self.place_in(index, target);
                            let distance = self.distance(place, target, point.y, climb_weight);
                            if distance < limit {
                                (best, limit) = (Some((place, distance)), distance);
                            }
                        }
                    }
                }
            }
        }
        best
    }
}
