//! Bad input is refused by name and changes nothing; degenerate geometry gives finite answers.

use super::support::*;

#[test]
fn bad_sizes_are_refused() {
    for size in [-1.0, f32::NAN, f32::INFINITY, 1e30] {
        for shape in [Shape3d::sphere(size), Shape3d::cuboid(1.0, size, 1.0), Shape3d::capsule(0.1, size)] {
            assert!(matches!(shape, Err(CollisionError::OutOfRange { .. })), "{shape:?}");
        }
    }
    let message = Shape3d::capsule(1.0, 1.5).unwrap_err().to_string();
    assert_eq!(message, "a capsule's whole height is 1.5, but must be from 2 to 1000000");
}

#[test]
fn bad_meshes_are_refused() {
    let corners = Vec3::AXES.to_vec();
    assert_eq!(Shape3d::mesh(corners.clone(), vec![]), Err(CollisionError::EmptyMesh));
    let out_of_range = CollisionError::IndexOutOfRange { triangle: 1, index: 3, vertices: 3 };
    assert_eq!(Shape3d::mesh(corners, vec![[0, 1, 2], [0, 1, 3]]), Err(out_of_range));
    assert!(matches!(Shape3d::mesh(vec![Vec3::NAN], vec![[0; 3]]), Err(CollisionError::OutOfRange { .. })));
    let huge = Shape3d::mesh(vec![Vec3::ZERO], vec![[0; 3]; (1 << 22) + 1]);
    assert!(matches!(huge, Err(CollisionError::TooMany { .. })));
}

#[test]
fn bad_queries_are_refused() {
    let shape = ball(1.0);
    let placed = shape.at(Vec3::ZERO).unwrap();
    for bad in [Vec3::NAN, vec3(0.0, f32::INFINITY, 0.0), Vec3::Z * -1e30] {
        assert!(
            shape.at(bad).is_err() && closest_point(&placed, bad).is_err() && Ray::new(bad, Vec3::X).is_err()
        );
        assert!(
            sweep(&placed, bad, &placed, Vec3::ZERO).is_err()
                && sweep(&placed, Vec3::ZERO, &placed, bad).is_err()
        );
        assert!(floored().sweep(&placed, bad, QueryFilter::new()).is_err());
    }
    assert!(shape.at(Pose::new(Vec3::ZERO, Quat::from_array([0.0; 4]))).is_err());
    assert!(Ray::new(Vec3::ZERO, Vec3::ZERO).is_err() && Ray::new(Vec3::ZERO, Vec3::NAN).is_err());
    assert!(Ray::new(Vec3::ZERO, Vec3::X * 1e30).unwrap().up_to(-1.0).is_err());
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut world = floored();
    let (wall, body) = (world.fix(ball(1.0), Vec3::X * 5.0), world.add(ball(0.2), Vec3::Y * 0.2, walker()));
    world.run(30);
    let (before, moving, mesh) = (world.state(), BodySettings::moving(), terrain(1, 1.0, |_, _| 0.0));
    let degrees = BodySettings::character(Character::new().slope_limit(40.0));
    for settings in [
        moving.mass(0.0),
        moving.mass(f32::NAN),
        moving.bounce(2.0),
        moving.damping(-1.0),
        degrees,
        walker().level(),
    ] {
        assert!(
            world.insert(ball(1.0), Vec3::ZERO, settings).is_err()
                && world.set_settings(body, settings).is_err()
        );
    }
    assert_eq!(world.insert(mesh.clone(), Vec3::ZERO, moving), Err(CollisionError::MovingMesh));
    let refused = [
        world.set_shape(body, mesh),
        world.set_shape(body, ball(0.0)),
        world.set_pose(body, Vec3::NAN),
        world.set_velocity(body, Vec3::INFINITY),
        world.set_velocity(wall, Vec3::X),
        world.walk(body, Vec3::NAN),
        world.add_force(body, Vec3::NAN),
        world.add_force(wall, Vec3::X),
        world.add_impulse(body, Vec3::NAN),
        world.set_angular_velocity(body, Vec3::NAN),
        world.turn_to(body, Quat::NAN),
        world.move_to(body, Vec3::ZERO),
        world.jump(body, f32::NAN).map(drop),
        world.set_gravity(Vec3::NAN),
        world.step(0.0),
        world.step(f32::NAN),
    ];
    assert!(refused.iter().all(Result::is_err), "{refused:?}");
    assert!(world.state() == before && !world.is_awake());
}

#[test]
fn degenerate_shapes_give_finite_answers() {
    let line = vec![Vec3::ZERO, Vec3::X, Vec3::X * 2.0];
    let shapes = [
        ball(0.0),
        ball(1e6),
        block(0.0, 0.0, 0.0),
        block(1.0, 0.0, 1.0),
        block(1e6, 1e-6, 0.0),
        Shape3d::capsule(0.0, 1.0).unwrap(),
        Shape3d::capsule(0.5, 1.0).unwrap(),
        Shape3d::mesh(line, vec![[0, 1, 2], [1, 1, 1]]).unwrap(),
        terrain(1, 1e6, |_, _| 0.0),
    ];
    let vectors = [Vec3::ZERO, Vec3::Y, Vec3::NEG_Y * 2.0, Vec3::X * 1e-30, Vec3::splat(-1e6)];
    for (a, b) in shapes.iter().flat_map(|a| shapes.iter().map(move |b| (a, b))) {
        for (at, motion) in vectors.into_iter().flat_map(|at| vectors.map(|motion| (at, motion))) {
            let (first, second) = (a.at(at).unwrap(), b.at(Vec3::ZERO).unwrap());
            let contact = closest_points(&first, &second);
            let ray = Ray::new(at, motion).ok().and_then(|ray| cast_ray(&ray, &second));
            let outcome = sweep(&first, motion, &second, Vec3::ZERO).unwrap();
            let text = format!("{contact:?} {ray:?} {outcome:?}");
            assert!(
                !text.contains("NaN") && !text.contains("inf"),
                "{a:?} at {at} by {motion}, {b:?}: {text}"
            );
            assert!(contact.normal.is_normalized(), "{a:?} at {at}, {b:?}: {text}");
        }
    }
}

#[test]
fn extreme_forces_and_ticks_stay_finite() {
    let mut world = floored();
    let paddle = world.add(block(9.0, 1.0, 1.0), Vec3::Y, BodySettings::kinematic());
    world.set_velocity(paddle, Vec3::splat(1e5)).unwrap();
    world.set_angular_velocity(paddle, Vec3::splat(1e5)).unwrap();
    let bodies = [1e-12, 1e12].map(|mass| {
        three_shapes(0.5)
            .map(|(shape, _)| world.add(shape, Vec3::Y, BodySettings::moving().mass(mass).bounce(1.0)))
    });
    for dt in [1e-6, 10.0, DT, 10.0, 10.0, 10.0] {
        bodies.as_flattened().iter().for_each(|&body| world.add_force(body, Vec3::splat(-1e12)).unwrap());
        world.step(dt).unwrap();
        assert!(
            world
                .bodies()
                .all(|body| body.position().abs().max_element() <= 1e6 && body.velocity().is_finite())
        );
    }
}

#[test]
fn descriptions_survive_a_file_and_are_checked_on_the_way_in() {
    for shape in (0..4).map(|kind| random_shape(&mut seeded(0), kind, 0.5..2.0)) {
        let described = (shape, Pose::from(Vec3::ONE), walker().layers(2, 5).mass(3.0));
        let text = serde_json::to_string(&described).unwrap();
        assert_eq!(serde_json::from_str::<(Shape3d, Pose, BodySettings)>(&text).unwrap(), described);
    }
    assert_eq!(
        serde_json::from_str::<BodySettings>(r#"{"kind": "Moving"}"#).unwrap(),
        BodySettings::moving()
    );
    for (text, cause) in [
        (r#"{"Sphere": {"radius": -1}}"#, "a sphere's radius is -1"),
        (r#"{"Mesh": {"vertices": [], "triangles": [[0, 1, 2]]}}"#, "triangle 0 uses vertex 0"),
    ] {
        assert!(serde_json::from_str::<Shape3d>(text).unwrap_err().to_string().contains(cause));
    }
}
