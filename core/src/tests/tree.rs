//! Parents, names, stacking, and what is refused.

use super::*;
use crate::extend::Slot;
use crate::internal::nodes::stacking_key;

#[test]
fn a_node_cannot_go_under_itself_or_its_grandchild() {
    let mut world = World::default();
    let a = world.spawn(()).id();
    let b = world.spawn(()).child_of(a).id();
    let c = world.spawn(()).child_of(b).id();
    for parent in [a, c] {
        assert!(matches!(refused(&mut world, |w| w.set_parent(a, parent, Keep::World)), Error::ParentCycle));
    }
}

#[test]
fn reparenting_keeps_the_local_or_the_world_transform_as_asked() -> Result {
    let mut world = World::default();
    let parent = world.spawn(()).at(100.0, 0.0).rotated(std::f32::consts::FRAC_PI_2).scaled(2.0, 2.0).id();
    let [stays, jumps] = [(); 2].map(|()| world.spawn(()).at(10.0, 0.0).id());
    world.set_parent(stays, parent, Keep::World)?;
    world.set_parent(jumps, parent, Keep::Local)?;
    assert_near(world.world_position(stays)?, vec2(10.0, 0.0));
    assert_near(world.world_position(jumps)?, vec2(100.0, 20.0));
    Ok(())
}

#[test]
fn a_tree_a_hundred_thousand_deep_gives_a_depth_error() -> Result {
    let mut world = World::default();
    let (top, spare) = (world.spawn(()).id(), world.spawn(Child(())).id());
    let mut chain = vec![top];
    let error = (0..100_000).find_map(|_| {
        world.spawn(()).at(1.0, 0.0).child_of(chain[chain.len() - 1]).try_id().map(|n| chain.push(n)).err()
    });
    assert!(matches!(error, Some(Error::Limit { limit: 1024, .. })));
    assert_eq!(chain.len(), 1024);
    assert_eq!(world.world_position(chain[1023])?, vec2(1023.0, 0.0));
    assert!(matches!(
        refused(&mut world, |w| w.set_parent(spare, chain[1022], Keep::Local)),
        Error::Limit { .. }
    ));
    world.set_parent(spare, chain[1021], Keep::Local)?;
    world.despawn(top);
    world.settle();
    assert_eq!(world.counts().nodes, 0);
    Ok(())
}

#[test]
fn tree_order_survives_thousands_of_insertions_at_one_place() -> Result {
    let mut world = World::default();
    let list = world.spawn(()).id();
    world.spawn(Child(()));
    for index in 0..3000 {
        let row = world.spawn(()).child_of(list).id();
        world.set_child_index(row, [0, 1, usize::MAX][index / 1000])?;
    }
    let numbers: Vec<_> =
        world.descendants(world.node()).map(|n| stacking_key(&world, Slot::of(n)).2).collect();
    assert_eq!(numbers.len(), 3003);
    assert!(numbers.is_sorted_by(|a, b| a < b));
    Ok(())
}

#[test]
fn of_three_equal_nodes_the_same_stays_on_top_while_others_come_and_go() -> Result {
    let mut world = World::default();
    let mut passing = vec![world.spawn(()).id()];
    let three = [(); 3].map(|()| world.spawn(()).order(5).id());
    for frame in 0..100 {
        passing.push(world.spawn(()).order(5).child_of(three[frame % 3]).id());
        world.despawn(passing.remove(0));
        world.tick();
        assert!(world.compare_stacking(three[2], three[1])?.is_gt());
        assert!(world.compare_stacking(three[1], three[0])?.is_gt());
    }
    Ok(())
}

#[test]
fn rows_detached_and_attached_a_hundred_times_leak_nothing() -> Result {
    let mut world = World::default();
    let list = world.spawn(()).id();
    let rows = [(); 10].map(|()| world.spawn(Health(1)).name("row").child_of(list).id());
    world.settle();
    let before = (world.counts(), world.state_hash());
    for parent in [None, Some(list)].repeat(100) {
        rows.iter().try_for_each(|&row| world.set_parent(row, parent, Keep::Local))?;
        world.settle();
    }
    assert_eq!(world.children(list).collect::<Vec<_>>(), rows);
    assert_eq!((world.counts(), world.state_hash()), before);
    Ok(())
}

#[test]
fn names_and_tags_find_the_living_in_tree_order() -> Result {
    let mut world = World::default();
    let [first, second] = [(); 2].map(|()| world.spawn(()).name("ship").tag("enemy").id());
    world.raise(first)?;
    assert_eq!(world.find("ship")?, second);
    assert_eq!(world.find_tagged("enemy"), [second, first]);
    world.despawn(second);
    assert_eq!(world.find_all("ship"), [first]);
    world.set_name(first, "wreck")?;
    world.remove_tag(first, "enemy")?;
    assert!(matches!(world.find("ship"), Err(Error::NoSuchName(_))));
    world.settle();
    assert_eq!(world.counts().labels, 1);
    Ok(())
}

#[test]
fn numbers_that_are_not_finite_change_nothing() {
    let mut world = World::default();
    let node = world.spawn(()).size(5.0, 5.0).id();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let errors = [
            refused(&mut world, |w| w.set_position(node, vec2(bad, 0.0))),
            refused(&mut world, |w| w.teleport(node, vec2(0.0, bad))),
            refused(&mut world, |w| w.set_world_position(node, vec2(0.0, bad))),
            refused(&mut world, |w| w.set_rotation(node, bad)),
            refused(&mut world, |w| w.set_scale(node, vec2(1.0, bad))),
            refused(&mut world, |w| w.set_size(node, vec2(bad, 1.0))),
            refused(&mut world, |w| w.set_opacity(node, bad)),
            refused(&mut world, |w| w.insert(node, Lifetime::seconds(bad))),
            refused(&mut world, |w| w.add_canvas(bad, 1.0)),
            refused(&mut world, |w| w.resize(vec2(bad, 1.0), 1.0)),
            refused(&mut world, |w| w.spawn(Health(1)).name("lost").at(bad, 0.0).try_id()),
        ];
        assert!(errors.iter().all(|error| matches!(error, Error::NonFinite { .. })), "{errors:?}");
    }
}

#[test]
fn values_out_of_range_change_nothing() -> Result {
    let mut world = World::default();
    let (node, flat) = (world.spawn(()).id(), world.spawn(()).scaled(0.0, 1.0).id());
    let errors = [
        refused(&mut world, |w| w.set_size(node, vec2(-1.0, 1.0))),
        refused(&mut world, |w| w.add_canvas(0.0, 10.0)),
        refused(&mut world, |w| w.add_canvas(10.0, -10.0)),
        refused(&mut world, |w| w.add_stage(0.0, 0.0, |_: &mut Context| Ok(()))),
        refused(&mut world, |w| w.resize(vec2(800.0, 600.0), 0.0)),
        refused(&mut world, |w| w.set_parent(node, flat, Keep::World)),
        refused(&mut world, |w| w.persistently(|cx| cx.set_position(cx.node(), Vec2::ONE))),
    ];
    assert!(errors.iter().all(|error| matches!(error, Error::Invalid { .. })), "{errors:?}");
    let canvas = world.add_canvas(1.0, 1.0)?;
    refused(&mut world, |w| w.set_canvas_rect(canvas, Rect::from_corners(Vec2::MIN, Vec2::MAX)));
    assert!(World::builder().tick_rate(0).build().is_err());
    Ok(())
}

#[test]
fn a_refused_spawn_fails_the_hook_that_made_it() {
    let mut world = World::default();
    world.spawn(()).name("gun").update(|cx| {
        cx.spawn(Child(Health(1))).size(-1.0, 0.0);
        Ok(())
    });
    world.run_ticks(3);
    assert_eq!(only_fault(&mut world).name.as_deref(), Some("gun"));
    assert_eq!(world.counts().nodes, 1);
}

#[test]
fn a_refused_parent_builds_no_children_and_a_failed_build_leaves_nothing() {
    let mut world = World::default();
    let nowhere = world.spawn(()).at_point(Vec2::NAN).children::<()>(|_| panic!("never built"));
    assert!(!world.is_alive(nowhere) && matches!(only_fault(&mut world).error, Error::NonFinite { .. }));
    let failed = world.spawn(()).children(|cx| {
        cx.spawn(());
        cx.find("nothing").map(drop)
    });
    world.settle();
    assert!(matches!(failed, Err(Error::NoSuchName(_))) && world.counts().nodes == 0);
}
