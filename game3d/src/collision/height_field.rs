//! Height fields: ground that has one height at each point of a grid.

use std::fmt;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, uvec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use viewfinder_core::extend::shared;

use super::aabb::Aabb;
use super::bounds::Bounds3d;
use super::error::{CollisionError, Result, in_range};
use super::tolerance::{MAX_FIELD_SIDE, MAX_LENGTH, MIN_SPACING};
use crate::simd::Vec3A;

/// Cells along the side of a tile.
pub(super) const TILE: u32 = 32;
const TILE_ROW: usize = TILE as usize + 1;

/// A square of cells. The samples on its border are also in its neighbours, so a cell is read from one tile.
#[derive(Clone)]
pub(super) struct Tile {
    heights: [[f32; TILE_ROW]; TILE_ROW],
    /// The least and the greatest height.
    pub range: [f32; 2],
    checksum: u64,
}

impl Tile {
    /// The heights at a cell's corners, row by row.
    #[inline(always)]
    pub fn cell(&self, cell: UVec2) -> [f32; 4] {
        let (x, z) = ((cell.x % TILE) as usize, (cell.y % TILE) as usize);
        [self.heights[z][x], self.heights[z][x + 1], self.heights[z + 1][x], self.heights[z + 1][x + 1]]
    }
}

#[derive(Clone)]
struct Tiles {
    cells: UVec2,
    spacing: Vec2,
    range: [f32; 2],
    /// Row by row. An edit copies only the tiles that it changes.
    all: Vec<Arc<Tile>>,
}

/// Ground with a height at each sample of a grid, centred on its origin in x and z.
///
/// Columns run toward +x and rows toward +z. Each cell between four samples is two flat triangles. Points on the ground
/// are given as `vec2(x, z)`, in metres.
///
/// A clone is cheap, and shares all that neither has edited. So an edit costs as much as the ground that it changes.
///
/// ```
/// use glam::vec2;
/// use viewfinder_game3d::collision::HeightField;
///
/// let mut field = HeightField::from_fn(65, 65, 0.5, |point| 0.1 * point.x)?;
/// assert_eq!(field.size(), vec2(32.0, 32.0));
/// field.raise(vec2(10.0, 0.0), 4.0, 2.0)?;
/// assert_eq!(field.height_at(vec2(10.0, 0.0)), Some(3.0));
/// # Ok::<(), viewfinder_game3d::collision::CollisionError>(())
/// ```
#[derive(Clone)]
pub struct HeightField(Arc<Tiles>);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Samples {
    columns: u32,
    rows: u32,
    spacing: Vec2,
    heights: Vec<f32>,
}

fn range_of(heights: impl Iterator<Item = f32>) -> [f32; 2] {
    heights.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], it| [low.min(it), high.max(it)])
}

fn mixed(sum: u64, next: u64) -> u64 {
    (sum.rotate_left(23) ^ next).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Each place from `first` to `last`, row by row.
#[inline]
pub(crate) fn places(first: UVec2, last: UVec2) -> impl Iterator<Item = UVec2> {
    (first.y..last.y + 1).flat_map(move |row| (first.x..last.x + 1).map(move |column| uvec2(column, row)))
}

impl HeightField {
    /// A field of samples that are `spacing` metres apart, with their heights given row by row.
    ///
    /// # Errors
    /// If a side has fewer than 2 or more than 4,097 samples, the heights are not as many as the samples, the spacing
    /// is under 1 mm, or a height or the size is not finite or is over 1,000 km.
    pub fn new(columns: u32, rows: u32, spacing: f32, heights: &[f32]) -> Result<Self> {
        Self::from_list(uvec2(columns, rows), Vec2::splat(spacing), heights)
    }

    /// The same, with the height that a function gives for the x and z of each sample.
    pub fn from_fn(
        columns: u32,
        rows: u32,
        spacing: f32,
        mut height: impl FnMut(Vec2) -> f32,
    ) -> Result<Self> {
        let mut field = Self::level(uvec2(columns, rows), Vec2::splat(spacing))?;
        field.edit_samples(UVec2::ZERO, field.cells(), |_, point| height(point.xz()))?;
        Ok(field)
    }

    fn from_list(samples: UVec2, spacing: Vec2, heights: &[f32]) -> Result<Self> {
        let (mut field, needed) = (Self::level(samples, spacing)?, samples.element_product() as usize);
        if heights.len() != needed {
            return Err(CollisionError::HeightCount { given: heights.len(), needed });
        }
        field
            .edit_samples(UVec2::ZERO, field.cells(), |at, _| heights[(at.y * samples.x + at.x) as usize])?;
        Ok(field)
    }

    fn level(samples: UVec2, spacing: Vec2) -> Result<Self> {
        for (count, spacing) in [(samples.x as f32, spacing.x), (samples.y as f32, spacing.y)] {
            in_range("the number of a height field's columns or rows", count, 2.0..=MAX_FIELD_SIDE as f32)?;
            in_range("a height field's spacing", spacing, MIN_SPACING..=MAX_LENGTH / (count - 1.0))?;
        }
        let (cells, tile) =
            (samples - 1, Tile { heights: [[0.0; TILE_ROW]; TILE_ROW], range: [0.0; 2], checksum: 0 });
        let all = std::iter::repeat_n(Arc::new(tile), ((cells + TILE - 1) / TILE).element_product() as usize);
        Ok(Self(Arc::new(Tiles { cells, spacing, range: [0.0; 2], all: all.collect() })))
    }

    /// The number of its samples along x and along z: its columns and its rows.
    pub fn dimensions(&self) -> UVec2 {
        self.0.cells + 1
    }

    /// The metres between two samples, along x and along z.
    #[inline]
    pub fn spacing(&self) -> Vec2 {
        self.0.spacing
    }

    /// Its width and its depth, in metres.
    pub fn size(&self) -> Vec2 {
        self.0.cells.as_vec2() * self.0.spacing
    }

    /// The least box along its axes that holds it.
    pub fn bounds(&self) -> Bounds3d {
        self.aabb().into()
    }

    /// The point of the ground at a sample, if there is such a sample.
    pub fn sample(&self, column: u32, row: u32) -> Option<Vec3> {
        let at = uvec2(column, row);
        at.cmple(self.0.cells).all().then(|| self.point(at))
    }

    /// The height of the ground over a point, unless that is beyond its edge.
    pub fn height_at(&self, point: Vec2) -> Option<f32> {
        self.plane_at(point).map(|(height, _)| height)
    }

    /// The unit normal of the triangle over a point, unless that is beyond its edge.
    pub fn normal_at(&self, point: Vec2) -> Option<Vec3> {
        self.plane_at(point).map(|(_, slope)| Vec3::new(-slope.x, 1.0, -slope.y).normalize())
    }

    /// The height at a point, and its rise for a metre along x and z.
    fn plane_at(&self, point: Vec2) -> Option<(f32, Vec2)> {
        let at = Some(self.to_grid(point)).filter(|_| point.abs().cmple(self.size() * 0.5).all())?;
        let cell = self.cell_at(at);
        let ([a, b, c, d], within) = (self.tile(cell / TILE).cell(cell), at - cell.as_vec2());
        let (corner, rise, offset) = if within.element_sum() <= 1.0 {
            (a, Vec2::new(b - a, c - a), within)
        } else {
            (d, Vec2::new(d - c, d - b), within - 1.0)
        };
        Some((corner + rise.dot(offset), rise / self.0.spacing))
    }

    /// Sets the height of one sample.
    ///
    /// # Errors
    /// If there is no such sample, or the height is not finite or is over 1,000 km.
    pub fn set_height(&mut self, column: u32, row: u32, height: f32) -> Result<()> {
        in_range("a height field's column", column as f32, 0.0..=self.0.cells.x as f32)?;
        in_range("a height field's row", row as f32, 0.0..=self.0.cells.y as f32)?;
        self.edit_samples(uvec2(column, row), uvec2(column, row), |_, _| height)
    }

    /// Calls `height` with the point of each sample that is at most `reach` from `center` along x and z, and gives the
    /// sample the height that it returns. The area may lie partly or wholly beyond the edge.
    ///
    /// # Errors
    /// If a number is not finite or is over 1,000 km, or the reach is negative. Nothing has then changed.
    pub fn edit(&mut self, center: Vec2, reach: Vec2, mut height: impl FnMut(Vec3) -> f32) -> Result<()> {
        for axis in 0..2 {
            in_range("the centre of an edit", center[axis], -MAX_LENGTH..=MAX_LENGTH)?;
            in_range("the reach of an edit", reach[axis], 0.0..=MAX_LENGTH)?;
        }
        let first = self.to_grid(center - reach).ceil().max(Vec2::ZERO);
        let last = self.to_grid(center + reach).floor().min(self.0.cells.as_vec2());
        if first.cmpgt(last).any() {
            return Ok(());
        }
        self.edit_samples(first.as_uvec2(), last.as_uvec2(), |_, point| height(point))
    }

    /// Adds a round hill that is `amount` high in its middle and fades out at `radius`. A negative amount digs.
    pub fn raise(&mut self, center: Vec2, radius: f32, amount: f32) -> Result<()> {
        self.edit(center, Vec2::splat(radius), |point| {
            point.y + amount * fade(point.xz().distance(center) / radius.max(MIN_SPACING))
        })
    }

    /// Levels the ground to `height` within `radius`, as for a building. It blends into the rest within twice that.
    pub fn flatten(&mut self, center: Vec2, radius: f32, height: f32) -> Result<()> {
        self.edit(center, Vec2::splat(2.0 * radius), |point| {
            let share = fade(point.xz().distance(center) / radius.max(MIN_SPACING) - 1.0);
            height * share + point.y * (1.0 - share)
        })
    }

    /// The same ground, stretched. The factors for x and z must be positive.
    pub(crate) fn scaled(&self, scale: Vec3) -> Result<Self> {
        let mut field = Self::level(self.dimensions(), self.0.spacing * scale.xz())?;
        field.edit_samples(UVec2::ZERO, self.0.cells, |at, _| self.height(at) * scale.y)?;
        Ok(field)
    }

    fn edit_samples(
        &mut self,
        first: UVec2,
        last: UVec2,
        mut edit: impl FnMut(UVec2, Vec3) -> f32,
    ) -> Result<()> {
        let checked = |at| in_range("a height", edit(at, self.point(at)), -MAX_LENGTH..=MAX_LENGTH);
        let heights = places(first, last).map(checked).collect::<Result<Vec<f32>>>()?;
        let (width, counts) = (last.x - first.x + 1, self.tile_counts());
        let tiles = Arc::make_mut(&mut self.0);
        for place in places(first.saturating_sub(UVec2::ONE) / TILE, (last / TILE).min(counts - 1)) {
            let tile = Arc::make_mut(&mut tiles.all[(place.y * counts.x + place.x) as usize]);
            let (start, end) = (place * TILE, (place * TILE + TILE).min(tiles.cells));
            for at in places(first.max(start), last.min(end)) {
                let (own, edited) = (at - start, at - first);
                tile.heights[own.y as usize][own.x as usize] =
                    heights[(edited.y * width + edited.x) as usize];
            }
            let rows = tile.heights[..=(end.y - start.y) as usize].iter();
            let own = rows.flat_map(|row| &row[..=(end.x - start.x) as usize]).copied();
            tile.range = range_of(own.clone());
            tile.checksum = own.fold(0, |sum, height| mixed(sum, (height + 0.0).to_bits().into()));
        }
        tiles.range = range_of(tiles.all.iter().flat_map(|tile| tile.range));
        Ok(())
    }

    /// For each tile in which the heights differ from `old`'s: the first and the last sample that does. `None` if their
    /// grids differ.
    pub(crate) fn changes_from<'a>(&'a self, old: &'a Self) -> Option<impl Iterator<Item = [UVec2; 2]>> {
        let is_alike = (self.0.cells, self.0.spacing) == (old.0.cells, old.0.spacing);
        let tiles = places(UVec2::ZERO, self.tile_counts() - 1).zip(self.0.all.iter().zip(&old.0.all));
        is_alike.then_some(tiles.filter(|(_, (new, old))| !Arc::ptr_eq(new, old)).filter_map(
            |(at, (new, old))| {
                let height = |tile: &Tile, own: UVec2| tile.heights[own.y as usize][own.x as usize];
                let changed =
                    places(UVec2::ZERO, UVec2::splat(TILE)).filter(|&it| height(new, it) != height(old, it));
                changed
                    .map(|own| [at * TILE + own; 2])
                    .reduce(|[min, max], [it, _]| [min.min(it), max.max(it)])
            },
        ))
    }

    /// A number that stands for all of its heights. It is kept up by the edits, so it costs little.
    pub(crate) fn checksum(&self) -> u64 {
        self.0.all.iter().fold(0, |sum, tile| mixed(sum, tile.checksum))
    }

    /// The bounds of the cells that have a corner among these samples.
    pub(crate) fn bounds_around(&self, [first, last]: [UVec2; 2]) -> Aabb {
        let all = places(first.saturating_sub(UVec2::ONE), (last + 1).min(self.0.cells));
        all.fold(Aabb::EMPTY, |bounds, at| bounds.union(&Aabb::point(self.point(at).into())))
    }

    #[inline]
    pub(crate) fn cells(&self) -> UVec2 {
        self.0.cells
    }

    #[inline]
    pub(crate) fn height(&self, sample: UVec2) -> f32 {
        let place = sample.min(self.0.cells - 1) / TILE;
        let own = sample - place * TILE;
        self.tile(place).heights[own.y as usize][own.x as usize]
    }

    #[inline]
    pub(crate) fn point(&self, sample: UVec2) -> Vec3 {
        let level = self.to_metres(sample);
        Vec3::new(level.x, self.height(sample), level.y)
    }

    #[inline]
    pub(super) fn aabb(&self) -> Aabb {
        self.box_over(UVec2::ZERO, self.0.cells, self.0.range)
    }

    /// The box between two samples and two heights.
    #[inline]
    pub(super) fn box_over(&self, first: UVec2, last: UVec2, [low, high]: [f32; 2]) -> Aabb {
        let (min, max) = (self.to_metres(first), self.to_metres(last));
        Aabb { min: Vec3A::new(min.x, low, min.y), max: Vec3A::new(max.x, high, max.y) }
    }

    #[inline]
    pub(super) fn to_metres(&self, sample: UVec2) -> Vec2 {
        (sample.as_ivec2() * 2 - self.0.cells.as_ivec2()).as_vec2() * (self.0.spacing * 0.5)
    }

    /// A point in units of cells, from the first sample.
    #[inline]
    pub(super) fn to_grid(&self, point: Vec2) -> Vec2 {
        point / self.0.spacing + self.0.cells.as_ivec2().as_vec2() * 0.5
    }

    /// The cell that is nearest to a point of the grid.
    #[inline]
    pub(super) fn cell_at(&self, point: Vec2) -> UVec2 {
        point.as_uvec2().min(self.0.cells - 1)
    }

    #[inline]
    pub(super) fn tile_counts(&self) -> UVec2 {
        (self.0.cells + TILE - 1) / TILE
    }

    #[inline]
    pub(super) fn tile(&self, place: UVec2) -> &Tile {
        &self.0.all[(place.y * self.tile_counts().x + place.x) as usize]
    }
}

/// Goes smoothly from 1 at 0 to 0 at 1.
fn fade(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    1.0 - share * share * (3.0 - 2.0 * share)
}

impl Serialize for HeightField {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let samples = || {
            let heights = places(UVec2::ZERO, self.cells()).map(|at| self.height(at)).collect();
            Samples {
                columns: self.dimensions().x,
                rows: self.dimensions().y,
                spacing: self.spacing(),
                heights,
            }
        };
        shared::serialize_as(Arc::as_ptr(&self.0).addr(), samples, serializer)
    }
}

impl<'de> Deserialize<'de> for HeightField {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        shared::deserialize_as(deserializer, |file: Samples| {
            Ok(Self::from_list(uvec2(file.columns, file.rows), file.spacing, &file.heights)?)
        })
    }
}

impl PartialEq for HeightField {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.changes_from(other).is_some_and(|mut all| all.next().is_none())
    }
}

impl fmt::Debug for HeightField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HeightField({} by {} samples)", self.dimensions().x, self.dimensions().y)
    }
}
