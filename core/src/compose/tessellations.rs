//! Keeps the triangles of the outlines that were drawn lately.
//!
//! An outline only remembers its triangles. Were it to own them, a large drawing would hold those of every part and
//! zoom that was ever looked at.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::draw::outline::Triangles;

/// A round ends with the frame in which it passes this. Triangles go once a whole round has not drawn them.
const ROUND_BYTES: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Tessellations {
    this_round: Vec<Arc<Triangles>>,
    last_round: Vec<Arc<Triangles>>,
    bytes: usize,
    rounds_ended: u64,
}

impl Tessellations {
    #[inline]
    pub fn keep(&mut self, triangles: &Arc<Triangles>) {
        // New triangles are of round 0.
        let round = self.rounds_ended + 1;
        if triangles.round.load(Relaxed) != round {
            triangles.round.store(round, Relaxed);
            self.bytes += triangles.bytes();
            self.this_round.push(triangles.clone());
        }
    }

    #[inline]
    pub fn end_frame(&mut self) {
        if self.bytes > ROUND_BYTES {
            std::mem::swap(&mut self.this_round, &mut self.last_round);
            self.this_round.clear();
            (self.bytes, self.rounds_ended) = (0, self.rounds_ended + 1);
        }
    }

    pub fn free_all(&mut self) {
        *self = Self { rounds_ended: self.rounds_ended + 1, ..Self::default() };
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draw::outline::{Outline, PathStyle};
    use crate::{Color, Path, Rect};

    fn disc() -> Outline {
        Outline::new(Path::ellipse(Rect::new(0.0, 0.0, 900.0, 900.0)), PathStyle::Fill(Color::RED))
    }

    fn draw(kept: &mut Tessellations, outline: &Outline) -> std::sync::Weak<Triangles> {
        let triangles = outline.triangles(None, 1.0);
        kept.keep(&triangles);
        Arc::downgrade(&triangles)
    }

    #[test]
    fn what_is_drawn_in_every_frame_stays_and_what_was_left_behind_goes() {
        let (mut kept, always) = (Tessellations::default(), disc());
        let first = draw(&mut kept, &always);
        let each = first.upgrade().unwrap().bytes();
        let passing: Vec<_> = (0..4 * ROUND_BYTES / each).map(|_| disc()).collect();
        let mut drawn = Vec::new();
        for outline in &passing {
            assert!(draw(&mut kept, &always).ptr_eq(&first));
            drawn.push(draw(&mut kept, outline));
            kept.end_frame();
        }
        let alive = drawn.iter().filter(|triangles| triangles.strong_count() > 0).count();
        assert!(
            (ROUND_BYTES / 2..=2 * (ROUND_BYTES + each)).contains(&(alive * each)),
            "{alive} of {each} bytes"
        );
        kept.free_all();
        assert_eq!(first.strong_count(), 0);
    }

    #[test]
    fn a_frame_that_is_larger_than_a_round_is_not_made_anew() {
        let mut kept = Tessellations::default();
        let all: Vec<_> =
            (0..3 * ROUND_BYTES / disc().triangles(None, 1.0).bytes()).map(|_| disc()).collect();
        let first: Vec<_> = all.iter().map(|outline| draw(&mut kept, outline)).collect();
        for _ in 0..3 {
            kept.end_frame();
            assert!(all.iter().zip(&first).all(|(outline, first)| draw(&mut kept, outline).ptr_eq(first)));
        }
    }
}
