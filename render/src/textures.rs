//! The textures that frames have made.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use viewfinder_core::internal::frame::{
    FrameData, NewTexture, PixelRect, Sampler, SamplerFilter, SamplerWrap, TextureFormat, TextureId, Upload,
};
use vulkano::descriptor_set::layout::{DescriptorSetLayout, DescriptorType};
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::format::Format;
use vulkano::image::sampler::{self, Filter, SamplerAddressMode, SamplerCreateInfo, SamplerMipmapMode};
use vulkano::image::view::{ImageView, ImageViewCreateInfo};
use vulkano::image::{ImageCreateInfo, ImageLayout, ImageUsage, max_mip_levels};
use vulkano::render_pass::{Framebuffer, RenderPass};

use crate::error::{OrRenderError, RenderError, Result};
use crate::gpu::commands::{Commands, Use};
use crate::gpu::device::Gpu;
use crate::gpu::memory::GpuImage;
use crate::gpu::pipeline::{binding, color_pass, framebuffer, set_layout};

/// Targets have the byte order of nearly every window, so that presenting is a plain copy.
pub(crate) const TARGET_FORMAT: Format = Format::B8G8R8A8_UNORM;
/// Enough to keep a floor sharp to the horizon.
const ANISOTROPY: f32 = 8.0;
/// More uploads than this to one texture are not compared with each other, but separated by a barrier.
const MAX_UNORDERED_UPLOADS: usize = 256;

pub(crate) struct Texture {
    pub spec: NewTexture,
    pub view: GpuImage,
    /// On the top mip level, if it is a target.
    framebuffer: Option<Arc<Framebuffer>>,
    sets: SmallVec<[(Sampler, Arc<DescriptorSet>); 2]>,
    /// Mip levels are remade when they are next read, so a target that is shown at full size never pays.
    stale_mip_levels: bool,
}

impl Texture {
    #[inline]
    pub fn framebuffer(&self) -> Result<&Arc<Framebuffer>> {
        self.framebuffer
            .as_ref()
            .ok_or_else(|| RenderError::BadFrame(format!("{:?} is no target", self.spec.id)))
    }

    pub fn rect(&self) -> PixelRect {
        PixelRect::new(0, 0, self.spec.size[0], self.spec.size[1])
    }

    pub fn mark_changed(&mut self) {
        self.stale_mip_levels = self.view.image().mip_levels() > 1;
    }
}

pub(crate) struct Textures {
    alive: FxHashMap<TextureId, Texture>,
    samplers: FxHashMap<Sampler, Arc<sampler::Sampler>>,
    /// A texture and its sampler.
    pub set_layout: Arc<DescriptorSetLayout>,
    /// Draws on a resting target and keeps what it does not touch.
    pub pass: Arc<RenderPass>,
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let resting = ImageLayout::ShaderReadOnlyOptimal;
        let bindings = [DescriptorType::SampledImage, DescriptorType::Sampler].map(binding);
        Ok(Self {
            alive: FxHashMap::default(),
            samplers: FxHashMap::default(),
            set_layout: set_layout(&gpu.device, bindings)?,
            pass: color_pass(&gpu.device, TARGET_FORMAT, resting, resting)?,
        })
    }

    #[inline]
    pub fn find(&self, id: TextureId) -> Result<&Texture> {
        self.alive.get(&id).ok_or_else(|| unknown(id))
    }

    pub fn find_mut(&mut self, id: TextureId) -> Result<&mut Texture> {
        self.alive.get_mut(&id).ok_or_else(|| unknown(id))
    }

    /// Creates and fills what `frame` asks for.
    #[inline]
    pub fn prepare(&mut self, gpu: &Gpu, commands: &mut Commands, frame: &FrameData) -> Result<()> {
        for &spec in &frame.new_textures {
            let texture = self.create(gpu, spec)?;
            let image = texture.view.image().clone();
            if let Some(replaced) = self.alive.insert(spec.id, texture) {
                commands.keep(replaced);
            }
            commands.change_use(&image, Use::Discarded, Use::CopiedTo)?;
            commands.clear(&image)?;
            commands.change_use(&image, Use::CopiedTo, Use::Sampled)?;
        }
        for uploads in frame.uploads.chunk_by(|a, b| a.texture == b.texture) {
            upload(commands, self.find_mut(uploads[0].texture)?, uploads, &frame.upload_bytes)?;
        }
        Ok(())
    }

    #[inline]
    pub fn free(&mut self, commands: &mut Commands, ids: &[TextureId]) {
        ids.iter().filter_map(|id| self.alive.remove(id)).for_each(|texture| commands.keep(texture));
    }

    /// Drops every texture. The device must be idle.
    pub fn forget(&mut self) {
        self.alive.clear();
    }

    /// Makes a texture ready to be read with `sampler`. It must be called outside a render pass.
    pub fn ready(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        id: TextureId,
        sampler: Sampler,
    ) -> Result<Arc<DescriptorSet>> {
        let sampler = self.refresh(commands, id, sampler)?;
        if let Some((_, set)) = self.find(id)?.sets.iter().find(|(made_for, _)| *made_for == sampler) {
            return Ok(set.clone());
        }
        let writes = self.writes(gpu, id, sampler, 0)?;
        let set = gpu.descriptor_set(&self.set_layout, writes)?;
        self.find_mut(id)?.sets.push((sampler, set.clone()));
        Ok(set)
    }

    /// Remakes the mip levels that `sampler` needs, and gives the sampler that fits the texture. It must be called
    /// outside a render pass.
    pub fn refresh(
        &mut self,
        commands: &mut Commands,
        id: TextureId,
        mut sampler: Sampler,
    ) -> Result<Sampler> {
        let texture = self.find_mut(id)?;
        if sampler.filter == SamplerFilter::Mipmapped {
            if !texture.spec.mipmapped {
                sampler.filter = SamplerFilter::Linear;
            } else if std::mem::take(&mut texture.stale_mip_levels) {
                commands.make_mip_levels(texture.view.image())?;
            }
        }
        Ok(sampler)
    }

    /// Puts a texture at one binding of a set, and its sampler at the next.
    pub fn writes(
        &mut self,
        gpu: &Gpu,
        id: TextureId,
        sampler: Sampler,
        binding: u32,
    ) -> Result<[WriteDescriptorSet; 2]> {
        Ok([
            WriteDescriptorSet::image_view(binding, self.find(id)?.view.clone()),
            WriteDescriptorSet::sampler(binding + 1, self.sampler(gpu, sampler)?),
        ])
    }

    pub fn sampler(&mut self, gpu: &Gpu, sampler: Sampler) -> Result<Arc<sampler::Sampler>> {
        Ok(match self.samplers.get(&sampler) {
            Some(made) => made.clone(),
            None => self.samplers.entry(sampler).or_insert(create_sampler(gpu, sampler)?).clone(),
        })
    }

    fn create(&self, gpu: &Gpu, spec: NewTexture) -> Result<Texture> {
        let extent = [spec.size[0], spec.size[1], 1];
        let usage = ImageUsage::SAMPLED | ImageUsage::TRANSFER_SRC | ImageUsage::TRANSFER_DST;
        let view = gpu.memory.image(ImageCreateInfo {
            format: match spec.format {
                _ if spec.target => TARGET_FORMAT,
                TextureFormat::Rgba8 => Format::R8G8B8A8_UNORM,
                TextureFormat::Coverage8 => Format::R8_UNORM,
            },
            extent,
            mip_levels: if spec.mipmapped { max_mip_levels(extent) } else { 1 },
            usage: if spec.target { usage | ImageUsage::COLOR_ATTACHMENT } else { usage },
            ..Default::default()
        })?;
        let on_top_level = || {
            let mut info = ImageViewCreateInfo::from_image(view.image());
            info.subresource_range.mip_levels = 0..1;
            framebuffer(&self.pass, vec![ImageView::new(view.image().clone(), info).or_error()?])
        };
        let framebuffer = spec.target.then(on_top_level).transpose()?;
        Ok(Texture { spec, view, framebuffer, sets: SmallVec::new(), stale_mip_levels: false })
    }
}

fn unknown(id: TextureId) -> RenderError {
    RenderError::BadFrame(format!("{id:?} was never made, or has been freed"))
}

fn upload(commands: &mut Commands, texture: &mut Texture, uploads: &[Upload], bytes: &[u8]) -> Result<()> {
    texture.mark_changed();
    let image = texture.view.image();
    commands.change_use(image, Use::Sampled, Use::CopiedTo)?;
    let mut unordered = 0;
    for (index, upload) in uploads.iter().enumerate().filter(|(_, upload)| !upload.rect.is_empty()) {
        // Copies with no barrier between them may land in any order.
        let earlier = &uploads[unordered..index];
        if earlier.len() >= MAX_UNORDERED_UPLOADS
            || earlier.iter().any(|other| overlap(other.rect, upload.rect))
        {
            commands.change_use(image, Use::CopiedTo, Use::CopiedTo)?;
            unordered = index;
        }
        let bytes = &bytes[upload.bytes.clone()];
        if texture.spec.target {
            let mut swapped = bytes.to_vec();
            swap_red_and_blue(&mut swapped);
            commands.upload(image, upload.rect, &swapped)?;
        } else {
            commands.upload(image, upload.rect, bytes)?;
        }
    }
    commands.change_use(image, Use::CopiedTo, Use::Sampled)
}

/// Between RGBA and [`TARGET_FORMAT`], either way.
pub(crate) fn swap_red_and_blue(pixels: &mut [u8]) {
    pixels.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel.swap(0, 2));
}

fn overlap(a: PixelRect, b: PixelRect) -> bool {
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height
}

fn create_sampler(gpu: &Gpu, sampler: Sampler) -> Result<Arc<sampler::Sampler>> {
    let filter = if sampler.filter == SamplerFilter::Nearest { Filter::Nearest } else { Filter::Linear };
    let [u, v] = sampler.wrap.map(|wrap| match wrap {
        SamplerWrap::Clamp => SamplerAddressMode::ClampToEdge,
        SamplerWrap::Repeat => SamplerAddressMode::Repeat,
        SamplerWrap::Mirror => SamplerAddressMode::MirroredRepeat,
    });
    let mut info = SamplerCreateInfo {
        mag_filter: filter,
        min_filter: filter,
        address_mode: [u, v, u],
        ..Default::default()
    };
    if sampler.filter == SamplerFilter::Mipmapped {
        info.mipmap_mode = SamplerMipmapMode::Linear;
        info.lod = 0.0..=sampler::LOD_CLAMP_NONE;
        // On the CPU it costs several times a whole frame.
        if gpu.device.enabled_features().sampler_anisotropy && !gpu.is_software() {
            info.anisotropy =
                Some(gpu.device.physical_device().properties().max_sampler_anisotropy.min(ANISOTROPY));
        }
    }
    sampler::Sampler::new(gpu.device.clone(), info).or_error()
}
