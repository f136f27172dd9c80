//! The searches of meshes and height fields find what a scan of all triangles does.

use super::support::*;

/// Each triangle as a shape of its own.
fn singles(mesh: &TriangleMesh) -> Vec<Shape3d> {
    let single = |triangle: &[u32; 3]| triangle.map(|at| mesh.vertices()[at as usize]).to_vec();
    mesh.triangles().iter().map(|it| Shape3d::mesh(single(it), vec![[0, 1, 2]]).unwrap()).collect()
}

/// What some queries say of some shapes together: how far a ray and a sweep go, and how far away a shape is.
fn answers(shapes: &[Shape3d], pose: Pose, probe: &Shape3d, from: Vec3, to: Vec3) -> [f32; 3] {
    let (ray, probe) = (Ray::new(from, to - from).unwrap(), probe.at(from).unwrap());
    let each = shapes.iter().map(|shape| shape.at(pose).unwrap()).map(|shape| {
        vec3(
            cast_ray(&ray, &shape).map_or(1e4, |hit| hit.distance),
            sweep(&probe, to - from, &shape, Vec3::ZERO).unwrap().free_share() * from.distance(to),
            closest_points(&probe, &shape).distance,
        )
    });
    each.fold(Vec3::MAX, Vec3::min).to_array()
}

fn assert_alike(shape: Shape3d, others: &[Shape3d], random: &mut Random, reach: f32, count: u32) {
    let pose = Pose::new(random_vector(random, 50.0), random_rotation(random));
    let mut hits = 0;
    for at in 0..count {
        let [from, mut to] = [1.0, 0.1].map(|high| random_vector(random, reach) * vec3(1.0, high, 1.0));
        // Some run exactly along an axis.
        for axis in [&[][..], &[0], &[2], &[0, 2]][at as usize % 4] {
            to[*axis] = from[*axis];
        }
        let [from, to] = [from, to].map(|point| pose.rotation * point + pose.position);
        let probe = random_shape(random, at % 3, 0.1..3.0);
        let [found, expected] =
            [std::slice::from_ref(&shape), others].map(|it| answers(it, pose, &probe, from, to));
        assert!(Vec3::from(found).distance(expected.into()) < 2.0 * MM, "case {at}: {found:?}, {expected:?}");
        hits += u32::from(found[0] < 1e4);
    }
    assert!(hits > count / 8, "{hits} of {count}");
}

#[test]
fn a_mesh_answers_as_its_triangles_do() {
    for seed in seeds(2) {
        let random = &mut seeded(seed);
        let mut vertices = Vec::new();
        for at in 0..300 {
            // Huge and tiny ones, and many on one spot.
            let middle = if at % 3 == 0 { Vec3::ONE } else { random_vector(random, 10.0) };
            let corners =
                [0; 3].map(|_| random_vector(random, 1.0) * [0.01, 3.0, 8.0][random.random_range(0..3)]);
            vertices
                .extend(corners.map(|corner| middle + if at % 6 == 0 { corner.signum() } else { corner }));
        }
        let mesh = TriangleMesh::new(vertices, (0..300).map(|at| [0, 1, 2].map(|it| 3 * at + it)).collect())
            .unwrap();
        assert_alike(mesh.clone().into(), &singles(&mesh), random, 12.0, 24);
    }
}

#[test]
fn a_height_field_answers_as_its_mesh_does() {
    for (seed, (columns, rows)) in seeds(3).zip([(70, 41), (33, 66), (2, 2)].into_iter().cycle()) {
        let (random, spacing) = (&mut seeded(seed), 30.0 / columns as f32);
        let height = |at: Vec2| 2.0 * (at.x * 0.4).sin() * (at.y * 0.3).cos() + random.random_range(0.0..0.5);
        let field = HeightField::from_fn(columns, rows, spacing, height).unwrap();
        assert_alike(field.clone().into(), &[as_mesh(&field).into()], random, 13.0, 80);
    }
}

#[test]
fn triangles_that_shrink_without_end_make_no_deep_tree() {
    let size = |at: u32| 1e5 * 0.9_f32.powi(at as i32);
    let vertices =
        (0..400).flat_map(|at| [Vec3::X, vec3(1.05, 0.0, 0.0), vec3(1.0, 0.0, 0.05)].map(|it| it * size(at)));
    let mesh =
        Shape3d::mesh(vertices.collect(), (0..400).map(|at| [0, 1, 2].map(|it| 3 * at + it)).collect())
            .unwrap();
    let (placed, mut count) = (mesh.at(Vec3::ZERO).unwrap(), 0);
    placed.triangles_in(placed.bounds(), |_| count += 1);
    assert_eq!(count, 400);
    assert!(closest_point(&placed, Vec3::NEG_X).unwrap().length() < MM);
}

#[test]
fn walkers_that_remember_their_triangles_go_as_those_that_search_for_them() {
    let runs = [false, true].map(|is_forgetful| {
        let (mut world, random) = (CollisionWorld::new(), &mut seeded(0));
        for (cell, x) in [(0.8, -12.8), (0.15, 0.0)] {
            let hills = terrain(16, cell, |x, z| 0.1 * (x * 2.0).sin() * z.cos());
            world.fix(hills, Pose::new(vec3(x, 0.0, -1.2), Quat::from_rotation_y(0.02)));
        }
        let bodies: Vec<_> = (0..6)
            .map(|at| {
                world.add(random_shape(random, at % 3, 0.3..0.6), vec3(at as f32 - 5.0, 0.7, 0.0), walker())
            })
            .collect();
        for tick in 0..120 {
            bodies.iter().for_each(|&body| {
                world.walk(body, vec3(if tick < 60 { 2.0 } else { -2.0 }, 0.0, 0.3)).unwrap()
            });
            world.run(1);
            // A clone starts with nothing remembered.
            world = if is_forgetful { world.clone() } else { world };
        }
        (world.state(), bodies.iter().all(|&body| world.the(body).ground().is_some()))
    });
    assert_eq!(runs, [(runs[0].0, true); 2]);
}
