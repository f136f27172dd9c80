//! Keeps an agent on the mesh and on its path.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::agent::{AgentState, AgentStatus, Jump, Waypoint};
use super::settings::NavAgent;
use super::tuning::*;
use crate::navigation::mesh::Graph;

/// Where an agent would go if it were alone.
#[derive(Clone, Copy, Default)]
pub struct Wish {
    /// A unit vector, or zero.
    pub heading: Vec2,
    pub speed: f32,
    /// To the point that it aims at.
    pub distance: f32,
    /// Whether that is the end of its path.
    pub is_last: bool,
}

impl AgentState {
    /// Takes up a new mesh, and a move that it did not make itself.
    pub(super) fn find_footing(&mut self, graph: &Graph, radius: f32, moved_to: Option<Vec3>) {
        let is_known = self.mesh == graph.fingerprint && (self.polygon as usize) < graph.polygons.len();
        if moved_to.is_none() && (is_known || self.jump.is_some()) {
            return;
        }
        let wanted = moved_to.unwrap_or(self.position);
        if is_known && self.jump.is_none() && wanted.distance(self.position) < 2.0 * radius + graph.height {
            let place = graph.slide(self.polygon, graph.to_cells(self.position), graph.to_cells(wanted));
            let found = graph.to_world(place);
            if found.xz().distance(wanted.xz()) <= graph.radius && (wanted.y - found.y).abs() < graph.height {
                return self.put(graph, place);
            }
        }
        (self.position, self.jump, self.mesh) = (wanted, None, 0);
        if let Some(place) = graph.footing(wanted) {
            self.mesh = graph.fingerprint;
            self.put(graph, place);
        }
        if matches!(self.status, AgentStatus::Walking | AgentStatus::Unreachable) {
            self.spot = self.spot.filter(|_| self.status != AgentStatus::Walking);
            self.request_path();
        }
    }

    pub(super) fn follow(&mut self, graph: &Graph, settings: &NavAgent, dt: f32) -> Wish {
        self.look_in -= dt;
        if self.look_in <= 0.0 && self.next < self.path.len() {
            self.look_in = LOOK_PERIOD;
            self.look_along_path(graph, settings.radius);
        }
        while let Some(waypoint) = self.path.get(self.next) {
            let (heading, distance) =
                (self.aim(waypoint, settings.radius) - self.position.xz()).normalize_and_length();
            let (stride, mut speed) = (settings.speed * dt, settings.speed);
            match self.path.get(self.next + 1) {
                Some(&Waypoint { point, arc: Some(arc), .. }) if distance <= settings.radius.max(stride) => {
                    self.jump = Some(Jump { from: self.position, to: point, arc, share: 0.0 });
                    self.next += 1;
                    break;
                }
                Some(_) if distance <= (settings.radius * CORNER_MARGIN / 2.0).max(stride / 2.0) => {
                    self.next += 1;
                    continue;
                }
                Some(_) => {}
                None => {
                    speed = speed.min((settings.most_acceleration() * distance).sqrt()).min(distance / dt)
                }
            }
            return Wish {
                heading: if distance > 0.0 {
                    self.keep_lane(heading, distance, settings.radius)
                } else {
                    Vec2::ZERO
                },
                speed,
                distance,
                is_last: self.next + 1 == self.path.len(),
            };
        }
        Wish::default()
    }

    /// In a crowd it aims wide of a corner, so that the whole width of a passage is used.
    fn aim(&self, waypoint: &Waypoint, radius: f32) -> Vec2 {
        let margin = CORNER_MARGIN + (WIDEST_CORNER_MARGIN - CORNER_MARGIN) * self.crowding;
        waypoint.point.xz() + waypoint.room.clamp_length_max(margin * radius)
    }

    /// In a crowd it goes round the corner before at a steady distance, since all who cut to it would jam there.
    fn keep_lane(&self, heading: Vec2, distance: f32, radius: f32) -> Vec2 {
        let corner = self.path[..self.next]
            .last()
            .filter(|it| it.room != Vec2::ZERO && self.crowding > 0.1 && self.stalled < 1.0);
        let Some(corner) = corner else { return heading };
        let (toward, apart) = (corner.point - self.position).xz().normalize_and_length();
        if apart > (BEND_REACH * radius).min(distance) {
            return heading;
        }
        (heading - toward * (heading.dot(toward).max(0.0) * self.crowding)).normalize_or(heading)
    }

    /// Cuts to a later waypoint that has come into view. If it was pushed out of sight of the next, it goes back to the
    /// one before, or asks for a new path.
    fn look_along_path(&mut self, graph: &Graph, radius: f32) {
        let (place, radius) = (self.place(graph), f64::from(radius) / graph.cell);
        let cost_to =
            |to: &Waypoint| graph.cost_to(place, graph.to_cells(to.point), to.point.y, radius / 20.0);
        let first = self.next;
        while let [next, later, ..] = &self.path[self.next..]
            && later.arc.is_none()
            && let Some(direct) = cost_to(later)
            && (!graph.has_costs
                || cost_to(next).is_none_or(|cost| {
                    direct <= cost + f64::from(later.cost) + 2.0 * radius * graph.polygon(place.polygon).cost
                }))
        {
            self.next += 1;
        }
        let next = &self.path[self.next];
        if self.next == first && cost_to(next).is_none() {
            let before = self.path[..first].last().filter(|_| next.arc.is_none() && self.stalled < 1.0);
            match before.and_then(cost_to) {
                Some(_) => self.next -= 1,
                None => self.request_path(),
            }
        }
    }

    /// Returns whether it has landed.
    pub(super) fn cross_link(&mut self, mut jump: Jump, settings: &NavAgent, dt: f32) -> bool {
        let length = jump.from.distance(jump.to) + jump.arc;
        jump.share = (jump.share + settings.speed * dt / length.max(1e-6)).min(1.0);
        let position = jump.from.lerp(jump.to, jump.share)
            + Vec3::Y * (4.0 * jump.arc * jump.share * (1.0 - jump.share));
        self.velocity = (position - self.position).xz() / dt;
        (self.position, self.drive, self.stalled) = (position, self.velocity, 0.0);
        self.jump = (jump.share < 1.0).then_some(jump);
        self.jump.is_none()
    }
}
