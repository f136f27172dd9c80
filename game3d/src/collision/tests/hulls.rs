//! Convex hulls.

use super::support::*;

fn cube_corners(side: f32) -> Vec<Vec3> {
    (0..8).map(|at| (vec3((at & 1) as f32, (at >> 1 & 1) as f32, (at >> 2) as f32) - 0.5) * side).collect()
}

/// How far outside a hull the furthest of some points is.
fn furthest_out(hull: &ConvexHull, points: &[Vec3]) -> f32 {
    let shape = Shape3d::from(hull.clone());
    let placed = shape.at(Vec3::ZERO).unwrap();
    points.iter().map(|&point| closest_point(&placed, point).unwrap().distance(point)).fold(0.0, f32::max)
}

#[test]
fn a_hull_holds_its_points_and_drops_those_on_its_faces_and_edges() {
    let lattice: Vec<_> =
        (0..250).map(|at| vec3((at % 5) as f32, (at / 5 % 5) as f32, (at / 25 % 5) as f32)).collect();
    for seed in seeds(8) {
        let random = &mut seeded(seed);
        let (turn, offset) = (random_rotation(random), random_vector(random, 3.0));
        let cube =
            ConvexHull::new(&lattice.iter().map(|&it| turn * it + offset).collect::<Vec<_>>()).unwrap();
        assert!(
            cube.vertices().len() < 14 && (turn != Quat::IDENTITY || cube.vertices().len() == 8),
            "{cube:?}"
        );
        let cloud: Vec<_> = (0..60).map(|_| random_vector(random, 1.0) * vec3(5.0, 0.05, 1.0)).collect();
        let hull = ConvexHull::new(&cloud).unwrap();
        assert!(furthest_out(&hull, &cloud) < 0.1 * MM);
        assert_eq!(hull.triangles().len(), 2 * hull.vertices().len() - 4);
    }
}

#[test]
fn a_round_thing_keeps_64_corners_and_reads_back_the_same() {
    let random = &mut seeded(0);
    let points: Vec<_> = (0..1000).map(|_| random_vector(random, 1.0).normalize()).collect();
    let hull = ConvexHull::new(&points).unwrap();
    assert!(hull.vertices().len() == 64 && furthest_out(&hull, &points) < 0.1);
    let (text, triangles) = (serde_json::to_string(&hull).unwrap(), hull.triangles().to_vec());
    drop(hull);
    assert_eq!(serde_json::from_str::<ConvexHull>(&text).unwrap().triangles(), triangles);
}

#[test]
fn points_that_enclose_nothing_are_refused() {
    let slanted =
        [Vec3::ZERO, Vec3::X, Vec3::Z, vec3(3.0, 0.0, 2.0)].map(|it| Quat::from_rotation_x(0.7) * it);
    for points in
        [&[][..], &[Vec3::ONE; 9], &[Vec3::ZERO, Vec3::ONE, Vec3::ONE * 2.0, Vec3::NEG_ONE], &slanted]
    {
        assert_eq!(ConvexHull::new(points), Err(CollisionError::FlatHull));
    }
    assert!(ConvexHull::new(&[Vec3::X, Vec3::Y, Vec3::Z, Vec3::NAN]).is_err());
}

#[test]
fn a_hull_slides_over_seams_comes_to_rest_and_bears_others() {
    let (mut world, cube) = (CollisionWorld::new(), Shape3d::convex_hull(&cube_corners(1.0)).unwrap());
    world.fix(terrain(8, 1.0, |_, _| 0.0), vec3(-8.0, 0.0, -4.0));
    (0..8).for_each(|at| _ = world.fix(cube.clone(), vec3(0.5 + at as f32, -0.5, 0.0)));
    let body = world.add(cube.clone(), vec3(-6.0, 0.5, 0.1), BodySettings::moving());
    world.set_velocity(body, Vec3::X * 6.0).unwrap();
    world.run(120);
    assert_near(world.at(body), vec3(6.0, 0.5, 0.1), MM);
    world.set_velocity(body, Vec3::ZERO).unwrap();
    let top =
        world.add(cube, Pose::new(vec3(6.0, 2.0, 0.0), Quat::from_rotation_y(0.5)), BodySettings::moving());
    world.run(90);
    assert_near(world.at(top), vec3(6.0, 1.5, 0.0), 2.0 * MM);
    assert!(!world.is_awake() && world.the(top).ground().unwrap().body == body);
}

#[test]
fn characters_walk_up_a_ramp_and_a_step_that_are_hulls() {
    let wedge =
        [0.0, 4.0].map(|x| [-2.0, 2.0].map(|z| [vec3(x, 0.0, z), vec3(x, x / 2.0, z)])).concat().concat();
    // This one's origin is between its feet.
    let post: Vec<_> = cube_corners(0.5).into_iter().map(|corner| corner + Vec3::Y * 0.25).collect();
    for (shape, height) in three_shapes(0.25).into_iter().chain([(Shape3d::convex_hull(&post).unwrap(), 0.0)])
    {
        let mut world = floored();
        world.fix(Shape3d::convex_hull(&wedge).unwrap(), Vec3::X);
        world.fix(Shape3d::convex_hull(&cube_corners(4.0)).unwrap(), vec3(7.0, 0.1, 0.0));
        let body = world.add(shape, Vec3::Y * height, walker());
        assert_eq!(world.march(body, Vec3::X * 4.0, 105), 105);
        assert_near(world.at(body), vec3(7.0, 2.1 + height, 0.0), 0.05);
    }
}

#[test]
fn a_hull_grows_and_turns_no_further_than_there_is_room() {
    let mut world = floored();
    let ceiling = world.fix(block(9.0, 0.1, 9.0), Vec3::Y * 1.05);
    let body = world.add(ball(0.25), Vec3::Y * 0.25, BodySettings::moving());
    world.set_shape(body, Shape3d::convex_hull(&cube_corners(2.0)).unwrap()).unwrap();
    world.set_angular_velocity(body, Vec3::X).unwrap();
    world.run(3);
    assert!(world.the(body).is_growing() && world.deepest_overlap() < MM && world.at(body).y < 0.6);
    world.set_angular_velocity(body, Vec3::ZERO).unwrap();
    world.remove(ceiling).unwrap();
    world.run(30);
    assert!(!world.the(body).is_growing() && world.deepest_overlap() < MM && world.at(body).y > 0.999);
}
