//! The images that shadows are drawn on, and their render passes.
//!
//! The maps of a view's sun lie side by side in one depth atlas, and those of its lamps in another. Casters that let
//! some of the sun through go into a further image, which is made only when it is first needed, and of which only the
//! part that they cover is drawn and read.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use viewfinder_core::internal::frame::{PixelRect, ShadowData};
use vulkano::format::Format;
use vulkano::image::{ImageCreateInfo, ImageLayout, ImageUsage};
use vulkano::render_pass::{
    AttachmentDescription, AttachmentLoadOp, Framebuffer, RenderPass, SubpassDescription,
};

use super::attachments::kept;
use crate::error::Result;
use crate::gpu::commands::Commands;
use crate::gpu::device::Gpu;
use crate::gpu::memory::GpuImage;
use crate::gpu::pipeline::{attachment, framebuffer, render_pass};

const SIZES: std::ops::RangeInclusive<u32> = 16..=8192;
/// Views may differ in the size of their atlases, but a slider for it must not fill the memory.
const KEPT_ATLASES: usize = 3;
/// The light that is let through, and a depth. Every device can blend it.
const PARTIAL_FORMAT: Format = Format::R16G16_SFLOAT;
/// Texels round the partial shadows, so that the filter sees all of their edges.
const PARTIAL_MARGIN: f32 = 3.0;

/// Where maps lie in their atlas: in rows, as near to a square as they come.
#[derive(Clone, Copy)]
pub(super) struct AtlasLayout {
    /// Of one map.
    pub size: u32,
    columns: u32,
    rows: u32,
}

impl AtlasLayout {
    /// `None` if there is no map.
    pub fn new(shadows: &ShadowData, max_side: u32) -> Option<Self> {
        let count = shadows.maps.len() as u32;
        let columns = count.checked_sub(1)?.isqrt() + 1;
        let size = shadows.resolution.clamp(*SIZES.start(), *SIZES.end()).min(max_side / columns);
        Some(Self { size, columns, rows: count.div_ceil(columns) })
    }

    pub fn whole(self) -> PixelRect {
        PixelRect::new(0, 0, self.columns * self.size, self.rows * self.size)
    }

    pub fn tile(self, index: usize) -> PixelRect {
        let (column, row) = (index as u32 % self.columns, index as u32 / self.columns);
        PixelRect::new(column * self.size, row * self.size, self.size, self.size)
    }

    /// The texels that the partial shadows of one map need, as their least and greatest corner.
    fn partial_corners(self, shadows: &ShadowData, index: usize) -> Option<[UVec2; 2]> {
        let (bounds, tile, size) = (shadows.maps[index].partial_bounds?, self.tile(index), self.size as f32);
        let texel = |point: Vec2, margin: f32| {
            ((point * 0.5 + 0.5) * size + margin).clamp(Vec2::ZERO, Vec2::splat(size)).as_uvec2()
                + UVec2::new(tile.x, tile.y)
        };
        let (min, max) = (texel(bounds.min, -PARTIAL_MARGIN), texel(bounds.max, PARTIAL_MARGIN + 1.0));
        min.cmplt(max).all().then_some([min, max])
    }

    /// The texels that the partial shadows of these maps need, if any.
    pub fn partial_texels(self, shadows: &ShadowData, maps: std::ops::Range<usize>) -> Option<PixelRect> {
        let corners = maps.filter_map(|index| self.partial_corners(shadows, index));
        let [min, max] = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        Some(PixelRect::new(min.x, min.y, max.x - min.x, max.y - min.y))
    }
}

/// An atlas to draw on. The last attachment of each framebuffer is what it draws.
pub(super) struct ShadowTarget {
    pub layout: AtlasLayout,
    pub solid: Arc<Framebuffer>,
    /// With the texels that are in use.
    pub partial: Option<(Arc<Framebuffer>, PixelRect)>,
}

/// Views share an atlas: each draws it and reads it before the next.
struct Atlas {
    solid: (Arc<Framebuffer>, GpuImage),
    partial: Option<(Arc<Framebuffer>, GpuImage)>,
}

/// The atlases for one kind of light.
pub(super) struct ShadowMaps {
    solid_pass: Arc<RenderPass>,
    partial_pass: Arc<RenderPass>,
    /// The one that was used last comes last.
    atlases: Vec<Atlas>,
}

impl ShadowMaps {
    pub fn new(gpu: &Gpu, depth_format: Format) -> Result<Self> {
        let subpass = |color_attachments| SubpassDescription {
            depth_stencil_attachment: attachment(0, ImageLayout::DepthStencilAttachmentOptimal),
            color_attachments,
            ..Default::default()
        };
        let drawn_depth = AttachmentDescription {
            load_op: AttachmentLoadOp::Load,
            initial_layout: ImageLayout::ShaderReadOnlyOptimal,
            ..kept(depth_format)
        };
        let partial = subpass(vec![attachment(1, ImageLayout::ColorAttachmentOptimal)]);
        Ok(Self {
            solid_pass: render_pass(&gpu.device, vec![kept(depth_format)], subpass(Vec::new()))?,
            partial_pass: render_pass(&gpu.device, vec![drawn_depth, kept(PARTIAL_FORMAT)], partial)?,
            atlases: Vec::new(),
        })
    }

    /// An atlas for these maps, if there are any.
    pub fn target(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        shadows: &ShadowData,
    ) -> Result<Option<ShadowTarget>> {
        let Some(layout) = AtlasLayout::new(shadows, gpu.max_texture_size()) else { return Ok(None) };
        let extent = [layout.whole().width, layout.whole().height];
        let atlas = match self.atlases.iter().position(|atlas| atlas.solid.0.extent() == extent) {
            Some(known) => self.atlases.remove(known),
            None => Atlas { solid: self.create(gpu, extent, None)?, partial: None },
        };
        if self.atlases.len() == KEPT_ATLASES {
            commands.keep(self.atlases.remove(0));
        }
        let (index, texels) = (self.atlases.len(), layout.partial_texels(shadows, 0..shadows.maps.len()));
        self.atlases.push(atlas);
        if texels.is_some() && self.atlases[index].partial.is_none() {
            self.atlases[index].partial =
                Some(self.create(gpu, extent, Some(&self.atlases[index].solid.1))?);
        }
        let Atlas { solid, partial } = &self.atlases[index];
        let partial = partial.as_ref().map(|partial| partial.0.clone()).zip(texels);
        Ok(Some(ShadowTarget { layout, solid: solid.0.clone(), partial }))
    }

    /// A depth atlas, or the partial one that goes with it.
    fn create(
        &self,
        gpu: &Gpu,
        [width, height]: [u32; 2],
        depth: Option<&GpuImage>,
    ) -> Result<(Arc<Framebuffer>, GpuImage)> {
        let (pass, usage) = match depth {
            None => (&self.solid_pass, ImageUsage::DEPTH_STENCIL_ATTACHMENT),
            Some(_) => (&self.partial_pass, ImageUsage::COLOR_ATTACHMENT),
        };
        let image = gpu.memory.image(ImageCreateInfo {
            format: pass.attachments()[usize::from(depth.is_some())].format,
            extent: [width, height, 1],
            usage: usage | ImageUsage::SAMPLED,
            ..Default::default()
        })?;
        let views = depth.into_iter().chain([&image]).map(|image| Arc::clone(image)).collect();
        Ok((framebuffer(pass, views)?, image))
    }

    /// The device must be idle.
    pub fn trim(&mut self) {
        self.atlases.clear();
    }
}
