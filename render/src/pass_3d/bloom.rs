//! The ever smaller images over which a view's brightest light is spread.

use std::sync::Arc;

use glam::{UVec2, Vec4};
use vulkano::descriptor_set::DescriptorSet;
use vulkano::image::view::ImageView;
use vulkano::image::{ImageCreateInfo, ImageUsage};
use vulkano::render_pass::Framebuffer;

use super::filters::{Filter, Filters, LIGHT_FORMAT};
use super::pipelines::{Pipelines, Program};
use super::switches::Switches;
use crate::error::Result;
use crate::gpu::commands::{Commands, Use};
use crate::gpu::device::Gpu;
use crate::gpu::memory::GpuImage;
use crate::gpu::pipeline::framebuffer;

/// Halving stops at this height, so that a glow covers the same share of a view at any resolution.
const LEAST_HEIGHT: u32 = 16;

struct Level {
    image: GpuImage,
    target: Arc<Framebuffer>,
    as_source: Arc<DescriptorSet>,
}

pub(super) struct Bloom {
    /// From half the view's size downwards.
    levels: Vec<Level>,
}

impl Bloom {
    pub fn new(gpu: &Gpu, commands: &mut Commands, filters: &Filters, view_size: [u32; 2]) -> Result<Self> {
        let halve = |size: UVec2| (size + 1) / 2;
        let sizes = std::iter::successors(Some(halve(view_size.into())), |&size| {
            (size.y > LEAST_HEIGHT).then(|| halve(size))
        });
        let levels = sizes.map(|size| {
            let image = gpu.memory.image(ImageCreateInfo {
                format: LIGHT_FORMAT,
                extent: [size.x, size.y, 1],
                usage: ImageUsage::COLOR_ATTACHMENT | ImageUsage::SAMPLED,
                ..Default::default()
            })?;
            commands.change_use(image.image(), Use::Discarded, Use::Sampled)?;
            let target = framebuffer(&filters.pass, vec![Arc::clone(&image)])?;
            Ok(Level { as_source: filters.sources(gpu, [&*image], &filters.clamped)?, target, image })
        });
        Ok(Self { levels: levels.collect::<Result<_>>()? })
    }

    /// Where the spread light ends up.
    pub fn image(&self) -> &Arc<ImageView> {
        &self.levels[0].image
    }

    /// Spreads the light of `view`. Gives the factor that makes the result hold as much light as went in.
    pub fn record(
        &self,
        commands: &mut Commands,
        pipelines: &mut Pipelines,
        view: &DescriptorSet,
        multisampled: Switches,
    ) -> Result<f32> {
        let (pipeline, target) = ((Program::Bloom, Switches::EXCESS | multisampled), &self.levels[0].target);
        Filter { pipeline, sources: view, parameters: Vec4::ZERO, target }.record(commands, pipelines)?;
        let down = self.levels.windows(2).map(|pair| (&pair[0], &pair[1], Switches::DOWN));
        let up = self.levels.windows(2).rev().map(|pair| (&pair[1], &pair[0], Switches::ADDITIVE));
        for (from, to, switches) in down.chain(up) {
            let parameters = UVec2::from(from.target.extent()).as_vec2().recip().extend(0.0).extend(0.0);
            Filter {
                pipeline: (Program::Bloom, switches),
                sources: &from.as_source,
                parameters,
                target: &to.target,
            }
            .record(commands, pipelines)?;
        }
        Ok((self.levels.len() as f32).recip())
    }
}
