//! The cells of a tile map, shared with the picture that shows them, and its sheet at smaller sizes.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use glam::{UVec2, Vec2};

use crate::draw::color::Color;
use crate::draw::image::Image;
use crate::draw::sheet::SpriteSheet;

/// The cells along a chunk's side.
const CHUNK: u32 = 64;
pub(crate) const EMPTY: u16 = u16::MAX;

type Chunk = [u16; (CHUNK * CHUNK) as usize];

/// Chunks are shared until they are written to, so a plain of one tile costs a pointer for each.
#[derive(Clone)]
pub(crate) struct Cells {
    size: UVec2,
    chunks: Vec<Arc<Chunk>>,
}

impl Cells {
    pub fn new(size: UVec2) -> Self {
        let (count, empty) = (size.x.div_ceil(CHUNK) * size.y.div_ceil(CHUNK), Arc::new([EMPTY; _]));
        Self { size, chunks: vec![empty; count as usize] }
    }

    /// The chunk of a cell that lies within the map, and its place there.
    #[inline]
    fn locate(&self, column: u32, row: u32) -> (usize, usize) {
        let chunk = row / CHUNK * self.size.x.div_ceil(CHUNK) + column / CHUNK;
        (chunk as usize, (row % CHUNK * CHUNK + column % CHUNK) as usize)
    }

    #[inline]
    pub fn get(&self, column: u32, row: u32) -> u16 {
        let (chunk, cell) = self.locate(column, row);
        self.chunks[chunk][cell]
    }

    pub fn set(&mut self, column: u32, row: u32, tile: u16) {
        let (chunk, cell) = self.locate(column, row);
        if self.chunks[chunk][cell] != tile {
            Arc::make_mut(&mut self.chunks[chunk])[cell] = tile;
        }
    }

    pub fn fill(&mut self, columns: Range<u32>, rows: Range<u32>, tile: u16) {
        let pieces = |all: &Range<u32>| {
            let Range { start, end } = *all;
            (start / CHUNK..end.div_ceil(CHUNK))
                .map(move |chunk| start.max(chunk * CHUNK)..end.min((chunk + 1) * CHUNK))
        };
        let mut plain = None;
        for (columns, rows) in
            pieces(&rows).flat_map(|rows| pieces(&columns).map(move |columns| (columns, rows.clone())))
        {
            if columns.len() * rows.len() == (CHUNK * CHUNK) as usize {
                let (chunk, _) = self.locate(columns.start, rows.start);
                self.chunks[chunk] = Arc::clone(plain.get_or_insert_with(|| Arc::new([tile; _])));
            } else {
                rows.for_each(|row| columns.clone().for_each(|column| self.set(column, row, tile)));
            }
        }
    }
}

/// A sheet halved again and again, each frame by itself. Mip levels of the whole would mix neighbouring frames.
#[derive(Default)]
struct Reductions {
    image_version: u64,
    sheets: Vec<SpriteSheet>,
}

pub(crate) struct TileStore {
    pub size: UVec2,
    pub sheet: SpriteSheet,
    cells: RwLock<Cells>,
    reductions: Mutex<Reductions>,
}

impl TileStore {
    pub fn new(sheet: SpriteSheet, cells: Cells) -> Self {
        Self { size: cells.size, sheet, cells: RwLock::new(cells), reductions: Mutex::default() }
    }

    pub fn cells(&self) -> RwLockReadGuard<'_, Cells> {
        self.cells.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn cells_mut(&self) -> RwLockWriteGuard<'_, Cells> {
        self.cells.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// The sheet, halved until its frames have no more than this many texels to a side, or one.
    pub fn sheet_within(&self, texels: f32) -> SpriteSheet {
        let mut reductions = self.reductions.lock().unwrap_or_else(PoisonError::into_inner);
        let image_version = self.sheet.image().read().version;
        if reductions.image_version != image_version || reductions.sheets.is_empty() {
            *reductions = Reductions { image_version, sheets: vec![self.sheet.clone()] };
        }
        let mut level = 0;
        while reductions.sheets[level].frame_size().max_element() as f32 > texels.max(1.0) {
            if level + 1 == reductions.sheets.len() {
                let Some(smaller) = halved(&reductions.sheets[level]) else { break };
                reductions.sheets.push(smaller);
            }
            level += 1;
        }
        reductions.sheets[level].clone()
    }
}

fn halved(sheet: &SpriteSheet) -> Option<SpriteSheet> {
    let (large, grid, pixels) = (sheet.frame_size(), sheet.grid(), sheet.image().read());
    let small = (large + 1) / 2;
    let image = Image::from_fn(grid.x * small.x, grid.y * small.y, |x, y| {
        let (cell, texel) = (UVec2::new(x, y) / small, UVec2::new(x, y) % small);
        let corner = sheet.corner(cell.y * grid.x + cell.x);
        // The image may have been replaced by a smaller one.
        let at = |step: UVec2| (corner + (texel * 2 + step).min(large - 1)).min(pixels.size - 1);
        let read = |at: UVec2| pixels.rgba.as_chunks::<4>().0[(at.y * pixels.size.x + at.x) as usize];
        let four = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| read(at(step)).map(u32::from));
        let alpha: u32 = four.iter().map(|texel| texel[3]).sum();
        let mean =
            |channel: usize| four.iter().map(|texel| texel[channel] * texel[3]).sum::<u32>() + alpha / 2;
        let [red, green, blue] = [0, 1, 2].map(|channel| (mean(channel) / alpha.max(1)) as u8);
        Color::rgba(red, green, blue, ((alpha + 2) / 4) as u8)
    });
    SpriteSheet::new(&image.ok()?, small.x, small.y).ok()
}

/// A tile map as a picture holds it. The cells are read when it is drawn, and only those that are seen.
#[derive(Clone)]
pub(crate) struct Tiles {
    pub store: Arc<TileStore>,
    /// A digest of the edits so far.
    pub edits: u64,
    pub tile_size: Vec2,
    pub tint: Color,
    pub pixelated: bool,
}

impl PartialEq for Tiles {
    fn eq(&self, other: &Self) -> bool {
        let look = |tiles: &Self| (tiles.edits, tiles.tile_size, tiles.tint, tiles.pixelated);
        Arc::ptr_eq(&self.store, &other.store) && look(self) == look(other)
    }
}

impl std::fmt::Debug for Tiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}×{} tiles", self.store.size.x, self.store.size.y)
    }
}
