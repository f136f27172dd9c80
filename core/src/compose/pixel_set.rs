//! Sets of a few rectangles of pixels.

use smallvec::SmallVec;

use crate::Rect;
use crate::frame::texture::PixelRect;

/// More rectangles cost more in draw calls and queries than they save in pixels.
const MAX_RECTS: usize = 12;
/// Two rectangles become one when that takes in no more than this many pixels besides.
const CHEAP_GROWTH: f32 = 1024.0;
/// After this many additions so much is changing that one rectangle round it all is the better bet.
const MAX_ADDITIONS: u32 = 512;

/// Rectangles of whole pixels that do not overlap, and that cover at least all that was added.
#[derive(Clone, Debug, Default)]
pub(super) struct PixelSet {
    rects: SmallVec<[Rect; MAX_RECTS]>,
    additions: u32,
}

#[inline]
pub(super) fn area(rect: Rect) -> f32 {
    rect.width() * rect.height()
}

/// The whole pixels that the rectangle touches.
#[inline]
pub(super) fn outward(rect: Rect) -> Rect {
    Rect { min: rect.min.floor(), max: rect.max.ceil() }
}

/// The pixels whose centres the rectangle holds.
#[inline]
pub(super) fn nearest(rect: Rect) -> Rect {
    Rect { min: (rect.min - 0.5).ceil(), max: (rect.max - 0.5).ceil() }
}

/// `rect` must be of whole pixels.
pub(super) fn pixel_rect(rect: Rect) -> PixelRect {
    let [x, y, width, height] = [rect.min.x, rect.min.y, rect.width(), rect.height()].map(|n| n as u32);
    PixelRect::new(x, y, width, height)
}

impl PixelSet {
    pub fn rects(&self) -> &[Rect] {
        &self.rects
    }

    pub fn is_empty(&self) -> bool {
        self.rects.is_empty()
    }

    pub fn clear(&mut self) {
        self.rects.clear();
        self.additions = 0;
    }

    /// Adds the pixels that `rect` touches.
    #[inline]
    pub fn add(&mut self, rect: Rect) {
        if !rect.is_empty() && !self.rects.iter().any(|held| held.contains_rect(rect)) {
            self.insert(outward(rect));
        }
    }

    fn insert(&mut self, mut rect: Rect) {
        self.additions += 1;
        if self.additions > MAX_ADDITIONS {
            rect = self.rects.drain(..).fold(rect, Rect::union);
        }
        // Each round takes one rectangle out.
        loop {
            let growth = |held: Rect| match held.intersects(rect) {
                true => f32::MIN,
                false => area(held.union(rect)) - area(held) - area(rect),
            };
            let least =
                self.rects.iter().map(|&held| growth(held)).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            match least {
                Some((index, growth)) if growth <= CHEAP_GROWTH || self.rects.len() == MAX_RECTS => {
                    rect = rect.union(self.rects.swap_remove(index));
                }
                _ => return self.rects.push(rect),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_few_disjoint_rectangles_cover_all_that_was_added() {
        let mut random = rand_pcg::Pcg32::seed_from_u64(3);
        let (mut set, mut added) = (PixelSet::default(), Vec::new());
        for _ in 0..700 {
            let [x, y] = [0; 2].map(|_| random.random_range(0.0..8000.0));
            added.push(Rect::new(x, y, random.random_range(1.0..40.0), random.random_range(1.0..40.0)));
            set.add(added[added.len() - 1]);
            let rects = set.rects();
            assert!(rects.len() <= MAX_RECTS);
            assert!(added.iter().all(|&rect| rects.iter().any(|held| held.contains_rect(rect))));
            assert!((0..rects.len()).all(|a| (0..a).all(|b| !rects[a].intersects(rects[b]))));
        }
    }

    #[test]
    fn changes_in_opposite_corners_stay_apart() {
        let mut set = PixelSet::default();
        set.add(Rect::new(0.5, 0.5, 9.0, 9.0));
        set.add(Rect::new(900.0, 900.0, 10.0, 10.0));
        assert_eq!(set.rects(), [Rect::new(0.0, 0.0, 10.0, 10.0), Rect::new(900.0, 900.0, 10.0, 10.0)]);
    }
}
