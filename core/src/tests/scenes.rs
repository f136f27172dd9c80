//! Scenes own what they make, and take it along.

use super::*;

/// A scene with one of everything that a scene can own.
fn busy(name: &'static str) -> Scene {
    Scene::new(name, move |cx| {
        let canvas = cx.add_canvas(100.0, 100.0)?;
        cx.spawn(Camera::new(canvas));
        cx.spawn((Health(1), Lifetime::seconds(60.0), Child(OutlivesParent)))
            .name(name)
            .tag("hero")
            .on(canvas);
        cx.spawn(Group::new()).listen(|_, _: &Ping| Ok(())).update(|cx| cx.spawn(()).finish());
        cx.add_service(Score(0))?;
        cx.every(Delay::Ticks(2), |_| Ok(()))?;
        let inner = cx.add_stage(50.0, 50.0, |cx: &mut Context| cx.spawn(Health(2)).finish())?;
        cx.spawn(Camera::new(cx.stage_screen(inner)?));
        Ok(())
    })
}

#[test]
fn after_a_thousand_changes_and_an_unload_every_count_is_as_before() {
    let mut world = World::default();
    let before = world.counts();
    for round in 0..1000 {
        world.change_scene(busy(["game", "menu"][round % 2]));
        world.run_ticks(2);
    }
    assert_eq!(scene_names(&world), ["menu"]);
    assert_eq!((world.counts().stages, world.counts().cameras), (2, 2));
    world.unload();
    assert_eq!(world.counts(), before);
    world.tick();
    assert_eq!(world.time_until_due(), None);
    assert_no_faults(&mut world);
}

#[test]
fn a_change_waits_for_the_end_of_the_tick() -> Result {
    let log = Log::default();
    let probe = log.clone();
    let first = move |cx: &mut Context| {
        cx.spawn(()).update(|cx| {
            cx.change_scene(busy("next"));
            Ok(())
        });
        cx.spawn(()).name("late").behaviour(Probe(probe.clone()));
        Ok(())
    };
    let mut world = World::builder().scene(first).build()?;
    world.tick();
    assert_eq!(log.take(), "start late, update late, removed late");
    assert_eq!(scene_names(&world), ["next"]);
    Ok(())
}

#[test]
fn a_reset_scene_is_built_afresh_at_its_place_in_the_stack() -> Result {
    let plain = |name| Scene::new(name, move |cx| cx.spawn(Health(1)).name(name).finish());
    let mut world = World::builder().scene(plain("low")).build()?;
    world.add_scene(plain("high"));
    world.settle();
    let (old, scene) = (world.find("low")?, world.find_scene("low").unwrap());
    world.get_mut::<Health>(old)?.0 = 5;
    world.reset_scene(scene);
    world.settle();
    assert_eq!(scene_names(&world), ["low", "high"]);
    assert_eq!(world.get::<Health>(world.find("low")?)?, &Health(1));
    assert!(world.compare_stacking(world.find("high")?, world.find("low")?)?.is_gt());
    assert!(!world.is_alive(old) && world.scene_name(scene).is_err());
    Ok(())
}

#[test]
fn a_build_that_fails_leaves_nothing_and_names_its_scene() {
    let mut world = World::default();
    let before = world.counts();
    world.add_scene(Scene::new("broken", |cx| {
        cx.spawn((Camera::new(cx.screen()), Health(1))).try_id().expect_err("a screen cannot show itself");
        cx.spawn(Health(1)).name("half");
        cx.add_stage(10.0, 10.0, busy("inner"))?;
        cx.add_scene(busy("overlay"));
        cx.add_canvas(0.0, 0.0).map(drop)
    }));
    world.settle();
    assert_eq!(only_fault(&mut world).name.as_deref(), Some("broken"));
    assert_eq!(world.counts(), before);
}

#[test]
fn an_overlay_takes_along_what_it_put_under_anothers_node() -> Result {
    let mut world = World::builder().scene(busy("game")).build()?;
    let before = world.counts();
    let hero = world.find("game")?;
    world.add_scene(Scene::new("overlay", move |cx| cx.spawn(()).child_of(hero).finish()));
    world.settle();
    let overlay = world.scene();
    world.unload_scene(overlay);
    world.settle();
    assert_eq!(world.counts(), before);
    Ok(())
}

#[test]
fn what_a_removal_hook_spawns_goes_with_the_scene_and_its_services_are_still_there() -> Result {
    struct Farewell;
    impl Component for Farewell {
        fn detached(cx: &mut Context, _: NodeId) -> Result {
            cx.spawn(Health(cx.service::<Score>()?.0));
            cx.add_canvas(1.0, 1.0).map(drop)
        }
    }
    let mut world = World::builder().scene(busy("game")).build()?;
    world.spawn(Farewell);
    world.unload();
    assert_eq!(world.counts(), World::default().counts());
    assert_no_faults(&mut world);
    Ok(())
}

#[test]
fn persistent_things_outlast_a_change_and_are_removed_by_a_reset() -> Result {
    let (mut world, log) = (World::builder().scene(busy("game")).build()?, Log::default());
    let music = world.persistently(|cx| cx.spawn(()).name("music").behaviour(Probe(log.clone())).id());
    world.change_scene(busy("menu"));
    world.tick();
    assert!(world.is_alive(music));
    world.reset(0);
    assert_eq!(log.take(), "start music, update music, removed music");
    assert_eq!(scene_names(&world), ["game"]);
    Ok(())
}

#[test]
fn a_paused_scenes_behaviours_listeners_and_timers_rest() -> Result {
    let (mut world, log) = (World::builder().scene(|_: &mut Context| Ok(())).build()?, Log::default());
    let (scene, heard) = (world.scene(), log.clone());
    let node = world.spawn(Lifetime::ticks(3)).name("n").listen(move |_, _: &Ping| heard.note("ping")).id();
    world.tick();
    world.add_behaviour(node, Probe(log.clone()))?;
    world.set_scene_paused(scene, true)?;
    world.send(Ping);
    world.run_ticks(100);
    assert_eq!((log.take().as_str(), world.time_until_due()), ("", None));
    world.set_scene_paused(scene, false)?;
    world.tick();
    assert!(world.is_alive(node));
    world.tick();
    assert_eq!(log.take(), "start n, update n, removed n");
    Ok(())
}

#[test]
fn scenes_that_keep_asking_for_themselves_are_cut_off() {
    fn twice(cx: &mut Context) -> Result {
        cx.change_scene(twice);
        cx.change_scene(twice);
        Ok(())
    }
    fn nested(cx: &mut Context) -> Result {
        cx.add_stage(10.0, 10.0, nested).map(drop)
    }
    for scene in [Scene::from(twice), Scene::from(nested)] {
        let mut world = World::default();
        world.change_scene(scene);
        world.settle();
        assert!(matches!(only_fault(&mut world).error, Error::Limit { .. }));
        world.unload();
        assert_eq!(world.counts(), World::default().counts());
    }
}
