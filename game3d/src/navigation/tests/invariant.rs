//! Invariant 9: an agent that is given a reachable goal reaches it, and every path lies on walkable ground.
//!
//! What is walkable is asked of the collision world, which knows nothing of the mesh.

use super::support::*;
use crate::collision::{Ray, Shape3d};

const HALF: f32 = 11.0;

/// Walls, crates, kerbs, pillars and decks with ramps, at any angle, on a tilted floor.
fn random_level(random: &mut Random) -> World {
    let mut world = world();
    let tilt = random.range(0.0..1.5);
    ramp(&mut world, vec3(-HALF, -tilt, 0.0), vec3(HALF, 0.0, 0.0), 2.0 * HALF);
    let spot = |random: &mut Random| random.point_in(Rect::new(-HALF, -HALF, 2.0 * HALF, 2.0 * HALF)).to_3d();
    for _ in 0..random.range(5..22) {
        let shape = match random.range(0..4) {
            0 => Collider3d::cuboid(random.range(2.0..9.0), 6.0, random.range(0.0..0.4)),
            1 => Collider3d::cuboid(random.range(0.5..3.0), random.range(0.1..3.0), random.range(0.5..3.0)),
            2 => Collider3d::cuboid(random.range(2.0..6.0), random.range(0.0..0.4), random.range(2.0..6.0)),
            _ => Collider3d::cuboid(0.3, 6.0, 0.3),
        };
        world.spawn(shape).at_3d(spot(random)).rotated_3d(Quat::from_rotation_y(random.range(0.0..3.2)));
    }
    for _ in 0..3 {
        let (middle, along) =
            ((spot(random) * 0.4).with_y(random.range(1.0..3.0)), random.direction().to_3d());
        ramp(&mut world, middle - along * 3.0, middle + along * 3.0, 3.0);
        ramp(&mut world, (middle - along * 11.0).with_y(-1.5), middle - along * 3.0, 2.5);
    }
    world.spawn(NavArea::cost(random.range(0.5..4.0)).circle(random.range(1.0..5.0))).at_3d(spot(random));
    world.spawn(NavSurface::colliders());
    world
}

/// The height of the ground that an agent would stand on, if there is any near this height, with room above it.
fn ground(world: &mut World, at: Vec3) -> Option<f32> {
    // A gap narrower than a cell is stepped over.
    let offsets = [Vec3::ZERO, Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
    let body = Shape3d::capsule(0.39, 0.8).unwrap();
    let height_at = |offset: Vec3| {
        let ray = Ray::new(at + offset * 0.25 + Vec3::Y * 0.6, Vec3::NEG_Y).unwrap();
        Some(world.cast_ray(&ray, BodyFilter::new()).filter(|hit| hit.distance < 1.2)?.point.y)
    };
    let mut heights: Vec<f32> = offsets.into_iter().filter_map(height_at).collect();
    heights.sort_by(|a, b| b.total_cmp(a));
    heights.into_iter().find(|height| {
        world.overlapping(&body, at.with_y(height + 1.1), BodyFilter::new()).unwrap().is_empty()
    })
}

#[test]
fn agents_reach_reachable_goals_and_paths_lie_on_walkable_ground() {
    let (mut complete, mut upstairs) = (0, 0);
    for seed in 0..super::seeds(8) {
        let mut random = Random::new(seed);
        let mut world = random_level(&mut random);
        let surface = world.iter::<NavSurface>().next().unwrap().0;
        let mesh = world.nav_mesh(surface).unwrap();
        let mut spot = || {
            let (half, height) = if random.chance(0.4) { (4.0, 3.0) } else { (HALF, 0.0) };
            let point = vec3(random.range(-half..half), height, random.range(-half..half));
            mesh.nearest_point(point).unwrap()
        };
        let mut trips = Vec::new();
        for (from, to) in (0..12).map(|_| (spot(), spot())) {
            let path = mesh.find_path(from, to).unwrap();
            assert_eq!(path.is_complete, mesh.is_reachable(from, to).unwrap(), "seed {seed}: {from} to {to}");
            for ends in path.points.windows(2) {
                let (steps, mut height) = ((ends[0].distance(ends[1]) / 0.15).ceil(), ends[0].y);
                for at in (0..=steps as u32).map(|step| ends[0].lerp(ends[1], step as f32 / steps.max(1.0))) {
                    height = ground(&mut world, at.with_y(height))
                        .unwrap_or_else(|| panic!("seed {seed}: {at} of {path:?}"));
                }
                assert!(
                    (height - ends[1].y).abs() < 0.5,
                    "seed {seed}: {ends:?} ends at a height of {height}"
                );
            }
            let unit = world.spawn(NavAgent::new(0.4, 4.0)).at_3d(from).id();
            world.go_to(unit, to).unwrap();
            complete += u32::from(path.is_complete);
            upstairs += u32::from(path.is_complete && (from.y - to.y).abs() > 1.5);
            trips.push((unit, path));
        }
        let mut finished = vec![false; trips.len()];
        run_to_rest(&mut world, 40, |world| {
            for ((unit, path), finished) in trips.iter().zip(&mut finished) {
                let at = world.position_3d(*unit).unwrap();
                assert!(ground(world, at).is_some(), "seed {seed}: an agent stands at {at}");
                if status(world, *unit) != AgentStatus::Walking && !std::mem::replace(finished, true) {
                    let wanted =
                        if path.is_complete { AgentStatus::Arrived } else { AgentStatus::Unreachable };
                    assert_eq!(status(world, *unit), wanted, "seed {seed}: at {at} of {path:?}");
                    // Those with the same end gather round it, and others may be in the way of a near one.
                    let others =
                        trips.iter().filter(|trip| trip.1.end().distance(path.end()) < 0.8).count() - 1;
                    assert!(
                        at.distance(path.end()) < 0.05 + 1.6 * others as f32,
                        "seed {seed}: at {at} of {path:?}"
                    );
                }
            }
        });
    }
    assert!(complete > 30 && upstairs > 3, "the levels are too hard to test much: {complete}, {upstairs}");
}
