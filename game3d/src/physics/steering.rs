//! Bodies that steer themselves.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use viewfinder_core::extend::{Step, is_running, keep_awake, report_fault};
use viewfinder_core::internal::errors::require_finite;
use viewfinder_core::internal::schedule::set_step;
use viewfinder_core::{Component, Context, NodeId, Result};

use super::bodies::{Physics, flush};
use crate::checks::{not_negative, require};
use crate::collision::{BodyKind, CollisionWorld, steering};
use crate::space::transform_tree;

/// A force that is too weak to be seen lets its body fall asleep.
const NEGLIGIBLE: f32 = 1e-4;

/// What a body steers by: a node, wherever it goes, or a point of the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum SteeringGoal {
    /// A node. When it is gone, the body comes to a stop.
    Node(NodeId),
    /// A point.
    Point(Vec3),
}

impl From<NodeId> for SteeringGoal {
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

impl From<Vec3> for SteeringGoal {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
enum SteeringMode {
    Seek,
    Arrive { gain: f32 },
    Flee,
}

/// Pushes the node's moving body every tick with the force *wanted velocity − velocity*, so a heavier one is slower to
/// turn. Characters and level bodies steer only horizontally. All of a stage's steering is one dense loop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Steering {
    goal: SteeringGoal,
    #[serde(rename = "urge")]
    mode: SteeringMode,
    speed: f32,
    #[serde(default = "full_strength")]
    strength: f32,
    #[serde(default)]
    separation: Option<(f32, f32)>,
}

fn full_strength() -> f32 {
    1.0
}

impl Steering {
    fn new(goal: SteeringGoal, mode: SteeringMode, speed: f32) -> Self {
        Self { goal, mode, speed, strength: 1.0, separation: None }
    }

    /// Wants to head for the goal at `speed`.
    pub fn seek(goal: impl Into<SteeringGoal>, speed: f32) -> Self {
        Self::new(goal.into(), SteeringMode::Seek, speed)
    }

    /// Wants `gain` times its offset to the goal as its velocity, and so to come to rest on it.
    pub fn arrive(goal: impl Into<SteeringGoal>, gain: f32) -> Self {
        Self::new(goal.into(), SteeringMode::Arrive { gain }, f32::INFINITY)
    }

    /// Wants to run from the goal at `speed`.
    pub fn flee(goal: impl Into<SteeringGoal>, speed: f32) -> Self {
        Self::new(goal.into(), SteeringMode::Flee, speed)
    }

    /// Never wants more than this speed.
    pub fn max_speed(self, speed: f32) -> Self {
        Self { speed: if speed.is_nan() { speed } else { self.speed.min(speed) }, ..self }
    }

    /// Multiplies the force.
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// Also keeps away from the moving bodies on its own layers: each pushes with up to `force`, fading to nothing at
    /// `radius`.
    pub fn separation(self, radius: f32, force: f32) -> Self {
        Self { separation: Some((radius, force)), ..self }
    }

    /// What it steers by.
    pub fn goal(&self) -> &SteeringGoal {
        &self.goal
    }

    /// Gives it another goal.
    pub fn set_goal(&mut self, goal: impl Into<SteeringGoal>) {
        self.goal = goal.into();
    }

    fn push(&self, cx: &Context, world: &mut CollisionWorld, id: crate::collision::BodyId) -> Result {
        let Some(body) = world.body(id).filter(|body| body.settings().kind == BodyKind::Moving) else {
            return Ok(());
        };
        let settings = body.settings();
        let axes =
            if settings.level || settings.character.is_some() { Vec3::new(1.0, 0.0, 1.0) } else { Vec3::ONE };
        let (position, velocity) = (body.position() * axes, body.velocity() * axes);
        let goal = match self.goal {
            SteeringGoal::Node(node) if cx.is_alive(node) => {
                transform_tree::world_transform(cx, node).position() * axes
            }
            SteeringGoal::Node(_) => position,
            SteeringGoal::Point(point) => point * axes,
        };
        let mut force = match self.mode {
            SteeringMode::Seek => steering::seek(position, velocity, goal, self.speed),
            SteeringMode::Arrive { gain } => steering::arrive(position, velocity, goal, gain, self.speed),
            SteeringMode::Flee => steering::flee(position, velocity, goal, self.speed),
        } * self.strength;
        if let Some((radius, strength)) = self.separation {
            force += world.separation(id, radius, settings.layers.member)? * axes * strength;
        }
        if force.abs().max_element() <= NEGLIGIBLE * settings.mass {
            Ok(())
        } else {
            Ok(world.add_force(id, force)?)
        }
    }
}

impl Component for Steering {
    fn validate(&self) -> Result {
        require_finite(!matches!(self.goal, SteeringGoal::Point(at) if !at.is_finite()), "a steering goal")?;
        match self.mode {
            SteeringMode::Arrive { gain } => {
                not_negative(gain, "a steering gain")?;
                require(self.speed >= 0.0, "a steering speed", "must not be negative")?;
            }
            SteeringMode::Seek | SteeringMode::Flee => not_negative(self.speed, "a steering speed")?,
        }
        let (radius, force) = self.separation.unwrap_or_default();
        not_negative(radius, "a separation's radius")?;
        not_negative(force, "a separation's force")?;
        not_negative(self.strength, "a steering strength")
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        set_step(cx, Step::Steering, steer_all);
        Self::changed(cx, node)
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        if let SteeringGoal::Node(goal) = cx.get::<Self>(node)?.goal {
            transform_tree::watch_target(cx, node, goal)?;
        }
        keep_awake(cx, cx.stage());
        Ok(())
    }
}

fn steer_all(cx: &mut Context) {
    flush(cx);
    let mut failed = Vec::new();
    cx.with_resource(|cx, Physics { worlds, links, .. }: &mut Physics| {
        let Some(staged) = worlds.iter_mut().find(|staged| staged.stage == cx.stage()) else { return };
        for (node, steering) in cx.iter::<Steering>().filter(|&(node, _)| is_running(cx, node)) {
            let pushed =
                links.get(node).map_or(Ok(()), |link| steering.push(cx, &mut staged.world, link.body));
            failed.extend(pushed.err().map(|error| (node, error)));
        }
    });
    for (node, error) in failed {
        _ = cx.remove::<Steering>(node);
        report_fault(cx, node, "Steering", "update", error);
    }
}
