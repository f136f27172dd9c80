//! What an agent is doing, and the orders that change it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use viewfinder_core::StateHasher;

use crate::navigation::mesh::{Graph, Place};
use crate::navigation::point::NavPoint;

/// What an agent is doing, or how its last walk ended. Unless it walks or holds, it steps aside for others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AgentStatus {
    /// It has no order.
    #[default]
    Idle,
    /// It keeps its place, and others go round it.
    Holding,
    /// It is on its way.
    Walking,
    /// It is at its goal, or at its spot among the others who were sent there.
    Arrived,
    /// No way leads to its goal, and it stands at the nearest point. It walks on if a way opens.
    Unreachable,
    /// It gave up, because agents that hold their place, or bodies, kept it from its goal.
    Blocked,
}

/// A point of a lattice of triangles.
pub(super) type Site = [i32; 2];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Waypoint {
    pub point: Vec3,
    /// At a corner: away from its walls, as far as an agent may aim wide of it.
    pub room: Vec2,
    /// The length of the rest of the path.
    pub remaining: f32,
    /// Of walking here from the waypoint before, in cells.
    pub cost: f32,
    /// If it is reached by a link, the height of that link's arc.
    pub arc: Option<f32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Jump {
    pub from: Vec3,
    pub to: Vec3,
    pub arc: f32,
    pub share: f32,
}

/// How an agent stands, as of the last tick or order. [`Navigation::agent`](crate::Navigation::agent) gives it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AgentState {
    pub(super) status: AgentStatus,
    pub(super) goal: Vec3,
    /// How near to the goal is near enough.
    pub(super) range: f32,
    /// The end of its path to the goal, round which it gathers with the others who go there.
    pub(super) gathering: Option<Vec3>,
    /// Its own place among them, to which its path then leads.
    pub(super) spot: Option<(Site, Vec3)>,
    /// Whether it was sent to where it has arrived already, which ends that walk in the next tick.
    pub(super) is_sent_again: bool,
    /// On the ground.
    pub(super) position: Vec3,
    pub(super) velocity: Vec2,
    /// The velocity that it tries for, before others hold it back.
    pub(super) drive: Vec2,
    /// The fingerprint of the mesh that `polygon` is of, or 0.
    pub(super) mesh: u64,
    pub(super) polygon: u32,
    pub(super) path: Vec<Waypoint>,
    pub(super) next: usize,
    pub(super) is_path_partial: bool,
    /// The ticks for which it has waited for a search, if it wants one.
    pub(super) waited: Option<u32>,
    /// The time until it looks along its path again.
    pub(super) look_in: f32,
    /// The time until it looks far ahead again, how far that is, and the sidestep that it last found to be needed.
    pub(super) foresee_in: f32,
    pub(super) sight: f32,
    pub(super) foreseen: f32,
    /// From 0 to 1: how closely others have stood round it of late.
    pub(super) crowding: f32,
    /// The speed to its right with which it avoids others.
    pub(super) sidestep: f32,
    /// The share of its width that it gives up to get past others.
    pub(super) squeeze: f32,
    /// The side on which it passes those who hold their place, as a sign. It fades while none is in the way.
    pub(super) detour: f32,
    /// For how long that side has been shut.
    pub(super) detour_stuck: f32,
    /// The least that was ever left of this walk, and the time since.
    pub(super) least_remaining: f32,
    pub(super) stalled: f32,
    /// The part of that time in which guards or bodies kept it from its way.
    pub(super) hindered: f32,
    pub(super) jump: Option<Jump>,
    /// How far above the ground its body's origin last stood.
    pub(in crate::navigation) body_elevation: f32,
}

/// An agent that stands on a mesh.
pub(super) struct Walker<'a> {
    pub graph: &'a Graph,
    pub radius: f32,
    pub agent: &'a mut AgentState,
}

impl AgentState {
    /// What it is doing, or how its last walk ended.
    pub fn status(&self) -> AgentStatus {
        self.status
    }

    /// Where it was last sent, unless it was told to stop or to hold since.
    pub fn goal<P: NavPoint>(&self) -> Option<P> {
        (!matches!(self.status, AgentStatus::Idle | AgentStatus::Holding)).then(|| P::from_3d(self.goal))
    }

    /// How it moved in the last tick, as seen from above.
    pub fn velocity<P: NavPoint>(&self) -> P {
        P::from_3d(self.velocity.to_3d())
    }

    /// How fast it moved in the last tick, as seen from above. It is exactly 0 at rest.
    pub fn speed(&self) -> f32 {
        self.velocity.length()
    }

    /// The points of its path that are still ahead. After an order, the path is there from the next tick on, or a few
    /// ticks later if very many agents need one at once.
    pub fn path<P: NavPoint>(&self) -> impl Iterator<Item = P> {
        self.path.iter().skip(self.next).map(|waypoint| P::from_3d(waypoint.point))
    }

    /// How far it still has to walk along its path.
    pub fn remaining_distance(&self) -> f32 {
        self.path
            .get(self.next)
            .map_or(0.0, |next| next.remaining + self.position.xz().distance(next.point.xz()))
    }

    /// Whether its path ends short of its goal, because no way leads there.
    pub fn is_path_partial(&self) -> bool {
        self.is_path_partial
    }

    /// While it crosses a [`NavLink`](crate::NavLink), how far it has come, from 0 to 1.
    pub fn link_progress(&self) -> Option<f32> {
        self.jump.map(|jump| jump.share)
    }

    /// Where it stands on the mesh, once a tick has put it there.
    pub fn position<P: NavPoint>(&self) -> Option<P> {
        (self.mesh != 0 || self.jump.is_some()).then(|| P::from_3d(self.position))
    }

    /// The way that it tries to go, or zero.
    pub(in crate::navigation) fn heading(&self) -> Vec2 {
        self.drive.normalize_or_zero()
    }

    pub(in crate::navigation) fn go(&mut self, goal: Vec3, range: f32, radius: f32) {
        // A group that is sent again to where it stands does not shuffle.
        let is_at_spot = self.spot.is_some_and(|spot| spot.1.distance(self.position) < 8.0 * radius);
        if (self.goal, self.range) == (goal, range) && (self.status == AgentStatus::Walking || is_at_spot) {
            self.is_sent_again = self.status != AgentStatus::Walking;
            return;
        }
        (self.status, self.goal, self.range) = (AgentStatus::Walking, goal, range);
        (self.gathering, self.spot, self.is_path_partial, self.is_sent_again) = (None, None, false, false);
        (self.stalled, self.hindered) = (0.0, 0.0);
        self.request_path();
    }

    pub(in crate::navigation) fn stop(&mut self, status: AgentStatus) {
        self.foreseen = 0.0;
        (self.status, self.path, self.next, self.waited) = (status, Vec::new(), 0, None);
        (self.drive, self.squeeze, self.detour, self.crowding, self.sidestep) =
            (Vec2::ZERO, 0.0, 0.0, 0.0, 0.0);
        if !matches!(status, AgentStatus::Arrived | AgentStatus::Unreachable) {
            (self.gathering, self.spot, self.is_sent_again) = (None, None, false);
        }
        self.is_path_partial = status == AgentStatus::Unreachable;
    }

    pub(super) fn request_path(&mut self) {
        self.waited.get_or_insert(0);
    }

    pub(super) fn place(&self, graph: &Graph) -> Place {
        graph.place_in(self.polygon, graph.to_cells(self.position))
    }

    pub(super) fn put(&mut self, graph: &Graph, place: Place) {
        (self.position, self.polygon) = (graph.to_world(place), place.polygon);
    }

    /// The rest follows from these within a few ticks.
    pub(in crate::navigation) fn hash(&self, hasher: &mut StateHasher) {
        hasher.add((
            self.status as u8,
            self.path.len() as u32,
            self.next as u32,
            self.waited.unwrap_or(u32::MAX),
        ));
        hasher.add_floats([self.position, self.goal].iter().flat_map(Vec3::to_array));
        hasher.add_floats([self.drive.x, self.drive.y, self.range, self.stalled]);
    }
}
