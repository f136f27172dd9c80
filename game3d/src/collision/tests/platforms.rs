//! Kinematic bodies.

use std::f32::consts::FRAC_PI_2;

use super::support::*;

#[test]
fn riders_go_along_in_every_direction() {
    for velocity in [Vec3::X * 3.0, Vec3::Y * 20.0, Vec3::NEG_Y * 20.0, vec3(-2.0, 1.0, 2.0)] {
        let mut world = CollisionWorld::new();
        let platform = world.add(block(6.0, 0.2, 6.0), Vec3::NEG_Y * 0.1, BodySettings::kinematic());
        let places = [vec3(0.0, 0.5, 0.0), vec3(1.0, 0.5, 0.0), vec3(0.0, 1.5, 0.0), vec3(-1.0, 0.5, 0.0)];
        let riders = places.map(|at| {
            world.add(block(1.0, 1.0, 1.0), at, if at.x < 0.0 { walker() } else { BodySettings::moving() })
        });
        world.run(30);
        assert!(!world.is_awake());
        world.set_velocity(platform, velocity).unwrap();
        world.run(60);
        for (rider, place) in riders.into_iter().zip(places) {
            assert_near(world.at(rider), place + velocity, 3.0 * MM);
            assert!(world.the(rider).ground().is_some());
        }
    }
}

#[test]
fn a_turntable_carries_and_turns_its_rider() {
    let mut world = CollisionWorld::new();
    let table = world.add(terrain(3, 2.0, |_, _| 0.0), Vec3::ZERO, BodySettings::kinematic());
    let rider = world.add(Shape3d::capsule(0.3, 2.0).unwrap(), vec3(3.0, 1.0, 1.0), walker());
    world.run(1);
    for tick in 1..=60 {
        world
            .move_to(table, Pose::new(Vec3::ZERO, Quat::from_rotation_y(FRAC_PI_2 * tick as f32 / 60.0)))
            .unwrap();
        assert_eq!(world.march(rider, Vec3::ZERO, 1), 1);
    }
    assert_near(world.at(rider), vec3(1.0, 1.0, -3.0), MM);
    assert_near(world.the(rider).rotation() * Vec3::X, Vec3::NEG_Z, 1e-3);
}

#[test]
fn a_jump_from_a_rising_lift_has_its_speed() {
    let mut world = CollisionWorld::new();
    let lift = world.add(block(2.0, 0.2, 2.0), Vec3::NEG_Y * 0.1, BodySettings::kinematic());
    let rider = world.add(ball(0.3), Vec3::Y * 0.3, walker());
    world.set_velocity(lift, Vec3::Y * 5.0).unwrap();
    world.run(10);
    assert_eq!(world.jump(rider, 4.0), Ok(true));
    assert_near(world.the(rider).velocity(), Vec3::Y * 9.0, 1e-3);
    assert_eq!(world.march(rider, Vec3::ZERO, 40), 0);
}

#[test]
fn a_piston_pushes_a_row_and_crushes_it_only_against_the_wall() {
    let mut world = floored();
    world.fix(block(0.01, 4.0, 9.0), Vec3::X * 6.005);
    let piston = world.add(block(0.1, 1.0, 4.0), Vec3::Y * 0.5, BodySettings::kinematic().user_data(7));
    let row =
        [1.0, 2.5, 3.6].map(|x| world.add(block(1.0, 1.0, 1.0), vec3(x, 0.5, 0.0), BodySettings::moving()));
    world.set_velocity(piston, Vec3::X * 6.0).unwrap();
    for _ in 0..29 {
        world.run(1);
        assert!(world.crushes().is_empty() && world.deepest_overlap() < MM);
    }
    world.run(1);
    let crush = world.crushes()[0];
    assert_eq!((world.crushes().len(), crush.body, crush.by, crush.user_data), (1, row[0], piston, [0, 7]));
    world.run(60);
    assert!(row.iter().all(|&body| world.at(body).x < 5.5 + MM));
}

#[test]
fn a_fast_wall_and_a_fast_door_sweep_a_ball_before_them() {
    let mut world = weightless();
    let wall = world.add(block(0.01, 4.0, 4.0), Vec3::Y * 50.0, BodySettings::kinematic());
    let swept = world.add(ball(0.05), vec3(5.0, 50.0, 0.0), BodySettings::moving());
    let door = world.add(block(8.0, 2.0, 0.01), Vec3::ZERO, BodySettings::kinematic());
    let swung = world.add(ball(0.05), vec3(1.0, 0.0, -0.3), BodySettings::moving());
    world.set_velocity(wall, Vec3::X * 600.0).unwrap();
    world.turn_to(door, Quat::from_rotation_y(FRAC_PI_2)).unwrap();
    world.run(1);
    assert_near(world.at(swept), vec3(10.055, 50.0, 0.0), MM);
    assert!((world.at(swung).x + 0.055).abs() < MM, "{}", world.at(swung));
    assert!(world.crushes().is_empty());
}

#[test]
fn a_bat_gives_a_bouncing_ball_twice_its_speed() {
    let mut world = weightless();
    let bat = world.add(block(0.2, 1.0, 1.0), Vec3::ZERO, BodySettings::kinematic());
    let struck = world.add(ball(0.1), Vec3::X, BodySettings::moving().bounce(1.0));
    world.set_velocity(bat, Vec3::X * 5.0).unwrap();
    world.run(20);
    assert_near(world.the(struck).velocity(), Vec3::X * 10.0, 1e-2);
}
