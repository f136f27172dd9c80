//! One tick of a crowd.

use std::hash::Hasher;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use viewfinder_core::StateHasher;

use super::agent::{AgentState, AgentStatus, Walker};
use super::avoidance::{Neighbor, make_way};
use super::following::Wish;
use super::gathering::Gatherings;
use super::neighbors::{Disc, Neighbors};
use super::planning::plan;
use super::settings::NavAgent;
use super::tuning::*;
use crate::navigation::mesh::Graph;

/// The agents that a thread takes at a time.
const BATCH: usize = 256;

/// An agent, for one tick.
pub struct Member<'a> {
    pub state: &'a mut AgentState,
    pub settings: NavAgent,
    pub graph: Option<&'a Graph>,
    /// Where its node is, if something else has moved it.
    pub moved_to: Option<Vec3>,
    /// Whether its walk ended in this tick.
    pub has_finished: bool,
    wish: Wish,
}

impl<'a> Member<'a> {
    pub fn new(
        state: &'a mut AgentState,
        settings: NavAgent,
        graph: Option<&'a Graph>,
        moved_to: Option<Vec3>,
    ) -> Self {
        Self { state, settings, graph, moved_to, has_finished: false, wish: Wish::default() }
    }

    /// Whether it has something to do in the next tick.
    pub fn is_busy(&self) -> bool {
        let state = &*self.state;
        state.status == AgentStatus::Walking
            || state.velocity != Vec2::ZERO
            || state.waited.is_some()
            || state.jump.is_some()
    }

    /// The mesh that it stands on.
    fn ground(&self) -> Option<&'a Graph> {
        self.graph.filter(|_| self.state.mesh != 0 && self.state.jump.is_none())
    }

    fn finish(&mut self, status: AgentStatus) {
        self.state.stop(status);
        self.has_finished = true;
    }

    fn find_footing(&mut self) {
        match self.graph {
            Some(graph) => self.state.find_footing(graph, self.settings.radius, self.moved_to),
            None => (self.state.mesh, self.state.jump) = (0, None),
        }
        self.has_finished = std::mem::take(&mut self.state.is_sent_again);
        if self.state.mesh == 0 && self.state.jump.is_none() {
            (self.state.velocity, self.state.waited) = (Vec2::ZERO, None);
            if self.state.status == AgentStatus::Walking {
                self.finish(AgentStatus::Unreachable);
            }
        }
    }

    fn disc(&self, index: usize) -> Disc {
        let AgentState { position, velocity, squeeze, status, goal, .. } = *self.state;
        let mut hasher = StateHasher::default();
        hasher.add_floats([goal.x, goal.y, goal.z]);
        let has_goal = !matches!(status, AgentStatus::Idle | AgentStatus::Holding);
        let group = if has_goal { hasher.finish() as u32 | 1 } else { 0 };
        let (heading, radius, index) = (self.wish.heading, self.settings.radius, index as u32);
        let remaining = self.state.remaining_distance();
        Disc {
            position: position.xz(),
            velocity,
            remaining,
            heading,
            height: position.y,
            radius,
            squeeze,
            index,
            group,
            status,
        }
    }

    fn advance<'n>(&mut self, own: &Disc, crowd: &'n Crowd, near: &mut Vec<Neighbor<'n>>, dt: f32) {
        if let (Some(graph), Some(jump)) = (self.graph, self.state.jump) {
            if self.state.cross_link(jump, &self.settings, dt) {
                land(self.state, graph);
            }
            return;
        }
        let Some(graph) = self.ground() else { return };
        near.clear();
        let velocity = match own.status {
            AgentStatus::Holding => Vec2::ZERO,
            AgentStatus::Walking => {
                self.state.foresee_in -= dt;
                let sees_far = self.state.foresee_in < dt / 100.0 || self.state.detour != 0.0;
                if sees_far {
                    self.state.foresee_in = FORESIGHT_PERIOD;
                }
                self.look_round(own, graph, &crowd.neighbors, sees_far, near);
                let stride = self.state.stride(own, &self.settings, self.wish, near, sees_far, dt);
                // A body that did not get where it was sent has met something that the mesh does not know.
                self.state.hindered += dt * if self.moved_to.is_some() { 1.0 } else { stride.hindrance };
                match self
                    .state
                    .outcome(own, self.settings.speed, near, || crowd.advancing.contains(&own.group))
                {
                    Some(status) => {
                        self.finish(status);
                        Vec2::ZERO
                    }
                    None => stride.velocity,
                }
            }
            _ => {
                self.look_round(own, graph, &crowd.neighbors, false, near);
                make_way(own, &self.settings, near, dt)
            }
        };
        self.walk(graph, velocity, dt);
    }

    fn look_round<'n>(
        &mut self,
        own: &Disc,
        graph: &Graph,
        all: &'n Neighbors,
        sees_far: bool,
        near: &mut Vec<Neighbor<'n>>,
    ) {
        let (least, is_walking) =
            (1.5 * (own.radius + all.greatest_radius), own.status == AgentStatus::Walking);
        let farthest = (FARTHEST_SIGHT * own.radius).max(least);
        let mut sight = if is_walking { self.state.sight.clamp(least, farthest) } else { least };
        if !sees_far {
            sight =
                sight.min(least.max(own.radius + all.greatest_radius + self.settings.speed * CLOSING_TIME));
        }
        let mut found = [0; 4 * MOST_NEIGHBORS];
        let count = all.find(own.position, sight, &mut found);
        for &index in &found[..count] {
            let disc = all.disc(index);
            if disc.index != own.index && (disc.height - own.height).abs() < graph.height {
                near.push(Neighbor::new(own, disc));
            }
        }
        if near.len() > MOST_NEIGHBORS {
            near.sort_by(|a, b| (a.distance - a.contact).total_cmp(&(b.distance - b.contact)));
            near.truncate(MOST_NEIGHBORS);
        }
        if sees_far || !is_walking {
            self.state.sight = sight * if near.len() > USUAL_NEIGHBORS { 0.9 } else { 1.05 };
        }
    }

    fn walk(&mut self, graph: &Graph, velocity: Vec2, dt: f32) {
        let (state, radius) = (&mut *self.state, self.settings.radius);
        state.velocity = Vec2::ZERO;
        if velocity != Vec2::ZERO {
            let from = graph.to_cells(state.position);
            let place =
                graph.slide(state.polygon, from, from + velocity.as_dvec2() * (f64::from(dt) / graph.cell));
            let moved = ((place.point - from) * graph.cell).as_vec2() / dt;
            // One who stands and is pressed against a wall stays where it is.
            if state.status == AgentStatus::Walking || moved.length() > 0.1 * radius {
                state.velocity = moved;
                state.put(graph, place);
            }
        }
        if state.status == AgentStatus::Walking && self.settings.speed > 0.0 {
            let remaining = state.remaining_distance();
            state.stalled += dt;
            if remaining < state.least_remaining - radius.min(self.settings.speed / 4.0) {
                (state.least_remaining, state.stalled, state.hindered) = (remaining, 0.0, 0.0);
            }
        }
    }
}

fn land(state: &mut AgentState, graph: &Graph) {
    let is_same_mesh = std::mem::take(&mut state.mesh) == graph.fingerprint;
    if let Some(place) = graph.footing(state.position) {
        state.mesh = graph.fingerprint;
        state.put(graph, place);
    }
    if state.status == AgentStatus::Walking && !is_same_mesh {
        state.request_path();
    }
    state.next = (state.next + 1).min(state.path.len().saturating_sub(1));
}

/// What a tick works with. Nothing in it outlasts the tick but its memory.
#[derive(Clone, Default)]
pub struct Crowd {
    discs: Vec<Disc>,
    present: Vec<Disc>,
    neighbors: Neighbors,
    gatherings: Gatherings,
    /// The groups in which some agent still gets nearer. It is filled only while any is blocked.
    advancing: FxHashSet<u32>,
}

impl Crowd {
    /// Each agent reads only what the others were at the start of the tick, so threads change nothing.
    pub fn step(&mut self, members: &mut [Member], dt: f32, is_parallel: bool) {
        members.iter_mut().for_each(Member::find_footing);
        plan(walkers(members, |state| state.waited.is_some()));
        let is_any_walking = members.iter().any(|member| member.state.status == AgentStatus::Walking);
        if is_any_walking && self.gatherings.assign(&mut walkers(members, |state| state.gathering.is_some()))
        {
            plan(walkers(members, |state| state.waited == Some(0)));
        }
        in_batches(members, is_parallel, |_, batch| {
            for member in batch.iter_mut().filter(|member| member.state.status == AgentStatus::Walking) {
                if let Some(graph) = member.ground() {
                    member.wish = member.state.follow(graph, &member.settings, dt);
                }
            }
        });
        self.take_positions(members);
        in_batches(members, is_parallel, |first, batch| {
            let mut near = Vec::with_capacity(MOST_NEIGHBORS);
            for (member, own) in batch.iter_mut().zip(&self.discs[first..]) {
                member.advance(own, self, &mut near, dt);
            }
        });
    }

    fn take_positions(&mut self, members: &[Member]) {
        self.discs.clear();
        self.discs.extend(members.iter().enumerate().map(|(index, member)| member.disc(index)));
        self.present.clear();
        self.present
            .extend(self.discs.iter().zip(members).filter(|it| it.1.ground().is_some()).map(|it| *it.0));
        self.neighbors.rebuild(&self.present);
        self.advancing.clear();
        if self.present.iter().any(|disc| disc.status == AgentStatus::Blocked) {
            let is_advancing =
                |state: &AgentState| state.status == AgentStatus::Walking && state.stalled < PATIENCE;
            let advancing = self.discs.iter().zip(members).filter(|(_, member)| is_advancing(member.state));
            self.advancing.extend(advancing.map(|(disc, _)| disc.group));
        }
    }
}

fn walkers<'a>(members: &'a mut [Member], is_wanted: impl Fn(&AgentState) -> bool) -> Vec<Walker<'a>> {
    let wanted = members.iter_mut().filter(|member| is_wanted(member.state));
    wanted
        .filter_map(|it| Some(Walker { graph: it.ground()?, radius: it.settings.radius, agent: it.state }))
        .collect()
}

/// `work` gets the index of a batch's first member, and the batch.
fn in_batches<'a>(
    members: &mut [Member<'a>],
    is_parallel: bool,
    work: impl Fn(usize, &mut [Member<'a>]) + Sync,
) {
    if is_parallel {
        members.par_chunks_mut(BATCH).enumerate().for_each(|(index, batch)| work(index * BATCH, batch));
    } else {
        work(0, members);
    }
}
