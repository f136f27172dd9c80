//! Who hears an event, in what order, and the caps on chains.

use super::*;

/// A grandparent, a parent and a child, which note their names when they hear a `Ping`.
fn family(world: &mut World, log: &Log) -> [NodeId; 3] {
    let mut parent = world.node();
    ["grandparent", "parent", "child"].map(|name| {
        let log = log.clone();
        parent = world.spawn(()).child_of(parent).listen(move |_, _: &Ping| log.note(name)).id();
        parent
    })
}

#[test]
fn an_event_goes_to_the_stage_to_one_node_or_up_the_tree() {
    let (mut world, log) = (World::default(), Log::default());
    let [_, parent, child] = family(&mut world, &log);
    world.send(Ping);
    world.send_to(parent, Ping);
    world.bubble(child, Ping);
    assert_eq!(log.take(), "");
    world.settle();
    assert_eq!(log.take(), "grandparent, parent, child, parent, child, parent, grandparent");
}

#[test]
fn events_of_different_types_keep_their_order() {
    let (mut world, log) = (World::default(), Log::default());
    let (numbers, words) = (log.clone(), log.clone());
    world.spawn(()).listen(move |_, n: &u32| numbers.note(n)).listen(move |_, word: &&str| words.note(word));
    world.send(1_u32);
    world.send("two");
    world.send(3_u32);
    world.settle();
    assert_eq!(log.take(), "1, two, 3");
}

#[test]
fn a_consumed_event_stops_at_its_node_and_the_next_goes_on() -> Result {
    let (mut world, log) = (World::default(), Log::default());
    let [grandparent, parent, child] = family(&mut world, &log);
    world.listen(parent, move |cx, _: &Ping| {
        assert_eq!((cx.node(), cx.event_target()), (parent, Some(child)));
        cx.consume_event();
        Ok(())
    })?;
    world.bubble(child, Ping);
    world.bubble(grandparent, Ping);
    world.settle();
    assert_eq!(log.take(), "child, parent, grandparent");
    assert_no_faults(&mut world);
    Ok(())
}

#[test]
fn the_last_event_of_a_despawned_node_reaches_its_living_ancestors() {
    let (mut world, log) = (World::default(), Log::default());
    let [_, parent, child] = family(&mut world, &log);
    world.bubble(child, Ping);
    world.send_to(child, Ping);
    world.despawn(parent);
    world.bubble(child, Ping);
    world.settle();
    assert_eq!(log.take(), "grandparent");
}

#[test]
fn a_button_that_despawns_itself_hears_one_of_two_clicks() {
    let (mut world, log) = (World::default(), Log::default());
    let clicks = log.clone();
    let button = world.spawn(()).listen(move |cx, _: &Ping| clicks.note(cx.despawn(cx.node()))).id();
    world.bubble(button, Ping);
    world.bubble(button, Ping);
    world.settle();
    assert_eq!(log.take(), "true");
}

#[test]
fn a_listener_added_during_an_event_hears_only_later_ones() {
    let (mut world, log) = (World::default(), Log::default());
    let heard = log.clone();
    world.spawn(()).listen(move |cx, _: &u32| {
        let heard = heard.clone();
        cx.listen(cx.node(), move |_, number: &u32| heard.note(number)).map(drop)
    });
    world.send(1_u32);
    world.send(2_u32);
    world.settle();
    assert_eq!(log.take(), "2");
}

#[test]
fn inactive_nodes_hear_nothing_and_a_failing_listener_hears_the_next_event() -> Result {
    let (mut world, log) = (World::default(), Log::default());
    let [grandparent, parent, _] = family(&mut world, &log);
    world.set_active(parent, false)?;
    world.listen(grandparent, |_, _: &Ping| panic!("deaf"))?;
    world.send(Ping);
    world.send(Ping);
    world.settle();
    assert_eq!(log.take(), "grandparent, grandparent");
    let nodes: Vec<_> = world.take_faults().iter().map(|fault| fault.node).collect();
    assert_eq!(nodes, [Some(grandparent); 2]);
    Ok(())
}

#[test]
fn a_handler_that_sends_its_own_event_again_is_a_named_error() {
    for copies in [1, 30] {
        let mut world = World::default();
        let echo = world.spawn(()).listen(move |cx, _: &Ping| {
            (0..copies).for_each(|_| cx.send_to(cx.node(), Ping));
            Ok(())
        });
        let echo = echo.id();
        world.send_to(echo, Ping);
        world.settle();
        let fault = only_fault(&mut world);
        assert!(matches!(fault.error, Error::EventLoop(name) if name.ends_with("Ping")));
        assert_eq!(fault.node, Some(echo));
        world.tick();
        assert_no_faults(&mut world);
    }
}
