//! Scratch textures, on which a translucent group is drawn before it is faded as one piece.

use std::cmp::Reverse;
use std::ops::Range;

use glam::UVec2;

use crate::frame::data::{FrameData, Pass, Pass2d, Region};
use crate::frame::texture::{NewTexture, PixelRect, TextureFormat, TextureId};

/// Beyond this, the parts of a group are faded one by one.
const MAX_BYTES: usize = 256 << 20;
/// Pages come in multiples of this, so that one can hold many small groups, or a growing one.
const SIDE_STEP: u32 = 512;
/// A page is freed after this many frames without use.
const KEPT_FRAMES: u32 = 120;

/// Groups of one depth of nesting, in rows.
struct Page {
    texture: TextureId,
    size: UVec2,
    depth: usize,
    regions: Vec<Region>,
    cursor: UVec2,
    next_row: u32,
    idle_frames: u32,
}

impl Page {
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
pub(super) struct Allocation {
    pub texture: TextureId,
    pub texture_size: UVec2,
    pub corner: UVec2,
}

#[derive(Default)]
pub(super) struct Layers {
    pages: Vec<Page>,
}

impl Layers {
    pub fn bytes(&self) -> usize {
        self.pages.iter().map(|page| page.size.element_product() as usize * 4).sum()
    }

    /// Finds room for a group within `depth` others, and has `batches` drawn there.
    pub fn add(
        &mut self,
        size: UVec2,
        depth: usize,
        batches: Range<u32>,
        frame: &mut FrameData,
    ) -> Option<Allocation> {
        let found =
            self.pages.iter_mut().enumerate().find_map(|(at, page)| Some((at, page.allocate(size, depth)?)));
        let (index, corner) = match found {
            Some(found) => found,
            None => (self.pages.len(), self.add_page(size, frame)?.allocate(size, depth)?),
        };
        let page = &mut self.pages[index];
        page.regions.push(Region { rect: PixelRect::new(corner.x, corner.y, size.x, size.y), batches });
        Some(Allocation { texture: page.texture, texture_size: page.size, corner })
    }

    fn add_page(&mut self, least: UVec2, frame: &mut FrameData) -> Option<&mut Page> {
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
        self.pages.push(Page {
            texture,
            size,
            depth: 0,
            regions,
            cursor: UVec2::ZERO,
            next_row: 0,
            idle_frames: 0,
        });
        self.pages.last_mut()
    }

    /// Adds the passes that draw the groups, innermost first. The pages are then free for the next view.
    #[inline]
    pub fn flush(&mut self, frame: &mut FrameData) {
        self.pages.sort_unstable_by_key(|page| (Reverse(page.depth), page.texture));
        for page in self.pages.iter_mut().filter(|page| !page.regions.is_empty()) {
            let first = frame.regions.len() as u32;
            frame.regions.append(&mut page.regions);
            let regions = first..frame.regions.len() as u32;
            frame.passes.push(Pass::Flat(Pass2d { target: page.texture, clear: [0; 4], regions }));
            (page.cursor, page.next_row) = (UVec2::ZERO, 0);
        }
    }

    /// Frees the pages that have long been idle, or all of them.
    #[inline]
    pub fn end_frame(&mut self, free_all: bool, frame: &mut FrameData) {
        let freed = self.pages.extract_if(.., |page| {
            page.idle_frames += 1;
            free_all || page.idle_frames > KEPT_FRAMES
        });
        frame.freed_textures.extend(freed.map(|page| page.texture));
    }
}
