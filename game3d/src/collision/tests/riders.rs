//! Moving bodies on and against each other.

use super::support::*;

#[test]
fn a_moving_body_carries_what_stands_on_it_even_from_sleep() {
    let mut world = floored();
    let raft = world.add(block(4.0, 0.5, 4.0), Vec3::Y * 0.25, BodySettings::moving());
    let places = [vec3(0.0, 0.75, 0.0), vec3(0.5, 0.75, 0.0), vec3(0.0, 1.25, 0.0), vec3(0.0, 1.75, 0.0)];
    let riders = places.map(|place| match place.y > 1.5 || place.x > 0.0 {
        true => world.add(ball(0.25), place, walker()),
        false => world.add(block(0.5, 0.5, 0.5), place, BodySettings::moving()),
    });
    for velocity in [vec3(3.0, 0.0, 0.0), vec3(-20.0, 0.0, 5.0)] {
        world.run(40);
        assert!(!world.is_awake());
        let start = world.at(raft);
        world.set_velocity(raft, velocity).unwrap();
        for _ in 0..30 {
            world.run(1);
            assert!(world.events().all(|event| event.phase == ContactPhase::Stay));
        }
        world.set_velocity(raft, Vec3::ZERO).unwrap();
        assert_near(world.at(raft), start + velocity * 0.5, MM);
        for (rider, place) in riders.into_iter().zip(places) {
            assert_near(world.at(rider) - world.at(raft), place - Vec3::Y * 0.25, 3.0 * MM);
        }
    }
}

#[test]
fn a_rider_walks_on_its_carrier_and_a_beam_sweeps_it_off() {
    let mut world = floored();
    world.fix(block(0.2, 0.2, 9.0), vec3(6.0, 0.8, 0.0));
    let cart = world.add(block(4.0, 0.5, 4.0), Vec3::Y * 0.25, walker());
    let rider = world.add(Shape3d::capsule(0.25, 1.0).unwrap(), Vec3::Y, walker());
    world.run(2);
    world.walk(cart, Vec3::X * 3.0).unwrap();
    assert_eq!(world.march(rider, Vec3::X, 60), 60);
    assert_near(world.at(rider), vec3(4.0, 1.0, 0.0), 3.0 * MM);
    world.march(rider, Vec3::ZERO, 180);
    assert!(world.at(rider).x < 5.9 && world.at(rider).y < 0.501 && world.deepest_overlap() < MM);
}

#[test]
fn a_stack_that_is_pushed_as_one_stays_together() {
    let mut world = floored();
    let stack = [0.5, 1.5, 2.5].map(|y| world.add(block(1.0, 1.0, 1.0), Vec3::Y * y, BodySettings::moving()));
    world.run(30);
    stack
        .into_iter()
        .zip([2.0, 1.0, 2.0])
        .for_each(|(it, speed)| world.set_velocity(it, Vec3::X * speed).unwrap());
    world.run(60);
    assert!(stack.iter().all(|&body| (world.at(body).x - 2.0).abs() < 3.0 * MM));
}

fn person(world: &mut CollisionWorld, x: f32, z: f32) -> BodyId {
    world.add(Shape3d::capsule(0.3, 1.8).unwrap(), vec3(x, 0.9, z), walker())
}

#[test]
fn a_walker_goes_round_a_character_that_stands_still_and_does_not_move_it() {
    for aside in [0.0, 0.001, -0.1, 0.5] {
        let mut world = floored();
        let (idle, walking) = (person(&mut world, 0.0, 0.0), person(&mut world, -2.0, aside));
        world.march(walking, Vec3::X * 3.0, 120);
        assert_near(world.at(idle), Vec3::Y * 0.9, MM);
        assert!(world.at(walking).x > 1.5, "{aside}: {}", world.at(walking));
    }
}

#[test]
fn nor_does_a_crowd_that_presses_on_it() {
    let mut world = floored();
    let idle = [-0.6, 0.0, 0.6].map(|z| person(&mut world, 0.0, z));
    let crowd: Vec<_> =
        (0..20).map(|at| person(&mut world, -1.0 - (at / 4) as f32, (at % 4) as f32 - 1.5)).collect();
    for _ in 0..150 {
        crowd
            .iter()
            .for_each(|&body| world.walk(body, world.at(body).with_y(0.0).normalize() * -3.0).unwrap());
        world.run(1);
    }
    idle.into_iter()
        .zip([-0.6, 0.0, 0.6])
        .for_each(|(it, z)| assert_near(world.at(it), vec3(0.0, 0.9, z), 0.01));
}

#[test]
fn a_pair_that_meets_exactly_head_on_passes_on_the_right() {
    for (speed, ticks) in [(0.5, 600), (3.0, 120), (20.0, 30)] {
        let mut world = floored();
        let pair = [person(&mut world, -1.0, 0.0), person(&mut world, 1.0, 0.0)];
        for _ in 0..ticks {
            world.walk(pair[0], Vec3::X * speed).unwrap();
            world.march(pair[1], Vec3::NEG_X * speed, 1);
        }
        let [first, second] = pair.map(|body| world.at(body));
        assert!(first.x > 1.0 && second.x < -1.0 && first.z > 0.0 && second.z < 0.0, "{first}, {second}");
    }
}

#[test]
fn a_pursuer_that_has_arrived_does_not_circle() {
    let mut world = floored();
    let (_, pursuer) = (person(&mut world, 0.0, 0.0), person(&mut world, -2.0, 0.0));
    (0..200).for_each(|_| _ = world.march(pursuer, world.at(pursuer).with_y(0.0).normalize() * -3.0, 1));
    assert_near(world.at(pursuer), vec3(-0.6, 0.9, 0.0), 0.05);
}
