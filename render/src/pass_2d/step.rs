//! The draw calls of a plan.

use std::ops::Range;

use viewfinder_core::internal::frame::{Sampler, TextureId};

use super::area::Area;
use super::features::Features;

/// What a draw call costs, in pixels of plain fill.
const SOFTWARE_DRAW_COST: u64 = 40_000;
const HARDWARE_DRAW_COST: u64 = 4_000_000;

/// One draw call, or one copy.
pub(super) struct Step {
    pub kind: StepKind,
    /// Of the plan's pieces or sprites, or of the frame's indices.
    pub range: Range<u32>,
    pub features: Features,
    pub texture: Option<(TextureId, Sampler)>,
    pub scissor: Area,
    pub pixels: u64,
    /// What drawing it as points would save, in pixels.
    pub saving_as_points: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StepKind {
    Pieces,
    Sprites {
        coverage: bool,
    },
    Triangles {
        clip: u32,
        texture_mode: f32,
    },
    /// Fills the scissor with the texels from this corner on.
    Copy {
        from: [u32; 2],
    },
}

impl Step {
    /// One that is never joined with its neighbours.
    pub fn alone(
        kind: StepKind,
        range: Range<u32>,
        features: Features,
        texture: Option<(TextureId, Sampler)>,
        scissor: Area,
    ) -> Self {
        Self { kind, range, features, texture, scissor, pixels: 0, saving_as_points: f32::NEG_INFINITY }
    }
}

/// Joins neighbouring steps where that is cheaper than another draw call, and chooses those to draw as points.
pub(super) fn economise(steps: &mut Vec<Step>, software: bool) {
    let draw_cost = if software { SOFTWARE_DRAW_COST } else { HARDWARE_DRAW_COST };
    steps.dedup_by(|next, step| {
        let features = step.features | next.features;
        let waste = |step: &Step| step.pixels * (features.cost() - step.features.cost());
        let [saved, saved_next] = [&*step, &*next].map(|step| step.saving_as_points);
        let points_lost = (saved.max(0.0) + saved_next.max(0.0) - (saved + saved_next).max(0.0)) as u64;
        let joins = (step.kind, next.kind) == (StepKind::Pieces, StepKind::Pieces)
            && step.scissor == next.scissor
            && (step.texture == next.texture || step.texture.is_none() || next.texture.is_none())
            && features.is_possible()
            && waste(step) + waste(next) + points_lost * features.cost() < draw_cost;
        if joins {
            (step.features, step.range.end) = (features, next.range.end);
            step.texture = step.texture.or(next.texture);
            step.pixels += next.pixels;
            step.saving_as_points += next.saving_as_points;
        }
        joins
    });
    for step in steps.iter_mut().filter(|step| step.saving_as_points > 0.0) {
        // What a square has too much is drawn as nothing, which takes blending.
        let features = step.features | Features::POINT | Features::BLEND;
        step.features = if features.is_possible() { features } else { step.features };
    }
}
