//! Paths through a city, and the baking of a level.

#[path = "../../../../game3d/examples/grid_paths/moving_ai.rs"]
mod moving_ai;

use std::hint::black_box;

use serde_json::json;
use viewfinder::collision::{CollisionWorld, Pose};
use viewfinder::prelude::*;

use self::moving_ai::Problem;
use crate::peer::Peer;
use crate::row::{Failure, Step, Times};
use crate::timer::Timer;

const SIDE: u32 = 256;

fn mesh_of(rows: &[Vec<bool>]) -> Result<NavMesh> {
    let grid =
        NavGrid::from_fn(rows[0].len() as u32, rows.len() as u32, 1.0, |x, y| rows[y as usize][x as usize])?;
    NavMesh::new(&NavSurface::grid(grid, 0.0))
}

/// Houses in quarters that each lie at their own angle, so that most walls are stairs, and 1,000 trips between them.
fn random_city() -> Result<Problem> {
    let (mut random, whole) = (Random::new(5), Rect::from_size(Vec2::splat(SIDE as f32)));
    let quarters: Vec<_> = (0..9).map(|_| (random.point_in(whole), random.direction())).collect();
    let house = |_| {
        let center = random.point_in(whole);
        let quarter = quarters.iter().min_by(|a, b| a.0.distance(center).total_cmp(&b.0.distance(center)));
        (center, quarter.map_or(Vec2::X, |it| it.1), vec2(random.range(4.0..16.0), random.range(2.0..6.0)))
    };
    let houses: Vec<_> = (0..130).map(house).collect();
    let is_free = |x: u32, y: u32| {
        let point = vec2(x as f32, y as f32);
        !houses.iter().any(|&(center, way, half)| way.rotate(point - center).abs().cmplt(half).all())
    };
    let rows: Vec<Vec<bool>> = (0..SIDE).map(|y| (0..SIDE).map(|x| is_free(x, y)).collect()).collect();
    let (mesh, mut queries) = (mesh_of(&rows)?, Vec::new());
    while queries.len() < 1000 {
        let [from, to] = [(); 2].map(|()| random.point_in(whole).floor() + 0.5);
        if mesh.is_walkable(from) && mesh.is_reachable(from, to)? {
            queries.push(([from.into(), to.into()], f32::INFINITY));
        }
    }
    Ok(Problem { rows, queries })
}

/// `PATH_CITY_MAP` may name a map in the Moving AI Lab's format.
pub fn path_city(timer: &mut Timer) -> Result<Times, Failure> {
    let Problem { rows, queries } = match std::env::var_os("PATH_CITY_MAP") {
        Some(map) => moving_ai::read(map.as_ref()).map_err(|cause| cause.to_string())?,
        None => random_city()?,
    };
    let (mesh, mut peer) = (mesh_of(&rows)?, Peer::start("polyanya")?);
    let trips: Vec<[[f32; 2]; 2]> = queries.iter().map(|query| query.0).collect();
    let lengths: Vec<Option<f32>> = peer.ask(&json!({ "rows": rows, "queries": trips }))?;
    let find = |&[from, to]: &[[f32; 2]; 2]| mesh.find_path(Vec2::from(from), Vec2::from(to));
    for ((trip, on_grid), theirs) in queries.iter().zip(lengths) {
        let path = find(trip)?;
        let agrees = theirs.is_some_and(|theirs| (path.length() - theirs).abs() <= theirs / 100.0);
        if !path.is_complete || !agrees || path.length() > on_grid + 1e-3 {
            return Err(
                format!("the way {trip:?} is {} long, and polyanya's {theirs:?}", path.length()).into()
            );
        }
    }
    let ours = timer.time("ours", || trips.iter().for_each(|trip| _ = black_box(find(trip))));
    let count = trips.len() as f64;
    Ok(Times::new(ours / count, peer.time(timer)? / count).note(format!("{count} queries")))
}

/// A whole bake of a floor with `houses` turned boxes, one to each 64 m².
pub fn scaled_baking(houses: usize) -> Result<Step, Failure> {
    let (mut bodies, mut random, side) =
        (CollisionWorld::new(), Random::new(6), 8.0 * (houses as f32).sqrt());
    bodies.insert(Shape3d::cuboid(side, 0.0, side)?, Vec3::ZERO, BodySettings::fixed())?;
    for _ in 0..houses {
        let position = random.point_in(Rect::from_center(Vec2::ZERO, Vec2::splat(side))).to_3d();
        let pose = Pose::new(position, Quat::from_rotation_y(random.range(0.0..3.0)));
        bodies.insert(Shape3d::cuboid(3.0, 6.0, 2.0)?, pose, BodySettings::fixed())?;
    }
    let bake = move || NavMesh::from_bodies(&NavSurface::colliders().radius(0.5), &bodies);
    bake()?;
    Ok(Box::new(move || _ = black_box(bake())))
}
