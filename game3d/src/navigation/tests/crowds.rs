//! Many agents at once.

use super::support::*;

fn count_near(world: &World, agents: &[NodeId], goal: Vec2, reach: f32) -> usize {
    let has_arrived = |&&it: &&NodeId| status(world, it) == AgentStatus::Arrived;
    agents
        .iter()
        .filter(has_arrived)
        .filter(|&&it| world.position(it).unwrap().distance(goal) < reach)
        .count()
}

#[test]
fn a_thousand_cross_a_bridge_six_metres_wide_and_come_to_rest() {
    let banks = [Rect::new(0.0, 0.0, 28.0, 44.0), Rect::new(38.0, -4.0, 48.0, 48.0)];
    let mut world = rooms(&[banks[0], banks[1], Rect::new(27.0, 19.0, 12.0, 6.0)]);
    let (army, goal) = (troop(&mut world, vec2(1.0, 2.0), 40, 1000), vec2(62.0, 17.0));
    army.iter().for_each(|&unit| world.go_to(unit, goal).unwrap());
    let mut nearest = f32::INFINITY;
    let seconds = run_to_rest(&mut world, 90, |world| {
        if world.elapsed_ticks() % 40 == 0 {
            nearest = nearest.min(least_distance(world, &army));
        }
    });
    // Packed as tightly as can be, they fill a circle of 13.3 m.
    assert!(count_near(&world, &army, goal, 17.0) >= 990, "{}", count_near(&world, &army, goal, 17.0));
    assert!(nearest > 0.2 && least_distance(&world, &army) > 0.65, "{nearest} after {seconds} s");
}

#[test]
fn two_groups_of_two_hundred_pass_in_a_corridor() {
    let halls = [Rect::new(0.0, 0.0, 24.0, 24.0), Rect::new(44.0, 0.0, 24.0, 24.0)];
    let mut world = rooms(&[halls[0], halls[1], Rect::new(23.0, 9.5, 22.0, 5.0)]);
    let groups = [(12.0, 59.0), (47.0, 9.0)]
        .map(|(from, to)| (troop(&mut world, vec2(from, 2.5), 20, 200), vec2(to, 12.0)));
    groups.iter().for_each(|(group, goal)| group.iter().for_each(|&unit| world.go_to(unit, *goal).unwrap()));
    run_to_rest(&mut world, 70, |_| {});
    for (group, goal) in &groups {
        assert_eq!(count_near(&world, group, *goal, 9.0), 200);
    }
}

#[test]
fn agents_on_a_circle_swap_places() {
    let mut world = rooms(&[Rect::new(-15.0, -15.0, 30.0, 30.0)]);
    let places: Vec<_> =
        (0..60_u8).map(|at| Vec2::from_angle(f32::from(at) * std::f32::consts::TAU / 60.0) * 12.0).collect();
    let ring: Vec<_> = places.iter().map(|at| agent(&mut world, at.x, at.y)).collect();
    ring.iter().zip(&places).for_each(|(&unit, &at)| world.go_to(unit, -at).unwrap());
    assert!(run_to_rest(&mut world, 30, |_| {}) < 15.0);
    assert!(ring.iter().zip(&places).all(|(&unit, &at)| world.position(unit).unwrap().distance(-at) < 1.0));
}

#[test]
fn a_crowd_on_one_spot_spreads_and_rests_even_in_a_room_too_small_for_it() {
    for (side, least) in [(30.0, 0.6), (5.0, 0.0)] {
        let mut world = rooms(&[Rect::new(0.0, 0.0, side, side)]);
        let crowd: Vec<_> = (0..100).map(|_| agent(&mut world, side / 2.0, side / 2.0)).collect();
        run_to_rest(&mut world, 30, |_| {});
        assert!(least_distance(&world, &crowd) >= least);
    }
}

#[test]
fn any_number_of_threads_gives_the_same_state() {
    let hash = |threads| {
        let mut world = World::builder().tick_rate(TICK_RATE).threads(threads).build().unwrap();
        world.spawn(NavSurface::polygons([Rect::new(0.0, 0.0, 40.0, 40.0).corners()], 0.5));
        for (index, unit) in troop(&mut world, vec2(2.0, 2.0), 36, 1100).into_iter().enumerate() {
            world.go_to(unit, vec2(5.0 + (index % 4) as f32 * 10.0, 20.0)).unwrap();
        }
        world.spawn(NavArea::blocked().circle(3.0)).at(20.0, 20.0);
        world.run_ticks(15);
        world.state_hash()
    };
    assert_eq!(hash(1), hash(3));
}

#[test]
fn a_group_fills_a_narrow_goal_and_stands_still_though_it_is_sent_there_in_every_tick() {
    let lane = [vec2(9.0, 4.0), vec2(10.0, 3.0), vec2(22.0, 15.0), vec2(21.0, 16.0)];
    let mut world = world();
    world.spawn(NavSurface::polygons([Rect::new(0.0, 0.0, 12.0, 12.0).corners(), lane], 0.4));
    let (group, goal) = (troop(&mut world, vec2(1.0, 1.0), 8, 40), vec2(18.0, 12.0));
    let places = |world: &World| group.iter().map(|&it| world.position(it).unwrap()).collect::<Vec<_>>();
    let run = |world: &mut World, seconds: u32| {
        for _ in 0..seconds * TICK_RATE {
            group.iter().for_each(|&unit| world.go_to(unit, goal).unwrap());
            world.tick();
        }
        places(world)
    };
    let (before, after) = (run(&mut world, 25), run(&mut world, 1));
    assert!(before.iter().zip(&after).all(|(before, after)| before.distance(*after) < 0.02));
    assert!(least_distance(&world, &group) > 0.7 && after.iter().filter(|at| at.x > 12.0).count() >= 12);
}

#[test]
fn a_group_of_mixed_sizes_and_speeds_arrives_and_so_do_archers_at_their_range() {
    let mut world = rooms(&[Rect::new(0.0, 0.0, 40.0, 24.0)]);
    world.spawn(NavSurface::polygons([Rect::new(0.0, 0.0, 40.0, 24.0).corners()], 1.0));
    let spawn = |at: u8| {
        let settings =
            [NavAgent::new(0.25, 6.0), NavAgent::new(0.4, 4.0), NavAgent::new(1.0, 2.5)][usize::from(at % 3)];
        world.spawn(settings).at(2.0 + f32::from(at / 10) * 2.1, 2.0 + f32::from(at % 10) * 2.1).id()
    };
    let army: Vec<_> = (0..45).map(spawn).collect();
    army.iter().for_each(|&unit| world.go_to(unit, vec2(30.0, 12.0)).unwrap());
    run_to_rest(&mut world, 30, |_| {});
    assert_eq!(count_near(&world, &army, vec2(30.0, 12.0), 9.0), 45);
    army.iter().for_each(|&unit| world.go_near(unit, vec2(8.0, 12.0), 6.0).unwrap());
    run_to_rest(&mut world, 30, |_| {});
    assert_eq!(
        count_near(&world, &army, vec2(8.0, 12.0), 12.0),
        45,
        "later ones may push the first out of range, but not far"
    );
}
