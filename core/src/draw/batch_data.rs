//! The sprites of a batch, laid out as the device holds them, and what changed among them.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Weak};

use glam::Vec2;

use crate::draw::cached_vec2::CachedVec2;
use crate::draw::color::Color;
use crate::draw::extremes::Extremes;
use crate::draw::sheet::SpriteSheet;
use crate::frame::buffer::ResidentBuffer;
use crate::frame::loan::Loan;
use crate::frame::sprite_batch::SpriteLook;
use crate::math::rect::Rect;

/// Sprites are uploaded, culled and searched in chunks of this many.
pub(crate) const CHUNK: usize = 256;
/// They are moved in groups of this many.
const GROUP: usize = 8;
/// After more changes to single sprites than this between two frames, the whole batch is damaged.
const REMEMBERED_EDITS: usize = 64;
/// Bounds end here, so that one stray sprite cannot make them overflow.
const FARTHEST: Rect = Rect { min: Vec2::splat(-1e15), max: Vec2::splat(1e15) };

#[derive(Clone, Default)]
pub(crate) struct Chunk {
    /// The revisions at which its positions and its looks last changed.
    pub moved: u64,
    pub restyled: u64,
    /// The least and greatest position, and how far from its position a sprite reaches. Both are found when first
    /// asked for.
    centers: [CachedVec2; 2],
    reach: CachedVec2,
}

pub(crate) struct BatchData {
    pub sheet: SpriteSheet,
    /// A frame borrows these two until it has been drawn.
    pub positions: Arc<Vec<Vec2>>,
    pub looks: Arc<Vec<SpriteLook>>,
    pub chunks: Vec<Chunk>,
    /// The corners of its bounds, and the greatest reach.
    extent: [CachedVec2; 3],
    pub position_buffer: ResidentBuffer,
    pub look_buffer: ResidentBuffer,
    /// Counts the changes, from 1.
    pub revision: u64,
    /// For each of the latest changes, the newest last: where a sprite was, and where it is.
    edits: VecDeque<[Rect; 2]>,
}

/// A copy goes its own way, so it needs buffers of its own.
impl Clone for BatchData {
    fn clone(&self) -> Self {
        Self {
            positions: self.positions.clone(),
            looks: self.looks.clone(),
            chunks: self.chunks.clone(),
            revision: self.revision,
            ..Self::new(self.sheet.clone())
        }
    }
}

impl BatchData {
    pub fn new(sheet: SpriteSheet) -> Self {
        Self {
            sheet,
            positions: Arc::default(),
            looks: Arc::default(),
            chunks: Vec::new(),
            extent: Default::default(),
            position_buffer: ResidentBuffer::default(),
            look_buffer: ResidentBuffer::default(),
            revision: 1,
            edits: VecDeque::new(),
        }
    }

    /// The positions and the looks, to change. The change must then be noted.
    pub fn sprites_mut(&mut self) -> (&mut Vec<Vec2>, &mut Vec<SpriteLook>) {
        (Arc::make_mut(&mut self.positions), Arc::make_mut(&mut self.looks))
    }

    /// Notes a change to these sprites, which may have been added or removed. `places` are where they were and are, if
    /// that is known.
    pub fn note(&mut self, sprites: Range<usize>, moved: bool, restyled: bool, places: Option<[Rect; 2]>) {
        (self.revision, self.extent) = (self.revision + 1, Default::default());
        self.chunks.resize_with(self.positions.len().div_ceil(CHUNK), Chunk::default);
        let chunks = self.chunks.iter_mut().take(sprites.end.div_ceil(CHUNK)).skip(sprites.start / CHUNK);
        for chunk in chunks {
            if moved {
                (chunk.moved, chunk.centers) = (self.revision, Default::default());
            }
            if restyled {
                (chunk.restyled, chunk.reach) = (self.revision, Default::default());
            }
        }
        let Some(places) = places else { return self.edits.clear() };
        if self.edits.len() == REMEMBERED_EDITS {
            self.edits.pop_front();
        }
        self.edits.push_back(places);
    }

    /// Each group is measured, and copied to memory that the renderer has lent, while it is still in registers.
    #[inline]
    pub fn move_all<T>(&mut self, mut items: impl Iterator<Item = T>, mut step: impl FnMut(&mut Vec2, T)) {
        self.note(0..0, true, false, None);
        let mut extent = Some((Rect::ZERO, Vec2::ZERO));
        // Taken out, so that no lock is held while the caller's code runs.
        let (positions, mut loan) = (Arc::make_mut(&mut self.positions), self.position_buffer.loan().take());
        let bytes = loan.as_mut().and_then(|it| it.memory.bytes_mut().get_mut(..size_of_val(&positions[..])));
        let (is_copied, mut copy) = (bytes.is_some(), bytes.map_or(&mut [][..], bytemuck::cast_slice_mut));
        for (mut rest, chunk) in positions.chunks_mut(CHUNK).zip(&mut self.chunks) {
            (chunk.moved, chunk.centers) = (self.revision, Default::default());
            let mut extremes = Extremes::NONE;
            // With the items at hand and the positions in a local array, the compiler moves several sprites at once.
            while items.size_hint().0 >= GROUP
                && let Some(group) = take_group(&mut rest)
            {
                let own: [T; GROUP] =
                    std::array::from_fn(|_| items.next().expect("its size hint is a promise"));
                let mut moved = *group;
                moved.iter_mut().zip(own).for_each(|(position, item)| step(position, item));
                moved.as_chunks().0.iter().for_each(|&four| extremes.add_four(four));
                *group = moved;
                if let Some(to) = take_group(&mut copy) {
                    *to = moved;
                }
            }
            for position in rest.iter_mut() {
                let Some(item) = items.next() else { return };
                step(position, item);
            }
            if !rest.is_empty() {
                copy.split_off_mut(..rest.len()).into_iter().for_each(|to| to.copy_from_slice(rest));
                extremes = extremes.with(rest);
            }
            let [min, max] = extremes.corners();
            chunk.centers = [min.into(), max.into()];
            extent = extent.zip(chunk.reach.get()).map(|(all, reach)| with_chunk(all, [min, max], reach));
        }
        if let Some((bounds, reach)) = extent {
            self.extent = [bounds.min.into(), bounds.max.into(), reach.into()];
        }
        if let Some(loan) = loan.filter(|_| is_copied) {
            self.position_buffer.loan().get_or_insert(Loan { revision: self.revision, ..loan });
        }
    }

    /// Rectangles that hold all that changed after a revision, if they are known.
    pub fn edits_since(&self, revision: u64) -> Option<impl Iterator<Item = Rect>> {
        let seen = self.edits.len().checked_sub(self.revision.checked_sub(revision)? as usize)?;
        Some(self.edits.range(seen..).flatten().copied().filter(|rect| !rect.is_empty()))
    }

    pub fn sprites_of(&self, chunk: usize) -> Range<usize> {
        chunk * CHUNK..self.positions.len().min((chunk + 1) * CHUNK)
    }

    /// Half the size of a box that holds a sprite, however it is turned.
    fn reach_of(&self, look: &SpriteLook) -> Vec2 {
        let half = (look.scale * self.sheet.frame_size().as_vec2()).abs() * 0.5;
        let reach = if look.rotation == 0.0 { half } else { Vec2::splat(half.length()) };
        if reach.is_finite() { reach } else { Vec2::ZERO }
    }

    pub fn sprite_bounds(&self, index: usize) -> Rect {
        let (center, reach) = (self.positions[index], self.reach_of(&self.looks[index]));
        if center.is_finite() {
            Rect { min: center - reach, max: center + reach }.intersection(FARTHEST)
        } else {
            Rect::ZERO
        }
    }

    #[inline]
    pub fn chunk_reach(&self, chunk: usize) -> Vec2 {
        let known = &self.chunks[chunk].reach;
        known.get().unwrap_or_else(|| {
            let reaches = self.looks[self.sprites_of(chunk)].iter().map(|look| self.reach_of(look));
            known.set(reaches.fold(Vec2::ZERO, Vec2::max))
        })
    }

    #[inline]
    fn chunk_centers(&self, chunk: usize) -> [Vec2; 2] {
        let [least, most] = &self.chunks[chunk].centers;
        least.get().zip(most.get()).map(Into::into).unwrap_or_else(|| {
            let [min, max] = Extremes::NONE.with(&self.positions[self.sprites_of(chunk)]).corners();
            [least.set(min), most.set(max)]
        })
    }

    #[inline]
    pub fn chunk_bounds(&self, chunk: usize) -> Rect {
        bounds_of(self.chunk_centers(chunk), self.chunk_reach(chunk))
    }

    /// What holds all sprites, and how far the largest reaches.
    #[inline]
    pub fn extent(&self) -> (Rect, Vec2) {
        let [min, max, reach] = &self.extent;
        let known = || Some((Rect { min: min.get()?, max: max.get()? }, reach.get()?));
        let (bounds, reach) = known().unwrap_or_else(|| {
            let add = |all, chunk| with_chunk(all, self.chunk_centers(chunk), self.chunk_reach(chunk));
            let (bounds, largest) = (0..self.chunks.len()).fold((Rect::ZERO, Vec2::ZERO), add);
            (Rect { min: min.set(bounds.min), max: max.set(bounds.max) }, reach.set(largest))
        });
        (if bounds.is_empty() { Rect::ZERO } else { bounds }, reach)
    }

    /// The sprites that may touch a rectangle, which may be a single point, from back to front.
    pub fn near(&self, rect: Rect) -> impl DoubleEndedIterator<Item = usize> {
        let touches = move |other: Rect| (rect.min.cmple(other.max) & other.min.cmple(rect.max)).all();
        (0..self.chunks.len()).filter(move |&chunk| touches(self.chunk_bounds(chunk))).flat_map(
            move |chunk| {
                let reach = self.chunk_reach(chunk);
                let (min, max) = (rect.min - reach, rect.max + reach);
                self.sprites_of(chunk).filter(move |&index| {
                    let center = self.positions[index];
                    (min.cmple(center) & center.cmple(max)).all()
                })
            },
        )
    }
}

#[inline]
fn bounds_of([min, max]: [Vec2; 2], reach: Vec2) -> Rect {
    Rect { min: min - reach, max: max + reach }.intersection(FARTHEST)
}

/// An extent, grown to hold a chunk with these least and greatest positions.
#[inline]
fn with_chunk((bounds, largest): (Rect, Vec2), centers: [Vec2; 2], reach: Vec2) -> (Rect, Vec2) {
    (bounds.union(bounds_of(centers, reach)), largest.max(reach))
}

#[inline(always)]
fn take_group<'a>(positions: &mut &'a mut [Vec2]) -> Option<&'a mut [Vec2; GROUP]> {
    positions.split_off_mut(..GROUP)?.try_into().ok()
}

/// What applies to all of a batch's sprites.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BatchStyle {
    pub tint: Color,
    pub is_additive: bool,
    pub is_pixelated: bool,
}

/// A batch as a picture holds it. The sprites are not shared with it, or every change would have to copy them.
#[derive(Clone, Debug)]
pub(crate) struct PaintedBatch {
    /// A change to the batch lets go of this, and has its node painted again.
    pub data: Weak<BatchData>,
    /// Tells batches apart.
    buffer: ResidentBuffer,
    pub revision: u64,
    pub style: BatchStyle,
}

impl PaintedBatch {
    pub fn new(data: &Arc<BatchData>, style: BatchStyle) -> Self {
        Self {
            data: Arc::downgrade(data),
            buffer: data.position_buffer.clone(),
            revision: data.revision,
            style,
        }
    }

    /// Whether the two differ only by changes to the sprites of one batch.
    pub fn follows(&self, earlier: &Self) -> bool {
        (self.buffer.key(), self.style) == (earlier.buffer.key(), earlier.style)
    }
}

impl PartialEq for PaintedBatch {
    fn eq(&self, other: &Self) -> bool {
        self.follows(other) && self.revision == other.revision && self.data.ptr_eq(&other.data)
    }
}
