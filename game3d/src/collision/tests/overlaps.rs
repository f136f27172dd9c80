//! Bodies that find themselves inside something: they grew, it was put down on them, or they share one spot.

use super::support::*;

fn capsule(height: f32) -> Shape3d {
    Shape3d::capsule(0.3, height).unwrap()
}

/// A slab whose near side is at `y`: thick, thin, or of small triangles. `side` is 1 for a ceiling.
fn slab(world: &mut CollisionWorld, kind: u32, y: f32, side: f32) -> BodyId {
    match kind {
        0 => world.fix(block(12.0, 1.0, 12.0), Vec3::Y * (y + 0.5 * side)),
        1 => world.fix(block(12.0, 0.0, 12.0), Vec3::Y * y),
        _ => world.fix(terrain(24, 0.5, |_, _| 0.0), vec3(-6.1, y, -6.2)),
    }
}

#[test]
fn a_body_that_grows_under_a_ceiling_stays_between_it_and_the_floor_until_there_is_room() {
    let changes = [
        (capsule(1.0), 1.0, capsule(1.8), 1.8),
        (ball(0.1), 0.2, capsule(3.0), 3.0),
        (capsule(1.0), 1.0, block(0.6, 1.8, 0.6), 1.8),
        (block(0.5, 0.5, 0.5), 0.5, ball(2.0), 4.0),
    ];
    for (small, low, large, high) in changes {
        for (kind, settings) in [(0, walker()), (1, walker()), (2, walker()), (1, BodySettings::moving())] {
            let (mut world, case) = (CollisionWorld::new(), format!("{large:?}, slabs {kind}"));
            slab(&mut world, kind, 0.0, -1.0);
            let ceiling = slab(&mut world, kind, 1.2, 1.0);
            let body = world.add(small.clone(), Vec3::Y * low / 2.0, settings);
            world.run(2);
            assert_eq!((world.fits(body, &small), world.fits(body, &large)), (Ok(true), Ok(false)), "{case}");
            world.set_shape(body, large.clone()).unwrap();
            for _ in 0..20 {
                world.run(1);
                assert_near(world.at(body), Vec3::Y * 0.6, 3.0 * MM);
                assert!(world.the(body).is_growing() && world.deepest_overlap() < MM, "{case}");
            }
            assert!(!world.is_awake(), "{case}");
            world.remove(ceiling).unwrap();
            assert_eq!(world.fits(body, &large), Ok(true), "{case}");
            world.run(1);
            assert!(!world.the(body).is_growing() && world.the(body).ground().is_some(), "{case}");
            assert_near(world.at(body), Vec3::Y * high / 2.0, 3.0 * MM);
        }
    }
}

#[test]
fn a_character_too_tall_for_its_place_walks_out_and_stands_up() {
    for was_small in [true, false] {
        let mut world = CollisionWorld::new();
        slab(&mut world, 2, 0.0, -1.0);
        world.fix(block(6.0, 0.1, 40.0), Vec3::Y * 1.25);
        let body = world.add(capsule(if was_small { 1.0 } else { 1.8 }), Vec3::Y * 0.5, walker());
        world.set_shape(body, capsule(1.8)).unwrap();
        world.run(2);
        assert_near(world.at(body), Vec3::Y * 0.6, 3.0 * MM);
        assert_eq!(world.march(body, Vec3::X * 3.0, 90), 90);
        assert!((world.at(body).y - 0.9).abs() < MM && world.at(body).x > 4.4, "{}", world.at(body));
    }
}

#[test]
fn a_shape_fits_exactly_and_only_a_moving_body_can_ask() {
    let mut world = floored();
    let ceiling = slab(&mut world, 0, 1.8, 1.0);
    let body = world.add(capsule(1.0), Vec3::Y * 0.5, walker());
    assert_eq!([1.8, 1.81].map(|height| world.fits(body, &capsule(height))), [Ok(true), Ok(false)]);
    assert_eq!(world.fits(body, &terrain(1, 1.0, |_, _| 0.0)), Err(CollisionError::MovingMesh));
    assert!(world.fits(ceiling, &ball(1.0)).is_err());
}

#[test]
fn a_box_put_down_on_characters_pushes_them_out_along_the_ground() {
    let cases = [
        (3.0, 0.0, BodySettings::fixed(), 0, 2),
        (3.0, 0.0, BodySettings::fixed(), 0, 0),
        (3.0, 0.5, BodySettings::kinematic(), 0, 2),
        (0.5, 0.5, BodySettings::fixed(), 0, 2),
        (3.0, 0.5, BodySettings::fixed(), 1, 30),
    ];
    for (height, turn, settings, hills, ticks) in cases {
        for (shape, center) in three_shapes(0.3) {
            let mut world = CollisionWorld::new();
            let ground = match hills {
                0 => world.fix(block(40.0, 0.0, 40.0), Vec3::ZERO),
                _ => {
                    world.fix(terrain(10, 2.0, |x, z| 0.2 * x.sin() * z.cos() - 0.3), vec3(-10.0, 0.0, -10.0))
                }
            };
            let place = |at: u32| vec3((at % 4) as f32 * 1.7 - 3.4, center, (at / 4) as f32 * 1.7 - 3.4);
            let crowd: Vec<_> = (0..16).map(|at| world.add(shape.clone(), place(at), walker())).collect();
            world.run(ticks);
            let pose = Pose::new(Vec3::Y * (height / 2.0 - hills as f32 * 0.6), Quat::from_rotation_y(turn));
            world.add(block(8.0, height, 8.0), pose, settings);
            let case = format!("{shape:?} under {height} m, {:?}, hills {hills}", settings.kind);
            for _ in 0..12 {
                world.run(1);
                assert!(world.crushes().is_empty(), "{case}");
                assert!(crowd.iter().all(|&body| world.at(body).y < center + 0.1), "{case}");
            }
            assert!(world.deepest_overlap() < MM, "{case}");
            for &body in &crowd {
                assert!(world.at(body).length() < 7.5 && world.the(body).velocity().length() < 0.5, "{case}");
                assert_eq!(world.the(body).ground().map(|it| it.body), Some(ground), "{case}");
            }
        }
    }
}

#[test]
fn a_character_is_lifted_by_a_low_step_and_by_its_own_ground() {
    let mut world = floored();
    let body = world.add(capsule(1.8), Vec3::Y * 0.9, walker());
    world.run(2);
    let step = world.fix(block(4.0, 0.2, 4.0), Vec3::Y * 0.1);
    world.run(1);
    assert_near(world.at(body), Vec3::Y * 1.1, MM);
    world.set_pose(step, Vec3::Y * 0.6).unwrap();
    world.run(1);
    assert_near(world.at(body), Vec3::Y * 1.6, MM);
}

#[test]
fn a_thousand_on_one_spot_are_apart_after_one_tick() {
    let shapes = three_shapes(0.3);
    for (spots, kinds, jitter) in [(1, &[2][..], 0.0), (2, &[2], 0.0), (1, &[0, 1, 2], 0.0), (1, &[2], 0.3)] {
        let (mut world, random) = (floored(), &mut seeded(1));
        for at in 0..1000 {
            let (shape, height) = shapes[kinds[at % kinds.len()]].clone();
            let place = random_vector(random, jitter).with_y(height) + Vec3::X * (at % spots) as f32 * 30.0;
            world.add(shape, place, walker());
        }
        world.run(1);
        assert!(world.deepest_overlap() <= 2.0 * MM, "{kinds:?}: {}", world.deepest_overlap());
        assert!(world.bodies().skip(1).all(|body| body.ground().is_some() && body.position().y < 0.61));
        assert!(world.events().count() < 1100);
    }
}

#[test]
fn a_crowd_put_in_the_corner_of_a_room_spreads_within_it() {
    let mut world = floored();
    for outward in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        world.fix(block(12.0 * outward.z.abs(), 9.0, 12.0 * outward.x.abs()), outward * 6.0);
    }
    let crowd: Vec<_> = (0..200).map(|_| world.add(capsule(1.8), vec3(5.0, 0.9, 5.0), walker())).collect();
    world.run(20);
    assert!(world.deepest_overlap() < MM, "{}", world.deepest_overlap());
    assert!(crowd.iter().all(|&body| world.at(body).abs().cmplt(vec3(5.701, 0.901, 5.701)).all()));
}
