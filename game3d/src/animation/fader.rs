//! The animations of one layer, of which the latest takes over from the others.

use serde::{Deserialize, Serialize};
use viewfinder_core::Result;

use super::error::at_most;
use super::plan::{PosePlan, Sample};
use super::playback::{Animation, Stride};
use super::rig::Rig;

/// The most animations that fade at once.
const FADING: usize = 8;

/// The current one is the last. What their weights leave over goes to the pose below.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Fader(pub Vec<Animation>);

/// An animation's part in a tick.
pub(super) struct Turn<'a> {
    pub animation: &'a Animation,
    pub stride: Stride,
    /// Its share among those that moved.
    pub share: f32,
    pub is_current: bool,
}

impl Fader {
    pub fn check(&self) -> Result {
        at_most(self.0.len(), FADING, "the number of animations that fade on a layer")?;
        self.0.iter().try_for_each(Animation::check)
    }

    /// Starts an animation from its beginning. With `cuts`, it takes over at once.
    pub fn start(&mut self, mut animation: Animation, cuts: bool) {
        animation.weight = 0.0;
        if cuts || animation.fade == 0.0 {
            self.0.clear();
            animation.weight = 1.0;
        } else if self.0.len() >= FADING {
            let faintest =
                (0..self.0.len() - 1).min_by(|&a, &b| self.0[a].weight.total_cmp(&self.0[b].weight));
            let gone = self.0.remove(faintest.unwrap_or(0));
            self.0.last_mut().into_iter().for_each(|last| last.weight = (last.weight + gone.weight).min(1.0));
        }
        if !(animation.is_none() && self.0.is_empty()) {
            self.0.push(animation);
        }
    }

    /// Like [`start`](Self::start), but one that is playing already goes on from where it is. So does a loop that is
    /// still fading out.
    pub fn play(&mut self, animation: Animation, cuts: bool, speed: f32, rig: Option<&Rig>) {
        let last = self.0.len().wrapping_sub(1);
        let is_same = |(at, own): (usize, &Animation)| {
            own.has_same_clips(&animation) && (at == last || (own.repeats() && animation.repeats() && !cuts))
        };
        if let Some(at) = self.0.iter().enumerate().rposition(is_same) {
            let mut resumed = self.0[at].clone();
            resumed.continue_as(animation.clone());
            rig.into_iter().for_each(|rig| resumed.bind(rig));
            if !resumed.is_finished() || resumed.is_moving(speed) {
                _ = self.0.remove(at);
                return self.0.push(resumed);
            }
        }
        self.start(animation, cuts);
    }

    pub fn bind(&mut self, rig: &Rig) {
        self.0.iter_mut().for_each(|animation| animation.bind(rig));
    }

    #[inline]
    fn is_fading(&self) -> bool {
        self.0.len() > 1 || self.0.last().is_some_and(|current| current.weight < 1.0)
    }

    #[inline]
    pub fn is_moving(&self, speed: f32) -> bool {
        self.is_fading() || self.0.last().is_some_and(|current| current.is_moving(speed))
    }

    fn fade(&mut self, dt: f32) {
        let Some((current, others)) = self.0.split_last_mut() else { return };
        let (before, now) = (current.weight, current.weight + dt / current.fade);
        if now < 1.0 - 1e-5 {
            current.weight = now;
            return others.iter_mut().for_each(|other| other.weight *= (1.0 - now) / (1.0 - before));
        }
        current.weight = 1.0;
        self.0.drain(..self.0.len() - 1);
    }

    /// Runs a tick of `dt` seconds. Fades take no notice of `speed`.
    #[inline]
    pub fn advance(&mut self, dt: f64, speed: f32, rig: &Rig, mut visit: impl FnMut(Turn<'_>)) {
        if self.is_fading() {
            self.fade(dt as f32);
        }
        let total: f32 = self.0.iter().filter(|it| !it.is_finished()).map(|it| it.weight).sum();
        let (count, mut ended) = (self.0.len(), None);
        for (at, animation) in self.0.iter_mut().enumerate() {
            let Some(stride) = animation.advance(dt * f64::from(speed)) else { continue };
            let (share, is_current) =
                (animation.weight / total.max(animation.weight).max(1e-9), at + 1 == count);
            visit(Turn { animation, stride, share, is_current });
            ended = stride.left.filter(|_| is_current).map(|left| (left, share));
        }
        // What is left of the tick goes to the next animation, so that no time and no travel is lost between them.
        while let Some((left, share)) = ended.take() {
            let Some(mut next) = self.0.last_mut().and_then(|current| current.then.take()) else { break };
            next.bind(rig);
            self.start(*next, false);
            let Some(animation) = self.0.last_mut() else { break };
            let Some(stride) = animation.advance(left) else { break };
            visit(Turn { animation, stride, share, is_current: true });
            ended = stride.left.map(|left| (left, share));
        }
    }

    #[inline]
    pub fn plan(&self, layer: Option<u8>, plan: &mut PosePlan) {
        for animation in self.0.iter().filter(|animation| animation.weight > 0.0) {
            let phase = animation.phase();
            for part in &animation.parts {
                let time = (phase * f64::from(part.duration)) as f32;
                plan.samples.push(Sample {
                    clip: part.clip,
                    time,
                    weight: animation.weight * part.weight,
                    layer,
                });
            }
        }
    }
}
