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
    for kind in 0..6 {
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

#[test]
fn the_nearest_bodies_are_those_that_a_scan_finds() {
    let (mut world, random) = (CollisionWorld::new(), &mut seeded(4));
    for at in 0..120 {
        let settings = if at % 6 < 3 { BodySettings::moving() } else { BodySettings::fixed() };
        let pose = Pose::new(random_vector(random, 30.0), random_rotation(random));
        world.add(random_shape(random, at % 6, 0.2..6.0), pose, settings.layers(1 << (at % 2), 0));
    }
    for (count, furthest) in
        [(1, f32::INFINITY), (7, 12.0), (7, 1000.0), (500, f32::INFINITY), (0, 5.0), (3, 0.0)]
    {
        let point = random_vector(random, 40.0);
        let seen = world.bodies().filter(|body| body.settings().layers.member == 2);
        let distance = |body: &Body| closest_point(&body.placed(), point).unwrap().distance(point);
        let mut all: Vec<_> =
            seen.map(|body| (body.id(), distance(body))).filter(|it| it.1 <= furthest).collect();
        all.sort_by(|a, b| a.1.total_cmp(&b.1));
        all.truncate(count);
        let found = world.nearest(point, furthest, count, QueryFilter::new().layers(2)).unwrap();
        assert_eq!(found.len(), all.len());
        assert!(
            found.iter().zip(all).all(|(found, all)| found.0.id() == all.0 && (found.1 - all.1).abs() < MM)
        );
    }
    assert!(world.nearest(Vec3::NAN, 1.0, 1, QueryFilter::new()).is_err());
    assert!(world.nearest(Vec3::ZERO, -1.0, 1, QueryFilter::new()).is_err());
}

#[test]
fn the_triangles_of_a_solid_close_round_it_and_face_outward() {
    let everywhere = Bounds3d::from_corners(Vec3::NEG_INFINITY, Vec3::INFINITY);
    let pyramid = [Vec3::ZERO, Vec3::X, Vec3::Y * 2.0, Vec3::Z * 3.0];
    for (shape, volume) in [
        (ball(1.0), 4.19),
        (block(1.0, 2.0, 3.0), 6.0),
        (Shape3d::capsule(1.0, 4.0).unwrap(), 10.47),
        (Shape3d::convex_hull(&pyramid).unwrap(), 1.0),
    ] {
        let (mut world, mut sum, mut area) = (CollisionWorld::new(), 0.0, Vec3::ZERO);
        world.fix(shape, Pose::new(Vec3::ONE, Quat::from_rotation_x(1.0)));
        world.add(ball(1.0), Vec3::ZERO, BodySettings::kinematic());
        world.add(ball(1.0), Vec3::ZERO, BodySettings::fixed().trigger());
        world.add(ball(1.0), Vec3::ZERO, BodySettings::fixed().layers(2, 2));
        world.static_triangles(everywhere, 1, |_, [a, b, c]| {
            (sum, area) = (sum + a.dot(b.cross(c)) / 6.0, area + (b - a).cross(c - a));
        });
        assert!((0.9..1.001).contains(&(sum / volume)) && area.length() < MM, "{sum} of {volume}, {area}");
    }
}

#[test]
fn a_world_tells_where_its_static_solids_have_changed() {
    let mut world = floored();
    let (hut, crate_) =
        (world.fix(block(2.0, 2.0, 2.0), Vec3::Y), world.add(ball(1.0), Vec3::Y * 9.0, walker()));
    let changes = |world: &mut CollisionWorld, change: &dyn Fn(&mut CollisionWorld)| {
        let revision = world.static_revision();
        change(world);
        Some(world.static_changes_since(revision)?.map(|bounds| bounds.center().x).collect::<Vec<_>>())
    };
    assert_eq!(
        changes(&mut world, &|world| world.set_pose(hut, Vec3::X * 5.0).unwrap()),
        Some(vec![0.0, 5.0])
    );
    assert_eq!(changes(&mut world, &|world| (world.run(5), world.remove(crate_).unwrap()).1), Some(vec![]));
    assert_eq!(
        changes(&mut world, &|world| world.set_settings(hut, BodySettings::kinematic()).unwrap()),
        Some(vec![5.0])
    );
    let many = |world: &mut CollisionWorld| (0..5000).for_each(|_| _ = world.fix(ball(1.0), Vec3::ZERO));
    assert_eq!(changes(&mut world, &many), None);
    assert_eq!(world.static_bounds(1), Some(Bounds3d::from_center(Vec3::ZERO, vec3(100.0, 2.0, 100.0))));
    assert_eq!(world.static_bounds(2), None);
}
