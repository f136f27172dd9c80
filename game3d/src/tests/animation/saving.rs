use super::gltf::Gltf;
use super::*;
use crate::deformation::posed_mesh;

fn give_order(cx: &mut Context) -> Result {
    let (walkers, models) = (cx.find_all("walker"), cx.find_all("model"));
    let (walker, model) = (*cx.random().choose(&walkers).unwrap(), *cx.random().choose(&models).unwrap());
    let clip =
        Animation::clip(cx.random().choose(&["Raise", "Step"]).unwrap()).speed(cx.random().range(-1.0..2.0));
    match cx.random().range(0..7) {
        0 | 1 => cx.animator(walker)?.play(clip),
        2 => cx.animator(walker)?.on_layer("top")?.play(clip.then(Animation::none())),
        3 => cx.animator(walker)?.set_ik(Ik::reach("hand", model)),
        4 => cx.animator(model)?.play(Animation::blend([(0.0, "same"), (1.0, "#0")]).at(0.3)),
        5 => cx.animator(model)?.play(Animation::clip("same#2").once()),
        _ => {
            let mut animator = cx.animator(walker)?;
            animator.set_paused(!animator.is_paused())
        }
    }
}

fn troupe(seed: u64, file: &'static [u8]) -> World {
    let scene = move |cx: &mut Context| {
        register_3d_components(cx);
        cx.register_function("give_order", give_order);
        cx.embed_asset("a.glb", file);
        cx.spawn(Collider3d::cuboid(50.0, 0.0, 50.0)).rotated_3d(Quat::from_rotation_z(0.1));
        let (shared, model) =
            ((figure(), Clips::new([raise(), slide("Step", 0.4, Vec3::Z)])?), cx.load_now::<Model>("a.glb"));
        let animator =
            Animator::playing("Step").root_motion(RootMotion::of("hips")).ik(Ik::foot("left foot"));
        let animator = animator.layer(AnimationLayer::new("top").additive().only("arm"));
        let blade = super::drawing::blade();
        for x in [0.0, 2.0, 4.0] {
            let body = (Collider3d::capsule(0.3, 1.8), BodySettings::character(Character::new()));
            let body = cx.spawn(body).at_xyz(x, 1.4, 0.0).id();
            let walker = (shared.clone(), animator.clone(), blade.clone(), Child(Socket::new("head")));
            cx.spawn(walker).name("walker").child_of(body).at_xyz(0.0, -0.9, 0.0);
            cx.spawn(model.clone()).name("model").at_xyz(x, 0.0, 5.0);
        }
        cx.every(Delay::Ticks(2), give_order).map(drop)
    };
    World::builder().seed(seed).scene(scene).build().unwrap()
}

/// The hashes, and the vertices of every mesh in the world, now and in the next ticks.
fn play(world: &mut World) -> Vec<(TypeHashes, Vec<Vec3>)> {
    let ticks = (0..20).map(|tick| {
        if tick > 0 {
            world.tick()
        } else {
            world.settle()
        }
        let vertices = |node| {
            let (mesh, place) = (posed_mesh(world, node).ok()?, world.world_transform_3d(node).ok()?);
            Some(mesh.positions.into_iter().map(move |at| place.transform_point3(at)))
        };
        (world.state_hashes(), world.nodes().filter_map(vertices).flatten().collect())
    });
    ticks.collect()
}

#[test]
fn a_restored_checkpoint_and_a_loaded_game_have_the_poses_of_the_straight_run() -> Result {
    for seed in 1..7 {
        let file = &*Gltf::random(seed).to_glb().leak();
        let mut world = troupe(seed, file);
        world.run_ticks(30 + 7 * seed);
        let (checkpoint, game) = (world.checkpoint()?, SavedGame::of(&world, world.stage())?);
        let straight = play(&mut world);
        world.restore(&checkpoint)?;
        let mut other = troupe(seed + 50, file);
        other.load_game(&SavedGame::from_bytes(&game.to_bytes())?)?;
        for (how, world) in [("restored", &mut world), ("loaded", &mut other)] {
            for (tick, (straight, again)) in straight.iter().zip(play(world)).enumerate() {
                assert_eq!(
                    straight.0.first_difference(&again.0),
                    None,
                    "seed {seed}, {how}, {tick} ticks on"
                );
                assert!(straight.1 == again.1, "seed {seed}, {how}, {tick} ticks on");
            }
            assert_no_faults(world);
        }
    }
    Ok(())
}

#[test]
fn characters_have_the_same_bits_on_every_system() {
    assert_hash_everywhere(troupe(1, Gltf::random(1).to_glb().leak()), 200, "bbed361ddf908c49");
}
