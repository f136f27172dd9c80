//! Contacts, triggers, layers and ids.

use ContactPhase::{Enter, Exit, Stay};

use super::support::*;

/// The phases of one body's events over some ticks, with repeats left out.
fn phases(world: &mut CollisionWorld, body: BodyId, ticks: usize) -> Vec<ContactPhase> {
    let mut phases = Vec::new();
    for _ in 0..ticks {
        world.run(1);
        let own: Vec<_> =
            world.events().filter(|event| event.bodies.contains(&body)).map(|event| event.phase).collect();
        assert!(own.len() <= 1);
        phases.extend(own);
    }
    phases.dedup_by(|a, b| (*a, *b) == (Stay, Stay));
    phases
}

#[test]
fn a_contact_enters_stays_through_sleep_and_exits() {
    let mut world = CollisionWorld::new();
    world.fix(terrain(4, 1.0, |_, _| 0.0), vec3(-2.0, 0.0, -2.0));
    let body = world.add(ball(0.2), Vec3::Y, BodySettings::moving());
    assert_eq!(phases(&mut world, body, 60), [Enter, Stay]);
    assert!(!world.is_awake());
    world.jump(body, 3.0).unwrap();
    assert_eq!(phases(&mut world, body, 60), [Exit, Enter, Stay]);
}

#[test]
fn a_bounce_is_reported_with_its_time_and_speed() {
    let mut world = weightless();
    let wall = world.add(block(1.0, 9.0, 9.0), Vec3::X, BodySettings::fixed().user_data(5));
    let body = world.add(ball(0.1), Vec3::ZERO, BodySettings::moving().bounce(1.0).user_data(6));
    world.set_velocity(body, Vec3::X * 60.0).unwrap();
    world.run(1);
    let event = world.contacts(wall).next().unwrap();
    assert_eq!(
        (event.phase, event.bodies, event.user_data, event.is_trigger),
        (Enter, [wall, body], [5, 6], false)
    );
    assert_eq!((event.normal, event.relative_velocity), (Vec3::X, Vec3::X * -60.0));
    assert!((event.time - 0.4).abs() < 1e-4);
    assert_near(event.point, Vec3::X * 0.5, 1e-4);
    assert_eq!(phases(&mut world, body, 3), [Exit]);
}

#[test]
fn a_trigger_reports_slow_and_fast_visitors_and_stops_neither() {
    for (speed, expected) in [(3.0, &[Enter, Stay, Exit][..]), (1000.0, &[Enter, Exit])] {
        for trigger_moves in [false, true] {
            let mut world = weightless();
            let zone = world.add(block(0.1, 2.0, 2.0), Vec3::X, BodySettings::kinematic().trigger());
            let body = world.add(ball(0.1), Vec3::ZERO, BodySettings::moving());
            world.run(20);
            let (driven, sign) = if trigger_moves { (zone, -1.0) } else { (body, 1.0) };
            world.set_velocity(driven, Vec3::X * speed * sign).unwrap();
            assert_eq!(phases(&mut world, body, 30), expected);
            assert_near(world.at(body) - world.at(zone), Vec3::X * (speed / 2.0 - 1.0), 0.01);
        }
    }
}

#[test]
fn a_trigger_put_over_a_sleeper_finds_it_and_loses_it() {
    let mut world = weightless();
    let body = world.add(ball(0.1), Vec3::ZERO, BodySettings::moving());
    world.run(20);
    let zone = world.add(ball(1.0), Vec3::ZERO, BodySettings::fixed().trigger());
    assert_eq!(phases(&mut world, body, 9), [Enter, Stay]);
    assert!(!world.is_awake() && world.contacts(zone).all(|event| event.is_trigger));
    world.set_pose(zone, Vec3::X * 5.0).unwrap();
    assert_eq!(phases(&mut world, body, 9), [Exit]);
}

#[test]
fn a_removed_body_exits_and_its_id_names_nothing() {
    let mut world = floored();
    let old = world.add(ball(0.2), Vec3::Y * 0.2, BodySettings::moving().user_data(1));
    world.run(30);
    world.remove(old).unwrap();
    let new = world.add(ball(0.2), Vec3::Y * 0.2, BodySettings::moving().user_data(2));
    assert!(world.body(old).is_none() && world.contacts(new).count() == 0);
    assert_eq!(world.remove(old), Err(CollisionError::NoSuchBody));
    world.run(1);
    let events: Vec<_> = world.events().map(|event| (event.phase, event.user_data[0])).collect();
    assert_eq!(events, [(Exit, 1), (Enter, 2)]);
}

#[test]
fn bodies_meet_only_when_both_masks_agree() {
    for (mask, other_mask, meets) in [(2, 1, true), (1, 1, false), (2, 2, false)] {
        for other in [BodySettings::fixed(), BodySettings::moving(), BodySettings::fixed().trigger()] {
            let mut world = weightless();
            let body = world.add(ball(0.5), Vec3::ZERO, BodySettings::moving().layers(1, mask));
            world.add(ball(0.5), Vec3::X * 1.5, other.layers(2, other_mask));
            world.set_velocity(body, Vec3::X * 60.0).unwrap();
            world.run(1);
            assert_eq!(world.events().count(), usize::from(meets));
            assert_eq!(world.at(body).x < 0.99, meets && !other.trigger);
        }
    }
}

#[test]
fn only_bodies_that_moved_are_listed() {
    let mut world = floored();
    world.add(ball(0.2), Vec3::Y * 0.2, BodySettings::moving());
    let falling = world.add(ball(0.2), vec3(3.0, 5.0, 0.0), BodySettings::moving());
    for _ in 0..30 {
        let before = world.the(falling).pose();
        world.run(1);
        assert_eq!(
            world.moved().map(|body| (body.id(), body.previous_pose())).collect::<Vec<_>>(),
            [(falling, before)]
        );
    }
}

#[test]
fn any_change_is_safe_between_any_two_phases() {
    for seed in seeds(10) {
        let (mut world, random, mut ids) = (floored(), &mut seeded(seed), Vec::new());
        let mut touching = std::collections::BTreeSet::new();
        let kinds = [BodySettings::fixed(), BodySettings::kinematic(), BodySettings::moving(), walker()];
        let kinds =
            [&kinds[..], &[BodySettings::moving().trigger(), BodySettings::fixed().trigger()]].concat();
        for phase in 0..240 {
            let settings = kinds[random.random_range(0..kinds.len())];
            let (shape, place) =
                (random_shape(random, phase % 3, 0.3..1.5), random_vector(random, 1.5) + Vec3::Y);
            let id = ids.get(random.random_range(0..ids.len() + 1)).copied();
            let _ = match (id, random.random_range(0..9)) {
                (None, _) | (_, 0) => world.insert(shape, place, settings).map(|id| ids.push(id)),
                (Some(id), 1) => world.remove(id),
                (Some(id), 2) => world.set_settings(id, settings),
                (Some(id), 3) => world.set_shape(id, shape),
                (Some(id), 4) => world.set_pose(id, place),
                (Some(id), 5) => world.jump(id, 2.0).map(drop),
                (Some(id), 6) => world.move_to(id, place),
                (Some(id), _) => world.set_velocity(id, place - Vec3::Y),
            };
            match phase % 3 {
                0 => world.move_all(DT).unwrap(),
                1 => world.collide_all(),
                _ => {
                    world.turn_all();
                    for event in world.events() {
                        let [a, b] = event.bodies;
                        let pair = (a.min(b), a.max(b));
                        let is_in_order = match event.phase {
                            Enter => touching.insert(pair),
                            Stay => touching.contains(&pair),
                            Exit => touching.remove(&pair),
                        };
                        assert!(is_in_order, "seed {seed}: {event:?}");
                    }
                    assert_eq!(touching.len(), world.events().filter(|event| event.phase != Exit).count());
                }
            }
        }
        assert!(world.bodies().all(|body| body.position().is_finite()));
    }
}
