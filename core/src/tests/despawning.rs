//! Despawning at any moment, handing children up, and lifetimes.

use super::*;

#[test]
fn every_node_of_a_list_despawns_itself_in_one_tick_and_ran_once() {
    let (mut world, log) = (World::default(), Log::default());
    let list = world.spawn(()).id();
    for index in 0..5 {
        let log = log.clone();
        world.spawn(()).child_of(list).update(move |cx| {
            assert!(cx.despawn(cx.node()));
            log.note(index)
        });
    }
    world.run_ticks(3);
    assert_eq!(log.take(), "0, 1, 2, 3, 4");
    assert_eq!((world.counts().nodes, world.counts().behaviours), (1, 0));
    assert_no_faults(&mut world);
}

#[test]
fn a_node_despawned_earlier_in_the_tick_is_dead_to_updates_and_events() {
    let (mut world, log) = (World::default(), Log::default());
    world.spawn(()).update(|cx| {
        if cx.ticks() == 2 {
            cx.send(Ping);
            cx.despawn(cx.find("victim")?);
        }
        Ok(())
    });
    let heard = log.clone();
    world
        .spawn(())
        .name("victim")
        .behaviour(Probe(log.clone()))
        .listen(move |_, _: &Ping| heard.note("ping"));
    world.run_ticks(3);
    assert_eq!(log.take(), "start victim, update victim, removed victim");
}

#[test]
fn a_stale_id_never_names_the_node_that_took_its_slot() {
    let mut world = World::default();
    let old = world.spawn(Health(1)).id();
    world.despawn(old);
    world.settle();
    let new = world.spawn(Health(2)).id();
    assert_eq!(extend::Slot::of(old), extend::Slot::of(new));
    for id in [old, NodeId::default()] {
        assert!(matches!(world.get::<Health>(id), Err(Error::StaleNode(_))));
        assert!(matches!(refused(&mut world, |w| w.spawn(()).child_of(id).try_id()), Error::StaleNode(_)));
        assert!(!world.despawn(id) && world.is_alive(new));
    }
}

#[test]
fn a_removal_hook_reads_its_node_and_spawns_and_despawns_others() -> Result {
    struct Explodes(NodeId);
    impl Behaviour for Explodes {
        fn removed(&mut self, cx: &mut Context) -> Result {
            let (place, health) = (cx.world_position(cx.node())?, cx.get::<Health>(cx.node())?.0);
            cx.spawn(Health(health)).name("debris").at(place.x, place.y);
            cx.despawn(self.0);
            Ok(())
        }
    }
    let mut world = World::default();
    let (ship, bystander) = (world.spawn(()).at(10.0, 0.0).id(), world.spawn(()).id());
    world.spawn(Health(7)).child_of(ship).at(1.0, 2.0).behaviour(Explodes(bystander));
    world.tick();
    world.translate(ship, vec2(10.0, 0.0))?;
    world.despawn(ship);
    world.settle();
    let debris = world.find("debris")?;
    assert_eq!((world.position(debris)?, world.get::<Health>(debris)?), (vec2(21.0, 2.0), &Health(7)));
    assert_eq!(world.counts().nodes, 1);
    Ok(())
}

#[test]
fn a_dead_enemys_bullets_fly_on_and_its_health_bar_goes() -> Result {
    let mut world = World::default();
    let squad = world.spawn(()).at(5.0, 5.0).scaled(2.0, 1.0).id();
    let enemy = world.spawn(()).child_of(squad).at(100.0, 0.0).rotated(1.0).id();
    let gun = world.spawn(()).child_of(enemy).at(3.0, 4.0).id();
    let bullet = world.spawn(OutlivesParent).child_of(gun).at(20.0, 0.0).id();
    let bar = world.spawn(()).child_of(enemy).id();
    let before = world.world_transform(bullet)?;
    world.despawn(enemy);
    assert_eq!(world.parent(bullet), Some(squad));
    assert!(world.world_transform(bullet)?.abs_diff_eq(before, 1e-3));
    assert!(!world.is_alive(bar) && !world.is_alive(gun));
    Ok(())
}

#[test]
fn a_lifetime_ends_on_its_tick_and_the_wait_is_idle() {
    let mut world = World::default();
    let spark = world.spawn((Lifetime::seconds(10.0), Child(()))).id();
    world.run_ticks(598);
    assert!(world.is_idle());
    world.tick();
    assert!(world.is_alive(spark));
    world.tick();
    assert_eq!(world.counts(), World::default().counts());
}

#[test]
fn a_new_lifetime_starts_anew_and_removing_it_spares_the_node() -> Result {
    let mut world = World::default();
    let [renewed, spared] = [(); 2].map(|()| world.spawn(Lifetime::ticks(10)).id());
    world.run_ticks(5);
    world.insert(renewed, Lifetime::ticks(10))?;
    world.remove::<Lifetime>(spared)?;
    world.run_ticks(9);
    assert!(world.is_alive(renewed));
    world.tick();
    assert!(!world.is_alive(renewed) && world.is_alive(spared));
    assert_eq!(world.time_until_due(), None);
    Ok(())
}
