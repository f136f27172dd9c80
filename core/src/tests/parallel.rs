//! The parallel update gives the same world at any number of threads.

use super::*;

struct Cell {
    age: u32,
    friend: NodeId,
}

impl Component for Cell {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.age);
    }
}

fn live(worker: &mut Worker, cell: &mut Cell) -> Result {
    cell.age += worker.random().range(0..3);
    let goal = worker.world_position_of(cell.friend).unwrap_or_default() + worker.random().direction();
    worker.set_position(worker.position().lerp(goal, 0.1))?;
    match worker.random().range(0..20) {
        0 => worker.despawn(cell.friend),
        1 => worker.spawn((Cell { age: 0, friend: worker.node() }, Transform::at(goal.x, goal.y))),
        2 => worker.send(cell.age),
        _ => {}
    }
    Ok(())
}

fn colony(cx: &mut Context) -> Result {
    let first = cx.spawn(()).update(|cx| cx.par_for_each(live)).id();
    (0..1500).fold(first, |friend, x| {
        let friend = if x == 0 { NodeId::default() } else { friend };
        cx.spawn(Cell { age: 0, friend }).at(x as f32, 0.0).id()
    });
    cx.add_service(Score(0))?;
    let mix =
        |cx: &mut Context, age: &u32| cx.service_mut::<Score>().map(|s| s.0 = s.0.wrapping_mul(31) ^ age);
    cx.listen(first, mix).map(drop)
}

#[test]
fn cells_that_move_breed_and_die_end_the_same_on_any_number_of_threads() -> Result {
    let run = |threads, seed| -> Result<_> {
        let mut world = World::builder().threads(threads).seed(seed).scene(colony).build()?;
        world.run_ticks(8);
        assert_no_faults(&mut world);
        Ok(world.state_hash())
    };
    assert_eq!([run(2, 0)?, run(5, 0)?, run(0, 0)?], [run(1, 0)?; 3]);
    assert_ne!(run(2, 1)?, run(2, 0)?);
    assert!(matches!(run(100_000, 0), Err(Error::Limit { .. })));
    Ok(())
}

#[test]
fn what_is_asked_for_happens_afterwards_in_the_loops_order() -> Result {
    let mut world = World::builder().threads(3).build()?;
    let nodes: Vec<_> = (0..1000).map(|health| world.spawn(Health(health)).id()).collect();
    world.set_active(nodes[0], false)?;
    world.par_for_each(|worker, health: &mut Health| {
        worker.despawn(worker.node());
        worker.spawn(Health(health.0 + 1000));
        worker.set_position(Vec2::ONE)
    })?;
    let root = world.node();
    let left = world.children(root).map(|node| world.get::<Health>(node).unwrap().0);
    assert!(left.eq([0].into_iter().chain(1001..2000)));
    Ok(())
}

#[test]
fn every_component_has_its_turn_and_the_first_failure_is_returned() -> Result {
    let mut world = World::builder().threads(2).build()?;
    (0..1000).for_each(|health| _ = world.spawn(Health(health)));
    let result =
        world.par_for_each(|worker, health: &mut Health| match std::mem::replace(&mut health.0, 7) {
            300 => panic!("first"),
            301 | 900 => worker.set_position(Vec2::NAN),
            _ => Ok(()),
        });
    assert!(matches!(result, Err(Error::Panic(message)) if &*message == "first"));
    assert!(world.iter::<Health>().all(|(_, health)| health.0 == 7));
    Ok(())
}

#[test]
fn updated_components_hear_that_they_changed() -> Result {
    struct Mirrored(f32);
    impl Component for Mirrored {
        fn changed(cx: &mut Context, node: NodeId) -> Result {
            cx.set_rotation(node, cx.get::<Self>(node)?.0)
        }
    }
    let mut world = World::default();
    let nodes: Vec<_> = (0..300).map(|_| world.spawn(Mirrored(0.0)).id()).collect();
    world.settle();
    world.par_for_each(|_, mirrored: &mut Mirrored| {
        mirrored.0 = 2.0;
        Ok(())
    })?;
    world.settle();
    assert!(nodes.iter().all(|&node| world.rotation(node).is_ok_and(|rotation| rotation == 2.0)));
    Ok(())
}
