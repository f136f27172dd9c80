//! A swept body never ends a tick beyond, or more than 1 mm inside, a solid it started outside of.

use super::reference::{distance, hulls};
use super::support::*;

const ROOM: f32 = 3.0;

/// A closed room with walls 1 cm thick or of bare triangles, some obstacles, and bodies that start clear.
fn random_world(
    random: &mut Random,
    middle: Vec3,
    kinematic: bool,
) -> (CollisionWorld, Vec<BodyId>, Vec<BodyId>) {
    let mut world = CollisionWorld::new();
    for outward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let rotation = Quat::from_rotation_arc(Vec3::Y, outward);
        if random.random() {
            world.fix(block(8.0, 0.01, 8.0), Pose::new(middle + outward * (ROOM + 0.005), rotation));
        } else {
            world.fix(
                terrain(2, 4.0, |_, _| 0.0),
                Pose::new(middle + rotation * vec3(-4.0, ROOM, -4.0), rotation),
            );
        }
    }
    let pose =
        |random: &mut Random| Pose::new(middle + random_vector(random, ROOM - 0.5), random_rotation(random));
    let mut platforms = Vec::new();
    for at in 0..6 {
        let settings =
            if kinematic && at % 3 != 0 { BodySettings::kinematic() } else { BodySettings::fixed() };
        let id = world.add(random_shape(random, at % 4, 0.02..2.5), pose(random), settings);
        platforms.extend((settings.kind == BodyKind::Kinematic).then_some(id));
    }
    let mut movers = Vec::new();
    for at in 0..14 {
        let (shape, pose) = (random_shape(random, at % 3, 0.05..1.0), pose(random));
        let settings = match random.random_range(0..6) {
            0 => walker(),
            1 => walker().turn_share(0.2),
            2 => BodySettings::moving().level().turn_share(0.3),
            3 => BodySettings::moving().bounce(random.random_range(0.0..=1.0)),
            4 => BodySettings::moving().friction(0.5).mass(random.random_range(0.1..100.0)),
            _ => BodySettings::moving(),
        };
        let mut is_clear = true;
        world.overlapping(&shape.at(pose).unwrap(), QueryFilter::new(), |_| is_clear = false);
        movers.extend(is_clear.then(|| world.add(shape, pose, settings)));
    }
    (world, movers, platforms)
}

fn stir(
    world: &mut CollisionWorld,
    random: &mut Random,
    movers: &[BodyId],
    platforms: &[BodyId],
    gather: Vec3,
) {
    for &body in movers {
        let speed = [0.1, 5.0, 30.0, 1000.0][random.random_range(0..4)];
        match random.random_range(0..24) {
            0 | 1 => world.set_velocity(body, random_vector(random, speed)).unwrap(),
            2 => world.set_angular_velocity(body, random_vector(random, 10.0)).unwrap(),
            3 => world.set_angular_velocity(body, Vec3::ZERO).unwrap(),
            4 => drop(world.jump(body, 4.0)),
            5..14 => world.walk(body, (gather - world.at(body)) * 4.0).unwrap(),
            _ => {}
        }
    }
    for &platform in platforms {
        if random.random_range(0..8) == 0 || world.at(platform).distance(gather) > 2.0 * ROOM {
            let way = gather + random_vector(random, ROOM) - world.at(platform);
            world.set_velocity(platform, way * random.random_range(0.0_f32..3.0).powi(3)).unwrap();
            world.set_angular_velocity(platform, random_vector(random, 3.0)).unwrap();
        }
    }
}

fn depth(a: &Body, b: &Body) -> f32 {
    closest_points(&a.placed(), &b.placed()).depth()
}

fn check_random_worlds(kinematic: bool) -> (usize, usize) {
    let (mut contacts, mut crushes) = (0, 0);
    for seed in seeds(8) {
        let random = &mut seeded(seed);
        let middle = vec3(700.0, 100.0, -700.0) * (seed % 2) as f32;
        let (mut world, mut movers, platforms) = random_world(random, middle, kinematic);
        let gather = middle + random_vector(random, ROOM);
        for tick in 0..60 {
            stir(&mut world, random, &movers, &platforms, gather);
            world.run(1);
            contacts += world.events().count();
            // The promise ends with a crush, so such a body leaves the test.
            for crush in world.crushes().to_vec() {
                crushes += 1;
                world.remove(crush.body).unwrap();
                movers.retain(|&body| body != crush.body);
            }
            for body in movers.iter().map(|&body| world.the(body)) {
                let case = format!("seed {seed}, tick {tick}, {:?}", body.id());
                assert!(
                    (body.position() - middle).abs().max_element() < ROOM,
                    "{case} is out at {}",
                    body.position()
                );
                assert!(body.velocity().is_finite() && body.rotation().is_normalized(), "{case}");
                world.overlapping(&body.placed(), QueryFilter::new().except(body.id()), |other| {
                    assert!(
                        depth(body, other) <= MM,
                        "{case} is {} inside {:?}",
                        depth(body, other),
                        other.id()
                    );
                });
            }
            for (id, [from, to]) in world.last_sweeps().filter(|_| !kinematic) {
                let Ok(Ok(ray)) = Ray::new(from, to - from).map(|ray| ray.up_to(from.distance(to))) else {
                    continue;
                };
                let crossed = world.cast_ray(&ray, QueryFilter::new().without_moving());
                assert!(crossed.is_none(), "seed {seed}, tick {tick}: {id:?} went through {crossed:?}");
            }
        }
        // The same by geometry that is not the library's.
        for event in world.events().filter(|event| event.bodies.iter().all(|&id| world.body(id).is_some())) {
            let [a, b] = event.bodies.map(|id| hulls(world.the(id).shape(), world.the(id).pose()));
            assert!(distance(&a, Vec3::ZERO, &b) >= -MM, "seed {seed}: {event:?}");
        }
    }
    (contacts, crushes)
}

#[test]
fn bodies_stay_out_of_solids_and_each_other() {
    let (contacts, crushes) = check_random_worlds(false);
    assert!(contacts > 2000 && crushes == 0, "{contacts} contacts, {crushes} crushes");
}

#[test]
fn bodies_stay_out_of_platforms_or_are_crushed() {
    let (contacts, crushes) = check_random_worlds(true);
    assert!(contacts > 2000 && crushes > 0, "{contacts} contacts, {crushes} crushes");
}

#[test]
fn a_clone_goes_on_exactly_as_its_original() {
    let random = &mut seeded(1);
    let (mut world, movers, platforms) = random_world(random, Vec3::ZERO, true);
    world.run(5);
    let states = [world.clone(), world].map(|mut world| {
        let random = &mut seeded(2);
        for _ in 0..30 {
            stir(&mut world, random, &movers, &platforms, Vec3::ZERO);
            world.run(1);
        }
        (world.state(), world.events().copied().collect::<Vec<_>>())
    });
    assert_eq!(states[0], states[1]);
}

#[test]
fn a_large_crowd_is_the_same_at_any_thread_count() {
    let states = [1, 3].map(|threads| {
        let (mut world, random) = (floored(), &mut seeded(3));
        for at in 0..4200 {
            let position = vec3((at % 70) as f32 * 0.7 - 25.0, 0.25, (at / 70) as f32 * 0.7 - 25.0);
            let body =
                world.add(ball(0.25), position, if at % 2 == 0 { walker() } else { BodySettings::moving() });
            world.walk(body, random_vector(random, 4.0)).unwrap();
        }
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| world.run(4));
        (world.state(), world.events().copied().collect::<Vec<_>>())
    });
    assert!(states[0].1.len() > 4300 && states[0] == states[1]);
}

#[test]
fn skipping_idle_ticks_makes_no_difference() {
    let states = [0, 5].map(|idle_ticks| {
        let mut world = floored();
        let stack = [0.5, 1.5, 2.5, 3.5]
            .map(|y| world.add(block(1.0, 1.0, 1.0), Vec3::Y * y, BodySettings::moving()));
        assert!((0..200).any(|_| (world.run(1), !world.is_awake()).1));
        world.run(idle_ticks);
        stack.iter().for_each(|&body| world.set_velocity(body, vec3(0.1, -world.at(body).y, 0.0)).unwrap());
        world.run(3);
        (world.state(), world.events().copied().collect::<Vec<_>>())
    });
    assert_eq!(states[0], states[1]);
}
