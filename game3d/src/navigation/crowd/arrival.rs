//! When a walk is over.

use glam::Vec3Swizzles;

use super::agent::{AgentState, AgentStatus};
use super::avoidance::Neighbor;
use super::neighbors::Disc;
use super::tuning::*;

impl AgentState {
    /// How its walk ends, if it ends here. `is_group_advancing` says whether any with the same goal still gets nearer.
    pub(super) fn outcome(
        &self,
        own: &Disc,
        speed: f32,
        neighbors: &[Neighbor],
        is_group_advancing: impl Fn() -> bool,
    ) -> Option<AgentStatus> {
        if self.range > 0.0 && self.position.distance(self.goal) <= self.range {
            return Some(AgentStatus::Arrived);
        }
        if self.waited.is_some() || self.path.is_empty() {
            return None;
        }
        let (remaining, radius, is_stalled) = (own.remaining, own.radius, self.stalled > PATIENCE);
        let touches =
            |test: &dyn Fn(&Disc) -> bool| neighbors.iter().any(|it| it.is_touching() && test(it.disc));
        let is_crowded_out = match self.spot {
            Some(_) => self.stalled > SETTLING_TIME && remaining < 4.0 * radius && touches(&|_| true),
            None => is_stalled && remaining < 2.0 * radius && touches(&|_| true),
        };
        let is_beside_guard = || {
            self.next + 1 == self.path.len()
                && neighbors
                    .iter()
                    .any(|it| remaining < 3.0 * it.contact && it.guards(self.path[self.next].point.xz()))
                && touches(&|it| it.status == AgentStatus::Holding)
        };
        if remaining <= radius / 100.0 || is_crowded_out || is_beside_guard() {
            return Some(if self.is_path_partial { AgentStatus::Unreachable } else { AgentStatus::Arrived });
        }
        let has_given_up = |it: &Disc| it.status == AgentStatus::Blocked && it.group == own.group;
        let gives_up = is_stalled
            && (self.hindered * speed > LONGEST_DETOUR * radius
                || touches(&has_given_up) && !is_group_advancing());
        gives_up.then_some(AgentStatus::Blocked)
    }
}
