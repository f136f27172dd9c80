//! The world's queries against asking every body in turn.

use super::reference::{hulls, least_distance};
use super::support::*;

#[test]
fn queries_find_what_a_scan_finds_among_huge_and_tiny_bodies() {
    for seed in seeds(3) {
        let (mut world, random) = (weightless(), &mut seeded(seed));
        let mut ids = Vec::new();
        for at in 0..300 {
            let size = [0.05, 0.8, 0.8, 3.0, 25.0][if at < 4 { 4 } else { at / 4 % 4 }];
            let settings =
                if at % 4 == 0 && size < 1.0 { BodySettings::moving() } else { BodySettings::fixed() };
            let pose = Pose::new(random_vector(random, 6.0 + size), random_rotation(random));
            ids.push(world.add(random_shape(random, at as u32 % 4, size / 4.0..size), pose, settings));
        }
        world.run(1);
        ids.iter().step_by(7).for_each(|&id| world.remove(id).unwrap());
        ids.iter().skip(1).step_by(7).for_each(|&id| world.set_pose(id, random_vector(random, 6.0)).unwrap());
        for query in 0..24 {
            let (from, motion) = (random_vector(random, 10.0), random_vector(random, 10.0));
            let ray = Ray::new(from, motion - from).unwrap();
            let distances =
                || world.bodies().filter_map(|body| cast_ray(&ray, &body.placed())).map(|hit| hit.distance);
            let first = world.cast_ray(&ray, QueryFilter::new()).map(|(_, hit)| hit.distance);
            assert_eq!(first, distances().min_by(f32::total_cmp), "seed {seed}, query {query}");
            let mut count = 0;
            world.cast_ray_all(&ray, QueryFilter::new(), |_, _| count += 1);
            assert_eq!(count, distances().count());

            let shape = random_shape(random, query % 3, 0.1..2.0);
            let (own, shape) = (hulls(&shape, from.into()), shape.at(from).unwrap());
            let mut found = Vec::new();
            world.overlapping(&shape, QueryFilter::new(), |body| found.push(body.id()));
            found.sort();
            assert!(world.bodies().filter(|body| overlaps(&shape, &body.placed())).map(Body::id).eq(found));
            let share_of =
                |body: &Body| sweep(&shape, motion, &body.placed(), Vec3::ZERO).unwrap().free_share();
            let first = world.sweep(&shape, motion, QueryFilter::new()).unwrap();
            let share = first.map_or(1.0, |(_, sweep)| sweep.free_share());
            assert!(
                first.is_none_or(|(body, _)| (share_of(body) - share).abs() < 1e-3),
                "seed {seed}, query {query}"
            );
            // The world passes what it only grazes, as it does a seam.
            for body in world.bodies().filter(|body| share_of(body) < share - 1e-3) {
                let least = least_distance(&own, motion * share, &hulls(body.shape(), body.pose()));
                assert!(least > -0.1 * MM, "seed {seed}, query {query}: {least}");
            }
        }
    }
}

#[test]
fn a_filter_chooses_what_a_query_sees() {
    let mut world = weightless();
    let settings =
        [BodySettings::fixed().trigger(), BodySettings::moving(), BodySettings::fixed().layers(2, 0)];
    let [zone, mover, wall] =
        [0, 1, 2].map(|at| world.add(ball(0.5), Vec3::X * (2 + 2 * at) as f32, settings[at]));
    let (all, ray) = (QueryFilter::new(), Ray::new(Vec3::ZERO, Vec3::X).unwrap());
    for (filter, expected) in [
        (all, mover),
        (all.with_triggers(), zone),
        (all.without_moving(), wall),
        (all.except(mover), wall),
        (all.layers(2), wall),
    ] {
        assert_eq!(world.cast_ray(&ray, filter).unwrap().0.id(), expected);
    }
    assert_eq!(world.separation(wall, 4.0, 1), Ok(Vec3::X * 0.5));
}

#[test]
fn no_ray_slips_through_the_seams_of_a_mesh() {
    let (mesh, random) = (terrain(10, 0.7, |x, z| 0.1 * (x * z).sin()), &mut seeded(0));
    let ShapeKind::Mesh(lists) = mesh.kind() else { unreachable!() };
    let pose = Pose::new(vec3(30.0, 2.0, -7.0), Quat::from_rotation_y(0.4));
    for &[a, b, _] in &lists.triangles()[22..178] {
        let on_edge = lists.vertices()[a as usize]
            .lerp(lists.vertices()[b as usize], random.random_range(0..3) as f32 / 2.0);
        if on_edge.x > 0.1 && on_edge.x < 6.9 {
            let (target, away) =
                (pose.rotation * on_edge + pose.position, random_vector(random, 20.0).with_y(50.0));
            let hit = cast_ray(&Ray::new(target + away, -away).unwrap(), &mesh.at(pose).unwrap());
            assert_near(hit.expect("it slipped through").point, target, MM);
        }
    }
}

#[test]
fn an_outline_lies_on_its_shape() {
    for kind in 0..4 {
        let shape = random_shape(&mut seeded(1), kind, 0.5..2.0);
        let placed = shape.at(Pose::new(Vec3::ONE, Quat::from_rotation_x(1.0))).unwrap();
        let (tip, mut lines) = (ball(0.0), 0);
        placed.outline(|from, _| {
            lines += 1;
            assert!(closest_points(&tip.at(from).unwrap(), &placed).distance.abs() < 1e-4);
        });
        assert!(lines >= 12);
    }
}
