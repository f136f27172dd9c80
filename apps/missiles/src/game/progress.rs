//! The score and the wave, and how hard each wave is.

use viewfinder::prelude::*;
use viewfinder::serde::{Deserialize, Serialize};

use crate::screen::Outcome;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(crate = "viewfinder::serde")]
pub struct Progress {
    pub so_far: Outcome,
}

impl Service for Progress {
    fn hash_state(&self, hasher: &mut StateHasher) {
        hasher.add(self.so_far);
    }
}

impl Progress {
    /// Adds points, which count for more in later waves. Returns how many they came to.
    pub fn award(&mut self, points: u32) -> u32 {
        let points = points * self.multiplier();
        self.so_far.score = self.so_far.score.saturating_add(points);
        points
    }

    pub fn multiplier(&self) -> u32 {
        self.so_far.wave.div_ceil(3).clamp(1, 5)
    }

    /// How fast missiles fall, in pixels a second.
    pub fn speed(&self) -> f32 {
        58.0 + 4.0 * self.so_far.wave as f32
    }
}
