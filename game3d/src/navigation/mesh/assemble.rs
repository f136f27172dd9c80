//! Joins tiles into a graph, and works out what searches need to know of it.

use std::collections::BTreeSet;
use std::hash::Hasher;
use std::sync::Arc;

use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;
use viewfinder_core::StateHasher;

use super::graph::{Corner, Edge, Gate, Graph, PlacedTile, Polygon};
use crate::navigation::link::NavLink;
use crate::navigation::surface::NavSurface;
use crate::navigation::tile::{Beyond, NONE, Tile};

/// The most cells between two of the points at which paths cross a border between costs.
const GATE_SPACING: f64 = 8.0;

/// A point on a seam: the seam's key, its axis, its place across the axis and the point's along it.
type SeamPoint = (u32, usize, i32, i32);

impl Graph {
    /// `links` are in the world's coordinates.
    pub fn new(surface: &NavSurface, tiles: Vec<(IVec2, Arc<Tile>)>, links: &[NavLink]) -> Self {
        let NavSurface { radius, height, step_height, .. } = *surface;
        let (origin, cell, is_flat) = (surface.origin(), surface.cell(), surface.is_flat());
        let mut graph = Self { origin, cell, radius, height, step_height, is_flat, ..Self::default() };
        let mut hasher = StateHasher::default();
        hasher.add_floats([radius, height, cell as f32, origin.x as f32, origin.y as f32]);
        tiles.iter().for_each(|(_, tile)| hasher.add(tile.fingerprint));
        graph.index_tiles(&tiles);
        graph.join(tiles);
        graph.find_corners();
        graph.find_islands();
        graph.add_gates(links);
        graph.find_dead_ends();
        for Gate { from, to, cost, arc } in graph.gates.iter().filter(|gate| gate.arc.is_some()) {
            hasher
                .add_floats([from.point.x, from.point.y, to.point.x, to.point.y, *cost].map(|it| it as f32));
            hasher.add((from.polygon, to.polygon, arc.map_or(0, f32::to_bits)));
        }
        graph.fingerprint = hasher.finish().max(1);
        graph
    }

    fn index_tiles(&mut self, tiles: &[(IVec2, Arc<Tile>)]) {
        let places = || tiles.iter().map(|(place, _)| *place);
        self.first_tile = places().reduce(IVec2::min).unwrap_or_default();
        self.tile_counts = places().reduce(IVec2::max).map_or(IVec2::ZERO, |last| last - self.first_tile + 1);
        self.tile_grid = vec![NONE; self.tile_counts.element_product() as usize];
        for (index, place) in places().map(|place| place - self.first_tile).enumerate() {
            self.tile_grid[(place.y * self.tile_counts.x + place.x) as usize] = index as u32;
        }
    }

    /// An edge on a seam is split wherever the other side has a vertex, so that every edge has at most one twin.
    fn join(&mut self, tiles: Vec<(IVec2, Arc<Tile>)>) {
        let seam_points = seam_points(&tiles);
        let mut unmatched = FxHashMap::<(u32, IVec2, IVec2), u32>::default();
        let (mut owners, mut places) = (Vec::new(), Vec::new());
        for (_, tile) in tiles {
            let first_polygon = self.polygons.len() as u32;
            places.clear();
            for polygon in &tile.polygons {
                let (first, mut bounds) = (self.edges.len() as u32, [DVec2::INFINITY, DVec2::NEG_INFINITY]);
                for (start, end, beyond) in sides(&tile, &polygon.edges) {
                    bounds = [bounds[0].min(start.as_dvec2()), bounds[1].max(start.as_dvec2())];
                    places.push(self.edges.len() as u32);
                    match beyond {
                        Beyond::Wall => self.add_edge(start, None),
                        Beyond::Edge(twin) => self.add_edge(start, places.get(twin as usize).copied()),
                        Beyond::Seam(key) => {
                            for piece in points_between(&seam_points, key, start, end).windows(2) {
                                let twin = unmatched.remove(&(key, piece[1], piece[0]));
                                if twin.is_none() {
                                    unmatched.insert((key, piece[0], piece[1]), self.edges.len() as u32);
                                }
                                self.add_edge(piece[0], twin);
                            }
                        }
                    }
                }
                owners.resize(self.edges.len(), self.polygons.len() as u32);
                self.polygons.push(Polygon {
                    edges: first..self.edges.len() as u32,
                    gates: 0..0,
                    cost: polygon.cost.into(),
                    island: NONE,
                    way_out: NONE,
                    tile: self.tiles.len() as u32,
                    layer: polygon.layer,
                    bounds,
                });
            }
            self.tiles.push(PlacedTile { tile, polygons: first_polygon..self.polygons.len() as u32 });
        }
        for (edge, &owner) in self.edges.iter_mut().zip(&owners).filter(|(edge, _)| edge.twin != NONE) {
            edge.neighbor = owners[edge.twin as usize];
            edge.is_open = self.polygons[edge.neighbor as usize].cost == self.polygons[owner as usize].cost;
        }
        self.least_cost = self.polygons.iter().map(|polygon| polygon.cost).reduce(f64::min).unwrap_or(1.0);
        self.has_costs = self.polygons.iter().any(|polygon| polygon.cost != self.least_cost);
    }

    fn add_edge(&mut self, start: IVec2, twin: Option<u32>) {
        if let Some(twin) = twin {
            self.edges[twin as usize].twin = self.edges.len() as u32;
        }
        self.edges.push(Edge { twin: twin.unwrap_or(NONE), ..Edge::wall(start.as_dvec2()) });
    }

    fn find_corners(&mut self) {
        let mut fan = Vec::new();
        for polygon in 0..self.polygons.len() as u32 {
            for edge in self.polygon(polygon).edges.clone() {
                if self.edge(edge).is_open {
                    continue;
                }
                fan.clear();
                fan.extend(self.fan(polygon, edge));
                let (point, (last, last_edge)) = (self.edge(edge).start, fan[fan.len() - 1]);
                let ends = [self.polygon(polygon).next(edge), self.polygon(last).previous(last_edge)];
                let walls = ends.map(|end| self.edge(end).start - point);
                if walls[0].perp_dot(walls[1]) < 0.0 {
                    fan.iter()
                        .for_each(|&(_, edge)| self.edges[edge as usize].corner = self.corners.len() as u32);
                    self.corners.push(Corner { point, walls, edge, polygon });
                }
            }
        }
    }

    fn find_islands(&mut self) {
        let mut open = Vec::new();
        for seed in 0..self.polygons.len() as u32 {
            open.push(seed);
            while let Some(polygon) = open.pop() {
                if polygon != NONE && self.polygon(polygon).island == NONE {
                    self.polygons[polygon as usize].island = seed;
                    open.extend(self.edges_of(polygon).iter().map(|edge| edge.neighbor));
                }
            }
        }
    }

    fn add_gates(&mut self, links: &[NavLink]) {
        // With no radius, a cell is a whole square of a grid.
        let (mut gates, spacing) = (Vec::new(), if self.radius == 0.0 { 1.0 } else { GATE_SPACING });
        for (index, polygon) in (0..).zip(&self.polygons).filter(|_| self.has_costs) {
            for at in polygon.edges.clone().filter(|&at| !self.edge(at).is_open && self.edge(at).twin != NONE)
            {
                let (edge, end) = (self.edge(at), self.edge(polygon.next(at)).start);
                let count = (edge.start.distance(end) / spacing).ceil();
                gates.extend((0..count as u32).map(|gate| {
                    let point = edge.start.lerp(end, (f64::from(gate) + 0.5) / count);
                    let (from, to) = (self.place_in(index, point), self.place_in(edge.neighbor, point));
                    Gate { from, to, cost: from.point.distance(to.point) * polygon.cost, arc: None }
                }));
            }
        }
        for link in links {
            let [Some(from), Some(to)] = [link.from, link.to].map(|end| self.place_at(end)) else { continue };
            let length = f64::from(self.to_world(from).distance(self.to_world(to)));
            // A link that cost less than any ground would make the search's estimates too high.
            let cost = (length * self.least_cost.max(1.0) + f64::from(link.extra_cost)) / self.cell;
            for (from, to) in [(from, to), (to, from)].into_iter().take(if link.one_way { 1 } else { 2 }) {
                gates.push(Gate { from, to, cost, arc: Some(link.arc) });
                self.island_links.push((self.polygon(from.polygon).island, self.polygon(to.polygon).island));
            }
        }
        self.island_links.sort_unstable();
        gates.sort_by_key(|gate| gate.from.polygon);
        for (index, gate) in (0..).zip(&gates) {
            let range = &mut self.polygons[gate.from.polygon as usize].gates;
            *range = if range.start == range.end { index } else { range.start }..index + 1;
        }
        self.gates = gates;
    }

    /// Peels off polygons with one neighbour, until none is left.
    fn find_dead_ends(&mut self) {
        let mut open: Vec<u32> = (0..self.polygons.len() as u32).collect();
        while let Some(index) = open.pop() {
            let polygon = self.polygon(index);
            let mut exits =
                self.edges_of(index).iter().filter(|edge| edge.is_open && !edge.leads_to_dead_end);
            if let (Some(&exit), None) = (exits.next(), exits.next())
                && polygon.gates.is_empty()
                && polygon.way_out == NONE
            {
                self.polygons[index as usize].way_out = exit.neighbor;
                self.edges[exit.twin as usize].leads_to_dead_end = true;
                open.push(exit.neighbor);
            }
        }
    }
}

fn sides<'a>(
    tile: &'a Tile,
    edges: &std::ops::Range<u32>,
) -> impl Iterator<Item = (IVec2, IVec2, Beyond)> + use<'a> {
    let edges = &tile.edges[edges.start as usize..edges.end as usize];
    edges.iter().zip(edges.iter().cycle().skip(1)).map(|(edge, next)| (edge.start, next.start, edge.beyond))
}

fn on_seam(key: u32, start: IVec2, end: IVec2) -> [SeamPoint; 2] {
    let axis = usize::from(start.x == end.x);
    [start, end].map(|point| (key, axis, point[1 - axis], point[axis]))
}

fn seam_points(tiles: &[(IVec2, Arc<Tile>)]) -> BTreeSet<SeamPoint> {
    let all = tiles.iter().flat_map(|(_, tile)| tile.polygons.iter().flat_map(|it| sides(tile, &it.edges)));
    let seams = all.filter_map(|(start, end, beyond)| match beyond {
        Beyond::Seam(key) => Some(on_seam(key, start, end)),
        _ => None,
    });
    seams.flatten().collect()
}

/// From `start` to `end`, with both.
fn points_between(points: &BTreeSet<SeamPoint>, key: u32, start: IVec2, end: IVec2) -> Vec<IVec2> {
    let [first, last] = on_seam(key, start, end);
    let to_point = |&(_, axis, across, along): &SeamPoint| {
        if axis == 0 { IVec2::new(along, across) } else { IVec2::new(across, along) }
    };
    let between = points.range(first.min(last)..=first.max(last)).map(to_point);
    if first < last { between.collect() } else { between.rev().collect() }
}
