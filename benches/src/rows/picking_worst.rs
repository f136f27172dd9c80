//! The worst cases for the pick index, at three sizes each. A step moves things, settles and picks ten times.

use viewfinder_core::{Camera, CanvasId, NodeId, Random, Rect, Vec2, World};
use viewfinder_input::{Collider, Picking};

use crate::{Failure, Scaling, Step};

pub const ONE_SPOT: Scaling = Scaling { name: "worst-one-spot", usual_size: 1000, build: one_spot };
pub const ALL_MOVING: Scaling = Scaling { name: "worst-all-moving", usual_size: 1000, build: all_moving };
pub const HUGE_AND_TINY: Scaling =
    Scaling { name: "worst-huge-and-tiny", usual_size: 1000, build: huge_and_tiny };
pub const CAMERAS: Scaling = Scaling { name: "worst-cameras", usual_size: 10, build: cameras };

fn scatter(world: &mut World, canvas: CanvasId, count: usize, area: Vec2, side: f32) -> Vec<NodeId> {
    let mut random = Random::new(1);
    let places = (0..count).map(|_| random.point_in(Rect::from_size(area)));
    places.map(|at| world.spawn(Collider::rect()).on(canvas).at(at.x, at.y).size(side, side).id()).collect()
}

fn swaying(mut world: World, movers: Vec<NodeId>, area: Vec2) -> Result<Step, Failure> {
    let (mut random, mut step) = (Random::new(2), Vec2::new(3.0, 2.0));
    Ok(Box::new(move || {
        step = -step;
        movers.iter().for_each(|&node| _ = world.translate(node, step));
        world.settle();
        for _ in 0..10 {
            std::hint::black_box(world.pick(random.point_in(Rect::from_size(area))));
        }
    }))
}

/// All in one place, and all moving.
fn one_spot(count: usize) -> Result<Step, Failure> {
    let mut world = World::default();
    let screen = world.screen();
    let nodes = scatter(&mut world, screen, count, Vec2::ONE, 30.0);
    swaying(world, nodes, Vec2::splat(40.0))
}

fn all_moving(count: usize) -> Result<Step, Failure> {
    let area = Vec2::splat((count as f32 * 1000.0).sqrt());
    let mut world = World::builder().size(area.x, area.y).build()?;
    let screen = world.screen();
    let nodes = scatter(&mut world, screen, count, area, 30.0);
    swaying(world, nodes, area)
}

/// One node that covers them all moves, under nodes of a pixel.
fn huge_and_tiny(count: usize) -> Result<Step, Failure> {
    let mut world = World::default();
    let (screen, area) = (world.screen(), world.screen_size());
    let huge = world.spawn(Collider::rect()).at(-1e6, -1e6).size(2e6, 2e6).id();
    scatter(&mut world, screen, count, area, 1.0);
    swaying(world, vec![huge], area)
}

/// Every camera moves, and each shows the same thousand nodes.
fn cameras(count: usize) -> Result<Step, Failure> {
    let (mut world, mut random) = (World::default(), Random::new(3));
    let (board, area) = (world.add_canvas(1000.0, 1000.0)?, world.screen_size());
    scatter(&mut world, board, 1000, Vec2::splat(1000.0), 30.0);
    let places = (0..count).map(|_| random.point_in(Rect::from_size(area)));
    let cameras =
        places.map(|at| world.spawn(Camera::new(board)).at(at.x, at.y).size(100.0, 100.0).id()).collect();
    swaying(world, cameras, area)
}
