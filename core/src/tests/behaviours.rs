//! When behaviours, timers and services run, and what happens when they fail.

use super::*;

#[test]
fn behaviours_run_in_tree_order_whatever_order_they_came_in() -> Result {
    let (mut world, log) = (World::default(), Log::default());
    let [child, aunt, parent] =
        ["child", "aunt", "parent"].map(|name| world.spawn(()).name(name).behaviour(Probe(log.clone())).id());
    world.set_parent(child, parent, Keep::Local)?;
    world.tick();
    assert_eq!(log.take(), "start aunt, update aunt, start parent, update parent, start child, update child");
    world.raise(aunt)?;
    world.tick();
    assert_eq!(log.take(), "update parent, update child, update aunt");
    Ok(())
}

#[test]
fn a_behaviour_added_in_a_tick_starts_on_the_next() {
    let (mut world, log) = (World::default(), Log::default());
    let probe = log.clone();
    world.spawn(()).update(move |cx| {
        cx.spawn(()).name("new").behaviour(Probe(probe.clone()));
        cx.sleep();
        Ok(())
    });
    world.tick();
    assert_eq!(log.take(), "");
    world.tick();
    assert_eq!(log.take(), "start new, update new");
}

#[test]
fn a_behaviour_that_fails_is_reported_with_its_node_and_switched_off() {
    let (mut world, log) = (World::default(), Log::default());
    world.spawn(()).name("erring").update(|_| Err(Error::other("out of fuel")));
    world.spawn(()).name("panicking").update(|_| panic!("on fire"));
    world.spawn(()).name("sound").behaviour(Probe(log.clone()));
    world.run_ticks(2);
    let faults: Vec<_> = world.take_faults().iter().map(Fault::to_string).collect();
    assert_eq!(faults.len(), 2);
    assert!(faults[0].starts_with("`update`") && faults[0].ends_with("on node \"erring\": out of fuel"));
    assert!(faults[1].ends_with("on node \"panicking\": panicked: on fire"));
    assert_eq!(log.take(), "start sound, update sound, update sound");
}

#[test]
fn an_inactive_subtree_rests_and_lets_the_world_idle() -> Result {
    let (mut world, log) = (World::default(), Log::default());
    let parent = world.spawn(()).active(false).id();
    world.spawn(()).name("child").child_of(parent).behaviour(Probe(log.clone()));
    world.tick();
    assert_eq!((log.take().as_str(), world.time_until_due()), ("", None));
    world.set_active(parent, true)?;
    world.set_visible(parent, false)?;
    world.tick();
    assert_eq!(log.take(), "start child, update child");
    Ok(())
}

#[test]
fn a_sleeper_runs_when_its_time_is_up_or_it_is_woken() {
    let (mut world, log) = (World::default(), Log::default());
    let ticks = log.clone();
    let sleeper = world.spawn(()).update(move |cx| {
        cx.sleep_for(Delay::Ticks(100));
        ticks.note(cx.ticks())
    });
    let sleeper = sleeper.id();
    world.run_ticks(150);
    world.wake(sleeper);
    world.run_ticks(150);
    assert_eq!(log.take(), "1, 101, 151, 251");
}

#[test]
fn a_removed_behaviour_hears_of_it_only_if_it_had_started() -> Result {
    let (mut world, log) = (World::default(), Log::default());
    let node = world.spawn(()).name("n").id();
    let started = world.add_behaviour(node, Probe(log.clone()))?;
    world.tick();
    let fresh = world.add_behaviour(node, Probe(log.clone()))?;
    assert!(
        world.remove_behaviour(started) && world.remove_behaviour(fresh) && !world.remove_behaviour(fresh)
    );
    world.tick();
    assert_eq!(log.take(), "start n, update n, removed n");
    assert_eq!(world.counts().behaviours, 0);
    Ok(())
}

#[test]
fn a_behaviours_subscriptions_go_with_it() -> Result {
    struct Counter(u32);
    impl Behaviour for Counter {
        fn start(&mut self, cx: &mut Context) -> Result {
            cx.subscribe(|this: &mut Self, _, _: &Ping| {
                this.0 += 1;
                Ok(())
            })
            .map(drop)
        }
    }
    let mut world = World::default();
    let node = world.spawn(()).id();
    let counter = world.add_behaviour(node, Counter(0))?;
    world.tick();
    world.send(Ping);
    world.settle();
    assert_eq!(world.behaviour::<Counter>(node)?.0, 1);
    world.remove_behaviour(counter);
    world.settle();
    assert_eq!(world.counts().listeners, 0);
    Ok(())
}

#[test]
fn timers_fire_on_their_ticks_until_cancelled_and_waking_their_node_does_not_hurry_them() -> Result {
    let (mut world, log) = (World::default(), Log::default());
    let (once, again) = (log.clone(), log.clone());
    world.after(0.5, move |cx| once.note(format!("once {}", cx.ticks())))?;
    let repeating = world.every(Delay::Ticks(20), move |cx| again.note(cx.ticks()))?;
    let root = world.node();
    world.wake(root);
    world.run_ticks(65);
    world.remove_behaviour(repeating);
    world.run_ticks(100);
    assert_eq!(log.take(), "20, once 30, 40, 60");
    assert_eq!(world.counts().behaviours, 0);
    Ok(())
}

#[test]
fn a_service_updates_before_its_scenes_nodes() -> Result {
    struct Clock(u32);
    impl Service for Clock {
        fn update(&mut self, cx: &mut Context) -> Result {
            assert!(matches!(cx.service::<Self>(), Err(Error::InUse(_))));
            self.0 += 1;
            Ok(())
        }
    }
    let (mut world, log) = (World::default(), Log::default());
    let seen = log.clone();
    world.spawn(()).update(move |cx| seen.note(cx.service::<Clock>()?.0));
    world.add_service(Clock(0))?;
    world.run_ticks(2);
    assert_eq!(log.take(), "1, 2");
    assert_no_faults(&mut world);
    Ok(())
}

#[test]
fn an_overlays_service_hides_the_older_one_while_it_lives() -> Result {
    let mut world = World::default();
    assert!(matches!(world.service::<Score>(), Err(Error::NoService(_))));
    world.add_service(Score(1))?;
    world.add_scene(|cx: &mut Context| cx.add_service(Score(2)));
    world.tick();
    assert_eq!(world.service::<Score>()?.0, 2);
    world.unload();
    assert_eq!(world.service::<Score>()?.0, 1);
    assert!(world.remove_service::<Score>() && !world.remove_service::<Score>());
    Ok(())
}
