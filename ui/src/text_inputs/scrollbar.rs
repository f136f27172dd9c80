//! Where an editor's scroll bar is.

use glam::Vec2;
use viewfinder_core::Rect;

use super::state::Entry;

/// How much of the editor's right side the bar answers to.
pub(super) const BAR_WIDTH: f32 = 12.0;
const INSET: f32 = 3.0;
const THUMB_WIDTH: f32 = 4.0;
const SHORTEST_THUMB: f32 = 24.0;

pub(super) struct Scrollbar {
    pub thumb: Rect,
    left: f32,
    /// How far the thumb can go.
    travel: f32,
}

impl Scrollbar {
    /// The bar of an entry in a node of this size, if it has lines out of view.
    pub fn of(entry: &Entry, size: Vec2, text_box: Rect) -> Option<Self> {
        let ((scrolled, whole), seen) = (entry.view.scroll_extents(), f64::from(text_box.height()));
        let track = size.y - 2.0 * INSET;
        if !entry.document.rules().multiline || whole <= seen + 0.5 || track <= 0.0 {
            return None;
        }
        let length = (track * (seen / whole) as f32).max(SHORTEST_THUMB.min(track / 2.0));
        let (left, travel) = (size.x - BAR_WIDTH, track - length);
        let top = INSET + travel * (scrolled / (whole - seen)).clamp(0.0, 1.0) as f32;
        Some(Self { thumb: Rect::new(size.x - INSET - THUMB_WIDTH, top, THUMB_WIDTH, length), left, travel })
    }

    pub fn is_at(&self, point: Vec2) -> bool {
        point.x >= self.left
    }

    /// How far from its top a press at this height takes the thumb. Off the thumb, it takes its middle.
    pub fn grip_at(&self, y: f32) -> f32 {
        let grip = y - self.thumb.min.y;
        if (0.0..=self.thumb.height()).contains(&grip) { grip } else { self.thumb.height() / 2.0 }
    }

    /// The share of the way that is scrolled when the thumb's top is at this height.
    pub fn share_at(&self, top: f32) -> f64 {
        f64::from((top - INSET) / self.travel.max(f32::EPSILON)).clamp(0.0, 1.0)
    }
}
