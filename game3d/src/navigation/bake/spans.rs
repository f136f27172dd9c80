//! Cuts triangles into the stretches of height that they fill in each cell.

use glam::{DVec3, Vec2, Vec3, dvec3};
use smallvec::SmallVec;
use viewfinder_core::Result;

use super::window::{SLIVER, Window};
use crate::navigation::limits::{SPANS, check_count};
use crate::navigation::surface::NavSurface;
use crate::navigation::tile::NONE;

#[derive(Clone, Copy)]
pub struct Span {
    pub top: f32,
    /// The lowest point of the surface itself.
    pub low: f32,
    /// The lowest point of the solid that it belongs to.
    pub bottom: f32,
    /// The surface's height at the cell's centre, if it is level enough to walk on.
    pub ground: Option<f32>,
    cell: u32,
    next: u32,
}

/// A list of spans for each cell of a window.
pub struct Spans {
    window: Window,
    heads: Vec<u32>,
    all: Vec<Span>,
}

impl Spans {
    pub fn new(window: Window, surface: &NavSurface, triangles: &[(Option<u64>, [Vec3; 3])]) -> Result<Self> {
        let mut spans = Self { window, heads: vec![NONE; window.count()], all: Vec::new() };
        let (cell, least_rise) = (surface.cell(), f64::from(Vec2::from_angle(surface.slope_limit).x) - 1e-5);
        let mut bottoms = vec![f32::INFINITY; window.count()];
        for run in triangles.chunk_by(|a, b| a.0 == b.0) {
            let (first, is_solid) = (spans.all.len(), run[0].0.is_some());
            let corners = || run.iter().flat_map(|(_, corners)| corners).map(|corner| corner.as_dvec3());
            let center = corners().sum::<DVec3>() / (3 * run.len()) as f64;
            for (_, corners) in run {
                let [a, b, c] = corners.map(|corner| corner.as_dvec3());
                // Either side may face up, so that a mesh which is inside out gives the same ground.
                let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
                let to_cells = |corner: DVec3| {
                    // A box whose side lies on the line between two cells fills only the one that it is in.
                    let inward = (center - corner).with_y(0.0).normalize_or_zero();
                    let inset = if is_solid { inward.map(sign) * SLIVER } else { DVec3::ZERO };
                    dvec3(corner.x / cell, corner.y, corner.z / cell) + inset
                };
                let slopes = (normal.y.abs() >= least_rise).then(|| -normal * cell / normal.y);
                spans.add([a, b, c].map(to_cells), slopes);
                check_count(
                    spans.all.len() as f64,
                    SPANS,
                    "the number of overlapping surfaces in a tile's cells",
                )?;
            }
            if is_solid {
                fill_solid(&mut spans.all[first..], &mut bottoms);
            }
        }
        Ok(spans)
    }

    pub fn of_cell(&self, cell: usize) -> impl Iterator<Item = &Span> {
        std::iter::successors(self.all.get(self.heads[cell] as usize), |span| {
            self.all.get(span.next as usize)
        })
    }

    /// What a cell gets does not depend on the window, so neighbouring tiles agree to the last bit.
    fn add(&mut self, corners: [DVec3; 3], slopes: Option<DVec3>) {
        let [a, b, c] = corners;
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        for z in self.window.range(1, min.z, max.z) {
            let strip = clip_to_row(&corners, f64::from(z));
            let widen = |(left, right): (f64, f64), at: &DVec3| (left.min(at.x), right.max(at.x));
            let (left, right) = strip.iter().fold((max.x, min.x), widen);
            for x in self.window.range(0, left, right) {
                let [low, top] = if min.y == max.y { [min.y; 2] } else { heights_in(&strip, f64::from(x)) };
                if low > top {
                    continue;
                }
                let ground = slopes.map(|slopes| {
                    let (along_x, along_z) = (f64::from(x) + 0.5 - a.x, f64::from(z) + 0.5 - a.z);
                    (a.y + slopes.x * along_x + slopes.z * along_z).clamp(min.y, max.y) as f32
                });
                let (cell, low) = (self.window.index(x, z), low as f32);
                let next = std::mem::replace(&mut self.heads[cell], self.all.len() as u32);
                self.all.push(Span { top: top as f32, low, bottom: low, ground, cell: cell as u32, next });
            }
        }
    }
}

fn sign(value: f64) -> f64 {
    if value.abs() < 1e-9 { 0.0 } else { value.signum() }
}

/// Extends the spans of one convex solid down to its underside, so that nobody stands inside it.
fn fill_solid(spans: &mut [Span], bottoms: &mut [f32]) {
    spans.iter().for_each(|span| bottoms[span.cell as usize] = bottoms[span.cell as usize].min(span.low));
    spans.iter_mut().for_each(|span| span.bottom = bottoms[span.cell as usize]);
    spans.iter().for_each(|span| bottoms[span.cell as usize] = f32::INFINITY);
}

/// The part of a triangle from `z` to `z + 1`.
fn clip_to_row(corners: &[DVec3; 3], z: f64) -> SmallVec<[DVec3; 8]> {
    let mut strip = SmallVec::new();
    for (from, to) in [(corners[0], corners[1]), (corners[1], corners[2]), (corners[2], corners[0])] {
        if (z..=z + 1.0).contains(&from.z) {
            strip.push(from);
        }
        for line in if from.z < to.z { [z, z + 1.0] } else { [z + 1.0, z] } {
            if (from.z - line) * (to.z - line) < 0.0 {
                strip.push(from + (to - from) * ((line - from.z) / (to.z - from.z)));
            }
        }
    }
    strip
}

/// The least and the greatest height of a polygon from `x` to `x + 1`.
fn heights_in(strip: &[DVec3], x: f64) -> [f64; 2] {
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    let Some(mut from) = strip.last() else { return [low, high] };
    for to in strip {
        if x <= to.x && to.x <= x + 1.0 {
            (low, high) = (low.min(to.y), high.max(to.y));
        }
        for line in [x, x + 1.0] {
            if (from.x - line) * (to.x - line) < 0.0 {
                let y = from.y + (to.y - from.y) * (line - from.x) / (to.x - from.x);
                (low, high) = (low.min(y), high.max(y));
            }
        }
        from = to;
    }
    [low, high]
}
