//! Layers, which play over the base or add to it.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use viewfinder_core::Result;

use super::clip::Name;
use super::error::require_share;
use super::fader::Fader;
use super::plan::{LayerMode, LayerPlan, PosePlan};
use super::playback::Animation;
use super::rig::Rig;

/// A further thing that an [`Animator`](crate::Animator) plays, over what lies below it: a wave over a run, or a flinch
/// on top of anything. It moves only the joints that its clips have keys for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct AnimationLayer {
    pub(super) name: Name,
    mode: LayerMode,
    pub(super) weight: f32,
    mask: Vec<(Name, f32)>,
    pub(super) playing: Fader,
    #[serde(skip)]
    rows: SmallVec<[(u32, f32); 4]>,
}

impl Default for AnimationLayer {
    fn default() -> Self {
        Self::new("")
    }
}

impl AnimationLayer {
    /// A layer whose clips take the place of what lies below.
    pub fn new(name: &str) -> Self {
        let (mask, playing, rows) = Default::default();
        Self { name: name.into(), mode: LayerMode::Override, weight: 1.0, mask, playing, rows }
    }

    /// Adding to what lies below how far its clips have moved from their first frame.
    pub fn additive(self) -> Self {
        Self { mode: LayerMode::Additive, ..self }
    }

    /// Adding to what lies below how far its clips are from the rest pose. This suits a clip that is a single pose.
    pub fn additive_from_rest(self) -> Self {
        Self { mode: LayerMode::AdditiveFromRest, ..self }
    }

    /// Counting this much, from 0 to 1.
    pub fn weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Moving only this joint and those under it. Call it again for more joints.
    pub fn only(self, joint: &str) -> Self {
        self.masked(joint, 1.0)
    }

    /// Leaving this joint and those under it alone.
    pub fn except(self, joint: &str) -> Self {
        self.masked(joint, 0.0)
    }

    /// Like [`only`](Self::only), by a share from 0 to 1. A joint has the share of the nearest joint above it that
    /// was given one.
    pub fn masked(mut self, joint: &str, share: f32) -> Self {
        self.mask.push((joint.into(), share));
        self
    }

    /// Playing this from the start.
    pub fn playing(mut self, animation: impl Into<Animation>) -> Self {
        self.playing.start(animation.into(), true);
        self
    }

    pub(super) fn check(&self) -> Result {
        require_share(self.weight, "a layer's weight")?;
        self.mask.iter().try_for_each(|(_, share)| require_share(*share, "a joint's share in a layer"))?;
        self.playing.check()
    }

    pub(super) fn check_names(&self, rig: &Rig) -> Result {
        self.mask.iter().try_for_each(|(joint, _)| rig.skeleton.row(joint).map(drop))?;
        self.playing.0.iter().try_for_each(|animation| animation.check_names(rig))
    }

    pub(super) fn bind(&mut self, rig: &Rig) {
        let rows =
            self.mask.iter().filter_map(|(joint, share)| Some((rig.skeleton.find(joint)? as u32, *share)));
        self.rows = rows.collect();
        self.playing.bind(rig);
    }

    pub(super) fn plan(&self, plan: &mut PosePlan) {
        if self.weight > 0.0 && self.playing.0.iter().any(|it| !it.is_none()) {
            let elsewhere = if self.mask.iter().all(|(_, share)| *share == 0.0) { 1.0 } else { 0.0 };
            self.playing.plan(Some(plan.layers.len() as u8), plan);
            plan.layers.push(LayerPlan {
                mode: self.mode,
                weight: self.weight,
                mask: self.rows.clone(),
                elsewhere,
            });
        }
    }
}
