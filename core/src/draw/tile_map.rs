//! The component that draws a grid of tiles.

use std::fmt::Write as _;
use std::ops::Range;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::draw::color::Color;
use crate::draw::painter::Painter;
use crate::draw::picture::Command;
use crate::draw::sheet::SpriteSheet;
use crate::draw::tiles::{Cells, EMPTY, TileStore, Tiles};
use crate::error::{Error, Result, require_finite};
use crate::limits;
use crate::math::rect::Rect;
use crate::world::component::Component;
use crate::world::context::Context;
use crate::world::ids::NodeId;
use crate::world::state_hash::StateHasher;

/// A grid whose cells each show a frame of a sheet, or nothing. It gives its node its own size.
///
/// It is one draw call, costs only what is seen, and shows no seams at any zoom. For several layers, use several nodes.
///
/// ```
/// # use viewfinder_core::*;
/// # let image = Image::new(32, 16, Color::WHITE)?;
/// let (grass, water) = (0, 1);
/// let mut map = TileMap::new(&SpriteSheet::new(&image, 16, 16)?, 10_000, 10_000)?.pixelated();
/// map.fill(0..10_000, 0..10_000, grass)?;
/// map.set_tile(3, 2, water)?;
///
/// let cell = map.cell_at(vec2(50.0, 40.0)).unwrap();
/// assert_eq!(map.tile(cell.x, cell.y), Some(water));
/// World::default().spawn(map);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Serialize, Deserialize)]
#[serde(try_from = "TileMapFields", into = "TileMapFields")]
pub struct TileMap(Tiles);

impl TileMap {
    /// An empty map whose tiles are as large as the sheet's frames: up to 65,536 a side, and 2²⁸ in all.
    pub fn new(sheet: &SpriteSheet, columns: u32, rows: u32) -> Result<Self> {
        if columns == 0 || rows == 0 {
            return Err(Error::Invalid { what: "a tile map", why: "must have a column and a row" });
        }
        if columns.max(rows) as usize > limits::TILE_MAP_SIDE {
            return Err(Error::Limit { what: "the side of a tile map", limit: limits::TILE_MAP_SIDE });
        }
        if u64::from(columns) * u64::from(rows) > limits::TILES as u64 {
            return Err(Error::Limit { what: "the number of cells in a tile map", limit: limits::TILES });
        }
        let store = Arc::new(TileStore::new(sheet.clone(), Cells::new(UVec2::new(columns, rows))));
        let tile_size = sheet.frame_size().as_vec2();
        Ok(Self(Tiles { store, edits: 0, tile_size, tint: Color::WHITE, pixelated: false }))
    }

    /// A map with the frame, or `None`, that `tile` gives for each column and row.
    pub fn from_fn<T: Into<Option<u32>>>(
        sheet: &SpriteSheet,
        columns: u32,
        rows: u32,
        mut tile: impl FnMut(u32, u32) -> T,
    ) -> Result<Self> {
        let mut map = Self::new(sheet, columns, rows)?;
        let mut digest = StateHasher::default();
        let mut cells = map.0.store.cells_mut();
        for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |column| (column, row))) {
            let tile = map.stored(tile(column, row).into())?;
            cells.set(column, row, tile);
            digest.add(u64::from(tile));
        }
        drop(cells);
        map.note_edit(std::hash::Hasher::finish(&digest));
        Ok(map)
    }

    /// Draws each tile at this size instead.
    #[must_use]
    pub fn with_tile_size(self, width: f32, height: f32) -> Self {
        Self(Tiles { tile_size: Vec2::new(width, height), ..self.0 })
    }

    /// Multiplies its tiles by a colour.
    #[must_use]
    pub fn tinted(self, tint: Color) -> Self {
        Self(Tiles { tint, ..self.0 })
    }

    /// Shows magnified pixels as squares instead of blending them.
    #[must_use]
    pub fn pixelated(self) -> Self {
        Self(Tiles { pixelated: true, ..self.0 })
    }

    /// How many columns and rows it has.
    pub fn dimensions(&self) -> UVec2 {
        self.0.store.size
    }

    /// The size of one tile in its node's space.
    pub fn tile_size(&self) -> Vec2 {
        self.0.tile_size
    }

    /// The frame in a cell; `None` if that is empty or outside the map.
    pub fn tile(&self, column: u32, row: u32) -> Option<u32> {
        let is_inside = UVec2::new(column, row).cmplt(self.dimensions()).all();
        is_inside.then(|| self.0.store.cells().get(column, row)).filter(|&tile| tile != EMPTY).map(u32::from)
    }

    /// Puts a frame in a cell, or with `None` empties it.
    pub fn set_tile(&mut self, column: u32, row: u32, tile: impl Into<Option<u32>>) -> Result {
        let tile = tile.into();
        if self.tile(column, row).is_some_and(|old| Some(old) == tile) {
            return Ok(());
        }
        self.fill(column..column.saturating_add(1), row..row.saturating_add(1), tile)
    }

    /// Like [`set_tile`](Self::set_tile), for a rectangle of cells. Large ones of one tile take little time and memory.
    pub fn fill(&mut self, columns: Range<u32>, rows: Range<u32>, tile: impl Into<Option<u32>>) -> Result {
        let tile = self.stored(tile.into())?;
        if UVec2::new(columns.end, rows.end).cmpgt(self.dimensions()).any() {
            return Err(Error::Invalid { what: "a cell", why: "must lie within its tile map" });
        }
        self.note_edit((&columns, &rows, tile));
        self.0.store.cells_mut().fill(columns, rows, tile);
        Ok(())
    }

    /// The column and row at a point of its node's space, such as a pointer event's local one.
    pub fn cell_at(&self, point: Vec2) -> Option<UVec2> {
        let cell = (point / self.0.tile_size).floor();
        Rect::from_size(self.dimensions().as_vec2()).contains(cell).then(|| cell.as_uvec2())
    }

    /// Where a cell lies in its node's space.
    pub fn cell_rect(&self, column: u32, row: u32) -> Rect {
        Rect::from_size(self.0.tile_size).translated(UVec2::new(column, row).as_vec2() * self.0.tile_size)
    }

    fn size(&self) -> Vec2 {
        self.dimensions().as_vec2() * self.0.tile_size
    }

    fn stored(&self, tile: Option<u32>) -> Result<u16> {
        tile.map_or(Ok(EMPTY), |tile| self.0.store.sheet.frame(tile).map(|_| tile as u16))
    }

    fn note_edit(&mut self, edit: impl std::hash::Hash) {
        let mut digest = StateHasher::default();
        digest.add((self.0.edits, edit));
        self.0.edits = std::hash::Hasher::finish(&digest);
    }
}

/// A clone has cells of its own, which share memory until they are changed.
impl Clone for TileMap {
    fn clone(&self) -> Self {
        let store = Arc::new(TileStore::new(self.0.store.sheet.clone(), self.0.store.cells().clone()));
        Self(Tiles { store, ..self.0 })
    }
}

impl Component for TileMap {
    fn validate(&self) -> Result {
        require_finite(self.size().is_finite(), "a tile's size")?;
        if self.0.tile_size.min_element() <= 0.0 {
            return Err(Error::Invalid { what: "a tile's size", why: "must be greater than zero" });
        }
        Ok(())
    }

    fn attached(cx: &mut Context, node: NodeId) -> Result {
        cx.set_size(node, cx.get::<Self>(node)?.size())
    }

    fn changed(cx: &mut Context, node: NodeId) -> Result {
        Self::attached(cx, node)
    }

    fn paint(&self, painter: &mut Painter<'_>) {
        painter.push(Rect::from_size(self.size()), Command::Tiles(self.0.clone()));
    }

    fn main_color(&self) -> Option<Color> {
        Some(self.0.tint)
    }

    fn set_main_color(&mut self, color: Color) {
        self.0.tint = color;
    }

    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.0.edits);
    }
}

/// A tile map as a scene file has it: each row is frame numbers between spaces, with `.` for an empty cell.
#[derive(Serialize, Deserialize)]
#[serde(rename = "TileMap", deny_unknown_fields)]
struct TileMapFields {
    sheet: SpriteSheet,
    #[serde(default)]
    tile_size: Option<Vec2>,
    #[serde(default)]
    tint: Option<Color>,
    #[serde(default)]
    pixelated: bool,
    rows: Vec<String>,
    #[serde(default, skip_serializing_if = "crate::extend::outside_saved_games")]
    edits: Option<u64>,
}

impl From<TileMap> for TileMapFields {
    fn from(map: TileMap) -> Self {
        let cells = map.0.store.cells();
        let row = |row| {
            let mut text = String::new();
            for column in 0..map.dimensions().x {
                match cells.get(column, row) {
                    EMPTY => text.push_str(". "),
                    tile => _ = write!(text, "{tile} "),
                }
            }
            text.pop();
            text
        };
        let Tiles { ref store, tile_size, tint, pixelated, edits } = map.0;
        let rows = (0..map.dimensions().y).map(row).collect();
        Self {
            sheet: store.sheet.clone(),
            tile_size: Some(tile_size),
            tint: Some(tint),
            pixelated,
            rows,
            edits: Some(edits),
        }
    }
}

impl TryFrom<TileMapFields> for TileMap {
    type Error = Error;

    fn try_from(
        TileMapFields { sheet, tile_size, tint, pixelated, rows, edits }: TileMapFields,
    ) -> Result<Self> {
        let columns = rows.first().map_or(0, |row| row.split_whitespace().count());
        for (number, row) in (1..).zip(&rows) {
            if let Some(word) =
                row.split_whitespace().find(|word| *word != "." && word.parse::<u32>().is_err())
            {
                return Err(Error::other(format!(
                    "row {number} has {word:?}, which is no frame's number or `.`"
                )));
            }
            if row.split_whitespace().count() != columns {
                return Err(Error::other(format!(
                    "row {number} does not have {columns} cells, as the first does"
                )));
            }
        }
        let mut cells = rows.iter().flat_map(|row| row.split_whitespace());
        let map =
            Self::from_fn(&sheet, columns as u32, rows.len() as u32, |_, _| cells.next()?.parse().ok())?.0;
        Ok(Self(Tiles {
            tile_size: tile_size.unwrap_or(map.tile_size),
            tint: tint.unwrap_or(map.tint),
            pixelated,
            edits: edits.unwrap_or(map.edits),
            ..map
        }))
    }
}

#[cfg(test)]
mod tests {
    use crate::*;

    fn sheet() -> SpriteSheet {
        SpriteSheet::new(&Image::new(64, 16, Color::WHITE).unwrap(), 16, 16).unwrap()
    }

    #[test]
    fn random_edits_agree_with_a_plain_grid_and_leave_a_clone_alone() -> Result {
        let (mut random, mut plain) = (Random::new(5), vec![[None; 200]; 150]);
        let mut map = TileMap::new(&sheet(), 200, 150)?;
        let blank = map.clone();
        for _ in 0..60 {
            let tile = random.chance(0.8).then(|| random.range(0..4));
            let (columns, rows) =
                (random.range(0..120)..random.range(0..201), random.range(0..90)..random.range(0..151));
            map.fill(columns.clone(), rows.clone(), tile)?;
            rows.for_each(|row| {
                columns.clone().for_each(|column| plain[row as usize][column as usize] = tile)
            });
            let (column, row) = (random.range(0..200), random.range(0..150));
            map.set_tile(column, row, 3)?;
            plain[row as usize][column as usize] = Some(3);
        }
        for (column, row) in (0..150).flat_map(|row| (0..200).map(move |column| (column, row))) {
            assert_eq!(
                (map.tile(column, row), blank.tile(column, row)),
                (plain[row as usize][column as usize], None)
            );
        }
        Ok(())
    }

    #[test]
    fn cells_outside_the_map_and_frames_outside_the_sheet_are_refused() -> Result {
        let mut map = TileMap::from_fn(&sheet(), 3, 2, |column, _| column)?.with_tile_size(10.0, 20.0);
        assert!(
            map.set_tile(3, 0, 0).is_err()
                && map.set_tile(0, u32::MAX, 0).is_err()
                && map.fill(0..3, 0..2, 4).is_err()
        );
        assert_eq!([map.tile(2, 1), map.tile(3, 0)], [Some(2), None]);
        let cells =
            [vec2(29.9, 20.0), vec2(30.0, 0.0), vec2(-0.1, 0.0), Vec2::NAN].map(|point| map.cell_at(point));
        assert_eq!(cells, [Some(glam::uvec2(2, 1)), None, None, None]);
        assert!(
            [(0, 1), (65_537, 1), (65_536, 65_536)]
                .iter()
                .all(|&(x, y)| TileMap::new(&sheet(), x, y).is_err())
        );
        assert!(World::default().spawn(map.with_tile_size(0.0, 1.0)).try_id().is_err());
        Ok(())
    }

    #[test]
    fn a_map_of_a_quarter_billion_tiles_costs_what_is_seen_in_one_batch() -> Result {
        let (mut world, mut compositor) = (World::builder().size(320.0, 160.0).build()?, Compositor::new());
        let mut map = TileMap::new(&sheet(), 16_384, 16_384)?;
        map.fill(0..16_384, 0..16_384, 1)?;
        let node = world.spawn(map).at(-160_000.0, -160_000.0).id();
        let mut draw = |world: &mut World| {
            let request = FrameRequest::of(world);
            let frame = compositor.frame(world, request).data();
            (frame.quads.len(), frame.batches.len())
        };
        assert_eq!(draw(&mut world), (200, 1));
        world.get_mut::<TileMap>(node)?.set_tile(10_000, 10_000, 1)?;
        assert_eq!(draw(&mut world), (0, 0));
        world.get_mut::<TileMap>(node)?.set_tile(10_000, 10_000, None)?;
        assert_eq!(draw(&mut world), (199, 1));
        for scale in [1e-1, 1e-3, 1e-9, 1e9] {
            world.set_transform(node, Transform::IDENTITY.scaled(scale, scale * 3.0).rotated(0.3))?;
            assert!(draw(&mut world).0 < 3000, "at {scale}");
        }
        Ok(())
    }
}
