use super::*;

#[test]
fn a_hand_reaches_what_it_can_and_points_at_what_it_cannot_with_bones_of_the_same_length() -> Result {
    let (mut world, node) = stage([raise()]);
    let place = Transform3d::at(3.0, 1.0, 2.0).rotated(Quat::from_rotation_y(1.0)).scaled(-2.0, 2.0, 2.0);
    world.set_transform_3d(node, place)?;
    world.animator(node)?.play("Raise")?;
    let mut random = Random::new(4);
    for round in 0..200 {
        world.tick();
        let target = world.joint_position(node, "arm")? + random_vector(&mut random, 1.5);
        let ik = Ik::reach("hand", target);
        world.animator(node)?.set_ik(if round % 2 == 0 { ik } else { ik.bending(Vec3::NEG_Y) })?;
        let [arm, elbow, hand] =
            ["arm", "elbow", "hand"].map(|joint| world.joint_position(node, joint).unwrap());
        assert_near(hand, arm + (target - arm).clamp_length_max(1.6), 1e-3);
        assert!((arm.distance(elbow) - 0.8).abs() < 1e-4 && (elbow.distance(hand) - 0.8).abs() < 1e-4);
        assert!(round % 2 == 0 || elbow.y <= arm.midpoint(hand).y + 1e-3);
    }
    Ok(())
}

#[test]
fn a_head_follows_a_node_as_far_as_it_may_and_lets_go_when_that_is_gone() -> Result {
    let (mut world, node) = stage([]);
    let bird = world.spawn(()).at_xyz(1.0, 2.8, 2.0).id();
    let gaze = |world: &World| world.joint_transform(node, "head").unwrap().transform_vector3(Vec3::Z);
    world.animator(node)?.set_ik(Ik::look_at("head", bird).max_angle(FRAC_PI_2))?;
    assert_near(gaze(&world), vec3(1.0, 1.0, 2.0).normalize(), 1e-5);
    world.set_position_3d(bird, vec3(-1.0, 1.8, -5.0))?;
    world.tick();
    assert_near(gaze(&world), Vec3::NEG_X, 1e-5);
    world.despawn(bird);
    world.tick();
    assert_near(gaze(&world), Vec3::Z, 1e-6);
    world.animator(node)?.remove_ik("head")?;
    world.tick();
    assert!(world.is_idle());
    Ok(())
}

#[test]
fn feet_stand_on_a_slope_and_leave_it_in_a_jump() -> Result {
    for (axis, scale) in [(Vec3::Z, 1.0), (Vec3::X, 1.0), (vec3(0.6, 0.0, -0.8), 0.7)] {
        let mut world = World::default();
        let tilt = Quat::from_axis_angle(axis, 0.4);
        let normal = tilt * Vec3::Y;
        world.spawn(Collider3d::cuboid(20.0, 0.0, 20.0)).rotated_3d(tilt);
        let body = (Collider3d::capsule(0.3, 1.8), BodySettings::character(Character::new()));
        let body = world.spawn(body).at_xyz(0.0, 1.0, 0.0).id();
        let animator = Animator::default().ik(Ik::foot("left foot")).ik(Ik::foot("right foot"));
        let place = Transform3d::at(0.0, -0.9, 0.0).scaled(scale, scale, scale);
        let model = world.spawn((figure(), animator, place)).child_of(body).id();
        world.run_ticks(60);
        for name in ["left foot", "right foot"] {
            let foot = world.joint_transform(model, name)?;
            // The ankle is as high over the slope as it is over level ground at rest.
            let height = Vec3::from(foot.translation).dot(normal) / normal.y;
            assert!((height - 0.1 * scale).abs() < 1e-3, "{name}: {height}");
            assert_near(foot.transform_vector3(Vec3::Y).normalize(), normal, 1e-3);
        }
        assert!(world.jump(body, 3.0)?);
        world.run_ticks(8);
        let rest = world.world_transform_3d(model)?.transform_point3(vec3(0.2, 0.1, 0.0));
        assert_near(world.joint_position(model, "left foot")?, rest, 1e-3);
        assert_no_faults(&mut world);
    }
    Ok(())
}
