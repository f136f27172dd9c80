//! Recording a command buffer.
//!
//! vulkano's raw recorder tracks neither lifetimes nor hazards, which makes it several times faster than the automatic
//! one. The commands of passes and draw calls go straight to Vulkan, since what they take from a frame was checked before
//! recording began. The crate keeps three rules instead, and every `unsafe` block here relies on them:
//!
//! - **Lifetime.** Whatever a command names is owned by the renderer, which waits for the device before it
//!   goes, or is handed to [`Commands::keep`].
//! - **Order.** Between commands a texture rests in [`Use::Sampled`]. Whoever uses it otherwise moves it
//!   there and back, with [`Commands::change_use`] or a render pass's own dependencies.
//! - **Arguments.** Callers give what the Vulkan command requires: a clear value for each attachment up to the last
//!   cleared one, a viewport that is not empty and has depths from 0 to 1, a scissor within the pass's area, and buffers
//!   with the right usage and alignment. The tests run under the validation layer, which checks all of these.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use ash::vk;
use smallvec::smallvec;
use viewfinder_core::internal::frame::PixelRect;
use vulkano::VulkanObject;
use vulkano::buffer::Subbuffer;
use vulkano::command_buffer::{
    BlitImageInfo, BufferCopy, BufferImageCopy, ClearColorImageInfo, CommandBuffer, CopyBufferInfo,
    CopyBufferToImageInfo, CopyImageInfo, CopyImageToBufferInfo, ImageBlit, ImageCopy,
    RecordingCommandBuffer,
};
use vulkano::descriptor_set::DescriptorSet;
use vulkano::image::sampler::Filter;
use vulkano::image::{Image, ImageLayout, ImageSubresourceLayers, ImageSubresourceRange, mip_level_extent};
use vulkano::pipeline::{GraphicsPipeline, PipelineLayout};
use vulkano::render_pass::Framebuffer;
use vulkano::sync::{AccessFlags, DependencyInfo, ImageMemoryBarrier, MemoryBarrier, PipelineStages};

use super::device::Gpu;
use super::memory::Memory;
use super::stream::Stream;
use crate::error::{OrRenderError, RenderError, Result};
use crate::stats::FrameStats;

const REGIONS_PER_COPY: usize = 64;

/// What must outlive a submission.
pub(crate) type Kept = Vec<Box<dyn Send>>;

/// What an image is being used for.
#[derive(Clone, Copy)]
pub(crate) enum Use {
    /// Its contents do not matter. It is new, or a window's image whose semaphore the submission waits for.
    Discarded,
    Sampled,
    CopiedFrom,
    CopiedTo,
    Presented,
    /// By the host of an embedded renderer, in any way, in this layout.
    Host(ImageLayout),
}

impl Use {
    fn scope(self) -> (PipelineStages, AccessFlags, ImageLayout) {
        use {AccessFlags as Access, ImageLayout as Layout, PipelineStages as Stages};
        match self {
            Self::Discarded => (Stages::ALL_TRANSFER, Access::empty(), Layout::Undefined),
            Self::Sampled => (
                Stages::VERTEX_SHADER | Stages::FRAGMENT_SHADER,
                Access::SHADER_READ,
                Layout::ShaderReadOnlyOptimal,
            ),
            Self::CopiedFrom => (Stages::ALL_TRANSFER, Access::TRANSFER_READ, Layout::TransferSrcOptimal),
            Self::CopiedTo => (Stages::ALL_TRANSFER, Access::TRANSFER_WRITE, Layout::TransferDstOptimal),
            Self::Presented => (Stages::BOTTOM_OF_PIPE, Access::empty(), Layout::PresentSrc),
            Self::Host(layout) => (Stages::ALL_COMMANDS, Access::MEMORY_READ | Access::MEMORY_WRITE, layout),
        }
    }
}

pub(crate) struct Commands<'a> {
    raw: RecordingCommandBuffer,
    /// That of `raw`, and the functions of its device.
    handle: vk::CommandBuffer,
    vk: &'a ash::DeviceFnV1_0,
    memory: &'a Memory,
    stream: &'a mut Stream,
    kept: &'a mut Kept,
    pub stats: FrameStats,
}

impl<'a> Commands<'a> {
    pub fn new(
        raw: RecordingCommandBuffer,
        gpu: &'a Gpu,
        stream: &'a mut Stream,
        kept: &'a mut Kept,
    ) -> Self {
        let (handle, vk) = (raw.handle(), &gpu.device.fns().v1_0);
        Self { raw, handle, vk, memory: &gpu.memory, stream, kept, stats: FrameStats::default() }
    }

    #[inline]
    pub fn finish(self) -> Result<CommandBuffer> {
        // SAFETY: every render pass that is begun is ended, or the error drops the recording instead.
        unsafe { self.raw.end() }.or_error()
    }

    /// Holds `resource` until this submission, and so every earlier one, is done.
    pub fn keep(&mut self, resource: impl Send + 'static) {
        self.kept.push(Box::new(resource));
    }

    /// Copies `data` to where this submission can read it.
    pub fn stream<T: bytemuck::Pod>(&mut self, data: &[T]) -> Result<Subbuffer<[u8]>> {
        self.stream_with(data.len(), |to| to.copy_from_slice(data))
    }

    /// Has `fill` write `count` items to where this submission can read them. That memory may be very slow to read.
    pub fn stream_with<T: bytemuck::Pod>(
        &mut self,
        count: usize,
        fill: impl FnOnce(&mut [T]),
    ) -> Result<Subbuffer<[u8]>> {
        self.stream.write(self.memory, count * size_of::<T>(), |bytes| fill(bytemuck::cast_slice_mut(bytes)))
    }

    pub fn change_use(&mut self, image: &Arc<Image>, from: Use, to: Use) -> Result<()> {
        self.change_levels_use(image, 0..image.mip_levels(), from, to)
    }

    fn change_levels_use(
        &mut self,
        image: &Arc<Image>,
        levels: Range<u32>,
        from: Use,
        to: Use,
    ) -> Result<()> {
        let (src_stages, src_access, old_layout) = from.scope();
        let (dst_stages, dst_access, new_layout) = to.scope();
        let barrier = ImageMemoryBarrier {
            src_stages,
            src_access,
            dst_stages,
            dst_access,
            old_layout,
            new_layout,
            subresource_range: ImageSubresourceRange { mip_levels: levels, ..image.subresource_range() },
            ..ImageMemoryBarrier::image(image.clone())
        };
        let info = DependencyInfo { image_memory_barriers: smallvec![barrier], ..Default::default() };
        // SAFETY: the module's rules.
        unsafe { self.raw.pipeline_barrier(&info) }.or_error().map(drop)
    }

    /// Makes what copies have written to buffers visible to `stages`.
    pub fn await_copies(&mut self, dst_stages: PipelineStages, dst_access: AccessFlags) -> Result<()> {
        let (src_stages, src_access) = (PipelineStages::ALL_TRANSFER, AccessFlags::TRANSFER_WRITE);
        let barrier = MemoryBarrier { src_stages, src_access, dst_stages, dst_access, ..Default::default() };
        let info = DependencyInfo { memory_barriers: smallvec![barrier], ..Default::default() };
        // SAFETY: it names no resource.
        unsafe { self.raw.pipeline_barrier(&info) }.or_error().map(drop)
    }

    /// Makes the copies that follow wait for earlier copies, and for earlier reads in these stages.
    pub fn await_before_copies(&mut self, readers: PipelineStages) -> Result<()> {
        let barrier = MemoryBarrier {
            src_stages: readers | PipelineStages::ALL_TRANSFER,
            src_access: AccessFlags::TRANSFER_WRITE,
            dst_stages: PipelineStages::ALL_TRANSFER,
            dst_access: AccessFlags::TRANSFER_WRITE,
            ..Default::default()
        };
        let info = DependencyInfo { memory_barriers: smallvec![barrier], ..Default::default() };
        // SAFETY: it names no resource.
        unsafe { self.raw.pipeline_barrier(&info) }.or_error().map(drop)
    }

    /// Makes an image in [`Use::CopiedTo`] transparent.
    pub fn clear(&mut self, image: &Arc<Image>) -> Result<()> {
        // SAFETY: the module's rules.
        unsafe { self.raw.clear_color_image(&ClearColorImageInfo::image(image.clone())) }.or_error().map(drop)
    }

    /// Writes the rows of `rect` to an image in [`Use::CopiedTo`].
    pub fn upload(&mut self, image: &Arc<Image>, rect: PixelRect, bytes: &[u8]) -> Result<()> {
        self.stats.uploaded_bytes += bytes.len() as u64;
        let region = BufferImageCopy {
            image_subresource: image.subresource_layers(),
            image_offset: [rect.x, rect.y, 0],
            image_extent: [rect.width, rect.height, 1],
            ..Default::default()
        };
        let info = CopyBufferToImageInfo {
            regions: smallvec![region],
            ..CopyBufferToImageInfo::buffer_image(self.stream(bytes)?, image.clone())
        };
        // SAFETY: the module's rules.
        unsafe { self.raw.copy_buffer_to_image(&info) }.or_error().map(drop)
    }

    pub fn copy_image(&mut self, from: &Arc<Image>, to: &Arc<Image>) -> Result<()> {
        // SAFETY: the module's rules.
        unsafe { self.raw.copy_image(&CopyImageInfo::images(from.clone(), to.clone())) }.or_error().map(drop)
    }

    /// Fills `rect` of one resting texture from another of the same format.
    pub fn copy_texels(
        &mut self,
        from: &Arc<Image>,
        [x, y]: [u32; 2],
        to: &Arc<Image>,
        rect: PixelRect,
    ) -> Result<()> {
        self.stats.draw_calls += 1;
        let region = ImageCopy {
            src_subresource: from.subresource_layers(),
            src_offset: [x, y, 0],
            dst_subresource: to.subresource_layers(),
            dst_offset: [rect.x, rect.y, 0],
            extent: [rect.width, rect.height, 1],
            ..Default::default()
        };
        let info =
            CopyImageInfo { regions: smallvec![region], ..CopyImageInfo::images(from.clone(), to.clone()) };
        self.change_use(from, Use::Sampled, Use::CopiedFrom)?;
        self.change_use(to, Use::Sampled, Use::CopiedTo)?;
        // SAFETY: the module's rules.
        unsafe { self.raw.copy_image(&info) }.or_error()?;
        self.change_use(to, Use::CopiedTo, Use::Sampled)?;
        self.change_use(from, Use::CopiedFrom, Use::Sampled)
    }

    pub fn fill_buffer(&mut self, to: Subbuffer<[u8]>, bytes: &[u8]) -> Result<()> {
        self.stats.uploaded_bytes += bytes.len() as u64;
        let from = self.stream(bytes)?;
        self.copy_buffer(&from, &to)
    }

    pub fn copy_buffer(&mut self, from: &Subbuffer<[u8]>, to: &Subbuffer<[u8]>) -> Result<()> {
        let info = CopyBufferInfo::buffers(from.clone(), to.clone());
        // SAFETY: the module's rules.
        unsafe { self.raw.copy_buffer(&info) }.or_error().map(drop)
    }

    /// Spreads `bytes` over `parts` of a buffer, which are offsets and lengths. None is empty, and none overlap.
    pub fn write_buffer(
        &mut self,
        to: &Subbuffer<[u8]>,
        bytes: &[u8],
        parts: impl Iterator<Item = (u64, u64)>,
    ) -> Result<()> {
        self.stats.uploaded_bytes += bytes.len() as u64;
        let (from, mut taken) = (self.stream(bytes)?, 0);
        let mut regions = parts.peekable();
        // vulkano compares each region of a copy with every other.
        while regions.peek().is_some() {
            let some = regions.by_ref().take(REGIONS_PER_COPY).map(|(dst_offset, size)| {
                taken += size;
                BufferCopy { src_offset: taken - size, dst_offset, size, ..Default::default() }
            });
            let info = CopyBufferInfo {
                regions: some.collect(),
                ..CopyBufferInfo::buffers(from.clone(), to.clone())
            };
            // SAFETY: the module's rules.
            unsafe { self.raw.copy_buffer(&info) }.or_error()?;
        }
        Ok(())
    }

    pub fn download(&mut self, image: &Arc<Image>, buffer: &Subbuffer<[u8]>) -> Result<()> {
        let info = CopyImageToBufferInfo::image_buffer(image.clone(), buffer.clone());
        // SAFETY: the module's rules.
        unsafe { self.raw.copy_image_to_buffer(&info) }.or_error()?;
        self.await_copies(PipelineStages::HOST, AccessFlags::HOST_READ)
    }

    /// Remakes each mip level of a resting texture from the one above it.
    pub fn make_mip_levels(&mut self, image: &Arc<Image>) -> Result<()> {
        let layers = |mip_level| ImageSubresourceLayers { mip_level, ..image.subresource_layers() };
        let corners = |level| [[0; 3], mip_level_extent(image.extent(), level).unwrap_or([1; 3])];
        self.change_levels_use(image, 0..1, Use::Sampled, Use::CopiedFrom)?;
        for level in 1..image.mip_levels() {
            let region = ImageBlit {
                src_subresource: layers(level - 1),
                src_offsets: corners(level - 1),
                dst_subresource: layers(level),
                dst_offsets: corners(level),
                ..Default::default()
            };
            let info = BlitImageInfo {
                regions: smallvec![region],
                filter: Filter::Linear,
                ..BlitImageInfo::images(image.clone(), image.clone())
            };
            self.change_levels_use(image, level..level + 1, Use::Sampled, Use::CopiedTo)?;
            // SAFETY: the module's rules.
            unsafe { self.raw.blit_image(&info) }.or_error()?;
            self.change_levels_use(image, level..level + 1, Use::CopiedTo, Use::CopiedFrom)?;
        }
        self.change_use(image, Use::CopiedFrom, Use::Sampled)
    }

    /// Begins a pass that touches only `area`, with the viewport on the whole framebuffer. `clear_values` go by
    /// attachment, as far as the last one that is cleared.
    pub fn begin_pass(
        &mut self,
        framebuffer: &Framebuffer,
        area: PixelRect,
        clear_values: &[vk::ClearValue],
    ) -> Result<()> {
        let [width, height] = framebuffer.extent();
        let is_inside =
            area.x.saturating_add(area.width) <= width && area.y.saturating_add(area.height) <= height;
        if area.is_empty() || !is_inside {
            return Err(RenderError::BadFrame("a pass is empty, or reaches outside its target".to_owned()));
        }
        self.stats.passes += 1;
        let info = vk::RenderPassBeginInfo::default()
            .render_pass(framebuffer.render_pass().handle())
            .framebuffer(framebuffer.handle())
            .render_area(vk_rect(area))
            .clear_values(clear_values);
        // SAFETY: the module's rules, and the area lies within the framebuffer.
        unsafe { (self.vk.cmd_begin_render_pass)(self.handle, &info, vk::SubpassContents::INLINE) };
        self.set_viewport(PixelRect::new(0, 0, width, height), 0.0..=1.0);
        self.set_scissor(area);
        Ok(())
    }

    #[inline]
    pub fn set_viewport(&mut self, rect: PixelRect, depths: RangeInclusive<f32>) {
        let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(|pixels| pixels as f32);
        let (min_depth, max_depth) = depths.into_inner();
        let viewport = vk::Viewport { x, y, width, height, min_depth, max_depth };
        // SAFETY: the module's rules.
        unsafe { (self.vk.cmd_set_viewport)(self.handle, 0, 1, &viewport) }
    }

    #[inline]
    pub fn end_pass(&mut self) {
        // SAFETY: a pass has been begun.
        unsafe { (self.vk.cmd_end_render_pass)(self.handle) }
    }

    #[inline]
    pub fn set_scissor(&mut self, rect: PixelRect) {
        // SAFETY: the module's rules.
        unsafe { (self.vk.cmd_set_scissor)(self.handle, 0, 1, &vk_rect(rect)) }
    }

    #[inline]
    pub fn bind_pipeline(&mut self, pipeline: &GraphicsPipeline) {
        // SAFETY: the module's rules.
        unsafe {
            (self.vk.cmd_bind_pipeline)(self.handle, vk::PipelineBindPoint::GRAPHICS, pipeline.handle())
        }
    }

    #[inline]
    pub fn bind_set(&mut self, layout: &PipelineLayout, index: u32, set: &DescriptorSet) {
        self.bind_set_at(layout, index, set, &[]);
    }

    /// With an offset for each dynamic buffer of the set.
    #[inline]
    pub fn bind_set_at(&mut self, layout: &PipelineLayout, index: u32, set: &DescriptorSet, offsets: &[u32]) {
        let (bind, point) = (self.vk.cmd_bind_descriptor_sets, vk::PipelineBindPoint::GRAPHICS);
        // SAFETY: the module's rules.
        unsafe {
            bind(
                self.handle,
                point,
                layout.handle(),
                index,
                1,
                &set.handle(),
                offsets.len() as u32,
                offsets.as_ptr(),
            )
        }
    }

    #[inline]
    pub fn bind_vertices(&mut self, binding: u32, buffer: &Subbuffer<[u8]>) {
        let bind = self.vk.cmd_bind_vertex_buffers;
        // SAFETY: the module's rules.
        unsafe { bind(self.handle, binding, 1, &buffer.buffer().handle(), &buffer.offset()) }
    }

    #[inline]
    pub fn bind_indices(&mut self, buffer: &Subbuffer<[u8]>) {
        let bind = self.vk.cmd_bind_index_buffer;
        // SAFETY: the module's rules.
        unsafe { bind(self.handle, buffer.buffer().handle(), buffer.offset(), vk::IndexType::UINT32) }
    }

    /// The layout must have been made for constants of this type.
    #[inline]
    pub fn push_constants<T: bytemuck::Pod>(&mut self, layout: &PipelineLayout, constants: &T) {
        let range = layout.push_constant_ranges()[0];
        assert!(size_of::<T>() <= range.size as usize);
        let (push, bytes) = (self.vk.cmd_push_constants, std::ptr::from_ref(constants).cast());
        // SAFETY: it names no resource, and the bytes lie within the layout's range.
        unsafe { push(self.handle, layout.handle(), range.stages.into(), 0, size_of::<T>() as u32, bytes) }
    }

    /// Draws a strip of four vertices for each of `instances`.
    #[inline]
    pub fn draw_quads(&mut self, instances: Range<u32>) {
        self.stats.draw_calls += 1;
        // SAFETY: the module's rules, and the frame's ranges were checked before recording began.
        unsafe { (self.vk.cmd_draw)(self.handle, 4, instances.len() as u32, 0, instances.start) }
    }

    #[inline]
    pub fn draw_points(&mut self, vertices: Range<u32>) {
        self.stats.draw_calls += 1;
        // SAFETY: the module's rules, and the range is one of the bound buffer.
        unsafe { (self.vk.cmd_draw)(self.handle, vertices.len() as u32, 1, vertices.start, 0) }
    }

    #[inline]
    pub fn draw_indexed(&mut self, indices: Range<u32>, instances: Range<u32>) {
        self.stats.draw_calls += 1;
        let (draw, counts) = (self.vk.cmd_draw_indexed, [indices.len() as u32, instances.len() as u32]);
        // SAFETY: the module's rules, and the frame's ranges and indices were checked before recording began.
        unsafe { draw(self.handle, counts[0], counts[1], indices.start, 0, instances.start) }
    }
}

/// What a depth attachment is cleared to.
pub(crate) const FARTHEST: vk::ClearValue =
    vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };

/// What a colour attachment is cleared to.
pub(crate) fn clear_value(color: [f32; 4]) -> vk::ClearValue {
    vk::ClearValue { color: vk::ClearColorValue { float32: color } }
}

#[inline]
fn vk_rect(PixelRect { x, y, width, height }: PixelRect) -> vk::Rect2D {
    vk::Rect2D { offset: vk::Offset2D { x: x as i32, y: y as i32 }, extent: vk::Extent2D { width, height } }
}

/// Notes that `wanted` is bound from now on, and says whether a command is needed for that.
#[inline]
pub(crate) fn changes<T: PartialEq>(bound: &mut Option<T>, wanted: T) -> bool {
    bound.replace(wanted) != *bound
}
