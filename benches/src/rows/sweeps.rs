//! One shape swept at a turned box.

use std::hint::black_box;

use glam::{DMat3, DVec3, Quat, Vec3, Vec4};
use parry3d::math::{Pose as PeerPose, Rotation, Vector};
use parry3d::query::{ShapeCastHit, ShapeCastOptions, cast_shapes};
use parry3d::shape::{Ball, Cuboid, Shape as PeerShape, SharedShape};
use parry3d::utils::Array2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use viewfinder_game3d::collision::{CollisionError, Pose, Shape3d, ShapeKind, Sweep, overlaps, sweep};

use crate::{Failure, Row, Timer, Times};

pub const ROWS: &[Row] = &[
    Row::new("sweep-sphere", "parry3d", |timer| compare(timer, true)).target(30.0),
    Row::new("sweep-box", "parry3d", |timer| compare(timer, false)).target(9.0),
];

/// Too many for a branch predictor to learn.
const CASES: usize = 16_384;
const TOLERANCE: f64 = 2e-4;

/// A box grown by a radius: a sphere has no box, and a box no radius.
struct Solid {
    half: Vec3,
    radius: f32,
    pose: Pose,
    shape: Shape3d,
}

struct Case {
    mover: Solid,
    target: Solid,
    motion: Vec3,
}

pub fn peer_vector(vector: Vec3) -> Vector {
    Vector::from_array(vector.to_array())
}

pub fn peer_pose(pose: Pose) -> PeerPose {
    PeerPose::from_parts(peer_vector(pose.position), Rotation::from_array(pose.rotation.to_array()))
}

pub fn peer_shape(shape: &Shape3d) -> SharedShape {
    match shape.kind() {
        &ShapeKind::Sphere { radius, .. } => SharedShape::ball(radius),
        &ShapeKind::Cuboid { size, .. } => SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
        &ShapeKind::Capsule { radius, height, .. } => SharedShape::capsule_y(height / 2.0 - radius, radius),
        ShapeKind::Mesh(mesh) => {
            let vertices = mesh.vertices().iter().copied().map(peer_vector).collect();
            SharedShape::trimesh(vertices, mesh.triangles().to_vec()).expect("a mesh has triangles")
        }
        ShapeKind::HeightField(field) => {
            let ([columns, rows], size) = (field.dimensions().to_array(), field.size());
            let heights = (0..columns * rows).filter_map(|at| Some(field.sample(at / rows, at % rows)?.y));
            let heights = Array2::new(rows as usize, columns as usize, heights.collect());
            SharedShape::heightfield(heights, Vector::new(size.x, 1.0, size.y))
        }
        other => unreachable!("no row has a {other:?}"),
    }
}

fn random_vector(random: &mut Pcg64Mcg, low: f32, high: f32) -> Vec3 {
    Vec3::from_array(std::array::from_fn(|_| random.random_range(low..high)))
}

impl Solid {
    fn random(random: &mut Pcg64Mcg, is_sphere: bool, position: Vec3) -> Result<Self, CollisionError> {
        let rotation = Vec4::from_array(std::array::from_fn(|_| random.random_range(-1.0..1.0)));
        let (pose, half) =
            (Pose::new(position, Quat::from_vec4(rotation).normalize()), random_vector(random, 0.2, 1.0));
        Ok(if is_sphere {
            Self { half: Vec3::ZERO, radius: half.x, pose, shape: Shape3d::sphere(half.x)? }
        } else {
            Self {
                half,
                radius: 0.0,
                pose,
                shape: Shape3d::cuboid(2.0 * half.x, 2.0 * half.y, 2.0 * half.z)?,
            }
        })
    }

    fn for_peer(&self) -> (PeerPose, Box<dyn PeerShape>) {
        let pose = peer_pose(self.pose);
        if self.radius > 0.0 {
            (pose, Box::new(Ball::new(self.radius)))
        } else {
            (pose, Box::new(Cuboid::new(peer_vector(self.half))))
        }
    }
}

impl Case {
    /// A gap in `f64` that is zero when the two touch, and convex in time.
    fn gap(&self, time: f64) -> f64 {
        let [a, b] = [&self.mover, &self.target];
        let [own, other] = [a, b].map(|solid| DMat3::from_quat(solid.pose.rotation.as_dquat().normalize()));
        let offset = a.pose.position.as_dvec3() + self.motion.as_dvec3() * time - b.pose.position.as_dvec3();
        if a.radius > 0.0 {
            let outside = ((other.transpose() * offset).abs() - b.half.as_dvec3()).max(DVec3::ZERO);
            return outside.length() - f64::from(a.radius);
        }
        let faces = (0..3).flat_map(|at| [own.col(at), other.col(at)]);
        let edges = (0..9).filter_map(|at| own.col(at / 3).cross(other.col(at % 3)).try_normalize());
        let reach =
            |axes: DMat3, half: Vec3, axis: DVec3| (axes.transpose() * axis).abs().dot(half.as_dvec3());
        let gap =
            |axis: DVec3| axis.dot(offset).abs() - reach(own, a.half, axis) - reach(other, b.half, axis);
        faces.chain(edges).map(gap).fold(f64::NEG_INFINITY, f64::max)
    }

    /// Whether the reference finds the way free up to our answer, and a touch there if that is a hit.
    fn confirms(&self, ours: Sweep) -> bool {
        let end = f64::from(ours.free_share());
        let (mut low, mut high) = (0.0, end);
        for _ in 0..40 {
            let middle = (low + high) / 2.0;
            *(if self.gap(middle + 1e-9) < self.gap(middle) { &mut low } else { &mut high }) = middle;
        }
        self.gap(low) > -TOLERANCE && (ours == Sweep::Miss || self.gap(end).abs() < TOLERANCE)
    }
}

fn cases(is_sphere: bool) -> Result<Vec<Case>, CollisionError> {
    let (random, mut cases) = (&mut Pcg64Mcg::seed_from_u64(1), Vec::new());
    while cases.len() < CASES {
        let (center, away) =
            (random_vector(random, -10.0, 10.0), random_vector(random, -1.0, 1.0).normalize() * 4.0);
        let (mover, target) =
            (Solid::random(random, is_sphere, center + away)?, Solid::random(random, false, center)?);
        let spread = if is_sphere { 3.5 } else { 4.3 };
        let motion = away * -2.0 + random_vector(random, -spread, spread);
        if !overlaps(&mover.shape.at(mover.pose)?, &target.shape.at(target.pose)?) {
            cases.push(Case { mover, target, motion });
        }
    }
    Ok(cases)
}

/// Each side holds its shapes and poses ready, and works out the time, the point and the normal of every hit.
fn compare(timer: &mut Timer, is_sphere: bool) -> Result<Times, Failure> {
    let cases = cases(is_sphere)?;
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for Case { mover, target, motion } in &cases {
        ours.push((mover.shape.at(mover.pose)?, *motion, target.shape.at(target.pose)?));
        theirs.push((mover.for_peer(), peer_vector(*motion), target.for_peer()));
    }
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    let (our_still, their_still) = black_box((Vec3::ZERO, Vector::ZERO));
    let our_sweep = |at: usize| sweep(&ours[at].0, ours[at].1, &ours[at].2, our_still);
    let their_sweep = |at: usize| -> Option<ShapeCastHit> {
        let (mover, motion, target) = &theirs[at];
        cast_shapes(&mover.0, *motion, &*mover.1, &target.0, their_still, &*target.1, options).ok()?
    };

    let (mut hits, mut disputed) = (0, 0);
    for (at, case) in cases.iter().enumerate() {
        let (outcome, their_share) = (our_sweep(at)?, their_sweep(at).map_or(1.0, |hit| hit.time_of_impact));
        hits += usize::from(outcome != Sweep::Miss);
        if f64::from((outcome.free_share() - their_share).abs() * case.motion.length()) > TOLERANCE {
            disputed += 1;
            if !case.confirms(outcome) {
                return Err(
                    format!("case {at}: parry3d and the f64 reference both differ from {outcome:?}").into()
                );
            }
        }
    }

    let ours_ns = timer.time("ours", || (0..CASES).for_each(|at| _ = black_box(our_sweep(at))));
    let peer_ns = timer.time("parry3d", || (0..CASES).for_each(|at| _ = black_box(their_sweep(at))));
    let note = format!("{}% hits; f64 settled {disputed} of {CASES}", hits * 100 / CASES);
    Ok(Times::new(ours_ns / CASES as f64, peer_ns / CASES as f64).note(note))
}
