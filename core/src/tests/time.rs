//! The fixed tick, interpolation, and the same state from the same seed and events.

use std::time::Duration;

use super::*;
use crate::extend::Slot;
use crate::internal::nodes::is_interpolating;
use crate::world::nodes::interpolation::interpolated_transforms;

type Edit = fn(&mut Context, NodeId) -> Result;

/// Sleeps, wakes, spawns and draws random numbers, with long idle stretches in between.
fn restless(cx: &mut Context) -> Result {
    cx.add_service(Score(0))?;
    cx.listen(cx.node(), |cx, &points: &u32| {
        cx.service_mut::<Score>()?.0 += points;
        let (x, life) = (cx.random().unit(), cx.random().range(1..80));
        cx.spawn((Lifetime::ticks(life), Interpolated)).at(x, 0.0).update(|cx| {
            let (step, nap) = (cx.random().direction(), cx.random().range(0..30));
            cx.sleep_for(Delay::Ticks(nap));
            cx.translate(cx.node(), step)
        });
        Ok(())
    })?;
    let poke = |cx: &mut Context| {
        cx.send(1_u32);
        Ok(())
    };
    cx.every(Delay::Ticks(97), poke).map(drop)
}

fn restless_world(seed: u64) -> World {
    let scene = |cx: &mut Context| restless(cx).and_then(|()| cx.add_stage(9.0, 9.0, restless).map(drop));
    World::builder().seed(seed).scene(scene).build().unwrap()
}

#[test]
fn skipping_idle_ticks_equals_running_each() {
    let [mut skipping, mut stepping, mut kept_awake] = [1; 3].map(restless_world);
    skipping.run_ticks(1000);
    for _ in 0..1000 {
        stepping.tick();
        for stage in extend::stages(&kept_awake).to_vec() {
            extend::keep_awake(&mut kept_awake, stage);
        }
        kept_awake.tick();
    }
    assert_eq!([stepping.state_hash(), kept_awake.state_hash()], [skipping.state_hash(); 2]);
    assert_no_faults(&mut skipping);
}

#[test]
fn a_run_at_any_frame_rate_replays_to_the_same_hash() {
    for (seed, frames_a_second) in [(1, 3), (2, 15), (3, 60), (4, 144), (5, 1000)] {
        let (mut world, mut log, mut random) = (restless_world(seed), EventLog::default(), Random::new(seed));
        let dispatch = |world: &mut World, points: &u32| {
            world.send(*points);
            world.settle();
        };
        for _ in 0..frames_a_second * 5 {
            world.advance((Duration::from_secs(1) / frames_a_second).mul_f32(random.range(0.5..1.5)));
            if random.chance(3.0 / frames_a_second as f32) {
                let points = random.range(1..9);
                log.record(&world, points);
                dispatch(&mut world, &points);
            }
        }
        let (hash, ticks) = (world.state_hash(), world.elapsed_ticks());
        log.replay(&mut world, ticks, dispatch);
        assert_eq!(world.state_hash(), hash);
        EventLog::default().replay(&mut world, ticks, dispatch);
        assert_ne!(world.state_hash(), hash);
    }
}

#[test]
fn the_hash_sees_every_kind_of_change() -> Result {
    let changes: [Edit; 12] = [
        |_, _| Ok(()),
        |cx, node| cx.translate(node, Vec2::X),
        |cx, node| cx.set_rotation(node, 1.0),
        |cx, node| cx.set_size(node, Vec2::ONE),
        |cx, node| cx.set_visible(node, false),
        |cx, node| cx.set_active(node, false),
        |cx, node| cx.set_order(node, 1),
        |cx, node| cx.set_opacity(node, 0.5),
        |cx, node| cx.raise(node),
        |cx, node| cx.insert(node, Lifetime::ticks(9)),
        |cx, _| cx.service_mut::<Score>().map(|score| score.0 += 1),
        |cx, _| {
            cx.random().bits();
            Ok(())
        },
    ];
    let mut hashes = std::collections::HashSet::new();
    for change in changes {
        let mut world = World::default();
        world.add_service(Score(0))?;
        let node = world.spawn((Group::new(), Lifetime::ticks(5))).name("first").id();
        world.spawn(());
        change(&mut world, node)?;
        assert!(hashes.insert(world.state_hash()), "change {}", hashes.len());
    }
    Ok(())
}

#[test]
fn after_an_hours_suspend_a_busy_world_runs_eight_ticks_and_an_idle_one_counts_them_all() {
    let (mut busy, mut idle) = (World::default(), World::default());
    busy.spawn(()).update(|_| Ok(()));
    let spark = idle.spawn(Lifetime::seconds(1800.0)).id();
    busy.advance(Duration::from_secs(3600));
    idle.advance(Duration::from_secs(3600));
    assert_eq!((busy.elapsed_ticks(), idle.elapsed_ticks()), (8, 216_000));
    assert!(!idle.is_alive(spark));
    busy.advance(Duration::from_millis(1));
    assert_eq!(busy.elapsed_ticks(), 8);
}

#[test]
fn the_host_is_told_to_sleep_until_the_next_timer() -> Result {
    let mut world = World::builder().tick_rate(100).build()?;
    assert_eq!(world.time_until_due(), None);
    world.after(Duration::from_secs(2), |_| Ok(()))?;
    world.advance(Duration::from_millis(505));
    assert_eq!((world.time_until_due(), world.tick_fraction()), (Some(Duration::from_millis(1495)), 0.5));
    Ok(())
}

/// Where the node's origin is drawn halfway between ticks.
fn drawn_halfway(world: &World, node: NodeId) -> Vec2 {
    let mut drawn = Default::default();
    interpolated_transforms(world, 0.5, &mut drawn);
    drawn.get(Slot::of(node)).unwrap_or(world.world_transform(node).unwrap()).translation
}

#[test]
fn an_interpolated_node_and_its_child_are_drawn_between_ticks_until_it_stops() -> Result {
    let mut world = World::default();
    let ship = world.spawn(Interpolated).update(|cx| {
        cx.sleep();
        cx.translate(cx.node(), vec2(10.0, 0.0))
    });
    let ship = ship.id();
    let flag = world.spawn(()).child_of(ship).at(0.0, 3.0).id();
    world.tick();
    assert_eq!((drawn_halfway(&world, flag), world.world_position(flag)?), (vec2(5.0, 3.0), vec2(10.0, 3.0)));
    assert!(world.time_until_due().is_some());
    world.tick();
    assert!(!is_interpolating(&world));
    assert_eq!((drawn_halfway(&world, flag), world.time_until_due()), (vec2(10.0, 3.0), None));
    Ok(())
}

#[test]
fn a_teleport_jumps_but_raising_or_resizing_a_mover_does_not() {
    let cases: [(Edit, f32); 4] = [
        (|cx, node| cx.teleport(node, vec2(100.0, 0.0)), 110.0),
        (|cx, node| cx.teleport(node, Vec2::ZERO), 10.0),
        (|cx, node| cx.raise(node), 5.0),
        (|cx, node| cx.set_size(node, vec2(0.0, 8.0)), 5.0),
    ];
    for (first, expected) in cases {
        let mut world = World::default();
        let ship = world.spawn(Interpolated).centered().update(move |cx| {
            first(cx, cx.node())?;
            cx.translate(cx.node(), vec2(10.0, 0.0))
        });
        let ship = ship.id();
        world.spawn(());
        world.tick();
        assert_eq!(drawn_halfway(&world, ship).x, expected);
    }
}
