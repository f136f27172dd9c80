//! Components, their hooks, and loops over them.

use super::*;

struct Watched(Log, u32);

impl Component for Watched {
    fn attached(cx: &mut Context, node: NodeId) -> Result {
        let this = cx.get::<Self>(node)?;
        if this.1 == 13 { Err(Error::other("unlucky")) } else { this.0.note("attached") }
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        cx.get::<Self>(node)?.0.note("changed")
    }

    fn resized(cx: &mut Context, node: NodeId) -> Result {
        cx.get::<Self>(node)?.0.note("resized")
    }

    fn detached(cx: &mut Context, node: NodeId) -> Result {
        cx.get::<Self>(node)?.0.note("detached")
    }
}

#[test]
fn hooks_run_once_for_each_kind_of_change() -> Result {
    let (mut world, log) = (World::default(), Log::default());
    let node = world.spawn(Watched(log.clone(), 0)).id();
    world.settle();
    assert_eq!(log.take(), "attached, changed");
    for size in [1.0, 2.0] {
        world.get_mut::<Watched>(node)?.1 += 1;
        world.set_size(node, Vec2::splat(size))?;
    }
    world.settle();
    assert_eq!(log.take(), "changed, resized");
    world.get_mut_quietly::<Watched>(node)?.1 += 1;
    world.settle();
    world.despawn(node);
    world.settle();
    assert_eq!(log.take(), "detached");
    Ok(())
}

#[test]
fn a_replacement_that_fails_to_attach_leaves_the_old_component() -> Result {
    let mut world = World::default();
    let (node, bare) = (world.spawn(Watched(Log::default(), 1)).id(), world.spawn(()).id());
    refused(&mut world, |w| w.insert(node, Watched(Log::default(), 13)));
    refused(&mut world, |w| w.insert(bare, Watched(Log::default(), 13)));
    assert_eq!(world.get::<Watched>(node)?.1, 1);
    Ok(())
}

#[test]
fn a_lent_component_is_in_use_and_comes_back_after_a_panic() -> Result {
    let mut world = World::default();
    let node = world.spawn(Health(3)).id();
    world.with(node, |cx, _: &mut Health| {
        assert!(matches!(cx.get::<Health>(node), Err(Error::InUse(_))));
        Ok(())
    })?;
    world.spawn(()).update(move |cx| cx.with(node, |_, _: &mut Health| panic!("dropped it")));
    world.tick();
    assert!(matches!(only_fault(&mut world).error, Error::Panic(_)));
    assert_eq!(world.get::<Health>(node)?, &Health(3));
    Ok(())
}

#[test]
fn a_loop_passes_over_the_inactive_the_despawned_and_the_new() -> Result {
    let mut world = World::default();
    let nodes = [0, 1, 2, 3].map(|health| world.spawn(Health(health)).id());
    world.set_active(nodes[1], false)?;
    let mut seen = Vec::new();
    world.for_each(|cx, _, health: &mut Health| {
        cx.despawn(nodes[2]);
        cx.spawn(Health(9));
        seen.push(health.0);
        Ok(())
    })?;
    assert_eq!(seen, [0, 3]);
    assert_eq!(world.iter_mut::<Health>().map(|(_, health)| health.0).collect::<Vec<_>>(), [0, 3, 9, 9]);
    Ok(())
}

#[test]
fn a_component_that_spawns_two_of_itself_is_a_limit_error() {
    struct Hydra;
    impl Component for Hydra {
        fn attached(cx: &mut Context, node: NodeId) -> Result {
            cx.spawn(Hydra).child_of(node);
            cx.spawn(Hydra).child_of(node);
            Ok(())
        }
    }
    let error = refused(&mut World::default(), |world| world.spawn(Hydra).try_id());
    assert!(matches!(error, Error::Limit { what: "the nesting of hooks", .. }));
}

#[test]
fn a_hook_that_keeps_changing_its_component_is_cut_off() {
    struct Restless;
    impl Component for Restless {
        fn changed(cx: &mut Context, node: NodeId) -> Result {
            cx.get_mut::<Self>(node).map(drop)
        }
    }
    let mut world = World::default();
    world.spawn(Restless);
    world.settle();
    assert!(matches!(only_fault(&mut world).error, Error::Limit { .. }));
}
