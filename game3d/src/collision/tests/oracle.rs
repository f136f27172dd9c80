//! Every query on every pair of shapes against parry3d. Where the two differ, the `f64` reference must agree
//! with us.

use parry3d::math::{Pose as PeerPose, Rotation, Vector};
use parry3d::query::{self as peer, ShapeCastOptions};
use parry3d::shape::SharedShape;

use super::reference::{self, Hull, hulls};
use super::support::*;

const TOLERANCE: f32 = 0.2 * MM;

struct Sample {
    shape: Shape3d,
    pose: Pose,
    peer: SharedShape,
    peer_pose: PeerPose,
    hulls: Vec<Hull>,
}

fn vector(vector: Vec3) -> Vector {
    Vector::from_array(vector.to_array())
}

fn peer_mesh(mesh: &TriangleMesh) -> SharedShape {
    SharedShape::trimesh(mesh.vertices().iter().copied().map(vector).collect(), mesh.triangles().to_vec())
        .unwrap()
}

impl Sample {
    fn new(random: &mut Random, kind: u32) -> Self {
        let shape = random_shape(random, kind, 0.2..2.5);
        let pose = Pose::new(random_vector(random, 1.5), random_rotation(random));
        let peer = match shape.kind() {
            &ShapeKind::Sphere { radius } => SharedShape::ball(radius),
            &ShapeKind::Cuboid { size } => SharedShape::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
            &ShapeKind::Capsule { radius, height } => SharedShape::capsule_y(height / 2.0 - radius, radius),
            ShapeKind::Mesh(mesh) => peer_mesh(mesh),
            ShapeKind::HeightField(field) => peer_mesh(&as_mesh(field)),
            ShapeKind::Hull(hull) => {
                SharedShape::convex_hull(&hull.vertices().iter().copied().map(vector).collect::<Vec<_>>())
                    .unwrap()
            }
        };
        let peer_pose =
            PeerPose::from_parts(vector(pose.position), Rotation::from_array(pose.rotation.to_array()));
        Self { hulls: hulls(&shape, pose), shape, pose, peer, peer_pose }
    }

    fn placed(&self) -> Placed<'_> {
        self.shape.at(self.pose).unwrap()
    }

    #[track_caller]
    fn assert_on_surface(&self, point: Vec3, case: &str) {
        let off = reference::distance(&reference::point(point), Vec3::ZERO, &self.hulls);
        assert!(off.abs() < 2.0 * TOLERANCE, "{case}: {point} is {off} off the surface");
    }
}

/// Runs `check` on random pairs of every two kinds. It returns whether parry3d agreed, as it mostly must.
fn for_each_pair(count: u64, mut check: impl FnMut(&Sample, &Sample, &mut Random, &str) -> bool) {
    let (mut agreed, mut all) = (0, 0);
    for (first, second) in (0..36).map(|pair| (pair / 6, pair % 6)) {
        // The reference takes long over hulls and height fields.
        for seed in seeds(if first.max(second) < 4 { count } else { count / 5 }) {
            let random = &mut seeded(seed * 16 + u64::from(first * 4 + second));
            let (a, b) = (Sample::new(random, first), Sample::new(random, second));
            agreed += usize::from(check(&a, &b, random, &format!("kinds {first} and {second}, seed {seed}")));
            all += 1;
        }
    }
    assert!(agreed * 10 >= all * 8, "parry3d agreed in only {agreed} of {all} cases");
}

#[test]
fn overlaps_agree_with_parry() {
    for_each_pair(100, |a, b, _, case| {
        let ours = overlaps(&a.placed(), &b.placed());
        assert_eq!(ours, penetration(&a.placed(), &b.placed()).is_some(), "{case}");
        let theirs =
            peer::intersection_test(&a.peer_pose, &*a.peer, &b.peer_pose, &*b.peer).unwrap().intersecting;
        if ours != theirs {
            let distance = reference::distance(&a.hulls, Vec3::ZERO, &b.hulls);
            assert!(ours == (distance < 0.0) || distance.abs() < TOLERANCE, "{case}: {ours} at {distance}");
        }
        ours == theirs
    });
}

#[test]
fn closest_points_and_penetrations_agree_with_parry() {
    for_each_pair(60, |a, b, _, case| {
        let ours = closest_points(&a.placed(), &b.placed());
        let theirs = peer::contact(&a.peer_pose, &*a.peer, &b.peer_pose, &*b.peer, 100.0).unwrap();
        let agrees = theirs.is_some_and(|theirs| (theirs.dist - ours.distance).abs() < TOLERANCE);
        if !agrees {
            let distance = reference::distance(&a.hulls, Vec3::ZERO, &b.hulls);
            assert!((distance - ours.distance).abs() < TOLERANCE, "{case}: {ours:?}, but {distance}");
        }
        assert!(ours.normal.is_normalized(), "{case}: {ours:?}");
        a.assert_on_surface(ours.on_first, case);
        b.assert_on_surface(ours.on_second, case);
        if let Some(deepest) = penetration(&a.placed(), &b.placed()) {
            assert!((deepest.depth() - ours.depth()).abs() < TOLERANCE, "{case}");
            if a.hulls.len() + b.hulls.len() == 2 {
                let left = reference::distance(&a.hulls, deepest.normal * deepest.depth(), &b.hulls);
                assert!(left.abs() < TOLERANCE, "{case}: {deepest:?} leaves {left}");
            }
        }
        agrees
    });
}

#[test]
fn closest_point_agrees_with_parry() {
    for_each_pair(60, |a, _, random, case| {
        let point = random_vector(random, 3.0);
        let ours = closest_point(&a.placed(), point).unwrap();
        let agrees =
            a.peer.project_point(&a.peer_pose, vector(point), true).point.distance(vector(ours)) < TOLERANCE;
        if !agrees {
            let distance = reference::distance(&reference::point(point), Vec3::ZERO, &a.hulls);
            assert!((distance.max(0.0) - ours.distance(point)).abs() < TOLERANCE, "{case}");
            a.assert_on_surface(ours, case);
        }
        agrees
    });
}

#[test]
fn rays_agree_with_parry() {
    let mut hits = 0;
    for_each_pair(100, |a, _, random, case| {
        let origin = random_vector(random, 4.0);
        let ray = Ray::new(origin, a.pose.position + random_vector(random, 0.8) - origin).unwrap();
        let ours = cast_ray(&ray, &a.placed());
        let peer_ray = peer::Ray::new(vector(origin), vector(ray.direction()));
        let theirs = a.peer.cast_ray_and_get_normal(&a.peer_pose, &peer_ray, 20.0, true);
        let agrees = match (ours, theirs) {
            (Some(ours), Some(theirs)) => {
                let along = theirs.normal.dot(vector(ours.normal)).abs();
                (ours.distance - theirs.time_of_impact).abs() < TOLERANCE
                    && (ours.distance == 0.0 || along > 0.999)
            }
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        };
        let (tip, free) = (reference::point(origin), ours.map_or(20.0, |hit| hit.distance));
        if !agrees && free > 0.0 {
            let least = reference::least_distance(&tip, ray.direction() * (free - 0.01).max(0.0), &a.hulls);
            assert!(
                least > if a.hulls.len() > 1 { 2e-6 } else { -TOLERANCE },
                "{case}: it passed at {least}"
            );
        }
        if let Some(hit) = ours.filter(|hit| hit.distance > 0.0) {
            hits += 1;
            a.assert_on_surface(hit.point, case);
            assert_near(hit.point, origin + ray.direction() * hit.distance, TOLERANCE);
            assert!(hit.normal.is_normalized() && hit.normal.dot(ray.direction()) <= 1e-3, "{case}: {hit:?}");
            assert_eq!(hit.triangle.is_some(), a.hulls.len() > 1);
            assert_eq!(cast_ray(&ray.up_to(hit.distance * 0.99).unwrap(), &a.placed()), None, "{case}");
        }
        agrees
    });
    assert!(hits > 500);
}

#[test]
fn sweeps_agree_with_parry() {
    let mut outcomes = [0; 3];
    for_each_pair(50, |a, b, random, case| {
        let carried = random_vector(random, 2.0);
        let motion =
            (b.pose.position - a.pose.position) * random.random_range(0.0..2.0) + random_vector(random, 1.5);
        let ours = sweep(&a.placed(), motion + carried, &b.placed(), carried).unwrap();
        let (own, options) = (vector(motion + carried), ShapeCastOptions::with_max_time_of_impact(1.0));
        let theirs =
            peer::cast_shapes(&a.peer_pose, own, &*a.peer, &b.peer_pose, vector(carried), &*b.peer, options);
        let their_share = theirs.unwrap().map_or(1.0, |hit| hit.time_of_impact);
        let agrees = (their_share - ours.free_share()).abs() * motion.length() < TOLERANCE;
        match ours {
            Sweep::Overlap(contact) => {
                outcomes[0] += 1;
                assert_eq!(Some(contact), penetration(&a.placed(), &b.placed()), "{case}");
                assert!(agrees || reference::distance(&a.hulls, Vec3::ZERO, &b.hulls) < 0.0, "{case}");
                return agrees;
            }
            Sweep::Miss => outcomes[1] += 1,
            Sweep::Hit(hit) => {
                outcomes[2] += 1;
                b.assert_on_surface(hit.point - carried * hit.time, case);
                a.assert_on_surface(hit.point - (motion + carried) * hit.time, case);
                assert!(hit.normal.is_normalized() && hit.normal.dot(motion) < 0.0, "{case}: {hit:?}");
                if a.hulls.len() + b.hulls.len() == 2 {
                    // Only the true normal takes them apart by all of its length.
                    let apart = reference::distance(&a.hulls, motion * hit.time + hit.normal * 0.1, &b.hulls);
                    assert!((apart - 0.1).abs() < TOLERANCE, "{case}: {hit:?} parts them by {apart}");
                }
            }
        }
        if !agrees {
            let least = reference::least_distance(&a.hulls, motion * ours.free_share(), &b.hulls);
            assert!(least > -TOLERANCE, "{case}: {ours:?} goes {least} deep");
        }
        agrees
    });
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
