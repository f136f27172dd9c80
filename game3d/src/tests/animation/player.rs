use super::*;
use crate::animation::is_posed;

#[test]
fn a_clip_loops_at_its_speed_in_either_direction_and_at_any_tick_rate() -> Result {
    for rate in [30, 60, 144] {
        for (speed, wanted) in [(1.0, 0.5), (0.5, 0.25), (2.5, 0.25), (-0.5, 0.75), (-2.5, 0.75)] {
            let mut world = World::builder().tick_rate(rate).build()?;
            let animator = Animator::playing(Animation::clip("Go").speed(speed));
            let node = world.spawn((animator, actor([slide("Go", 1.0, Vec3::X)]))).id();
            world.run_ticks(u64::from(rate) / 2);
            assert_near(shift(&world, node), Vec3::X * wanted, 1e-5);
            assert_no_faults(&mut world);
        }
    }
    Ok(())
}

#[test]
fn a_new_clip_fades_in_and_playing_it_in_every_tick_changes_nothing() -> Result {
    let (mut world, node) = stage([hold("A", Vec3::X), hold("B", Vec3::Z), hold("C", Vec3::NEG_X)]);
    world.animator(node)?.play("A")?;
    assert_near(shift(&world, node), Vec3::X, 1e-6);
    for _ in 0..6 {
        world.animator(node)?.play("B")?;
        world.tick();
    }
    assert_near(shift(&world, node), vec3(0.5, 0.0, 0.5), 1e-5);
    // A fade that is interrupted goes on from the mixed pose.
    world.animator(node)?.play(Animation::clip("C").fade(1.0))?;
    assert_near(shift(&world, node), vec3(0.5, 0.0, 0.5), 1e-5);
    world.run_ticks(30);
    assert_near(shift(&world, node), vec3(-0.25, 0.0, 0.25), 1e-5);
    world.run_ticks(30);
    assert_near(shift(&world, node), Vec3::NEG_X, 1e-6);
    world.animator(node)?.stop()?;
    world.run_ticks(12);
    assert_eq!(shift(&world, node), Vec3::ZERO);
    assert!(world.is_idle() && world.get::<Animator>(node)?.current().is_none());
    Ok(())
}

#[test]
fn changing_clips_in_every_tick_never_makes_the_pose_jump() -> Result {
    let names: Vec<_> = (0..20).map(|at| format!("pose {at}")).collect();
    let (mut world, node) =
        stage(names.iter().zip(0_u8..).map(|(name, x)| hold(name, Vec3::X * f32::from(x % 2))));
    let mut random = Random::new(1);
    world.animator(node)?.play(&names[0])?;
    for _ in 0..300 {
        let before = shift(&world, node);
        world.animator(node)?.play(random.choose(&names).unwrap())?;
        world.tick();
        assert_near(shift(&world, node), before, 0.2);
    }
    Ok(())
}

#[test]
fn a_clip_that_plays_once_ends_on_time_holds_its_pose_and_lets_the_world_rest() -> Result {
    let (mut world, node) = stage([slide("Open", 0.1, Vec3::X), hold("Pose", Vec3::Z)]);
    let log = log_events(&mut world, node);
    world.animator(node)?.play(Animation::clip("Open").once())?;
    world.run_ticks(60);
    assert!(world.is_idle() && world.animator(node)?.current().unwrap().is_finished());
    assert_eq!(shift(&world, node), Vec3::X);
    // Backward it goes on from where it is, and forward again it starts anew.
    world.animator(node)?.play(Animation::clip("Open").once().speed(-0.5))?;
    world.run_ticks(6);
    assert_near(shift(&world, node), Vec3::X * 0.5, 1e-5);
    world.run_ticks(54);
    world.animator(node)?.play(Animation::clip("Pose").once())?;
    world.run_ticks(60);
    assert_eq!(*log.borrow(), ["6 end of Open", "72 end of Open", "121 end of Pose"]);
    assert!(world.is_idle());
    Ok(())
}

#[test]
fn events_come_once_a_lap_in_order_however_long_a_tick_is() -> Result {
    let heard = |animation: Animation, ticks: u64| {
        let animator = Animator::playing(animation).event("Go", 0.5, "b").event("Go", 0.0, "a");
        let mut world = World::default();
        let parent = world.spawn(()).id();
        let log = log_events(&mut world, parent);
        world
            .spawn((actor([slide("Go", 1.0, Vec3::X), slide("Next", 1.0, Vec3::Z)]), animator))
            .child_of(parent);
        world.run_ticks(ticks);
        log.borrow().join(", ")
    };
    let go = || Animation::clip("Go");
    assert_eq!(heard(go(), 120), "1 a, 30 b, 60 a, 90 b, 120 a");
    assert_eq!(heard(go().once(), 120), "1 a, 30 b, 60 end of Go");
    assert_eq!(heard(go().speed(-1.0).once(), 120), "30 b, 60 a, 60 end of Go");
    assert_eq!(heard(go().speed(100.0), 1), "1 a, 1 b, 1 a, 1 b");
    assert_eq!(heard(go().starting_at(0.25), 50), "15 b, 45 a");
    assert_eq!(
        heard(Animation::clip("Next").then(go().once()), 200),
        "60 end of Next, 60 a, 90 b, 120 end of Go"
    );
    assert_eq!(heard(go(), 6000).matches('b').count(), 100);
    Ok(())
}

#[test]
fn a_blend_mixes_its_neighbours_and_keeps_them_in_step() -> Result {
    let (mut world, node) =
        stage([hold("Idle", Vec3::ZERO), slide("Walk", 2.0, Vec3::X), slide("Run", 1.0, Vec3::Z)]);
    world.animator(node)?.play(Animation::blend([(4.0, "Run"), (0.0, "Idle"), (2.0, "Walk")]).at(3.0))?;
    // Halfway between laps of two seconds and of one, a lap takes a second and a half.
    world.run_ticks(45);
    assert_near(shift(&world, node), vec3(0.25, 0.0, 0.25), 1e-5);
    for (place, wanted) in
        [(-5.0, Vec3::ZERO), (0.5, Vec3::X * 0.125), (2.0, Vec3::X * 0.5), (9.0, Vec3::Z * 0.5)]
    {
        world.animator(node)?.set_blend(place)?;
        assert_near(shift(&world, node), wanted, 1e-5);
    }
    Ok(())
}

#[test]
fn a_blend_in_a_plane_gives_each_clip_at_its_place_and_changes_smoothly_between() -> Result {
    let places =
        [("o", Vec2::ZERO), ("e", Vec2::X), ("w", -Vec2::X), ("n", Vec2::Y), ("far", vec2(2.0, 3.0))];
    let (mut world, node) = stage(places.map(|(name, place)| hold(name, place.extend(0.0))));
    world.animator(node)?.play(Animation::blend_2d(places.map(|(name, place)| (place, name))))?;
    let mut at =
        |place: Vec2| world.animator(node).unwrap().set_blend_2d(place).map(|()| shift(&world, node));
    for (_, place) in places {
        assert_near(at(place)?, place.extend(0.0), 1e-6);
    }
    let mut random = Random::new(2);
    for _ in 0..200 {
        let place = random_vector(&mut random, 4.0).truncate();
        assert_near(at(place)?, at(place + 1e-3)?, 0.02);
    }
    Ok(())
}

#[test]
fn a_masked_layer_moves_only_its_joints_and_lets_go_of_them() -> Result {
    let both = raise().named("Both").position("hips", Keyframes::step([(0.0, Vec3::ZERO)]));
    let (mut world, node) = stage([hold("Base", Vec3::Z), both]);
    let hand = |world: &World| world.joint_position(node, "hand").unwrap();
    let mut animator = world.animator(node)?;
    animator.play("Base")?;
    animator.add_layer(AnimationLayer::new("arms").only("chest"))?;
    animator.on_layer("arms")?.play(Animation::clip("Both").then(Animation::none()))?;
    world.run_ticks(60);
    assert_near(hand(&world), vec3(0.2, 2.3, 1.0), 1e-5);
    world.animator(node)?.set_layer_weight("arms", 0.5)?;
    assert_near(hand(&world), vec3(0.2, 1.5, 1.0) + vec3(0.8, 0.8, 0.0) * 0.5_f32.sqrt(), 1e-5);
    world.run_ticks(20);
    assert_near(hand(&world), vec3(1.0, 1.5, 1.0), 1e-5);
    assert!(world.is_idle());

    let layer = AnimationLayer::new("arms").except("arm").playing(Animation::clip("Both").starting_at(0.5));
    world.animator(node)?.add_layer(layer)?;
    assert_near(hand(&world), vec3(1.0, 0.5, 0.0), 1e-5);
    Ok(())
}

#[test]
fn an_additive_layer_adds_how_far_its_clip_has_moved() -> Result {
    let nudge = Keyframes::linear([(0.0, Vec3::splat(7.0)), (1.0, vec3(9.0, 7.0, 7.0))]);
    let (mut world, node) =
        stage([raise(), Clip::new("Nudge").position("hips", nudge), hold("Lean", Vec3::Z)]);
    let mut animator = world.animator(node)?;
    animator.play("Raise")?;
    animator.add_layer(AnimationLayer::new("again").additive().playing("Raise"))?;
    animator.add_layer(AnimationLayer::new("nudge").additive().weight(0.5).playing("Nudge"))?;
    animator.add_layer(AnimationLayer::new("lean").additive_from_rest().playing("Lean"))?;
    world.run_ticks(30);
    assert_near(world.joint_position(node, "hand")?, vec3(0.7, 2.3, 1.0), 1e-5);
    Ok(())
}

#[test]
fn a_morph_weight_is_the_clips_unless_it_is_set_by_hand() -> Result {
    let (mut world, node) =
        stage([Clip::new("Grin").morph("smile", Keyframes::linear([(0.0, 0.0), (1.0, 1.0)]))]);
    world.animator(node)?.play("Grin")?;
    world.run_ticks(15);
    world.animator(node)?.set_morph("smile", -2.0)?;
    assert_eq!(world.morph_weight(node, "smile")?, -2.0);
    world.animator(node)?.set_morph("smile", None)?;
    assert_eq!(world.morph_weight(node, "smile")?, 0.25);
    Ok(())
}

#[test]
fn states_play_clips_and_a_clips_end_changes_the_state() -> Result {
    #[derive(Debug)]
    enum Guard {
        Idle,
        Attack,
    }
    impl State for Guard {
        fn enter(&mut self, cx: &mut Context) -> Result {
            let clip =
                if matches!(self, Self::Idle) { "Idle".into() } else { Animation::clip("Raise").once() };
            cx.animator(cx.node())?.play(clip)
        }
    }
    let (mut world, node) = stage([hold("Idle", Vec3::ZERO), raise()]);
    world.insert(node, StateMachine::new(Guard::Idle))?;
    world.listen(node, |cx, end: &ClipFinished| cx.change_state(end.node, Guard::Idle))?;
    world.settle();
    world.change_state(node, Guard::Attack)?;
    world.run_ticks(59);
    assert_eq!(world.state_name(node), Some("attack"));
    world.run_ticks(20);
    assert_eq!(world.state_name(node), Some("idle"));
    assert_near(world.joint_position(node, "hand")?, vec3(1.0, 1.5, 0.0), 1e-5);
    Ok(())
}

#[test]
fn a_paused_or_inactive_character_costs_nothing_and_one_that_nobody_asks_about_is_not_posed() -> Result {
    let (mut world, node) = stage([slide("Go", 1.0, Vec3::X)]);
    world.animator(node)?.play("Go")?;
    world.run_ticks(6);
    assert!(!is_posed(&world, node) && !world.is_idle());
    let scene = world.scene_of(node)?;
    type Switch<'a> = &'a dyn Fn(&mut World, bool) -> Result;
    let switches: [Switch<'_>; 3] = [
        &|world, is_off| world.animator(node)?.set_paused(is_off),
        &|world, is_off| world.set_active(node, !is_off),
        &|world, is_off| world.set_scene_paused(scene, is_off),
    ];
    for switch in switches {
        let before = shift(&world, node);
        switch(&mut world, true)?;
        world.run_ticks(10);
        assert!(world.is_idle() && shift(&world, node) == before);
        switch(&mut world, false)?;
        world.run_ticks(6);
        assert_near(shift(&world, node), before + Vec3::X * 0.1, 1e-5);
    }
    Ok(())
}

#[test]
fn a_wrong_name_is_refused_with_the_nearest_names_and_changes_nothing() -> Result {
    let stray = Clip::new("Stray").position("hipz", Keyframes::step([(0.0, Vec3::X)]));
    let (mut world, node) = stage([slide("Run", 1.0, Vec3::X), raise(), stray]);
    world.animator(node)?.play("Run")?;
    let before = world.state_hash();
    let mut animator = world.animator(node)?;
    assert_refused(animator.play("run"), r#"there is no clip named "run"; did you mean "Run"?"#);
    assert_refused(animator.play(Animation::clip("Run").then("Swim")), r#"choose from "Run", "Raise""#);
    assert_refused(animator.play("Stray"), r#"no joint named "hipz"; did you mean "hips"?"#);
    assert_refused(animator.play(Animation::blend([(0.0, "Run"), (0.0, "Raise")])), "place of its own");
    assert_refused(animator.play(Animation::clip("Raise").speed(f32::NAN)), "speed");
    assert_refused(animator.add_layer(AnimationLayer::new("a").only("chets")), r#""chest""#);
    assert_refused(animator.add_event("Run", 1.5, "late"), "which lasts 1 s");
    assert_refused(animator.set_morph("smiel", 1.0), r#""smile""#);
    assert_refused(animator.set_ik(Ik::reach("chest", Vec3::X)), "two joints above it");
    assert_refused(animator.set_root_motion(RootMotion::of("hip")), r#""hips""#);
    assert_refused(animator.on_layer("arms"), "there are none");
    assert_refused(world.joint_position(node, "Hand"), r#"did you mean "hand""#);
    assert_eq!(world.state_hash(), before);

    let bare = world.spawn(()).id();
    assert_refused(world.animator(bare), "has no skeleton");
    world.insert(node, Animator::playing("Rnu"))?;
    world.run_ticks(5);
    let [fault] = &world.take_faults()[..] else { panic!("one fault") };
    assert!(fault.to_string().contains(r#"did you mean "Run""#), "{fault}");
    Ok(())
}

#[test]
fn bad_keys_and_joints_are_refused_by_name() {
    let clips = |keys| Clips::new([Clip::new("Bad").position("hand", keys)]);
    let backward = Keyframes::linear([(1.0, Vec3::X), (0.5, Vec3::Y)]);
    assert_refused(clips(backward), r#"of "hand" in the clip "Bad" must be in order of time"#);
    assert_refused(clips(Keyframes::linear([(0.0, Vec3::NAN)])), "finite");
    assert_refused(clips(Keyframes::linear([])), "at least one");
    assert_refused(Skeleton::new([Joint::new("a"), Joint::new("a")]), "name of its own");
    assert_refused(Skeleton::new([Joint::new("a").under("b"), Joint::new("b")]), "after its parent");
    assert_refused(Skin::new([[("a", -1.0)]]), "not negative");
}

/// Gives a crowd random orders from a seed, and returns the hash and the last pose.
fn busy_crowd(threads: usize, peeks: bool, copies_at: Option<u64>) -> Result<(StateHash, Vec<Vec3>)> {
    let (mut world, mut random) = (World::builder().threads(threads).build()?, Random::new(3));
    let shared = (figure(), Clips::new([raise(), slide("Go", 0.3, Vec3::Z), hold("Lean", Vec3::X)])?);
    let animator =
        Animator::default().layer(AnimationLayer::new("top").only("arm")).root_motion(RootMotion::of("hips"));
    let crowd: Vec<_> = (0..80).map(|_| world.spawn((shared.clone(), animator.clone())).id()).collect();
    let swords: Vec<_> =
        crowd.iter().map(|&node| world.spawn(Socket::new("hand")).child_of(node).id()).collect();
    for tick in 0..40 {
        for &node in &crowd {
            let clip = Animation::clip(random.choose(&["Raise", "Go", "Lean"]).unwrap());
            match random.range(0..20) {
                0 => world.animator(node)?.play(clip.speed(random.range(-2.0..2.0)))?,
                1 => world.animator(node)?.on_layer("top")?.play(clip.then("Go"))?,
                2 => world.animator(node)?.set_ik(Ik::look_at("chest", Vec3::X))?,
                _ => {}
            }
            if peeks {
                world.joint_position(node, "head")?;
            }
            if copies_at == Some(tick) {
                let text = serde_json::to_string(world.get::<Animator>(node)?).unwrap();
                world.insert(node, serde_json::from_str::<Animator>(&text).unwrap())?;
            }
        }
        world.tick();
    }
    assert_no_faults(&mut world);
    Ok((world.state_hash(), swords.iter().map(|&sword| world.world_position_3d(sword).unwrap()).collect()))
}

#[test]
fn poses_do_not_depend_on_threads_or_on_who_looks_and_an_animator_holds_all_of_their_state() -> Result {
    let plain = busy_crowd(1, false, None)?;
    assert_eq!(busy_crowd(3, true, None)?, plain);
    assert_eq!(busy_crowd(1, false, Some(25))?, plain);
    Ok(())
}
