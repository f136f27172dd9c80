//! Falling, sliding, bouncing, turning, being pushed out and sleeping.

use std::f32::consts::FRAC_PI_2;

use super::support::*;

#[test]
fn a_hit_leaves_the_rest_of_the_tick_to_slide_or_bounce() {
    for (bounce, end) in [(0.0, vec3(0.4, 0.0, 1.0)), (1.0, vec3(-0.2, 0.0, 1.0)), (0.5, vec3(0.1, 0.0, 1.0))]
    {
        let mut world = weightless();
        world.fix(block(1.0, 9.0, 9.0), Vec3::X);
        let body = world.add(ball(0.1), Vec3::ZERO, BodySettings::moving().bounce(bounce));
        world.set_velocity(body, vec3(60.0, 0.0, 60.0)).unwrap();
        world.run(1);
        assert_near(world.at(body), end, 1e-4);
        assert_near(world.the(body).velocity(), vec3(-60.0 * bounce, 0.0, 60.0), 1e-3);
        assert_eq!(world.last_sweeps().count(), 2);
    }
}

#[test]
fn force_is_divided_by_mass_and_lasts_one_tick() {
    let mut world = weightless();
    let body = world.add(ball(0.1), Vec3::ZERO, BodySettings::moving().mass(4.0));
    world.add_force(body, Vec3::X * 240.0).unwrap();
    world.add_impulse(body, Vec3::Z * 8.0).unwrap();
    world.run(3);
    assert_near(world.the(body).velocity(), vec3(1.0, 0.0, 2.0), 1e-5);
}

#[test]
fn a_hit_keeps_momentum_and_wakes_a_sleeper_within_the_tick() {
    for (bounce, speeds) in [(0.0, [15.0, 15.0]), (1.0, [-30.0, 30.0])] {
        let mut world = weightless();
        let light = world.add(ball(0.5), Vec3::ZERO, BodySettings::moving().bounce(bounce));
        let heavy = world.add(ball(0.5), Vec3::X * 1.5, BodySettings::moving().mass(3.0));
        world.run(20);
        assert!(!world.is_awake());
        world.set_velocity(light, Vec3::X * 60.0).unwrap();
        world.run(1);
        assert_near(world.the(light).velocity(), Vec3::X * speeds[0], 1e-3);
        assert_near(world.at(heavy), Vec3::X * (1.5 + speeds[1] * DT / 2.0), 1e-3);
    }
}

#[test]
fn hits_are_taken_earliest_first_along_a_row() {
    let mut world = weightless();
    let row = [3, 1, 0, 2].map(|at| {
        world.add(ball(0.5), Vec3::X * 1.1 * at as f32, BodySettings::moving().bounce(1.0).user_data(at))
    });
    world.set_velocity(row[2], Vec3::X * 60.0).unwrap();
    world.move_all(DT).unwrap();
    let mut order = Vec::new();
    world.collide_with(|meeting| order.push(meeting.user_data().iter().sum::<u64>()));
    assert_eq!(order, [1, 3, 5]);
    assert_near(world.at(row[0]), Vec3::X * 4.0, 1e-3);
}

#[test]
fn bouncing_dies_down_and_the_world_sleeps() {
    for bounce in [0.0, 0.5, 0.8, 0.95] {
        let mut world = floored();
        let body = world.add(ball(0.2), Vec3::Y * 1.2, BodySettings::moving().bounce(bounce));
        world.run(1500);
        assert!(!world.is_awake() && world.moved().count() == 0, "bounce {bounce}");
        assert_near(world.at(body), Vec3::Y * 0.2, MM);
    }
}

#[test]
fn a_perfect_bounce_keeps_its_height() {
    let mut world = floored();
    let body = world.add(ball(0.2), Vec3::Y * 2.2, BodySettings::moving().bounce(1.0));
    world.run(600);
    let top = (0..90).map(|_| (world.run(1), world.at(body).y).1).fold(0.0, f32::max);
    assert!((top - 2.2).abs() < 0.1, "{top}");
}

#[test]
fn a_stack_sleeps_and_falls_when_its_base_goes() {
    let mut world = floored();
    let stack: Vec<BodyId> = (0..12)
        .map(|at| world.add(block(1.0, 1.0, 1.0), Vec3::Y * (0.6 + 1.1 * at as f32), BodySettings::moving()))
        .collect();
    world.run(120);
    assert!(!world.is_awake());
    assert_near(world.at(stack[11]), Vec3::Y * 11.5, 8.0 * MM);
    world.remove(stack[0]).unwrap();
    world.run(180);
    assert!(!world.is_awake());
    assert_near(world.at(stack[11]), Vec3::Y * 10.5, 8.0 * MM);
}

#[test]
fn friction_holds_on_a_gentle_slope_and_damping_stops_a_drift() {
    for (friction, holds) in [(0.5, true), (0.2, false)] {
        let mut world = CollisionWorld::new();
        world.fix(block(40.0, 1.0, 40.0), Pose::new(Vec3::ZERO, Quat::from_rotation_z(0.3)));
        let body = world.add(ball(0.2), Vec3::Y * 0.74, BodySettings::moving().friction(friction));
        world.run(120);
        assert_eq!((world.at(body).x > -0.01, world.is_awake()), (holds, !holds));
    }
    let mut world = weightless();
    let body = world.add(ball(0.2), Vec3::ZERO, BodySettings::moving().damping(2.0));
    world.set_velocity(body, Vec3::X).unwrap();
    world.run(400);
    assert!(!world.is_awake());
    assert_near(world.at(body), Vec3::X * 0.5, 0.01);
}

#[test]
fn a_slow_body_does_not_fall_asleep() {
    let mut world = floored();
    let body = world.add(ball(0.2), Vec3::Y * 0.2, BodySettings::moving());
    world.set_velocity(body, Vec3::X * MM).unwrap();
    world.run(120);
    assert_near(world.at(body), vec3(2.0 * MM, 0.2, 0.0), 1e-5);
}

#[test]
fn bodies_are_pushed_out_of_solids_without_being_thrown() {
    for (shape, height) in three_shapes(0.25) {
        let mut world = floored();
        let sunk = world.add(shape.clone(), Vec3::Y * (height - 0.2), BodySettings::moving());
        world.fix(block(2.0, 2.0, 6.0), vec3(9.0, 1.0, 0.0));
        world.fix(block(2.0, 2.0, 6.0), vec3(11.0, 1.0, 0.0));
        let walled_in = world.add(shape, vec3(10.0, 1.0, 0.0), BodySettings::moving());
        world.run(1);
        assert_near(world.at(sunk), Vec3::Y * height, MM);
        assert_near(world.at(walled_in), vec3(10.0, 2.0 + height, 0.0), MM);
        assert_near(world.the(sunk).velocity(), Vec3::ZERO, 1e-4);
        world.run(30);
        world.fix(block(1.0, 9.0, 9.0), Vec3::X * 0.6);
        world.run(1);
        assert_near(world.at(sunk), vec3(-0.15, height, 0.0), MM);
    }
}

#[test]
fn a_crowd_put_on_one_spot_spreads_out() {
    for (shape, settings) in
        [(ball(0.25), BodySettings::moving()), (block(0.25, 0.5, 0.5), BodySettings::moving().level())]
    {
        let mut world = floored();
        (0..80).for_each(|_| _ = world.add(shape.clone(), Vec3::Y * 0.25, settings));
        world.run(60);
        assert!(world.deepest_overlap() < MM, "{}", world.deepest_overlap());
        assert!(
            world.bodies().skip(1).all(|body| body.position().y > 0.249 && body.position().length() < 15.0)
        );
    }
}

#[test]
fn a_turn_is_pushed_clear_or_undone() {
    let quarter = Quat::from_rotation_y(FRAC_PI_2);
    for walls in [&[1.0][..], &[1.0, -1.0]] {
        let mut world = weightless();
        walls.iter().for_each(|&side| _ = world.fix(block(9.0, 9.0, 0.01), Vec3::Z * 0.305 * side));
        let plank = world.add(block(2.0, 0.2, 0.2), Vec3::ZERO, BodySettings::moving());
        world.turn_to(plank, quarter).unwrap();
        world.run(1);
        if walls.len() == 1 {
            assert_eq!(world.the(plank).rotation(), quarter);
            assert_near(world.at(plank), Vec3::Z * -0.705, 0.01);
        } else {
            assert_eq!(world.the(plank).pose(), Pose::IDENTITY);
        }
    }
}

#[test]
fn turning_toward_the_heading_is_the_same_at_any_tick_rate() {
    for rate in [30, 60, 240] {
        let mut world = weightless();
        let body = world.add(block(1.0, 1.0, 1.0), Vec3::ZERO, BodySettings::moving().turn_share(0.1));
        world.step(DT).unwrap();
        assert_eq!(world.the(body).rotation(), Quat::IDENTITY);
        world.set_velocity(body, Vec3::NEG_X).unwrap();
        (0..rate / 6).for_each(|_| world.step(1.0 / rate as f32).unwrap());
        let expected = Quat::from_rotation_y(FRAC_PI_2 * (1.0 - 0.9_f32.powi(10)));
        assert!(world.the(body).rotation().abs_diff_eq(expected, 1e-3), "{rate} Hz");
    }
}

#[test]
fn steering_forces_point_the_right_way_and_survive_zero() {
    let (here, there) = (Vec3::ZERO, Vec3::X * 3.0);
    assert_eq!(steering::seek(here, Vec3::Z, there, 2.0), vec3(2.0, 0.0, -1.0));
    assert_eq!(steering::flee(here, Vec3::Z, there, 2.0), vec3(-2.0, 0.0, -1.0));
    assert_eq!(steering::arrive(here, Vec3::X, there, 4.0, f32::INFINITY), Vec3::X * 11.0);
    assert_eq!(steering::arrive(here, Vec3::X, there, 4.0, 6.0), Vec3::X * 5.0);
    assert_eq!(steering::separation(here, [Vec3::X, here, there], 2.0), Vec3::X * -0.5);
    for force in [steering::seek(here, here, here, 1.0), steering::arrive(here, here, here, 1.0, 0.0)] {
        assert_eq!(force, Vec3::ZERO);
    }
    let turned = Quat::from_rotation_y(1.0);
    for heading in [Vec3::ZERO, Vec3::NAN] {
        assert_eq!(steering::turn_toward(turned, heading, 0.5), turned);
    }
    for heading in [Vec3::Y, Vec3::Z, vec3(0.6, -0.8, 0.0)] {
        assert_near(steering::turn_toward(turned, heading, 1.0) * Vec3::NEG_Z, heading, 1e-5);
    }
}

#[test]
fn a_steady_tick_and_a_query_allocate_nothing() {
    let mut world = floored();
    world.fix(terrain(8, 1.0, |x, z| 0.1 * (x + z).sin()), vec3(-4.0, 0.0, -4.0));
    world.add(ball(1.0), Vec3::ZERO, BodySettings::fixed().trigger());
    let table = world.add(block(2.0, 0.4, 2.0), Vec3::X * 2.0, BodySettings::kinematic());
    world.set_angular_velocity(table, Vec3::Y).unwrap();
    let bodies: Vec<BodyId> = (0..9)
        .map(|at| {
            let settings = if at % 2 == 0 { walker() } else { BodySettings::moving().turn_share(0.1) };
            world.add(three_shapes(0.25)[at % 3].0.clone(), vec3(at as f32 - 4.0, 1.0, 1.0), settings)
        })
        .collect();
    let mut allocations_in = |ticks: usize| {
        let run = || {
            for _ in 0..ticks {
                bodies.iter().for_each(|&body| world.walk(body, world.at(body) * -2.0).unwrap());
                world.run(1);
                assert!(
                    world
                        .cast_ray(&Ray::new(Vec3::Y * 9.0, Vec3::NEG_Y).unwrap(), QueryFilter::new())
                        .is_some()
                );
            }
        };
        viewfinder_heap::measure(run).1.allocations
    };
    assert!(allocations_in(30) > 0);
    assert_eq!(allocations_in(200), 0);
}
