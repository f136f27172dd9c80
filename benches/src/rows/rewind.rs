//! Checkpoints, and rewinding a game that has been played for a while.

use rapier3d::prelude::{
    BroadPhaseBvh, ColliderBuilder, ColliderSet, IslandManager, NarrowPhase, PhysicsWorld, RigidBodyBuilder,
    RigidBodySet, Vector,
};
use viewfinder::prelude::*;

use crate::row::{Failure, Row, Times};
use crate::timer::Timer;

pub const ROWS: &[Row] = &[
    Row::new("rewind-chase", "one second", rewind_chase).target(1.0).against_ourselves(),
    Row::new("checkpoint", "rapier3d's sets, cloned", checkpoint).target(2.0),
];

const TICKS: u64 = 5 * 60 * 60;

/// The stick moves ten times a second, and the ball jumps every two. The rewind is the longest there is: to the end.
fn rewind_chase(timer: &mut Timer) -> Result<Times, Failure> {
    let mut app = Harness::with_app(chase::app(), &["--threads", "1"], chase::scene());
    let (mut random, mut heading) = (Random::new(8), 0.0_f32);
    for step in 0..TICKS / 6 {
        heading += random.range(-0.3..0.9);
        app.script(&format!("stick left {} {}", heading.cos(), heading.sin()));
        if step % 20 == 0 {
            app.tap(Key::Space);
        }
        app.wait(6);
    }
    let hash = app.world().state_hash();
    if app.rewind(TICKS).world().state_hash() != hash {
        return Err("the rewind led to another state".into());
    }
    let ours = timer.time("ours", || _ = app.rewind(TICKS));
    Ok(Times::new(ours, 1e9).note(format!("{:.1} µs for each of {TICKS} ticks", ours / 1e3 / TICKS as f64)))
}

const BODIES: usize = 2000;
const RADIUS: f32 = 0.25;

/// Where each ball starts on the ground, and its velocity.
fn balls() -> impl Iterator<Item = (Vec3, Vec3)> {
    let mut random = Random::new(3);
    (0..BODIES).map(move |ball| {
        let (at, heading) =
            (vec3((ball % 45) as f32 * 2.0, RADIUS, (ball / 45) as f32 * 2.0), random.direction());
        (at, vec3(heading.x, 0.0, heading.y) * 3.0)
    })
}

/// Every part of the peer that its next step reads. It has no joints, and its pipeline holds only scratch space.
type PeerSets = (RigidBodySet, ColliderSet, IslandManager, BroadPhaseBvh, NarrowPhase);

fn take_sets(world: &PhysicsWorld) -> PeerSets {
    let PhysicsWorld { bodies, colliders, islands, broad_phase, narrow_phase, .. } = world;
    (bodies.clone(), colliders.clone(), islands.clone(), broad_phase.clone(), narrow_phase.clone())
}

fn restore_sets(world: &mut PhysicsWorld, sets: &PeerSets) {
    (world.bodies, world.colliders, world.islands, world.broad_phase, world.narrow_phase) = sets.clone();
}

/// Ours is the whole world, with the bodies' nodes and components.
fn checkpoint(timer: &mut Timer) -> Result<Times, Failure> {
    let (mut ours, mut theirs) = (World::builder().threads(1).build()?, PhysicsWorld::new());
    viewfinder::register_3d_components(&mut ours);
    let vector = |it: Vec3| Vector::from_array(it.to_array());
    ours.spawn(Collider3d::cuboid(400.0, 1.0, 400.0)).at_xyz(0.0, -0.5, 0.0);
    theirs.insert_collider(
        ColliderBuilder::cuboid(200.0, 0.5, 200.0).translation(vector(Vec3::NEG_Y * 0.5)).friction(0.0),
        None,
    );
    for (at, velocity) in balls() {
        let ball = ours
            .spawn((Collider3d::sphere(RADIUS), BodySettings::moving().friction(0.0), Transform3d::from(at)))
            .id();
        ours.set_velocity(ball, velocity)?;
        let body = RigidBodyBuilder::dynamic().translation(vector(at)).linvel(vector(velocity));
        theirs.insert(body, ColliderBuilder::ball(RADIUS).friction(0.0));
    }
    let run_ours = |world: &mut World| {
        world.run_ticks(30);
        world.state_hash()
    };
    let run_theirs = |world: &mut PhysicsWorld| {
        (0..30).for_each(|_| world.step());
        world.bodies.iter().map(|(_, body)| body.translation().to_array()).collect::<Vec<_>>()
    };
    _ = (run_ours(&mut ours), run_theirs(&mut theirs));
    let (our_copy, their_copy) = (ours.checkpoint()?, take_sets(&theirs));
    let straight = (run_ours(&mut ours), run_theirs(&mut theirs));
    ours.restore(&our_copy)?;
    restore_sets(&mut theirs, &their_copy);
    if straight != (run_ours(&mut ours), run_theirs(&mut theirs)) {
        return Err("a restored world went another way".into());
    }
    // On both sides the copy is kept, as it is for a later rewind, and so is copied again to restore it.
    let our_time = timer.time("ours", || {
        let copy = ours.checkpoint().expect("nothing is loading");
        ours.restore(&copy).expect("nothing has changed");
    });
    let their_time = timer.time("rapier3d", || {
        let copy = take_sets(&theirs);
        restore_sets(&mut theirs, std::hint::black_box(&copy));
    });
    let kilobytes = SavedGame::of(&ours, ours.stage())?.to_bytes().len() / 1000;
    let milliseconds = timer.time("saved game", || SavedGame::of(&ours, ours.stage())) / 1e6;
    Ok(Times::new(our_time, their_time)
        .note(format!("a saved game takes {milliseconds:.1} ms and {kilobytes} kB")))
}
