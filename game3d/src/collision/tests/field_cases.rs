//! Faults that users of other engines have met.

use super::support::*;

#[test]
fn cube_swept_at_a_thin_post_off_its_axis_hits_it() {
    let (cube, post) = (block(1.0, 1.0, 1.0), block(0.05, 3.0, 0.05));
    let (cube, post) = (cube.at(Vec3::ZERO).unwrap(), post.at(vec3(5.025, 0.0, 0.3)).unwrap());
    let hit = hit(sweep(&cube, Vec3::X * 10.0, &post, Vec3::ZERO));
    assert!((hit.time - 0.45).abs() < 1e-6);
    assert_eq!(hit.normal, Vec3::NEG_X);
    assert_near(hit.point, vec3(5.0, 0.0, 0.3), 0.03);
}

fn assert_smooth_slide(build: impl Fn(&mut CollisionWorld)) {
    for (shape, height) in three_shapes(0.1) {
        for (settings, rate) in [(BodySettings::moving(), 60), (BodySettings::moving(), 240), (walker(), 60)]
        {
            let mut world = CollisionWorld::new();
            build(&mut world);
            let body = world.add(shape.clone(), vec3(0.5, height, 0.7), settings);
            let velocity = vec3(5.0, 0.0, 0.1);
            world.set_velocity(body, velocity).unwrap();
            for _ in 0..rate * 38 / 10 {
                let before = world.at(body);
                world.step(1.0 / rate as f32).unwrap();
                assert!((world.at(body).y - height).abs() < 0.5 * MM, "{shape:?} at {}", world.at(body));
                assert_near((world.at(body) - before).with_y(0.0) * rate as f32, velocity, 0.005);
                assert_eq!(world.the(body).wall(), None);
            }
        }
    }
}

#[test]
fn sliding_over_flush_cubes_keeps_height_and_speed() {
    assert_smooth_slide(|world| {
        for at in 0..10 {
            world.fix(block(2.0, 2.0, 2.0), vec3(1.0 + 2.0 * at as f32, -1.0, 1.0));
        }
    });
}

#[test]
fn sliding_over_mesh_seams_keeps_height_and_speed() {
    assert_smooth_slide(|world| {
        world.fix(terrain(20, 1.0, |_, _| 0.0), Vec3::ZERO);
    });
}

#[test]
fn body_pushed_into_a_corner_settles_and_backs_out_at_once() {
    for degrees in [30.0_f32, 90.0, 120.0] {
        for (shape, height) in three_shapes(0.25) {
            for settings in [BodySettings::moving(), BodySettings::moving().level(), walker()] {
                let mut world = floored();
                for side in [-1.0, 1.0] {
                    let rotation = Quat::from_rotation_y(side * degrees.to_radians() / 2.0);
                    world.fix(
                        block(20.0, 4.0, 1.0),
                        Pose::new(rotation * vec3(-8.0, 0.0, side * 0.5), rotation),
                    );
                }
                let body = world.add(shape.clone(), vec3(-4.0, height, 0.2), settings);
                let push = vec3(5.0, 0.0, 0.5);
                world.march(body, push, 200);
                for _ in 0..100 {
                    let before = world.at(body);
                    world.march(body, push, 1);
                    assert_near(world.at(body), before, 0.1 * MM);
                }
                let cornered = world.at(body);
                assert!(cornered.x > -1.3 && world.deepest_overlap() < MM, "{degrees}°: {cornered}");
                world.march(body, Vec3::NEG_X * 6.0, 1);
                assert_near(world.at(body), cornered - Vec3::X * 0.1, MM);
            }
        }
    }
}

#[test]
fn shape_touching_the_floor_moves_along_and_up_but_not_down() {
    let floors = [
        (block(10.0, 1.0, 10.0), vec3(0.0, -0.5, 0.0)),
        (terrain(10, 1.0, |_, _| 0.0), vec3(-5.0, 0.0, -5.0)),
    ];
    for (floor, at) in &floors {
        let floor = floor.at(*at).unwrap();
        for (shape, height) in three_shapes(0.3) {
            let resting = shape.at(vec3(0.2, height, 0.1)).unwrap();
            for motion in [vec3(3.0, 0.0, 1.0), Vec3::Y, Vec3::ZERO] {
                assert_eq!(sweep(&resting, motion, &floor, Vec3::ZERO), Ok(Sweep::Miss), "{shape:?}");
            }
            let down = hit(sweep(&resting, Vec3::NEG_Y, &floor, Vec3::ZERO));
            assert!(down.time < 1e-6);
            assert_near(down.normal, Vec3::Y, 1e-5);
            let sunk = shape.at(vec3(0.2, height - 0.1, 0.1)).unwrap();
            let Ok(Sweep::Overlap(contact)) = sweep(&sunk, Vec3::X, &floor, Vec3::ZERO) else {
                panic!("no overlap")
            };
            assert!((contact.depth() - 0.1).abs() < 1e-5);
            assert_near(contact.normal, Vec3::Y, 1e-5);
        }
    }
}

#[test]
fn centre_exactly_on_a_feature_gives_a_depth_and_a_unit_normal() {
    let others =
        [block(2.0, 2.0, 2.0), ball(1.0), Shape3d::capsule(1.0, 4.0).unwrap(), terrain(2, 1.0, |x, _| x)];
    for (shape, _) in three_shapes(0.8) {
        for other in &others {
            for center in [Vec3::ONE, vec3(1.0, 1.0, 0.0), Vec3::X, Vec3::ZERO] {
                let contact =
                    penetration(&shape.at(center).unwrap(), &other.at(Vec3::ZERO).unwrap()).unwrap();
                assert!(
                    contact.depth() > 0.0 && contact.normal.is_normalized(),
                    "{shape:?} {other:?} {contact:?}"
                );
                assert!(contact.on_first.is_finite() && contact.on_second.is_finite());
            }
        }
    }
}

#[test]
fn character_stands_still_on_slopes_and_stays_grounded_going_down() {
    for degrees in [5.0_f32, 20.0, 44.0] {
        for (shape, _) in three_shapes(0.3) {
            let mut world = CollisionWorld::new();
            let rotation = Quat::from_rotation_y(0.3) * Quat::from_rotation_z(-degrees.to_radians());
            world.fix(block(60.0, 1.0, 60.0), Pose::new(Vec3::ZERO, rotation));
            let body = world.add(shape, Vec3::Y * 2.0, walker());
            world.run(60);
            let landed = world.at(body);
            assert_near(landed.with_y(0.0), Vec3::ZERO, MM);
            assert_eq!(world.march(body, Vec3::ZERO, 600), 600);
            assert_near(world.at(body), landed, MM);
            assert_eq!(world.march(body, Vec3::X * 5.0, 120), 120, "{degrees}°");
            assert_eq!(world.march(body, Vec3::X * -5.0, 120), 120, "{degrees}°");
            assert_near(world.at(body), landed, 5.0 * MM);
        }
    }
}

#[test]
fn nothing_passes_through_at_a_kilometre_a_second() {
    for (shape, _) in three_shapes(0.05) {
        let mut world = weightless();
        world.fix(block(0.01, 5.0, 5.0), Vec3::X * 10.0);
        let bullet = world.add(shape.clone(), Vec3::ZERO, BodySettings::moving());
        let pair = [-1.0, 1.0].map(|side| {
            let body = world.add(shape.clone(), vec3(side * 7.0, 20.0, 0.0), BodySettings::moving());
            world.set_velocity(body, Vec3::X * side * -1000.0).unwrap();
            body
        });
        world.set_velocity(bullet, Vec3::X * 1000.0).unwrap();
        world.run(2);
        assert_near(world.at(bullet), Vec3::X * 9.945, MM);
        assert_near(world.at(pair[0]), vec3(-0.05, 20.0, 0.0), MM);
        assert_near(world.at(pair[1]), vec3(0.05, 20.0, 0.0), MM);
    }
}
