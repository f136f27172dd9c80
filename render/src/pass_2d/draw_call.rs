//! The draw calls of a plan.

use std::ops::Range;

use viewfinder_core::internal::frame::{Sampler, TextureId};

use super::area::Area;
use super::features::Features;

/// What a draw call costs, in pixels of plain fill.
const SOFTWARE_DRAW_COST: u64 = 40_000;
const HARDWARE_DRAW_COST: u64 = 4_000_000;

/// One draw call, or one copy.
pub(super) struct DrawCall {
    pub kind: CallKind,
    /// Of the plan's instances or sprites, of a batch's sprites, or of the frame's indices.
    pub range: Range<u32>,
    pub features: Features,
    pub texture: Option<(TextureId, Sampler)>,
    pub scissor: Area,
    pub pixels: u64,
    /// What drawing it as points would save, in pixels.
    pub saving_as_points: f32,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum CallKind {
    Quads,
    Sprites {
        coverage: bool,
        turned: bool,
    },
    /// With an index into the frame's `sprite_batches`.
    Batch {
        draw: u32,
    },
    /// A quad, with an index into the frame's `shader_calls`.
    Shaded {
        shader: u32,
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

impl DrawCall {
    /// One that is never joined with its neighbours.
    pub fn alone(
        kind: CallKind,
        range: Range<u32>,
        features: Features,
        texture: Option<(TextureId, Sampler)>,
        scissor: Area,
    ) -> Self {
        Self { kind, range, features, texture, scissor, pixels: 0, saving_as_points: f32::NEG_INFINITY }
    }
}

/// Joins neighbouring calls where that is cheaper than another draw call, and chooses those to draw as points.
pub(super) fn merge_calls(calls: &mut Vec<DrawCall>, software: bool) {
    let draw_cost = if software { SOFTWARE_DRAW_COST } else { HARDWARE_DRAW_COST };
    calls.dedup_by(|next, call| {
        let features = call.features | next.features;
        let waste = |call: &DrawCall| call.pixels * (features.cost() - call.features.cost());
        let [saved, saved_next] = [&*call, &*next].map(|call| call.saving_as_points);
        let points_lost = (saved.max(0.0) + saved_next.max(0.0) - (saved + saved_next).max(0.0)) as u64;
        let joins = (call.kind, next.kind) == (CallKind::Quads, CallKind::Quads)
            && call.scissor == next.scissor
            && (call.texture == next.texture || call.texture.is_none() || next.texture.is_none())
            && features.is_possible()
            && waste(call) + waste(next) + points_lost * features.cost() < draw_cost;
        if joins {
            (call.features, call.range.end) = (features, next.range.end);
            call.texture = call.texture.or(next.texture);
            call.pixels += next.pixels;
            call.saving_as_points += next.saving_as_points;
        }
        joins
    });
    for call in calls.iter_mut().filter(|call| call.saving_as_points > 0.0) {
        // What a square has too much is drawn as nothing, which takes blending.
        let features = call.features | Features::POINT | Features::BLEND;
        call.features = if features.is_possible() { features } else { call.features };
    }
}
