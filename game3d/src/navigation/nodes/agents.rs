//! The step that moves a stage's agents, and their nodes with them.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use viewfinder_core::extend::{Workers, is_running, keep_awake};
use viewfinder_core::{Context, NodeId, Result};

use super::meshes::{Meshes, update};
use crate::navigation::crowd::{AgentState, AgentStatus, Crowd, Member, NavAgent};
use crate::navigation::mesh::NavMesh;
use crate::navigation::point::NavPoint;
use crate::{BodyKind, BodySettings, Physics3d, Space3d};

/// A smaller crowd is not worth sharing out between threads.
const LEAST_FOR_THREADS: usize = 1024;
/// In radians a second, for 3D nodes.
const USUAL_TURN_SPEED: f32 = 10.0;

/// An agent's walk has ended by itself, and not by another order. It bubbles up from the agent's node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WalkFinished {
    /// The agent's node.
    pub agent: NodeId,
    /// How it ended: [`Arrived`](AgentStatus::Arrived), [`Unreachable`](AgentStatus::Unreachable) or
    /// [`Blocked`](AgentStatus::Blocked).
    pub status: AgentStatus,
}

#[derive(Clone, Copy, PartialEq)]
enum Carrier {
    Node2d,
    Node3d,
    Body,
}

/// An agent's node, before the tick and after it.
#[derive(Clone)]
struct Entry {
    node: NodeId,
    settings: NavAgent,
    carrier: Carrier,
    mesh: Option<usize>,
    position: Vec3,
    was_moving: bool,
    is_on_link: bool,
}

/// What the tick made of an agent.
#[derive(Clone)]
struct Outcome {
    position: Option<Vec3>,
    velocity: Vec3,
    heading: Vec2,
    finished: Option<AgentStatus>,
}

/// Memory that is used again in every tick.
#[derive(Default)]
struct Scratch {
    crowd: Crowd,
    entries: Vec<Entry>,
    outcomes: Vec<Outcome>,
}
viewfinder_core::resource!(Scratch, Cache);

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub fn move_agents(cx: &mut Context) -> Result {
    if cx.iter::<AgentState>().next().is_none() {
        return Ok(());
    }
    update(cx);
    let surfaces = cx.stage_resource::<Meshes>().into_iter().flat_map(|meshes| &meshes.surfaces);
    let mut meshes: Vec<NavMesh> = surfaces.filter_map(|baked| baked.mesh.clone()).collect();
    meshes.sort_by(|a, b| a.radius().total_cmp(&b.radius()));
    cx.with_resource(|cx, Scratch { crowd, entries, outcomes }: &mut Scratch| {
        entries.clear();
        entries.extend(cx.iter::<AgentState>().filter_map(|(node, _)| Entry::of(cx, node, &meshes)));
        if step(cx, crowd, entries, &meshes, outcomes) {
            keep_awake(cx, cx.stage());
        }
        // One node that cannot be moved, under a parent that is scaled to nothing, does not stop the rest.
        let results = entries.iter().zip(outcomes.iter()).map(|(entry, outcome)| entry.apply(cx, outcome));
        results.fold(Ok(()), Result::and)
    })
}

/// Returns whether any agent has more to do.
fn step(
    cx: &mut Context,
    crowd: &mut Crowd,
    entries: &mut [Entry],
    meshes: &[NavMesh],
    outcomes: &mut Vec<Outcome>,
) -> bool {
    let (dt, workers, mut members) = (cx.dt(), Workers::of(cx), Vec::with_capacity(entries.len()));
    for (node, state) in cx.iter_mut::<AgentState>() {
        if let Some(entry) = entries.get_mut(members.len()).filter(|entry| entry.node == node) {
            let mesh = entry.mesh.map(|index| &*meshes[index].0);
            (entry.was_moving, entry.is_on_link) = (state.speed() > 0.0, state.link_progress().is_some());
            let moved_to = entry.moved_to(state, mesh.map_or(0.0, |mesh| mesh.height));
            members.push(Member::new(state, entry.settings, mesh, moved_to));
        }
    }
    if members.len() >= LEAST_FOR_THREADS && workers.count() > 1 {
        workers.install(|| crowd.step(&mut members, dt, true));
    } else {
        crowd.step(&mut members, dt, false);
    }
    outcomes.clear();
    outcomes.extend(members.iter().zip(entries.iter()).map(|(Member { state, has_finished, .. }, entry)| {
        let elevation =
            if entry.carrier == Carrier::Body { state.body_elevation } else { entry.settings.elevation };
        Outcome {
            position: state.position().map(|ground: Vec3| ground + Vec3::Y * elevation),
            velocity: state.velocity(),
            heading: state.heading(),
            finished: has_finished.then(|| state.status()),
        }
    }));
    members.iter().any(Member::is_busy)
}

pub fn has_moving_body(cx: &Context, node: NodeId) -> bool {
    cx.has::<BodySettings>(node)
        && cx.get::<BodySettings>(node).is_ok_and(|body| body.kind == BodyKind::Moving)
}

impl Entry {
    fn of(cx: &Context, node: NodeId, meshes: &[NavMesh]) -> Option<Self> {
        let settings =
            *cx.get::<NavAgent>(node).ok().filter(|it| is_running(cx, node) && it.check().is_ok())?;
        let mesh =
            meshes.iter().position(|mesh| mesh.radius() >= settings.radius).or(meshes.len().checked_sub(1));
        let (carrier, position) = if cx.is_3d(node) || mesh.is_some_and(|index| !meshes[index].is_flat()) {
            (
                if has_moving_body(cx, node) { Carrier::Body } else { Carrier::Node3d },
                cx.world_position_3d(node).ok()?,
            )
        } else {
            (Carrier::Node2d, cx.world_position(node).ok()?.to_3d())
        };
        Some(Self { node, settings, carrier, mesh, position, was_moving: false, is_on_link: false })
    }

    /// The point beneath its node, if that is not where the agent left it.
    fn moved_to(&self, state: &mut AgentState, headroom: f32) -> Option<Vec3> {
        let elevation = if self.carrier == Carrier::Node3d { self.settings.elevation } else { 0.0 };
        let mut found = self.position - Vec3::Y * elevation;
        let Some(left) = state.position::<Vec3>() else { return Some(found) };
        match self.carrier {
            Carrier::Body if self.is_on_link => return None,
            Carrier::Body if (found.y - left.y).abs() < headroom => {
                (state.body_elevation, found.y) = (found.y - left.y, left.y);
            }
            Carrier::Node2d => found.y = left.y,
            _ => {}
        }
        (found.distance(left) > self.settings.radius * 1e-3).then_some(found)
    }

    fn apply(&self, cx: &mut Context, outcome: &Outcome) -> Result {
        let node = self.node;
        if let Some(status) = outcome.finished {
            cx.bubble(node, WalkFinished { agent: node, status });
        }
        let position = outcome.position.unwrap_or(self.position);
        match self.carrier {
            Carrier::Body if self.is_on_link => {
                cx.set_world_position_3d(node, position)?;
                cx.set_velocity(node, Vec3::ZERO)?;
            }
            Carrier::Body if self.was_moving || outcome.velocity != Vec3::ZERO => {
                cx.walk(node, outcome.velocity)?
            }
            Carrier::Node3d if position != self.position => cx.set_world_position_3d(node, position)?,
            Carrier::Node2d if position.xz() != self.position.xz() => {
                cx.set_world_position(node, position.xz())?
            }
            _ => {}
        }
        if outcome.heading == Vec2::ZERO { Ok(()) } else { self.turn(cx, outcome.heading) }
    }

    fn turn(&self, cx: &mut Context, heading: Vec2) -> Result {
        let usual = if self.carrier == Carrier::Node2d { 0.0 } else { USUAL_TURN_SPEED };
        let (node, most) = (self.node, self.settings.turn_speed.unwrap_or(usual) * cx.dt());
        if most == 0.0 {
            return Ok(());
        }
        if self.carrier == Carrier::Node2d {
            let angle = cx.world_transform(node)?.x_axis.angle_to(heading).clamp(-most, most);
            return if angle.abs() > 1e-4 {
                cx.set_rotation(node, cx.rotation(node)? + angle)
            } else {
                Ok(())
            };
        }
        // The tangent of half the angle, which is all that a quaternion needs.
        let facing = (cx.world_rotation_3d(node)? * Vec3::NEG_Z).xz().normalize_or(heading);
        let (sine, cosine) = (heading.perp_dot(facing), heading.dot(facing));
        let tangent = if cosine > -0.999 { sine / (1.0 + cosine) } else { 1e3_f32.copysign(sine) };
        let turn = Quat::from_xyzw(0.0, tangent.clamp(-most / 2.0, most / 2.0), 0.0, 1.0).normalize();
        if tangent.abs() > 1e-4 { cx.rotate_3d(node, turn) } else { Ok(()) }
    }
}
