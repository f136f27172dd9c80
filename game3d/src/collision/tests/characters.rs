//! The character controller.

use super::support::*;

fn slope(world: &mut CollisionWorld, degrees: f32) {
    let rotation = Quat::from_rotation_z(degrees.to_radians());
    world.fix(block(20.0, 1.0, 20.0), Pose::new(rotation * vec3(9.0, -0.5, 0.0), rotation));
}

#[test]
fn it_jumps_only_from_the_ground_even_before_its_first_tick() {
    let mut world = CollisionWorld::new();
    let body = world.add(ball(0.125), Vec3::Y * 0.125, walker());
    world.fix(block(50.0, 0.0, 50.0), Vec3::ZERO);
    for _ in 0..2 {
        assert_eq!(world.jump(body, 4.0), Ok(true));
        world.run(24);
        assert_eq!(world.jump(body, 4.0), Ok(false));
        assert!((world.at(body).y - 0.125 - 0.8).abs() < 0.03);
        world.run(30);
        assert_near(world.at(body), Vec3::Y * 0.125, 1e-5);
    }
    world.run(20);
    assert!(!world.is_awake());
}

#[test]
fn it_climbs_a_slope_under_its_limit_at_full_pace_and_not_one_over() {
    for (shape, height) in three_shapes(0.3) {
        for (degrees, climbs) in [(30.0, true), (45.0, true), (47.0, false), (80.0, false)] {
            let mut world = floored();
            slope(&mut world, degrees);
            let body = world.add(shape.clone(), vec3(-1.0, height, 0.0), walker());
            assert_eq!(world.march(body, Vec3::X * 3.0, 60), 60);
            let at = world.at(body);
            assert!(
                if climbs { (at.x - 2.0).abs() < 0.01 } else { at.y < height + MM },
                "{degrees}° {shape:?} {at}"
            );
            assert_eq!(world.the(body).wall().is_some(), !climbs);
        }
    }
}

#[test]
fn it_slides_down_a_steep_slope_whatever_it_wants() {
    for wanted in [Vec3::ZERO, Vec3::X * 5.0] {
        let mut world = floored();
        slope(&mut world, 50.0);
        let body = world.add(ball(0.3), vec3(2.0, 3.0, 0.0), walker());
        assert_eq!(world.march(body, wanted, 30), 0);
        world.march(body, wanted, 60);
        assert!((world.at(body).y - 0.3).abs() < MM, "{}", world.at(body));
    }
}

/// Five steps of 30 cm tread up to a landing, as boxes or as one mesh.
fn stairs(rise: f32, as_mesh: bool) -> CollisionWorld {
    let mut world = floored();
    if as_mesh {
        let corners = (0..5).flat_map(|at| [(at, at), (at, at + 1)]).chain([(30, 5)]);
        let vertices =
            corners.flat_map(|(x, y)| [-2.0, 2.0].map(|z| vec3(0.3 * x as f32, rise * y as f32, z)));
        world.fix(
            Shape3d::mesh(vertices.collect(), (0..20).map(|at| [at, at + 1, at + 2]).collect()).unwrap(),
            Vec3::ZERO,
        );
    } else {
        for at in (0..5).map(|at| at as f32) {
            world.fix(block(8.0, rise, 4.0), vec3(4.0 + 0.3 * at, rise * (at + 0.5), 0.0));
        }
    }
    world
}

#[test]
fn it_walks_up_and_down_stairs_without_leaving_the_ground() {
    for (shape, height) in [three_shapes(0.125), three_shapes(0.4)].concat() {
        for (speed, as_mesh) in [(1.0, false), (5.0, false), (2.0, true)] {
            let mut world = stairs(0.24, as_mesh);
            let body = world.add(shape.clone(), vec3(-0.5, height, 0.0), walker());
            let ticks = (150.0 / speed) as usize;
            assert_eq!(world.march(body, Vec3::X * speed, ticks), ticks, "{shape:?} at {speed}");
            assert_near(world.at(body), vec3(2.0, 1.2 + height, 0.0), 0.02);
            assert_eq!(world.march(body, Vec3::X * -speed, ticks), ticks, "{shape:?} at {speed}");
            assert_near(world.at(body), vec3(-0.5, height, 0.0), 0.02);
        }
    }
}

#[test]
fn it_is_stopped_by_a_step_too_high_or_under_a_low_ceiling() {
    for (shape, height) in [three_shapes(0.125), three_shapes(0.4)].concat() {
        for (rise, headroom) in [(0.26, 9.0), (0.2, 0.1)] {
            let mut world = stairs(rise, false);
            world.fix(block(20.0, 1.0, 20.0), Vec3::Y * (2.0 * height + headroom + 0.5));
            let body = world.add(shape.clone(), vec3(-0.5, height, 0.0), walker());
            world.march(body, vec3(3.0, 0.0, 0.5), 60);
            let at = world.at(body);
            assert!(at.x < 0.0 && at.y < height + 0.1 + MM && at.z > 0.45, "{shape:?} {rise}: {at}");
        }
    }
}

#[test]
fn it_falls_off_a_ledge_deeper_than_its_snap() {
    let mut world = floored();
    world.fix(block(2.0, 2.0, 2.0), Vec3::ZERO);
    let body = world.add(ball(0.2), Vec3::Y * 1.2, walker());
    let grounded = world.march(body, Vec3::X * 3.0, 60);
    assert!((30..45).contains(&grounded), "{grounded}");
    assert_near(world.at(body), vec3(3.0, 0.2, 0.0), 0.01);
}

#[test]
fn it_keeps_to_hilly_ground() {
    for (shape, _) in three_shapes(0.3) {
        let mut world = CollisionWorld::new();
        world.fix(terrain(16, 1.0, |x, z| 0.6 * x.sin() * (0.7 * z).cos()), Vec3::ZERO);
        let body = world.add(shape, vec3(1.5, 2.0, 2.5), walker());
        world.run(60);
        assert_eq!(world.march(body, vec3(6.0, 0.0, 4.0), 120), 120);
        assert_near(world.at(body).with_y(0.0), vec3(13.5, 0.0, 10.5), 0.1);
    }
}

#[test]
fn a_ceiling_ends_its_jump() {
    let mut world = floored();
    world.fix(block(9.0, 1.0, 9.0), Vec3::Y * 1.2);
    let body = world.add(ball(0.2), Vec3::Y * 0.2, walker());
    world.jump(body, 10.0).unwrap();
    world.run(2);
    assert_eq!((world.the(body).velocity().y, world.the(body).wall()), (0.0, None));
}

#[test]
fn it_can_jump_out_of_a_steep_groove_and_off_a_crate() {
    let mut world = floored();
    slope(&mut world, 60.0);
    slope(&mut world, 120.0 - 360.0);
    let wedged = world.add(ball(0.3), vec3(0.4, 4.0, 0.0), walker());
    let on_crate = world.add(ball(0.3), vec3(20.0, 2.0, 0.0), walker());
    let wooden = world.add(block(1.0, 1.0, 1.0), vec3(20.0, 0.5, 0.0), BodySettings::moving());
    world.run(120);
    assert!(!world.is_awake());
    assert_eq!(world.march(on_crate, Vec3::X * 0.5, 30), 30);
    assert_eq!(world.the(on_crate).ground().unwrap().body, wooden);
    assert_near(world.at(on_crate), vec3(20.25, 1.3, 0.0), 2.0 * MM);
    assert_eq!((world.jump(wedged, 3.0), world.jump(on_crate, 3.0)), (Ok(true), Ok(true)));
}
