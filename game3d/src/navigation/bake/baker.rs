//! Keeps a mesh's tiles, and bakes again those that a change reaches.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec2, IVec2, ivec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use viewfinder_core::Result;

use super::floors::Floors;
use super::input::{Level, Region, Solids, TileInput};
use super::layers::Layer;
use super::outline::outline;
use super::polygons::add_polygons;
use crate::collision::Bounds3d;
use crate::navigation::area::PlacedArea;
use crate::navigation::limits::{CELL_COORDINATE, CELLS, check_count};
use crate::navigation::surface::{NavSurface, Source};
use crate::navigation::tile::{TILE, Tile};

#[derive(Clone, Default)]
pub struct Baker {
    surface: Option<NavSurface>,
    areas: Vec<PlacedArea>,
    /// By row and column, each with the fingerprint of what it was baked from.
    tiles: BTreeMap<(i32, i32), (u64, Arc<Tile>)>,
    /// How many tiles were baked in all.
    pub baked: usize,
}

impl Baker {
    /// `changes` are where the solids changed since the last update; `None` is anywhere. It returns whether the
    /// mesh may be another now. An error changes nothing.
    pub fn update(
        &mut self,
        surface: &NavSurface,
        areas: &[PlacedArea],
        solids: &dyn Solids,
        changes: Option<&[Bounds3d]>,
    ) -> Result<bool> {
        let is_same = self.surface.as_ref() == Some(surface);
        if !is_same {
            surface.check()?;
        }
        let level = Level::new(surface, areas, solids);
        let extent = tiles_of(&level)?;
        let changes = changes.filter(|_| is_same).map(|changes| self.changed_cells(&level, changes));
        let keeps_tiles = is_same || self.surface.as_ref().is_some_and(|old| samples_alike(old, surface));
        let old = |tile: &IVec2| self.tiles.get(&(tile.y, tile.x)).filter(|_| keeps_tiles);
        let is_reached = |tile: &IVec2| {
            let margin = f64::from(level.margin() + 1);
            let (min, max) = ((tile * TILE).as_dvec2() - margin, ((tile + 1) * TILE).as_dvec2() + margin);
            let reaches = |[low, high]: &[DVec2; 2]| (low.cmple(max) & high.cmpge(min)).all();
            changes.as_ref().is_none_or(|changes| changes.iter().any(reaches))
        };
        let due: Vec<IVec2> =
            extent.iter().copied().filter(|tile| old(tile).is_none() || is_reached(tile)).collect();
        let bake_if_changed = |tile: &IVec2| -> Result<_> {
            let input = level.gather(*tile);
            let fingerprint = input.fingerprint();
            if old(tile).is_some_and(|old| old.0 == fingerprint) {
                return Ok(None);
            }
            Ok(Some(((tile.y, tile.x), (fingerprint, Arc::new(bake(&level, &input)?)))))
        };
        let baked: Vec<_> = due.par_iter().map(bake_if_changed).collect::<Result<_>>()?;
        let (first, last) = (extent.first().unwrap_or(&IVec2::MAX), extent.last().unwrap_or(&IVec2::MIN));
        let before = (self.tiles.len(), self.baked);
        self.tiles.retain(|(y, x), _| (first.x..=last.x).contains(x) && (first.y..=last.y).contains(y));
        self.baked += baked.iter().flatten().count();
        self.tiles.extend(baked.into_iter().flatten());
        (self.surface, self.areas) = (Some(surface.clone()), areas.to_vec());
        Ok(!is_same || before != (self.tiles.len(), self.baked))
    }

    /// The tiles that have walkable ground, row by row.
    pub fn tiles(&self) -> Vec<(IVec2, Arc<Tile>)> {
        let walkable = self.tiles.iter().filter(|(_, (_, tile))| !tile.polygons.is_empty());
        walkable.map(|(&(y, x), (_, tile))| (ivec2(x, y), tile.clone())).collect()
    }

    fn changed_cells(&self, level: &Level, changes: &[Bounds3d]) -> Vec<[DVec2; 2]> {
        let old: Vec<Region> = self.areas.iter().map(|area| Region::of_area(level.surface, area)).collect();
        let mut balances = FxHashMap::<u64, i32>::default();
        for (regions, sign) in [(&old, -1), (&level.areas, 1)] {
            regions.iter().for_each(|region| *balances.entry(region.fingerprint).or_default() += sign);
        }
        let moved = old.iter().chain(&level.areas).filter(|region| balances[&region.fingerprint] != 0);
        moved
            .map(|region| region.bounds)
            .chain(changes.iter().map(|&bounds| level.to_cells(bounds)))
            .collect()
    }
}

/// Whether the same input gives the same tile for both.
fn samples_alike(a: &NavSurface, b: &NavSurface) -> bool {
    let settings = |surface: &NavSurface| {
        let mut bare = surface.clone();
        bare.source = Source::Colliders;
        (bare, surface.is_flat(), surface.origin(), surface.cell())
    };
    settings(a) == settings(b)
}

/// Row by row.
fn tiles_of(level: &Level) -> Result<Vec<IVec2>> {
    let Some([min, max]) = level.bounds() else { return Ok(Vec::new()) };
    let what = "the number of cells of a navigation mesh (give its surface larger cells or smaller bounds)";
    check_count((max - min).max(DVec2::splat(TILE.into())).element_product(), CELLS, what)?;
    let what = "the distance of a navigation mesh from the origin, in cells,";
    check_count(min.abs().max(max.abs()).max_element(), CELL_COORDINATE, what)?;
    let (first, end) =
        ((min / f64::from(TILE)).floor().as_ivec2(), (max / f64::from(TILE)).ceil().as_ivec2());
    Ok((first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| ivec2(x, y))).collect())
}

fn bake(level: &Level, input: &TileInput) -> Result<Tile> {
    let (floors, mut tile) = (Floors::new(level, input)?, Tile::default());
    for layer in Layer::all_of(&floors) {
        tile.layers.push(layer.heights());
        add_polygons(&mut tile, layer.min, &outline(&layer, level.radius == 0.0))?;
    }
    Ok(tile.with_fingerprint())
}
