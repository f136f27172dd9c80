//! Damages what users' shaders drew, when what they read has changed without a node being painted again.

use super::damaged_views::Views;
use super::eye_access::EyeAccess;
use super::view::{View, ViewId};
use crate::shader::components::PostEffect;
use crate::world::context::Context;
use crate::world::ids::{CanvasId, StageId};

/// A shader's time starts again after this many seconds, since an `f32` would grow too coarse for smooth motion.
const TIME_PERIOD: f64 = 3600.0;

fn stage_of(cx: &Context, canvas: CanvasId) -> Option<StageId> {
    cx.canvases.get(canvas).map(|canvas| canvas.stage).filter(|&stage| cx.stages.contains_key(stage))
}

/// What `time()` gives on a canvas: its stage's seconds, between the last two ticks as interpolated nodes are.
#[inline]
pub(super) fn shader_time(cx: &Context, canvas: CanvasId, tick_fraction: f32) -> f32 {
    let Some(stage) = stage_of(cx, canvas) else { return 0.0 };
    let behind = if cx.is_stage_paused(stage) { 0.0 } else { 1.0 - f64::from(tick_fraction) };
    let seconds = (cx.stages[stage].ticks as f64 - behind).max(0.0) / f64::from(cx.tick_rate());
    (seconds - (seconds / TIME_PERIOD) as u64 as f64 * TIME_PERIOD).max(0.0) as f32
}

impl View {
    fn reads_time(&self) -> bool {
        !self.timed.is_empty() || self.underlay.as_ref().is_some_and(|target| target.reads_time)
    }
}

impl Views {
    /// Keeps track of a view that was just repainted, if a shader in it reads the time.
    pub fn note_timed(&mut self, id: ViewId) {
        if self.all[id].reads_time() {
            self.timed.insert(id);
        }
    }

    /// Damages all that was drawn for another time than this frame's.
    #[inline]
    pub fn advance_time(&mut self, cx: &Context, tick_fraction: f32) {
        let mut timed = std::mem::take(&mut self.timed);
        timed.retain(|&id| self.all.get(id).is_some_and(View::reads_time));
        for &id in &timed {
            self.change(id, |view| {
                if view.time != shader_time(cx, view.spec.canvas, tick_fraction) {
                    std::mem::take(&mut view.timed).rects().iter().for_each(|&rect| view.damage(rect));
                    view.underlay.iter_mut().for_each(|target| target.is_damaged |= target.reads_time);
                }
            });
        }
        self.timed = timed;
    }

    /// Whether a shader that reads the time is in sight, and that time runs or has moved on.
    pub fn is_animated(&self, cx: &Context) -> bool {
        self.timed.iter().filter_map(|&id| self.all.get(id)).filter(|view| view.reads_time()).any(|view| {
            stage_of(cx, view.spec.canvas).is_some_and(|stage| !cx.is_stage_paused(stage))
                || view.time != shader_time(cx, view.spec.canvas, 1.0)
        })
    }

    /// Takes in the post effects of the eyes.
    #[inline]
    pub fn update_eye_effects(&mut self, cx: &Context) {
        let Some(access) = cx.resource::<EyeAccess>() else { return };
        for index in 0..self.with_underlay.len() {
            self.change(self.with_underlay[index], |view| {
                let effect = (access.eye_of)(cx, view.spec.canvas).and_then(|eye| PostEffect::of(cx, eye));
                if let Some(target) = view.underlay.as_mut().filter(|target| target.effect != effect) {
                    target.effect = effect;
                    view.damage_all();
                }
            });
        }
    }
}
