//! From a search's turns to the stops of a route.

use glam::DVec2;

use super::graph::{Graph, INSET, Place};
use super::search::{Turn, search};

/// A point of a route, and how it is reached from the one before.
#[derive(Clone, Copy)]
pub struct Stop {
    pub place: Place,
    /// At a corner, the unit vector away from its walls; otherwise zero. `place` is [`INSET`] along it.
    pub outward: DVec2,
    pub cost: f64,
    /// If it is reached by a link, the height of that link's arc.
    pub arc: Option<f32>,
}

impl Stop {
    pub fn at(place: Place, cost: f64) -> Self {
        Self { place, outward: DVec2::ZERO, cost, arc: None }
    }

    /// The place itself, or the very vertex of a corner.
    pub fn exact(&self) -> Place {
        let point = if self.outward == DVec2::ZERO { self.place.point } else { self.place.point.round() };
        Place { point, ..self.place }
    }
}

impl Graph {
    /// The stops after `start`, up to `goal`. It adds the work that it did to `steps`.
    pub fn route(&self, start: Place, goal: Place, steps: &mut usize) -> Option<Vec<Stop>> {
        *steps += 4;
        let least = start.point.distance(goal.point) * self.least_cost;
        if let Some(cost) = self.cost_between(start, goal).filter(|&cost| cost <= least * (1.0 + 1e-9)) {
            return Some(vec![Stop::at(goal, cost)]);
        }
        let (turns, total) = search(self, start, goal, steps)?;
        let (mut stops, mut before) = (Vec::with_capacity(turns.len() + 1), 0.0);
        for (turn, so_far) in turns {
            let cost = so_far - std::mem::replace(&mut before, so_far);
            match turn {
                Turn::Corner(corner) => stops.push(self.stop_at_corner(corner, cost)),
                Turn::Gate(gate) => {
                    let gate = &self.gates[gate as usize];
                    let link_cost = gate.arc.map_or(0.0, |_| gate.cost);
                    stops.extend(gate.arc.map(|_| Stop::at(gate.from, cost - link_cost)));
                    stops.push(Stop {
                        arc: gate.arc,
                        ..Stop::at(gate.to, gate.arc.map_or(cost, |_| link_cost))
                    });
                }
            }
        }
        stops.push(Stop::at(goal, total - before));
        self.straighten(start, &mut stops);
        Some(stops)
    }

    fn stop_at_corner(&self, index: u32, cost: f64) -> Stop {
        let corner = &self.corners[index as usize];
        let outward = -(corner.walls[0].normalize() + corner.walls[1].normalize()).normalize();
        let point = corner.point + outward * INSET;
        let is_before_end = |&(polygon, edge): &(u32, u32)| {
            let polygon = self.polygon(polygon);
            let [first, last] = [polygon.next(edge), polygon.previous(edge)].map(|at| self.edge(at).start);
            (first - corner.point).perp_dot(outward) >= 0.0 && outward.perp_dot(last - corner.point) >= 0.0
        };
        let polygon =
            self.fan(corner.polygon, corner.edge).find(is_before_end).map_or(corner.polygon, |it| it.0);
        Stop { outward, ..Stop::at(self.place_in(polygon, point), cost) }
    }

    /// Drops the stops that lie on a straight line, and the crossings of borders that a straight line does as cheaply.
    fn straighten(&self, start: Place, stops: &mut Vec<Stop>) {
        let mut kept: Vec<Stop> = Vec::with_capacity(stops.len());
        for mut stop in stops.drain(..) {
            while let Some(middle) = kept.last().filter(|middle| middle.arc.is_none() && stop.arc.is_none()) {
                let before = if let [.., before, _] = kept[..] { before } else { Stop::at(start, 0.0) };
                let [a, b, c] = [&before, middle, &stop].map(|stop| stop.exact().point);
                let both = middle.cost + stop.cost;
                let cost = if (b - a).perp_dot(c - b) == 0.0 && (b - a).dot(c - b) >= 0.0 {
                    Some(both)
                } else if self.has_costs {
                    self.cost_between(before.place, stop.place).filter(|&cost| cost <= both + 4.0 * INSET)
                } else {
                    None
                };
                let Some(cost) = cost else { break };
                stop.cost = cost;
                kept.pop();
            }
            kept.push(stop);
        }
        *stops = kept;
    }
}
