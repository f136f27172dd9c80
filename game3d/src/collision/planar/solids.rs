//! What 2D shapes run into.

use glam::{UVec2, Vec2, uvec2};
use viewfinder_core::{Rect, TileMap};

use super::shape::Shape2d;

/// Names one of some [`Solids2d`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Solid2d {
    /// A shape, by its place in its list.
    Shape(usize),
    /// A tile, by its column and its row.
    Tile(UVec2),
}

/// Things that stop a [`Shape2d`]: another shape, a list of them, [`SolidTiles`], or a pair of any of these.
///
/// A list is scanned, which suits some hundreds. For more, implement this for an index of your own.
pub trait Solids2d {
    /// Calls `visit` for at least each solid that `area` passes over as it moves by `motion`.
    fn each_along(&self, area: Rect, motion: Vec2, visit: &mut dyn FnMut(Solid2d, Shape2d));
}

impl Solids2d for Shape2d {
    fn each_along(&self, _: Rect, _: Vec2, visit: &mut dyn FnMut(Solid2d, Shape2d)) {
        visit(Solid2d::Shape(0), *self);
    }
}

impl Solids2d for [Shape2d] {
    fn each_along(&self, _: Rect, _: Vec2, visit: &mut dyn FnMut(Solid2d, Shape2d)) {
        self.iter().enumerate().for_each(|(at, &shape)| visit(Solid2d::Shape(at), shape));
    }
}

impl<const N: usize> Solids2d for [Shape2d; N] {
    fn each_along(&self, area: Rect, motion: Vec2, visit: &mut dyn FnMut(Solid2d, Shape2d)) {
        self[..].each_along(area, motion, visit);
    }
}

impl Solids2d for Vec<Shape2d> {
    fn each_along(&self, area: Rect, motion: Vec2, visit: &mut dyn FnMut(Solid2d, Shape2d)) {
        self[..].each_along(area, motion, visit);
    }
}

impl<S: Solids2d + ?Sized> Solids2d for &S {
    fn each_along(&self, area: Rect, motion: Vec2, visit: &mut dyn FnMut(Solid2d, Shape2d)) {
        (**self).each_along(area, motion, visit);
    }
}

impl<A: Solids2d, B: Solids2d> Solids2d for (A, B) {
    fn each_along(&self, area: Rect, motion: Vec2, visit: &mut dyn FnMut(Solid2d, Shape2d)) {
        self.0.each_along(area, motion, visit);
        self.1.each_along(area, motion, visit);
    }
}

/// The tiles of a map as solids. A query looks only at the cells that it crosses, however large the map is.
#[derive(Clone, Copy)]
#[must_use]
pub struct SolidTiles<'a, F = fn(u32) -> bool> {
    map: &'a TileMap,
    origin: Vec2,
    is_solid: F,
}

impl<'a> SolidTiles<'a> {
    /// Every cell that is not empty, of a map whose top left corner is at the origin.
    pub fn new(map: &'a TileMap) -> Self {
        Self { map, origin: Vec2::ZERO, is_solid: |_| true }
    }
}

impl<'a, F> SolidTiles<'a, F> {
    /// With the map's top left corner here, such as at its node's position.
    pub fn at(self, origin: Vec2) -> Self {
        Self { origin, ..self }
    }

    /// Only the cells whose tile this function takes.
    pub fn only<G: Fn(u32) -> bool>(self, is_solid: G) -> SolidTiles<'a, G> {
        SolidTiles { map: self.map, origin: self.origin, is_solid }
    }
}

impl<F: Fn(u32) -> bool> Solids2d for SolidTiles<'_, F> {
    fn each_along(&self, area: Rect, motion: Vec2, visit: &mut dyn FnMut(Solid2d, Shape2d)) {
        let (size, counts) = (self.map.tile_size(), self.map.dimensions());
        let (min, max, motion) =
            ((area.min - self.origin) / size, (area.max - self.origin) / size, motion / size);
        // The columns or the rows that it covers between two times.
        let covered = |axis: usize, times: Vec2| {
            let gone = times * motion[axis];
            let last = ((max[axis] + gone.max_element() + 1.0) as u32).min(counts[axis]);
            (min[axis] + gone.min_element()) as u32..last
        };
        for row in covered(1, Vec2::Y) {
            let ways = Vec2::new(row as f32 - max.y, row as f32 + 1.0 - min.y);
            let times =
                if motion.y == 0.0 { Vec2::Y } else { (ways / motion.y).clamp(Vec2::ZERO, Vec2::ONE) };
            for column in covered(0, times).filter(|&it| self.map.tile(it, row).is_some_and(&self.is_solid)) {
                let tile = Shape2d::rect(self.map.cell_rect(column, row)).moved(self.origin);
                visit(Solid2d::Tile(uvec2(column, row)), tile);
            }
        }
    }
}
