//! From where an agent wants to go, and who is near it, to its velocity.
//!
//! An agent sidesteps a collision that it foresees, and is held back by those it touches: by one who is
//! ahead, but never by one behind, so the front of a jam always moves. Oncoming agents keep to the right, the one
//! who has less far to go has the right of way, and both make themselves thin if that is not enough.
//! Those who stand step aside.

use glam::Vec2;
use smallvec::SmallVec;

use super::agent::{AgentState, AgentStatus};
use super::following::Wish;
use super::neighbors::Disc;
use super::settings::NavAgent;
use super::tuning::*;

/// Another agent, as seen from one.
#[derive(Clone, Copy)]
pub struct Neighbor<'a> {
    pub disc: &'a Disc,
    /// The unit vector toward it.
    pub toward: Vec2,
    pub distance: f32,
    /// The distance at which the two touch.
    pub contact: f32,
}

impl<'a> Neighbor<'a> {
    #[inline]
    pub fn new(own: &Disc, disc: &'a Disc) -> Self {
        let offset = disc.position - own.position;
        let distance = offset.length();
        let toward =
            if distance > 0.0 { offset * distance.recip() } else { way_apart(own.index, disc.index) };
        Self { disc, toward, distance, contact: own.radius + disc.radius }
    }

    pub fn is_touching(&self) -> bool {
        self.distance < self.contact * 1.1
    }

    /// Whether it holds its place, and leaves no room at a point.
    pub fn guards(&self, point: Vec2) -> bool {
        self.disc.status == AgentStatus::Holding && self.disc.position.distance(point) < self.contact
    }
}

/// Opposite directions for two on the same spot.
#[cold]
fn way_apart(own: u32, other: u32) -> Vec2 {
    let way = Vec2::from_angle((own ^ other).wrapping_mul(2_654_435_761) as f32 / 6.8e8);
    if own < other { way } else { -way }
}

/// How a walking agent moves in this tick.
pub struct Stride {
    pub velocity: Vec2,
    /// From 0 to 1: how surely it is those who hold their place that keep it from its way, and not just a queue.
    pub hindrance: f32,
}

fn separation_rate(dt: f32) -> f32 {
    SEPARATION_RATE.min(0.5 / dt)
}

/// The velocity of one who stands: out of the way of those who walk, and apart from the rest.
pub fn make_way(own: &Disc, settings: &NavAgent, neighbors: &[Neighbor], dt: f32) -> Vec2 {
    let mut push = Vec2::ZERO;
    for &Neighbor { disc, toward, distance, contact } in neighbors {
        let overlap = contact * (1.0 - RESTING_OVERLAP) - distance;
        if disc.status == AgentStatus::Walking {
            // Sideways only, so that it is not driven along in front of the walker.
            let (right, nearness) = (disc.heading.perp(), (1.5 - distance / contact).min(0.5) * 2.0);
            if nearness > 0.0 && (toward.dot(disc.heading) < 0.0 || overlap > 0.0) {
                let aside = -toward.dot(right) * distance;
                let needed = (contact - aside.abs()).max(0.0) * nearness;
                push += right * if aside > 0.01 * contact { needed } else { -needed };
            }
        } else if overlap > 0.0 {
            push -= toward * overlap * if disc.status == AgentStatus::Holding { 1.0 } else { 0.5 };
        }
    }
    // Too little to see is nothing, so that a group comes to rest.
    if push.length_squared() < (0.02 * own.radius) * (0.02 * own.radius) {
        return Vec2::ZERO;
    }
    (push * separation_rate(dt)).clamp_length_max(settings.speed)
}

impl AgentState {
    pub(super) fn stride(
        &mut self,
        own: &Disc,
        settings: &NavAgent,
        wish: Wish,
        neighbors: &[Neighbor],
        sees_far: bool,
        dt: f32,
    ) -> Stride {
        let detour = self.go_round(own, wish, neighbors, dt);
        let heading = detour.unwrap_or(wish.heading);
        let (wanted, right) = (heading * wish.speed, heading.perp());
        let mut limits = SmallVec::<[(Vec2, f32); 12]>::new();
        let (mut sidestep, mut push, mut touching) = (0.0, Vec2::ZERO, 0_u8);
        let (mut is_opposed, mut is_queuing, closing_time) = (false, false, CLOSING_TIME.max(2.0 * dt));
        for neighbor @ &Neighbor { disc, toward, distance, contact } in neighbors {
            let is_walking = disc.status == AgentStatus::Walking;
            let is_firm = disc.status == AgentStatus::Holding;
            let is_oncoming = is_walking
                && own.heading.dot(disc.heading) < if disc.group == own.group { -0.5 } else { ONCOMING };
            let is_alongside = is_walking && !is_oncoming;
            let is_behind = is_alongside && toward.dot(own.heading + disc.heading) < 0.0;
            let has_right_of_way = is_oncoming && own.remaining < disc.remaining;
            if sees_far && !is_firm && !is_behind && distance < wish.distance + contact {
                sidestep += foresee(neighbor, wanted, right, is_alongside);
                if is_oncoming
                    && toward.dot(heading) > 0.0
                    && disc.heading.dot(heading) < -0.5
                    && disc.group != own.group
                {
                    sidestep += LANE_DRIFT * wish.speed;
                }
            }
            touching += u8::from(is_alongside && distance < 1.5 * contact);
            if distance - contact >= settings.speed * closing_time {
                continue;
            }
            let squeeze = if is_firm || is_alongside { 0.0 } else { own.squeeze.max(disc.squeeze) };
            let gap = distance - contact * (1.0 - squeeze);
            let softness = (1.0 + gap / (DEEP_OVERLAP * contact)).clamp(0.0, 1.0);
            if gap < 0.0 {
                let advantage = (0.5 - LEADER_SHARE) * softness;
                let goes_first = is_behind || has_right_of_way || !is_walking;
                let share = if is_firm {
                    1.0
                } else if goes_first {
                    0.5 - advantage
                } else {
                    0.5 + advantage
                };
                push += toward * (gap * share);
            }
            let limit = gap.max(0.0) / closing_time + disc.velocity.dot(toward).max(0.0);
            if limit < settings.speed && squeeze < 1.0 && !(is_behind && toward.dot(heading) > 0.0) {
                let leaning =
                    if has_right_of_way { RIGHT_OF_WAY } else { CREEP * softness.max(LEAST_SOFTNESS) };
                limits.push((toward, limit + if is_firm { 0.0 } else { leaning * settings.speed }));
                let holds_back = wanted.dot(toward) > limit;
                is_opposed |= holds_back && !is_firm && !is_alongside;
                is_queuing |= holds_back && is_alongside;
            }
        }
        if sees_far {
            self.foreseen = sidestep;
        }
        let most = MOST_SIDESTEP * wish.speed;
        self.sidestep += (self.foreseen.clamp(-most, most) - self.sidestep) * (dt / SIDESTEP_TIME).min(1.0);
        let target = (wanted + right * self.sidestep.clamp(-most, most)).clamp_length_max(wish.speed);
        self.drive += (target - self.drive).clamp_length_max(settings.most_acceleration() * dt);
        let limited = |velocity: Vec2| {
            limits.iter().fold(velocity, |velocity, &(toward, limit)| {
                velocity - toward * (velocity.dot(toward) - limit).max(0.0)
            })
        };
        // Parting from one must not press it into the next, or a jam would drift backward and crush those at its end.
        let pushed = limited(limited(self.drive)) + push * separation_rate(dt);
        let velocity = limited(pushed).clamp_length_max(settings.speed);
        let is_slow = self.velocity.dot(heading) < STUCK_SPEED * wish.speed;
        self.squeeze =
            (self.squeeze + SQUEEZE_RATE * if is_opposed && is_slow { dt } else { -dt }).clamp(0.0, 1.0);
        self.crowding += (f32::from(touching.min(5)) / 5.0 - self.crowding) * (2.0 * dt).min(1.0);
        Stride { velocity, hindrance: detour.map_or(0.0, |_| if is_queuing { 0.5 } else { 1.0 }) }
    }

    /// The heading that passes those who hold their place, if any is in the way. It keeps to one side, so that it
    /// finds the end of a row of them, and tries the other if a wall shuts that one.
    fn go_round(&mut self, own: &Disc, wish: Wish, neighbors: &[Neighbor], dt: f32) -> Option<Vec2> {
        let end = own.position + wish.heading * wish.distance;
        let is_obstacle = |it: &Neighbor| {
            it.disc.status == AgentStatus::Holding
                && !(wish.is_last
                    && wish.distance < 3.0 * it.contact
                    && neighbors.iter().any(|it| it.guards(end)))
        };
        let in_way = |heading: Vec2, length: f32| {
            let blocks = |it: &&Neighbor| {
                is_obstacle(it)
                    && it.distance < (length + it.contact).min(2.5 * it.contact)
                    && it.toward.dot(heading) > 1e-3
                    && it.toward.perp_dot(heading).abs() * it.distance < it.contact.min(it.distance) * 0.99
            };
            neighbors.iter().filter(blocks).min_by(|a, b| a.distance.total_cmp(&b.distance))
        };
        let Some(mut obstacle) = in_way(wish.heading, wish.distance) else {
            (self.detour, self.detour_stuck) = (self.detour - self.detour.clamp(-dt, dt), 0.0);
            return None;
        };
        let is_stuck = self.velocity.length() < 0.2 * wish.speed;
        self.detour_stuck = if is_stuck { self.detour_stuck + dt } else { 0.0 };
        let mut side =
            if self.detour == 0.0 { obstacle.toward.perp_dot(wish.heading) + 1e-3 } else { self.detour }
                .signum();
        if self.detour_stuck > 0.5 {
            (side, self.detour_stuck) = (-side, 0.0);
        }
        self.detour = side;
        let mut heading = wish.heading;
        for _ in 0..8 {
            let sine = (obstacle.contact * 1.02 / obstacle.distance).min(1.0);
            heading = obstacle.toward * (1.0 - sine * sine).sqrt() + obstacle.toward.perp() * (sine * side);
            let Some(next) = in_way(heading, f32::INFINITY) else { break };
            obstacle = next;
        }
        Some(heading)
    }
}

/// The speed to the right that avoids a neighbour, if the two would otherwise meet soon.
#[inline]
fn foresee(neighbor: &Neighbor, wanted: Vec2, right: Vec2, is_alongside: bool) -> f32 {
    let (offset, closing) = (neighbor.toward * neighbor.distance, wanted - neighbor.disc.velocity);
    let (approach, squared) = (offset.dot(closing), closing.length_squared());
    if approach <= 0.0 || approach >= HORIZON * squared {
        return 0.0;
    }
    let time = approach / squared;
    let miss = offset - closing * time;
    let needed = (neighbor.contact * 1.1 - miss.length()).max(0.0) / time.max(0.25);
    let (share, bias) = if is_alongside { (OVERTAKING_SIDESTEP, 0.0) } else { (SIDESTEP, KEEP_RIGHT) };
    if miss.dot(right) > bias * neighbor.contact { -needed * share } else { needed * share }
}
