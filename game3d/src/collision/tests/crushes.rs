//! Only a pinned body is crushed.

use super::support::*;

/// Four triangles that meet in a point, and are `slope` times as high as they are far from it.
fn funnel(slope: f32) -> Shape3d {
    let rim = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)].map(|(x, z)| vec3(x, slope, z) * 4.0);
    Shape3d::mesh([&rim[..], &[Vec3::ZERO]].concat(), (0..4).map(|at| [at, (at + 1) % 4, 4]).collect())
        .unwrap()
}

/// The same, meeting in a line.
fn groove(slope: f32) -> Shape3d {
    let side = |x: f32| [-4.0, 4.0].map(|z| vec3(x, slope * x.abs(), z));
    Shape3d::mesh([-4.0, 0.0, 4.0].map(side).concat(), (0..4).map(|at| [at, at + 1, at + 2]).collect())
        .unwrap()
}

#[test]
fn a_ball_in_a_rising_v_goes_up_with_it() {
    for slope in [0.5, 1.5, 3.0, 6.0, 20.0] {
        for (shape, settings) in [
            (groove(slope), BodySettings::moving()),
            (funnel(slope), BodySettings::moving()),
            (groove(slope), walker()),
        ] {
            for velocity in [Vec3::Y * 3.0, Vec3::Y * 30.0, vec3(2.0, 3.0, 0.0)] {
                let mut world = CollisionWorld::new();
                let v = world.add(shape.clone(), Vec3::ZERO, BodySettings::kinematic());
                let rest = Vec3::Y * 0.3 * slope.hypot(1.0);
                let body = world.add(ball(0.3), rest, settings);
                world.run(5);
                world.set_velocity(v, velocity).unwrap();
                for tick in 0..30 {
                    world.run(1);
                    let case = format!("slope {slope} at {velocity}, tick {tick}");
                    assert!(world.crushes().is_empty() && world.deepest_overlap() < MM, "{case}");
                }
                assert!(
                    velocity.x != 0.0 || world.at(body).distance(world.at(v) + rest) < 0.02,
                    "slope {slope} at {velocity}: {}",
                    world.at(body)
                );
            }
        }
    }
}

#[test]
fn bodies_in_a_moving_cabin_stay_in_it_unharmed() {
    let mut failures = Vec::new();
    // The last two throw the passengers into a heap, from which one is squeezed far.
    for seed in seeds(12).chain([74, 143]) {
        let (mut world, random) = (CollisionWorld::new(), &mut seeded(seed));
        let turn = if seed % 4 == 3 { random_rotation(random) } else { Quat::IDENTITY };
        let thickness = [0.2, 0.0][random.random_range(0..2)];
        let mut walls: Vec<_> = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).collect();
        walls.rotate_left(seed as usize % 6);
        let walls = walls.into_iter().map(|outward| {
            let size = Vec3::splat(3.4) - outward.abs() * (3.4 - thickness);
            let pose = Pose::new(turn * outward * (1.5 + thickness / 2.0), turn);
            world.add(block(size.x, size.y, size.z), pose, BodySettings::kinematic())
        });
        let walls: Vec<_> = walls.collect();
        let passengers: Vec<_> = (0..9)
            .map(|at| {
                let place = turn * vec3((at % 3) as f32 * 0.9 - 0.9, -0.8, (at / 3) as f32 * 0.9 - 0.9);
                let shape = three_shapes(0.25)[if seed % 2 == 0 { 0 } else { at % 3 }].0.clone();
                world.add(
                    shape,
                    Pose::new(place, turn),
                    if at % 4 == 3 { BodySettings::moving() } else { walker() },
                )
            })
            .collect();
        let (speed, mut middle, mut velocity) =
            ([2.0, 30.0, 300.0][seed as usize % 3], Vec3::ZERO, Vec3::ZERO);
        for tick in 0..90 {
            if tick % 30 == 0 {
                velocity = random_vector(random, 1.0).normalize() * speed;
                walls.iter().for_each(|&wall| world.set_velocity(wall, velocity).unwrap());
            }
            for &body in &passengers {
                match random.random_range(0..30) {
                    0..4 => world.walk(body, random_vector(random, 4.0)).unwrap(),
                    4 => drop(world.jump(body, 4.0)),
                    _ => {}
                }
            }
            world.run(1);
            middle += velocity * DT;
            let is_inside =
                |&body: &BodyId| (turn.inverse() * (world.at(body) - middle)).abs().max_element() < 1.3;
            let state = (world.crushes().len(), world.deepest_overlap(), passengers.iter().all(is_inside));
            if state.0 > 0 || state.1 > MM || !state.2 {
                failures.push((seed, tick, state));
                break;
            }
        }
    }
    assert_eq!(failures, []);
}

#[test]
fn bodies_in_a_cabin_that_drives_round_a_bend_stay_in_it_unharmed() {
    let mut failures = Vec::new();
    for seed in seeds(6) {
        let (mut world, random) = (CollisionWorld::new(), &mut seeded(seed));
        let sides = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let wall = |outward: Vec3| {
            let size = Vec3::splat(3.4) - outward.abs() * 3.2;
            (
                world.add(block(size.x, size.y, size.z), outward * 1.6, BodySettings::kinematic()),
                outward * 1.6,
            )
        };
        let walls: Vec<_> = sides.map(wall).collect();
        let place = |at: u32| vec3((at % 3) as f32 - 1.0, -1.25, (at / 3) as f32 - 1.0);
        let passengers: Vec<_> = (0..9).map(|at| world.add(ball(0.25), place(at), walker())).collect();
        let (speed, axis) =
            ([2.0, 30.0][seed as usize % 2], [Vec3::Y, Vec3::X, Vec3::ONE.normalize()][seed as usize % 3]);
        let mut middle = Vec3::ZERO;
        for tick in 1..=90 {
            let turn = Quat::from_axis_angle(axis, 1.5 * tick as f32 * DT);
            middle += turn * Vec3::NEG_Z * speed * DT;
            walls
                .iter()
                .for_each(|&(wall, at)| world.move_to(wall, Pose::new(middle + turn * at, turn)).unwrap());
            for &body in passengers.iter().filter(|_| tick % 20 == 1) {
                world.walk(body, random_vector(random, 4.0)).unwrap();
            }
            world.run(1);
            let is_inside =
                |&body: &BodyId| (turn.inverse() * (world.at(body) - middle)).abs().max_element() < 1.3;
            let state = (world.crushes().len(), world.deepest_overlap(), passengers.iter().all(is_inside));
            if state.0 > 0 || state.1 > MM || !state.2 {
                failures.push((seed, tick, state));
                break;
            }
        }
    }
    assert_eq!(failures, []);
}

#[test]
fn a_body_between_two_walls_that_part_as_they_go_is_not_crushed() {
    for speeds in [[30.0, 31.0], [-31.0, -30.0]] {
        let mut world = weightless();
        let body = world.add(ball(0.25), Vec3::ZERO, BodySettings::moving());
        for (x, speed) in [-0.3, 0.3].into_iter().zip(speeds) {
            let wall = world.add(block(0.1, 2.0, 2.0), Vec3::X * x, BodySettings::kinematic());
            world.set_velocity(wall, Vec3::X * speed).unwrap();
        }
        assert!((0..10).all(|_| (world.run(1), world.crushes().is_empty()).1));
        assert_near(world.at(body), Vec3::X * 5.0 * speeds[0].signum(), MM);
    }
}

#[test]
fn a_ball_by_a_corner_slips_off_a_fast_round_platform_that_grazes_it() {
    let mut world = weightless();
    world.fix(block(0.1, 9.0, 9.0), Vec3::X * 1.05);
    world.fix(block(9.0, 9.0, 0.1), Vec3::Z * 0.85);
    let fist = world.add(ball(0.4), vec3(-0.7, 0.0, -0.4), BodySettings::kinematic());
    let body = world.add(ball(0.1), Vec3::ZERO, BodySettings::moving());
    world.set_velocity(fist, Vec3::X * 180.0).unwrap();
    world.run(1);
    assert!(world.crushes().is_empty() && (0.09..0.4).contains(&world.at(body).z), "{}", world.at(body));
}

#[test]
fn a_blade_pushes_a_long_row_or_a_packed_crowd_over_open_ground() {
    for (rows, columns, shape) in [(100, 1, block(0.5, 0.5, 0.5)), (8, 8, ball(0.25))] {
        let mut world = floored();
        let blade = world.add(block(0.1, 1.0, 20.0), vec3(-30.3, 0.5, 0.0), BodySettings::kinematic());
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let place = vec3(
                row as f32 * 0.5 - 30.0,
                0.25,
                (column as f32 + (row % 2 * (columns - 1).min(1)) as f32 / 2.0) * 0.5,
            );
            world.add(shape.clone(), place, walker());
        }
        world.set_velocity(blade, Vec3::X * 3.0).unwrap();
        for tick in 0..30 {
            world.run(1);
            let state = (world.crushes().len(), world.deepest_overlap());
            assert!(state.0 == 0 && state.1 < MM, "{rows} rows, tick {tick}: {state:?}");
        }
    }
}

#[test]
fn a_press_in_a_rising_lift_crushes_and_the_lift_s_floor_holds() {
    let mut world = CollisionWorld::new();
    let press = world.add(block(2.0, 0.2, 2.0), Vec3::Y * 1.0, BodySettings::kinematic());
    let lift = world.add(block(4.0, 0.1, 4.0), Vec3::NEG_Y * 0.05, BodySettings::kinematic());
    let body = world.add(ball(0.25), Vec3::Y * 0.25, walker());
    world.run(2);
    world.set_velocity(lift, Vec3::Y * 5.0).unwrap();
    world.set_velocity(press, Vec3::Y * 3.0).unwrap();
    let crushed: Vec<_> =
        (0..16).filter_map(|_| (world.run(1), world.crushes().first().map(|it| it.by)).1).collect();
    assert_eq!(crushed, [press; 4]);
    assert_near(world.at(body), world.at(lift) + Vec3::Y * 0.3, MM);
}
