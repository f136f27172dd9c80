//! Panoramas on the device, each with a cube map that holds it as surfaces of every roughness mirror it.

use std::sync::Arc;

use glam::{UVec2, Vec3, Vec4};
use half::f16;
use half::slice::HalfFloatSliceExt;
use viewfinder_core::HdrImage;
use viewfinder_core::internal::frame::PixelRect;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::image::view::{ImageView, ImageViewCreateInfo, ImageViewType};
use vulkano::image::{ImageCreateFlags, ImageCreateInfo, ImageUsage, max_mip_levels};

use super::filters::{Filter, Filters, LIGHT_FORMAT};
use super::pipelines::{MATERIAL_SET, Pipelines, Program};
use super::switches::Switches;
use crate::error::{OrRenderError, Result};
use crate::gpu::commands::{Commands, Use};
use crate::gpu::device::Gpu;
use crate::gpu::memory::GpuImage;
use crate::gpu::pipeline::framebuffer;

/// A larger panorama is held at a fraction of its size.
const MAX_SIDE: u32 = 4096;
const FACE_SIZE: u32 = 256;
/// How many samples make a texel of each level of the cube map. `environment.wgsl` knows the number of levels.
const SAMPLES: [u32; 6] = [1, 24, 96, 384, 1024, 2048];
/// The greatest value that is stored, in a half float.
const BRIGHTEST: f32 = 60_000.0;
/// A panorama with a brighter sun is stored dimmer, by up to this much. More would lose its shadows.
const GREATEST_SCALE: f32 = 64.0;
/// Beyond this many, those that a frame did not use are dropped.
const KEPT: usize = 4;

pub(super) struct Environment {
    source: HdrImage,
    pub cube: Arc<ImageView>,
    /// The panorama itself, for the backdrop.
    pub backdrop: Arc<DescriptorSet>,
    /// What the stored light must be multiplied by.
    pub scale: f32,
    is_used: bool,
    _images: [GpuImage; 2],
}

#[derive(Default)]
pub(super) struct Environments {
    /// The one that was used last comes last.
    all: Vec<Environment>,
}

impl Environments {
    /// It must be called outside a render pass.
    pub fn prepare(
        &mut self,
        gpu: &Gpu,
        commands: &mut Commands,
        (filters, pipelines): (&Filters, &mut Pipelines),
        image: &HdrImage,
    ) -> Result<&Environment> {
        let environment = match self.all.iter().position(|known| known.source == *image) {
            Some(index) => self.all.remove(index),
            None => create(gpu, commands, filters, pipelines, image)?,
        };
        self.all.push(Environment { is_used: true, ..environment });
        Ok(&self.all[self.all.len() - 1])
    }

    pub fn end_frame(&mut self, commands: &mut Commands) {
        // A frame that draws no environment says nothing about which are still wanted.
        while self.all.len() > KEPT && !self.all[0].is_used && self.all[self.all.len() - 1].is_used {
            commands.keep(self.all.remove(0));
        }
        self.all.iter_mut().for_each(|environment| environment.is_used = false);
    }

    /// The device must be idle.
    pub fn trim(&mut self) {
        self.all.clear();
    }
}

fn create(
    gpu: &Gpu,
    commands: &mut Commands,
    filters: &Filters,
    pipelines: &mut Pipelines,
    source: &HdrImage,
) -> Result<Environment> {
    let (panorama, scale) = upload(gpu, commands, source)?;
    let faces = gpu.memory.image(ImageCreateInfo {
        flags: ImageCreateFlags::CUBE_COMPATIBLE,
        format: LIGHT_FORMAT,
        extent: [FACE_SIZE, FACE_SIZE, 1],
        array_layers: 6,
        mip_levels: SAMPLES.len() as u32,
        usage: ImageUsage::COLOR_ATTACHMENT | ImageUsage::SAMPLED,
        ..Default::default()
    })?;
    let image = faces.image();
    commands.change_use(image, Use::Discarded, Use::Sampled)?;

    let sources = filters.sources(gpu, [&*panorama], &filters.panoramic)?;
    for (level, samples) in (0..).zip(SAMPLES) {
        // The inverse of how `environment.wgsl` finds a level.
        let roughness = (level as f32 / (SAMPLES.len() - 1) as f32).powf(4.0 / 3.0);
        let samples = samples.min(source.size().element_product());
        for face in 0..6 {
            let mut info = ImageViewCreateInfo {
                view_type: ImageViewType::Dim2d,
                ..ImageViewCreateInfo::from_image(image)
            };
            info.subresource_range.mip_levels = level..level + 1;
            info.subresource_range.array_layers = face..face + 1;
            let target = framebuffer(&filters.pass, vec![ImageView::new(image.clone(), info).or_error()?])?;
            let parameters = Vec4::new(face as f32, roughness, samples as f32, (FACE_SIZE >> level) as f32);
            Filter {
                pipeline: (Program::Prefilter, Switches::NONE),
                sources: &sources,
                parameters,
                target: &target,
            }
            .record(commands, pipelines)?;
            commands.keep(target);
        }
    }
    commands.keep(sources);

    let info =
        ImageViewCreateInfo { view_type: ImageViewType::Cube, ..ImageViewCreateInfo::from_image(image) };
    let writes = [
        WriteDescriptorSet::image_view(0, Arc::clone(&panorama)),
        WriteDescriptorSet::sampler(1, filters.panoramic.clone()),
    ];
    Ok(Environment {
        source: source.clone(),
        cube: ImageView::new(image.clone(), info).or_error()?,
        backdrop: gpu
            .descriptor_set(&pipelines.layouts.textured.set_layouts()[MATERIAL_SET as usize], writes)?,
        scale,
        is_used: true,
        _images: [panorama, faces],
    })
}

/// Gives the panorama with its mip levels, and its scale.
fn upload(gpu: &Gpu, commands: &mut Commands, source: &HdrImage) -> Result<(GpuImage, f32)> {
    // Sides that are powers of two halve exactly, so that the mip levels keep all the light of a small sun.
    let size = source.size().map(|side| side.next_power_of_two().min(MAX_SIDE));
    let pixels = resample(source.pixels(), source.size(), size);
    let peak = pixels.iter().fold(0.0, |peak, pixel| pixel.max_element().max(peak));
    let scale = (peak / BRIGHTEST).clamp(1.0, GREATEST_SCALE);
    let floats: Vec<_> =
        pixels.iter().map(|&pixel| (pixel / scale).min(Vec3::splat(BRIGHTEST)).extend(1.0)).collect();
    let mut halves = vec![f16::ZERO; floats.len() * 4];
    halves.convert_from_f32_slice(bytemuck::cast_slice(&floats));

    let extent = [size.x, size.y, 1];
    let panorama = gpu.memory.image(ImageCreateInfo {
        format: LIGHT_FORMAT,
        extent,
        mip_levels: max_mip_levels(extent),
        usage: ImageUsage::SAMPLED | ImageUsage::TRANSFER_SRC | ImageUsage::TRANSFER_DST,
        ..Default::default()
    })?;
    let image = panorama.image();
    commands.change_use(image, Use::Discarded, Use::CopiedTo)?;
    commands.upload(
        image,
        PixelRect::new(0, 0, size.x, size.y),
        bytemuck::cast_slice(halves.reinterpret_cast()),
    )?;
    commands.change_use(image, Use::CopiedTo, Use::Sampled)?;
    commands.make_mip_levels(image)?;
    Ok((panorama, scale))
}

/// Each new pixel is the mean of the area that it covers.
fn resample(pixels: &[Vec3], from: UVec2, to: UVec2) -> Vec<Vec3> {
    if from == to {
        return pixels.to_vec();
    }
    let step = from.as_vec2() / to.as_vec2();
    let overlaps = |axis: usize, at: u32| {
        let (start, end) = (at as f32 * step[axis], (at + 1) as f32 * step[axis]);
        (start as u32..(end.ceil() as u32).min(from[axis]))
            .map(move |old| (old as usize, (end.min(old as f32 + 1.0) - start.max(old as f32)) / step[axis]))
    };
    let mean = |x: u32, y: u32| {
        let row = |row: usize| {
            overlaps(0, x).map(|(column, share)| pixels[row * from.x as usize + column] * share).sum::<Vec3>()
        };
        overlaps(1, y).map(|(old, share)| row(old) * share).sum()
    };
    (0..to.element_product()).map(|at| mean(at % to.x, at / to.x)).collect()
}
