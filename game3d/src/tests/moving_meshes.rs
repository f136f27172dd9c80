//! Moves reach drawing and picking only when those need them, and neither may notice.

use super::support::*;
use crate::space::transform_tree::{Reader, TransformTree, refresh};

fn place(random: &mut Random) -> Vec3 {
    vec3(random.range(-9.0..9.0), random.range(-5.0..5.0), random.range(-30.0..0.0))
}

/// Cubes, of which every fifth hangs under the one before.
fn cubes(world: &mut World, random: &mut Random, count: usize) -> Vec<NodeId> {
    let cubes: Vec<_> = (0..count).map(|_| world.spawn(Mesh::cube(1.0)).at_3d(place(random)).id()).collect();
    world.settle();
    for pair in cubes.chunks_exact(5) {
        world.set_parent(pair[1], pair[0], Keep::World).unwrap();
    }
    cubes
}

/// Mostly short steps, which stay within a mesh's slack for a while.
fn stir(world: &mut World, random: &mut Random, cubes: &[NodeId]) {
    for (at, &cube) in cubes.iter().enumerate().filter(|(at, _)| at % 3 > 0) {
        match random.range(0..40) {
            0 => world.rotate_3d(cube, Quat::from_rotation_z(0.2)),
            1 => world.set_world_position_3d(cube, place(random)),
            _ => world.translate_3d(cube, Vec2::from_angle(at as f32).extend(0.3) * 0.1),
        }
        .unwrap();
    }
}

#[test]
fn a_pick_finds_meshes_that_drift_and_turn_where_the_last_settle_left_them() {
    let (Studio { mut world, eye, .. }, random) = (Studio::new(), &mut Random::new(1));
    let (cubes, shape) = (cubes(&mut world, random, 300), Shape3d::cuboid(1.0, 1.0, 1.0).unwrap());
    let mut hits = 0;
    for round in 0..30 {
        stir(&mut world, random, &cubes);
        // As physics does in the course of a tick.
        if round % 3 == 0 {
            refresh(&mut world);
        }
        world.settle();
        let pose = |&it| {
            collision::Pose::new(world.world_position_3d(it).unwrap(), world.world_rotation_3d(it).unwrap())
        };
        let settled: Vec<_> = cubes.iter().map(|it| (*it, shape.at(pose(it)).unwrap())).collect();
        if round % 4 == 0 {
            stir(&mut world, random, &cubes);
            refresh(&mut world);
        }
        for _ in 0..30 {
            hits += usize::from(assert_picks_nearest(&world, eye, place(random), &settled, round));
        }
    }
    assert!(hits > 300, "{hits}");
}

#[test]
fn a_frame_after_many_settles_draws_every_mesh_where_it_is() {
    let (mut studio, random) = (Studio::new(), &mut Random::new(2));
    studio.world.set_position_3d(studio.eye, Vec3::Z * 200.0).unwrap();
    let cubes = cubes(&mut studio.world, random, 100);
    for settles in [1, 3, 1, 7] {
        for _ in 0..settles {
            stir(&mut studio.world, random, &cubes);
            studio.world.settle();
        }
        let drawn = drawn(&studio.pass());
        assert_eq!(drawn.len(), cubes.len());
        assert!(cubes.iter().all(|&cube| drawn.contains(&studio.world.world_position_3d(cube).unwrap())));
        assert!(!studio.compositor.needs_frame(&studio.world));
    }
}

#[test]
fn a_move_in_sight_asks_for_a_frame_wherever_it_is_among_moves_out_of_sight() {
    let mut studio = Studio::new();
    let spawn =
        |at| studio.world.spawn(Mesh::cube(1.0)).at_xyz(if at == 0 { 0.0 } else { 500.0 }, 0.0, 0.0).id();
    let cubes: Vec<_> = (0..30).map(spawn).collect();
    studio.world.spawn(AmbientLight::default());
    studio.pass();
    for first in 0..cubes.len() {
        for &cube in cubes.iter().cycle().skip(first).take(cubes.len()) {
            studio.world.translate_3d(cube, Vec3::Y * 0.01).unwrap();
        }
        assert_eq!(drawn(&studio.pass()), [studio.world.position_3d(cubes[0]).unwrap()]);
    }
}

#[test]
fn a_world_that_is_never_drawn_keeps_no_list_of_the_meshes_that_are_gone() {
    let mut world = World::default();
    for _ in 0..200 {
        let shot = world.spawn(Mesh::cube(1.0)).id();
        world.settle();
        world.translate_3d(shot, Vec3::X).unwrap();
        world.settle();
        world.despawn(shot);
    }
    assert!(world.resource::<TransformTree>().unwrap().pending_count(Reader::Instances) <= 3);
}
