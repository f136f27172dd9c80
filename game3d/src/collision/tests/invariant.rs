//! A swept body never ends a tick beyond, or more than 1 mm inside, a solid it started outside of.

use super::reference::{distance, hulls};
use super::support::*;

const ROOM: f32 = 3.0;

/// A closed room with walls 1 cm thick or of bare triangles, some obstacles, and bodies that start clear. A rough one
/// has a bumpy height field for a floor, and hulls and height fields among the rest.
fn random_world(
    random: &mut Random,
    middle: Vec3,
    kinematic: bool,
    is_rough: bool,
) -> (CollisionWorld, Vec<BodyId>, Vec<BodyId>) {
    let mut world = CollisionWorld::new();
    for outward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let rotation = Quat::from_rotation_arc(Vec3::Y, outward);
        if is_rough && outward.y < 0.0 {
            let floor = HeightField::from_fn(9, 9, 0.9, |_| random.random_range(0.0..0.5)).unwrap();
            world.fix(floor.into(), middle + outward * ROOM);
        } else if random.random() {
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
    for at in (0..6).chain([7, 11].into_iter().filter(|_| kinematic)) {
        let settings =
            if kinematic && at % 3 != 0 { BodySettings::kinematic() } else { BodySettings::fixed() };
        let kind = if is_rough { [4, 5, 4, 1][at as usize % 4] } else { at % 4 };
        let id = world.add(random_shape(random, kind, 0.02..2.5), pose(random), settings);
        platforms.extend((settings.kind == BodyKind::Kinematic).then_some(id));
    }
    let mut movers = Vec::new();
    for at in 0..14 {
        let kind = if is_rough && at % 2 == 0 { 4 } else { at % 3 };
        let (shape, pose) = (random_shape(random, kind, 0.05..1.0), pose(random));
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

/// The bodies' poses by id, at one moment of a tick.
type Poses = Vec<(BodyId, Pose)>;

/// The convex parts of the other bodies within `reach` of one: whose each is, its distance, and the way off it.
fn parts_near(world: &CollisionWorld, poses: &Poses, body: BodyId, reach: f32) -> Vec<(BodyId, Contact)> {
    let own = poses.iter().find(|(id, _)| *id == body).unwrap().1;
    let own = world.the(body).shape().at(own).unwrap();
    let mut found = Vec::new();
    for &(other, pose) in poses.iter().filter(|(id, _)| *id != body) {
        let each_triangle = |mesh: &TriangleMesh| {
            mesh.triangles()
                .iter()
                .map(|&it| Shape3d::mesh(mesh.vertices().to_vec(), vec![it]).unwrap())
                .collect()
        };
        let parts = match world.the(other).shape().kind() {
            ShapeKind::Mesh(mesh) => each_triangle(mesh),
            ShapeKind::HeightField(field) => each_triangle(&as_mesh(field)),
            _ => vec![world.the(other).shape().clone()],
        };
        found.extend(parts.iter().map(|part| (other, closest_points(&own, &part.at(pose).unwrap()))));
    }
    found.retain(|(_, contact)| contact.distance < reach);
    found
}

/// A pinned body has another body against it, or a second face of a platform that turns. While the platform has only
/// just entered it, there is also no direction that leads clearly away from them all.
fn is_pinned(world: &CollisionWorld, poses: &Poses, crush: &Crush, travel: f32, is_turn: bool) -> bool {
    let near = parts_near(world, poses, crush.body, 3.0 * MM + travel);
    let presses = |(other, contact): &(BodyId, Contact)| *other == crush.by && contact.distance < 0.0;
    let has_just_entered = near.iter().any(presses) && near.iter().all(|(_, contact)| contact.depth() < 0.01);
    let random = &mut seeded(0);
    let mut directions = (0..300).map(|_| random_vector(random, 1.0).normalize());
    let can_leave = directions.any(|way| near.iter().all(|(_, contact)| contact.normal.dot(way) > 0.35));
    (near.iter().any(|(other, _)| *other != crush.by) || (is_turn && near.len() > 1))
        && !(has_just_entered && can_leave)
}

/// Runs a tick, and returns the crushes in it of bodies that were not pinned.
fn false_crushes_of_tick(world: &mut CollisionWorld) -> Vec<Crush> {
    world.move_all(DT).unwrap();
    world.collide_all();
    // The platforms have moved before the sweeps begin.
    let pushed =
        |body: &Body| world.last_sweeps().find(|(id, _)| *id == body.id()).map(|(_, [from, _])| from);
    let start = |body: &Body| Pose::new(pushed(body).unwrap_or(body.position()), body.rotation());
    let poses = world.bodies().map(|body| (body.id(), start(body))).collect();
    // A platform that is on its way goes on after the step that crushes.
    let platforms = world.bodies().filter(|body| body.settings().kind == BodyKind::Kinematic);
    let (moved, travel) =
        (world.crushes().len(), platforms.map(|body| body.velocity().length() * DT).fold(0.0, f32::max));
    let mut found: Vec<_> =
        world.crushes().iter().copied().filter(|it| !is_pinned(world, &poses, it, travel, false)).collect();
    world.turn_all();
    let poses = world.bodies().map(|body| (body.id(), body.pose())).collect();
    // A turn goes on after the step that crushes, by at most this much at a platform's rim.
    let travel = |crush: &Crush| world.the(crush.by).angular_velocity().length() * DT * 2.0;
    found
        .extend(world.crushes()[moved..].iter().filter(|it| !is_pinned(world, &poses, it, travel(it), true)));
    found
}

fn check_random_worlds(kinematic: bool, is_rough: bool) -> (usize, usize) {
    let (mut contacts, mut crushes) = (0, 0);
    // In the last two a moving mesh presses hard on a body without pinning it, and has a level one in a fold.
    for seed in if is_rough { seeds(4).collect::<Vec<_>>() } else { seeds(8).chain([32, 178]).collect() } {
        let random = &mut seeded(seed);
        let middle = vec3(700.0, 100.0, -700.0) * (seed % 2) as f32;
        let (mut world, mut movers, platforms) = random_world(random, middle, kinematic, is_rough);
        let gather = middle + random_vector(random, ROOM);
        for tick in 0..60 {
            stir(&mut world, random, &movers, &platforms, gather);
            let wrong = false_crushes_of_tick(&mut world);
            assert!(wrong.is_empty(), "seed {seed}, tick {tick}: not pinned: {wrong:?}");
            contacts += world.events().count();
            // A crush excuses a body only for the platform, which goes on through it. Then it leaves the test.
            for crush in world.crushes().to_vec() {
                crushes += 1;
                let place = world.at(crush.body) - middle;
                assert!(
                    place.abs().max_element() < ROOM,
                    "seed {seed}, tick {tick}: {crush:?} is out at {place}"
                );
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
    let (contacts, crushes) = check_random_worlds(false, false);
    assert!(contacts > 2000 && crushes == 0, "{contacts} contacts, {crushes} crushes");
}

#[test]
fn bodies_stay_out_of_platforms_or_are_crushed() {
    let (contacts, crushes) = check_random_worlds(true, false);
    assert!(contacts > 2000 && crushes > 0, "{contacts} contacts, {crushes} crushes");
}

#[test]
fn bodies_and_hulls_stay_out_of_hulls_and_height_fields() {
    let (contacts, crushes) = check_random_worlds(false, true);
    assert!(contacts > 1000 && crushes == 0, "{contacts} contacts, {crushes} crushes");
}

#[test]
fn bodies_and_hulls_stay_out_of_moving_hulls_and_height_fields_or_are_crushed() {
    let (contacts, _) = check_random_worlds(true, true);
    assert!(contacts > 500, "{contacts} contacts");
}

#[test]
fn a_clone_goes_on_exactly_as_its_original() {
    let random = &mut seeded(1);
    let (mut world, movers, platforms) = random_world(random, Vec3::ZERO, true, false);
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
fn a_world_that_is_filled_again_runs_as_a_new_one() {
    let play = |world: &mut CollisionWorld, count: u32| {
        let place = |at: u32| vec3((at % 9) as f32 - 4.0, 0.25, (at / 9) as f32 - 4.0);
        let spawn = |world: &mut CollisionWorld, at: u32| {
            world.add(ball(0.25), place(at), walker().user_data(at.into()))
        };
        let mut bodies: Vec<_> = (0..count).map(|at| spawn(world, at)).collect();
        let mut events = Vec::new();
        for tick in 0..50 {
            // Some come late, two on each spot.
            bodies.extend((tick >= 30).then(|| [tick; 2].map(|at| spawn(world, at))).into_iter().flatten());
            bodies.iter().for_each(|&body| world.walk(body, world.at(body) * -3.0).unwrap());
            world.run(1);
            events.extend(world.events().filter(|it| it.phase == ContactPhase::Enter).map(|it| it.user_data));
        }
        let places: Vec<_> = bodies.iter().map(|&body| world.at(body)).collect();
        bodies.into_iter().for_each(|body| world.remove(body).unwrap());
        (places, events)
    };
    let (new, mut used) = (play(&mut floored(), 50), floored());
    for count in [50, 7, 120] {
        play(&mut used, count);
        assert!(play(&mut used, 50) == new, "after {count}");
    }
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
