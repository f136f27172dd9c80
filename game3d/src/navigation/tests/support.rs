pub use glam::{Quat, Vec3, Vec3Swizzles, vec3};
pub use viewfinder_core::*;

pub use crate::navigation::*;
pub use crate::{BodyFilter, BodySettings, Bounds3d, Character, Collider3d, Physics3d, Space3d, Spawn3d};

/// Coarse ticks keep long walks quick in an unoptimised build.
pub const TICK_RATE: u32 = 20;

pub fn world() -> World {
    World::builder().tick_rate(TICK_RATE).threads(1).build().unwrap()
}

/// A grid of squares of one metre: `#` is a wall, and a digit is a cost.
pub fn grid(rows: &[&str]) -> NavGrid {
    let square = |x: u32, y: u32| rows[y as usize].as_bytes()[x as usize];
    let mut grid =
        NavGrid::from_fn(rows[0].len() as u32, rows.len() as u32, 1.0, |x, y| square(x, y) != b'#').unwrap();
    for (x, y) in (0..grid.rows()).flat_map(|y| (0..rows[0].len() as u32).map(move |x| (x, y))) {
        if square(x, y).is_ascii_digit() {
            grid.set_cost(x, y, f32::from(square(x, y) - b'0')).unwrap();
        }
    }
    grid
}

/// A world whose walkable ground is these rectangles, for agents of radius 0.4.
pub fn rooms(rooms: &[Rect]) -> World {
    let mut world = world();
    world.spawn(NavSurface::polygons(rooms.iter().map(|room| room.corners()), 0.4));
    world
}

/// A box between two corners.
pub fn block(world: &mut World, a: [f32; 3], b: [f32; 3]) -> NodeId {
    let bounds = Bounds3d::from_corners(a.into(), b.into());
    let size = bounds.size();
    world.spawn(Collider3d::cuboid(size.x, size.y, size.z)).at_3d(bounds.center()).id()
}

/// A plank whose top runs from one point to another.
pub fn ramp(world: &mut World, from: Vec3, to: Vec3, width: f32) {
    let along = (to - from).normalize();
    let across = along.cross(Vec3::Y).normalize();
    let rotation = Quat::from_mat3(&glam::Mat3::from_cols(along, across.cross(along), across));
    let center = from.midpoint(to) - rotation * Vec3::Y * 0.05;
    world.spawn(Collider3d::cuboid(from.distance(to), 0.1, width)).at_3d(center).rotated_3d(rotation);
}

/// A 2D agent of radius 0.4 that walks 4 a second.
pub fn agent(world: &mut World, x: f32, y: f32) -> NodeId {
    world.spawn(NavAgent::new(0.4, 4.0)).at(x, y).id()
}

/// A block of agents a metre apart, from a corner.
pub fn troop(world: &mut World, corner: Vec2, rows: usize, count: usize) -> Vec<NodeId> {
    (0..count).map(|at| agent(world, corner.x + (at / rows) as f32, corner.y + (at % rows) as f32)).collect()
}

pub fn status(world: &World, agent: NodeId) -> AgentStatus {
    world.agent(agent).unwrap().status()
}

/// Runs until nothing moves, and returns the seconds that took. `watch` is called after each tick.
#[track_caller]
pub fn run_to_rest(world: &mut World, most_seconds: u32, mut watch: impl FnMut(&mut World)) -> f32 {
    let mut ticks = 0;
    while ticks == 0 || !world.is_idle() {
        assert!(ticks < most_seconds * TICK_RATE, "something still moves after {most_seconds} s");
        world.tick();
        watch(world);
        ticks += 1;
    }
    let faults = world.take_faults();
    assert!(faults.is_empty(), "{faults:?}");
    ticks as f32 / TICK_RATE as f32
}

/// The least distance between any two of these 2D nodes.
pub fn least_distance(world: &World, nodes: &[NodeId]) -> f32 {
    let mut points: Vec<Vec2> = nodes.iter().map(|&node| world.position(node).unwrap()).collect();
    points.sort_by(|a, b| a.x.total_cmp(&b.x));
    let mut least = f32::INFINITY;
    for (index, point) in points.iter().enumerate() {
        for other in &points[index + 1..] {
            if other.x - point.x > least {
                break;
            }
            least = least.min(point.distance(*other));
        }
    }
    least
}
