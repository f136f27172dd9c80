//! The short cuts that crowds take change nothing.

use std::collections::BTreeSet;

use super::support::*;

#[test]
fn characters_in_the_open_go_exactly_as_those_that_are_swept() {
    for seed in seeds(3) {
        let runs = [false, true].map(|is_swept| {
            let (mut world, random) = (CollisionWorld::new(), &mut seeded(seed));
            let slope = Quat::from_rotation_z((seed % 3) as f32 * 0.2);
            world.fix(block(16.0, 1.0, 16.0), Pose::new(slope * Vec3::NEG_Y * 0.5, slope));
            let place = |random: &mut Random, y: f32| slope * random_vector(random, 7.5).with_y(y);
            let mut solids: Vec<BodyId> = (0..12)
                .map(|at| world.fix(random_shape(random, at % 4, 0.3..2.0), place(random, 0.2)))
                .collect();
            // Nobody is in the open within a platform's bounds, and this one's triangles are far from everything.
            let corners = [-90.0, 90.0].map(|far| Vec3::AXES.map(|axis| axis + far)).concat();
            let veil = Shape3d::mesh(corners, vec![[0, 1, 2], [3, 4, 5]]).unwrap();
            world.add(veil, Vec3::X * if is_swept { 0.0 } else { 900.0 }, BodySettings::kinematic());
            let settings = walker().turn_share(0.1).layers(2, 1);
            let bodies: Vec<BodyId> = (0..18)
                .map(|at| world.add(random_shape(random, at % 3, 0.2..1.0), place(random, 1.5), settings))
                .collect();
            let mut paces = vec![Vec3::ZERO; bodies.len()];
            let tick = |tick: u32| {
                for (&body, pace) in bodies.iter().zip(&mut paces) {
                    match random.random_range(0..100) {
                        0..4 => *pace = random_vector(random, 4.0) - world.at(body) * 0.2,
                        4 => world.set_shape(body, random_shape(random, tick % 3, 0.2..1.0)).unwrap(),
                        _ => {}
                    }
                    world.walk(body, *pace).unwrap();
                }
                if tick % 70 == 69 {
                    world.remove(solids.swap_remove(0)).unwrap();
                    solids.push(world.fix(block(1.0, 1.0, 1.0), place(random, 0.5)));
                }
                world.run(1);
                let states = bodies
                    .iter()
                    .map(|&body| world.the(body))
                    .map(|it| (it.pose(), it.velocity(), it.ground()));
                (states.collect::<Vec<_>>(), world.events().count())
            };
            (0..240).map(tick).collect::<Vec<_>>()
        });
        assert!(runs[0][100].1 > 10);
        assert_eq!(runs[0].iter().zip(&runs[1]).position(|(a, b)| a != b), None, "seed {seed}");
    }
}

/// The pairs that touch or overlap, by looking at them all.
fn touching(world: &CollisionWorld) -> Vec<(BodyId, BodyId, f32)> {
    let bodies: Vec<&Body> = world.bodies().collect();
    let pairs = bodies.iter().enumerate().flat_map(|(at, a)| bodies[at + 1..].iter().map(move |b| (a, b)));
    let reach = |body: &Body| body.placed().bounds().size().x;
    pairs
        .filter(|(a, b)| a.position().distance(b.position()) < reach(a) + reach(b))
        .filter(|(a, b)| a.settings().layers.meets(b.settings().layers))
        .map(|(a, b)| (a.id(), b.id(), closest_points(&a.placed(), &b.placed()).distance))
        .filter(|&(.., distance)| distance < 1.5 * MM)
        .collect()
}

#[test]
fn a_crowd_of_any_form_misses_no_pair_and_lists_each_body_s_contacts() {
    for (seed, form) in (0..).zip([[15, 1, 15], [1, 15, 15], [6, 6, 6], [220, 1, 1]]) {
        let (mut world, random) = (weightless(), &mut seeded(seed));
        let middle = Vec3::from_array(form.map(|count| count as f32 * 0.25));
        let mut bodies = Vec::new();
        for at in 0..form.iter().product::<u32>() {
            let cell = [at % form[0], at / form[0] % form[1], at / form[0] / form[1]];
            let settings = BodySettings::moving().layers(1 << (at % 2), if at % 5 == 0 { 1 } else { 3 });
            let shape = ball(if at % 3 == 0 { 0.05 } else { 0.24 });
            bodies.push(world.add(shape, Vec3::from_array(cell.map(|step| step as f32 * 0.5)), settings));
        }
        // A giant, a bullet and a stray.
        for (radius, offset, speed) in [(3.0, 7.5, 60.0), (0.1, 40.0, 600.0), (0.2, 900.0, 0.0)] {
            let body =
                world.add(ball(radius), middle - Vec3::Z * offset, BodySettings::moving().mass(radius * 9.0));
            world.set_velocity(body, Vec3::Z * speed).unwrap();
        }
        let mut found = 0;
        for tick in 0..24 {
            for &body in bodies.iter().step_by(2) {
                let pull = (middle - world.at(body)).normalize_or_zero();
                world.set_velocity(body, pull * 3.0 + random_vector(random, 0.5)).unwrap();
            }
            world.run(1);
            let events = || world.events().filter(|event| event.phase != ContactPhase::Exit);
            let listed: BTreeSet<_> =
                events().flat_map(|event| [event.bodies, event.flipped().bodies]).collect();
            for (a, b, distance) in touching(&world) {
                assert!(
                    distance > -MM && listed.contains(&[a, b]),
                    "{form:?}, tick {tick}: {a:?}, {b:?}, {distance}"
                );
                found += 1;
            }
            let mut own: Vec<_> =
                world.bodies().flat_map(|body| world.contacts(body.id())).map(|event| event.bodies).collect();
            own.sort_unstable();
            assert!(own.iter().eq(&listed) && own.len() == 2 * events().count());
        }
        assert!(found > 200, "{form:?}: {found}");
    }
}
