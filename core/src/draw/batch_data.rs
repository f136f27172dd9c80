//! The sprites of a batch, laid out as the device holds them, and what changed among them.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, OnceLock, Weak};

use glam::Vec2;
use wide::f32x4;

use crate::draw::color::Color;
use crate::draw::sheet::SpriteSheet;
use crate::frame::buffer::ResidentBuffer;
use crate::frame::sprite_batch::SpriteLook;
use crate::math::rect::Rect;
use crate::world::store::prefetch::prefetch;

/// Sprites are uploaded, culled and searched in chunks of this many.
pub(crate) const CHUNK: usize = 256;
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
    centers: OnceLock<[Vec2; 2]>,
    reach: OnceLock<Vec2>,
}

pub(crate) struct BatchData {
    pub sheet: SpriteSheet,
    /// A frame borrows these two until it has been drawn.
    pub positions: Arc<Vec<Vec2>>,
    pub looks: Arc<Vec<SpriteLook>>,
    pub chunks: Vec<Chunk>,
    extent: OnceLock<(Rect, Vec2)>,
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
            extent: OnceLock::new(),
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
        (self.revision, self.extent) = (self.revision + 1, OnceLock::new());
        self.chunks.resize_with(self.positions.len().div_ceil(CHUNK), Chunk::default);
        let chunks = self.chunks.iter_mut().take(sprites.end.div_ceil(CHUNK)).skip(sprites.start / CHUNK);
        for chunk in chunks {
            if moved {
                (chunk.moved, chunk.centers) = (self.revision, OnceLock::new());
            }
            if restyled {
                (chunk.restyled, chunk.reach) = (self.revision, OnceLock::new());
            }
        }
        let Some(places) = places else { return self.edits.clear() };
        if self.edits.len() == REMEMBERED_EDITS {
            self.edits.pop_front();
        }
        self.edits.push_back(places);
    }

    /// Each chunk is measured while it is still in the cache, and the one after the next is fetched meanwhile.
    #[inline]
    pub fn move_all<T>(&mut self, mut items: impl Iterator<Item = T>, mut step: impl FnMut(&mut Vec2, T)) {
        self.note(0..0, true, false, None);
        for (positions, chunk) in Arc::make_mut(&mut self.positions).chunks_mut(CHUNK).zip(&mut self.chunks) {
            (chunk.moved, chunk.centers) = (self.revision, OnceLock::new());
            (0..CHUNK).step_by(8).for_each(|at| prefetch(positions, 2 * CHUNK + at));
            for position in positions.iter_mut() {
                let Some(item) = items.next() else { return };
                step(position, item);
            }
            chunk.centers = extremes(positions).into();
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

    pub fn chunk_reach(&self, chunk: usize) -> Vec2 {
        let reaches = self.looks[self.sprites_of(chunk)].iter().map(|look| self.reach_of(look));
        *self.chunks[chunk].reach.get_or_init(|| reaches.fold(Vec2::ZERO, Vec2::max))
    }

    pub fn chunk_bounds(&self, chunk: usize) -> Rect {
        let [min, max] =
            *self.chunks[chunk].centers.get_or_init(|| extremes(&self.positions[self.sprites_of(chunk)]));
        let reach = self.chunk_reach(chunk);
        Rect { min: min - reach, max: max + reach }.intersection(FARTHEST)
    }

    /// What holds all sprites, and how far the largest reaches.
    pub fn extent(&self) -> (Rect, Vec2) {
        *self.extent.get_or_init(|| {
            let (bounds, reach) = (0..self.chunks.len()).fold((Rect::ZERO, Vec2::ZERO), |all, chunk| {
                (all.0.union(self.chunk_bounds(chunk)), all.1.max(self.chunk_reach(chunk)))
            });
            (if bounds.is_empty() { Rect::ZERO } else { bounds }, reach)
        })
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

/// The least and the greatest coordinates, passing over NaNs.
fn extremes(points: &[Vec2]) -> [Vec2; 2] {
    let (mut min, mut max) = ([f32x4::splat(f32::INFINITY); 4], [f32x4::splat(f32::NEG_INFINITY); 4]);
    let (mut sums, (whole, rest)) = ([f32x4::ZERO; 4], points.as_chunks::<8>());
    for &eight in whole {
        for (at, pair) in bytemuck::cast::<_, [f32x4; 4]>(eight).into_iter().enumerate() {
            (min[at], max[at], sums[at]) = (min[at].fast_min(pair), max[at].fast_max(pair), sums[at] + pair);
        }
    }
    let fold = |least: &[Vec2], most: &[Vec2]| {
        let (least, most) = (least.iter().chain(rest), most.iter().chain(rest));
        [
            least.fold(Vec2::INFINITY, |least, &it| Vec2::select(it.cmplt(least), it, least)),
            most.fold(Vec2::NEG_INFINITY, |most, &it| Vec2::select(it.cmpgt(most), it, most)),
        ]
    };
    // What the fast comparisons make of a NaN differs between processors.
    if sums.into_iter().sum::<f32x4>().is_nan().any() {
        return fold(points, points);
    }
    let pair = |[a, b, c, d]: [f32x4; 4], better: fn(f32x4, f32x4) -> f32x4| {
        bytemuck::cast::<_, [Vec2; 2]>(better(better(a, b), better(c, d)))
    };
    fold(&pair(min, f32x4::fast_min), &pair(max, f32x4::fast_max))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nan_in_any_place_hides_no_extreme() {
        for (nan, extreme) in (0..19).flat_map(|nan| (0..19).map(move |extreme| (nan, extreme))) {
            let mut points = [Vec2::ONE; 19];
            points[nan] = Vec2::NAN;
            points[extreme] = Vec2::new(-5.0, 7.0);
            assert_eq!(extremes(&points), [Vec2::new(-5.0, 1.0), Vec2::new(1.0, 7.0)], "{nan}, {extreme}");
        }
    }
}
