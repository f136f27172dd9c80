//! Collision with no nodes, window or GPU: `cargo run -p viewfinder-game3d --example collision_alone`.

use glam::{Quat, Vec3, vec3};
use viewfinder_game3d::collision::{
    BodySettings, Character, CollisionError, CollisionWorld, ContactPhase, Pose, QueryFilter, Ray, Shape3d,
    Sweep, sweep,
};

/// Each body's user data is its place in this list.
const NAMES: [&str; 6] = ["the ground", "the step", "the crate", "the goal", "the runner", "the ball"];

fn main() -> Result<(), CollisionError> {
    plain_functions()?;
    a_world()
}

/// A bullet against a turned pane that is 1 cm thick.
fn plain_functions() -> Result<(), CollisionError> {
    let (bullet, pane) = (Shape3d::sphere(0.01)?, Shape3d::cuboid(0.01, 2.0, 2.0)?);
    let pane = pane.at(Pose::new(Vec3::X * 10.0, Quat::from_rotation_y(0.5)))?;
    if let Sweep::Hit(hit) = sweep(&bullet.at(Vec3::ZERO)?, Vec3::X * 20.0, &pane, Vec3::ZERO)? {
        println!("the bullet hits after {:.3} of its way, at {:.3}", hit.time, hit.point);
    }
    Ok(())
}

/// A runner climbs a step, shoves a crate aside and reaches a goal, while a ball bounces.
fn a_world() -> Result<(), CollisionError> {
    let mut world = CollisionWorld::new();
    let (fixed, moving) = (BodySettings::fixed(), BodySettings::moving());
    world.insert(Shape3d::cuboid(40.0, 1.0, 40.0)?, vec3(0.0, -0.5, 0.0), fixed.user_data(0))?;
    world.insert(Shape3d::cuboid(2.0, 0.2, 4.0)?, vec3(3.0, 0.1, 0.0), fixed.user_data(1))?;
    world.insert(
        Shape3d::cuboid(1.0, 1.0, 1.0)?,
        vec3(6.0, 0.5, 0.7),
        moving.mass(10.0).friction(0.6).user_data(2),
    )?;
    world.insert(Shape3d::sphere(1.0)?, vec3(10.0, 1.0, 0.0), fixed.trigger().user_data(3))?;
    let person = BodySettings::character(Character::new()).mass(70.0).user_data(4);
    let runner = world.insert(Shape3d::capsule(0.3, 1.8)?, vec3(0.0, 0.9, 0.0), person)?;
    world.insert(Shape3d::sphere(0.2)?, vec3(0.0, 2.0, 5.0), moving.bounce(0.4).user_data(5))?;

    let mut tick = 0;
    while world.is_awake() {
        tick += 1;
        world.walk(runner, if tick <= 150 { Vec3::X * 4.0 } else { Vec3::ZERO })?;
        world.step(1.0 / 60.0)?;
        for event in world.events().filter(|event| event.phase == ContactPhase::Enter) {
            let [first, second] = event.user_data.map(|index| NAMES[index as usize]);
            println!("tick {tick:3}: {first} meets {second} at {:.1} m/s", event.relative_velocity.length());
        }
    }
    println!("tick {tick:3}: everything is asleep");

    let down = Ray::new(vec3(3.0, 10.0, 0.0), Vec3::NEG_Y)?;
    if let Some((body, hit)) = world.cast_ray(&down, QueryFilter::new()) {
        println!("a ray from above meets {} after {:.2} m", NAMES[body.user_data() as usize], hit.distance);
    }
    Ok(())
}
