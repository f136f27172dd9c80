//! Checkpoints and saved games of worlds in which bodies pile up, walk, ride and follow.

use super::support::*;

fn stir(cx: &mut Context) -> Result {
    let nodes: Vec<_> = cx.find_tagged("loose");
    let some = cx.random().choose(&nodes).copied().unwrap_or_default();
    let at = vec3(cx.random().range(-2.0..2.0), cx.random().range(0.5..3.0), cx.random().range(-2.0..2.0));
    let mut spawn =
        |collider, settings| cx.spawn((collider, settings, Transform3d::from(at))).tag("loose").try_id();
    match (at.x.to_bits() >> 4) % 12 {
        0 => {
            let corners = [Vec3::X, Vec3::Y, Vec3::Z, at * -0.3].map(|corner| corner * 0.5);
            spawn(Collider3d::hull(ConvexHull::new(&corners)?), BodySettings::moving()).map(drop)
        }
        1 | 2 => spawn(Collider3d::sphere(0.4), BodySettings::moving()).map(drop),
        3 | 4 => {
            let crate_ = spawn(Collider3d::cuboid(0.8, 0.8, 0.8), BodySettings::moving())?;
            cx.set_angular_velocity(crate_, at * 0.3)
        }
        5 => {
            let walker = spawn(Collider3d::capsule(0.3, 1.6), BodySettings::character(Character::default()))?;
            let goal = if cx.is_alive(some) { SteeringGoal::Node(some) } else { at.into() };
            cx.insert(walker, Steering::seek(goal, 2.0))
        }
        _ if !cx.is_alive(some) => Ok(()),
        6 => cx.spawn((Follower::new(some).offset(at), Emitter3d::new(Particles::stream(20.0)))).finish(),
        7 => cx.spawn((Eye::default(), Orbit::around(some), Lifetime::seconds(1.0))).finish(),
        8 => cx.set_velocity(some, at),
        10 => Ok(cx.get_mut::<Terrain>(cx.find("hill")?)?.field.raise(vec2(at.x, at.z), 2.0, 0.2)?),
        9 => cx.set_active(some, !cx.is_active(some)),
        _ => {
            cx.despawn(some);
            Ok(())
        }
    }
}

fn yard(seed: u64) -> World {
    let scene = |cx: &mut Context| {
        register_3d_components(cx);
        cx.register_function("stir", stir);
        cx.spawn((Mesh::cuboid(9.0, 1.0, 9.0), Collider3d::fitted())).at_xyz(0.0, -0.5, 0.0);
        cx.spawn((Mesh::cylinder(0.5, 1.0), Collider3d::fitted())).at_xyz(-1.0, 0.5, 1.0);
        let hill = Terrain::new(HeightField::from_fn(7, 7, 1.0, |at| 0.2 - 0.1 * at.length())?);
        cx.spawn((hill, Collider3d::fitted())).name("hill");
        let to_and_fro = Tween::move_by_3d(Vec3::X * 2.0, 1.0).with(Tween::rotate_by_3d(Vec3::Y, 1.0, 1.0));
        cx.spawn((
            Collider3d::cuboid(2.0, 0.2, 2.0),
            BodySettings::kinematic(),
            to_and_fro.ping_pong().forever(),
        ))
        .at_xyz(0.0, 0.1, 0.0);
        cx.every(Delay::Ticks(3), stir).map(drop)
    };
    World::builder().seed(seed).scene(scene).build().unwrap()
}

fn play(world: &mut World) -> Vec<TypeHashes> {
    let hashes = (0..40).map(|_| {
        world.tick();
        world.state_hashes()
    });
    hashes.collect()
}

#[test]
fn a_restored_checkpoint_and_a_loaded_game_run_on_as_the_straight_run_did() -> Result {
    for seed in 0..4 {
        let mut world = yard(seed);
        world.run_ticks(90 + 25 * seed);
        let (checkpoint, game) = (world.checkpoint()?, SavedGame::of(&world, world.stage())?);
        let straight = play(&mut world);
        world.restore(&checkpoint)?;
        let mut other = yard(seed + 50);
        other.run_ticks(60 * (seed % 2));
        other.load_game(&SavedGame::from_bytes(&game.to_bytes())?)?;
        for (how, world) in [("restored", &mut world), ("loaded", &mut other)] {
            for (tick, (straight, again)) in straight.iter().zip(play(world)).enumerate() {
                assert_eq!(straight.first_difference(&again), None, "seed {seed}, {how}, {tick} ticks on");
            }
            assert_no_faults(world);
        }
    }
    Ok(())
}

#[test]
fn a_paused_body_keeps_its_velocity_and_a_transient_one_stays_solid() -> Result {
    let mut world = World::default();
    register_3d_components(&mut world);
    world.spawn((Collider3d::cuboid(1.0, 9.0, 9.0), Transient)).at_xyz(5.0, 0.0, 0.0);
    world.add_scene(|cx: &mut Context| {
        let settings = BodySettings::moving().gravity_scale(0.0);
        let ball = cx.spawn((Collider3d::sphere(0.5), settings)).name("ball").id();
        cx.set_velocity(ball, Vec3::X * 6.0)?;
        cx.set_scene_paused(cx.scene(), true)
    });
    world.run_ticks(10);
    let game = SavedGame::of(&world, world.stage())?;
    world.load_game(&game)?;
    world.run_ticks(10);
    let (ball, scene) = (world.find("ball")?, world.find_scene("main").unwrap());
    assert_eq!(world.position_3d(ball)?, Vec3::ZERO);
    world.set_scene_paused(scene, false)?;
    world.run_ticks(120);
    assert_near(world.position_3d(ball)?, Vec3::X * 4.0, 0.01);
    assert_no_faults(&mut world);
    Ok(())
}

#[test]
fn bodies_have_the_same_bits_on_every_system() {
    assert_hash_everywhere(yard(1), 400, "03d898c958cf13f0");
}
