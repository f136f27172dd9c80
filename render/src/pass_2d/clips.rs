//! A frame's turned and rounded clips.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use viewfinder_core::internal::frame::Clip;

use super::area::Area;
use super::outline::Outline;

/// `Clip` of `flat.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ClipInstance {
    normals: [f32; 4],
    origin: Vec2,
    size: Vec2,
    radii: [f32; 4],
    aspect: f32,
    parent: u32,
    padding: [u32; 2],
}

/// The shaders count clips from 1, and 0 is [`Clip::NONE`].
pub(super) fn shader_index(clip: u32) -> u32 {
    clip.wrapping_add(1)
}

/// What a clip and its parents do together.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    /// They remove everything outside this.
    pub outer: Area,
    /// They leave everything in this untouched, so most quads need no clipping at all.
    pub inner: Area,
}

#[derive(Default)]
pub(super) struct Clips {
    pub instances: Vec<ClipInstance>,
    reaches: Vec<Reach>,
}

impl Clips {
    #[inline]
    pub fn set(&mut self, clips: &[Clip]) {
        self.instances.clear();
        self.instances.push(Zeroable::zeroed());
        self.reaches.clear();
        for clip in clips {
            let mut instance = ClipInstance { parent: shader_index(clip.parent), ..Zeroable::zeroed() };
            let mut reach = Reach { outer: Area::EMPTY, inner: Area::EMPTY };
            if let Some(outline) = Outline::new(clip.transform, clip.size) {
                let (radii, aspect) = outline.corners(clip.radii);
                let Outline { normals, origin, size, .. } = outline;
                instance = ClipInstance { normals, origin, size, radii, aspect, ..instance };
                let (min, max) = outline.grown(Vec2::splat(0.5)).extent();
                let parent = self.reach(clip.parent);
                reach.outer = Area::touching(min, max).intersection(parent.outer);
                reach.inner = outline.interior(radii, aspect, 0.0).intersection(parent.inner);
            }
            self.instances.push(instance);
            self.reaches.push(reach);
        }
    }

    #[inline]
    pub fn reach(&self, clip: u32) -> Reach {
        let unclipped = Reach { outer: Area::EVERYTHING, inner: Area::EVERYTHING };
        self.reaches.get(clip as usize).copied().unwrap_or(unclipped)
    }
}
