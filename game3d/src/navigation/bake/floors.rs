//! The places in each cell where an agent can stand, and the steps between them.

use std::ops::Range;

use glam::{DVec2, IVec2};
use viewfinder_core::Result;

use super::input::{Level, TileInput};
use super::spans::{Span, Spans};
use super::window::Window;
use crate::collision::Bounds3d;
use crate::navigation::surface::{NavSurface, Source};
use crate::navigation::tile::NONE;

/// In metres. A step or a ceiling that is just at the limit passes.
const SLACK: f32 = 1e-3;

#[derive(Clone, Copy)]
pub struct Floor {
    pub cell: IVec2,
    /// How many floors of its cell are beneath it.
    pub level: u32,
    /// At the cell's centre.
    pub height: f32,
    low: f32,
    top: f32,
    ceiling: f32,
    pub cost: f32,
    /// The floor that a step in each direction leads to.
    pub neighbors: [u32; 4],
    /// Whether it is at least the radius from every wall and drop.
    pub has_room: bool,
}

impl Floor {
    fn flat(cell: IVec2, cost: f32) -> Self {
        let (ceiling, neighbors) = (f32::INFINITY, [NONE; 4]);
        Self { cell, level: 0, height: 0.0, low: 0.0, top: 0.0, ceiling, cost, neighbors, has_room: false }
    }
}

pub struct Floors {
    pub window: Window,
    /// Cell by cell, from the lowest up.
    pub all: Vec<Floor>,
    starts: Vec<u32>,
}

impl Floors {
    pub fn new(level: &Level, input: &TileInput) -> Result<Self> {
        let (window, surface) = (input.window, level.surface);
        let mut floors = Self { window, all: Vec::with_capacity(window.count()), starts: Vec::new() };
        if let Source::Colliders = surface.source {
            let (spans, mut column) = (Spans::new(window, surface, &input.triangles)?, Vec::new());
            for index in 0..window.count() {
                column.clear();
                column.extend(spans.of_cell(index));
                add_floors(&mut floors.all, window.cell(index), &mut column, surface);
            }
        } else {
            let mut costs = input.costs.clone();
            costs.resize(window.count(), 0.0);
            input.grounds.iter().for_each(|ground| window.fill(&ground.corners, |index| costs[index] = 1.0));
            let free = costs.iter().enumerate().filter(|(_, cost)| **cost > 0.0);
            floors.all.extend(free.map(|(index, &cost)| Floor::flat(window.cell(index), cost)));
        }
        floors.keep_within(level);
        floors.apply_areas(input);
        floors.connect(surface);
        floors.find_room(level.radius);
        Ok(floors)
    }

    pub fn of_cell(&self, index: usize) -> Range<usize> {
        self.starts[index] as usize..self.starts[index + 1] as usize
    }

    pub fn neighbor(&self, floor: &Floor, direction: usize) -> Option<&Floor> {
        self.all.get(floor.neighbors[direction] as usize)
    }

    fn index_cells(&mut self) {
        self.starts.clear();
        for (at, floor) in self.all.iter_mut().enumerate() {
            let index = self.window.index(floor.cell.x, floor.cell.y);
            self.starts.resize(index + 1, at as u32);
            floor.level = at as u32 - self.starts[index];
        }
        self.starts.resize(self.window.count() + 1, self.all.len() as u32);
    }

    fn keep_within(&mut self, level: &Level) {
        if let Some([a, b]) = level.surface.bounds {
            let bounds = Bounds3d::from_corners(a, b);
            let [min, max]: [DVec2; 2] = level.to_cells(bounds);
            self.all.retain(|floor| {
                let center = floor.cell.as_dvec2() + 0.5;
                (center.cmpge(min) & center.cmple(max)).all()
                    && (level.surface.is_flat() || (bounds.min.y..=bounds.max.y).contains(&floor.height))
            });
        }
        self.index_cells();
    }

    fn apply_areas(&mut self, input: &TileInput) {
        if input.areas.is_empty() {
            return;
        }
        let mut costs = vec![0.0_f32; self.all.len()];
        for area in &input.areas {
            let mut cover = |index: usize| {
                for at in self.of_cell(index) {
                    if (area.heights[0]..=area.heights[1]).contains(&self.all[at].height) {
                        costs[at] = costs[at].max(area.cost.unwrap_or(f32::INFINITY));
                    }
                }
            };
            self.window.fill(&area.corners, &mut cover);
            if area.cost.is_none() {
                self.window.stroke(&area.corners, &mut cover);
            }
        }
        self.all
            .iter_mut()
            .zip(costs)
            .filter(|(_, cost)| *cost > 0.0)
            .for_each(|(floor, cost)| floor.cost = cost);
        self.all.retain(|floor| floor.cost.is_finite());
        self.index_cells();
    }

    fn connect(&mut self, surface: &NavSurface) {
        let (window, step, height) = (self.window, surface.step_height + SLACK, surface.height - SLACK);
        for at in 0..self.all.len() {
            let floor = self.all[at];
            let (index, end) = (window.index(floor.cell.x, floor.cell.y), window.min + window.side - 1);
            for (direction, stride, is_inside) in
                [(0, 1, floor.cell.x < end.x), (1, window.side as usize, floor.cell.y < end.y)]
            {
                for other in if is_inside { self.of_cell(index + stride) } else { 0..0 } {
                    let next = &mut self.all[other];
                    if (next.low - floor.top).max(floor.low - next.top) <= step
                        && floor.ceiling.min(next.ceiling) - floor.top.max(next.top) >= height
                        && next.neighbors[direction + 2] == NONE
                    {
                        next.neighbors[direction + 2] = at as u32;
                        self.all[at].neighbors[direction] = other as u32;
                        break;
                    }
                }
            }
        }
    }

    /// Measures from the whole of a cell to the whole of the nearest that cannot be walked to: first along its row, and
    /// then over the rows before and after it.
    fn find_room(&mut self, radius: f64) {
        let count = self.all.len();
        let (mut before, mut after) = (vec![0_u32; count], vec![0_u32; count]);
        for at in 0..count {
            let back = count - 1 - at;
            before[at] = before.get(self.all[at].neighbors[2] as usize).map_or(0, |run| run + 1);
            after[back] = after.get(self.all[back].neighbors[0] as usize).map_or(0, |run| run + 1);
        }
        // The free cells that are needed at each side, in the row that is so many away.
        let needed = |row: u32| (radius * radius - f64::from(row * row)).sqrt().ceil() as u32;
        let needs: Vec<u32> = (0..radius.ceil() as u32).map(needed).collect();
        let is_wide = |at: u32, need: u32| at != NONE && before[at as usize].min(after[at as usize]) >= need;
        for at in 0..count {
            let is_clear = |direction: usize| {
                let mut next = at as u32;
                needs.iter().all(|&need| {
                    next = self.all[next as usize].neighbors[direction];
                    is_wide(next, need)
                })
            };
            self.all[at].has_room = is_wide(at as u32, needs.len() as u32) && is_clear(1) && is_clear(3);
        }
    }
}

/// Spans with too little room between them are one obstacle, and only its top can be a floor.
fn add_floors(floors: &mut Vec<Floor>, cell: IVec2, column: &mut [Span], surface: &NavSurface) {
    let ground = |span: &Span| span.ground.unwrap_or(f32::NEG_INFINITY);
    column.sort_unstable_by(|a, b| {
        b.top.total_cmp(&a.top).then(ground(b).total_cmp(&ground(a))).then(b.low.total_cmp(&a.low))
    });
    let (first, mut ceiling, mut spans) = (floors.len(), f32::INFINITY, column.iter().peekable());
    while let Some(&&Span { top, mut bottom, .. }) = spans.peek() {
        let mut floor: Option<Floor> = None;
        while let Some(span) = spans.next_if(|span| bottom - span.top < surface.height - SLACK / 2.0) {
            bottom = bottom.min(span.bottom);
            match (&mut floor, span.ground) {
                (None, Some(height)) if top - span.top <= surface.step_height + SLACK => {
                    floor = Some(Floor {
                        height,
                        low: span.low,
                        top: span.top,
                        ceiling,
                        ..Floor::flat(cell, 1.0)
                    });
                }
                (Some(floor), Some(_)) if span.top >= floor.low - SLACK => {
                    floor.low = floor.low.min(span.low)
                }
                _ => {}
            }
        }
        floors.extend(floor);
        ceiling = bottom;
    }
    floors[first..].reverse();
}
