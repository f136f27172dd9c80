//! Turns a view's float image into its picture: the samples of each pixel, bloom, the tone map and the sRGB curve.

use std::sync::Arc;

use glam::Vec4;
use viewfinder_core::internal::frame::{Pass3d, PixelRect};
use vulkano::render_pass::Framebuffer;

use super::attachments::ViewImages;
use super::filters::Filter;
use super::pipelines::{Pipelines, Program};
use super::switches::{Switches, ViewSwitches};
use crate::error::Result;
use crate::gpu::commands::Commands;

pub(super) fn resolve(
    commands: &mut Commands,
    pipelines: &mut Pipelines,
    (pass, switches): (&Pass3d, &ViewSwitches),
    images: &ViewImages,
    (target, area): (&Arc<Framebuffer>, PixelRect),
) -> Result<()> {
    let multisampled = Switches::MULTISAMPLED.when(images.kind.is_multisampled);
    let bloom = match &images.bloom {
        Some((bloom, light)) => pass.bloom * bloom.record(commands, pipelines, light, multisampled)?,
        None => 0.0,
    };
    let all =
        multisampled | switches.target | switches.tone_map | Switches::BLOOM.when(images.bloom.is_some());
    Filter {
        pipeline: (Program::Resolve, all),
        sources: &images.sources,
        parameters: Vec4::splat(bloom),
        target,
    }
    .record_in(area, commands, pipelines)
}
