//! Driving bodies and asking the collision world, through the context.

use glam::Vec3;
use viewfinder_core::extend::keep_awake;
use viewfinder_core::{Context, NodeId, Result};

use super::bodies::{Physics, drive, flush, no_body, node_of};
use super::collider::Collider3d;
use super::events::Contact3d;
use super::tick::install;
use crate::collision::{Body, CollisionWorld, Pose, QueryFilter, Ray, Shape3d, Sweep};
use crate::space::api::sealed::Sealed;

/// Which bodies a query sees. By default: all but triggers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct BodyFilter {
    inner: QueryFilter,
    except: Option<NodeId>,
}

impl BodyFilter {
    /// Sees all but triggers.
    pub const fn new() -> Self {
        Self { inner: QueryFilter::new(), except: None }
    }

    /// Sees only the bodies on these layers.
    pub const fn layers(self, mask: u32) -> Self {
        Self { inner: self.inner.layers(mask), ..self }
    }

    /// Overlooks one node, such as the one that asks. A later call replaces it; to overlook many, use layers.
    pub const fn except(self, node: NodeId) -> Self {
        Self { except: Some(node), ..self }
    }

    /// Overlooks solid moving bodies.
    pub const fn without_moving(self) -> Self {
        Self { inner: self.inner.without_moving(), ..self }
    }

    /// Sees triggers too.
    pub const fn with_triggers(self) -> Self {
        Self { inner: self.inner.with_triggers(), ..self }
    }
}

/// Where a ray or a swept shape first meets a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyHit {
    /// The body's node.
    pub node: NodeId,
    /// The metres gone by then; 0 for what starts inside the body.
    pub distance: f32,
    /// Where they touch.
    pub point: Vec3,
    /// The body's unit normal there.
    pub normal: Vec3,
}

/// What a body stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footing {
    /// The node beneath.
    pub node: NodeId,
    /// Where they touch.
    pub point: Vec3,
    /// The ground's unit normal.
    pub normal: Vec3,
}

/// Bodies on nodes, and queries of their stage's collision world. Implemented for [`Context`].
///
/// Vectors are in the world's axes. The collision world's refusals are a
/// [`CollisionError`](crate::collision::CollisionError) inside [`Error::Other`](viewfinder_core::Error::Other). Queries
/// take `&mut self` because they first bring the bodies up to date with their nodes.
///
/// ```
/// # use viewfinder_core::*;
/// # use viewfinder_game3d::*;
/// let mut world = World::default();
/// let floor = world.spawn(Collider3d::cuboid(20.0, 0.0, 20.0)).id();
/// let hero = (Collider3d::capsule(0.3, 1.8), BodySettings::character(Character::new()));
/// let hero = world.spawn(hero).at_xyz(0.0, 0.9, 0.0).id();
///
/// assert!(world.jump(hero, 4.0)?);
/// world.run_ticks(120);
/// assert_eq!(world.ground(hero).unwrap().node, floor);
/// assert!(world.is_idle());
/// # Ok::<(), Error>(())
/// ```
pub trait Physics3d: Sealed {
    /// A body's own velocity, which leaves out that of a platform under it.
    fn velocity(&self, node: NodeId) -> Result<Vec3>;

    /// Sets the velocity of a moving or kinematic body. It stays until something changes it.
    fn set_velocity(&mut self, node: NodeId, velocity: Vec3) -> Result;

    /// Sets the horizontal velocity, and leaves the vertical one to gravity and jumps.
    fn walk(&mut self, node: NodeId, velocity: Vec3) -> Result;

    /// Sends a moving body upward at `speed` if it has ground, or a wall that it may jump off. Returns whether it did.
    fn jump(&mut self, node: NodeId, speed: f32) -> Result<bool>;

    /// Adds a force, in newtons, that acts on a moving body during this tick, or between ticks the next.
    fn add_force(&mut self, node: NodeId, force: Vec3) -> Result;

    /// Changes a moving body's velocity at once, by `impulse` over its mass.
    fn add_impulse(&mut self, node: NodeId, impulse: Vec3) -> Result;

    /// A body's axis of spin, times radians a second.
    fn angular_velocity(&self, node: NodeId) -> Result<Vec3>;

    /// Spins a moving or kinematic body about this axis, by its length in radians a second.
    fn set_angular_velocity(&mut self, node: NodeId, spin: Vec3) -> Result;

    /// What a body stood on after the last tick.
    fn ground(&self, node: NodeId) -> Option<Footing>;

    /// The normal of a surface that a body touched in the last tick and that is too steep to stand on.
    fn wall(&self, node: NodeId) -> Option<Vec3>;

    /// All that a body touched in the last tick.
    fn contacts(&self, node: NodeId) -> impl Iterator<Item = Contact3d>;

    /// This stage's acceleration of falling; 9.8 m/s² downward at first.
    fn gravity(&self) -> Vec3;

    /// Sets this stage's acceleration of falling, which outlasts its scenes.
    fn set_gravity(&mut self, gravity: Vec3) -> Result;

    /// The first body that a ray meets.
    fn cast_ray(&mut self, ray: &Ray, filter: BodyFilter) -> Option<BodyHit>;

    /// The first body that a shape would hit on moving by `motion`, or the one it is deepest in at the start.
    fn sweep(
        &mut self,
        shape: &Shape3d,
        from: impl Into<Pose>,
        motion: Vec3,
        filter: BodyFilter,
    ) -> Result<Option<BodyHit>>;

    /// The nodes whose bodies overlap a shape, in an order that a replay repeats.
    fn overlapping(
        &mut self,
        shape: &Shape3d,
        at: impl Into<Pose>,
        filter: BodyFilter,
    ) -> Result<Vec<NodeId>>;

    /// Up to `count` nodes whose bodies are within `max_distance` of a point, nearest first, each with the distance to
    /// its surface. That is 0 for one that holds the point. The greatest distance may be infinite.
    fn nearest(
        &mut self,
        point: Vec3,
        max_distance: f32,
        count: usize,
        filter: BodyFilter,
    ) -> Result<Vec<(NodeId, f32)>>;

    /// Whether a moving body would have room for all of this collider among the static and kinematic bodies, if its
    /// node were given it now. A character that crouches asks this before it stands up.
    fn fits(&mut self, node: NodeId, collider: &Collider3d) -> Result<bool>;

    /// This stage's collision world as of the last settle, if it has one: for outlines, sweeps and further queries.
    fn collision_world(&self) -> Option<&CollisionWorld>;

    /// The same, first brought up to date with the nodes that have been moved, spawned or despawned since.
    fn bodies(&mut self) -> Option<&CollisionWorld>;
}

fn body(cx: &Context, node: NodeId) -> Option<&Body> {
    cx.resource::<Physics>()?.body(node)
}

/// A body's velocity and spin.
fn motion(cx: &Context, node: NodeId) -> Result<[Vec3; 2]> {
    cx.stage_of(node)?;
    let frozen = cx.resource::<Physics>().and_then(|physics| physics.links.get(node)?.frozen);
    let moving = || body(cx, node).map(|body| [body.velocity(), body.angular_velocity()]);
    frozen.or_else(moving).ok_or_else(|| no_body(cx, node))
}

fn ready(cx: &mut Context, filter: BodyFilter) -> Option<(&CollisionWorld, QueryFilter)> {
    flush(cx);
    let stage = cx.stage();
    let except = filter.except.filter(|&node| cx.stage_of(node).is_ok_and(|its| its == stage));
    let filter =
        except.and_then(|node| body(cx, node)).map_or(filter.inner, |body| filter.inner.except(body.id()));
    Some((cx.collision_world()?, filter))
}

impl Physics3d for Context {
    fn velocity(&self, node: NodeId) -> Result<Vec3> {
        Ok(motion(self, node)?[0])
    }

    fn set_velocity(&mut self, node: NodeId, velocity: Vec3) -> Result {
        drive(self, node, |world, body| world.set_velocity(body, velocity))
    }

    fn walk(&mut self, node: NodeId, velocity: Vec3) -> Result {
        drive(self, node, |world, body| world.walk(body, velocity))
    }

    fn jump(&mut self, node: NodeId, speed: f32) -> Result<bool> {
        drive(self, node, |world, body| world.jump(body, speed))
    }

    fn add_force(&mut self, node: NodeId, force: Vec3) -> Result {
        drive(self, node, |world, body| world.add_force(body, force))
    }

    fn add_impulse(&mut self, node: NodeId, impulse: Vec3) -> Result {
        drive(self, node, |world, body| world.add_impulse(body, impulse))
    }

    fn angular_velocity(&self, node: NodeId) -> Result<Vec3> {
        Ok(motion(self, node)?[1])
    }

    fn set_angular_velocity(&mut self, node: NodeId, spin: Vec3) -> Result {
        drive(self, node, |world, body| world.set_angular_velocity(body, spin))
    }

    fn ground(&self, node: NodeId) -> Option<Footing> {
        let ground = body(self, node)?.ground()?;
        let world = self.resource::<Physics>()?.world(self.stage_of(node).ok()?)?;
        Some(Footing {
            node: node_of(world.body(ground.body)?.user_data()),
            point: ground.point,
            normal: ground.normal,
        })
    }

    fn wall(&self, node: NodeId) -> Option<Vec3> {
        body(self, node)?.wall()
    }

    fn contacts(&self, node: NodeId) -> impl Iterator<Item = Contact3d> {
        let found = self.resource::<Physics>().and_then(|physics| {
            let link = physics.links.get(node)?;
            Some(physics.world(link.stage)?.contacts(link.body))
        });
        found.into_iter().flatten().map(|event| Contact3d::of(&event))
    }

    fn gravity(&self) -> Vec3 {
        self.collision_world().map_or_else(|| CollisionWorld::new().gravity(), CollisionWorld::gravity)
    }

    fn set_gravity(&mut self, gravity: Vec3) -> Result {
        let stage = self.stage();
        install(self);
        self.resource_mut::<Physics>().stage_world(stage).world.set_gravity(gravity)?;
        keep_awake(self, stage);
        Ok(())
    }

    fn cast_ray(&mut self, ray: &Ray, filter: BodyFilter) -> Option<BodyHit> {
        let (world, filter) = ready(self, filter)?;
        let (body, hit) = world.cast_ray(ray, filter)?;
        Some(BodyHit {
            node: node_of(body.user_data()),
            distance: hit.distance,
            point: hit.point,
            normal: hit.normal,
        })
    }

    fn sweep(
        &mut self,
        shape: &Shape3d,
        from: impl Into<Pose>,
        motion: Vec3,
        filter: BodyFilter,
    ) -> Result<Option<BodyHit>> {
        let placed = shape.at(from)?;
        let Some((world, filter)) = ready(self, filter) else { return Ok(None) };
        Ok(world.sweep(&placed, motion, filter)?.and_then(|(body, sweep)| {
            let (distance, point, normal) = match sweep {
                Sweep::Miss => return None,
                Sweep::Hit(hit) => (hit.time * motion.length(), hit.point, hit.normal),
                Sweep::Overlap(contact) => (0.0, contact.on_second, contact.normal),
            };
            Some(BodyHit { node: node_of(body.user_data()), distance, point, normal })
        }))
    }

    fn overlapping(
        &mut self,
        shape: &Shape3d,
        at: impl Into<Pose>,
        filter: BodyFilter,
    ) -> Result<Vec<NodeId>> {
        let (placed, mut found) = (shape.at(at)?, Vec::new());
        if let Some((world, filter)) = ready(self, filter) {
            world.overlapping(&placed, filter, |body| found.push((body.id(), node_of(body.user_data()))));
        }
        found.sort_unstable();
        Ok(found.into_iter().map(|(_, node)| node).collect())
    }

    fn nearest(
        &mut self,
        point: Vec3,
        max_distance: f32,
        count: usize,
        filter: BodyFilter,
    ) -> Result<Vec<(NodeId, f32)>> {
        let Some((world, filter)) = ready(self, filter) else { return Ok(Vec::new()) };
        let found = world.nearest(point, max_distance, count, filter)?;
        Ok(found.into_iter().map(|(body, distance)| (node_of(body.user_data()), distance)).collect())
    }

    fn fits(&mut self, node: NodeId, collider: &Collider3d) -> Result<bool> {
        flush(self);
        let physics = self.resource::<Physics>().ok_or_else(|| no_body(self, node))?;
        let shape = physics.shape_with(self, node, collider)?;
        drive(self, node, |world, body| world.fits(body, &shape))
    }

    fn collision_world(&self) -> Option<&CollisionWorld> {
        self.resource::<Physics>()?.world(self.stage())
    }

    fn bodies(&mut self) -> Option<&CollisionWorld> {
        flush(self);
        self.collision_world()
    }
}

/// Any stage's collision world, if it has one.
pub fn bodies_of(cx: &Context, stage: viewfinder_core::StageId) -> Option<&CollisionWorld> {
    cx.resource::<Physics>()?.world(stage)
}
