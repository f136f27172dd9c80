//! Scratch textures, on which a translucent group is drawn before it is faded as one piece.

use std::cmp::Reverse;
use std::ops::Range;

use glam::UVec2;

use crate::frame::data::{FrameData, Pass, Pass2d, Region};
use crate::frame::texture::{NewTexture, PixelRect, TextureFormat, TextureId};

/// Beyond this, the parts of a group are faded one by one.
const MAX_BYTES: usize = 256 << 20;
/// Sheets come in multiples of this, so that one can hold many small groups, or a growing one.
const SIDE_STEP: u32 = 512;
/// A sheet is freed after this many frames without use.
const KEPT_FRAMES: u32 = 120;

/// Groups of one depth of nesting, in rows.
struct Sheet {
    texture: TextureId,
    size: UVec2,
    depth: usize,
    regions: Vec<Region>,
    cursor: UVec2,
    next_row: u32,
    idle_frames: u32,
}

impl Sheet {
    fn allocate(&mut self, size: UVec2, depth: usize) -> Option<UVec2> {
        let corner =
            if self.cursor.x + size.x <= self.size.x { self.cursor } else { UVec2::new(0, self.next_row) };
        if (!self.regions.is_empty() && self.depth != depth) || (corner + size).cmpgt(self.size).any() {
            return None;
        }
        (self.depth, self.idle_frames) = (depth, 0);
        (self.cursor, self.next_row) = (corner + UVec2::new(size.x, 0), self.next_row.max(corner.y + size.y));
        Some(corner)
    }
}

/// Where a group was given room.
pub(super) struct Room {
    pub texture: TextureId,
    pub texture_size: UVec2,
    pub corner: UVec2,
}

#[derive(Default)]
pub(super) struct Layers {
    sheets: Vec<Sheet>,
}

impl Layers {
    pub fn bytes(&self) -> usize {
        self.sheets.iter().map(|sheet| sheet.size.element_product() as usize * 4).sum()
    }

    /// Finds room for a group within `depth` others, and has `batches` drawn there.
    pub fn add(
        &mut self,
        size: UVec2,
        depth: usize,
        batches: Range<u32>,
        frame: &mut FrameData,
    ) -> Option<Room> {
        let found = self
            .sheets
            .iter_mut()
            .enumerate()
            .find_map(|(at, sheet)| Some((at, sheet.allocate(size, depth)?)));
        let (index, corner) = match found {
            Some(found) => found,
            None => (self.sheets.len(), self.add_sheet(size, frame)?.allocate(size, depth)?),
        };
        let sheet = &mut self.sheets[index];
        sheet.regions.push(Region { rect: PixelRect::new(corner.x, corner.y, size.x, size.y), batches });
        Some(Room { texture: sheet.texture, texture_size: sheet.size, corner })
    }

    fn add_sheet(&mut self, least: UVec2, frame: &mut FrameData) -> Option<&mut Sheet> {
        let size = least.map(|side| side.next_multiple_of(SIDE_STEP));
        if self.bytes() + size.element_product() as usize * 4 > MAX_BYTES {
            return None;
        }
        let (texture, format) = (TextureId::fresh(), TextureFormat::Rgba8);
        frame.new_textures.push(NewTexture {
            id: texture,
            size: size.into(),
            format,
            mipmapped: false,
            target: true,
        });
        let regions = Vec::new();
        self.sheets.push(Sheet {
            texture,
            size,
            depth: 0,
            regions,
            cursor: UVec2::ZERO,
            next_row: 0,
            idle_frames: 0,
        });
        self.sheets.last_mut()
    }

    /// Adds the passes that draw the groups, innermost first. The sheets are then free for the next view.
    pub fn flush(&mut self, frame: &mut FrameData) {
        self.sheets.sort_unstable_by_key(|sheet| (Reverse(sheet.depth), sheet.texture));
        for sheet in self.sheets.iter_mut().filter(|sheet| !sheet.regions.is_empty()) {
            let first = frame.regions.len() as u32;
            frame.regions.append(&mut sheet.regions);
            let regions = first..frame.regions.len() as u32;
            frame.passes.push(Pass::Flat(Pass2d { target: sheet.texture, clear: [0; 4], regions }));
            (sheet.cursor, sheet.next_row) = (UVec2::ZERO, 0);
        }
    }

    /// Frees the sheets that have long been idle, or all of them.
    pub fn end_frame(&mut self, free_all: bool, frame: &mut FrameData) {
        let freed = self.sheets.extract_if(.., |sheet| {
            sheet.idle_frames += 1;
            free_all || sheet.idle_frames > KEPT_FRAMES
        });
        frame.freed_textures.extend(freed.map(|sheet| sheet.texture));
    }
}
