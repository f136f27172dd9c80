//! Fast-forward and slow motion. A speed changes how often a stage ticks, and never the length of its tick.

use crate::error::{Error, Result};
use crate::limits;
use crate::world::context::Context;
use crate::world::ids::StageId;

/// Speeds are whole multiples of one over this, so that idle ticks can be skipped with no rounding.
pub(crate) const NORMAL: u64 = 1 << 16;

impl Context {
    /// Has a stage run this many times as fast, from 1/64 to 64, together with the stages inside it.
    ///
    /// It runs the very same ticks, only sooner or later, so its results do not change. The main stage's speed is
    /// relative to the wall clock, and any other's to the stage around it.
    pub fn set_stage_speed(&mut self, stage: StageId, speed: f32) -> Result {
        if !(limits::STAGE_SPEED.recip()..=limits::STAGE_SPEED).contains(&speed) {
            return Err(Error::Invalid { what: "a stage's speed", why: "must be from 1/64 to 64" });
        }
        self.stages.get_mut(stage).ok_or(Error::StaleStage(stage))?.speed = speed;
        Ok(())
    }

    /// What [`set_stage_speed`](Self::set_stage_speed) was last given; 1 at first.
    pub fn stage_speed(&self, stage: StageId) -> Result<f32> {
        Ok(self.stages.get(stage).ok_or(Error::StaleStage(stage))?.speed)
    }

    /// The stage's ticks for each of the world's, times [`NORMAL`].
    #[inline]
    fn pace(&self, stage: StageId) -> u64 {
        let lineage = std::iter::successors(Some(stage), |&stage| self.outer_stage(stage));
        let inner = lineage.map(|stage| &self.stages[stage]).filter(|stage| stage.owner.is_some());
        let speed: f32 = inner.map(|stage| stage.speed).product();
        (speed.clamp(limits::STAGE_SPEED.recip(), limits::STAGE_SPEED) * NORMAL as f32) as u64
    }

    /// How many ticks the stage runs in the world's next `ticks`. It keeps the fraction that is left over.
    #[inline]
    pub(crate) fn take_stage_ticks(&mut self, stage: StageId, ticks: u64) -> u64 {
        let due = u128::from(self.stages[stage].fraction) + u128::from(self.pace(stage)) * u128::from(ticks);
        self.stages[stage].fraction = (due % u128::from(NORMAL)) as u64;
        u64::try_from(due / u128::from(NORMAL)).unwrap_or(u64::MAX)
    }

    /// In how many of the world's ticks the stage next has work.
    #[inline]
    pub(crate) fn world_ticks_until_due(&self, stage: StageId) -> Option<u64> {
        let left = u128::from(self.ticks_until_due(stage)?) * u128::from(NORMAL);
        let ticks = (left - u128::from(self.stages[stage].fraction)).div_ceil(self.pace(stage).into());
        Some(u64::try_from(ticks).unwrap_or(u64::MAX))
    }
}
