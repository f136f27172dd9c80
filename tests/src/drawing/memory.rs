//! What nodes and frames cost on the heap.

use viewfinder_core::internal::frame::FrameContents;
use viewfinder_core::*;
use viewfinder_heap::measure;
use viewfinder_input::{Collider, Picking};
use viewfinder_ui::Text;

use super::blank;

/// Boxes of 10 to 50 units, scattered over a large canvas of which a camera shows a screenful.
fn scatter(world: &mut World, count: usize) -> CanvasId {
    let (board, mut random) = (world.add_canvas(10_000.0, 10_000.0).unwrap(), Random::new(1));
    world.spawn(Camera::new(board).cropped(Rect::new(0.0, 0.0, 1280.0, 720.0)));
    for _ in 0..count {
        let (shape, at) =
            (Shape::rect(random.range(10.0..50.0), random.range(10.0..50.0), Color::RED), random.unit());
        world.spawn((shape, Collider::rect())).on(board).at(at * 10_000.0, random.unit() * 10_000.0);
    }
    world.settle();
    board
}

#[test]
fn a_plain_node_takes_at_most_400_bytes_with_the_pick_index_and_the_compositor() {
    // One count is just past a power of two, where a list that doubles is at its worst.
    for count in [66_000, 100_000] {
        let (mut world, mut compositor) = (World::default(), Compositor::new());
        let request = FrameRequest::of(&world);
        compositor.frame(&mut world, request);
        let (_, nodes) = measure(|| scatter(&mut world, count));
        assert!((0..700).any(|along| world.pick(Vec2::splat(along as f32)).is_some()));
        let (quads, caches) = measure(|| compositor.frame(&mut world, request).data().quads.len());
        assert!(quads > 400);

        let [nodes, caches] = [nodes, caches].map(|heap| heap.bytes as f32 / count as f32);
        println!("{count} nodes: {nodes} bytes each in the world, and {caches} in the compositor");
        assert!(caches <= 56.0, "{caches} bytes a node in the compositor");
        assert!(nodes + caches <= 400.0, "{nodes} + {caches} bytes a node");
    }
}

#[test]
fn steady_frames_of_a_moving_window_and_label_allocate_nothing() {
    let (mut world, mut compositor) = (blank(1280.0, 720.0, 1.0, Color::WHITE), Compositor::new());
    let (board, request) = (scatter(&mut world, 5000), FrameRequest::of(&world));
    let window = world.spawn(Camera::new(board)).size(300.0, 300.0).id();
    let label =
        world.spawn((Text::new("Moving"), Group::new().with_opacity(0.5), Interpolated)).on(board).id();
    world.spawn(()).update(move |cx| {
        let place = Vec2::splat((cx.ticks() % 20) as f32 * 10.0);
        cx.set_position(window, place)?;
        cx.set_position(label, place)
    });
    let mut lap = || {
        for _ in 0..40 {
            world.tick();
            assert!(!compositor.frame(&mut world, request.at_tick_fraction(0.5)).is_empty());
        }
    };
    lap();
    assert_eq!(measure(lap).1.allocations, 0);
}

#[test]
fn a_pile_that_moves_as_a_whole_allocates_nothing() {
    let mut world = World::default();
    let pile = world.spawn(()).id();
    for _ in 0..5000 {
        world.spawn(Collider::rect()).child_of(pile).size(30.0, 30.0);
    }
    let mut sway = |steps| {
        for step in 0..steps {
            world.set_position(pile, Vec2::splat(1.0 + (step % 2) as f32)).unwrap();
            world.settle();
            assert!(world.pick(Vec2::splat(10.0)).is_some());
        }
    };
    sway(6);
    assert_eq!(measure(|| sway(4)).1.allocations, 0);
}
