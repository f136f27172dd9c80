use super::*;

#[test]
fn a_socket_follows_its_joint_in_the_same_tick_and_rests_with_it() -> Result {
    let (mut world, node) = stage([raise()]);
    world.set_transform_3d(node, Transform3d::at(5.0, 0.0, 0.0).scaled(2.0, 2.0, 2.0))?;
    let sword = world.spawn(Socket::new("hand").offset(Transform3d::at(0.5, 0.0, 0.0))).child_of(node).id();
    world.settle();
    assert_near(world.world_position_3d(sword)?, vec3(8.0, 3.0, 0.0), 1e-5);
    world.animator(node)?.play(Animation::clip("Raise").once())?;
    for _ in 0..60 {
        world.tick();
        let tip = world.joint_transform(node, "hand")?.transform_point3(Vec3::X * 0.5);
        assert_near(world.world_position_3d(sword)?, tip, 1e-5);
    }
    assert_near(world.world_rotation_3d(sword)? * Vec3::X, Vec3::Y, 1e-5);
    world.run_ticks(2);
    assert!(world.is_idle());
    _ = world.remove::<Animator>(node)?;
    world.settle();
    assert_near(world.world_position_3d(sword)?, vec3(8.0, 3.0, 0.0), 1e-5);
    assert_no_faults(&mut world);
    Ok(())
}

#[test]
fn a_socket_can_be_handed_over_and_dropped_and_a_wrong_one_is_reported() -> Result {
    let (mut world, giver) = stage([raise()]);
    let taker = world.spawn((actor([hold("Far", Vec3::Z * 9.0)]), Animator::playing("Far"))).id();
    let sword = world.spawn(Socket::new("hand")).child_of(giver).id();
    world.animator(giver)?.play("Raise")?;
    world.run_ticks(5);
    world.set_parent(sword, taker, Keep::World)?;
    world.run_ticks(5);
    assert_near(world.world_position_3d(sword)?, vec3(1.0, 1.5, 9.0), 1e-5);
    _ = world.remove::<Socket>(sword)?;
    world.animator(taker)?.stop()?;
    world.despawn(giver);
    world.run_ticks(30);
    assert_near(world.world_position_3d(sword)?, vec3(1.0, 1.5, 9.0), 1e-5);
    assert_no_faults(&mut world);

    world.insert(sword, Socket::new("hadn"))?;
    world.spawn(Socket::new("hand"));
    world.settle();
    let faults: Vec<_> = world.take_faults().iter().map(Fault::to_string).collect();
    assert!(
        faults[0].contains(r#"did you mean "hand""#) && faults[1].contains("under a node with a skeleton")
    );
    Ok(())
}
