//! One agent, and a few.

use super::support::*;

fn hall(width: f32) -> World {
    rooms(&[Rect::new(0.0, -width / 2.0, 24.0, width)])
}

#[test]
fn an_agent_walks_at_its_speed_faces_its_way_and_stops_on_its_goal() {
    let mut world = hall(10.0);
    let unit = world.spawn(NavAgent::new(0.4, 4.0).with_elevation(0.9)).at_xyz(2.0, 0.0, 0.0).id();
    let sprite = world.spawn(NavAgent::new(0.4, 4.0).with_turn_speed(5.0)).at(22.0, 3.0).id();
    world.go_to(unit, vec3(22.0, 0.0, 0.0)).unwrap();
    world.go_near(sprite, vec2(2.0, 3.0), 5.0).unwrap();
    world.run_ticks(20);
    assert!(world.agent(unit).unwrap().velocity::<Vec3>().distance(Vec3::X * 4.0) < 1e-3);
    assert!((world.rotation_3d(unit).unwrap() * Vec3::NEG_Z).distance(Vec3::X) < 1e-3);
    assert!(Vec2::from_angle(world.rotation(sprite).unwrap()).distance(Vec2::NEG_X) < 1e-3);
    assert!((4.0..4.5).contains(&run_to_rest(&mut world, 5, |_| {})));
    assert!(world.position_3d(unit).unwrap().distance(vec3(22.0, 0.9, 0.0)) < 0.005);
    assert!((6.7..=7.0).contains(&world.position(sprite).unwrap().x));
    assert_eq!([status(&world, unit), status(&world, sprite)], [AgentStatus::Arrived; 2]);
}

#[test]
fn two_that_meet_exactly_head_on_pass_without_touching_or_squeeze_by_where_there_is_no_room() {
    for (width, least, most_seconds) in [(10.0, 0.79, 5.6), (2.0, 0.75, 6.0), (1.2, 0.0, 8.0)] {
        let mut world = hall(width);
        let (pair, mut nearest) =
            ([agent(&mut world, 2.0, 0.0), agent(&mut world, 22.0, 0.0)], f32::INFINITY);
        world.go_to(pair[0], vec2(22.0, 0.0)).unwrap();
        world.go_to(pair[1], vec2(2.0, 0.0)).unwrap();
        let seconds =
            run_to_rest(&mut world, 20, |world| nearest = nearest.min(least_distance(world, &pair)));
        assert!(nearest >= least && seconds < most_seconds, "{width} wide: {nearest} apart, {seconds} s");
        assert!(world.position(pair[0]).unwrap().x > 21.9 && world.position(pair[1]).unwrap().x < 2.1);
    }
}

#[test]
fn one_who_is_idle_steps_aside_and_is_not_shoved_along() {
    for width in [10.0, 2.0, 1.2] {
        let mut world = hall(width);
        let (walker, idler) = (agent(&mut world, 2.0, 0.0), agent(&mut world, 8.0, 0.0));
        world.go_to(walker, vec2(22.0, 0.0)).unwrap();
        assert!(run_to_rest(&mut world, 20, |_| {}) < 8.0);
        assert!(world.position(walker).unwrap().x > 21.9);
        assert!(world.position(idler).unwrap().distance(vec2(8.0, 0.0)) < 0.9, "{width}");
    }
}

#[test]
fn a_walker_gets_through_an_idle_crowd() {
    let mut world = hall(8.0);
    let (walker, crowd) = (agent(&mut world, 2.0, 0.0), troop(&mut world, vec2(6.0, -3.5), 8, 80));
    world.go_to(walker, vec2(22.0, 0.0)).unwrap();
    assert!(run_to_rest(&mut world, 20, |_| {}) < 10.0);
    assert!(world.position(walker).unwrap().x > 21.9 && least_distance(&world, &crowd) > 0.65);
    assert!(crowd.iter().all(|&idler| world.position(idler).unwrap().x < 16.0));
}

/// A row of agents that hold their place across the hall, from one wall on.
fn hold_row(world: &mut World, count: u8, side: f32) -> Vec<NodeId> {
    let row: Vec<_> =
        (0..count).map(|at| agent(world, 12.0, side * (4.55 - f32::from(at) * 0.825))).collect();
    row.iter().for_each(|&guard| world.hold_agent(guard).unwrap());
    row
}

#[test]
fn those_who_hold_their_place_are_never_moved_and_are_gone_round() {
    for side in [-1.0, 1.0] {
        let mut world = hall(10.0);
        let guards = hold_row(&mut world, 9, side);
        let places = |world: &World| guards.iter().map(|&it| world.position(it).unwrap()).collect::<Vec<_>>();
        let (before, walkers) = (places(&world), troop(&mut world, vec2(1.0, -2.0), 5, 15));
        walkers.iter().for_each(|&walker| world.go_to(walker, vec2(20.0, 0.0)).unwrap());
        run_to_rest(&mut world, 30, |world| {
            for at in walkers.iter().map(|&walker| world.position(walker).unwrap()) {
                assert!(before.iter().all(|guard| guard.distance(at) > 0.65), "{at}");
            }
        });
        assert!(walkers.iter().all(|&walker| world.position(walker).unwrap().x > 16.0));
        assert!(places(&world).iter().zip(&before).all(|(now, then)| now.distance(*then) < 1e-4));
    }
}

#[test]
fn a_way_that_guards_shut_is_given_up_and_a_goal_that_one_stands_on_is_reached_beside_it() {
    let mut world = hall(10.0);
    hold_row(&mut world, 12, 1.0);
    let (walkers, visitor) = (troop(&mut world, vec2(1.0, -2.0), 5, 15), agent(&mut world, 22.0, 0.0));
    walkers.iter().for_each(|&walker| world.go_to(walker, vec2(20.0, 0.0)).unwrap());
    world.go_to(visitor, vec2(12.0, 0.4)).unwrap();
    run_to_rest(&mut world, 40, |_| {});
    assert!(
        walkers
            .iter()
            .all(|&it| status(&world, it) == AgentStatus::Blocked && world.position(it).unwrap().x < 12.0)
    );
    assert!(status(&world, visitor) == AgentStatus::Arrived && world.position(visitor).unwrap().x < 13.0);
}

#[test]
fn a_chase_that_is_ordered_anew_in_every_tick_loses_no_speed() {
    let mut world = hall(10.0);
    let hunter = agent(&mut world, 1.0, 0.0);
    for tick in 0..60_u8 {
        world.go_to(hunter, vec2(20.0, f32::from(tick) / 60.0)).unwrap();
        world.tick();
    }
    assert!(world.position(hunter).unwrap().x > 12.6);
}

#[test]
fn an_agent_that_is_moved_stopped_or_switched_off_goes_on_from_where_it_is() {
    let mut world = rooms(&[
        Rect::new(0.0, 0.0, 20.0, 3.0),
        Rect::new(17.0, 0.0, 3.0, 20.0),
        Rect::new(0.0, 17.0, 20.0, 3.0),
    ]);
    let unit = agent(&mut world, 1.0, 1.0);
    world.go_to(unit, vec2(1.0, 19.0)).unwrap();
    world.run_ticks(20);
    world.set_active(unit, false).unwrap();
    let paused = world.position(unit).unwrap();
    run_to_rest(&mut world, 1, |_| {});
    world.set_active(unit, true).unwrap();
    assert_eq!(world.position(unit).unwrap(), paused);
    world.set_position(unit, vec2(9.0, 15.0)).unwrap();
    assert!(run_to_rest(&mut world, 5, |_| {}) < 2.6);
    world.go_to(unit, vec2(1.0, 1.0)).unwrap();
    world.run_ticks(10);
    world.stop_agent(unit).unwrap();
    assert!(run_to_rest(&mut world, 1, |_| {}) < 0.1 && world.agent(unit).unwrap().goal::<Vec2>().is_none());
    _ = world.remove::<NavAgent>(unit).unwrap();
    assert!(world.go_to(unit, Vec2::ZERO).unwrap_err().to_string().contains("NavAgent"));
}

#[test]
fn agents_work_in_pixels_under_a_parent() {
    let mut world = world();
    let walls = NavGrid::from_fn(12, 8, 32.0, |x, y| x != 5 || y == 6).unwrap().at(100.0, 50.0);
    world.spawn(NavSurface::grid(walls.clone(), 12.0));
    let parent = world.spawn(()).at(100.0, 50.0).id();
    let units = [0.0, 1.0, 2.0]
        .map(|row| world.spawn(NavAgent::new(12.0, 150.0)).child_of(parent).at(16.0, 16.0 + 32.0 * row).id());
    units.iter().for_each(|&unit| world.go_to(unit, walls.center(9, 2)).unwrap());
    run_to_rest(&mut world, 8, |_| {});
    assert!(
        units.iter().all(|&unit| world.world_position(unit).unwrap().distance(walls.center(9, 2)) < 40.0)
    );
}

#[test]
fn at_sixty_ticks_a_second_a_pair_passes_without_touching_and_a_guard_is_gone_round() {
    let mut world = World::default();
    world.spawn(NavSurface::polygons([Rect::new(0.0, -5.0, 24.0, 10.0).corners()], 0.4));
    let all = [2.0, 22.0, 6.0].map(|x| agent(&mut world, x, 0.0));
    world.go_to(all[0], vec2(22.0, 0.0)).unwrap();
    world.go_to(all[1], vec2(2.0, 0.0)).unwrap();
    world.hold_agent(all[2]).unwrap();
    for _ in 0..360 {
        world.tick();
        assert!(least_distance(&world, &all) > 0.77);
    }
    assert!(world.is_idle() && all[..2].iter().all(|&it| status(&world, it) == AgentStatus::Arrived));
}
