//! A level of hills with huts, as a mesh and as a height field.

use std::hint::black_box;
use std::time::Instant;

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use parry3d::query::{Ray as PeerRay, RayCast};
use parry3d::shape::TriMesh;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use viewfinder_game3d::collision::{CollisionError, HeightField, Pose, Ray, Shape3d, TriangleMesh, cast_ray};

use super::movers::{Field, Ours, Walkers, compare_controllers};
use super::sweeps::peer_vector;
use crate::{Failure, Row, Scaling, Step, Timer, Times};

pub const ROWS: &[Row] = &[
    Row::new("mesh-build", "parry3d's TriMesh", build).target(2.0),
    Row::new("mesh-rays", "parry3d", rays).target(2.0),
    Row::new("mesh-movers", "rapier3d's character controller", |timer| movers(timer, false)).target(20.0),
    Row::new("field-movers", "rapier3d's character controller", |timer| movers(timer, true)).target(30.0),
];

pub const SCALING: Scaling = Scaling { name: "scaling-level", usual_size: 100, build: scaled_level };

/// With its huts, a level of this many cells along a side has 140,000 triangles.
const CELLS: u32 = 256;
const HUTS: u32 = 558;
const RAYS: usize = 16_384;

struct Level {
    hills: HeightField,
    /// Each hut's size and pose.
    huts: Vec<(Vec3, Pose)>,
}

impl Level {
    fn new(cells: u32) -> Result<Self, CollisionError> {
        let random = &mut Pcg64Mcg::seed_from_u64(5);
        let hills = HeightField::from_fn(cells + 1, cells + 1, 1.0, |at| {
            let broad = Vec2::from_angle(at.x * 0.05).y * Vec2::from_angle(at.y * 0.04).x;
            4.0 * broad + Vec2::from_angle(at.x * 0.17 + at.y * 0.13).y + random.random_range(-0.02..0.02)
        })?;
        let mut level = Self { hills, huts: Vec::new() };
        for _ in 0..u64::from(HUTS) * u64::from(cells * cells) / u64::from(CELLS * CELLS) {
            let size = vec3(random.random_range(2.0..5.0), 7.0, random.random_range(2.0..5.0));
            let turn = Quat::from_rotation_y(random.random_range(0.0..std::f32::consts::TAU));
            level.huts.push((size, Pose::new(level.place(random), turn)));
        }
        Ok(level)
    }

    /// A point of the ground, well within the edge.
    fn place(&self, random: &mut Pcg64Mcg) -> Vec3 {
        let edge = self.hills.size().x / 2.0 - 20.0;
        let at = vec2(random.random_range(-edge..edge), random.random_range(-edge..edge));
        vec3(at.x, self.hills.height_at(at).unwrap_or(0.0), at.y)
    }

    /// The hills, and for each hut a box that is half buried and a pointed roof.
    fn triangles(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let row = self.hills.dimensions().x;
        let mut vertices: Vec<Vec3> =
            (0..row * row).filter_map(|at| self.hills.sample(at % row, at / row)).collect();
        let cells = (0..row * (row - 1)).filter(|at| at % row < row - 1);
        let mut triangles: Vec<_> =
            cells.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]).collect();
        for &(size, Pose { position, rotation }) in &self.huts {
            let first = vertices.len() as u32;
            let around = [(-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5)];
            let corners = [-0.5, 0.5].into_iter().flat_map(|y| around.map(|(x, z)| vec3(x, y, z)));
            vertices.extend(corners.chain([Vec3::Y * 0.7]).map(|it| position + rotation * (it * size)));
            let walls = (0..4)
                .map(|a| (a, (a + 1) % 4))
                .flat_map(|(a, b)| [[a, b, b + 4], [a, b + 4, a + 4], [a + 4, b + 4, 8]]);
            let all = walls.chain([[0, 2, 1], [0, 3, 2], [4, 5, 6], [4, 6, 7]]);
            triangles.extend(all.map(|triangle| triangle.map(|at| first + at)));
        }
        (vertices, triangles)
    }

    /// Capsules between the huts. On the height field the huts are boxes.
    fn with_walkers(&self, count: usize, is_field: bool) -> Result<Field, CollisionError> {
        let solids = if is_field {
            let huts =
                self.huts.iter().map(|&(size, pose)| Ok((Shape3d::cuboid(size.x, size.y, size.z)?, pose)));
            huts.chain([Ok((self.hills.clone().into(), Pose::IDENTITY))])
                .collect::<Result<_, CollisionError>>()?
        } else {
            let (vertices, triangles) = self.triangles();
            vec![(Shape3d::mesh(vertices, triangles)?, Pose::IDENTITY)]
        };
        let is_indoors = |point: Vec3| {
            let is_in = |(size, pose): &(Vec3, Pose)| {
                (pose.rotation.inverse() * (point - pose.position)).abs().cmplt(size / 2.0).all()
            };
            self.huts.iter().filter(|hut| hut.1.position.distance_squared(point) < 25.0).any(is_in)
        };
        let outdoors = |random: &mut Pcg64Mcg| loop {
            let point = self.place(random);
            if !is_indoors(point) {
                break point + Vec3::Y;
            }
        };
        let shapes = [Shape3d::capsule(0.3, 1.8)?, Shape3d::capsule(0.33, 1.86)?];
        Field::with_walkers(solids, shapes, count, &mut Pcg64Mcg::seed_from_u64(6), outdoors)
    }
}

/// Each side is handed lists of its own, and its result is dropped, off the clock.
fn build(timer: &mut Timer) -> Result<Times, Failure> {
    fn time<V: Clone, T>(
        timer: &mut Timer,
        side: &str,
        lists: &(Vec<V>, Vec<[u32; 3]>),
        build: fn(Vec<V>, Vec<[u32; 3]>) -> T,
    ) -> f64 {
        timer.time_custom(side, |count| {
            let once = |_| {
                let ((vertices, triangles), start) = (lists.clone(), Instant::now());
                let _built = black_box(build(vertices, triangles));
                start.elapsed()
            };
            (0..count).map(once).sum()
        })
    }
    let sides = RayCases::new()?;
    let ours = Level::new(CELLS)?.triangles();
    let theirs = (ours.0.iter().copied().map(peer_vector).collect(), ours.1.clone());
    let times = Times::new(
        time(timer, "ours", &ours, TriangleMesh::new),
        time(timer, "parry3d", &theirs, TriMesh::new),
    );
    Ok(times.note(format!("{} triangles", sides.theirs.indices().len())))
}

/// Both sides' colliders, and rays on which they agree: from 5 to 60 m above the ground, at points up to 85 m away.
struct RayCases {
    ours: Shape3d,
    theirs: TriMesh,
    rays: Vec<(Ray, PeerRay)>,
}

impl RayCases {
    fn new() -> Result<Self, Failure> {
        let (level, random) = (Level::new(CELLS)?, &mut Pcg64Mcg::seed_from_u64(7));
        let (vertices, triangles) = level.triangles();
        let theirs = TriMesh::new(vertices.iter().copied().map(peer_vector).collect(), triangles.clone())?;
        let mut cases = Self { ours: Shape3d::mesh(vertices, triangles)?, theirs, rays: Vec::new() };
        let mut disputed = 0;
        for _ in 0..RAYS {
            let [x, y, z] = [-60.0, 5.0, -60.0].map(|least| random.random_range(least..60.0));
            let ray = Ray::new(level.place(random) + vec3(x, y, z), -vec3(x, y, z))?;
            let peer_ray = PeerRay::new(peer_vector(ray.origin()), peer_vector(ray.direction()));
            let ours = cast_ray(&ray, &cases.ours.at(Vec3::ZERO)?).ok_or("a ray of ours misses the level")?;
            let theirs = cases.theirs.cast_local_ray(&peer_ray, f32::MAX, true);
            disputed += usize::from(theirs.is_none_or(|theirs| (theirs - ours.distance).abs() > 0.002));
            cases.rays.push((ray, peer_ray));
        }
        // A ray that grazes a silhouette can go either way.
        if disputed > RAYS / 2000 { Err(format!("{disputed} rays end elsewhere").into()) } else { Ok(cases) }
    }
}

/// Each side finds the distance and the normal.
fn rays(timer: &mut Timer) -> Result<Times, Failure> {
    let RayCases { ours, theirs, rays } = RayCases::new()?;
    let ours = ours.at(Vec3::ZERO)?;
    let ours_ns = timer.time("ours", || rays.iter().for_each(|(ray, _)| _ = black_box(cast_ray(ray, &ours))));
    let peer_ns = timer.time("parry3d", || {
        rays.iter()
            .for_each(|(_, ray)| _ = black_box(theirs.cast_local_ray_and_get_normal(ray, f32::MAX, true)));
    });
    Ok(Times::new(ours_ns / RAYS as f64, peer_ns / RAYS as f64))
}

fn movers(timer: &mut Timer, is_field: bool) -> Result<Times, Failure> {
    compare_controllers(timer, &Level::new(CELLS)?.with_walkers(1000, is_field)?)
}

/// Walkers on a mesh that grows with their number.
fn scaled_level(count: usize) -> Result<Step, Failure> {
    let cells = (f64::from(CELLS) * (count as f64 / 1000.0).sqrt()) as u32;
    let mut ours = Ours::new(&Level::new(cells)?.with_walkers(count, false)?, count, false)?;
    (0..30).for_each(|_| ours.tick());
    Ok(Box::new(move || ours.tick()))
}
