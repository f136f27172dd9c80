//! The parallel update, and spawning and despawning.

use std::collections::VecDeque;

use viewfinder_core::{Color, Component, NodeId, Result, Shape, StateHasher, Vec2, World, vec2};

use crate::row::{Failure, Row, Scaling, Step, Times};
use crate::timer::Timer;

pub const ROWS: &[Row] =
    &[Row::new("update-threads", "ours, on one thread", update_threads).target(1.7).against_ourselves()];

pub const SCALING: Scaling = Scaling { name: "scaling-spawn", usual_size: 1000, build: churn };

const COMPONENTS: usize = 100_000;
/// As many as make one update take about 200 ns.
const SUBSTEPS: usize = 19;

/// A satellite of a planet at the origin.
struct Orbit {
    position: Vec2,
    velocity: Vec2,
}

impl Component for Orbit {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add_floats(self.position.to_array());
    }
}

fn satellites(threads: usize) -> Result<World> {
    let mut world = World::builder().threads(threads).build()?;
    for _ in 0..COMPONENTS {
        let (direction, radius) = (world.random().direction(), world.random().range(1.0..4.0_f32));
        world.spawn(Orbit { position: direction * radius, velocity: direction.perp() / radius.sqrt() });
    }
    world.settle();
    Ok(world)
}

fn update(world: &mut World) -> Result {
    world.par_for_each(|worker, orbit: &mut Orbit| {
        let dt = worker.dt() / SUBSTEPS as f32;
        for _ in 0..SUBSTEPS {
            orbit.velocity -= orbit.position * (dt / orbit.position.length().powi(3));
            orbit.position += orbit.velocity * dt;
        }
        Ok(())
    })
}

fn update_threads(timer: &mut Timer) -> Result<Times, Failure> {
    let (mut two, mut one) = (satellites(2)?, satellites(1)?);
    for _ in 0..3 {
        update(&mut two)?;
        update(&mut one)?;
    }
    if two.state_hash() != one.state_hash() {
        return Err("two threads give another state than one".into());
    }
    let ours = timer.time("two threads", || update(&mut two));
    let peer = timer.time("one thread", || update(&mut one));
    Ok(Times::new(ours, peer).note(format!("{:.0} ns a component on one thread", peer / COMPONENTS as f64)))
}

/// A step despawns every node of a list that has nodes after it, spawns as many anew, and settles.
fn churn(size: usize) -> Result<Step, Failure> {
    let mut world = World::default();
    let list = world.spawn(()).id();
    world.spawn(()).name("after the list");
    let mut living = VecDeque::<NodeId>::new();
    Ok(Box::new(move || {
        for _ in 0..size {
            if let Some(oldest) = living.front().copied().filter(|_| living.len() == size) {
                world.despawn(oldest);
                living.pop_front();
            }
            let place = vec2(world.random().unit(), world.random().unit()) * 1000.0;
            let node =
                world.spawn(Shape::rect(10.0, 10.0, Color::ORANGE)).child_of(list).at(place.x, place.y);
            living.push_back(node.id());
        }
        world.settle();
    }))
}
