//! A walkable mesh with no world: `grid_paths NAME.map` answers the queries of a map in the Moving AI Lab's format.
//!
//! It fails unless every path is complete, lies on free squares, and is no longer than the file's way along the grid.

mod moving_ai;

use std::error::Error;
use std::path::PathBuf;

use glam::{Vec2, vec2};
use viewfinder_game3d::{NavGrid, NavMesh, NavSurface};

fn main() -> Result<(), Box<dyn Error>> {
    let map = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: grid_paths NAME.map")?);
    let moving_ai::Problem { rows, queries } = moving_ai::read(&map)?;
    let grid =
        NavGrid::from_fn(rows[0].len() as u32, rows.len() as u32, 1.0, |x, y| rows[y as usize][x as usize])?;
    let mesh = NavMesh::new(&NavSurface::grid(grid.clone(), 0.0))?;

    // A path may run along the side of a wall.
    let is_free = |point: Vec2| {
        let near = [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)]
            .map(|way| point + way * 1e-3);
        near.iter().any(|near| grid.cost(near.x as u32, near.y as u32).is_some())
    };
    let (mut total, mut total_on_grid) = (0.0, 0.0);
    for &([from, to], on_grid) in &queries {
        let path = mesh.find_path(Vec2::from(from), Vec2::from(to))?;
        let is_on_free_ground = path.points.windows(2).all(|ends| {
            let steps = (ends[0].distance(ends[1]) * 50.0).ceil().max(1.0);
            (0..=steps as u32).all(|step| is_free(ends[0].lerp(ends[1], step as f32 / steps)))
        });
        if !path.is_complete
            || path.end() != to.into()
            || !is_on_free_ground
            || path.length() > on_grid + 1e-3
        {
            return Err(format!(
                "from {from:?} to {to:?} is {on_grid} along the grid, but we found {path:?}"
            )
            .into());
        }
        (total, total_on_grid) = (total + path.length(), total_on_grid + on_grid);
    }
    println!(
        "{} paths, in all {:.1}% as long as along the grid",
        queries.len(),
        100.0 * total / total_on_grid
    );
    Ok(())
}
