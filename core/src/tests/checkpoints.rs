use super::game::{self, assert_same, play};
use super::{Log, assert_no_faults};
use crate::*;

#[test]
fn a_restored_checkpoint_runs_on_as_the_straight_run_did() -> Result {
    for seed in 0..12 {
        let mut world = game::world(seed);
        world.run_ticks(60 + 10 * seed);
        let (early, at_first) = (world.checkpoint()?, world.state_hash());
        let straight = play(&mut world, 50);
        let (late, at_last) = (world.checkpoint()?, world.state_hash());
        for _ in 0..2 {
            world.restore(&early)?;
            assert_eq!(world.state_hash(), at_first);
            assert_same(&straight, &play(&mut world, 50), seed);
        }
        world.restore(&early)?;
        world.restore(&late)?;
        assert_eq!(world.state_hash(), at_last);
        assert_no_faults(&mut world);
    }
    Ok(())
}

#[test]
fn taking_checkpoints_changes_nothing() -> Result {
    let (mut plain, mut watched, mut kept) = (game::world(3), game::world(3), Vec::new());
    for _ in 0..100 {
        kept.push(watched.checkpoint()?);
        assert_eq!(play(&mut plain, 1), play(&mut watched, 1));
    }
    Ok(())
}

fn why_not(world: &mut World, checkpoint: &Checkpoint) -> String {
    let before = (world.state_hash(), world.elapsed_ticks());
    let error = world.restore(checkpoint).unwrap_err().to_string();
    assert_eq!((world.state_hash(), world.elapsed_ticks()), before);
    error
}

#[test]
fn a_closure_with_captures_is_shared_until_it_runs_and_is_then_named() -> Result {
    let (mut world, log) = (World::default(), Log::default());
    let (heard, mut count) = (log.clone(), 0);
    let counter = move |_: &mut Context, _: &u8| {
        count += 1;
        heard.note(count)
    };
    let node = world.spawn(()).listen(counter).id();
    let checkpoint = world.checkpoint()?;
    world.despawn(node);
    world.tick();
    world.restore(&checkpoint)?;
    world.restore(&checkpoint)?;
    world.send(0_u8);
    world.settle();
    assert_eq!(log.take(), "1");
    assert!(why_not(&mut world, &checkpoint).contains("a_closure_with_captures_is_shared"));
    let later = world.checkpoint()?;
    world.restore(&later)?;
    world.send(0_u8);
    world.settle();
    assert_eq!(log.take(), "2");
    Ok(())
}

#[test]
fn what_cannot_be_cloned_or_undone_is_named_once_it_changes() -> Result {
    struct Fuel(u32);
    impl Component for Fuel {}
    #[derive(Default)]
    struct Tide(u32);
    resource!(Tide, State);

    let mut world = World::default();
    let image = Image::new(2, 2, Color::RED)?;
    let node = world.spawn((Fuel(1), Sprite::new(&image))).id();
    world.resource_mut::<Tide>();
    world.embed_asset("a.ron", b"(version: 1, nodes: [])");
    world.start_task(|task| async move {
        task.seconds(100.0).await;
        Ok(())
    })?;
    type Change<'a> = &'a dyn Fn(&mut World);
    let changes: [(&str, Change<'_>); 5] = [
        ("a task", &|world| world.tick()),
        ("Fuel", &|world| world.get_mut::<Fuel>(node).unwrap().0 += 1),
        ("Tide", &|world| world.resource_mut::<Tide>().0 += 1),
        ("an image", &|_| image.write(0, 0, 1, 1, &[0; 4]).unwrap()),
        ("assets", &|world| drop(world.load_now::<SceneFile>("a.ron"))),
    ];
    for (name, change) in changes {
        let checkpoint = world.checkpoint()?;
        world.translate(node, Vec2::X)?;
        world.restore(&checkpoint)?;
        change(&mut world);
        let why = why_not(&mut world, &checkpoint);
        assert!(why.contains(name), "{why}");
    }
    assert_eq!((world.get::<Fuel>(node)?.0, world.position(node)?), (2, Vec2::ZERO));
    Ok(())
}

#[test]
fn a_checkpoint_of_another_world_or_run_is_refused() -> Result {
    let mut world = game::world(0);
    let checkpoint = world.checkpoint()?;
    assert!(why_not(&mut game::world(0), &checkpoint).contains("another world"));
    world.reset(0);
    assert!(why_not(&mut world, &checkpoint).contains("reset"));
    Ok(())
}

#[test]
fn a_checkpoint_does_not_make_an_asset_arrive_sooner() -> Result {
    let mut world = World::default();
    world.embed_asset("a.ron", b"(version: 1, nodes: [])");
    let handle = world.load::<SceneFile>("a.ron");
    let node = world.spawn(handle).id();
    assert!(world.checkpoint().is_err());
    world.tick();
    let _checkpoint = world.checkpoint()?;
    world.despawn(node);
    world.tick();
    assert!(world.load::<SceneFile>("a.ron").is_loading());
    Ok(())
}
