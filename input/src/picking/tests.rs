//! The two halves of the index, and the way nodes pass between them.

use glam::{Vec2, vec2};
use viewfinder_core::{CanvasId, NodeId, Random, Rect, World};

use super::index::PickIndex;
use crate::{Collider, Picking};

fn has_movers(world: &World, canvas: CanvasId) -> bool {
    !world.resource::<PickIndex>().unwrap().of(canvas).unwrap().movers.is_empty()
}

fn scatter(
    world: &mut World,
    canvas: CanvasId,
    random: &mut Random,
    area: Rect,
    count: usize,
) -> Vec<NodeId> {
    let mut spawn = |index: usize| {
        let (at, side) = (random.point_in(area), [0.5, 12.0, 50.0, 50.0, 700.0][random.range(0..5)]);
        let collider = if index.is_multiple_of(3) { Collider::circle() } else { Collider::rect() };
        world.spawn(collider).on(canvas).at(at.x, at.y).size(side, side * 0.7).order(random.range(0..3)).id()
    };
    let nodes = (0..count).map(&mut spawn).collect();
    world.settle();
    nodes
}

/// Checks a point against a look at every node, and returns how many lie there.
fn check(world: &World, canvas: CanvasId, nodes: &[NodeId], point: Vec2) -> usize {
    let holds = |&node: &NodeId| {
        let (Ok(collider), Ok(placed)) = (world.get::<Collider>(node), world.world_transform(node)) else {
            return false;
        };
        let local = placed.matrix2.inverse() * (point - placed.translation);
        collider.contains(world.size(node).unwrap(), local)
    };
    let mut expected: Vec<_> = nodes.iter().copied().filter(holds).collect();
    expected.sort_by(|&a, &b| world.compare_stacking(b, a).unwrap());
    let found: Vec<_> = world.pick_all_on(canvas, point).iter().map(|hit| hit.node).collect();
    assert_eq!(found, expected, "at {point}");
    assert_eq!(world.pick_on(canvas, point).map(|hit| hit.node), expected.first().copied());
    let near = world.pick_area(canvas, Rect { min: point - 1.0, max: point + 1.0 });
    assert!(expected.iter().all(|node| near.contains(node)), "around {point}");
    expected.len()
}

#[test]
fn crowds_and_piles_that_keep_moving_are_picked_as_by_a_scan() {
    for (seed, (middle, side)) in (0..).zip([(0.0, 40.0), (0.0, 3000.0), (-90_000.0, 300.0), (2e6, 3000.0)]) {
        let (mut world, mut random) = (World::default(), Random::new(seed));
        let canvas = world.add_canvas(1.0, 1.0).unwrap();
        world.set_canvas_rect(canvas, Rect::ZERO.grown(1e7)).unwrap();
        let area = Rect::ZERO.grown(side / 2.0).translated(Vec2::splat(middle));
        let (nodes, mut hits) = (scatter(&mut world, canvas, &mut random, area, 400), 0);
        for _ in 0..15 {
            for &node in &nodes[..300] {
                _ = match random.range(0..200) {
                    0 => Ok(_ = world.despawn(node)),
                    1 => world.set_position(node, vec2(1e30, -3e12)),
                    2..=5 => world.set_scale(node, Vec2::splat([0.0, -1.0, 1.0, 30.0][random.range(0..4)])),
                    6..=15 => world.set_rotation(node, [0.0, 0.7][random.range(0..2)]),
                    16..=40 => world.set_position(node, random.point_in(area)),
                    _ => world.translate(node, random.direction() * side / 30.0),
                };
            }
            world.settle();
            assert!(has_movers(&world, canvas));
            hits += (0..20).map(|_| check(&world, canvas, &nodes, random.point_in(area))).sum::<usize>();
        }
        assert!(hits > 500, "{hits} hits with seed {seed}");
    }
}

#[test]
fn nodes_that_stopped_return_to_the_grid_once_picks_have_paid_for_it() {
    let (mut world, mut random) = (World::default(), Random::new(1));
    let (screen, point) = (world.screen(), vec2(120.0, 120.0));
    let nodes: Vec<_> = (0..100)
        .map(|_| random.point_in(Rect::new(100.0, 100.0, 10.0, 10.0)))
        .map(|at| world.spawn(Collider::rect()).at(at.x, at.y).size(30.0, 30.0).id())
        .collect();
    world.settle();
    assert!(!has_movers(&world, screen));

    for step in [1.0, -1.0].repeat(50) {
        nodes.iter().for_each(|&node| world.translate(node, vec2(step, 0.0)).unwrap());
        world.settle();
        assert_eq!(check(&world, screen, &nodes, point), 100);
        world.settle();
        assert!(has_movers(&world, screen), "they stay while they move");
    }
    for _ in 0..100 {
        assert_eq!(check(&world, screen, &nodes, point), 100);
        world.settle();
    }
    assert!(!has_movers(&world, screen));
}
