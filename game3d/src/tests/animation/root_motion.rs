use super::*;

fn walker(world: &mut World, clips: impl IntoIterator<Item = Clip>, first: Animation) -> [NodeId; 2] {
    world.spawn(Collider3d::cuboid(200.0, 0.0, 200.0));
    let body = (Collider3d::capsule(0.3, 1.8), BodySettings::character(Character::new()));
    let body = world.spawn(body).at_xyz(0.0, 0.9, 0.0).id();
    world.run_ticks(10);
    let animator = Animator::playing(first).root_motion(RootMotion::of("hips"));
    [body, world.spawn((actor(clips), animator)).child_of(body).at_xyz(0.0, -0.9, 0.0).id()]
}

#[test]
fn nothing_is_lost_at_a_clips_end_whether_it_loops_stops_or_goes_on_to_another() -> Result {
    // No lap is a whole number of ticks, and the shortest is less than one.
    for seconds in [0.37, 0.011] {
        let clips = || [slide("Step", seconds, vec3(0.0, 0.3, seconds)), slide("More", 0.23, Vec3::Z * 0.5)];
        let step = || Animation::clip("Step");
        let cases = [
            (step(), 3.0),
            (step().speed(-1.0), -3.0),
            (step().once(), seconds),
            (step().then(Animation::clip("More").once()), seconds + 0.5),
        ];
        for (animation, wanted) in cases {
            let mut world = World::default();
            let [body, model] = walker(&mut world, clips(), animation);
            world.run_ticks(180);
            assert_near(world.position_3d(body)?.with_y(0.0), Vec3::Z * wanted, 1e-3);
            // The pose keeps the rise, and gives up the travel.
            assert_near(world.joint_position(model, "hips")?.with_y(0.0), Vec3::Z * wanted, 1e-3);
            assert_no_faults(&mut world);
        }
    }
    Ok(())
}

#[test]
fn a_wall_stops_the_character_and_a_pause_stops_it_at_once() -> Result {
    let mut world = World::default();
    let [body, model] = walker(&mut world, [slide("Step", 1.0, Vec3::Z * 2.0)], "Step".into());
    world.set_rotation_3d(body, Quat::from_rotation_y(FRAC_PI_2))?;
    world.spawn(Collider3d::cuboid(1.0, 4.0, 10.0)).at_xyz(3.5, 0.0, 0.0);
    world.run_ticks(30);
    world.animator(model)?.set_paused(true)?;
    world.run_ticks(120);
    assert!(world.is_idle());
    assert_near(world.position_3d(body)?.with_y(0.0), Vec3::X, 1e-3);
    world.animator(model)?.set_paused(false)?;
    world.run_ticks(180);
    assert_near(world.position_3d(body)?.with_y(0.0), Vec3::X * 2.7, 0.02);
    Ok(())
}

#[test]
fn a_turning_clip_takes_a_plain_node_round_a_square_just_as_it_would_take_the_joint() -> Result {
    let turn = Keyframes::linear([(0.0, Quat::IDENTITY), (0.5, Quat::from_rotation_y(FRAC_PI_2))]);
    let corner = slide("Corner", 0.5, Vec3::Z).rotation("hips", turn);
    let (mut world, carried) = stage([corner.clone()]);
    let free = world.spawn((actor([corner]), Animator::playing("Corner"))).id();
    world.insert(carried, Animator::playing("Corner").root_motion(RootMotion::of("hips").turning()))?;
    world.run_ticks(20);
    assert_near(world.joint_position(carried, "hand")?, world.joint_position(free, "hand")?, 1e-4);
    world.run_ticks(40);
    assert_near(world.position_3d(carried)?, vec3(1.0, 0.0, 1.0), 1e-4);
    world.run_ticks(60);
    assert_near(world.position_3d(carried)?, Vec3::ZERO, 1e-4);
    Ok(())
}
