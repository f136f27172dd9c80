//! Navigation in checkpoints, saved games and scene files.

use super::support::*;
use crate::register_3d_components;

/// Gives orders, and builds and pulls down houses.
fn stir(cx: &mut Context) -> Result {
    let (units, houses) = (cx.find_tagged("unit"), cx.find_tagged("house"));
    let at = cx.random().point_in(Rect::new(1.0, 1.0, 10.0, 10.0)).to_3d();
    let some = units[cx.random().range(0..units.len())];
    match cx.random().range(0..6) {
        0 | 1 => units.into_iter().step_by(2).try_for_each(|unit| cx.go_to(unit, at)),
        2 => units.into_iter().skip(1).step_by(2).try_for_each(|unit| cx.go_to(unit, at)),
        3 => cx.hold_agent(some),
        4 => cx.spawn(Collider3d::cuboid(1.0, 4.0, 2.0)).at_3d(at).tag("house").finish(),
        _ => {
            houses.into_iter().take(1).for_each(|house| _ = cx.despawn(house));
            Ok(())
        }
    }
}

fn village(seed: u64) -> World {
    let scene = |cx: &mut Context| {
        register_3d_components(cx);
        cx.register_function("stir", stir);
        cx.spawn(Collider3d::cuboid(12.0, 0.0, 12.0)).at_xyz(6.0, 0.0, 6.0);
        cx.spawn(NavSurface::colliders());
        cx.spawn(NavArea::blocked().rect(1.0, 14.0)).at_xyz(7.0, 0.0, 2.0);
        cx.spawn(NavLink::new(Vec3::NEG_X, Vec3::X).arc(1.0)).at_xyz(7.0, 0.0, 3.0);
        for at in 0..16_u8 {
            cx.spawn(NavAgent::default())
                .at_xyz(1.0 + f32::from(at % 4), 0.0, 1.0 + f32::from(at / 4))
                .tag("unit");
        }
        let hero =
            (Collider3d::capsule(0.3, 1.8), BodySettings::character(Character::new()), NavAgent::default());
        cx.spawn(hero).at_xyz(3.0, 0.9, 8.0).tag("unit");
        cx.every(Delay::Ticks(12), stir).map(drop)
    };
    World::builder().seed(seed).tick_rate(TICK_RATE).scene(scene).build().unwrap()
}

fn play(world: &mut World) -> Vec<TypeHashes> {
    let tick = |_| {
        world.tick();
        world.state_hashes()
    };
    (0..40).map(tick).collect()
}

#[test]
fn a_restored_checkpoint_and_a_loaded_game_walk_on_as_the_straight_run_did() -> Result {
    for seed in 0..super::seeds(4) {
        let mut world = village(seed);
        world.run_ticks(50 + 7 * (seed % 8));
        let (checkpoint, game) = (world.checkpoint()?, SavedGame::of(&world, world.stage())?);
        let straight = play(&mut world);
        world.restore(&checkpoint)?;
        let mut other = village(seed + 50);
        other.load_game(&SavedGame::from_bytes(&game.to_bytes())?)?;
        other.settle();
        for (name, run) in [("restored", &mut world), ("loaded", &mut other)] {
            for (tick, (found, wanted)) in play(run).iter().zip(&straight).enumerate() {
                assert_eq!(found.first_difference(wanted), None, "seed {seed}, {name}, tick {tick}");
            }
            assert!(run.take_faults().is_empty());
        }
    }
    Ok(())
}

#[test]
fn agents_have_the_same_bits_on_every_system() {
    crate::tests::support::assert_hash_everywhere(village(1), 300, "e246fd8f0997f457");
}
