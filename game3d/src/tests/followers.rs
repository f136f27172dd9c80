use super::support::*;

const GAP: Vec3 = vec3(0.0, 0.0, 0.25);

fn chain(world: &mut World, leader: NodeId, length: usize) -> Vec<NodeId> {
    let mut nodes = vec![leader];
    for index in 0..length {
        nodes.push(world.spawn(Follower::new(nodes[index]).offset(GAP)).id());
    }
    nodes
}

#[test]
fn a_follower_covers_its_share_and_ignores_its_leaders_scale() {
    let mut world = World::default();
    let turn = Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
    let leader = world.spawn(Transform3d::at(9.0, 0.0, 0.0).rotated(turn).scaled(5.0, 5.0, 5.0)).id();
    let follower = world.spawn(Follower::new(leader).offset(Vec3::Z).share(0.2)).id();
    world.tick();
    assert_near(world.position_3d(follower).unwrap(), Vec3::X * 2.0, 1e-5);
    assert_near(world.get::<Follower>(follower).unwrap().velocity(), Vec3::X * 120.0, 1e-3);
    assert!(world.rotation_3d(follower).unwrap().abs_diff_eq(turn, 1e-6));
    world.run_ticks(200);
    assert!(world.is_idle());
    world.translate_3d(leader, Vec3::Y).unwrap();
    world.run_ticks(200);
    assert_near(world.position_3d(follower).unwrap(), vec3(10.0, 1.0, 0.0), 1e-4);
}

#[test]
fn a_follower_trails_a_steady_leader_by_its_speed_over_lambda_at_any_tick_rate() {
    for tick_rate in [10, 60, 500] {
        let mut world = World::builder().tick_rate(tick_rate).build().unwrap();
        let leader = world.spawn(BodySettings::moving().gravity_scale(0.0)).id();
        world.set_velocity(leader, Vec3::X * 5.0).unwrap();
        let follower = world.spawn(Follower::new(leader).share(0.2)).id();
        world.run_ticks(2 * u64::from(tick_rate));
        let lag = world.position_3d(leader).unwrap() - world.position_3d(follower).unwrap();
        assert_near(lag, Vec3::X * 5.0 / (-60.0 * 0.8_f32.ln()), 1e-3);
    }
}

#[test]
fn a_chain_takes_the_same_path_at_30_60_and_120_ticks_a_second() {
    let path = |tick_rate: u32| {
        let mut world = World::builder().tick_rate(tick_rate).build().unwrap();
        let leader = world.spawn(Transform3d::at(2.0, 0.0, 0.0)).update(|cx| {
            let turn = Quat::from_rotation_y(cx.seconds() as f32 * 2.5);
            cx.set_transform_3d(cx.node(), Transform3d::from(turn * Vec3::X * 2.0).rotated(turn))
        });
        let leader = leader.id();
        let nodes = chain(&mut world, leader, 10);
        let sample = |_| {
            world.run_ticks(u64::from(tick_rate / 30));
            nodes.iter().map(|&node| world.position_3d(node).unwrap()).collect::<Vec<_>>()
        };
        (0..120).flat_map(sample).collect::<Vec<_>>()
    };
    for (a, b) in [(30, 60), (60, 120), (30, 120)] {
        path(a).into_iter().zip(path(b)).for_each(|(a, b)| assert_near(a, b, 0.05));
    }
}

#[test]
fn a_chain_of_100_000_spawned_tail_first_moves_in_one_tick_and_survives_losing_its_middle() {
    let mut world = World::default();
    let nodes: Vec<_> = (0..=100_000).map(|_| world.spawn(()).id()).collect();
    for pair in nodes.windows(2) {
        world.insert(pair[0], Follower::new(pair[1]).offset(GAP).share(1.0)).unwrap();
    }
    let (tail, head) = (nodes[0], nodes[100_000]);
    world.tick();
    assert_eq!(world.position_3d(tail).unwrap(), GAP * 100_000.0);
    assert!(world.insert(head, Follower::new(tail)).is_err());
    nodes[1..100_000].iter().for_each(|&node| assert!(world.despawn(node)));
    world.tick();
    assert_eq!(world.position_3d(tail).unwrap(), GAP);
}

#[test]
fn a_cycle_is_a_typed_error_that_changes_nothing() {
    let mut world = World::default();
    let leader = world.spawn(()).id();
    let nodes = chain(&mut world, leader, 3);
    let hat = world.spawn(()).child_of(nodes[1]).id();
    world.settle();
    let hash = world.state_hash();
    for (follower, leader) in
        [(nodes[0], nodes[3]), (nodes[1], nodes[1]), (nodes[1], nodes[2]), (nodes[1], hat)]
    {
        let error = world.insert(follower, Follower::new(leader)).unwrap_err();
        assert_eq!(error.downcast_ref(), Some(&FollowCycle { follower, leader }));
    }
    for bad in [
        Follower::new(leader).share(1.5),
        Follower::new(leader).offset(Vec3::NAN),
        Follower::new(NodeId::default()),
    ] {
        assert!(world.insert(nodes[1], bad).is_err());
    }
    world.settle();
    assert_eq!(world.state_hash(), hash);

    *world.get_mut::<Follower>(nodes[1]).unwrap() = Follower::new(nodes[3]);
    world.tick();
    assert!(world.take_faults()[0].error.downcast_ref::<FollowCycle>().is_some());
}

#[test]
fn a_follower_takes_the_next_leader_up_in_the_same_tick_and_then_stops() {
    let mut world = World::default();
    let leader = world.spawn(Transform3d::at(4.0, 0.0, 0.0)).id();
    let nodes = chain(&mut world, leader, 3);
    let (doomed, tail) = ([nodes[1], nodes[2]], nodes[3]);
    world.run_ticks(300);
    let reaper = move |cx: &mut Context| {
        doomed.into_iter().for_each(|node| _ = cx.despawn(node));
        Ok(())
    };
    world.after(Delay::Ticks(1), reaper).unwrap();
    world.tick();
    assert_eq!(world.get::<Follower>(tail).unwrap().leader(), Some(leader));
    assert_near(world.position_3d(tail).unwrap(), vec3(4.0, 0.0, 0.65), 1e-4);
    world.despawn(leader);
    world.run_ticks(10);
    assert_near(world.position_3d(tail).unwrap(), vec3(4.0, 0.0, 0.65), 1e-4);
    assert_eq!((world.get::<Follower>(tail).unwrap().leader(), world.is_idle()), (None, true));
    assert_no_faults(&mut world);
}

#[test]
fn a_follower_with_a_collider_slides_round_a_pillar_and_one_without_follows_it() {
    let mut world = World::default();
    world.spawn(Collider3d::capsule(1.0, 6.0));
    let leader = world.spawn(()).at_xyz(4.0, 0.0, 0.0).id();
    let solid = world
        .spawn((Collider3d::sphere(0.25), Follower::new(leader).share(0.05)))
        .at_xyz(-4.0, 0.0, 0.3)
        .id();
    let ghost = world.spawn(Follower::new(solid).offset(Vec3::Y).share(1.0)).id();
    for _ in 0..400 {
        world.tick();
        let position = world.position_3d(solid).unwrap();
        assert!(position.length() > 1.249, "{position}");
        assert_near(world.position_3d(ghost).unwrap(), position + Vec3::Y, 1e-5);
    }
    assert_near(world.position_3d(solid).unwrap(), Vec3::X * 4.0, 1e-3);
    assert!(world.is_idle());
    assert_no_faults(&mut world);
}
