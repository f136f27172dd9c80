//! What the tests build their scenes from.

use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

pub use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
pub use rand::RngExt;
use rand::SeedableRng;
pub use rand_pcg::Pcg64Mcg as Random;

pub use crate::collision::*;

pub const DT: f32 = 1.0 / 60.0;
pub const MM: f32 = 0.001;

pub fn seeds(count: u64) -> Range<u64> {
    0..count * std::env::var("COLLISION_SOAK").map_or(1, |factor| factor.parse().unwrap())
}

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub fn random_vector(random: &mut Random, reach: f32) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| random.random_range(-reach..=reach)))
}

/// A quarter are unturned and a quarter turned only about y: parallel edges and faces are the hard cases.
pub fn random_rotation(random: &mut Random) -> Quat {
    match random.random_range(0..4) {
        0 => Quat::IDENTITY,
        1 => Quat::from_rotation_y(random.random_range(-3.0..3.0)),
        _ => Quat::from_scaled_axis(random_vector(random, 3.0)),
    }
}

/// Kinds 0 to 5 are a sphere, a box, a capsule, a mesh, a hull and a height field.
pub fn random_shape(random: &mut Random, kind: u32, sizes: Range<f32>) -> Shape3d {
    let [a, b, c] = std::array::from_fn(|_| random.random_range(sizes.clone()));
    match kind {
        0 => ball(a / 2.0),
        1 => block(a, b, c),
        2 => Shape3d::capsule(a / 3.0, a + b).unwrap(),
        4 => {
            // One corner near each end of each axis keeps it from being a sliver.
            let ends = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
            let corners = ends.map(|end| (end + random_vector(random, 0.4)) * vec3(a, b, c) / 2.0);
            Shape3d::convex_hull(&corners.collect::<Vec<_>>()).unwrap()
        }
        5 => HeightField::from_fn(3, 3, a / 2.0, |_| random.random_range(-b..b) / 2.0).unwrap().into(),
        _ => {
            let vertices = (0..8).map(|_| random_vector(random, sizes.end / 2.0)).collect();
            Shape3d::mesh(vertices, (0..6).map(|at| [at, at + 1, at + 2]).collect()).unwrap()
        }
    }
}

pub fn ball(radius: f32) -> Shape3d {
    Shape3d::sphere(radius).unwrap()
}

pub fn block(x: f32, y: f32, z: f32) -> Shape3d {
    Shape3d::cuboid(x, y, z).unwrap()
}

/// A ball, a box and a capsule, each with the height of its centre when it stands.
pub fn three_shapes(radius: f32) -> [(Shape3d, f32); 3] {
    let capsule = Shape3d::capsule(radius, 4.0 * radius).unwrap();
    [
        (ball(radius), radius),
        (block(2.0 * radius, 2.0 * radius, 2.0 * radius), radius),
        (capsule, 2.0 * radius),
    ]
}

/// A surface of `cells` by `cells` squares, starting at the origin.
pub fn terrain(cells: u32, cell: f32, height: impl Fn(f32, f32) -> f32) -> Shape3d {
    let row = cells + 1;
    let corner = |at: u32| ((at % row) as f32 * cell, (at / row) as f32 * cell);
    let vertices = (0..row * row).map(corner).map(|(x, z)| vec3(x, height(x, z), z)).collect();
    let squares = (0..cells * cells).map(|at| at / cells * row + at % cells);
    let triangles =
        squares.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]).collect();
    Shape3d::mesh(vertices, triangles).unwrap()
}

/// The same ground as a mesh, whose triangles have the same indices.
pub fn as_mesh(field: &HeightField) -> TriangleMesh {
    let [columns, rows] = field.dimensions().to_array();
    let vertices = (0..columns * rows).map(|at| field.sample(at % columns, at / columns).unwrap()).collect();
    let squares = (0..columns * (rows - 1)).filter(|at| at % columns < columns - 1);
    let halves = |at: u32| [[at, at + columns, at + 1], [at + 1, at + columns, at + columns + 1]];
    TriangleMesh::new(vertices, squares.flat_map(halves).collect()).unwrap()
}

/// A world whose floor is at y = 0.
pub fn floored() -> CollisionWorld {
    let mut world = CollisionWorld::new();
    world.fix(block(100.0, 1.0, 100.0), Vec3::NEG_Y * 0.5);
    world
}

pub fn weightless() -> CollisionWorld {
    let mut world = CollisionWorld::new();
    world.set_gravity(Vec3::ZERO).unwrap();
    world
}

pub fn walker() -> BodySettings {
    BodySettings::character(Character::new())
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found} is not within {tolerance} of {expected}");
}

#[track_caller]
pub fn hit(sweep: Result<Sweep, CollisionError>) -> SweepHit {
    match sweep {
        Ok(Sweep::Hit(hit)) => hit,
        other => panic!("{other:?} is no hit"),
    }
}

pub trait Scene {
    fn add(&mut self, shape: Shape3d, pose: impl Into<Pose>, settings: BodySettings) -> BodyId;
    fn fix(&mut self, shape: Shape3d, pose: impl Into<Pose>) -> BodyId;
    fn the(&self, id: BodyId) -> &Body;
    fn at(&self, id: BodyId) -> Vec3;
    fn run(&mut self, ticks: usize);
    /// Walks a body for some ticks, and returns in how many it was on the ground.
    fn march(&mut self, id: BodyId, velocity: Vec3, ticks: usize) -> usize;
    fn state(&self) -> u64;
    fn deepest_overlap(&self) -> f32;
}

impl Scene for CollisionWorld {
    fn add(&mut self, shape: Shape3d, pose: impl Into<Pose>, settings: BodySettings) -> BodyId {
        self.insert(shape, pose, settings).unwrap()
    }

    fn fix(&mut self, shape: Shape3d, pose: impl Into<Pose>) -> BodyId {
        self.add(shape, pose, BodySettings::fixed())
    }

    fn the(&self, id: BodyId) -> &Body {
        self.body(id).unwrap()
    }

    fn at(&self, id: BodyId) -> Vec3 {
        self.the(id).position()
    }

    fn run(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.step(DT).unwrap());
    }

    fn march(&mut self, id: BodyId, velocity: Vec3, ticks: usize) -> usize {
        let grounded = (0..ticks).filter(|_| {
            self.walk(id, velocity).unwrap();
            self.run(1);
            self.the(id).ground().is_some()
        });
        grounded.count()
    }

    fn state(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.hash_state(&mut hasher);
        hasher.finish()
    }

    fn deepest_overlap(&self) -> f32 {
        let mut deepest = 0.0_f32;
        for body in self.bodies().filter(|body| body.settings().kind == BodyKind::Moving) {
            self.overlapping(&body.placed(), QueryFilter::new().except(body.id()), |other| {
                deepest = deepest
                    .max(penetration(&body.placed(), &other.placed()).map_or(0.0, |found| found.depth()));
            });
        }
        deepest
    }
}
