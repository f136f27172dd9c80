//! Answers path queries on a grid with polyanya, on the mesh that suits it best: a constrained Delaunay triangulation
//! of the walls, merged into convex polygons, and baked.

use std::collections::HashMap;
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use polyanya::{Mesh, Trimesh};
use serde::Deserialize;
use spade::{ConstrainedDelaunayTriangulation, Point2, Triangulation};

#[derive(Deserialize)]
struct Job {
    /// Whether each cell is free, row by row.
    rows: Vec<Vec<bool>>,
    queries: Vec<[[f32; 2]; 2]>,
}

impl Job {
    fn is_free(&self, x: i32, y: i32) -> bool {
        self.rows.get(y as usize).and_then(|row| row.get(x as usize)) == Some(&true)
    }

    fn mesh(&self) -> Result<Mesh, Box<dyn Error>> {
        let mut walls = ConstrainedDelaunayTriangulation::<Point2<f64>>::new();
        let size = self.rows.len().max(self.rows[0].len()) as i32;
        for (line, is_upright) in (0..=size).flat_map(|line| [(line, false), (line, true)]) {
            let cell = |along, across| if is_upright { (across, along) } else { (along, across) };
            let sides =
                |along| [line - 1, line].map(|across| cell(along, across)).map(|(x, y)| self.is_free(x, y));
            let point = |along| Point2::new(f64::from(cell(along, line).0), f64::from(cell(along, line).1));
            let mut start = 0;
            for along in (1..=size).filter(|&along| sides(along) != sides(along - 1)) {
                if sides(start)[0] != sides(start)[1] {
                    walls.add_constraint_edge(point(start), point(along))?;
                }
                start = along;
            }
        }
        let (mut vertices, mut triangles, mut indices) = (Vec::new(), Vec::new(), HashMap::new());
        for face in walls.inner_faces() {
            let center = face.center();
            if self.is_free(center.x.floor() as i32, center.y.floor() as i32) {
                triangles.push(face.positions().map(|corner| {
                    // Where two free cells touch only at a corner, each has a vertex of its own.
                    let (x, y) = (corner.x as i32, corner.y as i32);
                    let is_pinch = self.is_free(x, y) == self.is_free(x - 1, y - 1)
                        && self.is_free(x - 1, y) == self.is_free(x, y - 1);
                    *indices.entry((x, y, is_pinch && center.x > corner.x)).or_insert_with(|| {
                        vertices.push([x as f32, y as f32].into());
                        vertices.len() - 1
                    })
                }));
            }
        }
        let mut mesh = Mesh::try_from(Trimesh { vertices, triangles })?;
        while mesh.merge_polygons() {}
        mesh.bake();
        Ok(mesh)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = std::io::stdin().lines();
    let job: Job = serde_json::from_str(&lines.next().ok_or("no job came")??)?;
    let mesh = job.mesh()?;
    let on_mesh = |point: [f32; 2]| polyanya::Coords::on_mesh(point.into());
    let length = |&[from, to]: &[[f32; 2]; 2]| mesh.path(on_mesh(from), on_mesh(to)).map(|path| path.length);
    println!("{}", serde_json::to_string(&job.queries.iter().map(length).collect::<Vec<_>>())?);
    for line in lines {
        let (iterations, start) = (line?.parse::<u64>()?, Instant::now());
        for _ in 0..iterations {
            job.queries.iter().for_each(|query| _ = black_box(length(query)));
        }
        println!("{}", start.elapsed().as_nanos());
    }
    Ok(())
}
